"""Shattering, against a listing of the class and against known counts."""

import doctest
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest

from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate import shatter
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.shatter import labellings, missed_labelling
from pacproofs.errors import InputError, TooLarge
from pacproofs.models import MODELS, load_model
from pacproofs.report import ClassWording


def own(dimension, parameters, holds):
    return read_class(ClassWording(id="own", dimension=dimension, parameters=[*parameters], holds=holds))


PLANES = own(2, "abt", "a*x[0] + b*x[1] >= t")
RECTANGLES = own(2, "abuv", "a <= x[0] <= b and u <= x[1] <= v")


def test_its_example():
    assert doctest.testmod(shatter) == (0, 2)


@pytest.mark.parametrize("name", ["conjunctions", "decision-lists", "dnf", "lookup-table"])
def test_a_class_on_the_cube_labels_points_as_its_listed_members_do(name):
    model, random, outcomes = MODELS[name], Random(0), set()
    for n, k, count in product((1, 3), (1, 2), (1, 2, 3, 5, 8)):
        sizes = {size: {"n": n, "k": k}[size] for size in model.sizes}
        points = random.sample(list(product((0, 1), repeat=n)), min(count, 2**n))
        members = Run.of(model, Case(sizes), fuel=10**7).hypotheses
        expected = {tuple(int(g(x)) for x in points) for g in members}
        assert labellings(model, sizes, points) == sorted(expected)
        missed = missed_labelling(model, sizes, points)
        assert (missed is None) == (len(expected) == 2 ** len(points))
        assert missed not in expected
        outcomes.add(missed is None)
    assert outcomes == {True, name == "lookup-table"}


def test_rectangles_in_python_and_as_formulas_agree():
    random = Random(0)
    for count in (1, 3, 4, 5, 6):
        points = [(random.randint(-2, 2), random.randint(-2, 2)) for _ in range(count)]
        assert labellings(MODELS["rectangles"], {}, points) == labellings(RECTANGLES, {}, points)
        assert missed_labelling(MODELS["rectangles"], {}, points) == missed_labelling(RECTANGLES, {}, points)


@pytest.mark.parametrize(
    ("points", "missed"),
    [
        ([(0, 0), (1, 0), (0, 1)], None),
        ([(0, 0), (1, 1), (2, 2)], (0, 1, 0)),
        ([(0, 0), (1, 1), (2, 2 + Fraction(1, 10**30))], None),
        ([(0, 0), (1, 1), (0, 1), (1, 0)], (0, 0, 1, 1)),
        ([(1, 2), (1, 2)], (0, 1)),
    ],
)
def test_half_planes(points, missed):
    assert missed_labelling(PLANES, {}, points) == missed


def test_half_planes_cut_points_on_a_parabola_in_the_known_number_of_ways():
    assert len(labellings(PLANES, {}, [(i, i * i) for i in range(6)])) == 6 * 6 - 6 + 2


def test_a_partial_listing_can_show_a_set_shattered_and_never_the_opposite():
    circles = load_model(Path(__file__).parents[2] / "docs/examples/circles.py")
    assert missed_labelling(circles, {}, [(1, 0)]) is None
    with pytest.raises(TooLarge):
        missed_labelling(circles, {}, [(1, 0), (2, 0)])


@pytest.mark.parametrize(
    ("name", "sizes", "message"),
    [("finite", {}, "no fixed class"), ("boxes", {}, "value for d"), ("conjunctions", {"n": 2}, "not a point")],
)
def test_bad_input(name, sizes, message):
    with pytest.raises(InputError, match=message):
        missed_labelling(MODELS[name], sizes, [(0, 2)])


def test_a_class_whose_parameters_are_multiplied():
    stumps = own(1, "st", "s*(x[0] - t) >= 0")
    assert len(labellings(stumps, {}, [(i,) for i in range(5)])) == 2 * 5
