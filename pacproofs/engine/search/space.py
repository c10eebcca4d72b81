"""Where a model's atoms can lie, and which targets label them.

A geometry is a list of offsets from a centre, in whole steps along each axis. A frame turns those into points of
the model, so one geometry serves the plane, the Boolean cube, a user's own points and a finite class alike.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice, product
from random import Random

from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import CONCEPT, POINT
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.errors import NoValue, TooLarge
from pacproofs.models import Model, World, agnostic, finite
from pacproofs.models.boolean import Listed
from pacproofs.models.scene import Concept, Sizes
from pacproofs.support import budget

Offset = tuple[int, ...]
Frame = Callable[[Offset], Point | None]

POINTS_DRAWN = 120
TARGETS_DRAWN = 12
MOST_RIVALS = 8  # of the hypotheses of a finite class, those that get an axis
MOST_LISTED = 500  # of the targets, in the search for one that fits
COST_OF_A_FIT = 300


def rays(directions: Sequence[Offset], length: int = 1) -> list[Offset]:
    """The centre, and so many steps along each direction.

    >>> rays([(1, 0), (0, -1)], 2)
    [(0, 0), (1, 0), (2, 0), (0, -1), (0, -2)]
    """
    steps = (tuple(i * part for part in direction) for direction in directions for i in range(1, length + 1))
    return [(0,) * len(directions[0]), *steps]


def axes(dimension: int) -> list[Offset]:
    """Both ways along each axis."""
    return [tuple(sign * (i == axis) for i in range(dimension)) for axis in range(dimension) for sign in (1, -1)]


def block(dimension: int, side: int, spanned: int) -> list[Offset]:
    """A grid on the first few axes."""
    spanned = min(spanned, dimension)
    return [(*corner, *[0] * (dimension - spanned)) for corner in product((0, 1, -1, 2)[:side], repeat=spanned)]


def curve(dimension: int, count: int) -> list[Offset]:
    """Points on (t, t**2, t**3), so that none lies between others unless there is only one axis."""
    places = [(i + 1) // 2 * (-1) ** i for i in range(count)]
    return [tuple(t ** (axis + 1) * (axis < 3) for axis in range(dimension)) for t in places]


class Space:
    def __init__(self, model: Model, sizes: Sizes, spend: Callable[[int], None]) -> None:
        self.model, self.sizes, self.spend = model, sizes, spend
        self._fitted: dict[object, Concept | None] = {}

    @cached_property
    def drawn(self) -> list[Point]:
        """The points that the model itself offers."""
        draw, random = self.model.concepts.draw_point, Random(0)
        assert draw is not None
        budget.METER.allow(budget.CASE)
        count = POINTS_DRAWN if self.model.concepts.python or "X" not in self.model.concepts.infinite else 1
        return list(dict.fromkeys(draw(random.randint, self.sizes) for _ in range(count)))

    @cached_property
    def dimension(self) -> int:
        return len(self.drawn[0])

    @cached_property
    def frames(self) -> list[Frame]:
        """In real space: round the origin, away from it, and inside the unit cube. Elsewhere, each axis has only the
        values that the model draws, and the centre is in the middle of those or at one end.
        """
        if not self.model.concepts.python and "X" in self.model.concepts.infinite:
            return [partial(_stepped, *frame) for frame in ((0, 1), (4, 1), (Fraction(1, 2), Fraction(1, 8)))]
        values = [sorted(set(axis)) for axis in zip(*self.drawn, strict=False)]
        centres = (tuple(int(len(axis) * part) for axis in values) for part in (0.5, 0, 0.999))
        return [partial(self._ranked, values, centre) for centre in dict.fromkeys(centres)]

    def _ranked(self, values: list[list[Rational]], centre: Offset, offset: Offset) -> Point | None:
        places = [(axis, start + step) for axis, start, step in zip(values, centre, offset, strict=False)]
        if not all(0 <= place < len(axis) for axis, place in places):
            return None
        return point if self.has(point := tuple(axis[place] for axis, place in places)) else None

    def placed(self, offsets: Iterable[Offset], frame: Frame) -> list[Point]:
        """Without repeats, or offsets that lead out of X."""
        return [x for x in dict.fromkeys(map(frame, offsets)) if x is not None]

    def has(self, x: Point) -> bool:
        """A user's code is given only coordinates that it has drawn itself."""
        if self.model.concepts.python and not all(map(set.__contains__, self._coordinates, x)):
            return False
        run = self._run(World(Listed(frozenset()), Distribution.uniform(self.drawn[:1])))
        with self._metered():
            return x in self.drawn or sets.holds(run, POINT, x, run.points)
        return False

    @cached_property
    def _coordinates(self) -> list[set[Rational]]:
        return [set(axis) for axis in zip(*self.drawn, strict=False)]

    def _run(self, world: World) -> Run:
        self.spend(2)
        return Run.of(self.model, Case(self.sizes, world))

    @cached_property
    def targets(self) -> list[Concept]:
        """The targets that the model itself offers."""
        draw, random, found = self.model.concepts.draw_target, Random(0), []
        assert draw is not None
        with self._metered():
            for _ in range(TARGETS_DRAWN * (4 if self.model.concepts.python else 1)):
                found.append(draw(random.randint, self.sizes))
        return list(dict.fromkeys(found))

    def world(self, points: Sequence[Point], labels: Sequence[int], masses: Sequence[Fraction]) -> World | None:
        """None if no target was found that gives these labels."""
        key = (*points, *labels)
        if key not in self._fitted:
            self._fitted[key] = None
            with self._metered():
                self._fitted[key] = self._fit(dict(zip(points, labels, strict=True)))
        target = self._fitted[key]
        return World(target, Distribution(tuple(points), tuple(masses))) if target else None

    def labelled_by(self, target: Concept, points: Sequence[Point], masses: Sequence[Fraction]) -> World | None:
        with self._metered():
            return self.world(points, [int(target(x)) for x in points], masses)
        return None

    @contextmanager
    def _metered(self) -> Iterator[None]:
        """Code that runs past the limit on work gives nothing, and is paid for."""
        budget.METER.allow(budget.CASE)
        try:
            yield
        except NoValue as error:
            self.spend(budget.CASE * isinstance(error, TooLarge) * bool(self.model.concepts.python))

    def _fit(self, labels: dict[Point, int]) -> Concept | None:
        concepts, listed = self.model.concepts, Listed(frozenset(x for x in labels if labels[x]))

        def fits(g: Concept) -> bool:
            self.spend(1)
            return all(g(x) == label for x, label in labels.items())

        run = self._run(World(listed, Distribution.uniform(labels)))
        if drawn := next(filter(fits, self.targets), None):
            return drawn
        self.spend(COST_OF_A_FIT * bool(concepts.wording) + len(labels))
        if concepts.fit:
            return found if fits(found := concepts.fit(run, labels)) else None
        for g in filter(fits, islice(run.targets, MOST_LISTED)):
            if isinstance(g, concepts.concept) and sets.holds(run, CONCEPT, g, run.targets):
                return g  # type: ignore[no-any-return]
        return None


class Mistakes(Space):
    """For a finite class that the adversary chooses. A point has an axis for each hypothesis, and says which err."""

    @cached_property
    def dimension(self) -> int:
        return max(1, min(self.size - (not self.model.setting.noisy), MOST_RIVALS))

    @property
    def size(self) -> int:
        return self.sizes.get(finite.SIZE, 3 if self.model.setting.noisy else 6)

    @cached_property
    def frames(self) -> list[Frame]:
        return [lambda offset: tuple(step % 2 for step in offset)]

    @cached_property
    def targets(self) -> list[Concept]:
        return []

    def has(self, x: Point) -> bool:
        return False  # no points lie between these

    def world(self, points: Sequence[Point], labels: Sequence[int], masses: Sequence[Fraction]) -> World | None:
        atoms, noisy, size = [(i,) for i in range(len(points))], self.model.setting.noisy, self.size
        errors = [*[[0] * len(points)] * (not noisy), *zip(*points, strict=True)][:size]
        chosen = [Listed(frozenset(x for x, a, b in zip(atoms, row, labels, strict=True) if a != b)) for row in errors]
        self.spend(size // 4)
        with suppress(NoValue):
            world = finite.completed(chosen, size, Distribution(tuple(atoms), tuple(masses)))
            examples = tuple((*x, label) for x, label in zip(atoms, labels, strict=True))
            world = agnostic.world_of(world.extra, Distribution(examples, tuple(masses))) if noisy else world
            return world if self.model.setting.fits(self.sizes, world) else None
        return None


def space_of(model: Model, sizes: Sizes, spend: Callable[[int], None] = lambda work: None) -> Space | None:
    """None for a setting that leaves the adversary no choice of atoms."""
    if model.setting.any_class and not model.setting.is_uniform:
        return Mistakes(model, sizes, spend)
    return None if model.setting.draw else Space(model, sizes, spend)


def _stepped(centre: Rational, step: Rational, offset: Offset) -> Point:
    return tuple(centre + step * part for part in offset)
