"""The moves that bound a sum or a mean by bounding each of its terms."""

from collections.abc import Callable, Iterator
from functools import partial

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, DIVIDE, MULTIPLY, NEGATE, SUBTRACT
from pacproofs.core.logic.operators import MEAN, ONE, SUM, ZERO, call
from pacproofs.core.logic.sorts import INT, SAMPLE
from pacproofs.core.logic.terms import Bind, Call, Num, Term, Var, bind
from pacproofs.engine.tactics.calculation.bookkeeping import bounds_on, justify_known, over_one_example, source_of
from pacproofs.engine.tactics.calculation.known import Known
from pacproofs.engine.tactics.calculation.position import Move, Position, Shown, shown
from pacproofs.engine.tactics.calculation.quantities import (
    Side,
    factors,
    has_any,
    put,
    quantities,
    solved_for,
    without_factor,
)
from pacproofs.engine.tactics.context import Context

TERM_BY_TERM = "comparing term by term"
MOST_DEPTH = 3


class Total:
    """A sum, a product or a mean in the goal, opened at one member of its collection."""

    def __init__(self, position: Position, term: Bind, side: Side) -> None:
        self.position, self.term, self.side = position, term, side
        self.member, self.inside = position.context.under(term)
        self.body = term.at(self.member)

    def with_body(self, body: Term) -> Term:
        """The total of another body. That of a constant is worked out."""
        if self.member in body.free or self.term.op is ops.PRODUCT:
            return bind(self.term.op, self.member, self.term.over, body)
        return body if self.term.op is MEAN else call(MULTIPLY, call(ops.SIZE, self.term.over), body)

    def move(self, cost: int, body: Term, means: str, show: Callable[[Context, Term], Shown | None]) -> Move:
        """Put this body for its own. `show` compares the two, given what is known of the member."""
        left = put(self.position.goal, self.term, self.with_body(body))
        return Move(cost, left, partial(self._justify, body, show), means, calculates=means == TERM_BY_TERM)

    def _justify(self, body: Term, show: Callable[[Context, Term], Shown | None]) -> Shown | None:
        calculation, inside = self.position.calculation, self.inside
        if self.term.over.op is ops.FILTER:
            conditions = ops.conjuncts(ops.inside(self.member, self.term.over))
            inside = inside.knowing(*filter(None, (calculation.side_condition(inside, part) for part in conditions)))
        comparison = self.side.comparison(self.body, body)
        pointwise = show(inside, comparison)
        if pointwise is None or not (theorem := calculation.join(inside, comparison, pointwise.theorems)):
            return None
        everywhere = calculation.meet(self.position.context, kernel.generalise(theorem, self.member, self.term.over))
        if everywhere is None:
            return None
        context = self.position.context.knowing(everywhere)
        return shown((calculation.apply(context, *rule) for rule in self._rules(body)), pointwise.ideas)

    def _rules(self, body: Term) -> list[tuple[object, ...]]:
        total, other = self.term, self.with_body(body)
        is_constant = self.member not in body.free and total.op is not ops.PRODUCT
        if is_constant and total.op is SUM:
            return [("sum-bound", total, body, side is Side.ABOVE) for side in self.side.inequalities]
        if self.side is Side.EQUAL and not is_constant:
            return [("congruence", total, other)]
        return [("monotonicity", total, *side.ordered(total, other)) for side in self.side.inequalities]

    def by_calculation(self, context: Context, comparison: Term) -> Shown | None:
        return self.position.calculation.prove(context, comparison, self.position.ideas, self.position.depth + 1)


def termwise(position: Position) -> Iterator[Move]:
    if position.depth >= MOST_DEPTH:
        return
    for quantity, side in position.quantities.items():
        if not isinstance(quantity, Bind):
            continue
        if ops.is_chance(quantity):
            # An identity of several probabilities is linearity. An inequality of them would be the union bound.
            if position.goal.op is ops.EQUAL and len(position.means) > 2 and quantity == position.means[0][0]:
                yield from _by_the_other_side(Total(position, quantity, side))
        elif quantity.op is ops.PRODUCT:
            yield from _by_what_is_known(Total(position, quantity, Side.EQUAL))
        elif quantity.op in (SUM, MEAN):
            total = Total(position, quantity, side)
            yield from _filter_into_the_collection(total)
            yield from _by_what_is_known(total)
            yield from _by_the_other_side(total)


def _filter_into_the_collection(total: Total) -> Iterator[Move]:
    """Then the condition is known of each term, and only the terms that meet it are counted."""
    term, body = total.term, total.body
    is_filtered = body.op is ops.IF and body.parts[2] == ZERO and body.parts[1] != ONE
    if term.op is SUM and is_filtered and term.over.sort != SAMPLE:
        collection = bind(ops.FILTER, total.member, term.over, body.parts[0])
        same = bind(SUM, total.member, collection, body.parts[1])
        left = put(total.position.goal, term, same)
        yield Move(1, left, lambda: shown([total.position.apply("injection", term, same, None, True)]), TERM_BY_TERM)


def _by_what_is_known(total: Total) -> Iterator[Move]:
    """Put in each term the bound that an earlier step or a lemma gives for a part of it."""
    for part, side in quantities([(total.body, total.side)]).items():
        if total.member not in part.free:
            continue
        for known in bounds_on(part, side, total.position, total.member):
            body = put(total.body, part, known.bound)
            yield total.move(
                4 if isinstance(known.bound, Num) and not known.lemma else 2,
                body,
                source_of(known),
                partial(_from_known, total.position, known),
            )
        if isinstance(part, Bind) and part.op is MEAN:
            for each, place, value in over_one_example(part):
                show = partial(_from_one_example, total.position, (part, each, place))
                yield total.move(2, put(total.body, part, value), "linearity", show)


def _from_known(position: Position, known: Known, context: Context, comparison: Term) -> Shown | None:
    return justify_known(position, context, known)


def _from_one_example(position: Position, arguments: tuple[object, ...], context: Context, _: Term) -> Shown | None:
    return shown([position.calculation.apply(context, "product", *arguments)])


def _by_the_other_side(total: Total) -> Iterator[Move]:
    """Compare each term with its share of what the total is compared with, or with the like term of another total."""
    position, term = total.position, total.term
    if any(move.means == TERM_BY_TERM and move.cost > 1 for move in position.moves_made[-1:]):
        return  # that has just been done
    shares: list[tuple[int, Term]] = []
    if (whole := solved_for(term, position.goal)) is not None:
        shares += _shares(whole, term, total.member)
        if term.op is MEAN and not isinstance(whole, Bind) and _spread(whole, term, total.member):
            yield _as_a_combination(total, whole, *shares[0])
    if not ops.is_chance(term) and any(chance.over == term.over for chance, _ in position.chances):
        shares = [(cost + 3, share) for cost, share in shares]  # Markov's inequality is likelier
    if term.op is MEAN:
        others = [other for other in position.others_like(term, total.side) if not ops.is_chance(other)]
        shares += [(4, other.at(total.member)) for other in others[:2]]
    else:
        shares += [(4, other.at(total.member)) for other in _known_sums(total)[:2]]
    for cost, share in shares:
        if share != total.body:
            is_unlikely = total.side is Side.EQUAL and total.member not in share.free  # that every term is the same
            yield total.move(cost + is_unlikely, share, TERM_BY_TERM, total.by_calculation)


def _as_a_combination(total: Total, whole: Term, cost: int, share: Term) -> Move:
    """Compare a mean with a linear combination of others."""
    position, compared = total.position, total.move(cost, share, TERM_BY_TERM, total.by_calculation)

    def justify() -> Shown | None:
        termwise = compared.justify()
        combined = termwise and position.apply("linearity", total.with_body(share), whole)
        return Shown([*termwise.theorems, combined], termwise.ideas) if termwise and combined else None

    return Move(cost + 2, put(position.goal, total.term, whole), justify, TERM_BY_TERM, calculates=True)


def _known_sums(total: Total) -> list[Bind]:
    sums = (
        known.quantity
        for known in total.position.known
        if known.side in (total.side, Side.EQUAL) and not known.variables
    )
    return [other for other in sums if isinstance(other, Bind) and other.op is SUM and other.over == total.term.over]


def _shares(whole: Term, total: Bind, member: Var) -> list[tuple[int, Term]]:
    """Terms whose total may be this whole, each with a cost."""
    if (share := _spread(whole, total, member)) is not None:
        return [(2, share)]
    if total.op is MEAN:
        return [(6 if has_any(whole, MEAN) else 3, whole)]
    source = total.over.parts[0] if total.over.op is ops.FILTER else total.over
    counts = [factor for factor in factors(whole) if factor.op is ops.SIZE or (factor.sort == INT and factor.free)]
    shares = [(2 if count.op is ops.SIZE else 3, without_factor(whole, count)) for count in counts[:2]]
    if whole == ZERO:
        return [(2, ZERO)]
    if all(count.op is not ops.SIZE for count in counts):
        shares.append((4, call(DIVIDE, whole, call(ops.SIZE, source))))
    return shares


def _spread(whole: Term, total: Bind, member: Var) -> Term | None:
    """The body of which the whole is the total, if it is a linear combination of totals of that kind."""
    if isinstance(whole, Bind):
        return _like_term(whole, total, member)
    if not isinstance(whole, Call) or whole.op not in (ADD, SUBTRACT, NEGATE, MULTIPLY, DIVIDE):
        return None
    spread = [_spread(arg, total, member) for arg in whole.args]
    if whole.op in (MULTIPLY, DIVIDE):
        if spread[0] is not None:
            return call(whole.op, spread[0], whole.args[1])
        return call(MULTIPLY, whole.args[0], spread[1]) if spread[1] and whole.op is MULTIPLY else None
    if all(part is None for part in spread):
        return None
    count = call(ops.SIZE, total.over) if total.op is SUM else None
    constants = [call(DIVIDE, arg, count) if count else arg for arg in whole.args]
    return Call(whole.op, tuple(part or constant for part, constant in zip(spread, constants, strict=True)))


def _like_term(other: Bind, total: Bind, member: Var) -> Term | None:
    """The term of another total at this member, if that runs over the same collection or over its source."""
    if other.op is not total.op or other.hint.sort != member.sort:
        return None
    term = other.at(member)
    if total.over.op is ops.FILTER and term.op is ops.IF and other.over == total.over.parts[0]:
        return term.parts[1]
    return term if total.op is SUM or other.over == total.over else None
