"""Worlds that list their own class, in `World.extra`. Their points are numbered from 0."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.errors import TooLarge
from pacproofs.models.scene import CLASS_SIZE, Collection, Listed, Pick, Scene, Sizes, World

MOST_LISTED_HYPOTHESES = 2000
MOST_DRAWN_TABLES = 12  # any further hypothesis is a copy of the target


def points(scene: Scene) -> Collection:
    listed = sorted(_points_in_use(scene.world.distribution, scene.world.extra))
    return Collection(lambda: listed, lambda: len(listed), listed.__contains__)


def _points_in_use(distribution: Distribution, hypotheses: Iterable[Listed]) -> set[Point]:
    return set(distribution.points).union(*(g.positives for g in hypotheses))


def hypotheses(scene: Scene) -> Collection:
    return Collection(lambda: scene.world.extra, lambda: scene[CLASS_SIZE])


def unsized_hypotheses(scene: Scene) -> Collection:
    """List the class of a model that has no size(H). A concrete world still lists a finite one."""

    def size() -> int:
        if scene.outlined:
            raise TooLarge("the class is too large to list")
        return len(scene.world.extra)

    return Collection(lambda: scene.world.extra, size)


def check_listable(size: int) -> None:
    if size > MOST_LISTED_HYPOTHESES:
        raise TooLarge(f"a class of more than {MOST_LISTED_HYPOTHESES} hypotheses is never listed")


def completed(chosen: Sequence[Listed], size: int, distribution: Distribution) -> World:
    """Make a world whose target is the first hypothesis, and whose class is filled up with copies of that.

    A hypothesis that would be a repeat is made distinct on a point of no mass.
    """
    check_listable(size)
    first_unused = 1 + max(x[0] for x in _points_in_use(distribution, chosen))
    copies = [chosen[0]] * (size - len(chosen))
    distinct: dict[Listed, None] = {}
    for i, g in enumerate([*chosen, *copies]):
        if g in distinct:
            g = Listed(g.positives | {(first_unused + i,)})
        distinct[g] = None
    return World(chosen[0], distribution, tuple(distinct))


def with_class(hypotheses: Sequence[Listed], distribution: Distribution, size: int) -> World:
    if len(set(hypotheses)) == len(hypotheses) == size:
        return World(hypotheses[0], distribution, tuple(hypotheses))
    return completed(hypotheses, size, distribution)


def numbered(masses: Iterable[Rational]) -> Distribution:
    """Put the masses on the points 0, 1, 2 and so on."""
    return Distribution.of(((i,), mass) for i, mass in enumerate(masses))


def draw_hypothesis(pick: Pick, atoms: int) -> Listed:
    return Listed.from_bits(((i,) for i in range(atoms)), pick(0, 2**atoms - 1))


def draw_world(pick: Pick, sizes: Sizes, masses: Sequence[Fraction]) -> World:
    size = sizes[CLASS_SIZE]
    chosen = [draw_hypothesis(pick, len(masses)) for _ in range(min(size, MOST_DRAWN_TABLES))]
    return completed(chosen, size, numbered(masses))


def lists_a_class(sizes: Sizes, world: World) -> bool:
    """Say whether the world lists some hypotheses, and none twice."""
    return len(set(world.extra)) == len(world.extra) > 0


def has_its_size(sizes: Sizes, world: World) -> bool:
    return len(set(world.extra)) == len(world.extra) == sizes[CLASS_SIZE]


def describe(world: World) -> list[str]:
    return [f"H holds: {g}" for g in world.extra]
