"""The student gives points, and the class must label them in every way."""

from collections import Counter
from contextlib import suppress
from typing import Any

from pydantic import Field

from pacproofs.claims.library import Library
from pacproofs.claims.schema import Text
from pacproofs.core.probability.distribution import Point, point_text
from pacproofs.engine.evaluate.shatter import check_points, missed_labelling
from pacproofs.engine.statement import find_model
from pacproofs.errors import InputError, TooLarge, suggest
from pacproofs.grading.intake.answers import Written
from pacproofs.grading.kinds.question import Asked, Form, QuestionTable, Sizes, at_values
from pacproofs.grading.kinds.typed import only, read_as, single, students_number
from pacproofs.grading.kinds.written import WrittenQuestion
from pacproofs.grading.marks import Mark, for_review, right, wrong
from pacproofs.support.files import inside
from pacproofs.syntax.answers import Nested, read_list

MOST_POINTS, MOST_TYPED_POINTS = 12, 200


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
        listed = _listed(single(listed), dimension)
    if len(listed) > MOST_TYPED_POINTS:
        cause = f"there are more than {MOST_TYPED_POINTS} points"
        raise InputError(cause, "give as many as are asked for", code="too-many")
    points = []
    for number, typed in enumerate(listed, 1):
        with inside(f"point number {number}"):
            coordinates = typed if isinstance(typed, list) else _coordinates(typed, dimension)
            points.append(tuple(students_number(value) for value in coordinates))
            wanted = dimension or len(points[0])
            if len(coordinates) != wanted or not coordinates:
                noun = "coordinate" if wanted == 1 else "coordinates"
                cause = f"it needs {wanted} {noun}, and has {len(coordinates)}"
                raise InputError(cause, "correct it", code="bad-point")
    return points


def _listed(text: str, dimension: int | None) -> list[Nested]:
    """The points of a text. One pair of brackets holds all of them, unless it can be a point itself."""
    name, sign, rest = text.partition("=")
    entries = read_list(rest if sign and name.strip().casefold() == "points" else text)
    match entries:
        case [list(inner)] if dimension == 1 or any(isinstance(entry, list) for entry in inner):
            return inner
    return entries


def _coordinates(typed: Any, dimension: int | None) -> list[Nested]:
    text = single(typed).strip()
    if not isinstance(typed, str):
        return [text]
    entries = read_list(text)
    match entries:
        case [list(inner)]:
            entries = inner
    match entries:
        case [str(bits)] if dimension != 1 and set(bits) <= {"0", "1"}:
            return [*bits]
    return entries


class ShatterQuestion(WrittenQuestion[ShatterTable]):
    schema, form = ShatterTable, ShatterForm
    blank = "points = []"

    def __init__(self, table: ShatterTable, library: Library) -> None:
        super().__init__(table, library)
        self.model, self.values = find_model(table.model, library.models), table.sizes
        for name in table.sizes:
            if name not in self.model.sizes:
                cure = suggest(name, self.model.sizes)
                error = InputError(f"the model has no '{name}'", cure, code="unknown-name", name=name)
                raise error.within("sizes", "sizes", name)
        check_points(self.model, table.sizes, [])
        self.dimension = self.model.domain.width(table.sizes)

    def public(self) -> dict[str, Any]:
        return {**super().public(), "dimension": self.dimension}

    def notes(self) -> list[str]:
        width = self.dimension or 2
        example = "0" + ", 1" * (min(width, 8) - 1) + (", ..." if width > 8 else "")
        how = f"Give {self.table.size} points, each a list of its coordinates: `points = [[{example}], ...]`."
        return [*at_values(self.values), f'{how} Put a fraction in quotes: `"1/3"`.']

    def trivial_answers(self) -> list[Any]:
        """The origin, over and over."""
        return [[[0] * self.dimension] * max(2, self.table.size)] if self.dimension else []

    @classmethod
    def content(cls, written: Written) -> Any:
        """Python's round brackets are not TOML."""
        name, _, rest = written.raw.partition("=")
        if written.problem and name.strip().casefold() == "points":
            with suppress(InputError):
                read_list(rest)
                return " ".join(written.raw.split())
        return super().content(written)

    @classmethod
    def preview(cls, answer: Any, asked: Asked | None) -> str:
        points = _read(answer, asked.form.dimension if asked else None)
        if fault := _miscounted(points, asked.form.size if asked else len(points)):
            raise InputError(fault, "give that many different points", code="wrong-count")
        return f"the points {', '.join(map(point_text, points))}"

    def mark(self, answer: Any) -> Mark:
        points = _read(answer, self.dimension)
        check_points(self.model, self.table.sizes, points)
        listed, shown = only(answer, "points"), ", ".join(map(point_text, points))
        if not isinstance(listed, list):
            return self.counted(points).saying(read_as(single(listed), shown))
        values = [value for point in listed for value in (point if isinstance(point, list) else [point])]
        has_text = any(isinstance(value, str) for value in values)
        return self.counted(points).saying(read_as("", shown) if has_text else "")

    def counted(self, points: list[Point]) -> Mark:
        size = self.table.size
        if fault := _miscounted(points, size):
            # More points that are shattered show more than was asked.
            distinct = [*dict.fromkeys(points)]
            if len(distinct) > MOST_POINTS or (len(distinct) >= size and self.shattered(distinct).share == 1):
                return for_review(fault)
            return wrong("the wrong number of points", f"{fault[0].upper()}{fault[1:]}.")
        return self.shattered(points)

    def shattered(self, points: list[Point]) -> Mark:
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
    return "" if len(points) == size else f"{size} points are asked for, and there are {len(points)}"
