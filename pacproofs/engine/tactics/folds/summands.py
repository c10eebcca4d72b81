"""Multiplying out the body of a sum or a mean. Nothing here is believed: it only suggests equations."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ADD, AT_LEAST, AT_MOST, DIVIDE, GREATER, LESS, MULTIPLY, NEGATE, SUBTRACT
from pacproofs.core.logic.operators import ONE, ZERO, call, conjuncts
from pacproofs.core.logic.terms import Call, Num, Term, Var
from pacproofs.engine.tactics.algebra.polynomials import small_exponent

MOST_SUMMANDS = 24  # a longer expansion is not made
MOST_POWER = 4  # that is multiplied out


@dataclass(frozen=True)
class Summand:
    """A coefficient times the factors where all the guards hold, and 0 elsewhere. Just the factors vary."""

    coefficient: Term = ONE
    factors: tuple[Term, ...] = ()
    guards: tuple[Term, ...] = ()

    def __mul__(self, other: "Summand") -> "Summand":
        factors = tuple(sorted((*self.factors, *other.factors), key=order))
        guards = tuple(dict.fromkeys((*self.guards, *other.guards)))
        return Summand(times(self.coefficient, other.coefficient), factors, guards)

    def __neg__(self) -> "Summand":
        return replace(self, coefficient=negative(self.coefficient))


@dataclass(frozen=True)
class Expansion:
    """Multiplies out the parts of a term that vary."""

    varies: Callable[[Term], bool]
    # Where one of these guards holds, a term is its whole value less its value where the opposite holds.
    is_avoided: Callable[[Term], bool] = lambda guard: False

    def summands(self, term: Term) -> list[Summand]:
        if not self.varies(term):
            return [] if rational(term) == 0 else [Summand(term)]
        summands = self._summands(term)
        if summands is None or len(summands) > MOST_SUMMANDS:
            return [Summand(factors=(term,))]
        return summands

    def _summands(self, term: Term) -> list[Summand] | None:
        match term:
            case Call(op, (a, b)) if op is ADD:
                return [*self.summands(a), *self.summands(b)]
            case Call(op, (a, b)) if op is SUBTRACT:
                return [*self.summands(a), *(-summand for summand in self.summands(b))]
            case Call(op, (a,)) if op is NEGATE:
                return [-summand for summand in self.summands(a)]
            case Call(op, (a, b)) if op is MULTIPLY:
                return _products(self.summands(a), self.summands(b))
            case Call(op, (a, b)) if op is DIVIDE:
                return _products(self.summands(a), [self._inverse(b)])
            case Call(ops.IF, (test, a, b)):
                where_true = _products(self._where(test), self.summands(a))
                return [*where_true, *_products(self._where(opposite(test)), self.summands(b))]
        exponent = small_exponent(term)
        if exponent is not None and 1 <= exponent <= MOST_POWER:
            return reduce(_products, [self.summands(term.parts[0])] * exponent)
        return None

    def _inverse(self, divisor: Term) -> Summand:
        if not self.varies(divisor):
            return Summand(call(DIVIDE, ONE, divisor))
        if divisor.op is MULTIPLY:
            return self._inverse(divisor.parts[0]) * self._inverse(divisor.parts[1])
        return Summand(factors=(call(DIVIDE, ONE, divisor),))

    def _where(self, test: Term) -> list[Summand]:
        """The indicator of the test."""
        summands = [Summand()]
        for guard in conjuncts(test):
            if self.varies(guard) and self.is_avoided(guard):
                each = [Summand(), -Summand(guards=tuple(conjuncts(opposite(guard))))]
            else:
                each = [Summand(guards=(guard,))]
            summands = _products(summands, each)
        return summands


def _products(firsts: list[Summand], seconds: list[Summand]) -> list[Summand]:
    return [first * second for first in firsts for second in seconds][: MOST_SUMMANDS + 1]


def opposite(test: Term) -> Term:
    return test.parts[0] if test.op is ops.NOT else call(ops.NOT, test)


def with_sides_in_order(guard: Term) -> Term:
    """An equation has the target on its right, as an error does."""
    if guard.op is ops.NOT:
        return opposite(with_sides_in_order(guard.parts[0]))
    if guard.op is ops.EQUAL:
        return Call(ops.EQUAL, tuple(sorted(guard.parts, key=lambda side: (ops.TARGET in side.free, order(side)))))
    return guard


def plain_guard(guard: Term) -> Term:
    """One spelling of a condition, which compares by `<` alone."""
    match guard:
        case Call(ops.NOT, (inner,)):
            return opposite(plain_guard(inner))
        case Call(ops.EQUAL):
            return with_sides_in_order(guard)
        case Call(op, (a, b)) if op in (GREATER, AT_MOST, AT_LEAST):
            is_less = call(LESS, a, b) if op is AT_LEAST else call(LESS, b, a)
            return is_less if op is GREATER else opposite(is_less)
    return guard


def guarded(term: Term, guards: Iterable[Term], otherwise: Term = ZERO) -> Term:
    test = ops.conjunction(*guards)
    return term if test == ops.TRUE else call(ops.IF, test, term, otherwise)


def times(*factors: Term) -> Term:
    kept = [factor for factor in factors if factor != ONE]
    return reduce(lambda a, b: call(MULTIPLY, a, b), kept) if kept else ONE


def added(terms: Iterable[Term]) -> Term:
    kept = [term for term in terms if term != ZERO]
    return reduce(lambda a, b: call(ADD, a, b), kept) if kept else ZERO


def negative(term: Term) -> Term:
    return term.parts[0] if term.op is NEGATE else call(NEGATE, term)


@lru_cache(maxsize=1 << 12)
def order(term: Term) -> str:
    """A key that puts terms in the same order in every run, which their hashes would not."""
    if isinstance(term, Num):
        return f"{term.value.numerator:x}/{term.value.denominator:x}"
    if isinstance(term, Var):
        return f"{term.name}#{term.serial}#{term.sort}"
    if term.op is None:
        return repr(term)
    return f"{term.op.name}({','.join(map(order, term.parts))})"
