"""Every kind of question, the exercises and the calculator read alike. The answers are model-written."""

import json
from fractions import Fraction

import pytest

import pacproofs
from pacproofs.calculator.values import read_number, read_values
from pacproofs.errors import InputError
from pacproofs.render.live import exercises

WHOLE = 'given = { m = "int", d = "int" }\nassume = ["m >= 1", "d >= 1"]\n'
# For each question: the answers that pass, those that fail, and those that go to review.
VALUES = {
    'answer = "exp(-3)"': (
        ["exp(-3) ≈ 0.05", r"e^{-3} \approx 0.0498", "0.05 ≈ 1/e³", "p = e^-3 = 4.98%"],
        ["0.05", "0.0497", "exp(-2) ≈ 0.14", "exp(-2) = 7"],
        ["0.0498", "4.979×10⁻²", "4.98%", "exp(-3) ≈ 0.5", "exp(-2) = exp(-3)"],
    ),
    'answer = "1/2"': (
        ["½", r"\boxed{\frac12}", "2/4 = 1/2 = 50%"],
        ["0.25"],
        [r"\frac{1}{4} = 0.5", "1/2 = 0", "0·5"],
    ),
    'answer = "1/3"': (
        [r"\frac{1}{3} = 0.33", r"0.\overline{3}"],
        ["0.34", "333/1000"],
        ["0.3333", "0.(3)", "1/3 = 0.3"],
    ),
    "answer = 0.33": ([], [], ["1/3 = 0.33"]),
    "answer = 11": (
        ["eleven", "N = 11", "11 dichotomies", r"\( 11 \)"],
        ["ten"],
        ["binomial(5, 2) = 11", "C(5,2) = 11"],
    ),
    'answer = "5/2"': (["5/2 ≈ 3"], [], [r"2\frac{1}{2}", "2 1/2", "5/2 = 3"]),
    "answer = 1": ([], ["0.99999999"], [r"2\frac{1}{2}"]),
    "answer = 1024": (["2^10 = 1,024"], ["1000", "1030"], ["1020", "1024 (2^10)", "1.024"]),
    'answer = "2*e - 1"': (["2e - 1"], [], ["2e-1"]),
    'answer = "1/3"\ntolerance = 0.0001': (["0.3333"], ["0.333"], []),
    'given = { lambda = "real" }\nanswer = "1 - λ"': (["1 - λ", r"1-\lambda", "1 - lambda"], ["λ"], ["1 - l"]),
    'given = { "γ" = "real", R = "real" }\nassume = ["γ > 0"]\nanswer = \'\\frac{R^2}{\\gamma^2}\'': (
        ["R²/γ²", "(R/gamma)^2"],
        [r"\frac{R}{\gamma^2}"],
        [],
    ),
    'given = { eps = "real" }\nassume = ["0 < eps < 1"]\nanswer = "1/eps"': (["epsilon^-1"], ["2/e"], ["1/e"]),
    WHOLE + 'answer = "1/(2m)"': ([r"\frac1{2m}"], ["1/2*m"], ["1/2m"]),
    WHOLE + 'answer = "floor(m/2)"': (["⌊m/2⌋"], ["m/2"], ["[m/2]"]),
    WHOLE + 'answer = "sum(binomial(m, i) for i in range(d + 1))"': (
        [r"\sum_{i=0}^{d} \binom{m}{i}"],
        [r"\sum_{i=0}^{d-1} \binom{m}{i}"],
        [],
    ),
    # A value goes into the tree, so it is neither run together with its neighbours nor put for a bound name.
    'answer = "2m^2 + sum(m for m in range(3)) - λ"\nvalues = { m = -3, lambda = "1/3" }': (["62/3"], ["21"], []),
    "model = \"conjunctions\"\nsizes = { n = 2 }\nanswer = '\\lfloor \\log_2 |H| \\rfloor'": (["3"], ["4"], []),
}


def statuses(answering, grader, answers, key="answer"):
    expected = {a: status for status, some in zip(("passed", "failed", "review"), answers, strict=True) for a in some}
    return {answer: answering(grader, f"{key} = '{answer}'").status for answer in expected}, expected


@pytest.mark.parametrize(("keys", "answers"), VALUES.items(), ids=[keys[-30:] for keys in VALUES])
def test_a_value(asking, answering, keys, answers):
    given, expected = statuses(answering, asking(f'kind = "value"\n{keys}'), answers)
    assert given == expected


def test_the_feedback_shows_the_reading_or_both_readings(asking, answering):
    grader = asking(f'kind = "value"\n{WHOLE}answer = "m"')
    assert answering(grader, 'answer = "2m(m+1)"').feedback.endswith("It was read as 2*m*(m + 1).")
    assert "as 1/(2*m) or as (1/2)*m" in answering(grader, 'answer = "1/2m"').feedback


def test_latex_between_double_quotes(asking, answering):
    grader = asking('kind = "value"\nanswer = 5')
    assert answering(grader, 'answer = "\\frac{1}{4} \\times \\binom{6}{3}"').status == "passed"


def test_a_sample_size(asking, answering):
    grader = asking('kind = "sample-size"\nclaim = "rectangles"\nvalues = { eps = 0.01, delta = 0.05 }')
    passed = [r"\frac{3506}{2}", "N ≥ 1,753 samples", "400 ln(80) ≈ 1752.8 ≈ 1753", r"\lceil 400\ln 80 \rceil"]
    answers = passed, ["1752.8 ≈ 1752", "1700"], ["1750", "1.753", "1751 = 1753", "400 log(80)", "infinity"]
    given, expected = statuses(answering, grader, answers)
    assert given == expected


def test_an_option_is_named_by_its_formula(asking, answering):
    grader = asking("kind = \"choice\"\noptions = ['$\\frac{1}{2}$', '$2^{m}$', '$m^2$']\nanswer = \"b\"")
    given, expected = statuses(answering, grader, (["2^m", "2**m"], ["1/2", "m²"], ["2m"]))
    assert given == expected


def test_shattered_points(asking, answering):
    grader = asking('kind = "shatter"\nmodel = "rectangles"\nsize = 2')
    answers = [r"\{(0, \frac12), (−1, 2^3)\}", "(0,0) (1,1)"], ["(1/2, 0), (½, 0)"], ["(0, 1/2m), (1, 1)"]
    given, expected = statuses(answering, grader, answers, "points")
    assert given == expected


def test_the_values_of_a_counterexample(asking, answering):
    claim = '[[claim]]\nid = "no"\ngiven = { lambda = "real" }\nassume = ["λ > 0"]\nshow = "λ**2 >= λ"'
    grader = asking('kind = "counterexample"\nclaim = "no"', claim)
    mark = answering(grader, "\"λ\" = '\\frac{1}{2}'")
    assert (mark.status, mark.feedback.endswith("lambda was read as 0.5.")) == ("passed", True)
    assert [answering(grader, f"lambda = '{typed}'").status for typed in ("2×10²", "2½")] == ["failed", "review"]


CLAIM = """
[[claim]]
id = "own"
model = "finite"
given = { eps = "real" }
assume = ["0 < eps < 1"]
show = "all(Pr(consistent(f)) <= exp(-eps*m) for f in H if error(f) > eps)"
"""
PROOF = r"""
[q.let]
'\rho(u)' = '1 - \mathrm{error}(u)'

[[q.step]]
given = { g = '\mathcal{H}' }
when = 'error(g) > ε'
rule = "independence"
show = '\Pr[consistent(g)] = \rho(g)^m \le (1 - \varepsilon)^m'

[[q.step]]
given = { 'λ' = '\mathbb{R}' }
assume = ['0 < ε < 1']
terms = ['e^{-ε}']
show = '(1-ε)^m ≤ e^{-εm}'
"""


def test_a_proof_in_latex_is_marked_and_its_reading_is_shown(asking, answering, run, hand_in):
    grader = asking('kind = "proof"\nclaim = "own"', CLAIM)
    mark, reading = answering(grader, PROOF), "In step 'step-2', `show` was read as (1 - eps)**m <= exp(-eps*m)."
    assert (mark.status, reading in mark.feedback) == ("passed", True), mark.feedback
    assert reading in run("assignment", "preview", hand_in({**grader.assignment.made, "answers.toml": PROOF})).stdout
    ambiguous = answering(grader, PROOF.replace("e^{-εm}", "e^-εm"))
    assert (ambiguous.status, "two ways" in ambiguous.feedback) == ("review", True)


def test_a_step_that_is_false_only_if_e_is_the_constant_goes_to_review(asking, answering):
    grader = asking('kind = "proof"\nclaim = "own"', CLAIM)
    marks = [answering(grader, f'[[q.step]]\nshow = "{show}"') for show in ("0 < 1 - e", "eps < 1 - e")]
    assert [mark.status for mark in marks] == ["review", "failed"]


@pytest.mark.parametrize(
    ("solution", "answer", "said"),
    [
        ("2*n + 1", "2n+1", "Right"),
        ("2*n + 1", r"\frac{4n+2}{2}", "Right"),
        ("2*n + 1", "2n", "Not right"),
        ("1/(2*n)", "1/2n", "Not marked"),
        ("27/64", "27/64 ≈ 0.42", "Right"),
        ("27/64", "0.4219", "Not marked. That is right as far as it goes"),
        ("27/64", "0.4218", "Not right"),
        ("27/64", "1/2 = 27/64", "Not marked"),
        ("1234", "1.234", "Not marked"),
    ],
)
def test_an_exercise(solution, answer, said):
    question = {"given": {"n": "int"}, "assume": ["n >= 1"], "show": f"answer == ({solution})"}
    [reply] = exercises.run({"question": json.dumps(question), "answer": answer})
    assert reply.status.startswith(said)


def test_the_calculator_takes_any_notation_and_shows_its_reading(run):
    assert read_values({"ε": r"\frac1{10}", "|H|": "3¹⁰", "γ": "5×10⁻²"}) == {
        "eps": Fraction(1, 10),
        "size(H)": 59049,
        "gamma": Fraction(1, 20),
    }
    assert pacproofs.bound("rectangles", eps="⅒", delta=r"5\%").m == 176
    printed = run("bound", "finite", "H=3^10", "eps=0.1", "delta=0.05").stdout
    assert ("H = 3^10 was read as 3**10." in printed, printed.count("was read as")) == (True, 1)


@pytest.mark.parametrize("typed", ["1,000", "1/2(3)", "2½", "log(10)"])
def test_the_calculator_refuses_what_is_ambiguous(typed):
    with pytest.raises(InputError) as error:
        read_number(typed)
    assert error.value.diagnostic.code == "ambiguous"
