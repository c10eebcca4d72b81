"""Events, in the forms in which the ideas are recognised."""

from collections.abc import Iterator

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_LEAST, AT_MOST, GREATER, LESS
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import POINT
from pacproofs.core.logic.terms import Bind, Call, Term, Var, bind, fresh, walk
from pacproofs.engine.replacing import replaced

OPPOSITE_SIGNS = {LESS: AT_LEAST, AT_MOST: GREATER, GREATER: AT_MOST, AT_LEAST: LESS}


def opened(chance: Bind, *avoid: Term) -> tuple[Var, Term]:
    """A variable for what is drawn, and the event as a statement about it."""
    drawn = chance.fresh(*avoid)
    return drawn, chance.at(drawn).parts[0]


def negated(event: Term) -> Term:
    """The opposite event, with the `not` taken as far in as it goes."""
    match event:
        case Call(ops.NOT, (inner,)):
            return inner
        case Call(ops.AND, parts):
            return call(ops.OR, *map(negated, parts))
        case Call(ops.OR, parts):
            return call(ops.AND, *map(negated, parts))
        case Call(ops.IMPLIES, (condition, conclusion)):
            return call(ops.AND, condition, negated(conclusion))
        case Call(op, parts) if op in OPPOSITE_SIGNS:
            return call(OPPOSITE_SIGNS[op], *parts)
        case Bind(ops.ALL | ops.ANY as op, over):
            member = event.fresh()
            return bind(ops.ANY if op is ops.ALL else ops.ALL, member, over, negated(event.at(member)))
    return call(ops.NOT, event)


def positive(event: Term) -> Term:
    """The same event, with no `not` or `implies` outermost where that can be helped."""
    if event.op is ops.IMPLIES:
        return call(ops.OR, negated(event.parts[0]), event.parts[1])
    return negated(event.parts[0]) if event.op is ops.NOT else event


def opposite(chance: Bind) -> Bind:
    drawn, event = opened(chance)
    return ops.chance(drawn, chance.over, negated(event))


def settled_and_random(event: Term, drawn: Var) -> tuple[Term, Term]:
    """The conjuncts that do not depend on the draw, and those that do."""
    parts = ops.conjuncts(positive(event))
    settled = ops.conjunction(*(part for part in parts if drawn not in part.free))
    return settled, ops.conjunction(*(part for part in parts if drawn in part.free))


def as_mean_over_points(body: Term, draw: Term) -> Bind:
    """The mean over one example of what the body says of this draw."""
    x = fresh(Var("x", POINT), body)
    return bind(ops.MEAN, x, ops.X, replaced(body, {draw: x}))


def about_each_example(formula: Term, sample: Var) -> Iterator[tuple[Bind, Var, Term]]:
    """Each loop over the sample or over its places, with its body as a term in one example."""
    for loop in walk(formula):
        if not isinstance(loop, Bind) or loop.loose or sample not in loop.free:
            continue
        member = loop.fresh(formula)
        x, body = member, loop.at(member)
        if loop.over.op is ops.RANGE:
            x = fresh(Var("x", POINT), formula)
            body = replaced(body, {call(ops.DRAW, sample, member): x})
        elif loop.over != sample:
            continue
        if sample not in body.free and (x == member or member not in body.free):
            yield loop, x, body
