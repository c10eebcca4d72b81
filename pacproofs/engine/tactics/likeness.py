"""A number for each term, which is the same for terms that differ only in their spelling. It guides search alone.

Arithmetic is worked out modulo a prime, at arbitrary values for whatever is not arithmetic. A comparison goes by the
difference of its sides, whatever its sign. All bound variables of one sort look alike.

>>> from pacproofs.core.formula.resolve import Scope
>>> from pacproofs.core.logic.sorts import REAL
>>> read = Scope({"x": Var("x", REAL)}).read
>>> look(read("exp(2*x) > 1")) == look(read("0 >= 1 - exp(x + x)")) != look(read("exp(x) > 1"))
True
"""

from functools import lru_cache

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ABS, ADD, DIVIDE, INEQUALITIES, MULTIPLY, NEGATE, POWER, SUBTRACT, WHOLE_POWER
from pacproofs.core.logic.sorts import NUMERIC, POINT, SAMPLE, Sort
from pacproofs.core.logic.terms import Bind, Bound, Call, Num, Term, Var, walk
from pacproofs.engine.tactics.algebra.polynomials import small_exponent

PRIME = 2**61 - 1
LOCAL = "(bound)"  # the name of every variable at which a binder is opened, which no formula can have


def local(sort: Sort, depth: int) -> Var:
    return Var(LOCAL, sort, depth)


def is_local(term: Term) -> bool:
    return isinstance(term, Var) and term.name == LOCAL


def has_locals(term: Term) -> bool:
    return any(map(is_local, term.free))


def is_comparison(term: Term) -> bool:
    return term.op in INEQUALITIES or (term.op is ops.EQUAL and term.parts[0].sort in NUMERIC)


@lru_cache(maxsize=1 << 14)
def look(term: Term) -> int:
    if isinstance(term, Num):
        return term.value.numerator * _inverse(term.value.denominator) % PRIME
    if isinstance(term, Bound) or is_local(term):
        return _arbitrary(LOCAL, term.sort)
    if isinstance(term, Call):
        return _look_of_a_call(term) % PRIME
    if isinstance(term, Bind):
        over = 0 if is_over_draws(term) else look(term.over)
        return _arbitrary(term.op, over, *map(look, term.parts[1:]))
    return _arbitrary(term)


def is_over_draws(term: Bind) -> bool:
    """Whether it ranges over a sample, or over the places of one."""
    if term.over.op is ops.RANGE:
        return any(part.op is ops.DRAW and isinstance(part.parts[1], Bound) for part in walk(term.body))
    return term.over.sort == SAMPLE


def _look_of_a_call(term: Call) -> int:
    parts = [look(arg) for arg in term.args]
    if term.op is ADD:
        return parts[0] + parts[1]
    if term.op is SUBTRACT:
        return parts[0] - parts[1]
    if term.op is NEGATE:
        return -parts[0]
    if term.op is MULTIPLY:
        return parts[0] * parts[1]
    if term.op is DIVIDE:
        return parts[0] * _inverse(parts[1])
    if (exponent := small_exponent(term)) is not None:
        return pow(parts[0] if exponent >= 0 else _inverse(parts[0]), abs(exponent), PRIME)
    if term.op in (POWER, WHOLE_POWER):
        return 1 if parts[0] == 1 else _arbitrary(POWER, *parts)
    if term.op is ABS:
        return _arbitrary(ABS, parts[0] ** 2 % PRIME)
    if is_comparison(term):
        return _arbitrary("comparison", (parts[0] - parts[1]) ** 2 % PRIME)
    if term.op in (ops.AND, ops.OR, ops.EQUAL, ops.UNION):
        return _arbitrary(term.op, *sorted(parts))
    if term.op is ops.DRAW and (term.args[1].loose or has_locals(term.args[1])):
        return _arbitrary(LOCAL, POINT)
    if term.op is ops.AT and isinstance(function := term.args[0], Bind):
        argument = term.args[1]
        return look(function.body if argument.loose else function.at(argument))
    return _arbitrary(term.op, *parts)


def _arbitrary(*key: object) -> int:
    """It differs from run to run, but which terms look alike does not."""
    return hash(key) % PRIME


def _inverse(number: int) -> int:
    return pow(number, -1, PRIME) if number % PRIME else 0
