"""Hypothesis strategies for worlds. Each is made of a geometry, labels and masses, and shrinks part by part.

Every whole number that they draw is below 100. Hypothesis mixes larger ones in from whatever modules are loaded.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache

from hypothesis import strategies as st

from pacproofs.core.exact import decimals
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.search.space import Offset, Space, axes, block, curve, rays
from pacproofs.engine.search.tuning import masses_of
from pacproofs.errors import InputError
from pacproofs.models import Model, World
from pacproofs.models.scene import Sizes

MOST_ATOMS = 7
MOST_AXES = 8

Labels = Callable[[Sequence[Point]], st.SearchStrategy[Sequence[int]]]
Masses = Callable[[int], st.SearchStrategy[Sequence[Fraction]]]


@cache
def offsets(dimension: int) -> st.SearchStrategy[list[Offset]]:
    """Rays from a centre, a curve, a grid, or scattered points."""
    used = min(dimension, MOST_AXES)
    along = axes(dimension)[: 2 * used]
    anywhere = st.tuples(*[st.integers(-2, 2)] * used).map(lambda steps: (*steps, *[0] * (dimension - used)))
    directions = st.one_of(
        st.integers(1, len(along)).map(lambda count: along[:count]),
        st.lists(st.sampled_from(along) | anywhere, min_size=1, max_size=MOST_ATOMS - 1, unique=True),
    )
    return st.one_of(
        st.builds(rays, directions),
        st.builds(rays, directions, st.integers(1, 3)),
        st.lists(anywhere, min_size=1, max_size=MOST_ATOMS, unique=True),
        st.builds(curve, st.just(dimension), st.integers(1, MOST_ATOMS)),
        st.builds(block, st.just(dimension), st.integers(2, 3), st.integers(1, 3)),
    )


def geometry(space: Space) -> st.SearchStrategy[list[Point]]:
    placed = st.builds(space.placed, offsets(space.dimension), st.sampled_from(space.frames))
    if space.model.concepts.python:  # its points may lie on no grid
        placed |= st.lists(st.sampled_from(space.drawn[:99]), min_size=1, max_size=MOST_ATOMS, unique=True)
    return placed.map(lambda points: points[:MOST_ATOMS]).filter(bool)


@cache
def _patterns(count: int) -> st.SearchStrategy[Sequence[int]]:
    bit = st.sampled_from([1, 0])
    alike = st.builds(lambda first, rest: [first, *[rest] * (count - 1)], bit, bit)
    return st.one_of(st.just([1] * count), alike, st.lists(bit, min_size=count, max_size=count))


def labels(points: Sequence[Point]) -> st.SearchStrategy[Sequence[int]]:
    """All positive; the first point apart from the rest; or any."""
    return _patterns(len(points))


@lru_cache(maxsize=256)
def masses(count: int, threshold: Fraction) -> st.SearchStrategy[Sequence[Fraction]]:
    """The first atom has the rest. The others are just above, at or just below shares of the threshold, or anything."""

    def scaled(light: list[int], share: int, side: int) -> list[Fraction]:
        unit = threshold / share
        unit = (decimals.above(unit, 3), unit, decimals.below(unit, 3), Fraction(1, sum(light) + share))[side]
        return [1 - unit * sum(light), *(unit * w for w in light)] if unit * sum(light) < 1 else masses_of(light)

    light = st.just([1] * (count - 1)) | st.lists(st.integers(1, 4), min_size=count - 1, max_size=count - 1)
    return st.builds(scaled, light, st.integers(1, 4), st.integers(0, 3))


@st.composite
def _composed(
    take: st.DrawFn, space: Space, placed: st.SearchStrategy[Sequence[Point]], labelled: Labels, weighed: Masses
) -> World | None:
    points = take(placed)
    wanted, heavy = take(labelled(points)), take(weighed(len(points)))
    if len(wanted) != len(points) or not {*wanted} <= {0, 1}:
        raise InputError(f"a strategy drew the labels {wanted}; draw 0 or 1 for each of the {len(points)} points")
    world = space.world(points, wanted, heavy)
    if space.targets and (world is None or (labelled is labels and take(st.integers(0, 3)) == 3)):
        target = take(st.sampled_from(space.targets))
        return space.labelled_by(target, points, heavy) if labelled is labels else None
    return world


def composed(
    space: Space, placed: st.SearchStrategy[Sequence[Point]], labelled: Labels, weighed: Masses
) -> st.SearchStrategy[World]:
    """Where no target gives the default labels, one of the model's own targets labels the points."""
    return _composed(space, placed, labelled, weighed).filter(bool)  # type: ignore[return-value]


def worlds(space: Space, threshold: Fraction) -> st.SearchStrategy[World]:
    return composed(space, geometry(space), labels, lambda count: masses(count, threshold))


def own_worlds(model: Model, sizes: Sizes) -> list[st.SearchStrategy[World]]:
    """From the strategies that a user added."""
    found = [own if isinstance(own, st.SearchStrategy) or not callable(own) else own(sizes) for own in model.strategies]
    for strategy in found:
        if not isinstance(strategy, st.SearchStrategy):
            raise InputError(
                f"the model '{model.name}' has {strategy!r} for a strategy; "
                "give with_strategy a Hypothesis strategy, or a function from the sizes to one"
            )
    return found
