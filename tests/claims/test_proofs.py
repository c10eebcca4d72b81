"""Whole proofs: what they rest on, and that one with a hole in it is not accepted."""

from dataclasses import replace
from pathlib import Path

import pytest
from proving import LIBRARY, claim_follows

import pacproofs
from pacproofs.claims.certificates import read_certificates
from pacproofs.core.kernel.rules import RULES
from pacproofs.models import MODELS, eliminate
from pacproofs.support.files import SPEC

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def test_the_theorems_are_proved_and_say_what_they_rest_on():
    report = pacproofs.verify("finite", "rectangles", jobs=1)
    assert {part.verdict for claim in report.claims for part in (claim, *claim.steps)} == {"proved"}
    assert all(step.cases for claim in report.claims for step in claim.steps)
    assert {"union-bound", "independence", "quantile"} <= {*report["rectangles"].rules}
    assert report["rectangles"].definitions == ["box", "four-sides", "tightest-fit"]
    assert {definition.verdict for definition in report.definitions} <= {"checked", "tested"}


def test_the_kernel_has_no_rule_that_the_catalogue_does_without():
    entries = [entry for path in SPEC.glob("*.proofs.json") for entry in read_certificates(path).entries.values()]
    assert {call[1] for entry in entries for call in entry.get("calls", []) if call[0] == "apply"} >= RULES.keys()


@pytest.mark.parametrize("name", ["rectangles", "conjunctions", "no-free-lunch"])
@pytest.mark.usefixtures("impatient")
def test_half_of_a_proof_does_not_give_its_claim(name):
    claim = LIBRARY.find(name)
    assert claim_follows(claim)
    assert not claim_follows(replace(claim, steps=claim.steps[: len(claim.steps) // 2]))


def test_a_theorem_about_a_swapped_learner_is_conditional_and_one_about_its_class_stays_proved():
    mine = MODELS["conjunctions"].with_learner(lambda points, labels, n: eliminate(points[:999], labels[:999], n))
    report = pacproofs.verify("conjunction-invariants", "cnf-distributive", models=[mine])
    assert [claim.verdict for claim in report.claims] == ["conditional", "proved"]
    assert "'elimination'" in report.claims[0].reason
    assert report.ok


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
        (cite("conjunctions", "finite-blocks", "E(error(h)) <= 2*n/(m + 1)", FITS), "the learner of its own model"),
        (cite("rectangles", "finite-lemma", "E(error(h)) <= 4/(m + 1)"), "rests on size(H) >= 1"),
        (cite("agnostic", "finite-sharp", SHARP), "is false"),
    ],
)
@pytest.mark.slow
def test_and_not_from_one_that_does_not(check, keys, reason):
    result = check(**keys)
    assert not result.verdict.passes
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
    ],
)
def test_a_definition_may_not_assume_the_theorem(circles, old, new, message):
    result = circles(old, new)
    assert result.exit_code == 2
    assert message in result.stderr
