"""Expanding and factoring terms. Nothing here is believed: it only suggests equations, which Z3 then checks.

>>> from pacproofs.core.formula.resolve import Scope
>>> from pacproofs.core.formula.text import text
>>> from pacproofs.core.logic.sorts import REAL
>>> read = Scope({"x": Var("x", REAL)}).read
>>> text(expanded(read("(x + 1)*(x - 1)", REAL)).as_term())
'x*x + (-1)'
>>> coefficient, factors = factored(read("2 - 2/x", REAL))
>>> int(coefficient), {text(factor): power for factor, power in factors.items()}
(2, {'x + (-1)': 1, 'x': -1})
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import gcd, lcm

from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ADD, DIVIDE, MULTIPLY, NEGATE, POWER, SUBTRACT, WHOLE_POWER
from pacproofs.core.logic.operators import ONE, ZERO, call
from pacproofs.core.logic.terms import Num, Term, Var

# An atom is any term that is not taken apart. A monomial lists its atoms in order, with powers that may be negative.
Monomial = tuple[tuple[Term, int], ...]
Factors = dict[Term, int]

MOST_DEGREE = 32
MOST_MONOMIALS = 40


class TooManyMonomials(Exception):
    """The expansion would be too long to be of use."""


@dataclass(frozen=True)
class Polynomial:
    coefficients: Mapping[Monomial, Fraction]  # none is 0

    @staticmethod
    def of(pairs: Iterable[tuple[Monomial, Fraction]]) -> "Polynomial":
        """Add up monomials with their coefficients."""
        totals: dict[Monomial, Fraction] = {}
        for monomial, coefficient in pairs:
            totals[monomial] = totals.get(monomial, Fraction(0)) + coefficient
            if len(totals) > MOST_MONOMIALS:
                raise TooManyMonomials
        ordered = sorted(totals, key=_monomial_order, reverse=True)
        return Polynomial({monomial: totals[monomial] for monomial in ordered if totals[monomial]})

    @staticmethod
    def single(coefficient: Fraction | int, powers: Mapping[Term, int] | None = None) -> "Polynomial":
        return Polynomial.of([(_monomial(powers or {}), Fraction(coefficient))])

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.of([*self.coefficients.items(), *other.coefficients.items()])

    def __neg__(self) -> "Polynomial":
        return self * Polynomial.single(-1)

    def __sub__(self, other: "Polynomial") -> "Polynomial":
        return self + -other

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial.of(
            (_monomial(_merged(dict(left), dict(right))), a * b)
            for left, a in self.coefficients.items()
            for right, b in other.coefficients.items()
        )

    @property
    def constant_term(self) -> Fraction:
        return self.coefficients.get((), Fraction(0))

    @property
    def is_constant(self) -> bool:
        return all(monomial == () for monomial in self.coefficients)

    def atoms(self) -> list[Term]:
        return sorted({atom for monomial in self.coefficients for atom, _ in monomial}, key=_order)

    def summands(self) -> list["Polynomial"]:
        return [Polynomial({monomial: coefficient}) for monomial, coefficient in self.coefficients.items()]

    def as_term(self) -> Term:
        """Equal polynomials give the same term."""
        terms = [product(coefficient, dict(monomial)) for monomial, coefficient in self.coefficients.items()]
        return reduce(lambda a, b: call(ADD, a, b), terms) if terms else ZERO

    def divided_by(self, divisor: "Polynomial") -> "Polynomial | None":
        """The quotient by long division, or None if there is a remainder."""
        atoms = list(dict.fromkeys([*self.atoms(), *divisor.atoms()]))

        def leading(polynomial: Polynomial) -> Monomial:
            return max(polynomial.coefficients, key=lambda monomial: [dict(monomial).get(atom, 0) for atom in atoms])

        quotient, rest, bottom = Polynomial({}), self, leading(divisor)
        while rest.coefficients:
            top = leading(rest)
            powers = _merged(dict(top), _raised(dict(bottom), -1))
            if any(power < 0 for power in powers.values()):
                return None
            step = Polynomial.single(rest.coefficients[top] / divisor.coefficients[bottom], powers)
            quotient, rest = quotient + step, rest - step * divisor
        return quotient


def number(value: Fraction | int) -> Num:
    return Num(value.numerator if value.denominator == 1 else value)


def product(coefficient: Fraction | int, factors: Mapping[Term, int]) -> Term:
    """The coefficient times the factors. Powers are written as repeated factors, which Z3 understands."""
    above = [factor for factor, power in factors.items() for _ in range(power)]
    below = [factor for factor, power in factors.items() for _ in range(-power)]
    if coefficient != 1:
        above.insert(0, number(coefficient))
    return call(DIVIDE, _multiplied(above), _multiplied(below)) if below else _multiplied(above)


def common_divisor(numbers: Sequence[Fraction]) -> Fraction:
    """The greatest fraction of which each is a whole multiple."""
    return Fraction(gcd(*(x.numerator for x in numbers)), lcm(*(x.denominator for x in numbers)))


def small_exponent(term: Term) -> int | None:
    """The exponent of a power that is small enough to be multiplied out, and None for any other term."""
    if term.op not in (POWER, WHOLE_POWER):
        return None
    base, exponent = term.parts[0], rational(term.parts[1])
    if isinstance(exponent, int) and abs(exponent) * degree(base) <= MOST_DEGREE:
        return exponent
    return None


@lru_cache(maxsize=1 << 12)
def degree(term: Term) -> int:
    """At least the degree of its expansion. A constant that is not rational is an atom, like a variable."""
    if rational(term) is not None:
        return 0
    if term.op in (ADD, SUBTRACT, NEGATE):
        return max(map(degree, term.parts))
    if term.op in (MULTIPLY, DIVIDE):
        return sum(map(degree, term.parts))
    exponent = small_exponent(term)
    return 1 if exponent is None else abs(exponent) * degree(term.parts[0])


@lru_cache(maxsize=1 << 12)
def expanded(term: Term) -> Polynomial:
    """Multiply a term out. A sum that it divides by stays whole, as an atom with a negative power."""
    if term.op is ADD:
        return expanded(term.parts[0]) + expanded(term.parts[1])
    if term.op is SUBTRACT:
        return expanded(term.parts[0]) - expanded(term.parts[1])
    coefficient, factors = factored(term)
    result = Polynomial.single(coefficient)
    for factor, power in factors.items():
        if factor.op is ADD and power > 0:
            for _ in range(power):
                result *= expanded(factor)
        else:
            result *= Polynomial.single(1, {factor: power})
    return result


def factored(term: Term, divisors: Sequence[Term] = ()) -> tuple[Fraction, Factors]:
    """Write a term as a number times powers of atoms and of sums. A sum is split only by the given divisors."""
    if (value := rational(term)) is not None:
        return Fraction(value), {}
    if term.op in (ADD, SUBTRACT):
        return _factored_sum(expanded(term), divisors)
    if term.op is NEGATE:
        coefficient, factors = factored(term.parts[0], divisors)
        return -coefficient, factors
    if term.op in (MULTIPLY, DIVIDE):
        powers = [(term.parts[0], 1), (term.parts[1], 1 if term.op is MULTIPLY else -1)]
    elif (exponent := small_exponent(term)) is not None:
        powers = [(term.parts[0], exponent)]
    else:
        return Fraction(1), {term: 1}
    coefficient, factors = Fraction(1), {}
    for part, power in powers:
        part_coefficient, part_factors = factored(part, divisors)
        if part_coefficient == 0 and power < 0:
            return Fraction(1), {term: 1}  # it has no value
        coefficient *= part_coefficient**power
        factors = _merged(factors, _raised(part_factors, power))
    return coefficient, dict(_monomial(factors))


def _factored_sum(polynomial: Polynomial, divisors: Sequence[Term]) -> tuple[Fraction, Factors]:
    if not polynomial.coefficients:
        return Fraction(0), {}
    # Taking out the least power of each atom also puts the sum over a common denominator.
    shared = {
        atom: min(dict(monomial).get(atom, 0) for monomial in polynomial.coefficients) for atom in polynomial.atoms()
    }
    rest = polynomial * Polynomial.single(1, _raised(shared, -1))
    if any(atom.op is ADD for atom in rest.atoms()):
        coefficient, factors = _factored_sum(expanded(rest.as_term()), divisors)
        return coefficient, dict(_monomial(_merged(shared, factors)))
    for divisor in divisors:
        while not rest.is_constant and (quotient := rest.divided_by(expanded(divisor))):
            shared, rest = _merged(shared, {divisor: 1}), quotient
    coefficients = list(rest.coefficients.values())
    content = common_divisor(coefficients) if coefficients[0] > 0 else -common_divisor(coefficients)
    if not rest.is_constant:
        shared = _merged(shared, {(rest * Polynomial.single(1 / content)).as_term(): 1})
    return content, dict(_monomial(shared))


def _multiplied(terms: Sequence[Term]) -> Term:
    return reduce(lambda a, b: call(MULTIPLY, a, b), terms) if terms else ONE


def _merged(first: Mapping[Term, int], second: Mapping[Term, int]) -> Factors:
    return {atom: first.get(atom, 0) + second.get(atom, 0) for atom in {**first, **second}}


def _raised(powers: Mapping[Term, int], exponent: int) -> Factors:
    return {atom: power * exponent for atom, power in powers.items()}


def _monomial(powers: Mapping[Term, int]) -> Monomial:
    return tuple((atom, powers[atom]) for atom in sorted(powers, key=_order) if powers[atom])


def _monomial_order(monomial: Monomial) -> tuple[int, list[tuple[str, int]]]:
    return sum(abs(power) for _, power in monomial), [(_order(atom), power) for atom, power in monomial]


@lru_cache(maxsize=1 << 12)
def _order(term: Term) -> str:
    """A key that puts terms in the same order in every run, which their hashes would not."""
    if isinstance(term, Num):
        return f"{term.value.numerator:x}/{term.value.denominator:x}"
    if isinstance(term, Var):
        return f"{term.name}#{term.serial}"
    if term.op is None:
        return repr(term)
    return f"{term.op.name}({','.join(map(_order, term.parts))})"
