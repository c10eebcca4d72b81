"""A subgoal is given up only if a case shows that it is false."""

import pytest

from pacproofs.engine.decide.order import quick_check
from pacproofs.engine.decide.trials import Trials
from pacproofs.engine.statement import read_formula, read_statement
from pacproofs.engine.tactics.context import Context
from pacproofs.models import MODELS
from pacproofs.report import Wording

STATEMENT = read_statement(Wording(given={"x": "real"}, assume=["0 < x < 1"], show="x**3 < 1"), MODELS)


@pytest.mark.parametrize(
    ("supposed", "subgoal", "is_given_up"),
    [
        ([], "x < x**2", True),
        ([], "x**2 < x", False),
        ([], "x < 1/4 or x > 1", True),
        (["x < 1/4"], "x < 1/4 or x > 1", False),
    ],
)
def test_a_subgoal_is_tried_under_what_the_proof_has_supposed(supposed, subgoal, is_given_up):
    def formula(text):
        return read_formula(STATEMENT.scope, "show", text)

    trials = Trials(STATEMENT, lambda statement: quick_check(statement, {}, {}).telling_cases)
    context = Context((*STATEMENT.sequent.premises, *map(formula, supposed)))
    assert trials.refute(context, formula(subgoal)) == is_given_up
