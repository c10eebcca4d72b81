"""The distributions on which the greedy learner does worst."""

from typing import ClassVar

from pacproofs.core.exact.decimals import mass_text, readable
from pacproofs.core.exact.powers import PowerSum
from pacproofs.models import unseen
from pacproofs.models.boolean import Conjunction, Literal
from pacproofs.models.decision_lists.concepts import DecisionList
from pacproofs.models.family import Law, Threshold
from pacproofs.models.neighbours import Neighbours
from pacproofs.models.scene import Sizes, World
from pacproofs.models.unseen import light_points


def shattered_points(sizes: Sizes) -> int:
    """Count the points of at most k 1s. A list labels them as it likes: it tests for their 1s, the most 1s first."""
    return light_points(sizes["n"], sizes["k"])


class Exceptions(Neighbours):
    """Each neighbour is positive and the centre is not, so the greedy list needs a rule for each."""

    name: ClassVar[str] = "exceptions"

    def world(self, sizes: Sizes) -> World:
        rules = tuple((Conjunction((Literal(arm, 1),)), True) for arm in range(self.arms))
        return World(DecisionList(rules), self.around(0, sizes["n"]))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        rim = self.arms * self.p
        if self.arms > unseen.MOST_SUMMED:
            return self.enclosed(fails, PowerSum.of([(1, rim)]))
        # Without the centre the list is 'true', and with no examples at all it is 'false'.
        no_centre = [(-count, base) for count, base in self.missing(fails, rim)]
        return PowerSum.of(
            [*self.missing(fails, 1), *no_centre, (fails(1 - rim), rim), (fails(rim) - fails(1 - rim), 0)]
        )

    def describe(self, sizes: Sizes) -> str:
        return (
            f"the target 'some of the first {readable(self.arms)} variables is 1': mass {mass_text(self.p)} on each of "
            "their points with a single 1, and the rest on the point of all 0s"
        )
