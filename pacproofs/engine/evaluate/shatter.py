"""The ways in which a model's class H labels given points. Each answer is exact, or else TooLarge is raised."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import combinations

from pacproofs.core.probability.distribution import Distribution, Point, point_text
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.errors import InputError, TooLarge, Undefined
from pacproofs.models import Model, World
from pacproofs.models.scene import Concept, Listed, Sizes
from pacproofs.support import budget

Labels = tuple[int, ...]


def missed_labelling(model: Model, sizes: Sizes, points: Sequence[Point]) -> Labels | None:
    """Return labels that no member gives the points, with as few 1s as was shown to do. None if they are shattered.

    >>> from pacproofs.models import MODELS
    >>> missed_labelling(MODELS["boxes"], {"d": 1}, [(0,), (1,), (2,)])
    (1, 0, 1)
    """
    return _asked(model, sizes, points).missed()


def labellings(model: Model, sizes: Sizes, points: Sequence[Point]) -> list[Labels]:
    """List every way in which a member labels the points."""
    return _asked(model, sizes, points).labellings()


def _asked(model: Model, sizes: Sizes, points: Sequence[Point]) -> "OnPoints":
    check_points(model, sizes, points)
    return OnPoints(Run.of(model, Case(sizes), fuel=budget.EXACT), points)


def check_points(model: Model, sizes: Sizes, points: Sequence[Point]) -> None:
    """Raise InputError unless the model has one class, at these sizes, and these are points of its space."""
    if not model.has_one_class:
        raise InputError(
            f"the model '{model.name}' has no fixed class",
            "use another, or a [[class]]",
            code="no-fixed-class",
            name=model.name,
        )
    if missing := [name for name in model.sizes if name not in sizes]:
        raise InputError(
            f"the model '{model.name}' needs a value for {missing[0]}",
            f"add sizes = {{ {missing[0]} = ... }}",
            code="missing-value",
            name=missing[0],
        )
    run = Run.of(model, Case(sizes), fuel=budget.EXACT)
    for x in points:
        check_point(run, x)


def check_point(run: Run, x: Point) -> None:
    """Raise InputError if the model says that this is not one of its points."""
    contains = run.points.contains
    if contains and not contains(x):
        raise InputError(
            f"{point_text(x)} is not a point of the model '{run.of_model.name}'",
            "check the number and the values of its coordinates",
            code="not-a-point",
            point=x,
        )


class OnPoints:
    """The class H on some points. It works in a world of just those, and the `payer` is charged for the work.

    Every question comes down to `gives`, which asks the class for a fit, or else looks through its listing.
    """

    def __init__(self, payer: Run, points: Sequence[Point]) -> None:
        world = World(Listed(frozenset()), Distribution.uniform(dict.fromkeys(points))) if points else None
        self.model, self.points, self.payer = payer.of_model, points, payer
        self.run = Run(self.model, payer.sizes, None, payer.bits, payer.fuel, world)

    @contextmanager
    def _paid(self) -> Iterator[None]:
        self.run.fuel = before = self.payer.fuel
        try:
            yield
        finally:
            self.payer.spend(min(self.payer.fuel, before - self.run.fuel))

    def missed(self, most_zeros: int | None = None) -> Labels | None:
        """Return a labelling that no member gives, with the fewest 1s. None if there is none with so few 0s."""
        count = len(self.points)
        if most_zeros is None:
            most_zeros = count
        unsettled = None
        with self._paid():
            for zeros in range(most_zeros, -1, -1):
                for places in combinations(range(count), zeros):
                    self.run.spend()
                    labels = tuple(int(i not in places) for i in range(count))
                    try:
                        if not self.gives(labels):
                            return labels
                    except TooLarge as error:
                        unsettled = error  # a later labelling may still be shown to be missed
        if unsettled:
            raise unsettled
        return None

    def is_shattered(self) -> bool:
        # Where the common part of two members is a member, points are shattered if each alone can be left out.
        most_zeros = 1 if self.model.concepts.is_intersection_closed else None
        return self.missed(most_zeros) is None

    def labellings(self) -> list[Labels]:
        """List every way in which a member labels the points, in order."""
        with self._paid():
            if self.model.concepts.lists_each_labelling and self.points:
                return sorted(self._listed)
            prefixes: list[Labels] = [()]
            for _ in self.points:
                longer = [(*labels, label) for labels in prefixes for label in (0, 1)]
                prefixes = [labels for labels in longer if self.gives(labels)]
            return prefixes

    def gives(self, labels: Labels) -> bool:
        """Say whether some member gives the first points these labels."""
        count = len(labels)
        wanted = dict(zip(self.points, labels, strict=False))
        if tuple(wanted[x] for x in self.points[:count]) != labels:
            return False  # a point is repeated, with both labels
        if fit := self.model.concepts.fit_hypothesis:
            try:
                return self._labels_of(fit(self.run, wanted), count) == labels
            except Undefined:
                return False
        if any(row[:count] == labels for row in self._listed) or self._is_learnt(wanted):
            return True
        if not self.run.hypotheses.complete:
            raise TooLarge("the model's Python lists only a part of its class, and none of that part fits")
        return False

    def _labels_of(self, g: Concept, count: int) -> Labels:
        self.run.spend(count)
        return tuple(int(bool(g(x))) for x in self.points[:count])

    @cached_property
    def _listed(self) -> set[Labels]:
        return {self._labels_of(g, len(self.points)) for g in self.run.hypotheses}

    def _is_learnt(self, wanted: dict[Point, int]) -> bool:
        """Say whether a user's learner finds a member with these labels, which their listing may lack."""
        hypotheses = self.run.hypotheses
        if self.model.learn and hypotheses.contains and not hypotheses.complete:
            with suppress(InputError, Undefined):  # it was written for labels that some member gives
                g = self.run.learned(Listed.labelled(wanted, wanted.values()), tuple(wanted))
                return hypotheses.contains(g) and all(bool(g(x)) == bool(label) for x, label in wanted.items())
        return False
