"""The exports, run in a copy of each platform's folders."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

import pytest
from files import notebook, unzipped
from submissions import ANSWERS, POSITIVES, SOLUTION, WRONG, edit

from pacproofs.grading.intake.submissions import one_submission
from pacproofs.grading.publish.export import export

MIXED = {"hw.ipynb": notebook(WRONG["open rectangle"][1]["solution.py"]), "answers.toml": ANSWERS}


@pytest.mark.slow
def test_the_gradescope_upload_gives_the_marks_that_a_local_run_does(grader, grade, hand_in, tmp_path):
    export(grader, "gradescope", tmp_path, "")
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "gradescope.zip") as upload:
        assert upload.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert not [name for name in upload.namelist() if "solution/" in name]
        upload.extractall(root / "source")
    assert sorted(unzipped(tmp_path / "starter.zip")) == ["answers.toml", "pacproofs-form.json", "solution.py"]
    assert f"numpy=={version('numpy')}\n" in (root / "source/requirements.txt").read_text()
    hand_in(MIXED).rename(root / "submission")
    shutil.copy(root / "source/run_autograder", root)

    def results():
        subprocess.run(["bash", root / "run_autograder"], check=True)
        return json.loads((root / "results/results.json").read_text())

    assert "did not finish" in results()["output"]  # nothing is installed yet
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    # No Python is downloaded for a test, so the script falls back on this one.
    environment = {**os.environ, "PATH": path, "UV_PYTHON_DOWNLOADS": "never"}
    subprocess.run(["bash", root / "source/setup.sh"], env=environment, check=True)
    graded = results()
    assert (graded["score"], graded["output_format"]) == (85, "text")
    assert [(test["score"], test["output"]) for test in graded["tests"] if test["max_score"]] == [
        (q.score, q.feedback) for q in grade(MIXED)
    ]
    assert sum(test["max_score"] for test in graded["tests"]) == 100


def test_the_prairielearn_question_runs_in_the_platforms_layout(run, small, hand_in, tmp_path, change):
    change(small / "assignment.toml", "points = 2", 'points = 2\nvisibility = "visible"')
    assert "linux/amd64" in run("assignment", "export", small, "--to", "prairielearn", "-o", tmp_path).stdout
    question, root = tmp_path / "prairielearn", tmp_path / "grade"
    entrypoint = json.loads((question / "info.json").read_text())["externalGradingOptions"]["entrypoint"]
    assert "..." in (question / "clientFilesQuestion/solution.py").read_text()
    shutil.copytree(question / "tests", root / "tests")
    hand_in({"hw.ipynb": notebook(SOLUTION), "answers.toml": "m = 175"}).rename(root / "student")

    def results():
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # as the image would have it
        subprocess.run([tmp_path / entrypoint.lstrip("/")], env={"PATH": path}, check=True)
        return json.loads((root / "results/results.json").read_text())

    graded = results()
    assert (graded["gradable"], graded["score"], graded["tests"][0]["max_points"]) == (True, 0.6, 2)
    for file in (root / "student").iterdir():
        file.unlink()
    assert "Nothing that can be graded" in results()["format_errors"][0]
    (root / "tests/assignment/assignment.toml").write_text("[")
    assert results()["gradable"] is False


def test_the_prairielearn_question_keeps_to_that_platforms_rules(run, small, write, change, tmp_path):
    def exported(folder):
        assert run("assignment", "export", folder, "--to", "prairielearn").exit_code == 0
        question = folder / "export/prairielearn"
        return json.loads((question / "info.json").read_text()), (question / "question.html").read_text()

    other, _ = exported(Path(shutil.copytree(small, tmp_path / "same-title")))
    first, page = exported(small)
    patterns = page.partition('optional-file-patterns="')[2].partition('"')[0].split(",")
    assert all(any(fnmatch(name, pattern) for pattern in patterns) for name in ("hw.ipynb", "helper.py", "d.csv"))
    assert "file-names" not in page
    change(small / "assignment.toml", "title =", "seconds = 30\ntitle =")
    write("1", "small/starter/data/d.csv")
    second, page = exported(small)
    assert other["uuid"] != first["uuid"] == second["uuid"]
    assert first["externalGradingOptions"].keys() == {"image", "entrypoint", "timeout"}
    assert first["externalGradingOptions"]["timeout"] < second["externalGradingOptions"]["timeout"] <= 600
    assert ("data/" in page, os.listdir(small / "export/prairielearn/clientFilesQuestion")) == (False, ["starter.zip"])


def test_at_a_platforms_deadline_the_rest_goes_to_review(grader, hand_in):
    files = {"answers.toml": ANSWERS, **edit(POSITIVES, "    while True: pass\n")}
    graded = replace(grader, deadline=time.monotonic() + 0.5).grade(one_submission(hand_in(files)))
    assert {question.status for question in graded.questions} == {"review"}


def test_the_questions_uuid_moves_with_its_folder_and_a_copy_gets_another(run, small, tmp_path):
    def exported(folder):
        assert run("assignment", "export", folder, "--to", "prairielearn").exit_code == 0
        return json.loads((folder / "export/prairielearn/info.json").read_text())["uuid"]

    first = exported(small)
    assert first == str(uuid5(NAMESPACE_URL, small.as_uri()))  # as version 0.2 has it
    shutil.rmtree(small / "export")
    moved = small.rename(tmp_path / "renamed")
    assert exported(moved) == first
    assert exported(shutil.copytree(moved, tmp_path / "next-week")) != first
    (moved / "prairielearn-uuid.txt").unlink()  # which version 0.2 did not write
    assert exported(moved) == first


def test_a_name_that_prairielearn_cannot_link_to_goes_in_a_zip(run, small, write):
    write("1", 'small/starter/data #1 "new".csv')
    run("assignment", "export", small, "--to", "prairielearn")
    assert os.listdir(small / "export/prairielearn/clientFilesQuestion") == ["starter.zip"]
