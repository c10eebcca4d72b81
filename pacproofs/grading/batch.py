"""Grading many submissions, on all cores."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from pacproofs.errors import InputError
from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.gradebook.book import Gradebook
from pacproofs.grading.gradebook.claiming import locked
from pacproofs.grading.gradebook.confirmations import Confirmations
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
    assignment, found = read_assignment(folder), find_submissions(paths)
    sheet = read_worksheet(worksheet, assignment) if worksheet else None
    platforms = {submission.origin.platform for submission in found.submissions if submission.origin}
    if sheet and sheet.platform not in platforms:
        raise InputError(f"{worksheet}: it is from {sheet.platform.title()}; grade that platform's download with it")
    output = output or (assignment.folder / "grades" if platforms else None)
    overrides = read_overrides(assignment, output)
    grader = make_grader(assignment, [*paths, *filter(None, [output, worksheet])], trust=trust)
    submissions, notices = _latest(found.submissions)
    unread = [(stray, f"{stray} bears no student's name.") for stray in found.strays] + overrides.unread
    notices += [why for _, why in unread] + overrides.notices
    notices += [f"The package {package} could not be provided: {why}" for package, why in grader.lacking.items()]

    def grade(waiting: Sequence[Submission], keep: Callable[[Submission, Graded], None]) -> None:
        with closing(grade_each(grader, waiting, jobs)) as each:
            for count, (submission, graded) in enumerate(each, len(submissions) - len(waiting) + 1):
                keep(submission, graded)
                if progress:
                    progress(count, len(submissions))

    if output is None:
        done: dict[Submission, Graded] = {}
        grade(submissions, done.__setitem__)
        confirmations = Confirmations(None, overrides, assignment)
        grades = [_settled_unsaved(one, done[one], confirmations) for one in submissions]
        notices += [doubt for graded in grades for doubt in graded.unconfirmed.values()]
        return Grades(submissions=grades, notices=notices)
    with locked(output):
        # They are read again, since a person may have added to them while this run waited.
        book = Gradebook(output, assignment, read_overrides(assignment, output), sheet, submissions)
        waiting = [submission for submission in submissions if _is_waiting(submission, book.results, notices)]
        try:
            grade(waiting, book.results.save)
        finally:
            outcome = book.write(unread)
    return Grades(
        submissions=[outcome.grades[book.results.stem(submission)] for submission in submissions],
        saved_in=str(output),
        changes=outcome.changes,
        notices=notices + outcome.notices,
        to_import=outcome.to_import,
    )


def _settled_unsaved(submission: Submission, graded: Graded, confirmations: Confirmations) -> Graded:
    """A run that saves nothing still doubts a row that is known to be for other work."""
    rows = confirmations.overrides.of(graded)
    if not rows:
        return graded
    saved = Saved(key="", graded=graded, versions=[files_digest(submission)])
    confirmations.note(saved, confirmations.keys)
    doubts = {row.question: doubt for row in rows if (doubt := confirmations.doubt(row, saved))}
    return settled(graded, rows, doubts)


def _latest(submissions: Sequence[Submission]) -> tuple[list[Submission], list[str]]:
    """Of a student who has several."""
    versions: dict[object, list[Submission]] = {}
    for submission in submissions:
        student = (submission.origin.platform, submission.id) if submission.origin else submission
        versions.setdefault(student, []).append(submission)
    latest = [max(reversed(every), key=lambda s: s.origin.newness if s.origin else ()) for every in versions.values()]
    if repeated := sum(len(every) > 1 for every in versions.values()):
        return latest, [f"{repeated} students have several submissions here. The latest of each was graded."]
    return latest, []


def _is_waiting(submission: Submission, results: Results, notices: list[str]) -> bool:
    if results.is_superseded(submission):
        who, file = f"{submission.name} ({submission.id})", results.folder / f"{results.stem(submission)}.json"
        notices.append(f"{who}: these files are older than those graded, which stand. To grade these, delete {file}.")
        return False
    if results.is_finished(submission):
        results.note_upload(submission)
        return False
    return True


def grade_each(
    grader: Grader, submissions: Sequence[Submission], jobs: int | None = None
) -> Generator[tuple[Submission, Graded], None, None]:
    """In the order in which they finish."""
    workers = count_workers(jobs, len(submissions))
    if workers == 1:
        yield from ((submission, grader.grade(submission, has_spare_core=jobs != 1)) for submission in submissions)
        return
    waiting = list(reversed(submissions))
    with scratch_folder() as scratch:  # for what a worker leaves behind when it is stopped
        grader = replace(grader, sandbox=replace(grader.sandbox, scratch=scratch))
        while waiting:
            yield from _until_a_worker_dies(grader, waiting, workers)


def _in_worker(folder: Path, key: str, sandbox: Sandbox) -> Grader:
    if (assignment := read_assignment(folder)).key != key:
        raise InputError(f"{folder}: it was changed while it was being graded; run the command again")
    return Grader(assignment, sandbox)


def _until_a_worker_dies(
    grader: Grader, waiting: list[Submission], workers: int
) -> Iterator[tuple[Submission, Graded]]:
    """If one does, those that were being graded are tried again alone, so that only its cause is lost."""
    running: dict[Future[Graded], Submission] = {}
    try:
        with Pool(
            workers, partial(_in_worker, grader.assignment.folder, grader.assignment.key, grader.sandbox)
        ) as pool:
            while waiting or running:
                while waiting and len(running) < workers:
                    future = pool.submit(Grader.grade, waiting[-1])
                    running[future] = waiting.pop()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    graded = future.result()
                    yield running.pop(future), graded
    except BrokenExecutor:
        for submission in running.values():
            if workers == 1:
                yield submission, grader.failed(submission, "the process that was grading it died")
            else:
                yield from _until_a_worker_dies(grader, [submission], 1)
