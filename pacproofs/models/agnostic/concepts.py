"""Labelled examples as points, and the learner that minimises the empirical error.

A member of X is a point with a label at its end, so one point can come with both. The target only reads
that label off, and the hypotheses, which are listed in `World.extra`, only look at the point.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.models.boolean import functions
from pacproofs.models.finite import concepts as finite
from pacproofs.models.scene import CLASS_SIZE, Collection, Concept, Listed, Pick, Scene, Sizes, World

MOST_DRAWN_HYPOTHESES = 3  # where the model has no size(H)


@dataclass(frozen=True)
class Label:
    """The target."""

    def __call__(self, example: Point) -> bool:
        return bool(example[-1])

    def __str__(self) -> str:
        return "the label of each example"


class OfPoint(Listed):
    """A hypothesis, which does not see the label."""

    def __call__(self, example: Point) -> bool:
        return example[:-1] in self.positives


def worst_minimiser(scene: Scene, target: Concept, sample: Sequence[Point]) -> Concept:
    """Return the first with the greatest error, of the hypotheses with the fewest mistakes on the sample.

    As for the worst consistent learner, that is the error against the world's own labels.
    """
    world, counts = scene.world, Counter(sample)
    mistakes: dict[Concept, int] = {g: sum(n for x, n in counts.items() if g(x) != target(x)) for g in world.extra}
    fewest = min(mistakes.values())
    best = [g for g, count in mistakes.items() if count == fewest]
    return max(best, key=world.error)


def examples(scene: Scene) -> Collection:
    world = scene.world
    points = sorted({x[:-1] for x in world.distribution.points}.union(*(g.positives for g in world.extra)))
    listed = [(*x, label) for x in points for label in (0, 1)]
    return Collection(lambda: listed, lambda: len(listed), listed.__contains__)


def labels(scene: Scene) -> Collection:
    """Any concept may label the sample."""
    return functions(scene, examples(scene))


def world_of(hypotheses: Sequence[Listed], distribution: Distribution) -> World:
    return World(Label(), distribution, tuple(OfPoint(g.positives) for g in hypotheses))


def with_class(hypotheses: Sequence[Listed], distribution: Distribution, size: int) -> World:
    return world_of(finite.with_class(hypotheses, distribution, size).extra, distribution)


def draw_world(pick: Pick, sizes: Sizes, masses: Sequence[Fraction]) -> World:
    """Draw a world of a finite class, in which some atoms are moved to another's point and all get any label."""
    plain = finite.draw_world(pick, sizes, masses)
    atoms = [((i - pick(0, min(i, 1)), pick(0, 1)), mass) for i, mass in enumerate(masses)]
    return world_of(plain.extra, Distribution.of(atoms))


def draw_unsized_world(pick: Pick, sizes: Sizes, masses: Sequence[Fraction]) -> World:
    return draw_world(pick, {CLASS_SIZE: pick(1, MOST_DRAWN_HYPOTHESES)}, masses)
