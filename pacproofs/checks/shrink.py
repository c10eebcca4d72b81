"""Making a counterexample small and readable. Each change is kept only if the statement still fails."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, permutations

from pacproofs.checks.case import Case
from pacproofs.checks.judge import Status
from pacproofs.checks.search import CASE_FUEL, Search
from pacproofs.exact import decimals, reals
from pacproofs.exact.reals import Rational
from pacproofs.models import draw
from pacproofs.probability.distribution import Distribution

WORK = 300_000


class Shrinker:
    def __init__(self, search: Search) -> None:
        self.search, self.numbers = search, search.numbers
        self.limit = search.work + WORK

    def fails(self, case: Case) -> bool:
        if self.search.work > self.limit:
            return False
        outcome = self.search.judge.judge(case, CASE_FUEL, measure=False)
        self.numbers.work += outcome.work
        return outcome.status == Status.FAILS

    def shrink(self, case: Case) -> Case:
        while simpler := next(filter(self.fails, self.simpler(case)), None):
            case = simpler
        if case.family is None:
            return case
        case, sizes = self.simplest_member(case), self.search.sizes(case.values)
        if case.family and case.family.atoms(sizes) <= draw.MOST_ATOMS and max(sizes.values(), default=0) <= 12:
            written_out = Case(case.values, case.family.world(sizes))
            return self.shrink(written_out) if self.fails(written_out) else case
        return case

    def simpler(self, case: Case) -> Iterator[Case]:
        for name in self.numbers.order:
            for value in self.simpler_values(case, name):
                if self.search.work > self.limit:
                    return
                for values in self.numbers.moved(case.values, name, value):
                    yield from self.search.variants(case, values)
        model = self.search.model
        if case.world and model and not (model.adversary and model.adversary.every_extra):
            for distribution in _simpler_distributions(case.world.distribution):
                yield Case(case.values, replace(case.world, distribution=distribution))

    def simpler_values(self, case: Case, name: str) -> list[Rational]:
        value = case.values[name]
        earlier = {other: case.values[other] for other in self.numbers.order[: self.numbers.order.index(name)]}
        options = list(self.numbers.choices(name, earlier).every)
        if self.numbers.sorts[name] == "int":
            size, sign = abs(int(value)), 1 if value > 0 else -1
            wholes = {*map(int, options), *(sign * (size - step) for step in (size // 2, size // 8, 1))}
            return [*sorted((v for v in wholes if abs(v) < size), key=lambda v: (abs(v), -v))]
        for digits in (1, 2, 3, 6):
            options += [decimals.above(value, digits), decimals.below(value, digits)]
        return sorted((v for v in set(options) if _cost(v) < _cost(value)), key=lambda v: (_cost(v), -v))

    def simplest_member(self, case: Case) -> Case:
        """The first member of the family that fails, with as few digits in its masses as will do."""
        assert case.family is not None
        kind, sizes = type(case.family), self.search.sizes(case.values)
        self.limit += WORK
        for threshold in self.numbers.thresholds(case.values):
            for sharp in (False, True):
                exact = draw.members(kind, sizes, threshold, sharp=sharp)
                first = next((member for member in exact if self.fails(Case(case.values, family=member))), None)
                if first is None or first.atoms(sizes) > case.family.atoms(sizes):
                    continue
                for digits in (2, 3, 4, 5, 6, 8, 12, 20):
                    rounded = draw.members(kind, sizes, threshold, sharp=sharp, digits=digits)
                    alike = (member for member in rounded if member.atoms(sizes) == first.atoms(sizes))
                    for member in islice(alike, 40):
                        if self.fails(Case(case.values, family=member)):
                            return Case(case.values, family=member)
                return Case(case.values, family=first)
        return case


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
