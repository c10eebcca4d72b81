"""A witness holds facts, and the page words them. It reads none of the stored sentences."""

import re
from fractions import Fraction
from html import unescape
from pathlib import Path

import pytest

from pacproofs.engine.search.replay import read_report
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS
from pacproofs.render.cards.witness import witness_box
from pacproofs.render.live.html import to_html
from pacproofs.report import Witness

STORED = Path(__file__).parents[1] / "stored"


def on_the_page(witness):
    statement = read_statement(witness.statement, MODELS)
    return unescape(re.sub("<[^>]*>", "", to_html([witness_box(witness, statement)], {})))


def test_the_facts_give_the_comparison_that_fails_with_the_value_of_each_side(check):
    witness = check(given={"n": "int"}, assume=["n >= 1"], show="all(k**2 < n + 1/3 for k in range(n + 1))").witness
    n = int(witness.facts.values["n"].exact)
    [reason] = witness.facts.reasons
    [(name, k)] = reason.where
    assert (n, name, reason.truth) == (witness.values["n"], "k", False)
    assert [Fraction(side.value.exact) for side in reason.sides] == [int(k) ** 2, n + Fraction(1, 3)]
    assert witness.explanation == [
        "n = 2",
        "for k = 2: k**2 < n + 1/3 is false: k**2 = 4 and n + 1/3 = 7/3 (~2.33333)",
    ]
    assert Witness.model_validate_json(witness.model_dump_json()) == witness


def test_the_page_shows_the_facts_and_not_the_sentences(check):
    witness = check(model="rectangles", given={"g": "H"}, show="error(h) < 1/3").witness
    shown = on_the_page(witness.model_copy(update={"explanation": ["not to be shown"]}))
    assert "not to be shown" not in shown
    assert sum(Fraction(group.mass.exact) * len(group.points) for group in witness.facts.points) == 1
    for fact in (witness.facts.target, witness.members["S"], *(group.points[0] for group in witness.facts.points)):
        assert fact in shown


@pytest.mark.parametrize("path", [STORED / "report.json", STORED / "0.2.0" / "report.json"], ids=["first", "second"])
def test_a_witness_that_was_stored_with_no_facts_is_shown_whole(path):
    witnesses = [claim.witness for claim in read_report(path).claims if claim.witness]
    of_built_in_models = [witness for witness in witnesses if not witness.statement.concept_class]
    assert of_built_in_models
    for witness in of_built_in_models:
        shown = on_the_page(witness)
        assert [line for line in witness.explanation if line not in shown] == []
