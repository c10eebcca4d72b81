"""The sheet of question scores that PrairieLearn imports. It skips a row with neither a score nor feedback."""

from textwrap import indent

from pacproofs.grading.gradebook.sheets import as_text, for_platforms
from pacproofs.grading.gradebook.uploads import Student, Upload, scaled_score

MOST_FEEDBACK_BYTES = 9000  # since its importer allows 10,000 for a row


def upload(students: list[Student]) -> Upload:
    """Make the sheet. PrairieLearn checks each submission's number against the student or team, and the question."""
    is_by_team = not all("@" in student.graded.id for student in students)
    rows = [["group_name" if is_by_team else "uid", "qid", "submission_id", "score_perc", "feedback"]]
    for graded, origin in students:
        row = [as_text(graded.id), as_text(origin.prefix), str(origin.upload)]
        if graded.needs_review:
            rows.append([*row, "", ""])
        else:
            rows.append([*row, scaled_score(graded, 100), _feedback(graded.text())])
    result = Upload()
    result.add("prairielearn.csv", for_platforms(rows), "give it to Upload new question scores.")
    return result


def _feedback(text: str) -> str:
    """Indent the feedback, since it is shown as Markdown, and cut it to fit a row."""
    feedback = "Your marks:\n\n" + indent(text, "    ")
    quoted = feedback.replace('"', '""').encode(errors="replace")  # as it will stand in the sheet
    if len(quoted) <= MOST_FEEDBACK_BYTES:
        return feedback
    return quoted[:MOST_FEEDBACK_BYTES].decode(errors="ignore").replace('""', '"') + " [cut short]"
