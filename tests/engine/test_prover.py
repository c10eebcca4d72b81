import doctest
from fractions import Fraction
from itertools import product

import pytest
import z3
from proving import follows

from pacproofs.core.logic.numbers import FACTS, NUMBERS
from pacproofs.engine import passes
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.algebra import polynomials
from pacproofs.engine.tactics.instances import TIERS
from pacproofs.engine.tactics.passes import PASSES
from pacproofs.report import Wording

GIVEN = {"eps": "real", "delta": "real", "x": "real", "m": "int", "n": "int", "N": "int"}
RANGES = ["0 < eps < 1", "0 < delta < 1", "m >= 0", "n >= 1", "N >= 1"]
PROBES = [Fraction(p) for p in ("-3", "-1", "-1/2", "0", "1/1000", "1/2", "1", "3/2", "2", "7")]


def proves(premise, show, model=None):
    given, ranges = ({"x": "real"}, []) if model else (GIVEN, RANGES)
    return follows(model, None, show, given=given, assume=[*ranges, premise])


def on_two_reals(show):
    judge = Judge(read_statement(Wording(given=dict.fromkeys("abc", "real"), show=show), {}))
    return {
        (a, b): judge.judge(Case({"a": a, "b": b, "c": abs(a - b) - 1}), 100).status
        for a, b in product(PROBES, repeat=2)
    }


@pytest.mark.parametrize(
    ("premise", "show"),
    [
        ("m >= ln(N/delta)/eps", "N*(1 - eps)**m <= delta"),
        ("m >= ln(N/delta)/eps", "N*exp(-eps*m) <= delta"),
        ("m >= ln(N/delta)/eps", "(N - 1)*(1 - eps)**m <= delta"),
        ("m >= (ln(N) + ln(1/delta))/eps", "(1 - eps)**m <= delta/N"),
        ("m >= (ln(N) - ln(delta))/(-ln(1 - eps))", "N*(1 - eps)**m <= delta"),
        ("m >= 1/eps*(log2(N) + log2(1/delta))", "N*(1 - eps)**m <= delta"),
        ("m >= ceil(ln(N/delta)/eps)", "1 - N*(1 - eps)**m >= 1 - delta"),
        ("m >= 5/eps*ln(8/delta)", "4*(1 - eps/4)**m <= delta"),
        ("m >= 4/eps*(1.4 + ln(1/delta))", "4*(1 - eps/4)**m <= delta"),
        ("m >= 4/eps*ln(4/delta)", "2*(1 - eps/4)**m + 2*(1 - eps/4)**m <= delta"),
        ("m >= 2*n/eps*(ln(2*n) + ln(1/delta))", "2*n*(1 - eps/(2*n))**m <= delta"),
        ("m >= (n*ln(3) + ln(1/delta))/eps", "3**n*(1 - eps)**m <= delta"),
        ("m >= ((n + 1)*ln(3) + ln(1/delta))/eps", "(3**n + 1)*(1 - eps)**m <= delta"),
        ("m >= (2**n*ln(2) + ln(1/delta))/eps", "2**2**n*(1 - eps)**m <= delta"),
        ("m >= ln(2*N/delta)/(2*eps**2)", "2*N*exp(-2*m*eps**2) <= delta"),
        ("m >= 2/eps*(log2(N) + log2(2/delta))", "2*N*2**(-eps*m/2) <= delta"),
        ("m >= N/(eps*delta)", "N*(1 - eps)**m <= delta"),
        ("m >= 1 and eps >= sqrt(ln(2/delta)/(2*m))", "2*exp(-2*m*eps**2) <= delta"),
        ("eps == 0.1 and delta == 0.05 and m >= 176", "4*(1 - eps/4)**m <= delta"),
        ("True", "1 + x <= exp(x)"),
        ("True", "(n + 1)**2 == n*n + 2*n + 1 and integer(n**2)"),
        ("True", "10²³ == 10**23 and x⁴ == x²*x²"),
        ("True", "2.718 < exp(1) < 2.719"),
        ("True", "1.41 < sqrt(2) < 1.42"),
        ("True", "implies(x != 0, 0*(1/x) == 0)"),
    ],
)
def test_solving_for_m_needs_no_hints(premise, show):
    assert proves(premise, show)


@pytest.mark.parametrize(
    ("premise", "show"),
    [
        ("m >= log10(N/delta)/eps", "N*(1 - eps)**m <= delta"),
        ("m >= 0.999*ln(N/delta)/eps", "N*(1 - eps)**m <= delta"),
        ("m >= 4/eps*(1.38 + ln(1/delta))", "4*(1 - eps/4)**m <= delta"),
        ("True", "1 + x < exp(x)"),
        ("True", "0*(1/x) == 0"),
        ("True", "ln(x) == ln(x)"),
        ("True", "x**x == x**x"),
        ("True", "1/x > 0 or not 1/x > 0"),
        ("True", "(-1)**m > 0"),
        ("True", "sum(1/i for i in range(n)) == sum(1/i for i in range(n))"),
        ("True", "min(i for i in range(m)) == min(i for i in range(m))"),
        ("True", "any(2*i == 1 for i in range(2))"),
        ("x > 0 or 1/0 > 0", "x > 1"),
    ],
)
def test_what_is_false_or_has_no_value_is_not_proved(premise, show):
    assert not proves(premise, show)


@pytest.mark.parametrize(
    ("show", "shown"),
    [
        ("0 <= Pr(error(h) > x) <= 1", True),
        ("Pr(error(h) > x) == Pr(x < error(h))", True),
        ("error(h) == mass(h(y) != c(y) for y in X)", True),
        ("Pr(error(h) > x) == Pr(error(h) >= x)", False),
        ("Pr(error(h) > x) == Pr(error(c) > x)", False),
        ("size(H) == size(H)", False),
        ("all(wall(c, s) == wall(c, s) for s in sides)", True),
        ("all(wall(h, s) == wall(h, s) for s in sides)", True),  # by its definition, the learner returns a box
        (
            "E(sum(depth(s, y) for s in sides for y in S)) == E(sum(depth(s, y) for s in sides for y in S))",
            False,
        ),
    ],
)
def test_probabilities_are_opaque_but_have_to_exist(show, shown):
    assert proves("True", show, "rectangles") == shown


@pytest.mark.parametrize("fact", FACTS.values(), ids=FACTS)
def test_each_fact_is_true_where_it_can_be_evaluated(fact):
    statuses = list(on_two_reals(fact).values())
    assert set(statuses) <= {Status.HOLDS, Status.TOO_CLOSE}
    assert Status.HOLDS in statuses
    assert Status.FAILS in on_two_reals(f"not ({fact})").values()


@pytest.mark.parametrize(
    "name", [name for name, primitive in NUMBERS.items() if primitive.domain != "True" and " " not in name]
)
def test_the_stated_domain_is_just_where_the_evaluator_has_a_value(name):
    term = f"{name}({', '.join('ab'[: len(NUMBERS[name].takes)])})" if name.isidentifier() else f"a {name} b"
    inside, evaluated = on_two_reals(NUMBERS[name].domain), on_two_reals(f"{term} < 10**30")
    assert all((inside[at] == Status.HOLDS) == (evaluated[at] != Status.UNDEFINED) for at in inside)


@pytest.mark.parametrize(("module", "examples"), [(passes, 3), (polynomials, 7)])
def test_the_examples_in_the_docstrings_run(module, examples):
    assert doctest.testmod(module) == (0, examples)


def test_each_pass_has_a_name_of_its_own_and_says_when_it_helps():
    every = [*PASSES, *(source for _, source in TIERS)]
    assert len({each.name for each in every}) == len(every)
    for each in every:
        assert each.helps.startswith("It helps"), f"give '{each.name}' a docstring that begins 'It helps when'"


def test_a_pass_counts_its_tries_its_work_and_its_successes():
    with passes.profiling() as profile:
        assert proves("True", "x*x >= 0 and eps < 2")
        assert not proves("True", "x > 0")
    assert profile["quick question"].tries > profile["quick question"].successes == 2
    assert profile["spot check"].successes == 1
    assert profile["spot check"].work == 0 < profile["quick question"].work


def test_a_term_that_the_kernel_refuses_costs_the_proof_and_not_the_run(check):
    show = "implies(n in {y for y in {1/2, 1} if all(z > 0 for z in {y})}, n == 1)"
    assert check(given={"n": "int"}, show=show).verdict == "tested"


def test_a_proof_that_evaluation_contradicts_stops_the_run(run, spec, monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda self: z3.unsat)
    result = run("verify", spec({"given": {"x": "real"}, "show": "x > 0"}))
    assert result.exit_code == 3
    assert "was proved, yet it fails" in result.stderr
    assert result.stdout == ""
