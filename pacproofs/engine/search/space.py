"""Where a model's atoms can lie, and which targets label them.

A geometry is a list of offsets from a centre, in whole steps along each axis. A frame turns those into points of
the model, so one geometry serves the plane, the Boolean cube, a user's own points and a finite class alike.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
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
from pacproofs.models import Model, World
from pacproofs.models.scene import CLASS_SIZE, Concept, Listed, Sizes
from pacproofs.support import budget

Offset = tuple[int, ...]
Frame = Callable[[Offset], Point | None]  # None where the offset leads out of X

POINTS_DRAWN = 120
TARGETS_DRAWN = 12
TARGETS_DRAWN_IN_PYTHON = 48  # such a model has no other quick way to a target that fits
MOST_RIVALS = 8  # of the hypotheses of a finite class, those that get an axis
MOST_TARGETS_LISTED = 500  # in the search for one that fits
# The centre and the step of each frame in real space: round the origin, away from it, and inside the unit cube.
REAL_FRAMES = ((0, 1), (4, 1), (Fraction(1, 2), Fraction(1, 8)))


def rays(directions: Sequence[Offset], length: int = 1) -> list[Offset]:
    """Return the centre, and so many steps along each direction.

    >>> rays([(1, 0), (0, -1)], 2)
    [(0, 0), (1, 0), (2, 0), (0, -1), (0, -2)]
    """
    offsets = [(0,) * len(directions[0])]
    for direction in directions:
        offsets += [tuple(i * part for part in direction) for i in range(1, length + 1)]
    return offsets


def axes(dimension: int) -> list[Offset]:
    """Return a step each way along each axis."""
    return [tuple(sign if i == axis else 0 for i in range(dimension)) for axis in range(dimension) for sign in (1, -1)]


def block(dimension: int, side: int, spanned: int) -> list[Offset]:
    """Return a grid with `side` points along each of the first few axes."""
    spanned = min(spanned, dimension)
    padding = (0,) * (dimension - spanned)
    return [corner + padding for corner in product((0, 1, -1, 2)[:side], repeat=spanned)]


def curve(dimension: int, count: int) -> list[Offset]:
    """Return points on (t, t**2, t**3), so that none lies between others unless there is only one axis."""
    places = [(i + 1) // 2 * (-1) ** i for i in range(count)]  # 0, -1, 1, -2, 2, ...
    return [tuple(t ** (axis + 1) if axis < 3 else 0 for axis in range(dimension)) for t in places]


class Space:
    """The points and the targets of one model at given sizes. It reports the work that it does to `spend`."""

    def __init__(self, model: Model, sizes: Sizes, spend: Callable[[int], None]) -> None:
        self.model = model
        self.sizes = sizes
        self.spend = spend
        self._fitted: dict[object, Concept | None] = {}

    @cached_property
    def drawn(self) -> list[Point]:
        """The points that the model itself offers."""
        draw_point, random = self.model.domain.draw_point, Random(0)
        assert draw_point is not None
        budget.METER.allow(budget.CASE)
        count = 1 if self.model.domain.is_real_space else POINTS_DRAWN
        return list(dict.fromkeys(draw_point(random.randint, self.sizes) for _ in range(count)))

    @cached_property
    def targets(self) -> list[Concept]:
        """The targets that the model itself offers."""
        draw_target, random = self.model.concepts.draw_target, Random(0)
        assert draw_target is not None
        targets = []
        with self._metered():
            for _ in range(TARGETS_DRAWN_IN_PYTHON if self.model.concepts.has_user_code else TARGETS_DRAWN):
                targets.append(draw_target(random.randint, self.sizes))
        return list(dict.fromkeys(targets))

    @cached_property
    def dimension(self) -> int:
        return len(self.drawn[0])

    @cached_property
    def _coordinates(self) -> list[set[Rational]]:
        """For each axis, the values that the drawn points have on it."""
        return [set(axis) for axis in zip(*self.drawn, strict=False)]

    @cached_property
    def frames(self) -> list[Frame]:
        """Outside real space, an axis has only the values that were drawn, with the centre amid them or at an end."""
        if self.model.domain.is_real_space:
            return [partial(_in_real_space, centre, step) for centre, step in REAL_FRAMES]
        values = [sorted(axis) for axis in self._coordinates]
        centres = [tuple(int(len(axis) * part) for axis in values) for part in (0.5, 0, 0.999)]
        return [partial(self._by_rank, values, centre) for centre in dict.fromkeys(centres)]

    def _by_rank(self, values: list[list[Rational]], centre: Offset, offset: Offset) -> Point | None:
        coordinates = []
        for axis, start, step in zip(values, centre, offset, strict=False):
            if not 0 <= start + step < len(axis):
                return None
            coordinates.append(axis[start + step])
        point = tuple(coordinates)
        return point if self.has(point) else None

    def placed(self, offsets: Iterable[Offset], frame: Frame) -> list[Point]:
        """Return the points at these offsets, without repeats or those that lie outside X."""
        return [x for x in dict.fromkeys(map(frame, offsets)) if x is not None]

    def has(self, x: Point) -> bool:
        """Whether the point is known to be in X. A user's code is given only coordinates that it has drawn itself."""
        if self.model.concepts.has_user_code:
            for drawn, coordinate in zip(self._coordinates, x, strict=False):
                if coordinate not in drawn:
                    return False
        run = self._run(World(Listed(frozenset()), Distribution.uniform(self.drawn[:1])))
        with self._metered():
            return x in self.drawn or sets.holds(run, POINT, x, run.points)
        return False

    def world(self, points: Sequence[Point], labels: Sequence[int], masses: Sequence[Fraction]) -> World | None:
        """Return a world with these atoms, or None if no target was found that gives these labels."""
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

    def _fit(self, labels: dict[Point, int]) -> Concept | None:
        """Look among the targets that were drawn, and then ask the class to fit one, or else list its targets."""
        concepts = self.model.concepts

        def fits(g: Concept) -> bool:
            self.spend(1)
            return all(g(x) == label for x, label in labels.items())

        positives = Listed(frozenset(x for x, label in labels.items() if label))
        run = self._run(World(positives, Distribution.uniform(labels)))
        for g in self.targets:
            if fits(g):
                return g
        self.spend(concepts.fit_cost + len(labels))
        if concepts.fit:
            g = concepts.fit(run, labels)
            return g if fits(g) else None
        for g in islice(run.targets, MOST_TARGETS_LISTED):
            if fits(g) and isinstance(g, concepts.concept) and sets.holds(run, CONCEPT, g, run.targets):
                return g  # type: ignore[no-any-return]
        return None

    def _run(self, world: World) -> Run:
        self.spend(2)
        return Run.of(self.model, Case(self.sizes, world))

    @contextmanager
    def _metered(self) -> Iterator[None]:
        """Leave the block if something in it has no value. A user's code that ran past the limit is paid for."""
        budget.METER.allow(budget.CASE)
        try:
            yield
        except NoValue as error:
            if isinstance(error, TooLarge) and self.model.concepts.has_user_code:
                self.spend(budget.CASE)


class SpaceOfMistakes(Space):
    """For a finite class that the adversary chooses. A point has an axis for each hypothesis, and says which err."""

    @property
    def class_size(self) -> int:
        return self.sizes.get(CLASS_SIZE, 3 if self.model.setting.noisy else 6)

    @cached_property
    def dimension(self) -> int:
        rivals = self.class_size if self.model.setting.noisy else self.class_size - 1  # the target never errs
        return max(1, min(rivals, MOST_RIVALS))

    @cached_property
    def frames(self) -> list[Frame]:
        return [lambda offset: tuple(step % 2 for step in offset)]

    @cached_property
    def targets(self) -> list[Concept]:
        return []

    def has(self, x: Point) -> bool:
        return False  # no points lie between these

    def world(self, points: Sequence[Point], labels: Sequence[int], masses: Sequence[Fraction]) -> World | None:
        setting, size = self.model.setting, self.class_size
        assert setting.with_class is not None
        atoms = [(i,) for i in range(len(points))]
        mistakes = list(zip(*points, strict=True))  # of each hypothesis, on each atom
        if not setting.noisy:
            mistakes.insert(0, (0,) * len(points))
        hypotheses = [
            Listed(frozenset(x for x, errs, label in zip(atoms, row, labels, strict=True) if errs != label))
            for row in mistakes[:size]
        ]
        examples = tuple(setting.example(x, label) for x, label in zip(atoms, labels, strict=True))
        self.spend(size // 4)
        try:
            world = setting.with_class(hypotheses, Distribution(examples, tuple(masses)), size)
            return world if setting.fits(self.sizes, world) else None
        except NoValue:
            return None


def space_of(model: Model, sizes: Sizes, spend: Callable[[int], None] = lambda work: None) -> Space | None:
    """Return None for a setting that leaves the adversary no choice of atoms."""
    if model.setting.any_class and not model.setting.is_uniform:
        return SpaceOfMistakes(model, sizes, spend)
    return None if model.setting.draw else Space(model, sizes, spend)


def _in_real_space(centre: Rational, step: Rational, offset: Offset) -> Point:
    return tuple(centre + step * part for part in offset)
