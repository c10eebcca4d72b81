"""Probabilities that come down to that of `error(h) > t`, which has closed forms, though they do not read so."""

from collections.abc import Mapping
from typing import NamedTuple

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, AT_LEAST, AT_MOST, DIVIDE, INEQUALITIES, MULTIPLY, NUMBERS, SUBTRACT
from pacproofs.core.logic.operators import FALSE, ONE, TARGET, TRUE, ZERO, call
from pacproofs.core.logic.terms import Call, Term, Var, bind, substitute
from pacproofs.engine.evaluate import events

ABS = NUMBERS["abs"]
# These have a value wherever their parts do, so no hole in the event is simplified away.
TOTAL = (ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.EQUAL, *INEQUALITIES, ADD, SUBTRACT, MULTIPLY, ABS)


class Reduction(NamedTuple):
    """A value equals `mean`, or is at least that if `is_bound`. If `opposite`, it is 1 minus such a value."""

    mean: Term  # a probability of failure, or the mean error
    positive: list[Term]  # it holds only where these are above 0
    needs_fit: bool  # and then only if h is a member of H that fits its sample
    is_bound: bool
    opposite: bool


def reduction(term: Term) -> Reduction | None:
    """Recognise the accuracy, a scaled error, the gap to the empirical error, and a bad member of H that fits."""
    opened = events.opened_mean(term)
    if opened is None:
        return None
    sample, body = opened
    samples = term.parts[0]
    h = call(ops.LEARN, TARGET, sample)
    error = template("mass(a(x) != b(x) for x in X)", h, TARGET)

    event = events.event_of(term)
    if event is None:
        if _known_values(h, error, sample, fits=False).get(body, body) != call(SUBTRACT, ONE, error):
            return None
        mean_error = bind(ops.MEAN, sample, samples, error)
        return Reduction(mean_error, positive=[], needs_fit=False, is_bound=False, opposite=True)

    formula, opposite = event.formula, event.opposite
    # If h has a property then some member of H has. A max or min is left alone, as it has no value if H is infinite.
    some = events.some_member(term) if formula.op in (ops.ANY, ops.ALL) else None
    if some:
        formula, opposite = substitute(some.event, {some.g: h}), some.opposite

    size, length = call(ops.SIZE, sample), samples.parts[0]
    for needs_fit in (True,) if some else (False, True):
        known = {size: length, **_known_values(h, error, sample, needs_fit)}
        simplified, negated = events.without_nots(_simplified(formula, known, error, (size, length)))
        positive = [length]
        solved = events.solved_for(simplified, sample, positive)
        if solved and solved.left == error:
            comparison = call(solved.sign, error, solved.right)
            failure = ops.chance(sample, samples, call(ops.NOT, comparison) if negated else comparison)
            return Reduction(failure, positive, needs_fit, is_bound=some is not None, opposite=opposite)
    return None


def _known_values(h: Term, error: Term, sample: Var, fits: bool) -> dict[Term, Term]:
    """Return terms about h with simpler terms that they equal. More are known if h `fits` its sample."""
    known: dict[Term, Term] = {template(fact, error): TRUE for fact in ("0 <= a", "a >= 0", "a <= 1", "1 >= a")}
    if fits:
        known[call(ops.IN, h, ops.H)] = TRUE
    for pair in ((h, TARGET), (TARGET, h)):
        known[template("mass(a(x) != b(x) for x in X)", *pair)] = error
        known[template("mass(a(x) == b(x) for x in X)", *pair)] = call(SUBTRACT, ONE, error)
        if fits:
            known[template("all(a(x) == b(x) for x in c)", *pair, sample)] = TRUE
            known[template("any(a(x) != b(x) for x in c)", *pair, sample)] = FALSE
            known[template("sum(a(x) != b(x) for x in c)", *pair, sample)] = ZERO
    return known


def _simplified(term: Term, known: Mapping[Term, Term], error: Term, lengths: tuple[Term, Term]) -> Term:
    """Put in the known values, and work out what follows. The `lengths` of the sample are taken to be above 0."""
    if term in known:
        return known[term]
    if not isinstance(term, Call) or term.op not in (*TOTAL, DIVIDE):
        return term
    parts = tuple(_simplified(part, known, error, lengths) for part in term.args)
    if term.op is DIVIDE:
        divisor = term.args[1]
        if divisor not in lengths:
            return call(DIVIDE, parts[0], divisor)  # which may be 0, so it stays as it was written
        return ZERO if parts[0] == ZERO else Call(DIVIDE, parts)
    if term.op in (ops.EQUAL, *INEQUALITIES) and parts == (ZERO, ZERO):
        return TRUE if term.op in (ops.EQUAL, AT_MOST, AT_LEAST) else FALSE
    if term.op is ABS and parts[0] in (call(SUBTRACT, error, ZERO), call(SUBTRACT, ZERO, error)):
        return error
    return _without_constants(Call(term.op, parts))


def _without_constants(term: Call) -> Term:
    """Drop a True or a False from a connective, but only where that leaves the rest to decide."""
    if term.op is ops.NOT and term.args[0] in (TRUE, FALSE):
        return FALSE if term.args[0] == TRUE else TRUE
    if term.op is ops.AND:
        return ops.conjunction(*term.args)
    if term.op is ops.OR:
        rest = [part for part in term.args if part != FALSE]
        return rest[0] if len(rest) == 1 else term
    if term.op is ops.IMPLIES:
        premise, conclusion = term.args
        return call(ops.NOT, premise) if conclusion == FALSE else ops.implies(premise, conclusion)
    return term
