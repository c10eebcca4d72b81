"""Reading overrides.csv, in which a person settles a review or corrects a mark."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pacproofs.errors import InputError, suggest
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.gradebook.sheets import MOST_SHEET_CHARACTERS, Sheet, quoted_cells, read_numbers, read_sheet
from pacproofs.grading.marks import Graded
from pacproofs.support.files import inside, read_text

FILE = "overrides.csv"
WHOLE = "*"  # in place of a question: the row sets the total
COLUMNS = ("id", "question", "score", "comment", "confirmed")
FROM_REVIEW = ("name", "why")  # the other columns of review.csv, from which a person may have started
CODE = re.compile(r"ok-[0-9a-f]{6}")  # that confirms a row

READABLE = re.compile(r"overrides?(\.(csv|tsv|txt)){1,2}")  # Windows hides an ending, and Notepad adds one
LOOKS_ALIKE = re.compile(r"over+[ _-]?r?id")
NOT_A_SHEET = re.compile(r"^[.~#]|~$|\.(bak|py|toml)$")  # an editor's lock or backup, or a part of the assignment


@dataclass(frozen=True)
class Override:
    line: int
    id: str
    question: str
    score: float | None  # with none, the row only comments
    comment: str
    confirmed: str


@dataclass
class Overrides:
    file: str = FILE
    by_id: dict[str, list[Override]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    unread: list[tuple[str, str]] = field(default_factory=list)  # the files that look like it, each with a notice

    def of(self, graded: Graded) -> list[Override]:
        return [row for name in ids_of(graded) for row in self.by_id.get(name, ())]


def ids_of(graded: Graded) -> list[str]:
    """List the ids by which a row may name this student."""
    return [graded.id] if graded.id else [graded.name, graded.source]


def read_overrides(assignment: Assignment, output: Path | None) -> Overrides:
    """Read the assignment's overrides.csv, and note each file that looks like it but is not read."""
    alike, overrides = _look_alikes(assignment.folder), Overrides()
    path = _choose(alike)
    for other in alike:
        if other != path:
            cure = f"put its rows in {path.name}" if path else f"save it as CSV, under the name {FILE}"
            overrides.unread.append((str(other), f"{other} is not read; {cure}."))
    if output and output.resolve() != assignment.folder.resolve():
        for other in _look_alikes(output):
            cure = f"put its rows in {assignment.folder / FILE}"
            overrides.unread.append((str(other), f"{other} is not read there; {cure}."))
    if path:
        overrides.file = path.name
        points = {WHOLE: assignment.points}
        points |= {question.table.id: question.table.points for question in assignment.questions}
        with inside(str(path)):
            _read_rows(path, points, overrides)
    return overrides


def _look_alikes(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.glob("*") if path.is_file() and not NOT_A_SHEET.search(path.name))
    return [path for path in files if LOOKS_ALIKE.search(path.name.casefold())]


def _choose(paths: list[Path]) -> Path | None:
    exact = [path for path in paths if path.name.casefold() == FILE]
    candidates = exact or [path for path in paths if READABLE.fullmatch(path.name.casefold())]
    if len(candidates) > 1:
        names = " and ".join(path.name for path in candidates)
        error = InputError(f"it has {names}", f"put all their rows in one {FILE}", code="bad-overrides")
        raise error.at(file=str(candidates[0].parent))
    return candidates[0] if candidates else None


def _column_name(heading: str) -> str:
    name = heading.strip().casefold()
    return name.removesuffix("s") if name.removesuffix("s") in COLUMNS else name


def _is_head(row: list[str], following: list[str]) -> bool:
    return {"id", "question", "score"} <= set(map(_column_name, row))


def _read_rows(path: Path, points: dict[str, float], overrides: Overrides) -> None:
    """Add the file's rows to `overrides`. `points` has the most that each question, and the total, can score."""
    sheet = read_sheet(path, _is_head, skip_spaces=True)
    if sheet is None:
        if read_text(path, MOST_SHEET_CHARACTERS).strip():
            cure = "start it with the line id,question,score,comment"
            raise InputError("it has no row of headings", cure, code="bad-overrides")
        return
    names = [_column_name(heading) for heading in sheet.head]
    for name in COLUMNS:
        if names.count(name) > 1:
            raise InputError(f"it has {names.count(name)} columns for the {name}", "keep one", code="bad-overrides")
    for index, name in enumerate(names):
        if name and name not in (*COLUMNS, *FROM_REVIEW) and any(row[index].strip() for row in sheet.rows.values()):
            known = ", ".join(COLUMNS)
            overrides.notices.append(f"{path.name}: the column '{sheet.head[index]}' is not read, only {known}.")
    seen: dict[tuple[str, str], Override] = {}
    quoted = quoted_cells(path) if sheet.delimiter == "," else {}
    for row in _rows(sheet, names, points, quoted):
        earlier = seen.setdefault((row.id, row.question), row)
        if earlier is row:
            overrides.by_id.setdefault(row.id, []).append(row)
        elif (earlier.score, earlier.comment, earlier.confirmed) != (row.score, row.comment, row.confirmed):
            cause = f"lines {earlier.line} and {row.line} both settle {row.question} for {row.id}"
            raise InputError(cause, "keep one", code="bad-overrides")


def _rows(sheet: Sheet, names: list[str], points: dict[str, float], quoted: dict[int, set[int]]) -> Iterator[Override]:
    for line, cells in sheet.above.items():
        if len(cells) >= 3 and any(cell.strip() in points for cell in cells):
            cause, cure = "it stands above the row of headings", "move the headings to the top"
            raise InputError(cause, cure, code="bad-overrides").within(f"line {line}")
    for line, cells in sheet.rows.items():
        with inside(f"line {line}"):
            cells = [cell.strip() for cell in cells]
            if any(cell and (index >= len(names) or not names[index]) for index, cell in enumerate(cells)):
                cure = "put quotes round a cell that holds a comma"
                raise InputError("it has more cells than there are headings", cure, code="bad-overrides")
            if sheet.delimiter == ",":
                _check_decimal_comma(names, cells, quoted[line])
            yield _override(line, points, dict(zip(names, cells, strict=False)))


def _check_decimal_comma(names: list[str], cells: list[str], quoted: set[int]) -> None:
    """Refuse a row such as 1001,q3,2,5, in which the comma after the score may be a decimal mark."""
    index = names.index("score")
    if index + 1 == len(names) or names[index + 1] in ("id", "question"):
        return
    whole, following = cells[index : index + 2]
    decimals = re.match(r"\d+", following)
    if whole.isdecimal() and decimals and index + 1 not in quoted:
        raise InputError(
            f"'{whole},{decimals[0]}' can be read in two ways: as one score, or as a score and the next cell",
            f"write {whole}.{decimals[0]} for the first. For the second, put quotes round the next cell, "
            "or start it with a word",
            code="ambiguous-number",
        )


def _override(line: int, points: dict[str, float], cells: dict[str, str]) -> Override:
    """Check one row, given as its cells by column."""
    student, typed, confirmed = cells["id"], cells["question"], cells.get("confirmed", "")
    near = [name for name in points if name.casefold() == typed.casefold()]
    question = near[0] if len(near) == 1 else typed
    if not student:
        raise InputError("the id is blank", "copy it from review.csv", code="bad-overrides")
    if not question:
        raise InputError("the question is blank", f"name one, or write {WHOLE} to set the total", code="bad-overrides")
    if question not in points:
        raise InputError(f"there is no question '{typed}'", suggest(typed, points), code="unknown-name", name=typed)
    if confirmed and not CODE.fullmatch(confirmed):
        cause = f"'{confirmed}' stands under confirmed, but is no code"
        raise InputError(cause, "copy the code from review.csv", code="bad-overrides")
    # Moodle or a spreadsheet may have dressed up the number.
    student = re.sub(r"^(?:Participant )?(\d+)(?:[.,]0+)?$", r"\1", student.removeprefix("'"))
    comment = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", cells.get("comment", ""))
    return Override(line, student, question, _score(cells["score"], points[question]), comment, confirmed)


def _score(typed: str, most: float) -> float | None:
    if not typed:
        return None
    scores = [number for number in read_numbers(typed) if number <= most]
    if not scores:
        raise InputError(f"the score '{typed}' is not a number from 0 to {most:g}", "correct it", code="bad-overrides")
    if len(scores) > 1:
        cause = f"the score '{typed}' may be {scores[0]:g} or {scores[1]:g}"
        raise InputError(cause, "write it with four decimals", code="ambiguous-number")
    return scores[0]
