"""The fixed samples tell right learners from slips, keep a question's promises, and expose a memoriser."""

import re
from ast import literal_eval
from fractions import Fraction
from pathlib import Path

import pytest
from brute_force import is_box, is_right
from learners import BOX, CLASSES, CNF, DISC, MEMORISER, NO_POSITIVES, PERCEPTRON, SHOWS, SQUARES, TASKS, TEST, Task

from pacproofs.errors import InputError
from pacproofs.grading.intake.submissions import one_submission
from pacproofs.grading.kinds.learner import MINIMISER, LearnerQuestion
from pacproofs.grading.publish.authoring import check_assignment

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
QUICK = ("rectangles that fit", "any rectangle", "rectangles in the unit square", "conjunctions", "noisy rays")
EACH_TASK = [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in TASKS]
RECTANGLES = Task("rectangles", "in H", BOX)


@pytest.fixture
def marking(asking, hand_in):
    """From a question's keys, a function that marks a program."""

    def marking(keys, before=CLASSES):
        grader = asking(keys, before)
        return lambda program: grader.grade(one_submission(hand_in({"s.py": program}))).questions[0]

    return marking


@pytest.mark.parametrize("name", EACH_TASK)
def test_the_samples_tell_right_learners_from_slips(marking, monkeypatch, name):
    monkeypatch.setattr(LearnerQuestion, "witness", lambda *args: [])  # which would take many more runs
    task = TASKS[name]
    mark, programs = marking(task.keys(), task.preamble()), task.programs()
    expected = {learner: "passed" if right else "failed" for learner, (_, right) in programs.items()}
    assert {learner: mark(program).status for learner, (program, _) in programs.items()} == expected


@pytest.mark.slow
@pytest.mark.parametrize("name", TASKS)
def test_brute_force_agrees_with_the_table(name):
    task = TASKS[name]
    for learner, (program, right) in task.programs().items():
        assert is_right(task, program, tries=300 if right else 5000) == right, learner


@pytest.mark.parametrize("slip", ["starts from 1", "starts from 1e9", "a margin of 1e-9"])
def test_the_witness_is_two_examples_that_can_be_pasted_into_python(marking, slip):
    task = TASKS["rectangles that fit"]
    program, names = task.programs()[slip][0], {}
    call, point, label = re.search(
        r"In (.*):\n.*point (.*) the label (\d)", marking(task.keys())(program).feedback
    ).groups()
    points, labels = literal_eval(call.removeprefix("f"))
    exec(program, names)
    assert len(points) == 2
    assert names["f"](points, labels)(literal_eval(point)) == int(label) != labels[points.index(literal_eval(point))]


@pytest.mark.parametrize("asks", ["in H", "fewest"])
def test_a_memoriser_is_shown_a_few_labels_that_no_member_gives(marking, asks):
    feedback = marking(Task("rectangles", asks, BOX).keys())(MEMORISER).feedback
    points, labels = map(
        literal_eval, re.search(r"the points (.*) the labels (.*), which no member", feedback).groups()
    )
    assert len(points) <= 5
    assert not is_box(dict(zip(points, labels, strict=True)))


def test_membership_may_stand_anywhere_in_a_property(marking):
    keys = RECTANGLES.keys().replace(SHOWS["in H"], "all(implies(c(x), not proper) for x in S)")
    mark = marking(keys + '\nlet = { proper = "h in H" }')
    assert "Not so" in mark(RECTANGLES.program(BOX)).feedback
    assert mark("def f(points, labels):\n    return lambda x: x not in points").status == "passed"


def test_membership_is_decided_in_a_class_too_large_to_list(marking):
    task = Task("dnf", "in H", CNF, sizes={"n": 5, "k": 1})
    mark = marking(task.keys())
    assert [mark(task.program(learner)).status for learner in (CNF, MEMORISER)] == ["passed", "failed"]


@pytest.mark.slow
def test_membership_that_a_model_in_python_cannot_decide_goes_to_review(marking, write):
    write((EXAMPLES / "circles.py").read_text(encoding="utf-8"), "asked/circles.py")
    mark = marking(Task("circles", "in H", DISC).keys(), 'models = ["circles.py"]')
    assert [mark(program).status for program in (DISC, MEMORISER)] == ["passed", "review"]


def test_an_error_in_the_last_digits_goes_to_review(marking):
    mark = marking(RECTANGLES.keys())
    close = RECTANGLES.program((TEST, f"{TEST} or math.isclose(v, b)"))
    single = "from numpy import float32\n" + RECTANGLES.program((TEST, "float32(a) <= float32(v) <= float32(b)"))
    assert [mark(program).status for program in (close, single)] == ["review", "review"]


@pytest.mark.parametrize("name", ["discs", pytest.param("noisy discs", marks=pytest.mark.slow)])
def test_a_radius_that_is_rounded_goes_to_review_and_a_strict_edge_fails(marking, name):
    task = TASKS[name]
    old = "norm(x) <= reach" if name == "discs" else "norm(x) <= r"
    reach = old.split()[-1]
    rounded = f"{reach} >= 0 and norm(x) <= math.sqrt({reach}) ** 2"
    tests = [rounded, old.replace("<=", "<"), f"{rounded} + 1e-9"]
    mark = marking(task.keys())
    assert [mark(task.program((old, test))).status for test in tests] == ["review", "failed", "failed"]


def test_a_crash_that_rounding_causes_goes_to_review(marking):
    search = """
        def f(points, labels):
            inside = lambda x, r: r >= 0 and x[0] ** 2 + x[1] ** 2 <= r**2
            radii = [-1] + [math.hypot(*x) for x in points]
            r = [r for r in radii if all(inside(x, r) == y for x, y in zip(points, labels))][0]
            return lambda x: inside(x, r)
    """
    task = TASKS["discs"]
    mark, never_empty = marking(task.keys()), search.replace("[-1] + ", "")
    assert [mark(task.program(learner)).status for learner in (search, never_empty)] == ["review", "failed"]


@pytest.mark.slow
def test_a_perceptron_that_is_too_slow_on_large_numbers_goes_to_review(marking):
    assert marking(TASKS["half-planes"].keys())(PERCEPTRON).status == "review"


@pytest.mark.slow
@pytest.mark.parametrize("asks", ["fits", "fewest"])
def test_a_margin_on_squares_shows_in_a_range_away_from_zero(marking, asks):
    task = Task("discs", asks, TASKS["noisy discs"].reference, range=(1, 2))
    learners = [("norm(x) <= r", "norm(x) <= r"), (SQUARES, "math.hypot(*x)"), ("norm(x) <= r", "norm(x) <= r + 1e-9")]
    mark = marking(task.keys())
    assert [mark(task.program(learner)).status for learner in learners] == ["passed", "passed", "failed"]


def test_an_own_sample_in_decimals_costs_no_marks_through_rounding(marking):
    sample = "sample = [{ points = [[0.1, 0.1], [0.3, 0.7], [0.3001, 0.7]], labels = [1, 1, 0] }]"
    mark = marking(f"{RECTANGLES.keys()}\n{sample}")
    floats = RECTANGLES.program(("min(a, v)", "min(a, float(v))"))
    centred = RECTANGLES.program((TEST, "a <= b and abs(v - (a + b) / 2) <= (b - a) / 2"))
    wrong_only_there = RECTANGLES.program((TEST, f"{TEST} or 0.3 < v < 0.3002"))
    assert [mark(program).status for program in (floats, centred, wrong_only_there)] == ["passed", "review", "failed"]


@pytest.mark.parametrize("asks", ["fits", "fewest"])
@pytest.mark.parametrize(
    ("model", "ends"),
    [
        ("rectangles", ("0", "1")),
        ("rectangles", ("-0.3", "-0.1")),
        ("rectangles", ("1000000", "1000001")),
        ("rays", ("-100000000", "-99999999")),
        ("boxes", ("-1e12", "1e-9")),
        ("rays", ("0", "1e-9")),
        pytest.param("half-planes", ("1", "2"), marks=pytest.mark.slow),
    ],
)
def test_every_sample_keeps_the_promises(asking, asks, model, ends):
    keys = f"{Task(model, asks, '').keys()}\nrange = [{', '.join(ends)}]\ndistinct = true"
    [question] = asking(keys, CLASSES).assignment.questions
    low, high = map(Fraction, ends)
    assert len(question.calls) > 200
    for call in question.calls:
        assert len({*map(tuple, call["points"])}) == len(call["points"])
        assert all(low < value < high for x in call["points"] + call["queries"] for value in x)


@pytest.mark.parametrize("asks", ["fits", "fewest"])
def test_points_of_the_cube_can_be_distinct(asking, asks):
    [question] = asking(Task("conjunctions", asks, "", distinct=True).keys()).assignment.questions
    assert all(len({*map(tuple, call["points"])}) == len(call["points"]) for call in question.calls)


def test_the_task_states_the_promises(asking):
    made = asking(TASKS["noisy unions on distinct points"].keys(), CLASSES).assignment.made
    task = " ".join(made["solution.py"].decode().split())
    assert "strictly between 0 and 1. No point comes twice" in task
    assert "can come with both" not in task


@pytest.mark.parametrize(
    ("keys", "is_added"),
    [
        ('text = "Learn it."', True),
        ('text = "Return a ray with the fewest mistakes."', False),
        ('property = [{ show = "h in H", says = "It is a ray." }]', False),
    ],
)
def test_a_noisy_task_asks_for_a_minimiser_unless_it_sets_a_goal_itself(asking, keys, is_added):
    made = asking(f"{Task('rays', 'fewest', '').keys()}\n{keys}", CLASSES).assignment.made
    task = " ".join(made["solution.py"].decode().split())
    assert ("Return a member of the class that makes the fewest mistakes" in task) == is_added


@pytest.mark.parametrize("asks", ["fits", "fewest"])
@pytest.mark.parametrize(
    ("model", "keys", "message"),
    [
        ("rectangles", "range = [1, 1]", "range: nothing lies between"),
        ("rectangles", "range = 5", "write two numbers"),
        ("rectangles", "range = [0, 1, 2]", "write two numbers"),
        ("rectangles", "range = [0, inf]", "range"),
        ("rectangles", "range = [0, 1e30]", "bring it nearer"),
        ("rectangles", "range = [1, 1.000000001]", "widen it"),
        ("rectangles", 'distinct = "yes"', "distinct"),
        ("conjunctions", "range = [0, 1]", "(0, 0, 0) is not strictly inside the range; remove `range`"),
        ("rays", "range = [0, 1]\nsample = [{ points = [[1]], labels = [1] }]", "sample number 1: the point"),
        ("rays", "distinct = true\nsample = [{ points = [[1], [1.0]], labels = [1, 1] }]", "comes twice"),
        ("rays", "sample = [{ points = [[1], [2]], labels = [1] }]", "2 points and 1 labels"),
    ],
)
def test_a_promise_that_cannot_be_kept_is_refused(asking, asks, model, keys, message):
    with pytest.raises(InputError, match=r"assignment\.toml: question 'q'") as error:
        asking(f"{Task(model, asks, '').keys()}\n{keys}", CLASSES)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("model", "show", "failures"),
    [
        ("rectangles", "consistent(h)", ["votes"]),
        ("rectangles", "h in H", ["x: 0", "x: 1"]),
        ("rectangles", "consistent(h) and h in H", []),
        ("conjunctions", "consistent(h)", ["votes"]),
        ("lookup-table", "consistent(h)", []),  # whose class holds every function
        ("memoriser", "consistent(h) and h in H", []),
        ("memoriser", "consistent(h) and h in C", []),
    ],
)
def test_check_fails_a_question_that_a_memoriser_or_a_constant_passes(asking, model, show, failures):
    grader = asking(Task(model, "fits", "").keys().replace(SHOWS["fits"], show))
    failed = [one.detail for one in check_assignment(grader) if "trivial" in one.subject and not one.ok]
    assert len(failed) == len(failures)
    for detail, answer in zip(failed, failures, strict=True):
        assert answer in detail
        assert 'show = "consistent(h) and h in H"' in detail


def test_check_fails_a_noisy_question_that_a_memoriser_passes(asking):
    show = "empirical_error(h) <= min(empirical_error(g) for g in H)"
    grader = asking(f'{Task("rectangles", "fewest", "").keys()}\nproperty = [{{ show = "{show}", says = "Few." }}]')
    [failed] = [one.detail for one in check_assignment(grader) if "trivial" in one.subject and not one.ok]
    assert "votes" in failed


def test_the_default_with_noise_marks_as_its_formula_does(marking):
    task = TASKS["noisy rays"]
    spelt_out = f'{task.keys()}\nproperty = [{{ show = "{MINIMISER.show}", says = "{MINIMISER.says}" }}]'
    programs = [task.programs()[name][0] for name in ("the reference", "memorises", "one direction")]
    default, by_formula = (
        [(result.status, result.feedback) for result in map(marking(keys), programs)]
        for keys in (task.keys(), spelt_out)
    )
    assert default == by_formula
    assert [status for status, _ in default] == ["passed", "failed", "failed"]


def test_a_large_stand_in_for_the_empty_box_is_caught(marking):
    empty = (NO_POSITIVES, f"    if not any(labels):\n        lo = hi = (-999, -999)\n{NO_POSITIVES}")
    assert "(-999, -999)" in marking(RECTANGLES.keys())(RECTANGLES.program(empty)).feedback.replace(".0", "")
