"""The interface of a family: hard worlds that a few parameters describe, with the law of failure in closed form."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Self

from pacproofs.core.exact import reals
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.models.scene import Pick, Sizes, World

Law = Callable[[int, int], Real]  # a probability, from the precision in bits and the sample size m
Above = Callable[[Fraction], Fraction]  # gives a short decimal that is just above a mass


class DeferredPowers(ABC):
    """A law that is a sum of powers, but that has a quicker way than writing the sum out where m is small."""

    @abstractmethod
    def __call__(self, bits: int, m: int) -> Real: ...

    @abstractmethod
    def is_small(self, m: int) -> bool:
        """Say whether the quicker way serves for this m."""

    @property
    @abstractmethod
    def powers(self) -> PowerSum:
        """The law for every m at once."""


@dataclass(frozen=True)
class Threshold:
    """Tells which errors are failures: those above `value` and, unless it is `strict`, those equal to it."""

    value: Real
    strict: bool = True
    bits: int = reals.PRECISIONS[0]

    def __call__(self, error: Rational) -> bool:
        sign = reals.compare(self.bits, error, self.value)
        return sign > 0 if self.strict else sign >= 0

    def steps(self, unit: Fraction) -> int:
        """Return the least number of units of error that is a failure."""
        ratio = reals.divide(self.bits, self.value, unit)
        least = reals.floor(self.bits, ratio) + 1 if self.strict else reals.ceil(self.bits, ratio)
        return max(0, least)


class Family(ABC):
    """A family is a frozen dataclass, and a member is an instance. A witness stores its name and its fields.

    A member describes a world however many atoms that has, and gives the chance of failure without listing them.
    """

    name: ClassVar[str]
    # The law is only a lower bound, which more digits do not narrow.
    gives_only_a_bound: ClassVar[bool] = False
    # It is one for every learner, at some target that is not known. So no world can be written out, and two
    # probabilities may be about different targets.
    is_for_any_learner: ClassVar[bool] = False
    # It asks nothing of a class but that it is large enough, and `drawn` gives a member in any proportions.
    is_general: ClassVar[bool] = False
    # Each hypothesis has one of two errors, so `outline` tells all that a formula can ask about errors.
    has_outline: ClassVar[bool] = False
    # The hypotheses err independently of each other, so `chance_of_some` applies.
    has_independent_errors: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterable[Self]:
        """List members aimed at an error just above the threshold: the hardest if `sharp`, else from the simplest."""

    @classmethod
    def more(cls, sizes: Sizes, threshold: Fraction, above: Above) -> Iterable[Self]:
        """List further members, which are too slow to try at every value of the numbers."""
        return ()

    @classmethod
    def drawn(cls, pick: Pick, sizes: Sizes, threshold: Fraction, above: Above) -> Self | None:
        """Make a member from a stream of choices, if the family `is_general`."""
        return None

    def class_size(self, sizes: Sizes) -> int | None:
        """Count the hypotheses, if the family chooses them and knows their number."""
        return None

    def least_mean_error(self) -> Law | None:
        """Bound E(error(h)) from below, if there is a closer way than by the law of failure."""
        return None

    def small_sets(self, sizes: Sizes) -> tuple[int, int] | None:
        """If H is just the sets of at most d among the points 1 to n, give d and n."""
        return None

    @abstractmethod
    def fits(self, sizes: Sizes) -> bool:
        """Say whether the parameters describe a world at these sizes."""

    @abstractmethod
    def atoms(self, sizes: Sizes) -> int:
        """Count the atoms of the world, without writing it out."""

    @abstractmethod
    def world(self, sizes: Sizes) -> World:
        """Write the world out."""

    @abstractmethod
    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        """Give the chance that the learner's error is a failure: exact, or between certain bounds."""

    @abstractmethod
    def describe(self, sizes: Sizes) -> str:
        """Describe the world to the reader of a witness."""

    def outline(self) -> World:
        """Give a world of two hypotheses: the best, and one that stands for the others, which are alike towards it."""
        raise NotImplementedError

    def chance_of_some(self, bits: int, of_best: Real, of_other: Real) -> Real:
        """Give the chance of an event for some hypothesis, from its chances for the two of the outline."""
        raise NotImplementedError


def as_family(own: type[Any]) -> type[Family]:
    """Give the defaults of `Family` to a user's dataclass that has its methods but does not inherit from it."""
    if issubclass(own, Family):
        return own

    def listing(method: Callable[..., Iterable[Any]]) -> Any:
        return classmethod(lambda cls, *args: (cls(**vars(member)) for member in method(*args)))

    listings = {name: listing(getattr(own, name)) for name in ("members", "more") if hasattr(own, name)}
    return type(own.__name__, (own, Family), listings)


def ladder(top: int) -> Iterator[int]:
    """Count 1, 2, 3, ... in ever longer strides, and end at `top`."""
    value = 1
    while value < top:
        yield value
        if value < 10**4:
            value += max(1, value // 4)
        else:
            value += value * value // 10**3
    yield top


def drawn_count(pick: Pick, most: int) -> int:
    """Draw one, all, or a number with some share of their digits."""
    return max(1, (1, most, most, most >> pick(1, 8), most >> (most.bit_length() * pick(1, 7) // 8))[pick(0, 4)])
