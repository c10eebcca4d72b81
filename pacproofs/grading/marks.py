"""Marks, as they are printed and stored."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal, NamedTuple

from pydantic import Field

from pacproofs.report import Record

Status = Literal["passed", "failed", "review"]
Platform = Literal["canvas", "moodle", "prairielearn"]
MOST_FEEDBACK_CHARACTERS = 4000
MOST_REVIEW_CHARACTERS = 30_000  # which is nearly all that a spreadsheet's cell holds
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Cause(Enum):
    """Why an answer lacks marks, in those cases where code must act on the reason."""

    NO_ANSWER = auto()
    UNLISTED_PACKAGE = auto()  # its code imports a library that the assignment does not allow


class Finding(NamedTuple):
    """A line of what `check` or `preview` reports."""

    ok: bool
    subject: str
    detail: str = ""
    is_note: bool = False


@dataclass(frozen=True)
class Mark:
    """What one answer earned. Under review, the share is what it has earned for certain."""

    share: float
    feedback: str
    mistake: str = ""  # the same words for everyone who made it. Under review, only one that surely costs marks
    review: bool = False
    cause: Cause | None = None

    def saying(self, *lines: str) -> "Mark":
        """Return the mark with these lines added to its feedback. Empty lines are left out."""
        return replace(self, feedback="\n".join(filter(None, [self.feedback, *lines])))

    def unless(self, doubt: str) -> "Mark":
        """Send a mark that is less than full to review if there is a doubt, so that the doubt costs nothing."""
        if not doubt or self.share >= 1:
            return self
        return replace(for_review(doubt, self.share).saying(self.feedback), cause=self.cause)


def right(feedback: str = "Correct.") -> Mark:
    return Mark(1, feedback)


def wrong(mistake: str, feedback: str) -> Mark:
    return Mark(0, feedback, mistake)


def unanswered(feedback: str) -> Mark:
    return Mark(0, feedback, "no answer", cause=Cause.NO_ANSWER)


def for_review(why: str, share: float = 0) -> Mark:
    """Leave the answer to a person. `why` is a clause that can follow "since", and `share` is already certain."""
    stop = "" if why.endswith("?") else "."
    return Mark(share, f"A person will look at this, since {why}{stop}", review=True)


class QuestionMark(Record):
    id: str
    score: float
    points: float
    status: Status
    feedback: str
    mistake: str = ""

    @classmethod
    def of(cls, name: str, points: float, mark: Mark) -> "QuestionMark":
        """Turn a share of the points into a score, and make the feedback fit to print and to store."""
        status: Status
        if mark.review:
            status = "review"
        elif mark.share == 1:
            status = "passed"
        else:
            status = "failed"
        feedback = UNPRINTABLE.sub("?", mark.feedback)
        limit = MOST_REVIEW_CHARACTERS if mark.review else MOST_FEEDBACK_CHARACTERS
        if len(feedback) > limit:
            feedback = feedback[:limit] + " [cut short]"
        score = points if mark.share == 1 else round(points * mark.share, 4)
        return cls(id=name, score=score, points=points, status=status, feedback=feedback, mistake=mark.mistake)


class Origin(Record):
    """What a platform's download says of a submission."""

    platform: Platform
    prefix: str = ""  # on Canvas, with which a file of feedback must start; on PrairieLearn, the question
    attachment: str = ""  # on Canvas, the student's file under whose name the feedback is shown
    is_anonymous: bool = False
    newness: tuple[int, float, float] = (0, 0, 0)  # its last upload number, and the dates of its files and its zip
    has_true_date: bool = False  # the files' date is the platform's, and not that of unpacking them

    @property
    def upload(self) -> int:
        """The platform's number for the last upload, or 0 if it gives none."""
        return self.newness[0]

    @property
    def dates(self) -> tuple[float, float]:
        """The date of the newest file, and then that of the download."""
        return self.newness[1:]


class Graded(Record):
    """The marks of one submission."""

    name: str
    id: str = ""  # the platform's number for the student
    source: str = ""  # or else where the submission came from
    late: bool = False
    score: float
    points: float
    questions: list[QuestionMark]
    unread: list[str] = Field(default=[])  # files that were not read as code or answers
    problem: str = ""  # with the submission as a whole
    comment: str = ""  # the instructor's, on the whole
    fault: bool = False  # the run failed, so an earlier grade is better than this one
    fault_reason: str = Field(default="", exclude=True)  # which only the run that failed needs, so it is not stored
    unconfirmed: dict[str, str] = Field(default={})  # why each override, by its question, waits for a person

    @property
    def key(self) -> str:
        """The id by which the tables and overrides.csv name this student."""
        return self.id or self.source

    @property
    def needs_review(self) -> bool:
        if self.problem or self.unconfirmed:
            return True
        return any(question.status == "review" for question in self.questions)

    @property
    def not_read(self) -> str:
        return f"Not read as code or answers: {', '.join(self.unread)}." if self.unread else ""

    def text(self) -> str:
        """Write out the feedback that the student reads."""
        lines = [f"{self.name}: {self.score:g} of {self.points:g}" + (", so far" if self.needs_review else "")]
        lines += filter(None, [self.problem, self.comment, self.not_read])
        for question in self.questions:
            lines += ["", f"{question.id}: {question.status}, {question.score:g} of {question.points:g}"]
            lines += [f"  {line}" for line in question.feedback.splitlines()]
        return "\n".join(lines) + "\n"


class Change(Record):
    """A mark that differs from the last run's."""

    name: str
    id: str
    question: str
    before: float | None
    after: float | None


class Grades(Record):
    """The result of one run of `grade`."""

    format: Literal[1] = 1
    submissions: list[Graded]
    saved_in: str | None = None
    changes: list[Change] = Field(default=[])
    notices: list[str] = Field(default=[])  # what the instructor should know about the run as a whole
    to_import: list[str] = Field(default=[])  # what to do with each file that was written for a platform
