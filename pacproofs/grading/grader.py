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
from typing import Any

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
NOTHING = "Nothing that can be graded was found. Hand in .py, .ipynb or .toml files with your own work in them."


class _Overtime(BaseException):
    pass


@dataclass
class Grader:
    assignment: Assignment
    sandbox: Sandbox
    lacking: dict[str, str] = field(default_factory=dict)  # the packages that could not be provided, and why
    deadline: float = inf  # on time.monotonic(), where a platform would discard everything soon after

    def grade(self, submission: Submission, *, has_spare_core: bool = False) -> Graded:
        questions = self.assignment.questions
        try:
            work = self.assignment.work(submission.read())
        except InputError as error:
            return self.failed(submission, str(error))
        results = self.mark_on_two_cores(work) if has_spare_core else self.mark(work, self.sandbox, questions)
        problem = "" if work.named(".py", ".ipynb", ".toml") else NOTHING
        fault = any(fault for _, fault in results)
        return self.record(submission, [mark for mark, _ in results], problem, fault, work.unread[:20])

    def mark(self, work: Work, sandbox: Sandbox, questions: Sequence[Question[Any]]) -> list[tuple[Mark, bool]]:
        return [self.attempt(partial(question.mark_work, work, sandbox)) for question in questions]

    def mark_on_two_cores(self, work: Work) -> list[tuple[Mark, bool]]:
        """The code runs while the written answers are marked."""
        questions, jobs = self.assignment.questions, list[Job]()
        with suppress(Exception):  # the question will meet it again, and report it
            jobs += (job for question in questions for job in question.first_jobs(work))
        order = sorted(questions, key=lambda question: question.runs_code)
        with self.sandbox.ahead(jobs) as sandbox:
            marked = dict(zip(order, self.mark(work, sandbox, order), strict=True))
        return [marked[question] for question in questions]

    def attempt(self, mark: Callable[[], Mark]) -> tuple[Mark, bool]:
        """The mark, and whether the grader failed."""
        try:
            with _time_limit(self.deadline - time.monotonic()), running(*self.assignment.library.python_models):
                return mark(), False
        except (NoValue, _Overtime):
            return for_review("it takes more work to check than the grader allows"), False
        except CutShort as error:
            return for_review(f"its check was cut short: {error}"), False
        except Exception as error:
            cause = str(error) if isinstance(error, GraderFault) else f"{type(error).__name__}: {error}"
            return for_review(f"the grader failed on it ({cause[:300]})"), True

    def failed(self, submission: Submission, why: str) -> Graded:
        marks = [for_review("the submission could not be graded")] * len(self.assignment.questions)
        return self.record(submission, marks, f"The submission could not be graded: {why}.", fault=True)

    def record(
        self, submission: Submission, marks: list[Mark], problem: str, fault: bool, unread: Sequence[str] = ()
    ) -> Graded:
        pairs = zip(self.assignment.questions, marks, strict=True)
        questions = [QuestionMark.of(question.table.id, question.table.points, mark) for question, mark in pairs]
        return Graded(
            name=submission.name,
            id=submission.id,
            source=submission.source,
            late=submission.late,
            score=round(sum(question.score for question in questions), 4),
            points=self.assignment.points,
            questions=questions,
            unread=list(unread),
            problem=problem,
            fault=fault,
        )


def make_grader(
    assignment: Assignment, hidden: Sequence[Path] = (), *, trust: bool = False, on_platform: bool = False
) -> Grader:
    table, runs_code = assignment.table, any(question.runs_code for question in assignment.questions)
    runtime = choose_runtime(trust=trust, on_platform=on_platform) if runs_code else Native(STRICT)
    sandbox = Sandbox(runtime, (assignment.folder, *hidden), table.seconds, table.megabytes)
    return Grader(assignment, *with_packages(sandbox, table.packages if runs_code else None))


@contextmanager
def _time_limit(on_the_clock: float) -> Iterator[None]:
    """The checks limit their own work. This is a backstop, in processor time, and a platform's deadline."""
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
    timers += [(signal.SIGALRM, signal.ITIMER_REAL, on_the_clock)] if on_the_clock < inf else []
    before = [signal.signal(number, stop) for number, _, _ in timers]
    try:
        for _, timer, seconds in timers:
            signal.setitimer(timer, seconds, 1)
        yield
    except Exception as error:  # ctypes wraps whatever interrupts a call of Z3
        raise _Overtime if rang else error from None
    finally:
        for (number, timer, _), handler in zip(timers, before, strict=True):
            signal.setitimer(timer, 0)
            signal.signal(number, handler)
