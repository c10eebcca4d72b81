"""The VC dimension and the growth function of a model's class. Whoever needs either asks here.

A class that knows its dimension, or can prove it, supplies `vc`. For any other, a shattered set is searched for.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, islice
from math import comb
from random import Random
from typing import NamedTuple

from pacproofs.core.exact import reals
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.shatter import OnPoints
from pacproofs.errors import TooClose, TooLarge
from pacproofs.models import Model
from pacproofs.models.concept_class import Ends

MOST_SHATTERED = 10  # points in a set that is looked for
MOST_SHATTERED_IF_CLOSED = 64  # under intersection, where few labellings need be tried
MOST_TRIED_IN_A_POOL = 200
MOST_SEARCH_FUEL = 1 << 20
DRAWN_POOLS, DRAWN_IN_A_POOL = 6, 30
DRAWN_SETS = 4  # on which the labellings are counted
MOST_MEMBERS_WRITTEN_OUT = 4  # of a family whose atoms are all the ways in which they may err
BY_THE_LOGARITHM = "it cannot exceed log2(size(H)), by the claim 'vc-log'"


class _UpperEnd(NamedTuple):
    high: int | None
    reason: str = ""
    claims: tuple[str, ...] = ()


def ends(run: Run) -> Ends:
    """Bound the VC dimension from both ends."""
    model = run.of_model
    if not model.has_one_class:
        return _of_the_worlds_class(run)
    if model.concepts.vc:
        return model.concepts.vc(run)
    # The search gets a power of 4 for its fuel, so that few results need be remembered.
    exponent = max(run.fuel, 4).bit_length() // 2 - 1
    known, work = _search(model, tuple(run.sizes.items()), min(MOST_SEARCH_FUEL, 4**exponent))
    run.spend(work // 2)
    return known


def _of_the_worlds_class(run: Run) -> Ends:
    """The adversary has listed it, or else a family says what its members are, or how many."""
    if small_sets := _small_sets(run):
        most, _ = small_sets
        run.spend(most)
        return Ends(tuple((i + 1,) for i in range(most)), most, f"no member holds on {most + 1} points")
    size = run.family.class_size(run.sizes) if run.family else None
    if size is not None and size > MOST_MEMBERS_WRITTEN_OUT:
        return Ends((), size.bit_length() - 1, BY_THE_LOGARITHM)
    if run.outlined:
        raise TooLarge("the class is too large to list")
    if ends not in run.cache:
        table, shattered = _Table(run), tuple[Point, ...]()
        while larger := table.shattered(len(shattered) + 1):
            shattered = larger
        run.cache[ends] = Ends(shattered, len(shattered), _by_every_set(shattered))
    known: Ends = run.cache[ends]
    return known


def _small_sets(run: Run) -> tuple[int, int] | None:
    return run.family.small_sets(run.sizes) if run.family else None


@lru_cache(maxsize=1 << 8)
def _search(model: Model, sizes: tuple[tuple[str, int], ...], fuel: int) -> tuple[Ends, int]:
    """Grow shattered sets greedily, and then try every set if the class is small. Also return the work done."""
    greedy = Run.of(model, Case(dict(sizes)), fuel=fuel)
    exhaustive = Run.of(model, Case(dict(sizes)), fuel=fuel)
    upper = _by_counting(exhaustive)
    best: tuple[Point, ...] = ()
    with suppress(TooLarge):
        for points in _grown(greedy):
            best = max(best, points, key=len)
            if len(best) == upper.high:
                break
    with suppress(TooLarge):
        if upper.high is not None and len(best) < upper.high:
            table = _Table(exhaustive)
            while larger := table.shattered(len(best) + 1):
                best = larger
            upper = _UpperEnd(len(best), _by_every_set(best))
    work = 2 * fuel - greedy.fuel - exhaustive.fuel
    return Ends(tuple(sorted(best)), upper.high, upper.reason, claims=upper.claims), work


def _by_every_set(largest: Sequence[Point]) -> str:
    return f"exhaustive evaluation finds no {len(largest) + 1} points that are shattered"


def _by_counting(run: Run) -> _UpperEnd:
    """Bound the dimension by the number of points, or by the logarithm of the number of hypotheses."""
    bounds = []
    with suppress(TooLarge):
        if run.points.complete and isinstance(size := sets.size(run, run.points), int):
            bounds.append(_UpperEnd(size, "there are no more points"))
    with suppress(TooLarge, TooClose):  # the logarithm of a huge power of 2 cannot be rounded
        if run.hypotheses.complete:
            logarithm = reals.log(run.bits, sets.size(run, run.hypotheses), base=2)
            bounds.append(_UpperEnd(reals.floor(run.bits, logarithm), BY_THE_LOGARITHM, ("vc-log",)))
    return min(bounds, key=lambda bound: bound.high or 0, default=_UpperEnd(None))


def _grown(run: Run) -> Iterator[tuple[Point, ...]]:
    """List shattered sets. Each is made of points of one pool, which are taken while they leave it shattered."""
    most = MOST_SHATTERED_IF_CLOSED if run.of_model.concepts.is_intersection_closed else MOST_SHATTERED
    for pool in _pools(run):
        chosen: tuple[Point, ...] = ()
        for x in islice(pool, MOST_TRIED_IN_A_POOL):
            run.spend(len(x))
            if x not in chosen and len(chosen) < most and _is_shown_shattered(run, (*chosen, x)):
                chosen = (*chosen, x)
                yield chosen


def _is_shown_shattered(run: Run, points: Sequence[Point]) -> bool:
    try:
        return OnPoints(run, points).is_shattered()
    except TooLarge:
        if run.fuel == 0:
            raise
        return False


def _pools(run: Run) -> Iterator[Iterable[Point]]:
    domain, sizes, random = run.of_model.domain, run.sizes, Random(0)
    if domain.pools:
        yield from domain.pools(sizes)
    elif domain.draw_point:
        for _ in range(DRAWN_POOLS):
            yield (domain.draw_point(random.randint, sizes) for _ in range(DRAWN_IN_A_POOL))


class _Table:
    """For each point of a finite X, the members that hold there, as the bits of a number.

    A cell is such a number too: the members that give some points one labelling.
    """

    def __init__(self, run: Run) -> None:
        if not run.points.complete or not run.hypotheses.complete:
            raise TooLarge("the class cannot be listed")
        points, members = sets.size(run, run.points), sets.size(run, run.hypotheses)
        if not isinstance(points, int) or not isinstance(members, int):
            raise TooLarge("the class is too large to list")
        run.spend(points * members // 2)
        listed = list(run.hypotheses)
        self.run = run
        self.everything = (1 << len(listed)) - 1
        self.cost = 1 + len(listed) // 4096
        self.columns = {x: int("".join("1" if g(x) else "0" for g in listed), 2) for x in run.points}

    def split(self, cells: Sequence[int], x: Point) -> list[int]:
        """Split each cell by the label of one more point."""
        self.run.spend(1 + self.cost * len(cells) // 2)
        return [part for cell in cells for part in (cell & self.columns[x], cell & ~self.columns[x])]

    def shattered(self, count: int) -> tuple[Point, ...] | None:
        """Find so many points that are shattered, if there are any."""

        def extend(cells: list[int], points: list[Point], more: int) -> tuple[Point, ...] | None:
            if more == 0:
                return ()
            needed = 1 << (more - 1)  # members in each cell: one for each labelling of the points still to come
            usable = [x for x in points if min(map(int.bit_count, self.split(cells, x))) >= needed]
            for i in range(len(usable) - more + 1):
                rest = extend(self.split(cells, usable[i]), usable[i + 1 :], more - 1)
                if rest is not None:
                    return (usable[i], *rest)
            return None

        return extend([self.everything], list(self.columns), count)

    def growth(self, count: int, most: int) -> int:
        """Count the labellings of the best set of so many points. None can have more than `most`."""
        best = 0
        for points in combinations(self.columns, min(count, len(self.columns))):
            cells = [self.everything]
            for x in points:
                cells = [cell for cell in self.split(cells, x) if cell]
            best = max(best, len(cells))
            if best == most:
                break
        return best


def growth(run: Run, count: int) -> tuple[int, int]:
    """Bound the greatest number of ways in which the class labels so many points, from below and above."""
    concepts, known = run.of_model.concepts, ends(run)
    run.spend(count)
    if small_sets := _small_sets(run):
        most, among = small_sets
        exact = sauer(min(count, among), most)
        return exact, exact
    if count <= known.low:
        return 2**count, 2**count
    low, high = 2**known.low, sauer(count, known.high)
    with suppress(TooLarge):
        if run.points.complete:
            exact = _Table(run).growth(count, high)
            return exact, exact
    if not run.of_model.has_one_class:
        return low, high
    with suppress(TooLarge):
        for points in _spread(run, known.shattered, count):
            if low < high:
                low = max(low, len(OnPoints(run, points).labellings()))
    with suppress(TooLarge):
        if low < high and concepts.most_labellings:
            high = min(high, concepts.most_labellings(run, count))
    return low, high


def sauer(count: int, dimension: int | None) -> int:
    """Return Sauer's bound on the labellings of so many points."""
    if dimension is None:
        return 1 << count
    return sum(comb(count, i) for i in range(min(count, dimension) + 1))


def _spread(run: Run, shattered: Sequence[Point], count: int) -> Iterator[list[Point]]:
    """List sets of so many points that may well have many labellings."""
    model, random = run.of_model, Random(0)
    if model.concepts.general_position:
        yield model.concepts.general_position(count)
    if draw := model.domain.draw_point:
        for _ in range(DRAWN_SETS):
            drawn = [draw(random.randint, run.sizes) for _ in range(4 * count)]
            yield list(dict.fromkeys([*shattered, *drawn]))[:count]
