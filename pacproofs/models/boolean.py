"""What the models on the Boolean cube share: points, literals, terms and truth tables."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations, compress, pairwise, product
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from pacproofs.core.exact import reals
from pacproofs.core.probability.distribution import Point
from pacproofs.errors import TooLarge
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Collection, Concept, Listed, Pick, Scene, Sizes, hashed_once

Tables = NDArray[np.int64]  # of at most 5 variables

LARGEST_TABLE = 12  # in variables
LARGEST_CUBE = 2000


@dataclass(frozen=True, order=True)
class Literal:
    """True where the variable with this index, counted from 0, has this value."""

    # The limits are for a stored one, which is checked as it is read.
    index: Annotated[int, Field(ge=0)]
    value: Annotated[int, Field(ge=0, le=1)]

    def __call__(self, x: Point) -> bool:
        return x[self.index] == self.value

    def __str__(self) -> str:
        return f"{'' if self.value else 'not '}x{self.index + 1}"


@hashed_once
@dataclass(frozen=True)
class Conjunction:
    literals: tuple[Literal, ...]

    def __call__(self, x: Point) -> bool:
        for z in self.literals:  # noqa: SIM110, since all() takes twice as long
            if x[z.index] != z.value:
                return False
        return True

    def __str__(self) -> str:
        return " and ".join(map(str, self.literals)) or "true"


def literals(n: int) -> list[Literal]:
    return list(_every_literal(n))


@lru_cache(maxsize=8)
def _every_literal(n: int) -> tuple[Literal, ...]:
    return tuple(Literal(index, value) for index in range(n) for value in (1, 0))


def terms(n: int, k: int) -> Iterator[Conjunction]:
    """List the conjunctions of at most k literals on distinct variables, shortest first."""
    for length in range(min(k, n) + 1):
        for indices in combinations(range(n), length):
            for values in product((1, 0), repeat=length):
                yield _conjunction(indices, values)


@lru_cache(maxsize=1 << 12)
def _conjunction(indices: tuple[int, ...], values: tuple[int, ...]) -> Conjunction:
    return Conjunction(tuple(map(Literal, indices, values)))


def zeros(variables: Container[int], n: int) -> Point:
    """Return the point that is 0 on these variables and 1 on the others. They are numbered from 1."""
    return tuple(int(v not in variables) for v in range(1, n + 1))


@lru_cache(maxsize=64)
def count_terms(n: int, k: int) -> int:
    if min(k, n) > LARGEST_CUBE:
        raise TooLarge("there are too many terms to count")
    total, of_length = 0, 1
    for length in range(min(k, n) + 1):
        total += of_length  # binomial(n, length) * 2**length
        of_length = of_length * 2 * (n - length) // (length + 1)
    return total


def cube(n: int) -> Iterator[Point]:
    return product((0, 1), repeat=listable(n))


def listable(n: int) -> int:
    """Return n, unless a point of so many variables is too long to write out."""
    if n > LARGEST_CUBE:
        raise TooLarge(f"a cube of more than {LARGEST_CUBE} variables is never listed")
    return n


@lru_cache(maxsize=1 << 12)
def table(g: Concept, n: int) -> int:
    """Return the truth table, as one bit for each point of the cube."""
    if n > LARGEST_TABLE:
        raise TooLarge("a truth table is too large to write out")
    return sum(1 << i for i, x in enumerate(cube(n)) if g(x))


@lru_cache(maxsize=1 << 12)
def from_table(bits: int, n: int) -> Listed:
    return Listed.from_bits(cube(n), bits)


def tabulated(n: int, tables: Callable[[], Tables], obviously: Callable[[Concept], bool]) -> Collection:
    """List a class that is known by its truth tables, in order. `obviously` spots members without listing them."""
    return Collection(
        lambda: (from_table(int(bits), n) for bits in tables()),
        lambda: len(tables()),
        lambda g: obviously(g) or _is_among(table(g, n), tables()),
    )


def _is_among(bits: int, tables: Tables) -> bool:
    place = tables.searchsorted(bits)
    return bool(place < len(tables) and tables[place] == bits)


def closure(start: int, grow: Callable[[Tables], Iterable[Tables]], n: int) -> Tables:
    """Find every truth table that can be reached from `start`, where `grow` takes one step from each of an array."""
    reached = newest = np.array([start], dtype=np.int64)
    while len(newest) and len(reached) < 1 << (1 << n):
        newest = np.setdiff1d(distinct(grow(newest), n), reached, assume_unique=True)
        reached = np.concatenate([reached, newest])
    return np.sort(reached)


def distinct(arrays: Iterable[Tables], n: int) -> Tables:
    """Return the tables of n variables that are in any of the arrays, in order."""
    if n > 4:  # there are too many to have a mark for each
        return np.unique(np.concatenate(list(arrays)))
    is_seen = np.zeros(1 << (1 << n), dtype=bool)
    for tables in arrays:
        is_seen[tables] = True
    return np.flatnonzero(is_seen).astype(np.int64)


def points(scene: Scene) -> Collection:
    n = scene["n"]
    return Collection(lambda: cube(n), lambda: reals.power(scene.bits, 2, n), lambda x: len(x) == n and {*x} <= {0, 1})


def functions(scene: Scene, domain: Collection) -> Collection:
    """List every concept on a finite domain."""
    assert domain.size is not None
    size = domain.size

    def members() -> Iterator[Listed]:
        if reals.compare(scene.bits, size(), 64) > 0:
            raise TooLarge("there are too many functions to list")
        backwards = list(domain)[::-1]  # so that the label of the first point changes fastest
        for labels in product((0, 1), repeat=len(backwards)):
            yield Listed(frozenset(compress(backwards, labels)))

    return Collection(members, lambda: reals.power(scene.bits, 2, size()), lambda g: True)


def all_functions(scene: Scene) -> Collection:
    return functions(scene, points(scene))


def _literals(scene: Scene) -> Collection:
    n = scene["n"]
    return Collection(lambda: literals(listable(n)), lambda: 2 * n)


def _terms(scene: Scene, k: reals.Real) -> Collection:
    n, most = scene["n"], reals.floor(scene.bits, k)
    scene.spend(max(0, min(n, most)) // 2)
    return Collection(lambda: terms(listable(n), most), lambda: count_terms(n, most))


def _support(scene: Scene, x: Point) -> tuple[int, ...]:
    return tuple(i for i, bit in enumerate(x, 1) if bit)


def _zeros(scene: Scene, variables: Container[int]) -> Point:
    return zeros(variables, listable(scene["n"]))


def _term(scene: Scene, variables: Container[int], y: Point) -> Conjunction:
    """Each of these variables has the value that it has at y."""
    return Conjunction(tuple(Literal(i, int(bit)) for i, bit in enumerate(y) if i + 1 in variables))


def as_term(scene: Scene, g: Concept) -> Conjunction:
    """Return the literals that it implies, in order, however it was written. A contradiction implies all of them."""
    n = scene["n"]
    if not isinstance(g, Conjunction):
        return Conjunction(tuple(z for z in literals(n) if table(g, n) & ~table(z, n) == 0))
    if all(first.index < second.index for first, second in pairwise(g.literals)):
        return g
    in_order = sorted(set(g.literals))
    has_distinct_variables = len({z.index for z in in_order}) == len(in_order)
    return Conjunction(tuple(in_order if has_distinct_variables else literals(listable(n))))


def _variables(scene: Scene, g: Concept) -> tuple[int, ...]:
    return tuple(sorted({z.index + 1 for z in as_term(scene, g).literals}))


def _signs(scene: Scene, g: Concept) -> Point:
    return _zeros(scene, {z.index + 1 for z in as_term(scene, g).literals if not z.value})


def _true_on(scene: Scene, positives: Iterable[Point]) -> Listed:
    return Listed(frozenset(scene.listed(positives)))


def draw_point(pick: Pick, sizes: Sizes) -> Point:
    return tuple([pick(0, 1) for _ in range(sizes["n"])])


def draw_term(pick: Pick, n: int, longest: int) -> Conjunction:
    chosen = {pick(0, n - 1): pick(0, 1) for _ in range(pick(0, min(longest, n)))}
    return Conjunction(tuple(Literal(*item) for item in sorted(chosen.items())))


def pools(sizes: Sizes) -> Iterator[Iterator[Point]]:
    """List the cube by the number of 0s in a point: from 1, 2 or 3 down to none, and then upwards."""
    n = listable(sizes["n"])
    for first in range(1, min(n, 3) + 1):
        counts = [*range(first, -1, -1), *range(first + 1, n + 1)]
        places = chain.from_iterable(combinations(range(1, n + 1), count) for count in counts)
        yield (zeros(variables, n) for variables in places)


VOCABULARY = {
    "literals": Primitive((), "set[concept]", _literals, r"\mathrm{literals}"),
    "terms": Primitive(("int",), "set[concept]", _terms, r"\mathrm{Conj}(n, #1)"),
    "functions": Primitive((), "set[concept]", all_functions, r"\{0,1\}^{X}"),
    "support": Primitive(("point",), "set[int]", _support, r"\mathrm{support}(#1)"),
    "zeros": Primitive(("set[int]",), "point", _zeros, r"\mathrm{zeros}(#1)"),
    "term": Primitive(("set[int]", "point"), "concept", _term, r"\mathrm{term}(#1, #2)"),
    "variables": Primitive(("concept",), "set[int]", _variables, r"\mathrm{variables}(#1)"),
    "signs": Primitive(("concept",), "point", _signs, r"\mathrm{signs}(#1)"),
    "true_on": Primitive(("set[point]",), "concept", _true_on, r"\mathrm{true\_on}(#1)"),
}
