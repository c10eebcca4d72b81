"""The shapes of event that have a shorter way to their probability than listing the samples."""

from typing import NamedTuple

from pacproofs.core.formula.text import disagreement
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import (
    ADD,
    AT_LEAST,
    AT_MOST,
    DIVIDE,
    GREATER,
    INEQUALITIES,
    LESS,
    MULTIPLY,
    SUBTRACT,
    is_arithmetic,
)
from pacproofs.core.logic.operators import TARGET, call
from pacproofs.core.logic.sorts import BOOL, CONCEPT, NUMERIC
from pacproofs.core.logic.terms import Bind, Bound, Call, Num, Operator, Term, Var, bind, fresh, walk

MIRRORED = {LESS: GREATER, AT_MOST: AT_LEAST, GREATER: LESS, AT_LEAST: AT_MOST}
LOGIC = (ops.TRUE.op, ops.FALSE.op, ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.IF, ops.EQUAL)


class FailureEvent(NamedTuple):
    """error(h) > threshold, or >= unless `strict`; or the opposite of that."""

    threshold: Term
    strict: bool
    opposite: bool


class SomeMember(NamedTuple):
    """The `event` holds for some `g` in H; or the opposite of that."""

    g: Var
    sample: Var
    event: Term
    opposite: bool


class SomeHypothesis(NamedTuple):
    """Some `g` in H has a property, whose probability for that g alone is `chance`; or the opposite of that."""

    g: Var
    chance: Term
    opposite: bool


def is_over_samples(term: Term) -> bool:
    return term.op is ops.MEAN and term.parts[0] != ops.X


def opened(term: Term) -> tuple[Var, Term, bool] | None:
    """The sample, the event without its `not`s, and whether they were odd in number."""
    if not isinstance(term, Bind) or not ops.is_chance(term) or not is_over_samples(term) or term.loose:
        return None
    sample = term.fresh()
    return sample, *without_nots(term.at(sample).parts[0])


def without_nots(event: Term) -> tuple[Term, bool]:
    negated = False
    while event.op is ops.NOT:
        event, negated = event.parts[0], not negated
    return event, negated


def solved_for(event: Term, unknown: Term, positive: list[Term] | None = None) -> tuple[Term, Operator, Term] | None:
    """An inequality with the unknown on its left alone, and no more round that than need be.

    If `positive` is given, a factor that is no numeral is taken to be above 0, and added to it.
    """
    if not isinstance(event, Call) or event.op not in INEQUALITIES:
        return None
    (left, right), sign = event.args, event.op
    if unknown in walk(right):
        left, right, sign = right, left, MIRRORED[sign]
    while left.op in (ADD, SUBTRACT, MULTIPLY, DIVIDE):
        first = unknown in walk(left.parts[0])
        inner, other = left.parts if first else left.parts[::-1]
        if unknown in walk(other) or (left.op is DIVIDE and not first):
            break
        if left.op in (MULTIPLY, DIVIDE) and not (isinstance(other, Num) and other.value > 0):
            if positive is None:
                break
            positive.append(other)
        if left.op is SUBTRACT:
            right, sign = (call(ADD, right, other), sign) if first else (call(SUBTRACT, other, right), MIRRORED[sign])
        else:
            right = call({ADD: SUBTRACT, MULTIPLY: DIVIDE, DIVIDE: MULTIPLY}[left.op], right, other)
        left = inner
    return None if unknown in walk(right) else (left, sign, right)


def failure_event(term: Term) -> FailureEvent | None:
    """Recognise Pr(error(h) > ...), however it is turned round."""
    if (found := opened(term)) and (solved := solved_for(found[1], found[0])):
        (sample, _, negated), (error, sign, threshold) = found, solved
        if disagreement(error) == (call(ops.LEARN, TARGET, sample), TARGET):
            return FailureEvent(threshold, sign in (GREATER, AT_MOST), negated != (sign in (LESS, AT_MOST)))
    return None


def is_mean_error(term: Term) -> bool:
    """Recognise E(error(h))."""
    if not isinstance(term, Bind) or not is_over_samples(term) or term.loose:
        return False
    sample = term.fresh()
    return disagreement(term.at(sample)) == (call(ops.LEARN, TARGET, sample), TARGET)


def reads_error(term: Term) -> bool:
    """Whether a mean over samples is one that the law of the learner's error gives."""
    return failure_event(term) is not None or is_mean_error(term)


def some_member(term: Term) -> SomeMember | None:
    """Recognise Pr(any(... for g in H)), or the same by all, max or min."""
    if not (parts := opened(term)):
        return None
    sample, event, negated = parts
    loop, sign, bound = solved_for(event, sample) or (event, None, ops.ZERO)
    if not isinstance(loop, Bind) or loop.over != ops.H:
        return None
    g = loop.fresh(event, sample)
    if sign and loop.op in (ops.GREATEST, ops.LEAST):
        found: Term = call(sign, loop.at(g), bound)
        is_any = (loop.op is ops.GREATEST) == (sign in (GREATER, AT_LEAST))
    elif loop.op in (ops.ANY, ops.ALL):
        found, is_any = loop.at(g), loop.op is ops.ANY
    else:
        return None
    return SomeMember(g, sample, found if is_any else call(ops.NOT, found), negated == is_any)


def some_hypothesis(term: Term) -> SomeHypothesis | None:
    """The same, where only g's own mistakes matter."""
    if not (some := some_member(term)) or not only_mistakes(some.event, some.g, some.sample):
        return None
    return SomeHypothesis(some.g, ops.chance(some.sample, term.parts[0], some.event), some.opposite)


def only_mistakes(term: Term, g: Var | None = None, sample: Var | None = None, x: Var | None = None) -> bool:
    """Whether it reads nothing of a world but size(H), which errors occur in H, and the mistakes of g.

    `x` is the example in hand.
    """

    def passes(part: Term) -> bool:
        return only_mistakes(part, g, sample, x)

    if isinstance(term, Bind):
        var = term.fresh(*filter(None, (g, sample, x)))
        if term.over == ops.H and term.op in (ops.LEAST, ops.GREATEST, ops.ANY, ops.ALL):
            return only_mistakes(term.at(var), var)
        is_loop = term.op is ops.MEAN if term.over == ops.X else term.op in (ops.SUM, ops.ANY, ops.ALL)
        return is_loop and term.over in (ops.X, sample) and only_mistakes(term.at(var), g, sample, var)
    if not isinstance(term, Call):
        return term.sort in NUMERIC
    if term.op is ops.EQUAL and g and x and {*term.args} == {call(ops.APPLY, f, x) for f in (g, TARGET)}:
        return True
    if term.op is ops.SIZE:
        return term.args[0] in (ops.H, sample)
    plain = (is_arithmetic(term.op) or term.op in LOGIC) and term.sort in (BOOL, *NUMERIC)
    return plain and all(map(passes, term.args))


def of_learnt(term: Term) -> tuple[Var, Term] | None:
    """Recognise a mean that reads the sample only through the labels that h gives: a variable for h, and the body."""
    if not isinstance(term, Bind) or not is_over_samples(term) or term.loose or not is_pairwise(term):
        return None
    sample = term.fresh()
    body, h, g = term.at(sample), call(ops.LEARN, TARGET, sample), fresh(Var("h", CONCEPT), term)
    if any(part.op is ops.LEARN and part != h for part in walk(body)):
        return None

    def with_g(part: Term) -> Term:
        if part == h or sample not in part.free:
            return g if part == h else part
        if isinstance(part, Bind):
            var = part.fresh(g, sample)
            return bind(part.op, var, part.over, with_g(part.at(var)))
        assert isinstance(part, Call)
        return Call(part.op, tuple(map(with_g, part.args)))

    return g, with_g(body)


def is_pairwise(term: Term, busy: bool = False) -> bool:
    """Whether it reads only masses of labels, of at most one hypothesis at a time besides its free variables.

    It is `busy` inside a loop over H. A mean over samples counts as one such loop, for the sake of its h.
    """
    if isinstance(term, Bind):
        if term.op is ops.MEAN and term.over == ops.X:
            return is_pairwise(term.body, busy)
        if is_over_samples(term):
            return not busy and is_pairwise(term.over.parts[0]) and is_pairwise(term.body, True)
        is_loop = term.over == ops.H and term.op in (ops.LEAST, ops.GREATEST, ops.ANY, ops.ALL)
        return is_loop and not busy and is_pairwise(term.body, True)
    if not isinstance(term, Call):
        return term.sort in NUMERIC
    if term.op is ops.APPLY:
        g, x = term.args
        is_h = g.op is ops.LEARN and g.parts[0] == TARGET and isinstance(g.parts[1], Bound)
        return isinstance(x, Bound) and (g.op is None or is_h)
    if term.op is ops.SIZE:
        return term.args[0] == ops.H
    return (is_arithmetic(term.op) or term.op in LOGIC) and all(is_pairwise(arg, busy) for arg in term.args)
