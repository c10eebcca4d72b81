"""Points that meet some premises about numbers, in floating point. They show nothing: they only steer the prover.

>>> from pacproofs.core.formula.resolve import Scope
>>> from pacproofs.core.logic.sorts import REAL
>>> read = Scope({"x": Var("x", REAL), "y": Var("y", REAL)}).read
>>> points = Points.meeting((read("x > 0"), read("exp(y) >= 1/x")), read("x < y").free)
>>> points.bear_out(read("x + y >= 1")), points.bear_out(read("x + y >= 2"))
(True, False)
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from random import Random

from pacproofs.core.kernel.translate import unfolded
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST, LESS, NUMBERS, WHOLE_POWER
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Num, Term, Var, walk
from pacproofs.engine.tactics.normal import comparisons

Point = Mapping[Var, float]
Function = Callable[[Point], float]  # a formula gives 1 or 0

POINTS_WANTED, MOST_TRIES = 24, 90
REALS = (-9.0, -2.1, -0.8, -0.3, -0.04, 0.02, 0.09, 0.21, 0.4, 0.6, 0.85, 1.3, 2.2, 4.5, 13.0, 70.0, 900.0)
WHOLE_NUMBERS = (-7, -2, -1, 0, 1, 2, 3, 4, 5, 7, 12, 30, 150, 2000)
ROUNDING = 1e-11  # two numbers that are closer than this, for their size, count as equal
HALVINGS = 56
TINY, HUGE = 1e-250, 1e250


class Undefined(Exception):
    """The term has no value at the point."""


class OutOfRange(Exception):
    """Floating point cannot tell its value there."""


def _difference(a: float, b: float) -> float:
    difference = a - b
    return 0.0 if abs(difference) <= ROUNDING * abs(a) else difference


def _whole(a: float) -> int:
    if _difference(a, round(a)):
        raise Undefined
    return round(a)


def _rounded(direction: Callable[[float], int]) -> Callable[[float], float]:
    return lambda a: direction(a) if _difference(a, round(a)) else round(a)


def _in_range(value: float) -> float:
    if not TINY < abs(value) < HUGE:
        raise OutOfRange
    return value


def _product(a: float, b: float) -> float:
    return _in_range(a * b) if a and b else 0.0


def _power(a: float, b: float) -> float:
    return _in_range(math.pow(a, b if a > 0 else _whole(b))) if a else math.pow(a, b)


def _factorial(a: float) -> float:
    return math.gamma(_whole(a) + 1)


def _binomial(a: float, b: float) -> float:
    total, chosen = _whole(a), _whole(b)
    if 1000 < chosen < total - 1000 or total > 10**6:
        raise OutOfRange
    return float(math.comb(total, chosen))


BY_NAME: Mapping[str, Callable[..., float]] = {
    "+": lambda a, b: _difference(a, -b),
    "-": _difference,
    "unary -": operator.neg,
    "*": _product,
    "/": lambda a, b: _product(a, 1 / b),
    "**": _power,
    "<": lambda a, b: _difference(a, b) < 0,
    "<=": lambda a, b: _difference(a, b) <= 0,
    "integer": lambda a: not _difference(a, round(a)),
    "floor": _rounded(math.floor),
    "ceil": _rounded(math.ceil),
    "abs": abs,
    "max": max,
    "min": min,
    "sqrt": math.sqrt,
    "exp": lambda a: _in_range(math.exp(a)),
    "ln": lambda a: math.log(a) if _difference(a, 1) else 0.0,
    "factorial": _factorial,
    "binomial": _binomial,
}
FUNCTIONS: Mapping[object, Callable[..., float]] = {
    **{NUMBERS[name]: function for name, function in BY_NAME.items()},
    WHOLE_POWER: _power,
    ops.EQUAL: lambda a, b: not _difference(a, b),
    ops.NOT: operator.not_,
    ops.TRUE.op: lambda: True,
    ops.FALSE.op: lambda: False,
}
LAZY = (ops.AND, ops.OR, ops.IMPLIES, ops.IF, ops.HOLDS, ops.DEFINED)  # each may have a value where a part has none


def can_evaluate(op: object) -> bool:
    return op in FUNCTIONS or op in LAZY or (op in NUMBERS.values() and bool(getattr(op, "means", "")))


@lru_cache(maxsize=1 << 12)
def _compiled(term: Term) -> Function:
    """It raises what the `math` module does, where there is no value."""
    term = term if term.op in FUNCTIONS else unfolded(term)
    if isinstance(term, Num):
        number = term.value
        return lambda point: _in_range(float(number)) if number else 0.0
    if isinstance(term, Var):
        return operator.itemgetter(term)
    parts = [_compiled(part) for part in term.parts]
    if term.op in LAZY:
        return _lazy(term.op, parts)
    function = FUNCTIONS[term.op]
    if len(parts) == 2:
        first, second = parts
        return lambda point: function(first(point), second(point))
    return lambda point: function(*[part(point) for part in parts])


def _lazy(op: object, parts: Sequence[Function]) -> Function:
    if op is ops.IF:
        return lambda point: parts[1](point) if parts[0](point) else parts[2](point)
    if op is ops.HOLDS:
        return lambda point: bool(_value(parts[0], point))
    if op is ops.DEFINED:
        return lambda point: _value(parts[0], point) is not None
    if op is ops.IMPLIES:
        return _lazy(ops.OR, [lambda point: not parts[0](point), parts[1]])
    decisive = op is ops.OR

    def connective(point: Point) -> float:
        values = [_value(part, point) for part in parts]
        if decisive in values:
            return decisive
        if None in values:
            raise Undefined
        return not decisive

    return connective


def _value(function: Function, point: Point) -> float | None:
    """None if there is no value."""
    try:
        return function(point)
    except (Undefined, ValueError, ZeroDivisionError):
        return None
    except OverflowError:
        raise OutOfRange from None


def _number(term: Term, point: Point) -> float | None:
    """None if there is no value, or if floating point cannot tell it."""
    try:
        return _value(_compiled(term), point)
    except OutOfRange:
        return None


def _is_true(formula: Term, point: Point) -> bool | None:
    """None if floating point cannot tell. A formula with no value is not true."""
    try:
        return bool(_value(_compiled(formula), point))
    except OutOfRange:
        return None


@dataclass(frozen=True)
class Points:
    """Many of them lie on the edge of what the premises allow, where a false bound fails first."""

    points: tuple[Point, ...]

    @staticmethod
    @lru_cache(maxsize=1 << 8)
    def meeting(premises: tuple[Term, ...], variables: frozenset[Var]) -> "Points":
        """Give the variables their values one by one. One that is left with none gets its turn earlier next time."""
        random = Random(0)
        order = _first_order(premises, variables.union(*(premise.free for premise in premises)))
        if not all(_is_true(premise, {}) for premise in premises if not premise.free):
            return Points(())
        points: list[Point] = []
        for _ in range(MOST_TRIES):
            point: dict[Var, float] = {}
            for place, var in enumerate(order):
                due = [premise for premise in premises if premise.free - point.keys() == {var}]
                if not _choose(var, due, point, random):
                    if place and random.random() < 1 / (1 + len(points)):
                        order.insert(random.randrange(place), order.pop(place))
                    break
            else:
                points.append(point)
            if len(points) == POINTS_WANTED:
                break
        return Points(tuple(points))

    def bear_out(self, formula: Term) -> bool:
        """Whether it is true at one of them at least, and fails at none."""
        is_true_somewhere = False
        for point in self.points:
            is_true = _is_true(formula, point)
            if is_true is False:
                return False
            is_true_somewhere = is_true_somewhere or bool(is_true)
        return is_true_somewhere

    def failing(self, formula: Term) -> list[Point]:
        return [point for point in self.points if _is_true(formula, point) is False]


def is_a_close_call(formula: Term, point: Point) -> bool:
    """Whether rounding may have decided it: it takes the difference of two numbers that are nearly the same."""
    for term in map(unfolded, walk(formula)):
        if term.op in (LESS, AT_MOST, ops.EQUAL, NUMBERS["+"], NUMBERS["-"]):
            a, b = (_number(part, point) for part in term.parts)
            if a and b and abs(abs(a) - abs(b)) < 1e3 * ROUNDING * abs(a):
                return True
    return False


def _first_order(premises: Sequence[Term], variables: frozenset[Var]) -> list[Var]:
    """A variable that a premise bounds by a formula comes after the variables of that formula."""
    rank = dict.fromkeys(sorted(variables, key=repr), 0)
    pairs = [pair for premise in premises for a, b in comparisons(premise) for pair in ((a, b), (b, a))]
    bounds = [(var, bound) for var, bound in pairs if isinstance(var, Var) and bound.parts and var not in bound.free]
    for _ in range(3):
        for var, bound in bounds:
            rank[var] = max([rank[var], *(rank[other] + 1 for other in bound.free)])
    return sorted(rank, key=rank.__getitem__)


def _choose(var: Var, premises: Sequence[Term], point: dict[Var, float], random: Random) -> bool:
    """Give the variable a value at which the premises are true, if one is found."""
    is_whole = var.sort == INT
    usual = [float(k) for k in WHOLE_NUMBERS] if is_whole else [round(x * random.uniform(0.9, 1.1), 3) for x in REALS]
    edges = [edge for premise in premises for edge in _edges(var, premise, point, usual)]
    if is_whole:
        near = [float(round(edge) + shift) for edge in edges for shift in (-1, 0, 1)]
    else:
        near = [edge * factor for edge in edges for factor in (0.93, 1.06)]
        near += [a + (b - a) * random.uniform(0.1, 0.9) for a, b in pairwise(sorted(edges))]
    groups = [[] if is_whole else edges, near, usual]
    random.shuffle(groups)
    for group in groups:
        for point[var] in random.sample(group, len(group)):
            if all(_is_true(premise, point) for premise in premises):
                return True
    return False


def _edges(var: Var, premise: Term, point: dict[Var, float], usual: Sequence[float]) -> Iterator[float]:
    """The values of the variable at which the two sides of a comparison in the premise meet."""
    for a, b in _compared(premise):
        other = b if a == var else a
        if var in (a, b) and var not in other.free:
            if (edge := _number(other, point)) is not None:
                yield edge
        elif var in a.free or var in b.free:
            yield from _crossings(var, ops.at_most(a, b), point, usual)


@lru_cache(maxsize=1 << 10)
def _compared(premise: Term) -> tuple[tuple[Term, Term], ...]:
    return tuple({frozenset(pair): pair for pair in comparisons(premise)}.values())


def _crossings(var: Var, comparison: Term, point: dict[Var, float], usual: Sequence[float]) -> Iterator[float]:
    """Where its sides change their order between two of the usual values, find the place by halving."""
    left, right = comparison.parts

    def is_below(value: float) -> bool | None:
        point[var] = value
        a, b = _number(left, point), _number(right, point)
        return None if a is None or b is None else a <= b

    orders = [(value, is_below(value)) for value in (*usual, 1e6)]
    for (low, at_low), (high, at_high) in pairwise(orders):
        if at_low != at_high:
            for _ in range(HALVINGS):
                middle = (low + high) / 2
                low, high = (middle, high) if is_below(middle) == at_low else (low, middle)
            yield round(high, 12) if abs(high - round(high, 3)) < 1e-13 else high
