"""The values of a cited theorem are found from the goal, however that is spelt."""

import pytest
from proving import LIBRARY

from pacproofs.claims.citations import read_citation, variables_of
from pacproofs.core.formula.text import text
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.members import for_members
from pacproofs.core.logic.sequent import Assumption
from pacproofs.core.logic.sorts import CONCEPT
from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.citing import instances, likely_values
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.likeness import look
from pacproofs.report import Wording

GIVEN = {"g": "H", "e": "real", "eps": "real", "delta": "real", "k": "int", "u": "maps(X)"}
ERRS = {"Y(x)": "g(x) != c(x)"}
GAP = "empirical_error(g) - error(g)"


def statement(show):
    return read_statement(Wording(model="agnostic", given=GIVEN, show=show), LIBRARY.models)


def general(name):
    cited = LIBRARY.find(name).statement
    return Lemma(kernel.assume(Assumption(name, cited.sequent)), tuple(variables_of(cited).values()), name)


def conclusions(name, show):
    goal = statement(show)
    return [lemma.theorem.statement.show for lemma in instances(general(name), [goal.show], goal.sequent.free)]


def expected(name, values):
    citation = read_citation(LIBRARY.find(name), values, statement("True"))
    return general(name).at(citation.readings[0].values).theorem.statement.show


@pytest.mark.parametrize(
    ("name", "show", "values"),
    [
        ("hoeffding", f"Pr(abs({GAP}) > eps/2) <= delta", {**ERRS, "eps": "eps/2"}),
        ("hoeffding", "Pr(e <= abs(error(g) - empirical_error(g))) <= delta", {**ERRS, "eps": "e"}),
        ("hoeffding", f"Pr(abs({GAP}) <= e) >= 1 - delta", {**ERRS, "eps": "e"}),
        ("hoeffding", "Pr(error(g) > empirical_error(g) + e) <= delta", {**ERRS, "eps": "e"}),
        ("hoeffding", "Pr(empirical_error(g) > error(g) + e) <= delta", {**ERRS, "eps": "e"}),
        (
            "hoeffding",
            "Pr(abs(empirical_error(g, sample=T) - error(g)) > e for T in samples(2*k)) <= delta",
            {**ERRS, "eps": "e", "m": "2*k"},
        ),
        (
            "hoeffding",
            "Pr(abs(sum(u(S[i])**2 for i in range(m))/m - integral(u(x)**2 for x in X)) > e) <= delta",
            {"Y(x)": "u(x)**2", "eps": "e"},
        ),
        ("hoeffding-one-side", "Pr(error(g) > empirical_error(g) + e) <= delta", {**ERRS, "eps": "e", "s": "-1"}),
        ("hoeffding-one-side", f"Pr(m*({GAP}) >= k) <= delta", {**ERRS, "eps": "k/m", "s": "1"}),
        ("hoeffding-one-side", f"Pr({GAP} < e) >= 1 - delta", {**ERRS, "eps": "e", "s": "1"}),
        ("chernoff-lower", "Pr(empirical_error(g) <= error(g)/2) <= delta", {**ERRS, "gamma": "1/2"}),
        ("chernoff-lower", "Pr(empirical_error(g) < e) <= exp(-m*error(g)/8)", {**ERRS, "gamma": "1/2"}),
        (
            "uniform-convergence",
            f"Pr(all(abs({GAP}) <= eps/3 for f in H)) >= 1 - delta/2".replace("(g)", "(f)"),
            {"eps": "eps/3", "delta": "delta/2"},
        ),
        ("pascal", "binomial(k, 3) == 0", {"n": "k - 1", "k": "2"}),
        ("bernoulli", "1 - k*e <= (1 - e)**k", {"x": "-e", "n": "k"}),
        ("exp-of-sum", "exp(sum(e*u(x) for x in S)) > 0", {"n": "m", "f(i)": "e*u(S[i])"}),
        ("telescoping-sum", "sum((i + 1)**3 - i**3 for i in range(k)) == k**3", {"n": "k", "f(i)": "i**3"}),
    ],
)
def test_the_first_instance_is_the_one_that_a_writer_would_give(name, show, values):
    assert look(conclusions(name, show)[0]) == look(expected(name, values))


def test_a_theorem_about_one_side_is_given_for_both():
    given = conclusions("hoeffding-one-side", f"Pr(abs({GAP}) >= e) <= 2*exp(-2*m*e**2)")
    both = [expected("hoeffding-one-side", {**ERRS, "eps": "e", "s": sign}) for sign in ("1", "-1")]
    assert set(map(look, given[:2])) == set(map(look, both))


def test_a_plain_average_has_equal_weights():
    goal = statement("exp(sum(error(f) for f in H)/size(H)) <= sum(exp(error(f)) for f in H)/size(H)")
    cited = for_members(LIBRARY.find("jensen-exp").statement.sequent, CONCEPT)
    values = likely_values(cited, [*cited.free], [goal.show], goal.sequent.free)[0].values
    [weight] = (value for var, value in values.items() if var.name == "w")
    assert text(weight.body) == "1/size(H)"


def test_a_variable_that_nothing_fixes_and_that_we_lack_stays_a_variable():
    goal = statement("size(H) >= 1")
    [instance] = instances(general("geometric-sum"), [goal.show], goal.sequent.free)
    assert {var.name for var in instance.variables} == {"r", "n"}
    assert instance.name == "geometric-sum"


@pytest.mark.parametrize(
    ("one", "other", "are_alike"),
    [
        ("e/2 + e/2 > k", "k <= e", True),
        ("abs(e - k) > 1", "1 < abs(k - e)", True),
        ("sum(u(x) for x in S) > 1", "sum(u(S[i]) for i in range(m)) > 1", True),
        ("e/2 > k", "e > k", False),
        ("sum(u(x) for x in S) > 1", "sum(u(x) for x in X) > 1", False),
    ],
)
def test_only_spellings_of_one_thing_look_alike(one, other, are_alike):
    assert (look(statement(one).show) == look(statement(other).show)) == are_alike
