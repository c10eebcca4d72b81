"""Both ends of the VC dimension of a class that is given by formulas."""

from contextlib import suppress
from typing import NamedTuple

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.formulas import Formulas
from pacproofs.engine.classes.vc import counting, sets
from pacproofs.engine.classes.vc.counting import Counted
from pacproofs.engine.classes.vc.linear import as_linear
from pacproofs.engine.classes.vc.proof import Obstacle, Proofs
from pacproofs.engine.classes.vc.search import ShatterSearch
from pacproofs.errors import Refused, TooLarge, Undefined
from pacproofs.models import Model
from pacproofs.models.concept_class import Ends

MOST_SHATTERED_BY_Z3 = 8
MOST_FEATURES = 12
FURTHER = 2  # how far past the low end an upper one is looked for


class _UpperEnd(NamedTuple):
    high: int
    theorem: Theorem  # that a finite shattered set A has at most so many points
    reason: str


def find_ends(search: ShatterSearch, model: Model) -> Ends:
    if isinstance(search.ask([search.formulas.limits]), Theorem):
        raise Undefined("no parameters meet the limits of the class")
    proofs = Proofs(search.formulas, model)
    points, upper = _count_upwards(search, proofs, _by_dependence(proofs))
    if upper is None or upper.high > len(points):
        points = search.by_chance(points)
    counted = _by_counting(search) if upper is None or upper.high > len(points) else None
    if counted and (upper is None or counted.high < upper.high):
        return Ends(tuple(points), *counted)
    if upper is None:
        return Ends(tuple(points), None)
    theorem = None
    with suppress(Refused):
        members = search.labelled(points, search.members)
        whole, shattered = proofs.shattered(points, list(members.values()))
        theorem = sets.between(upper.theorem, shattered, whole, len(points), upper.high)
    return Ends(tuple(points), upper.high, upper.reason, theorem)


def _by_counting(search: ShatterSearch) -> Counted | None:
    """These ends come with no theorem, so what rests on them is checked and not proved."""

    def dimension_of(part: Formulas) -> int | None:
        if linear := as_linear(part.holds):
            return len(linear.features)
        return search.of_a_part(part).first_obstacle()

    bounds = []
    with suppress(TooLarge):
        bounds.append(counting.by_members(search.of_a_part(search.formulas)))
    with suppress(TooLarge, Refused):
        bounds.append(counting.by_parts(search.formulas, dimension_of))
    return min(filter(None, bounds), default=None)


def _by_dependence(proofs: Proofs) -> _UpperEnd | None:
    """Bound the dimension of a class that is linear in a few features by their number."""
    linear = as_linear(proofs.formulas.holds)
    if linear is None or len(linear.features) > MOST_FEATURES:
        return None
    k = len(linear.features)
    try:
        return _UpperEnd(k, proofs.by_dependence(linear), _dependent(k))
    except Refused:
        return None


def _count_upwards(
    search: ShatterSearch, proofs: Proofs, upper: _UpperEnd | None
) -> tuple[list[Point], _UpperEnd | None]:
    """For 1, 2, 3, ... points, look for a shattered set, or else for a reason why there is none."""
    points: list[Point] = []
    with suppress(TooLarge):
        search.missed([])  # which finds a first member
        for count in range(1, MOST_SHATTERED_BY_Z3 + 2):
            if count > len(points) + FURTHER or (upper and count > upper.high):
                break
            may_grow = count == len(points) + 1 and count <= MOST_SHATTERED_BY_Z3
            if may_grow and (larger := search.extended(points)):
                points = larger
                continue
            answer = search.decide(count)
            if isinstance(answer, Obstacle):
                with suppress(Refused):
                    upper = _UpperEnd(count - 1, proofs.by_obstacle(answer), _missing(answer))
            elif answer and may_grow:
                points = search.plainer(answer)
    return points, upper


def _dependent(k: int) -> str:
    if not k:
        return "all members are alike"
    features = "1 feature" if k == 1 else f"{k} features"
    return (
        f"a member is the sign of a function that is linear in {features} of the point, "
        f"and those of {k + 1} points are linearly dependent"
    )


def _missing(obstacle: Obstacle) -> str:
    if len(obstacle.points) == 1:
        return "no point can be given both labels"
    labellings = ", ".join("".join(map(str, labels)) for labels in obstacle.members)
    which = "all the labellings" if len(obstacle.members) > 1 else "the labelling"
    return f"no {len(obstacle.points)} points, in the order of x[0], can be given {which} {labellings}"
