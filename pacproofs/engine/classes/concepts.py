"""The members of a class that is given by formulas: their labels, fits and labellings.

Z3 proposes parameters, and is loaded only then. Each is evaluated exactly before it is believed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from pacproofs.core.exact import reals
from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.formulas import Formulas
from pacproofs.engine.evaluate.case import Run
from pacproofs.engine.evaluate.compiler import Code, Compiler
from pacproofs.engine.evaluate.sets import Part
from pacproofs.errors import TooLarge, Undefined
from pacproofs.models.concept_class import Ends
from pacproofs.models.scene import Collection, Concept, Pick, Scene, Sizes, World
from pacproofs.support import budget

if TYPE_CHECKING:
    from pacproofs.engine.classes.vc.search import ShatterSearch

LARGEST_DRAWN = 3  # drawn coordinates and parameters are whole numbers up to about this size
LABELLING_COST = 60  # in turns of a loop, for one that Z3 finds
MOST_COVERED = 6  # members whose cells are listed


@dataclass(frozen=True)
class Member:
    """Each class has a subclass of its own."""

    parameters: tuple[Fraction, ...]
    of: ClassVar["FormulaClass"]

    def __call__(self, x: Point) -> bool:
        return self.of.holds(self.parameters, x)

    def __str__(self) -> str:
        pairs = zip(self.of.names, self.parameters, strict=True)
        return f"the member with {', '.join(f'{name} = {exact_text(value)}' for name, value in pairs)}"


def truth(code: Code, values: Mapping[str, Any], world: World | None = None, payer: Scene | None = None) -> bool:
    """Evaluate a formula at these values, at whatever precision settles it."""

    def attempt(bits: int) -> bool:
        fuel = payer.fuel if payer else budget.EXACT
        run = Run(None, {}, bits=bits, fuel=fuel, _world=world, bound=dict(values))
        try:
            return bool(code(run))
        finally:
            if payer:
                payer.spend(fuel - run.fuel)

    return reals.refine(attempt)


class FormulaClass:
    """Its methods are the parts of a `ConceptClass`."""

    def __init__(self, formulas: Formulas, dimension: int) -> None:
        self.formulas, self.dimension = formulas, dimension
        self.names = [var.name for var in formulas.parameters]
        self.member: type[Member] = type("Member", (Member,), {"of": self})
        self._limits = Compiler().code(formulas.limits)
        self._holds = Compiler().code(formulas.holds)
        self.holds = lru_cache(1 << 16)(self._holds_at)
        self._members = lru_cache(1 << 10)(self._solve)
        self._ends: Ends | None = None
        self._most_labellings: dict[int, int] = {}

    def _holds_at(self, parameters: Sequence[Fraction], x: Point) -> bool:
        return truth(self._holds, {"x": x, **dict(zip(self.names, parameters, strict=True))})

    def allows(self, parameters: Sequence[Fraction]) -> bool:
        if len(parameters) != len(self.names):
            return False
        return truth(self._limits, dict(zip(self.names, parameters, strict=True)))

    def _solve(self, points: tuple[Point, ...], wanted: tuple[tuple[Point, int], ...], most: int) -> list[Member]:
        """Find a member for each way to label the points that gives the wanted labels, up to so many."""
        from pacproofs.engine.classes.fitting import labellings

        solutions = sorted(labellings(self.formulas, points, dict(wanted), most), key=lambda solution: solution.truths)
        for parameters, labels in solutions:
            if not self.allows(parameters) or tuple(self.holds(parameters, x) for x in points) != labels:
                raise TooLarge("no exact parameters were found for a way in which the class may label these points")
        return [self.member(parameters) for parameters, _ in solutions]

    def member_with(self, labels: Mapping[Point, int]) -> Member:
        members = self._members(tuple(labels), tuple(labels.items()), 1)
        if not members:
            raise Undefined("no member of the class fits the labels")
        return members[0]

    def fit(self, scene: Scene, labels: Mapping[Point, int]) -> Concept:
        return self.member_with(labels)

    def charged_fit(self, scene: Scene, labels: Mapping[Point, int]) -> Concept:
        scene.spend(LABELLING_COST)
        return self.member_with(labels)

    def on_atoms(self, scene: Scene) -> list[Member]:
        """List one member for each way in which the class labels the atoms."""
        assert isinstance(scene, Run)
        if self not in scene.cache:
            most = 1 << max(0, scene.fuel // LABELLING_COST).bit_length()  # more than can be paid for
            members = self._members(tuple(sorted(scene.world.distribution.points)), (), most)
            scene.spend(min(scene.fuel, LABELLING_COST * len(members)))
            if len(members) == most:
                raise TooLarge("the class labels these points in too many ways")
            scene.cache[self] = members
        listed: list[Member] = scene.cache[self]
        return listed

    def points(self, scene: Scene) -> Collection:
        return Collection(
            lambda: scene.world.distribution.points, contains=lambda x: len(x) == self.dimension, complete=False
        )

    def hypotheses(self, scene: Scene) -> Collection:
        def contains(g: Concept) -> bool:
            if isinstance(g, self.member):
                return self.allows(g.parameters)
            try:
                self.member_with({x: int(g(x)) for x in scene.world.distribution.points})
            except Undefined:
                return False
            assert isinstance(scene, Run)
            scene.guess("a concept that has no parameters cannot be looked for in the class")
            return True

        return Part(lambda: self.on_atoms(scene), None, contains, False)

    def parameter(self, index: int, scene: Scene, g: Concept) -> Fraction:
        if not isinstance(g, self.member):
            raise TooLarge("it asks for a parameter of a concept that was not given by its parameters")
        return g.parameters[index]

    def cover(self, scene: Scene, concepts: Sequence[Concept]) -> list[Point] | None:
        from pacproofs.engine.classes.fitting import cells

        members = [g for g in concepts if isinstance(g, self.member)]
        if len(members) < len(concepts) or len(members) > MOST_COVERED:
            return None
        solutions = cells(self.formulas, self.dimension, [g.parameters for g in members])
        scene.spend(LABELLING_COST * len(solutions))
        if any(tuple(g(x) for g in members) != labels for x, labels in solutions):
            return None
        return [x for x, _ in solutions]

    def search(self) -> "ShatterSearch":
        """Start a search for shattered sets, which has a limit on work of its own."""
        from pacproofs.engine.classes.vc.search import ShatterSearch

        return ShatterSearch(self.formulas, self.dimension, self.holds, self.allows)

    def vc(self, scene: Scene) -> Ends:
        from pacproofs.engine.classes.vc.ends import find_ends

        assert isinstance(scene, Run)
        if self._ends is None:
            self._ends = find_ends(self.search(), scene.of_model)
        return self._ends

    def most_labellings(self, scene: Scene, count: int) -> int:
        scene.spend(count**2)
        if count not in self._most_labellings:
            from pacproofs.engine.classes.vc.counting import of_half_spaces

            self._most_labellings[count] = of_half_spaces(self.formulas, count) or self.search().most_labellings(count)
        return self._most_labellings[count]

    def moment_curve(self, count: int) -> list[Point]:
        return [tuple(t ** (axis + 1) for axis in range(self.dimension)) for t in range(count)]

    def draw_point(self, pick: Pick, sizes: Sizes) -> Point:
        radius = pick(1, LARGEST_DRAWN)
        return tuple(pick(-radius, radius) for _ in range(self.dimension))

    def draw_target(self, pick: Pick, sizes: Sizes) -> Concept:
        """Draw a few members, and take the one that holds nearest to some share of the points."""
        positives = 12 - 3 * pick(0, 4)  # of the probes
        random = Random(0)
        probes = [self.draw_point(random.randint, sizes) for _ in range(12)]
        random.seed(pick(0, 999))
        drawn = [
            tuple(Fraction(random.randint(-LARGEST_DRAWN, LARGEST_DRAWN + 1)) for _ in self.names) for _ in range(12)
        ]
        allowed = [self.member(parameters) for parameters in drawn if self.allows(parameters)]
        if allowed:
            return min(allowed, key=lambda g: abs(sum(map(g, probes)) - positives))
        try:
            return self.member_with({})
        except Undefined:
            raise TooLarge("no parameters meet the limits of the class") from None
