"""Standard results, each with one constant K, in several spellings.

The literature gives the K at which a result is true. Plain Python, with none of the product's code, finds a
counterexample at each of the false ones.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import comb, exp, log, log2, sqrt

from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS
from pacproofs.report import Wording

SLACK = 1 + 1e-9  # so that rounding breaks nothing that holds with equality


@dataclass(frozen=True)
class Standard:
    topic: str
    name: str
    keys: dict
    spellings: tuple[str, ...]
    true: str
    false: tuple[str, ...]
    sides: Callable[[float], Iterator[tuple[float, float]]]  # the left and the right side of `<=`, on some cases

    def is_broken_at(self, constant):
        return any(left > right * SLACK for left, right in self.sides(eval(constant, {"exp": exp})))

    def statement(self, spelling, constant):
        return read_statement(Wording(show=spelling.replace("K", f"({constant})"), **self.keys), MODELS)


def heads(m, p, counts):
    return sum(comb(m, i) * p**i * (1 - p) ** (m - i) for i in counts)


def fair_coins(bound, sides=1):
    """The chance that the share of heads passes 1/2 by eps, against `bound(k, m, eps)`."""
    return lambda k: (
        (sides * heads(m, 0.5, range(count, m + 1)), bound(k, m, count / m - 0.5))
        for m in (1, 2, 10, 100)
        for count in range(m // 2 + 1, m + 1)
    )


def rare_heads(k):
    return ((heads(1000, p, range(round(2000 * p), 1001)), exp(-1000 * p / k)) for p in (0.001, 0.01, 0.05))


def too_few_heads(k):
    return ((heads(1000, 0.1, range(count + 1)), exp(-((100 - count) ** 2) / 100 / k)) for count in range(100))


def cross_of_rows(k):
    """Each arm is a row of 50 atoms. The tightest box misses the j-th from the end if it sees none of those j."""
    return ((sum((1 - j / 200) ** m for j in range(1, 51)) / 50, k / (m + 1)) for m in (10, 20))


def independent_errors(k):
    """All but one of the hypotheses have error eps, and the learner returns one of those if it can."""
    for size, m, eps in product((2, 10**6), (100, 1000), (0.012, 0.12)):
        yield eps * (1 - (1 - (1 - eps) ** m) ** (size - 1)), (k * log(size) + 1) / m


def opposite_hypotheses(k):
    for m in (1, 2, 10):
        yield sum(heads(m, 0.5, [i]) * abs(i / m - 0.5) for i in range(m + 1)), sqrt(k * log(2) / m)


def small_sets(bound):
    """The sets of at most d points have VC dimension d."""
    return lambda k: (
        (sum(comb(m, i) for i in range(d + 1)), bound(k, m, d)) for d in range(1, 13) for m in range(d, 80)
    )


def vectors(sides, count=1):
    return lambda k: (
        sides(k, *chosen) for n in (1, 2, 3) for chosen in product(product((-1, 0, 1), repeat=n), repeat=count)
    )


def square(a):
    return sum(value**2 for value in a)


def of_a_mean(low, **numbers):
    return {
        "model": "any-distribution",
        "given": {"Y": "maps(X)"} | dict.fromkeys(numbers, "real"),
        "assume": [f"all({low} <= Y(x) <= 1 for x in X)", "m >= 1", *numbers.values()],
        "let": {"p": "integral(Y(x) for x in X)", "total": "sum(Y(x) for x in S)"},
    }


def of_vectors(*names, assume=()):
    return {
        "given": {"n": "int"} | dict.fromkeys(names, "maps(range(n))"),
        "assume": ["n >= 1", *assume],
        "let": {"dot(u, v)": "sum(u(i)*v(i) for i in range(n))"},
    }


IN_THE_UNIT = of_a_mean(0, eps="eps > 0")
RELATIVE = of_a_mean(0, gamma="0 < gamma <= 1")
BY_DIMENSION = {"model": "vc", "assume": ["d >= 1", "m >= d"]}

TAILS = [
    Standard(
        "tails",
        "Hoeffding",
        IN_THE_UNIT,
        (
            "Pr(total/m - p >= eps) <= exp(-K*m*eps**2)",
            "Pr(total < m*(p + eps)) >= 1 - exp(-K*m*eps**2)",
            "Pr(sum(Y(S[i]) - p for i in range(m)) >= m*eps) * exp(K*m*eps**2) <= 1",
        ),
        "2",
        ("3", "2.5"),
        fair_coins(lambda k, m, eps: exp(-k * m * eps**2)),
    ),
    Standard(
        "tails",
        "Hoeffding on both sides",
        IN_THE_UNIT,
        (
            "Pr(abs(total/m - p) >= eps) <= 2*exp(-K*m*eps**2)",
            "Pr(p - eps < total/m < p + eps) >= 1 - 2/exp(K*m*eps**2)",
            "Pr((total - m*p)**2 >= (m*eps)**2) <= 2*exp(-K*m*eps**2)",
        ),
        "2",
        ("3", "2.5"),
        fair_coins(lambda k, m, eps: 2 * exp(-k * m * eps**2), sides=2),
    ),
    Standard(
        "tails",
        "Hoeffding from -1 to 1",
        of_a_mean(-1, eps="eps > 0"),
        ("Pr(total/m - p >= eps) <= exp(-K*m*eps**2)", "Pr(total - m*p <= -eps) <= exp(-K*eps**2/m)"),
        "1/2",
        ("2", "0.6"),
        fair_coins(lambda k, m, eps: exp(-k * m * (2 * eps) ** 2)),
    ),
    Standard(
        "tails",
        "Chernoff above",
        RELATIVE,
        (
            "Pr(total >= (1 + gamma)*m*p) <= exp(-gamma**2*m*p/K)",
            "Pr(total/m - p < gamma*p) >= 1 - exp(-m*p*gamma**2/K)",
        ),
        "3",
        ("1", "2"),
        rare_heads,
    ),
    Standard(
        "tails",
        "Chernoff below",
        RELATIVE,
        ("Pr(total <= (1 - gamma)*m*p) <= exp(-gamma**2*m*p/K)", "Pr(p - total/m >= gamma*p) <= exp(-m*p*gamma**2/K)"),
        "2",
        ("1", "1.3"),
        too_few_heads,
    ),
    Standard(
        "tails",
        "Chebyshev",
        IN_THE_UNIT,
        ("Pr(abs(total/m - p) >= eps) <= K/(m*eps**2)", "m*eps**2*Pr(abs(total - m*p) >= m*eps) <= K"),
        "1/4",
        ("1/8", "1/5"),
        fair_coins(lambda k, m, eps: k / (m * eps**2), sides=2),
    ),
]
MEANS = [
    Standard(
        "means",
        "the tightest rectangle",
        {"model": "rectangles", "assume": ["m >= 10"]},
        ("E(error(h)) <= K/(m + 1)", "(m + 1)*E(error(h)) <= K", "E(1 - error(h)) >= 1 - K/(m + 1)"),
        "4",
        ("2", "3.5"),
        cross_of_rows,
    ),
    Standard(
        "means",
        "a finite class",
        {"model": "finite", "assume": ["m >= 1"]},
        ("E(error(h)) <= (K*ln(size(H)) + 1)/m", "E(m*error(h)) <= 1 + K*ln(size(H))"),
        "1",
        ("1/4", "1/2"),
        independent_errors,
    ),
    Standard(
        "means",
        "the widest gap",
        {"model": "agnostic", "assume": ["m >= 1"]},
        (
            "E(max(error(g) - empirical_error(g) for g in H)) <= sqrt(K*ln(size(H))/m)",
            "m*E(max(empirical_error(g) - error(g) for g in H))**2 <= K*ln(size(H))",
        ),
        "1/2",
        ("1/8", "1/4"),
        opposite_hypotheses,
    ),
    Standard(
        "means",
        "the variance of a mean",
        of_a_mean(0),
        ("E((total/m - p)**2) <= K/m", "E(total**2) - E(total)**2 <= K*m"),
        "1/4",
        ("1/8", "1/5"),
        lambda k: ((sum(heads(m, 0.5, [i]) * (i / m - 0.5) ** 2 for i in range(m + 1)), k / m) for m in (1, 5)),
    ),
]
GROWTH = [
    Standard(
        "growth",
        "Sauer",
        BY_DIMENSION,
        (
            "growth(m) <= sum(binomial(m, i) for i in range(d + K))",
            "growth(m) - 1 <= sum(binomial(m, i) for i in range(1, d + K))",
        ),
        "1",
        ("0",),
        small_sets(lambda k, m, d: sum(comb(m, i) for i in range(d + k))),
    ),
    Standard(
        "growth",
        "Sauer as a power",
        BY_DIMENSION,
        ("growth(m) <= (K*m/d)**d", "ln(growth(m)) <= d*ln(K*m/d)", "d**d*growth(m) <= (K*m)**d"),
        "exp(1)",
        ("1", "2"),
        small_sets(lambda k, m, d: (k * m / d) ** d),
    ),
    Standard(
        "growth",
        "the dimension of a finite class",
        {"model": "finite"},
        ("vc(H) <= K*log2(size(H))", "2**(vc(H)/K) <= size(H)"),
        "1",
        ("1/2", "0.9"),
        lambda k: ((d, k * log2(2**d)) for d in range(4)),
    ),
]
VECTORS = [
    Standard(
        "vectors",
        "two norms",
        of_vectors("a"),
        (
            "sum(abs(a(i)) for i in range(n)) <= n**K*sqrt(dot(a, a))",
            "sum(a(i) for i in range(n))**2 <= n**(2*K)*sum(a(i)**2 for i in range(n))",
        ),
        "1/2",
        ("1/4", "0.45"),
        vectors(lambda k, a: (sum(map(abs, a)), len(a) ** k * sqrt(square(a)))),
    ),
    Standard(
        "vectors",
        "Cauchy and Schwarz",
        of_vectors("a", "b"),
        ("dot(a, b)**2 <= K*dot(a, a)*dot(b, b)", "abs(dot(a, b)) <= sqrt(K*dot(a, a))*sqrt(dot(b, b))"),
        "1",
        ("1/2", "0.99"),
        vectors(lambda k, a, b: (sum(x * y for x, y in zip(a, b, strict=True)) ** 2, k * square(a) * square(b)), 2),
    ),
    Standard(
        "vectors",
        "the square of a sum",
        of_vectors("a", "b"),
        (
            "sum((a(i) + b(i))**2 for i in range(n)) <= K*(dot(a, a) + dot(b, b))",
            "sum(K*a(i)**2 + K*b(i)**2 - (a(i) - b(i))**2 for i in range(n)) >= 0",
        ),
        "2",
        ("1", "1.9"),
        vectors(lambda k, a, b: (square(map(sum, zip(a, b, strict=True))), k * (square(a) + square(b))), 2),
    ),
    Standard(
        "vectors",
        "Popoviciu",
        of_vectors("a", assume=["all(-1 <= a(i) <= 1 for i in range(n))"]),
        (
            "dot(a, a)/n - (sum(a(i) for i in range(n))/n)**2 <= K",
            "sum(sum((a(i) - a(j))**2 for j in range(n)) for i in range(n)) <= 2*K*n**2",
        ),
        "1",
        ("1/4", "0.95"),
        vectors(lambda k, a: (square(a) / len(a) - (sum(a) / len(a)) ** 2, k)),
    ),
]
STANDARD_RESULTS = [*TAILS, *MEANS, *GROWTH, *VECTORS]
