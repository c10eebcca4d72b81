"""Marks, as they are printed and stored."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pydantic import Field

from pacproofs.report import Record

Status = Literal["passed", "failed", "review"]
Platform = Literal["canvas", "moodle", "prairielearn"]
MOST_FEEDBACK, MOST_FOR_REVIEW = 4000, 30_000  # the second is nearly all that a spreadsheet's cell holds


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

    def saying(self, *lines: str) -> "Mark":
        return replace(self, feedback="\n".join(filter(None, [self.feedback, *lines])))

    def unless(self, doubt: str) -> "Mark":
        """Marks are not lost while there is a doubt."""
        return for_review(doubt, self.share).saying(self.feedback) if doubt and self.share < 1 else self


def right(feedback: str = "Correct.") -> Mark:
    return Mark(1, feedback)


def wrong(mistake: str, feedback: str) -> Mark:
    return Mark(0, feedback, mistake)


def for_review(why: str, share: float = 0) -> Mark:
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
        status: Status = "review" if mark.review else "passed" if mark.share == 1 else "failed"
        text = re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", mark.feedback)
        most = MOST_FOR_REVIEW if mark.review else MOST_FEEDBACK
        text = text if len(text) <= most else text[:most] + " [cut short]"
        score = points if mark.share == 1 else round(points * mark.share, 4)
        return cls(id=name, score=score, points=points, status=status, feedback=text, mistake=mark.mistake)


class Origin(Record):
    """What a platform's download says of a submission."""

    platform: Platform
    prefix: str = ""  # on Canvas, with which a file of feedback must start; on PrairieLearn, the question
    attachment: str = ""  # on Canvas, the student's file under whose name the feedback is shown
    is_anonymous: bool = False
    newness: tuple[int, float, float] = (0, 0, 0)  # its last upload number, and the dates of its files and its zip
    has_true_date: bool = False  # the files' date is the platform's, and not that of unpacking them


class Graded(Record):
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
    unconfirmed: dict[str, str] = Field(default={})  # why each override, by its question, waits for a person

    @property
    def key(self) -> str:
        """What the tables call its id."""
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
    format: Literal[1] = 1
    submissions: list[Graded]
    saved_in: str | None = None
    changes: list[Change] = Field(default=[])
    notices: list[str] = Field(default=[])  # what the instructor should know about the run as a whole
    to_import: list[str] = Field(default=[])  # what to do with each file that was written for a platform
