"""Making a counterexample small and readable. Each change is kept only if the statement still fails."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from pacproofs.core.exact import decimals, reals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import INT
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case, Row
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.passes import Pass
from pacproofs.engine.search import tuning
from pacproofs.engine.search.cases import variants
from pacproofs.engine.search.numbers import Numbers
from pacproofs.engine.search.state import Search
from pacproofs.errors import NoValue, TooLarge
from pacproofs.models import draw
from pacproofs.models.family import Family
from pacproofs.support import budget

SHRINKING_WORK = 300_000
MOST_ATOMS_TO_REARRANGE = 8
LARGEST_SIZE_WRITTEN_OUT = 12

# A pass returns a simpler case that still fails, or None.
ShrinkPass = Pass[Callable[["_Shrinker", Case], Case | None]]


def shrink(search: Search, case: Case) -> Case:
    """Return a simple counterexample, given any."""
    shrinker = _Shrinker(search, SHRINKING_WORK)
    while True:
        while simpler := shrinker.first_success(REPEATED_PASSES, case):
            case = simpler
        case = shrinker.simplify_world(case)
        written_out = shrinker.first_success([WRITE_OUT], case) if case.family else None
        if written_out is None:
            return case
        case = written_out


def simplify_world(search: Search, case: Case, work: int) -> Case:
    """Return a counterexample at the same values of the numbers, with a simpler world if one is found."""
    return _Shrinker(search, work).simplify_world(case)


class _Shrinker:
    def __init__(self, search: Search, work: int) -> None:
        self.search = search
        if search.is_about_chance and not search.reads_error:
            work = min(work, SHRINKING_WORK // 5)  # a unit of work on a range of counts takes several times as long
        self.work = work
        self.allow(work)

    def allow(self, work: int) -> None:
        self.limit = self.search.work + work

    @property
    def is_spent(self) -> bool:
        return self.search.work > self.limit

    def fails(self, case: Case) -> bool:
        if self.is_spent:
            return False
        fuel = 10 * budget.CASE if case.share else budget.CASE
        outcome = self.search.judge.judge(case, fuel, measure=False)
        self.search.spend(outcome.work)
        return outcome.status == Status.FAILS

    def first_failing(self, cases: Iterable[Case]) -> Case | None:
        return next(filter(self.fails, cases), None)

    def first_success(self, passes: Iterable[ShrinkPass], case: Case) -> Case | None:
        for shrink_pass in passes:
            with shrink_pass.counted() as tally:
                work_before = self.search.work
                simpler = shrink_pass.run(self, case)
                tally.work += self.search.work - work_before
                if simpler:
                    tally.successes += 1
                    return simpler
        return None

    def simplify_world(self, case: Case) -> Case:
        self.allow(self.work)
        if case.family is None:
            return self.first_success([SHORTER_TUNED_MASSES], case) or case
        case = self.first_success([SMALLER_MEMBER], case) or case
        self.allow(SHRINKING_WORK)
        return self.first_success([SHORTER_MEMBER_MASSES], case) or case


def _simpler_numbers(shrinker: _Shrinker, case: Case) -> Case | None:
    search = shrinker.search
    for name in search.numbers.order:
        for value in _simpler_values(search.numbers, case, name):
            if shrinker.is_spent:
                return None
            values = search.numbers.moved(case.values, name, value)
            if values is None:
                continue
            simpler = shrinker.first_failing(variants(search, case, values))
            if simpler:
                return simpler
    return None


def _simpler_values(numbers: Numbers, case: Case, name: str) -> list[Rational]:
    """Return values for one number that are simpler than the one that it has, the simplest first."""
    value = case.values[name]
    earlier = {other: case.values[other] for other in numbers.order[: numbers.order.index(name)]}
    options = list(numbers.choices(name, earlier).every)
    if numbers.sorts[name] == INT:
        size = abs(int(value))
        sign = 1 if value > 0 else -1
        if size > 10**6:  # powers of ten, with from a quarter of its digits to nearly all
            smaller = [10 ** (size.bit_length() * part // 27) for part in range(2, 9)]
        else:
            smaller = [size - step for step in (size // 2, size // 8, 1)]
        wholes = {*map(int, options), *(sign * whole for whole in smaller)}
        return sorted((whole for whole in wholes if abs(whole) < size), key=lambda whole: (abs(whole), -whole))
    for digits in (1, 2, 3, 6):
        options += [decimals.above(value, digits), decimals.below(value, digits)]
    if 0 < value < 1e-6:
        options += [Fraction(1, 10 ** (reals.length(value) * part // 27)) for part in range(2, 8)]
    shorter = [option for option in set(options) if _length(option) < _length(value)]
    return sorted(shorter, key=lambda option: (_length(option), -option))


def _length(value: Rational) -> int:
    return abs(value.numerator).bit_length() + reals.length(value)


def _rearranging(
    rearranged: Callable[[Distribution], Iterator[Distribution]],
) -> Callable[[_Shrinker, Case], Case | None]:
    """Make a pass that tries other masses on the atoms of a small world."""

    def run(shrinker: _Shrinker, case: Case) -> Case | None:
        model, world = shrinker.search.model, case.world
        if world is None or model is None or model.setting.is_uniform or shrinker.is_spent:
            return None
        if len(world.distribution.points) > MOST_ATOMS_TO_REARRANGE:
            return None
        worlds = (replace(world, distribution=distribution) for distribution in rearranged(world.distribution))
        return shrinker.first_failing(replace(case, world=other, share=0) for other in worlds)

    return run


def _merged(distribution: Distribution) -> Iterator[Distribution]:
    """Move all of one atom's mass onto another."""
    for source, sink in permutations(distribution.points, 2):
        points = [sink if x == source else x for x in distribution.points]
        yield Distribution.of(zip(points, distribution.masses, strict=True))


def _rounded(distribution: Distribution) -> Iterator[Distribution]:
    """Round one atom's mass at the expense of another's."""
    masses = distribution.masses
    for first, second in permutations(range(len(masses)), 2):
        both = masses[first] + masses[second]
        length_now = _length(masses[first]) + _length(masses[second])
        for digits in (1, 2):
            for mass in (decimals.above(masses[first], digits), decimals.below(masses[first], digits), both / 2):
                if 0 < mass < both and _length(mass) + _length(both - mass) < length_now:
                    changed = list(masses)
                    changed[first], changed[second] = mass, both - mass
                    yield Distribution(distribution.points, tuple(changed))


def _chosen_functions(shrinker: _Shrinker, case: Case) -> Case | None:
    judge = shrinker.search.judge
    if case.functions or not judge.domains or shrinker.is_spent:
        return None
    binding = judge.judge(case, budget.CASE, measure=False).binding
    run = judge.run(case)
    run.bound.update(binding)
    with suppress(NoValue):
        functions = {name: domain.rows(run, binding[name]) for name, domain in judge.domains.items() if name in binding}
        if functions and all(functions.values()):
            return shrinker.first_failing([replace(case, functions=functions)])
    return None


def _simpler_functions(shrinker: _Shrinker, case: Case) -> Case | None:
    changes = ({name: other} for name, rows in case.functions.items() for other in _simpler_rows(rows))
    return shrinker.first_failing(replace(case, functions={**case.functions, **change}) for change in changes)


def _simpler_rows(rows: tuple[Row, ...]) -> Iterator[tuple[Row, ...]]:
    """Yield the functions without one of them, or with one that has fewer values or shorter ones."""
    for place, row in enumerate(rows):
        before, after = rows[:place], rows[place + 1 :]
        if before or after:
            yield (*before, *after)
        largest = max(abs(Fraction(value)) for value in row)
        others = [row[:-1], *([tuple(Fraction(value) / largest for value in row)] if largest else [])]
        for entry, value in enumerate(row):
            shorter = (0, 1, -1, decimals.below(value, 1), decimals.above(value, 1)) if value else ()
            others += [(*row[:entry], new, *row[entry + 1 :]) for new in shorter]
        yield from ((*before, other, *after) for other in others if other and _row_length(other) < _row_length(row))


def _row_length(row: Row) -> int:
    return sum(1 + _length(value) + (value < 0) for value in row)


def _shorter_tuned_masses(shrinker: _Shrinker, case: Case) -> Case | None:
    if not case.share or case.world is None:
        return None
    for threshold in shrinker.search.hard_masses(case.values)[:1]:
        for digits in (1, 2, 3, 4, 6):
            world = tuning.tuned(case.world, threshold, case.share, digits)
            if world and shrinker.fails(replace(case, world=world)):
                return replace(case, world=world)
    return None


def _smaller_member(shrinker: _Shrinker, case: Case) -> Case | None:
    assert case.family is not None
    best, sizes = case.family, shrinker.search.sizes(case.values)

    def fails(member: Family) -> bool:
        return shrinker.fails(Case(case.values, family=member))

    for threshold in shrinker.search.hard_masses(case.values):
        members = draw.members(type(best), sizes, threshold, sharp=False)
        smaller = [member for member in members if member.atoms(sizes) < best.atoms(sizes)]
        failing = next(filter(fails, smaller[:4]), None)
        if failing is None:
            # Past the first few, a larger member is taken to be a harder one.
            place = bisect_left(smaller, True, key=fails)
            failing = smaller[place] if place < len(smaller) else None
        best = failing or best
    return None if best is case.family else Case(case.values, family=best)


def _shorter_member_masses(shrinker: _Shrinker, case: Case) -> Case | None:
    assert case.family is not None
    parameters, sizes = vars(case.family), shrinker.search.sizes(case.values)
    masses = {name: value for name, value in parameters.items() if isinstance(value, Fraction)}
    for digits in (2, 3, 4, 5, 6, 8, 12, 20):
        long = {name: mass for name, mass in masses.items() if reals.length(mass) > 4 * digits}
        if rounded := {name: decimals.above(mass, digits) for name, mass in long.items()}:
            member = type(case.family)(**{**parameters, **rounded})
            if member.fits(sizes) and shrinker.fails(Case(case.values, family=member)):
                return Case(case.values, family=member)
    return None


def _write_out(shrinker: _Shrinker, case: Case) -> Case | None:
    assert case.family is not None
    sizes = shrinker.search.sizes(case.values)
    if case.family.atoms(sizes) > draw.MOST_DRAWN_ATOMS or max(sizes.values(), default=0) > LARGEST_SIZE_WRITTEN_OUT:
        return None
    try:
        return shrinker.first_failing([Case(case.values, case.family.world(sizes))])
    except TooLarge:
        return None


# These start again from the first, whenever one succeeds.
REPEATED_PASSES: tuple[ShrinkPass, ...] = (
    Pass("simpler numbers", "It helps when the statement also fails at smaller or shorter values.", _simpler_numbers),
    Pass("chosen functions", "It helps when a listed function fails, so that it can be changed.", _chosen_functions),
    Pass("simpler functions", "It helps when some values of a function do not matter.", _simpler_functions),
    Pass("merge atoms", "It helps when an atom plays no part in the failure.", _rearranging(_merged)),
    Pass("round masses", "It helps when the exact masses of a small world do not matter.", _rearranging(_rounded)),
)
# Each of these runs once, afterwards.
SHORTER_TUNED_MASSES: ShrinkPass = Pass(
    "shorter tuned masses",
    "It helps when the light atoms were tuned to more digits than the failure needs.",
    _shorter_tuned_masses,
)
SMALLER_MEMBER: ShrinkPass = Pass(
    "smaller member", "It helps when a member of the family with fewer atoms fails too.", _smaller_member
)
SHORTER_MEMBER_MASSES: ShrinkPass = Pass(
    "shorter member masses",
    "It helps when the masses of a family's member have more digits than the failure needs.",
    _shorter_member_masses,
)
WRITE_OUT: ShrinkPass = Pass(
    "write out", "It helps when a family's member is small enough to be shown atom by atom.", _write_out
)
SHRINK_PASSES = (*REPEATED_PASSES, SHORTER_TUNED_MASSES, SMALLER_MEMBER, SHORTER_MEMBER_MASSES, WRITE_OUT)
