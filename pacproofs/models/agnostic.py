"""Any finite class, and any distribution over labelled examples. The learner minimises the empirical error.

A member of X is a point with a label at its end, so one point can come with both. The target only reads
that label off, and the hypotheses, which are listed in `World.extra`, only look at the point.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise, permutations
from operator import sub

from pacproofs.core.exact import binomial, reals
from pacproofs.core.exact.reals import Real
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.core.probability.totals import Counts, Totals
from pacproofs.models import finite
from pacproofs.models.boolean import Listed, functions
from pacproofs.models.family import Law, Threshold
from pacproofs.models.scene import Collection, Concept, Pick, Scene, Sizes, World
from pacproofs.models.setting import Setting


@dataclass(frozen=True)
class Label:
    def __call__(self, example: Point) -> bool:
        return bool(example[-1])

    def __str__(self) -> str:
        return "the label of each example"


class OfPoint(Listed):
    def __call__(self, example: Point) -> bool:
        return example[:-1] in self.positives


def worst_minimiser(scene: Scene, target: Concept, sample: Sequence[Point]) -> Concept:
    """Of the hypotheses with the fewest mistakes on the sample, the first with the greatest error.

    As for `worst_consistent`, that is the error against the world's own labels.
    """
    world, counts = scene.world, Counter(sample)
    mistakes: dict[Concept, int] = {g: sum(n for x, n in counts.items() if g(x) != target(x)) for g in world.extra}
    fewest = min(mistakes.values())
    best = [g for g, count in mistakes.items() if count == fewest]
    return max(best, key=lambda g: world.distribution.mass(lambda x: g(x) != world.target(x)))


def failure(scene: Scene, fails: Threshold) -> Law:
    """The learner fails if no good hypothesis makes fewer mistakes than every bad one."""
    world, distribution = scene.world, scene.world.distribution
    wrong = {tuple(int(g(x) != world.target(x)) for x in distribution.points): g for g in world.extra}
    scene.spend(len(world.extra) * len(distribution.points))
    bad = [fails(distribution.mass(lambda x, g=g: g(x) != world.target(x))) for g in wrong.values()]  # type: ignore[misc]
    if len(set(bad)) == 1:
        return lambda bits, m: int(bad[0])
    # Only the differences between the counts of mistakes matter.
    steps = [tuple(map(sub, column, column[:1] * len(column))) for column in zip(*wrong, strict=True)]
    if len(kinds := sorted(set(steps))) == 2:
        # The counts are then those of one binomial, and each comparison of two changes its answer at most once.
        share = sum(mass for step, mass in zip(steps, distribution.masses, strict=True) if step == kinds[1])
        return partial(_by_one_count, scene, kinds, Fraction(share), bad)
    totals = Totals(steps, distribution.weights, scene.spend)
    return lambda bits, m: totals.chance(m, partial(_bad_wins, bad))


def _bad_wins(bad: list[bool], mistakes: Sequence[int]) -> bool:
    return max(zip((-n for n in mistakes), bad, strict=True))[1]


def _by_one_count(scene: Scene, kinds: list[Counts], p: Fraction, bad: list[bool], bits: int, m: int) -> Real:
    lines = [(m * first, second - first) for first, second in zip(*kinds, strict=True)]
    crossings = {(a - c) // (d - b) for (a, b), (c, d) in permutations(set(lines), 2) if d > b}
    cuts = sorted({0, m + 1, *(j for cross in crossings for j in (cross, cross + 1) if 0 < j <= m)})
    scene.spend(binomial.COST * len(cuts))
    result: Real = 0
    for low, after in pairwise(cuts):
        if _bad_wins(bad, [start + slope * low for start, slope in lines]):
            result = reals.add(bits, result, binomial.between(bits, m, p, low, after - 1))
    return result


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
    """A world of a finite class, in which some atoms are moved to another's point and all get any label."""
    plain = finite.draw_world(pick, sizes, masses)
    atoms = [((i - pick(0, min(i, 1)), pick(0, 1)), mass) for i, mass in enumerate(masses)]
    return world_of(plain.extra, Distribution.of(atoms))


SETTING = Setting(
    extra=tuple[OfPoint, ...],
    draw=draw_world,
    fits=finite.SETTING.fits,
    describe=finite.SETTING.describe,
    with_class=with_class,
    noisy=True,
)
