"""False claims beyond sample bounds are refuted, by witnesses that are simple and that replay."""

from fractions import Fraction
from itertools import combinations, product
from math import prod

import pytest
from known_classes import KNOWN, half_spaces, own, table
from neighbours import IN_THE_UNIT, STANDARD_RESULTS

import pacproofs
from pacproofs.engine.classes.concepts import FormulaClass
from pacproofs.engine.classes.curves import find_curve
from pacproofs.engine.classes.formulas import read_formulas
from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.dimension import ends, growth
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.evaluate.witness import replay_witness
from pacproofs.engine.search.examine import examine
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, draw
from pacproofs.report import Witness, Wording

EACH_RESULT = pytest.mark.parametrize("result", STANDARD_RESULTS, ids=lambda result: result.name)
ACCURACY = {"given": {"eps": "real", "delta": "real"}, "assume": ["0 < eps < 1", "0 < delta < 1"]}


def stated(model=None, **keys):
    if model is None or isinstance(model, str):
        return read_statement(Wording(model=model, **keys), MODELS)
    return read_statement(Wording(model="own", **keys), {"own": read_class(model)})


def witness_against(statement):
    """It has been through JSON, and has been replayed."""
    found = examine(statement)
    assert found.verdict == "refuted"
    stored = Witness.model_validate_json(found.witness.model_dump_json())
    assert replay_witness(statement, stored).status == Status.FAILS
    return stored


@EACH_RESULT
def test_brute_force_breaks_the_false_constants_and_not_the_true_one(result):
    assert not result.is_broken_at(result.true)
    assert all(map(result.is_broken_at, result.false))


@EACH_RESULT
@pytest.mark.slow
def test_the_nearest_false_constant_is_refuted(result):
    witness_against(result.statement(result.spellings[-1], result.false[-1]))


@pytest.mark.parametrize("result", STANDARD_RESULTS[::4], ids=lambda result: result.name)
@pytest.mark.slow
def test_the_true_constant_stands(result):
    assert examine(result.statement(result.spellings[0], result.true)).verdict == "tested"


@pytest.mark.parametrize(
    ("model", "least", "show"),
    [
        ("finite", "9*ln(2/delta)/eps", "Pr(max(error(g) for g in H if consistent(g)) > eps) <= delta"),
        ("agnostic", "9*ln(2/delta)/eps**2", "Pr(max(error(g) - empirical_error(g) for g in H) <= eps) >= 1 - delta"),
        ("agnostic", "5*ln(2*size(H)/delta)/eps", "Pr(any(error(h) - error(g) > eps for g in H)) <= delta"),
        ("agnostic", "9*ln(2/delta)/eps**2", "Pr(error(h) > empirical_error(h) + eps) <= delta"),
        ("rectangles", "400/eps", "all(Pr(error(h) > eps, target=f) <= delta for f in H)"),
        ("finite", "9*ln(2/delta)/eps", "max(Pr(error(h) > eps, target=f) for f in H) <= delta"),
        ("vc", "(d + ln(1/delta))/eps", "Pr(all(error(g) <= eps for g in H if consistent(g))) >= 1 - delta"),
        ("agnostic", "1", "E(error(h)) <= min(error(g) for g in H) + 4/sqrt(m)"),
        ("agnostic", "ln(size(H)/delta)/eps", "Pr(error(h) <= 2*min(error(g) for g in H) + eps) >= 1 - delta"),
        ("vc", "2*d", "E(error(h)) <= d/m"),
        ("lookup-table", "1", "m*E(error(h)) <= 0.35 * 2**n"),
        ("finite", "0", "vc(H) >= log2(size(H))/50"),
        ("agnostic", "0", "vc(H) <= 1 + ln(size(H))"),
    ],
)
def test_a_false_claim_about_a_whole_class_is_refuted(model, least, show):
    witness_against(stated(model, given=ACCURACY["given"], assume=[*ACCURACY["assume"], f"m >= {least}"], show=show))


def test_a_claim_about_every_member_is_attacked_at_thousands_of_examples():
    show = "Pr(any(error(g) > empirical_error(g) + 3*d*ln(m)/m for g in H)) <= 0.2"
    statement = stated("any-distribution", given={"d": "int"}, assume=["d >= 1", "vc(H) <= d", "m >= 2000"], show=show)
    assert witness_against(statement).values["m"] >= 2000


@pytest.mark.parametrize(("model", "sizes"), [("vc", {"d": 1}), ("vc", {"d": 2}), ("finite", {"size(H)": 5})])
def test_small_sets_have_the_dimension_and_the_growth_of_their_world_written_out(model, sizes):
    model = MODELS[model]
    members = [*draw.members(model.concepts.families[0], sizes, Fraction(1, 6), sharp=True)]
    assert any(member.small_sets(sizes) for member in members)
    for member in (member for member in members if member.small_sets(sizes)):
        run, listed = Run.of(model, Case(sizes, family=member)), member.world(sizes).extra
        points = [(i,) for i in range(9)]

        def most_ways(count, listed=listed, points=points):
            return max(len({tuple(map(g, chosen)) for g in listed}) for chosen in combinations(points, count))

        assert [growth(run, count) for count in range(9)] == [(most_ways(count),) * 2 for count in range(9)]
        assert ends(run).low == ends(run).high == max(count for count in range(9) if most_ways(count) == 2**count)


@pytest.mark.parametrize("m", [0, 1, 3])
def test_the_mean_error_on_unseen_points_is_at_least_their_missed_mass(m):
    model, sizes = MODELS["lookup-table"], {"n": 2}
    member = model.family("unseen")(3, Fraction(1, 5))
    world = member.world(sizes)
    atoms, mean = dict(zip(world.distribution.points, world.distribution.masses, strict=True)), 0
    for sample in product(atoms, repeat=m):
        h = model.learn(list(sample), [world.target(x) for x in sample], **sizes)
        mean += prod(atoms[x] for x in sample) * world.error(h)
    least = member.least_mean_error()(64, m)
    assert least <= mean <= least + Fraction(2, 5) * Fraction(3, 5) ** m  # the heavy point may be missed too


def test_a_vector_is_chosen_at_the_edge_of_its_premises_and_is_stored():
    keys = {"given": {"a": "maps(range(3))"}, "assume": ["all(-5 <= a(i) <= 7 for i in range(3))"]}
    statement = stated(show="a(2) - a(0) < 12", **keys)
    witness = witness_against(statement)
    assert witness.members == {"a": "(-5, 7, 7)"}

    harmless = witness.model_copy(update={"functions": {"a": [[-5, 0, 6]]}, "members": {"a": "(-5, 0, 6)"}})
    assert replay_witness(statement, harmless).status == Status.HOLDS
    outside = witness.model_copy(update={"functions": {"a": [[-6, 0, 7]]}, "members": {"a": "(-6, 0, 7)"}})
    assert replay_witness(statement, outside).status != Status.FAILS
    for functions in ({"b": [[1]]}, {"a": []}, {"a": [[]]}, {"a": [[1], [2]]}):
        with pytest.raises(pacproofs.InputError, match="the witness"):
            replay_witness(statement, witness.model_copy(update={"functions": functions}))


def test_a_set_of_vectors_is_chosen():
    keys = {"given": {"A": "subsets(maps(range(2)))"}, "assume": ["finite(A)", "size(A) >= 1"]}
    keys["assume"].append("all(abs(a(0)) + abs(a(1)) <= 3 for a in A)")
    witness = witness_against(stated(show="max(a(0) for a in A) - min(a(0) for a in A) <= 5", **keys))
    assert sorted(row[0] for row in witness.functions["A"]) in ([-3, 3], [-3, 0, 3])


def test_the_witness_against_a_wrong_exponent_is_a_coin():
    witness = witness_against(stated(show="Pr(total/m - p >= eps) <= exp(-3*m*eps**2)", **IN_THE_UNIT))
    assert len(witness.atoms) == 2
    assert not any(word in line for line in witness.explanation for word in ("label", "H holds", "target"))


@pytest.mark.parametrize("wording", [half_spaces(2), KNOWN["intervals"][0], KNOWN["rectangles"][0]])
@pytest.mark.slow
def test_a_member_cuts_off_each_point_of_the_curve(wording):
    concepts = FormulaClass(read_formulas(wording), wording.dimension)
    curve, target = find_curve(concepts)
    points = curve.points(23)
    assert len({target(x) for x in points}) == 1
    for odd_one in points:
        member = concepts.member_with({x: target(x) != (x == odd_one) for x in points})
        assert [x for x in points if member(x) != target(x)] == [odd_one]


@pytest.mark.parametrize("holds", ["x[0] >= a", "x[0]**2 + x[1]**2 <= a"])
@pytest.mark.slow
def test_nested_members_cut_off_no_curve(holds):
    assert find_curve(FormulaClass(read_formulas(own(2, "a", holds)), 2)) is None


@pytest.mark.slow
def test_the_worst_half_plane_needs_the_logarithm_of_eps():
    assume = [*ACCURACY["assume"], "m >= 4*ln(4/delta)/eps"]
    witness_against(stated(half_spaces(2), given=ACCURACY["given"], assume=assume, show="Pr(error(h) > eps) <= delta"))


def test_premises_that_few_cases_meet_leave_a_claim_undecided():
    found = examine(stated(given={"x": "real"}, assume=["x**3 == x or x == 1234.5"], show="x < 1000 or x > 1001"))
    assert found.verdict == "undecided"
    assert "the premises were met in only" in found.reason


def test_a_search_that_stays_at_the_smallest_sizes_leaves_a_claim_undecided():
    show = "sum(size(A) for A in subsets(range(n**3))) >= -x**2"
    found = examine(stated(given={"n": "int", "x": "real"}, assume=["n >= 0"], show=show))
    assert found.verdict == "undecided"
    assert "never got past n = 2" in found.reason


@pytest.mark.parametrize(
    ("keys", "theorem"),
    [
        ({"model": "finite", "show": "2**vc(H) <= size(H)"}, "vc-log"),
        ({"model": "conjunctions", "show": "vc(H)*ln(2) <= ln(size(H))"}, "vc-log"),
    ],
)
def test_what_follows_from_one_theorem_is_proved_with_no_citation(check, keys, theorem):
    result = check(**keys)
    assert result.verdict == "proved"
    assert theorem in result.cites


@pytest.mark.parametrize(("least", "verdict"), [(2000, "proved"), (20, "refuted")])
@pytest.mark.slow
def test_the_vc_bound_is_found_for_a_class_of_ones_own(write, least, verdict):
    claim = f'[[claim]]\nid = "a"\nmodel = "own"\nassume = ["m >= {least}"]\nshow = "Pr(error(h) > 0.1) <= 0.05"'
    assert pacproofs.verify(write(table(half_spaces(2)) + claim))["a"].verdict == verdict
