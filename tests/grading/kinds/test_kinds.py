"""Values, choices, shattered sets, prose, noisy samples and part marks. The answers are model-written."""

import math
import re
from itertools import combinations

import pytest
from submissions import FITS, UNION

from pacproofs.errors import InputError
from pacproofs.grading.intake.submissions import one_submission
from pacproofs.grading.publish.authoring import HOMEWORK, check_assignment

WHOLE = 'given = { m = "int" }\nassume = ["m >= 1"]\n'
REAL = 'given = { m = "int", eps = "real", delta = "real" }\nassume = ["m >= 1", "0 < eps < 1", "0 < delta < 1"]\n'
# For each key: the answers that pass, those that fail, and those that go to review. Each is the text after "answer =".
VALUES = {
    "answer = 4": (
        ["4", "4.0", '"2*2"', "'vc(H) = 4'", "'$d_{VC} = 4$'", "d = 4", '"8/2"', '"sqrt(16)"', "“4”", '"4."'],
        ["3", "4.000001", '"infinity"', "inf", '"1/0"', "-4"],
        ['"four or so"', '"vc(H)"', '"4 or 5"', '"3 < 4"', '"4,0"', "true", "[4, 5]", '"4) == (4) or (1"', '"2d"'],
    ),
    'answer = "infinity"': (
        ["inf", '"∞"', r"'\infty'", '"Infinite"', "'vc(H) = infinity'"],
        ['"10**100"', '"-inf"'],
        [],
    ),
    'answer = "1/3"': (['"2/6"', "1/3", r'"\frac{1}{3}"'], ["0.33", "0.334"], ["0.333", '"0.3333333333333333333333"']),
    'answer = "1/3"\ntolerance = 0': (['"2/6"'], ["0.333", '"0.3333333333333333333333"'], []),
    "answer = 1718": (['"1,718"', '"1 718"'], ['"1,719"'], ["1.718"]),
    "answer = 1.718": (["1.718"], ["1718"], ['"1,718"']),
    "answer = 0.1\ntolerance = 0.01": (["0.11", "0.09", '"10%"', "'≈ 0.1'"], ["0.1100000000000000000001"], []),
    'answer = 452957\ntolerance = "1%"': (["452950", "457486.57", "448427.43"], ["457486.58", "448427.42"], []),
    'answer = -0.002\ntolerance = "10 %"': (["-0.0022", "-0.0018"], ["-0.0023", "0", "0.002"], []),
    REAL + 'answer = "m/eps"\ntolerance = "2%"': (['"1.01*m/eps"', '"m/eps"'], ['"1.03*m/eps"', '"m/eps + 0.03"'], []),
    # With no `assume`, a difference counts only where the variables usually lie.
    'given = { m = "int" }\nanswer = "m + 1"': (['"1 + m"'], ['"m"', '"min(m + 1, 1000)"'], ['"abs(m) + 1"']),
    'given = { m = "int" }\nassume = ["m >= -5"]\nanswer = "m + 2"': ([], ['"abs(m) + 2"'], []),
    'given = { eps = "real" }\nanswer = "1 - eps"': ([], ['"1 - eps**2"'], ['"abs(1 - eps)"']),
    'answer = "ln(4)"': (['"2*ln(2)"', '"-ln(1/4)"'], ["1.386294361119890618835"], ['"log(4)"', "1.386"]),
    'answer = "2*exp(-2*m*eps**2)"\nvalues = { m = 600, eps = 0.05 }': (
        ['"2e^(-3)"', '"2/exp(3)"'],
        ['"2e-3"', '"2e^(-1)^3"'],
        [],
    ),
    WHOLE + 'answer = "binomial(m + 1, 2) + 1"': (
        [
            *('"m(m+1)/2 + 1"', '"m^2/2 + m/2 + 1"', '"C(m, 2) + m + 1"', r"'\frac{m^{2} + m + 2}{2}'"),
            *('"sum(binomial(m, i) for i in range(3))"', r"'m_H(m) = \binom{m+1}{2} + 1'", '"(1/2)m(m + 1) + 1"'),
        ],
        ['"2^m"', '"m*(m + 1)/2"', "4", '"infinity"', '"min(m*(m + 1)/2 + 1, 10**9)"'],
        ['"1/2m(m + 1) + 1"', '"N(N+1)/2 + 1"', '"m = 2"', '"(m**3 - m)/(2*m - 2) + 1"'],
    ),
    WHOLE + 'answer = "2**(m + 1)"': (['"2*2**m"', '"2^m + 2^m"'], ['"2**m + 2"', '"4**m"'], ['"2^1m"']),
    'given = { n = "int" }\nassume = ["1 <= n <= 3"]\nanswer = "2**n"': (['"n*n - n + 2"'], ['"2*n"'], []),
    REAL + 'answer = "sqrt(ln(2/delta) / (2*m))"': (
        ['"sqrt((ln(2) - ln(delta))/(2m))"', r"'\sqrt{\frac{1}{2m}\ln\frac{2}{\delta}}'", '"(ln(2/δ)/(2*m))**0.5"'],
        ['"sqrt(ln(1/delta) / (2*m))"', '"ln(2/delta) / (2*m)"', '"sqrt(log2(2/delta) / (2*m))"'],
        [],
    ),
    REAL + 'answer = "2*exp(-2*m*eps**2)"': (
        [r"'2e^{-2\epsilon^{2} m}'", '"2/exp(2*eps*eps*m)"', '"2*e**(-2m*ε²)"'],
        ['"2*exp(-2*m*eps)"', '"exp(-2*m*eps**2)"'],
        [],
    ),
    WHOLE + 'answer = "2**m"': (['"4**(m/2)"', '"pow(2, m)"'], ['"(m + 1)!"', '"sqrt(4)*m"'], []),
    'given = { H = "int" }\nassume = ["H >= 1"]\nanswer = "floor(log2(H))"': (
        [r"'\lfloor \log_2 |H| \rfloor'", '"floor(ln(H)/ln(2))"'],
        ['"log2 H"'],
        ['"ceil(log2(H + 1)) - 1"'],
    ),
    # Each rewriting holds only under a condition.
    'given = { x = "real" }\nassume = ["0 <= x <= 9"]\nanswer = "x*(x - 1)/2"': ([], [], ['"binomial(x, 2)"']),
    'answer = "H * (1 - eps)**2"\nvalues = { H = 8, eps = 0.5 }': (["2"], ["4"], []),
    'model = "conjunctions"\nsizes = { n = 3 }\nanswer = "size(H) - 1"': (["27"], ["28"], ['"size(H) - 1"']),
    'model = "boxes"\nsizes = { d = 3 }\nanswer = "vc(H)"': (["6"], ["5", "7", "inf"], ['"2*d"']),
    'model = "intervals"\nanswer = "vc(H) + 1"': (["3"], ["2"], []),
    'model = "intervals"\nvalues = { m = 4 }\nanswer = "growth(m)"': (['"C(5, 2) + 1"'], ["16"], []),
    'claim = "finite"\nvalues = { H = 973, m = 100, delta = 0.05 }\ntolerance = 1e-9': (
        [repr(math.log(973 / 0.05) / 100), '"ln(973/0.05)/100"'],
        [repr(math.log(973 / 0.05) / 100 + 2e-9)],
        [],
    ),
}


@pytest.mark.parametrize(("keys", "answers"), VALUES.items(), ids=[keys.rpartition("\n")[2] for keys in VALUES])
def test_a_value(asking, answering, keys, answers):
    grader = asking(f'kind = "value"\n{keys}', INTERVALS)
    expected = {a: status for status, some in zip(("passed", "failed", "review"), answers, strict=True) for a in some}
    assert {answer: answering(grader, f"answer = {answer}").status for answer in expected} == expected


def test_a_wrong_formula_is_shown_a_value_at_which_it_differs_and_not_the_key(asking, answering):
    found = answering(asking(f'kind = "value"\n{WHOLE}answer = "m*m - m + 2"'), 'answer = "2**m"')
    m, gives = map(int, re.findall(r"\d+", found.feedback))
    assert gives == 2**m != m * m - m + 2


def test_a_formula_that_is_only_tested_earns_nothing_by_itself(asking, answering, monkeypatch):
    monkeypatch.setattr("pacproofs.engine.decide.derivation.outright", lambda *args: [])
    assert answering(asking(f'kind = "value"\n{WHOLE}answer = "m + m"'), 'answer = "2*m"').status == "review"


@pytest.mark.parametrize(
    ("key", "passed", "failed", "review"),
    [
        (
            '"b"',
            ['"b"', "B", '"(b)"', '"b."', '["b"]', "3", '"b) 3"', '"b (3)"'],
            ['"a"', '"a, b"', "2"],
            ['"e"', '"b) 4"', "1"],
        ),
        (
            '["a", "c"]',
            ['"c, a"', '["A", "c"]', '"a and c"', "ac", "[a, c]"],
            ['"a"', '"a b c"'],
            ['"a or c"', '"cab"'],
        ),
    ],
)
def test_a_choice(asking, answering, key, passed, failed, review):
    grader = asking(f'kind = "choice"\noptions = ["2", "$3$", "4", "n"]\nanswer = {key}')
    expected = dict.fromkeys(passed, "passed") | dict.fromkeys(failed, "failed") | dict.fromkeys(review, "review")
    assert {answer: answering(grader, f"answer = {answer}").status for answer in expected} == expected


LOOKALIKES = 'kind = "choice"\noptions = ["d − 1", "$d$", "d + 1", "2d"]\ntext = "Which?"\n'


@pytest.mark.parametrize(
    ("key", "passed", "failed"),
    [
        ('"b"', ["b", '"(b)"', '"(b) d"'], ['"(d)"', "2d", '"option d"']),
        ('"d"', ["(d)", '"D)"', '"Option D"', '"(d) 2d"', "2d"], ["b"]),
        ('["a", "d"]', ['"(a), (d)"', '"a, (d)"', '["a", "(d)"]', '["a", "2d"]'], ['"a, b"']),
    ],
)
def test_a_letter_that_is_also_the_text_of_another_option_goes_to_review(asking, answering, key, passed, failed):
    grader = asking(f"{LOOKALIKES}answer = {key}")
    review = ["d", '"D"', '"d."', '"$d$"', '"`d`"', '["d"]', '"a, d"', '["a", "d"]', '"(a, d)"', '"a and d"', "ad"]
    expected = dict.fromkeys(passed, "passed") | dict.fromkeys(failed, "failed") | dict.fromkeys(review, "review")
    assert {answer: answering(grader, f"answer = {answer}").status for answer in expected} == expected
    assert all(finding.ok for finding in check_assignment(grader))


@pytest.mark.parametrize(
    ("options", "answer", "status"),
    [
        (r"""['\(\mathit{c}\)', "1", "2"]""", "c", "review"),
        ('["1", "2", "A and B"]', "a and b", "review"),
        ('["1", "2", "c"]', "c", "passed"),
        ('["1", "2", "d"]', "d", "passed"),
    ],
)
def test_only_two_readings_that_differ_need_a_person(asking, answering, options, answer, status):
    grader = asking(f'kind = "choice"\noptions = {options}\nanswer = "c"')
    assert answering(grader, f'answer = "{answer}"').status == status


def test_the_task_and_the_preview_say_how_to_write_such_a_letter(asking, run, hand_in):
    made = asking(f'{LOOKALIKES}answer = "b"').assignment.made
    assert b"Keep the brackets" in made["answers.toml"]
    said = run("assignment", "preview", hand_in({**made, "answers.toml": '[q]\nanswer = "d"'}))
    assert (said.exit_code, 'write "(d)" for the first, or "(b)" for the second' in said.stdout) == (1, True)


def test_a_relative_tolerance_is_stated_in_the_task_and_the_preview(asking, run, hand_in):
    made = asking('kind = "value"\nanswer = 452957\ntolerance = "0.5%"').assignment.made
    assert b"to within 0.5% of the true value" in made["answers.toml"]
    assert "within 0.5%" in run("assignment", "preview", hand_in({**made, "answers.toml": "[q]\nanswer = 4"})).stdout


INTERVALS = '[[class]]\nid = "intervals"\ndimension = 1\nparameters = ["a", "b"]\nholds = "a <= x[0] <= b"'
SETS = {
    'model = "rectangles"\nsize = 4': {
        "[[0, 1], [1, 0], [0, -1], [-1, 0]]": "passed",
        '[[0, "1/3"], [0.5, 0], [0, -1], [-1, 0]]': "passed",
        "[(0, 1), (1, 0), (0, -1), (-1, 0)]": "passed",
        "[\n  (0, 1),\n  (1, 0),\n  (0, -1),\n  (-1, 0),\n]": "passed",
        '"{(0, 1), (1, 0), (0, -1), (-1, 0)}"': "passed",
        "[[0, 0], [1, 0], [0, 1], [1, 1]]": "failed",
        "[[0, 1], [1, 0], [0, -1]]": "failed",
        "[[0, 1], [1, 0], [0, -1], [0, -1.0]]": "failed",
        "[[0, 1], [1, 0], [0, -1], [-1, 0], [0, 0]]": "failed",
        "[[0, 1], [1, 0], [0, -1], [-1]]": "review",
        '"a diamond"': "review",
    },
    'model = "intervals"\nsize = 2': {"[1, 2]": "passed", "[[1], [2]]": "passed", '"1, 2"': "passed", "[1]": "failed"},
    'model = "conjunctions"\nsizes = { n = 3 }\nsize = 2': {
        '["011", "101"]': "passed",
        '["011", "101", "110"]': "review",
        "[[0, 1, 2], [1, 0, 1]]": "review",
    },
}


@pytest.mark.parametrize(("keys", "expected"), SETS.items(), ids=["rectangles", "a class", "conjunctions"])
def test_a_shattered_set(asking, answering, keys, expected):
    grader = asking(f'kind = "shatter"\n{keys}', INTERVALS)
    assert {points: answering(grader, f"points = {points}").status for points in expected} == expected


def test_feedback_names_a_labelling_that_no_member_gives(asking, answering):
    found = answering(asking('kind = "shatter"\nmodel = "intervals"\nsize = 3', INTERVALS), "points = [5, 9, 1]")
    assert "[0, 1, 1]" in found.feedback


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        ("answer = '''\nFirst.\n\nSecond # one.\n'''", "First.\n\nSecond # one."),
        ('answer = "It is \\frac{1}{2}"', "It is \\frac{1}{2}"),
        ('answer = """\nAs $\\delta$ falls,\n[a, b] grows.\n"""', "As $\\delta$ falls,\n[a, b] grows."),
        ("It has no quotes, and #2 fails.", "It has no quotes, and #2 fails."),
        (f'answer = "{"long " * 3000}end"', "long end"),
    ],
    ids=["paragraphs", "an escape", "backslashes", "bare", "long"],
)
def test_prose_is_listed_for_a_person_whole(asking, answering, lines, text):
    found = answering(asking('kind = "manual"'), lines)
    assert (found.status, found.score, found.feedback.endswith(text)) == ("review", 0, True), found.feedback


def test_prose_that_runs_into_a_bracket_says_where_it_goes_on(asking, answering):
    assert (
        "a.toml, from [Note" in answering(asking('kind = "manual"'), "It was picked.\n[Note] so it is biased.").feedback
    )


@pytest.mark.parametrize(
    ("keys", "lines", "status"),
    [
        ('answer = "0.0996"', 'answer = "9.96 e-2"', "review"),
        ('answer = "0.0996"', 'answer = "9.96e-2"', "passed"),
        ('answer = "2*exp(1) - 1"', 'answer = "2 e - 1"', "passed"),
        ('answer = "2*H"\ngiven = { H = "int" }', 'answer = "2|H|"', "passed"),
        ("answer = 2", "answer = 1\nanswer2 = 2", "review"),
        ("answer = 2", 'answer = 2\nanswer_why = "By the union bound"', "passed"),
    ],
)
def test_an_answer_is_not_taken_for_another(asking, answering, keys, lines, status):
    assert answering(asking(f'kind = "value"\n{keys}'), lines).status == status


def test_preview_knows_when_one_option_is_wanted(asking, run, hand_in):
    for key, is_well in (('"a"', False), ('["a"]', True)):
        made = asking(f'kind = "choice"\noptions = ["x", "y"]\nanswer = {key}').assignment.made
        said = run("assignment", "preview", hand_in({**made, "answers.toml": '[q]\nanswer = "a, b"'})).stdout
        assert ("give one letter" not in said) == is_well


def test_an_id_that_goes_on_from_another_needs_no_quotes(asking, hand_in):
    grader = asking('kind = "value"\nanswer = 1\n[[question]]\nid = "q.a"\nkind = "value"\npoints = 5\nanswer = 2')
    assert grader.grade(one_submission(hand_in({"a.toml": "[q]\nanswer = 1\n[q.a]\nanswer = 2"}))).score == 15


def test_prose_that_is_blank_needs_no_person(asking, answering):
    assert answering(asking('kind = "manual"'), "answer = '''\n\n'''").status == "failed"


MINIMISER = """
def f(points, labels):
    data = list(zip([x[0] for x in points], labels))
    ends = sorted({x for x, _ in data})
    options = [(1, 0)] + [(a, b) for a in ends for b in ends if a <= b]
    a, b = min(options, key=lambda o: sum((o[0] <= x <= o[1]) != y for x, y in data))
    return lambda x: a <= x[0] <= b
"""
CHANGES = {
    "as it is": ("", "", "passed"),
    "other ties": ("min(options", "min(options[::-1]", "passed"),
    "wider": (
        "    return lambda x: a <= x[0] <= b",
        "    pad = min([q - p for p, q in zip(ends, ends[1:])] + [1]) / 4\n"
        "    return lambda x: a - pad < x[0] < b + pad",
        "passed",
    ),
    "a fixed margin": ("a <= x[0] <= b", "a - 1/1024 < x[0] < b + 1/1024", "failed"),
    "never empty": ("[(1, 0)] + ", "", "failed"),
    "forgets repeats": ("data = list(", "data = set(", "failed"),
    "keeps one label for a point": ("    ends =", "    data = dict(data).items()\n    ends =", "failed"),
    "memorises": ("a <= x[0] <= b", "(x[0], 1) in data", "failed"),
    "truncates": ("[x[0] for x in points]", "[int(x[0]) for x in points]", "failed"),
    "no single point": ("if a <= b]", "if a < b]", "failed"),
    "only seven values": ("for x, _ in data})", "for x, _ in data})[:7]", "failed"),
    "grows from the heaviest value": (
        "    a, b = min(",
        "    top = max(ends, key=lambda v: sum(2 * y - 1 for x, y in data if x == v))\n"
        "    options = [o for o in options if o[0] <= top <= o[1] or o == (1, 0)]\n    a, b = min(",
        "failed",
    ),
}


def test_a_minimiser_on_noisy_samples(asking, hand_in):
    grader = asking('kind = "learner"\nmodel = "intervals"\nfunction = "f"\nnoise = 0.2', INTERVALS)
    marks = {
        name: grader.grade(one_submission(hand_in({"s.py": MINIMISER.replace(old, new)}))).questions[0]
        for name, (old, new, _) in CHANGES.items()
    }
    assert {name: mark.status for name, mark in marks.items()} == {name: row[2] for name, row in CHANGES.items()}
    assert (
        "[0]):\n  It gets 1 of the examples wrong. The best member of the class gets 0" in marks["never empty"].feedback
    )
    assert "no member of the class" in marks["memorises"].feedback


def test_the_fewest_mistakes_are_those_of_a_search_through_the_class(asking):
    [question] = asking('kind = "learner"\nmodel = "rectangles"\nfunction = "f"\nnoise = 0.3').assignment.questions
    fewest = []
    for trial in question.trials:
        labels, spans = (
            trial.labels,
            [[*combinations(sorted(axis * 2), 2)] for axis in zip(*trial.ground.points, strict=True)],
        )
        boxes = [(*u, *v) for u in {*spans[0], (1, 0)} for v in {*spans[1]}]
        found = (sum((a <= x <= b and c <= y <= d) != z for x, y, z in trial.points) for a, b, c, d in boxes)
        fewest.append(min(found))
        assert (min(map(trial.mistakes, trial.ground.rows)), len(labels)) == (fewest[-1], len(trial.call()["points"]))
    assert sum(map(bool, fewest)) > len(fewest) // 3


@pytest.mark.parametrize(
    ("shares", "scores"),
    [("", [10, 0, 0, 0, 0]), ("if_slip = 0.5", [10, 5, 5, 5, 0]), ("if_slip = { base = 0.3 }", [10, 0, 3, 0, 0])],
)
def test_part_marks_for_a_slip(asking, answering, shares, scores):
    grader = asking(
        f'kind = "sample-size"\nclaim = "finite"\nvalues = {{ H = 973, eps = 0.1, delta = 0.05 }}\n{shares}'
    )
    answers = [99, 98, math.ceil(math.log2(973 / 0.05) / 0.1), math.ceil(math.log(973 / 0.1) / 0.05), 120]
    assert [answering(grader, f"answer = {m}").score for m in answers] == scores


@pytest.mark.parametrize(
    ("keys", "scores"),
    [
        (
            'claim = "finite"\nvalues = { H = 59000, eps = 0.1, delta = 0.05 }',
            # The key is 140, and logarithms to base 2 give 201.7.
            {140: 10, 139: 5, 139.8: 5, 139.01: 5, 138.9: 0, 140.2: 0, 201.7: 5, 203.5: 0, -139.5: 0},
        ),
        (
            'claim = "rectangles"\nvalues = { eps = 0.1, delta = 0.05 }\nany_valid = true',
            # Any m from 76 to 176 is right.
            {175.3: 10, 76.5: 10, 75.5: 0, 176.5: 0},
        ),
    ],
    ids=["the theorem's", "any valid"],
)
def test_a_number_that_is_not_whole_earns_as_the_worse_one_beside_it(asking, answering, keys, scores):
    grader = asking(f'kind = "sample-size"\nif_slip = 0.5\n{keys}')
    marks = {m: answering(grader, f"answer = {m}") for m in scores}
    assert {m: mark.score for m, mark in marks.items()} == scores
    assert "review" not in {mark.status for mark in marks.values()}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('kind = "value"', "the key is missing"),
        ('kind = "value"\nanswer = "2*d"', "'d' has no meaning"),
        ('kind = "value"\nanswer = 1\ntolerance = -1', "negative"),
        ('kind = "value"\nanswer = 1\ntolerance = "a bit"', 'a share of the key, such as "1%"'),
        ('kind = "value"\nclaim = "finite"\nvalues = { H = 9, m = 99, delta = 0.05 }', "add a tolerance"),
        ('kind = "value"\nclaim = "finite"\nvalues = { H = 9, m = 99, delta = 0.05 }\nanswer = "m"', "solved for eps"),
        ('kind = "value"\nmodel = "conjunctions"\nanswer = "size(H)"', "a value for n"),
        ('kind = "value"\nmodel = "memoriser"\nanswer = "vc(H)"', "or more; write its value yourself"),
        ('kind = "value"\nmodel = "rectangles"\nanswer = "growth(m)"', "only at a number"),
        ('kind = "choice"\noptions = ["x", "y"]\nanswer = "c"', 'from "a" to "b"'),
        ('kind = "choice"\noptions = ["x", "y"]\nanswer = []', 'from "a" to "b"'),
        ('kind = "choice"\noptions = ["x", "x "]\nanswer = "a"', "two are the same"),
        ('kind = "shatter"\nmodel = "finite"\nsize = 2', "no fixed class"),
        ('kind = "shatter"\nmodel = "rectangles"\nsize = 99', "12"),
        ('kind = "manual"\nvisibility = "hidden"', "after_published"),
        ('kind = "manual"\ntext = "\\frac{1}{2}"', "single quotes"),
        ('kind = "learner"\nmodel = "rectangles"\nfunction = "f"', "set `noise`"),
        ('kind = "sample-size"\nclaim = "finite"\nvalues = {}\nif_slip = { bas = 0.5 }', "if_slip"),
    ],
)
def test_a_bad_question_is_refused(asking, keys, message):
    with pytest.raises(InputError, match=r"assignment\.toml: question 'q'") as error:
        asking(keys)
    assert message in str(error.value)


ALGEBRA = """
[[claim]]
id = "own"
given = { eps = "real", delta = "real", m = "int" }
assume = ["0 < eps < 1", "0 < delta < 1", "m >= ln(1/delta) / eps"]
show = "(1 - eps)**m <= delta"
"""


def steps(*shows):
    return "".join(f'[[q.step]]\nshow = "{show}"\n' for show in shows)


def test_a_claim_that_the_prover_gets_alone_needs_the_students_own_algebra(asking, answering):
    grader, claim = asking('kind = "proof"\nclaim = "own"', ALGEBRA), "(1 - eps)**m <= delta"
    expected = {
        steps("(1 - eps)**m <= exp(-eps*m) <= delta"): "passed",
        steps("1 - eps <= exp(-eps)", "(1 - eps)**m <= exp(-m*eps)", "exp(-eps*m) <= delta", claim): "passed",
        steps("1 < 2"): "failed",
        steps(claim): "failed",
        steps("delta - (1 - eps)**m >= 0", "eps < 2"): "failed",
        steps("(1 - eps)**m <= (1 - eps)**m <= delta"): "failed",
        steps(claim) + 'rule = "complement"': "failed",
        steps(claim) + 'when = "eps < 1/2"\n' + steps(claim) + 'when = "eps >= 1/2"': "failed",
        steps(f"{claim} or eps < 1/2", f"{claim} or eps >= 1/2"): "failed",
        steps("m * ln(1 - eps) <= ln(delta)", claim): "review",
    }
    marks = {answer: answering(grader, answer) for answer in expected}
    assert {answer: mark.status for answer, mark in marks.items()} == expected
    assert {mark.score for mark in marks.values() if mark.status != "passed"} == {0}


@pytest.mark.slow
def test_a_required_milestone_asks_for_the_algebra_inside_a_proof_about_chance(asking, answering):
    own = (HOMEWORK / "pac/assignment.toml").read_text().rpartition("[[claim]]")[2]
    milestone = '{ says = "Solve for m.", show = "size(H) * (1 - eps)**m <= delta", required = true }'
    grader = asking(f'kind = "proof"\nclaim = "none-fits"\nmilestone = [{milestone}]', f"[[claim]]{own}")
    start = f'[[q.step]]\n{FITS}\n[[q.step]]\n{UNION} <= size(H) * (1 - eps)**m"\n'
    ends = ["size(H) * (1 - eps)**m <= delta", "size(H) * (1 - eps)**m <= size(H) * exp(-eps*m) <= delta"]
    assert [answering(grader, start + steps(end)).score for end in ends] == [5, 10]
