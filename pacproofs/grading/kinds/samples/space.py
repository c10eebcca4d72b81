"""Where a question's points may lie: in its model's space, and as its `range` and `distinct` promise."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.probability.distribution import Point, point_text
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.errors import InputError
from pacproofs.grading.kinds.samples.frames import HOME, LARGE, SMALL, STEPS_IN_A_RANGE, Frame, Range, frames
from pacproofs.grading.kinds.samples.precision import (
    PRECISIONS,
    Precision,
    bits_needed,
    magnitude,
    power_of_two,
)
from pacproofs.grading.kinds.samples.trial import Placement, quick
from pacproofs.models import Collection, Model
from pacproofs.models.concept_class import Arithmetic
from pacproofs.models.scene import Sizes
from pacproofs.support import budget

ROUNDING = "it is wrong only on numbers at which rounding may be the cause"
FAR = "it fails only on very large or very small numbers, which can defeat a right numerical method"
WIDEST = 10**15
NARROWEST = Fraction(1, 10**8)  # as a share of the ends' size: it leaves a sample 26 of a float's 53 bits
SHORTEST = Fraction(1, 10**12)
SMALLEST_FOR_A_TOLERANCE = Fraction(1, 10**6)
LARGEST_WHOLE = 2**14  # whose fourth power fits numpy's whole numbers
LARGEST_FOR_A_SOLVER = 4
BITS_OF_A_FLOAT = 53
OFF_CENTRE, CLOSEST = Fraction(3, 7), Fraction(1, 2**42)


def bad_range(cause: str, cure: str) -> InputError:
    return InputError(cause, cure, code="bad-range").within("range", "range")


class Placed(NamedTuple):
    points: tuple[Point, ...]
    queries: tuple[Point, ...]
    placement: Placement
    loses_units: bool  # whether adding 1 to a square may change nothing, in floating point


@dataclass(frozen=True)
class Space:
    model: Model
    largest: Sizes
    limits: Range | None = None
    distinct: bool = False

    @cached_property
    def precision(self) -> Precision:
        return PRECISIONS[self.model.concepts.arithmetic]

    @cached_property
    def is_finite(self) -> bool:
        return self.points(self.largest).complete

    @cached_property
    def frames(self) -> list[Frame]:
        return [] if self.is_finite else frames(self.precision, self.limits)

    @cached_property
    def every_size(self) -> list[Sizes]:
        rows = product(*(range(1, top + 1) for top in self.largest.values()))
        return [dict(zip(self.largest, row, strict=True)) for row in rows]

    def points(self, sizes: Sizes) -> Collection:
        return Run.of(self.model, Case(sizes), fuel=budget.EXACT).points

    def allowed(self, sizes: Sizes, points: Iterable[Point]) -> tuple[Point, ...]:
        contains = self.points(sizes).contains
        return tuple(x for x in points if self.is_in_range(x) and (contains is None or contains(x)))

    def has(self, sizes: Sizes, points: Iterable[Point]) -> bool:
        """Say whether they are points of the model, in the range or not."""
        contains = self.points(sizes).contains
        return contains is None or all(map(contains, points))

    def is_in_range(self, x: Point) -> bool:
        return self.limits is None or all(self.limits[0] < value < self.limits[1] for value in x)

    def check_range(self) -> None:
        if self.limits is None:
            return
        low, high = self.limits
        if low >= high:
            raise bad_range("nothing lies between its ends", "write the lower one first, as in range = [0, 1]")
        size = magnitude([self.limits])
        if size > WIDEST:
            raise bad_range("an end is past ±1e15, where floats skip whole numbers", "bring it nearer to 0")
        if high - low < max(NARROWEST * size, SHORTEST):
            raise bad_range("its ends are too close for floats to hold samples between them", "widen it")
        for x in self.points(self.largest) if self.is_finite else ():
            if not self.is_in_range(x):
                raise bad_range(
                    f"the model '{self.model.name}' has a fixed set of points, and {point_text(x)} is not "
                    "strictly inside the range",
                    "remove `range`",
                )

    def check_promises(self, points: Sequence[Point]) -> None:
        """Refuse an instructor's own sample if it breaks a promise."""
        seen = set()
        for x in points:
            if self.limits and not self.is_in_range(x):
                low, high = map(exact_text, self.limits)
                raise InputError(
                    f"the point {point_text(x)} is not strictly between {low} and {high}",
                    "move it, or widen `range`",
                    code="bad-sample",
                    point=x,
                )
            if self.distinct and x in seen:
                raise InputError(
                    f"the point {point_text(x)} comes twice",
                    "keep one, or remove `distinct`",
                    code="bad-sample",
                    point=x,
                )
            seen.add(x)

    def promises(self) -> list[str]:
        """Word the promises, as students are told them."""
        said = []
        if self.limits:
            low, high = map(exact_text, self.limits)
            said.append(f"Every coordinate of every point is strictly between {low} and {high}.")
        if self.distinct:
            said.append("No point comes twice in a sample.")
        return said

    def place(self, frame: Frame, sizes: Sizes, points: Sequence[Point], queries: Sequence[Point]) -> Placed | None:
        """Put a sample in the frame, or as near as the range allows. None if the space lacks the moved points."""
        if self.is_finite:
            return Placed(tuple(points), tuple(queries), Placement(), False)
        rank = [HOME, *self.frames].index(frame)
        if self.limits:
            frame = self._inside(self.limits, frame, points, queries)
        moved = frame.move([*points, *queries])
        points, queries = moved[: len(points)], self.allowed(sizes, moved[len(points) :])
        bits = bits_needed([*points, *queries])
        if self.allowed(sizes, points) != points or bits > BITS_OF_A_FLOAT:
            return None
        as_floats = magnitude(points) > LARGEST_WHOLE
        if as_floats and not self._has_fractions(sizes, points[0]):
            return None
        origin = self.allowed(sizes, [(0,) * len(points[0])])
        queries = tuple(dict.fromkeys([*points, *queries, *origin]))
        loses_units = self.precision.multiplies and frame.scale > LARGE**2
        return Placed(points, queries, Placement(rank, as_floats, self._doubt(frame, bits)), loses_units)

    def unmoved(self, points: tuple[Point, ...]) -> Placement:
        """Give the placement of short whole numbers, which mean something just where they are."""
        return Placement(rank=1, as_floats=magnitude(points) > LARGEST_WHOLE)

    def last(self, placement: Placement) -> Placement:
        """Rank last a sample that may take a right learner long. Running out of time on it is no sure failure."""
        return replace(placement, rank=len(self.frames) + 1)

    def close_pairs(self) -> Iterator[Placed]:
        """List pairs for a range away from 0, where a whole sample cannot be made tiny and keep its squares exact.

        Two points that differ in one coordinate keep their order all the same.
        """
        dimension = self.model.domain.width(self.largest)
        if self.limits is None or dimension is None or self.model.concepts.arithmetic != Arithmetic.POWERS:
            return
        low, high = self.limits
        if low <= 0 <= high:
            return
        step = power_of_two(Fraction(high - low, STEPS_IN_A_RANGE))
        start = step * round((low + (high - low) * OFF_CENTRE) / step)
        gap = power_of_two(magnitude([self.limits])) * CLOSEST
        for axis in range(dimension):
            pair = quick([(start,) * dimension, tuple(start + gap if i == axis else start for i in range(dimension))])
            yield Placed(pair, pair, Placement(rank=len(self.frames)), False)

    def _has_fractions(self, sizes: Sizes, x: Point) -> bool:
        contains = self.points(sizes).contains
        return contains is None or contains(tuple(value + SMALL for value in x))

    def _inside(self, limits: Range, frame: Frame, points: Sequence[Point], queries: Sequence[Point]) -> Frame:
        """Far from 0, floats are too coarse for the smallest scales."""
        near = frame.inside(limits, points)
        excess = bits_needed(near.move([*points, *queries])) - self.precision.bits
        return near if excess <= 0 else frame.inside(limits, points, near.scale * 2 ** (excess + 1))

    def _doubt(self, frame: Frame, bits: int) -> str:
        if bits > self.precision.bits:
            return ROUNDING
        if self.precision.solves and frame.scale > LARGEST_FOR_A_SOLVER:
            return FAR
        if not self.precision.is_known and frame.scale < SMALLEST_FOR_A_TOLERANCE:
            return FAR
        return ""
