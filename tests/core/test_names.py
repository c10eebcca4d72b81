"""A Greek letter and its name in English are one name."""

import json
import unicodedata

import pytest

import pacproofs
from pacproofs.core.formula.parser import parse
from pacproofs.errors import InputError

LETTERS = [chr(code) for code in (*range(0x391, 0x3AA), *range(0x3B1, 0x3CA)) if code not in (0x3A2, 0x3C2)]


def english(letter):
    _, case, _, name = unicodedata.name(letter).replace("LAMDA", "LAMBDA").split()
    return name.capitalize() if case == "CAPITAL" else name.lower().replace("epsilon", "eps")


@pytest.mark.parametrize("letter", LETTERS)
def test_a_letter_reads_as_its_name(letter):
    formula = "all({0}_1({0}) > 1 - {0}2 for {0} in range(3))"
    assert parse(formula.format(letter)) == parse(formula.format(english(letter)))
    assert parse(letter) != parse("x")


@pytest.mark.parametrize(("declared", "used"), [("lambda", "lambda"), ("lambda", "λ"), ("λ", "lambda"), ("Δx", "Δx")])
def test_a_claim_may_declare_it_one_way_and_use_it_the_other(check, declared, used):
    claim = {"given": {declared: "real"}, "assume": [f"0 < {used} < 1"]}
    assert check(**claim, show=f"1 - {used} > 0").verdict == "proved"
    assert check(**claim, show=f"1 - {used} > 1/2").verdict == "refuted"


def test_both_spellings_cannot_be_declared(check):
    with pytest.raises(InputError, match="already has a meaning"):
        check(given={"γ": "real", "gamma": "real"}, show="γ == gamma")


def test_a_scope_may_name_a_letter(check):
    assert check(given={"κ": "int"}, scope={"κ": 3}, show="κ**2 >= 0").verdict == "proved"


def test_a_stored_witness_that_names_letters_replays(write):
    statement = {"given": {"γ": "real", "κ": "range(3)"}, "show": "γ > κ"}
    witness = {"values": {"γ": "1/2"}, "members": {"κ": "1"}, "statement": statement}
    report = {"claims": [{"id": "own", "verdict": "refuted", "reason": "", "witness": witness}]}
    assert pacproofs.replay(write(json.dumps(report), "report.json")).ok
