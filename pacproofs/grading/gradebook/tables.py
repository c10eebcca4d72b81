"""The tables that an instructor reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from pacproofs.grading.gradebook.sheets import for_people
from pacproofs.grading.marks import Change, Graded


def grades_table(grades: Sequence[Graded], questions: Sequence[str]) -> bytes:
    """Make grades.csv, with a column for each of the `questions`, and for any other that an older grade has."""
    marked = [question.id for graded in grades for question in graded.questions]
    ids = list(dict.fromkeys([*questions, *marked]))
    rows = []
    for graded in grades:
        scores = {question.id: question.score for question in graded.questions}
        row = [graded.name, graded.key, _yes(graded.late), graded.score, graded.points, _yes(graded.needs_review)]
        rows.append(row + [scores.get(name, "") for name in ids])
    return for_people(["name", "id", "late", "score", "out of", "needs review", *ids], rows)


def review_table(grades: Sequence[Graded], unread: Sequence[tuple[str, str]] = ()) -> bytes:
    """Make review.csv. `unread` has the path of each file that belongs to no student, and what is wrong with it."""
    rows = [[graded.name, graded.key, "", graded.problem] for graded in grades if graded.problem]
    for graded in grades:
        reasons = {}
        if not graded.problem:  # or else the row above covers every question
            reasons = {mark.id: mark.feedback for mark in graded.questions if mark.status == "review"}
        rows += [[graded.name, graded.key, question, why] for question, why in (reasons | graded.unconfirmed).items()]
    rows += [[Path(path).name, "", "", why] for path, why in unread]
    return for_people(["name", "id", "question", "why"], rows)


def commonest_mistakes(grades: Iterable[Graded]) -> list[tuple[int, str, str]]:
    """List each mistake as (how many students made it, the question, the mistake), the commonest first."""
    counts = Counter((mark.id, mark.mistake) for graded in grades for mark in graded.questions if mark.mistake)
    return [(count, *key) for key, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))]


def mistakes_table(grades: Iterable[Graded]) -> bytes:
    return for_people(["students", "question", "mistake"], commonest_mistakes(grades))


def changes_table(changes: Iterable[Change]) -> bytes:
    rows = [["" if value is None else value for _, value in change] for change in changes]
    return for_people(list(Change.model_fields), rows)


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"
