"""Points that the memoriser gets wrong until it sees them."""

from itertools import islice
from typing import ClassVar

from pacproofs.models.boolean import cube
from pacproofs.models.boxes.concepts import Box
from pacproofs.models.scene import Listed, Sizes
from pacproofs.models.unseen import MOST_LIGHT_POINTS, LaidOut, Unseen, light_points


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
        return MOST_LIGHT_POINTS

    def laid_out(self, sizes: Sizes) -> LaidOut:
        return Box((1, 0), (self.points, 0)), (0, 0), [(i + 1, 0) for i in range(self.points)]
