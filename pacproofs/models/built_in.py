"""The built-in models, each put together from a class, a learner and a setting."""

from dataclasses import replace

from pacproofs.core.probability.samples import Detail
from pacproofs.models import (
    agnostic,
    any_learner,
    boolean,
    boxes,
    colouring,
    conjunctions,
    decision_lists,
    dnf,
    fast_boxes,
    fast_lists,
    finite,
    general,
    memoriser,
)
from pacproofs.models.concept_class import ConceptClass, Domain
from pacproofs.models.hard_boolean import Exceptions, Star, Subcube
from pacproofs.models.hard_boxes import Cross, Line
from pacproofs.models.hard_coins import Coins, NoisyCoins, TwoLabels
from pacproofs.models.hard_finite import Blocks
from pacproofs.models.hard_general import SmallSets
from pacproofs.models.hard_unseen import UnseenInCube, UnseenInPlane, UnseenSides, UnseenZeros, light_points
from pacproofs.models.learner import Learner, charged_fit_by, fit_by
from pacproofs.models.model import Model
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Sizes
from pacproofs.models.unseen import shattered


def _listed_points(sizes: Sizes) -> int:
    """A list can label each point of at most k 1s as it likes: test for its 1s, and take the heavier points first."""
    return light_points(sizes["n"], sizes["k"])


def _clause_cost(sizes: Sizes) -> int:
    return boolean.count_terms(sizes["n"], sizes["k"])


FINITE_CLASS = ConceptClass(
    concept=boolean.Listed,
    domain=Domain(points=finite.points),
    hypotheses=finite.hypotheses,
    sizes={finite.SIZE: 6},
    infinite=frozenset({"X"}),
    families=[Blocks, Coins],
    shatters=lambda sizes: sizes[finite.SIZE].bit_length() - 1,
)
NOISY_CLASS = replace(
    FINITE_CLASS,
    concept=agnostic.Label,
    domain=Domain(points=agnostic.examples),
    vocabulary={"C": Primitive((), "set[concept]", agnostic.labels, r"\mathcal{C}")},
    infinite=frozenset({"X", "C"}),
    families=[TwoLabels, NoisyCoins],
    shatters=None,
)
ANY_CLASS = replace(NOISY_CLASS, hypotheses=general.hypotheses, sizes={}, infinite=frozenset({"X", "H", "C"}))
BOUNDED_CLASS = replace(
    FINITE_CLASS,
    hypotheses=general.hypotheses,
    sizes={"d": 3},
    infinite=frozenset({"X", "H"}),
    families=[SmallSets, Coins],
    shatters=lambda sizes: sizes["d"],
)
EVERY_FUNCTION = ConceptClass(
    concept=boolean.Listed,
    domain=Domain(points=any_learner.points),
    hypotheses=any_learner.hypotheses,
    sizes={any_learner.SIZE: 4},
    vocabulary=any_learner.VOCABULARY,
)
RECTANGLES = ConceptClass(
    concept=boxes.Box,
    domain=boxes.PLANE,
    hypotheses=boxes.boxes,
    vocabulary=boxes.VOCABULARY,
    infinite=frozenset({"X", "H"}),
    draw_target=boxes.draw_box,
    cover=boxes.cover,
    fit=fit_by(boxes.tightest_box),
    fit_hypothesis=charged_fit_by(boxes.tightest_box),
    is_intersection_closed=True,
    families=[Cross, Line, UnseenSides],
    shatters=lambda sizes: 2 * boxes.dimension(sizes),
    vc=boxes.vc,
)
RECTANGLES_BY_SETS = replace(
    RECTANGLES,
    hypotheses=memoriser.finite_sets,
    vocabulary={"C": Primitive((), "set[concept]", boxes.boxes, r"\mathcal{C}")},
    infinite=frozenset({"X", "H", "C"}),
    families=[UnseenInPlane],
    vc=None,
    fit_hypothesis=charged_fit_by(memoriser.memorise),
)
BOOLEAN_FUNCTIONS = ConceptClass(
    concept=boolean.Listed,
    domain=boolean.CUBE,
    hypotheses=boolean.all_functions,
    sizes={"n": 3},
    vocabulary=boolean.VOCABULARY,
    draw_target=memoriser.draw_function,
    fit=fit_by(memoriser.memorise),
    fit_hypothesis=charged_fit_by(memoriser.memorise),
    is_intersection_closed=True,
    families=[UnseenInCube],
    shatters=lambda sizes: light_points(sizes["n"], sizes["n"]),
)
CONJUNCTIONS = replace(
    BOOLEAN_FUNCTIONS,
    concept=boolean.Conjunction,
    hypotheses=conjunctions.conjunctions,
    draw_target=conjunctions.draw_conjunction,
    fit=fit_by(conjunctions.eliminate),
    fit_hypothesis=charged_fit_by(conjunctions.eliminate),
    families=[Subcube, Star],
    shatters=lambda sizes: sizes["n"],
)
DECISION_LISTS = replace(
    BOOLEAN_FUNCTIONS,
    concept=decision_lists.DecisionList | boolean.Listed,
    hypotheses=decision_lists.decision_lists,
    sizes={"n": 3, "k": 2},
    vocabulary=decision_lists.VOCABULARY,
    draw_target=decision_lists.draw_list,
    fit=fit_by(decision_lists.learn),
    fit_hypothesis=charged_fit_by(decision_lists.learn),
    is_intersection_closed=False,
    families=[Exceptions, shattered(_listed_points)],
    shatters=_listed_points,
)
DNF_BY_CNF = replace(
    BOOLEAN_FUNCTIONS,
    concept=dnf.DNF | boolean.Listed,
    hypotheses=dnf.cnfs,
    sizes={"n": 3, "k": 3},
    vocabulary={**dnf.VOCABULARY, **colouring.VOCABULARY},
    draw_target=dnf.draw_dnf,
    fit=None,
    fit_by_search=dnf.fit_dnf,
    fit_hypothesis=charged_fit_by(dnf.eliminate_clauses, _clause_cost),
    families=[UnseenZeros],
    shatters=lambda sizes: sizes["n"],
)

WORST_CONSISTENT = Learner(
    choice=finite.worst_consistent,
    stands_for="consistent learners",
    cost=lambda sizes: sizes[finite.SIZE] // 2,
    closed_forms=True,
    failure=finite.failure,
    monotone=True,
    fits=True,
)
WORST_MINIMISER = Learner(
    choice=agnostic.worst_minimiser,
    stands_for="learners that minimise the empirical error",
    detail=lambda world: Detail.REPEATS,
    cost=lambda sizes: sizes[finite.SIZE],
    closed_forms=True,
    failure=agnostic.failure,
    always_use_failure=True,
)
ANY_LEARNER = Learner(choice=any_learner.guess, stands_for="learners", detail=any_learner.detail)
TIGHTEST_FIT = Learner(
    function=boxes.tightest_box, closed_forms=True, failure=fast_boxes.failure, monotone=True, fits=True
)
ELIMINATION = Learner(
    function=conjunctions.eliminate, closed_forms=True, failure=conjunctions.failure, monotone=True, fits=True
)
GREEDY = Learner(function=decision_lists.learn, closed_forms=True, failure=fast_lists.failure, fits=True)
CLAUSE_ELIMINATION = Learner(
    function=dnf.eliminate_clauses,
    cost=lambda sizes: boolean.count_terms(sizes["n"], sizes["k"]),
    closed_forms=True,
    fits=True,
)
MEMORISER = Learner(function=memoriser.memorise, closed_forms=True, fits=True)

MODELS = {
    model.name: model
    for model in (
        Model.of("finite", FINITE_CLASS, WORST_CONSISTENT, finite.SETTING),
        Model.of("agnostic", NOISY_CLASS, WORST_MINIMISER, agnostic.SETTING),
        Model.of("any-distribution", ANY_CLASS, replace(WORST_MINIMISER, cost=lambda sizes: 3), general.ANY_CLASS),
        Model.of("vc", BOUNDED_CLASS, replace(WORST_CONSISTENT, cost=lambda sizes: 8), general.BOUNDED_DIMENSION),
        Model.of("rectangles", RECTANGLES, TIGHTEST_FIT),
        Model.of("boxes", replace(RECTANGLES, sizes={"d": 2}, domain=boxes.SPACE), TIGHTEST_FIT),
        Model.of("conjunctions", CONJUNCTIONS, ELIMINATION),
        Model.of("decision-lists", DECISION_LISTS, GREEDY),
        Model.of("dnf", DNF_BY_CNF, CLAUSE_ELIMINATION),
        Model.of("lookup-table", BOOLEAN_FUNCTIONS, MEMORISER),
        Model.of("memoriser", RECTANGLES_BY_SETS, MEMORISER),
        Model.of("any-learner", EVERY_FUNCTION, ANY_LEARNER, any_learner.SETTING),
    )
}
