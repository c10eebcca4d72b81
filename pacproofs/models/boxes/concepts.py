"""Axis-aligned boxes, learnt by the tightest fit. Rectangles are the boxes of the plane."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations_with_replacement, count, pairwise, product
from operator import gt

from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Point
from pacproofs.errors import Undefined
from pacproofs.models.concept_class import Ends
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Collection, Concept, Listed, Pick, Scene, Sizes, hashed_once


@hashed_once
@dataclass(frozen=True)
class Box:
    """The closed box between two corners. It is empty if `low` passes `high`."""

    low: Point
    high: Point

    def __post_init__(self) -> None:
        """There is one empty box, so it has one pair of corners, however it was written."""
        if any(map(gt, self.low, self.high)):
            object.__setattr__(self, "low", (1,) * len(self.low))
            object.__setattr__(self, "high", (0,) * len(self.high))

    def __call__(self, x: Point) -> bool:
        for low, value, high in zip(self.low, x, self.high, strict=True):  # noqa: SIM110, for speed
            if not low <= value <= high:
                return False
        return True

    def __str__(self) -> str:
        if not self(self.low):
            return "the empty box"
        return " × ".join(f"[{exact_text(a)}, {exact_text(b)}]" for a, b in zip(self.low, self.high, strict=True))


def tightest_box(points: Sequence[Point], labels: Sequence[int], d: int = 2) -> Box:
    """The smallest box that holds every positive example.

    >>> print(tightest_box([(0, 3), (2, 1), (5, 5)], [1, 1, 0]))
    [0, 2] × [1, 3]
    """
    positives = [x for x, label in zip(points, labels, strict=True) if label]
    if not positives:
        return Box(low=(1,) * d, high=(0,) * d)
    axes = list(zip(*positives, strict=True))
    return Box(low=tuple(map(min, axes)), high=tuple(map(max, axes)))


@dataclass(frozen=True)
class Side:
    """One of the 2d sides of a box. Going inwards from it, the coordinate changes with this `sign`."""

    axis: int
    sign: int

    def __str__(self) -> str:
        return f"the {'low' if self.sign > 0 else 'high'} side of axis {self.axis + 1}"


def dimension(sizes: Sizes) -> int:
    return sizes.get("d", 2)


def space(scene: Scene) -> Collection:
    d = dimension(scene.sizes)
    return Collection(lambda: scene.world.distribution.points, contains=lambda x: len(x) == d, complete=False)


def boxes(scene: Scene) -> Collection:
    d = dimension(scene.sizes)

    def through_atoms() -> Iterator[Box]:
        yield tightest_box([], [], d)
        axes = [sorted(set(axis)) for axis in zip(*scene.world.distribution.points, strict=True)]
        for spans in product(*(list(combinations_with_replacement(axis, 2)) for axis in axes)):
            yield Box(*zip(*spans, strict=True))

    return Collection(
        through_atoms,
        contains=lambda g: isinstance(g, Box) and len(g.low) == len(g.high) == d,
        complete=False,
    )


def cover(scene: Scene, concepts: Sequence[Concept]) -> Iterator[Point] | None:
    """List a point of each cell that the walls cut space into. On a cell, each box and each finite set is constant."""
    if not all(isinstance(g, Box | Listed) for g in concepts):
        return None
    corners = [x for g in concepts if isinstance(g, Box) for x in (g.low, g.high)]
    corners += [x for g in concepts if isinstance(g, Listed) for x in g.positives]
    axes = [sorted({0, *(x[axis] for x in corners)}) for axis in range(dimension(scene.sizes))]
    return product(*map(_on_and_between, axes))


def _on_and_between(cuts: Sequence[Rational]) -> list[Rational]:
    halfway = [Fraction(a + b, 2) for a, b in pairwise(cuts)]
    return [cuts[0] - 1, *cuts, *halfway, cuts[-1] + 1]


def on_axis(d: int, axis: int, value: int) -> Point:
    return tuple(value if i == axis else 0 for i in range(d))


def cross(d: int) -> tuple[Point, ...]:
    """Return the ends of the axes. Each is the furthest out on one side, so a box can leave out any of them."""
    return tuple(on_axis(d, axis, sign) for axis in range(d) for sign in (-1, 1))


def vc(scene: Scene) -> Ends:
    d = dimension(scene.sizes)
    scene.spend(d * d)
    return Ends(cross(d), 2 * d, "of more points than a box has sides, one is not alone the furthest out on any")


def sides(scene: Scene) -> Collection:
    d = dimension(scene.sizes)
    return Collection(lambda: (Side(axis, sign) for axis in range(d) for sign in (1, -1)), lambda: 2 * d)


def wall(scene: Scene, box: object, side: Side) -> Rational:
    if not isinstance(box, Box):
        raise Undefined("it asks for the wall of a hypothesis that is not a box")
    return box.low[side.axis] if side.sign > 0 else -box.high[side.axis]


def tip(scene: Scene, side: Side) -> Point:
    return on_axis(dimension(scene.sizes), side.axis, -side.sign)


def hull(scene: Scene, points: Collection) -> Box:
    if isinstance(points, Collection) and not points.complete:
        raise Undefined("it asks for the box round infinitely many points")
    listed = scene.listed(points)
    return tightest_box(listed, [1] * len(listed), dimension(scene.sizes))


def draw_point(pick: Pick, sizes: Sizes) -> Point:
    radius = pick(1, 3)  # a small grid makes ties, and points that lie between others
    return tuple(pick(-radius, radius) for _ in range(dimension(sizes)))


def draw_box(pick: Pick, sizes: Sizes) -> Box:
    """Draw a box that is mostly wide, but now and then thin, off the origin or empty."""
    d = dimension(sizes)
    inset = (0, 0, 1, 1, 2, 3)
    return Box(tuple(-2 + inset[pick(0, 5)] for _ in range(d)), tuple(2 - inset[pick(0, 4)] for _ in range(d)))


def pools(sizes: Sizes) -> list[Iterator[Point]]:
    """List the ends of the axes, which boxes shatter, and then the diagonal."""
    d = dimension(sizes)
    return [chain(cross(d), ((i,) * d for i in count()))]


VOCABULARY = {
    "sides": Primitive((), "set[side]", sides, r"\mathrm{sides}"),
    "depth": Primitive(("side", "point"), "real", lambda _, s, x: s.sign * x[s.axis], r"\mathrm{depth}_{#1}(#2)"),
    "tip": Primitive(("side",), "point", tip, r"\mathrm{tip}_{#1}"),
    "hull": Primitive(("set[point]",), "concept", hull, r"\mathrm{hull}(#1)", "finite(a)"),
    "wall": Primitive(("concept", "side"), "real", wall, r"\mathrm{wall}_{#2}(#1)", "a in H"),
}
