"""What the operators and the binders do to values, where their own records do not say."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cmp_to_key, partial, reduce
from typing import Any

from pacproofs.core.exact import reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import CONCEPT, POINT
from pacproofs.core.logic.terms import Binder, Operator
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Run
from pacproofs.errors import TooLarge, Undefined


def _extreme(pick: Callable[[int, Real, Real], Real], bits: int, values: Iterable[Real]) -> Real:
    rest = iter(values)
    first = next(rest, None)
    if first is None:
        raise Undefined("it takes the least or greatest of no values")
    return reduce(partial(pick, bits), rest, first)


def _product(bits: int, values: Iterable[Real]) -> Real:
    product: Real = 1
    for value in values:
        product = reals.multiply(bits, product, value)
    return product


FOLDS: dict[Binder, Callable[[int, Iterable[Real]], Real]] = {
    ops.SUM: reals.total,
    ops.PRODUCT: _product,
    ops.LEAST: partial(_extreme, reals.least),
    ops.GREATEST: partial(_extreme, reals.greatest),
}


def integral(bits: int, weighted: list[tuple[Real, int]], total: int) -> Real:
    """Return the integral of a function, from pairs of a value and its weight out of the total."""
    products = [reals.multiply(bits, value, weight) for value, weight in weighted if value != 0]
    return reals.divide(bits, reals.total(bits, products), total)


def quantile(bits: int, weighted: list[tuple[Real, int]], total: int, level: Real) -> Real:
    """Return the least value that, with all lesser ones, has a mass of at least `level`."""
    mass = Fraction(sum(weight for _, weight in weighted), total)
    if reals.compare(bits, level, 0) <= 0 or reals.compare(bits, level, mass) >= 0:
        raise Undefined("the level of a quantile is not strictly between 0 and the mass of its points")

    def by_value(a: tuple[Real, int], b: tuple[Real, int]) -> int:
        return reals.compare(bits, a[0], b[0])

    *lesser, (greatest, _) = sorted(weighted, key=cmp_to_key(by_value))
    weight_so_far = 0
    for value, weight in lesser:
        weight_so_far += weight
        if reals.compare(bits, Fraction(weight_so_far, total), level) >= 0:
            return value
    return greatest


def _point(run: Run, *coordinates: Real) -> Any:
    if any(isinstance(value, Interval) for value in coordinates):
        raise TooLarge("a point has a coordinate that is not known exactly")
    if not sets.holds(run, POINT, coordinates, run.points):
        raise Undefined("it names a point that is not in X")
    return coordinates


def _item(what: str, run: Run, sequence: Sequence[Any], index: Real) -> Any:
    i = reals.whole(run.bits, index, f"the index of a {what}")
    if not 0 <= i < len(sequence):
        raise Undefined(f"it asks for a {what} before the first or after the last of {len(sequence)}")
    return sequence[i]


def _learn(run: Run, target: Any, sample: Any) -> Any:
    if target is not run.world.target and not sets.holds(run, CONCEPT, target, run.targets):
        raise Undefined("it learns a concept that is not one of the targets")
    return run.learned(target, sample)


OPERATIONS: dict[Operator, Callable[..., Any]] = {
    ops.TRUE.op: lambda run: True,
    ops.FALSE.op: lambda run: False,
    ops.H.op: lambda run: run.hypotheses,
    ops.C.op: lambda run: run.targets,
    ops.SIZE: sets.size,
    ops.FINITE: lambda run, collection: sets.is_finite(collection),
    ops.RANGE: lambda run, *ends: range(*(reals.whole(run.bits, end, "an end of a range") for end in ends)),
    ops.SAMPLES: sets.samples,
    ops.TUPLE: _point,
    ops.COORDINATE: partial(_item, "coordinate"),
    ops.DRAW: partial(_item, "draw"),
    ops.LEARN: _learn,
}
