"""A folder of grades serves one run at a time, and one assignment."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import Field

from pacproofs.errors import InputError
from pacproofs.grading.assignment import FILE, Assignment
from pacproofs.grading.gradebook.keys import QuestionDigests
from pacproofs.grading.gradebook.records import read_record, write_record
from pacproofs.grading.gradebook.results import Results
from pacproofs.grading.intake.submissions import Submission, printable
from pacproofs.grading.writing import unwritable
from pacproofs.report import Record

RECORD = ".assignment"
PERMIT = "same-assignment"  # a file by which a person says so, for one run


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder of grades. The system releases the lock however this process ends."""
    if (folder / "grades.csv").exists() and not (folder / "results").is_dir():
        cause = "it holds a grades.csv that was not made here"
        raise InputError(cause, "choose another --output", code="bad-output-folder").at(file=str(folder))
    try:
        (folder / "results").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error, "choose another --output") from None
    lock = FileLock(folder / "results" / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logging.getLogger(__name__).warning("Waiting for another run to finish with %s.", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


class Identity(Record):
    """An assignment, as it was when it was last graded into the folder."""

    title: str
    folder: str
    holds_the_grades: bool  # so that they move, and are copied, with it
    questions: dict[str, str]  # the key of each
    asked: dict[str, str] = Field(default={})  # a digest of the key and the text of each


def identity_of(assignment: Assignment, digests: QuestionDigests, results: Results) -> Identity:
    folder = assignment.folder.resolve()
    return Identity(
        title=assignment.title,
        folder=printable(str(folder)),
        holds_the_grades=results.folder.resolve().is_relative_to(folder),
        questions=digests.keys,
        asked=digests.asked,
    )


def check_identity(now: Identity, results: Results, submissions: Sequence[Submission]) -> Identity | None:
    """Refuse the grades of another assignment. Returns this one as the last run saw it, if that was recorded."""
    output, permit = results.folder.parent, results.folder / PERMIT
    last = read_record(results.folder / RECORD, Identity, "delete it")
    if permit.exists():
        return last
    if last:
        is_ours = _is_same(last, now) and not _is_next_weeks(last, now, results, submissions)
    else:
        is_ours = not results.saved or _fits_the_grades(now, results, submissions)
    if not is_ours:
        other = f"another assignment, '{last.title}' in {last.folder}" if last else "another assignment"
        cure = f"choose another --output. If they are this assignment's after all, make an empty file called {permit}"
        raise InputError(f"it holds the grades of {other}", cure, code="bad-output-folder").at(file=str(output))
    return last


def record_identity(now: Identity, results: Results) -> None:
    write_record(results.folder / RECORD, now)
    (results.folder / PERMIT).unlink(missing_ok=True)


def _is_same(last: Identity, now: Identity) -> bool:
    """Whether this is the assignment of the last run, though it may have been edited, retitled, moved or copied."""
    same_title = last.title == now.title
    shares_ids = bool(last.questions.keys() & now.questions.keys())
    if last.folder == now.folder:
        return same_title or shares_ids
    brought_the_grades = last.holds_the_grades and now.holds_the_grades
    if (Path(last.folder) / FILE).exists():  # so this is at most a copy of it
        return same_title and (brought_the_grades or last.asked == now.asked)
    if _is_mostly_unchanged(last, now):
        return True
    return shares_ids and (same_title or brought_the_grades)


def _is_mostly_unchanged(last: Identity, now: Identity) -> bool:
    unchanged = len(last.asked.items() & now.asked.items())
    return 2 * unchanged >= max(len(last.asked), len(now.asked))


def _is_next_weeks(last: Identity, now: Identity, results: Results, submissions: Sequence[Submission]) -> bool:
    """Whether a new title means a new assignment. The students' files decide, since two may share questions."""
    if last.title == now.title:
        return False
    if last.asked == now.asked:
        return _is_most_work_new(results, submissions)
    same, other = _count_files(results, submissions)
    if same or other:
        return other >= same
    changed = len(now.asked.items() - last.asked.items())
    return bool(results.saved) and 2 * changed >= len(now.asked)


def is_only_retitled(last: Identity, now: Identity, results: Results, submissions: Sequence[Submission]) -> bool:
    return last.title != now.title and last.asked == now.asked and not _is_other_work(results, submissions)


def _fits_the_grades(now: Identity, results: Results, submissions: Sequence[Submission]) -> bool:
    """Whether grades with no record of their assignment, as those of 0.2.0 and before, seem to be this one's."""
    is_unchanged = any(map(results.is_current, results.saved.values()))
    if now.holds_the_grades:
        return is_unchanged or not _is_most_work_new(results, submissions)
    if (results.folder.resolve().parents[1] / FILE).exists():  # they lie in the folder of another
        return False
    has_a_key = not all(question.needs_a_person for question in results.assignment.questions)
    if has_a_key and is_unchanged:
        return True
    ids = {question.id for saved in results.saved.values() for question in saved.graded.questions}
    if 2 * len(ids & now.questions.keys()) < len(ids):
        return False
    return not _is_other_work(results, submissions)


def _is_other_work(results: Results, submissions: Sequence[Submission]) -> bool:
    """Whether every known student hands in other files. After a mere edit, the same ones are graded again."""
    same, other = _count_files(results, submissions)
    return other > 0 and same == 0


def _is_most_work_new(results: Results, submissions: Sequence[Submission]) -> bool:
    """Whether more of the class hand in other files than would hand in again for the same assignment."""
    _, other = _count_files(results, submissions)
    return other > 1 and 2 * other > len(results.saved)


def _count_files(results: Results, submissions: Sequence[Submission]) -> tuple[int, int]:
    """Count the students with a saved grade who hand in the same files here, and those who hand in others."""
    known = [submission for submission in submissions if results.stem(submission) in results.saved]
    other = sum(map(results.has_other_files, known))
    return len(known) - other, other
