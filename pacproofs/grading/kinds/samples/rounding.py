"""Telling an error of rounding from a slip, where a learner multiplies coordinates.

A square root squared can come out just under what it was, and so lose the example on the edge of a disc.
That turns on the last digits, so it comes and goes when the sample is scaled a little. A slip stays.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

from pacproofs.grading.kinds.code import Run
from pacproofs.grading.kinds.samples.space import Space
from pacproofs.grading.kinds.samples.trial import Trial
from pacproofs.grading.sandbox.reply import Answer

COPIES, FEWEST_COPIES = 16, 8
STEP = Fraction(1, 2**20)  # which keeps the products of short numbers exact, and so keeps their ties


def may_be_rounding(space: Space, trial: Trial, is_right: Callable[[Answer], bool], run: Run) -> bool:
    """Say whether a failure on this trial may be the fault of rounding."""
    if space.is_finite or not space.precision.multiplies:
        return False
    factors = list(islice(_factors(space, trial), COPIES))
    answers = _answers([_scaled(trial, factor) for factor in (Fraction(1), *factors)], run)
    unscaled = next(answers, None)
    if unscaled is not None and is_right(unscaled):
        return False  # the cause was an earlier call, or that the numbers were not floats
    return len(factors) < FEWEST_COPIES or any(map(is_right, answers))


def _factors(space: Space, trial: Trial) -> Iterator[Fraction]:
    """List the factors near 1 that keep the trial in its range."""
    values = [value for x in trial.queries for value in x]
    for steps in range(1, COPIES + 1):
        for factor in (1 + steps * STEP, 1 - steps * STEP):
            if space.is_in_range((min(values) * factor, max(values) * factor)):
                yield factor


def _scaled(trial: Trial, factor: Fraction) -> dict[str, Any]:
    call = trial.call()
    for key in ("points", "queries"):
        call[key] = [[float(Fraction(value) * factor) for value in x] for x in call[key]]
    return call


def _answers(calls: list[dict[str, Any]], run: Run) -> Iterator[Answer]:
    """A run can end at an error, so another takes up the rest, unless it was for want of time."""
    while calls and (answers := run(calls)):
        yield from answers
        if answers[-1].timed_out and not answers[-1].doubt:  # with a doubt, no one call was too slow
            return
        calls = calls[len(answers) :]
