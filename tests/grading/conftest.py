import sys
from dataclasses import replace

import pytest
from submissions import ANSWERS, SOLUTION

from pacproofs.grading.assignment import read_assignment
from pacproofs.grading.authoring import new_assignment
from pacproofs.grading.batch import make_grader
from pacproofs.grading.submissions import find_submissions

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]  # code is confined only there


@pytest.fixture(scope="session")
def homework(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "homework"
    new_assignment(folder)
    return folder


@pytest.fixture(scope="session")
def grader(homework):
    return make_grader(read_assignment(homework), [])


@pytest.fixture
def grade(grader, write, tmp_path):
    """The marks, by question, of a submission with these files. By default they are the solution's."""

    def grade(files=None, seconds=None):
        for name, text in {"solution.py": SOLUTION, "answers.toml": ANSWERS, **(files or {})}.items():
            if text is not None:
                write(text, f"student/{name}")
        using = replace(grader, sandbox=replace(grader.sandbox, seconds=seconds)) if seconds else grader
        graded = using.grade(find_submissions([tmp_path / "student"])[0])
        return {question.id: question for question in graded.questions}

    return grade


@pytest.fixture
def lost():
    return lambda marks: {
        name: mark.status for name, mark in marks.items() if mark.score < mark.points or mark.status != "passed"
    }


@pytest.fixture
def small(write, tmp_path):
    """An assignment that is quick to grade: one written question and one with code."""
    write(
        """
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
        property = [{ show = "consistent(h)", says = "It fits." }]
        """,
        "small/assignment.toml",
    )
    write("[m]\nanswer = ''", "small/starter/answers.toml")
    write("[m]\nanswer = 176", "small/solution/answers.toml")
    write(SOLUTION, "small/solution/solution.py")
    return tmp_path / "small"
