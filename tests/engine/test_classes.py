"""A concept class that is given by formulas, against the same class in Python."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import pacproofs

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
INTERVALS = """
[[class]]
id = "intervals"
dimension = 1
parameters = ["a", "b"]
holds = "a <= x[0] <= b"
"""
TIGHTEST = 'learner = "any(c(y) and y[0] <= x[0] for y in S) and any(c(y) and x[0] <= y[0] for y in S)"\n'
ATOMS = [(0, 1, "0.3"), (1, 1, "0.25"), (2, 1, "0.15"), (3, 0, "0.2"), (-1, 0, "0.1")]


def world(model, extra=""):
    atoms = ", ".join(f"{{ point = [{x}], label = {label}, mass = {mass} }}" for x, label, mass in ATOMS)
    return f'model = "{model}"\natoms = [{atoms}]\n{extra}'


@pytest.fixture
def intervals(write, spec):
    def verdict(learner=TIGHTEST, table=INTERVALS, **keys):
        report = pacproofs.verify(write(table + learner, "class.toml"), spec({"model": "intervals", **keys}))
        assert pacproofs.replay(report).ok
        return report["own"].verdict

    return verdict


def test_the_manuals_circles_are_proved_with_no_python():
    [result] = pacproofs.verify(EXAMPLES / "circles.toml").claims
    assert (result.verdict, result.definitions) == ("proved", [])
    assert pacproofs.bound(EXAMPLES / "circles.toml", eps=0.1, delta=0.05).true_m.low == 29


def test_a_learner_by_formula_fails_as_often_as_the_one_in_python(write):
    own, beside = write(world("intervals", INTERVALS + TIGHTEST)), write(world("intervals"), "beside.toml")
    expected = pacproofs.failure_probability(write(world("boxes"), "boxes.toml"), m=6, eps=0.2).exact
    assert pacproofs.failure_probability(own, m=6, eps=0.2).exact == expected
    table = write(INTERVALS + TIGHTEST, "class.toml")
    assert pacproofs.failure_probability(beside, table, m=6, eps=0.2).exact == expected
    assert pacproofs.failure_probability(table, beside, m=6, eps=0.2).exact == expected


def test_without_a_learner_h_is_the_worst_member_that_fits(write):
    rows = [[int(a <= x <= b) for x, *_ in ATOMS] for a in range(-1, 4) for b in range(-1, 4)]
    listed = pacproofs.failure_probability(write(world("finite", f"hypotheses = {rows}"), "rows.toml"), m=6, eps=0.2)
    assert pacproofs.failure_probability(write(world("intervals", INTERVALS)), m=6, eps=0.2).exact == listed.exact
    assert 0 < Fraction(listed.exact) < 1


@pytest.mark.parametrize(
    ("verdict", "keys"),
    [
        ("proved", {"show": "all(implies(h(x), c(x)) for x in X)"}),
        ("refuted", {"show": "all(implies(h(x), c(x)) for x in X)", "learner": ""}),
        ("proved", {"show": "consistent(h) and h in H", "learner": ""}),
        ("proved", {"given": {"g": "H", "x": "X"}, "show": "implies(g(x), a(g) <= b(g))"}),
        ("refuted", {"given": {"g": "H"}, "show": "a(g) <= b(g)"}),
        ("proved", {"given": {"g": "H"}, "show": "a(g) <= b(g)", "table": INTERVALS + 'assume = ["a <= b"]\n'}),
        ("tested", {"show": "any(g((1,)) and not g((2,)) for g in H)"}),
        ("refuted", {"show": "Pr(error(h) > 1/2) <= 1/2**m"}),
        ("undecided", {"assume": ["all(c(x) for x in X)"], "show": "consistent(c)"}),
        ("proved", {"given": {"g": "H"}, "assume": ["all(g(x) for x in X if c(x))"], "show": "all(g(x) for x in X if h(x))"}),
        ("undecided", {"show": "m >= 0 or c in H", "table": INTERVALS + 'assume = ["a < a"]\n'}),
        ("undecided", {"show": "size(H) >= 1"}),
    ],
)  # fmt: skip
def test_verdicts(intervals, verdict, keys):
    assert intervals(**keys) == verdict


def test_members_that_agree_everywhere_need_not_have_the_same_parameters(intervals):
    step = {"id": "same", "rule": "congruence", "show": "f == c"}
    keys = {"given": {"f": "H"}, "assume": ["a(f) > b(f)", "a(c) > b(c)"], "show": "a(f) == a(c)", "step": [step]}
    assert intervals(**keys) == "refuted"


def test_a_parameter_may_have_the_name_of_the_target(intervals):
    table = INTERVALS.replace('"a", "b"', '"c", "h"').replace("a <= x[0] <= b", "abs(x[0] - c) <= h")
    assert (
        intervals(table=table, show="all(c(x) == (abs(x[0] - c(c)) <= h(c)) and implies(h(x), c(x)) for x in X)")
        == "proved"
    )


def test_a_definition_about_a_class_is_only_a_condition(intervals):
    table = INTERVALS + TIGHTEST + '[[definition]]\nid = "near"\nmodels = ["intervals"]\nshow = "a(c) < 1000"\n'
    step = {"id": "s", "definitions": ["near"], "show": "a(c) < 1001"}
    assert intervals("", table, show="a(c) < 1001", step=[step]) in ("conditional", "refuted")


def test_a_class_may_take_a_built_in_name_and_leaves_the_built_in_claims_alone(write, spec):
    table = write(INTERVALS.replace("intervals", "rectangles"), "class.toml")
    report = pacproofs.verify(table, spec({"model": "rectangles", "show": "a(c) == a(c)"}), "rectangle-invariants")
    assert [claim.verdict for claim in report.claims] == ["proved", "proved"]


def test_a_witness_replays_without_the_spec_file(run, write, spec, pac):
    files = write(INTERVALS, "class.toml"), spec(pac("intervals", "m >= 1/eps"))
    report = run("verify", "--json", *files).stdout
    for file in files:
        file.unlink()
    assert run("replay", write(report, "report.json")).exit_code == 0
    changed = json.loads(report)
    changed["claims"][0]["witness"]["target"]["parameters"] = ["1"]
    assert run("replay", write(json.dumps(changed), "report.json")).exit_code == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("x[0] <= b", "x[1] <= b", "only the coordinates x[0] to x[0]"),
        ("x[0] <= b", "x[0] <= d", "unknown name 'd'"),
        ("x[0] <= b", "x[0] <= b and c(x)", "only of x and the parameters"),
        ("x[0] <= b", "x[0] <= b and not shatters({x})", "only of x and the parameters"),
        ("a <= x[0] <= b", "a + x[0]", "where a statement is needed"),
        ('"a", "b"', '"a", "a"', "already has a meaning"),
        ('"a", "b"', '"a", "b", "x"', "already has a meaning"),
        ("dimension = 1", "dimension = 0", "dimension: bad value"),
        ("holds", "hold", "did you mean 'holds'?"),
        (TIGHTEST, 'learner = "c(x)"', "only the labels of its sample"),
        (TIGHTEST, 'learner = "not h(x)"', "only of x, the sample S and its labels"),
        (TIGHTEST, 'learner = "mass(y[0] < x[0] for y in X) < 1/2"', "only of x, the sample S and its labels"),
        (TIGHTEST, 'assume = ["a < x[0]"]', "only of the parameters"),
        (TIGHTEST, 'assume = ["all(a < i for i in range(10**9))"]', "more than 2,000 turns"),
        (TIGHTEST, INTERVALS.replace("<= b", "< b"), "another class has this id"),
    ],
)
def test_a_bad_class_is_refused(run, write, old, new, message):
    result = run("verify", write((INTERVALS + TIGHTEST).replace(old, new) + '\n[[claim]]\nid = "a"\nshow = "1 < 2"'))
    assert result.exit_code == 2
    assert "own.toml: class 'intervals'" in result.stderr
    assert message in result.stderr
