"""Decision lists whose tests have at most k literals, learnt greedily."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from pacproofs.core.exact import reals
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic.terms import UNSTATED
from pacproofs.core.probability.distribution import Point
from pacproofs.errors import TooLarge, Undefined
from pacproofs.models import boolean
from pacproofs.models.boolean import (
    Conjunction,
    Tables,
    as_term,
    closure,
    count_terms,
    cube,
    draw_term,
    table,
    tabulated,
    terms,
)
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Collection, Concept, Listed, Pick, Scene, Sizes, hashed_once

ABSENT = 2


@hashed_once
@dataclass(frozen=True)
class DecisionList:
    """The first test that a point passes gives its label. If it passes none, the label is 0."""

    rules: tuple[tuple[Conjunction, bool], ...]

    def __call__(self, x: Point) -> bool:
        for test, label in self.rules:
            if test(x):
                return label
        return False

    def __str__(self) -> str:
        return "".join(f"if {test}: {int(label)}; else " for test, label in self.rules) + "0"


def greedy(points: Sequence[Point], labels: Sequence[int], n: int, k: int) -> DecisionList | None:
    """Take a test that matches some examples, all with one label, and go on with the rest.

    Returns None if no list fits, as for exclusive or:

    >>> print(greedy([(0, 0), (0, 1), (1, 1)], [0, 1, 0], n=2, k=1))
    if x1: 0; else if x2: 1; else if true: 0; else 0
    >>> print(greedy([(0, 0), (0, 1), (1, 0), (1, 1)], [0, 1, 1, 0], n=2, k=1))
    None
    """
    examples = list(zip(points, labels, strict=True))
    rules = []
    while examples:
        for test in terms(n, k):
            matched = {bool(label) for x, label in examples if test(x)}
            if len(matched) == 1:
                break
        else:
            return None
        rules.append((test, matched.pop()))
        examples = [(x, label) for x, label in examples if not test(x)]
    return DecisionList(tuple(rules))


def learn(points: Sequence[Point], labels: Sequence[int], n: int, k: int) -> DecisionList:
    hypothesis = greedy(points, labels, n, k)
    if hypothesis is None:
        raise Undefined("no decision list fits the sample")
    return hypothesis


@cache
def _tables(n: int, k: int) -> Tables:
    """Find every function that a list computes, by putting one more rule in front of each known one."""
    if n > (5 if k == 1 else 4):
        raise TooLarge("there are too many decision lists to count")
    tests = [table(test, n) for test in terms(n, k)]

    def with_a_rule(rest: Tables) -> Iterator[Tables]:
        for test in tests:
            yield rest & ~test
            yield rest | test

    return closure(0, with_a_rule, n)


def decision_lists(scene: Scene) -> Collection:
    n, k = scene["n"], scene["k"]

    def obviously(g: Concept) -> bool:
        return isinstance(g, DecisionList) and all(
            len(test.literals) <= k and all(0 <= z.index < n for z in test.literals) for test, _ in g.rules
        )

    return tabulated(n, lambda: _tables(n, min(n, k)), obviously)


def draw_list(pick: Pick, sizes: Sizes) -> DecisionList:
    tests = [draw_term(pick, sizes["n"], sizes["k"]) for _ in range(pick(1, 5))]
    tests.sort(key=lambda test: not test.literals)  # the test that every point passes goes last
    return DecisionList(tuple((test, bool(pick(0, 1))) for test in tests))


def _try_greedy(scene: Scene, positives: Sequence[Point], negatives: Sequence[Point]) -> DecisionList | None:
    n, k = scene["n"], scene["k"]
    yes, no = scene.listed(positives), scene.listed(negatives)
    scene.spend(count_terms(n, k) * (1 + len(yes + no) ** 2 // 32))
    return greedy(yes + no, [1] * len(yes) + [0] * len(no), n, k)


def _greedy(scene: Scene, positives: Sequence[Point], negatives: Sequence[Point]) -> DecisionList:
    hypothesis = _try_greedy(scene, positives, negatives)
    if hypothesis is None:
        raise Undefined("it uses the list of a greedy search that failed")
    return hypothesis


class _Rule(NamedTuple):
    place: int
    outcome: int  # the label, or ABSENT


def _rules(scene: Scene, g: Concept) -> dict[Conjunction, _Rule]:
    n, k = scene["n"], scene["k"]
    scene.spend()
    return _arranged(table(g, n), n, min(n, k))


@lru_cache(maxsize=256)
def _arranged(bits: int, n: int, k: int) -> dict[Conjunction, _Rule]:
    """Give each test its place and its outcome in one list that has this truth table. The absent ones come last."""
    if n > 6:
        raise TooLarge("a list is recovered from its truth table only for up to 6 variables")
    recovered = learn(list(cube(n)), [bits >> i & 1 for i in range(1 << n)], n, k)
    outcomes = {test: int(label) for test, label in recovered.rules}
    outcomes.update((test, ABSENT) for test in terms(n, k) if test not in outcomes)
    return {test: _Rule(place, outcome) for place, (test, outcome) in enumerate(outcomes.items())}


def _rule_of(scene: Scene, g: Concept, test: Concept) -> _Rule:
    """Give 0s for anything but a list of the class and one of its tests, so that there is always a value."""
    try:
        return _rules(scene, g).get(as_term(scene, test), _Rule(0, 0))
    except Undefined:
        return _Rule(0, 0)


def _part(scene: Scene, test: Concept, j: Real) -> Conjunction:
    start = max(0, reals.floor(scene.bits, j))
    return Conjunction(as_term(scene, test).literals[start : start + 1])


def _prepend(scene: Scene, test: Concept, label: Real, rest: Concept) -> Concept:
    says = reals.compare(scene.bits, label, 1) == 0
    if isinstance(test, Conjunction) and isinstance(rest, DecisionList):
        return DecisionList(((test, says), *rest.rules))
    return Listed(frozenset(x for x in scene.listed(cube(scene["n"])) if (says if test(x) else rest(x))))


EXAMPLES = ("set[point]", "set[point]")
VOCABULARY = {
    **boolean.VOCABULARY,
    "place": Primitive(("concept", "concept"), "int", lambda *args: _rule_of(*args).place, r"\mathrm{place}_{#1}(#2)"),
    "outcome": Primitive(
        ("concept", "concept"), "int", lambda *args: _rule_of(*args).outcome, r"\mathrm{outcome}_{#1}(#2)"
    ),
    "part": Primitive(("concept", "int"), "concept", _part, "{#1}_{#2}"),
    "prepend": Primitive(("concept", "int", "concept"), "concept", _prepend, r"(#1 \to #2;\ #3)"),
    "greedy": Primitive(EXAMPLES, "concept", _greedy, r"\mathrm{greedy}(#1, #2)", UNSTATED),
    "greedy_fails": Primitive(
        EXAMPLES, "bool", lambda *args: _try_greedy(*args) is None, r"\mathrm{greedy}(#1, #2)\text{ fails}"
    ),
}
