"""Colouring a graph with a proper learner of k-term DNF. Vertices are numbered from 1."""

from collections.abc import Callable, Container, Iterator, Sequence
from fractions import Fraction

from pacproofs.core.probability.distribution import Point
from pacproofs.models.boolean import zeros
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Collection, Concept, Pick, Scene

Partition = tuple[tuple[int, ...], ...]
# Given a source of labelled examples and eps, it returns a k-term DNF, or None if it gives up.
ProperLearner = Callable[[Callable[[], tuple[Point, int]], Fraction], Concept | None]


def is_colourable(edges: Sequence[Container[int]], n: int, learner: ProperLearner, pick: Pick) -> bool:
    """Never says yes wrongly, and says no wrongly only when the learner fails.

    One mistake on the graph's examples would be an error of twice eps, so a good hypothesis makes none.
    """
    examples = [(zeros([v], n), 1) for v in range(1, n + 1)] + [(zeros(edge, n), 0) for edge in edges]
    h = learner(lambda: examples[pick(0, len(examples) - 1)], Fraction(1, 2 * len(examples)))
    return h is not None and all(h(x) == label for x, label in examples)


def partitions(n: int, k: int) -> Iterator[Partition]:
    """Every way to split the vertices into at most k classes."""
    if n == 0:
        yield ()
        return
    for classes in partitions(n - 1, k):
        for i, members in enumerate(classes):
            yield (*classes[:i], (*members, n), *classes[i + 1 :])
        if len(classes) < k:
            yield (*classes, (n,))


def _partitions(scene: Scene) -> Collection:
    n, k = scene["n"], scene["k"]
    scene.spend(n**3 // 20)  # which also keeps the recursion shallow
    return Collection(lambda: partitions(n, k))


VOCABULARY = {
    "partitions": Primitive((), "set[set[set[int]]]", _partitions, r"\mathrm{partitions}"),
}
