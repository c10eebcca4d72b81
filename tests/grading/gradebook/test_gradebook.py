"""A whole class, run after run: saved grades, overrides and the tables."""

import errno
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from files import download, scores, table, zipped
from submissions import SOLUTION, WRONG

import pacproofs
from pacproofs.grading.grader import Grader
from pacproofs.grading.kinds.sample_size import SampleSizeQuestion

STORED = Path(__file__).parents[1] / "stored"
CANVAS = {
    "first_11_901_solution-1.py": SOLUTION,
    "first_11_902_answers.toml": "m = 176",
    "second_LATE_12_903_work.zip": zipped({"hw/solution.py": SOLUTION, "hw/answers.toml": "m = 175"}),
    "=1+1_13_904_answers.toml": "m = 175",
    "first_14_text.html": "<p>",
    "fifth_15_906_broken.zip": "not a zip",
    "sixth_16_907_answers.toml": "m = 'a lot'",
}
EXPECTED = {"11": ("5", "no"), "12": ("3", "no"), "13": ("0", "no")} | dict.fromkeys(("14", "15", "16"), ("0", "yes"))
grade = partial(pacproofs.grade, jobs=1)


@pytest.fixture
def canvas(tmp_path):
    return download(tmp_path / "submissions.zip", CANVAS)


def test_a_class_from_a_script_with_no_main_guard(small, canvas, write):
    script = write(f"import pacproofs\nprint('once')\npacproofs.grade({str(small)!r}, {str(canvas)!r}, jobs=2)", "s.py")
    assert subprocess.check_output([sys.executable, script], stderr=subprocess.STDOUT, text=True) == "once\n"
    out = small / "grades"
    assert scores(out) == EXPECTED
    grades = table(out / "grades.csv")
    assert [row["name"] for row in grades if row["id"] == "13" or row["late"] == "yes"] == ["'=1+1", "second"]
    assert {(row["id"], row["question"]) for row in table(out / "review.csv")} == {
        ("14", ""),
        ("15", ""),
        ("16", "m"),
    }
    assert {"students": "2", "question": "m", "mistake": "rounded down"} in table(out / "mistakes.csv")
    assert len(list((out / "feedback").iterdir())) == 6
    assert "rounded down" in (out / "feedback/second_12.txt").read_text(encoding="utf-8")


def test_an_interrupted_run_resumes_and_no_review_is_cached(small, canvas, monkeypatch):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grade(small, canvas, progress=interrupt)
    assert scores(small / "grades").keys() == {"11", "12"}
    graded, real = [], Grader.grade
    monkeypatch.setattr(Grader, "grade", lambda self, one, **how: graded.append(one.id) or real(self, one, **how))
    grade(small, canvas), grade(small, canvas)
    assert graded == ["13", "14", "15", "16", "14", "15", "16"]
    assert scores(small / "grades") == EXPECTED


def test_a_library_that_is_installed_later_for_one_user_is_found(small, write, change, tmp_path):
    change(small / "assignment.toml", "title =", 'packages = ["late-arrival"]\ntitle =')
    text = SOLUTION.replace("    kept = {", "    import late_arrival\n    late_arrival.f()\n    kept = {")
    path = download(tmp_path / "all.zip", {"one_11_901_a.py": text})
    user_site = tmp_path / "user/lib" / "python{}.{}".format(*sys.version_info) / "site-packages"
    # A virtual environment turns the user's folder off, so it is put back as Python would put it.
    script = "import site, sys, pacproofs; site.addsitedir(site.getusersitepackages()); pacproofs.grade(*sys.argv[1:])"
    for expected in (("0", "yes"), ("3", "no")):
        environment = {**os.environ, "PYTHONUSERBASE": str(tmp_path / "user"), "PIP_NO_INDEX": "1"}
        subprocess.run([sys.executable, "-c", script, small, path], env=environment, check=True)
        assert scores(small / "grades") == {"11": expected}
        write("f = int", user_site / "late_arrival.py")
        write("Name: late-arrival\nVersion: 1", user_site / "late_arrival-1.dist-info/METADATA")


def test_a_failed_run_overwrites_no_good_grade_and_a_regrade_lists_its_changes(run, small, canvas, change, monkeypatch):
    grade(small, canvas)
    change(small / "assignment.toml", "points = 2", "points = 4")
    with monkeypatch.context() as patch:
        patch.setattr(SampleSizeQuestion, "mark", lambda self, answer: 1 / 0)
        for _ in range(2):
            grade(small, canvas)
            assert scores(small / "grades")["11"] == ("5", "yes")
            [why] = [row["why"] for row in table(small / "grades/review.csv") if row["id"] == "11"]
            assert why.startswith("This is an earlier grade") and "ZeroDivisionError" in why
    assert "first (11), m: 2 → 4" in run("grade", "--jobs=1", small, canvas).stdout
    assert scores(small / "grades")["11"] == ("7", "no")
    assert table(small / "grades/changes.csv") == [
        {"name": "first", "id": "11", "question": "m", "before": "2", "after": "4"}
    ]
    assert not grade(small, canvas).changes


@pytest.mark.slow
def test_a_worker_that_dies_costs_only_its_own_submission(small, canvas, write, change):
    dying = """
        import os
        from pacproofs.grading.intake.submissions import Submission
        from pacproofs.models import MODELS, Model
        MODEL, real = Model.of("unused", MODELS["boxes"].concepts, MODELS["boxes"].learner), Submission.read
        if os.getpid() != PARENT:
            Submission.read = lambda self: os._exit(1) if self.id == "12" else real(self)
    """
    write(dying.replace("PARENT", str(os.getpid())), "small/dying.py")
    change(small / "assignment.toml", "title =", 'models = ["dying.py"]\ntitle =')
    pacproofs.grade(small, canvas, jobs=2)
    assert scores(small / "grades") == {**EXPECTED, "12": ("0", "yes")}


def test_after_a_change_of_key_no_old_mark_stays_unflagged(small, canvas, change, tmp_path):
    grade(small, canvas)
    one = download(tmp_path / "late.zip", {"late_17_950_a.toml": "m = 176"})
    change(small / "assignment.toml", 'title = "Week 1"', '# a remark\ntitle = "Week one"')
    grade(small, one)
    assert scores(small / "grades")["11"] == ("5", "no")
    change(small / "assignment.toml", "eps = 0.1", "eps = 0.2")
    assert "may have changed" in grade(small, one).notices[0]
    assert {student for student, (_, review) in scores(small / "grades").items() if review == "no"} == {"17"}
    assert [row["ID"] for row in table(small / "grades/canvas.csv") if row["Week one"]] == ["17"]


VERSIONS = {
    "Canvas": ("one_11_901_a.toml", "one-renamed_11_950_a-1.toml", 1),
    "Moodle": ("One_11_assignsubmission_file/a.toml", "One_11_assignsubmission_file/a.toml", 2),
}


@pytest.mark.parametrize("order", ["old new old", "new old", "old+new", "new+old"])
@pytest.mark.parametrize(("first", "second", "day"), VERSIONS.values(), ids=VERSIONS)
def test_an_older_download_never_replaces_a_newer_submission(small, tmp_path, order, first, second, day):
    paths = {
        "new": download(tmp_path / "new.zip", {second: "m = 176"}, day),
        "old": download(tmp_path / "old.zip", {first: "m = 175"}),
    }
    for step in order.split():
        grades = grade(small, *(paths[name] for name in step.split("+")))
    assert scores(small / "grades") == {"11": ("2", "no")}
    about_versions = [notice for notice in grades.notices if "--worksheet" not in notice]
    assert ([one.score for one in grades.submissions], len(about_versions)) == ([2], 1)


@pytest.mark.parametrize("is_unpacked", [False, True], ids=["zip", "unpacked with its dates"])
@pytest.mark.parametrize("days", [(1, 2, 3), (1, 2, 3, 2), (1, 3, 2)])
def test_a_moodle_student_may_go_back_to_their_first_version(small, tmp_path, days, is_unpacked):
    name = "One_11_assignsubmission_file/a.toml"
    for day in days:
        path = download(tmp_path / "all.zip", {name: "m = 175" if day == 2 else "m = 176"}, day)
        if is_unpacked:
            shutil.unpack_archive(path, path := tmp_path / "all")
            os.utime(path / name, (day * 86400, day * 86400))
        grade(small, path)
    assert scores(small / "grades") == {"11": ("2", "no")}


def test_unpacking_an_older_download_again_makes_it_no_newer(small, tmp_path):
    for number, (m, day) in enumerate([(175, 1), (176, 2), (175, 1)]):
        path = download(tmp_path / "all.zip", {"One_11_assignsubmission_file/a.toml": f"m = {m}"}, day)
        shutil.unpack_archive(path, tmp_path / str(number))
        grade(small, tmp_path / str(number))
    assert scores(small / "grades") == {"11": ("2", "no")}


@pytest.mark.parametrize(
    "text",
    [
        'id,question,score,comment\n16,m,1.5,"Close, well argued"\n14,*,4,\n15,m,2\n15,code,0,\n12,m,,See me',
        "\ufeffMy marks\r\n\r\nName;Comment; Score ;Question;ID\r\nx;Close, well argued;1,5;M;16\r\n;;;;\r\n"
        "x;;4;*;14.0\r\nx;;2;m;15\r\nx;;0;code;15\r\nx;See me;;m;12\r\n",
    ],
    ids=["plain", "from a spreadsheet"],
)
def test_overrides_settle_reviews_reach_the_feedback_and_last(small, canvas, change, text):
    grade(small, canvas)
    (small / "overrides.csv").write_bytes(text.encode())
    assert {(one.id, one.question) for one in grade(small, canvas).changes} == {("16", "m"), ("14", "*"), ("15", "m")}
    change(small / "assignment.toml", "It fits.", "It fits the sample.")
    assert not grade(small, canvas).notices
    out = small / "grades"
    assert scores(out) == EXPECTED | {"14": ("4", "no"), "15": ("2", "no"), "16": ("1.5", "no")}
    assert not table(out / "review.csv")
    assert "set this mark. Close, well argued" in (out / "feedback/sixth_16.txt").read_text()
    assert "See me" in (out / "feedback/second_12.txt").read_text()
    (small / "overrides.csv").unlink()
    grade(small, canvas)
    assert scores(out) == EXPECTED


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("16,mm,1,", "line 2: there is no question 'mm'"),
        ("16,m,3,", "line 2: the score '3' is not a number from 0 to 2"),
        ("16,m,nan,", "'nan' is not a number"),
        ("16,m,1,half,fine", "more cells"),
        ("16,m,1,5,fine", "more cells"),
        ("16,code,2,5", "line 2: '2,5' can be read in two ways"),
        ("16,code,2,5,", "line 2: '2,5' can be read in two ways"),
        ("16,,1,", "write * to set the total"),
        (",m,1,", "the id is blank"),
        ("16,m,1,\n16,m,2,", "lines 2 and 3"),
        ('16,m,1,"fine\n11,m,0,', "quotes"),
    ],
)
def test_a_bad_override_is_refused_before_anything_is_graded(run, small, canvas, row, message):
    (small / "overrides.csv").write_text(f"id,question,score,comment\n{row}\n")
    result = run("grade", small, canvas)
    assert (result.exit_code, "overrides.csv" in result.stderr, (small / "grades").exists()) == (2, True, False)
    assert message in result.stderr


def test_overrides_are_found_in_any_case_and_pointed_out_in_the_wrong_folder(small, tmp_path):
    path = download(tmp_path / "all.zip", {"one_11_901_a.toml": "m = 'a lot'"})
    (misplaced := small / "grades/Overrides.CSV").parent.mkdir()
    misplaced.write_text("id,question,score\n11,m,1")
    assert "is not read there" in grade(small, path).notices[0]
    misplaced.rename(small / misplaced.name)
    assert grade(small, path).submissions[0].score == 1


def test_an_override_for_nobody_is_pointed_out(small, hand_in, tmp_path):
    folder = hand_in({"a.toml": "m = 'a lot'"})
    (small / "overrides.csv").write_text(f"id,question,score,comment\n{folder.name},m,1,\n99,m,1,")
    assert grade(small, folder).submissions[0].score == 1
    assert "line 3: no students have the id '99'" in grade(small, folder, output=tmp_path / "out").notices[0]


@pytest.mark.parametrize("name", ["grades.csv", "review.csv", "canvas.csv", "feedback/first_11.txt"])
def test_a_table_that_a_person_has_edited_is_never_overwritten(small, canvas, name):
    grade(small, canvas)
    path = small / "grades" / name
    fresh, beside = path.read_bytes(), path.with_stem(f"{path.stem}-new")
    path.write_text("mine")
    for _ in range(2):
        assert f"{name} was edited" in grade(small, canvas).notices[0]
        assert (path.read_text(), beside.read_bytes()) == ("mine", fresh)
    beside.write_text("mine too")
    path.unlink()
    assert not grade(small, canvas).notices
    assert (path.read_bytes(), beside.read_text()) == (fresh, "mine too")


def test_a_full_disk_gives_a_message_and_loses_nothing(run, small, canvas, change, monkeypatch):
    def write_until_full(path, content, plain=Path.write_bytes):
        if path.parent.name != "feedback":
            return plain(path, content)
        plain(path, content[:5])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    grade(small, canvas)
    before = {path: path.read_bytes() for path in (small / "grades/feedback").iterdir()}
    change(small / "assignment.toml", "points = 2", "points = 4")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_until_full)
        result = run("grade", "--jobs=1", small, canvas)
    assert (result.exit_code, "No space left on device" in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in (small / "grades/feedback").iterdir()} == before
    grades = grade(small, canvas)
    assert (grades.notices, len(grades.changes)) == ([], 1)


def test_an_assignment_and_grades_of_format_1_open_whole(run, tmp_path):
    folder = shutil.copytree(STORED / "format-1", tmp_path / "week")
    before = table(folder / "grades/grades.csv")
    said = run("assignment", "check", folder).stdout  # it asks only for consistent(h), which a memoriser is
    assert ("FAILED code: a trivial answer" in said, said.endswith("\n1 failed.\n")) == (True, True)
    grades = grade(folder, download(tmp_path / "one.zip", {"second_LATE_12_950_answers.toml": "finite-m = 99"}))
    assert [(one.id, one.question, one.before, one.after) for one in grades.changes] == [("12", "finite-m", 0, 2)]
    after = table(folder / "grades/grades.csv")
    assert after[::2] == [{**row, "needs review": "yes"} for row in before[::2]]  # they do not name their assignment
    assert "Correct on all" in (folder / "grades/feedback/first_11.txt").read_text()
    assert not list(folder.rglob("*-new.*"))


@pytest.mark.slow
def test_a_regrade_in_another_process_gives_the_same_marks_and_feedback(homework, hand_in):
    folder = hand_in(WRONG["a random concept"][1] | WRONG["a bound with the logarithm of n"][1])
    command = [sys.executable, "-m", "pacproofs", "grade", "--json", homework, folder]
    first, second = (subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second
    assert json.loads(first)["submissions"][0]["score"] == 80
