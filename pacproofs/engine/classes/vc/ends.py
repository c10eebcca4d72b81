"""Both ends of the VC dimension of a class that is given by formulas."""

from contextlib import suppress

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.vc import sets
from pacproofs.engine.classes.vc.linear import as_linear
from pacproofs.engine.classes.vc.proof import Obstacle, Proofs
from pacproofs.engine.classes.vc.search import Search
from pacproofs.errors import Refused, TooLarge, Undefined
from pacproofs.models import Model
from pacproofs.models.concept_class import Ends

MOST_SHATTERED = 8
MOST_FEATURES = 12
FURTHER = 2  # how far past the low end an upper one is looked for


def find_ends(search: Search, model: Model) -> Ends:
    if isinstance(search.ask([search.formulas.limits]), Theorem):
        raise Undefined("no parameters meet the limits of the class")
    proofs, points = Proofs(search.formulas, model), list[Point]()
    high, small, reason = MOST_SHATTERED + 1, None, ""  # `small` is the theorem of `high`, once there is one
    linear = as_linear(search.formulas.holds)
    if linear and (k := len(linear.features)) <= MOST_FEATURES:
        with suppress(Refused):
            high, small, reason = k, proofs.by_dependence(linear), _dependent(k)
    with suppress(TooLarge):
        search.missed([])
        count = 1
        while count <= min(len(points) + FURTHER, MOST_SHATTERED + 1, high):
            may_grow = count == len(points) + 1 <= MOST_SHATTERED
            if may_grow and (more := search.extended(points)):
                points = more
            elif isinstance(found := search.decide(count), Obstacle):
                with suppress(Refused):
                    high, small, reason = count - 1, proofs.by_obstacle(found), _missing(found)
            elif found and may_grow:
                points = search.plainer(found)
            count += 1
    if small is None:
        return Ends(tuple(points), None)
    with suppress(Refused):
        whole, shattered = proofs.shattered(points, list(search.labelled(points, search.members).values()))
        return Ends(tuple(points), high, reason, sets.between(small, shattered, whole, len(points), high))
    return Ends(tuple(points), high, reason)


def _dependent(k: int) -> str:
    if not k:
        return "all members are alike"
    return (
        f"a member is the sign of a function that is linear in {k} feature{'s' * (k > 1)} of the point, "
        f"and those of {k + 1} points are linearly dependent"
    )


def _missing(obstacle: Obstacle) -> str:
    if len(obstacle.points) == 1:
        return "no point can be given both labels"
    labellings = ", ".join("".join(map(str, labels)) for labels in obstacle.members)
    which = "all the labellings" if len(obstacle.members) > 1 else "the labelling"
    return f"no {len(obstacle.points)} points, in the order of x[0], can be given {which} {labellings}"
