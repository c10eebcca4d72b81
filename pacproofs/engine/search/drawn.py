"""Hypothesis strategies for worlds. Each is made of a geometry, labels and masses, and shrinks part by part.

Every whole number that they draw is below 100. Hypothesis mixes larger ones in from whatever modules are loaded.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain

from hypothesis import strategies as st

from pacproofs.core.exact import decimals
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.premises import check_world
from pacproofs.engine.search.numbers import Values
from pacproofs.engine.search.space import Offset, Space, axes, block, curve, rays
from pacproofs.engine.search.tuning import untuned_masses
from pacproofs.errors import InputError, NoValue
from pacproofs.models import Model, World
from pacproofs.models.scene import Sizes

MOST_ATOMS_IN_A_GEOMETRY = 7
MOST_AXES = 8

Labels = Callable[[Sequence[Point]], st.SearchStrategy[Sequence[int]]]
Masses = Callable[[int], st.SearchStrategy[Sequence[Fraction]]]
Draw = tuple[Values, World, bool]  # the numbers, a world at them, and whether a user's own strategy drew it


@cache
def offsets(dimension: int) -> st.SearchStrategy[list[Offset]]:
    """Rays from a centre, a curve, a grid, or scattered points."""
    used = min(dimension, MOST_AXES)
    along_axes = axes(dimension)[: 2 * used]
    padding = (0,) * (dimension - used)
    anywhere = st.tuples(*[st.integers(-2, 2)] * used).map(lambda steps: (*steps, *padding))
    directions = st.one_of(
        st.integers(1, len(along_axes)).map(lambda count: along_axes[:count]),
        st.lists(
            st.sampled_from(along_axes) | anywhere, min_size=1, max_size=MOST_ATOMS_IN_A_GEOMETRY - 1, unique=True
        ),
    )
    return st.one_of(
        st.builds(rays, directions),
        st.builds(rays, directions, st.integers(1, 3)),
        st.lists(anywhere, min_size=1, max_size=MOST_ATOMS_IN_A_GEOMETRY, unique=True),
        st.builds(curve, st.just(dimension), st.integers(1, MOST_ATOMS_IN_A_GEOMETRY)),
        st.builds(block, st.just(dimension), st.integers(2, 3), st.integers(1, 3)),
    )


def geometry(space: Space) -> st.SearchStrategy[list[Point]]:
    points = st.builds(space.placed, offsets(space.dimension), st.sampled_from(space.frames))
    if space.model.concepts.has_user_code:  # its points may lie on no grid
        points |= st.lists(
            st.sampled_from(space.drawn[:99]), min_size=1, max_size=MOST_ATOMS_IN_A_GEOMETRY, unique=True
        )
    return points.map(lambda listed: listed[:MOST_ATOMS_IN_A_GEOMETRY]).filter(bool)


def labels(points: Sequence[Point]) -> st.SearchStrategy[Sequence[int]]:
    """All positive; the first point apart from the rest; or any."""
    return _labels(len(points))


@cache
def _labels(count: int) -> st.SearchStrategy[Sequence[int]]:
    bit = st.sampled_from([1, 0])
    first_apart = st.builds(lambda first, rest: [first] + [rest] * (count - 1), bit, bit)
    return st.one_of(st.just([1] * count), first_apart, st.lists(bit, min_size=count, max_size=count))


@lru_cache(maxsize=256)
def masses(count: int, threshold: Fraction) -> st.SearchStrategy[Sequence[Fraction]]:
    """The first atom has the rest. The others are just above, at or just below shares of the threshold, or anything."""

    def scaled(light: list[int], share: int, choice: int) -> list[Fraction]:
        exact = threshold / share
        units = (decimals.above(exact, 3), exact, decimals.below(exact, 3), Fraction(1, sum(light) + share))
        unit = units[choice]
        if unit * sum(light) >= 1:
            return untuned_masses(light)
        return [1 - unit * sum(light), *(unit * weight for weight in light)]

    light = st.just([1] * (count - 1)) | st.lists(st.integers(1, 4), min_size=count - 1, max_size=count - 1)
    return st.builds(scaled, light, st.integers(1, 4), st.integers(0, 3))


@st.composite
def _world_or_none(
    draw: st.DrawFn, space: Space, any_points: st.SearchStrategy[Sequence[Point]], labels_of: Labels, masses_of: Masses
) -> World | None:
    points = draw(any_points)
    chosen_labels = draw(labels_of(points))
    chosen_masses = draw(masses_of(len(points)))
    if len(chosen_labels) != len(points) or not set(chosen_labels) <= {0, 1}:
        raise InputError(
            f"a strategy drew the labels {chosen_labels}",
            f"draw 0 or 1 for each of the {len(points)} points",
            code="bad-strategy",
        )
    world = space.world(points, chosen_labels, chosen_masses)
    if not space.targets:
        return world
    has_default_labels = labels_of is labels
    if world is not None and not (has_default_labels and draw(st.integers(0, 3)) == 3):
        return world
    # No target gives the labels, or this is the one time in four that one of the model's own is used anyway.
    target = draw(st.sampled_from(space.targets))
    return space.labelled_by(target, points, chosen_masses) if has_default_labels else None


def composed(
    space: Space, any_points: st.SearchStrategy[Sequence[Point]], labels_of: Labels, masses_of: Masses
) -> st.SearchStrategy[World]:
    """Where no target gives the default labels, one of the model's own targets labels the points."""
    return _world_or_none(space, any_points, labels_of, masses_of).filter(bool)  # type: ignore[return-value]


def worlds(space: Space, threshold: Fraction) -> st.SearchStrategy[World]:
    return composed(space, geometry(space), labels, lambda count: masses(count, threshold))


def at_values(values: Values, any_world: st.SearchStrategy[World], is_own: bool) -> st.SearchStrategy[Draw]:
    return st.tuples(st.just(values), any_world, st.just(is_own))


def own_worlds(model: Model, sizes: Sizes) -> list[st.SearchStrategy[World]]:
    """Return the strategies that a user added, at these sizes."""
    strategies = []
    for added in model.strategies:
        is_function = callable(added) and not isinstance(added, st.SearchStrategy)
        strategy = added(sizes) if is_function else added
        if not isinstance(strategy, st.SearchStrategy):
            raise InputError(
                f"the model '{model.name}' has {strategy!r} for a strategy",
                "give with_strategy a Hypothesis strategy, or a function from the sizes to one",
                code="bad-strategy",
                model=model.name,
            )
        strategies.append(strategy)
    return strategies


def check_own_world(judge: Judge, values: Values, world: object) -> None:
    """Raise an InputError unless what a user's strategy drew is a world of the model."""
    model = judge.model
    assert model is not None
    try:
        fault = _fault_of_form(model, world)
        if fault is None:
            assert isinstance(world, World)
            check_world(judge, Case(values, world), "it")
            return
    except InputError as error:
        fault = error.diagnostic.cause
    except NoValue as error:
        fault = str(error)
    raise InputError(
        f"a strategy of the model '{model.name}' drew a world that is not the model's: {fault}",
        "draw a World with one of its targets, and atoms in its X",
        code="bad-strategy",
        model=model.name,
    )


def _fault_of_form(model: Model, world: object) -> str | None:
    if not isinstance(world, World):
        return f"it is a {type(world).__name__}, and not a World"
    if not isinstance(world.target, model.concepts.concept):
        return "its target is not one of the model's concepts"
    distribution = world.distribution
    if not all(isinstance(number, int | Fraction) for number in chain(distribution.masses, *distribution.points)):
        return "it has a number that is not an int or a Fraction"
    if Distribution.of(zip(distribution.points, distribution.masses, strict=False)) != distribution:
        return "it has a point twice, or with no mass"
    return None
