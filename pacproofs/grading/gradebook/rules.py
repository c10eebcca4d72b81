"""The editions of the rules of marking. A saved grade names the one under which it was made."""

from pacproofs.grading.assignment import Assignment

# Raise it once in each release that can give another mark to the same answer. Edition 0 is that of 0.2.0 and before.
EDITION = 1


def may_mark_otherwise(assignment: Assignment, edition: int) -> bool:
    """Whether this release may give other marks than that edition gave."""
    if edition == EDITION:
        return False
    # Every kind that is marked automatically rests on the reader, the prover or the sandbox, which have changed.
    return not all(question.needs_a_person for question in assignment.questions)
