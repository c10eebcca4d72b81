"""False claims are refuted wherever they fail, on any model, and a search that finds nothing says how far it went."""

import random
import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from weakening import weakened_bounds

import pacproofs
from pacproofs import strategies
from pacproofs.claims.library import select
from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.evaluate.witness import replay_witness
from pacproofs.engine.search import roots
from pacproofs.engine.search.effort import FULL, FULL_WITHOUT_HYPOTHESIS
from pacproofs.engine.search.examine import examine
from pacproofs.engine.search.numbers import MOST_SIMPLEST, Numbers
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, Box, Collection, Distribution, Model, World, eliminate, memorise, tightest_box
from pacproofs.models.loading import running
from pacproofs.report import ClassWording, Witness, Wording

BETWEEN = "any(c(y) and y[i] <= x[i] for y in S) and any(c(y) and x[i] <= y[i] for y in S)"
FAILS = "Pr(error(h) > eps) <= delta"
OFF = "Pr(any(abs(empirical_error(g) - error(g)) > eps for g in H)) <= delta"
POSITIVES = "Pr(abs(sum(c(x) for x in S)/m - mass(c(x) for x in X)) > eps) <= delta"
REGRET = "Pr(error(h) > min(error(g) for g in H) + eps) <= delta"
PINNED = ["eps == 0.1", "delta == 0.05"]


def own_class(holds, parameters, learner=None, dimension=1, assume=()):
    keys = {"dimension": dimension, "parameters": parameters.split(), "assume": [*assume]}
    return read_class(ClassWording(id="own", holds=holds, learner=learner, **keys))


INTERVALS = own_class("a <= x[0] <= b", "a b", f"all({BETWEEN} for i in range(1))")


@dataclass(frozen=True)
class Span:
    low: int
    high: int

    def __call__(self, x):
        assert x[0] >= 10, "the model never draws such a point"
        return self.low <= x[0] <= self.high


def tightest_span(points, labels):
    inside = [x for (x,), label in zip(points, labels, strict=True) if label]
    return Span(min(inside, default=1), max(inside, default=0))


SPANS = Model(
    name="own",
    concept=Span,
    points=lambda scene: Collection(lambda: scene.world.distribution.points, None, lambda x: len(x) == 1, False),
    hypotheses=lambda scene: Collection(list, contains=lambda g: isinstance(g, Span), complete=False),
    learn=tightest_span,
    draw_point=lambda pick, sizes: (10 * pick(1, 9),),
    draw_target=lambda pick, sizes: Span(10 * pick(0, 4), 10 * pick(5, 10)),
)


def attack(model, *premises, show=FAILS, given=None, portable=True):
    model = MODELS.get(model, model)
    keys = {"given": {"eps": "real", "delta": "real", **(given or {})}, "show": show}
    wording = Wording(model=model.name, assume=["0 < eps < 1", "0 < delta < 1", *premises], **keys)
    return attacked(read_statement(wording, {model.name: model}), portable)


def attacked(statement, portable=True):
    with running(statement.model):
        result = examine(statement, FULL_WITHOUT_HYPOTHESIS if portable else FULL)
        if result.witness:
            stored = Witness.model_validate_json(result.witness.model_dump_json())
            assert replay_witness(statement, stored).status == Status.FAILS
    return result


@pytest.mark.parametrize(
    ("model", "bound"),
    [
        ("lookup-table", "(n**3 + ln(1/delta))/eps"),
        ("memoriser", "10**9/(eps*delta)"),
        ("dnf", "5*(n**2*k + ln(1/delta))/eps"),
        ("decision-lists", "(n**5 * 2**k + ln(1/delta))/eps"),
        ("boxes", "10**6/eps*ln(2*d/delta)"),
        ("rectangles", "5000/eps"),
        ("dnf", "30*(2*n)**k/eps"),
        ("vc", "max(4/eps**0.75*log2(2/delta), 8*d/eps*log2(13/eps))"),
        ("rectangles", "3*sqrt(ln(4/delta)**1.5)/eps"),
        ("finite", "(100 + ln(1 + ln(size(H))) + ln(1/delta))/eps"),
        ("finite", "1000*ln(size(H)/delta)/eps**0.97"),
        ("conjunctions", "100*n**0.9/eps*ln(2*n/delta)"),
    ],
)
@pytest.mark.slow
def test_a_bound_that_fails_only_far_away_is_refuted(model, bound):
    assert attack(model, f"m >= {bound}").verdict == "refuted"


@pytest.mark.parametrize(
    "show",
    [
        "Pr(error(h) <= eps) >= 1 - delta",
        "1 - Pr(not eps < error(h)) <= delta",
        "Pr(1 - error(h) < 1 - eps) <= delta",
        "Pr(2*error(h) >= 2*eps) < delta",
        "E(error(h)) <= eps + delta",
        "E(error(h))/eps <= 1",
        "E(1 - error(h)) >= 1 - eps",
        "Pr(error(h)/eps > 1) <= delta",
        "Pr(mass(h(x) == c(x) for x in X) >= 1 - eps) >= 1 - delta",
        "Pr(error(h) > empirical_error(h) + eps) <= delta",
        "Pr(any(consistent(g) and error(g) > eps for g in H)) <= delta",
    ],
)
def test_it_does_not_matter_how_the_event_is_written(show):
    assert attack("conjunctions", "m >= 1000*ln(2*n/delta)/eps", show=show).verdict == "refuted"


@pytest.mark.parametrize(("model", "most"), [("memoriser", 0.9), ("boxes", 0.75), ("decision-lists", 0.4)])
def test_no_sample_size_alone_keeps_the_mean_error_down(model, most):
    assert attack(model, "m >= 100", show=f"E(error(h)) <= {most}").verdict == "refuted"


@pytest.mark.parametrize("model", [own_class("a <= x[0] <= b", "a b"), INTERVALS], ids=["any learner", "tightest"])
def test_a_bad_member_that_fits_is_found_in_a_class_of_ones_own(model):
    show = "Pr(any(consistent(g) and error(g) > eps for g in H)) <= delta"
    assert attack(model, *PINNED, "m >= 20", show=show).verdict == "refuted"


@pytest.mark.parametrize(
    ("excess", "verdict"), [("10*ln(2*size(H))/m", "refuted"), ("sqrt(2*ln(2*size(H))/m)", "tested")]
)
@pytest.mark.slow
def test_noise_slows_the_mean_error_to_a_square_root(excess, verdict):
    show = f"E(error(h)) <= min(error(g) for g in H) + {excess}"
    assert attack("agnostic", "m >= 1", show=show).verdict == verdict


def test_any_learner_can_be_given_no_example():
    show = "E(error(h) for S in samples(m - 1)) >= 0"
    assert attack("any-learner", "2*m <= size(X)", show=show).verdict.passes


@pytest.mark.parametrize(("constant", "verdict"), [(3, "refuted"), (4, "tested")])
def test_the_mean_error_of_the_tightest_fit_is_four_over_m(constant, verdict):
    assert attack("rectangles", "m >= 100", show=f"E(error(h)) <= {constant}/(m + 1)").verdict == verdict


@pytest.mark.parametrize(
    ("verdict", "model", "bound", "show"),
    [
        ("refuted", "finite", "100*ln(2*size(H)/delta)/eps", OFF),
        ("refuted", "rectangles", "50*ln(2/delta)/eps", OFF),
        ("refuted", INTERVALS, "50*ln(2/delta)/eps", OFF),
        ("refuted", "decision-lists", "50*ln(2/delta)/eps", POSITIVES),
        ("refuted", "agnostic", "100*ln(2/delta)/eps**2", OFF),
        ("refuted", "agnostic", "ln(2*size(H)/delta)/(2.2*eps**2)", OFF),
        ("tested", "agnostic", "ln(2*size(H)/delta)/(2*eps**2)", OFF),
        ("refuted", "agnostic", "100*ln(2*size(H)/delta)/eps", REGRET),
        ("refuted", "agnostic", "20*ln(2/delta)/eps**2", REGRET),
        ("tested", "agnostic", "2*ln(2*size(H)/delta)/eps**2", REGRET),
    ],
)
@pytest.mark.slow
def test_claims_about_empirical_error(verdict, model, bound, show):
    assert attack(model, f"m >= {bound}", show=show).verdict == verdict


@pytest.mark.parametrize(("exponent", "verdict"), [(2.1, "refuted"), (2, "tested")])
def test_hoeffdings_exponent_is_the_best_even_at_thousands_of_examples(exponent, verdict):
    show = f"Pr(abs(empirical_error(g) - error(g)) > eps) <= 2*exp(-{exponent}*m*eps**2)"
    assert attack("finite", "m >= 2000", "eps <= 0.2", show=show, given={"g": "H"}).verdict == verdict


def test_four_points_that_rectangles_shatter_are_found():
    given_points = dict.fromkeys("pqrs", "X")
    without = "any(not g({}) and g({}) and g({}) and g({}) for g in H)"
    show = "not (" + " and ".join(without.format(*("pqrs" * 2)[i : i + 4]) for i in range(4)) + ")"
    assert attack("rectangles", show=show, given=given_points).verdict == "refuted"


@pytest.mark.parametrize(
    ("model", "premises"),
    [
        (INTERVALS, [*PINNED, "m >= 44"]),
        (INTERVALS, ["m >= 200/eps"]),
        (INTERVALS, ["m >= ln(8/delta)/eps"]),
        (own_class("a <= x[0] <= b", "a b"), [*PINNED, "m >= 41"]),
        (
            own_class(
                "abs(x[0] - mid) <= r",
                "mid r",
                "min(y[0] for y in S if c(y)) <= x[0] <= max(y[0] for y in S if c(y))",
                assume=["r <= mid <= 1 - r"],
            ),
            [*PINNED, "m >= 41"],
        ),
        (
            own_class("a <= x[0] <= b and p <= x[1] <= q", "a b p q", f"all({BETWEEN} for i in range(2))", 2),
            [*PINNED, "m >= 59"],
        ),
        (own_class("a <= x[0] <= b", "a b", "any(c(y) and y[0] == x[0] for y in S)"), ["m >= (50 + ln(1/delta))/eps"]),
        (own_class("x[0] <= a", "a", "all(c(y) for y in S if y == x)"), ["m >= 10**6/(eps*delta)"]),
        (SPANS.with_learner(memorise), ["m >= (2 + ln(1/delta))/eps"]),
        (SPANS, [*PINNED, "m >= 38"]),
        (SPANS, ["m >= 100*ln(2/delta)/eps**0.9"]),
        (MODELS["conjunctions"].with_learner(eliminate), ["m >= 100*(sqrt(n) + ln(1/delta))/eps"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
@pytest.mark.slow
def test_a_model_with_no_family_of_its_own_is_attacked_too(model, premises):
    assert attack(model, *premises).verdict == "refuted"


def test_the_true_sample_size_of_intervals_stands():
    assert attack(INTERVALS, *PINNED, "m >= 46").verdict == "tested"


def test_hypothesis_finds_and_shrinks_what_no_known_world_shows(monkeypatch):
    monkeypatch.setattr("pacproofs.engine.search.tuning.general_worlds", lambda *_, **__: ())
    assert attack(INTERVALS, *PINNED, "m >= 39").verdict == "tested"
    assert attack(INTERVALS, *PINNED, "m >= 39", portable=False).verdict == "refuted"
    assert len(attack(INTERVALS, *PINNED, "m >= 33", portable=False).witness.atoms) == 3


def far_blind(points, labels):
    return tightest_box(points, [label and x[0] < 500 for x, label in zip(points, labels, strict=True)])


@pytest.mark.slow
def test_a_users_strategy_reaches_what_the_search_does_not():
    model, bound = MODELS["rectangles"].with_learner(far_blind), "m >= 4/eps*ln(4/delta)"
    wide = st.lists(st.tuples(st.sampled_from([0, 1000]), st.integers(0, 3)), min_size=1, max_size=3)
    extended = model.with_strategy(lambda sizes: strategies.worlds(model, geometry=wide, sizes=sizes))
    assert attack(model, bound, portable=False).verdict == "tested"
    assert [atom.point for atom in attack(extended, bound, portable=False).witness.atoms] == [[1000, 0]]


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (7, "has 7 for a strategy"),
        (st.integers(0, 9), "not a World"),
        (st.just(World(Box((0, 0), (1, 1)), Distribution.uniform([(0, 0, 0)]))), "not in X"),
        (st.just(World(Box((0, 0), (1, 1)), Distribution(((0, 0),), (Fraction(1, 2),)))), "add up to 0.5"),
        (st.just(World(Box((0, 0), (1, 1)), Distribution(((0.5, 0),), (Fraction(1),)))), "not an int or a Fraction"),
        (st.just(World(len, Distribution.uniform([(0, 0)]))), "not one of the model's"),
    ],
)
def test_a_strategy_that_draws_something_else_is_named(strategy, message):
    with pytest.raises(pacproofs.InputError, match=message):
        attack(MODELS["rectangles"].with_strategy(strategy), *PINNED, "m >= 176", portable=False)


@given(
    strategies.worlds(
        "rectangles",
        geometry=st.just([(0, 0), (0.5, 2), (9, 9)]),
        labels=lambda points: st.just([1, 1, 0]),
        masses=lambda count: st.lists(st.integers(1, 2), min_size=count, max_size=count),
    )
)
def test_each_part_of_a_world_can_be_replaced(world):
    assert [(x, world.target(x)) for x in world.distribution.points] == [((0, 0), 1), ((0.5, 2), 1), ((9, 9), 0)]
    assert sum(world.distribution.masses) == 1
    assert max(world.distribution.masses) <= 2 * min(world.distribution.masses)


def test_a_world_shrinks_to_one_light_atom():
    world = find(strategies.worlds("conjunctions"), lambda w: len(w.distribution.points) > 1, settings=settings())
    assert sorted(world.distribution.masses) == [Fraction(101, 1000), Fraction(899, 1000)]


def test_tested_says_how_far_the_search_reached_and_what_it_skipped():
    reason = attack("lookup-table", "m >= (2**n + ln(1/delta))/eps").reason
    assert "n from 1 to 1000, eps from 1e-300 to " in reason
    assert "the family unseen" in reason
    assert re.search(
        r"it skipped \d+ too large",
        attack("decision-lists", "m >= (2**n + ln(1/delta))/eps", show="E(error(h)**2) <= eps + delta").reason,
    )


@pytest.mark.parametrize("given", [{"m": "int", "k": "int"}, {"k": "int", "n": "int"}])
@pytest.mark.parametrize("end", ["", " <= 5"])
def test_simple_values_are_tried_even_if_the_edges_take_all_the_work(check, given, end):
    n = "m" if "m" in given else "n"
    found = check(given=given, assume=[f"0 <= k <= {n}{end}"], show=f"binomial({n}, k) <= k**{n}")
    assert found.witness.explanation[0] in (f"{n} = 1, k = 0", f"k = 0, {n} = 1")


@pytest.mark.parametrize(
    ("assume", "show", "verdict"),
    [
        ([], "sum(2**i for i in range(n)) == 2**n - 1", "refuted"),
        ([], "sum(binomial(n, i) for i in range(n + 1)) == 2**n", "refuted"),
        (["n >= 0"], "sum(2**i for i in range(n)) == 2**n - 1", "tested"),
        (["n >= 0"], "sum(x**i for i in range(n)) == (1 - x**n)/(1 - x)", "undecided"),
        (["n >= 0", "x != 1"], "sum(x**i for i in range(n)) == (1 - x**n)/(1 - x)", "tested"),
        (["n >= 0"], "x**n == x*x**(n - 1)", "undecided"),
        (["n >= 0"], "sum(0/x for i in range(n)) == 0", "undecided"),
        (["n >= 0"], "sum((x + y)/(x**2 + (y + 1)**2) * 0 for i in range(n)) == 0", "undecided"),
    ],
)
def test_an_identity_is_tried_where_its_numbers_are_degenerate_together(assume, show, verdict):
    given = {"n": "int", **{name: "real" for name in "xy" if name in show}}
    evaluation = examine(read_statement(Wording(given=given, assume=assume, show=show), MODELS))
    assert evaluation.verdict == verdict
    assert verdict != "undecided" or evaluation.doubt.code == "no-value"


def test_simple_values_are_few_however_many_variables_there_are():
    wording = Wording(given={f"a{i}": "int" for i in range(22)}, show=" + ".join(f"a{i}" for i in range(22)) + " >= 0")
    assert len([*islice(Numbers(Judge(read_statement(wording, MODELS))).simplest(), 1000)]) == MOST_SIMPLEST


def test_a_claim_of_which_little_can_be_evaluated_is_undecided():
    result = attack(SPANS.with_learner(tightest_span, ordered=True), "m >= 1000 + 2/eps*ln(2/delta)")
    assert (result.verdict, result.reason[:24]) == ("undecided", "too little was evaluated")


def test_a_learner_that_forgets_is_not_taken_to_see_only_a_set():
    forgetful = SPANS.with_learner(lambda points, labels: tightest_span(points[-300:], labels[-300:]))
    with pytest.raises(pacproofs.InputError, match="ordered=True"):
        attack(forgetful, "m >= 2/eps*ln(2/delta)")


@pytest.mark.parametrize(("label", "count", "verdict"), [("false", 8, "refuted"), ("true", 2, "tested")])
@pytest.mark.slow
def test_weakened_bounds_are_refuted_if_they_are_false_and_only_then(label, count, verdict):
    """A seeded sample. The benchmark `power` tries them all."""
    random.Random(0).shuffle(every := weakened_bounds())
    chosen = islice((weakened for weakened in every if weakened.label == label), count)
    assert [attacked(weakened.statement).verdict for weakened in chosen] == [verdict] * count


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("hoeffding", "-2*m", "-3*m"),
        ("hoeffding", "-2*m", "-2.1*m"),
        ("hoeffding", "eps**2", "eps**1.5/100"),
        ("hoeffding", "<= 2*exp", "<= exp"),
        ("holdout", "-2*k", "-3*k"),
        ("holdout", "-2*k", "-2*m"),
        ("chernoff-upper", "/3", "/2"),
        ("chernoff-lower", "/2", "/1.5"),
        ("chebyshev-mean", "eps**2", "eps"),
        ("uniform-convergence", "(2*eps**2)", "(eps/20)"),
        ("uniform-convergence", "ln(2*size(H)/delta)", "20*ln(2/delta)"),
        ("agnostic-finite", "eps**2", "(eps/20)"),
        ("agnostic-finite", "ln(2*size(H)/delta)", "5*ln(2/delta)"),
        ("noise-finite", "(1 - 2*eta)**2", "(1 - 2*eta)"),
        ("noise-finite", "ln(2*size(H)/delta)", "ln(2/delta)"),
        ("occam", "ln(1/w(g)) + ", ""),
        ("occam", "sum(w(g) for g in H) <= 1", "all(w(g) <= 1 for g in H)"),
        ("sauer", "range(d + 1)", "range(d)"),
        ("vc-upper", "8*d*", "8*(d - 1)*"),
        ("vc-upper", "8*d*", "8*sqrt(d)*"),
        ("vc-upper", "log2(13/eps)", "log2(13)"),
        ("vc-lower", "2*m <= size(X)", "m <= 2*size(X)"),
    ],
)
@pytest.mark.slow
def test_the_false_neighbours_of_each_theorem_are_refuted(name, old, new):
    written = select([name], [])[1][0].statement.wording.model_dump_json()
    assert old in written
    statement = read_statement(Wording.model_validate_json(written.replace(old, new)), MODELS)
    assert attacked(statement).verdict == "refuted"


@pytest.mark.parametrize("edge", [10**17 + 3, 10**200 + 3])
def test_a_whole_edge_is_exact_until_it_is_huge_and_then_close(edge):
    [bracket] = roots.roots(lambda m, bits: 2 * m**2 - 2 * edge**2 + 1, whole=True, least=0)
    below, above = roots.near(bracket, whole=True)
    assert below < edge <= above
    assert above - below <= (1 if edge < roots.LARGEST_EXACT_ROOT else edge // 10**13)
