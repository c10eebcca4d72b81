"""Terms go into a certificate and come back the same."""

import doctest
import json

import pytest

from pacproofs.claims.library import Library
from pacproofs.core.certificate import terms
from pacproofs.core.certificate.terms import TermTable
from pacproofs.errors import Refused


def test_the_example_runs():
    assert doctest.testmod(terms) == (0, 4)


def test_every_built_in_formula_comes_back_the_same():
    count = 0
    for claim in Library().built_in():
        model = claim.statement.model
        symbols = model.concepts.symbols.values() if model else ()
        writer, reader = TermTable(symbols), TermTable(symbols)
        for statement in (claim.statement, *(step.statement for step in claim.steps)):
            for formula in statement.sequent.formulas:
                assert reader.read(json.loads(json.dumps(writer.write(formula)))) == formula
                count += 1
    assert count > 2000


@pytest.mark.parametrize(
    "data",
    [
        0,
        True,
        0.5,
        "1/0",
        "1e9",
        ["exp"],
        ["exp", ["True"]],
        ["model.depth", "1", "1"],
        ["var", "", "real", 0, False],
        ["var", "x", "set[]", 0, False],
        ["var", "x", "set[" * 30 + "int" + "]" * 30, 0, False],
        ["bound", -1, "int"],
        ["for", "sum", "1", "1"],
        ["for", "sum", ["every", "int"], ["bound", 0, "real"]],
        ["for", "mean", ["every", "int"], "1"],
    ],
)
def test_what_is_no_well_sorted_term_is_refused(data):
    with pytest.raises(Refused):
        TermTable().read(data)
