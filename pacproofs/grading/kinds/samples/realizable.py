"""Samples that some target fits."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, product
from random import Random
from typing import NamedTuple

from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.errors import InputError, NoValue
from pacproofs.grading.kinds.samples.draws import (
    draw_points,
    draw_target,
    neighbours,
    singled_out,
    stand_ins,
    tight_gaps,
    wide_points,
)
from pacproofs.grading.kinds.samples.frames import HOME, Frame
from pacproofs.grading.kinds.samples.own import OwnSample, SampleTable
from pacproofs.grading.kinds.samples.queries import queries
from pacproofs.grading.kinds.samples.space import ROUNDING, Space
from pacproofs.grading.kinds.samples.targets import fitted, nearly_fitted
from pacproofs.grading.kinds.samples.trial import Trial
from pacproofs.models.scene import Concept, Sizes
from pacproofs.support import budget

ROUNDS = 30
LONG, LONG_AND_DISTINCT = 300, 120
MOST_TABLE, MOST_LISTED = 16, 2000
WHOLE, PARTS = 30, 100
WIDE, STARS, EDGED = 12, 3, 3
FURTHEST_EDGE = 8
LAST_DIGITS = Fraction(1, 2**36)


class Drawn(NamedTuple):
    """A sample on the model's own small numbers, before it is put in a frame."""

    sizes: Sizes
    target: Concept
    points: tuple[Point, ...]
    labels: list[int]
    queries: list[Point]


def realizable_trials(space: Space) -> list[Trial]:
    random = Random(0)
    tables = [trial for sizes in space.every_size for trial in _whole_tables(space, sizes, random)]
    samples = [*_rounds(space, random), *_wide(space, random)]
    if space.is_finite:
        samples += _stars(space, random)
    framed = [(sample, HOME) for sample in samples]
    if space.is_finite:
        return tables + _trials(space, framed)
    edged = list(_edged(space, space.precision.hair, random))
    framed += zip(samples, cycle(space.frames))
    framed += product(edged, [HOME, *space.frames])
    trials = _trials(space, framed)
    for pair, labels in product(space.close_pairs(), singled_out(2)):
        if target := nearly_fitted(space.model, space.largest, pair.points, labels):
            trials.append(Trial(space.largest, target, pair.points, pair.queries, pair.placement))
    if not space.precision.multiplies:
        # A margin in proportion to a coordinate shows only in its last digits. So does a float of 32 bits.
        finest = _trials(space, [(sample, HOME) for sample in _edged(space, LAST_DIGITS, random)])
        trials += [replace(trial, placement=replace(trial.placement, doubt=ROUNDING)) for trial in finest]
    for trial in _trials(space, [(sample, HOME) for sample in _gapped(space, random)]):
        trials.append(replace(trial, placement=space.last(trial.placement)))
    for points in stand_ins(space):
        if target := nearly_fitted(space.model, space.largest, points, [0] * len(points)):
            trials.append(Trial(space.largest, target, points, points, space.unmoved(points)))
    return trials


def _trials(space: Space, framed: Sequence[tuple[Drawn, Frame]]) -> list[Trial]:
    return [trial for sample, frame in framed if (trial := _trial(space, sample, frame))]


def _trial(space: Space, sample: Drawn, frame: Frame) -> Trial | None:
    placed = space.place(frame, sample.sizes, sample.points, sample.queries)
    if placed is None:
        return None
    target = sample.target
    if placed.points != sample.points:
        target = nearly_fitted(space.model, sample.sizes, placed.points, sample.labels) or target
    trial = Trial(sample.sizes, target, placed.points, placed.queries, placed.placement)
    if placed.loses_units and len(set(trial.labels)) == 1:
        return None  # a right learner may take 1 off the least square, to leave every point out
    return trial


def _drawn(
    space: Space, sizes: Sizes, target: Concept, points: Sequence[Point], others: Sequence[Point], random: Random
) -> Drawn:
    label_of = {x: int(target(x)) for x in points}
    positives = [x for x in label_of if label_of[x]]
    asked = queries(space, sizes, positives or points, others, random)
    return Drawn(sizes, target, tuple(points), [label_of[x] for x in points], asked)


def _whole_tables(space: Space, sizes: Sizes, random: Random) -> Iterator[Trial]:
    """Targets taken evenly from a small class, since drawn ones are simpler: whole truth tables, and parts of them."""
    targets = Run.of(space.model, Case(sizes), fuel=budget.EXACT).targets
    if not space.is_finite or not targets.complete or not targets.size:
        return
    points = tuple(space.points(sizes))
    if len(points) > MOST_TABLE:
        return
    count = targets.size()
    if not isinstance(count, int) or count > MOST_LISTED:
        return
    listed = list(targets)
    for target in listed if count <= WHOLE else (random.choice(listed) for _ in range(WHOLE)):
        yield Trial(sizes, target, points, points)
    # Where the class is rich, but far from all functions, a learner has most room to stray from it.
    for _ in range(PARTS if 3 * WHOLE < count < 2 ** (len(points) - 1) else 0):
        kept = random.randint(3, 8)
        target = random.choice(listed)
        part = tuple(x for x in points if random.randrange(9) < kept)
        yield Trial(sizes, target, part or points, points)


def _rounds(space: Space, random: Random) -> Iterator[Drawn]:
    """For each of several targets, draw samples of several shapes."""
    for turn in range(ROUNDS):
        if turn < 2 * len(space.every_size):
            sizes = space.every_size[turn % len(space.every_size)]
        else:
            sizes = {**space.largest, **_last_varied(space.largest, turn)}
        target = draw_target(space, sizes, random)
        drawn = draw_points(space, sizes, random)
        shapes = list(_shapes(target, drawn, random, turn))
        if space.distinct:
            shapes = [tuple(dict.fromkeys(points)) for points in shapes]
            if turn % 15 == 0 and not space.is_finite:
                shapes.append(_long_and_distinct(target, drawn, turn))
        for points in dict.fromkeys(shapes):
            if points:
                yield _drawn(space, sizes, target, points, drawn[:8], random)


def _last_varied(largest: Sizes, turn: int) -> dict[str, int]:
    """Vary all sizes but the first. One such as k constrains a learner most when it is small and n is large."""
    return {name: 1 + turn % top for name, top in list(largest.items())[1:]}


def _shapes(target: Concept, drawn: list[Point], random: Random, turn: int) -> Iterator[tuple[Point, ...]]:
    positives, negatives = ([x for x in drawn if target(x) == wanted] for wanted in (True, False))
    yield tuple(drawn[:1])
    yield tuple(negatives[: 1 + turn % 3])
    yield tuple(positives[: 1 + turn % 4])
    mixed = [*positives[: 1 + turn % 3], *negatives[: 1 + turn % 2]]
    yield tuple(mixed if turn % 2 else mixed[::-1])
    yield tuple(drawn[: 4 + turn % 6])
    yield tuple(dict.fromkeys(drawn))
    if turn % 5 == 0:
        yield tuple(x for x in drawn[:3] for _ in range(2))
        # What matters comes once, at the end or the start of a long run of repeats.
        filler = [random.choice([*negatives[:2], *positives[:1]]) for _ in range(LONG)]
        yield tuple([*filler, *drawn[:10]] if turn % 2 else [*drawn[:10], *filler])


def _long_and_distinct(target: Concept, drawn: list[Point], turn: int) -> tuple[Point, ...]:
    """In place of a long run of repeats, a row of points close to one negative."""
    first, *rest = next((x for x in drawn if not target(x)), drawn[0])
    row = [(first + Fraction(i + 1, 1024), *rest) for i in range(LONG_AND_DISTINCT)]
    filler = [x for x in row if target(x) == target((first, *rest))]
    return tuple(dict.fromkeys([*filler, *drawn] if turn % 2 else [*drawn, *filler]))


def _wide(space: Space, random: Random) -> Iterator[Drawn]:
    """Draw labels that change as often as the class allows, which drawn targets seldom give."""
    for _ in range(WIDE):
        points = wide_points(space, space.largest, random)
        labels = [random.randint(0, 1) for _ in points]
        if target := nearly_fitted(space.model, space.largest, points, labels):
            yield _drawn(space, space.largest, target, points, (), random)


def _gapped(space: Space, random: Random) -> Iterator[Drawn]:
    for points, rows in tight_gaps(space):
        if space.has(space.largest, points):
            targets = filter(None, (nearly_fitted(space.model, space.largest, points, labels) for labels in rows))
            for target in {tuple(map(target, points)): target for target in targets}.values():
                yield _drawn(space, space.largest, target, points, (), random)


def _stars(space: Space, random: Random) -> Iterator[Drawn]:
    for _ in range(STARS):
        points = neighbours(space, space.largest, random)
        for labels in singled_out(len(points)):
            if target := nearly_fitted(space.model, space.largest, points, labels):
                yield _drawn(space, space.largest, target, points, (), random)


def _edged(space: Space, hair: Fraction, random: Random) -> Iterator[Drawn]:
    """Go from a positive along each axis both ways, to the last positive and a negative a hair further on."""
    sizes, count = space.largest, 0
    for _ in range(ROUNDS):
        target, drawn = draw_target(space, sizes, random), draw_points(space, sizes, random)
        if not any(map(target, drawn)) and not space.model.concepts.fit_calls_solver:  # as in many dimensions
            target = nearly_fitted(space.model, sizes, drawn[:2], [1, 1]) or target
        points: list[Point] = []
        start = next(filter(target, drawn), None)
        if start is not None:
            for axis, sign in product(range(len(start)), (-1, 1)):
                points += _across_the_edge(target, start, axis, sign, hair)
        if points:
            yield _drawn(space, sizes, target, tuple(dict.fromkeys(points)), (), random)
            count += 1
        if count == EDGED:
            return


def _across_the_edge(target: Concept, start: Point, axis: int, sign: int, hair: Fraction) -> list[Point]:
    def at(distance: Rational) -> Point:
        return (*start[:axis], start[axis] + sign * distance, *start[axis + 1 :])

    outside: Rational | None = next((step for step in range(1, FURTHEST_EDGE) if not target(at(step))), None)
    if outside is None:
        return []
    inside = outside - 1
    while outside - inside > hair:
        middle = Fraction(inside + outside, 2)
        if target(at(middle)):
            inside = middle
        else:
            outside = middle
    return [at(inside), at(outside)]


def own_realizable_trials(space: Space, table: SampleTable) -> list[Trial]:
    own, trials = OwnSample.read(space, table), []
    if _fitting_target(own, own.points, table.labels) is None:
        raise InputError(f"no concept fits the labels {table.labels}", "change them", code="no-fit")
    for points, placement in own.versions():
        if target := _fitting_target(own, points, table.labels):
            positives = [x for x in points if target(x)]
            asked = own.safe_queries(points, queries(space, own.sizes, positives or points, (), Random(0)))
            trials.append(Trial(own.sizes, target, points, asked, placement))
    return trials


def _fitting_target(own: OwnSample, points: Sequence[Point], labels: list[int]) -> Concept | None:
    wanted = dict(zip(points, labels, strict=True))
    if [wanted[x] for x in points] == labels:
        with suppress(NoValue):
            return fitted(own.space.model, own.sizes, wanted)
    return None
