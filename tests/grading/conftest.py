import sys
from dataclasses import replace
from textwrap import dedent
from types import SimpleNamespace

import pytest
from files import download
from submissions import ANSWERS, SOLUTION

from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.grader import make_grader
from pacproofs.grading.intake.submissions import one_submission
from pacproofs.grading.publish.authoring import new_assignment
from pacproofs.grading.sandbox.runtime import STRICT, Native
from pacproofs.grading.sandbox.wasm import set_up

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]  # they compare with Linux's own confinement


@pytest.fixture(scope="session")
def homework(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "homework"
    new_assignment(folder)
    return folder


@pytest.fixture(scope="session")
def grader(homework):
    return make_grader(read_assignment(homework))


@pytest.fixture(scope="session", params=["native", pytest.param("webassembly", marks=pytest.mark.slow)])
def runtime(request):
    return Native(STRICT) if request.param == "native" else set_up()


@pytest.fixture
def hand_in(tmp_path):
    """A new folder with these files. A text of None leaves its file out."""

    def hand_in(files):
        (folder := tmp_path / f"student-{len(list(tmp_path.glob('student-*')))}").mkdir()
        for name, text in files.items():
            if text is not None:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return folder

    return hand_in


@pytest.fixture
def grade(grader, hand_in):
    """The marks of these files on these questions of the shipped homework. Keywords change the sandbox."""

    def grade(files, *ids, **sandbox):
        questions = [question for question in grader.assignment.questions if question.table.id in ids or not ids]
        assignment = replace(grader.assignment, questions=questions)
        using = replace(grader, assignment=assignment, sandbox=replace(grader.sandbox, **sandbox))
        return using.grade(one_submission(hand_in(files))).questions

    return grade


@pytest.fixture
def mark(grade):
    """The mark on one question, of the solution with these files in place of its own."""
    return lambda question, files, **sandbox: grade(
        {"solution.py": SOLUTION, "answers.toml": ANSWERS, **files}, question, **sandbox
    )[0]


@pytest.fixture
def small(write, tmp_path):
    """An assignment that is quick to grade: one written question and one with code."""
    write(
        """
        title = "Week 1"

        [[claim]]
        id = "rule"
        given = { eps = "real", delta = "real", m = "int" }
        assume = ["0 < eps < 1", "0 < delta < 1", "m >= 4/eps * ln(4/delta)"]
        show = "m > 0"

        [[question]]
        id = "m"
        kind = "sample-size"
        points = 2
        claim = "rule"
        values = { eps = 0.1, delta = 0.05 }

        [[question]]
        id = "code"
        kind = "learner"
        points = 3
        model = "conjunctions"
        function = "learn_conjunction"
        sizes = { n = 2 }
        property = [{ show = "consistent(h) and h in H", says = "It fits." }]
        """,
        "small/assignment.toml",
    )
    write(
        "# (2 points) How many, at eps = 0.1 and a confidence of 95%?\n[m]\nanswer = ''", "small/starter/answers.toml"
    )
    write("def learn_conjunction(points, labels, n):\n    ...", "small/starter/solution.py")
    write("[m]\nanswer = 176", "small/solution/answers.toml")
    write(SOLUTION, "small/solution/solution.py")
    return tmp_path / "small"


@pytest.fixture
def weekly(write, tmp_path):
    """An assignment with a value and a manual question, its download and worksheet, and next week's download."""
    write(
        """
        title = "HW 1"

        [[question]]
        id = "q1"
        kind = "value"
        points = 6
        text = "How many?"
        answer = 42

        [[question]]
        id = "q2"
        kind = "manual"
        points = 4
        text = "Why?"
        """,
        "hw1/assignment.toml",
    )
    first = {"one_11_901_a.toml": "q1 = 42", "two_12_902_a.toml": "q1 = 42\nq2 = 'By symmetry.'"}
    second = {"one_11_951_a.toml": "q1 = 43", "two_12_952_a.toml": "q1 = 43\nq2 = 'By induction.'"}
    return SimpleNamespace(
        folder=tmp_path / "hw1",
        first=download(tmp_path / "hw1.zip", first),
        second=download(tmp_path / "hw2.zip", second),
        sheet=write("Student,ID,Section,HW 1 (8)\nPoints Possible,,,20\nOne,11,A,\nTwo,12,A,4.5\n", "hw1.csv"),
    )


@pytest.fixture
def asking(write, tmp_path):
    """The only question of a new assignment, worth 10 points, from its other keys."""

    def asking(keys, before=""):
        write(f'{before}\n[[question]]\nid = "q"\npoints = 10\n{dedent(keys)}', "asked/assignment.toml")
        return make_grader(read_assignment(tmp_path / "asked"))

    return asking


@pytest.fixture
def answering(hand_in):
    """The mark that a grader gives to these lines under [q]."""
    return lambda grader, lines: grader.grade(one_submission(hand_in({"a.toml": f"[q]\n{lines}"}))).questions[0]


@pytest.fixture
def change():
    def change(path, old, new):
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")

    return change
