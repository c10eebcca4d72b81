"""A probability distribution on finitely many points."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from pacproofs.core.exact.decimals import exact_text, readable
from pacproofs.core.exact.reals import Rational
from pacproofs.errors import InputError

Point = tuple[Rational, ...]


@dataclass(frozen=True)
class Distribution:
    """Atoms: distinct points, each of positive mass."""

    points: tuple[Point, ...]
    masses: tuple[Fraction, ...]

    @classmethod
    def of(cls, atoms: Iterable[tuple[Point, Rational]]) -> "Distribution":
        """Make one from points and masses. Repeated points are merged, and those of no mass are left out."""
        merged: dict[Point, Fraction] = {}
        for point, given in atoms:
            mass = given if isinstance(given, Fraction) else Fraction(given)
            if mass.numerator < 0:  # a comparison of fractions is slow
                raise InputError(f"the mass of {point_text(point)} is negative", "make it 0 or more", code="bad-masses")
            if point in merged:
                merged[point] += mass
            elif mass:
                merged[point] = mass
        result = cls(tuple(merged), tuple(merged.values()))
        if sum(result.weights) != result.total:
            total = readable(sum(result.masses))
            raise InputError(
                f"the masses add up to {total}, not 1", 'correct them, with fractions such as "1/3"', code="bad-masses"
            )
        return result

    @classmethod
    def uniform(cls, points: Iterable[Point]) -> "Distribution":
        listed = tuple(points)
        return cls(listed, (Fraction(1, len(listed)),) * len(listed))

    @cached_property
    def total(self) -> int:
        """The common denominator of the masses."""
        return lcm(*(mass.denominator for mass in self.masses))

    @cached_property
    def weights(self) -> tuple[int, ...]:
        """The masses as whole multiples of 1/total."""
        return tuple(mass.numerator * (self.total // mass.denominator) for mass in self.masses)

    def mass(self, event: Callable[[Point], object]) -> Fraction:
        return Fraction(sum(w for x, w in zip(self.points, self.weights, strict=True) if event(x)), self.total)


def point_text(point: Point) -> str:
    inside = ", ".join(map(exact_text, point))
    return inside if len(point) == 1 else f"({inside})"
