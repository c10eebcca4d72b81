"""Samples with wrong labels. Each is a world of the model `agnostic`, whose H is the class on a few points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.shatter import Labels, labellings
from pacproofs.errors import InputError
from pacproofs.grading.kinds.samples.draws import (
    MANY,
    draw_target,
    few_points,
    neighbours,
    patterned,
    singled_out,
    stand_ins,
    tight_gaps,
    wide_points,
)
from pacproofs.grading.kinds.samples.frames import HOME, Frame
from pacproofs.grading.kinds.samples.own import OwnSample, SampleTable
from pacproofs.grading.kinds.samples.queries import queries
from pacproofs.grading.kinds.samples.space import Space
from pacproofs.grading.kinds.samples.trial import Placement, Trial
from pacproofs.models import MODELS, Model
from pacproofs.models.scene import CLASS_SIZE, Listed, Sizes

AGNOSTIC = MODELS["agnostic"]
LABEL = AGNOSTIC.concepts.concept()  # its one target, which reads the label off an example

GROUNDS, GROUNDS_AT_HOME = 12, 8
WIDE_GROUNDS, UNEVEN, STARS = 3, 30, 2
REPEATS = (2, 3, 4)
LONG_AND_RANDOM, LONG_AND_RANDOM_IF_COSTLY = 90, 10
MOST_CHEAP_PARAMETERS = 3  # brute force tries every point for each parameter
MOST_OWN_POINTS, UNSEEN = 12, 1
LENGTHS, LENGTHS_WHEN_MOVED = (1, 2, 3, 4, 5, 6, 8, 10, 14, 24), (1, 3, 5, 14)
PROBED_EVERY = 10  # it takes a solver to look for a hypothesis in the class, on points that are not the ground's

Example = Point  # with its label at the end


@dataclass(frozen=True, eq=False)
class Ground:
    """Points from which several samples are drawn, since it takes work to list how the class labels them."""

    model: Model
    sizes: Sizes
    points: tuple[Point, ...]
    placement: Placement
    probes: tuple[Point, ...]  # other points, which tell a member of the class from what only remembers these

    @cached_property
    def places(self) -> dict[Point, int]:
        return {x: place for place, x in enumerate(self.points)}

    @cached_property
    def rows(self) -> list[Labels]:
        return labellings(self.model, self.sizes, self.points)

    @cached_property
    def case(self) -> Case:
        members = [Listed.labelled(self.points, row) for row in self.rows]
        examples = Distribution.uniform([(*x, label) for x in self.points for label in (0, 1)])
        assert AGNOSTIC.setting.with_class is not None
        return Case({CLASS_SIZE: len(members)}, AGNOSTIC.setting.with_class(members, examples, len(members)))

    def trial(self, examples: Sequence[Example], is_probed: bool) -> "NoisyTrial":
        asked = tuple(dict.fromkeys([*self.points, *self.probes])) if is_probed else self.points
        return NoisyTrial(self.sizes, LABEL, tuple(examples), asked, self.placement, ground=self)


@dataclass(frozen=True, kw_only=True)
class NoisyTrial(Trial):
    """Each of its `points` has its label at the end, so one point can come with both.

    Its queries start with the points of its ground.
    """

    ground: Ground

    @cached_property
    def case(self) -> Case:
        return Case({**self.ground.case.values, "m": len(self.points)}, self.ground.case.world)

    def plain(self, point: Point) -> list[Any]:
        return super().plain(point[: len(self.queries[0])])

    def mistakes(self, labels: Sequence[int]) -> int:
        return sum(labels[place] != label for place, label in self._examples)

    @cached_property
    def _examples(self) -> list[tuple[int, Rational]]:
        """The place of each in the ground, and its label."""
        return [(self.ground.places[example[:-1]], example[-1]) for example in self.points]

    @cached_property
    def fewest_mistakes(self) -> int:
        return min(map(self.mistakes, self.ground.rows))


def noisy_trials(space: Space, noise: float) -> list[Trial]:
    random, trials = Random(0), list[Trial]()
    for frame, sizes in _plan(space):
        points = few_points(space, sizes, random)
        lengths = LENGTHS if frame == HOME else LENGTHS_WHEN_MOVED
        trials += _placed(space, frame, sizes, points, list(_samples(space, sizes, points, lengths, noise, random)))
    # A greedy learner goes wrong where the labels change often, on many distinct values with uneven weights.
    for _ in range(WIDE_GROUNDS):
        points = wide_points(space, space.largest, random)
        trials += _placed(space, HOME, space.largest, points, [_uneven(space, points, random) for _ in range(UNEVEN)])
    for _ in range(STARS if space.is_finite else 0):
        points = neighbours(space, space.largest, random)
        trials += _placed(space, HOME, space.largest, points, _first_set_apart(points))
    for pair in space.close_pairs():
        ground = Ground(space.model, space.largest, pair.points, pair.placement, probes=())
        trials += [ground.trial(examples, is_probed=False) for examples in _first_set_apart(pair.points)]
    for points in stand_ins(space):
        ground = Ground(space.model, space.largest, points, space.unmoved(points), probes=())
        trials.append(ground.trial([(*x, 0) for x in points], is_probed=False))
    for points, rows in [*tight_gaps(space), *_long(space, random)]:
        shuffled = [random.sample(_labelled(points, labels), len(points)) for labels in rows]
        for trial in _placed(space, HOME, space.largest, points, shuffled, probe=False):
            trials.append(replace(trial, placement=space.last(trial.placement)))
    return trials


def _long(space: Space, random: Random) -> Iterator[tuple[tuple[Point, ...], list[tuple[int, ...]]]]:
    """Give one ground of many points, with labels. On a few, a greedy learner has too little room to go wrong."""
    if space.is_finite or space.precision.solves or not space.precision.is_known:
        return  # listing the labellings of so many points might not end
    points = tuple(sorted(wide_points(space, space.largest, random, MANY)))
    rows = patterned(len(points))
    if space.distinct:  # where no repeats can give the points uneven weights
        parameters = space.model.concepts.parameters
        is_cheap = parameters is not None and parameters <= MOST_CHEAP_PARAMETERS
        for _ in range(LONG_AND_RANDOM if is_cheap else LONG_AND_RANDOM_IF_COSTLY):
            rows.append(tuple(random.randint(0, 1) for _ in points))
    yield points, rows


def _labelled(points: Sequence[Point], labels: Sequence[int]) -> list[Example]:
    return [(*x, label) for x, label in zip(points, labels, strict=True)]


def _first_set_apart(points: Sequence[Point]) -> list[list[Example]]:
    return [_labelled(points, labels) for labels in singled_out(len(points))]


def _plan(space: Space) -> Iterator[tuple[Frame, Sizes]]:
    """List the frame and the sizes of each ground."""
    small = GROUNDS // 2
    for turn in range(GROUNDS if space.is_finite else GROUNDS_AT_HOME):
        if turn < small:
            yield HOME, space.every_size[turn * len(space.every_size) // small]
        else:
            yield HOME, space.largest
    for frame in space.frames:
        yield frame, space.largest


def _samples(
    space: Space, sizes: Sizes, ground: Sequence[Point], lengths: Sequence[int], noise: float, random: Random
) -> Iterator[list[Example]]:
    seen = ground[:-UNSEEN] if len(ground) > 4 else ground
    examples = [(*x, random.randint(0, 1)) for x in seen]
    yield examples  # whatever the noise, a label at random for each point
    yield [(*x, 1 - example[-1]) for x, example in zip(seen, examples, strict=True)]
    for label in (0, 1):
        yield [(*x, label) for x in ground]
    if not space.distinct:
        yield [*examples, *examples, (*seen[0], 1 - examples[0][-1])]
    for length in lengths:
        target = draw_target(space, sizes, random)
        if space.distinct or (length <= len(seen) and length % 2):
            points = random.sample(seen, min(length, len(seen)))
        else:
            points = random.choices(seen, k=length)
        yield [(*x, int(bool(target(x)) != (random.random() < noise))) for x in points]


def _uneven(space: Space, points: Sequence[Point], random: Random) -> list[Example]:
    examples = [(*x, random.randint(0, 1)) for x in points]
    if not space.distinct:
        examples = [example for example in examples for _ in range(random.choice(REPEATS))]
    return random.sample(examples, len(examples))


def _placed(
    space: Space, frame: Frame, sizes: Sizes, points: Sequence[Point], samples: list[list[Example]], probe: bool = True
) -> Iterator[Trial]:
    placed = space.place(frame, sizes, points, queries(space, sizes, points, (), Random(0)))
    if placed is None:
        return
    ground = Ground(space.model, sizes, placed.points, placed.placement, placed.queries)
    moved = dict(zip(points, placed.points, strict=True))
    for number, sample in enumerate(samples):
        examples = [(*moved[example[:-1]], example[-1]) for example in sample]
        is_its_turn = space.is_finite or number % PROBED_EVERY == 0
        trial = ground.trial(examples, is_probed=probe and is_its_turn)
        if not placed.loses_units or _beats_the_constants(trial):
            yield trial


def _beats_the_constants(trial: NoisyTrial) -> bool:
    """If not, a right learner may take 1 off the least square to leave every point out, or add 1 to the largest."""
    positives = sum(trial.labels)
    return trial.fewest_mistakes < min(positives, len(trial.points) - positives)


def own_noisy_trials(space: Space, table: SampleTable) -> list[Trial]:
    own, trials = OwnSample.read(space, table), list[Trial]()
    if len(set(own.points)) > MOST_OWN_POINTS:
        raise InputError(
            f"with noise, it may have at most {MOST_OWN_POINTS} distinct points", "leave some out", code="bad-sample"
        )
    for points, placement in own.versions():
        probes = own.safe_queries(points, queries(space, own.sizes, points, (), Random(0)))
        ground = Ground(space.model, own.sizes, tuple(dict.fromkeys(points)), placement, probes)
        examples = [(*x, label) for x, label in zip(points, table.labels, strict=True)]
        trials.append(ground.trial(examples, is_probed=True))
    return trials
