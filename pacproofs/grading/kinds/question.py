"""What every kind of question provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from decimal import Decimal
from inspect import cleandoc
from textwrap import wrap
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from pydantic import BeforeValidator, Field

from pacproofs.calculator.values import SHORT_NAMES
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.schema import ClaimTable, Id, Text
from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds.stated import public_claim
from pacproofs.grading.marks import Mark, for_review, right, unanswered
from pacproofs.grading.sandbox.parent import Job, Sandbox
from pacproofs.models import Model
from pacproofs.support.files import Table

MOST_VERSIONS = 6
AS_FLOAT = BeforeValidator(lambda typed: float(typed) if isinstance(typed, Decimal) else typed)
Amount = Annotated[float, AS_FLOAT, Field(gt=0, le=10**6)]
Share = Annotated[float, AS_FLOAT, Field(ge=0, lt=1)]
Sizes = dict[str, Annotated[int, Field(ge=1, le=1000)]]
# Gradescope also has "hidden", with which it still shows the total.
Visibility = Literal["visible", "after_due_date", "after_published"]


class Form(Table):
    """What the starter tells `preview` of a question. No key that decides a mark belongs here."""

    id: Id
    kind: str


class Asked(NamedTuple):
    """A question as students have it."""

    form: Any
    library: Library

    @property
    def is_whole(self) -> bool:
        """Whether it has more than an id and a kind."""
        return type(self.form) is not Form


class QuestionTable(Form):
    points: Amount
    text: Annotated[Text, Field(max_length=20_000)] = ""
    visibility: Visibility | None = None
    wrong: list[Any] = Field(default=[])  # answers, or Python texts, that must lose marks


T = TypeVar("T", bound=QuestionTable)


class Question(ABC, Generic[T]):
    schema: ClassVar[type[QuestionTable]]
    form: ClassVar[type[Form]] = Form
    runs_code: ClassVar[bool] = False
    has_fixed_answer: ClassVar[bool] = False  # which a student could find by trying, if each try were marked
    needs_a_person: ClassVar[bool] = False
    most_for_trivial: ClassVar[float] = 0  # the share that a trivial answer may earn
    cure_for_trivial: ClassVar[str] = ""  # what the instructor should change, if one earns more

    def __init__(self, table: T, library: Library) -> None:
        self.table, self.library = table, library
        self.values: Mapping[str, Rational] = {}  # that the task must state

    @property
    def visibility(self) -> Visibility:
        return self.table.visibility or ("after_published" if self.has_fixed_answer else "visible")

    def task(self) -> list[str]:
        """Its paragraphs, in Markdown."""
        return [*filter(None, [cleandoc(self.table.text), *self.notes()])]

    def with_points(self) -> str:
        task = "\n\n".join(self.task())
        gap = "\n" if task.startswith(("```", ">>>", "- ")) else " "  # code and lists start on a line of their own
        return f"({points_text(self.table.points)}){gap}{task}"

    @abstractmethod
    def notes(self) -> list[str]:
        """What its keys add to its text, and how to answer."""

    @abstractmethod
    def skeleton(self) -> str:
        """The lines that a student fills in."""

    @abstractmethod
    def stub(self) -> str:
        """Its part of the starter: the skeleton, with the task."""

    def public(self) -> dict[str, Any]:
        return self.table.model_dump(include={*self.form.model_fields})

    def stated(self) -> list[Claim]:
        """The claims whose statements students are given."""
        return []

    def public_claims(self) -> list[ClaimTable]:
        """What the starter's form says of those that are not built in."""
        return [public_claim(claim) for claim in self.stated() if not claim.is_built_in]

    def models(self) -> list[Model]:
        """Those that `preview` needs."""
        return [claim.statement.model for claim in self.stated() if claim.statement.model]

    def first_jobs(self, work: Work) -> list[Job]:
        """What `mark_work` will begin by running."""
        return []

    @abstractmethod
    def mark_work(self, work: Work, sandbox: Sandbox) -> Mark:
        """Find its answer among a student's files, and mark it."""

    @abstractmethod
    def mark_example(self, answer: Any, sandbox: Sandbox) -> Mark:
        """Mark an answer from `wrong` or from `trivial_answers`."""

    @abstractmethod
    def faults_in_starter(self, starter: Work) -> Iterator[str]:
        """Where the starter asks for something else than this question does."""

    def own_answer(self) -> Any:
        """The right answer, if the question knows it and so needs no solution."""
        return None

    def trivial_answers(self) -> list[Any]:
        return []

    def best_mark(self) -> Mark:
        """Less than full marks, if it can tell that no answer would earn them."""
        return right()

    def trusted(self) -> list[Claim]:
        """The claims that its marking takes as true."""
        return []


def points_text(points: float) -> str:
    return "1 point" if points == 1 else f"{points:g} points"


def at_values(values: Mapping[str, Rational]) -> list[str]:
    names = {name: f"|{short}|" for name, short in SHORT_NAMES.items()}
    said = ", ".join(f"`{names.get(name, name)} = {exact_text(value)}`" for name, value in values.items())
    return [f"Take {said}."] if said else []


def wrapped(text: str, width: int = 112) -> list[str]:
    """Markdown as the lines of a comment. Long paragraphs are filled anew, and code only loses its fences."""
    blocks = []
    for number, part in enumerate(re.split(r"(?m)^ *```.*$", text)):
        is_code = number % 2 == 1  # between two fences
        for block in [part] if is_code else re.split(r"\n *\n", part):
            lines = [line.rstrip() for line in block.strip("\n").splitlines()]
            is_prose = not is_code and not re.search(r"(?m)^( {4}|>>>|[-*|] |\d+\. )", block)
            if is_prose and any(len(line) > width for line in lines):
                lines = wrap(" ".join(lines), width, break_long_words=False, break_on_hyphens=False)
            if any(lines):
                blocks.append("\n".join(lines))
    return "\n\n".join(blocks).splitlines()


def no_answer(work: Work, where: str) -> Mark:
    if work.unread:
        return for_review(f"the answer may be in a file that is not read: {', '.join(work.unread[:5])}")
    if work.prose:
        return for_review(f"the answer may be in the text of {', '.join([*work.prose][:5])}, where only code is read")
    return unanswered(f"No answer was found {where}.")


def agreed(versions: Mapping[str, Mark], count: int) -> Mark:
    """If there are several answers they must earn the same, or a person decides which counts."""
    marks = list(versions.values())
    if count > len(marks) or len({(mark.share, mark.review) for mark in marks}) > 1:
        least = min(mark.share for mark in marks) if count == len(marks) else 0
        each = [f"In {place}: {mark.feedback[:500]}" for place, mark in versions.items()]
        return for_review(f"it is answered {count} times, and not alike", least).saying(*each)
    return marks[0]
