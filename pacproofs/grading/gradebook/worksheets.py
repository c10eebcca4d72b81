"""The sheet that --worksheet names. A folder of grades remembers it for later runs."""

from dataclasses import replace
from pathlib import Path

from pacproofs.errors import InputError
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.gradebook import canvas, moodle
from pacproofs.grading.gradebook.records import read_record, write_record
from pacproofs.grading.gradebook.sheets import read_sheet
from pacproofs.grading.gradebook.uploads import Worksheet
from pacproofs.grading.marks import Platform
from pacproofs.support.files import inside

PLATFORMS: tuple[Platform, ...] = ("canvas", "moodle")


def read_worksheet(path: Path, assignment: Assignment) -> Worksheet:
    with inside(str(path)):
        if sheet := read_sheet(path, canvas.is_head):
            return canvas.read_worksheet(sheet, assignment)
        if sheet := read_sheet(path, moodle.is_head):
            return moodle.read_worksheet(sheet, assignment)
        cause = "this is neither Canvas's gradebook nor Moodle's grading worksheet"
        raise InputError(cause, "export one of those as CSV", code="bad-worksheet")


def _record(folder: Path, platform: Platform) -> Path:
    return folder / "results" / f".{platform}-worksheet"


def remember_worksheet(folder: Path, worksheet: Worksheet) -> None:
    write_record(_record(folder, worksheet.platform), worksheet)


def worksheets_for(
    folder: Path, given: Worksheet | None, assignment: Assignment, is_from_0_2: bool
) -> dict[Platform, Worksheet]:
    """The one that was given, and those that the folder remembers."""
    worksheets = {}
    for platform in PLATFORMS:
        earlier = read_record(_record(folder, platform), Worksheet, "delete it and pass --worksheet again")
        if given and given.platform == platform:
            is_fresh = earlier is None or earlier.sheet != given.sheet
            worksheets[platform] = given.model_copy(update={"is_fresh": is_fresh})
            continue
        if earlier is None and is_from_0_2:
            earlier = _filled_by_0_2(folder / f"{platform}.csv", assignment)
        if earlier:
            worksheets[platform] = earlier.model_copy(update={"is_remembered": True})
    return worksheets


def _filled_by_0_2(path: Path, assignment: Assignment) -> Worksheet | None:
    """Recover a worksheet from the filled copy that 0.2.0 wrote, since that release did not keep the sheet itself."""
    try:
        sheet = read_sheet(path, canvas.is_head) or read_sheet(path, moodle.is_head)
    except InputError:  # there is none, or a person has made something else of it
        return None
    if sheet is None:
        return None
    has_only_students = all(row[1] for row in sheet.rows.values())
    is_plain_canvas = sheet.head[:-1] == ["Student", "ID", "Section"] and has_only_students
    is_plain_moodle = sheet.head[:4] == ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    if is_plain_canvas or is_plain_moodle:  # it was written with no worksheet
        return None
    try:
        return read_worksheet(path, assignment)
    except InputError as error:
        cure = f"{error.diagnostic.cure}. Or pass the platform's sheet with --worksheet"
        raise InputError.of(replace(error.diagnostic, cure=cure)) from None
