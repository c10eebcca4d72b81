"""Decision lists on n variables whose tests have at most k literals, with the greedy learner."""

from pacproofs.models.concept_class import ConceptClass
from pacproofs.models.cube import CUBE
from pacproofs.models.decision_lists import concepts
from pacproofs.models.decision_lists.failure import failure
from pacproofs.models.decision_lists.families import Exceptions, shattered_points
from pacproofs.models.learner import Learner, charged_fit_by, fit_by
from pacproofs.models.model import Model
from pacproofs.models.scene import Listed
from pacproofs.models.unseen import shattered

DECISION_LISTS = ConceptClass(
    concept=concepts.DecisionList | Listed,
    domain=CUBE,
    hypotheses=concepts.decision_lists,
    sizes={"n": 3, "k": 2},
    vocabulary=concepts.VOCABULARY,
    draw_target=concepts.draw_list,
    fit=fit_by(concepts.learn),
    fit_hypothesis=charged_fit_by(concepts.learn),
    families=[Exceptions, shattered(shattered_points)],
    shatters=shattered_points,
)
GREEDY = Learner(function=concepts.learn, fits=True, closed_forms=True, failure=failure)

MODELS = [Model.of("decision-lists", DECISION_LISTS, GREEDY)]
