"""What a model's Python works with: collections, worlds, and the scene of the case in hand."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Protocol, Self, TypeVar

from pacproofs.core.exact import reals
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.probability.distribution import Distribution, Point, point_text
from pacproofs.errors import NotChosen, TooLarge
from pacproofs.support import budget

T = TypeVar("T")
Concept = Callable[[Point], bool]
Sizes = Mapping[str, int]
Pick = Callable[[int, int], int]  # a whole number from the first to the second, both included

CLASS_SIZE = "size(H)"  # the name of the size, in a model whose finite class is the adversary's
DOMAIN_SIZE = "size(X)"  # the same for a finite domain


def points_text(points: Iterable[Point]) -> str:
    return "{" + ", ".join(map(point_text, points)) + "}"


def hashed_once(kind: type[T]) -> type[T]:
    """Let each instance of a frozen dataclass keep its hash. A concept is looked up far more often than it is made."""
    hash_of = kind.__hash__

    def kept_hash(self: Any) -> int:
        known = self.__dict__
        if "_hash" not in known:
            known["_hash"] = hash_of(self)
        return known["_hash"]  # type: ignore[no-any-return]

    kind.__hash__ = kept_hash  # type: ignore[method-assign]
    return kind


@dataclass(frozen=True)
class Listed:
    """The concept that is true on the listed points, and nowhere else."""

    positives: frozenset[Point]

    def __call__(self, x: Point) -> bool:
        return x in self.positives

    @classmethod
    def labelled(cls, points: Iterable[Point], labels: Iterable[object]) -> Self:
        """Make the one that is true on those of the points whose label is 1."""
        return cls(frozenset(x for x, label in zip(points, labels, strict=True) if label))

    @classmethod
    def from_bits(cls, points: Iterable[Point], bits: int) -> Self:
        """Make the one whose label for the point number i is the bit number i."""
        return cls(frozenset([x for i, x in enumerate(points) if bits >> i & 1]))

    def __str__(self) -> str:
        return f"true only on {points_text(sorted(self.positives))}" if self.positives else "false"


@dataclass(frozen=True)
class Collection:
    """A collection that is listed only on demand.

    One that is not `complete` may be infinite: `members` lists some of it, and `size` is unknown.
    """

    members: Callable[[], Iterable[Any]]
    size: Callable[[], Real] | None = None
    contains: Callable[[Any], bool] | None = None
    complete: bool = True

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members())


@dataclass(frozen=True)
class World:
    """A distribution over examples, the target that gives each its label, and whatever else the setting leaves open."""

    target: Concept
    distribution: Distribution
    extra: Any = None

    def error(self, g: Concept) -> Fraction:
        """Return the mass on which g differs from the target."""
        return self.distribution.mass(lambda x: g(x) != self.target(x))


class HasSizes(Protocol):
    """All that a scene needs of its model."""

    @property
    def sizes(self) -> Sizes: ...


@dataclass
class Scene:
    """What a primitive may look at: one case, at one precision, with a limit on work."""

    model: HasSizes | None
    values: Mapping[str, Rational]
    build: Callable[[], World] | None = None
    bits: int = reals.PRECISIONS[0]
    fuel: int = budget.CASE
    _world: World | None = None
    outlined: bool = field(default=False, kw_only=True)  # the world lists two hypotheses, which stand for many

    def __getitem__(self, size: str) -> int:
        if size not in self.values:
            raise NotChosen(size)
        return int(self.values[size])

    @property
    def sizes(self) -> Sizes:
        return {name: self[name] for name in self.model.sizes} if self.model else {}

    @property
    def world(self) -> World:
        if self._world is None:
            if self.build is None:
                raise NotChosen("the distribution")
            self._world = self.build()
        return self._world

    def listed(self, collection: Iterable[Any]) -> list[Any]:
        """List the members, and pay for each, so that a long collection runs out of fuel."""
        if isinstance(collection, (range, tuple)) and not collection[self.fuel :]:  # there is fuel for them all
            self.spend(len(collection))
            return list(collection)
        members = []
        for member in collection:
            self.spend()
            members.append(member)
        return members

    def spend(self, work: int = 1) -> None:
        """Pay for some turns of a loop, and for the lines of a user's code that have run since the last payment."""
        if budget.METER.lines:
            self.fuel = budget.METER.charge(self.fuel)
        if work > self.fuel:
            raise TooLarge("the case takes more work than the limit allows")
        self.fuel -= work
