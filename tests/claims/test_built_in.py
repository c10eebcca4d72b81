"""A built-in file is parsed only if its text has the words that are looked for. That must miss nothing."""

import tomllib

import pytest

from pacproofs.claims.built_in import BUILT_IN, BuiltInFiles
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
