"""A model is a concept class, a learner and a setting."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

from pacproofs.core.exact import reals
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sequent import Assumption
from pacproofs.core.logic.terms import Operator
from pacproofs.core.probability.distribution import Point
from pacproofs.core.probability.samples import Detail, Sample
from pacproofs.errors import InputError
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Collection, Concept, Ends, Pick, Scene, Sizes, World
from pacproofs.report import ClassWording

Law = Callable[[int, int], Real]  # a probability, from the precision and m
Listing = Callable[[Scene], Collection]
Failure = Callable[[Scene, "Threshold"], Law]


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
    """A hard world, given by a few parameters (the fields of a dataclass) however many atoms it has.

    It may also have `more(sizes, threshold, above)`, for members that are worth trying only at one given place.
    """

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
        """The probability that the learner's error fails, in closed form: exact, or between certain bounds."""

    def describe(self, sizes: Sizes) -> str: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class ConceptClass:
    concept: Any  # the frozen dataclass of a target, or a union of them
    points: Listing
    hypotheses: Listing
    sizes: Sizes = field(default_factory=dict)  # each is at least 1; up to this value, cases are enumerated
    dimension: str = ""  # how many coordinates a point has, as a formula
    vocabulary: Mapping[str, Primitive] = field(default_factory=dict)  # with C, if the targets are not H
    infinite: frozenset[str] = frozenset()  # the collections that are not known to be finite
    draw_point: Callable[[Pick, Sizes], Point] | None = None
    draw_target: Callable[[Pick, Sizes], Concept] | None = None
    # For an infinite X: points that show every way in which these concepts label a point, or None.
    cover: Callable[[Scene, Sequence[Concept]], Iterable[Point] | None] | None = None
    fit: Callable[[Scene, Mapping[Point, int]], Concept] | None = None  # a target with these labels
    families: Sequence[type[Family]] = ()
    shatters: Callable[[Sizes], int] | None = None  # the size of some set that the targets shatter
    vc: Callable[[Scene], Ends] | None = None  # of H, if the class has its own way to find it
    most_labellings: Callable[[Scene, int], int] | None = None  # a bound on those of so many points
    wording: ClassWording | None = None  # if it is given by formulas
    python: tuple[Any, ...] = ()  # the user's functions, if it is given by those

    @cached_property
    def symbols(self) -> dict[str, Operator]:
        own = {name: ops.C.op if name == "C" else found.operator(name) for name, found in self.vocabulary.items()}
        return {"H": ops.H.op, "samples": ops.SAMPLES, **own}

    @property
    def is_built_in(self) -> bool:
        return self.wording is None and not self.python

    @property
    def targets(self) -> Listing:
        return self.vocabulary["C"].evaluate if "C" in self.vocabulary else self.hypotheses


@dataclass(frozen=True, kw_only=True, eq=False)
class Learner:
    """A `function` of the examples alone, or a `choice` that sees the whole scene, as an adversary's does."""

    function: Callable[..., Concept] | None = None  # function(points, labels, **sizes)
    choice: Callable[[Scene, Concept, Sample], Concept] | None = None
    stands_for: str = ""  # the learners that a choice speaks for
    detail: Callable[[World], Detail] = lambda world: Detail.SET  # how much of the sample it reads
    cost: Callable[[Sizes], int] = lambda sizes: sum(sizes.values()) // 4  # of learning, in turns of a loop
    closed_forms: bool = False  # whether the class's families give the chance that this learner fails
    failure: Failure | None = None  # a fast method for the chance that its error fails
    monotone: bool = False  # whether more examples never raise the error
    fits: bool = False  # whether it always returns a member of H that fits the sample
    python: tuple[Any, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Setting:
    """What the adversary chooses besides a target and the masses, which is kept in `World.extra`."""

    extra: Any = None  # its type
    draw: Callable[[Pick, Sizes, Sequence[Fraction]], World] | None = None
    fits: Callable[[Sizes, World], bool] = lambda sizes, world: True
    describe: Callable[[World], list[str]] = lambda world: []
    every_extra: Callable[[], Iterator[Any]] | None = None  # given only if the distribution is always uniform
    least_m: int = 0
    premises: tuple[str, ...] = ()  # all that ties the sizes to the class, if a citation may give them other values
    any_class: bool = False  # the class itself is the adversary's, so a claim speaks of every model that fits
    noisy: bool = False  # a member of X is a point with its label at the end, so a point can have both

    @property
    def is_uniform(self) -> bool:
        return self.every_extra is not None

    def example(self, point: Point, label: int) -> Point:
        return (*point, label) if self.noisy else point

    def point(self, example: Point) -> Point:
        return example[:-1] if self.noisy else example


@dataclass(frozen=True)
class Shortcuts:
    """A user's fast routes to the probability of failure. They hold for `learner` alone."""

    learner: Callable[..., Concept] | None
    failure: Callable[[Scene, Threshold], PowerSum] | None = None
    monotone: bool = False


class Model:
    """The keywords make one from a user's Python; the manual's page on concept classes describes each."""

    name: str
    concepts: ConceptClass
    learner: Learner
    setting: Setting
    given: tuple[Assumption, ...] = ()  # what its formulas say, if it is given by formulas
    strategies: tuple[Any, ...] = ()  # a user's Hypothesis strategies for worlds, or functions from the sizes to those

    def __init__(
        self,
        *,
        name: str,
        concept: Any,
        points: Listing,
        hypotheses: Listing,
        learn: Callable[..., Concept] | None = None,
        draw_point: Callable[[Pick, Sizes], Point] | None = None,
        draw_target: Callable[[Pick, Sizes], Concept] | None = None,
        sizes: Sizes | None = None,
        vocabulary: Mapping[str, Primitive] | None = None,
        infinite: Iterable[str] = ("X", "H"),
        ordered: bool = False,
        families: Sequence[type[Family]] = (),
        shortcuts: Shortcuts | None = None,
        shatters: Callable[[Sizes], int] | None = None,
    ) -> None:
        if learn is None or draw_point is None or draw_target is None:
            raise InputError(f"the model '{name}' is not whole; give it learn, draw_point and draw_target")
        for size in sizes or {}:
            if not size.isidentifier() or size in ("m", "c", "S", "X", "H"):
                raise InputError(f"the model '{name}' cannot have a size called '{size}'; use a name such as n")
        vocabulary = {key: primitive.checked(key) for key, primitive in (vocabulary or {}).items()}
        self.name, self.setting, self.learner = name, Setting(), _own_learner(learn, ordered)
        self.concepts = ConceptClass(
            concept=concept,
            points=points,
            hypotheses=hypotheses,
            sizes=sizes or {},
            vocabulary=vocabulary,
            infinite=frozenset(infinite),
            draw_point=draw_point,
            draw_target=draw_target,
            families=families,
            shatters=shatters,
            python=(concept, points, hypotheses, draw_point, draw_target, *(p.evaluate for p in vocabulary.values())),
        )
        if shortcuts and shortcuts.learner is learn:
            self.learner = replace(
                self.learner, closed_forms=True, failure=shortcuts.failure, monotone=shortcuts.monotone
            )

    @classmethod
    def of(
        cls,
        name: str,
        concepts: ConceptClass,
        learner: Learner,
        setting: Setting | None = None,
        given: Iterable[Assumption] = (),
    ) -> "Model":
        model = object.__new__(cls)
        vars(model).update(name=name, concepts=concepts, learner=learner, setting=setting or Setting())
        model.given = tuple(given)
        return model

    def with_learner(self, learn: Callable[..., Concept], *, ordered: bool = False) -> "Model":
        """The same model with another learner. Say `ordered=True` if order or repeats matter to it."""
        about_class = [fact for fact in self.given if not fact.statement.mentions(ops.LEARN)]
        model = Model.of(self.name, self.concepts, _own_learner(learn, ordered), self.setting, about_class)
        model.strategies = self.strategies
        return model

    def with_strategy(self, worlds: Any) -> "Model":
        """The same model, whose search also draws from this strategy, or from `worlds(sizes)` if it is a function."""
        model = copy(self)
        model.strategies = (*self.strategies, worlds)
        return model

    @property
    def learn(self) -> Callable[..., Concept] | None:
        return self.learner.function

    @property
    def sizes(self) -> Sizes:
        return self.concepts.sizes

    @property
    def families(self) -> list[type[Family]]:
        """The class's own, and the one that holds for any learner."""
        from pacproofs.models.unseen import shattered  # which is written in terms of this module

        size = self.concepts.shatters
        return [*dict.fromkeys([*self.concepts.families, *([shattered(size)] if size else [])])]

    @property
    def python(self) -> tuple[Any, ...]:
        """The user's own code in it."""
        return (*self.concepts.python, *self.learner.python)


def _own_learner(learn: Callable[..., Concept], ordered: bool) -> Learner:
    return Learner(function=learn, detail=lambda world: Detail.ORDER if ordered else Detail.SET, python=(learn,))


def ladder(top: int) -> Iterator[int]:
    """1, 2, 3, ... in ever longer strides, ending at `top`."""
    value = 1
    while value < top:
        yield value
        value += max(1, value // 4) if value < 10**4 else value * value // 10**3
    yield top
