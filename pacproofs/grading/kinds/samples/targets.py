"""Finding a target that gives points their labels."""

from collections.abc import Mapping, Sequence

from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.errors import NoValue, Undefined
from pacproofs.models import Model
from pacproofs.models.scene import Concept, Sizes
from pacproofs.support import budget


def fitted(model: Model, sizes: Sizes, labels: Mapping[Point, int]) -> Concept | None:
    """Return a target with these labels, or None if there is none. Raises TooLarge if that could not be worked out."""
    try:
        if fit := model.concepts.fit or model.concepts.fit_by_search:
            target = fit(Run.of(model, Case(sizes), fuel=budget.EXACT), labels)
        elif model.learn:
            target = model.learn(list(labels), list(labels.values()), **sizes)
        else:
            return None
    except Undefined:
        return None
    if target is None or any(int(target(x)) != label for x, label in labels.items()):
        return None
    return target


def nearly_fitted(model: Model, sizes: Sizes, points: Sequence[Point], labels: Sequence[int]) -> Concept | None:
    """Find a target that keeps each label in turn, unless the earlier ones rule it out. None if that is too hard.

    The labels that it gives these points do not depend on which of the fitting targets a solver happens to find.
    """
    wanted = dict(zip(points, labels, strict=True))
    try:
        if whole := fitted(model, sizes, wanted):
            return whole
        kept: dict[Point, int] = {}
        target = None
        for x, label in wanted.items():
            if target is None or int(target(x)) != label:
                target = fitted(model, sizes, {**kept, x: label}) or target or fitted(model, sizes, {x: 1 - label})
            if target is None:
                return None
            kept[x] = int(target(x))
    except NoValue:
        return None
    return target
