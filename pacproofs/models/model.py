"""What a model is: its points, its concepts, its learner and its hard families."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

from pacproofs.errors import InputError, NotChosen, TooLarge, Undefined
from pacproofs.exact import reals
from pacproofs.exact.powers import PowerSum
from pacproofs.exact.reals import Rational, Real
from pacproofs.formula.vocabulary import UNSTATED, Primitive
from pacproofs.probability.distribution import Distribution, Point

Concept = Callable[[Point], bool]
Sizes = Mapping[str, int]
Pick = Callable[[int, int], int]  # a whole number from the first to the second, both included
Law = Callable[[int, int], Real]  # a probability, from the precision and m


@dataclass(frozen=True)
class Collection:
    """A collection that is listed only on demand.

    One that is not `complete` is infinite: `members` lists some of it, and `size` is unknown.
    """

    members: Callable[[], Iterable[Any]]
    size: Callable[[], Real] | None = None
    contains: Callable[[Any], bool] | None = None
    complete: bool = True

    def __iter__(self) -> Iterator[Any]:
        return iter(self.members())


@dataclass(frozen=True)
class World:
    """A target and a distribution, with whatever else the model leaves to the adversary."""

    target: Concept
    distribution: Distribution
    extra: Any = None


@dataclass(frozen=True)
class Threshold:
    """Tells which errors are failures: those above `value` or, unless `strict`, equal to it."""

    value: Real
    strict: bool = True
    bits: int = reals.PRECISIONS[0]

    def __call__(self, error: Rational) -> bool:
        return reals.compare(self.bits, error, self.value) >= self.strict

    def steps(self, unit: Fraction) -> int:
        """The least number of units of error that is a failure."""
        ratio = reals.divide(self.bits, self.value, unit)
        return max(0, reals.floor(self.bits, ratio) + 1 if self.strict else reals.ceil(self.bits, ratio))


class Family(Protocol):
    """A hard world, given by a few parameters (the fields of a dataclass) however many atoms it has."""

    name: ClassVar[str]

    @classmethod
    def members(
        cls, sizes: Sizes, threshold: Fraction, above: Callable[[Fraction], Fraction], sharp: bool
    ) -> Iterable[Self]:
        """Those aimed at an error just above the threshold: the hardest, or all from the simplest up."""

    def fits(self, sizes: Sizes) -> bool:
        """Whether the parameters describe a world at all."""

    def atoms(self, sizes: Sizes) -> int: ...

    def world(self, sizes: Sizes) -> World: ...

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        """The exact probability that the learner's error fails, in closed form."""

    def describe(self, sizes: Sizes) -> str: ...


@dataclass(frozen=True)
class Shortcuts:
    """Fast routes to the probability of failure. They hold for `learner` alone."""

    learner: Callable[..., Concept] | None
    failure: Callable[["Scene", Threshold], PowerSum] | None = None
    monotone: bool = False  # whether more examples never raise the error


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """A concept class with its learner. The manual's page on concept classes describes each field."""

    name: str
    concept: Any  # the frozen dataclass of a target, or a union of them
    points: Callable[["Scene"], Collection]
    hypotheses: Callable[["Scene"], Collection]
    learn: Callable[..., Concept] | None = None  # learn(points, labels, **sizes)
    draw_point: Callable[[Pick, Sizes], Point] | None = None
    draw_target: Callable[[Pick, Sizes], Concept] | None = None
    sizes: Sizes = field(default_factory=dict)  # each is at least 1; up to this value, cases are enumerated
    vocabulary: Mapping[str, Primitive] = field(default_factory=dict)
    infinite: frozenset[str] = frozenset({"X", "H"})  # the collections that a proof may not take as finite
    ordered: bool = False  # whether the learner looks at order or repeats
    families: Sequence[type[Family]] = ()
    shortcuts: Shortcuts | None = None
    cost: Callable[[Sizes], int] = lambda sizes: sum(sizes.values()) // 4  # of learning, in loop steps
    least_m: int = 0
    stands_for_all_finite_classes: bool = False
    # For a model that leaves more than the target and the masses to the adversary:
    adversary: "Adversary | None" = None

    def __post_init__(self) -> None:
        if self.adversary is None and None in (self.learn, self.draw_point, self.draw_target):
            raise InputError(f"the model '{self.name}' is not whole; give it learn, draw_point and draw_target")

    @cached_property
    def primitives(self) -> dict[str, Primitive]:
        return {
            "X": Primitive((), "set[point]", self.points, "X"),
            "H": Primitive((), "set[concept]", self.hypotheses, r"\mathcal{H}"),
            "coordinate": Primitive(("point", "int"), "real", _coordinate, "{#1}_{#2}", UNSTATED),
            **self.vocabulary,
        }

    @property
    def targets(self) -> str:
        """The collection that the target comes from: C if the model has one, and otherwise H."""
        return "C" if "C" in self.vocabulary else "H"

    @property
    def has_shortcuts(self) -> bool:
        return self.shortcuts is not None and self.shortcuts.learner is self.learn

    @property
    def monotone(self) -> bool:
        return self.shortcuts is not None and self.has_shortcuts and self.shortcuts.monotone

    def with_learner(self, learn: Callable[..., Concept], *, ordered: bool = False) -> "Model":
        """The same model with another learner. Say `ordered=True` if order or repeats matter to it."""
        return replace(self, learn=learn, ordered=ordered)


@dataclass(frozen=True, kw_only=True)
class Adversary:
    """How a model makes, checks and uses `World.extra`."""

    extra: Any  # its type
    draw: Callable[[Pick, Sizes, Sequence[Fraction]], World]
    fits: Callable[[Sizes, World], bool]
    describe: Callable[[World], list[str]]
    learn: Callable[["Scene", Concept, Sequence[Point]], Concept]  # used when the model has no learner
    ordered: Callable[[World], bool] = lambda world: False
    every_extra: Callable[[], Iterator[Any]] | None = None  # given only if the distribution is always uniform


@dataclass
class Scene:
    """What a primitive may look at: one case, at one precision, with a limit on work."""

    model: Model | None
    values: Mapping[str, Rational]
    build: Callable[[], World] | None = None
    bits: int = reals.PRECISIONS[0]
    fuel: int = 10**6
    _world: World | None = None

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
        members = []
        for member in collection:
            self.spend()
            members.append(member)
        return members

    def spend(self, work: int = 1) -> None:
        if work > self.fuel:
            raise TooLarge("the case takes more work than the limit allows")
        self.fuel -= work


def _coordinate(scene: Scene, x: Point, index: Real) -> Rational:
    """Counted from 1, as in the lectures."""
    i = reals.whole(scene.bits, index, "the index of a coordinate")
    if not 1 <= i <= len(x):
        raise Undefined(f"it asks for coordinate {i} of a point that has {len(x)}")
    return x[i - 1]


def ladder(top: int) -> Iterator[int]:
    """1, 2, 3, ... in ever longer strides, ending at `top`."""
    value = 1
    while value < top:
        yield value
        value += max(1, value // 4) if value < 10**4 else value * value // 10**3
    yield top
