"""One concrete case, and the state of evaluating formulas on it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from pacproofs.core.exact import reals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.terms import Var
from pacproofs.core.probability.distribution import point_text
from pacproofs.core.probability.samples import Sample
from pacproofs.errors import InputError, PacproofsError, TooLarge, Unlisted
from pacproofs.models.family import Family
from pacproofs.models.model import Model
from pacproofs.models.scene import Collection, Concept, Scene, Sizes, World
from pacproofs.support import budget

MOST_WRITTEN_ATOMS = 5000  # of a family's member
MOST_WRITTEN_COORDINATES = 100_000
PAST_ITS_SIZES = 5  # how far past its own sizes a user's Python is called, unless the scope goes further

# The values of a function at the first members of its domain. The last one serves for all the other members too.
Row = tuple[Rational, ...]
Functions = Mapping[str, tuple[Row, ...]]  # one row for a function, and one for each member of a set of functions


def slot(var: Var) -> str:
    """Return the key under which a run keeps the variable's value."""
    return f"{var.name} {var.serial}" if var.serial else var.name


@dataclass(frozen=True)
class Case:
    """Values for the numbers, and a world: written out, or a member of a hard family."""

    values: Mapping[str, Rational]
    world: World | None = None
    family: Family | None = None
    share: int = 0  # if the masses were tuned: how many light atoms it takes to pass the threshold
    functions: Functions = field(default_factory=dict)  # those that are chosen. For any other, a few are listed


@dataclass
class Run(Scene):
    """The evaluation of one case: the scene, with the values of the variables and all that is worth remembering."""

    model: Model | None
    family: Family | None = None
    bound: dict[str, Any] = field(default_factory=dict)
    cache: dict[Any, Any] = field(default_factory=dict)
    # Only part of an infinite collection can be listed. A lenient run takes that part for the whole, and
    # notes that it guessed; it is good for searching, never for refuting.
    lenient: bool = False
    guessed: bool = False
    bounded: bool = False  # whether a probability was only bounded, which more digits may not cure
    memory: dict[Any, Any] = field(default_factory=dict)  # what is kept from one case of a statement to the next
    largest: Sizes = field(default_factory=dict)  # the sizes past which a user's Python is not called
    functions: Functions = field(default_factory=dict)

    @classmethod
    def of(
        cls, model: Model | None, case: Case, bits: int = reals.PRECISIONS[0], fuel: int = budget.CASE, **more: Any
    ) -> "Run":
        budget.METER.allow(fuel)
        run = cls(model, case.values, None, bits, fuel, case.world, case.family, dict(case.values), **more)
        run.functions = case.functions
        run.build = run._build if case.family else None
        return run

    def _build(self) -> World:
        assert self.family is not None
        atoms = self.family.atoms(self.sizes)
        coordinates = atoms * max(self.sizes.values(), default=1)
        if atoms > MOST_WRITTEN_ATOMS or coordinates > MOST_WRITTEN_COORDINATES:
            raise TooLarge("the distribution has too many atoms to write out")
        self.spend(atoms)
        return self.family.world(self.sizes)

    @property
    def of_model(self) -> Model:
        """The model, for calling its code."""
        assert self.model is not None
        if self.largest:
            check_sizes(self.values, self.largest)
        return self.model

    @property
    def points(self) -> Collection:
        return self.listing(self.of_model.domain.points, lambda x: x)

    @property
    def hypotheses(self) -> Collection:
        return self.listing(self.of_model.concepts.hypotheses, self.identity)

    @property
    def targets(self) -> Collection:
        return self.listing(self.of_model.concepts.targets, self.identity)

    def listing(self, make: Callable[[Scene], Collection], key: Callable[[Any], Any]) -> Collection:
        if make not in self.cache:
            collection = make(self)
            if self.of_model.concepts.has_user_code:
                collection = self.without_repeats(collection, key)
            self.cache[make] = collection
        listed: Collection = self.cache[make]
        return listed

    def without_repeats(self, listing: Any, key: Callable[[Any], Any]) -> Collection:
        """Make a set of a user's listing, in which members with the same key are the same."""
        whole = listing if isinstance(listing, Collection) else Collection(lambda: listing)

        def members() -> Any:
            seen = set()
            for member in whole:
                self.spend()
                identity = key(member) if whole.complete else member
                if identity not in seen:
                    seen.add(identity)
                    yield member

        return Collection(members, whole.size, whole.contains, whole.complete)

    def identity(self, g: Concept) -> Any:
        """Return a value that is the same for two concepts just when they are equal."""
        if not self.points.complete:
            if not isinstance(g, self.of_model.concepts.concept):
                raise TooLarge("concepts of different kinds cannot be compared on an infinite space")
            return g
        if ("table", g) not in self.cache:
            self.cache["table", g] = tuple(bool(g(x)) for x in self.listed(self.points))
        return self.cache["table", g]

    def exhausted(self, collection: object) -> None:
        """Note that an answer rests on having seen all the members of the collection."""
        if isinstance(collection, Collection) and not collection.complete:
            self.guess("it ranges over an infinite collection")

    def guess(self, why: str) -> None:
        if not self.lenient:
            raise Unlisted(why)
        self.guessed = True

    def learned(self, target: Concept, sample: Sample) -> Concept:
        key = ("learned", target, sample)
        learned: Concept | None = self.cache.get(key)
        if learned is None:
            self.spend(1 + len(sample) + self.of_model.learner.cost(self.sizes))
            learned = self.cache[key] = self._learn(target, sample)
        return learned

    def _learn(self, target: Concept, sample: Sample) -> Concept:
        model = self.of_model
        if model.learner.choice:
            return model.learner.choice(self, target, sample)
        assert model.learn is not None
        points = [model.setting.point(x) for x in sample]
        labels = [int(target(x)) for x in sample]
        sizes = {name: size for name, size in self.sizes.items() if name.isidentifier()}
        try:
            hypothesis = model.learn(points, labels, **sizes)
            hash(hypothesis)
            hypothesis(model.setting.point(self.world.distribution.points[0]))
        except PacproofsError:
            raise
        except Exception as error:
            raise InputError(
                f"the learner of the model '{model.name}' failed on the points [{', '.join(map(point_text, points))}] "
                f"with labels {labels} ({type(error).__name__}: {error})",
                "it must return a hashable function of a point",
                code="bad-model-code",
                name=model.name,
            ) from error
        if model.setting.noisy:
            return lambda example: hypothesis(model.setting.point(example))
        return hypothesis

    def error(self, g: Concept, target: Concept) -> Fraction:
        key = ("error", g, target)
        error: Fraction | None = self.cache.get(key)
        if error is None:
            self.spend(len(self.world.distribution.points))
            error = self.cache[key] = self.world.distribution.mass(lambda x: bool(g(x)) != bool(target(x)))
        return error


def largest_sizes(model: Model | None, scope: Sizes) -> Sizes:
    """The sizes past which a user's Python is not called."""
    if model is None or not model.concepts.has_user_code:
        return {}
    return {name: max(size + PAST_ITS_SIZES, scope.get(name, 0)) for name, size in model.sizes.items()}


def check_sizes(values: Mapping[str, Rational], largest: Sizes) -> None:
    for name, most in largest.items():
        if values.get(name, 0) > most:
            raise TooLarge(f"the model's own code is not called past {name} = {most}; raise its sizes, or the scope")
