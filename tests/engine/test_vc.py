"""The VC dimension, against the textbooks and against brute force."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from math import comb
from pathlib import Path

import pytest
from known_classes import DIGITS, KNOWN, half_spaces, intervals, own, table

import pacproofs
from pacproofs.core.formula.resolve import template
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Num
from pacproofs.engine.classes.formulas import read_formulas
from pacproofs.engine.classes.model import read_class
from pacproofs.engine.classes.vc import ends as of_formulas
from pacproofs.engine.classes.vc.linear import as_linear
from pacproofs.engine.classes.vc.proof import Proofs
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.dimension import ends, growth
from pacproofs.engine.evaluate.shatter import labellings
from pacproofs.errors import Refused
from pacproofs.models import MODELS
from pacproofs.models.facts import facts

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
INTERVALS, PLANES = intervals(1), half_spaces(2)


def scene(model, **sizes):
    return Run.of(model, Case(sizes), fuel=10**7)


@pytest.fixture
def verdicts(write, impatient):
    def verdicts(of, *shows, assume=()):
        """The report on these claims about a [[class]], or about a built-in model."""
        head, name = ("", of) if isinstance(of, str) else (table(of), "own")
        keys = f'model = "{name}"\nassume = {json.dumps([*assume])}'
        claims = (f'[[claim]]\nid = "c{i}"\n{keys}\nshow = "{show}"\n' for i, show in enumerate(shows))
        return pacproofs.verify(write(head + "".join(claims)), jobs=1)

    return verdicts


OTHERS = {
    "discs by their distance": (own(2, "abr", "sqrt((x[0] - a)**2 + (x[1] - b)**2) <= r"), 3),
    "outsides of discs": (own(2, "abr", "not (x[0] - a)**2 + (x[1] - b)**2 < r"), 3),
    "half-planes of one direction": (own(2, "at", "a*x[0] + 2*a*x[1] >= t"), 2),
    "half-planes that face up and right": (own(2, "abt", "a*x[0] + b*x[1] >= t", "a >= 0", "b >= 0"), 2),
    "lines": (own(2, "ab", "x[1] == a*x[0] + b"), 2),
    "thresholds of exp": (own(1, "a", "exp(x[0]) >= a"), 1),
    "thresholds with a hole": (own(1, "a", "1/x[0] >= a"), 1),
    "one concept": (own(1, "", "x[0] > 0"), 0),
}


@pytest.mark.parametrize("name", [*KNOWN, *OTHERS])
def test_a_known_dimension_is_a_theorem_from_the_formulas_alone(name):
    wording, dimension = {**KNOWN, **OTHERS}[name]
    found = ends(scene(model := read_class(wording)))
    assert (found.low, found.high) == (dimension, dimension)
    assert found.theorem.statement == Sequent((), template("a <= vc(H) <= a", Num(dimension)))
    assert found.theorem.rests_on <= facts(model).keys()
    if name in KNOWN:
        assert len(labellings(model, {}, found.shattered)) == 2**dimension


def test_a_dependence_with_a_feature_left_out_proves_nothing():
    formulas = read_formulas(PLANES)
    linear, proofs = as_linear(formulas.holds), Proofs(formulas, read_class(PLANES))
    assert proofs.by_dependence(linear)
    with pytest.raises(Refused):
        proofs.by_dependence(replace(linear, weights=linear.weights[1:], features=linear.features[1:]))


def test_a_labelling_with_no_member_proves_nothing():
    proofs = Proofs(read_formulas(INTERVALS), read_class(INTERVALS))
    members = [[Fraction(end) for end in pair] for pair in ((0, 0), (1, 1), (0, 1), (1, 0))]
    assert proofs.shattered([(0,), (1,)], members)
    for kept in combinations(members, 3):
        with pytest.raises(Refused):
            proofs.shattered([(0,), (1,)], kept)


def test_a_true_dimension_is_proved_with_no_steps_and_its_neighbours_are_refuted(verdicts):
    true, false = ["vc(H) == 3", "2 < vc(H) < 4", "2*vc(H) != 7"], ["vc(H) == 2", "vc(H) == 4", "vc(H) > 3"]
    report = verdicts(PLANES, *true, *false)
    assert [claim.verdict for claim in report.claims] == ["proved"] * 3 + ["refuted"] * 3
    assert "the class shatters {(" in report["c3"].witness.explanation[0]
    assert report["c4"].reason == "vc(H) == 4 is false: vc(H) = 3"
    assert pacproofs.replay(pacproofs.Report.model_validate_json(report.model_dump_json())).ok


def test_an_open_end_refutes_only_what_the_shattered_set_does(verdicts, monkeypatch):
    monkeypatch.setattr(of_formulas, "MOST_SHATTERED_BY_Z3", 3)
    report = verdicts(DIGITS, "vc(H) == 2", "vc(H) < 3", "vc(H) == 3", "vc(H) == 40", "vc(H) > 3", "vc(H) <= 3")
    assert [claim.verdict for claim in report.claims] == ["refuted"] * 2 + ["undecided"] * 4
    assert "3 or more" in report["c2"].reason


def test_past_the_limit_both_ends_are_honest(monkeypatch):
    monkeypatch.setattr(of_formulas, "MOST_SHATTERED_BY_Z3", 2)
    monkeypatch.setattr("pacproofs.engine.classes.vc.search.MOST_RANDOM_POINTS", 2)
    found = [ends(scene(read_class(wording))) for wording in (intervals(2), half_spaces(3))]
    assert [(one.low, one.high) for one in found] == [(2, 16), (2, 4)]  # 18**4 < 2**17, by Sauer's lemma


@pytest.mark.slow
def test_the_bound_is_cited_for_a_class_at_its_dimension_and_no_lower(write):
    text = (EXAMPLES / "discs.toml").read_text(encoding="utf-8")
    lower = text.partition('id = "discs-are-learnable"')[2].replace("<= 3", "<= 2").replace(":= 3", ":= 2")
    path = write(f'{text}[[claim]]\nid = "lower"{lower.replace("24*", "16*")}')
    assert [claim.verdict for claim in pacproofs.verify(path, jobs=1).claims] == ["proved", "proved", "flawed"]


def test_boxes_need_no_citation(verdicts):
    report = verdicts("boxes", "vc(H) == 6", "vc(H) == 5", "vc(H) == 7", assume=["d == 3"])
    assert [claim.verdict for claim in report.claims] == ["proved", "refuted", "refuted"]
    assert "boxes-vc" in report["c0"].cites


@pytest.mark.parametrize("d", [1, 2, 3])
def test_boxes_shatter_the_points_that_are_shown(d):
    found = pacproofs.vc("boxes", d=d)
    assert len(labellings(MODELS["boxes"], {"d": d}, [*map(tuple, found.shattered)])) == 2**found.high == 4**d


@pytest.mark.parametrize("name", ["conjunctions", "decision-lists", "dnf", "lookup-table"])
def test_a_class_on_the_cube_has_the_dimension_and_the_growth_that_brute_force_gives(name):
    model = MODELS[name]
    for n, k in product((1, 2, 3), (1, 2)):
        run = scene(model, **{size: {"n": n, "k": k}[size] for size in model.sizes})
        members, cube = list(run.hypotheses), list(run.points)

        def ways(points, members=members):
            return len({tuple(map(g, points)) for g in members})

        most = [max(map(ways, combinations(cube, count))) for count in range(len(cube) + 1)]
        dimension, found = max(count for count, seen in enumerate(most) if seen == 2**count), ends(run)
        assert (found.low, found.high, ways(found.shattered)) == (dimension, dimension, 2**dimension)
        assert [growth(run, count) for count in range(len(cube) + 2)] == [(seen, seen) for seen in (*most, most[-1])]


def test_a_large_cube_gets_the_logarithm_as_its_upper_end():
    found = pacproofs.vc("conjunctions", n=20)
    assert (found.low, found.high, found.claims) == (20, (3**20 + 1).bit_length() - 1, ["vc-log"])


@pytest.mark.parametrize(
    ("name", "ways"),
    [
        ("thresholds", lambda m: m + 1),
        ("intervals", lambda m: comb(m + 1, 2) + 1),
        ("signed intervals", lambda m: m * m - m + 2),
    ],
)
def test_the_growth_of_a_class_on_the_line_is_exact(name, ways):
    run = scene(read_class(KNOWN[name][0]))
    assert [growth(run, m) for m in (1, 3, 5)] == [(ways(m), ways(m)) for m in (1, 3, 5)]


def test_a_growth_between_bounds_refutes_only_what_lies_outside_them(verdicts):
    report = verdicts(KNOWN["rectangles"][0], "growth(5) == 20", "growth(5) == 32", "growth(5) == 30", "growth(3) == 8")
    assert [claim.verdict for claim in report.claims] == ["refuted", "refuted", "undecided", "checked"]


@pytest.mark.parametrize("m", [4, 6])
def test_half_planes_have_covers_count(verdicts, m):
    ways = m * m - m + 2  # the arcs of a circle
    report = verdicts(PLANES, *(f"growth({m}) == {ways + off}" for off in (-1, 0, 1)))
    assert [claim.verdict for claim in report.claims] == ["refuted", "checked", "refuted"]


TWO_HALF_PLANES = "a*x[0] + b*x[1] <= t {} u*x[0] + v*x[1] <= s"
ON_THE_SQUARE = "(x[0] == 0 or x[0] == 1) and (x[1] == 0 or x[1] == 1)"
COUNTED = {
    "wedges": (own(2, "abtuvs", TWO_HALF_PLANES.format("and")), 5),
    "unions of two half-planes": (own(2, "abtuvs", TWO_HALF_PLANES.format("or")), 5),
    "slabs by their width": (own(2, "abts", "abs(a*x[0] + b*x[1] - t) <= s"), 5),
    "parities": (
        own(2, "pq", f"{ON_THE_SQUARE} and not integer((p*x[0] + q*x[1])/2)", "p == 0 or p == 1", "q == 0 or q == 1"),
        2,
    ),
    "multiples": (own(1, "k", "integer(x[0]/k)", "k == 2 or k == 3 or k == 5 or k == 7"), 2),
}


@pytest.mark.parametrize("name", COUNTED)
@pytest.mark.slow
def test_counting_gives_an_upper_end_that_the_known_dimension_respects(name):
    wording, dimension = COUNTED[name]
    found = ends(scene(read_class(wording)))
    assert found.low <= dimension <= found.high


def test_the_command_names_the_class_that_it_measured(run):
    cube = [*product((0, 1), repeat=3)]
    terms = [set(product(*allowed)) for allowed in product(((0,), (1,), (0, 1)), repeat=3)]
    targets = {frozenset().union(*chosen) for count in range(4) for chosen in combinations(terms, count)}
    subsets = (set(points) for count in range(9) for points in combinations(cube, count))
    dimension = max(len(points) for points in subsets if len({g & points for g in targets}) == 2 ** len(points))

    lines = run("vc", "dnf", "n=3", "k=3").stdout.splitlines()
    assert lines[0] == "The VC dimension of the hypotheses H is 8."  # clauses of three literals give every function
    assert f"That of the targets C is {dimension}." in lines


def test_shatters_and_cuts_are_decided_for_given_points(verdicts):
    three = "{(0,), (1,), (2,)}"
    true = ["shatters({(0,), (1/2,)})", f"not shatters({three})", f"size(cuts(H, {three})) == 7"]
    report = verdicts(INTERVALS, *true, f"shatters({three})", "not shatters({(0,), (1,)})")
    assert [claim.verdict.passes for claim in report.claims[:3]] == [True] * 3
    assert [claim.verdict for claim in report.claims[3:]] == ["refuted"] * 2
    assert report["c3"].reason.endswith("no member holds on just {0, 2}")


def test_the_command_gives_the_ends_the_points_and_a_sample_size(run, write):
    path = write(table(INTERVALS))
    found = json.loads(run("vc", path, "own", "eps=0.1", "delta=5%", "--json").output)
    assert {key: found[key] for key in ("format", "low", "high")} == {"format": 1, "low": 2, "high": 2}
    assert len({*map(tuple, found["shattered"])}) == 2
    assert found["m"] == 1337  # (4 log2(40) + 16 log2(130)) / 0.1 = 1336.4...
    assert run("vc", path).output.startswith("The VC dimension is 2.\n")


def test_an_infinite_dimension_gives_no_sample_size(run):
    found = json.loads(run("vc", "memoriser", "eps=0.1", "delta=0.1", "--json").output)
    assert (found["high"], found["m"], len(found["shattered"])) == (None, None, found["low"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name a [[class]]"),
        ("rectangle", "did you mean 'rectangles'"),
        ("finite", "no one class"),
        ("boxes", "add d=..."),
        ("boxes d=1/2", "a whole number"),
        ("boxes d=10**9", "use smaller sizes"),
        ("rectangles n=2", "no variable 'n'"),
        ("rectangles eps=0.1", "add delta=..."),
        ("rectangles eps=2 delta=0.1", "less than 1"),
        ("nowhere.toml own", "nowhere.toml"),
    ],
)
def test_bad_input_names_its_cure(run, arguments, message):
    result = run("vc", *arguments.split())
    assert (result.exit_code, message in result.output) == (2, True)


def test_a_class_with_no_member_has_no_dimension(run, write):
    result = run("vc", write(table(own(1, "a", "x[0] > a", "a > 1", "a < 0"))))
    assert (result.exit_code, "no parameters meet" in result.output) == (2, True)


@pytest.mark.parametrize("n", [12, 13])
def test_a_class_too_large_for_an_exact_logarithm_is_bounded_by_its_points(n):
    assert pacproofs.vc("lookup-table", n=n).high == 2**n
