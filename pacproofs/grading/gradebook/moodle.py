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
AS_EXPORTED = "pass the grading worksheet as Moodle exported it"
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
    ids = _id_column(sheet)
    rows = {line: row[: len(sheet.head)] for line, row in sheet.rows.items() if PARTICIPANT.fullmatch(row[ids])}
    if not rows:
        raise InputError("it lists no participants", AS_EXPORTED, code="bad-worksheet")
    sheet = Sheet(sheet.head, rows, sheet.delimiter)
    column = _columns(sheet).maximum
    maxima = {read_maximum(row[column], "maximum grade", assignment.points) for row in rows.values()}
    if len(maxima) > 1:
        raise InputError("its rows differ in their maximum grade", AS_EXPORTED, code="bad-worksheet")
    return Worksheet(platform="moodle", sheet=sheet, maximum=maxima.pop())


def _id_column(sheet: Sheet) -> int:
    """In another language, the identifier is taken to be in the first column."""
    return sheet.column("Identifier") or 0


def _marked_on_a_scale() -> InputError:
    cure = "set the grade's type to points in Moodle, and download it again"
    return InputError("it is marked on a scale", cure, code="bad-worksheet")


def _columns(sheet: Sheet) -> Columns:
    if sheet.column("Scale") is not None:
        raise _marked_on_a_scale()
    grade, maximum = sheet.column("Grade"), sheet.column("Maximum Grade")
    if grade is None or sheet.column("Identifier") is None:
        return _translated_columns(sheet)
    if maximum is None:
        cause = "it has no column Maximum Grade, so the marks cannot be scaled"
        raise InputError(cause, "pass it as Moodle exported it", code="bad-worksheet")
    changeable = sheet.column("Grade can be changed")
    return Columns(grade, maximum, [] if changeable is None else [changeable], sheet.column("Feedback comments"))


def _translated_columns(sheet: Sheet) -> Columns:
    """Find the columns by their order, which is the same in every language.

    Before the dates come the grade, the maximum, perhaps a workflow's state, and whether the grade can be changed.
    The maximum is the last of those that has the same number in every row.
    """
    dates = [index for index, heading in enumerate(sheet.head) if DATE_HEADING.search(heading) and index > 3]
    last = len(sheet.head) - 1
    for maximum in reversed(range(3, min(dates, default=len(sheet.head)))):
        cells = {row[maximum].strip() for row in sheet.rows.values()}
        if len(cells) != 1:
            continue
        [cell] = cells
        if "\n" in cell:  # a scale's grades, one on each line
            raise _marked_on_a_scale()
        grade = maximum - 1
        grades = [row[grade] for row in sheet.rows.values() if row[grade].strip()]
        if read_numbers(cell) and all(map(read_numbers, grades)):
            changeable = [index for index in (maximum + 1, maximum + 2) if index <= last]
            comments = last if dates and dates[-1] == last - 1 else None
            return Columns(grade, maximum, changeable, comments)
    cure = f"{AS_EXPORTED}, for a grade of the type points"
    raise InputError("its grades and their maximum were not found", cure, code="bad-worksheet")


def _letters(name: str) -> str:
    """Keep only the letters and digits of a name, since Moodle drops some signs when it makes it a folder's."""
    return re.sub(r"[\W_]", "", html.unescape(name).casefold())


def _group_column(students: list[Student], sheet: Sheet, columns: Columns) -> int | None:
    """Find the column of groups. In another language, it is the one with names from the download that no person has."""
    if sheet.column("Identifier") is not None:
        return sheet.column("Group")
    people = {_letters(row[1]) for row in sheet.rows.values()}
    groups = {_letters(student.graded.name) for student in students} - people
    for index in range(2, columns.grade):
        if any(_letters(row[index]) in groups for row in sheet.rows.values()):
            return index
    return None


def _participants(
    students: list[Student], sheet: Sheet, columns: Columns
) -> list[tuple[str, list[str], Graded | None]]:
    """List each participant's number, with their row and their own grade or their group's."""
    group, ids = _group_column(students, sheet, columns), _id_column(sheet)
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
    """Whether the cells have a word of the name. A folder may have its words in another order, or a user name too."""
    row = _letters("".join(cells))
    words = [word for word in map(_letters, name.split()) if not word.isdigit()]
    return any(word in row for word in words or [_letters(name)])


def upload(
    students: list[Student], assignment: Assignment, worksheet: Worksheet | None, ours: Container[str]
) -> Upload:
    """Fill in the worksheet, and make the zip of feedback.

    `ours` has the digests of the comments that were made here. Any other comment is a person's, and is kept.
    """
    if worksheet is None:
        return Upload(notices=[NEEDS_WORKSHEET])
    sheet = worksheet.sheet
    columns = _columns(sheet)
    participants = _participants(students, sheet, columns)
    agreeing = [_bears_name(row[: columns.grade], graded.name) for _, row, graded in participants if graded]
    if agreeing and not any(agreeing):
        return Upload(notices=[OTHER_NAMES])
    result = Upload()
    rows, feedback = [sheet.head], {}
    for number, row, graded in participants:
        is_locked = any(NO.fullmatch(row[index].strip().casefold()) for index in columns.changeable)
        if graded and is_locked:
            result.notices.append(f"Moodle has locked the grade of {graded.name} ({number}), so that row is unchanged.")
        elif graded:
            name = re.sub(r"[_/]", " ", graded.name)
            feedback[f"{name}_{number}_assignsubmission_file/feedback.txt"] = graded.text().encode()
        if graded and not is_locked and not graded.needs_review:
            decimal_mark = "," if re.search(r",\d+\s*$", row[columns.maximum]) else "."
            score = scaled_score(graded, worksheet.maximum, decimal_mark)
            result.note_replacement(f"{graded.name} ({number})", row[columns.grade], score)
            row[columns.grade] = score
            if columns.comments is not None and not _is_a_persons(row[columns.comments], ours):
                row[columns.comments] = comment(graded.text())
            rows.append(row)
        elif worksheet.is_fresh:
            rows.append(row)
    result.add("moodle.csv", for_platforms(rows, ";" if sheet.delimiter == ";" else ","), IMPORT)
    result.add("moodle-feedback.zip", zipped(feedback), "give it to Upload multiple feedback files in a zip.")
    matched = {graded.id for _, _, graded in participants if graded}
    result.name_the_absent(graded for graded, _ in students if graded.id not in matched)
    result.note_worksheet(worksheet, assignment.points)
    return result


def comment(feedback: str) -> str:
    """Write feedback as the HTML that Moodle shows in its column of comments."""
    return as_text("<p>" + html.escape(feedback.strip()[:20_000]).replace("\n", "<br>") + "</p>")


def comment_digest(text: str) -> str:
    """Digest a comment's words alone, since Moodle's editor rewrites the markup."""
    return digest(_letters(re.sub("<[^>]*>", "", text)))[:16]


def _is_a_persons(text: str, ours: Container[str]) -> bool:
    is_blank = not html.unescape(re.sub(r"(?i)</?(p|br|div|span)\b[^>]*>", "", text)).strip()
    return not is_blank and comment_digest(text) not in ours
