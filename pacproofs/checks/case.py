"""One concrete case, and the state of evaluating formulas on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from pacproofs.errors import InputError, PacproofsError, TooLarge
from pacproofs.exact.reals import Rational
from pacproofs.models.model import Collection, Concept, Family, Model, Scene, World
from pacproofs.probability.distribution import point_text
from pacproofs.probability.samples import Detail, Sample

MOST_ATOMS = 5000
MOST_COORDINATES = 100_000


@dataclass(frozen=True)
class Case:
    """Values for the numbers, and a world: written out, or a member of a hard family."""

    values: Mapping[str, Rational]
    world: World | None = None
    family: Family | None = None


@dataclass
class Run(Scene):
    family: Family | None = None
    bound: dict[str, Any] = field(default_factory=dict)
    cache: dict[Any, Any] = field(default_factory=dict)
    # Only part of an infinite collection can be listed. A lenient run takes that part for the whole, and
    # notes that it guessed; it is good for searching, never for refuting.
    lenient: bool = False
    guessed: bool = False

    @classmethod
    def of(cls, model: Model | None, case: Case, bits: int, fuel: int, *, lenient: bool = False) -> "Run":
        run = cls(model, case.values, None, bits, fuel, case.world, case.family, dict(case.values), lenient=lenient)
        run.build = run._build if case.family else None
        return run

    def _build(self) -> World:
        assert self.family is not None
        atoms = self.family.atoms(self.sizes)
        if atoms > MOST_ATOMS or atoms * max(self.sizes.values(), default=1) > MOST_COORDINATES:
            raise TooLarge("the distribution has too many atoms to write out")
        self.spend(atoms)
        return self.family.world(self.sizes)

    def exhausted(self, collection: object) -> None:
        if isinstance(collection, Collection) and not collection.complete:
            if not self.lenient:
                raise TooLarge("it ranges over an infinite collection")
            self.guessed = True

    @property
    def learner_detail(self) -> Detail:
        assert self.model is not None
        adversary = self.model.adversary if self.model.learn is None else None
        ordered = adversary.ordered(self.world) if adversary else self.model.ordered
        return Detail.ORDER if ordered else Detail.SET

    def learned(self, target: Concept, sample: Sample) -> Concept:
        key = ("learned", target, sample)
        if key not in self.cache:
            self.spend(1 + len(sample) + self.model.cost(self.sizes) if self.model else 0)
            self.cache[key] = self._learn(target, sample)
        learned: Concept = self.cache[key]
        return learned

    def _learn(self, target: Concept, sample: Sample) -> Concept:
        model = self.model
        assert model is not None
        if model.learn is None:
            assert model.adversary is not None
            return model.adversary.learn(self, target, sample)
        labels = [int(target(x)) for x in sample]
        sizes = {name: size for name, size in self.sizes.items() if name.isidentifier()}
        try:
            hypothesis = model.learn(list(sample), labels, **sizes)
            hash(hypothesis)
            hypothesis(self.world.distribution.points[0])
        except PacproofsError:
            raise
        except Exception as error:
            raise InputError(
                f"the learner of the model '{model.name}' failed on the points [{', '.join(map(point_text, sample))}] "
                f"with labels {labels} ({type(error).__name__}: {error}); it must return a hashable function of a point"
            ) from error
        return hypothesis

    def error(self, g: Concept, target: Concept) -> Fraction:
        key = ("error", g, target)
        if key not in self.cache:
            self.spend(len(self.world.distribution.points))
            self.cache[key] = self.world.distribution.mass(lambda x: bool(g(x)) != bool(target(x)))
        error: Fraction = self.cache[key]
        return error
