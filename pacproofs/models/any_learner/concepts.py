"""Every function on a finite domain, a uniform distribution, and an arbitrary deterministic learner.

A learner is nothing but its answers: a label for each labelled sequence of examples and each point.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, get_args

from pacproofs.core.probability.distribution import Distribution, Point, point_text
from pacproofs.core.probability.samples import Detail
from pacproofs.errors import TooLarge
from pacproofs.models.boolean import functions
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import DOMAIN_SIZE, Collection, Concept, Listed, Pick, Scene, Sizes, World

MOST_QUESTIONS_TO_LEARNER = 10
LARGEST_DOMAIN = 2000

Examples = tuple[tuple[Point, bool], ...]
Habit = Literal["memorise", "memorise with default 1", "copy the nearest", "say 0", "say 1", "contradict"]


def _nearest(seen: dict[Point, bool], x: Point) -> bool:
    if not seen:
        return False
    return seen[min(seen, key=lambda y: (abs(y[0] - x[0]), y))]


HABITS: dict[str, Callable[[dict[Point, bool], Point], bool]] = {
    "memorise": lambda seen, x: seen.get(x, False),
    "memorise with default 1": lambda seen, x: seen.get(x, True),
    "copy the nearest": _nearest,
    "say 0": lambda seen, x: False,
    "say 1": lambda seen, x: True,
    "contradict": lambda seen, x: not seen.get(x, False),
}


@dataclass(frozen=True)
class Answers:
    """Follows a habit, but for the questions on which it gives the opposite answer."""

    habit: Habit = "memorise"
    exceptions: list[tuple[Examples, Point]] = field(default_factory=list)

    def answer(self, examples: Examples, x: Point) -> bool:
        usual = HABITS[self.habit](dict(examples), x)
        return not usual if (examples, x) in self.exceptions else usual


class _Scripted(Answers):
    """Decides, as each new question comes, whether it is an exception."""

    script: list[bool]
    asked: list[tuple[Examples, Point]]

    def __init__(self, script: list[bool]) -> None:
        super().__init__()
        self.script, self.asked = script, []

    def answer(self, examples: Examples, x: Point) -> bool:
        if (examples, x) not in self.asked:
            if len(self.asked) == MOST_QUESTIONS_TO_LEARNER:
                raise TooLarge("there are too many learners to try them all")
            if len(self.asked) == len(self.script):
                self.script.append(False)
            if self.script[len(self.asked)]:
                self.exceptions.append((examples, x))
            self.asked.append((examples, x))
        return super().answer(examples, x)


def every_learner() -> Iterator[Answers]:
    """List one learner for each way to answer the questions that the caller asks before it takes the next.

    Two learners that agree on those questions cannot be told apart, so this covers them all.
    """
    script: list[bool] = []
    while True:
        yield _Scripted(script)
        while script and script[-1]:  # count up in binary
            script.pop()
        if not script:
            return
        script[-1] = True


@dataclass(frozen=True)
class Guess:
    """What a learner returns on some examples. It is asked about a point only when that matters."""

    examples: Examples
    learner: Answers = field(compare=False)

    def __call__(self, x: Point) -> bool:
        return self.learner.answer(self.examples, x)

    def __str__(self) -> str:
        return f"the learner's guess after {_examples_text(self.examples)}"


def _examples_text(examples: Examples) -> str:
    return "[" + ", ".join(f"{point_text(x)} labelled {int(label)}" for x, label in examples) + "]"


def domain(size: int) -> Iterator[Point]:
    if size > LARGEST_DOMAIN:
        raise TooLarge(f"a domain of more than {LARGEST_DOMAIN} points is never listed")
    return ((i,) for i in range(size))


def points(scene: Scene) -> Collection:
    size = scene[DOMAIN_SIZE]
    return Collection(lambda: domain(size), lambda: size, lambda x: len(x) == 1 and x[0] in range(size))


def hypotheses(scene: Scene) -> Collection:
    return functions(scene, points(scene))


def flip(scene: Scene, g: Concept, x: Point) -> Listed:
    return Listed(frozenset(y for y in points(scene) if g(y) != (y == x)))


def draw_world(pick: Pick, sizes: Sizes, masses: Sequence[Fraction]) -> World:
    listed = list(domain(sizes[DOMAIN_SIZE]))
    learner = Answers(get_args(Habit)[pick(0, len(HABITS) - 1)])
    return World(Listed(frozenset(x for x in listed if pick(0, 1))), Distribution.uniform(listed), learner)


def describe(world: World) -> list[str]:
    return [f"the learner's habit: {world.extra.habit}"] + [
        f"but after {_examples_text(examples)} it gives the other label to {point_text(x)}"
        for examples, x in world.extra.exceptions
    ]


def guess(scene: Scene, target: Concept, sample: Sequence[Point]) -> Guess:
    return Guess(tuple((x, target(x)) for x in sample), scene.world.extra)


def detail(world: World) -> Detail:
    return Detail.ORDER if isinstance(world.extra, _Scripted) or world.extra.exceptions else Detail.SET


def is_uniform(sizes: Sizes, world: World) -> bool:
    return world.distribution == Distribution.uniform(domain(sizes[DOMAIN_SIZE]))


VOCABULARY = {"flip": Primitive(("concept", "point"), "concept", flip, r"{#1}^{\oplus #2}")}
