"""The sheet and the zip of feedback that Canvas imports.

Canvas imports every cell that it is given, and a blank one erases the grade. So no score is ever left blank, and no
other assignment has a column.
"""

import re

from pacproofs.errors import InputError
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.gradebook.attachments import feedback_file
from pacproofs.grading.gradebook.sheets import Sheet, as_text, for_platforms, score_text
from pacproofs.grading.gradebook.uploads import Student, Upload, Worksheet, read_maximum, scaled_score
from pacproofs.grading.writing import zipped

NUMBERED = re.compile(r"(?P<title>.*) \(\d+\)")  # the heading of an assignment's column
# The columns that say who a student is, in the order that Canvas requires. Section follows them.
WHO = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account")
POINTS = "    Points Possible"
KEPT = {"ex": "excused", "n/a": "not open to grading"}
IMPORT = "give it to Import, on Canvas's Grades page."


def is_head(row: list[str], following: list[str]) -> bool:
    cells = {cell.strip().casefold() for cell in row}
    return "id" in cells and ("student" in cells or {"lastname", "firstname"} <= cells)


def read_worksheet(sheet: Sheet, assignment: Assignment) -> Worksheet:
    """Cut the sheet down to the columns that name the student, and then ours. Its first row has the points."""
    column, section = _our_column(sheet, assignment), sheet.column("Section")
    who: dict[str, int] = {}
    for name in WHO:
        index = sheet.column(name)
        if index is not None:
            who[name] = index
    students, others = {}, {}
    for line, row in sheet.rows.items():
        cells = [row[index] for index in who.values()]
        cells += ["" if section is None else row[section], row[column].strip()]
        typed_id = row[who["ID"]].strip()
        if number := re.fullmatch(r"(\d+)([.,]0+)?", typed_id):  # a spreadsheet may have added decimals
            cells[list(who).index("ID")] = number[1]
            students[line] = cells
        elif not typed_id and cells[0].strip():
            others[line] = cells
    line, typed = _points_possible(others, first_student=min(students, default=0))
    maximum = read_maximum(typed, "Points Possible", assignment.points)
    head = [*who, "Section", sheet.head[column].strip()]
    blanks = [""] * len(who)
    rows = {line: [POINTS, *blanks, typed], **students}
    return Worksheet(
        platform="canvas", sheet=Sheet(head, rows, sheet.delimiter), maximum=maximum, title=assignment.title
    )


def _our_column(sheet: Sheet, assignment: Assignment) -> int:
    """Find the one column that has the assignment's title, with or without Canvas's number after it."""
    wanted = assignment.title.casefold()
    ours, numbered = [], []
    for index, cell in enumerate(sheet.head):
        heading = " ".join(cell.split())
        match = NUMBERED.fullmatch(heading)
        if match:
            numbered.append(heading)
        title = match["title"] if match else ""
        if wanted in (heading.casefold(), title.casefold()):
            ours.append(index)
    if len(ours) != 1:
        choices = ", ".join(numbered) or "it has none for an assignment"
        raise InputError(
            f"it has {len(ours) or 'no'} columns called '{assignment.title}'",
            f"set `title` in assignment.toml to one of its headings: {choices}",
            code="bad-worksheet",
        )
    return ours[0]


def _points_possible(rows: dict[int, list[str]], first_student: int) -> tuple[int, str]:
    """Find the line and the cell of Points Possible, among the rows with no ID.

    In another language, it is the row above the students that has a label and nothing else but that cell.
    """
    lines = [line for line, row in rows.items() if row[0].strip().casefold() == POINTS.strip().casefold()]
    if not lines:
        lines = [line for line, row in rows.items() if line < first_student and not "".join(row[1:-1]).strip()]
    if len(lines) != 1:
        raise InputError(
            f"it has {len(lines) or 'no'} rows of Points Possible, so the marks cannot be scaled",
            "pass the sheet as Canvas exported it",
            code="bad-worksheet",
        )
    return lines[0], rows[lines[0]][-1]


def upload(students: list[Student], assignment: Assignment, worksheet: Worksheet | None) -> Upload:
    """Make the sheet of marks, by filling in the worksheet if there is one, and the zip of feedback."""
    result = Upload()
    named = [student for student in students if not student.origin.is_anonymous]
    if len(named) < len(students):
        result.notices.append(
            "Canvas imports no marks for anonymous submissions. Enter them from grades.csv, or post the assignment, "
            "download it again, and grade that into a new --output."
        )
    if worksheet and worksheet.title.casefold() != assignment.title.casefold():
        result.notices.append(
            f"canvas.csv is not written, since the worksheet of an earlier run has the column "
            f"'{worksheet.sheet.head[-1]}', which may not be that of '{assignment.title}'. "
            "Export it again, and pass it with --worksheet."
        )
    elif worksheet:
        step = f"{IMPORT} It fills the column '{worksheet.sheet.head[-1]}'."
        result.add("canvas.csv", _filled(worksheet, named, result), step)
        result.note_worksheet(worksheet, assignment.points)
    elif named:
        final = [student.graded for student in named if not student.graded.needs_review]
        rows = [[as_text(graded.name), graded.id, "", score_text(graded.score)] for graded in final]
        advice = (
            f"Its marks are out of {assignment.points:g}, and replace what Canvas holds. "
            "With --worksheet they are scaled, an EX is kept, and each replaced grade is listed."
        )
        table = for_platforms([["Student", "ID", "Section", as_text(assignment.title)], *rows])
        result.add("canvas.csv", table, f"{IMPORT} {advice}")
    _add_feedback(students, result)
    return result


def _filled(worksheet: Worksheet, students: list[Student], result: Upload) -> bytes:
    """Put each final mark in its row of the worksheet, and add the notices about that to `result`."""
    sheet = worksheet.sheet
    by_id = {student.graded.id: student.graded for student in students}
    id_column = sheet.head.index("ID")
    delimiter, decimal_mark = (";", ",") if sheet.delimiter == ";" else (",", ".")
    points, *body = sheet.rows.values()
    rows = [sheet.head, points]
    for *who, cell in body:
        graded = by_id.get(who[id_column])
        if graded and cell.casefold() in KEPT:
            why = KEPT[cell.casefold()]
            result.notices.append(f"The worksheet has {graded.name} ({graded.id}) as {why}, so that row is unchanged.")
        elif graded and not graded.needs_review:
            score = scaled_score(graded, worksheet.maximum, decimal_mark)
            result.note_replacement(f"{graded.name} ({graded.id})", cell, score)
            cell = score
        elif not cell or not worksheet.is_fresh:
            continue
        rows.append([*map(as_text, who), cell])
    listed = {row[id_column] for row in body}
    result.name_the_absent(graded for graded in by_id.values() if graded.id not in listed)
    return for_platforms(rows, delimiter)


def _add_feedback(students: list[Student], result: Upload) -> None:
    files, lacking = {}, []
    for graded, origin in students:
        file = feedback_file(origin.attachment, graded.text()) if origin.prefix else None
        if file:
            name, content = file
            files[origin.prefix + name] = content
        elif not graded.needs_review:
            lacking.append(f"{graded.name} ({graded.id})")
    step = "give it to Re-Upload Submissions."
    if lacking:
        step += f" These handed in no file whose type can hold feedback, so send theirs yourself: {', '.join(lacking)}."
    result.add("canvas-feedback.zip", zipped(files), step)
