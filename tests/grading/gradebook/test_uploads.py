"""The files for Canvas and Moodle, held to the rules by which those platforms import them."""

import io
import tomllib
import zipfile
from functools import partial

import nbformat
import pytest
from files import download, notebook, rows, table, unzipped, zipped

import pacproofs

grade = partial(pacproofs.grade, jobs=1)
RIGHT, WRONG, UNREADABLE = "m = 176", "m = 175", "m = '<b>lots</b>'"
CANVAS = {"one_11_901_a.toml": RIGHT, "two_LATE_12_902_a.toml": WRONG, "three_13_903_a.toml": UNREADABLE}
MOODLE = {
    "One_21_assignsubmission_file/a.toml": RIGHT,
    ". Two_22_assignsubmission_file_/a.toml": WRONG,
    "=Three_23_assignsubmission_file/a.toml": UNREADABLE,
}
GROUPS = {"Red 1_21_assignsubmission_file/a.toml": RIGHT, "Blue_22_assignsubmission_file/a.toml": WRONG}


@pytest.fixture
def graded(small, tmp_path):
    """The folder of grades and the notices, for a download and perhaps a worksheet."""

    def graded(files, sheet=None):
        if sheet:
            (tmp_path / "sheet.csv").write_text(sheet, encoding="utf-8")
        grades = grade(small, download(tmp_path / "all.zip", files), worksheet=sheet and tmp_path / "sheet.csv")
        assert not sheet or (tmp_path / "sheet.csv").read_text(encoding="utf-8") == sheet
        return small / "grades", "\n".join(grades.notices)

    return graded


def test_canvas_gets_no_blank_score_and_gets_feedback_under_each_students_own_prefix(graded):
    out, _ = graded(CANVAS)
    assert (out / "canvas.csv").read_bytes().splitlines() == [
        b"Student,ID,Section,Week 1",
        b"one,11,,2",
        b"two,12,,0",
    ]
    feedback = unzipped(out / "canvas-feedback.zip")
    assert feedback.keys() == {name.replace("a.toml", "feedback.txt") for name in CANVAS}
    assert "rounded down" in feedback["two_LATE_12_902_feedback.txt"]


def test_anonymous_marks_are_not_offered_to_canvas(graded):
    out, notices = graded({"anon_12345_901_a.toml": RIGHT, "anon_aB3xZ_902_a.toml": WRONG})
    assert ("anonymous" in notices, (out / "canvas.csv").exists()) == (True, False)
    assert unzipped(out / "canvas-feedback.zip").keys() == {
        "anon_12345_901_feedback.txt",
        "anon_aB3xZ_902_feedback.txt",
    }


GRADEBOOK = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Week 10 (7),Week 1 (8),Current Score
    Points Possible,,,,,9.00,10.00,(read only)
"One, A",11,s12,a,S1,7.50,,70
"Three, C",13,s3,c,S1,1.00,3.00,10
"Four, D",14,s11,d,S1,2.00,6.00,20
"""


def cells(out):
    """What an import of canvas.csv would set, by the student's id."""
    return {row["ID"]: row["Week 1 (8)"] for row in table(out / "canvas.csv") if row["ID"]}


def test_canvass_own_gradebook_keeps_only_our_column_and_the_cell_of_an_open_review(graded):
    out, notices = graded(CANVAS, GRADEBOOK + '"Five, E",15,s5,e,S1,2.00,,20\n')
    assert (out / "canvas.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (8)",
        "    Points Possible,,,,,10.00",
        '"One, A",11,s12,a,S1,4',
        '"Three, C",13,s3,c,S1,3.00',
        '"Four, D",14,s11,d,S1,6.00',
    ]
    assert "no row for: two (12)" in notices
    assert "out of 10" in notices
    assert "replaced" not in notices


@pytest.mark.parametrize(("cell", "why"), [("EX", "excused"), ("N/A", "not open to grading")])
def test_an_excused_student_stays_excused(graded, cell, why):
    out, notices = graded(CANVAS, GRADEBOOK.replace("7.50,,", f"7.50,{cell},"))
    assert cells(out)["11"] == cell
    assert f"one (11) as {why}" in notices


@pytest.mark.parametrize(("cell", "is_listed"), [("9.50", True), ("B+", True), ("4.00", False)])
def test_each_grade_that_is_replaced_on_canvas_is_listed(graded, cell, is_listed):
    out, notices = graded(CANVAS, GRADEBOOK.replace("7.50,,", f"7.50,{cell},"))
    assert cells(out)["11"] == "4"
    assert (f"one (11): the worksheet's {cell} is replaced by 4." in notices) == is_listed


def test_the_worksheet_is_remembered_even_under_a_new_title(graded, small, change):
    graded(CANVAS, GRADEBOOK + "Two,12,s2,b,S1,1.00,EX,10\n")
    change(small / "assignment.toml", "Week 1", "Week one")
    out, notices = graded(CANVAS)
    assert cells(out) == {"11": "4", "12": "EX"}
    assert "that of an earlier run" in notices


@pytest.mark.parametrize("again", [GRADEBOOK, None], ids=["passed again", "remembered"])
def test_an_old_cell_does_not_undo_a_mark_that_was_offered_since(graded, again):
    assert cells(graded({"three_13_903_a.toml": RIGHT}, GRADEBOOK)[0])["13"] == "4"
    assert "13" not in cells(graded({"three_13_950_a.toml": UNREADABLE}, again)[0])


@pytest.mark.parametrize("is_passed_again", [True, False])
def test_a_rerun_does_not_undo_a_grade_that_was_entered_on_canvas_for_an_open_review(graded, is_passed_again):
    sheet = GRADEBOOK + "Two,12,s2,b,S1,1.00,EX,10\n"
    assert cells(graded(CANVAS, sheet)[0]) == {"11": "4", "12": "EX", "13": "3.00", "14": "6.00"}
    assert cells(graded(CANVAS, sheet if is_passed_again else None)[0]) == {"11": "4", "12": "EX"}


def test_a_rerun_does_not_undo_a_grade_that_was_entered_on_moodle_for_an_open_review(graded):
    out, _ = graded(MOODLE, ENGLISH + "Participant 23,Three,Submitted,4.50,5.00,-,-,\n")
    assert [row["Grade"] for row in table(out / "moodle.csv")] == ["2", "0", "3.00", "4.50"]
    graded(MOODLE)
    assert [row["Grade"] for row in table(out / "moodle.csv")] == ["2", "0"]


@pytest.mark.parametrize(
    ("label", "maximum", "score"),
    [
        ("Points Possible", '"1,000.00"', "400"),
        ("Points Possible", '"1.000,00"', "400"),
        ("Points Possible", '"1\u202f000,00"', "400"),
        ("Points Possible", '"12,5"', "5"),
        ("Points Possible", "5.000", "2"),
        ("Points Possible", "1.00E+03", "400"),
        ("Mögliche Punkte", "20.00", "8"),
    ],
)
def test_marks_are_scaled_to_points_possible_however_it_is_written(graded, label, maximum, score):
    sheet = GRADEBOOK.replace("10.00", maximum).replace(
        "    Points Possible", f",,,,,Manual Posting,Manual Posting,\n    {label}"
    )
    out, _ = graded(CANVAS, sheet)
    assert cells(out)["11"] == score
    assert [row[0].strip() for row in rows(out / "canvas.csv") if not row[1]] == ["Points Possible"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_sheet_is_read_as_excel_saves_it(small, tmp_path, encoding):
    (sheet := tmp_path / "sheet.csv").write_text(GRADEBOOK[1:].replace("One", "Première"), encoding=encoding)
    grade(small, download(tmp_path / "all.zip", CANVAS), worksheet=sheet)
    assert rows(small / "grades/canvas.csv")[2] == ["Première, A", "11", "s12", "a", "S1", "4"]


def test_a_workbook_is_called_one(run, small, tmp_path):
    workbook = download(tmp_path / "Grades.xlsx", {"xl/workbook.xml": "<workbook/>"})
    result = run("grade", small, download(tmp_path / "all.zip", CANVAS), "--worksheet", workbook)
    assert (result.exit_code, "Grades.xlsx: it is a workbook" in result.stderr) == (2, True)


def test_canvas_feedback_opens_under_the_name_of_the_students_file(run, small, tmp_path):
    files = {
        "one_11_901_hw.ipynb": notebook("x = 1"),
        "two_12_902_hw.zip": zipped({"a.toml": WRONG}),
        "three_13_903_a.toml": WRONG,
        "three_13_904_scan.pdf": "%PDF",
        "four_14_905_scan.pdf": "%PDF",
    }
    (small / "overrides.csv").write_text("id,question,score\n14,*,3")
    said = run("grade", "--jobs=1", small, download(tmp_path / "all.zip", files)).stdout
    with zipfile.ZipFile(small / "grades/canvas-feedback.zip") as archive:
        feedback = {name.split("_")[2]: archive.read(name) for name in archive.namelist()}
    assert feedback.keys() == {"901", "902", "903"}
    opened = nbformat.reads(feedback["901"].decode(), as_version=4)
    nbformat.validate(opened)
    assert "one: 0 of 5" in opened.cells[0].source
    assert "rounded down" in unzipped(io.BytesIO(feedback["902"]))["feedback.txt"]
    assert (tomllib.loads(feedback["903"].decode()), b"rounded down" in feedback["903"]) == ({}, True)
    assert "send theirs yourself: four (14)" in said


def test_the_same_files_under_a_new_upload_number_get_their_feedback_there(graded):
    graded({"one_11_901_a.toml": RIGHT})
    out, _ = graded({"one_11_950_a.toml": RIGHT})
    assert list(unzipped(out / "canvas-feedback.zip")) == ["one_11_950_feedback.txt"]


ENGLISH = """Identifier,Full name,Status,\
Grade,Maximum Grade,Last modified (submission),Last modified (grade),Feedback comments
Participant 21,One,Submitted,,5.00,"Monday, 2 March",-,
Participant 22,. Two,Submitted,1.00,5.00,"Monday, 2 March",-,Come and see me
Participant 29,Nine,No submission,3.00,5.00,-,-,
"""
GERMAN = """ID;Vollständiger Name;Matrikelnummer;Bewertung;Bestwertung;\
Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Kommentar
Teilnehmer/in21;One;7001;;5,00;Montag;-;
Teilnehmer/in22;. Two;7002;1,00;5,00;Montag;-;Bitte melden
Teilnehmer/in29;Nine;7009;3,00;5,00;-;-;
"""


@pytest.mark.parametrize(("sheet", "delimiter"), [(ENGLISH, ","), (GERMAN, ";")])
def test_moodles_own_worksheet_is_filled_in_any_language(graded, tmp_path, sheet, delimiter):
    out, notices = graded(MOODLE, sheet)
    expected, filled = rows(tmp_path / "sheet.csv", delimiter), rows(out / "moodle.csv", delimiter)
    assert "One: 2 of 5" in filled[1][7]
    expected[1][3], expected[1][7], expected[2][3] = "2", filled[1][7], "0"
    assert filled == expected
    assert "no row for: =Three (23)" in notices


@pytest.mark.parametrize(
    "head", ["Identifier,Full name,Group,Grade,Maximum Grade", "ID,Name,Gruppe,Bewertung,Bestwertung"]
)
def test_a_groups_mark_goes_to_its_members_and_not_to_whoever_has_its_number(graded, head):
    members = {21: "Blue", 22: "Green", 31: "Red_1", 32: "Red_1"}
    out, _ = graded(GROUPS, head + "".join(f"\nParticipant {i},N{i},{group},,5.00" for i, group in members.items()))
    assert [row[3] for row in rows(out / "moodle.csv")[1:]] == ["0", "", "2", "2"]
    assert [name.split("_")[1] for name in unzipped(out / "moodle-feedback.zip")] == ["21", "31", "32"]
    before = (out / "moodle-feedback.zip").read_bytes()
    graded(GROUPS)
    assert {row[0]: row[3] for row in rows(out / "moodle.csv")[1:]} == {
        "Participant 21": "0",
        "Participant 31": "2",
        "Participant 32": "2",
    }
    assert (out / "moodle-feedback.zip").read_bytes() == before


@pytest.mark.parametrize("files", [GROUPS, MOODLE, {"Default group_assignsubmission_file/a.toml": RIGHT}])
def test_nothing_is_written_for_moodle_until_its_worksheet_says_whose_the_numbers_are(graded, files):
    out, notices = graded(files)
    assert ("--worksheet" in notices, list(out.glob("moodle*"))) == (True, [])
    assert len(table(out / "grades.csv")) == len(files)


def test_groups_are_not_taken_for_students_if_the_worksheet_has_lost_its_column_of_groups(graded):
    out, notices = graded(GROUPS, ENGLISH)
    assert ("other names than the download" in notices, list(out.glob("moodle*"))) == (True, [])


LOCKABLE = {
    "English": (
        "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade)",
        "Yes",
        "No",
    ),
    "French": (
        "Identifiant,Nom complet,Statut,Note,Note maximale,Modifiable,Dernière modification (note)",
        "Oui",
        "Non",
    ),
}


@pytest.mark.parametrize(("head", "yes", "no"), LOCKABLE.values(), ids=LOCKABLE)
def test_moodle_keeps_a_locked_row_and_an_open_review_and_lists_what_is_replaced(graded, head, yes, no):
    body = [
        f"Participant {who},Sent,4.50,10.00,{word},-"
        for who, word in (("21,One", no), ("22,Two", yes), ("23,Three", yes))
    ]
    out, notices = graded(MOODLE, "\n".join([head, *body]))
    assert [row[3] for row in rows(out / "moodle.csv")[1:]] == ["4.50", "0", "4.50"]
    assert "locked the grade of One (21)" in notices
    assert [line for line in notices.splitlines() if "replaced" in line] == [
        ". Two (22): the worksheet's 4.50 is replaced by 0."
    ]
    assert [name.split("_")[1] for name in unzipped(out / "moodle-feedback.zip")] == ["22", "23"]


def test_moodles_comment_is_renewed_unless_a_person_has_added_to_it(graded):
    files = {"One_21_assignsubmission_file/a.toml": WRONG, "Two_22_assignsubmission_file/a.toml": WRONG}
    out, _ = graded(files, ENGLISH.replace("Come and see me", ""))
    exported = (out / "moodle.csv").read_text().replace("</p>", "</p><p>Well tried.</p>", 1)
    graded({name.replace("a.toml", "b.toml"): RIGHT for name in files}, exported)
    first, second, _ = (row["Feedback comments"] for row in table(out / "moodle.csv"))
    assert (first.endswith("Well tried.</p>"), second.startswith("<p>Two: 2 of 5")) == (True, True)


def test_a_students_text_stays_text_in_moodles_comment(graded, small):
    (small / "overrides.csv").write_text("id,question,score,comment\n21,m,1,<b>lots</b>")
    out, _ = graded(MOODLE, ENGLISH)
    comment = table(out / "moodle.csv")[0]["Feedback comments"]
    assert ("&lt;b&gt;lots" in comment, "<b>" in comment) == (True, False)


def test_the_output_names_the_box_that_a_second_import_into_moodle_needs(run, small, write, tmp_path):
    result = run(
        "grade", "--jobs=1", small, download(tmp_path / "a.zip", MOODLE), "--worksheet", write(ENGLISH, "s.csv")
    )
    assert "tick 'Allow updating records that have been modified more recently" in result.stdout


def test_prairielearn_gets_teams_by_name_and_no_row_that_is_too_long_for_it(graded, small):
    (small / "overrides.csv").write_text("id,question,score,comment\nred,m,2," + "é" * 9000, encoding="utf-8")
    out, _ = graded({"HW1/red_hw_1_501_a.toml": RIGHT, "HW1/blue_hw_1_502_a.toml": UNREADABLE})
    assert [row[:4] for row in rows(out / "prairielearn.csv")] == [
        ["group_name", "qid", "submission_id", "score_perc"],
        ["blue", "hw_1", "502", ""],
        ["red", "hw_1", "501", "40"],
    ]
    assert 9000 < (out / "prairielearn.csv").stat().st_size < 10_000


@pytest.mark.parametrize(
    ("files", "sheet", "message"),
    [
        (CANVAS, GRADEBOOK.replace("Week 1 (8)", "Week 2 (8)"), "no columns called 'Week 1'; set `title`"),
        (CANVAS, GRADEBOOK.replace("10.00", '"1,000"'), "may be 1 or 1000"),
        (CANVAS, GRADEBOOK.replace("10.00", ""), "no mark can be scaled"),
        (CANVAS, GRADEBOOK.replace("10.00", "0.00"), "no mark can be scaled"),
        (CANVAS, GRADEBOOK.replace("    Points Possible,,,,,9.00,10.00,(read only)\n", ""), "no rows of Points"),
        (CANVAS, ENGLISH, "it is from Moodle"),
        (MOODLE, ENGLISH.replace("Maximum Grade", "Other"), "no column Maximum Grade"),
        (MOODLE, ENGLISH.replace("5.00", '"1,000"'), "may be 1 or 1000"),
        (MOODLE, ENGLISH.replace("5.00", "9.00", 1), "differ in their maximum"),
        (MOODLE, GERMAN.replace("5,00", '"1\n2\n3"'), "on a scale"),
        (MOODLE, ENGLISH.replace("Maximum Grade", "Scale"), "on a scale"),
        (MOODLE, "name,mark\none,1", "neither Canvas's"),
    ],
)
def test_a_worksheet_that_does_not_fit_is_refused(graded, files, sheet, message):
    with pytest.raises(pacproofs.InputError, match=message):
        graded(files, sheet)


def test_a_worksheet_may_quote_each_cell_with_a_space_as_moodle_does(graded):
    head = 'Identifier,"Full name",Grade,"Maximum Grade","Last modified (grade)"'
    out, _ = graded(MOODLE, f'{head}\n"Participant 21","One A",,5.00,-\n')
    assert [row["Grade"] for row in table(out / "moodle.csv")] == ["2"]
