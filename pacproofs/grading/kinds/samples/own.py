"""The samples that an instructor adds to a question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from pacproofs.calculator.schema import Exact, Label
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.shatter import check_points
from pacproofs.errors import InputError
from pacproofs.grading.kinds.samples.precision import bits_needed, magnitude, power_of_two
from pacproofs.grading.kinds.samples.space import ROUNDING, Space
from pacproofs.grading.kinds.samples.trial import Placement, quick
from pacproofs.models.scene import Sizes
from pacproofs.support.files import Table

ROUNDED_BITS = 20
LARGEST = 10**100


class SampleTable(Table):
    points: list[Annotated[list[Exact], Field(min_length=1)]] = Field(min_length=1, max_length=2000)
    labels: list[Label]
    sizes: dict[str, int] = Field(default={})


@dataclass(frozen=True)
class OwnSample:
    space: Space
    sizes: Sizes
    points: tuple[Point, ...]

    @classmethod
    def read(cls, space: Space, table: SampleTable) -> "OwnSample":
        points = quick(map(tuple, table.points))
        sizes = {name: table.sizes.get(name, len(points[0])) for name in space.model.sizes}
        if len(points) != len(table.labels):
            raise InputError(
                f"it has {len(points)} points and {len(table.labels)} labels", "give each point one", code="bad-sample"
            )
        check_points(space.model, sizes, points)
        if magnitude(points) > LARGEST:
            raise InputError(
                "a coordinate is past ±1e100, too large for floats to work with",
                "scale the sample down",
                code="bad-sample",
            )
        space.check_promises(points)
        return cls(space, sizes, points)

    def versions(self) -> Iterator[tuple[tuple[Point, ...], Placement]]:
        """A learner gets 0.1 as a float, where its sums are rounded. So it also gets a copy on which they are not."""
        floats = quick(tuple(Fraction(float(value)) for value in x) for x in self.points)
        if self.space.is_finite or not self._can_stand_in(floats):
            yield self.points, Placement()
        elif bits_needed(floats) <= self.space.precision.bits:
            yield floats, Placement()
        else:
            yield floats, Placement(doubt=ROUNDING)
            step = power_of_two(magnitude(floats)) / 2**ROUNDED_BITS
            rounded = quick(tuple(round(value / step) * step for value in x) for x in floats)
            if self._can_stand_in(rounded):
                yield rounded, Placement(rank=1)

    def _can_stand_in(self, points: tuple[Point, ...]) -> bool:
        return self.space.allowed(self.sizes, points) == points and len(set(points)) == len(set(self.points))

    def safe_queries(self, points: Sequence[Point], queries: Sequence[Point]) -> tuple[Point, ...]:
        """Return the points, and those of the queries that need no more bits than is safe."""
        space, distinct = self.space, tuple(dict.fromkeys(points))
        if space.is_finite:
            return tuple(queries)
        allowed = space.allowed(self.sizes, quick([*queries, (0,) * len(points[0])]))
        safe = [x for x in allowed if bits_needed([*distinct, x]) <= space.precision.bits]
        return tuple(dict.fromkeys([*distinct, *safe]))
