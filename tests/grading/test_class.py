"""A whole class at once, and the platforms."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from submissions import ANSWERS, SOLUTION, WRONG

import pacproofs
from pacproofs.grading.grader import Grader
from pacproofs.grading.kinds.sample_size import SampleSizeQuestion


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def table(folder, name="grades.csv"):
    return list(csv.DictReader((folder / name).read_text(encoding="utf-8-sig").splitlines()))


def scores(folder):
    return {row["id"]: (row["score"], row["needs review"]) for row in table(folder)}


CANVAS = {
    "first_11_901_solution-1.py": SOLUTION,
    "first_11_902_answers.toml": "m = 176",
    "second_LATE_12_903_work.zip": zipped(
        {"hw/solution.py": SOLUTION, "hw/answers.toml": "m = 175", "__MACOSX/._a.py": "\0"}
    ),
    "=1+1_13_904_answers.toml": "m = 175",
    "first_14_text.html": "<p>",
    "fifth_15_906_broken.zip": "not a zip",
}
EXPECTED = {"11": ("5", "no"), "12": ("3", "no"), "13": ("0", "no"), "14": ("0", "yes"), "15": ("0", "yes")}


@pytest.fixture
def canvas(tmp_path):
    (path := tmp_path / "submissions.zip").write_bytes(zipped(CANVAS))
    return path


def test_a_canvas_download(run, small, canvas):
    result = run("grade", small, canvas)
    assert result.exit_code == 0
    out = small / "grades"
    assert scores(out) == EXPECTED
    assert [row["name"] for row in table(out) if row["id"] == "13" or row["late"] == "yes"] == ["'=1+1", "second"]
    assert {row["id"] for row in table(out, "review.csv")} == {"14", "15"}
    assert {"students": "2", "question": "m", "mistake": "rounded down"} in table(out, "mistakes.csv")
    assert len(list((out / "feedback").iterdir())) == 5
    assert "rounded down" in (out / "feedback/second_12.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("unpacked", [False, True])
def test_a_moodle_download(run, small, tmp_path, unpacked):
    files = {
        "Student Ünø_21_assignsubmission_file/answers.toml": "m = 176",
        "Student Ünø_21_assignsubmission_file/my_1_2_solution.py": SOLUTION,
        "Student Two_22_assignsubmission_file_/answers.toml": "m = 176",
    }
    (path := tmp_path / "moodle.zip").write_bytes(zipped(files))
    if unpacked:
        shutil.unpack_archive(path, path := tmp_path / "moodle")
    graded = json.loads(run("grade", "--json", small, path).stdout)["submissions"]
    assert {(student["name"], student["score"]) for student in graded} == {("Student Ünø", 5), ("Student Two", 2)}


def test_students_are_not_merged_by_dates_or_by_file_names(small, write, tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}_2026_10_15.zip").write_bytes(zipped({"answers_10_15_final.toml": "m = 176"}))
    pacproofs.grade(small, *tmp_path.glob("*.zip"), output=tmp_path / "out")
    for folder in "ab":
        pacproofs.grade(small, write("m = 176", f"{folder}/answers.toml"), output=tmp_path / "out")
    assert [row["name"] for row in table(tmp_path / "out")] == ["answers.toml"] * 2 + [
        "one_2026_10_15.zip",
        "two_2026_10_15.zip",
    ]


def test_an_interrupted_run_keeps_what_was_finished_and_resumes(small, canvas, monkeypatch):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pacproofs.grade(small, canvas, jobs=1, progress=interrupt)
    assert scores(small / "grades").keys() == {"11", "12"}
    graded, real = [], Grader.grade
    monkeypatch.setattr(
        Grader, "grade", lambda self, submission: graded.append(submission.id) or real(self, submission)
    )
    pacproofs.grade(small, canvas, jobs=1)
    assert graded == ["13", "14", "15"]
    assert scores(small / "grades") == EXPECTED


def test_a_failed_run_overwrites_no_good_grade_and_a_changed_assignment_is_regraded(small, canvas, monkeypatch):
    pacproofs.grade(small, canvas)
    (small / "assignment.toml").write_text((small / "assignment.toml").read_text().replace("points = 2", "points = 4"))
    with monkeypatch.context() as patch:
        patch.setattr(SampleSizeQuestion, "mark", lambda self, answer: 1 / 0)
        for _ in range(2):
            pacproofs.grade(small, canvas)
            assert scores(small / "grades")["11"] == ("5", "yes")
    pacproofs.grade(small, canvas)
    assert scores(small / "grades")["11"] == ("7", "no")


def test_a_worker_that_dies_costs_only_its_own_submission(small, canvas, monkeypatch):
    real = Grader.grade
    monkeypatch.setattr(
        Grader, "grade", lambda self, submission: os._exit(1) if submission.id == "12" else real(self, submission)
    )
    pacproofs.grade(small, canvas, jobs=2)
    assert scores(small / "grades") == {**EXPECTED, "12": ("0", "yes")}


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        (lambda: {"../../escaped.py": SOLUTION, "/escaped.toml": "m = 176"}, ""),
        (lambda: {"solution.py": " " * 60_000_000}, "50 MB"),
        (lambda: {f"{i}.py": "" for i in range(300)}, "200 files"),
        (lambda: {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({})})})}, "nested"),
    ],
)
def test_a_zip_neither_escapes_nor_expands_without_limit(small, tmp_path, files, problem):
    (path := tmp_path / "student.zip").write_bytes(zipped(files()))
    [graded] = pacproofs.grade(small, path).submissions
    assert problem in graded.problem
    assert graded.score == (0 if problem else 5)
    assert not list(tmp_path.parent.parent.rglob("escaped.*"))


def test_a_link_to_the_solution_is_not_followed(small, tmp_path):
    (tmp_path / "student").mkdir()
    (tmp_path / "student/answers.toml").symlink_to(small / "solution/answers.toml")
    assert pacproofs.grade(small, tmp_path / "student").submissions[0].score == 0


def test_a_regrade_in_another_process_gives_the_same_marks_and_feedback(homework, write, tmp_path):
    write(WRONG["a random concept"][1]["solution.py"], "student/solution.py")
    write(WRONG["a bound with the logarithm of n"][1]["answers.toml"], "student/answers.toml")
    command = [sys.executable, "-m", "pacproofs", "grade", "--json", homework, tmp_path / "student"]
    first, second = (subprocess.check_output(command, env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second
    assert json.loads(first)["submissions"][0]["score"] == 80


def hand_in(folder):
    folder.mkdir(parents=True)
    (folder / "solution.py").write_text(WRONG["open rectangle"][1]["solution.py"])
    (folder / "answers.toml").write_text(ANSWERS)


def test_the_gradescope_upload_runs_in_the_platforms_layout(run, homework, tmp_path):
    assert run("assignment", "export", homework, "--to", "gradescope", "-o", tmp_path).exit_code == 0
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "gradescope.zip") as upload, zipfile.ZipFile(tmp_path / "starter.zip") as starter:
        assert upload.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert not [name for name in upload.namelist() if "solution/" in name]
        assert sorted(starter.namelist()) == ["answers.toml", "solution.py"]
        upload.extractall(root / "source")
    hand_in(root / "submission")
    shutil.copy(root / "source/run_autograder", root)

    def results():
        subprocess.run(["bash", root / "run_autograder"], check=True)
        return json.loads((root / "results/results.json").read_text())

    assert "did not finish" in results()["output"]  # nothing is installed yet
    subprocess.run(["bash", root / "source/setup.sh"], check=True)
    graded = results()
    assert (graded["score"], graded["output_format"]) == (85, "text")
    assert [test["status"] for test in graded["tests"]] == ["failed"] + ["passed"] * 8
    assert sum(test["max_score"] for test in graded["tests"]) == 100


def test_the_prairielearn_question_runs_in_the_platforms_layout(run, homework, tmp_path):
    assert run("assignment", "export", homework, "--to", "prairielearn", "-o", tmp_path).exit_code == 0
    question, root = tmp_path / "prairielearn", tmp_path / "grade"
    entrypoint = json.loads((question / "info.json").read_text())["externalGradingOptions"]["entrypoint"]
    assert 'file-names="answers.toml,solution.py"' in (question / "question.html").read_text()
    assert "NotImplementedError" in (question / "clientFilesQuestion/solution.py").read_text()
    shutil.copytree(question / "tests", root / "tests")
    hand_in(root / "student")

    def results():
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # as the image would have it
        subprocess.run([tmp_path / entrypoint.lstrip("/")], env={"PATH": path}, check=True)
        return json.loads((root / "results/results.json").read_text())

    graded = results()
    assert (graded["gradable"], graded["score"], graded["tests"][0]["max_points"]) == (True, 0.85, 15)
    for file in (root / "student").iterdir():
        file.unlink()
    assert "Nothing that can be graded" in results()["format_errors"][0]
    (root / "tests/assignment/assignment.toml").write_text("[")
    assert results()["gradable"] is False
