"""The files beside the saved grades. They are made anew from those, but never over a person's edits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, ValidationError

from pacproofs.grading.assignment import Assignment
from pacproofs.grading.gradebook import canvas, moodle, prairielearn, tables
from pacproofs.grading.gradebook.claiming import check_identity, identity_of, is_only_retitled, record_identity
from pacproofs.grading.gradebook.confirmations import Confirmations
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

MOST_NAMED = 10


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
    """Open one only in a folder that is `locked`."""

    def __init__(
        self,
        folder: Path,
        assignment: Assignment,
        overrides: Overrides,
        worksheet: Worksheet | None,
        submissions: Sequence[Submission],
    ) -> None:
        self.folder, self.assignment, self.overrides = folder, assignment, overrides
        self.results, self.record = Results(folder / "results", assignment), folder / "results" / ".written"
        identity = identity_of(assignment, self.results)
        last = check_identity(identity, self.results, submissions)
        is_from_0_2 = last is None and self.record.exists()
        self.worksheets = worksheets_for(folder, worksheet, assignment, is_from_0_2)
        sheet = self.worksheets.get("canvas")
        if last and sheet and sheet.title == last.title and is_only_retitled(last, identity, self.results, submissions):
            self.worksheets["canvas"] = sheet.model_copy(update={"title": identity.title})
        self.confirmations = Confirmations(self.results.folder, overrides, assignment)
        # Nothing was written so far, so a run that is refused leaves the folder as it was.
        for saved in self.results.saved.values():
            is_unchanged = self.results.is_current(saved) or not saved.assignment
            keys_then = identity.questions if is_unchanged else {}
            self.confirmations.note(saved, last.questions if last else keys_then)
        self.confirmations.save()
        try:
            self.written = _Written.model_validate_json(self.record.read_bytes())
        except (OSError, ValidationError):
            # With no record, a file is unedited if the saved grades give just that file.
            grades = _in_order({stem: saved.graded for stem, saved in self.results.saved.items()})
            digests = {name: [_digest(content)] for name, content in self.for_people(grades).items()}
            self.remember(_Written(digests=digests, scores=_scores(grades)))
        if is_from_0_2 and "moodle.csv" in self.written.digests:
            files = (folder / "feedback").glob("*.txt")
            self.remember_comments(file.read_text(encoding="utf-8", errors="replace") for file in files)
        for remembered in self.worksheets.values():
            remember_worksheet(folder, remembered)
        record_identity(identity, self.results)

    def remember(self, written: _Written) -> None:
        write_record(self.record, written)
        self.written = written

    def remember_comments(self, feedback: Iterable[str]) -> None:
        comments = {*self.written.comments, *(moodle.comment_digest(moodle.comment(text)) for text in feedback)}
        self.remember(self.written.model_copy(update={"comments": sorted(comments)}))

    def grades(self) -> dict[str, Graded]:
        """With the overrides."""
        bearers, grades = self.bearers(), {}
        for stem, saved in self.results.saved.items():
            self.confirmations.note(saved, self.confirmations.keys)
            rows, unconfirmed = [], {}
            for row in self.overrides.of(saved.graded):
                if bearers[row.id] > 1:
                    unconfirmed[row.question] = (
                        f"{self.overrides.file}, line {row.line}, is not applied, since {bearers[row.id]} students "
                        f"have the id '{row.id}'. Use the id in this row, or give each platform its own assignment."
                    )
                    continue
                rows.append(row)
                if doubt := self.confirmations.doubt(row, saved):
                    unconfirmed[row.question] = doubt
            grades[stem] = settled(self.results.grade(stem), rows, unconfirmed)
        self.confirmations.save()
        return _in_order(grades)

    def bearers(self) -> Counter[str]:
        """How many students answer to each id."""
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
        grades = self.grades()
        changes, uploads = list(self.changes(grades)), self.uploads(grades)
        files = {**self.for_people(grades, unread), "changes.csv": tables.changes_table(changes)}
        notices, steps = list(self.notices(grades)), dict[str, str]()
        for upload in uploads:
            files |= upload.files
            steps |= upload.steps
            notices += upload.notices
        moved = {name: self.unedited_name(name, content) for name, content in files.items()}
        for name, beside in moved.items():
            if beside != name:
                notices.append(
                    f"{name} was edited, so it is left as it is. This run's is {beside}. Put changes in {FILE}."
                )
        self.replace_files({moved[name]: content for name, content in files.items()}, _scores(grades))
        return Outcome(grades, changes, notices, [f"{moved[name]}: {step}" for name, step in steps.items()])

    def replace_files(self, files: Mapping[str, bytes], scores: dict[str, dict[str, float]]) -> None:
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
        while self.is_edited(name, content):
            name = "{}-new.{}".format(*name.rsplit(".", 1))
        return name

    def is_edited(self, name: str, wanted: bytes = b"") -> bool:
        path, ours = self.folder / name, [*self.written.digests.get(name, []), _digest(wanted)]
        return path.exists() and _digest(path.read_bytes()) not in ours

    def uploads(self, grades: Mapping[str, Graded]) -> list[Upload]:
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
        for stem, now in _scores(grades).items():
            before, graded = self.written.scores.get(stem, now), grades[stem]
            changed = [name for name in now | before if before.get(name) != now.get(name)]
            for name in [name for name in changed if name != WHOLE] or changed:
                yield Change(
                    name=graded.name, id=graded.key, question=name, before=before.get(name), after=now.get(name)
                )

    def notices(self, grades: Mapping[str, Graded]) -> Iterator[str]:
        bearers, file = self.bearers(), self.overrides.file
        for name, rows in self.overrides.by_id.items():
            if bearers[name] != 1:
                for row in rows:
                    count = bearers[name] or "no"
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
    names = ", ".join(graded.name for graded in grades[:MOST_NAMED])
    return names if len(grades) <= MOST_NAMED else f"{names} and {len(grades) - MOST_NAMED} more"


def _in_order(grades: Mapping[str, Graded]) -> dict[str, Graded]:
    return dict(sorted(grades.items(), key=lambda item: (item[1].name.casefold(), item[1].id)))


def _scores(grades: Mapping[str, Graded]) -> dict[str, dict[str, float]]:
    return {stem: {**{q.id: q.score for q in g.questions}, WHOLE: g.score} for stem, g in grades.items()}


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
