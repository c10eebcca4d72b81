"""What is known of the VC dimension and the growth function of a model's one class."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, combinations, islice
from math import comb
from random import Random

from pacproofs.core.exact import reals
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.shatter import INTERSECTION_CLOSED, OnPoints
from pacproofs.errors import TooLarge
from pacproofs.models import Model, boolean, boxes
from pacproofs.models.concept_class import Ends

MOST_POINTS, MOST_IF_CLOSED = 10, 64  # in a shattered set that is looked for
MOST_TRIED = 200
MOST_FUEL = 1 << 20
BY_LOGARITHM = "it cannot exceed log2(size(H)), by the claim 'vc-log'"


def ends(run: Run) -> Ends:
    model = run.of_model
    if model.concepts.vc:
        return model.concepts.vc(run)
    # The search gets one of a few amounts of fuel, so that its result can be kept.
    fuel = min(MOST_FUEL, 1 << 2 * (max(run.fuel, 4).bit_length() // 2 - 1))
    found, work = _searched(model, tuple(run.sizes.items()), fuel)
    run.spend(work // 2)
    return found


@lru_cache(maxsize=1 << 8)
def _searched(model: Model, sizes: tuple[tuple[str, int], ...], fuel: int) -> tuple[Ends, int]:
    greedy, whole = (Run.of(model, Case(dict(sizes)), fuel=fuel) for _ in range(2))
    best: tuple[Point, ...] = ()
    high, reason = _by_counting(whole)
    with suppress(TooLarge):
        for points in _grown(greedy):
            if len(best := max(best, points, key=len)) == high:
                break
    with suppress(TooLarge):
        if high is not None and len(best) < high:
            table = _Table(whole)
            while larger := table.shattered(len(best) + 1):
                best = larger
            high, reason = len(best), f"exhaustive evaluation finds no {len(best) + 1} points that are shattered"
    return Ends(
        tuple(sorted(best)), high, reason, claims=("vc-log",) * (reason == BY_LOGARITHM)
    ), 2 * fuel - greedy.fuel - whole.fuel


def _by_counting(run: Run) -> tuple[int | None, str]:
    found: list[tuple[int | None, str]] = []
    with suppress(TooLarge):
        if run.points.complete and isinstance(size := sets.size(run, run.points), int):
            found.append((size, "there are no more points"))
    with suppress(TooLarge):
        if run.hypotheses.complete:
            size = sets.size(run, run.hypotheses)
            most = reals.floor(run.bits, reals.log(run.bits, size, base=2))
            found.append((most, BY_LOGARITHM))
    return min(found, key=lambda pair: pair[0] or 0, default=(None, ""))


def _grown(run: Run) -> Iterator[tuple[Point, ...]]:
    """Shattered sets, each made of points of one pool, taken while they leave it shattered."""
    most = MOST_IF_CLOSED if run.of_model.concepts.hypotheses in INTERSECTION_CLOSED else MOST_POINTS
    for pool in _pools(run):
        chosen: tuple[Point, ...] = ()
        for x in islice(pool, MOST_TRIED):
            run.spend(len(x))
            if x not in chosen and len(chosen) < most and OnPoints(run, (*chosen, x)).is_shattered():
                yield (chosen := (*chosen, x))


def _pools(run: Run) -> Iterator[Iterator[Point]]:
    concepts, sizes, random = run.of_model.concepts, run.sizes, Random(0)
    if concepts.points is boolean.points:
        n = boolean.listable(sizes["n"])
        for zeros in range(1, min(n, 3) + 1):
            places = chain.from_iterable(
                combinations(range(n), k) for k in (*range(zeros, -1, -1), *range(zeros + 1, n + 1))
            )
            yield (tuple(int(i not in absent) for i in range(n)) for absent in places)
    elif concepts.points is boxes.space:
        yield chain(boxes.cross(boxes.dimension(sizes)), ((i,) * boxes.dimension(sizes) for i in range(MOST_TRIED)))
    elif draw := concepts.draw_point:
        for _ in range(6):
            yield (draw(random.randint, sizes) for _ in range(30))


class _Table:
    """For each point of a finite X, the members that hold there, as the bits of a number."""

    def __init__(self, run: Run) -> None:
        if not run.points.complete or not run.hypotheses.complete:
            raise TooLarge("the class cannot be listed")
        points, members = sets.size(run, run.points), sets.size(run, run.hypotheses)
        if not isinstance(points, int) or not isinstance(members, int):
            raise TooLarge("the class is too large to list")
        run.spend(points * members // 2)
        listed = list(run.hypotheses)
        self.run, self.all, self.cost = run, (1 << len(listed)) - 1, 1 + len(listed) // 4096
        self.columns = {x: int("".join("01"[bool(g(x))] for g in listed), 2) for x in run.points}

    def split(self, cells: Sequence[int], x: Point) -> list[int]:
        """From the members that give each labelling, the same with one more point."""
        self.run.spend(1 + self.cost * len(cells) // 2)
        return [part for cell in cells for part in (cell & self.columns[x], cell & ~self.columns[x])]

    def shattered(self, count: int) -> tuple[Point, ...] | None:
        def extend(cells: list[int], points: list[Point], more: int) -> tuple[Point, ...] | None:
            if not more:
                return ()
            # Each labelling so far needs a member for each way to go on.
            fit = [x for x in points if min(map(int.bit_count, self.split(cells, x))) >> (more - 1)]
            for i, x in enumerate(fit[: max(0, len(fit) - more + 1)]):
                if (rest := extend(self.split(cells, x), fit[i + 1 :], more - 1)) is not None:
                    return (x, *rest)
            return None

        return extend([self.all], [*self.columns], count)

    def growth(self, count: int, most: int) -> int:
        best = 0
        for points in combinations(self.columns, min(count, len(self.columns))):
            cells = [self.all]
            for x in points:
                cells = list(filter(None, self.split(cells, x)))
            if (best := max(best, len(cells))) == most:
                break
        return best


def growth(run: Run, count: int) -> tuple[int, int]:
    """Bounds on the number of ways in which the class labels so many points."""
    concepts, known = run.of_model.concepts, ends(run)
    run.spend(count)
    if count <= known.low:
        return 2**count, 2**count
    # Sauer's lemma gives the upper one.
    low, high = (
        2**known.low,
        2**count if known.high is None else sum(comb(count, i) for i in range(min(count, known.high) + 1)),
    )
    with suppress(TooLarge):
        if run.points.complete:
            return (exact := _Table(run).growth(count, high)), exact
    with suppress(TooLarge):
        for points in _spread(run, known.shattered, count):
            if low < high:
                low = max(low, len(OnPoints(run, points).labellings()))
    with suppress(TooLarge):
        if low < high and concepts.most_labellings:
            high = min(high, concepts.most_labellings(run, count))
    return low, high


def _spread(run: Run, shattered: Sequence[Point], count: int) -> Iterator[list[Point]]:
    """Sets of so many points that may well have many labellings."""
    concepts, random = run.of_model.concepts, Random(0)
    if concepts.wording:
        yield [tuple(i ** (axis + 1) for axis in range(concepts.wording.dimension)) for i in range(count)]
    if draw := concepts.draw_point:
        for _ in range(4):
            yield list(dict.fromkeys([*shattered, *(draw(random.randint, run.sizes) for _ in range(4 * count))]))[
                :count
            ]
