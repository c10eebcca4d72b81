"""The learner that generalises to nothing."""

from collections.abc import Sequence

from pacproofs.core.probability.distribution import Point
from pacproofs.models.boolean import draw_point
from pacproofs.models.scene import Collection, Listed, Pick, Scene, Sizes


def memorise(points: Sequence[Point], labels: Sequence[int], n: int | None = None) -> Listed:
    """Say 1 on the positive examples, and 0 everywhere else.

    >>> print(memorise([(0, 1), (1, 1)], [1, 0]))
    true only on {(0, 1)}
    """
    return Listed(frozenset(x for x, label in zip(points, labels, strict=True) if label))


def finite_sets(scene: Scene) -> Collection:
    return Collection(lambda: [Listed(frozenset())], contains=lambda g: isinstance(g, Listed), complete=False)


def draw_function(pick: Pick, sizes: Sizes) -> Listed:
    return Listed(frozenset(draw_point(pick, sizes) for _ in range(pick(0, 12))))
