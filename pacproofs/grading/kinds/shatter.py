"""The student gives points, and the class must label them in every way."""

import re
from collections import Counter
from typing import Any

from pydantic import Field

from pacproofs.calculator.values import read_number
from pacproofs.claims.library import Library
from pacproofs.claims.schema import Text
from pacproofs.core.probability.distribution import Point, point_text
from pacproofs.engine.evaluate.shatter import check_points, missed_labelling
from pacproofs.engine.statement import find_model
from pacproofs.errors import InputError, TooLarge, suggest
from pacproofs.grading.intake.answers import Written
from pacproofs.grading.kinds.question import Asked, Form, QuestionTable, Sizes, at_values
from pacproofs.grading.kinds.typed import only, single
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.models import Model
from pacproofs.support.files import inside

MOST_POINTS, MOST_TYPED = 12, 200
BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


class ShatterForm(Form):
    size: int = Field(ge=1, le=MOST_POINTS)
    dimension: int | None = None


class ShatterTable(QuestionTable):
    model: Text
    size: int = Field(ge=1, le=MOST_POINTS)
    sizes: Sizes = Field(default={})


def _read(answer: Any, dimension: int | None) -> list[Point]:
    """Points may be lists, text such as "(0, 1), (1/2, 0)", bare numbers on the line, or bits such as "011"."""
    listed = only(answer, "points")
    if not isinstance(listed, list):
        text = re.sub(r"(?i)^\s*points\s*=", "", single(listed)).strip().strip("{}")
        listed = BRACKETED.findall(text)
        if re.search(r"[^\s,;()\[\]]", BRACKETED.sub("", text)) or (dimension == 1 and len(listed) == 1):
            listed = re.split("[,;]", text.strip("[]()"))
    if len(listed) > MOST_TYPED:
        raise InputError(f"there are more than {MOST_TYPED} points; give as many as are asked for")
    points = []
    for number, typed in enumerate(listed, 1):
        with inside(f"point number {number}"):
            if not isinstance(typed, list):
                text = single(typed).strip().strip("()[]")
                is_bits = dimension != 1 and isinstance(typed, str) and re.fullmatch("[01]+", text)
                typed = [*text] if is_bits else text.rstrip(", ").split(",")
            points.append(tuple(read_number(single(value)) for value in typed))
            if len(typed) != (wanted := dimension or len(points[0])) or not typed:
                raise InputError(f"it needs {wanted} coordinate{'s' * (wanted != 1)}, and has {len(typed)}; correct it")
    return points


def _dimension(model: Model, sizes: Sizes) -> int | None:
    written = model.concepts.dimension
    return int(written) if written.isdigit() else sizes.get(written)


class ShatterQuestion(WrittenQuestion[ShatterTable]):
    schema, form = ShatterTable, ShatterForm
    blank = "points = []"

    def __init__(self, table: ShatterTable, library: Library) -> None:
        super().__init__(table, library)
        self.model, self.values = find_model(table.model, library.models), table.sizes
        for name in table.sizes.keys() - self.model.sizes.keys():
            raise InputError(f"sizes: the model has no '{name}'; {suggest(name, self.model.sizes)}")
        check_points(self.model, table.sizes, [])
        self.dimension = _dimension(self.model, table.sizes)

    def public(self) -> dict[str, Any]:
        return {**super().public(), "dimension": self.dimension}

    def notes(self) -> list[str]:
        example = ", ".join(["0", *["1"] * ((self.dimension or 2) - 1)][:8]) + ", ..." * ((self.dimension or 2) > 8)
        how = f"Give {self.table.size} points, each a list of its coordinates: `points = [[{example}], ...]`."
        return [*at_values(self.values), f'{how} Put a fraction in quotes: `"1/3"`.']

    def trivial_answers(self) -> list[Any]:
        return [[[0] * self.dimension] * (self.table.size + (self.table.size == 1))] if self.dimension else []

    @classmethod
    def content(cls, written: Written) -> Any:
        """Python's round brackets are not TOML."""
        is_list = written.problem and re.fullmatch(r"(?i)points\s*=[-\d\s.,/()\[\]]+", written.raw)
        return " ".join(written.raw.split()) if is_list else super().content(written)

    @classmethod
    def resembles(cls, answer: Any) -> bool:
        return isinstance(answer, dict) and "points" in map(str.casefold, answer)

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        points = _read(answer, asked and asked.form.dimension)
        if fault := _miscounted(points, asked.form.size if asked else len(points)):
            raise InputError(fault)
        return f"the points {', '.join(map(point_text, points))}"

    def mark(self, answer: Any) -> Mark:
        points, size = _read(answer, self.dimension), self.table.size
        check_points(self.model, self.table.sizes, points)
        if fault := _miscounted(points, size):
            # More points that are shattered show more than was asked.
            distinct = [*dict.fromkeys(points)]
            if len(distinct) > MOST_POINTS or (len(distinct) >= size and self.decide(distinct).share == 1):
                return for_review(fault)
            return wrong("the wrong number of points", f"{fault[0].upper()}{fault[1:]}.")
        return self.decide(points)

    def decide(self, points: list[Point]) -> Mark:
        try:
            missed = missed_labelling(self.model, self.table.sizes, points)
        except TooLarge as error:
            return for_review(str(error))
        if missed is None:
            return right(f"Correct: the class gives all {2 ** len(points)} labellings.")
        labels = [f"  {point_text(x)} the label {label}" for x, label in zip(points, missed, strict=True)]
        first = f"They are not shattered. No member gives the labelling {list(missed)}, that is:"
        return wrong("they are not shattered", "\n".join([first, *labels]))


def _miscounted(points: list[Point], size: int) -> str:
    if repeated := [x for x, count in Counter(points).items() if count > 1]:
        return f"the point {point_text(repeated[0])} is repeated, and no member gives it both labels"
    return f"{size} points are asked for, and there are {len(points)}" * (len(points) != size)
