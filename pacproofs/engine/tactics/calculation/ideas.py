"""The moves that take an idea: the union bound, independence and Markov's inequality."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations, islice

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ABS, ADD, DIVIDE, EXP, INEQUALITIES, MULTIPLY, NEGATE, POWER
from pacproofs.core.logic.operators import MEAN, ONE, SUM, TWO, X, call
from pacproofs.core.logic.sorts import BOOL, INT, SAMPLE
from pacproofs.core.logic.terms import Bind, Every, Term, Var, bind, fresh, substitute, walk
from pacproofs.engine.ideas import INDEPENDENCE, MARKOV, UNION_BOUND
from pacproofs.engine.replacing import replaced
from pacproofs.engine.tactics.calculation import events
from pacproofs.engine.tactics.calculation.known import Known
from pacproofs.engine.tactics.calculation.position import Move, Position, Shown, shown
from pacproofs.engine.tactics.calculation.quantities import Side, factors, has_any, put, solved_for

MOST_TRIES = 4  # of one idea on one quantity
MOST_EVENTS_JOINED = 4


def _move(position: Position, idea: str, cost: int, left: Term, *rules: tuple[object, ...]) -> Move:
    def justify() -> Shown | None:
        return shown(position.calculation.apply(position.context, *rule, idea=idea) for rule in rules)

    return Move(cost, left, justify, idea, idea)


def union_bound(position: Position) -> Iterator[Move]:
    """The events to add up are in the goal, or in earlier steps, or are the parts of the event itself."""
    for chance, side in position.chances:
        if side is not Side.ABOVE:
            continue
        written = [part for part, its_side in position.quantities.items() if its_side is Side.BELOW]
        written += [known.quantity for known in position.known if known.side is not Side.BELOW and not known.variables]
        totals = [total for total in written if total.op is not MEAN and _adds_up_chances(total, chance.over)][:2]
        totals += _totals_of_known_chances(position, chance)
        drawn, event = events.opened(chance)
        yield from _by_the_chances_opposite(position, chance, event)
        totals.insert(min(len(totals), 2), _total_of_the_parts(event, drawn, chance.over))
        totals += _with_any_member_for_the_learner(position, event, drawn, chance.over)
        for rank, total in enumerate([total for total in dict.fromkeys(totals) if total != chance][:MOST_TRIES]):
            yield _move(position, UNION_BOUND, rank, put(position.goal, chance, total), ("union-bound", chance, total))


def _by_the_chances_opposite(position: Position, chance: Bind, event: Term) -> Iterator[Move]:
    """The goal may have a chance for each alternative, but not as one sum, as in 1 - Pr(A) - Pr(B)."""
    others = [other for other, side in position.chances if side is Side.BELOW and other.over == chance.over]
    if event.op is ops.OR and len(others) == len(event.parts):
        total = _added(others)
        move = _move(position, UNION_BOUND, 0, put(position.goal, chance, total), ("union-bound", chance, total))
        yield replace(move, is_evident=True)


def _added(terms: Sequence[Term]) -> Term:
    return reduce(lambda total, term: call(ADD, total, term), terms)


def _adds_up_chances(term: Term, over: Term) -> bool:
    if term.op is ADD:
        return all(_adds_up_chances(part, over) for part in term.parts)
    if term.op is SUM or (term.op is ops.IF and term.parts[2] == ops.ZERO):
        return _adds_up_chances(term.parts[1], over)
    return ops.is_chance(term) and term.parts[0] == over


def _totals_of_known_chances(position: Position, chance: Bind) -> list[Term]:
    """One step may bound a chance for each member of a collection, or several steps may each bound one."""
    bounded = [
        known
        for known in position.known
        if known.side is not Side.BELOW and ops.is_chance(known.quantity) and known.quantity.parts[0] == chance.over
    ]
    if position.depth:  # then it is one of such a family itself
        bounded = []
    families = list(dict.fromkeys(filter(None, (_total_over_its_variables(known, position) for known in bounded))))
    single = [other for other in position.others_like(chance, Side.ABOVE) if ops.is_chance(other)]
    single = [other for other in single if other not in position.quantities]
    several: list[Term] = [*families[:2], *single][:MOST_EVENTS_JOINED]
    groups = [group for count in range(len(several), 1, -1) for group in combinations(several, count)]
    return [*families[:2], *(_added(group[::-1]) for group in groups[:2])]


def _total_over_its_variables(known: Known, position: Position) -> Term | None:
    total, conditions = known.quantity, list(known.conditions)
    for var, over in reversed(known.variables):
        if var not in known.quantity.free or var in position.goal.free:
            continue
        if isinstance(over, Every) or var.sort == SAMPLE:
            return None
        own = [condition for condition in conditions if var in condition.free]
        conditions = [condition for condition in conditions if condition not in own]
        total = bind(SUM, var, bind(ops.FILTER, var, over, ops.conjunction(*own)) if own else over, total)
    return None if total == known.quantity else total


def _total_of_the_parts(event: Term, drawn: Var, over: Term) -> Term:
    """The sum of the chances of the ways in which the event can happen."""
    event = _as_alternatives(events.positive(event), drawn, over)
    if event.op is ops.OR:
        return _added([ops.chance(drawn, over, part) for part in event.parts])
    if isinstance(event, Bind) and event.op is ops.ANY and drawn not in event.over.free:
        member = event.fresh(drawn)
        settled, random = events.settled_and_random(event.at(member), drawn)
        collection = event.over if settled == ops.TRUE else bind(ops.FILTER, member, event.over, settled)
        return bind(SUM, member, collection, ops.chance(drawn, over, random))
    return ops.chance(drawn, over, event)


def _as_alternatives(event: Term, drawn: Var, over: Term) -> Term:
    """An example has a place, a large maximum has a large term, and an absolute value has one of two signs."""
    if isinstance(event, Bind) and event.op is ops.ANY and event.over == drawn:
        place = fresh(Var("i", INT), event)
        return ops.exists(place, call(ops.RANGE, ops.ZERO, over.parts[0]), event.at(call(ops.DRAW, drawn, place)))
    if event.op not in INEQUALITIES:
        return event
    _, large = ops.smaller_and_larger(event)
    if large.op is ABS and drawn in large.free:
        [inner] = large.parts
        return call(ops.OR, put(event, large, inner), put(event, large, call(NEGATE, inner)))
    if isinstance(large, Bind) and large.op is ops.GREATEST:
        member = large.fresh(event)
        return ops.exists(member, large.over, put(event, large, large.at(member)))
    return event


def _with_any_member_for_the_learner(position: Position, event: Term, drawn: Var, over: Term) -> Iterator[Term]:
    """What happens to the learner's hypothesis happens to some member of the class that its definition allows."""
    for learnt in dict.fromkeys(part for part in walk(event) if part.op is ops.LEARN and not part.loose):
        for definition in (*position.context.lemmas, *position.context.reserve):
            said = substitute(
                definition.theorem.statement.show, {ops.THE_SAMPLE: drawn} if drawn.sort == SAMPLE else {}
            )
            if definition.is_definition and call(ops.IN, learnt, ops.H) in ops.conjuncts(said):
                member = Var("g", learnt.sort, 1)
                about_it = [part for part in ops.conjuncts(said) if _is_about_each_draw(part, drawn)]
                if member not in event.free:
                    some = ops.exists(member, ops.H, replaced(ops.conjunction(event, *about_it), {learnt: member}))
                    if drawn in some.free:
                        yield _total_of_the_parts(some, drawn, over)


def _is_about_each_draw(formula: Term, sample: Var) -> bool:
    return formula.op is ops.ALL and formula.parts[0] == sample


def independence(position: Position) -> Iterator[Move]:
    """The chance that every example is in a set is a power of its mass, and so is the mean of a product."""
    for mean, side in position.means:
        if mean.over == X:
            continue
        if not ops.is_chance(mean):
            yield from _means_of_products(position, mean)
            continue
        for rank, mass in enumerate(islice(dict.fromkeys(_masses(position, mean)), MOST_TRIES)):
            left = put(position.goal, mean, call(POWER, mass, mean.over.parts[0]))
            rules = (("independence", mean, mass, each is Side.ABOVE) for each in side.inequalities)
            yield _move(position, INDEPENDENCE, rank, left, *rules)


def _masses(position: Position, chance: Bind) -> Iterator[Term]:
    """The sets that every example may have to lie in: by the event, by the goal, and by the earlier steps."""
    sample, event = events.opened(chance)
    yield from _masses_within(events.positive(event), sample)
    if not has_any(event, ops.LEARN, ops.IN, ops.DRAW):
        return
    spoken_of = [part for mean, _ in position.means for part in [mean] if part.over == X]
    for known in position.known:
        if known.quantity.op is MEAN and known.quantity.parts[0] == X:
            spoken_of += [near.quantity for near in known.near(chance) if isinstance(near.quantity, Bind)]
    for mass in filter(ops.is_chance, spoken_of):
        yield events.opposite(mass)
        yield mass


def _masses_within(event: Term, sample: Var) -> Iterator[Term]:
    for part in walk(event):
        if part.op is ops.IN and part.parts[1] == sample and not part.loose:
            other = fresh(Var("y", X.member), event)
            yield ops.chance(other, X, call(ops.NOT, ops.equal(other, part.parts[0])))
    for loop, x, body in events.about_each_example(event, sample):
        if loop.op is ops.ALL:
            yield ops.chance(x, X, body)
        elif body.sort == BOOL:
            yield ops.chance(x, X, events.negated(body))
        elif loop.op is SUM and ops.is_indicator(body):  # a count that is 0, or that is m
            yield ops.chance(x, X, events.negated(body.parts[0]))
            yield ops.chance(x, X, body.parts[0])
        elif loop.op in (ops.GREATEST, ops.LEAST) and event.op in INEQUALITIES:
            yield ops.chance(x, X, put(event, loop, body))


def _means_of_products(position: Position, mean: Bind) -> Iterator[Move]:
    sample = mean.fresh()
    body = mean.at(sample)
    candidates: list[Term] = []
    for loop, x, term in events.about_each_example(body, sample):
        if loop == body and loop.op is ops.PRODUCT:
            candidates.append(bind(MEAN, x, X, term))
        elif body.op is EXP and loop.op is SUM and loop in factors(body.parts[0]):
            candidates.append(bind(MEAN, x, X, put(body, loop, term)))
    if has_any(body, EXP, POWER, ops.PRODUCT):
        candidates = [*(other for other, _ in position.means if other.over == X), *candidates]
    for rank, each in enumerate(each for each in dict.fromkeys(candidates) if sample not in each.free):
        left = put(position.goal, mean, call(POWER, each, mean.over.parts[0]))
        yield _move(position, INDEPENDENCE, rank, left, ("product", mean, each, ops.PRODUCT))

    draws = list(dict.fromkeys(part for part in walk(body) if part.op is ops.DRAW and not part.loose))
    if len(draws) == 2 and body.op is MULTIPLY:
        each = events.as_mean_over_points(body.parts[0], draws[0])
        if sample not in each.free:
            left = put(position.goal, mean, call(MULTIPLY, each, each))
            yield _move(position, INDEPENDENCE, 0, left, ("product", mean, each, *(draw.parts[1] for draw in draws)))


def markov(position: Position) -> Iterator[Move]:
    """The chance that a quantity is large is at most its mean over the level, or that of an increasing function."""
    for chance, side in position.chances:
        if side is Side.ABOVE:
            for rank, (mean, level) in enumerate(
                islice(dict.fromkeys(_means_and_levels(position, chance)), MOST_TRIES)
            ):
                left = put(position.goal, chance, call(DIVIDE, mean, level))
                yield _move(position, MARKOV, rank, left, ("markov", mean, chance, level))


def _means_and_levels(position: Position, chance: Bind) -> Iterator[tuple[Term, Term]]:
    drawn, event = events.opened(chance)
    event = events.positive(event)
    level, large = ops.smaller_and_larger(event) if event.op in INEQUALITIES else (ONE, ONE)
    has_threshold = drawn in large.free and drawn not in level.free
    inner = large.parts[0] if large.op is ABS else large
    for mean in position.others_like(chance, Side.ABOVE):
        if ops.is_chance(mean):
            continue
        if has_threshold:
            at_the_level = replaced(mean.at(drawn), {large: level, inner: level})
            if drawn not in at_the_level.free:
                yield mean, at_the_level
                continue
        whole = solved_for(chance, position.goal)
        if whole is not None and mean in factors(whole):
            yield (
                mean,
                whole.parts[1]
                if whole.op is DIVIDE and whole.parts[0] == mean
                else call(DIVIDE, ONE, put(whole, mean, ONE)),
            )
        yield mean, level if has_threshold else ONE
    if has_threshold and not has_any(large, ops.LEARN):  # nothing is known of a mean of the learner's
        yield bind(MEAN, drawn, chance.over, large), level
        if large.op is ABS:
            yield bind(MEAN, drawn, chance.over, call(POWER, inner, TWO)), call(POWER, level, TWO)
