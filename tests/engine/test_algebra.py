"""The ordinary laws. Each true formula is proved, and a false twin of it is not. The cases are model-labelled."""

from math import prod
from random import Random

import pytest
import tomlkit
from flint import fmpz_poly

import pacproofs
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.sequent import Assumption
from pacproofs.engine.passes import profiling
from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.algebra import laws, simplify
from pacproofs.engine.tactics.algebra.rewriter import Allowance
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FULL
from pacproofs.engine.tactics.prover import Prover
from pacproofs.models import MODELS
from pacproofs.report import Wording

GIVEN = {**dict.fromkeys(["x", "y", "r", "eps"], "real"), **dict.fromkeys(["m", "n", "d", "N"], "int")}

# The premises, a true formula, and then a part of it with the change that makes it false.
POWERS = [
    ("x >= 0", "x**0.5 == sqrt(x)", "0.5", "0.25"),
    ("x > 0", "x**-0.5 == 1/sqrt(x)", "-0.5", "0.5"),
    ("x >= 0", "x**1.5 == x*sqrt(x)", "1.5", "2.5"),
    ("x >= 0", "(x**(1/3))**3 == x", "**3", "**2"),
    ("x >= 0", "x**(1/2)*x**(1/3) == x**(5/6)", "5/6", "1/6"),
    ("x >= 0 and y >= 0", "sqrt(x*y) == sqrt(x)*sqrt(y)", ")*sqrt", ")+sqrt"),
    ("x >= 0", "sqrt(sqrt(x)) == x**0.25", "0.25", "0.5"),
    ("True", "(x**2)**0.5 == abs(x)", "abs(x)", "x"),
    ("eps != 0", "eps**-2 == 1/eps**2", "-2", "-3"),
    ("x != 1", "(x - 1)**-2 == 1/(x**2 - 2*x + 1)", "- 2*x", "+ 2*x"),
    ("x != 0", "x**-n == 1/x**n", "1/x", "x"),
    ("N >= 1 and m >= 1", "(N - 1)**m/N**m == (1 - 1/N)**m", "1 - 1/N", "1 + 1/N"),
    ("N >= 1 and m >= 0", "((N - 1)/N)**m == (N - 1)**m*N**-m", "-m", "m"),
    ("m >= 1 and d >= 1", "(exp(1)*m/d)**d == exp(d)*m**d/d**d", "exp(d)", "exp(m)"),
    ("m >= 1 and d >= 1", "(exp(1)*m/d)**d == exp(d*(1 + ln(m) - ln(d)))", "1 +", "2 +"),
    ("True", "exp(1)**x == exp(x)", "exp(1)", "exp(2)"),
    ("True", "exp(x)**2*exp(-y) == exp(2*x - y)", "(-y)", "(y)"),
    ("True", "sqrt(exp(x)) == exp(x/2)", "x/2", "x/3"),
    ("x > 0", "x**y == exp(y*ln(x))", "y*", "2*y*"),
    ("x > 0 and y > 0", "x**ln(y) == y**ln(x)", "ln(y)", "ln(2*y)"),
    ("x > 0", "(x**y)**r == x**(r*y)", "r*y", "r + y"),
    ("True", "4**n == 2**(2*n)", "4", "8"),
    ("True", "2**(n + 1) - 2**n == 2**n", "n + 1", "n + 2"),
    ("True", "6**x/2**x == 3**x", "3", "4"),
    ("True", "2**2**(n + 1) == (2**2**n)**2", "n + 1", "n + 2"),
    ("True", "(1/2)**m == 2**-m", "-m", "m"),
    ("True", "(-1)**(2*n) == 1", "2*n", "3*n"),
    ("True", "(-2)**n == (-1)**n*2**n", "(-1)", "1"),
    ("m >= 0 and n >= 0", "x**(m + n) == x**m*x**n", "m + n", "m*n"),
    ("True", "(y - x)**6000 == (x - y)**6000", "6000", "6001"),
    ("True", "(x + 1)**13 == (x + 1)*(x*x + 2*x + 1)**6", "13", "15"),
    ("True", "(2*x + 5)**7*(5*x - 1)**5*x**13 == (10*x*x + 23*x - 5)**5*(2*x + 5)**2*x**6*x**7", "23", "22"),
    ("True", "sqrt(8) == 2*sqrt(2)", "8", "6"),
    ("True", "(2 + sqrt(5))**(1/3) - (sqrt(5) - 2)**(1/3) == 1", "== 1", "== 1 + 1e-20"),
    ("True", "(3 - 2*sqrt(2))**(3/2) == (sqrt(2) - 1)**3", "**3", "**2"),
    ("True", "(7 + 4*sqrt(3))**(1/4) == (sqrt(6) + sqrt(2))/2", "/2", "/3"),
    ("x >= 1", "x**0.5 <= x", "<=", "<"),
    ("0 < x <= 1", "x**(1/3) >= sqrt(x)", ">=", "<="),
    ("0 < eps < 1", "eps**-2 > 1/eps", ">", "<"),
    ("x >= 0 and y >= 0", "(x + y)**0.5 <= x**0.5 + y**0.5", "<=", ">="),
    ("n >= 0", "2**n <= 4**(n/2) + 3**n - 1", "- 1", "- 2"),
    ("x > 0 and m >= x**-2", "m*x*x >= 1", ">= 1", ">= 2"),
]
LOGARITHMS = [
    ("eps > 0", "ln(2**64)/eps == 64*ln(2)/eps", "64*", "63*"),
    ("x > 0 and y > 0", "ln(x**2*y) == 2*ln(x) + ln(y)", "2*ln", "3*ln"),
    ("x != 0", "ln(x**2) == 2*ln(abs(x))", "abs(x)", "x"),
    ("x < 0 and y < 0", "ln(x*y) == ln(-x) + ln(-y)", "+", "-"),
    ("x != 3 and x != -3", "ln(abs(x**2 - 9)) == ln(abs(x - 3)) + ln(abs(x + 3))", "9", "8"),
    ("-1 < x < 1", "ln((x + 1)/(1 - x)) == -ln((1 - x)/(x + 1))", "-ln", "ln"),
    ("True", "log10(10**x) == x", "10**", "100**"),
    ("x > 0", "10**log10(x) == x", "10**", "5**"),
    ("x > 0", "2**log2(x) == x", "log2", "ln"),
    ("y > 1", "ln(y**x)/ln(y) == x", "== x", "== y"),
    ("x > 0 and n >= 1", "log10(x**(1/n)) == log10(x)/n", "x)/n", "x)*n"),
    ("x > 0", "ln(sqrt(x)) == ln(x)/2", "/2", "/3"),
    ("True", "ln(1 + exp(-x)) == ln(1 + exp(x)) - x", "- x", "+ x"),
    ("True", "sqrt(2*ln(26) + 4 - 2*ln(2)) == sqrt(2*ln(13) + 4)", "13", "12"),
    ("n >= 1", "log2(3**n*2**n) == n*(1 + log2(3))", "1 +", "2 +"),
    ("m >= 1 and 0 < eps < 1", "sqrt(ln(2/eps)/(2*m)) == ((ln(2) - ln(eps))/m)**0.5/sqrt(2)", "2*m", "m"),
    ("x >= 1", "ln(x**0.5) <= ln(x)", "0.5", "1.5"),
    ("x > 0 and y > 0", "ln(max(x, y)) == max(ln(x), ln(y))", "ln(max", "ln(min"),
]
BINOMIALS = [
    ("n >= 0", "binomial(n, 2) == n*(n - 1)/2", "n - 1", "n + 1"),
    ("n >= 0", "binomial(n + 1, 3) == (n**3 - n)/6", "6", "3"),
    ("n >= 0", "binomial(n, 1) + binomial(n, 0) == n + 1", "n + 1", "n"),
    ("n >= 0", "binomial(n, 11)*11 == binomial(n, 10)*(n - 10)", "n - 10", "n - 11"),
    ("n >= 2", "binomial(n, n - 2) == binomial(n, 2)", "n - 2", "n - 1"),
    ("n >= 0", "binomial(n, 2) <= n**2/2", "/2", "/3"),
    ("0 <= d <= n", "binomial(n, d) == binomial(n, n - d)", "n - d", "n"),
    ("n >= 0", "binomial(2*n, n) == factorial(2*n)/factorial(n)**2", "**2", "**3"),
    ("n >= 1 and d >= 1", "d*binomial(n, d) == n*binomial(n - 1, d - 1)", "d - 1", "d"),
    ("n >= 1", "factorial(n + 2)/factorial(n - 1) == n*(n + 1)*(n + 2)", "n - 1", "n"),
]
SUMS = [
    ("m >= 0", "sum(binomial(m, i) for i in range(3)) == m*(m + 1)/2 + 1", "(3)", "(4)"),
    ("True", "sum(x**i for i in range(4)) == 1 + x + x**2 + x**3", "(4)", "(5)"),
    ("n >= 1", "sum(1/i for i in range(n, n + 2)) == 1/n + 1/(n + 1)", "n + 2", "n + 3"),
    ("x > 0", "sum(ln(i*x) for i in range(1, 21)) == 20*ln(x) + ln(factorial(20))", "21", "22"),
    ("True", "prod(x + i for i in range(3)) == x*(x + 1)*(x + 2)", "(3)", "(2)"),
    ("True", "sum(i*x for i in {1, 5, 5}) == 6*x", "6", "11"),
    ("x >= 0", "max(i*x for i in range(4)) == 3*x", "max", "min"),
    ("n >= 0", "sum(x for i in range(n)) == n*x", "n*x", "x"),
    ("m >= 1", "m*(m + 1)/2 + 1 == 1 + sum(i for i in range(1, m + 1))", "1, m + 1", "1, m"),
    ("n >= 1", "sum(i**2 for i in range(1, n + 1)) == n*(n + 1)*(2*n + 1)/6", "6", "3"),
    ("n >= 0", "sum(i**3 for i in range(n + 1)) == sum(i for i in range(n + 1))**2", "**3", "**2"),
    ("n >= 1", "sum((i + 1)**2 for i in range(n)) == sum(i**2 for i in range(1, n + 1))", "(i + 1)", "(i + 2)"),
    ("m <= n", "sum(2*i + 1 for i in range(m, n)) == n**2 - m**2", "+ 1", "- 1"),
    ("True", "sum(2*i + 1 for i in range(n)) == max(n, 0)**2", "max(n, 0)", "n"),
    ("True", "sum(i*x for i in range(1001)) == 500500*x", "1001", "1000"),
    ("n >= 0", "sum(sum(1 for j in range(i)) for i in range(n)) == binomial(n, 2)", "range(i)", "range(n)"),
    ("n >= 0", "sum(binomial(i, 2) for i in range(n)) == binomial(n, 3)", "n, 3", "n, 2"),
    ("n >= 0", "sum(i**2 for i in range(n)) <= n**3/3", "/3", "/4"),
    ("n >= 0 and sum(x**i for i in range(n)) == y", "(x - 1)*y == x**n - 1", "x**n - 1", "x**n"),
    ("n >= 0", "sum(i**5 for i in range(n + 1)) == n**6/6 + n**5/2 + 5*n**4/12 - n**2/12", "- n**2", "+ n**2"),
    (
        "n >= 0",
        "90*sum(i**8 for i in range(n + 1)) == n*(n**4*(10*n**4 + 45*n**3 + 60*n*n - 42) + 20*n*n - 3)",
        "42",
        "41",
    ),
    ("n >= 0 and r != 1", "(1 - r)**2*sum(i*r**i for i in range(n)) == r - n*r**n + (n - 1)*r**(n + 1)", "n - 1", "n"),
    ("n >= 0 and r != 1", "sum(i*r**i for i in range(n)) == (r - n*r**n + (n - 1)*r**(n + 1))/(1 - r)**2", "**2", ""),
    ("n >= 0", "prod(x for i in range(n)) == x**n", "x**n", "n*x"),
    ("n >= 0", "prod(i for i in range(1, n + 1)) == factorial(n)", "n + 1", "n + 2"),
    ("n >= 0", "sum(1/(i*(i + 1)) for i in range(1, n + 1)) == n/(n + 1)", "n/", "1/"),
    ("n >= 0", "sum(3/((2*i + 1)*(2*i + 3)) for i in range(n)) == 3*n/(2*n + 1)", "3*n", "n"),
    ("n >= 0", "sum(2**i for i in range(n + 1)) == 2**(n + 1) - 1", "- 1", "- 2"),
    ("n >= 0", "sum(1/2**i for i in range(1, n + 1)) == 1 - 2**-n", "(1, n", "(0, n"),
    ("n >= 0 and r != 1", "sum(r**i for i in range(n)) == (1 - r**n)/(1 - r)", "r**n", "r**(n + 1)"),
    ("n >= 0", "(1 - r)*sum(r**i for i in range(n)) == 1 - r**n", "(1 - r)", "(1 + r)"),
    ("n >= 0 and 0 < r < 1", "sum(r*(1 - r)**(i - 1) for i in range(1, n + 1)) == 1 - (1 - r)**n", "i - 1", "i"),
    ("n >= 0 and 0 <= r < 1", "sum(r**i for i in range(n)) <= 1/(1 - r)", "1/(1 - r)", "r/(1 - r)"),
    ("n >= 0", "sum(i*2**i for i in range(n)) == (n - 2)*2**n + 2", "+ 2", "+ 1"),
    ("n >= 0 and x > 0", "sum(exp(-i*x) for i in range(n)) == (1 - exp(-n*x))/(1 - exp(-x))", "-n*x", "n*x"),
    ("m >= 0", "sum(binomial(m, i) for i in range(m + 1)) == 2**m", "m + 1", "m"),
    ("m >= 0", "sum(binomial(m, i) for i in range(1, m + 1)) == 2**m - 1", "- 1", "- 2"),
    ("m >= 0", "sum(binomial(m, i)*2**i for i in range(m + 1)) == 3**m", "3", "4"),
    ("m >= 0", "sum(binomial(m, i)/2**m for i in range(m + 1)) == 1", "2**m", "2**i"),
    ("m >= 0 and 0 <= r <= 1", "sum(binomial(m, i)*r**i*(1 - r)**(m - i) for i in range(m + 1)) == 1", "m - i", "m"),
]
CASES = [*POWERS, *LOGARITHMS, *BINOMIALS, *SUMS]


def problem(premise, show):
    statement = read_statement(Wording(given=GIVEN, assume=[premise], show=show), {})
    return Context(statement.sequent.premises), statement.show


def is_proved(premise, show):
    return Prover().prove(*problem(premise, show), FULL) is not None


@pytest.mark.parametrize(("premise", "show"), [case[:2] for case in CASES])
def test_an_ordinary_law_needs_no_steps(premise, show):
    context, goal = problem(premise, show)
    theorem = Prover().prove(context, goal, FULL)
    assert theorem.statement.show == goal
    assert set(theorem.statement.premises) <= set(context.premises)
    assert not theorem.rests_on


@pytest.mark.parametrize(("premise", "twin"), [(premise, show.replace(a, b)) for premise, show, a, b in CASES])
def test_its_false_twin_is_not_proved(premise, twin):
    """The prover would mostly stop at a counterexample, so the twin is also put to the rewriting alone."""
    assert not is_proved(premise, twin)
    for rewrites in (simplify.CLOSED_FORMS, simplify.NORMAL_FORM):
        assert not simplify.by_rewriting(*problem(premise, twin), rewrites, lambda context, goal: None, Allowance())


@pytest.mark.parametrize(
    "show",
    [
        "x**0.5 == sqrt(x)",
        "x**-2 == 1/x**2",
        "x**-1*x == 1",
        "ln(x*y) == ln(x) + ln(y)",
        "exp(ln(x)) == x",
        "binomial(n, 1) == n",
        "sum(1/i for i in range(2)) == sum(1/i for i in range(2))",
        "sum(r**i for i in range(abs(n))) == (r**abs(n) - 1)/(r - 1)",
    ],
)
def test_a_law_does_not_give_a_value_to_what_may_have_none(show):
    assert not simplify.by_rewriting(*problem("True", show), simplify.NORMAL_FORM, lambda *_: None, Allowance())
    assert not is_proved("True", show)


@pytest.mark.parametrize("seed", range(3))
def test_a_long_polynomial_equals_its_expansion_by_flint(seed):
    random = Random(seed)
    factors = [(random.randint(2, 9), random.randint(-9, 9), power) for power in (7, 5, 1)]
    expansion = prod(fmpz_poly([b, a]) ** power for a, b, power in factors).coeffs()
    expanded = " + ".join(f"({coefficient})*x**{power}" for power, coefficient in enumerate(expansion))
    factored = "*".join(f"({a}*x + ({b}))**{power}" for a, b, power in factors)
    assert is_proved("True", f"{expanded} == {factored}")
    assert not is_proved("True", f"{expanded} + 1 == {factored}")


@pytest.mark.parametrize("degrees", [(3, 5, 7), (2, 2, 3), (4, 4), (2, 7)])
@pytest.mark.parametrize("scale", ["1", "x"])
def test_a_sum_of_unrelated_roots_is_squared_without_running_to_the_clock(degrees, scale):
    roots = [f"{prime}**(1/{degree})" for prime, degree in zip((2, 3, 5), degrees, strict=False)]
    products = [f"{a}*{b}" for a in roots for b in roots]
    assert is_proved("True", f"{scale}*({' + '.join(roots)})**2 == {scale}*({' + '.join(products)})")


def test_a_false_goal_about_numbers_is_spared_the_long_tries():
    prover = Prover()
    with profiling() as profile:
        assert not prover.prove(*problem("x > 0", "x**0.25 == sqrt(x)"))
    assert profile["spot check"].successes == 1
    assert "normal form" not in profile
    assert prover.guesses[-1]["x"] not in (0, 1)


@pytest.mark.parametrize(("power", "follows"), [("0.5", True), ("1.5", False)])
def test_a_step_may_spell_a_number_otherwise_than_the_step_that_it_uses(power, follows):
    statement = read_statement(Wording(model="finite", show="Pr(error(h) > 1/2) <= 3/sqrt(m + 1)"), MODELS)
    used = kernel.assume(Assumption("used", statement.sequent))
    goal = statement.scope.read(f"Pr(error(h) > 1/2) <= 3/(m + 1)**{power}")
    is_derived = Prover().prove(Context(statement.sequent.premises).knowing(used), goal) is not None
    assert is_derived == follows


GAUSS = "sum(i for i in range(n + 1)) == n*(n + 1)/2"
ROW = "sum(binomial(n, i) for i in range(n + 1)) == 2**n"
SHORTER = {"id": "b", "show": "sum(i for i in range(n)) == n*(n - 1)/2"}


@pytest.mark.parametrize(
    ("show", "earlier", "reason", "status"),
    [
        (GAUSS, [], {"rule": "induction", "on": "n"}, "passed"),
        (GAUSS, [], {}, "failed"),
        (GAUSS, [], {"rule": "split"}, "failed"),
        (GAUSS, [SHORTER], {"rule": "split", "uses": ["b"]}, "failed"),
        (ROW, [], {"rule": "induction", "on": "n"}, "review"),
    ],
)
def test_a_closed_form_earns_no_marks_for_a_proof_of_it(write, show, earlier, reason, status):
    claim = {"id": "sum", "given": {"n": "int"}, "assume": ["n >= 0"], "show": show}
    question = {"id": "q", "kind": "proof", "points": 10, "claim": "sum"}
    folder = write(tomlkit.dumps({"claim": [claim], "question": [question]}), "week/assignment.toml").parent
    answers = write(tomlkit.dumps({"q": {"step": [*earlier, {"id": "a", "show": show, **reason}]}}), "answers.toml")
    assert pacproofs.grade(folder, answers, jobs=1).submissions[0].questions[0].status == status


@pytest.mark.parametrize("law", [name for name, law in vars(laws).items() if isinstance(law, laws.Law)])
def test_each_law_is_derived_from_the_facts_alone(law):
    theorem = getattr(laws, law).theorem
    assert not theorem.rests_on
    assert not theorem.statement.premises
