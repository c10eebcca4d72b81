"""The exact engine and every closed form, against brute force over sample sequences."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import islice, product
from math import prod

import flint
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacproofs import strategies
from pacproofs.calculator.failure import failure_law
from pacproofs.core.exact import decimals, reals
from pacproofs.core.probability.distribution import Distribution
from pacproofs.core.probability.samples import set_probability
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import read_statement
from pacproofs.errors import TooLarge, Undefined
from pacproofs.models import MODELS, World, draw, unseen
from pacproofs.models.any_learner.concepts import Answers
from pacproofs.models.boxes import Box
from pacproofs.models.boxes.families import Cross
from pacproofs.models.conjunctions.families import Star
from pacproofs.models.decision_lists.concepts import learn
from pacproofs.models.decision_lists.families import Exceptions
from pacproofs.models.family import Threshold
from pacproofs.models.finite.families import Blocks
from pacproofs.models.scene import Listed
from pacproofs.report import Wording

WITH_LEARNERS = [name for name, model in MODELS.items() if model.learn]
DISGUISED = "mass(not h(x) == c(x) and True for x in X)"  # error(h), written so that no shortcut applies


def assert_encloses(enclosure, value):
    low, high = decimals.ends(enclosure)
    assert low <= value <= high


@cache
def judge_of(model, term):
    return Judge(read_statement(Wording(model=model.name, show=f"{term} >= 0"), {model.name: model}))


def evaluate(model, term, case):
    judge = judge_of(model, term)
    return judge.value(judge.run(case, bits=4096, fuel=10**7), judge.statement.show.args[0])


def brute_force(world, m, value):
    atoms = list(zip(world.distribution.points, world.distribution.masses, strict=True))
    return sum(prod(p for _, p in drawn) * value([x for x, _ in drawn]) for drawn in product(atoms, repeat=m))


def error_after(model, world, points):
    h = model.learn(points, [int(world.target(x)) for x in points], **model.sizes)
    return sum(
        p for x, p in zip(world.distribution.points, world.distribution.masses, strict=True) if h(x) != world.target(x)
    )


@pytest.mark.parametrize("name", WITH_LEARNERS)
@given(data=st.data(), m=st.integers(0, 4))
def test_probabilities_and_means_equal_brute_force(name, data, m):
    model = MODELS[name]
    world = data.draw(strategies.worlds(model))
    m = min(m, 3) if len(world.distribution.points) > 4 else m
    case = Case({**model.sizes, "m": m}, world)
    assert evaluate(model, "Pr(error(h) > 0.1)", case) == brute_force(
        world, m, lambda points: error_after(model, world, points) > Fraction(1, 10)
    )
    assert evaluate(model, "E(error(h))", case) == brute_force(
        world, m, lambda points: error_after(model, world, points)
    )
    assert evaluate(model, "Pr(sum(c(x) for x in S) == 2)", case) == brute_force(
        world, m, lambda points: sum(map(world.target, points)) == 2
    )


def scattered(atoms, scale):
    """Points of the 5-cube with unequal masses, labelled by a list that needs long tests."""
    rng = random.Random(atoms)
    points = rng.sample([*product((0, 1), repeat=5)], atoms)
    weights = [rng.randint(1, 9 * scale) for _ in points]
    target = Listed(frozenset(x for x in points if (x[0] != x[1] if x[2] else x[3] and not x[4])))
    return World(target, Distribution.of((x, Fraction(w, sum(weights))) for x, w in zip(points, weights, strict=True)))


@pytest.mark.parametrize("scale", [1, 10**5, 10**20])
@pytest.mark.parametrize(("atoms", "most"), [(1, 3), (2, 3), (4, 4), (7, 4), (10, 4), (16, 4), (17, 3)])
def test_the_greedy_learner_fails_as_brute_force_says_on_few_draws_and_on_more(atoms, most, scale):
    world = scattered(atoms, scale)
    distribution, target = world.distribution, world.target
    weight = dict(zip(distribution.points, distribution.weights, strict=True))

    @cache
    def error(seen):
        h = learn([*seen], [*map(target, seen)], n=5, k=3)
        return distribution.mass(lambda x: h(x) != target(x))

    for m in range(most + 1):
        sets, errors = Counter(), Counter()
        for drawn in product(weight, repeat=m):
            sets[frozenset(drawn)] += prod(map(weight.get, drawn))
        for seen, share in sets.items():
            errors[error(seen)] += Fraction(share, distribution.total**m)
        # Each error that occurs is a threshold at which the answer changes, and so is one just below it.
        for level in sorted(errors)[:: 1 + len(errors) // 6]:
            for eps in (level, level - Fraction(1, 2 * distribution.total)):
                law = failure_law(MODELS["decision-lists"], Case({"n": 5, "k": 3}, world), eps)
                assert law(4096, m) == law.powers(4096, m) == sum(p for found, p in errors.items() if found > eps)


def test_labels_that_no_list_fits_have_a_probability_for_two_draws_but_not_for_four():
    world = World(Listed(frozenset([(0, 1), (1, 0)])), Distribution.uniform(product((0, 1), repeat=2)))
    law = failure_law(MODELS["decision-lists"], Case({"n": 2, "k": 1}, world), Fraction(1, 10))
    assert law(4096, 2) == 1
    with pytest.raises(Undefined, match="no decision list fits"):
        law(4096, 4)


@pytest.mark.parametrize("atoms", [15, 16, 17])
def test_the_largest_coefficients_of_inclusion_and_exclusion_do_not_overflow(atoms):
    even = np.bitwise_count(np.arange(1 << atoms)) % 2 == 0
    law = set_probability((1,) * atoms, atoms, even)
    assert [law(4096, m) for m in range(3)] == [1, 0, Fraction(atoms - 1, atoms)]


@given(strategies.worlds("finite"), st.integers(0, 3))
def test_the_finite_learner_fails_just_when_some_bad_hypothesis_fits(world, m):
    def some_bad_fits(points):
        bad = [
            g for g in world.extra if world.distribution.mass(lambda x, g=g: g(x) != world.target(x)) > Fraction(1, 10)
        ]
        return any(all(g(x) == world.target(x) for x in points) for g in bad)

    case = Case({"size(H)": len(world.extra), "m": m}, world)
    assert evaluate(MODELS["finite"], "Pr(error(h) > 0.1)", case) == brute_force(world, m, some_bad_fits)


@given(strategies.worlds("rectangles"), st.integers(0, 3))
def test_a_learner_that_looks_at_order_is_run_on_every_sequence(world, m):
    model = MODELS["rectangles"]
    model = model.with_learner(lambda points, labels: MODELS["rectangles"].learn(points[1:], labels[1:]), ordered=True)
    expected = brute_force(world, m, lambda points: error_after(model, world, points))
    assert evaluate(model, "E(error(h))", Case({"m": m}, world)) == expected


@pytest.mark.parametrize("name", WITH_LEARNERS)
@given(data=st.data())
def test_each_learner_depends_only_on_the_set_of_examples(name, data):
    model, drawn = MODELS[name], data.draw(strategies.examples(name))
    once = sorted(set(drawn.points))
    h = model.learn(drawn.points, drawn.labels, **model.sizes)
    assert h == model.learn(once, [int(drawn.world.target(x)) for x in once], **model.sizes)
    assert [int(h(x)) for x in drawn.points] == drawn.labels


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("rectangles", {}),
        *(("boxes", {"d": d}) for d in (1, 3)),
        *(("conjunctions", {"n": n}) for n in (1, 2, 4)),
        *(("decision-lists", {"n": n, "k": k}) for n, k in ((1, 1), (3, 1), (4, 2))),
        *(("finite", {"size(H)": size}) for size in (2, 5)),
        *(("agnostic", {"size(H)": size}) for size in (2, 3)),
        ("memoriser", {}),
        ("any-distribution", {}),
        *(("vc", {"d": d}) for d in (1, 2)),
        ("lookup-table", {"n": 3}),
        *(("dnf", {"n": n, "k": k}) for n, k in ((1, 1), (3, 2), (4, 2))),
    ],
)
def test_closed_forms_equal_the_learner_run_on_every_sample(name, sizes):
    model, compared = MODELS[name], 0
    for aim, family in product(map(Fraction, ("0.15", "0.4", "0.6")), model.concepts.families):
        for member in islice(draw.members(family, sizes, aim, sharp=False, digits=2), 5):
            if member.atoms(sizes) > 9 or family.name == "shattered":
                continue
            world = member.world(sizes)
            assert model.setting.fits(sizes, world)
            for threshold, sign, m in product(
                (0, aim, world.distribution.masses[-1], Fraction(9, 10), 1),
                (">", ">="),
                (0, 1, 3 if model.setting.noisy else 12),
            ):
                try:
                    closed = member.failure(sizes, Threshold(threshold, sign == ">"))(4096, m)
                except TooLarge:
                    continue
                listed = evaluate(model, f"Pr({DISGUISED} {sign} {threshold})", Case({**sizes, "m": m}, world))
                assert_encloses(closed, listed)
                assert family.name == "unseen" or closed == listed
                compared += 1
    assert compared > 50


@pytest.mark.parametrize(
    ("bad", "width", "m"), [(300, 300, 1700), (300, 300, 300), (3**40, 99, 15000), (3**40, 99, 10)]
)
def test_the_bounds_that_stand_in_for_long_sums_enclose_them(bad, width, m):
    flint.ctx.prec, p = 3000, Fraction(1, 301)

    def none(count):
        return sum((-1) ** j * flint.arb.bin_uiui(count, j) * (1 - flint.arb(j) / 301) ** m for j in range(count + 1))

    exact = 1 - none(width) ** (bad // width) * none(bad % width)
    low, high = decimals.ends(Blocks(bad, width, p).failure({}, Threshold(p / 2))(64, m))
    assert (
        flint.arb(flint.fmpq(*low.as_integer_ratio()))
        .union(flint.arb(flint.fmpq(*high.as_integer_ratio())))
        .overlaps(exact)
    )
    assert high - low < Fraction(1, 10**6)


@pytest.mark.parametrize("kind", [Star, Exceptions])
def test_the_enclosure_for_many_neighbours_holds_the_exact_sum(kind, monkeypatch):
    family, fails = kind(60, Fraction(1, 100)), Threshold(Fraction(1, 5))
    exact = family.failure({}, fails)
    monkeypatch.setattr(unseen, "MOST_SUMMED", 0)
    ends = {m: decimals.ends(family.failure({}, fails)(64, m)) for m in (0, 1, 2, 30, 80, 105, 130, 400)}
    assert all(low <= exact(4096, m) <= high for m, (low, high) in ends.items())
    assert ends[30][0] > 0.9 and ends[400][1] < 0.01


def test_seventy_five_examples_fail_on_a_cross_of_1025_atoms_an_arm_and_no_shorter():
    def fails(k):
        failure = Cross(4, k, decimals.above(Fraction(1, 10 * k), 30)).failure({}, Threshold(Fraction(1, 10)))
        return reals.compare(64, failure(64, 75), Fraction(1, 20)) > 0

    assert (fails(1024), fails(1025)) == (False, True)


def test_the_worked_rectangle_example():
    masses = map(Fraction, ("0.5", "0.12", "0.12", "0.06", "0.06", "0.14"))
    points = [(0, 0), (-2, 0), (3, 1), (1, 2), (1, -1), (5, 5)]
    world = World(Box((-2, -1), (3, 2)), Distribution.of(zip(points, masses, strict=True)))
    assert evaluate(MODELS["rectangles"], "Pr(error(h) > 0.1)", Case({"m": 5}, world)) == Fraction(363247, 390625)


@pytest.mark.parametrize(("m", "error", "chance"), [(1, "1/4", "1/2"), (2, "9/32", "25/32"), (3, "125/432", "347/384")])
def test_a_memoriser_on_2m_points_has_the_known_mean_error(m, error, chance):
    world = World(Listed(frozenset()), Distribution.uniform((i,) for i in range(2 * m)), Answers())
    model, case = MODELS["any-learner"], Case({"size(X)": 2 * m, "m": m}, world)
    assert evaluate(model, "sum(E(error(h), target=f) for f in H)/size(H)", case) == Fraction(error)
    assert evaluate(model, "sum(Pr(error(h) >= 1/8, target=f) for f in H)/size(H)", case) == Fraction(chance)


@pytest.mark.parametrize(
    ("name", "k", "counts"),
    [
        ("decision-lists", 1, [4, 14, 96, 1050, 15036]),
        ("decision-lists", 2, [4, 16, 254, 54622]),
        ("decision-lists", 3, [4, 16, 256, 65534]),
        ("conjunctions", 1, [4, 10, 28, 82]),
    ],
)
def test_classes_have_their_known_sizes(name, k, counts):
    for n, count in enumerate(counts, 1):
        listed = Run(MODELS[name], {"n": n, "k": k}).hypotheses
        assert listed.size() == count
        if n <= 3:
            assert len({tuple(g(x) for x in product((0, 1), repeat=n)) for g in listed}) == count
