"""Finding a target of a user's model, whose class may be empty."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from random import Random

from pacproofs.core.exact.reals import Rational
from pacproofs.engine.evaluate.case import Case, Run, check_sizes
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.premises import is_case_of_model
from pacproofs.errors import NoValue
from pacproofs.models import Model, draw
from pacproofs.support import budget

MOST_DRAWN = 8


@lru_cache(maxsize=64)
def missing_target(model: Model) -> str | None:
    """Why none was found, or None if the model has one."""
    if model.concepts.is_built_in:
        return None
    try:
        drawn_case(model, {})
    except NoValue as error:
        return f"the class '{model.name}' was not shown to have a member, so no case met the premises: {error}"
    return None


def with_world(judge: Judge, case: Case) -> Case | None:
    """The case, with a world if it needs one to show that its model has a target. None if none was found."""
    if judge.model is None or judge.model.concepts.is_built_in or case.world or case.family:
        return case
    with suppress(NoValue):
        check_sizes(case.values, judge.largest)
        return drawn_case(judge.model, case.values)
    return None


def drawn_case(model: Model, values: Mapping[str, Rational]) -> Case:
    """These numbers, with a world whose target is in the class."""
    values, random = {**model.sizes, **values}, Random(0)
    sizes = {name: int(values[name]) for name in model.sizes}
    problem = "the targets that it draws are not in it"
    for _ in range(MOST_DRAWN):
        budget.METER.allow(budget.CASE)
        try:
            case = Case(values, draw.draw_world(model, random.randint, sizes, ()))
            if is_case_of_model(Run.of(model, case), case):
                return case
        except NoValue as error:
            problem = str(error)
    raise NoValue(problem)
