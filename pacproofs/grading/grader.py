"""Grading one submission. Whatever goes wrong costs one question, and a fault of ours costs no marks."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from pacproofs.errors import CutShort, GraderFault, InputError, NoValue
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.intake.submissions import Submission
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds.question import Question
from pacproofs.grading.marks import Graded, Mark, QuestionMark, for_review
from pacproofs.grading.sandbox.choice import choose_runtime, with_packages
from pacproofs.grading.sandbox.parent import Job, Sandbox
from pacproofs.grading.sandbox.runtime import STRICT, Native
from pacproofs.models.loading import running

JUDGING_SECONDS = 60
NOTHING_TO_GRADE = (
    "Nothing that can be graded was found. Hand in .py, .ipynb or .toml files with your own work in them."
)


class _Overtime(BaseException):
    """Marking one answer took too long. It is no Exception, so that no handler on its way can swallow it."""


class Attempt(NamedTuple):
    """The outcome of trying to mark one answer."""

    mark: Mark
    fault: bool = False  # the grader failed, so the mark says nothing of the answer


@dataclass
class Grader:
    assignment: Assignment
    sandbox: Sandbox
    lacking: dict[str, str] = field(default_factory=dict)  # the packages that could not be provided, and why
    deadline: float = inf  # on time.monotonic(), where a platform would discard everything soon after

    def grade(self, submission: Submission, *, has_spare_core: bool = False) -> Graded:
        try:
            work = self.assignment.work(submission.read())
        except InputError as error:
            return self.failed(submission, str(error))
        if has_spare_core:
            attempts = self.mark_on_two_cores(work)
        else:
            attempts = self.mark(work, self.sandbox, self.assignment.questions)
        problem = "" if work.named(".py", ".ipynb", ".toml") else NOTHING_TO_GRADE
        return self.record(submission, attempts, problem, work.unread[:20])

    def mark(self, work: Work, sandbox: Sandbox, questions: Sequence[Question[Any]]) -> list[Attempt]:
        return [self.attempt(partial(question.mark_work, work, sandbox)) for question in questions]

    def mark_on_two_cores(self, work: Work) -> list[Attempt]:
        """Mark the written answers while the student's code is already running."""
        questions = self.assignment.questions
        jobs: list[Job] = []
        with suppress(Exception):  # the question will meet it again, and report it
            for question in questions:
                jobs += question.first_jobs(work)
        written_first = sorted(questions, key=lambda question: question.runs_code)
        with self.sandbox.ahead(jobs) as sandbox:
            attempts = dict(zip(written_first, self.mark(work, sandbox, written_first), strict=True))
        return [attempts[question] for question in questions]

    def attempt(self, mark: Callable[[], Mark]) -> Attempt:
        """Call `mark` under the time limits. Whatever goes wrong in it gives a review, and is not raised."""
        try:
            with _time_limit(self.deadline - time.monotonic()), running(*self.assignment.library.python_models):
                return Attempt(mark())
        except (NoValue, _Overtime):
            return Attempt(for_review("it takes more work to check than the grader allows"))
        except CutShort as error:
            return Attempt(for_review(f"its check was cut short: {error}"))
        except Exception as error:
            cause = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"
            return Attempt(for_review(f"the grader failed on it ({cause[:300]})"), fault=True)

    def failed(self, submission: Submission, why: str) -> Graded:
        """Send every question to review, because the submission as a whole could not be graded."""
        attempt = Attempt(for_review("the submission could not be graded"), fault=True)
        attempts = [attempt] * len(self.assignment.questions)
        return self.record(submission, attempts, f"The submission could not be graded: {why}.")

    def record(
        self, submission: Submission, attempts: Sequence[Attempt], problem: str, unread: Sequence[str] = ()
    ) -> Graded:
        """Put the marks together. There is one attempt for each question, in their order."""
        marks, faults = [], []
        for question, attempt in zip(self.assignment.questions, attempts, strict=True):
            mark = QuestionMark.of(question.table.id, question.table.points, attempt.mark)
            marks.append(mark)
            if attempt.fault:
                faults.append(problem or mark.feedback)
        return Graded(
            name=submission.name,
            id=submission.id,
            source=submission.source,
            late=submission.late,
            score=round(sum(mark.score for mark in marks), 4),
            points=self.assignment.points,
            questions=marks,
            unread=list(unread),
            problem=problem,
            fault=bool(faults),
            fault_reason=faults[0] if faults else "",
        )


def make_grader(
    assignment: Assignment, hidden: Sequence[Path] = (), *, trust: bool = False, on_platform: bool = False
) -> Grader:
    """Make a grader whose sandbox hides the assignment's folder and the `hidden` paths from students' code."""
    table = assignment.table
    if any(question.runs_code for question in assignment.questions):
        runtime, packages = choose_runtime(trust=trust, on_platform=on_platform), table.packages
    else:  # no code will be run, so this machine need not be able to confine any
        runtime, packages = Native(STRICT), None
    sandbox = Sandbox(runtime, (assignment.folder, *hidden), table.seconds, table.megabytes)
    sandbox, lacking = with_packages(sandbox, packages)
    return Grader(assignment, sandbox, lacking)


@contextmanager
def _time_limit(on_the_clock: float) -> Iterator[None]:
    """Raise _Overtime after JUDGING_SECONDS of processor time, or after so many seconds on the clock.

    The checks limit their own work, so the first is only a backstop. The second is a platform's deadline.
    """
    if on_the_clock <= 0:
        raise _Overtime
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    rang = False

    def stop(*_: object) -> None:
        nonlocal rang
        rang = True
        raise _Overtime

    timers = [(signal.SIGPROF, signal.ITIMER_PROF, float(JUDGING_SECONDS))]
    if on_the_clock < inf:
        timers.append((signal.SIGALRM, signal.ITIMER_REAL, on_the_clock))
    before = [signal.signal(number, stop) for number, _, _ in timers]
    try:
        for _, timer, seconds in timers:
            signal.setitimer(timer, seconds, 1)
        yield
    except Exception:
        if rang:  # ctypes wraps whatever interrupts a call of Z3
            raise _Overtime from None
        raise
    finally:
        for (number, timer, _), handler in zip(timers, before, strict=True):
            signal.setitimer(timer, 0)
            signal.signal(number, handler)
