"""A folder of grades: whose it is, who may write to it, and what earlier versions left in it."""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from files import download, rows, scores, table, unzipped

import pacproofs

grade = partial(pacproofs.grade, jobs=1)
RELEASED = Path(__file__).parents[1] / "stored" / "0.2.0"
FITS = 'property = [{ show = "consistent(h) and h in H", says = "It fits." }]'


@pytest.fixture
def canvas(tmp_path):
    return download(tmp_path / "all.zip", {"one_11_901_a.toml": "m = 176", "two_12_902_a.toml": "m = 175"})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@pytest.mark.parametrize("edit", [("Week 1", "Week 2"), ("eps = 0.1", "eps = 0.2")], ids=["title", "key"])
def test_a_second_assignment_is_refused_the_folder_of_the_first(run, small, canvas, change, tmp_path, edit):
    other, out = shutil.copytree(small, tmp_path / "other"), tmp_path / "out"
    change(other / "assignment.toml", *edit)
    grade(small, canvas, output=out)
    before = contents(out)
    result = run("grade", "--jobs=1", other, canvas, "--output", out)
    assert (result.exit_code, "another assignment, 'Week 1'" in result.stderr, contents(out)) == (2, True, before)
    (out / "results/same-assignment").touch()
    grade(other, canvas, output=out)
    with pytest.raises(pacproofs.InputError, match="another assignment"):
        grade(small, canvas, output=out)


def test_next_weeks_assignment_in_the_same_place_is_refused_too(small, canvas, change):
    grade(small, canvas)
    for edit in [("Week 1", "Week 2"), ("eps = 0.1", "eps = 0.2"), ("n = 2", "n = 3")]:
        change(small / "assignment.toml", *edit)
    with pytest.raises(pacproofs.InputError, match="another assignment"):
        grade(small, download(canvas, {"one_11_950_a.toml": "m = 88", "two_12_951_a.toml": "m = 87"}))


NEXT_WEEKS = {
    "all new": [("42", "43"), ("Why?", "Prove the lemma.")],
    "the same manual question": [("42", "43")],
    "the same keys": [("How many?", "How few?"), ("Why?", "Prove the lemma.")],
    "the same questions": [],
}


@pytest.mark.parametrize("edits", NEXT_WEEKS.values(), ids=NEXT_WEEKS)
@pytest.mark.parametrize("place", ["hw1", "hw2"])
def test_next_weeks_is_refused_whatever_it_shares_with_this_weeks(weekly, change, tmp_path, place, edits):
    grade(weekly.folder, weekly.first, output=(out := tmp_path / "out"), worksheet=weekly.sheet)
    before, folder = contents(out), weekly.folder.rename(tmp_path / place)
    for edit in [("HW 1", "HW 2"), *edits]:
        change(folder / "assignment.toml", *edit)
    with pytest.raises(pacproofs.InputError, match="another assignment, 'HW 1'"):
        grade(folder, weekly.second, output=out)
    assert contents(out) == before


def test_next_weeks_is_refused_with_other_students_too(weekly, change):
    grade(weekly.folder, weekly.first)
    for edit in [("HW 1", "HW 2"), ("42", "43")]:
        change(weekly.folder / "assignment.toml", *edit)
    with pytest.raises(pacproofs.InputError, match="another assignment"):
        grade(weekly.folder, download(weekly.second, {"three_13_953_a.toml": "q1 = 43"}))


@pytest.mark.parametrize("step", ["edit", "retitle", "move"])
def test_one_change_does_not_keep_out_a_student_who_hands_in_again(weekly, change, tmp_path, step):
    grade(folder := weekly.folder, weekly.first, output=(out := tmp_path / "out"))
    if step == "edit":
        for edit in NEXT_WEEKS["the same keys"]:
            change(folder / "assignment.toml", *edit)
    elif step == "retitle":
        change(folder / "assignment.toml", "HW 1", "Homework 1")
    else:
        folder = folder.rename(tmp_path / "moved")
    grade(folder, download(weekly.second, {"one_11_951_a.toml": "q1 = 41"}), output=out)
    assert scores(out) == {"11": ("0", "no"), "12": ("6", "yes")}


def test_marks_do_not_go_under_the_remembered_column_of_another_title(weekly, change):
    grade(weekly.folder, weekly.first, worksheet=weekly.sheet)
    for edit in [("HW 1", "HW 2"), ("42", "43")]:
        change(weekly.folder / "assignment.toml", *edit)
    (weekly.folder / "grades/results/same-assignment").touch()
    for _ in range(2):
        assert any("has the column 'HW 1 (8)'" in notice for notice in grade(weekly.folder, weekly.second).notices)
        assert not (weekly.folder / "grades/canvas.csv").exists()
    change(weekly.sheet, "HW 1 (8)", "HW 2 (9)")
    grade(weekly.folder, weekly.second, worksheet=weekly.sheet)
    assert [row[-1] for row in rows(weekly.folder / "grades/canvas.csv")] == ["HW 2 (9)", "20", "12", "4.5"]


@pytest.mark.parametrize("output", [None, "out"])
@pytest.mark.parametrize("steps", ["edit", "retitle", "move", "edit retitle", "edit move", "edit retitle move", "copy"])
def test_an_assignment_regrades_into_its_own_folder(small, canvas, change, tmp_path, steps, output):
    output = output and tmp_path / output
    grade(small, canvas, output=output)
    if "edit" in steps:
        change(small / "assignment.toml", "points = 2", "points = 4")
    if "retitle" in steps:
        change(small / "assignment.toml", "Week 1", "Week one")
    if "move" in steps:
        small = small.rename(tmp_path / "moved")
    if "copy" in steps:
        small = shutil.copytree(small, tmp_path / "copy")
    grade(small, canvas, output=output)
    assert scores(output or small / "grades")["11"] == ("4" if "edit" in steps else "2", "no")


# It stops after its first student, until its input is closed.
PAUSING = """
import sys, pacproofs
def pause(done, total):
    print("paused", flush=True)
    sys.stdin.read()
pacproofs.grade(*sys.argv[1:], jobs=1, progress=pause)
"""


@pytest.mark.parametrize(("ending", "students"), [("finishes", {"11", "12", "13"}), ("is killed", {"11", "13"})])
def test_a_second_run_waits_for_the_first_however_that_ends(small, canvas, tmp_path, ending, students):
    late = download(tmp_path / "late.zip", {"three_13_903_a.toml": "m = 176"})
    start = partial(
        subprocess.Popen, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    with ExitStack() as stack:
        first = stack.enter_context(start([sys.executable, "-c", PAUSING, small, canvas]))
        stack.callback(first.kill)
        assert first.stdout.readline() == "paused\n"
        second = stack.enter_context(start([sys.executable, "-m", "pacproofs", "grade", small, late]))
        stack.callback(second.kill)
        assert "Waiting for another run" in second.stdout.readline()
        if ending == "is killed":
            first.kill()
        first.communicate()
        second.communicate()
        assert second.returncode == 0
    assert scores(small / "grades").keys() == students


@pytest.mark.parametrize(
    "name", ["one_11 (conflicted copy).json", "one_11-LAPTOP.json", "Copy of one_11.json", "._one_11.json"]
)
@pytest.mark.parametrize("is_whole", [True, False])
def test_what_a_sync_tool_leaves_among_the_saved_grades_is_ignored_and_named(small, canvas, name, is_whole):
    grade(small, canvas)
    saved = (small / "grades/results/one_11.json").read_bytes().replace(b'"score":2.0', b'"score":1.0')
    (small / "grades/results" / name).write_bytes(saved if is_whole else b"\0\5\26\7")
    assert [f"{name} is ignored" in notice for notice in grade(small, canvas).notices] == [True]
    assert [(row["id"], row["score"]) for row in table(small / "grades/grades.csv")] == [("11", "2"), ("12", "0")]


@pytest.fixture
def released(tmp_path):
    """An assignment, and for each platform a download and its grades. Canvas's and Moodle's had a worksheet."""
    return shutil.copytree(RELEASED, tmp_path / "released")


def regrade(released, platform):
    return grade(released / "week", released / f"downloads/{platform}.zip", output=released / platform)


@pytest.mark.parametrize("platform", ["canvas", "moodle", "prairielearn"])
def test_grades_of_0_2_0_open_whole(released, platform):
    out = released / platform
    names = ["grades.csv", "review.csv", "mistakes.csv"]
    before = [(out / name).read_bytes() for name in names]
    for _ in range(2):
        assert not regrade(released, platform).changes
        assert [(out / name).read_bytes() for name in names] == before
    assert [path.name for path in out.rglob("*-new.*")] == (["mistakes-new.csv"] if platform == "canvas" else [])


def test_the_worksheets_of_0_2_0_are_recovered_from_their_filled_copies(released):
    (released / "week/overrides.csv").write_text("id,question,score\n12,why,3\n22,why,2.5\n23,m,1")
    regrade(released, "canvas"), regrade(released, "moodle")
    assert [row[-1] for row in rows(released / "canvas/canvas.csv")] == ["Week 3 (8)", "10.00", "4", "10", "EX"]
    sheet = table(released / "moodle/moodle.csv")
    assert [row["Grade"] for row in sheet] == ["40", "90", "20"]
    assert "third: 1 of 5" in sheet[2]["Feedback comments"]


def test_grades_of_0_2_0_are_kept_and_flagged_until_they_are_made_again(released, tmp_path, monkeypatch):
    monkeypatch.setattr("pacproofs.grading.assignment.Assignment.key", "as a later version has it")
    out, late = released / "canvas", download(tmp_path / "late.zip", {"fourth_14_950_a.toml": "m = 99"})
    before = scores(out)
    notices = grade(released / "week", late, output=out).notices
    assert scores(out) == {student: (score, "yes") for student, (score, _) in before.items()} | {"14": ("2", "no")}
    assert any("may give them other marks: first, second, third" in notice for notice in notices)
    assert [row[-1] for row in rows(out / "canvas.csv")[2:]] == ["EX"]
    assert len(unzipped(out / "canvas-feedback.zip")) == 4
    regrade(released, "canvas")
    assert scores(out) == before | {"14": ("2", "no")}


@pytest.mark.parametrize(
    "keys",
    [
        'kind = "value"\nanswer = 42',
        'kind = "value"\nanswer = 42\ntolerance = 0.05',
        'kind = "value"\nanswer = 42\ntolerance = "5%"',
        'kind = "value"\nanswer = 42\ngiven = { m = "int" }',
        'kind = "choice"\noptions = ["41", "42"]\nanswer = "b"',
        'kind = "learner"\nmodel = "conjunctions"\nfunction = "f"\nsizes = { n = 2 }\n' + FITS,
    ],
)
def test_an_older_grade_is_flagged_where_the_rules_have_changed(write, canvas, tmp_path, keys):
    folder = write(f'[[question]]\nid = "m"\npoints = 2\n{keys}', "asked/assignment.toml").parent
    grade(folder, download(canvas, {"one_11_901_a.toml": "m = '42'", "one_11_902_a.py": "def f(*_): return 0"}))
    assert scores(folder / "grades")["11"][1] == "no"
    saved = json.loads((path := folder / "grades/results/one_11.json").read_bytes())
    del saved["edition"]
    path.write_text(json.dumps(saved))
    grade(folder, download(tmp_path / "late.zip", {"two_12_950_a.toml": "m = 1"}))
    assert scores(folder / "grades")["11"][1] == "yes"


def test_an_older_grade_stands_where_only_a_person_marks(write, canvas, tmp_path):
    folder = write('[[question]]\nid = "m"\npoints = 2\nkind = "manual"', "asked/assignment.toml").parent
    write("id,question,score\n11,m,2", "asked/overrides.csv")
    grade(folder, download(canvas, {"one_11_901_a.toml": "m = 'By symmetry.'"}))
    saved = json.loads((path := folder / "grades/results/one_11.json").read_bytes())
    del saved["edition"]
    path.write_text(json.dumps(saved))
    notices = grade(folder, download(tmp_path / "late.zip", {"two_12_950_a.toml": "m = 1"})).notices
    assert not any("other marks" in notice for notice in notices)
    assert scores(folder / "grades")["11"] == ("2", "no")


def test_an_override_of_0_2_0_waits_after_an_edit(released, change):
    change(released / "week/assignment.toml", "points = 3", "points = 6")
    regrade(released, "canvas")
    assert scores(released / "canvas") == {"11": ("2", "no"), "12": ("4.5", "yes"), "13": ("0", "no")}


def test_grades_of_0_2_0_are_refused_to_another_assignment(released, small, canvas):
    before = contents(released)
    with pytest.raises(pacproofs.InputError, match="another assignment"):
        grade(small, canvas, output=released / "canvas")
    assert contents(released) == before


def test_grades_of_0_2_0_are_refused_to_next_weeks_assignment_in_the_same_place(released, canvas, change):
    week = released / "week"
    (released / "canvas").rename(week / "grades")
    change(week / "assignment.toml", "H = 973", "H = 500")
    before = contents(week)
    with pytest.raises(pacproofs.InputError, match="another assignment"):
        grade(week, canvas)
    assert contents(week) == before
    grade(week, released / "downloads/canvas.zip")  # it was only edited
    assert scores(week / "grades")["11"] == ("0", "no")
