import math
from fractions import Fraction

import flint
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacproofs.core.exact import decimals, enclosure, reals
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.logic.constants import constant
from pacproofs.errors import TooClose, TooLarge, Undefined

flint.ctx.prec = 6000
AWKWARD = [Fraction(1, 2**k) for k in range(1, 130, 3)]
AWKWARD += [base + tiny * sign for base in (Fraction(1, 4), 1, 2) for tiny in AWKWARD[2:] for sign in (1, -1)]
positives = st.fractions(Fraction(1, 10**9), 10**3, max_denominator=10**12)


def ball(value):
    return flint.arb(flint.fmpq(value.numerator, value.denominator))


def encloses(value, reference):
    low, high = decimals.ends(value)
    return ball(low).overlaps(reference) if low == high else ball(low) < reference < ball(high)


def value(text):
    return reals.refine(lambda bits: constant(Scope({}).read(text, None), bits))


@pytest.mark.parametrize("bits", [53, 64, 256])
def test_exp_and_ln_enclose_where_mpmath_alone_does_not(bits):
    for x in AWKWARD:
        assert encloses(reals.exp(bits, x), ball(x).exp())
        assert encloses(reals.exp(bits, -x), ball(-x).exp())
        assert encloses(reals.ln(bits, x), ball(x).log())
        assert encloses(reals.ln(bits, enclosure.enclose(x, 500)), ball(x).log())


def test_the_reference_rejects_an_interval_that_just_misses():
    assert not encloses(reals.exp(64, 1 + Fraction(1, 2**55)), ball(Fraction(1)).exp())


@given(positives, positives, st.integers(0, 10**4))
def test_compound_terms_enclose(x, y, n):
    root = reals.sqrt(64, x)
    assert encloses(reals.power(64, x, y), ball(x) ** ball(y))
    assert encloses(reals.power(64, reals.subtract(64, root, y), n % 50), (ball(x).sqrt() - ball(y)) ** (n % 50))
    assert encloses(reals.power(64, x, n), ball(x) ** n)
    assert encloses(reals.divide(64, reals.log(64, y, 2), root), ball(y).log() / ball(2).log() / ball(x).sqrt())


@pytest.mark.parametrize("n", [0, 20, 512, 513, 5000, 10**9])
def test_factorials_enclose(n):
    assert encloses(reals.ln(64, reals.multiply(64, 3, reals.factorial(64, n))), ball(n + 1).lgamma() + ball(3).log())


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("log2(8)", 3),
        ("log10(0.001)", -3),
        ("ln(0.64)/ln(0.8)", 2),
        ("1/(-ln(1 - 1/2)) * (ln(2) + ln(1/0.5))", 2),
        ("ln(8)/ln(4)", Fraction(3, 2)),
        ("ln(6) - ln(2) - ln(3)", 0),
        ("exp(2*ln(3))", 9),
        ("sqrt(0.49)", Fraction(7, 10)),
        ("27**(2/3)", 9),
        ("0**0", 1),
        ("(-2)**-3", Fraction(-1, 8)),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("ceil(40*ln(80))", 176),
        ("binomial(3, 5)", 0),
    ],
)
def test_ties_are_exact(text, exact):
    assert value(text) == exact


@given(positives, positives)
def test_a_ratio_of_logarithms_is_exact_only_when_it_is_rational(x, y):
    if 1 not in (x, y):
        assert encloses(reals.divide(64, reals.ln(64, x), reals.ln(64, y)), ball(x).log() / ball(y).log())
        assert reals.divide(64, reals.ln(64, x**6), reals.ln(64, x**-4)) == Fraction(-3, 2)


def test_one_plus_x_is_below_exp_x_even_for_tiny_x():
    x = Fraction(1, 2**40)
    assert reals.refine(lambda bits: reals.compare(bits, 1 + x, reals.exp(bits, x))) == -1


def test_a_tie_that_cannot_be_shown_is_not_guessed():
    with pytest.raises(TooClose):
        value("floor(sqrt(2)*sqrt(2))")


@pytest.mark.parametrize(
    "text", ["1/0", "ln(0)", "sqrt(-1)", "0**-1", "(-8)**(1/3)", "factorial(1/2)", "binomial(-1, 0)"]
)
def test_terms_outside_their_domain_have_no_value(text):
    with pytest.raises(Undefined):
        value(text)


@given(st.integers(-(10**60), 10**60), st.integers(1, 10**60), st.sampled_from([8, 64, 256]))
def test_a_ratio_is_rounded_outwards_by_no_more_than_its_last_place(top, bottom, bits):
    exact = Fraction(top, bottom)
    low, high = decimals.ends(enclosure.ratio(top, bottom, bits))
    assert low <= exact <= high
    assert high - low <= abs(exact) / 2 ** (bits - 1)


@pytest.mark.parametrize("n", [10**3, 2**20, 10**30])
@pytest.mark.parametrize("k", [0, 1, 37, 64, 255, 500, 999])
def test_a_binomial_is_exact_if_it_is_short_and_otherwise_narrow(n, k):
    exact, found = math.comb(n, k), reals.binomial(64, n, k)
    low, high = decimals.ends(found)
    assert low <= exact <= high
    assert (found == exact) == (exact.bit_length() <= reals.exact_bits(64))
    assert enclosure.is_narrow(found, 60)


@pytest.mark.parametrize("exponent", [2**33, 10**50, 10**300])
@pytest.mark.parametrize("rate", [Fraction(-1, 10**9), Fraction(-3), Fraction(7), Fraction(-3000)])
def test_a_huge_power_of_a_number_near_one_encloses_narrowly(exponent, rate):
    base = 1 + rate / exponent
    found = reals.power(64, base, exponent)
    assert encloses(found, ball(base) ** exponent)
    assert enclosure.is_narrow(found, 50)


@given(st.lists(st.fractions(max_denominator=10**6)), st.lists(positives.filter(lambda x: x != 1), max_size=2))
def test_a_total_is_exact_but_for_its_irrational_terms(rationals, arguments):
    assert reals.total(64, rationals) == sum(rationals)
    found = reals.total(64, [*rationals, *(reals.exp(64, x) for x in arguments), *rationals])
    assert encloses(found, 2 * ball(sum(rationals)) + sum(ball(x).exp() for x in arguments))


def test_a_long_total_is_enclosed_unless_it_cancels():
    harmonic = [Fraction(1, i) for i in range(1, 7000)]
    low, high = decimals.ends(reals.total(64, harmonic))
    assert low < sum(harmonic) < high
    assert reals.total(64, [Fraction(1, i * (i + 1)) for i in range(1, 7000)]) == Fraction(6999, 7000)


def test_a_tower_of_powers_is_refused():
    with pytest.raises(TooLarge):
        value("9**9**9**9")


@given(
    st.lists(st.tuples(st.integers(-(10**9), 10**9), st.fractions(0, 1, max_denominator=999)), max_size=6),
    st.integers(0, 900),
)
def test_power_sums_enclose_their_exact_value(terms, m):
    low, high = decimals.ends(PowerSum.of(terms)(64, m))
    assert low <= sum(count * base**m for count, base in terms) <= high
    assert high - low <= Fraction(1, 2**20)


@given(st.fractions(-50, 50, max_denominator=10**4), st.fractions(0, 1, max_denominator=100))
def test_the_simplest_fraction_is_the_first_that_a_scan_finds(low, width):
    denominator = next(q for q in range(1, 10**4 + 1) if math.ceil(low * q) <= (low + width) * q)
    found = decimals.simplest(low, low + width)
    assert low <= found <= low + width
    assert found.denominator == denominator


def test_long_numbers_are_printed_as_approximations():
    assert decimals.readable(3**20000) == "~2.6613e+9542"
    assert decimals.readable(Fraction(1, 3)) == "1/3 (~0.333333)"
    assert decimals.readable(Fraction(-1, 20)) == "-0.05"
