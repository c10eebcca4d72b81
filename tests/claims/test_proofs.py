"""Whole proofs: what they rest on, and that one with a hole in it is not accepted."""

from pathlib import Path

import pytest
from proving import LIBRARY, claim_follows, step_follows

import pacproofs
from pacproofs.claims.claim import read_claim
from pacproofs.core.kernel.rules import RULES
from pacproofs.models import MODELS, eliminate

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
NOT_OBVIOUS = ("union-bound", "independence", "markov", "quantile", "induction", "derivative", "pairing", "counting")


def test_the_theorems_are_proved_and_say_what_they_rest_on():
    report = pacproofs.verify("finite", "rectangles", jobs=1)
    assert {part.verdict for claim in report.claims for part in (claim, *claim.steps)} == {"proved"}
    assert all(step.cases for claim in report.claims for step in claim.steps)
    assert {"union-bound", "independence", "quantile"} <= {*report["rectangles"].rules}
    assert report["rectangles"].definitions == ["box", "four-sides", "tightest-fit"]
    assert {definition.verdict for definition in report.definitions} <= {"checked", "tested"}


def test_the_kernel_has_no_rule_that_the_catalogue_does_without():
    proved = [claim for claim in LIBRARY.built_in() if claim.table.expect == "proved"]
    assert {step.table.rule for claim in proved for step in claim.steps} >= RULES.keys()


def without(claim, dropped):
    kept = [
        step.model_copy(update={"uses": [used for used in step.uses if used != dropped.id]})
        for step in claim.table.step
        if step.id != dropped.id
    ]
    return read_claim(claim.table.model_copy(update={"step": kept}), claim.place, LIBRARY.sources())


@pytest.mark.parametrize("name", ["finite-lemma", "finite", "rectangles", "conjunctions", "no-free-lunch"])
@pytest.mark.usefixtures("impatient")
def test_no_step_that_carries_the_argument_can_be_left_out(name):
    """Algebra and obvious steps can, since the prover does them again."""

    def goes_through(claim, users):
        return all(step_follows(claim, step) for step in claim.steps if step.id in users) and claim_follows(claim)

    claim = LIBRARY.find(name)
    needed = [step for step in claim.steps if step.table.rule in NOT_OBVIOUS or step.cited]
    users = {step: [later.id for later in claim.steps if step.id in later.table.uses] for step in needed}
    assert needed and goes_through(claim, {name for names in users.values() for name in names})
    assert [step.id for step in needed if goes_through(without(claim, step), users[step])] == []


def test_a_theorem_about_a_swapped_learner_is_conditional_and_one_about_its_class_stays_proved():
    mine = MODELS["conjunctions"].with_learner(lambda points, labels, n: eliminate(points[:999], labels[:999], n))
    report = pacproofs.verify("conjunction-invariants", "cnf-distributive", models=[mine])
    assert [claim.verdict for claim in report.claims] == ["conditional", "proved"]
    assert "'elimination'" in report.claims[0].reason
    assert report.ok


def test_a_step_whose_rule_does_not_go_through_is_undecided(run, spec):
    true = "Pr(error(h) > 1/2) <= Pr(error(h) > 1/4)"
    outputs = [
        run("verify", spec({"model": "finite", "show": true, "step": [{"id": "a", "rule": rule, "show": true}]}))
        for rule in ("monotonicity", "quantile")
    ]
    assert [output.exit_code for output in outputs] == [0, 1]
    assert "undecided: step 'a': the rule quantile fits no term" in outputs[1].stdout
    assert [output.stdout.splitlines()[-1] for output in outputs] == [f"{n} of 1 claim not proved." for n in (0, 1)]


def cite(model, lemma, show, *earlier, **keys):
    step = {"id": "cited", "cite": lemma, "show": show, "uses": [step["id"] for step in earlier], **keys}
    given = {"given": {"eps": "real"}, "assume": ["0 < eps < 1"]}
    return {"model": model, **given, "show": show, "step": [*earlier, step]}


SHARP = "Pr(error(h) > eps) <= (size(H) - 1) * (1 - eps)**m"
FITS = {"id": "fits", "assume": [], "definitions": ["conjunction", "elimination"], "show": "h in H and consistent(h)"}


def test_a_general_theorem_is_cited_from_a_model_that_meets_all_that_it_rests_on(check):
    result = check(**cite("conjunctions", "finite-sharp", SHARP, FITS))
    assert (result.verdict, result.definitions) == ("proved", ["conjunction", "elimination"])


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        (cite("conjunctions", "finite-sharp", SHARP), "rests on the definition 'consistent-learner'"),
        (cite("conjunctions", "finite-blocks", "m >= 0", FITS), "rests on the learner of its own model"),
        (cite("rectangles", "finite-lemma", "m >= 0"), "rests on size(H) >= 1"),
        (cite("agnostic", "finite-lemma", "Pr(any(consistent(g) and error(g) > eps for g in H)) <= size(H)*(1 - eps)**m"), "needs c in H"),
    ],
)  # fmt: skip
@pytest.mark.slow
def test_and_not_from_one_that_does_not(check, keys, reason):
    result = check(**keys)
    assert result.verdict == "undecided"
    assert reason in result.reason


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(("length", "status"), [(40, 0), (41, 2), (999, 2)])
def test_a_chain_of_citations_is_limited_in_either_order(run, spec, backwards, length, status):
    chain = [
        {"id": f"c{i}", "show": "1 < 2", "step": [{"id": "a", "cite": f"c{i - 1}", "show": "1 < 2"}] * (i > 0)}
        for i in range(length)
    ]
    result = run("verify", "--jobs=1", spec(*chain[:: -1 if backwards else 1]), f"c{length - 1}")
    assert result.exit_code == status
    assert ("more than 40 deep" in result.stderr) == bool(status)
    assert len(result.stderr) < 400


@pytest.fixture
def circles(run, write):
    def circles(old="", new="", model=("", "")):
        source = write((EXAMPLES / "circles.py").read_text(encoding="utf-8").replace(*model), "circles.py")
        return run(
            "verify",
            "--model",
            source,
            write((EXAMPLES / "circles-python.toml").read_text(encoding="utf-8").replace(old, new)),
        )

    return circles


def test_a_proof_from_definitions_about_a_users_python_is_conditional(circles):
    assert "1 claim: 1 conditional. All as expected." in circles().stdout
    assert circles('expect = "conditional"', 'expect = "proved"').exit_code == 1


@pytest.mark.parametrize(
    "change",
    [
        {"old": "distance(x) <= reach(c)", "new": "distance(x) < reach(c)"},
        {"old": "all(c(x) == (distance(x) <= reach(c)) for x in X)", "new": "all(c(x) != c(x) for x in X)"},
        {"model": ("return Disc(Fraction(reach))", "return Disc(Fraction(reach - 1))")},
    ],
    ids=["a false definition", "a contradictory definition", "a learner that has drifted"],
)
@pytest.mark.slow
def test_a_definition_that_the_python_contradicts_proves_nothing(circles, change):
    result = circles(**change)
    assert result.exit_code == 1
    assert "1 claim: 1 conditional" not in result.stdout
    assert "1 refuted." in result.stdout.rpartition("Definitions")[2]


def test_definitions_that_contradict_each_other_beyond_the_reach_of_evaluation(circles):
    """Each is true on every point that is ever drawn, and together they prove anything."""
    true = "all(c(x) == (distance(x) <= reach(c)) for x in X)"
    far = "all(distance(x) < 10**9 for x in X) and distance((10**6, 0)) > 10**9"
    result = circles(true, far)
    assert "2 tested." in result.stdout.rpartition("Definitions")[2]
    assert (
        "undecided, but expected conditional: its premises and the definitions that it uses contradict each other"
        in result.stdout
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "all(c(x) == (distance(x) <= reach(c)) for x in X)",
            "Pr(error(h) > 0) <= 1",
            "move anything about probability",
        ),
        ('id = "disc"\nmodels = ["circles"]', 'id = "disc"\nmodels = ["finite"]', "has its own definitions"),
        ('"disc", ', '"disk", ', "did you mean 'disc'?"),
        ('"monotonicity"', '"monotone"', "did you mean 'monotonicity'?"),
    ],
)
def test_a_definition_may_not_assume_the_theorem(circles, old, new, message):
    result = circles(old, new)
    assert result.exit_code == 2
    assert message in result.stderr
