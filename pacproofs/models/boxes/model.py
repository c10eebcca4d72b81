"""Rectangles, and boxes in d dimensions, with the tightest fit."""

from dataclasses import replace

from pacproofs.models.boxes import concepts
from pacproofs.models.boxes.failure import failure
from pacproofs.models.boxes.families import Cross, Line, UnseenSides
from pacproofs.models.concept_class import Arithmetic, ConceptClass, Domain
from pacproofs.models.learner import Learner, charged_fit_by, fit_by
from pacproofs.models.model import Model

PLANE = Domain(
    points=concepts.space, coordinates="2", draw_point=concepts.draw_point, is_real_space=True, pools=concepts.pools
)
RECTANGLES = ConceptClass(
    concept=concepts.Box,
    domain=PLANE,
    hypotheses=concepts.boxes,
    vocabulary=concepts.VOCABULARY,
    infinite=frozenset({"X", "H"}),
    draw_target=concepts.draw_box,
    fit=fit_by(concepts.tightest_box),
    fit_hypothesis=charged_fit_by(concepts.tightest_box),
    cover=concepts.cover,
    is_intersection_closed=True,
    vc=concepts.vc,
    families=[Cross, Line, UnseenSides],
    shatters=lambda sizes: 2 * concepts.dimension(sizes),
    arithmetic=Arithmetic.ORDER,
)
BOXES = replace(RECTANGLES, domain=replace(PLANE, coordinates="d"), sizes={"d": 2})
TIGHTEST_FIT = Learner(function=concepts.tightest_box, fits=True, monotone=True, closed_forms=True, failure=failure)

MODELS = [Model.of("rectangles", RECTANGLES, TIGHTEST_FIT), Model.of("boxes", BOXES, TIGHTEST_FIT)]
