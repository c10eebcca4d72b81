"""The editions of the rules of marking. A saved grade names the one under which it was made."""

from typing import Any

from pacproofs.grading.assignment import Assignment
from pacproofs.grading.kinds.question import Question
from pacproofs.grading.kinds.value import ValueQuestion

# Raise it in a release that can give another mark to the same answer. Edition 0 is that of 0.2.0 and before.
EDITION = 1


def may_mark_otherwise(assignment: Assignment, edition: int) -> bool:
    """Whether this release may give other marks than that edition gave."""
    if edition == EDITION:
        return False
    return not all(map(_is_marked_as_ever, assignment.questions))


def _is_marked_as_ever(question: Question[Any]) -> bool:
    """Every other kind has changed, or rests on the prover or the sandbox, which have."""
    if isinstance(question, ValueQuestion):
        is_formula = bool(question.table.given)
        is_worked_out = bool(question.table.claim or question.table.model)
        return not (is_formula or is_worked_out or question.tolerance.is_relative)
    return question.needs_a_person
