"""One call of a student's function: from plain inputs to the labels of what it returns."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

from .errors import NotAnAnswer


def point(coordinates: list[Any]) -> tuple[Any, ...]:
    return tuple(Fraction(value) if isinstance(value, str) else value for value in coordinates)


def label(value: Any, x: tuple[Any, ...]) -> int:
    with suppress(Exception):
        if value in (0, 1):
            return int(bool(value))
    raise NotAnAnswer(f"For the point {x} it gave {repr(value)[:80]}. A label is 0 or 1.")


def samples(domain: Sequence[Any]) -> Iterator[tuple[tuple[Any, ...], tuple[int, ...]]]:
    """Yield the points and the labels of every sample that is no longer than half of the domain."""
    for size in range(len(domain) // 2 + 1):
        yield from product(product(domain, repeat=size), product((0, 1), repeat=size))


def tabled_learner(rows: list[str], domain: list[tuple[Any, ...]]) -> Callable[..., Any]:
    """Make a learner from its row of labels for each sample. It is quick, since an adversary may ask about all."""

    def hypothesis(row: str) -> Callable[[Any], int]:
        answers = dict(zip(domain, map(int, row), strict=True))
        return lambda x: answers[tuple(x)]

    hypotheses = {row: hypothesis(row) for row in set(rows)}
    table = {sample: hypotheses[row] for sample, row in zip(samples(domain), rows, strict=True)}

    def learner(points: Any, labels: Any) -> Callable[[Any], int]:
        points, labels = tuple(points), tuple(labels)
        try:
            return table[points, labels]
        except (KeyError, TypeError):  # it was given lists or arrays for points, say
            pass
        if learned := table.get((tuple(map(tuple, points)), tuple(map(int, labels)))):
            return learned
        raise ValueError("the learner takes at most m points of the domain, with a label 0 or 1 for each")

    return learner


def answer(function: Callable[..., Any], call: dict[str, Any]) -> list[int]:
    """Call a learner or an adversary, and return the labels that its result gives to the queries."""
    queries = [point(x) for x in call["queries"]]
    if "learner" in call:
        result = function(tabled_learner(call["learner"], queries), list(queries), call["m"])
        if isinstance(result, list | tuple) and len(result) == len(queries):
            result = dict(zip(queries, result, strict=True))
        if isinstance(result, dict):
            result = result.__getitem__
    else:
        result = function([point(x) for x in call["points"]], list(call["labels"]), *call["sizes"])
    if not callable(result):
        raise NotAnAnswer(f"It returned {repr(result)[:80]}. It must return a function from a point to a label.")
    return [label(result(x), x) for x in queries]
