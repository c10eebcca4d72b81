"""Every function on a finite domain, with the uniform distribution and any deterministic learner."""

from pacproofs.models.any_learner import concepts
from pacproofs.models.concept_class import ConceptClass, Domain
from pacproofs.models.learner import Learner
from pacproofs.models.model import Model
from pacproofs.models.scene import DOMAIN_SIZE, Listed
from pacproofs.models.setting import Setting

EVERY_FUNCTION = ConceptClass(
    concept=Listed,
    domain=Domain(points=concepts.points),
    hypotheses=concepts.hypotheses,
    sizes={DOMAIN_SIZE: 4},
    vocabulary=concepts.VOCABULARY,
)
ANY_LEARNER = Learner(choice=concepts.guess, stands_for="learners", detail=concepts.detail)
SETTING = Setting(
    extra=concepts.Answers,
    draw=concepts.draw_world,
    fits=concepts.is_uniform,
    describe=concepts.describe,
    every_extra=concepts.every_learner,
    least_m=1,
)

MODELS = [Model.of("any-learner", EVERY_FUNCTION, ANY_LEARNER, SETTING)]
