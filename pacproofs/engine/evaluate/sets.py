"""Equality, membership and size, for values of any sort; and the three-valued connectives that they are built on.

A finite set is a tuple without repeats, a range or a Collection. A sample is a tuple that may have repeats.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from fractions import Fraction
from itertools import chain, combinations, product
from typing import Any

from pacproofs.core.exact import reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic.sorts import CONCEPT, INT, MEMBER, NUMERIC, POINT, SAMPLE, Sort, members
from pacproofs.engine.evaluate.case import Run
from pacproofs.errors import NoValue, TooClose, TooLarge, Undefined
from pacproofs.models import Collection

_MEMBER = ""  # the slot of the loops in this file, which no variable has for its name


class Part(Collection):
    """Made from an infinite collection, so that only some of its members are known, and not how many it has."""


def _to_report(old: NoValue | None, new: NoValue) -> NoValue:
    """Choose between two reasons for having no value.

    TooClose comes first, since more digits may cure it. Undefined is final, so it is reported only if nothing could
    still be learnt. The error is kept with no traceback, and a copy is raised, or it would hold the run in a cycle.
    """
    new.__context__ = new.__traceback__ = None
    if old is not None and (isinstance(old, TooClose) or isinstance(new, Undefined)):
        return old
    return new


def connective(decisive: bool, parts: Iterable[Callable[[Run], Any]]) -> Callable[[Run], bool]:
    """Join by `or` if `decisive` is True, and otherwise by `and`. One decisive part outweighs those with no value."""

    def joined(run: Run) -> bool:
        problem = None
        for part in parts:
            try:
                if part(run) == decisive:
                    return decisive
            except NoValue as error:
                problem = _to_report(problem, error)
        if problem:
            raise copy(problem)
        return not decisive

    return joined


def quantify(run: Run, decisive: bool, collection: Iterable[Any], test: Callable[[Run], Any], slot: str) -> bool:
    """Likewise evaluate `any` or `all`. The test finds each member in this slot of the run."""
    problem = None
    for member in collection:
        run.bound[slot] = member
        run.spend()
        try:
            if test(run) == decisive:
                return decisive
        except NoValue as error:
            problem = _to_report(problem, error)
    if problem:
        raise copy(problem)
    run.exhausted(collection)
    return not decisive


def charged(run: Run, collection: Iterable[Any]) -> Iterator[Any]:
    """Yield the members, and charge the run a unit of work for each."""
    for member in collection:
        run.spend()
        yield member


def is_complete(collection: Any) -> bool:
    """Whether listing it gives all of its members."""
    return not isinstance(collection, Collection) or collection.complete


def refuse_part(value: Any) -> None:
    if isinstance(value, Part):
        raise TooLarge("a part of an infinite collection cannot be counted")


def is_finite(collection: Any) -> bool:
    refuse_part(collection)
    return is_complete(collection)


def listed(run: Run, collection: Any) -> list[Any]:
    """List a collection to count it or to add over it, which has no value if it is infinite."""
    if not is_finite(collection):
        raise Undefined("it counts or adds over an infinite collection")
    return run.listed(collection)


def whole(run: Run, collection: Any) -> list[Any]:
    """List a collection to make a set of it. An infinite one would have a value, but that cannot be worked out."""
    if not is_complete(collection):
        raise TooLarge("an infinite set cannot be joined to another")
    return run.listed(collection)


def numbers(sort: Sort) -> Collection:
    """Return all the whole numbers, or all the real ones, of which only a few are listed."""
    some = range(-8, 9) if sort == INT else [Fraction(k, 8) for k in range(-16, 17)]
    return Collection(lambda: sorted(some, key=abs), contains=lambda number: True, complete=False)


def of_anything() -> Collection:
    """Return all sets, of which a few are listed. Whole numbers stand for their members."""
    endless = Collection(lambda: (1, 2, 3), contains=lambda member: True, complete=False)
    some = [(), (1,), (1, 2), (2, 3), (1, 2, 3), (4,), endless, (1, 2, 3, 4), (1, 2, 3, 4, 5, 6)]
    return Part(lambda: some, contains=lambda collection: True, complete=False)


def key(run: Run, sort: Sort, value: Any) -> Any:
    """Return something hashable that is the same for two values just when they are equal."""
    if isinstance(value, Interval):
        raise TooClose("a member of a set is not known exactly")
    if sort.name == "set":
        if not is_complete(value):
            raise TooLarge("an infinite set cannot be compared with others")
        return frozenset(key(run, sort.parts[0], member) for member in charged(run, value))
    return run.identity(value) if sort == CONCEPT else value


def set_of(run: Run, sort: Sort, values: Iterable[Any], distinct: bool = False) -> tuple[Any, ...]:
    """Make a set, in order if its members have one. They are compared unless they are known to be `distinct`."""
    if sort.name == "set":
        values = (set_of(run, sort.parts[0], charged(run, value)) if is_complete(value) else value for value in values)
    kept = list(values)
    if len(kept) > 1 and not distinct:
        kept = _without_repeats(run, sort, kept)
    if _innermost(sort) in (*NUMERIC, POINT, SAMPLE, MEMBER):
        try:
            return tuple(sorted(kept))
        except TypeError:
            pass  # enclosures and infinite sets have no order
    return tuple(kept)


def _without_repeats(run: Run, sort: Sort, values: list[Any]) -> list[Any]:
    if sort == POINT:
        return list(dict.fromkeys(values))
    if all(is_exact(sort, value) for value in values):
        # Going backwards, the first of equal values is the last to be stored.
        by_key = {key(run, sort, value): value for value in reversed(values)}
        return list(reversed(by_key.values()))
    kept: list[Any] = []
    for value in values:
        if not any(same(run, sort, value, other) for other in charged(run, kept)):
            kept.append(value)
    return kept


def is_exact(sort: Sort, value: Any) -> bool:
    """Whether it holds no enclosure. Two numbers can have one enclosure, so Python's `==` says nothing of those."""
    if sort.name == "set" and isinstance(value, tuple):
        return not _holds_numbers(sort) or all(is_exact(sort.parts[0], member) for member in value)
    return not isinstance(value, Interval)


def _innermost(sort: Sort) -> Sort:
    """Return what a set of sets of ... is made of, or the sort itself if it is no set."""
    while sort.name == "set":
        sort = sort.parts[0]
    return sort


def _holds_numbers(sort: Sort) -> bool:
    return _innermost(sort) in NUMERIC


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
    return sort == CONCEPT and _same_concept(run, a, b)


def _same_concept(run: Run, a: Any, b: Any) -> bool:
    concepts = run.of_model.concepts
    covering = concepts.cover(run, [a, b]) if concepts.cover and concepts.is_extensional else None
    for x in charged(run, run.points if covering is None else covering):
        if bool(a(x)) != bool(b(x)):
            return False
    if covering is not None or run.points.complete:
        return True
    return bool(run.identity(a) == run.identity(b))  # since only some of the points were tried


def is_subset(run: Run, sort: Sort, part: Any, other: Any) -> bool:
    """`sort` is that of the members."""
    if part is other and not _holds_numbers(sort):
        return True
    return quantify(run, False, part, lambda run: holds(run, sort, run.bound[_MEMBER], other), _MEMBER)


def holds(run: Run, sort: Sort, member: Any, collection: Any) -> bool:
    """Whether the member is in the collection. `sort` is that of the collection's members."""
    if sort == INT and not isinstance(member, int):
        if not reals.is_whole(run.bits, member):
            return False
        member = reals.floor(run.bits, member)
    if isinstance(collection, Collection) and collection.contains:
        if collection.contains(member):
            return True
        if sort == CONCEPT and not collection.complete:
            _refuse_other_kind(run, member, collection)
        return False
    if isinstance(collection, range):
        return member in collection
    if isinstance(collection, tuple) and sort in (INT, POINT):
        if member in collection:
            return True
        if sort == POINT or all(isinstance(other, int) for other in collection):
            return False
    return quantify(run, True, collection, lambda run: same(run, sort, member, run.bound[_MEMBER]), _MEMBER)


def _refuse_other_kind(run: Run, concept: Any, collection: Collection) -> None:
    """An infinite class knows only concepts of its own Python type, but one of another type may equal a member."""
    is_other_kind = type(concept) is not type(next(iter(collection), concept))
    if is_other_kind and not isinstance(collection, Part) and run.of_model.concepts.is_extensional:
        raise TooLarge("a concept of another kind cannot be looked for in an infinite class")


def size(run: Run, collection: Any) -> Real:
    if isinstance(collection, range):
        return max(0, collection.stop - collection.start)
    if isinstance(collection, Collection) and collection.complete and collection.size:
        return collection.size()
    return len(listed(run, collection))


def subsets(run: Run, sort: Sort, collection: Any) -> Collection:
    """`sort` is that of the collection, which may be a sample."""
    member_sort = members(sort)
    assert member_sort is not None

    def every() -> Iterator[tuple[Any, ...]]:
        distinct = set_of(run, member_sort, charged(run, collection))
        return chain.from_iterable(combinations(distinct, count) for count in range(len(distinct) + 1))

    def count() -> Real:
        distinct = len(set(collection)) if sort == SAMPLE else size(run, collection)
        return reals.power(run.bits, 2, distinct)

    kind = Part if isinstance(collection, Part) else Collection
    return kind(every, count, lambda part: is_subset(run, member_sort, part, collection), is_complete(collection))


def samples(run: Run, length: Real) -> Collection:
    """Return all the samples of this length from X."""
    k = sample_size(run, length)
    if k == 0:
        return Collection(lambda: [()])

    def every() -> Iterator[tuple[Any, ...]]:
        run.spend(k)
        return product(run.listed(run.points), repeat=k)

    def count() -> Real:
        return reals.power(run.bits, size(run, run.points), k)

    return Collection(every, count, lambda sample: len(sample) == k, run.points.complete)


def sample_size(run: Run, length: Real) -> int:
    k = reals.whole(run.bits, length, "the size of a sample")
    if k < 0:
        raise Undefined("the size of a sample is negative")
    return k
