"""k-term DNF formulas, learnt as k-CNF formulas."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from pacproofs.core.probability.distribution import Point
from pacproofs.errors import TooLarge, Undefined
from pacproofs.models import boolean
from pacproofs.models.boolean import (
    Conjunction,
    Literal,
    Tables,
    closure,
    count_terms,
    distinct,
    table,
    tabulated,
    terms,
)
from pacproofs.models.primitives import Primitive, targets_primitive
from pacproofs.models.scene import Collection, Concept, Listed, Pick, Scene, Sizes, hashed_once

MOST_CLAUSES = 20_000


@hashed_once
@dataclass(frozen=True)
class Clause:
    literals: tuple[Literal, ...]

    def __call__(self, x: Point) -> bool:
        for z in self.literals:  # noqa: SIM110, since any() takes twice as long
            if x[z.index] == z.value:
                return True
        return False

    def __str__(self) -> str:
        return " or ".join(map(str, self.literals))


@hashed_once
@dataclass(frozen=True)
class CNF:
    clauses: tuple[Clause, ...]

    def __call__(self, x: Point) -> bool:
        return all(clause(x) for clause in self.clauses)

    def __str__(self) -> str:
        return " and ".join(f"({clause})" for clause in self.clauses) or "true"


@hashed_once
@dataclass(frozen=True)
class DNF:
    terms: tuple[Conjunction, ...]

    def __call__(self, x: Point) -> bool:
        return any(term(x) for term in self.terms)

    def __str__(self) -> str:
        return " or ".join(f"({term})" for term in self.terms) or "false"


@lru_cache(maxsize=16)
def clauses(n: int, k: int) -> tuple[Clause, ...]:
    """List the disjunctions of 1 to k literals on distinct variables."""
    if count_terms(n, k) > MOST_CLAUSES:
        raise TooLarge(f"there are more than {MOST_CLAUSES:,} clauses")
    return tuple(Clause(term.literals) for term in terms(n, k) if term.literals)


def eliminate_clauses(points: Sequence[Point], labels: Sequence[int], n: int, k: int) -> CNF:
    """Start with every clause, and delete each one that a positive example makes false.

    >>> print(eliminate_clauses([(0, 1), (1, 0), (0, 0)], [1, 1, 0], n=2, k=2))
    (x1 or x2) and (not x1 or not x2)
    """
    kept = list(clauses(n, k))
    for x, label in zip(points, labels, strict=True):
        if label:
            kept = [clause for clause in kept if clause(x)]
    return CNF(tuple(kept))


def elimination_cost(sizes: Sizes) -> int:
    return count_terms(sizes["n"], sizes["k"])


def _check_countable(n: int) -> None:
    if n > 4:
        raise TooLarge("there are too many formulas to count")


@cache
def _cnf_tables(n: int, k: int) -> Tables:
    _check_countable(n)
    each = [table(clause, n) for clause in clauses(n, k)]
    return closure(table(CNF(()), n), lambda rest: (rest & clause for clause in each), n)


@cache
def _dnf_tables(n: int, k: int) -> Tables:
    _check_countable(n)
    if k == 0:
        return np.zeros(1, dtype=np.int64)
    shorter = _dnf_tables(n, k - 1)
    return distinct(chain([shorter], (shorter | truth for _, truth in _term_tables(n))), n)


def cnfs(scene: Scene) -> Collection:
    n, k = scene["n"], scene["k"]

    def obviously(g: Concept) -> bool:
        return isinstance(g, CNF) and all(len(clause.literals) <= k for clause in g.clauses)

    return tabulated(n, lambda: _cnf_tables(n, min(n, k)), obviously)


def dnfs(scene: Scene) -> Collection:
    n, k = scene["n"], scene["k"]

    def obviously(g: Concept) -> bool:
        return isinstance(g, DNF) and len(g.terms) <= k and all(0 <= z.index < n for t in g.terms for z in t.literals)

    return tabulated(n, lambda: _dnf_tables(n, min(k, 8)), obviously)  # 8 terms give every function of 4 variables


def fitting_dnfs(positives: Sequence[Point], negatives: Sequence[Point], n: int, k: int) -> Iterator[DNF]:
    """Learn properly, by exhaustive search: list k-term DNFs that fit the examples. There is one if any fits.

    A term can be traded for one that takes in more positives and no negative, so only those are tried.
    """
    wanted, refused = (table(Listed(frozenset(points)), n) for points in (positives, negatives))
    covering: dict[int, Conjunction] = {}  # a term with no negative, for each set of positives that one takes in
    for term, truth in _term_tables(n):
        if not truth & refused:
            covering.setdefault(truth & wanted, term)
    widest = [mask for mask in covering if not any(other != mask and other & mask == mask for other in covering)]

    def cover(left: int, chosen: tuple[Conjunction, ...]) -> Iterator[DNF]:
        if not left:
            yield DNF(chosen)
        elif len(chosen) < k:
            first = left & -left  # some term must take the first positive that is left
            for mask in widest:
                if mask & first:
                    yield from cover(left & ~mask, (*chosen, covering[mask]))

    return cover(wanted, ())


@cache
def _term_tables(n: int) -> list[tuple[Conjunction, int]]:
    return [(term, table(term, n)) for term in terms(n, n)]


def fit_dnf(scene: Scene, labels: Mapping[Point, int]) -> DNF:
    positives = [x for x, label in labels.items() if label]
    negatives = [x for x, label in labels.items() if not label]
    formula = next(fitting_dnfs(positives, negatives, scene["n"], scene["k"]), None)
    if formula is None:
        raise Undefined("no DNF with so few terms fits the labels")
    return formula


def _fitting(scene: Scene, positives: Sequence[Point], negatives: Sequence[Point]) -> Collection:
    n, k = scene["n"], scene["k"]
    if n > 6:
        raise TooLarge("the search for a DNF is limited to 6 variables")
    scene.spend(3**n // 8)

    def distinct_sets() -> Iterator[tuple[Conjunction, ...]]:
        seen = set()
        for formula in fitting_dnfs([*positives], [*negatives], n, k):
            scene.spend()
            if frozenset(formula.terms) not in seen:  # the search reaches one set of terms in several orders
                seen.add(frozenset(formula.terms))
                yield formula.terms

    return Collection(distinct_sets)


def _clauses(scene: Scene) -> Collection:
    n, k = scene["n"], scene["k"]
    scene.spend(min(n, k) // 2)
    return Collection(lambda: clauses(n, k), lambda: count_terms(n, k) - 1)


def _clause(scene: Scene, term: Concept) -> Clause:
    return Clause(tuple(Literal(z.index, 1 - z.value) for z in boolean.as_term(scene, term).literals))


def draw_dnf(pick: Pick, sizes: Sizes) -> DNF:
    return DNF(tuple(boolean.draw_term(pick, sizes["n"], 3) for _ in range(pick(0, min(sizes["k"], 4)))))


VOCABULARY = {
    **boolean.VOCABULARY,
    "C": targets_primitive(dnfs),
    "clauses": Primitive((), "set[concept]", _clauses, r"\mathrm{clauses}"),
    "clause": Primitive(("concept",), "concept", _clause, r"\mathrm{clause}(#1)"),
    "fitting": Primitive(("set[point]", "set[point]"), "set[set[concept]]", _fitting, r"\mathrm{fitting}(#1, #2)"),
}
