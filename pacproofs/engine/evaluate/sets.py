"""Equality, membership and size, for values of any sort.

A finite set is a tuple without repeats, a range or a Collection. A sample is a tuple with them.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from fractions import Fraction
from itertools import chain, combinations, product
from typing import Any

from pacproofs.core.exact import reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic.sorts import CONCEPT, INT, NUMERIC, POINT, SAMPLE, Sort, members
from pacproofs.engine.evaluate.case import Run
from pacproofs.errors import NoValue, TooClose, TooLarge, Undefined
from pacproofs.models import Collection


def _worse(old: NoValue | None, new: NoValue) -> NoValue:
    """Undefined is final, so it is reported only if nothing could still be learnt.

    It is kept with no traceback, and a copy is raised, or it would hold the whole run in a cycle.
    """
    new.__context__ = new.__traceback__ = None
    return old if isinstance(old, TooClose) or (old and isinstance(new, Undefined)) else new


def connective(decisive: bool, parts: Iterable[Callable[[Run], Any]], run: Run) -> bool:
    """`or` if `decisive` is True, and otherwise `and`. One decisive part outweighs those with no value."""
    problem = None
    for part in parts:
        try:
            if part(run) == decisive:
                return decisive
        except NoValue as error:
            problem = _worse(problem, error)
    if problem:
        raise copy(problem)
    return not decisive


def quantify(run: Run, decisive: bool, collection: Iterable[Any], test: Callable[[Run], Any], slot: str) -> bool:
    """Likewise `any` and `all`. The test finds each member in this slot of the run."""
    problem = None
    for run.bound[slot] in collection:
        run.spend()
        try:
            if test(run) == decisive:
                return decisive
        except NoValue as error:
            problem = _worse(problem, error)
    if problem:
        raise copy(problem)
    run.exhausted(collection)
    return not decisive


def paid(run: Run, collection: Iterable[Any]) -> Iterator[Any]:
    for member in collection:
        run.spend()
        yield member


def is_complete(collection: Any) -> bool:
    return not isinstance(collection, Collection) or collection.complete


def listed(run: Run, collection: Any) -> list[Any]:
    if not is_finite(run, collection):
        raise Undefined("it counts or adds over an infinite collection")
    return run.listed(collection)


def whole(run: Run, collection: Any) -> list[Any]:
    if not is_complete(collection):
        raise TooLarge("an infinite set cannot be joined to another")
    return run.listed(collection)


def numbers(sort: Sort) -> Collection:
    """A few of all the whole numbers, or of all the real ones."""
    some = range(-8, 9) if sort == INT else [Fraction(k, 8) for k in range(-16, 17)]
    return Collection(lambda: sorted(some, key=abs), contains=lambda number: True, complete=False)


def is_finite(run: Run, collection: Any) -> bool:
    if isinstance(collection, Part):
        raise TooLarge("a part of an infinite collection cannot be counted")
    return is_complete(collection)


class Part(Collection):
    """Made from an infinite collection, so that only some of its members are known, and not how many it has."""


def key(run: Run, sort: Sort, value: Any) -> Any:
    """The same for two values just when they are equal."""
    if isinstance(value, Interval):
        raise TooClose("a member of a set is not known exactly")
    if sort.name == "set":
        if not is_complete(value):
            raise TooLarge("an infinite set cannot be compared with others")
        return frozenset(key(run, sort.parts[0], member) for member in paid(run, value))
    return run.identity(value) if sort == CONCEPT else value


def set_of(run: Run, sort: Sort, values: Iterable[Any], distinct: bool = False) -> tuple[Any, ...]:
    """In order, if the members have one. They are compared unless they are known to be `distinct`."""
    if sort.name == "set":
        values = (set_of(run, sort.parts[0], paid(run, value)) if is_complete(value) else value for value in values)
    found = list(values)
    if len(found) > 1 and not distinct:
        found = _without_repeats(run, sort, found)
    if _is_ordered(sort):
        with suppress(TypeError):
            return tuple(sorted(found))
    return tuple(found)


def _without_repeats(run: Run, sort: Sort, values: list[Any]) -> list[Any]:
    if all(is_exact(sort, value) for value in values):
        return list({key(run, sort, value): value for value in reversed(values)}.values())[::-1]
    kept: list[Any] = []
    for value in values:
        if not any(same(run, sort, value, other) for other in paid(run, kept)):
            kept.append(value)
    return kept


def is_exact(sort: Sort, value: Any) -> bool:
    """Whether it holds no enclosure. Two numbers can have one enclosure, so Python's `==` says nothing of those."""
    if sort.name == "set" and isinstance(value, tuple):
        return not _holds_numbers(sort) or all(is_exact(sort.parts[0], member) for member in value)
    return not isinstance(value, Interval)


def _holds_numbers(sort: Sort) -> bool:
    return _holds_numbers(sort.parts[0]) if sort.name == "set" else sort in NUMERIC


def _is_ordered(sort: Sort) -> bool:
    return _is_ordered(sort.parts[0]) if sort.name == "set" else sort in (*NUMERIC, POINT, SAMPLE)


def same(run: Run, sort: Sort, a: Any, b: Any) -> bool:
    if sort in NUMERIC:
        return reals.compare(run.bits, a, b) == 0
    if isinstance(a, Collection):
        if a is b and not _holds_numbers(sort):
            return True
    elif a == b and is_exact(sort, a):
        return True
    if sort.name == "set":
        return is_subset(run, sort.parts[0], a, b) and is_subset(run, sort.parts[0], b, a)
    if sort.name == "function":
        raise TooLarge("functions cannot be compared")
    if sort != CONCEPT:
        return False
    cover = run.of_model.concepts.cover
    covering = cover(run, [a, b]) if cover and not run.of_model.concepts.wording else None
    if any(bool(a(x)) != bool(b(x)) for x in paid(run, run.points if covering is None else covering)):
        return False
    return covering is not None or run.points.complete or bool(run.identity(a) == run.identity(b))


def is_subset(run: Run, sort: Sort, part: Any, other: Any) -> bool:
    if part is other and not _holds_numbers(sort):
        return True
    return quantify(run, False, part, lambda run: holds(run, sort, run.bound[""], other), "")


def holds(run: Run, sort: Sort, member: Any, collection: Any) -> bool:
    """`sort` is that of the collection's members."""
    if sort == INT and not isinstance(member, int):
        if not reals.is_whole(run.bits, member):
            return False
        member = reals.floor(run.bits, member)
    if isinstance(collection, Collection) and collection.contains:
        if collection.contains(member):
            return True
        foreign = (
            sort == CONCEPT and not collection.complete and type(member) is not type(next(iter(collection), member))
        )
        if foreign and not isinstance(collection, Part) and not run.of_model.concepts.wording:
            raise TooLarge("a concept of another kind cannot be looked for in an infinite class")
        return False
    if isinstance(collection, range):
        return member in collection
    if isinstance(collection, tuple) and sort in (INT, POINT):
        if member in collection:
            return True
        if sort == POINT or all(isinstance(other, int) for other in collection):
            return False
    return quantify(run, True, collection, lambda run: same(run, sort, member, run.bound[""]), "")


def size(run: Run, collection: Any) -> Real:
    if isinstance(collection, range):
        return max(0, collection.stop - collection.start)
    if isinstance(collection, Collection) and collection.complete and collection.size:
        return collection.size()
    return len(listed(run, collection))


def subsets(run: Run, sort: Sort, collection: Any) -> Collection:
    inner = members(sort)
    assert inner is not None

    def every() -> Iterator[tuple[Any, ...]]:
        some = set_of(run, inner, paid(run, collection))
        return chain.from_iterable(combinations(some, count) for count in range(len(some) + 1))

    def count() -> Real:
        return reals.power(run.bits, 2, len(set(collection)) if sort == SAMPLE else size(run, collection))

    kind = Part if isinstance(collection, Part) else Collection
    return kind(every, count, lambda part: is_subset(run, inner, part, collection), is_complete(collection))


def samples(run: Run, length: Real) -> Collection:
    k = sample_size(run, length)
    if not k:
        return Collection(lambda: [()])

    def every() -> Iterator[tuple[Any, ...]]:
        run.spend(k)
        return product(run.listed(run.points), repeat=k)

    return Collection(
        every,
        lambda: reals.power(run.bits, size(run, run.points), k),
        lambda sample: len(sample) == k,
        run.points.complete,
    )


def sample_size(run: Run, length: Real) -> int:
    if (k := reals.whole(run.bits, length, "the size of a sample")) < 0:
        raise Undefined("the size of a sample is negative")
    return k
