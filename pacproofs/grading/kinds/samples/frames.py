"""Moving and scaling a sample. A model draws small whole numbers, on which many slips do not show."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from math import ceil, floor

from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Point
from pacproofs.grading.kinds.samples.precision import Precision, power_of_two
from pacproofs.grading.kinds.samples.trial import quick

Range = tuple[Rational, Rational]

SMALL, LARGE, HUGE, TINY = Fraction(1, 4), 2**10, 2**40, Fraction(1, 2**40)
ASIDE = 5  # which takes what a model draws clear of 0 and of ±1
STEPS_IN_A_RANGE, STEPS_WHEN_STRETCHED = 2**12, 2**9


@dataclass(frozen=True)
class Frame:
    scale: Rational = 1  # a power of two
    shift: tuple[Rational, ...] = (0,)  # for each axis in turn

    def move(self, points: Sequence[Point]) -> tuple[Point, ...]:
        axes = []
        for values, shift in zip(zip(*points, strict=True), cycle(self.shift)):
            moved = {value: value * self.scale + shift for value in set(values)}
            axes.append([moved[value] for value in values])
        return quick(zip(*axes, strict=True))

    def inside(self, limits: Range, points: Sequence[Point], least_scale: Rational = 0) -> "Frame":
        """Return the nearest frame that puts the points inside the range, with a step to spare at each end."""
        low, high = limits
        spans = [(min(axis) - 1, max(axis) + 1) for axis in zip(*points, strict=True)]
        widest = max(last - first for first, last in spans)
        scale = min(max(self.scale, least_scale), power_of_two(Fraction(high - low, widest + 1)))
        shifts = []
        for (first, last), shift in zip(spans, cycle(self.shift)):
            fewest, most = ceil(Fraction(low) / scale - first), floor(Fraction(high) / scale - last)
            shifts.append(scale * max(fewest, min(most, round(Fraction(shift) / scale))))
        return Frame(scale, tuple(shifts))


class Stretched(Frame):
    """It takes a sample from one end of the range to the other, though not by a power of two."""

    def inside(self, limits: Range, points: Sequence[Point], least_scale: Rational = 0) -> Frame:
        low, high = limits
        spans = [(min(axis), max(axis)) for axis in zip(*points, strict=True)]
        widest = max(last - first for first, last in spans)
        if widest < 1:
            return super().inside(limits, points, least_scale)
        step = power_of_two(Fraction(high - low, STEPS_WHEN_STRETCHED))
        start = step * (floor(low / step) + 1)
        scale = step * floor((high - step - start) / widest / step)
        if scale == 0:
            return super().inside(limits, points, least_scale)
        return Frame(scale, tuple(start - scale * floor(first) for first, _ in spans))


HOME = Frame()


def frames(precision: Precision, limits: Range | None) -> list[Frame]:
    """List all frames but HOME, with the plainest numbers first."""
    chosen = [Frame(1, (ASIDE,)), Frame(1, (-ASIDE,)), Frame(1, (ASIDE, -ASIDE)), Frame(SMALL)]
    for scale in (LARGE, HUGE):
        chosen += [Frame(scale), Frame(scale, (ASIDE * scale,)), Frame(scale, (-ASIDE * scale,))]
    if precision.solves:
        return chosen  # a solver's tolerance would swallow the rest
    if limits:
        low, high = limits
        step = power_of_two(Fraction(high - low, STEPS_IN_A_RANGE))
        chosen += [Stretched(), Frame(step, (low,)), Frame(step, (high,))]
    return [*chosen, Frame(TINY), Frame(TINY, (ASIDE * TINY, -ASIDE * TINY))]
