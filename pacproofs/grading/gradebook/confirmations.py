"""What each override was decided on. When that changes, the override waits until a person confirms it.

A folder of grades has its own record. Another lies beside overrides.csv, so that it is copied with that file and
outlives the grades. It is consulted for a row that the folder of grades does not know.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from filelock import FileLock
from pydantic import Field

from pacproofs.errors import InputError
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.gradebook.keys import QuestionDigests, digest
from pacproofs.grading.gradebook.overrides import WHOLE, Override, Overrides
from pacproofs.grading.gradebook.records import read_record, write_record
from pacproofs.grading.gradebook.results import Saved
from pacproofs.report import Record

BESIDE = ".overrides.json"
CURE = "delete it, which confirms every override"
SECONDS_TO_WAIT = 10  # for another run, which holds the lock only while it writes the record


class Decision(Record):
    """A person's score, with the files and the key that they gave it for."""

    score: float
    files: str  # the digest of the submission
    key: str  # that of the question, or of them all for a total
    made_for: str = ""  # the title of the assignment, if that was another


class _Decisions(Record):
    students: dict[str, dict[str, Decision]] = Field(default={})  # by the student, and then by the question


class _Row(Record):
    """A row of overrides.csv, and the assignment as it was when the row last stood."""

    decision: Decision
    comment: str  # its digest
    title: str
    asked: str  # the digest of all the keys and texts


class _Rows(Record):
    rows: dict[str, _Row] = Field(default={})  # by `_name`


class Confirmations:
    def __init__(
        self, folder: Path | None, overrides: Overrides, assignment: Assignment, digests: QuestionDigests
    ) -> None:
        """The folder is that of the saved grades. With none, nothing is saved."""
        self.path = folder / ".overrides" if folder else None
        self.beside = assignment.folder / BESIDE
        self.overrides = overrides
        self.title = assignment.title
        self.keys = digests.keys
        self.asked = digest(digests.asked)
        record = read_record(self.path, _Decisions, CURE) if self.path else None
        self.decisions = dict(record.students) if record else {}
        self.known = self._read_beside()
        self.noted: dict[str, _Row] = {}  # what this run adds to the record beside overrides.csv
        self.notice = ""

    def _read_beside(self) -> dict[str, _Row]:
        record = read_record(self.beside, _Rows, CURE)
        return record.rows if record else {}

    def note(self, saved: Saved, keys_seen: Mapping[str, str]) -> None:
        """Record what each of this student's overrides was decided on, if it is new, changed or just confirmed.

        A new score was decided on this grade, and on `keys_seen`: the questions as the person last saw them graded.
        """
        for row in self.overrides.of(saved.graded):
            now = _decision(row, saved, self.keys)
            seen = _decision(row, saved, keys_seen)
            if now is None or seen is None:
                continue
            decisions = self.decisions.setdefault(saved.graded.key, {})
            earlier, inherited = decisions.get(row.question), self._inherited(row)
            if row.confirmed == _code(now):
                decisions[row.question] = now
            elif earlier is None or earlier.score != row.score:
                decisions[row.question] = inherited or seen
            decision = decisions[row.question]
            if decision == now or inherited is None:
                comment = digest(row.comment)
                self.noted[_name(row)] = _Row(decision=decision, comment=comment, title=self.title, asked=self.asked)

    def _inherited(self, row: Override) -> Decision | None:
        """Look up what this very row was decided on, in a run into any folder and before any copy."""
        known = self.known.get(_name(row))
        if known is None or known.decision.score != row.score or known.comment != digest(row.comment):
            return None
        if known.title != self.title and known.asked != self.asked:
            return known.decision.model_copy(update={"made_for": known.title})
        return known.decision

    def save(self) -> None:
        """Write both records. Decisions on rows that are gone stay, or moving the file away would confirm them all."""
        if self.path is None:
            return
        if self.decisions:
            write_record(self.path, _Decisions(students=self.decisions))
        try:
            self._save_beside()
        except (OSError, InputError):
            self.notice = (
                f"{self.beside} cannot be written, so a copy of this folder would take the rows of "
                f"{self.overrides.file} for its own. Delete them from any copy."
            )

    def _save_beside(self) -> None:
        """Write the record beside overrides.csv. Rows that are gone are dropped, so a copy without them starts anew."""
        present = {_name(row) for rows in self.overrides.by_id.values() for row in rows}

        def updated(rows: dict[str, _Row]) -> dict[str, _Row]:
            return {name: row for name, row in (rows | self.noted).items() if name in present}

        if updated(self.known) == self.known:
            return
        with FileLock(self.beside.with_suffix(".lock"), timeout=SECONDS_TO_WAIT):
            rows = updated(self._read_beside())  # a run into another folder may have added to it
            write_record(self.beside, _Rows(rows=rows))
        self.known = rows

    def doubts(self, rows: Iterable[Override], saved: Saved) -> dict[str, str]:
        """Say why each of these rows that does not stand must be confirmed, by its question."""
        doubts = {}
        for row in rows:
            if doubt := self.doubt(row, saved):
                doubts[row.question] = doubt
        return doubts

    def doubt(self, row: Override, saved: Saved) -> str:
        """Say why the row must be confirmed, and how. It is empty if the row stands."""
        now = _decision(row, saved, self.keys)
        earlier = self.decisions.get(saved.graded.key, {}).get(row.question)
        if now is None or earlier is None or earlier == now:
            return ""
        if earlier.made_for:
            cause = f"for '{earlier.made_for}', which may be another assignment"
        elif earlier.files != now.files:
            cause = "before the student handed in new files"
        else:
            cause = "before the key or the points changed"
        marks = {question.id: question for question in saved.graded.questions}
        if mark := marks.get(row.question):
            verdict = f"{mark.score:g} of {mark.points:g}: {mark.feedback}"
        else:
            verdict = f"{saved.graded.score:g} of {saved.graded.points:g}."
        return (
            f"{self.overrides.file}, line {row.line}, gave {now.score:g} {cause}. To keep that, put "
            f"{_code(now)} in its column 'confirmed'. Or change its score, or delete it. The grader gives {verdict}"
        )


def _decision(row: Override, saved: Saved, keys: Mapping[str, str]) -> Decision | None:
    """The row as a decision on this grade. There is none in a mere comment, or if the grade's files are not known."""
    if row.score is None or not saved.versions:
        return None
    key = digest(dict(keys)) if row.question == WHOLE else keys.get(row.question, "")
    return Decision(score=row.score, files=saved.versions[-1], key=key)


def _name(row: Override) -> str:
    return f"{row.id},{row.question}"


def _code(decision: Decision) -> str:
    """The code that confirms a decision. It starts with letters, so no spreadsheet takes it for a number or a date."""
    return "ok-" + digest([decision.files, decision.key])[:6]
