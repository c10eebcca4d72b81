"""The built-in models, by name, and their learners."""

from collections.abc import Iterable
from dataclasses import replace

from pacproofs.formula.vocabulary import Primitive
from pacproofs.models import (
    any_learner,
    boolean,
    boxes,
    colouring,
    conjunctions,
    decision_lists,
    dnf,
    fast,
    finite,
    memoriser,
)
from pacproofs.models.boxes import tightest_box
from pacproofs.models.conjunctions import eliminate
from pacproofs.models.decision_lists import greedy
from pacproofs.models.dnf import eliminate_clauses
from pacproofs.models.hard_boolean import Exceptions, Star, Subcube
from pacproofs.models.hard_boxes import Cross, Line
from pacproofs.models.hard_finite import Blocks
from pacproofs.models.loading import load_model
from pacproofs.models.memoriser import memorise
from pacproofs.models.model import Collection, Model, Shortcuts, World

__all__ = [
    "MODELS",
    "Collection",
    "Model",
    "Primitive",
    "World",
    "eliminate",
    "eliminate_clauses",
    "greedy",
    "load_model",
    "memorise",
    "tightest_box",
    "with_built_in",
]

_RECTANGLES = Model(
    name="rectangles",
    concept=boxes.Box,
    points=boxes.space,
    hypotheses=boxes.boxes,
    learn=tightest_box,
    draw_point=boxes.draw_point,
    draw_target=boxes.draw_box,
    vocabulary=boxes.VOCABULARY,
    families=[Cross, Line],
    shortcuts=Shortcuts(tightest_box, fast.boxes, monotone=True),
)
_CONJUNCTIONS = Model(
    name="conjunctions",
    concept=boolean.Conjunction,
    points=boolean.points,
    hypotheses=conjunctions.conjunctions,
    learn=eliminate,
    draw_point=boolean.draw_point,
    draw_target=conjunctions.draw_conjunction,
    sizes={"n": 3},
    vocabulary=boolean.VOCABULARY,
    infinite=frozenset(),
    families=[Subcube, Star],
    shortcuts=Shortcuts(eliminate, fast.conjunctions, monotone=True),
)
_DECISION_LISTS = Model(
    name="decision-lists",
    concept=decision_lists.DecisionList | boolean.Listed,
    points=boolean.points,
    hypotheses=decision_lists.decision_lists,
    learn=decision_lists.learn,
    draw_point=boolean.draw_point,
    draw_target=decision_lists.draw_list,
    sizes={"n": 3, "k": 2},
    vocabulary=decision_lists.VOCABULARY,
    infinite=frozenset(),
    families=[Exceptions],
    shortcuts=Shortcuts(decision_lists.learn, fast.decision_lists),
)
_DNF = Model(
    name="dnf",
    concept=dnf.DNF | boolean.Listed,
    points=boolean.points,
    hypotheses=dnf.cnfs,
    learn=eliminate_clauses,
    draw_point=boolean.draw_point,
    draw_target=dnf.draw_dnf,
    sizes={"n": 3, "k": 3},
    cost=lambda sizes: boolean.count_terms(sizes["n"], sizes["k"]),
    vocabulary={**dnf.VOCABULARY, **colouring.VOCABULARY},
    infinite=frozenset(),
)
_LOOKUP_TABLE = Model(
    name="lookup-table",
    concept=boolean.Listed,
    points=boolean.points,
    hypotheses=boolean.all_functions,
    learn=memorise,
    draw_point=boolean.draw_point,
    draw_target=memoriser.draw_function,
    sizes={"n": 3},
    vocabulary=boolean.VOCABULARY,
    infinite=frozenset(),
)
_MEMORISER = Model(
    name="memoriser",
    concept=boxes.Box,
    points=boxes.space,
    hypotheses=memoriser.finite_sets,
    learn=memorise,
    draw_point=boxes.draw_point,
    draw_target=boxes.draw_box,
    vocabulary={"C": Primitive((), "set[concept]", boxes.boxes, r"\mathcal{C}")},
    infinite=frozenset({"X", "H", "C"}),
)
_FINITE = Model(
    name="finite",
    concept=boolean.Listed,
    points=finite.points,
    hypotheses=finite.hypotheses,
    sizes={finite.SIZE: 6},
    cost=lambda sizes: sizes[finite.SIZE] // 2,
    infinite=frozenset({"X"}),
    families=[Blocks],
    shortcuts=Shortcuts(None, fast.finite, monotone=True),
    stands_for_all_finite_classes=True,
    adversary=finite.ADVERSARY,
)
_ANY_LEARNER = Model(
    name="any-learner",
    concept=boolean.Listed,
    points=any_learner.points,
    hypotheses=any_learner.hypotheses,
    sizes={any_learner.SIZE: 4},
    vocabulary=any_learner.VOCABULARY,
    infinite=frozenset(),
    least_m=1,
    adversary=any_learner.ADVERSARY,
)

MODELS = {
    model.name: model
    for model in (
        _FINITE,
        _RECTANGLES,
        replace(_RECTANGLES, name="boxes", sizes={"d": 2}),
        _CONJUNCTIONS,
        _DECISION_LISTS,
        _DNF,
        _LOOKUP_TABLE,
        _MEMORISER,
        _ANY_LEARNER,
    )
}


def with_built_in(models: Iterable[Model]) -> dict[str, Model]:
    """These models and the built-in ones, by name. One of these replaces a built-in one of its name."""
    return {**MODELS, **{model.name: model for model in models}}
