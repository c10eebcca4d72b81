"""One call of a learner: its sample, and the points at which its hypothesis is asked for a label."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.evaluate.case import Case
from pacproofs.models import World
from pacproofs.models.scene import Concept, Sizes


class _Hashed(tuple[Rational, ...]):
    """The evaluator looks points up all the time, and Python works out a fraction's hash anew for each."""

    @cached_property
    def hashed(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self.hashed


def quick(points: Iterable[Point]) -> tuple[Point, ...]:
    """Return equal points, in the form that the evaluator is fastest on."""
    plain = (tuple(value.numerator if value.denominator == 1 else value for value in x) for x in points)
    return tuple(_Hashed(x) if Fraction in map(type, x) else x for x in plain)


def _float_or_text(value: Rational) -> float | str:
    near = float(value)
    return near if near.as_integer_ratio() == value.as_integer_ratio() else str(value)


@dataclass(frozen=True)
class Placement:
    """What follows from where a sample's points were put."""

    rank: int = 0  # plainer numbers come first
    as_floats: bool = False  # even its whole numbers, whose squares would overflow numpy's
    doubt: str = ""  # why a right learner might fail here


@dataclass(frozen=True)
class Trial:
    sizes: Sizes
    target: Concept
    points: tuple[Point, ...]
    queries: tuple[Point, ...]
    placement: Placement = Placement()

    @property
    def labels(self) -> list[int]:
        return [int(self.target(x)) for x in self.points]

    @cached_property
    def case(self) -> Case:
        return Case({**self.sizes, "m": len(self.points)}, World(self.target, Distribution.uniform(self.queries)))

    def plain(self, point: Point) -> list[Any]:
        """Write coordinates as the child gets them: an int, a float if that is exact, or else a fraction's text."""
        as_floats = self.placement.as_floats
        return [x.numerator if x.denominator == 1 and not as_floats else _float_or_text(x) for x in point]

    def call(self) -> dict[str, Any]:
        points, queries = [*map(self.plain, self.points)], [*map(self.plain, self.queries)]
        return {"points": points, "labels": self.labels, "sizes": [*self.sizes.values()], "queries": queries}

    def shorter(self) -> Iterator["Trial"]:
        """List the trial without a half, a quarter and so on of its examples."""
        count = len(self.points)
        for width in dict.fromkeys(max(1, count // parts) for parts in (2, 4, 8, 16)):
            for start in range(0, count, width):
                if kept := self.points[:start] + self.points[start + width :]:
                    yield replace(self, points=kept)


def plainest_first(trials: Iterable[Trial]) -> list[Trial]:
    """Sort the trials so that the first to fail is easy to read, and is in doubt only if all that fail are."""

    def order(trial: Trial) -> tuple[bool, int, int, int]:
        return bool(trial.placement.doubt), trial.placement.rank, len(trial.points), sum(trial.sizes.values())

    return sorted(trials, key=order)
