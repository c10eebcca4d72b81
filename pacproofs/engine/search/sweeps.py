"""Plain worlds at many values of the numbers: coins with long samples, rows of equal atoms, and small sets."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, product

from pacproofs.core.logic.sorts import INT
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.search import tuning
from pacproofs.engine.search.coins import CHANCES, coin
from pacproofs.engine.search.functions import two_valued
from pacproofs.engine.search.numbers import Values
from pacproofs.engine.search.state import Search
from pacproofs.models import draw
from pacproofs.models.scene import CLASS_SIZE, Listed

LONG_SAMPLES = (10, 100, 1000, 10_000)
MOST_OTHER_VALUES = 16
SHORT_SAMPLES = (5, 30)
MOST_POINTS_SHATTERED = 6
FEW_AND_MANY = (1, 3, 10, 40, 200, 2000, 10**30)
MOST_CHOICES = 400  # of the whole numbers
MOST_EQUAL_ATOMS = 80
ATOMS_TO_A_DRAW = 5  # in a row, so many atoms have the mass that one draw in m is expected to hit


def long_samples(search: Search) -> Iterator[Case | None]:
    """Yield coins, with the sample as short as the premises allow, and then ever longer."""
    for values in _other_values(search):
        yield None
        for chance in CHANCES[:3]:
            world = coin(search, values, chance)
            for case in two_valued(search, Case(values, world)) if world else ():
                for length in (0, *LONG_SAMPLES):
                    longer = {name: max(length, values[name]) for name in search.numbers.lengths}
                    if search.numbers.admits(changed := {**case.values, **longer}):
                        yield replace(case, values=changed)


def _other_values(search: Search) -> Iterator[Values]:
    """Yield simple values and corners that differ in more than the size of a sample. The class is kept small."""
    numbers, seen = search.numbers, set[tuple[object, ...]]()
    small = {name: min(size, 2) for name, size in search.model.sizes.items()} if search.model else {}
    pairs = zip(numbers.grid(), chain(numbers.corners(), numbers.grid()), strict=False)
    for wanted in islice(chain.from_iterable(pairs), 8 * MOST_OTHER_VALUES):
        values = numbers.toward({**wanted, **small, **dict.fromkeys(numbers.lengths, 1)})
        others = tuple(value for name, value in values.items() if name not in numbers.lengths)
        if numbers.is_complete(values) and others not in seen and len(seen) < MOST_OTHER_VALUES:
            seen.add(others)
            yield values


def equal_atoms(search: Search) -> Iterator[Case | None]:
    """Yield rows and crosses of many equal atoms, whose mean error is nearly that of a continuous distribution."""
    for length in SHORT_SAMPLES:
        values = search.numbers.toward(dict.fromkeys(search.numbers.lengths, length))
        space = search.space(values) if search.numbers.is_complete(values) and "m" in values else None
        for world in tuning.general_worlds(space, every_labelling=False) if space else ():
            arms = len(world.distribution.points) - 1 if world else 0
            rows = tuning.finer(space, world, MOST_EQUAL_ATOMS // arms) if space and world else None
            yield None
            if rows:
                points = rows.distribution.points
                mass = Fraction(1, max(len(points), ATOMS_TO_A_DRAW * int(values["m"])))
                masses = (1 - mass * (len(points) - 1), *[mass] * (len(points) - 1))
                yield Case(values, replace(rows, distribution=Distribution(points, masses)))


def small_sets(search: Search) -> Iterator[Case | None]:
    """Yield classes of all the small sets. No other class of their VC dimension has more members or labellings."""
    numbers, model = search.numbers, search.model
    assert model is not None
    yield from _every_labelling(search)
    whole = [name for name, sort in numbers.sorts.items() if sort == INT]
    choices = islice(product(FEW_AND_MANY, repeat=len(whole)), MOST_CHOICES)
    for choice in sorted(choices, key=sum):
        yield None
        wanted = dict(zip(whole, choice, strict=True))
        values = numbers.toward(wanted)  # which are at the edges of the premises
        if not numbers.is_complete(values):
            continue
        if numbers.admits({**values, **wanted}):
            values = {**values, **wanted}
        sizes, points = search.sizes(values), 2 + 2 * max((abs(int(values[name])) for name in whole), default=0)
        members = chain.from_iterable(
            draw.members(family, sizes, Fraction(1, points), sharp=True) for family in model.concepts.families
        )
        by_their_sets = {sets: member for member in members if (sets := member.small_sets(sizes))}
        if by_their_sets:
            yield Case(values, family=by_their_sets[max(by_their_sets)])


def _every_labelling(search: Search) -> Iterator[Case]:
    """Yield the classes that give a few points all their labellings, and have no other member."""
    assert search.model is not None
    setting = search.model.setting
    for count in range(2, MOST_POINTS_SHATTERED + 1):
        values = search.numbers.toward({CLASS_SIZE: 2**count})
        if setting.with_class and values.get(CLASS_SIZE) == 2**count:
            points = [(i,) for i in range(count)]
            members = [Listed.from_bits(points, bits) for bits in range(2**count)]
            atoms = Distribution.uniform([setting.example(x, 0) for x in points])
            yield Case(values, setting.with_class(members, atoms, 2**count))
