"""A model is a concept class, a learner and a setting. Nothing outside this folder asks which one it has."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sequent import Assumption
from pacproofs.core.probability.distribution import Point
from pacproofs.errors import InputError
from pacproofs.models.concept_class import ConceptClass, Domain, Listing
from pacproofs.models.family import Family, as_family
from pacproofs.models.learner import FailureLaw, Learn, Learner, users_learner
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Concept, Pick, Sizes
from pacproofs.models.setting import Setting
from pacproofs.models.unseen import shattered
from pacproofs.report import ClassWording

RESERVED_NAMES = ("m", "c", "S", "X", "H")


class Model:
    """The keywords make one from a user's Python, as the manual describes. `Model.of` joins ready-made parts."""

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
        learn: Learn | None = None,
        draw_point: Callable[[Pick, Sizes], Point] | None = None,
        draw_target: Callable[[Pick, Sizes], Concept] | None = None,
        sizes: Sizes | None = None,
        vocabulary: Mapping[str, Primitive] | None = None,
        infinite: Iterable[str] = ("X", "H"),
        ordered: bool = False,
        families: Sequence[type[Any]] = (),
        closed_forms: bool = False,
        failure: FailureLaw | None = None,
        monotone: bool = False,
        shatters: Callable[[Sizes], int] | None = None,
    ) -> None:
        if learn is None or draw_point is None or draw_target is None:
            raise InputError(
                f"the model '{name}' is not whole",
                "give it learn, draw_point and draw_target",
                code="incomplete-model",
                name=name,
            )
        for size in sizes or {}:
            if not size.isidentifier() or size in RESERVED_NAMES:
                raise InputError(
                    f"the model '{name}' cannot have a size called '{size}'",
                    "use a name such as n",
                    code="bad-name",
                    name=size,
                )
        vocabulary = {key: primitive.checked(key) for key, primitive in (vocabulary or {}).items()}
        functions = [primitive.evaluate for primitive in vocabulary.values()]
        self.name = name
        self.setting = Setting()
        self.learner = replace(
            users_learner(learn, ordered), closed_forms=closed_forms, failure=failure, monotone=monotone
        )
        self.concepts = ConceptClass(
            concept=concept,
            domain=Domain(points=points, draw_point=draw_point),
            hypotheses=hypotheses,
            sizes=sizes or {},
            vocabulary=vocabulary,
            infinite=frozenset(infinite),
            always_has_target=False,
            draw_target=draw_target,
            families=[as_family(family) for family in families],
            shatters=shatters,
            user_code=(concept, points, hypotheses, draw_point, draw_target, *functions),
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
        model.name = name
        model.concepts = concepts
        model.learner = learner
        model.setting = setting or Setting()
        model.given = tuple(given)
        return model

    def with_learner(self, learn: Learn, *, ordered: bool = False) -> "Model":
        """Return the same model with another learner. Say `ordered=True` if order or repeats matter to it."""
        model = copy(self)
        model.learner = users_learner(learn, ordered)
        model.given = tuple(fact for fact in self.given if not fact.statement.mentions(ops.LEARN))
        return model

    def with_strategy(self, worlds: Any) -> "Model":
        """Return the same model, whose search also draws from this strategy, or from `worlds(sizes)`."""
        model = copy(self)
        model.strategies = (*self.strategies, worlds)
        return model

    @property
    def learn(self) -> Learn | None:
        return self.learner.function

    @property
    def sizes(self) -> Sizes:
        return self.concepts.sizes

    @property
    def domain(self) -> Domain:
        return self.concepts.domain

    @property
    def has_one_class(self) -> bool:
        """Whether the sizes fix the class and the learner, so that neither is the adversary's."""
        return self.setting.extra is None

    def shares_domain_with(self, other: "Model") -> bool:
        """Say whether X is the same in both, at all the sizes of this one. Only our own code is taken to show that."""
        for model in (self, other):
            if model.wording is not None or model.concepts.has_user_code or not model.has_one_class:
                return False
        return self.domain == other.domain and self.sizes.keys() <= other.sizes.keys()

    @property
    def families(self) -> list[type[Family]]:
        """Those of the class, and the one that a shattered set gives for any learner."""
        families = list(self.concepts.families)
        if self.concepts.shatters:
            families.append(shattered(self.concepts.shatters))
        return list(dict.fromkeys(families))

    @property
    def failure_families(self) -> list[type[Family]]:
        """Those whose law gives the chance that this model's learner fails."""
        if self.learner.closed_forms and self.concepts.families:
            return list(self.concepts.families)
        return [family for family in self.families if family.is_for_any_learner]

    def family(self, name: str) -> type[Family]:
        """Return the family of this name, as a witness gives it. Raises KeyError if there is none."""
        return {family.name: family for family in self.families}[name]

    @property
    def wording(self) -> ClassWording | None:
        """Its [[class]] table, if it has one, to store or to show."""
        return self.concepts.wording

    @property
    def user_code(self) -> tuple[Any, ...]:
        return (*self.concepts.user_code, *self.learner.user_code)

    @property
    def has_user_code(self) -> bool:
        return bool(self.user_code)

    @property
    def is_given_by_text(self) -> bool:
        """Whether its wording says all that a verdict about it depends on."""
        return self.wording is not None and not self.has_user_code and not self.strategies
