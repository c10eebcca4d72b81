"""Grading many submissions, on all cores."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from pacproofs.errors import InputError
from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.gradebook.book import Gradebook
from pacproofs.grading.gradebook.claiming import locked
from pacproofs.grading.gradebook.confirmations import Confirmations
from pacproofs.grading.gradebook.keys import question_digests
from pacproofs.grading.gradebook.overrides import read_overrides
from pacproofs.grading.gradebook.results import Results, Saved, files_digest
from pacproofs.grading.gradebook.settling import settled
from pacproofs.grading.gradebook.worksheets import read_worksheet
from pacproofs.grading.grader import Grader, make_grader
from pacproofs.grading.intake.downloads import find_submissions
from pacproofs.grading.intake.submissions import Submission
from pacproofs.grading.marks import Graded, Grades
from pacproofs.grading.sandbox.parent import Sandbox, scratch_folder
from pacproofs.support.pool import Pool, count_workers

LARGEST_BATCH = 32
SECONDS_FOR_A_BATCH = 0.2


def grade_all(
    folder: Path,
    paths: Sequence[Path],
    *,
    output: Path | None,
    worksheet: Path | None,
    trust: bool,
    jobs: int | None,
    progress: Callable[[int, int], None] | None,
) -> Grades:
    """Grade the submissions at these paths. The grades are saved if there is an `output`, or a platform's download."""
    assignment = read_assignment(folder)
    intake = find_submissions(paths)
    sheet = read_worksheet(worksheet, assignment) if worksheet else None
    platforms = {submission.origin.platform for submission in intake.submissions if submission.origin}
    if sheet and sheet.platform not in platforms:
        cause, cure = f"it is from {sheet.platform.title()}", "grade that platform's download with it"
        raise InputError(cause, cure, code="bad-worksheet").at(file=str(worksheet))
    if output is None and platforms:
        output = assignment.folder / "grades"
    overrides = read_overrides(assignment, output)
    hidden = [path for path in (*paths, output, worksheet) if path]
    grader = make_grader(assignment, hidden, trust=trust)
    submissions, notices = _latest_of_each_student(intake.submissions)
    unread = [(stray, f"{stray} bears no student's name.") for stray in intake.strays] + overrides.unread
    notices += [why for _, why in unread] + overrides.notices
    notices += [f"The package {package} could not be provided: {why}" for package, why in grader.lacking.items()]

    def grade(waiting: Sequence[Submission], keep: Callable[[Submission, Graded], None]) -> None:
        finished = len(submissions) - len(waiting)
        with closing(grade_each(grader, waiting, jobs)) as results:
            for submission, graded in results:
                keep(submission, graded)
                finished += 1
                if progress:
                    progress(finished, len(submissions))

    if output is None:
        unsaved: dict[Submission, Graded] = {}
        grade(submissions, unsaved.__setitem__)
        confirmations = Confirmations(None, overrides, assignment, question_digests(assignment))
        grades = [_with_overrides(submission, unsaved[submission], confirmations) for submission in submissions]
        notices += [doubt for graded in grades for doubt in graded.unconfirmed.values()]
        return Grades(submissions=grades, notices=notices)
    with locked(output):
        # They are read again, since a person may have added to them while this run waited.
        book = Gradebook(output, assignment, read_overrides(assignment, output), sheet, submissions)
        waiting, about_skipped = _still_to_grade(submissions, book.results)
        try:
            grade(waiting, book.results.save)
        finally:
            outcome = book.write(unread)
    return Grades(
        submissions=[outcome.grades[book.results.stem(submission)] for submission in submissions],
        saved_in=str(output),
        changes=outcome.changes,
        notices=notices + about_skipped + outcome.notices,
        to_import=outcome.to_import,
    )


def _with_overrides(submission: Submission, graded: Graded, confirmations: Confirmations) -> Graded:
    """Apply overrides in a run that saves nothing. A row that is known to be for other work is still doubted."""
    rows = confirmations.overrides.of(graded)
    if not rows:
        return graded
    saved = Saved(key="", graded=graded, versions=[files_digest(submission)])
    confirmations.note(saved, confirmations.keys)
    return settled(graded, rows, confirmations.doubts(rows, saved))


def _latest_of_each_student(submissions: Sequence[Submission]) -> tuple[list[Submission], list[str]]:
    """Keep one submission for each student, and give a notice if any had several."""
    by_student: dict[object, list[Submission]] = {}
    for submission in submissions:
        student = (submission.origin.platform, submission.id) if submission.origin else submission
        by_student.setdefault(student, []).append(submission)
    # Of two that are equally new, the one that was named last is kept.
    latest = [max(reversed(versions), key=_newness) for versions in by_student.values()]
    repeated = sum(len(versions) > 1 for versions in by_student.values())
    if repeated:
        return latest, [f"{repeated} students have several submissions here. The latest of each was graded."]
    return latest, []


def _newness(submission: Submission) -> tuple[float, ...]:
    return submission.origin.newness if submission.origin else ()


def _still_to_grade(submissions: Sequence[Submission], results: Results) -> tuple[list[Submission], list[str]]:
    """Pick those with no final grade. There is a notice for each that is passed over as older than its saved one."""
    waiting, notices = [], []
    for submission in submissions:
        if results.is_superseded(submission):
            file = results.folder / f"{results.stem(submission)}.json"
            notices.append(
                f"{submission.name} ({submission.id}): these files are older than those graded, which stand. "
                f"To grade these, delete {file}."
            )
        elif results.is_finished(submission):
            results.note_upload(submission)
        else:
            waiting.append(submission)
    return waiting, notices


def grade_each(
    grader: Grader, submissions: Sequence[Submission], jobs: int | None = None
) -> Generator[tuple[Submission, Graded], None, None]:
    """Yield each submission with its grade, in the order in which they finish."""
    workers = count_workers(jobs, len(submissions))
    if workers == 1:
        for submission in submissions:
            yield submission, grader.grade(submission, has_spare_core=jobs != 1)
        return
    waiting = deque(submissions)
    with scratch_folder() as scratch:  # for what a worker leaves behind when it is stopped
        grader = replace(grader, sandbox=replace(grader.sandbox, scratch=scratch))
        while waiting:
            yield from _until_a_worker_dies(grader, waiting, workers)


def _grader_in_worker(folder: Path, key: str, sandbox: Sandbox) -> Grader:
    assignment = read_assignment(folder)
    if assignment.key != key:
        cause = "it was changed while it was being graded"
        raise InputError(cause, "run the command again", code="changed-meanwhile").at(file=str(folder))
    return Grader(assignment, sandbox)


def _until_a_worker_dies(
    grader: Grader, waiting: deque[Submission], workers: int
) -> Iterator[tuple[Submission, Graded]]:
    """Take submissions from `waiting` and grade them, until there are none or a worker dies.

    If one dies, those that were being graded are tried again alone, so that only the one that killed it is lost.
    """
    running: dict[Future[list[Graded]], list[Submission]] = {}
    make = partial(_grader_in_worker, grader.assignment.folder, grader.assignment.key, grader.sandbox)
    try:
        with Pool(workers, make) as pool:
            while waiting or running:
                while waiting and len(running) < workers:
                    size = _batch_size(len(waiting), workers)
                    future = pool.submit(_grade_for_a_moment, list(islice(waiting, size)))
                    running[future] = [waiting.popleft() for _ in range(size)]
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    grades = future.result()
                    batch = running.pop(future)
                    waiting.extendleft(reversed(batch[len(grades) :]))
                    yield from zip(batch, grades, strict=False)
    except BrokenExecutor:
        suspects = deque(submission for batch in running.values() for submission in batch)
        if workers == 1:
            for submission in suspects:
                yield submission, grader.failed(submission, "the process that was grading it died")
        else:
            while suspects:
                yield from _until_a_worker_dies(grader, suspects, 1)


def _batch_size(waiting: int, workers: int) -> int:
    """Leave enough for the other workers. A lone worker gets one at a time, so that its death has one suspect."""
    if workers == 1:
        return 1
    return max(1, min(LARGEST_BATCH, waiting // (2 * workers)))


def _grade_for_a_moment(grader: Grader, batch: Sequence[Submission]) -> list[Graded]:
    """Grade the first few. Quick ones share a trip to the worker, and a slow one is saved as soon as it is graded."""
    until = time.monotonic() + SECONDS_FOR_A_BATCH
    grades = []
    for submission in batch:
        grades.append(grader.grade(submission))
        if time.monotonic() > until:
            break
    return grades
