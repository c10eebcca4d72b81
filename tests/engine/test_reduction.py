"""Events that come down to the learner's error, against the learner run on every sample."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacproofs import strategies
from pacproofs.core.exact import decimals
from pacproofs.engine.evaluate import chance
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.reduction import reduction
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, Box, Distribution, World, eliminate, tightest_box
from pacproofs.report import Wording

FITTING = [name for name, model in MODELS.items() if model.learner.fits]
EQUAL = [
    "mass(h(x) == c(x) for x in X) >= 0.8",
    "mass(c(x) != h(x) for x in X) > 0.2",
    "m * error(h) > 1/2",
    "(1 - m) * error(h) >= -1/4",
    "not error(h) / (m - 2.5) < -0.1",
    "error(h) > 0.1 and consistent(h) and h in H",
    "implies(empirical_error(h) == 0, error(h) <= 0.1)",
    "abs(empirical_error(h) - error(h)) >= 1/size(S)/4",
    "not consistent(h) or 0 <= error(h) <= 0.1",
    "error(h) <= 2*empirical_error(h) + 0.1",
]
BOUNDED = [
    "any(error(g) > 0.1 for g in H if consistent(g))",
    "all(implies(consistent(g), error(g) <= 0.1) for g in H)",
    "all(implies(error(g) > 0.1, not consistent(g)) for g in H)",
    "all(empirical_error(g) > 0 for g in H if error(g) > 0.1)",
    "all(any(g(x) != c(x) for x in S) for g in H if error(g) > 0.1)",
    "not any(consistent(g) and error(g) < 0.1 for g in H)",
    "any(abs(error(g) - empirical_error(g)) > 0.2 for g in H)",
    "all(empirical_error(g) - error(g) >= -0.2 for g in H)",
    "max(error(g) - empirical_error(g) for g in H) > 0.1",
    "max(error(g) for g in H if consistent(g)) <= 0.1",
]
UNDER_NOISE = [
    "all(error(h) <= error(g) + 0.1 for g in H)",
    "any(error(h) - error(g) >= 0.25 for g in H)",
    "any(error(h) < error(g) for g in H)",
    "not all(2*error(h) >= error(g) for g in H)",
    "error(h) - empirical_error(h) > 0.2",
]


def statement(model, event):
    return read_statement(Wording(model=model.name, show=f"Pr({event}) >= 0"), {model.name: model})


def is_reduced(event):
    return reduction(statement(MODELS["rectangles"], event).show.args[0]) is not None


def probability(model, event, world, m):
    judge = Judge(statement(model, event))
    run = judge.run(Case({**model.sizes, "m": m}, world), bits=256, fuel=10**7)
    return decimals.ends(judge.value(run, judge.statement.show.args[0]))


def listed(model, event, world, m):
    disguised = f"({event}) and m == m"
    assert not is_reduced(disguised)
    return probability(model, disguised, world, m)


@pytest.mark.parametrize("name", FITTING)
@given(data=st.data(), m=st.integers(1, 3))
@settings(max_examples=5)
def test_another_spelling_has_the_same_probability(name, data, m):
    model = MODELS[name]
    world = data.draw(strategies.worlds(model))
    assert listed(model, "h in H and consistent(h)", world, m) == (1, 1)
    for event in EQUAL:
        assert is_reduced(event)
        assert probability(model, event, world, m) == listed(model, event, world, m)


@pytest.mark.parametrize("event", UNDER_NOISE)
@given(world=strategies.worlds(MODELS["agnostic"]), m=st.integers(1, 3))
@settings(max_examples=15)
def test_a_spelling_under_noise_has_the_same_probability(event, world, m):
    assert is_reduced(event)
    assert probability(MODELS["agnostic"], event, world, m) == listed(MODELS["agnostic"], event, world, m)


@pytest.mark.parametrize(("event", "m"), [*product(BOUNDED, (2, 3))])
def test_the_learner_bounds_the_chance_that_some_member_is_bad(event, m, monkeypatch):
    monkeypatch.setattr(chance, "MANY_ATOMS", 0)
    masses = [Fraction(n, 20) for n in (1, 3, 10, 6)]
    points = [(1, 0, 0), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
    world = World(eliminate(points, [1, 1, 1, 0], 3), Distribution.of(zip(points, masses, strict=True)))
    low, high = probability(MODELS["conjunctions"], event, world, m)
    assert low <= listed(MODELS["conjunctions"], event, world, m)[0] <= high
    assert 0 < high - low < 1 or "error(g) < 0.1" in event


def test_a_member_that_was_not_listed_leaves_the_chance_between_bounds():
    model = MODELS["rectangles"].with_learner(tightest_box)
    world = World(Box((0, 0), (1, 0)), Distribution.uniform([(0, 0), (1, 0)]))
    low, high = probability(model, BOUNDED[0], world, 3)  # which is the chance of missing a point
    assert (float(low), float(high)) == pytest.approx((1 / 4, 1))


@pytest.mark.parametrize("accuracy", ["1 - error(h)", "mass(c(x) == h(x) for x in X)"])
def test_the_mean_accuracy_is_what_the_mean_error_leaves(accuracy):
    world = World(Box((0, 0), (1, 0)), Distribution.uniform([(0, 0), (1, 0)]))
    judge = Judge(read_statement(Wording(model="rectangles", show=f"E({accuracy}) >= 0"), MODELS))
    mean = judge.statement.show.args[0]
    assert reduction(mean) is not None
    assert judge.number(mean, Case({"m": 3}, world)) == Fraction(7, 8)


def test_nothing_is_taken_for_granted_of_a_learner_that_may_not_fit():
    model = MODELS["rectangles"].with_learner(lambda points, labels: tightest_box([], []))
    world = World(Box((0, 0), (2, 0)), Distribution.uniform([(0, 0), (1, 0)]))
    assert probability(model, "error(h) > empirical_error(h) + 0.1", world, 2) == (0, 0)


@pytest.mark.parametrize(
    "event",
    [
        "any(error(g) > 0.1 / (1 - empirical_error(g)) for g in H)",
        "any(error(g) > ln(2 - 2*empirical_error(g)) for g in H)",
        "any(error(g) > 0.1 and g != h for g in H)",
        "error(h) > 0.1 and not consistent(h)",
        "error(h) * error(h) > 0.1",
        "max(error(g) / empirical_error(g) for g in H) > 0.1",
        "max(error(g) for g in H if not consistent(g)) > 0.1",
    ],
)
def test_an_event_that_may_have_no_value_or_says_more_is_left_as_it_is(event):
    assert not is_reduced(event)
