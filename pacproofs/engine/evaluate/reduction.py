"""Probabilities that come down to that of `error(h) > t`, which has closed forms, though they do not read so."""

from collections.abc import Mapping
from typing import NamedTuple

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import (
    ABS,
    ADD,
    AT_LEAST,
    AT_MOST,
    DIVIDE,
    GREATER,
    INEQUALITIES,
    MULTIPLY,
    SUBTRACT,
)
from pacproofs.core.logic.operators import FALSE, ONE, TARGET, TRUE, ZERO, call
from pacproofs.core.logic.terms import Call, Term, Var, bind, substitute, walk
from pacproofs.engine.evaluate import events
from pacproofs.models import Model

# These have a value wherever their parts do, so no hole in the event is simplified away.
TOTAL = (ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.EQUAL, *INEQUALITIES, ADD, SUBTRACT, MULTIPLY, ABS)
OF_LABELS = (*TOTAL, ops.APPLY, ops.IF, ops.MEAN, ops.SUM, ops.ALL, ops.ANY)


class Reduction(NamedTuple):
    """A value equals `mean`, or is at least that if `is_bound`. If `opposite`, it is 1 minus such a value."""

    mean: Term  # a probability of failure, or the mean error
    positive: list[Term]  # it holds only where these are above 0
    needs_fit: bool  # and then only if h is a member of H that fits its sample
    is_bound: bool
    opposite: bool
    needs_finite_class: bool = False  # as a max over H does

    def applies_to(self, model: Model) -> bool:
        """Where the adversary chooses the class, each world has a finite one."""
        is_finite = "H" not in model.concepts.infinite or model.setting.any_class
        may_fit = model.learner.fits or model.learner.minimises
        return (may_fit or not self.needs_fit) and (is_finite or not self.needs_finite_class)

    def is_always_exact_for(self, model: Model) -> bool:
        return not self.is_bound and (model.learner.fits or not self.needs_fit)


def reduction(term: Term) -> Reduction | None:
    """Recognise the accuracy, a scaled error, the gap to the empirical error, and what is said of all of H."""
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
    size, length = call(ops.SIZE, sample), samples.parts[0]
    some = events.some_member(term)
    if some and (comparison := _with_the_extreme_member(some, error)):
        failure = ops.chance(sample, samples, comparison)
        return Reduction(failure, [], needs_fit=False, is_bound=False, opposite=some.opposite, needs_finite_class=True)
    # If h has a property then some member of H has.
    if some:
        formula, opposite = substitute(some.event, {some.g: h}), some.opposite
        known = {size: length, **_known_values(h, error, sample, fits=True)}
        is_never_empty = _simplified(substitute(some.condition, {some.g: h}), known, error, (size, length)) == TRUE
        if not some.is_quantifier and not (is_never_empty and _has_a_value_at_each_member(some.event, some.g)):
            return None

    for needs_fit in (True,) if some else (False, True):
        known = {size: length, **_known_values(h, error, sample, needs_fit)}
        simplified, negated = events.without_nots(_simplified(formula, known, error, (size, length)))
        positive = [length]
        solved = events.solved_for(simplified, sample, positive)
        if solved and solved.left == error:
            comparison = call(solved.sign, error, solved.right)
            failure = ops.chance(sample, samples, call(ops.NOT, comparison) if negated else comparison)
            is_extreme = some is not None and not some.is_quantifier
            return Reduction(failure, positive, needs_fit, some is not None, opposite, needs_finite_class=is_extreme)
    return None


def _with_the_extreme_member(some: events.SomeMember, error: Term) -> Term | None:
    """The error of h passes a limit for some g just if it passes the least of those limits."""
    formula, negated = events.without_nots(some.event)
    solved = events.solved_for(formula, some.sample)
    if not (some.is_quantifier and solved and solved.left == error):
        return None
    is_above = (solved.sign in (GREATER, AT_LEAST)) != negated
    limit = bind(ops.LEAST if is_above else ops.GREATEST, some.g, ops.H, solved.right)
    comparison = call(solved.sign, error, limit)
    return call(ops.NOT, comparison) if negated else comparison


def _has_a_value_at_each_member(event: Term, g: Var) -> bool:
    """Whether it has a value at every hypothesis g if it has one at any."""
    about_g = (term for term in walk(event) if term.parts and g in term.free)
    return all(term.op in OF_LABELS or (term.op is DIVIDE and g not in term.parts[1].free) for term in about_g)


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
