"""Finding a target of a user's model, whose class may be empty."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from random import Random

from pacproofs.core.exact.reals import Rational
from pacproofs.engine.evaluate.case import Case, Run, check_sizes
from pacproofs.engine.evaluate.premises import is_case_of_model
from pacproofs.engine.search.state import Search
from pacproofs.errors import Diagnostic, NoValue
from pacproofs.models import Model, draw
from pacproofs.support import budget

MOST_TARGETS_TRIED = 8
MOST_CASES_OFFERED = 10


@lru_cache(maxsize=64)
def missing_target(model: Model) -> Diagnostic | None:
    """Say why no target was found, or return None if the model has one."""
    if model.concepts.always_has_target:
        return None
    try:
        drawn_case(model, {})
    except NoValue as error:
        cause = f"the class '{model.name}' was not shown to have a member, so no case met the premises: {error}"
        return Diagnostic("empty-class", cause, "give it a member", {"model": model.name})
    return None


def cases_meeting_premises(search: Search) -> list[Case]:
    """Offer a few cases that met the premises, each with a world if one is needed to show that there is a target."""
    model = search.judge.model
    written_out_first = sorted(search.evidence.meeting, key=lambda case: case.family is not None)
    offered = []
    for case in written_out_first[:MOST_CASES_OFFERED]:
        if model is None or model.concepts.always_has_target or case.world or case.family:
            offered.append(case)
            continue
        with suppress(NoValue):
            check_sizes(case.values, search.judge.largest)
            offered.append(drawn_case(model, case.values))
    return offered


def drawn_case(model: Model, values: Mapping[str, Rational]) -> Case:
    """Return a case with these numbers, and a world whose target is in the class."""
    values = {**model.sizes, **values}
    sizes = {name: int(values[name]) for name in model.sizes}
    random = Random(0)
    problem = "the targets that it draws are not in it"
    for _ in range(MOST_TARGETS_TRIED):
        budget.METER.allow(budget.CASE)
        try:
            case = Case(values, draw.draw_world(model, random.randint, sizes, ()))
            if is_case_of_model(Run.of(model, case), case):
                return case
        except NoValue as error:
            problem = str(error)
    raise NoValue(problem)
