"""The interface of a setting: what the adversary chooses besides a target and the masses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.models.scene import Listed, Pick, Sizes, World


@dataclass(frozen=True, kw_only=True, eq=False)
class Setting:
    """The adversary's further choice is kept in `World.extra`. By default there is none."""

    extra: Any = None  # its type
    draw: Callable[[Pick, Sizes, Sequence[Fraction]], World] | None = None  # a world whose atoms have these masses
    fits: Callable[[Sizes, World], bool] = lambda sizes, world: True  # whether a world is one of the setting's
    describe: Callable[[World], list[str]] = lambda world: []
    every_extra: Callable[[], Iterator[Any]] | None = None  # given only if the distribution is always uniform
    # Given only if the adversary chooses the class. It makes a world from hypotheses, from a distribution over examples
    # and from the size that the class is filled up to. Without noise, the first hypothesis is the target.
    with_class: Callable[[Sequence[Listed], Distribution, int], World] | None = None
    least_m: int = 0
    premises: tuple[str, ...] = ()  # all that ties the sizes to the class, if a citation may give them other values
    noisy: bool = False  # a member of X is a point with its label at the end, so a point can have both

    @property
    def is_uniform(self) -> bool:
        """Whether the distribution is always the uniform one."""
        return self.every_extra is not None

    @property
    def any_class(self) -> bool:
        """Whether the class itself is the adversary's, so that a claim speaks of every model that fits."""
        return self.with_class is not None

    def example(self, point: Point, label: int) -> Point:
        """Return the member of X that is this point with this label."""
        return (*point, label) if self.noisy else point

    def point(self, example: Point) -> Point:
        """Return the point of a member of X, which is what a hypothesis looks at."""
        return example[:-1] if self.noisy else example
