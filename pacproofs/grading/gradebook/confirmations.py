"""What each override was decided on. When that changes, the override waits until a person confirms it."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import Field

from pacproofs.grading.gradebook.keys import digest
from pacproofs.grading.gradebook.overrides import WHOLE, Override, Overrides
from pacproofs.grading.gradebook.records import read_record, write_record
from pacproofs.grading.gradebook.results import Saved
from pacproofs.report import Record


class Decision(Record):
    score: float
    files: str  # the digest of the submission
    key: str  # that of the question, or of them all for a total


class _Decisions(Record):
    students: dict[str, dict[str, Decision]] = Field(default={})  # by the student, and then by the question


class Confirmations:
    def __init__(self, folder: Path, overrides: Overrides, keys: Mapping[str, str]) -> None:
        self.path, self.overrides, self.keys = folder / ".overrides", overrides, keys
        record = read_record(self.path, _Decisions, "delete it, which confirms every override")
        self.decisions = dict(record.students) if record else {}

    def note(self, saved: Saved, keys_seen: Mapping[str, str]) -> None:
        """A new score was decided on this grade, and on the questions as the person last saw them graded."""
        for row in self.overrides.of(saved.graded):
            now = _decision(row, saved, self.keys)
            seen = _decision(row, saved, keys_seen)
            if now is None or seen is None:
                continue
            decisions = self.decisions.setdefault(saved.graded.key, {})
            earlier = decisions.get(row.question)
            if row.confirmed == _code(now):
                decisions[row.question] = now
            elif earlier is None or earlier.score != row.score:
                decisions[row.question] = seen

    def save(self) -> None:
        """Those of rows that are gone stay, or a row could be confirmed by moving the file away for one run."""
        if self.decisions:
            write_record(self.path, _Decisions(students=self.decisions))

    def doubt(self, row: Override, saved: Saved) -> str:
        """Why the row must be confirmed, and how. It is empty if the row stands."""
        now = _decision(row, saved, self.keys)
        earlier = self.decisions.get(saved.graded.key, {}).get(row.question)
        if now is None or earlier is None or earlier == now:
            return ""
        cause = "the student handed in new files" if earlier.files != now.files else "the key or the points changed"
        marks = {question.id: question for question in saved.graded.questions}
        if mark := marks.get(row.question):
            verdict = f"{mark.score:g} of {mark.points:g}: {mark.feedback}"
        else:
            verdict = f"{saved.graded.score:g} of {saved.graded.points:g}."
        return (
            f"{self.overrides.file}, line {row.line}, gave {now.score:g} before {cause}. To keep that, put "
            f"{_code(now)} in its column 'confirmed'. Or change its score, or delete it. The grader gives {verdict}"
        )


def _decision(row: Override, saved: Saved, keys: Mapping[str, str]) -> Decision | None:
    """There is none in a mere comment, or on a grade so old that its files are not known."""
    if row.score is None or not saved.versions:
        return None
    key = digest(dict(keys)) if row.question == WHOLE else keys.get(row.question, "")
    return Decision(score=row.score, files=saved.versions[-1], key=key)


def _code(decision: Decision) -> str:
    """It starts with letters, so that no spreadsheet takes it for a number or a date."""
    return "ok-" + digest([decision.files, decision.key])[:6]
