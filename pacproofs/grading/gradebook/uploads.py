"""What the files for Canvas, Moodle and PrairieLearn have in common."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import Field

from pacproofs.errors import InputError
from pacproofs.grading.gradebook.sheets import Sheet, read_numbers, score_text
from pacproofs.grading.marks import Graded, Origin, Platform
from pacproofs.report import Record


class Student(NamedTuple):
    graded: Graded
    origin: Origin


class Worksheet(Record):
    """The platform's own sheet, which tells what it held when that was exported."""

    platform: Platform
    sheet: Sheet
    maximum: float
    title: str = ""  # on Canvas, that of the assignment to which its column belongs
    is_remembered: bool = Field(default=False, exclude=True)  # from an earlier run, and not passed to this one
    # No earlier run had it. Otherwise a row that gets no mark is left out, since it could undo a later grade.
    is_fresh: bool = Field(default=False, exclude=True)


@dataclass
class Upload:
    """The files for one platform, with what the instructor should do and know."""

    files: dict[str, bytes] = field(default_factory=dict)
    steps: dict[str, str] = field(default_factory=dict)  # what to do with each
    notices: list[str] = field(default_factory=list)

    def add(self, name: str, content: bytes, step: str) -> None:
        self.files[name], self.steps[name] = content, step

    def note_replacement(self, who: str, before: str, after: str) -> None:
        """Give notice if a cell's grade changes. The platforms export two decimals, so a smaller difference is none."""
        new = float(after.replace(",", "."))
        is_same = any(abs(old - new) < 0.00501 for old in read_numbers(before))
        if before.strip() and not is_same:
            self.notices.append(f"{who}: the worksheet's {before.strip()} is replaced by {after}.")

    def name_the_absent(self, grades: Iterable[Graded]) -> None:
        if names := ", ".join(f"{graded.name} ({graded.id})" for graded in grades):
            self.notices.append(
                f"The worksheet has no row for: {names}. Pass a newer one, or enter their marks yourself."
            )

    def note_worksheet(self, worksheet: Worksheet, points: float) -> None:
        if worksheet.is_remembered:
            self.notices.append(
                f"The worksheet is that of an earlier run. If grades were changed on {worksheet.platform.title()} "
                "since, export it again and pass it with --worksheet."
            )
        if worksheet.maximum != points:
            self.notices.append(
                f"The worksheet is out of {worksheet.maximum:g}, so the marks out of {points:g} were scaled to it."
            )


def read_maximum(typed: str, heading: str, points: float) -> float:
    """Read the worksheet's maximum grade. Of two readings, one that is the assignment's own `points` is right."""
    numbers = read_numbers(typed)
    if points in numbers:
        return points
    if len(numbers) > 1:
        raise InputError(
            f"its {heading}, '{typed}', may be {numbers[0]:g} or {numbers[1]:g}",
            "write it with two decimals",
            code="ambiguous-number",
        )
    if not numbers or numbers[0] == 0:
        raise InputError(
            f"its {heading} is '{typed}', to which no mark can be scaled",
            "give the assignment its points on the platform, and export the sheet again",
            code="bad-worksheet",
        )
    return numbers[0]


def scaled_score(graded: Graded, out_of: float, decimal_mark: str = ".") -> str:
    return score_text(graded.score * out_of / graded.points, decimal_mark)
