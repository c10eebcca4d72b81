"""Each short way to a probability, against python-flint or against the samples listed one by one."""

from fractions import Fraction
from itertools import product
from math import prod

import flint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacproofs import strategies
from pacproofs.core.exact import binomial, decimals, reals
from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.mistakes import failure_on_every_set
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, Box, Distribution, World, tightest_box, unseen
from pacproofs.models.boolean import cube
from pacproofs.models.family import Threshold
from pacproofs.report import ClassWording, Wording

HALF, TENTH = Fraction(1, 2), Fraction(1, 10)
Coins = MODELS["finite"].family("coins")
NoisyCoins, TwoLabels = MODELS["agnostic"].family("coins"), MODELS["agnostic"].family("two-labels")


def ball(value):
    low, high = (flint.arb(flint.fmpq(*end.as_integer_ratio())) for end in decimals.ends(value))
    return low.union(high)


def evaluate(model, term, case, bits=4096):
    judge = Judge(read_statement(Wording(model=model.name, show=f"{term} >= 0"), {model.name: model}))
    return judge.value(judge.run(case, bits=bits, fuel=10**7), judge.statement.show.args[0])


def listed(world, m, value):
    atoms = list(zip(world.distribution.points, world.distribution.masses, strict=True))
    return sum(prod(p for _, p in drawn) * value([x for x, _ in drawn]) for drawn in product(atoms, repeat=m))


def binomial_sum(m, p, low, high):
    flint.ctx.prec = 400
    p = ball(p)
    term, total = flint.arb.bin_uiui(m, low) * p**low * (1 - p) ** (m - low), flint.arb(0)
    for j in range(low, high + 1):
        total, term = total + term, term * (m - j) * p / ((j + 1) * (1 - p))
    return total


@given(st.sampled_from([1, 7, 300, 5000, 40_000]), st.fractions(0, 1, max_denominator=1000), st.data())
def test_a_binomial_sum_is_enclosed_narrowly(m, p, data):
    p = min(max(p, Fraction(1, 1000)), Fraction(999, 1000))
    spread = int((m * p * (1 - p)) ** 0.5) + 1
    low, high = sorted(min(m, max(0, int(m * p) + data.draw(st.integers(-9 * spread, 9 * spread)))) for _ in "ab")
    found, exact = binomial.between(64, m, p, low, high), binomial_sum(m, p, low, high)
    assert ball(found).overlaps(exact)
    assert ball(found).rad() < 0.01


@pytest.mark.parametrize("deviations", [0.01, 1, 2.9, 3.1, 6])
@pytest.mark.parametrize("p", [HALF, Fraction(1, 50)])
def test_the_normal_bounds_hold_a_tail_that_is_too_long_to_add(p, deviations):
    m = 10**7
    spread = float(m * p * (1 - p)) ** 0.5
    top = int(m * p - deviations * spread)
    found, exact = ball(binomial.between(64, m, p, 0, top)), binomial_sum(m, p, top - int(14 * spread), top)
    assert found.overlaps(exact)
    assert found.rad() < exact / 50


@pytest.mark.parametrize(
    ("chance", "count"), [*product([Fraction(1, 10**k) for k in (1, 12, 30, 90)], [2, 10**9, 10**30])]
)
def test_one_of_many_independent_events(chance, count):
    flint.ctx.prec = 2000
    assert ball(binomial.any_of(64, chance, count)).overlaps(1 - (1 - ball(chance)) ** count)


def mistakes(world, g, sample):
    return sum(g(x) != world.target(x) for x in sample)


def gaps(world, sample):
    errors = (world.distribution.mass(lambda x, g=g: g(x) != world.target(x)) for g in world.extra)
    return [Fraction(mistakes(world, g, sample), len(sample)) - e for g, e in zip(world.extra, errors, strict=True)]


COUNTED = {
    "Pr(any(abs(empirical_error(g) - error(g)) > 0.3 for g in H))": lambda w, s: max(map(abs, gaps(w, s))) > 0.301,
    "Pr(max(error(g) - empirical_error(g) for g in H) <= 0)": lambda w, s: min(gaps(w, s)) >= 0,
    "E(sum(c(x) for x in S)**2)": lambda w, s: sum(map(w.target, s)) ** 2,
    "Pr(sum(c(x) for x in S) == 1 or all(c(x) for x in S))": lambda w, s: sum(map(w.target, s)) in (1, len(s)),
}


@pytest.mark.parametrize("term", COUNTED)
@settings(max_examples=25)
@given(world=strategies.worlds("agnostic", sizes={"size(H)": 2}), m=st.integers(1, 4))
def test_a_formula_of_counts_equals_the_samples_listed(term, world, m, monkeypatch):
    monkeypatch.setattr(
        "pacproofs.engine.evaluate.counts.Counts.work", lambda *_: 0
    )  # or so small a case would be listed
    found = evaluate(MODELS["agnostic"], term.replace("0.3", "0.301"), Case({"size(H)": 2, "m": m}, world))
    assert found == listed(world, m, lambda sample: COUNTED[term](world, sample))


def test_an_empirical_error_is_worked_out_at_thousands_of_examples():
    term, m = "Pr(any(abs(empirical_error(g) - error(g)) > 0.02 for g in H))", 5000
    one = 1 - binomial_sum(m, HALF, 2400, 2600)
    by_counts = evaluate(MODELS["finite"], term, Case({"size(H)": 2, "m": m}, Coins(1, HALF).world({"size(H)": 2})), 64)
    many = evaluate(MODELS["finite"], term, Case({"size(H)": 101, "m": m}, family=Coins(100, HALF)), 64)
    for found, exact in ((by_counts, one), (many, 1 - (1 - one) ** 100)):
        assert ball(found).overlaps(exact)
        assert ball(found).rad() < 1e-4


@pytest.mark.parametrize("term", [*[*COUNTED][:2], "Pr(error(h) > min(error(g) for g in H) + 0.1)"])
def test_two_hypotheses_stand_for_a_family_of_independent_ones(term):
    family, values = NoisyCoins(2, HALF, Fraction(1, 5)), {"size(H)": 3, "m": 3}
    written_out = evaluate(MODELS["agnostic"], term, Case(values, family.world(values)))
    assert 0 < written_out < 1
    assert evaluate(MODELS["agnostic"], term, Case(values, family=family)) == written_out


@pytest.mark.parametrize("bits", [64, 256])
def test_the_bounds_on_a_rival_hold_the_exact_chance(bits):
    family, m = NoisyCoins(50, HALF, Fraction(2, 5)), 200
    exact = sum(
        binomial_sum(m, family.best, j, j) * (1 - (1 - binomial_sum(m, HALF, 0, j)) ** 50) for j in range(m + 1)
    )
    found = ball(family.failure({}, Threshold(Fraction(9, 20)))(bits, m))
    assert found.overlaps(exact)
    assert found.lower() > exact / 3


@pytest.mark.parametrize("odds", [1, 2])
def test_the_bounds_on_missed_points_hold_the_exact_sum(odds, monkeypatch):
    exact = unseen.missed(200, Fraction(1, 400), 30, odds)
    monkeypatch.setattr(unseen, "MOST_SUMMED", 0)
    ends = {m: decimals.ends(unseen.missed(200, Fraction(1, 400), 30, odds)(64, m)) for m in range(0, 1500, 50)}
    assert all(ball(exact(256, m)).overlaps(ball(low).union(ball(high))) for m, (low, high) in ends.items())
    assert ends[0][0] > 0.9 and ends[1450][1] < 1e-6


@pytest.mark.parametrize(("m", "eps"), [*product((1, 3), ("0.1", "0.3"))])
def test_some_target_on_a_shattered_set_is_as_bad_as_the_family_says(m, eps):
    model, sizes, p = MODELS["decision-lists"], {"n": 3, "k": 1}, Fraction(1, 5)
    points = [x for x in cube(3) if sum(x) <= 1]
    distribution = Distribution.of(zip(points, (1 - 3 * p, p, p, p), strict=True))
    worlds = [World(model.learn(points, labels, **sizes), distribution) for labels in product((0, 1), repeat=4)]
    chances = [evaluate(model, f"Pr(error(h) > {eps})", Case({**sizes, "m": m}, world)) for world in worlds]
    family = unseen.shattered(model.concepts.shatters)(3, p)
    least = decimals.ends(family.failure(sizes, Threshold(Fraction(eps)))(4096, m))[0]
    assert family.fits(sizes)
    assert 0 < least <= sum(chances) / 16


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("decision-lists", {"n": 3, "k": k}) for k in (1, 2)]
    + [("conjunctions", {"n": 3}), ("lookup-table", {"n": 2}), ("dnf", {"n": 3, "k": 1})],
)
def test_each_class_shatters_a_set_as_large_as_it_says(name, sizes):
    model = MODELS[name]
    term = "max(size(A) for A in subsets(X) if size({{x for x in A if g(x)} for g in C}) == 2**size(A))"
    term = term if name == "dnf" else term.replace(" C}", " H}")
    assert evaluate(model, term, Case(sizes)) >= model.concepts.shatters(sizes) > 1


@pytest.mark.parametrize(
    ("learner", "is_rote"),
    [
        ("any(c(y) and y[0] == x[0] for y in S)", True),
        ("all(c(y) for y in S if y == x)", True),
        ("not any(x == y for y in S if c(y))", True),
        ("any(c(y) and y[0] <= x[0] for y in S)", False),
        ("any(c(y) or y == x for y in S)", False),
        ("all(c(y) and y == x for y in S)", False),
        ("any(c(y) and y == x for y in S) or x[0] > 0", False),
    ],
)
def test_only_a_learner_that_looks_points_up_has_unseen_points(learner, is_rote):
    wording = ClassWording(id="own", dimension=1, parameters=["a", "b"], holds="a <= x[0] <= b", learner=learner)
    model = read_class(wording)
    assert len(model.concepts.families) == is_rote
    for family in model.concepts.families:
        member = family(3, Fraction(1, 8))
        least = decimals.ends(member.failure({}, Threshold(Fraction(1, 5)))(4096, 4))[0]
        assert 0 < least <= evaluate(model, "Pr(error(h) > 0.2)", Case({"m": 4}, member.world({})))


@pytest.mark.parametrize("family", [NoisyCoins(2, HALF, Fraction(1, 5)), TwoLabels(Fraction(1, 5))])
def test_the_best_hypothesis_and_one_other_stand_for_the_class(family, monkeypatch):
    show = "Pr(mass(h(x) != f(x) for x in X) > 0.1) + max(mass(g(x) and f(x) for x in X) for g in H) >= 0"
    statement = read_statement(Wording(model="agnostic", given={"f": "H"}, show=show), MODELS)
    monkeypatch.setattr("pacproofs.engine.evaluate.judge.LARGEST_CLASS_WRITTEN_OUT", 0)
    judge, values = Judge(statement), {"size(H)": 3, "m": 3}
    runs = [judge.run(case, 4096) for case in (Case(values, family=family), Case(values, family.world(values)))]
    outlined, written_out = (
        next(judge.value(run, statement.show.args[0]) for _ in judge.bindings(run)) for run in runs
    )
    assert [run.outlined for run in runs] == [True, False]
    assert outlined == written_out > 0


@pytest.mark.parametrize(
    "show",
    [
        "sum(error(g) for g in H) > 0",
        "all(any(mass(g(x) != e(x) for x in X) > 0 for e in H) for g in H)",
        "Pr(any(mass(g(x) != h(x) for x in X) == 1/2 for g in H)) > 0",
        "Pr(empirical_error(h) > 0) > 0",
        "any(f(x) for x in X)",
        "mass(x[0] > 1 for x in X) > 0",
        "any(g != f for g in H)",
    ],
)
def test_two_hypotheses_do_not_stand_for_the_class_where_a_formula_could_tell(show):
    assert not Judge(read_statement(Wording(model="agnostic", given={"f": "H"}, show=show), MODELS)).is_pairwise


@pytest.mark.parametrize(
    "learner",
    [
        "any(c(y) and y[0] <= x[0] for y in S) and any(c(y) and x[0] <= y[0] for y in S)",
        "min(y[0] for y in S if c(y)) <= x[0] <= max(y[0] for y in S if c(y)) + 1",
        "not x[0] < min(y[0] for y in S if c(y))",
        "all(y[0] != x[0] for y in S if not c(y)) if any(c(y) for y in S) else x[0] > 0",
        "implies(max(y[0] for y in S if not c(y)) > x[0], any(v == x[0] for v in {y[0] for y in S}))",
        "any(c(y) and 1/(y[0] - x[0]) > 0 for y in S)",
        "any(c(y) and c(z) and y[0] <= x[0] <= z[0] for y in S for z in S)",
    ],
)
def test_a_learner_that_is_read_one_example_at_a_time_fails_as_often_as_when_it_is_run(learner):
    wording = ClassWording(id="own", dimension=1, parameters=["a", "b"], holds="a <= x[0] <= b", learner=learner)
    model = read_class(wording)

    @settings(max_examples=12)
    @given(strategies.worlds(model), st.sampled_from([0, 1, 3]))
    def check(world, m):
        def fails(sample):
            h = model.learn(sample, [*map(world.target, sample)])
            return world.distribution.mass(lambda x: h(x) != world.target(x)) > TENTH

        found = evaluate(model, "Pr(error(h) > 0.1)", Case({"m": m}, world))
        assert reals.compare(64, found, listed(world, m, fails)) == 0

    check()


@pytest.mark.parametrize("m", [0, 1, 4, 5])
@pytest.mark.parametrize("fails", [Threshold(TENTH), Threshold(TENTH, strict=False), Threshold(0), Threshold(2)])
def test_the_learner_on_every_set_of_atoms_fails_as_often_as_on_every_sample(m, fails):
    points = [(0, 0), (1, 3), (2, 1), (3, 2), (9, 9)]
    masses = [Fraction(n, 20) for n in (2, 3, 5, 8, 2)]
    world = World(Box((0, 0), (3, 3)), Distribution.of(zip(points, masses, strict=True)))

    def is_failure(sample):
        h = tightest_box(sample, [*map(world.target, sample)])
        return fails(world.distribution.mass(lambda x: h(x) != world.target(x)))

    run = Run.of(MODELS["rectangles"].with_learner(tightest_box), Case({}, world))
    assert failure_on_every_set(run, fails)(4096, m) == listed(world, m, is_failure)
    assert not run.cache
