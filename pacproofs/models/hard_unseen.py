"""Where the built-in learners have room for points that they get wrong until they see them."""

from itertools import combinations, islice
from math import comb
from typing import ClassVar

from pacproofs.core.probability.distribution import Point
from pacproofs.models.boolean import Conjunction, Listed, cube
from pacproofs.models.boxes import Box, dimension
from pacproofs.models.dnf import DNF
from pacproofs.models.scene import Concept, Sizes
from pacproofs.models.unseen import MOST_POINTS, Unseen

LaidOut = tuple[Concept, Point, list[Point]]


def light_points(n: int, k: int) -> int:
    """How many points of the cube have at most k 1s, or MOST_POINTS if that is fewer."""
    if k >= n or min(n, k) > MOST_POINTS.bit_length():
        return min(1 << min(n, MOST_POINTS.bit_length()), MOST_POINTS)
    total, of_weight = 0, 1
    for weight in range(k + 1):
        if (total := total + of_weight) > MOST_POINTS:
            return MOST_POINTS
        of_weight = of_weight * (n - weight) // (weight + 1)
    return total


class UnseenInCube(Unseen):
    place: ClassVar[str] = "of the cube, all positive"

    @staticmethod
    def room(sizes: Sizes) -> int:
        return light_points(sizes["n"], sizes["n"]) - 1

    def laid_out(self, sizes: Sizes) -> LaidOut:
        heavy, *light = islice(cube(sizes["n"]), self.points + 1)
        return Listed(frozenset(light)), heavy, light


class UnseenInPlane(Unseen):
    place: ClassVar[str] = "inside the target"

    @staticmethod
    def room(sizes: Sizes) -> int:
        return MOST_POINTS

    def laid_out(self, sizes: Sizes) -> LaidOut:
        return Box((1, 0), (self.points, 0)), (0, 0), [(i + 1, 0) for i in range(self.points)]


class UnseenSides(Unseen):
    place: ClassVar[str] = "inside the target, each alone on one side of the origin"

    @staticmethod
    def room(sizes: Sizes) -> int:
        return 2 * dimension(sizes)

    def laid_out(self, sizes: Sizes) -> LaidOut:
        d = dimension(sizes)
        light = [tuple((-1) ** side * (axis == side // 2) for axis in range(d)) for side in range(self.points)]
        return Box((-1,) * d, (1,) * d), (0,) * d, light


def _zeros(sizes: Sizes) -> int:
    """Past this many, there are no more points, or more than are needed."""
    n = sizes["n"]
    return max(1, min(sizes["k"], n // 2, 4 * MOST_POINTS.bit_length() // n.bit_length()))


class UnseenZeros(Unseen):
    """The clause of a point's 0s is false on no other point that has as many."""

    place: ClassVar[str] = "with the same number of 0s, at most k, under the target 'true'"

    @staticmethod
    def room(sizes: Sizes) -> int:
        return comb(sizes["n"], _zeros(sizes))

    def laid_out(self, sizes: Sizes) -> LaidOut:
        n = sizes["n"]
        chosen = islice(combinations(range(n), _zeros(sizes)), self.points)
        return DNF((Conjunction(()),)), (1,) * n, [tuple(int(i not in zeros) for i in range(n)) for zeros in chosen]
