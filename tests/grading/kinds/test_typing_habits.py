"""Untidy answers, and keys whose writer trusts the order of operations. All are model-written, and model-labelled."""

import json

import pytest

import pacproofs
from pacproofs.calculator.values import read_number, read_values, readings
from pacproofs.grading.assignment import read_assignment
from pacproofs.render.live import exercises

IN_M = 'given = { m = "int" }\nassume = ["m >= 1"]'
FINITE = 'kind = "sample-size"\nclaim = "finite"\nvalues = { H = 973, eps = 0.1, delta = 0.05 }'
COUNTEREXAMPLE = """kind = "counterexample"
claim = "one-is-enough"
[[claim]]
id = "one-is-enough"
model = "rectangles"
show = "Pr(error(h) > 0.1) <= 0.05"
"""


def value(key):
    return f'kind = "value"\nanswer = {json.dumps(key)}\n{IN_M}'


def written(folder, question):
    (folder / "assignment.toml").write_text(f'[[question]]\nid = "q"\npoints = 1\n{question}', encoding="utf-8")
    return folder


def graded(folder, question, lines):
    (folder / "answers.toml").write_text(f"[q]\n{lines}", encoding="utf-8")
    return pacproofs.grade(written(folder, question), folder / "answers.toml", jobs=1).submissions[0].questions[0]


@pytest.mark.parametrize(
    ("typed", "key", "status"),
    [
        ("√2/2", "1/sqrt(2)", "passed"),
        ("√2√m", "sqrt(2*m)", "passed"),
        ("√3/2", "1/sqrt(2)", "failed"),
        ("√3/4", "sqrt(3/4)", "review"),
        ("√2m", "sqrt(2)*m", "review"),
        ("5!=120", "120", "passed"),
        ("4!=120", "120", "review"),
        (r"\left.120\right.", "120", "passed"),
        (r"60 \hspace{1mm} \cdot~2", "120", "passed"),
        ("\uff11\uff12\uff10", "120", "passed"),
        ("at most: 120", "120", "review"),
        ("twenty-nine", "29", "passed"),
        ("twenty-nine", "11", "failed"),
        ("exp(-3) (≈ 0.05)", "exp(-3)", "passed"),
        ("exp(-3), about 5%", "exp(-3)", "passed"),
        ("exp(-2) (≈ 0.14)", "exp(-3)", "failed"),
        (r"\nicefrac{1}{3} = 0.333...", "1/3", "passed"),
        ("0.33...", "1/3", "review"),
        ("4.12×10−9", "4.12e-9", "review"),
        ("4.12×10−8", "4.12e-9", "failed"),
        (r"4.12\mathrm{e}{-9}", "4.12e-9", "review"),
        ("1 - e−3", "1 - exp(-3)", "review"),
        ("1 - e - 3", "1 - exp(-3)", "failed"),
        ("e^-m/2", "exp(-m/2)", "review"),
        ("e^-m/2", "exp(-m)/2", "passed"),
        ("e^{-m}/2", "exp(-m/2)", "failed"),
        (r"\sum_{i=1}^m 2i - 1", "m**2", "review"),
        (r"\sum_{i=1}^m 2i + 1", "m**2", "failed"),
        ("0.693m", "m*ln(2)", "review"),
        ("0.69m", "m*ln(2)", "failed"),
        ("0.963m", "m*ln(2)", "failed"),
        ("1 - 1/2.718", "1 - exp(-1)", "review"),
        ("m^1/2", "m^1/2", "review"),
    ],
)
def test_a_value(tmp_path, typed, key, status):
    assert graded(tmp_path, value(key), f"answer = '{typed}'").status == status


@pytest.mark.parametrize(
    ("typed", "status"),
    [("98.76 → 99", "passed"), ("m >= 98.76, so m = 99", "passed"), ("98.76 → 98", "failed"), ("99 → 100", "review")],
)
def test_working_towards_a_sample_size(tmp_path, typed, status):
    assert graded(tmp_path, FINITE, f"answer = '{typed}'").status == status


@pytest.mark.parametrize(
    ("typed", "status"),
    [(r"\boxed{a}", "passed"), (r"$\text{(b)}$", "failed"), ("1000", "passed"), ("four", "failed"), ("e", "review")],
)
def test_a_choice(tmp_path, typed, status):
    question = r"""kind = "choice"
options = ['1,000', '$4$', '$\mathrm{e}$', '$\infty$', '$0$']
answer = "a"
"""
    assert graded(tmp_path, question, f"answer = '{typed}'").status == status


@pytest.mark.parametrize(
    ("key", "meaning"),
    [
        ("m^1/2", "m/2"),
        ("2^-1/2", "1/4"),
        ("ln (m)^2", "ln(m)*ln(m)"),
        (r"\ln(m + 1)^-1", "1/ln(m + 1)"),
        ("1/4×10^2", "25"),
        (r"3\frac{1}{2}", "3/2"),
        ("2^3!", "64"),
        ("ln 2m", "ln(2*m)"),
        ("√2 m", "m*sqrt(2)"),
        ("1_0", "10"),
    ],
)
def test_a_key_means_what_the_order_of_operations_says(tmp_path, key, meaning):
    assert graded(tmp_path, value(key), f"answer = '{meaning}'").status == "passed"
    [question] = read_assignment(tmp_path).questions
    assert question.mark(question.own_answer()).share == 1


@pytest.mark.parametrize("key", ["1/2m", "2^2m", "ln m/2", "log(m)"])
def test_a_key_that_no_order_of_operations_settles_is_refused(tmp_path, key):
    with pytest.raises(pacproofs.InputError) as refusal:
        read_assignment(written(tmp_path, value(key)))
    assert refusal.value.diagnostic.code == "ambiguous"


def test_a_ceiling_a_tolerance_and_a_wrong_answer_are_read_as_a_key_is(tmp_path):
    bound = 'kind = "bound"\nmodel = "conjunctions"\nceiling = "9*n/eps*ln (2*n/delta)^2"'
    assert graded(tmp_path, bound, "answer = '2*n/eps*ln(2*n/delta)'").status != "failed"
    near = f'{value("m")}\ntolerance = "2^-1/2"\nwrong = ["m^1/2"]'
    assert graded(tmp_path, near, "answer = 'm + 1/4'").status == "passed"
    [question] = read_assignment(tmp_path).questions
    mark = question.mark(question.table.wrong[0])
    assert (mark.share, bool(mark.review)) == (0, False)


def test_the_calculator_takes_the_strict_meaning_and_shows_it():
    assert read_number("4^1/2") == 2
    assert readings({"m": "4**1/2"}) == ["m = 4**1/2 was read as (4**1)/2."]


def test_the_calculator_takes_every_spelling_of_a_letter():
    assert [[*read_values({name: 1})] for name in ("ε", r"\epsilon", r"\varepsilon")] == [["eps"]] * 3


@pytest.mark.parametrize(("typed", "start"), [("m ln 2", "Right"), ("0.693m", "Not marked"), ("0.963m", "Not right")])
def test_an_exercise_does_not_call_a_rounded_constant_wrong(typed, start):
    question = {"given": {"m": "int"}, "assume": ["m >= 1"], "show": "answer == m*ln(2)"}
    [reply] = exercises.run({"question": json.dumps(question), "answer": typed})
    assert reply.status.startswith(start)


def test_masses_and_coordinates_are_shown_as_read_and_never_guessed(tmp_path):
    shatter = 'kind = "shatter"\nmodel = "rectangles"\nsize = 2'
    assert "read as (0.5, 0), (1, 1)" in graded(tmp_path, shatter, 'points = [["½", 0], [1, 1]]').feedback
    assert graded(tmp_path, shatter, 'points = [["4^1/2", 0], [1, 1]]').status == "review"
    atoms = 'm = 1\natoms = [{{ point = [0, 0], label = 1, mass = "{}" }}, {{ point = [1, 1], label = 1, mass = 0.5 }}]'
    mark = graded(tmp_path, COUNTEREXAMPLE, atoms.format("50%"))
    assert mark.status == "passed"
    assert "'50%' was read as 0.5" in mark.feedback
    assert graded(tmp_path, COUNTEREXAMPLE, atoms.format("1^1/2")).status == "review"
