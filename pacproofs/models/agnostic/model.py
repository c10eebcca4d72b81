"""A finite class, or any class, with any distribution over labelled examples and the worst minimiser."""

from dataclasses import replace

from pacproofs.core.probability.samples import Detail
from pacproofs.models.agnostic import concepts
from pacproofs.models.agnostic.failure import failure
from pacproofs.models.agnostic.families import NoisyCoins, TwoLabels
from pacproofs.models.concept_class import ConceptClass, Domain
from pacproofs.models.finite import concepts as finite
from pacproofs.models.learner import Learner
from pacproofs.models.model import Model
from pacproofs.models.primitives import targets_primitive
from pacproofs.models.scene import CLASS_SIZE
from pacproofs.models.setting import Setting

FINITE_CLASS = ConceptClass(
    concept=concepts.Label,
    domain=Domain(points=concepts.examples),
    hypotheses=finite.hypotheses,
    sizes={CLASS_SIZE: 6},
    vocabulary={"C": targets_primitive(concepts.labels)},
    infinite=frozenset({"X", "C"}),
    families=[TwoLabels, NoisyCoins],
)
ANY_CLASS = replace(FINITE_CLASS, hypotheses=finite.unsized_hypotheses, sizes={}, infinite=frozenset({"X", "H", "C"}))
WORST_MINIMISER = Learner(
    choice=concepts.worst_minimiser,
    stands_for="learners that minimise the empirical error",
    detail=lambda world: Detail.REPEATS,
    cost=lambda sizes: sizes.get(CLASS_SIZE, concepts.MOST_DRAWN_HYPOTHESES),
    minimises=True,
    closed_forms=True,
    failure=failure,
    always_use_failure=True,
)
SETTING = Setting(
    extra=tuple[concepts.OfPoint, ...],
    draw=concepts.draw_world,
    fits=finite.has_its_size,
    describe=finite.describe,
    with_class=concepts.with_class,
    noisy=True,
)
UNSIZED_SETTING = replace(SETTING, draw=concepts.draw_unsized_world, fits=finite.lists_a_class)

MODELS = [
    Model.of("agnostic", FINITE_CLASS, WORST_MINIMISER, SETTING),
    Model.of("any-distribution", ANY_CLASS, WORST_MINIMISER, UNSIZED_SETTING),
]
