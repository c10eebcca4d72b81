"""The model that a [[class]] table gives."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from pacproofs.core.exact import reals
from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.logic.operators import SAMPLE_SIZE, THE_SAMPLE, TRUE
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.core.probability.samples import Detail
from pacproofs.engine.classes.facts import class_facts
from pacproofs.engine.classes.formulas import Formulas, read_formulas
from pacproofs.engine.classes.rote import unseen_family, unseen_label
from pacproofs.engine.classes.votes import Votes
from pacproofs.engine.evaluate import mistakes
from pacproofs.engine.evaluate.case import Run
from pacproofs.engine.evaluate.chance import reading
from pacproofs.engine.evaluate.compiler import Code, Compiler
from pacproofs.engine.evaluate.sets import Part
from pacproofs.errors import InputError, TooLarge, Undefined
from pacproofs.models import finite
from pacproofs.models.boolean import Listed
from pacproofs.models.concept_class import ConceptClass, Domain, Ends
from pacproofs.models.learner import Learner
from pacproofs.models.model import Model
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Collection, Concept, Pick, Scene, Sizes, World
from pacproofs.report import ClassWording
from pacproofs.support import budget
from pacproofs.support.files import Table, inside
from pacproofs.syntax.latex import symbol

if TYPE_CHECKING:
    from pacproofs.engine.classes.vc.search import Search

REACH = 3  # drawn coordinates and parameters are whole numbers up to this size
TURNS_FOR_A_LABELLING = 60


@dataclass(frozen=True)
class Member:
    """Each class has a subclass of its own."""

    parameters: tuple[Fraction, ...]
    of: ClassVar["_Class"]

    def __call__(self, x: Point) -> bool:
        return self.of.holds(self.parameters, x)

    def __str__(self) -> str:
        pairs = zip(self.of.names, self.parameters, strict=True)
        return f"the member with {', '.join(f'{name} = {exact_text(value)}' for name, value in pairs)}"


@dataclass(frozen=True)
class Learnt:
    """What the learner's formula says of each point, after these examples."""

    points: tuple[Point, ...]
    positives: Listed
    code: Code
    scene: Scene | None = field(default=None, compare=False)  # pays for the work

    def __call__(self, x: Point) -> bool:
        world = World(self.positives, Distribution((), ()))
        return _truth(self.code, {"x": x, "S": self.points, "m": len(self.points)}, world, self.scene)


def _truth(code: Code, values: Mapping[str, Any], world: World | None = None, scene: Scene | None = None) -> bool:
    def attempt(bits: int) -> bool:
        run = Run(None, {}, None, bits, fuel := scene.fuel if scene else budget.EXACT, world, None, dict(values))
        try:
            return bool(code(run))
        finally:
            if scene:
                scene.spend(fuel - run.fuel)

    return reals.refine(attempt)


def _after(run: Run, code: Code, x: Point, sample: tuple[Point, ...]) -> bool:
    run.spend(2)
    return _truth(code, {"x": x, "S": sample}, run.world, run)


class _Class:
    def __init__(self, formulas: Formulas, dimension: int) -> None:
        self.formulas, self.dimension = formulas, dimension
        self.names = [var.name for var in formulas.parameters]
        self.member: type[Member] = type("Member", (Member,), {"of": self})
        self._limits, self._holds = (Compiler().code(term) for term in (formulas.limits, formulas.holds))
        self.holds = lru_cache(1 << 16)(self._holds_at)
        self._labellings = lru_cache(1 << 10)(self._solve)
        self.votes = Votes(formulas.learner or TRUE, _after)
        label = unseen_label(self.votes) if formulas.learner else None
        self.families = (
            [] if label is None else [unseen_family(formulas, dimension, not label, partial(self.fit, None))]
        )
        self._ends: Ends | None = None
        self._possible: dict[int, int] = {}

    def _holds_at(self, parameters: Sequence[Fraction], x: Point) -> bool:
        return _truth(self._holds, {"x": x, **dict(zip(self.names, parameters, strict=True))})

    def allows(self, parameters: Sequence[Fraction]) -> bool:
        return len(parameters) == len(self.names) and _truth(
            self._limits, dict(zip(self.names, parameters, strict=True))
        )

    def _solve(self, points: tuple[Point, ...], wanted: tuple[tuple[Point, int], ...], most: int) -> list[Member]:
        from pacproofs.engine.classes.fitting import labellings  # which loads Z3

        found = sorted(labellings(self.formulas, points, dict(wanted), most), key=lambda pair: pair[1])
        for parameters, labels in found:
            if not self.allows(parameters) or tuple(self.holds(parameters, x) for x in points) != labels:
                raise TooLarge("no exact parameters were found for a way in which the class may label these points")
        return [self.member(parameters) for parameters, _ in found]

    def fit(self, scene: Scene | None, labels: Mapping[Point, int]) -> Concept:
        if not (found := self._labellings(tuple(labels), tuple(labels.items()), 1)):
            raise Undefined("no member of the class fits the labels")
        return found[0]

    def on_atoms(self, scene: Scene) -> list[Member]:
        """One member for each way in which the class labels the atoms."""
        assert isinstance(scene, Run)
        if self not in scene.cache:
            most = 1 << max(0, scene.fuel // TURNS_FOR_A_LABELLING).bit_length()  # more than can be paid for
            found = self._labellings(tuple(sorted(scene.world.distribution.points)), (), most)
            scene.spend(min(scene.fuel, TURNS_FOR_A_LABELLING * len(found)))
            if len(found) == most:
                raise TooLarge("the class labels these points in too many ways")
            scene.cache[self] = found
        listed: list[Member] = scene.cache[self]
        return listed

    def space(self, scene: Scene) -> Collection:
        return Collection(lambda: scene.world.distribution.points, None, lambda x: len(x) == self.dimension, False)

    def hypotheses(self, scene: Scene) -> Collection:
        def contains(g: Concept) -> bool:
            if isinstance(g, self.member):
                return self.allows(g.parameters)
            try:
                self.fit(scene, {x: int(g(x)) for x in scene.world.distribution.points})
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

        if not all(isinstance(g, self.member) for g in concepts) or len(concepts) > 6:
            return None
        members = [g for g in concepts if isinstance(g, Member)]
        found = cells(self.formulas, self.dimension, [g.parameters for g in members])
        scene.spend(TURNS_FOR_A_LABELLING * len(found))
        exact = all(tuple(g(x) for g in members) == labels for x, labels in found)
        return [x for x, _ in found] if exact else None

    def search(self) -> "Search":
        """It has a limit on work of its own."""
        from pacproofs.engine.classes.vc.search import Search

        return Search(self.formulas, self.dimension, self.holds, self.allows)

    def vc(self, scene: Scene) -> Ends:
        from pacproofs.engine.classes.vc.ends import find_ends

        assert isinstance(scene, Run) and scene.model is not None
        self._ends = self._ends or find_ends(self.search(), scene.model)
        return self._ends

    def most_labellings(self, scene: Scene, count: int) -> int:
        scene.spend(count**2)
        if count not in self._possible:
            self._possible[count] = self.search().possible(count)
        return self._possible[count]

    def draw_point(self, pick: Pick, sizes: Sizes) -> Point:
        reach = pick(1, REACH)
        return tuple(pick(-reach, reach) for _ in range(self.dimension))

    def draw_target(self, pick: Pick, sizes: Sizes) -> Concept:
        """Of a few that are drawn, the one that holds nearest to some share of the points."""
        random, share = Random(0), pick(0, 4)
        probes = [self.draw_point(random.randint, sizes) for _ in range(12)]
        random.seed(pick(0, 999))
        drawn = (tuple(Fraction(random.randint(-REACH, REACH + 1)) for _ in self.names) for _ in range(12))
        if allowed := [self.member(parameters) for parameters in drawn if self.allows(parameters)]:
            return min(allowed, key=lambda g: abs(sum(map(g, probes)) - 3 * (4 - share)))
        try:
            return self.fit(None, {})
        except Undefined:
            raise TooLarge("no parameters meet the limits of the class") from None

    def learner(self) -> Learner:
        formula = self.formulas.learner
        if formula is None:
            return Learner(
                choice=lambda scene, c, sample: finite.worst_consistent(scene, c, sample, self.on_atoms(scene)),
                stands_for="consistent learners",
                cost=lambda sizes: 20,
                failure=lambda scene, fails: finite.failure(scene, fails, self.on_atoms(scene)),
                monotone=True,
                always_use_failure=True,
                fits=True,
            )
        code, detail = Compiler().code(formula), reading(THE_SAMPLE, formula)
        level = max(detail(Run(None, {})), Detail.REPEATS if SAMPLE_SIZE in formula.free else Detail.SET)

        def learn(points: Sequence[Point], labels: Sequence[int], scene: Scene | None = None) -> Concept:
            positives = Listed(frozenset(x for x, label in zip(points, labels, strict=True) if label))
            return Learnt(tuple(points), positives, code, scene)

        return Learner(
            function=learn,
            failure=partial(mistakes.failure, statistic=self.votes.statistic) if level == Detail.SET else None,
            always_use_failure=True,
            closed_forms=bool(self.families),
            choice=lambda scene, c, sample: learn(sample, [*map(c, sample)], scene),
            detail=lambda world: level,
        )


def read_class(wording: ClassWording) -> Model:
    own = _Class(read_formulas(wording), wording.dimension)

    def parameters() -> Iterator[tuple[str, Primitive]]:
        for index, name in enumerate(own.names):
            read: Callable[..., Any] = partial(own.parameter, index)
            yield name, Primitive(("concept",), "real", read, f"{symbol(name)}(#1)", "a in H")

    concepts = ConceptClass(
        concept=own.member,
        domain=Domain(
            points=own.space, coordinates=str(wording.dimension), draw_point=own.draw_point, is_real_space=True
        ),
        hypotheses=own.hypotheses,
        vocabulary=dict(parameters()),
        infinite=frozenset({"X", "H"}),
        draw_target=own.draw_target,
        cover=own.cover,
        fit=own.fit,
        fit_cost=300,
        is_extensional=False,
        always_has_target=False,
        proves_dimension=True,
        families=own.families,
        vc=own.vc,
        most_labellings=own.most_labellings,
        wording=wording,
    )
    facts = class_facts(own.formulas, [concepts.symbols[name] for name in own.names], wording.dimension)
    return Model.of(wording.id, concepts, own.learner(), given=facts)


def read_classes(tables: Iterable[tuple[object, Table]]) -> dict[str, Model]:
    """From [[class]] tables, each with its file. Several files may repeat one."""
    found: dict[str, Model] = {}
    for place, table in tables:
        wording = ClassWording.model_validate(table.model_dump())
        with inside(f"{place}: class '{wording.id}'"):
            if wording.id not in found:
                found[wording.id] = read_class(wording)
            elif found[wording.id].concepts.wording != wording:
                raise InputError("another class has this id; rename one of them")
    return found
