"""The rewrites of powers, roots, exp and ln.

In the logarithmic form, a power is an exp, the argument of an exp is one monomial, and the argument of a ln has no
factors. Two spellings of one number then differ only by the laws of + and *, which Z3 knows.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import prod

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.kernel.translate import is_product
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ABS, ADD, EXP, LN, POWER, SQRT, WHOLE_POWER
from pacproofs.core.logic.operators import ONE, ZERO, call
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Num, Term, walk
from pacproofs.engine.tactics.algebra import laws
from pacproofs.engine.tactics.algebra.polynomials import (
    MOST_DEGREE,
    Factors,
    Monomial,
    Polynomial,
    common_divisor,
    expanded,
    factored,
    number,
    product,
    small_exponent,
)
from pacproofs.engine.tactics.algebra.rewriter import Rewriter

LARGEST_TRIAL_DIVISOR = 1000
MOST_SHIFT = 4  # factors that are taken off a power
MOST_ALGEBRAIC_DEGREE = 18  # of several roots together. Z3 does not count the work of computing with them


def constant_power(rewriter: Rewriter, term: Term) -> Term | None:
    """a**0.5 is sqrt(a), a**-2 is 1/a**2, and a small power is a product."""
    if term.op is not POWER:
        return None
    base, exponent = term.parts
    if rational(exponent) == Fraction(1, 2):
        return rewriter.by(laws.HALF_POWER, base, exponent)
    count = small_exponent(term)
    if count is None or is_product(term):
        return None
    if count < 0:
        return rewriter.by(laws.NEGATIVE_POWER, base, exponent, Num(-count))
    if count == 0:
        return rewriter.by(laws.POWER_TO_ZERO, base, exponent)
    return rewriter.by(laws.ONE_MORE_FACTOR, base, exponent, Num(count - 1))


def shifted_power(rewriter: Rewriter, term: Term) -> Term | None:
    """a**(n + 1) is a*a**n. That spares the cases of a base whose sign is not known."""
    if term.op is not POWER or not term.parts[0].free or term.parts[1].sort != INT:
        return None
    base, exponent = term.parts
    polynomial = expanded(exponent)
    if polynomial.is_constant or not 0 < polynomial.constant_term <= MOST_SHIFT:
        return None
    if rewriter.holds(template("a > 0", base)) or not rewriter.holds(template("a >= 1", exponent)):
        return None
    return rewriter.by(laws.ONE_MORE_FACTOR, base, exponent, (polynomial - Polynomial.single(1)).as_term())


def power_of_exp(rewriter: Rewriter, term: Term) -> Term | None:
    """exp(a)**b is exp(b*a)."""
    if term.op is not POWER or term.parts[0].op is not EXP or small_exponent(term) is not None:
        return None
    base, exponent = term.parts
    return rewriter.by(laws.POWER_OF_EXP, base, base.parts[0], exponent)


def power_as_exp(rewriter: Rewriter, term: Term) -> Term | None:
    """a**b is exp(b*ln(a)). A base that is 0 or negative is dealt with first."""
    if term.op is not POWER or small_exponent(term) is not None:
        return None
    base, exponent = term.parts
    if rewriter.holds(template("a > 0", base)):
        return rewriter.by(laws.POWER_AS_EXP, base, exponent)
    is_zero = _is_zero(rewriter, base)
    if is_zero:
        return rewriter.by(laws.POWER_OF_ZERO, base, exponent)
    if is_zero is None or exponent.sort != INT:
        return None
    return rewriter.by_theorem(kernel.instantiate(laws.sign_of_a_power(), {laws.BASE: base, laws.EXPONENT: exponent}))


def root_as_exp(rewriter: Rewriter, term: Term) -> Term | None:
    """sqrt(a) is exp(ln(a)/2), unless a is 0."""
    if term.op is not SQRT:
        return None
    square = term.parts[0]
    if rewriter.holds(template("a > 0", square)):
        return rewriter.by(laws.ROOT_AS_EXP, square)
    return rewriter.by(laws.ROOT_OF_ZERO, square) if _is_zero(rewriter, square) else None


def _is_zero(rewriter: Rewriter, term: Term) -> bool | None:
    """If that is not known, each of its factors may be a case to split on."""
    is_zero = rewriter.decided(ops.equal(term, ZERO))
    if is_zero is None:
        for factor in factored(term, rewriter.tools.divisors)[1]:
            rewriter.decided(ops.equal(factor, ZERO))
    return is_zero


def exp_of_a_sum(rewriter: Rewriter, term: Term) -> Term | None:
    """Take an exp apart, until its argument is one monomial with a positive coefficient."""
    if term.op is not EXP:
        return None
    argument = term.parts[0]
    polynomial = expanded(argument)
    summands = polynomial.summands()
    if not summands:
        return rewriter.by(laws.EXP_OF_ZERO, argument)
    if len(summands) > 1:
        return rewriter.by(laws.EXP_OF_A_SUM, argument, summands[0].as_term(), (polynomial - summands[0]).as_term())
    [(monomial, coefficient)] = polynomial.coefficients.items()
    if coefficient < 0:
        return rewriter.by(laws.EXP_OF_A_NEGATIVE, argument, (-polynomial).as_term())
    base, whole = _logged(monomial), int(coefficient)
    if base is not None and whole and _is_multiplied_out(call(POWER, base, Num(whole))):
        if coefficient == whole:
            return rewriter.by(laws.EXP_AS_POWER, argument, base, Num(whole))
        parts = [product(part, dict(monomial)) for part in (whole, coefficient - whole)]
        return rewriter.by(laws.EXP_OF_A_SUM, argument, *parts)
    if polynomial.as_term() == argument:
        return None
    return rewriter.by(laws.SAME_EXP, argument, polynomial.as_term())


def _logged(monomial: Monomial) -> Term | None:
    """The a of a monomial that is just ln(a)."""
    match monomial:
        case [(atom, 1)] if atom.op is LN:
            return atom.parts[0]
    return None


def _is_multiplied_out(power: Term) -> bool:
    if isinstance(power.parts[0], Num):
        return rational(power) is not None
    return small_exponent(power) is not None


def ln_of_a_product(rewriter: Rewriter, term: Term) -> Term | None:
    """Take a ln apart, until its argument has no factors."""
    if term.op is not LN:
        return None
    argument = term.parts[0]
    if argument.op is EXP:
        return rewriter.by(laws.LN_OF_EXP, argument, argument.parts[0])
    if isinstance(argument, Num):
        return _ln_of_a_number(rewriter, argument)
    coefficient, factors = _positive_factors(rewriter, argument)
    if coefficient == 0:
        return None
    above = {factor: power for factor, power in factors.items() if power > 0}
    below = {factor: -power for factor, power in factors.items() if power < 0}
    if below:
        return rewriter.by(laws.LN_OF_A_QUOTIENT, argument, product(coefficient, above), product(1, below))
    if above and coefficient != 1:
        return rewriter.by(laws.LN_OF_A_PRODUCT, argument, number(coefficient), product(1, above))
    if sum(above.values()) > 1:
        first = next(iter(above))
        return rewriter.by(laws.LN_OF_A_PRODUCT, argument, first, product(1, {**above, first: above[first] - 1}))
    if product(coefficient, above) != argument:
        return rewriter.by(laws.SAME_LN, argument, product(coefficient, above))
    return rewriter.by(laws.LN_OF_ONE, argument) if rewriter.holds(ops.equal(argument, ONE)) else None


def _positive_factors(rewriter: Rewriter, term: Term) -> tuple[Fraction, Factors]:
    """Factor the absolute value of a term. Each factor is given the sign that makes it positive."""
    coefficient, factors = factored(term, rewriter.tools.divisors)
    coefficient, positive = abs(coefficient), defaultdict[Term, int](int)
    for factor, power in factors.items():
        if factor.op is ABS:
            inner_coefficient, inner_factors = _positive_factors(rewriter, factor.parts[0])
            if inner_coefficient == 0:
                return inner_coefficient, {}
            coefficient *= inner_coefficient**power
            for inner, inner_power in inner_factors.items():
                positive[inner] += inner_power * power
        elif factor.op is EXP or rewriter.holds(template("a > 0", factor)):
            positive[factor] += power
        elif rewriter.holds(template("a < 0", factor)):
            positive[(-expanded(factor)).as_term()] += power
        else:
            positive[call(ABS, factor)] += power
    return coefficient, positive


def _ln_of_a_number(rewriter: Rewriter, argument: Num) -> Term | None:
    """In the logarithms of primes, as far as trial division finds them."""
    top, bottom = argument.value.numerator, argument.value.denominator
    if top <= 0:
        return None
    if bottom > 1:
        return rewriter.by(laws.LN_OF_A_QUOTIENT, argument, Num(top), Num(bottom))
    prime = next((p for p in range(2, min(top, LARGEST_TRIAL_DIVISOR)) if top % p == 0), None)
    if prime is None:
        return None
    rest, count = top, 0
    while rest % prime == 0:
        rest, count = rest // prime, count + 1
    if rest == 1:
        return rewriter.by(laws.LN_OF_A_POWER, argument, Num(prime), Num(count))
    return rewriter.by(laws.LN_OF_A_PRODUCT, argument, Num(prime**count), Num(rest))


def divisors(formulas: Iterable[Term]) -> list[Term]:
    """The sums that are raised to a power or have their logarithm taken, simplest first."""
    subterms = (term for formula in formulas for term in walk(formula) if not term.loose)
    arguments = [term.parts[0] for term in subterms if term.op in (LN, SQRT, POWER, WHOLE_POWER, ABS)]
    sums = dict.fromkeys(factor for argument in arguments for factor in factored(argument)[1] if factor.op is ADD)
    return sorted(sums, key=lambda term: max(_degrees(expanded(term))))


def _degrees(polynomial: Polynomial) -> list[int]:
    return [sum(power for _, power in monomial) for monomial in polynomial.coefficients]


def common_roots(rewriter: Rewriter, formulas: Iterable[Term]) -> Iterator[Theorem]:
    """Relate the exps of multiples of one monomial: exp(x/2) and exp(x/3) are both powers of exp(x/6).

    A root of a number is related in the same way to that number, which is exp(ln(a)).
    """
    multiples = defaultdict[Monomial, list[Fraction]](list)
    for term in dict.fromkeys(term for formula in formulas for term in walk(formula)):
        if term.op is EXP and not term.loose and len((polynomial := expanded(term.parts[0])).coefficients) == 1:
            [(monomial, coefficient)] = polynomial.coefficients.items()
            multiples[monomial].append(coefficient)
    degrees = {
        monomial: common_divisor([*coefficients, Fraction(1)]).denominator
        for monomial, coefficients in multiples.items()
        if _logged(monomial) is not None
    }
    if len(degrees) == 1 or prod(degrees.values()) <= MOST_ALGEBRAIC_DEGREE:
        for monomial in degrees:
            multiples[monomial].append(Fraction(1))
    for monomial, coefficients in multiples.items():
        unit = common_divisor(coefficients)
        for coefficient in coefficients:
            if 1 < coefficient / unit <= MOST_DEGREE:
                multiple, part = (product(c, dict(monomial)) for c in (coefficient, unit))
                law = laws.instance(laws.EXP_OF_A_MULTIPLE, multiple, part, number(coefficient / unit))
                if equation := rewriter.shown(law.statement.show.parts[1], law):
                    yield equation
