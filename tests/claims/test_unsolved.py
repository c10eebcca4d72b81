"""A sample bound also serves as it stands before it is solved for m."""

import json

import pytest

import pacproofs
from pacproofs.claims.check import check_library_theorem
from pacproofs.claims.library import Library
from pacproofs.claims.unsolved import is_cut_short, unsolved
from pacproofs.engine.decide.policy import REPLAY
from pacproofs.models import MODELS

LIBRARY = Library()
FAILS = "Pr(error(h) > eps)"
BOUNDS = {
    "finite": "size(H)*(1 - eps)**m",
    "rectangles": "4*(1 - eps/4)**m",
    "boxes": "2*d*(1 - eps/(2*d))**m",
    "conjunctions": "2*n*(1 - eps/(2*n))**m",
    "conjunctions-by-counting": "3**n*(1 - eps)**m",
    "decision-lists": "size(H)*(1 - eps)**m",
    "dnf-by-cnf": "N*(1 - eps/N)**m",
    "boolean-functions": "size(H)*(1 - eps)**m",
}


@pytest.mark.parametrize("name", BOUNDS)
def test_the_bounds_of_the_course_are_in_the_library_and_replay_with_no_search(name, monkeypatch):
    model = MODELS[LIBRARY.find(name).table.model]
    [shorter] = [claim for claim in LIBRARY.library_theorems(model) if claim.id == name and is_cut_short(claim)]
    statement = shorter.statement
    assert statement.show == statement.scope.read(f"{FAILS} <= {BOUNDS[name]}")
    assert not any("delta" in premise for premise in statement.wording.assume)
    monkeypatch.delattr("pacproofs.claims.check.Check.offer")
    assert check_library_theorem(shorter, policy=REPLAY).verdict == "proved"


def own(pac, *links):
    return {**pac("finite", "m >= ln(size(H)/delta)/eps"), "step": [{"id": str(i), **s} for i, s in enumerate(links)]}


def test_links_are_followed_to_the_first_bound_in_numbers_and_that_is_stored(spec, pac):
    some_bad = "Pr(any(consistent(g) and error(g) > eps for g in H))"
    path = spec(
        own(
            pac,
            {"show": f"{FAILS} <= {some_bad}", "rule": "monotonicity", "definitions": ["consistent-learner"]},
            {"show": "ln(delta) < 0"},
            {"show": f"{some_bad} <= size(H)*(1 - eps)**m", "cite": "finite-lemma"},
            {"show": "size(H)*(1 - eps)**m <= size(H)*exp(-eps*m)"},
            {"show": "size(H)*exp(-eps*m) <= delta"},
        )
    )
    shorter = unsolved(Library([path]).find("own"))
    assert shorter.statement.wording.show == f"{FAILS} <= size(H)*(1 - eps)**m"
    assert [step.id for step in shorter.steps] == ["0", "2"]
    assert [part.statement.wording.assume for part in (shorter, *shorter.steps)] == [["0 < eps < 1"]] * 3
    pacproofs.certify(path, jobs=1)
    stored = json.loads(path.with_suffix(".proofs.json").read_text())["certificates"]
    assert {"own", "own/2", "own, before it is solved", "own, before it is solved/2"} <= stored.keys()
    assert pacproofs.certify(path, write=False, jobs=1).files[0].changed == []


def test_a_bound_that_needs_the_premise_that_is_dropped_is_not_stored_and_gives_nothing(spec, pac):
    """It holds only since m is large. For m = 0 it is false."""
    steps = [{"show": f"{FAILS} <= m", "cite": "finite"}, {"show": f"{FAILS} <= delta", "cite": "finite"}]
    corollary = {"id": "other", "model": "finite", "given": {"eps": "real"}, "assume": ["0 < eps < 1"]}
    path = spec(own(pac, *steps), {**corollary, "show": f"{FAILS} <= m"})
    assert unsolved(Library([path]).find("own")).statement.wording.show == f"{FAILS} <= m"
    assert [claim.verdict for claim in pacproofs.verify(path, jobs=1).claims] == ["proved", "refuted"]
    pacproofs.certify(path, jobs=1)
    assert "before it is solved" not in path.with_suffix(".proofs.json").read_text()
