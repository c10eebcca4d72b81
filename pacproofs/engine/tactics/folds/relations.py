"""How folds in normal form are related, where that follows from their form.

Each theorem has premises only about values. Where it needs the ends of a range to be in order, it is an implication.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, MULTIPLY
from pacproofs.core.logic.operators import ONE, PRODUCT, SUM, ZERO, call, equal
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Bind, Num, Term, Var
from pacproofs.engine.tactics.algebra.polynomials import expanded
from pacproofs.engine.tactics.folds import laws
from pacproofs.engine.tactics.folds.conditions import derived
from pacproofs.engine.tactics.folds.indices import Recount, tidy
from pacproofs.engine.tactics.folds.normal import counted_as, rebound, sides, with_body
from pacproofs.engine.tactics.folds.summands import opposite

MOST_TERMS_TAKEN_OFF = 4  # one end of a range
MOST_RANGES = 5  # of one body, that are related to each other


def relations(folds: Sequence[Term]) -> Iterator[Theorem]:
    ranges_of_a_body: dict[tuple[object, Term], list[Bind]] = {}
    for fold in folds:
        is_a_count = fold.op is SUM and ops.is_indicator(fold.parts[1])
        if (is_a_count or fold.op is ops.SIZE) and fold.parts[0].op in (ops.SUBSETS, ops.IMAGE):
            yield kernel.apply("sets", fold.parts[0])
        if not isinstance(fold, Bind):
            continue
        if is_a_count:
            yield kernel.apply("sum-bound", fold, ZERO, False)
            yield kernel.apply("sum-bound", fold, ONE, True)
        if is_over_a_range(fold):
            ranges_of_a_body.setdefault((fold.op, fold.body), []).append(fold)
        if fold.op is PRODUCT and fold.body.op is ops.IF and fold.body.parts[2] == ONE:
            yield from _with_the_other_factors(fold)
    for alike in ranges_of_a_body.values():
        yield from _over_ranges(alike[:MOST_RANGES])


def is_over_a_range(fold: Bind) -> bool:
    return fold.op in (SUM, PRODUCT) and fold.over.op is ops.RANGE and all(end.sort == INT for end in fold.over.parts)


def distance(low: Term, high: Term) -> int | None:
    """high - low, if that is a small constant."""
    difference = expanded(high) - expanded(low)
    is_small = difference.is_constant and abs(difference.constant_term) <= MOST_TERMS_TAKEN_OFF
    return int(difference.constant_term) if is_small else None


def moved(end: Term, steps: int) -> Term:
    return tidy(call(ADD, end, Num(steps)))


def ending_together(folds: Sequence[Term]) -> list[Theorem]:
    """Shift the index of each range that ends a little before the last of them."""
    ranges = [fold for fold in folds if isinstance(fold, Bind) and is_over_a_range(fold)]
    shifts = []
    for fold in ranges:
        steps = max(distance(fold.over.parts[1], other.over.parts[1]) or 0 for other in ranges)
        if steps:
            shifts.append(counted_as(fold, fold.fresh(), Recount(Num(-steps))))
    return [shift for shift in shifts if shift]


def _over_ranges(folds: Sequence[Bind]) -> Iterator[Theorem]:
    """The folds have one body. Terms are taken off their ends, until those that are near each other agree."""
    lows, highs = ([fold.over.parts[side] for fold in folds] for side in (0, 1))
    cores: dict[tuple[Term, Term], Bind] = {}
    for fold in folds:
        low, high = fold.over.parts
        at_the_start = max(distance(low, other) or 0 for other in lows)
        at_the_end = max(distance(other, high) or 0 for other in highs)
        length = distance(low, high)
        if length is not None:
            at_the_start, at_the_end = 0, max(length, 0)
        if len(folds) > 1 or length is not None:
            yield from _shortened(fold, at_the_start, at_the_end)
            cores[moved(low, at_the_start), moved(high, -at_the_end)] = fold
    for ((low, high), fold), ((other_low, other_high), _) in permutations(cores.items(), 2):
        if (low == other_low) != (high == other_high):
            index = fold.fresh(other_low, other_high)
            middle = other_high if low == other_low else other_low
            yield laws.JOINED_RANGES[fold.op].at(index, f=fold.at(index), low=low, middle=middle, high=high)


def _shortened(fold: Bind, at_the_start: int, at_the_end: int) -> Iterator[Theorem]:
    """Take off so many terms at each end, one by one. Any of the ranges on the way may be empty."""
    index = fold.fresh()
    body = fold.at(index)
    low, high = fold.over.parts
    yield laws.EMPTY_RANGE[fold.op].at(index, f=body, low=low, high=high)
    for is_last in [True] * at_the_end + [False] * at_the_start:
        middle = moved(high, -1) if is_last else moved(low, 1)
        law = laws.LAST_TERM if is_last else laws.FIRST_TERM
        yield law[fold.op].at(index, f=body, low=low, middle=middle, high=high)
        low, high = (low, middle) if is_last else (middle, high)
        yield laws.EMPTY_RANGE[fold.op].at(index, f=body, low=low, high=high)


def _with_the_other_factors(product: Bind) -> Iterator[Theorem]:
    """The factors that meet a condition, times those that do not, are all the factors."""
    member = product.fresh()
    test, factor, _ = product.at(member).parts
    if test.op is not ops.NOT:
        return
    others = rebound(product, member, call(ops.IF, opposite(test), factor, ONE))
    law = laws.OPPOSITE_FACTORS.at(member, A=product.over, f=factor, g=ops.indicator(test))
    whole, both = sides(law)
    respelt = [_respelt(part, fold, member) for part, fold in zip(both.parts, (product, others), strict=True)]
    yield derived(equal(whole, call(MULTIPLY, product, others)), [law, *respelt])


def _respelt(old: Term, new: Bind, member: Var) -> Theorem:
    assert isinstance(old, Bind)
    return with_body(old, member, new.at(member))
