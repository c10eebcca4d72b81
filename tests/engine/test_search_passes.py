"""The search is a list of passes, each of which finds something that those before it miss."""

import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from one_for_each_pass import FALSE_CLAIMS, FalseClaim, sample_bound

from pacproofs.engine.evaluate.chance import METHODS
from pacproofs.engine.passes import profiling
from pacproofs.engine.search import passes
from pacproofs.engine.search.examine import examine
from pacproofs.engine.search.shrink import SHRINK_PASSES
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS
from pacproofs.report import Wording


@pytest.mark.parametrize("name", [each.name for each in passes.PASSES])
@pytest.mark.slow
def test_each_pass_refutes_a_claim_that_the_others_miss(name, monkeypatch):
    with profiling() as profile:
        assert FALSE_CLAIMS[name].examined().verdict == "refuted"
    assert [each.name for each in passes.PASSES if profile[each.name].successes] == [name]
    assert profile[name].tries == 1
    assert profile[name].work > 0

    monkeypatch.setattr(passes, "PASSES", [each for each in passes.PASSES if each.name != name])
    assert FALSE_CLAIMS[name].examined().verdict != "refuted"


def test_each_pass_of_the_shrinker_simplifies_some_witness():
    with profiling() as profile:
        for name in ("hard families", "Hypothesis", "finer worlds"):
            FALSE_CLAIMS[name].examined()
        sample_bound(MODELS["rectangles"], "5000/eps").examined()
        FalseClaim(None, {"a": "maps(range(3))"}, [], "a(0)**2 + a(1) < 1").examined()
    assert [each.name for each in SHRINK_PASSES if not profile[each.name].successes] == []


def test_the_search_tries_the_same_cases_every_time():
    first, second = (FALSE_CLAIMS["Hypothesis"].examined().witness for _ in range(2))
    assert first == second is not None


def test_hypothesis_leaves_nothing_in_the_users_folder(tmp_path):
    claim = 'id = "a"\nmodel = "rectangles"\nassume = ["m >= 200"]\nshow = "E(error(h)**2) <= 0.01"'
    (tmp_path / "own.toml").write_text(f"[[claim]]\n{claim}")
    command = [sys.executable, "-m", "pacproofs", "verify", "--no-cache", "--jobs", "1", "own.toml"]
    assert "tested" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert [path.name for path in tmp_path.iterdir()] == ["own.toml"]


@pytest.mark.parametrize(("page", "listed"), [("search.md", passes.PASSES), ("probability.md", METHODS)])
def test_the_manual_has_a_row_for_each_in_the_same_order(page, listed):
    text = (Path(__file__).parents[2] / "docs" / "manual" / page).read_text(encoding="utf-8").lower()
    places = [text.index(f"\n| {each.name.lower()} |") for each in listed]
    assert places == sorted(places)


def about_whole_numbers(*premises, scope=None):
    wording = Wording(given={"n": "int", "k": "int"}, assume=[*premises], show="n + k == k + n")
    return examine(read_statement(wording, MODELS), scope=scope)


@pytest.mark.parametrize(
    "premises",
    [
        ["0 <= n <= 5", "0 <= k <= n"],
        ["-3 < n < 3", "2*k < n + 9", "1 - k <= 2"],
        ["n == 4", "k == 1 or k == n"],
        ["n in range(2, 6)", "k in {1, 7}"],
    ],
)
def test_an_enumeration_is_exhaustive_if_the_premises_close_every_range(premises):
    evaluation = about_whole_numbers(*premises)
    every = product(range(-20, 20), repeat=2)
    assert evaluation.is_exhaustive
    assert evaluation.cases == sum(eval(" and ".join(f"({p})" for p in premises), {"n": n, "k": k}) for n, k in every)


@pytest.mark.parametrize(
    ("premises", "scope"),
    [
        (["0 <= n", "0 <= k <= 2"], {"n": 3}),
        (["0 <= n <= 9", "0 <= k <= 2"], {"n": 3}),
        (["0 <= n <= 2", "0 <= k", "k <= 2 or (k - 617)**2 <= 0"], None),
        (["0 <= n <= 2", "k <= 2", "0 <= k or (k + 617)**2 <= 0"], None),
    ],
)
def test_an_enumeration_that_leaves_an_allowed_value_out_is_not_exhaustive(premises, scope):
    evaluation = about_whole_numbers(*premises, scope=scope)
    assert evaluation.verdict == "checked"
    assert not evaluation.is_exhaustive


@pytest.mark.parametrize(("assume", "is_exhaustive"), [([], False), (["n <= 2"], False), (["n <= 2", "m <= 1"], True)])
def test_the_sizes_of_a_model_have_to_be_closed_too(assume, is_exhaustive):
    evaluation = examine(read_statement(Wording(model="conjunctions", assume=assume, show="consistent(h)"), MODELS))
    assert (evaluation.verdict, evaluation.is_exhaustive) == ("checked", is_exhaustive)
