"""Correct proofs, written as loosely as on paper, are proved; and a step that fails says why."""

from pathlib import Path

import pytest
from proving import follows, last_step

import pacproofs
from pacproofs.engine.ideas import IDEA_OF_A_RULE

CLAIM = """
[[claim]]
id = "own"
model = "finite"
given = { t = "real", risk = "real" }
assume = ["0 < t < 1", "0 < risk < 1", "m*t >= ln(size(H)) - ln(risk)"]
show = "Pr(any(error(f) > t and consistent(f) for f in H)) <= risk"
scope = { m = 2 }
[claim.let]
misled = "any(consistent(f) for f in H if error(f) > t)"
far = "{f for f in H if error(f) > t}"
"""
PROOFS = {
    "no uses, no complement, and a hypothesis called h": """
        [[claim.step]]
        id = "survives"
        given = { h = "H" }
        when = "t < error(h)"
        rule = "independence"
        show = "Pr(consistent(h)) <= (1 - t)**m"
        [[claim.step]]
        id = "union"
        rule = "union-bound"
        show = "Pr(misled) <= sum(Pr(consistent(h)) for h in H if error(h) > t)"
        [[claim.step]]
        id = "add"
        show = "Pr(misled) <= size(H)*(1 - t)**m"
    """,
    "equations and chains": """
        [[claim.step]]
        id = "survives"
        given = { f = "far" }
        rule = "independence"
        show = "Pr(all(c(y) == f(y) for y in S)) == (1 - error(f))**m <= (1 - t)**m"
        [[claim.step]]
        id = "union"
        uses = ["survives"]
        rule = "union-bound"
        show = "Pr(misled) <= sum(Pr(consistent(f)) for f in far) <= size(far)*(1 - t)**m <= size(H)*(1 - t)**m <= risk"
    """,
    "the chance of success": """
        [[claim.step]]
        id = "survives"
        given = { f = "far" }
        rule = "independence"
        show = "Pr(consistent(f)) <= (1 - t)**m"
        [[claim.step]]
        id = "union"
        rule = "union-bound"
        show = "Pr(all(not consistent(f) for f in far)) >= 1 - sum(Pr(consistent(f)) for f in far)"
        [[claim.step]]
        id = "add"
        uses = ["survives"]
        show = "sum(Pr(consistent(f)) for f in far) <= size(H)*(1 - t)**m"
    """,
    "a citation in other words": """
        [[claim.step]]
        id = "lemma"
        cite = "finite-lemma"
        with = { eps = "t" }
        show = "Pr(any(consistent(k) for k in far)) <= (1 - t)**m*size(H)"
    """,
}


@pytest.mark.parametrize("proof", PROOFS)
def test_a_loose_proof_of_the_finite_class_lemma_is_proved(write, proof):
    [result] = pacproofs.verify(write(CLAIM + PROOFS[proof]), jobs=1).claims
    assert [part.verdict for part in (*result.steps, result)] == ["proved"] * (len(result.steps) + 1)


@pytest.mark.usefixtures("impatient")
def test_false_algebra_spoils_a_proof(write):
    wrong = PROOFS["a citation in other words"] + '[[claim.step]]\nid = "exp"\nshow = "exp(-t*m) <= (1 - t)**m"\n'
    assert pacproofs.verify(write(CLAIM + wrong), jobs=1).claims[0].verdict == "flawed"


WRONG_HINTS = [
    {"rule": "quantile"},
    {"rule": "monotone"},
    {"uses": ["a"]},
    {"cite": "nothing"},
    {"cite": "rectangles"},
    {"cite": "finite", "with": {"k": "1"}},
    {"definitions": ["disk"]},
]


@pytest.mark.parametrize("hints", WRONG_HINTS, ids=str)
def test_a_wrong_hint_costs_nothing_and_gives_nothing(check, hints):
    def verdict_of(show):
        return check(model="finite", show="m >= 0", step=[{"id": "a", "show": show, **hints}]).verdict

    assert verdict_of("Pr(error(h) > 1/2) <= Pr(error(h) > 1/4)") == "proved"
    assert verdict_of("Pr(error(h) > 1/2) >= Pr(error(h) > 1/4)") == "flawed"


@pytest.mark.usefixtures("impatient")
def test_a_step_that_fails_tells_of_its_misspelt_hint(check):
    step = {"id": "a", "rule": "monotone", "show": "E(error(h)) <= (ln(size(H)) + 1) / m"}
    assert "did you mean 'monotonicity'?" in check(model="finite", assume=["m >= 1"], show="m > 0", step=[step]).reason


@pytest.mark.parametrize(
    ("rule", "show"),
    [
        (None, "Pr(consistent(g) and error(g) > a) == Pr(a < error(g) and consistent(g))"),
        (None, "size({f for f in H if error(f) > a}) == sum(1 for k in H if error(k) > a) <= size(H)"),
        (None, "Pr(error(h) <= 1/2) >= 1 - Pr(error(h) > 1/4)"),
        (None, "sum(3*error(f) + 1 for f in H) == size(H) + 3*sum(error(f) for f in H)"),
        (None, "sum(i for i in range(1, m + 1)) == sum(j + 1 for j in range(m))"),
        (None, "sum(2 for x in S) == 2*m and sum(g(x) for x in S) >= 0"),
        (None, "0 <= E(sqrt(error(h)))"),
        ("monotonicity", "E(min(error(f) + consistent(f) for f in H)) <= 2"),
        (None, "implies(Pr(any(coordinate(x, 1) > a for x in S)) > 0, Pr(any(x[0] > a for x in S)) > 0)"),
        ("markov", "Pr(error(h) > 1/4) <= 4*E(error(h))"),
        ("markov", "implies(a > 0, a**3*Pr(error(h) >= a) <= E(error(h)**3))"),
        ("markov", "implies(a > 0, Pr(sum(g(x) for x in S) >= a) <= E(sum(g(x) for x in S))/a)"),
        ("markov", "2**a*Pr(2**sum(g(x) for x in S) >= 2**a) <= E(2**sum(g(x) for x in S))"),
    ],
)
def test_a_step_may_skip_what_is_obvious(rule, show):
    assert follows("finite", rule, show, given={"g": "H", "a": "real"})


@pytest.mark.parametrize(
    ("rule", "kind", "show"),
    [
        ("induction", "int", "implies(k >= 0, 2**k >= k + 1)"),
        ("induction", "int", "implies(k > 0, sum(i**2 for i in range(1, k + 1)) == k*(k + 1)*(2*k + 1)/6)"),
        ("derivative", "real", "implies(k >= 0, exp(k) >= 1 + k + k**2/2)"),
    ],
)
def test_the_range_of_a_variable_may_be_given_by_an_implication(rule, kind, show):
    assert follows(None, rule, show, given={"k": kind}, on="k")


@pytest.mark.parametrize(
    ("rule", "show"),
    [
        ("union-bound", "mass(g(x) or c(x) for x in X) <= mass(g(x) for x in X) + mass(c(x) for x in X)"),
        ("independence", "Pr(all(g(x) for x in S)) <= mass(g(x) for x in X)**m"),
        ("markov", "Pr(error(h) > 1/4) <= 4*E(error(h))"),
    ],
)
def test_the_rule_that_carries_an_argument_is_found_and_credited(rule, show):
    derivation = last_step("finite", show, given={"g": "H"})
    assert derivation.theorem
    assert derivation.ideas == (IDEA_OF_A_RULE[rule],)


@pytest.mark.usefixtures("impatient")
def test_terms_names_what_cannot_be_guessed():
    show = "sum(f(i) for i in range(2*k)) == sum(f(i) for i in range(k)) + sum(f(i) for i in range(k, 2*k))"
    keys = {"given": {"k": "int", "f": "maps(range(2*k))"}, "when": "k >= 0"}
    assert follows(None, "split", show, terms=["range(k)", "range(k, 2*k)"], **keys)
    witness = "any(ln(i + 1) >= k for i in range(ceil(exp(k)) + 1))"
    assert [follows(None, None, witness, terms=named, **keys) for named in (["ceil(exp(k))"], [])] == [True, False]


WITH_EPS = {"given": {"g": "H", "eps": "real"}, "assume": ["0 < eps < 1"], "scope": {"m": 2}}


@pytest.mark.parametrize(
    "step",
    [
        {"rule": "independence", "show": "Pr(consistent(g)) <= Pr(consistent(g) for S in samples(floor(m/2)))"},
        {"cite": "finite-lemma", "show": "Pr(error(h) > eps) <= size(H)*(1 - eps)**m"},
        {"cite": "finite-lemma", "with": {"eps": "2*eps"}, "show": "Pr(error(h) > 2*eps) <= size(H)*(1 - eps)**m"},
    ],
)
def test_bookkeeping_bridges_what_a_rule_or_a_theorem_gives_and_what_the_step_says(check, step):
    assert check(model="finite", show="m >= 0", step=[{"id": "a", **step}], **WITH_EPS).verdict == "proved"


@pytest.mark.usefixtures("impatient")
def test_a_step_that_fails_says_what_its_citation_gives_and_what_is_missing(check):
    show = "Pr(error(h) > 2*eps) <= size(H)*(1 - 2*eps)**m + (eps >= 1/2)*size(H)*2**m"
    step = {"id": "a", "cite": "finite-lemma", "with": {"eps": "2*eps"}, "show": show}
    result = check(model="finite", show="m >= 0", step=[step], **WITH_EPS)
    assert result.verdict == "undecided"
    assert "'finite-lemma' gives Pr(any(" in result.reason
    assert "but only if 0 < 2*eps and 2*eps < 1" in result.reason


@pytest.mark.parametrize(
    ("rule", "show"),
    [
        (None, "a**0 == 1"),
        (None, "binomial(n, k) == binomial(n, n - k)"),
        (None, "k*binomial(n, k) == n*binomial(n - 1, k - 1)"),
        ("split", "sum(a**i for i in range(n + 1)) == 1 + sum(a**i for i in range(1, n)) + a**n"),
    ],
)
def test_the_school_algebra_of_powers_and_binomials_needs_no_terms(rule, show):
    assert follows(None, rule, show, given={"a": "real", "n": "int", "k": "int"}, when="1 <= k <= n")


def test_the_induction_in_the_manual_is_proved():
    [result] = pacproofs.verify(Path(__file__).parents[2] / "docs/examples/choose.toml", jobs=1).claims
    assert result.verdict == "proved"


def test_a_step_is_credited_to_the_rule_that_it_names_and_not_to_an_obvious_one(check):
    step = {"id": "a", "rule": "independence", "show": "Pr(consistent(g)) <= (1 - error(g))**m"}
    result = check(model="finite", given={"g": "H"}, show=step["show"], scope={"m": 2}, step=[step])
    assert set(result.rules) > {"independence"}
    assert result.steps[0].reason == "for all values, by the rule independence"


def test_a_definition_need_be_named_only_once(check):
    steps = [
        {"id": "a", "definitions": ["literals"], "show": "size(literals) >= 2"},
        {"id": "b", "show": "size(literals) <= 2*n"},
    ]
    result = check(model="conjunctions", show="size(literals) <= 3*n", scope={"n": 2}, step=steps)
    assert (result.verdict, result.definitions) == ("proved", ["literals"])


@pytest.mark.usefixtures("impatient")
def test_a_failed_step_names_the_unproved_steps_before_it_and_writes_its_need_plainly(check):
    show = "sum(binomial(n, i)**2 for i in range(n + 1)) == binomial(2*n, n)"
    guess = {"id": "guess", "show": "sum(binomial(n, i)**3 for i in range(n + 1)) <= 8**n"}
    steps = [guess, {"id": "all", "rule": "induction", "on": "n", "show": show}]
    result = check(given={"n": "int"}, assume=["n >= 0"], show=show, step=steps)
    assert f"needs implies({show}, sum(binomial(n + 1, i)**2 for i in range(n + 2)) == " in result.reason
    assert result.reason.endswith("It could not draw on what is not proved: 'guess'")


@pytest.mark.usefixtures("impatient")
def test_what_an_injection_needs_is_written_with_a_name_for_each_variable(check):
    step = {"id": "a", "rule": "injection", "definitions": ["function"], "terms": ["{true_on(A) for A in subsets(X)}"]}
    show = "size(functions) == size(subsets(X))"
    result = check(model="lookup-table", show=show, scope={"n": 1}, step=[{**step, "show": show}])
    assert "needs all(any(true_on(i2) == i for i2 in subsets(X)) for i in functions)" in result.reason


def test_the_union_bound_may_be_written_for_the_chance_of_success():
    missed_a, missed_b = (f"not any(x in {name} for x in S)" for name in "AB")
    show = f"1 - Pr({missed_a} or {missed_b}) >= 1 - Pr({missed_a}) - Pr({missed_b})"
    derivation = last_step("any-distribution", show, given={"A": "subsets(X)", "B": "subsets(X)"})
    assert derivation.ideas == (IDEA_OF_A_RULE["union-bound"],)


def test_algebra_is_not_spoilt_by_an_earlier_step_about_terms_that_may_have_no_value(check):
    given = {"M": "int", "N": "real", "V": "maps(range(M + 1))"}
    premises = ["M >= 0", "V(M) >= 1", "all(V(k) <= N/2**k for k in range(M + 1))"]
    proof = (
        "Fix an integer $k$. Suppose that $0 <= k < M$ and $V(k) <= N/2**k$. Then $$V(k)/2 <= N/2**(k + 1).$$\n\n"
        "At the end, $$1 <= V(M) <= N/2**M.$$ So $$2**M <= N,$$ and $$M <= log2(N).$$"
    )
    assert check(given=given, assume=premises, show="M <= log2(N)", proof=proof).verdict == "proved"
