"""The saved grades. Each is written as it is made, and only a newer submission or a good run replaces it."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from pacproofs.claims.fingerprint import engine_key
from pacproofs.errors import InputError
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.gradebook.keys import key_in_0_2
from pacproofs.grading.gradebook.records import write_record
from pacproofs.grading.gradebook.rules import EDITION, may_mark_otherwise
from pacproofs.grading.intake.submissions import Submission
from pacproofs.grading.marks import Graded, Origin
from pacproofs.report import Record

STALE = "This grade may be for an earlier version of the assignment. Grade this student's files again."
OUTDATED = "Another release of pacproofs made this grade, and this one may differ. Grade this student's files again."
OUR_NAME = re.compile(r"[0-9A-Za-zÀ-ɏ-]+_(\d{1,20}|[0-9a-f]{8})")


class Saved(Record):
    format: Literal[1] = 1
    key: str  # of the submission, the assignment and the engine; empty if it should be graded again
    graded: Graded
    assignment: str = ""  # the key of the one that gave the marks
    edition: int = 0  # of the rules that gave the marks
    origin: Origin | None = None
    versions: list[str] = Field(default=[])  # a digest of each set of files that was handed in, the latest last


class Results:
    """The folder of saved grades. Each student has one file there, which is known by its stem."""

    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self.folder, self.assignment = folder, assignment
        self.saved: dict[str, Saved] = {}
        self.ignored: list[Path] = []  # what a sync tool or the system has left here
        self._stems: dict[str, dict[str, None]] = {}  # by the student's key, which two platforms may share
        self._digests: dict[Submission, str] = {}
        self._keys = {assignment.key, key_in_0_2(assignment)}
        # A copy has a longer name than its original.
        for file in sorted(folder.glob("*.json"), key=lambda file: (len(file.name), file.name)):
            saved = _read(file)
            if saved is None or self._find(saved.graded.key, saved.origin):
                self.ignored.append(file)
            else:
                self._keep(file.stem, saved)

    def _keep(self, stem: str, saved: Saved) -> None:
        self.saved[stem] = saved
        self._stems.setdefault(saved.graded.key, {})[stem] = None

    def _write(self, stem: str, saved: Saved) -> None:
        write_record(self.folder / f"{stem}.json", saved)
        self._keep(stem, saved)

    def _find(self, key: str, origin: Origin | None) -> str | None:
        for stem in self._stems.get(key, ()):
            other = self.saved[stem].origin
            if origin is None or other is None or origin.platform == other.platform:
                return stem
        return None

    def stem(self, submission: Submission) -> str:
        """Name the student's file. They keep it if their name changes. A new one is safe on any file system."""
        if stem := self._find(submission.id or submission.source, submission.origin):
            return stem
        platform = submission.origin.platform if submission.origin else None
        name = re.sub(r"[^0-9A-Za-zÀ-ɏ]+", "-", submission.name).strip("-")[:50] or "student"
        with_id = f"{name}_{submission.id}"
        if re.fullmatch(r"\d{1,20}", submission.id) and with_id not in self.saved:
            return with_id
        unique = sha256(f"{platform}/{submission.id}/{submission.source}".encode()).hexdigest()[:8]
        return f"{name}_{unique}"

    def digest(self, submission: Submission) -> str:
        if submission not in self._digests:
            self._digests[submission] = files_digest(submission)
        return self._digests[submission]

    def key(self, submission: Submission) -> str:
        """Digest all that a grade depends on. While that stays the same, the saved grade stands."""
        clutter = sorted(entry.name for entry in submission.entries if entry.is_clutter)
        parts = (engine_key(), self.assignment.key, submission.late, self.digest(submission), clutter)
        return sha256(ascii(parts).encode()).hexdigest()

    def has_other_files(self, submission: Submission) -> bool:
        saved = self.saved.get(self.stem(submission))
        return bool(saved and saved.versions and saved.versions[-1] != self.digest(submission))

    def is_superseded(self, submission: Submission) -> bool:
        """Whether the saved grade is for newer files than these. Upload numbers decide, or else dates."""
        saved, origin = self.saved.get(self.stem(submission)), submission.origin
        if not (saved and saved.origin and origin and self.has_other_files(submission)):
            return False
        if origin.upload and saved.origin.upload:
            return origin.upload < saved.origin.upload
        digest = self.digest(submission)
        if (
            digest and digest in saved.versions
        ):  # these were replaced once, and unpacking them again makes them no newer
            return not _is_later(origin, saved.origin)
        return origin.dates < saved.origin.dates

    def is_finished(self, submission: Submission) -> bool:
        saved = self.saved.get(self.stem(submission))
        return saved is not None and saved.key == self.key(submission)

    def save(self, submission: Submission, graded: Graded) -> None:
        """Save a new grade. If the run failed and the earlier one did not, the earlier grade stays, and is flagged."""
        stem = self.stem(submission)
        earlier = self.saved.get(stem)
        key = self.key(submission) if self._is_final(graded) else ""
        assignment, edition = self.assignment.key, EDITION
        if graded.fault and earlier and not earlier.graded.fault:
            problem = f"This is an earlier grade; the last run failed. {graded.fault_reason}"
            graded = earlier.graded.model_copy(update={"problem": problem})
            assignment, edition = earlier.assignment, earlier.edition
        origin = submission.origin
        if earlier and not self.has_other_files(submission):
            origin = _latest(earlier.origin, origin)
        digest = self.digest(submission)
        older = [version for version in earlier.versions if version != digest] if earlier else []
        saved = Saved(
            key=key, graded=graded, assignment=assignment, edition=edition, origin=origin, versions=[*older, digest]
        )
        self._write(stem, saved)

    def _is_final(self, graded: Graded) -> bool:
        """A review is not, since its cause may be this machine, unless a person always marks that question."""
        by_hand = {question.table.id for question in self.assignment.questions if question.needs_a_person}
        in_review = {mark.id for mark in graded.questions if mark.status == "review"}
        return in_review <= by_hand and not graded.problem and not graded.fault

    def note_upload(self, submission: Submission) -> None:
        """Record the new number or date of files that were graded already, and have been uploaded again."""
        stem = self.stem(submission)
        saved = self.saved[stem]
        origin = _latest(saved.origin, submission.origin)
        if origin != saved.origin:
            self._write(stem, saved.model_copy(update={"origin": origin}))

    def is_current(self, saved: Saved) -> bool:
        """Whether the assignment is as it was when it gave these marks."""
        return saved.assignment in self._keys

    def is_outdated(self, saved: Saved) -> bool:
        """Whether another release gave these marks, by rules that may give others now."""
        return may_mark_otherwise(self.assignment, saved.edition)

    def grade(self, stem: str) -> Graded:
        """Return a saved grade, flagged for review if the assignment or the rules of marking have changed since."""
        saved = self.saved[stem]
        if saved.graded.problem:
            return saved.graded
        if not self.is_current(saved):
            return saved.graded.model_copy(update={"problem": STALE})
        if self.is_outdated(saved):
            return saved.graded.model_copy(update={"problem": OUTDATED})
        return saved.graded


def files_digest(submission: Submission) -> str:
    try:
        return submission.read().digest
    except InputError:
        return ""


def _is_later(origin: Origin, other: Origin) -> bool:
    if origin.upload != other.upload:
        return origin.upload > other.upload
    return origin.has_true_date and origin.dates[0] > other.dates[0]


def _latest(saved: Origin | None, new: Origin | None) -> Origin | None:
    """Choose between two origins of the same files. Unpacking or copying the files makes them no newer."""
    if saved is None or new is None or _is_later(new, saved):
        return new
    if new.upload == saved.upload:
        return saved.model_copy(update={"prefix": new.prefix, "attachment": new.attachment})
    return saved


def _read(file: Path) -> Saved | None:
    """Read a saved grade, or return None for a file that something else left here."""
    if file.name.startswith("."):
        return None
    try:
        return Saved.model_validate_json(file.read_bytes())
    except ValidationError:
        if not OUR_NAME.fullmatch(file.stem):
            return None
        cure = "delete it, and that student is graded again"
        raise InputError("this is not a saved grade", cure, code="damaged-record").at(file=str(file)) from None
