"""Making a counterexample small and readable. Each change is kept only if the statement still fails."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product

from pacproofs.core.exact import decimals, reals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import INT
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.search import tuning
from pacproofs.engine.search.hunt import Search
from pacproofs.errors import TooLarge
from pacproofs.models import draw
from pacproofs.models.model import Family
from pacproofs.support import budget

WORK = 300_000
FEW_ATOMS = 8


class Shrinker:
    def __init__(self, search: Search, work: int = WORK) -> None:
        self.search, self.numbers = search, search.numbers
        if search.is_about_chance and not search.reads_error:  # a turn on a range of counts takes several times as long
            work = min(work, WORK // 5)
        self.work, self.limit = work, search.work + work

    def fails(self, case: Case) -> bool:
        if self.search.work > self.limit:
            return False
        outcome = self.search.judge.judge(case, 10 * budget.CASE if case.share else budget.CASE, measure=False)
        self.numbers.work += outcome.work
        return outcome.status == Status.FAILS

    def shrink(self, case: Case) -> Case:
        while simpler := next(filter(self.fails, self.simpler(case)), None):
            case = simpler
        if case.family is None:
            return self.with_fewer_digits(case)
        case, sizes = self.simplest_member(case), self.search.sizes(case.values)
        if case.family and case.family.atoms(sizes) <= draw.MOST_ATOMS and max(sizes.values(), default=0) <= 12:
            with suppress(TooLarge):
                if self.fails(written_out := Case(case.values, case.family.world(sizes))):
                    return self.shrink(written_out)
        return case

    def with_fewer_digits(self, case: Case) -> Case:
        """In its masses, if they were tuned."""
        self.limit = self.search.work + self.work
        for digits, threshold in product((1, 2, 3, 4, 6), self.search.aims(case.values)[:1]) if case.share else ():
            world = case.world and tuning.tuned(case.world, threshold, case.share, digits)
            if world and self.fails(rounded := replace(case, world=world)):
                return rounded
        return case

    def simpler(self, case: Case) -> Iterator[Case]:
        for name in self.numbers.order:
            for value in self.simpler_values(case, name):
                if self.search.work > self.limit:
                    return
                for values in self.numbers.moved(case.values, name, value):
                    yield from self.search.variants(case, values)
        model = self.search.model
        if case.world and model and not model.setting.is_uniform and len(case.world.distribution.points) <= FEW_ATOMS:
            for distribution in _simpler_distributions(case.world.distribution):
                yield Case(case.values, replace(case.world, distribution=distribution))

    def simpler_values(self, case: Case, name: str) -> list[Rational]:
        value = case.values[name]
        earlier = {other: case.values[other] for other in self.numbers.order[: self.numbers.order.index(name)]}
        options = list(self.numbers.choices(name, earlier).every)
        if self.numbers.sorts[name] == INT:
            size, sign = abs(int(value)), 1 if value > 0 else -1
            wholes = {*map(int, options), *(sign * (size - step) for step in (size // 2, size // 8, 1))}
            if size > 10**6:
                wholes = {*map(int, options), *(sign * 10 ** (size.bit_length() * part // 27) for part in range(2, 9))}
            return [*sorted((v for v in wholes if abs(v) < size), key=lambda v: (abs(v), -v))]
        for digits in (1, 2, 3, 6):
            options += [decimals.above(value, digits), decimals.below(value, digits)]
        if 0 < value < 1e-6:
            options += [Fraction(1, 10 ** (reals.length(value) * part // 27)) for part in range(2, 8)]
        return sorted((v for v in set(options) if _cost(v) < _cost(value)), key=lambda v: (_cost(v), -v))

    def simplest_member(self, case: Case) -> Case:
        """A smaller member of the family that fails too, with as few digits in its masses as will do."""
        assert case.family is not None
        best, sizes = case.family, self.search.sizes(case.values)
        self.limit = self.search.work + self.work

        def fails(member: Family) -> bool:
            return member.fits(sizes) and self.fails(Case(case.values, family=member))

        for threshold in self.search.aims(case.values):
            ladder = draw.members(type(best), sizes, threshold, sharp=False)
            smaller = [member for member in ladder if member.atoms(sizes) < best.atoms(sizes)]
            # Past the first few, a larger member is taken to be a harder one.
            found = next(filter(fails, smaller[:4]), None)
            if found is None and (place := bisect_left(smaller, True, key=fails)) < len(smaller):
                found = smaller[place]
            best = found or best
        self.limit = self.search.work + WORK
        masses = {name: value for name, value in vars(best).items() if isinstance(value, Fraction)}
        rounded = (
            type(best)(**{**vars(best), **{name: decimals.above(mass, digits) for name, mass in masses.items()}})
            for digits in (2, 3, 4, 5, 6, 8, 12, 20)
            if any(reals.length(mass) > 4 * digits for mass in masses.values())
        )
        return Case(case.values, family=next(filter(fails, rounded), best))


def _cost(value: Rational) -> int:
    return abs(value.numerator).bit_length() + reals.length(value)


def _simpler_distributions(distribution: Distribution) -> Iterator[Distribution]:
    """One atom's mass moved onto another, or rounded at another's expense."""
    points, masses = distribution.points, distribution.masses
    for source, sink in permutations(range(len(points)), 2):
        yield Distribution.of((points[sink if i == source else i], mass) for i, mass in enumerate(masses))
    for source, sink in permutations(range(len(points)), 2):
        both = masses[source] + masses[sink]
        for digits in (1, 2):
            for mass in (
                decimals.above(masses[source], digits),
                decimals.below(masses[source], digits),
                both / 2,
            ):
                if 0 < mass < both and _cost(mass) + _cost(both - mass) < _cost(masses[source]) + _cost(masses[sink]):
                    changed: dict[int, Fraction] = {source: mass, sink: both - mass}
                    yield Distribution(points, tuple(changed.get(i, old) for i, old in enumerate(masses)))
