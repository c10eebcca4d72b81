"""The moves that cite a theorem, at values which are found from the goal.

Mostly the theorem bounds a quantity of the goal, perhaps inside a sum, and its bound is put for that. Failing that,
what it says is added to what is known.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Bind, Term, Var
from pacproofs.engine.tactics import citing
from pacproofs.engine.tactics.aligning import head
from pacproofs.engine.tactics.calculation.bookkeeping import justify_known
from pacproofs.engine.tactics.calculation.known import Known, known_in
from pacproofs.engine.tactics.calculation.position import Move, Position, Shown, shown
from pacproofs.engine.tactics.calculation.quantities import Side, has_any, is_comparison, put, quantities
from pacproofs.engine.tactics.calculation.termwise import MOST_DEPTH, Total
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import FULL
from pacproofs.engine.tactics.likeness import look
from pacproofs.errors import Refused

MOST_USES = 3  # of one theorem in one link
MOST_FACTS = 6  # the latest steps and premises, which may give the values that the goal does not
MOST_OTHER_EVENTS = 2  # whose probability a theorem bounds, and which ours may imply
COST_OF_ANOTHER_EVENT = 1
COST_OF_A_GUESS = 3  # to learn an instance that has little to do with the goal, or that another move puts in


@dataclass(frozen=True)
class Bound:
    """An instance of a theorem bounds this quantity of ours, or something that can be compared with it."""

    quantity: Term
    side: Side
    known: Known
    cost: int

    @property
    def is_alike(self) -> bool:
        return look(self.quantity) == look(self.known.quantity)


def citations(position: Position) -> Iterator[Move]:
    for name in dict.fromkeys(theorem.name for theorem in position.context.citable):
        uses = sum(move.idea == name for move in position.moves_made)
        if uses >= MOST_USES or not position.may_use(name):
            continue
        forms = [theorem for theorem in position.context.citable if theorem.name == name]
        bounding = [*_bounding(position, forms), *_bounding_each_term(position, forms)]
        yield from (replace(move, idea=name) for move in bounding if move.is_evident or not uses)
        if not uses:
            yield from _learning(position, forms, has_better=bool(bounding))


def _bounding(position: Position, forms: Sequence[Lemma]) -> Iterator[Move]:
    for quantity, side in position.quantities.items():
        for bound in _bounds(position, forms, quantity, side):
            left = put(position.goal, quantity, bound.known.bound)
            justify = partial(_justify, position, bound, position.context)
            yield Move(bound.cost, left, justify, forms[0].name, is_evident=bound.is_alike)


def _bounding_each_term(position: Position, forms: Sequence[Lemma]) -> Iterator[Move]:
    if position.depth >= MOST_DEPTH:
        return
    for term, its_side in position.quantities.items():
        if not isinstance(term, Bind) or term.op not in (ops.SUM, ops.MEAN, ops.PRODUCT) or ops.is_chance(term):
            continue
        total = Total(position, term, Side.EQUAL if term.op is ops.PRODUCT else its_side)
        for quantity, side in quantities([(total.body, total.side)]).items():
            for bound in _bounds(position, forms, quantity, side) if total.member in quantity.free else ():
                body = put(total.body, quantity, bound.known.bound)
                move = total.move(1 + bound.cost, body, forms[0].name, partial(_justify, position, bound))
                yield replace(move, is_evident=bound.is_alike)


def _bounds(position: Position, forms: Sequence[Lemma], quantity: Term, side: Side) -> list[Bound]:
    """Those that look like the quantity. If there are none and it is a probability, a few of other events."""
    if not quantity.parts or head(quantity) == "arithmetic":
        return []
    fitting = [form for form in forms if any(_may_bound(known, quantity, side) for known in _comparisons(form))]
    said = [
        known.about(quantity, position.present) or known if known.variables else known
        for terms in ((position.goal,), (quantity, position.goal))
        for instance in _instances(position, fitting, terms)
        if not instance.variables
        for known in _comparisons(instance)
        if _may_bound(known, quantity, side)
    ]
    distinct = list({(known.quantity, known.bound): known for known in said if not known.variables}.values())
    if alike := [known for known in distinct if look(known.quantity) == look(quantity)]:
        return [Bound(quantity, side, known, rank + _is_backwards(known)) for rank, known in enumerate(alike)]
    if not ops.is_chance(quantity):
        return []
    others = [known for known in distinct if ops.is_chance(known.quantity) and _has_our_draws(known, quantity)]
    costs = enumerate(others[:MOST_OTHER_EVENTS], COST_OF_ANOTHER_EVENT)
    return [Bound(quantity, side, known, cost) for cost, known in costs]


def _is_backwards(known: Known) -> bool:
    """To read an equation from its simple side is seldom what is meant."""
    return known.side is Side.EQUAL and has_any(known.bound, ops.SUM) and not has_any(known.quantity, ops.SUM)


def _has_our_draws(known: Known, chance: Term) -> bool:
    return known.quantity.parts[0] == chance.parts[0]


def _may_bound(known: Known, quantity: Term, side: Side) -> bool:
    return known.side in (side, Side.EQUAL) and head(known.quantity) == head(quantity)


def _comparisons(theorem: Lemma) -> list[Known]:
    return known_in(Context((), (replace(theorem, variables=()),)))


def _justify(position: Position, bound: Bound, context: Context, _: Term | None = None) -> Shown | None:
    """The theorem's premises are worth a message only if it was about our quantity."""
    known, calculation = bound.known, position.calculation
    assert known.lemma is not None
    if not bound.is_alike and known.lemma.name not in calculation.named:
        known = replace(known, lemma=replace(known.lemma, name=""))
    cited = justify_known(position, context, known)
    if cited is None or known.quantity == bound.quantity:
        return cited
    ours, theirs = bound.quantity, known.quantity
    if ops.is_chance(ours):
        orders = (side.ordered(ours, theirs) for side in bound.side.inequalities)
        compared = shown(calculation.apply(context, "monotonicity", ours, *order) for order in orders)
    else:
        compared = shown([calculation.bookkeeping(context, ops.equal(ours, theirs), FULL)])
    return compared and Shown([*cited.theorems, *compared.theorems])


def _learning(position: Position, forms: Sequence[Lemma], has_better: bool) -> Iterator[Move]:
    """After other moves, only a theorem that the author named is worth that."""
    name, goal = forms[0].name, position.goal
    is_named = name in position.calculation.named
    if position.came_from and not is_named:
        return
    for rank, instance in enumerate(_instances(position, forms, (goal, *_facts(position.context)))):
        bears_on_the_goal = citing.has_a_part_of(instance.theorem.statement.show, goal)
        if (bears_on_the_goal or is_named) and not _points_the_wrong_way(instance, position):
            is_about_the_goal = citing.has_a_side_of(instance.theorem.statement.show, goal)
            cost = rank + (COST_OF_A_GUESS if has_better or instance.variables or not bears_on_the_goal else 0)
            yield Move(
                cost, goal, partial(_learn, position, instance, is_named and is_about_the_goal and not rank), name, name
            )


def _points_the_wrong_way(instance: Lemma, position: Position) -> bool:
    """Whether it is one inequality, which bounds a sum or a mean of the goal on the side that does not help."""
    sides = {look(quantity): side for quantity, side in position.quantities.items() if isinstance(quantity, Bind)}
    return is_comparison(instance.theorem.statement.show) and any(
        known.side is not Side.EQUAL and sides.get(look(known.quantity)) is known.side.opposite
        for known in _comparisons(instance)
    )


def _facts(context: Context) -> list[Term]:
    steps = [lemma for lemma in (*reversed(context.lemmas), *context.reserve) if not lemma.is_definition]
    stated = [lemma.theorem.statement.show for lemma in steps if not lemma.variables]
    return [*stated[:MOST_FACTS], *reversed(context.premises[-MOST_FACTS:])]


def _learn(position: Position, instance: Lemma, is_worth_a_message: bool) -> Shown | None:
    """It is learnt for all values of the variables that nothing fixed."""
    means = instance.name if is_worth_a_message else ""
    is_cited = is_worth_a_message and not instance.variables
    return shown([position.calculation.meet(position.context, instance.general, means, is_cited)])


def _instances(position: Position, forms: Sequence[Lemma], terms: tuple[Term, ...]) -> list[Lemma]:
    """The likeliest first. One that still has a function for a variable is of no use."""
    matched = [instance for form in forms if form.variables for instance in _matched(form, terms, position.present)]
    by_name = [form for form in forms if not form.variables]
    saying_it = [form for form in by_name if citing.says(form.theorem.statement.show, terms[0])]
    in_order = (*saying_it, *matched[:1], *by_name, *matched[1:])
    distinct = {instance.theorem.statement: instance for instance in in_order}
    return [each for each in distinct.values() if all(var.sort.name != "function" for var in each.variables)]


@lru_cache(maxsize=1 << 8)
def _matched(theorem: Lemma, terms: tuple[Term, ...], present: frozenset[Var]) -> tuple[Lemma, ...]:
    with suppress(Refused):
        return tuple(citing.instances(theorem, terms, present))
    return ()
