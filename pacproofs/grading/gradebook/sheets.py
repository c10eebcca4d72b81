"""Reading and writing tables that pass through a spreadsheet."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pacproofs.errors import InputError
from pacproofs.support.files import read_text

MOST_SHEET_CHARACTERS = 20_000_000
SEPARATORS = ",;\t"
BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"  # without which Excel does not take a file for UTF-8
# With a mark between the thousands, and perhaps another before the decimals.
GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,'’\s])\d{3}((?P=mark)\d{3})?)((?!(?P=mark))[.,](?P<decimals>\d+))?"
)
CELL = re.compile(r',( *"(?:[^"]|"")*"|[^,]*)')  # as it was typed, with the comma before it


@dataclass(frozen=True)
class Sheet:
    head: list[str]
    rows: dict[int, list[str]]  # by the number of their line; none is shorter than the head
    delimiter: str
    above: dict[int, list[str]] = field(default_factory=dict)  # the rows before the head, such as a title

    def column(self, name: str) -> int | None:
        for index, heading in enumerate(self.head):
            if heading.strip().casefold() == name.casefold():
                return index
        return None


def read_sheet(
    path: Path, is_head: Callable[[list[str], list[str]], bool], *, skip_spaces: bool = False
) -> Sheet | None:
    """Read from the first row that `is_head(row, next row)` accepts, with whichever separator gives such a row."""
    if zipfile.is_zipfile(path):
        cause = "it is a workbook, such as Excel's .xlsx, or a zip"
        raise InputError(cause, "save the sheet as CSV", code="not-csv")
    text = read_text(path, MOST_SHEET_CHARACTERS)
    csv.field_size_limit(max(MOST_SHEET_CHARACTERS, csv.field_size_limit()))
    likeliest = max(SEPARATORS, key=text.count)  # with any other, good quotes look bad
    problem = None
    for delimiter in SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=skip_spaces, strict=True)
        try:
            rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        except csv.Error as error:
            if delimiter == likeliest:
                problem = InputError(f"this is not CSV ({error})", "check its quotes", code="not-csv")
                problem = problem.within(f"line {reader.line_num}")
            continue
        for index, (_, head) in enumerate(rows[:20]):
            below = rows[index + 1 :]
            following = below[0][1] if below else []
            if is_head(head, following):
                body = {line: row + [""] * (len(head) - len(row)) for line, row in below if row != head}
                return Sheet(head, body, delimiter, above=dict(rows[:index]))
    if problem:
        raise problem
    return None


def quoted_cells(path: Path) -> dict[int, set[int]]:
    """Find the columns that stand in quotes in each row of a sheet with commas, by the row's line number."""
    lines = io.StringIO(read_text(path, MOST_SHEET_CHARACTERS)).readlines()
    reader = csv.reader(lines, skipinitialspace=True)
    quoted = {}
    start = 0
    for _ in reader:
        cells = CELL.findall("," + "".join(lines[start : reader.line_num]))
        quoted[reader.line_num] = {index for index, cell in enumerate(cells) if cell.lstrip(" ").startswith('"')}
        start = reader.line_num
    return quoted


def read_numbers(typed: str) -> list[float]:
    """List each number that a cell may mean. 1,5 and 1,000.00 have one reading; 1,000 has two, the smaller first."""
    text, numbers = typed.strip(), []
    if re.fullmatch(r"(\d{1,9}([.,]\d*)?|[.,]\d+)([Ee][+-]?0?\d)?", text):
        numbers.append(float(text.replace(",", ".")))
    if match := GROUPED.fullmatch(text):
        numbers.append(float(match["whole"].replace(match["mark"], "") + "." + (match["decimals"] or "0")))
    return numbers


def score_text(score: float, decimal_mark: str = ".") -> str:
    return f"{score:.4f}".rstrip("0").rstrip(".").replace(".", decimal_mark)


def as_text(value: str) -> str:
    """Put a quote before text that a spreadsheet would run as a formula, even after a semicolon that it splits on."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", " ".join(value.split()))


def for_people(head: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    def cell(value: object) -> object:
        if isinstance(value, str):
            return as_text(value)
        return int(value) if isinstance(value, float) and value.is_integer() else value

    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in (head, *rows):
        writer.writerow([cell(value) for value in row])
    return (BOM + text.getvalue()).encode(errors="replace")


def for_platforms(rows: Iterable[Sequence[str]], delimiter: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(errors="replace")
