"""Probabilities that come down to that of `error(h) > t`, which has closed forms, though they do not read so."""

from collections.abc import Mapping
from typing import NamedTuple

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, AT_LEAST, AT_MOST, DIVIDE, INEQUALITIES, MULTIPLY, NUMBERS, SUBTRACT
from pacproofs.core.logic.operators import FALSE, ONE, TARGET, TRUE, ZERO, call
from pacproofs.core.logic.terms import Bind, Call, Term, Var, bind, substitute
from pacproofs.engine.evaluate import events

ABS = NUMBERS["abs"]
# These have a value wherever their parts do, so no hole in the event is simplified away.
TOTAL = (ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.EQUAL, *INEQUALITIES, ADD, SUBTRACT, MULTIPLY, ABS)


class Reduction(NamedTuple):
    """A probability equals `chance`, or is at least that if `is_bound`; or it is the opposite of such a one."""

    chance: Term  # or the mean error
    positive: list[Term]  # it holds only where these are above 0
    needs_fit: bool  # and then only if h is a member of H that fits its sample
    is_bound: bool
    opposite: bool


def reduction(term: Term) -> Reduction | None:
    """Recognise the accuracy, a scaled error, the gap to the empirical error, and a bad member of H that fits."""
    if not isinstance(term, Bind) or not events.is_over_samples(term) or term.loose or events.reads_error(term):
        return None
    sample, length = term.fresh(), term.over.parts[0]
    h = call(ops.LEARN, TARGET, sample)
    error = template("mass(a(x) != b(x) for x in X)", h, TARGET)
    if not (opened := events.opened(term)):
        body, accuracy = term.at(sample), call(SUBTRACT, ONE, error)
        is_accuracy = _known(h, error, sample, False).get(body, body) == accuracy
        return Reduction(bind(ops.MEAN, sample, term.over, error), [], False, False, True) if is_accuracy else None
    _, event, opposite = opened
    # A max or min is left as it is, since it has no value where H is infinite.
    if some := events.some_member(term) if event.op in (ops.ANY, ops.ALL) else None:
        event, opposite = substitute(some.event, {some.g: h}), some.opposite
    for needs_fit in (True,) if some else (False, True):
        known = {call(ops.SIZE, sample): length, **_known(h, error, sample, needs_fit)}
        plain, positive = _simplified(event, known, error, (call(ops.SIZE, sample), length)), [length]
        plain, negated = events.without_nots(plain)
        if (solved := events.solved_for(plain, sample, positive)) and solved[0] == error:
            compared = call(solved[1], error, solved[2])
            chance = ops.chance(sample, term.over, call(ops.NOT, compared) if negated else compared)
            return Reduction(chance, positive, needs_fit, some is not None, opposite)
    return None


def _known(h: Term, error: Term, sample: Var, fits: bool) -> dict[Term, Term]:
    known: dict[Term, Term] = {call(ops.IN, h, ops.H): TRUE} if fits else {}
    known |= {template(fact, error): TRUE for fact in ("0 <= a", "a >= 0", "a <= 1", "1 >= a")}
    for pair in ((h, TARGET), (TARGET, h)):
        known[template("mass(a(x) != b(x) for x in X)", *pair)] = error
        known[template("mass(a(x) == b(x) for x in X)", *pair)] = call(SUBTRACT, ONE, error)
        if fits:
            known[template("all(a(x) == b(x) for x in c)", *pair, sample)] = TRUE
            known[template("any(a(x) != b(x) for x in c)", *pair, sample)] = FALSE
            known[template("sum(a(x) != b(x) for x in c)", *pair, sample)] = ZERO
    return known


def _simplified(term: Term, known: Mapping[Term, Term], error: Term, lengths: tuple[Term, Term]) -> Term:
    if term in known or not isinstance(term, Call) or term.op not in (*TOTAL, DIVIDE):
        return known.get(term, term)
    parts = tuple(_simplified(part, known, error, lengths) for part in term.args)
    if term.op is DIVIDE:
        if term.args[1] in lengths:
            return ZERO if parts[0] == ZERO else Call(DIVIDE, parts)
        return call(DIVIDE, parts[0], term.args[1])
    if term.op in (ops.EQUAL, *INEQUALITIES) and parts == (ZERO, ZERO):
        return TRUE if term.op in (ops.EQUAL, AT_MOST, AT_LEAST) else FALSE
    if term.op is ABS and parts[0] in (call(SUBTRACT, error, ZERO), call(SUBTRACT, ZERO, error)):
        return error
    return _without_constants(Call(term.op, parts))


def _without_constants(term: Call) -> Term:
    """Only those go that leave the rest to decide."""
    if term.op is ops.NOT and term.args[0] in (TRUE, FALSE):
        return FALSE if term.args[0] == TRUE else TRUE
    if term.op is ops.AND:
        return ops.conjunction(*term.args)
    if term.op is ops.OR and len(rest := [part for part in term.args if part != FALSE]) == 1:
        return rest[0]
    if term.op is ops.IMPLIES:
        return call(ops.NOT, term.args[0]) if term.args[1] == FALSE else ops.implies(*term.args)
    return term
