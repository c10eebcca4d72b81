"""Splitting downloads by student, and reading one student's files."""

import shutil

import pytest
from files import download, scores, table, zipped
from submissions import SOLUTION

import pacproofs
from pacproofs.grading.intake.downloads import find_submissions

# The names in a download, and then each student's id, name and files.
DOWNLOADS = {
    "Canvas": (
        ["one_11_901_a.py", "one_11_902_2026_10_b.py", "two_LATE_12_903_1_a.py", "three_13_text.html"],
        {"11": ("one", "a.py", "2026_10_b.py"), "12": ("two", "1_a.py"), "13": ("three", "text.html")},
    ),
    "anonymous": (
        ["anon_aB3xZ_901_a.py", "LATE_anon_Ab3xz_902_a.py", "anon_12345_903_a.py"],
        {"aB3xZ": ("anon", "a.py"), "Ab3xz": ("anon", "a.py"), "12345": ("anon", "a.py")},
    ),
    "groups": (
        ["team_1_55_901_a.py", "team_1_55_902_b.py", "team_2_LATE_56_903_a.py", "team_3_57_904_a.py"],
        {"55": ("team_1", "a.py", "b.py"), "56": ("team_2", "a.py"), "57": ("team_3", "a.py")},
    ),
    "groups with one file each": (
        ["team_1_55_901_a.py", "team_2_56_903_a.py", "team_3_57_link.html"],
        {"55": ("team_1", "a.py"), "56": ("team_2", "a.py"), "57": ("team_3", "link.html")},
    ),
    "files that all start with a number": (
        ["one_11_901_2026_a.py", "two_12_902_2026_a.py"],
        {"11": ("one", "2026_a.py"), "12": ("two", "2026_a.py")},
    ),
    "files that are named like Canvas's own": (
        [
            "one_5011_21401001_question_1_2_3.py",
            "two_LATE_5012_21480000_21412345_a.py",
            "three_5013_21480001_21412346_a.py",
            "four_5014_21401004_link.html",
            "five_5015_21401005_hw_2_text.html",
            "team_1_5016_text.html",
        ],
        {
            "5011": ("one", "question_1_2_3.py"),
            "5012": ("two", "21412345_a.py"),
            "5013": ("three", "21412346_a.py"),
            "5014": ("four", "link.html"),
            "5015": ("five", "hw_2_text.html"),
            "5016": ("team_1", "text.html"),
        },
    ),
    "a quiz": (
        ["one_a11_question_7_901_a.py", "one_a11_question_8_902_b.toml", "two_b12_question_7_903_a.py"],
        {"11": ("one_a", "a.py", "b.toml"), "12": ("two_b", "a.py")},
    ),
    "Moodle": (
        [
            "Ünø_21_assignsubmission_file/my_1_2_a.py",
            "Ünø_21_assignsubmission_onlinetext/onlinetext.html",
            ". Two_22_assignsubmission_file_/src/a.py",
            "Three_23_assignsubmission_file_a.py",
            "__MACOSX/Ünø_21_assignsubmission_file/._a.py",
        ],
        {"21": ("Ünø", "my_1_2_a.py", "onlinetext.html"), "22": (". Two", "src/a.py"), "23": ("Three", "a.py")},
    ),
    "PrairieLearn, with a file that starts with a number": (
        ["a_1_b@x.edu_701_hw_42983_20231234_hw1.ipynb", "c@x.edu__hw_42990_answers.toml"],
        {"a_1_b@x.edu": ("a_1_b@x.edu", "20231234_hw1.ipynb"), "c@x.edu": ("c@x.edu", "answers.toml")},
    ),
    "PrairieLearn, with a number in the question": (
        ["a@x.edu_701_cs_446_hw1_42983_a.py", "c@x.edu_702_cs_446_hw1_42990_a.py"],
        {"a@x.edu": ("a@x.edu", "a.py"), "c@x.edu": ("c@x.edu", "a.py")},
    ),
    "PrairieLearn, with a folder in the question": (
        ["a@x.edu_701_pac/week_2_42983_a.py", "c@x.edu_702_pac/week_2_42990_a.py"],
        {"a@x.edu": ("a@x.edu", "a.py"), "c@x.edu": ("c@x.edu", "a.py")},
    ),
    "PrairieLearn's final files": (
        ["a@x.edu_1_hw_1_1_3_42983_a.py", "c@x.edu_1_hw_1_1_12_42990_b.py"],
        {"a@x.edu": ("a@x.edu", "a.py"), "c@x.edu": ("c@x.edu", "b.py")},
    ),
    "PrairieLearn's teams": (
        ["red_hw_1_42983_a.py", "red_hw_1_42983_b.py", "team2_hw_1_42990_a.py"],
        {"red": ("red", "a.py", "b.py"), "team2": ("team2", "a.py")},
    ),
    "PrairieLearn's teams, with no number in the question": (
        ["red_pac_42983_a.py", "team2_pac_42990_a.py"],
        {"red": ("red", "a.py"), "team2": ("team2", "a.py")},
    ),
    "Canvas's groups that end alike": (
        ["red_team_5011_901_a.py", "blue_team_5012_902_a.py"],
        {"5011": ("red_team", "a.py"), "5012": ("blue_team", "a.py")},
    ),
    "addresses on Moodle": (
        ["a@x.edu_21_assignsubmission_file/hw_100_a.py", "c@x.edu_22_assignsubmission_file/hw_101_a.py"],
        {"21": ("a@x.edu", "hw_100_a.py"), "22": ("c@x.edu", "hw_101_a.py")},
    ),
    "Moodle groups": (
        ["Red_4_assignsubmission_file/a.py", "Default group_assignsubmission_file/a.py"],
        {"4": ("Red", "a.py"), "Default group": ("Default group", "a.py")},
    ),
}


@pytest.mark.parametrize("form", ["zip", "folder", "nested", "listed by a shell"])
@pytest.mark.parametrize(("names", "students"), DOWNLOADS.values(), ids=DOWNLOADS)
def test_a_download_is_split_by_student(tmp_path, form, names, students):
    around = "week_one/1/" if form == "nested" else ""
    paths = [download(tmp_path / "all.zip", {around + name: name for name in names})]
    if form in ("folder", "listed by a shell"):
        shutil.unpack_archive(paths[0], folder := tmp_path / "all")
        paths = [folder] if form == "folder" else [path for path in folder.iterdir() if path.name != "__MACOSX"]
    found = find_submissions(paths)
    assert {s.id: {s.name, *s.read().files} for s in found.submissions} == {k: {*v} for k, v in students.items()}
    assert sum(submission.late for submission in found.submissions) == sum("LATE" in name for name in names)
    assert not found.strays


def test_a_download_is_split_whatever_the_zip_is_called(tmp_path):
    path = download(tmp_path / "cs_446_2026_submissions.zip", {"one_11_901_a.py": "", "two_12_902_a.py": ""})
    assert [one.id for one in find_submissions([path]).submissions] == ["11", "12"]


def test_one_team_is_known_by_the_name_of_prairielearns_zip(tmp_path):
    path = download(tmp_path / "CS_446_Fa26_HW1_files_for_manual_grading.zip", {"HW1/red_hw_1_42983_a.py": ""})
    [team] = find_submissions([path]).submissions
    assert (team.id, team.origin.prefix, team.origin.newness[0]) == ("red", "hw_1", 42983)


def test_a_prairielearn_name_that_can_be_split_in_two_ways_is_refused(tmp_path):
    path = download(tmp_path / "all.zip", {"a@x.edu_701_cs_446_hw1_42983_a.py": ""})
    with pytest.raises(pacproofs.InputError, match="may be 'cs' or 'cs_446_hw1'"):
        find_submissions([path])


def test_of_all_a_students_tries_on_prairielearn_the_last_is_graded(small, tmp_path):
    files = {"a@x.edu_1_hw_1_2_42990_a.toml": "m = 176", "a@x.edu_1_hw_1_1_42983_a.toml": "m = 175"}
    pacproofs.grade(small, download(tmp_path / "HW1_all_files.zip", files), jobs=1)
    assert scores(small / "grades") == {"a@x.edu": ("2", "no")}


HANDED_IN = {
    "Canvas": lambda files: {"one_11_901_hw.zip": zipped(files)},
    "Moodle": lambda files: {f"One_11_assignsubmission_file/{name}": text for name, text in files.items()},
    "PrairieLearn": lambda files: {"a@x.edu_701_hw_42983_hw.zip": zipped(files)},
}


@pytest.mark.parametrize("is_unpacked", [False, True], ids=["zip", "folder"])
@pytest.mark.parametrize("others", [{}, {"a.toml": "m = 176"}], ids=["alone", "with another file"])
@pytest.mark.parametrize("name", ["env/lib/solution.py", ".ipynb_checkpoints/solution-checkpoint.py"])
@pytest.mark.parametrize("platform", HANDED_IN)
def test_work_in_a_tools_folder_gets_a_row_and_a_review(small, tmp_path, platform, name, others, is_unpacked):
    path = download(tmp_path / "all.zip", HANDED_IN[platform]({name: SOLUTION, **others}))
    if is_unpacked:
        shutil.unpack_archive(path, path := tmp_path / "all")
    [graded] = pacproofs.grade(small, path, jobs=1).submissions
    assert list(scores(small / "grades").values()) == [("2" if others else "0", "yes")]
    assert name in graded.not_read


def test_clutter_that_is_nobodys_work_costs_no_review(small, tmp_path):
    clutter = [".ipynb_checkpoints/a-checkpoint.toml", ".git/HEAD", "__pycache__/a.pyc", ".DS_Store", "._a.toml"]
    files = HANDED_IN["Moodle"]({"a.toml": "m = 176", **dict.fromkeys(clutter, "x")})
    pacproofs.grade(small, download(tmp_path / "all.zip", {**files, ".DS_Store": "x"}), jobs=1)
    assert (scores(small / "grades"), table(small / "grades/review.csv")) == ({"11": ("2", "no")}, [])


def test_a_tools_folder_that_bears_no_students_name_is_named_once(tmp_path):
    files = {"one_11_901_a.py": "", "env/lib/two_12_902_a.py": "", "env/lib/b.py": ""}
    found = find_submissions([path := download(tmp_path / "all.zip", files)])
    assert ([one.id for one in found.submissions], found.strays) == (["11"], [f"{path}/env/lib"])


def test_students_are_not_merged_by_dates_or_by_file_names(small, write, tmp_path):
    for name in ("one", "two"):
        download(tmp_path / f"{name}_2026_10_15.zip", {"answers_10_15_final.toml": "m = 176"})
    pacproofs.grade(small, *tmp_path.glob("*.zip"), output=tmp_path / "out", jobs=1)
    for folder in "ab":
        pacproofs.grade(small, write("m = 176", f"{folder}/answers.toml"), output=tmp_path / "out")
    names = [row["name"] for row in table(tmp_path / "out/grades.csv")]
    assert names == ["answers.toml", "answers.toml", "one_2026_10_15.zip", "two_2026_10_15.zip"]


def test_no_file_is_dropped_in_silence(run, small, tmp_path):
    files = {"one_11_901_a.toml": "m = 176", "one_11_902_scan.pdf": "%PDF", "two_12_903_.a.py": "x", "notes.pdf": "x"}
    said = run("grade", "--jobs=1", small, download(tmp_path / "all.zip", files)).stdout
    assert "notes.pdf bears no student's name" in said
    assert "notes.pdf" in [row["name"] for row in table(small / "grades/review.csv")]
    for student, name in (("one_11", "scan.pdf"), ("two_12", ".a.py")):
        assert f"Not read as code or answers: {name}" in (small / f"grades/feedback/{student}.txt").read_text()


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        (lambda: {"../../escaped.py": SOLUTION, "/escaped.toml": "m = 176", "C:\\..\\escaped.csv": ""}, ""),
        (lambda: {"a.py": SOLUTION, "a.toml": "m = 176", "data.csv": " " * 60_000_000, "x" * 300 + ".csv": ""}, ""),
        (lambda: {"solution.py": " " * 60_000_000}, "50 MB"),
        (lambda: {f"{i}.py": "" for i in range(300)}, "200 files"),
        (lambda: {"data.zip": "no zip"}, "data.zip cannot be read"),
        (lambda: {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}, "nested"),
    ],
)
def test_a_zip_neither_escapes_nor_expands_without_limit(small, tmp_path, files, problem):
    [graded] = pacproofs.grade(small, download(tmp_path / "student.zip", files())).submissions
    assert problem in graded.problem
    assert graded.score == (0 if problem else 5)
    assert not list(tmp_path.parent.rglob("escaped.*"))


def test_a_link_to_the_solution_is_named_and_not_followed(small, tmp_path):
    (tmp_path / "student").mkdir()
    (tmp_path / "student/answers.toml").symlink_to(small / "solution/answers.toml")
    [graded] = pacproofs.grade(small, tmp_path / "student").submissions
    assert (graded.score, graded.unread) == (0, ["answers.toml"])


def test_helpers_that_were_renamed_or_came_with_the_starter_are_found(small, write, tmp_path):
    write("ON = 1", "small/starter/given.py")
    files = {
        "one_11_901_a-2.py": "from given import ON\nfrom tools import *\nassert ON",
        "one_11_902_tools-1.py": SOLUTION.replace("learn_conjunction", "fit")
        + "\nglobals()['learn_' + 'conjunction'] = fit",
    }
    [graded] = pacproofs.grade(small, download(tmp_path / "all.zip", files)).submissions
    assert graded.score == 3


def test_a_starter_may_give_the_function_and_leave_its_helper_to_be_written(small, write, hand_in):
    given = write("import fit\ndef learn_conjunction(*args):\n    return fit.fit(*args)", "small/starter/solution.py")
    write("def fit(points, labels, n):\n    ...", "small/starter/fit.py")
    helper = SOLUTION.replace("learn_conjunction", "fit")
    handed_in = [{"fit.py": helper, "solution.py": given.read_text()}, {"fit.py": helper}, {"fit.py": "fit = print"}]
    assert [one.score for one in pacproofs.grade(small, *map(hand_in, handed_in), jobs=1).submissions] == [3, 3, 0]
