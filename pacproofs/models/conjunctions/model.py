"""Conjunctions of literals on n variables, with elimination."""

from pacproofs.models import boolean
from pacproofs.models.concept_class import ConceptClass
from pacproofs.models.conjunctions import concepts
from pacproofs.models.conjunctions.failure import failure
from pacproofs.models.conjunctions.families import Star, Subcube
from pacproofs.models.cube import CUBE
from pacproofs.models.learner import Learner, charged_fit_by, fit_by
from pacproofs.models.model import Model

CONJUNCTIONS = ConceptClass(
    concept=boolean.Conjunction,
    domain=CUBE,
    hypotheses=concepts.conjunctions,
    sizes={"n": 3},
    vocabulary=boolean.VOCABULARY,
    draw_target=concepts.draw_conjunction,
    fit=fit_by(concepts.eliminate),
    fit_hypothesis=charged_fit_by(concepts.eliminate),
    is_intersection_closed=True,
    families=[Subcube, Star],
    shatters=lambda sizes: sizes["n"],
)
ELIMINATION = Learner(function=concepts.eliminate, fits=True, monotone=True, closed_forms=True, failure=failure)

MODELS = [Model.of("conjunctions", CONJUNCTIONS, ELIMINATION)]
