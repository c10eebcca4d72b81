"""Showing that a term has a value, one operator at a time, and saying which part may have none."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.bounded import bounded
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ADD, AT_LEAST, AT_MOST, DIVIDE, GREATER, LESS, LN, MULTIPLY, POWER, SQRT
from pacproofs.core.logic.operators import ONE, ZERO, call
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import UNSTATED, Bind, Call, Operator, Term, Var
from pacproofs.engine.tactics import shapes
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FULL, MINIMAL, PLAIN, QUICK, Facts

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover

WORK_OF_A_TERM = 150 * QUICK


@dataclass
class MayLackValue(Exception):
    """The innermost part of a term that was not shown to have a value."""

    part: Term
    condition: Term | None  # what would give it one. None if it is a mean whose form does not show it to be bounded
    opened: tuple[tuple[Var, Term], ...]  # the variables of the loops around it, each with its collection


def has_value(prover: "Prover", context: Context, term: Term) -> Theorem | MayLackValue:
    """Return a theorem that concludes defined(term), and has only premises of the context; or else what is missing."""
    if prover.is_showing_a_value:  # so taking this term apart could lead back to that one
        return plainly_has_value(prover, context, term) or MayLackValue(term, None, context.opened)
    return _plainly_or_from_its_parts(prover, context, term)


def _plainly_or_from_its_parts(prover: "Prover", context: Context, term: Term) -> Theorem | MayLackValue:
    if theorem := plainly_has_value(prover, context, term):
        return theorem
    if not term.parts or prover.is_spent or shapes.is_too_deep(term):
        return MayLackValue(term, None, context.opened)
    bearing = _bearing_on(context, term)
    new_prover: Callable[..., Prover] = type(prover)
    result, work = _from_its_parts(new_prover, bearing, term)
    prover.pay_once((bearing, term), work)
    if isinstance(result, Theorem):
        return result
    # That a lemma speaks of a term shows that it has a value, whatever is inside.
    return prover.prove(context, call(ops.DEFINED, term), MINIMAL) or result


def plainly_has_value(prover: "Prover", context: Context, term: Term) -> Theorem | None:
    """The premises are mostly enough, and Z3 does better without the rest."""
    premises = tuple(premise for premise in context.premises if not shapes.is_doubt(premise))
    return prover.solve(Context(premises, facts=context.facts), call(ops.DEFINED, term), Facts.DIRECT)


@lru_cache(maxsize=1 << 14)
def is_total(term: Term) -> bool:
    """Whether its form alone shows that it has a value."""
    if term.op in (ops.HOLDS, ops.DEFINED, ops.FUNCTION) or rational(term) is not None:
        return True
    if isinstance(term, Call) and term.op.domain != "True":
        return False
    if isinstance(term, Bind) and (term.op.domain or (term.op is ops.MEAN and not ops.is_chance(term))):
        return False
    return all(map(is_total, term.parts))


@lru_cache(maxsize=1 << 9)
def _from_its_parts(
    new_prover: Callable[..., "Prover"], context: Context, term: Term
) -> tuple[Theorem | MayLackValue, int]:
    """One term comes up in many side conditions of a step. So it has work of its own, and is taken apart only once."""
    prover, goal = new_prover(most_work=WORK_OF_A_TERM, is_showing_a_value=True), call(ops.DEFINED, term)
    try:
        grounds = list(_grounds(prover, context, term))
    except MayLackValue as lack:
        return lack.with_traceback(None), prover.work
    return prover.join(context, goal, grounds) or MayLackValue(term, None, context.opened), prover.work


def _defined(prover: "Prover", context: Context, term: Term) -> Theorem:
    result = _plainly_or_from_its_parts(prover, context, term)
    if isinstance(result, MayLackValue):
        raise result
    return result


def _grounds(prover: "Prover", context: Context, term: Term) -> Iterator[Theorem]:
    """Theorems from which it follows at once that the term has a value."""
    if isinstance(term, Bind):
        yield from _of_a_binder(prover, context, term)
        return
    parts = [(part, guards) for part, guards in _guarded_parts(term) if not is_total(part)]
    inside = [_defined(prover, context.supposing(*guards), part) for part, guards in parts]
    yield from inside
    context = context.knowing(*inside)
    assert isinstance(term, Call)
    if term.op.domain == UNSTATED:
        yield _shown(prover, context, term, call(ops.DEFINED, term))
    elif term.op.domain != "True":
        yield _shown(prover, context, term, template(term.op.domain, *term.args))


def _guarded_parts(term: Term) -> Iterator[tuple[Term, Sequence[Term]]]:
    """Each part, with the conditions under which its value is needed."""
    for place, part in enumerate(term.parts):
        before = term.parts[:place]
        if term.op in (ops.AND, ops.IMPLIES):
            yield part, before
        elif term.op is ops.OR:
            yield part, [call(ops.NOT, other) for other in before]
        elif term.op is ops.IF and place > 0:
            yield part, [before[0] if place == 1 else call(ops.NOT, before[0])]
        else:
            yield part, ()


def _of_a_binder(prover: "Prover", context: Context, term: Bind) -> Iterator[Theorem]:
    outside = [_defined(prover, context, part) for part in (term.over, *term.args) if not is_total(part)]
    yield from outside
    if term.op.domain:
        yield _shown(prover, context, term, term.op.domain(term))
    if not is_total(term.body):
        member, inner = context.under(term)
        yield kernel.generalise(_defined(prover, inner, term.at(member)), member, term.over)
    if term.op is ops.MEAN and (is_bounded := bounded(term)) != ops.TRUE:
        theorem = None if is_bounded == ops.FALSE else prover.prove(context, is_bounded, PLAIN)
        if theorem is None:
            raise MayLackValue(term, None, context.opened)
        yield theorem


def _shown(prover: "Prover", context: Context, part: Term, condition: Term) -> Theorem:
    """Prove a condition under which the part has a value: as it stands, or else by plainer ones."""
    plainer = _plainer(part, condition, context)
    if theorem := prover.prove(context, condition, PLAIN if plainer else FULL):
        return theorem
    try:
        grounds = [_shown(prover, context, part, each) for each in plainer]
    except MayLackValue:
        if theorem := prover.solve(context, condition, Facts.LOGARITHMS):
            return theorem
        raise
    if plainer and (theorem := _from_just(prover, context, grounds, condition)):
        return theorem
    raise MayLackValue(part, condition, context.opened)


def _from_just(prover: "Prover", context: Context, grounds: Sequence[Theorem], goal: Term) -> Theorem | None:
    """The other premises would only distract Z3."""
    lengths = [premise for premise in context.premises if _is_a_length(premise) and premise.free & goal.free]
    theorem = prover.solve(Context((*(each.statement.show for each in grounds), *lengths)), goal, Facts.LOGARITHMS)
    return theorem and reduce(kernel.cut, grounds, theorem)


def _bearing_on(context: Context, term: Term) -> Context:
    """The context without what was supposed or shown on the way, as far as that is about other members."""
    needed = set(term.free)
    for member, over in reversed(context.opened):
        if member in needed:
            needed |= over.free
    others = {member for member, _ in context.opened} - needed
    premises = [premise for premise in context.premises if premise.free.isdisjoint(others)]
    return replace(
        context,
        premises=tuple(premise for premise in premises if not shapes.is_doubt(premise)),
        lemmas=tuple(lemma for lemma in context.lemmas if lemma.name),
        opened=tuple((member, over) for member, over in context.opened if member in needed),
    )


def _plainer(part: Term, condition: Term, context: Context) -> list[Term]:
    """Conditions that are enough for this one, and a step nearer to how a person would put it."""
    match condition:
        case Call(ops.AND, conditions):
            return list(conditions)
        case Call(ops.OR) if part.op is POWER:
            return [_usual_domain(*part.parts)]
        case Call(ops.NOT, (Call(ops.EQUAL, (number, zero)),)) if zero == ZERO:
            return [call(GREATER, number, ZERO)]
        case Call(op, (number, zero)) if op in (GREATER, AT_LEAST) and zero == ZERO:
            return _for_a_sign(op, number, context)
    return []


def _usual_domain(base: Term, exponent: Term) -> Term:
    """The likeliest of the three ways in which a power has a value."""
    constant = rational(exponent)
    if exponent.sort == INT and constant is None:
        return call(AT_LEAST, exponent, ZERO)
    return call(AT_LEAST if constant is not None and constant > 0 else GREATER, base, ZERO)


def _for_a_sign(op: Operator, number: Term, context: Context) -> list[Term]:
    """Conditions under which the number is positive, or at least 0, as `op` says: `w <= 2` for `ln(2/w) >= 0`."""
    if number.op is DIVIDE:
        return [call(op, number.parts[0], ZERO), call(GREATER, number.parts[1], ZERO)]
    if number.op in (MULTIPLY, SQRT) or (number.op is ADD and any(part.op is LN for part in number.parts)):
        return [call(op, part, ZERO) for part in number.parts]
    if number.op is LN and number.parts[0].op is DIVIDE:
        top, bottom = number.parts[0].parts
        return [call(GREATER, bottom, ZERO), call(LESS if op is GREATER else AT_MOST, bottom, top)]
    if number.op is LN:
        return [call(op, number.parts[0], ONE)]
    of_the_sample = (premise for premise in context.premises if number.op is ops.SIZE and _is_a_length(premise))
    return [call(op, premise.parts[1].parts[0], ZERO) for premise in of_the_sample if premise.parts[:1] == number.parts]


def _is_a_length(premise: Term) -> bool:
    """Whether it gives the length of a sample."""
    return premise.op is ops.IN and premise.parts[1].op is ops.SAMPLES
