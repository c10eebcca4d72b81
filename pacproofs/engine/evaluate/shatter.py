"""The ways in which a model's class H labels given points. Each answer is exact, or else TooLarge is raised."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations

from pacproofs.core.probability.distribution import Distribution, Point, point_text
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.errors import InputError, TooLarge, Undefined
from pacproofs.models import Model, World, boolean, boxes, conjunctions, decision_lists, dnf, memoriser
from pacproofs.models.boolean import Listed
from pacproofs.models.concept_class import Listing
from pacproofs.models.scene import Concept, Sizes
from pacproofs.support import budget

Labels = tuple[int, ...]

# For each of these classes, a learner that returns a member that fits whenever there is one.
FITTERS: dict[Listing, Callable[..., Concept]] = {
    boxes.boxes: boxes.tightest_box,
    conjunctions.conjunctions: conjunctions.eliminate,
    decision_lists.decision_lists: decision_lists.learn,
    dnf.cnfs: dnf.eliminate_clauses,
    boolean.all_functions: memoriser.memorise,
    memoriser.finite_sets: memoriser.memorise,
}
# Where the common part of two members is a member, points are shattered if each alone can be left out.
INTERSECTION_CLOSED = FITTERS.keys() - {decision_lists.decision_lists}
TURNS_FOR_Z3 = 60


def missed_labelling(model: Model, sizes: Sizes, points: Sequence[Point]) -> Labels | None:
    """Labels for the points that no member gives, with as few 1s as was shown to do. None if they are shattered.

    >>> from pacproofs.models import MODELS
    >>> missed_labelling(MODELS["boxes"], {"d": 1}, [(0,), (1,), (2,)])
    (1, 0, 1)
    """
    return _asked(model, sizes, points).missed()


def labellings(model: Model, sizes: Sizes, points: Sequence[Point]) -> list[Labels]:
    """Every way in which a member labels the points."""
    return _asked(model, sizes, points).labellings()


def _asked(model: Model, sizes: Sizes, points: Sequence[Point]) -> "OnPoints":
    check_points(model, sizes, points)
    return OnPoints(Run.of(model, Case(sizes), fuel=budget.EXACT), points)


def check_points(model: Model, sizes: Sizes, points: Sequence[Point]) -> None:
    """Raises InputError unless the model has one class, at these sizes, and these are points of its space."""
    if model.setting.extra:
        raise InputError(f"the model '{model.name}' has no fixed class; use another, or a [[class]]")
    for name in model.sizes.keys() - sizes.keys():
        raise InputError(f"the model '{model.name}' needs a value for {name}; add sizes = {{ {name} = ... }}")
    contains = Run.of(model, Case(sizes), fuel=budget.EXACT).points.contains
    for x in points:
        if contains and not contains(x):
            raise InputError(
                f"{point_text(x)} is not a point of the model '{model.name}'; "
                "check the number and the values of its coordinates"
            )


class OnPoints:
    """It works on a world of just these points, and the `payer` is charged for that."""

    def __init__(self, payer: Run, points: Sequence[Point]) -> None:
        world = World(Listed(frozenset()), Distribution.uniform(dict.fromkeys(points))) if points else None
        self.model, self.points, self.payer = payer.of_model, points, payer
        self.run = Run(self.model, payer.sizes, None, payer.bits, payer.fuel, world)
        self._listed: set[Labels] | None = None

    @contextmanager
    def paid(self) -> Iterator[None]:
        self.run.fuel = before = self.payer.fuel
        try:
            yield
        finally:
            self.payer.spend(min(self.payer.fuel, before - self.run.fuel))

    def missed(self, most_zeros: int | None = None) -> Labels | None:
        """The first labelling that no member gives, by its number of 1s."""
        count, doubt = len(self.points), None
        with self.paid():
            for zeros in range(count if most_zeros is None else most_zeros, -1, -1):
                for places in combinations(range(count), zeros):
                    self.run.spend()
                    try:
                        if not self.gives(labels := tuple(int(i not in places) for i in range(count))):
                            return labels
                    except TooLarge as error:
                        doubt = error
        if doubt:
            raise doubt
        return None

    def is_shattered(self, or_fail: bool = False) -> bool:
        """Unless `or_fail`, it is false wherever that was not shown."""
        try:
            return self.missed(1 if self.model.concepts.hypotheses in INTERSECTION_CLOSED else None) is None
        except TooLarge:
            if or_fail or not self.payer.fuel:
                raise
            return False

    def labellings(self) -> list[Labels]:
        found = list[Labels]([()])
        with self.paid():
            if self.model.concepts.wording and self.points:  # which lists one member for each way
                return sorted(self.listed())
            for _ in self.points:
                found = [longer for labels in found for label in (0, 1) if self.gives(longer := (*labels, label))]
        return found

    def of(self, g: Concept, count: int) -> Labels:
        self.run.spend(count)
        return tuple(int(bool(g(x))) for x in self.points[:count])

    def listed(self) -> set[Labels]:
        if self._listed is None:
            self._listed = {self.of(g, len(self.points)) for g in self.run.hypotheses}
        return self._listed

    def gives(self, labels: Labels) -> bool:
        """Whether some member gives the first points these labels."""
        concepts, count = self.model.concepts, len(labels)
        wanted = dict(zip(self.points, labels, strict=False))
        if tuple(wanted[x] for x in self.points[:count]) != labels:
            return False  # a point is repeated
        fitter = FITTERS.get(concepts.hypotheses)
        try:
            if fitter:
                self.run.spend(self.model.learner.cost(self.run.sizes) * (1 + count // 4))
                return self.of(fitter([*wanted], [*wanted.values()], **self.run.sizes), count) == labels
            if concepts.wording and concepts.fit:
                self.run.spend(TURNS_FOR_Z3)
                return self.of(concepts.fit(self.run, wanted), count) == labels
        except Undefined:
            return False
        if any(row[:count] == labels for row in self.listed()) or self.is_learnt(wanted):
            return True
        if not self.run.hypotheses.complete:
            raise TooLarge("the model's Python lists only a part of its class, and none of that part fits")
        return False

    def is_learnt(self, wanted: dict[Point, int]) -> bool:
        """A user's learner may find a member that their listing lacks."""
        hypotheses = self.run.hypotheses
        if self.model.learn and hypotheses.contains and not hypotheses.complete:
            with suppress(InputError, Undefined):  # it was written for labels that some member gives
                g = self.run.learned(Listed(frozenset(x for x in wanted if wanted[x])), tuple(wanted))
                return hypotheses.contains(g) and all(bool(g(x)) == bool(label) for x, label in wanted.items())
        return False
