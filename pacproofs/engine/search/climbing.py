"""Hill climbing: moving one number at a time, for as long as that brings a case nearer to failing."""

from collections.abc import Iterator
from fractions import Fraction

from pacproofs.core.exact import decimals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.search.cases import variants
from pacproofs.engine.search.numbers import Numbers, Values
from pacproofs.engine.search.state import Search

LEAST_GAIN = 0.005  # smaller gains only make the numbers longer
FACTORS = tuple(map(Fraction, ("1/10", "1/2", "4/5", "5/4", "2")))


def climb(search: Search, case: Case, score: float, work: int) -> None:
    is_finished = search.allow(work)
    while True:
        score_before = score
        for name in search.numbers.order:
            for values in _neighbours(search.numbers, case.values, name):
                for variant in variants(search, case, values):
                    if is_finished():
                        return
                    new_score = search.attempt(variant)
                    if new_score is not None and new_score > score + LEAST_GAIN * abs(score):
                        case, score = variant, new_score
        if score <= score_before:
            return


def _neighbours(numbers: Numbers, values: Values, name: str) -> Iterator[Values]:
    value = values[name]
    moves: list[Rational]
    if numbers.sorts[name] == REAL:
        moves = [decimals.above(value * factor, 3) for factor in FACTORS]
        moves.append(decimals.above(Fraction(1 + value, 2), 6))
    else:
        moves = [value + 1, value - 1, 2 * value, value // 2, value * 5 // 4]
    for move in moves:
        moved = numbers.moved(values, name, move)
        if moved is not None:
            yield moved
    # Rounding m up leaves slack, which another variable can take up.
    others = {other: values[other] for other in values if other != name}
    for edge in numbers.edges(name, others)[-4:]:
        yield {**values, name: edge}
