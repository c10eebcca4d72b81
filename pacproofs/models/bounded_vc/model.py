"""Any class whose VC dimension is at most d, with the worst learner that is consistent."""

from dataclasses import replace

from pacproofs.models.bounded_vc import concepts
from pacproofs.models.bounded_vc.families import SmallSets
from pacproofs.models.concept_class import ConceptClass, Domain
from pacproofs.models.finite import concepts as finite
from pacproofs.models.finite.coins import Coins
from pacproofs.models.finite.model import SETTING as FINITE_SETTING
from pacproofs.models.finite.model import WORST_CONSISTENT
from pacproofs.models.model import Model
from pacproofs.models.scene import Listed

BOUNDED_CLASS = ConceptClass(
    concept=Listed,
    domain=Domain(points=finite.points),
    hypotheses=finite.unsized_hypotheses,
    sizes={"d": 3},
    infinite=frozenset({"X", "H"}),
    families=[SmallSets, Coins],
    shatters=lambda sizes: sizes["d"],
)
SETTING = replace(
    FINITE_SETTING, draw=concepts.draw_world, fits=concepts.has_its_dimension, premises=("d >= 1", "vc(H) <= d")
)

MODELS = [Model.of("vc", BOUNDED_CLASS, replace(WORST_CONSISTENT, cost=lambda sizes: 8), SETTING)]
