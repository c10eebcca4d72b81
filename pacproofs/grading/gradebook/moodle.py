"""The grading worksheet and the zip of feedback that Moodle imports.

A download names a group's folder just as it names a student's, and the two kinds of number overlap. Only the
worksheet tells which they are, so nothing is written without it.
"""

import html
import re
from collections.abc import Container
from typing import NamedTuple

from pacproofs.errors import InputError
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.gradebook.keys import digest
from pacproofs.grading.gradebook.sheets import Sheet, as_text, for_platforms, read_numbers
from pacproofs.grading.gradebook.uploads import Student, Upload, Worksheet, read_maximum, scaled_score
from pacproofs.grading.marks import Graded
from pacproofs.grading.writing import zipped

PARTICIPANT = re.compile(r"\s*[^\d,;\t]+(?P<id>\d+)\s*")  # in any language
DATE_HEADING = re.compile("[(（]")  # only those have brackets
# Under "Grade can be changed".
NO = re.compile(
    "no|nein|non|nee|não|nej|nei|ei|ez|nie|ne|nem|nu|hayır|tidak|không|нет|ні|не|όχι|לא|لا|否|いいえ|아니[오요]"
)
ON_A_SCALE = "it is marked on a scale; set the grade's type to points in Moodle, and download it again"
NEEDS_WORKSHEET = (
    "A Moodle download does not say whether its numbers are those of students or of groups. To get moodle.csv and "
    "moodle-feedback.zip, choose 'Download grading worksheet' on Moodle, and run this again with --worksheet."
)
OTHER_NAMES = (
    "The worksheet has other names than the download for the same numbers, which may be those of groups. So nothing "
    "is written for Moodle. Pass this assignment's grading worksheet as Moodle exported it."
)
IMPORT = (
    "give it to Upload grading worksheet, before the zip. If you have imported anything since you downloaded the "
    "worksheet, tick 'Allow updating records that have been modified more recently in Moodle than in the "
    "spreadsheet', or Moodle skips those rows."
)


class Columns(NamedTuple):
    grade: int
    maximum: int
    changeable: list[int]  # where it may say whether the grade can be changed
    comments: int | None


def is_head(row: list[str], following: list[str]) -> bool:
    is_english = "identifier" in [cell.strip().casefold() for cell in row]
    is_above_participants = bool(following and PARTICIPANT.fullmatch(following[0]))
    return len(row) > 2 and (is_english or is_above_participants)


def read_worksheet(sheet: Sheet, assignment: Assignment) -> Worksheet:
    ids = sheet.column("Identifier") or 0
    rows = {line: row[: len(sheet.head)] for line, row in sheet.rows.items() if PARTICIPANT.fullmatch(row[ids])}
    if not rows:
        raise InputError("it lists no participants; pass the grading worksheet as Moodle exported it")
    sheet = Sheet(sheet.head, rows, sheet.delimiter)
    column = _columns(sheet).maximum
    maxima = {read_maximum(row[column], "maximum grade", assignment.points) for row in rows.values()}
    if len(maxima) > 1:
        raise InputError("its rows differ in their maximum grade; pass the grading worksheet as Moodle exported it")
    return Worksheet(platform="moodle", sheet=sheet, maximum=maxima.pop())


def _columns(sheet: Sheet) -> Columns:
    if sheet.column("Scale") is not None:
        raise InputError(ON_A_SCALE)
    grade, maximum = sheet.column("Grade"), sheet.column("Maximum Grade")
    if grade is None or sheet.column("Identifier") is None:
        return _translated_columns(sheet)
    if maximum is None:
        raise InputError("it has no column Maximum Grade, so the marks cannot be scaled; pass it as Moodle exported it")
    changeable = sheet.column("Grade can be changed")
    return Columns(grade, maximum, [] if changeable is None else [changeable], sheet.column("Feedback comments"))


def _translated_columns(sheet: Sheet) -> Columns:
    """Their order is not translated: the grade, the maximum, perhaps a workflow's state, and whether it is locked."""
    dates = [index for index, heading in enumerate(sheet.head) if DATE_HEADING.search(heading) and index > 3]
    for maximum in reversed(range(3, min(dates, default=len(sheet.head)))):
        cells = {row[maximum].strip() for row in sheet.rows.values()}
        if len(cells) == 1 and "\n" in next(iter(cells)):  # a scale's grades, one on each line
            raise InputError(ON_A_SCALE)
        grades = [row[maximum - 1] for row in sheet.rows.values() if row[maximum - 1].strip()]
        if len(cells) == 1 and read_numbers(cells.pop()) and all(map(read_numbers, grades)):
            last = len(sheet.head) - 1
            comments = last if dates and dates[-1] == last - 1 else None
            return Columns(maximum - 1, maximum, [i for i in (maximum + 1, maximum + 2) if i <= last], comments)
    raise InputError(
        "its grades and their maximum were not found; pass the grading worksheet as Moodle exported it, "
        "for a grade of the type points"
    )


def _letters(name: str) -> str:
    """Moodle drops some signs from a name when it makes it a folder's."""
    return re.sub(r"[\W_]", "", html.unescape(name).casefold())


def _group_column(students: list[Student], sheet: Sheet, columns: Columns) -> int | None:
    if sheet.column("Identifier") is not None:
        return sheet.column("Group")
    names = {_letters(student.graded.name) for student in students} - {_letters(row[1]) for row in sheet.rows.values()}
    return next((i for i in range(2, columns.grade) if any(_letters(r[i]) in names for r in sheet.rows.values())), None)


def _participants(
    students: list[Student], sheet: Sheet, columns: Columns
) -> list[tuple[str, list[str], Graded | None]]:
    """The number of each, with their row and their grade or their group's."""
    group, ids = _group_column(students, sheet, columns), sheet.column("Identifier") or 0
    by_key: dict[str, list[Graded]] = {}
    for graded, _ in students:
        by_key.setdefault(graded.id if group is None else _letters(graded.name), []).append(graded)
    participants = []
    for row in sheet.rows.values():
        number = re.sub(r"\D", "", row[ids])
        grades = by_key.get(number if group is None else _letters(row[group]), [])
        # Of two groups with one name, neither is known to be this one.
        participants.append((number, list(row), grades[0] if len(grades) == 1 else None))
    return participants


def _bears_name(cells: list[str], name: str) -> bool:
    """A word of it is enough, since a folder may have the names in another order, or a user name too."""
    row = _letters("".join(cells))
    words = [word for word in map(_letters, name.split()) if not word.isdigit()]
    return any(word in row for word in words or [_letters(name)])


def upload(
    students: list[Student], assignment: Assignment, worksheet: Worksheet | None, ours: Container[str]
) -> Upload:
    """`ours` has the digests of the comments that were made here. Any other is a person's, and is kept."""
    if worksheet is None:
        return Upload(notices=[NEEDS_WORKSHEET])
    result, sheet = Upload(), worksheet.sheet
    columns = _columns(sheet)
    participants = _participants(students, sheet, columns)
    agreeing = [_bears_name(row[: columns.grade], graded.name) for _, row, graded in participants if graded]
    if agreeing and not any(agreeing):
        return Upload(notices=[OTHER_NAMES])
    rows, feedback, matched = [sheet.head], {}, set()
    for number, row, graded in participants:
        if graded:
            matched.add(graded.id)
        is_locked = any(NO.fullmatch(row[index].strip().casefold()) for index in columns.changeable)
        if graded and is_locked:
            result.notices.append(f"Moodle has locked the grade of {graded.name} ({number}), so that row is unchanged.")
        elif graded:
            folder = f"{re.sub(r'[_/]', ' ', graded.name)}_{number}_assignsubmission_file"
            feedback[f"{folder}/feedback.txt"] = graded.text().encode()
        if graded and not is_locked and not graded.needs_review:
            decimal_mark = "," if re.search(r",\d+\s*$", row[columns.maximum]) else "."
            score = scaled_score(graded, worksheet.maximum, decimal_mark)
            row[columns.grade] = result.fill(f"{graded.name} ({number})", row[columns.grade], score)
            if columns.comments is not None and not _is_a_persons(row[columns.comments], ours):
                row[columns.comments] = comment(graded.text())
        elif not worksheet.is_fresh:
            continue
        rows.append(row)
    result.add("moodle.csv", for_platforms(rows, ";" if sheet.delimiter == ";" else ","), IMPORT)
    result.add("moodle-feedback.zip", zipped(feedback), "give it to Upload multiple feedback files in a zip.")
    result.name_the_absent(graded for graded, _ in students if graded.id not in matched)
    result.note_worksheet(worksheet, assignment.points)
    return result


def comment(feedback: str) -> str:
    """Moodle shows it as HTML."""
    return as_text("<p>" + html.escape(feedback.strip()[:20_000]).replace("\n", "<br>") + "</p>")


def comment_digest(text: str) -> str:
    """Of its words alone, since Moodle's editor rewrites the markup."""
    return digest(_letters(re.sub("<[^>]*>", "", text)))[:16]


def _is_a_persons(text: str, ours: Container[str]) -> bool:
    is_blank = not html.unescape(re.sub(r"(?i)</?(p|br|div|span)\b[^>]*>", "", text)).strip()
    return not is_blank and comment_digest(text) not in ours
