"""The identities of powers, logarithms and binomials. Each is derived from the kernel's facts when first needed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import LETTERS, Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import INT, NUMERIC, REAL
from pacproofs.core.logic.terms import Bind, Call, Num, Operator, Term, Var
from pacproofs.engine import solving
from pacproofs.engine.tactics.effort import HARD
from pacproofs.errors import Refused


@dataclass(frozen=True, eq=False)
class Law:
    """A formula in the reals a, b and c, and what it follows from.

    Each reason is a law, or the name of a fact, and then the formulas to put for its a, b and c.
    """

    formula: str
    reasons: Sequence[tuple["Law | str", *tuple[str, ...]]]

    @cached_property
    def theorem(self) -> Theorem:
        instances = [
            instance(reason, *(template(formula, *LETTERS) for formula in formulas))
            for reason, *formulas in self.reasons
        ]
        return derived([], template(self.formula, *LETTERS), instances)


def instance(law: Law | str, *terms: Term) -> Theorem:
    """A law, or the fact of this name, with these terms for a, b and c."""
    general = law.theorem if isinstance(law, Law) else kernel.fact(law)
    return kernel.instantiate(general, dict(zip(LETTERS, terms, strict=False)))


def derived(premises: Iterable[Term], show: Term, theorems: Iterable[Theorem]) -> Theorem:
    """One step of a derivation of our own. If Z3 should fail at it, only the proof that needed it is lost."""
    result = solving.follows(Sequent(tuple(premises), show), theorems, HARD)
    if not isinstance(result, Theorem):
        raise Refused("a law was not derived")
    return result


def by_induction(
    premises: Sequence[Term], show: Term, var: Var, start: Term, reasons: Callable[[Var], Iterable[Theorem]]
) -> Theorem:
    """Derive a formula for each whole number from `start`. `reasons(k)` must give the case k from the case k - 1."""
    rule = kernel.apply("induction", show, var, start)
    cases = rule.statement.premises[1]
    assert isinstance(cases, Bind)
    k = cases.fresh(*premises)
    earlier_cases = cases.at(k).parts[0].parts[0]
    assert isinstance(earlier_cases, Bind)
    hypothesis = kernel.instance(earlier_cases, template("a - 1", k))
    case = derived([*premises, ops.call(ops.IN, k, cases.over)], cases.at(k), [hypothesis, *reasons(k)])
    return derived(premises, show, [kernel.cut(rule, kernel.generalise(case, k, cases.over))])


def congruences(old: Call, new: Call) -> list[Theorem]:
    """That a function of numbers gives equal values at equal arguments, for these two uses of it.

    Z3 knows that of an unknown function. But x*y is not written as x*2 is, and exp(0) is not written as exp at all.
    """
    if not is_arithmetic(old.op) or old.sort not in NUMERIC or old.op.takes[0] != REAL:
        return []
    theorem, variables = _congruence(old.op)
    return [kernel.instantiate(theorem, dict(zip(variables, (*old.args, *new.args), strict=True)))]


@cache
def _congruence(op: Operator) -> tuple[Theorem, tuple[Var, ...]]:
    olds, news = (tuple(Var(name, REAL, i) for i in range(len(op.takes))) for name in ("old", "new"))
    premises = [*map(ops.equal, olds, news), ops.call(ops.DEFINED, Call(op, news))]
    return derived(premises, ops.equal(Call(op, olds), Call(op, news)), []), (*olds, *news)


SMALL_POWERS = "powers of 0, and to 0 and 1"
EXP_IS_POSITIVE = "exp is positive and undoes ln"

# In a law that is used to rewrite, the conclusion is an equation, and its left side is the term to be rewritten.
SAME_EXP = Law("implies(a == b, exp(a) == exp(b))", [])
EXP_OF_ZERO = Law("implies(a == 0, exp(a) == 1)", [("exp of a sum", "a", "a"), (EXP_IS_POSITIVE, "a")])
EXP_OF_A_SUM = Law("implies(a == b + c, exp(a) == exp(b)*exp(c))", [("exp of a sum", "b", "c")])
EXP_OF_A_NEGATIVE = Law(
    "implies(a == -b, exp(a) == 1/exp(b))", [("exp of a sum", "a", "b"), (EXP_OF_ZERO, "a + b"), (EXP_IS_POSITIVE, "b")]
)
EXP_OF_LN = Law(
    "implies(a > 0, exp(ln(a)) == a)", [(EXP_IS_POSITIVE, "ln(a)"), ("ln is increasing", "exp(ln(a))", "a")]
)
POWER_AS_EXP = Law("implies(a > 0, a**b == exp(b*ln(a)))", [("ln of a power", "a", "b"), (EXP_OF_LN, "a**b")])
EXP_AS_POWER = Law("implies(b > 0 and a == c*ln(b), exp(a) == b**c)", [(POWER_AS_EXP, "b", "c")])
POWER_OF_EXP = Law("implies(a == exp(b), a**c == exp(c*b))", [(POWER_AS_EXP, "a", "c"), (EXP_IS_POSITIVE, "b")])
EXP_OF_A_MULTIPLE = Law("implies(a == c*b, exp(a) == exp(b)**c)", [(POWER_OF_EXP, "exp(b)", "b", "c")])

SCALED = Law("implies(a <= b and c >= 0, c*a <= c*b)", [])

SAME_LN = Law("implies(a == b and b > 0, ln(a) == ln(b))", [])
LN_OF_EXP = Law("implies(a == exp(b), ln(a) == b)", [(EXP_IS_POSITIVE, "b")])
LN_OF_ONE = Law("implies(a == 1, ln(a) == 0)", [("ln(x) <= x - 1", "a"), ("ln(x) >= 1 - 1/x", "a")])
LN_OF_A_PRODUCT = Law("implies(a == b*c and b > 0 and c > 0, ln(a) == ln(b) + ln(c))", [("ln of a product", "b", "c")])
LN_OF_A_QUOTIENT = Law(
    "implies(a == b/c and b > 0 and c > 0, ln(a) == ln(b) - ln(c))", [("ln of a quotient", "b", "c")]
)
LN_OF_A_POWER = Law("implies(a == b**c and b > 0, ln(a) == c*ln(b))", [("ln of a power", "b", "c")])
SIGN_OF_LN = Law(
    "implies(a > 0, (ln(a) > 0) == (a > 1) and (ln(a) < 0) == (a < 1))",
    [("ln(x) <= x - 1", "a"), ("ln(x) > 0 for x > 1", "a"), (LN_OF_ONE, "a")],
)

EXP_IS_INCREASING = Law(
    "(a < b) == (exp(a) < exp(b)) and (b < a) == (exp(b) < exp(a))",
    [(EXP_IS_POSITIVE, "a"), (EXP_IS_POSITIVE, "b"), ("ln is increasing", "exp(a)", "exp(b)")],
)
SIGN_OF_EXP = Law(
    "exp(a) > 0 and (exp(a) > 1) == (a > 0) and (exp(a) < 1) == (a < 0)",
    [(EXP_IS_POSITIVE, "a"), (SIGN_OF_LN, "exp(a)")],
)
EXP_TANGENT = Law(
    "exp(a)*(1 + b - a) <= exp(b)",
    [("1 + x <= exp(x)", "b - a"), (EXP_OF_A_SUM, "b", "a", "b - a"), (EXP_IS_POSITIVE, "a")],
)
LN_TANGENT = Law(
    "implies(a > 0 and b > 0, ln(b) <= ln(a) + b/a - 1)", [("ln of a quotient", "b", "a"), ("ln(x) <= x - 1", "b/a")]
)
LN_OF_TWO = Law(
    "implies(a > 0 and b > 0, ln(a) + ln(b) <= a*b - 1)", [("ln of a product", "a", "b"), ("ln(x) <= x - 1", "a*b")]
)
LN_BY_ITS_ROOT = Law(
    "implies(a > 0, ln(a) <= 2*sqrt(a) - 2)",
    [("the square root", "a"), (LN_OF_A_PRODUCT, "a", "sqrt(a)", "sqrt(a)"), ("ln(x) <= x - 1", "sqrt(a)")],
)

POWER_OF_ZERO = Law("implies(a == 0 and b >= 0, a**b == (1 if b == 0 else 0))", [(SMALL_POWERS, "a", "b")])
POWER_TO_ZERO = Law("implies(b == 0, a**b == 1)", [(SMALL_POWERS, "a", "b")])
ONE_MORE_FACTOR = Law(
    "implies(integer(b) and integer(c) and b >= 1 and c == b - 1, a**b == a*a**c)", [("one more factor", "a", "b")]
)
NEGATIVE_POWER = Law("implies(a != 0 and integer(c) and b == -c, a**b == 1/a**c)", [("negative powers", "a", "c")])
ROOT_AS_EXP = Law(
    "implies(a > 0, sqrt(a) == exp(ln(a)/2))",
    [
        ("the square root", "a"),
        (EXP_OF_A_SUM, "ln(a)", "ln(a)/2", "ln(a)/2"),
        (EXP_OF_LN, "a"),
        (EXP_IS_POSITIVE, "ln(a)/2"),
    ],
)
ROOT_OF_ZERO = Law("implies(a == 0, sqrt(a) == 0)", [("the square root", "a")])
HALF_POWER = Law(
    "implies(a >= 0 and b == 1/2, a**b == sqrt(a))",
    [(POWER_AS_EXP, "a", "b"), (ROOT_AS_EXP, "a"), (SMALL_POWERS, "a", "b"), (ROOT_OF_ZERO, "a")],
)

FACTORIAL_STEP = "n! = n (n - 1)!"
POSITIVE_FACTORIALS = "factorials are positive"
PASCALS_EDGES = "the edges of Pascal's triangle"

SAME_FACTORIAL = Law("implies(a == b and integer(a) and integer(b) and a >= 0, factorial(a) == factorial(b))", [])
FACTORIAL_OF_ZERO = Law(
    "implies(integer(a) and a == 0, factorial(a) == 1)",
    [("binomials by factorials", "a", "a"), (PASCALS_EDGES, "a", "a"), (POSITIVE_FACTORIALS, "a")],
)
SMALLER_FACTORIAL = Law(
    "implies(integer(a) and integer(b) and a >= 1 and b == a - 1, factorial(a) == a*factorial(b))",
    [(FACTORIAL_STEP, "a")],
)
LARGER_FACTORIAL = Law(
    "implies(integer(a) and integer(b) and a >= 0 and b == a + 1, factorial(a) == factorial(b)/b)",
    [(FACTORIAL_STEP, "b")],
)
BINOMIAL_AS_FACTORIALS = Law(
    "implies(integer(a) and integer(b) and 0 <= b <= a,"
    " binomial(a, b) == factorial(a)/(factorial(b)*factorial(a - b)))",
    [("binomials by factorials", "a", "b"), (POSITIVE_FACTORIALS, "b"), (POSITIVE_FACTORIALS, "a - b")],
)
CHOOSING_NONE = Law("implies(integer(a) and a >= 0 and b == 0, binomial(a, b) == 1)", [(PASCALS_EDGES, "a", "b")])
CHOOSING_TOO_MANY = Law(
    "implies(integer(a) and integer(b) and 0 <= a < b, binomial(a, b) == 0)", [(PASCALS_EDGES, "a", "b")]
)
CHOOSING_THE_REST = Law(
    "implies(integer(a) and integer(b) and 0 <= b <= a and c == a - b, binomial(a, b) == binomial(a, c))",
    [(BINOMIAL_AS_FACTORIALS, "a", "b"), (BINOMIAL_AS_FACTORIALS, "a", "c")],
)
CHOOSING_ONE_MORE = Law(
    "implies(integer(a) and integer(b) and integer(c) and integer(a - b) and integer(a - c)"
    " and a >= 0 and c >= 0 and b == c + 1 and (b <= a or c == a or c > a),"
    " binomial(a, b) == binomial(a, c)*(a - c)/b)",
    [
        ("binomials by factorials", "a", "b"),
        ("binomials by factorials", "a", "c"),
        (SMALLER_FACTORIAL, "b", "c"),
        (SMALLER_FACTORIAL, "a - c", "a - b"),
        (POSITIVE_FACTORIALS, "c"),
        (POSITIVE_FACTORIALS, "a - b"),
        (CHOOSING_TOO_MANY, "a", "b"),
        (CHOOSING_TOO_MANY, "a", "c"),
    ],
)

BASE, EXPONENT = LETTERS[0], Var("n", INT)


@cache
def sign_of_a_power() -> Theorem:
    """A whole power of a number is that of its absolute value, but for the sign. It is about BASE and EXPONENT."""
    a, n = BASE, EXPONENT
    minus_one, minus_a, minus_n = Num(-1), template("-a", a), template("-a", n)

    def halves(*numbers: Term) -> list[Theorem]:
        return [instance("floor", template("a/2", number)) for number in numbers]

    def reasons(k: Var) -> list[Theorem]:
        powers = [instance(fact, minus_one, k) for fact in (SMALL_POWERS, "one more factor")]
        return [*powers, *halves(k, template("a - 1", k))]

    is_natural = template("a >= 0", n)
    parity = by_induction(
        [is_natural], template("(-1)**a == (1 if a == 2*floor(a/2) else -1)", n), n, ops.ZERO, reasons
    )
    show = template("a**b == ((-a)**b if b == 2*floor(b/2) else -(-a)**b)", a, n)
    is_negative = template("a < 0", a)
    natural = derived([is_negative, is_natural], show, [parity, instance("powers of a product", minus_one, minus_a, n)])
    inverses = [instance(NEGATIVE_POWER, base, n, minus_n) for base in (a, minus_a)]
    whole = derived(
        [is_negative], show, [natural, kernel.instantiate(natural, {n: minus_n}), *inverses, *halves(n, minus_n)]
    )
    return derived(
        [], template("implies(a != 0, a**b == (1 if a > 0 or b == 2*floor(b/2) else -1)*abs(a)**b)", a, n), [whole]
    )
