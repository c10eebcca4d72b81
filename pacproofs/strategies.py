"""Hypothesis strategies for adversarial targets, distributions and samples, to test your own learners."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from hypothesis import strategies as st

from pacproofs.core.probability.distribution import Point
from pacproofs.engine.search import drawn
from pacproofs.engine.search.drawn import labels
from pacproofs.engine.search.space import Space, space_of
from pacproofs.engine.statement import find_model
from pacproofs.errors import InputError, suggest
from pacproofs.models import MODELS, Model, World, draw

__all__ = ["Examples", "examples", "geometry", "labels", "masses", "worlds"]


@dataclass(frozen=True)
class Examples:
    """A labelled sample, with the world that it was drawn from."""

    world: World
    points: list[Point]
    labels: list[int]


def geometry(model: Model | str, *, sizes: Mapping[str, int] | None = None) -> st.SearchStrategy[list[Point]]:
    """A few distinct points of the model: on rays from the first, on a curve, on a grid, or scattered."""
    return drawn.geometry(_space(*_sized(model, sizes)))


def masses(count: int, *, eps: Fraction | str = "1/10") -> st.SearchStrategy[Sequence[Fraction]]:
    """They add up to 1. All but the first lie just above, at or just below shares of `eps`, or anywhere."""
    if count < 1:
        raise InputError(f"count is {count}", "it must be at least 1", code="out-of-range", name="count")
    return drawn.masses(count, _threshold(eps))


def worlds(
    model: Model | str,
    *,
    eps: Fraction | str = "1/10",
    sizes: Mapping[str, int] | None = None,
    geometry: st.SearchStrategy[Iterable[Any]] | None = None,
    labels: drawn.Labels | None = None,
    masses: Callable[[int], st.SearchStrategy[Iterable[Any]]] | None = None,
) -> st.SearchStrategy[World]:
    """Targets with small distributions: the model's hard families, and masses on both sides of `eps`.

    `sizes` fixes n, k or d. By default each is the largest that the model enumerates. The last three replace one
    part each: a strategy for the points, and functions from those, and from their number, to strategies.
    """
    model, sizes = _sized(model, sizes)
    threshold = _threshold(eps)
    is_plain = geometry is None and labels is None and masses is None
    if is_plain and model.setting.is_uniform:
        return st.randoms().map(lambda random: _any_world(model, sizes, threshold, random))

    def weighed(count: int) -> st.SearchStrategy[Sequence[Fraction]]:
        return masses(count).map(lambda own: _masses(own, count)) if masses else drawn.masses(count, threshold)

    space = _space(model, sizes)
    placed = drawn.geometry(space) if geometry is None else geometry.map(_points).filter(bool)
    composed = drawn.composed(space, placed, labels or drawn.labels, weighed)
    hard = [member.world(sizes) for member in draw.small_members(model, sizes, threshold)] if is_plain else []
    return st.one_of(composed, st.sampled_from(hard)) if hard else composed


def examples(
    model: Model | str, *, sizes: Mapping[str, int] | None = None, max_size: int = 20
) -> st.SearchStrategy[Examples]:
    """Labelled samples from such worlds, in any order, with repeats, and possibly empty."""

    def sampled(world: World) -> st.SearchStrategy[Examples]:
        points = st.lists(st.sampled_from(world.distribution.points), max_size=max_size)
        return points.map(lambda drawn: Examples(world, drawn, [int(world.target(x)) for x in drawn]))

    return worlds(model, sizes=sizes).flatmap(sampled)


def _sized(model: Model | str, sizes: Mapping[str, int] | None) -> tuple[Model, dict[str, int]]:
    if isinstance(model, str):
        model = find_model(model, MODELS)
    chosen = {**model.sizes, **(sizes or {})}
    for name, size in chosen.items():
        if name not in model.sizes:
            raise InputError(
                f"the model '{model.name}' has no size '{name}'",
                suggest(name, model.sizes),
                code="unknown-name",
                name=name,
            )
        if not 1 <= size <= draw.LARGEST_SIZE:
            raise InputError(
                f"{name} is {size}", f"it must be from 1 to {draw.LARGEST_SIZE}", code="out-of-range", name=name
            )
    return model, chosen


def _space(model: Model, sizes: Mapping[str, int]) -> Space:
    space = space_of(model, sizes)
    if space is None:
        raise InputError(
            f"the model '{model.name}' has only the uniform distribution",
            "use worlds() with no parts",
            code="bad-strategy",
        )
    return space


def _threshold(eps: Fraction | str) -> Fraction:
    threshold = Fraction(str(eps))
    if not 0 < threshold < 1:
        raise InputError(f"eps is {eps}", "it must lie between 0 and 1", code="out-of-range", name="eps")
    return threshold


def _any_world(model: Model, sizes: Mapping[str, int], threshold: Fraction, random: Random) -> World:
    return draw.draw_world(model, random.randint, sizes, [threshold])


def _exact(number: Any) -> Fraction:
    """A float is read as it prints."""
    try:
        return Fraction(str(number))
    except ValueError:
        raise InputError(
            f"a strategy drew {number!r} for a number", "draw whole numbers or fractions", code="bad-strategy"
        ) from None


def _points(points: Iterable[Any]) -> list[Point]:
    rows = (map(_exact, x if isinstance(x, Iterable) else [x]) for x in points)
    return [*dict.fromkeys(tuple(v.numerator if v.denominator == 1 else v for v in row) for row in rows)]


def _masses(own: Iterable[Any], count: int) -> Sequence[Fraction]:
    """Check a user's masses, and scale them to add up to 1."""
    exact = [*map(_exact, own)]
    if len(exact) != count or min(exact) <= 0:
        raise InputError(
            f"a strategy drew the masses [{', '.join(map(str, exact))}]",
            f"draw {count} positive ones",
            code="bad-strategy",
        )
    return [mass / sum(exact) for mass in exact]
