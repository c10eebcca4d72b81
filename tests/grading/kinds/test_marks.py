"""Marks are lost with a witness, earned with a check, and otherwise left to a person."""

import json
import re
import threading
import time
from pathlib import Path

import pytest
from files import notebook
from submissions import ANSWERS, FITS, REVIEW, RIGHT, SOLUTION, STARTER, STUBS, UNION, WRONG, bound, proof

import pacproofs
from pacproofs.grading.intake.submissions import one_submission
from pacproofs.grading.kinds.bound import BoundQuestion
from pacproofs.grading.kinds.proofs.marking import Marking
from pacproofs.grading.sandbox.parent import Code, Sandbox

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
CODE = ("rectangle", "conjunction", "decision-list", "no-free-lunch")
WRITTEN = ("finite-m", "rectangles-m", "conjunctions-bound", "counterexample", "proof")
KEYS = {
    "finite-m": r"\b99\b",
    "rectangles-m": r"\b(76|176)\b",
    "conjunctions-bound": r"log2\(2\*n\)",
    "rectangle": "spanned",
}


def lost(marks):
    return {mark.id: mark.status for mark in marks if mark.score < mark.points or mark.status != "passed"}


@pytest.mark.parametrize(("question", "files", "feedback"), WRONG.values(), ids=WRONG)
def test_a_wrong_submission(mark, question, files, feedback):
    found = mark(question, files)
    assert (found.status, found.score < found.points) == ("failed", True), found.feedback
    assert feedback in found.feedback
    assert len(found.feedback) < 1200
    assert not re.search(KEYS.get(question, "survives"), found.feedback)


@pytest.mark.parametrize(("question", "files", "cause"), REVIEW.values(), ids=REVIEW)
@pytest.mark.slow
def test_what_cannot_be_read_or_decided_goes_to_review(mark, question, files, cause):
    found = mark(question, files)
    assert (found.status, found.score < found.points) == ("review", True), found.feedback
    assert cause in found.feedback


@pytest.mark.parametrize("files", RIGHT.values(), ids=RIGHT)
def test_a_right_submission(grade, files):
    code = CODE[:1] if files is RIGHT["a plot"] else CODE  # which changes no function, and loads slowly
    assert lost(grade(files, *(WRITTEN if "answers.toml" in files else code))) == {}


@pytest.mark.parametrize(
    ("old", "new", "question"),
    [("answer = 99", "answer = [99", "finite-m"), ("mass = 0.592", "mass = 74/125", "counterexample")],
)
def test_a_slip_in_one_answer_costs_no_other(grade, old, new, question):
    assert lost(grade({"answers.toml": ANSWERS.replace(old, new)}, *WRITTEN)) == {question: "review"}


def test_the_witness_is_the_smallest_sample_and_partial_credit_follows_the_weights(mark):
    def score(name):
        return mark(*WRONG[name][:2]).score

    assert re.search(r"learn_rectangle\(\[\(-?\d, -?\d\)\], \[1\]\)", mark(*WRONG["a margin"][:2]).feedback)
    assert (score("a lookup table"), score("a loose bound"), score("stops at the union bound")) == (5, 2.5, 10)
    assert score("a false step beside a whole proof") == 10


def test_code_that_is_run_ahead_gets_the_same_marks_and_is_run_once(grader, hand_in, monkeypatch):
    runs, real = [], Sandbox._run
    monkeypatch.setattr(Sandbox, "_run", lambda *args: runs.append(threading.current_thread()) or real(*args))
    submission = one_submission(hand_in({"answers.toml": ANSWERS, **WRONG["crash with no positives"][1]}))
    assert grader.grade(submission) == grader.grade(submission, has_spare_core=True)
    assert [thread is threading.main_thread() for thread in runs] == [True] * 4 + [False] * 4


def test_code_that_is_run_ahead_is_stopped_when_grading_is(grader):
    with grader.sandbox.ahead([(Code("a.py", ["while True: pass"]), "f", ())] * 2) as sandbox:
        (_, first), (_, second) = sandbox.begun
        while not first.running():
            time.sleep(0.01)
    assert ("no longer wanted" in str(first.exception()), second.cancelled()) == (True, True)


def test_a_property_that_counts_examples_sees_their_repeats(asking, hand_in):
    keys = 'kind = "learner"\nmodel = "conjunctions"\nfunction = "f"\nsizes = { n = 1 }\n'
    grader = asking(keys + 'property = [{ says = "", show = "sum(h(x) for x in S) == m" }]')
    always = hand_in({"a.py": "def f(points, labels, n):\n    return lambda x: 1"})
    assert grader.grade(one_submission(always)).score == 10


def test_a_whole_proof_whose_end_the_prover_misses_goes_to_review(mark, monkeypatch):
    monkeypatch.setattr(Marking, "gives_the_claim", False)
    found = mark("proof", proof(FITS, UNION + '"', 'show = "delta >= size(H) * (1 - eps)**m"'))
    assert (found.status, found.score, "unsaid" in found.feedback) == ("review", 10, True)


def test_a_fault_of_the_graders_goes_to_review(grade, monkeypatch):
    monkeypatch.setattr(BoundQuestion, "mark", lambda self, answer: 1 / 0)
    assert lost(grade(bound("7*n/eps"), *WRITTEN)) == {"conjunctions-bound": "review"}


@pytest.mark.parametrize(
    "files",
    [
        {"hw (1).py": SOLUTION, "Answers-1.TOML": ANSWERS},
        {"a.py": "\ufeff" + SOLUTION.replace("\n", "\r\n"), "a.toml": "\ufeff" + ANSWERS.replace("\n", "\r\n")},
        {
            "venv/solution.py": SOLUTION,
            "venv/answers.toml": ANSWERS,
            "venv/lib/old.py": "def learn_rectangle(a, b): return 0",
            "__MACOSX/._solution.py": "\0",
            ".ipynb_checkpoints/solution-checkpoint.py": "def learn_rectangle(a, b): return 0",
            "pyproject.toml": "[project]\nname = 'hw'",
        },
        {"solution.py": STUBS.replace("\n", "\r\n"), "hw.ipynb": notebook(SOLUTION), "answers.toml": ANSWERS},
        {"solution.py": SOLUTION, "starter.ipynb": notebook(*STUBS.split("\n\n\n")), "answers.toml": ANSWERS},
        {"solution.py": STUBS + "\nprint('hello')", "mine.py": SOLUTION, "answers.toml": ANSWERS},
    ],
    ids=["renamed", "saved on Windows", "clutter", "the starter saved again", "as a notebook", "or barely touched"],
)
def test_files_as_students_hand_them_in(grade, files):
    assert lost(grade(files, "rectangle", "finite-m")) == {}


def test_no_attempt_is_a_plain_zero(grade):
    files = {
        "solution.py": STUBS + "import no_such_library",
        "answers.toml": '# Me\nname = "A"\n' + STARTER,
        "d.csv": "1",
    }
    assert {(mark.status, mark.mistake) for mark in grade(files)} == {("failed", "no answer")}


@pytest.mark.parametrize(
    ("question", "files", "status"),
    [
        ("finite-m", {"hw.ipynb": notebook(text="**Q5**\n\n99 examples")}, "review"),
        ("finite-m", {"hw.ipynb": notebook(text="## Question 5: 99")}, "review"),
        ("finite-m", {"hw.ipynb": notebook(text="# Homework 1\n\n---")}, "failed"),
        ("rectangle", {"hw.ipynb": notebook(text=SOLUTION)}, "review"),
        ("rectangle", {"a.py": STUBS + SOLUTION.replace("learn_rectangle", "learnRectangle")}, "review"),
        ("rectangle", {"a.py": SOLUTION.replace("learn_rectangle", "fit")}, "review"),
        (
            "rectangle",
            {"a.py": "def both(a, b): return a\ndef learn_conjunction(p, y, n): return both(p, y)"},
            "failed",
        ),
        ("rectangle", {"a.py": "from b import f as learn_rectangle", "b.py": "f = max", "b-1.py": "f = min"}, "review"),
        ("finite-m", {"a.toml": "[finite-m] 99"}, "passed"),
        ("finite-m", {"a.toml": "[proof]\n[finite-m] answer = 99\nanswer = ''"}, "passed"),
        ("finite-m", {"a.toml": "[finite-m] (5 points)\nanswer = 99"}, "passed"),
        ("finite-m", {"a.toml": "[rectangles-m]\nanswer = ''\n\nanswer = 99"}, "review"),
    ],
)
def test_an_attempt_in_the_wrong_place_is_no_plain_zero(grade, question, files, status):
    assert grade(files, question)[0].status == status


def statuses(assignment, *submissions):
    graded = pacproofs.grade(assignment, *submissions, jobs=1).submissions
    return [[question.status for question in one.questions] for one in graded]


def test_thousands_points_on_a_line_and_dotted_ids(write, hand_in, tmp_path):
    write(
        """
        [[claim]]
        id = "never-wrong"
        model = "boxes"
        show = "Pr(error(h) > 0) == 0"

        [[question]]
        id = "q1.a"
        kind = "sample-size"
        points = 1
        claim = "rectangles"
        values = { eps = 0.01, delta = 0.05 }

        [[question]]
        id = "q1.b"
        kind = "counterexample"
        points = 1
        claim = "never-wrong"
        """,
        "own/assignment.toml",
    )
    atoms = "m = 1\natoms = [{ point = 0, label = 1, mass = 0.5 }, { point = 1, label = 1, mass = 0.5 }]"
    typed = ['"1,753"', "1,753", '"1 753"', "1.753", '"1,752"']
    folders = [hand_in({"a.toml": f"[q1.a]\nanswer = {number}\n[q1.b]\n{atoms}"}) for number in typed]
    expected = ["passed", "passed", "passed", "review", "failed"]
    assert statuses(tmp_path / "own", *folders) == [[status, "passed"] for status in expected]


CIRCLES = """[[claim]]
id = "circles"
model = "circles"
given = { eps = "real", delta = "real" }
assume = ["0 < eps < 1", "0 < delta < 1", "m >= ln(1/delta) / eps"]
show = "Pr(error(h) > eps) <= delta"
assumed = "It is proved in the lecture."
"""


@pytest.fixture(params=["in TOML", "in Python"])
def circles(request, write, tmp_path):
    """The [[class]] stands in the assignment itself."""
    write((EXAMPLES / "circles.py").read_text(encoding="utf-8"), "own/circles.py")
    own = {
        "in TOML": (EXAMPLES / "circles.toml").read_text(encoding="utf-8"),
        "in Python": 'models = ["circles.py"]\n' + CIRCLES,
    }
    show = "all(h(x) == any(c(y) and x[0]**2 + x[1]**2 <= y[0]**2 + y[1]**2 for y in S) for x in X)"
    questions = """question = [
      { id = "m", kind = "sample-size", points = 1, claim = "circles", values = { eps = 0.1, delta = 0.05 } },
      { id = "b", kind = "bound", points = 1, model = "circles", ceiling = "2*ln(1/delta)/eps" },
      { id = "f", kind = "learner", points = 1, model = "circles", function = "f", property = [SHOWN] },
    ]
    """.replace("SHOWN", f'{{ says = "", show = "{show}" }}')
    write(questions + own[request.param], "own/assignment.toml")
    return tmp_path / "own"


DISC = """
import math, numpy as np
def f(P, Y):
    reach = max((NORM(x) for x, y in zip(P, Y) if y), default=-1)
    return lambda x: NORM(x) <= reach
NORM = lambda x: """


@pytest.mark.slow
def test_an_instructor_sets_questions_on_their_own_class(run, circles, hand_in):
    right = hand_in({"s.py": DISC + "x[0]**2 + x[1]**2", "a.toml": 'm = 30\nb = "ln(1/delta)/eps"'})
    wrong = hand_in({"s.py": DISC + "x[0]**2", "a.toml": 'm = 29\nb = "log10(1/delta)/eps"'})
    graded = json.loads(run("grade", "--json", "--jobs=1", circles, right, wrong).stdout)["submissions"]
    assert [[q["status"] for q in one["questions"]] for one in graded] == [["passed"] * 3, ["failed"] * 3]


@pytest.mark.slow
def test_any_class_is_tried_on_fractions_and_large_values(circles, hand_in):
    norms = {
        "int(x[0]**2 + x[1]**2)": "failed",
        "min(x[0]**2 + x[1]**2, 100)": "failed",
        "min(x[0]**2 + x[1]**2, 10**18)": "failed",
        "math.hypot(*x)": "passed",
        "(np.array(x) ** 2).sum()": "passed",
    }
    found = statuses(circles, *(hand_in({"s.py": DISC + norm}) for norm in norms))
    assert dict(zip(norms, (one[-1] for one in found), strict=True)) == norms


@pytest.mark.parametrize("circles", ["in Python"], indirect=True)
def test_a_class_of_whole_numbers_is_given_no_fraction(circles, hand_in, change):
    change(circles / "circles.py", "len(x) == 2", "len(x) == 2 and all(value == int(value) for value in x)")
    norms = ["int(x[0])**2 + int(x[1])**2", "min(x[0]**2 + x[1]**2, 100)"]
    assert [one[-1] for one in statuses(circles, *(hand_in({"s.py": DISC + n}) for n in norms))] == ["passed", "failed"]
