"""Conjunctions of literals, learnt by elimination."""

from collections.abc import Sequence
from itertools import chain

from pacproofs.core.exact import reals
from pacproofs.core.probability.distribution import Point
from pacproofs.models.boolean import Conjunction, Literal, cube, draw_term, listable, literals, table, terms
from pacproofs.models.scene import Collection, Concept, Pick, Scene, Sizes

NEVER = Conjunction((Literal(0, 1), Literal(0, 0)))


def eliminate(points: Sequence[Point], labels: Sequence[int], n: int) -> Conjunction:
    """Start with all 2n literals, and delete each one that a positive example makes false.

    >>> print(eliminate([(1, 0, 1), (1, 0, 0), (0, 0, 0)], [1, 1, 0], n=3))
    x1 and not x2
    """
    kept = literals(n)
    for x, label in zip(points, labels, strict=True):
        if label:
            kept = [z for z in kept if z(x)]
    return Conjunction(tuple(kept))


def conjunctions(scene: Scene) -> Collection:
    """Each variable is plain, negated or absent, and one more conjunction is never true."""
    n = scene["n"]

    def contains(g: Concept) -> bool:
        if isinstance(g, Conjunction):
            return all(0 <= z.index < n for z in g.literals)
        wanted = table(g, n)
        return table(eliminate(list(cube(n)), [g(x) for x in cube(n)], n), n) == wanted

    return Collection(
        lambda: chain(terms(listable(n), n), [NEVER]),
        lambda: reals.add(scene.bits, reals.power(scene.bits, 3, n), 1),
        contains,
    )


def draw_conjunction(pick: Pick, sizes: Sizes) -> Conjunction:
    return NEVER if pick(0, 15) == 15 else draw_term(pick, sizes["n"], 3)
