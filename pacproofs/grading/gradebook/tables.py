"""The tables that an instructor reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from pacproofs.grading.gradebook.sheets import for_people
from pacproofs.grading.marks import Change, Graded


def grades_table(grades: Sequence[Graded], questions: Sequence[str]) -> bytes:
    ids = list(dict.fromkeys([*questions, *(question.id for graded in grades for question in graded.questions)]))
    rows = [
        [g.name, g.key, _yes(g.late), g.score, g.points, _yes(g.needs_review), *(scores.get(one, "") for one in ids)]
        for g in grades
        for scores in [{question.id: question.score for question in g.questions}]
    ]
    return for_people(["name", "id", "late", "score", "out of", "needs review", *ids], rows)


def review_table(grades: Sequence[Graded], unread: Sequence[tuple[str, str]] = ()) -> bytes:
    """`unread` has the path of each file that belongs to no student, and what is wrong with it."""
    rows = [[graded.name, graded.key, "", graded.problem] for graded in grades if graded.problem]
    for graded in grades:
        reasons = {q.id: q.feedback for q in graded.questions if q.status == "review" and not graded.problem}
        rows += [[graded.name, graded.key, question, why] for question, why in (reasons | graded.unconfirmed).items()]
    rows += [[Path(path).name, "", "", why] for path, why in unread]
    return for_people(["name", "id", "question", "why"], rows)


def commonest_mistakes(grades: Iterable[Graded]) -> list[tuple[int, str, str]]:
    counts = Counter((q.id, q.mistake) for graded in grades for q in graded.questions if q.mistake)
    return [(count, *key) for key, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))]


def mistakes_table(grades: Iterable[Graded]) -> bytes:
    return for_people(["students", "question", "mistake"], commonest_mistakes(grades))


def changes_table(changes: Iterable[Change]) -> bytes:
    rows = [["" if value is None else value for _, value in change] for change in changes]
    return for_people(list(Change.model_fields), rows)


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"
