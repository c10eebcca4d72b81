"""Whether a case meets all the premises of a statement: those that are written, and those that its model brings.

A theorem whose premises nothing meets says nothing, so `proved` waits for such a case. The search only offers some.
"""

from contextlib import suppress
from functools import partial

from pacproofs.core.exact import reals
from pacproofs.core.logic.sorts import CONCEPT
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.errors import NoValue, TooClose, TooLarge
from pacproofs.support import budget


def meets_premises(judge: Judge, case: Case, fuel: int = 25 * budget.CASE) -> bool:
    """True only if that is shown, with no guess at the members of an infinite collection."""
    statement = judge.statement
    if not all(name in case.values and statement.allows(name, case.values[name]) for name in statement.numbers):
        return False
    try:
        return reals.refine(partial(_meets_at, judge, case, fuel))
    except NoValue:
        return False


def _meets_at(judge: Judge, case: Case, fuel: int, bits: int) -> bool:
    run, tie = judge.run(case, bits, fuel), None
    if run.model and not is_case_of_model(run, case):
        return False
    for _ in judge.bindings(run):
        try:
            if judge.value(run, judge.premises):
                return True
        except TooClose as error:
            tie = error
        except NoValue:
            continue
    if tie:
        raise tie
    return False


def is_case_of_model(run: Run, case: Case) -> bool:
    """Whether it meets the hidden premises: that `c` is one of the targets, and that the sizes are the class's."""
    model = run.of_model
    if case.family and not case.family.fits(run.sizes):
        return False
    if case.world is None and model.concepts.is_built_in:
        return True  # each has a target at every size, and its families are tested
    if not model.setting.fits(run.sizes, run.world):
        return False
    with suppress(TooLarge):
        return sets.holds(run, CONCEPT, run.world.target, run.targets)
    return bool(model.concepts.python)  # which may list only a part of its class, and vouches for what it draws
