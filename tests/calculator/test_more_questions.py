"""The calculator beyond m: sizes, general theorems, mean errors, eps and noise, against sums done by brute force."""

import json
from fractions import Fraction
from itertools import product
from math import ceil, exp, floor, log, prod, sqrt
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pacproofs
from pacproofs.core.exact import decimals
from pacproofs.core.probability.means import mean_by_levels

PAPAYAS = Path(__file__).parents[2] / "docs" / "examples" / "papayas.toml"
ATOMS = {1: Fraction(1, 2), 2: Fraction(3, 10), 3: Fraction(1, 5)}
RAYS = """
model = "rays"
atoms = [
  { point = [1], label = 1, mass = 0.5 },
  { point = [2], label = 1, mass = 0.3 },
  { point = [3], label = 0, mass = 0.2 },
]
[[class]]
id = "rays"
dimension = 1
parameters = ["a"]
holds = "x[0] <= a"
"""


def law_of_the_error(m, noise):
    """Of the worst ray among those with the fewest mistakes, by listing every labelled sample."""
    examples = {(x, y): mass * (1 - noise if y == (x <= 2) else noise) for x, mass in ATOMS.items() for y in (0, 1)}
    errors = {a: sum(mass for (x, y), mass in examples.items() if y != (x <= a)) for a in range(4)}
    law = dict.fromkeys(errors.values(), 0)
    for sample in product(examples, repeat=m):
        worst = min(errors, key=lambda a: (sum(y != (x <= a) for x, y in sample), -errors[a]))
        law[errors[worst]] += prod(examples[example] for example in sample)
    return law


@pytest.mark.parametrize("noise", [None, Fraction(1, 10)])
@pytest.mark.parametrize("m", [1, 4])
def test_the_mean_the_chance_and_the_least_eps_are_those_of_every_sample(write, m, noise):
    path, values, law = write(RAYS), {"m": m, **({"noise": noise} if noise else {})}, law_of_the_error(m, noise or 0)

    def chance_above(eps):
        return sum(chance for error, chance in law.items() if error > eps)

    assert Fraction(pacproofs.failure_probability(path, **values).exact) == sum(e * p for e, p in law.items())
    found = pacproofs.failure_probability(path, eps=0.25, **values)
    assert Fraction(found.exact) == chance_above(Fraction(1, 4))
    assert found.least_error == (str(noise) if noise else None)
    least = min(eps for eps in law if chance_above(eps) <= Fraction(1, 4))
    assert Fraction(pacproofs.failure_probability(path, delta=0.25, **values).eps) == least


def test_the_command_words_each_answer(run, write):
    assert run("probability", PAPAYAS, "m=5").stdout.startswith("E(error(h)) = 0.")
    assert "is the least that reaches delta = 0.05" in run("probability", PAPAYAS, "m=20", "delta=0.05").stdout
    assert "the best hypothesis has 0.1." in run("probability", write("noise = 0.1" + RAYS), "m=3").stdout
    assert json.loads(run("probability", PAPAYAS, "m=0", "--json").stdout)["exact"] == "43/50"


@pytest.mark.parametrize(
    ("text", "values", "message"),
    [
        (RAYS, {"noise": 2}, "the noise is no probability"),
        (RAYS + 'learner = "any(c(y) and x[0] <= y[0] for y in S)"', {"noise": 0.1}, "each point to have one label"),
        (PAPAYAS.read_text(), {"noise": 0.1}, "has no learner for noisy labels"),
    ],
)
def test_noise_that_cannot_be_taken_is_named(write, text, values, message):
    with pytest.raises(pacproofs.InputError, match=message):
        pacproofs.failure_probability(write(text), m=3, **values)


@given(weights=st.lists(st.integers(0, 3), min_size=2, max_size=40).filter(any), most_asked=st.integers(0, 45))
def test_the_levels_enclose_the_mean_and_give_it_if_all_are_asked(weights, most_asked):
    levels, total = len(weights) - 1, sum(weights)

    def chance_of_reaching(level):
        return Fraction(sum(weights[int(level * levels) :]), total)

    mean = sum(Fraction(i * weight, levels * total) for i, weight in enumerate(weights))
    low, high = decimals.ends(mean_by_levels(64, chance_of_reaching, levels, most_asked))
    assert low <= mean <= high
    assert low == high or most_asked < levels


def test_a_size_is_solved_for(run):
    assert pacproofs.bound("finite", m=100, eps=0.1, delta=0.05).values["size(H)"] == floor(0.05 * exp(10))
    d = pacproofs.bound("vc-upper", m=10000, eps=0.1, delta=0.05).values["d"]
    assert [pacproofs.bound("vc-upper", d=k, eps=0.1, delta=0.05).m <= 10000 for k in (d, d + 1)] == [True, False]
    assert run("bound", "finite", "m=100", "eps=0.1", "delta=0.05").stdout.startswith("size(H) = 1101, or less")
    assert "no H meets its premises" in run("bound", "finite", "m=1", "eps=0.1", "delta=0.05").stderr


@pytest.mark.slow
def test_a_bound_on_the_error_by_m_and_delta_is_evaluated(spec):
    show = "Pr(all(error(g) <= empirical_error(g) + sqrt(ln(size(H)/delta)/(2*m)) for g in H)) >= 1 - delta"
    keys = {"model": "agnostic", "given": {"delta": "real"}, "assume": ["0 < delta < 1", "m >= 1"], "show": show}
    found = pacproofs.bound(spec(keys), H=10, m=500, delta=0.05)
    assert float(Fraction(found.eps)) == pytest.approx(sqrt(log(200) / 1000), rel=1e-5)


def test_the_high_end_comes_from_a_general_theorem_if_that_is_better():
    found = pacproofs.bound("dnf-by-cnf", n=10, k=2, eps=0.1, delta=0.05)
    true = found.true_m
    assert true.low <= true.high < found.m / 5
    assert true.high <= 20 * true.low
    assert true.high <= ceil(10 * log(20 * 2 ** (20**2)))
    assert true.verdict == "proved"
