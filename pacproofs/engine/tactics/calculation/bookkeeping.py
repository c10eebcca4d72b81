"""The moves that take no idea: an earlier step, monotonicity, a complement, linearity and cases."""

from collections.abc import Iterator
from functools import partial

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import MULTIPLY, SUBTRACT
from pacproofs.core.logic.operators import MEAN, ONE, SUM, ZERO, X, call
from pacproofs.core.logic.terms import Bind, Term, Var, bind, walk
from pacproofs.engine.tactics.calculation import events
from pacproofs.engine.tactics.calculation.known import Known
from pacproofs.engine.tactics.calculation.position import Move, Position, Shown, shown
from pacproofs.engine.tactics.calculation.quantities import Side, has_any, put
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.folds.normal import normal_form

FOLDS = (MEAN, SUM, ops.PRODUCT, ops.SIZE, ops.GREATEST, ops.LEAST)
COMPLEMENT, LINEARITY, MONOTONICITY = "the complement", "linearity", "monotonicity"
MOST_MEANS_COMPARED = 5


def known_bounds(position: Position) -> Iterator[Move]:
    """Put for a quantity what an earlier step, a lemma or a premise bounds it by."""
    for quantity, side in position.quantities.items():
        if not has_any(quantity, *FOLDS):
            continue
        for known in bounds_on(quantity, side, position):
            justify = partial(justify_known, position, position.context, known)
            # To read an equation from its simple side is seldom what is meant.
            is_backwards = (
                known.side is Side.EQUAL and has_any(known.bound, MEAN, SUM) and not has_any(quantity, MEAN, SUM)
            )
            yield Move(4 if is_backwards else 1, put(position.goal, quantity, known.bound), justify, source_of(known))


def bounds_on(quantity: Term, side: Side, position: Position, *more: Var) -> Iterator[Known]:
    for known in position.known:
        is_about_anything = isinstance(known.quantity, Var)
        if known.side in (side, Side.EQUAL) and not is_about_anything:
            instance = known.about(quantity, position.present.union(more))
            if instance and instance.bound != quantity:
                yield instance


def source_of(known: Known) -> str:
    return known.lemma.name if known.lemma else "a premise"


def justify_known(position: Position, context: Context, known: Known) -> Shown | None:
    calculation, wanted = position.calculation, known.side.comparison(known.quantity, known.bound)
    if known.lemma:
        theorem = calculation.meet(context, known.lemma.theorem, source_of(known))
        if theorem is None or theorem.statement.show == wanted:
            return shown([theorem])
        context = context.knowing(theorem)
    return shown([calculation.side_condition(context, wanted)])


def monotonicity(position: Position) -> Iterator[Move]:
    """Put for a probability that of an event which it implies, or which implies it; or 0, or 1."""
    for chance, side in position.chances:
        others: list[Term] = [other for other in position.others_like(chance, side) if ops.is_chance(other)]
        certain = {Side.ABOVE: [ZERO], Side.BELOW: [ONE], Side.EQUAL: [ZERO, ONE]}[side]
        others = [*(value for value in certain if value in position.goal.parts), *others[:MOST_MEANS_COMPARED]]
        for rank, other in enumerate(others):
            justify = partial(_compared, position, chance, side, other)
            is_the_goal = {chance, other} == set(position.goal.parts)
            yield Move(0 if is_the_goal else 2 + rank // 2, put(position.goal, chance, other), justify, MONOTONICITY)


def _compared(position: Position, mean: Bind, side: Side, other: Term) -> Shown | None:
    return shown(position.apply("monotonicity", mean, *each.ordered(mean, other)) for each in side.inequalities)


def complements(position: Position) -> Iterator[Move]:
    """Put for a probability 1 less that of its opposite, or of an event which its opposite is compared with."""
    made = [move.left for move in position.moves_made if move.means == COMPLEMENT]
    for chance, side in position.chances:
        if any(call(SUBTRACT, ONE, chance) in walk(left) for left in made):
            continue  # that would only undo an earlier move
        opposite = events.opposite(chance)
        others = [other for other in position.others_like(chance, side.opposite) if ops.is_chance(other)]
        others = [other for other in others if position.quantities.get(other) is not side.opposite]
        costs = {other: 2 + rank // 2 for rank, other in enumerate(others[:MOST_MEANS_COMPARED])}
        if opposite in others or opposite in position.quantities:
            costs = {opposite: 1}
        elif side is not Side.ABOVE:  # the ideas mostly bound a probability from above
            costs[opposite] = 2 if side is Side.BELOW else 4
        for other, cost in costs.items():
            justify = partial(_by_the_opposite, position, chance, side, other)
            yield Move(cost, put(position.goal, chance, call(SUBTRACT, ONE, other)), justify, COMPLEMENT)


def _by_the_opposite(position: Position, chance: Bind, side: Side, other: Bind) -> Shown | None:
    opposite = events.opposite(chance)
    compared = Shown([]) if other == opposite else _compared(position, opposite, side.opposite, other)
    return compared and shown([*compared.theorems, position.apply("complement", chance, opposite)])


def _applied(position: Position, rule: str, *arguments: object) -> Shown | None:
    return shown([position.apply(rule, *arguments)])


def means_over_draws(position: Position) -> Iterator[Move]:
    """The mean of a sum over the sample, or of one draw, is found from that of one example."""
    for mean, _ in position.means:
        for each, part, value in over_one_example(mean):
            yield Move(
                1,
                put(position.goal, mean, value),
                partial(_applied, position, "product", mean, each, part),
                "linearity",
            )


def over_one_example(mean: Bind) -> Iterator[tuple[Bind, object, Term]]:
    """The mean over one example, what the rule `product` takes with it, and the value that it gives."""
    if mean.over == X:
        return
    sample, x = mean.fresh(), Var("x", X.member, 1)
    body = mean.at(sample)
    if isinstance(body, Bind) and body.op is SUM and body.over == sample:
        x = body.fresh(mean)
        if sample not in (each := bind(MEAN, x, X, body.at(x))).free:
            yield each, SUM, call(MULTIPLY, mean.over.parts[0], each)
    draws = {part for part in walk(body) if part.op is ops.DRAW and part.parts[0] == sample}
    if len(draws) == 1 and not (draw := draws.pop()).loose:
        each = events.as_mean_over_points(body, draw)
        if sample not in each.free:
            yield each, draw.parts[1], each


def means_of_sums(position: Position) -> Iterator[Move]:
    """The mean of a sum is the sum of the means, over the same collection."""
    for mean, _ in position.means:
        drawn = mean.fresh()
        total = mean.at(drawn)
        if isinstance(total, Bind) and total.op is SUM and drawn not in total.over.free:
            member = total.fresh(mean, drawn)
            swapped = bind(SUM, member, total.over, _mean_of(total.at(member), drawn, mean.over))
            justify = partial(_applied, position, "linearity", mean, swapped)
            yield Move(1, put(position.goal, mean, swapped), justify, LINEARITY)


def _mean_of(term: Term, drawn: Var, over: Term) -> Term:
    """The filter of a sum stays outside, if it does not depend on the draw."""
    if term.op is ops.IF and term.parts[2] == ZERO and drawn not in term.parts[0].free:
        return call(ops.IF, term.parts[0], _mean_of(term.parts[1], drawn, over), ZERO)
    return bind(MEAN, drawn, over, term)


def linearity(position: Position) -> Iterator[Move]:
    """Put a mean in its normal form, with its sums and constants outside, where the other moves can reach its parts."""
    if any(move.means == LINEARITY for move in position.moves_made[-1:]):
        return
    equations = []
    for mean, _ in position.means:
        if not ops.is_chance(mean) and (equation := normal_form(position.calculation.prover, position.context, mean)):
            equations.append(equation)
    left = position.goal
    for equation in equations:
        left = put(left, *equation.statement.show.parts)
    if left != position.goal:
        yield Move(2, left, lambda: Shown(equations), LINEARITY)


def subsets(position: Position) -> Iterator[Move]:
    """Put for the size of a comprehension that of its source."""
    for quantity, side in position.quantities.items():
        if quantity.op is ops.SIZE and quantity.parts[0].op is ops.FILTER and side is Side.ABOVE:
            collection = quantity.parts[0]
            if collection.parts[0].sort == collection.sort:
                left = put(position.goal, quantity, call(ops.SIZE, collection.parts[0]))
                yield Move(1, left, partial(_applied, position, "sets", collection), "counting the terms")


def cases(position: Position) -> Iterator[Move]:
    """Split on the test of an `if`, or on the part of an event that does not depend on the draw."""
    for quantity in position.quantities:
        if quantity.op is ops.IF and has_any(quantity, MEAN, SUM) and not ops.is_indicator(quantity):
            yield Move(1, ops.TRUE, partial(_by_the_test, position, quantity), "cases", calculates=True)
    for chance, _ in position.chances:
        drawn, event = events.opened(chance)
        settled, random = events.settled_and_random(event, drawn)
        if ops.TRUE not in (settled, random):
            simpler = ops.chance(drawn, chance.over, random)
            choice = template("b if a else 0", settled, simpler)
            yield Move(
                1, put(position.goal, chance, choice), partial(_by_the_settled_part, position, chance, choice), "cases"
            )


def _by_the_test(position: Position, choice: Term) -> Shown | None:
    test, if_true, if_false = choice.parts
    theorems, ideas = list[Theorem](), position.ideas
    for condition, value in ((call(ops.NOT, test), if_false), (test, if_true)):
        context = position.context.supposing(*ops.conjuncts(condition))
        case = position.calculation.prove(context, put(position.goal, choice, value), ideas, position.depth + 1)
        if case is None:
            return None
        theorems += case.theorems
        ideas = case.ideas
    has_value = position.calculation.side_condition(position.context, call(ops.DEFINED, test))
    return shown([*theorems, has_value], ideas)


def _by_the_settled_part(position: Position, chance: Bind, choice: Term) -> Shown | None:
    settled, simpler, _ = choice.parts
    apply, context = position.calculation.apply, position.context
    if_true = apply(context.supposing(settled), "congruence", chance, simpler)
    if_false = if_true and apply(context.supposing(call(ops.NOT, settled)), "monotonicity", chance, chance, ZERO)
    return shown([if_true, if_false])
