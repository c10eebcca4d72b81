"""What the operators of logic, collections and concepts do to values."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cmp_to_key
from itertools import chain, combinations
from typing import Any

from pacproofs.checks.case import Run
from pacproofs.errors import NoValue, TooClose, TooLarge, Undefined
from pacproofs.exact import reals
from pacproofs.exact.enclosure import Interval
from pacproofs.exact.reals import Real
from pacproofs.models import Collection

Code = Callable[[Run], Any]


def _worse(old: NoValue | None, new: NoValue) -> NoValue:
    """Undefined is final, so it is reported only if nothing could still be learnt."""
    return old if isinstance(old, TooClose) or (old and isinstance(new, Undefined)) else new


def connective(decisive: bool, parts: Sequence[Code], run: Run) -> bool:
    problem = None
    for part in parts:
        try:
            if part(run) == decisive:
                return decisive
        except NoValue as error:
            problem = _worse(problem, error)
    if problem:
        raise problem
    return not decisive


def quantify(run: Run, decisive: bool, var: str, members: Iterable[Any], test: Code) -> bool:
    problem = None
    for member in members:
        run.spend()
        run.bound[var] = member
        try:
            if test(run) == decisive:
                return decisive
        except NoValue as error:
            problem = _worse(problem, error)
    if problem:
        raise problem
    run.exhausted(members)
    return not decisive


def countable(collection: Any) -> Any:
    if isinstance(collection, Collection) and not collection.complete:
        raise Undefined("it counts, adds or collects over an infinite collection")
    return collection


def _extreme(pick: Callable[[int, Real, Real], Real], bits: int, values: list[Real]) -> Real:
    if not values:
        raise Undefined("it takes the least or greatest of no values")
    return _fold(pick, values[0], bits, values[1:])


def _fold(step: Callable[[int, Real, Real], Real], result: Real, bits: int, values: list[Real]) -> Real:
    for value in values:
        result = step(bits, result, value)
    return result


def _canonical(run: Run, value: Any) -> Any:
    """Equal sets become equal tuples. A tuple is a point, or a set that is in order already."""
    if isinstance(value, Interval):
        raise TooLarge("a member of a set has too many digits")
    return _set(run, _listed(run, value)) if isinstance(value, range | Collection) else value


def _set(run: Run, values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted({_canonical(run, value) for value in values}))


def _integral(bits: int, found: list[tuple[Real, int]], total: int) -> Real:
    return reals.divide(bits, _fold(reals.add, 0, bits, [reals.multiply(bits, v, w) for v, w in found]), total)


def _quantile(bits: int, found: list[tuple[Real, int]], total: int, level: Real) -> Real:
    """The least value that, with all lesser ones, has at least this much mass."""
    whole = Fraction(sum(weight for _, weight in found), total)
    if reals.compare(bits, level, 0) <= 0 or reals.compare(bits, level, whole) >= 0:
        raise Undefined("the level of a quantile is not strictly between 0 and the mass of its points")
    below = 0

    def order(a: tuple[Real, int], b: tuple[Real, int]) -> int:
        return reals.compare(bits, a[0], b[0])

    ranked = sorted(found, key=cmp_to_key(order))
    for value, weight in ranked[:-1]:
        below += weight
        if reals.compare(bits, Fraction(below, total), level) >= 0:
            return value
    return ranked[-1][0]


FOLDS: dict[str, Callable[[Run, list[Any]], Any]] = {
    "sum": lambda run, values: _fold(reals.add, 0, run.bits, values),
    "prod": lambda run, values: _fold(reals.multiply, 1, run.bits, values),
    "min": lambda run, values: _extreme(reals.least, run.bits, values),
    "max": lambda run, values: _extreme(reals.greatest, run.bits, values),
    "set": _set,
}
OVER_ATOMS: dict[str, Callable[..., Real]] = {
    "mass": lambda bits, found, total: Fraction(sum(weight for inside, weight in found if inside), total),
    "integral": _integral,
    "quantile": _quantile,
}


def _same_concept(run: Run, f: Any, g: Any) -> bool:
    """Concepts are equal when they agree everywhere."""
    assert run.model is not None
    if f == g:
        return True
    points = run.model.points(run)
    for x in points:
        run.spend()
        if bool(f(x)) != bool(g(x)):
            return False
    if points.complete:
        return True
    if isinstance(f, run.model.concept) and type(f) is type(g):
        return False
    raise TooLarge("two concepts of different kinds cannot be compared on an infinite space")


def holds_concept(run: Run, g: Any, collection: Any) -> bool:
    if isinstance(collection, Collection) and collection.contains:
        if collection.contains(g):
            return True
        if not collection.complete and type(g) is not type(next(iter(collection), g)):
            raise TooLarge("a concept of another kind cannot be looked for in an infinite class")
        return False
    return quantify(run, True, "", collection, lambda run: _same_concept(run, g, run.bound[""]))


def _holds(run: Run, member: Any, collection: Any) -> bool:
    if isinstance(member, Interval):
        member = reals.floor(run.bits, member) if reals.is_whole(run.bits, member) else None
    member = _canonical(run, member)
    if isinstance(member, Fraction) and isinstance(collection, range):
        return member.denominator == 1 and member.numerator in collection
    if isinstance(collection, Collection) and collection.contains:
        return collection.contains(member)
    if isinstance(collection, range):
        return member is not None and member in collection
    if isinstance(collection, tuple):
        return member in collection
    return quantify(run, True, "", collection, lambda run: _canonical(run, run.bound[""]) == member)


def _size(run: Run, collection: Any) -> Real:
    if isinstance(collection, range):
        return max(0, collection.stop - collection.start)
    if isinstance(collection, Collection) and collection.complete and collection.size:
        return collection.size()
    return len(_listed(run, collection))


def _listed(run: Run, collection: Any) -> list[Any]:
    return run.listed(countable(collection))


def _subsets(run: Run, collection: Any) -> Collection:
    members = _set(run, _listed(run, collection))
    return Collection(
        lambda: chain.from_iterable(combinations(members, size) for size in range(len(members) + 1)),
        lambda: 1 << len(members),
        lambda subset: set(subset) <= set(members),
    )


def _point(run: Run, *coordinates: Real) -> Any:
    assert run.model is not None
    if any(isinstance(value, Interval) for value in coordinates):
        raise TooLarge("a point has a coordinate that is not known exactly")
    if not _holds(run, coordinates, run.model.points(run)):
        raise Undefined("it names a point that is not in X")
    return coordinates


def _learned(run: Run, target: Any, sample: Any) -> Any:
    assert run.model is not None
    if target is not run.world.target:
        targets = run.model.primitives[run.model.targets].evaluate(run)
        if not holds_concept(run, target, targets):
            raise Undefined(f"it learns a target that is not in {run.model.targets}")
    return run.learned(target, sample)


def _consistent(run: Run, g: Any, target: Any, sample: Any) -> bool:
    run.spend(len(sample))
    return all(bool(g(x)) == bool(target(x)) for x in sample)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "same": _same_concept,
    "in": _holds,
    "size": _size,
    "range": lambda run, *ends: range(*(reals.whole(run.bits, end, "an end of a range") for end in ends)),
    "set": lambda run, *members: _set(run, members),
    "subsets": _subsets,
    "point": _point,
    "learned": _learned,
    "error": Run.error,
    "consistent": _consistent,
}
