"""Worlds of two atoms. A count of the sample is then binomial, so that m may be in the thousands."""

from dataclasses import replace
from fractions import Fraction

from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.search.numbers import Values
from pacproofs.engine.search.state import Search
from pacproofs.engine.search.tuning import general_worlds
from pacproofs.errors import NoValue
from pacproofs.models import World
from pacproofs.models.scene import CLASS_SIZE, Listed

CHANCES = tuple(map(Fraction, ("1/2", "1/10", "1/100", "9/10", "1/4")))  # of the second atom


def coin(search: Search, values: Values, chance: Fraction) -> World | None:
    """Where labels may be noisy, the two atoms are one point with each label."""
    space = search.space(values)
    if space is None:
        return None
    setting, masses = space.model.setting, (1 - chance, chance)
    if setting.noisy and setting.with_class:
        sides = tuple(setting.example((0,), label) for label in (0, 1))
        try:
            return setting.with_class(
                [Listed(frozenset())], Distribution(sides, masses), space.sizes.get(CLASS_SIZE, 1)
            )
        except NoValue:
            return None
    for world in general_worlds(space, every_labelling=False):
        if world and len(world.distribution.points) == 2:
            return replace(world, distribution=Distribution(world.distribution.points, masses))
    return None
