"""Any finite class on any domain, with the worst learner that is consistent."""

from pacproofs.models import consistent
from pacproofs.models.concept_class import ConceptClass, Domain
from pacproofs.models.finite import concepts
from pacproofs.models.finite.coins import Coins
from pacproofs.models.finite.families import Blocks
from pacproofs.models.learner import Learner
from pacproofs.models.model import Model
from pacproofs.models.scene import CLASS_SIZE, Listed
from pacproofs.models.setting import Setting

FINITE_CLASS = ConceptClass(
    concept=Listed,
    domain=Domain(points=concepts.points),
    hypotheses=concepts.hypotheses,
    sizes={CLASS_SIZE: 6},
    infinite=frozenset({"X"}),
    families=[Blocks, Coins],
    shatters=lambda sizes: sizes[CLASS_SIZE].bit_length() - 1,
)
WORST_CONSISTENT = Learner(
    choice=lambda scene, target, sample: consistent.worst(scene, scene.world.extra, target, sample),
    stands_for="consistent learners",
    cost=lambda sizes: sizes[CLASS_SIZE] // 2,
    fits=True,
    monotone=True,
    closed_forms=True,
    failure=lambda scene, fails: consistent.failure(scene, scene.world.extra, fails),
)
SETTING = Setting(
    extra=tuple[Listed, ...],
    draw=concepts.draw_world,
    fits=concepts.has_its_size,
    describe=concepts.describe,
    with_class=concepts.with_class,
)

MODELS = [Model.of("finite", FINITE_CLASS, WORST_CONSISTENT, SETTING)]
