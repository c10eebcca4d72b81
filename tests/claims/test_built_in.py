"""A built-in file is parsed only if its text has the words that are looked for. That must miss nothing."""

import tomllib

import pytest

import pacproofs
from pacproofs.claims.built_in import BUILT_IN, BuiltInFiles
from pacproofs.claims.library import Library
from pacproofs.support.files import SPEC


@pytest.mark.parametrize("place", BUILT_IN)
def test_each_claim_model_and_definition_is_found_by_its_text(place):
    tables = tomllib.loads((SPEC.parent / place).read_text(encoding="utf-8"))
    for claim in tables.get("claim", []):
        assert BUILT_IN.with_claim(claim["id"]) == [place]
        if "model" in claim:
            assert place in BUILT_IN.about(claim["model"])
    assert (place in BUILT_IN.with_definitions()) == ("definition" in tables)


def test_a_steps_id_is_no_claim():
    assert BUILT_IN.with_claim("light-target") == []


def test_only_the_file_of_a_claim_is_parsed(monkeypatch):
    parsed, loads = [], tomllib.loads
    monkeypatch.setattr(tomllib, "loads", lambda text, **options: parsed.append(text) or loads(text, **options))
    assert BuiltInFiles().with_claim("rectangles") == ["spec/rectangles.toml"]
    assert len(parsed) == 1


def test_the_proofs_that_are_read_late_pass_every_check_of_a_users_file():
    own = Library(SPEC.parent / place for place in BUILT_IN)
    for ours, theirs in zip(Library().built_in(), own.claims(own.own), strict=True):
        assert ours.table == theirs.table
        assert [step.statement.sequent for step in ours.steps] == [step.statement.sequent for step in theirs.steps]
        assert ours not in ours.support
        assert [claim.id for claim in ours.named] == [claim.id for claim in theirs.named]


def test_a_bound_reads_no_proof(monkeypatch):
    monkeypatch.delattr("pacproofs.claims.claim.read_step")
    assert pacproofs.bound("vc-upper", d=3, eps=0.1, delta=0.05).m == 1899
