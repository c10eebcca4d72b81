"""Applying a person's overrides to a grade."""

from collections.abc import Mapping, Sequence

from pacproofs.grading.gradebook.overrides import WHOLE, Override
from pacproofs.grading.marks import Graded, QuestionMark


def settled(graded: Graded, overrides: Sequence[Override], unconfirmed: Mapping[str, str]) -> Graded:
    """Apply one student's overrides to their grade. One that is not confirmed gives its score, but under review."""
    if not overrides and not unconfirmed:
        return graded
    rows = {row.question: row for row in overrides}
    scored = {name for name, row in rows.items() if row.score is not None}
    questions = []
    for question in graded.questions:
        if question.id in rows:
            question = _settled(question, rows[question.id], is_confirmed=question.id not in unconfirmed)
        if WHOLE in scored and question.status == "review" and question.id not in unconfirmed:
            counted = {"status": "failed", "feedback": "Your instructor counted this in the total."}
            question = question.model_copy(update=counted)
        questions.append(question)
    update: dict[str, object] = {
        "questions": questions,
        "score": round(sum(question.score for question in questions), 4),
        "unconfirmed": dict(unconfirmed),
    }
    if WHOLE in scored:
        update["score"] = rows[WHOLE].score
        update["comment"] = f"Your instructor set the total. {rows[WHOLE].comment}".strip()
    elif WHOLE in rows:
        update["comment"] = rows[WHOLE].comment
    if WHOLE in scored or all(question.id in scored for question in questions):  # nothing rests on the grader now
        update |= {"problem": "", "fault": False}
    return graded.model_copy(update=update)


def _settled(question: QuestionMark, row: Override, is_confirmed: bool) -> QuestionMark:
    """Apply one row to the mark on its question."""
    if row.score is None:
        if not row.comment:
            return question
        return question.model_copy(update={"feedback": f"{question.feedback}\nYour instructor says: {row.comment}"})
    lines = [f"Your instructor set this mark. {row.comment}".strip()]
    if not is_confirmed:
        lines.append("A person will look at it again, since the submission or the question has changed.")
        return question.model_copy(update={"score": row.score, "status": "review", "feedback": "\n".join(lines)})
    passed = row.score == question.points
    if question.status == "failed" and not passed:
        lines.append(question.feedback)
    status, mistake = ("passed", "") if passed else ("failed", question.mistake)
    return question.model_copy(
        update={"score": row.score, "status": status, "feedback": "\n".join(lines), "mistake": mistake}
    )
