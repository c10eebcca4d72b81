"""A wrong submission loses marks on its own question alone, and a right one loses none."""

import doctest
import json
import re
import types
from pathlib import Path

import pytest
from submissions import ANSWERS, POSITIVES, RIGHT, SOLUTION, WRONG, answer, bound, code, edit, proof

import pacproofs
from pacproofs.grading.authoring import HOMEWORK
from pacproofs.grading.kinds.bound import BoundQuestion

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
KEYS = {
    "finite-m": r"\b99\b",
    "rectangles-m": r"\b(76|176)\b",
    "conjunctions-bound": r"log2\(2\*n\)",
    "rectangle": "spanned",
}


@pytest.mark.parametrize(("question", "files", "feedback"), WRONG.values(), ids=WRONG)
def test_a_wrong_submission(grade, lost, question, files, feedback):
    marks = grade(files)
    assert lost(marks) == {question: "failed"}
    assert feedback in marks[question].feedback
    assert len(marks[question].feedback) < 1200
    assert "TOML" in feedback or not re.search(KEYS.get(question, "survives"), marks[question].feedback)


@pytest.mark.parametrize("files", RIGHT.values(), ids=RIGHT)
def test_a_right_submission(grade, lost, files):
    assert lost(grade(files)) == {}


def test_the_witness_is_the_smallest_sample_and_partial_credit_follows_the_weights(grade):
    mark = grade(WRONG["a margin"][1])["rectangle"]
    assert re.search(r"learn_rectangle\(\[\(-?\d, -?\d\)\], \[1\]\)", mark.feedback)
    assert grade(WRONG["a lookup table"][1])["decision-list"].score == 5
    assert grade(WRONG["a loose bound"][1])["conjunctions-bound"].score == 2.5
    assert grade(WRONG["stops at the union bound"][1])["proof"].score == 10


@pytest.mark.parametrize(
    ("question", "files"),
    [
        ("proof", proof('show = "Pr(fooled) <= delta"')),
        ("proof", {"answers.toml": ANSWERS.replace('rule = "independence"', "")}),
        ("conjunctions-bound", bound("(n*ln(3) + ln(1/delta))/eps + 0/(n - 1)")),
        ("finite-m", {"answers (1).toml": answer("finite-m", "answer = 98")["answers.toml"]}),
    ],
)
def test_what_cannot_be_decided_goes_to_review(grade, lost, question, files):
    assert lost(grade(files)) == {question: "review"}


def test_an_encoding_or_a_file_type_is_never_a_silent_zero(small, tmp_path):
    def statuses(**files):
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        for ending, content in files.items():
            (folder / f"work.{ending}").write_bytes(content)
        return [question.status for question in pacproofs.grade(small, folder).submissions[0].questions]

    program, answers = f"# Ünø\n{SOLUTION}", "# Ünø\nm = 176"
    assert statuses(py=program.encode("cp1252"), toml=answers.encode("cp1252")) == ["passed", "passed"]
    assert statuses(py=program.encode("utf-16"), toml=answers.encode()) == ["passed", "review"]
    assert statuses(py=program.encode(), pdf=b"") == ["review", "passed"]


def test_a_fault_of_the_graders_goes_to_review(grade, lost, monkeypatch):
    monkeypatch.setattr(BoundQuestion, "mark", lambda self, answer: 1 / 0)
    assert lost(grade(bound("7*n/eps"))) == {"conjunctions-bound": "review"}


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]})


@pytest.mark.parametrize(
    "files",
    [
        {"solution.py": None, "hw (1).py": SOLUTION, "answers.toml": None, "Answers-1.TOML": ANSWERS},
        {
            "solution.py": "\ufeff" + SOLUTION.replace("\n", "\r\n"),
            "answers.toml": "\ufeff" + ANSWERS.replace("\n", "\r\n"),
        },
        {
            "__MACOSX/._solution.py": "\0",
            ".ipynb_checkpoints/solution-checkpoint.py": "def learn_rectangle(a, b): pass",
        },
        {
            "solution.py": (HOMEWORK / "starter/solution.py").read_text(encoding="utf-8"),
            "hw.ipynb": notebook(
                "%matplotlib inline\n!pip install numpy", "%%time\n" + SOLUTION, "print?", "y = (7\n% 2)"
            ),
        },
    ],
    ids=["renamed", "saved on Windows", "clutter", "a notebook beside the starter"],
)
def test_files_as_students_hand_them_in(grade, lost, files):
    assert lost(grade(files)) == {}


@pytest.mark.parametrize(
    ("statement", "feedback"),
    [
        ("while True: pass", "solution.py, line 6: while True: pass\nIt ran out of time"),
        ("while True: print('x' * 999)", "ran out of time"),
        ("import time\n    while True: time.sleep(1)", "ran out of time"),
        ("while True:\n        try:\n            while True: pass\n        except BaseException: pass", "time"),
        ("10**10**10", "time"),
        ("import threading; threading.Event().wait()", "waited"),
        ("import sys; sys.exit(0)", "tried to end"),
        ("import os; os._exit(0)", "tried to end"),
        ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
        ("big = [bytes(10**7) for _ in range(10**6)]", "memory"),
        ("input('m? ')", "line 6: input('m? ')\nEOFError"),
        ("learn_rectangle(points, labels)", "RecursionError"),
        ("import subprocess; subprocess.Popen(['sleep', '99'])", "PermissionError"),
        ("for i in range(10**6): open(f'f{i}', 'w').write('x' * 10**7)", "writing too much"),
        ("raise ValueError('x' * 10**7 + '\\ud800\\x1b')", "ValueError"),
        ("import os; os.write(4, b'{\"labels\": [7]}\\n' * 999)", "not an answer"),
    ],
)
def test_nothing_takes_the_grader_down(grade, lost, statement, feedback):
    marks = grade(edit(POSITIVES, f"{POSITIVES}    {statement}\n"), seconds=1.5)
    assert lost(marks) == {"rectangle": "failed"}
    assert feedback in marks["rectangle"].feedback
    assert len(marks["rectangle"].feedback) < 2500


def test_a_loop_or_an_exit_at_the_top_of_the_file_costs_nothing(grade, lost):
    assert lost(grade({"solution.py": "import os\nos._exit(1)\nwhile True: pass\n" + SOLUTION})) == {}


def test_the_reference_learners_cannot_be_imported(grade):
    files = code("from pacproofs.models import tightest_box\ndef learn_rectangle(*args): return tightest_box(*args)")
    assert grade(files)["rectangle"].score == 0


def test_the_shipped_homework_passes_its_check_and_its_starter_examples(run, homework):
    assert run("assignment", "check", homework).stdout.endswith("All is well.\n")
    starter, solved = types.ModuleType("starter"), {}
    exec((homework / "starter/solution.py").read_text(encoding="utf-8"), vars(starter))
    exec(SOLUTION, solved)
    assert doctest.testmod(starter, globs=solved) == (0, 10)


@pytest.mark.parametrize(
    ("name", "old", "new", "finding"),
    [
        ("solution/answers.toml", "176", "175", "m: the solution gets full marks"),
        ("starter/answers.toml", "''", "176", "m: the starter gets none"),
        ("assignment.toml", "points = 2", "points = 2\nwrong = [176]", "m: wrong answer 1 loses marks"),
        ("assignment.toml", "consistent(h)", "consistent(h) or m > 0", "code: a trivial answer loses marks"),
    ],
)
def test_check_finds_an_assignment_that_marks_badly(run, small, name, old, new, finding):
    (small / name).write_text((small / name).read_text().replace(old, new))
    result = run("assignment", "check", small)
    assert result.exit_code == 1
    assert f"FAILED {finding}" in result.stdout
    assert "ok     code: the solution gets full marks" in result.stdout


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"sample-size"', '"samplesize"', "question 'm': unknown kind 'samplesize'; did you mean 'sample-size'?"),
        ("points = 2", "pionts = 2", "did you mean 'points'?"),
        ("points = 2", "points = -2", "greater than 0"),
        (", delta = 0.05", "", "leave out exactly one"),
        ("consistent(h)", "consistent(g)", "question 'code': property number 1"),
        ("consistent(h)", "Pr(consistent(h)) == 1", "about h on one sample"),
        ('id = "code"', 'id = "m"', "two questions"),
    ],
)
def test_a_bad_assignment_is_refused(run, small, old, new, message):
    (small / "assignment.toml").write_text((small / "assignment.toml").read_text().replace(old, new))
    result = run("grade", small, small / "solution")
    assert result.exit_code == 2
    assert "assignment.toml" in result.stderr
    assert message in result.stderr


def test_new_overwrites_nothing(run, small):
    assert run("assignment", "new", small).exit_code == 2


def test_an_instructor_sets_questions_on_their_own_class(run, write, tmp_path):
    for name in ("circles.py", "circles.toml"):
        write((EXAMPLES / name).read_text(encoding="utf-8"), f"own/{name}")
    write(
        """
        specs = ["circles.toml"]
        models = ["circles.py"]
        question = [
          { id = "m", kind = "sample-size", points = 1, claim = "circles", values = { eps = 0.1, delta = 0.05 } },
          { id = "b", kind = "bound", points = 1, model = "circles", ceiling = "2*ln(1/delta)/eps" },
          { id = "f", kind = "learner", points = 1, model = "circles", function = "f", property = [
              { says = "", show = "all(h(x) == any(c(y) and distance(x) <= distance(y) for y in S) for x in X)" } ] },
        ]
        """.replace("[\n              {", "[{"),
        "own/assignment.toml",
    )
    learner = "def f(P, Y):\n    return lambda x: any(y and x[0]**2 + x[1]**2 <= a*a + b*b for (a, b), y in zip(P, Y))"
    write(learner, "right/s.py"), write('m = 30\nb = "ln(1/delta)/eps"', "right/a.toml")
    write(learner.replace("<=", "<"), "wrong/s.py"), write('m = 29\nb = "log10(1/delta)/eps"', "wrong/a.toml")
    graded = json.loads(run("grade", "--json", tmp_path / "own", tmp_path / "right", tmp_path / "wrong").stdout)
    assert [[q["status"] for q in s["questions"]] for s in graded["submissions"]] == [["passed"] * 3, ["failed"] * 3]


def test_preview_finds_slips_without_the_assignment(run, write, homework, tmp_path):
    assert run("assignment", "preview", homework / "solution").exit_code == 0
    write(WRONG["a syntax error"][1]["solution.py"], "student/solution.py")
    write(bound("2n/eps")["answers.toml"].replace("\n", "\r"), "student/answers.toml")
    result = run("assignment", "preview", tmp_path / "student")
    assert (result.exit_code, result.stdout.count("FAILED")) == (1, 2)
