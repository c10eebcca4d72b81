"""Named samples, indexing and noisy labels, against brute force over sequences of examples."""

from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pacproofs
from pacproofs import strategies
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, tightest_box
from pacproofs.report import Wording


def value(model, term, world, **values):
    judge = Judge(read_statement(Wording(model=model, show=f"{term} >= 0"), MODELS))
    return judge.value(judge.run(Case(values, world), bits=4096, fuel=10**7), judge.statement.show.args[0])


def mean(atoms, k, function):
    return sum(prod(p for _, p in drawn) * function([x for x, _ in drawn]) for drawn in product(atoms, repeat=k))


def atoms_of(world):
    return list(zip(world.distribution.points, world.distribution.masses, strict=True))


@given(strategies.worlds("rectangles"), st.integers(0, 2))
def test_a_second_sample_is_independent_of_the_first(world, m):
    atoms, c = atoms_of(world), world.target

    def held_out(S):
        h = tightest_box(S, [*map(c, S)])
        return mean(atoms, 2, lambda T: Fraction(sum(h(x) != c(x) for x in T), 2)) ** 2

    assert value("rectangles", "E(E(sum(h(x) != c(x) for x in T)/2 for T in samples(2))**2)", world, m=m) == mean(
        atoms, m, held_out
    )


@given(strategies.worlds("rectangles"))
def test_draws_have_an_order_and_points_have_coordinates(world):
    atoms = atoms_of(world)
    assert value("rectangles", "Pr(T[0][1] < T[2][0] for T in samples(3))", world) == mean(
        atoms, 3, lambda T: T[0][1] < T[2][0]
    )
    assert value("rectangles", "Pr(Pr(S == T for T in samples(m)) > 1/9)", world, m=2) == mean(
        atoms, 2, lambda S: mean(atoms, 2, lambda T: S == T) > Fraction(1, 9)
    )
    assert value("rectangles", "E(error(h, sample=T) for T in samples(m + 1))", world, m=1) == value(
        "rectangles", "E(error(h))", world, m=2
    )


def worst_minimiser(hypotheses, atoms, sample):
    def error(g, weighed):
        return sum(p for (x, label), p in weighed if g(x) != label)

    fewest = min(error(g, [(z, 1) for z in sample]) for g in hypotheses)
    return max(error(g, atoms) for g in hypotheses if error(g, [(z, 1) for z in sample]) == fewest)


@given(strategies.worlds("agnostic", sizes={"size(H)": 3}), st.integers(0, 3))
def test_the_agnostic_learner_is_the_worst_minimiser(world, m):
    atoms = [((x[:-1], x[-1]), p) for x, p in atoms_of(world)]
    hypotheses = [g.positives.__contains__ for g in world.extra]
    sizes = {"size(H)": 3, "m": m}
    assert value("agnostic", "E(error(h))", world, **sizes) == mean(
        atoms, m, lambda S: worst_minimiser(hypotheses, atoms, S)
    )
    assert value("agnostic", "Pr(error(h) > 0.3)", world, **sizes) == mean(
        atoms, m, lambda S: worst_minimiser(hypotheses, atoms, S) > Fraction(3, 10)
    )


NOISY = """
model = "agnostic"
atoms = [
  { point = [0], label = 1, mass = 0.3 }, { point = [0], label = 0, mass = 0.2 },
  { point = [1], label = 1, mass = 0.1 }, { point = [1], label = 0, mass = 0.4 },
]
hypotheses = """


@pytest.mark.parametrize("rows", ["[[0, 0], [1, 0], [1, 1]]", "[[0, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 1]]"])
def test_the_probability_under_noisy_labels(write, rows):
    atoms = [((0, 1), Fraction(3, 10)), ((0, 0), Fraction(2, 10)), ((1, 1), Fraction(1, 10)), ((1, 0), Fraction(4, 10))]
    hypotheses = [row.__getitem__ for row in ((0, 0), (1, 0), (1, 1))]
    chances = [mean(atoms, m, lambda S: worst_minimiser(hypotheses, atoms, S) > Fraction(1, 2)) for m in range(7)]
    path = write(NOISY + rows)
    assert [Fraction(pacproofs.failure_probability(path, m=m, eps=0.5).exact) for m in range(7)] == chances
    assert pacproofs.failure_probability(path, eps=0.5, delta=0.3).m == next(m for m in range(7) if chances[m] <= 0.3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NOISY + "[[0, 1, 0, 0]]", "gives the point 0 both labels"),
        (NOISY + "[[0, 1, 0]]", "row 1 has 3 labels"),
        (NOISY.replace("agnostic", "finite") + "[[0, 0]]", "use the model 'agnostic'"),
    ],
)
def test_a_hypothesis_has_one_label_for_each_point(run, write, text, message):
    assert message in run("probability", write(text), "m=3", "eps=0.1").stderr


@pytest.mark.parametrize(
    "show",
    ["any(error(g) == 0 for g in H)", "consistent(h)", "all(x == y for x in S for y in S if x[0] == y[0])"],
)
def test_what_needs_a_target_in_the_class_is_refuted_under_noise(spec, show):
    report = pacproofs.verify(
        spec({"model": "agnostic", "show": show}, {"id": "clean", "model": "finite", "show": show})
    )
    assert (report["own"].verdict, report["clean"].verdict.passes) == ("refuted", True)
    assert pacproofs.replay(report).ok
