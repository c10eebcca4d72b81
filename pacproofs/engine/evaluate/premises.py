"""Whether a case meets all the premises of a statement: those that are written, and those that its model brings.

A theorem whose premises nothing meets says nothing, so `proved` waits for such a case. The search only offers some.
"""

from enum import Enum
from functools import partial

from pacproofs.core.exact import reals
from pacproofs.core.logic.sorts import CONCEPT, POINT, Sort
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.errors import InputError, NoValue, TooClose, TooLarge
from pacproofs.models.scene import Collection
from pacproofs.support import budget


class WorldFault(Enum):
    """How a world can fail to be one of its model's. Each value is the cause, and the cure."""

    WRONG_SIZES = "does not have the sizes that it states", "give it the sizes of its class"
    POINT_OUTSIDE_X = "has a point that is not in X", "use only the points of the model"
    TARGET_OUTSIDE_CLASS = "has a target that is not in the class", "use one of the model's targets"


def _world_fault(run: Run, trust_unlisted: bool) -> WorldFault | None:
    """Say why the run's world is not one of the model's, or return None if it is.

    A membership that cannot be decided raises TooLarge, unless `trust_unlisted`.
    """
    world = run.world

    def is_member(sort: Sort, member: object, collection: Collection) -> bool:
        try:
            return sets.holds(run, sort, member, collection)
        except TooLarge:
            if trust_unlisted:
                return True
            raise

    if not run.of_model.setting.fits(run.sizes, world):
        return WorldFault.WRONG_SIZES
    if not all(is_member(POINT, x, run.points) for x in world.distribution.points):
        return WorldFault.POINT_OUTSIDE_X
    if not is_member(CONCEPT, world.target, run.targets):
        return WorldFault.TARGET_OUTSIDE_CLASS
    return None


def check_world(judge: Judge, case: Case, what: str) -> None:
    """Refuse a world that came from outside, unless it is one of the model's. `what` names it in the message."""
    fault = _world_fault(judge.run(case, fuel=budget.EXACT), trust_unlisted=False)
    if fault:
        cause, cure = fault.value
        raise InputError(f"{what} {cause}", cure, code="not-a-world", fault=fault)


def is_case_of_model(run: Run, case: Case) -> bool:
    """Whether a case from the search meets the premises that its model brings unasked. It may raise NoValue."""
    concepts = run.of_model.concepts
    if case.family and not case.family.fits(run.sizes):
        return False
    if case.world is None and concepts.always_has_target:
        return True  # and the worlds of its families are tested
    # A model in Python may list only a part of its X and of its class, and vouches for what it draws.
    return _world_fault(run, trust_unlisted=concepts.has_user_code) is None


def meets_premises(judge: Judge, case: Case, fuel: int = 25 * budget.CASE) -> bool:
    """True only if that is shown, with no guess at the members of an infinite collection."""
    statement = judge.statement
    for name in statement.numbers:
        if name not in case.values or not statement.allows(name, case.values[name]):
            return False
    try:
        return reals.refine(partial(_meets_at_precision, judge, case, fuel))
    except NoValue:
        return False


def _meets_at_precision(judge: Judge, case: Case, fuel: int, bits: int) -> bool:
    """Raises TooClose if more digits might show that some values of the members meet the premises."""
    run = judge.run(case, bits, fuel)
    if run.model and not is_case_of_model(run, case):
        return False
    tie = None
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
