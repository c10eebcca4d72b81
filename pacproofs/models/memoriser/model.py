"""All Boolean functions, and rectangles learnt as finite sets, with the memoriser."""

from dataclasses import replace

from pacproofs.models import boolean
from pacproofs.models.boxes.model import RECTANGLES
from pacproofs.models.concept_class import ConceptClass
from pacproofs.models.cube import CUBE
from pacproofs.models.learner import Learner, charged_fit_by, fit_by
from pacproofs.models.memoriser import concepts
from pacproofs.models.memoriser.families import UnseenInCube, UnseenInPlane
from pacproofs.models.model import Model
from pacproofs.models.primitives import targets_primitive
from pacproofs.models.scene import Listed
from pacproofs.models.unseen import light_points

BOOLEAN_FUNCTIONS = ConceptClass(
    concept=Listed,
    domain=CUBE,
    hypotheses=boolean.all_functions,
    sizes={"n": 3},
    vocabulary=boolean.VOCABULARY,
    draw_target=concepts.draw_function,
    fit=fit_by(concepts.memorise),
    fit_hypothesis=charged_fit_by(concepts.memorise),
    is_intersection_closed=True,
    families=[UnseenInCube],
    shatters=lambda sizes: light_points(sizes["n"], sizes["n"]),
)
RECTANGLES_BY_SETS = replace(
    RECTANGLES,
    hypotheses=concepts.finite_sets,
    vocabulary={"C": targets_primitive(RECTANGLES.hypotheses)},
    infinite=frozenset({"X", "H", "C"}),
    fit_hypothesis=charged_fit_by(concepts.memorise),
    vc=None,
    families=[UnseenInPlane],
)
MEMORISER = Learner(function=concepts.memorise, fits=True, closed_forms=True)

MODELS = [Model.of("lookup-table", BOOLEAN_FUNCTIONS, MEMORISER), Model.of("memoriser", RECTANGLES_BY_SETS, MEMORISER)]
