"""The files beside the saved grades. They are made anew from those, but never over a person's edits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, ValidationError

from pacproofs.grading.assignment import Assignment
from pacproofs.grading.gradebook import canvas, moodle, prairielearn, tables
from pacproofs.grading.gradebook.claiming import (
    Identity,
    check_identity,
    identity_of,
    is_only_retitled,
    record_identity,
)
from pacproofs.grading.gradebook.confirmations import Confirmations
from pacproofs.grading.gradebook.keys import question_digests
from pacproofs.grading.gradebook.overrides import FILE, WHOLE, Overrides, ids_of
from pacproofs.grading.gradebook.records import write_record
from pacproofs.grading.gradebook.results import Results
from pacproofs.grading.gradebook.settling import settled
from pacproofs.grading.gradebook.uploads import Student, Upload, Worksheet
from pacproofs.grading.gradebook.worksheets import remember_worksheet, worksheets_for
from pacproofs.grading.intake.submissions import Submission
from pacproofs.grading.marks import Change, Graded, Platform
from pacproofs.grading.writing import write_file
from pacproofs.report import Record

MOST_STUDENTS_NAMED = 10


class _Written(Record):
    """What the last run wrote."""

    digests: dict[str, list[str]] = Field(default={})
    scores: dict[str, dict[str, float]] = Field(default={})
    comments: list[str] = Field(default=[])  # the digests of all that were ever made for Moodle


class Outcome(NamedTuple):
    grades: dict[str, Graded]  # by the name of each one's file
    changes: list[Change]
    notices: list[str]
    to_import: list[str]


class Gradebook:
    """The saved grades of one assignment, with the tables and uploads made from them. Its folder must be `locked`."""

    def __init__(
        self,
        folder: Path,
        assignment: Assignment,
        overrides: Overrides,
        worksheet: Worksheet | None,
        submissions: Sequence[Submission],
    ) -> None:
        self.folder, self.assignment, self.overrides = folder, assignment, overrides
        self.results = Results(folder / "results", assignment)
        self.record = folder / "results" / ".written"
        digests = question_digests(assignment)
        identity = identity_of(assignment, digests, self.results)
        last = check_identity(identity, self.results, submissions)
        is_from_0_2 = last is None and self.record.exists()
        self.worksheets = worksheets_for(folder, worksheet, assignment, is_from_0_2)
        sheet = self.worksheets.get("canvas")
        if last and sheet and sheet.title == last.title and is_only_retitled(last, identity, self.results, submissions):
            self.worksheets["canvas"] = sheet.model_copy(update={"title": identity.title})
        self.confirmations = Confirmations(self.results.folder, overrides, assignment, digests)
        # Nothing was written so far, so a run that is refused leaves the folder as it was.
        self.note_overrides(last)
        self.load_record()
        if is_from_0_2 and "moodle.csv" in self.written.digests:
            files = (folder / "feedback").glob("*.txt")
            self.remember_comments(file.read_text(encoding="utf-8", errors="replace") for file in files)
        for remembered in self.worksheets.values():
            remember_worksheet(folder, remembered)
        record_identity(identity, self.results)

    def note_overrides(self, last: Identity | None) -> None:
        """Tie each new override to the grade that the person saw, before this run replaces that grade."""
        for saved in self.results.saved.values():
            if last:
                keys_seen = last.questions
            elif self.results.is_current(saved) or not saved.assignment:
                keys_seen = self.confirmations.keys
            else:  # the assignment has changed, and no record says how
                keys_seen = {}
            self.confirmations.note(saved, keys_seen)
        self.confirmations.save()

    def load_record(self) -> None:
        """Read what the last run wrote. With no record, a file is unedited if the saved grades give just that file."""
        try:
            self.written = _Written.model_validate_json(self.record.read_bytes())
        except (OSError, ValidationError):
            grades = _in_order({stem: saved.graded for stem, saved in self.results.saved.items()})
            digests = {name: [_digest(content)] for name, content in self.for_people(grades).items()}
            self.remember(_Written(digests=digests, scores=_scores(grades)))

    def remember(self, written: _Written) -> None:
        write_record(self.record, written)
        self.written = written

    def remember_comments(self, feedback: Iterable[str]) -> None:
        comments = {*self.written.comments, *(moodle.comment_digest(moodle.comment(text)) for text in feedback)}
        self.remember(self.written.model_copy(update={"comments": sorted(comments)}))

    def grades(self) -> dict[str, Graded]:
        """Apply the overrides to the saved grades, and return them in order of name, each under its file's stem."""
        counts = self.students_by_id()
        grades = {}
        for stem, saved in self.results.saved.items():
            self.confirmations.note(saved, self.confirmations.keys)
            rows, unconfirmed = [], {}
            for row in self.overrides.of(saved.graded):
                if counts[row.id] > 1:
                    unconfirmed[row.question] = (
                        f"{self.overrides.file}, line {row.line}, is not applied, since {counts[row.id]} students "
                        f"have the id '{row.id}'. Use the id in this row, or give each platform its own assignment."
                    )
                    continue
                rows.append(row)
                if doubt := self.confirmations.doubt(row, saved):
                    unconfirmed[row.question] = doubt
            grades[stem] = settled(self.results.grade(stem), rows, unconfirmed)
        self.confirmations.save()
        return _in_order(grades)

    def students_by_id(self) -> Counter[str]:
        """Count the students who answer to each id."""
        return Counter(name for saved in self.results.saved.values() for name in ids_of(saved.graded))

    def for_people(self, grades: Mapping[str, Graded], unread: Sequence[tuple[str, str]] = ()) -> dict[str, bytes]:
        every = list(grades.values())
        return {
            "grades.csv": tables.grades_table(every, self.assignment.starter.ids),
            "review.csv": tables.review_table(every, unread),
            "mistakes.csv": tables.mistakes_table(every),
            **{f"feedback/{stem}.txt": graded.text().encode(errors="replace") for stem, graded in grades.items()},
        }

    def write(self, unread: Sequence[tuple[str, str]]) -> Outcome:
        """Write the tables, the feedback and the uploads. `unread` has each file that was passed over, and why."""
        grades = self.grades()
        changes = list(self.changes(grades))
        uploads = self.uploads(grades)
        files = {**self.for_people(grades, unread), "changes.csv": tables.changes_table(changes)}
        notices = list(self.notices(grades))
        steps: dict[str, str] = {}
        for upload in uploads:
            files |= upload.files
            steps |= upload.steps
            notices += upload.notices
        written_as = {name: self.unedited_name(name, content) for name, content in files.items()}
        for name, other in written_as.items():
            if other != name:
                notices.append(
                    f"{name} was edited, so it is left as it is. This run's is {other}. Put changes in {FILE}."
                )
        self.replace_files({written_as[name]: content for name, content in files.items()}, _scores(grades))
        return Outcome(grades, changes, notices, [f"{written_as[name]}: {step}" for name, step in steps.items()])

    def replace_files(self, files: Mapping[str, bytes], scores: dict[str, dict[str, float]]) -> None:
        """Write this run's files, and delete the unedited ones of the last run that it no longer makes."""
        # Until all are written, either version of a file counts as ours.
        new = {name: [_digest(content)] for name, content in files.items()}
        old = self.written.digests
        both = {name: [*old.get(name, []), *new.get(name, [])] for name in old | new}
        self.remember(self.written.model_copy(update={"digests": both}))
        for name, content in files.items():
            write_file(self.folder / name, content)
        for name in old.keys() - files.keys():  # it would be out of date
            if not self.is_edited(name) and (self.folder / name).resolve().is_relative_to(self.folder.resolve()):
                (self.folder / name).unlink(missing_ok=True)
        self.remember(self.written.model_copy(update={"digests": new, "scores": scores}))

    def unedited_name(self, name: str, content: bytes) -> str:
        """Choose a name under which writing the content overwrites no person's edits."""
        while self.is_edited(name, content):
            stem, _, ending = name.rpartition(".")
            name = f"{stem}-new.{ending}"
        return name

    def is_edited(self, name: str, wanted: bytes = b"") -> bool:
        """Whether the file is there, and is neither as a run wrote it nor as it is now wanted."""
        path = self.folder / name
        unedited = [*self.written.digests.get(name, []), _digest(wanted)]
        return path.exists() and _digest(path.read_bytes()) not in unedited

    def uploads(self, grades: Mapping[str, Graded]) -> list[Upload]:
        """Make the files to import, for each platform that any of these students came from."""
        students: dict[Platform, list[Student]] = {"canvas": [], "moodle": [], "prairielearn": []}
        for stem, graded in grades.items():
            if origin := self.results.saved[stem].origin:
                students[origin.platform].append(Student(graded, origin))
        uploads = []
        if students["canvas"]:
            uploads.append(canvas.upload(students["canvas"], self.assignment, self.worksheets.get("canvas")))
        if students["moodle"]:
            self.remember_comments(student.graded.text() for student in students["moodle"])
            worksheet, ours = self.worksheets.get("moodle"), set(self.written.comments)
            uploads.append(moodle.upload(students["moodle"], self.assignment, worksheet, ours))
        if students["prairielearn"]:
            uploads.append(prairielearn.upload(students["prairielearn"]))
        return uploads

    def changes(self, grades: Mapping[str, Graded]) -> Iterator[Change]:
        """Yield each mark that differs from the last run's. A total is listed only if no question explains it."""
        for stem, now in _scores(grades).items():
            graded = grades[stem]
            before = self.written.scores.get(stem, now)
            changed = [name for name in now | before if before.get(name) != now.get(name)]
            changed_questions = [name for name in changed if name != WHOLE]
            for name in changed_questions or changed:
                yield Change(
                    name=graded.name, id=graded.key, question=name, before=before.get(name), after=now.get(name)
                )

    def notices(self, grades: Mapping[str, Graded]) -> Iterator[str]:
        """Yield what the instructor should know of the overrides, of stale grades, and of stray files."""
        counts, file = self.students_by_id(), self.overrides.file
        for name, rows in self.overrides.by_id.items():
            if counts[name] != 1:
                for row in rows:
                    count = counts[name] or "no"
                    yield f"{file}, line {row.line}: {count} students have the id '{name}'. See grades.csv."
        if waiting := [graded for graded in grades.values() if graded.unconfirmed]:
            yield f"These have rows in {file} that wait for you to confirm them: {_names(waiting)}. See review.csv."
        if self.confirmations.notice:
            yield self.confirmations.notice
        stale, outdated = [], []
        for stem, graded in grades.items():
            saved = self.results.saved[stem]
            if not self.results.is_current(saved):
                stale.append(graded)
            elif self.results.is_outdated(saved):
                outdated.append(graded)
        if stale:
            yield f"Grade these again, since the assignment may have changed after they were graded: {_names(stale)}."
        if outdated:
            yield f"Grade these again, since this release of pacproofs may give them other marks: {_names(outdated)}."
        for path in self.results.ignored:
            yield f"{path} is ignored, since it is a copy or no saved grade. You may delete it."


def _names(grades: Sequence[Graded]) -> str:
    names = ", ".join(graded.name for graded in grades[:MOST_STUDENTS_NAMED])
    return names if len(grades) <= MOST_STUDENTS_NAMED else f"{names} and {len(grades) - MOST_STUDENTS_NAMED} more"


def _in_order(grades: Mapping[str, Graded]) -> dict[str, Graded]:
    return dict(sorted(grades.items(), key=lambda item: (item[1].name.casefold(), item[1].id)))


def _scores(grades: Mapping[str, Graded]) -> dict[str, dict[str, float]]:
    """Each student's score on each question, and their total."""
    scores = {}
    for stem, graded in grades.items():
        scores[stem] = {question.id: question.score for question in graded.questions}
        scores[stem][WHOLE] = graded.score
    return scores


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
