"""One point of a calculation, and the moves that lead on from it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Bind, Term, Var
from pacproofs.engine.tactics.calculation.known import Known, known_in
from pacproofs.engine.tactics.calculation.quantities import Side, is_comparison, quantities, sides_of
from pacproofs.engine.tactics.context import Context

if TYPE_CHECKING:
    from pacproofs.engine.tactics.calculation.search import Calculation

Ideas = tuple[str, ...]


@dataclass(frozen=True)
class Shown:
    """Some theorems, and the ideas that they took."""

    theorems: Sequence[Theorem]
    ideas: Ideas = ()


def shown(theorems: Iterable[Theorem | None], ideas: Ideas = ()) -> Shown | None:
    """None as soon as one of them fails."""
    kept = []
    for theorem in theorems:
        if theorem is None:
            return None
        kept.append(theorem)
    return Shown(kept, ideas)


@dataclass(frozen=True)
class Move:
    """With the theorems that justify it, what is left gives the goal."""

    cost: int  # the likelier it is to serve, the lower
    left: Term  # True if nothing is. If it is the goal itself, the move only adds to what is known
    justify: Callable[[], Shown | None]
    means: str  # what a message calls it
    idea: str | None = None
    calculates: bool = False  # whether to justify it is a calculation of its own
    is_evident: bool = False  # whether its idea fits the goal so well that the author need not name it


@dataclass(frozen=True, eq=False)
class Position:
    calculation: "Calculation"
    context: Context
    goal: Term
    ideas: Ideas = ()  # those that were used on the way here
    depth: int = 0  # how many sums, means and cases it lies within
    cost: int = 0
    came_from: tuple["Position", Move, Shown] | None = field(default=None, repr=False)

    @cached_property
    def quantities(self) -> dict[Term, Side]:
        return quantities(sides_of(self.goal)) if is_comparison(self.goal) else {}

    @cached_property
    def means(self) -> list[tuple[Bind, Side]]:
        return [
            (term, side) for term, side in self.quantities.items() if isinstance(term, Bind) and term.op is ops.MEAN
        ]

    @cached_property
    def chances(self) -> list[tuple[Bind, Side]]:
        return [(mean, side) for mean, side in self.means if ops.is_chance(mean)]

    @cached_property
    def known(self) -> list[Known]:
        return known_in(self.context)

    @cached_property
    def present(self) -> frozenset[Var]:
        return self.goal.free.union(*(premise.free for premise in self.context.premises))

    @property
    def moves_made(self) -> list[Move]:
        if self.came_from is None:
            return []
        before, move, _ = self.came_from
        return [*before.moves_made, move]

    def may_use(self, idea: str) -> bool:
        return idea in self.ideas or len(self.ideas) < self.calculation.most_ideas

    def others_like(self, mean: Bind, side: Side) -> list[Bind]:
        """The means over the same draws that could stand for it: from the goal's other side, or with a known bound."""
        others: list[Term] = [other for other, its_side in self.means if its_side in (side.opposite, Side.EQUAL)]
        for known in self.known:
            for part, its_side in quantities([(known.quantity, known.side)]).items():
                if part.op is ops.MEAN and its_side in (side, Side.EQUAL):
                    instances = Known(part, side, known.bound, known.variables, (), None).near(mean)
                    others += [instance.quantity for instance in instances]
        alike = (other for other in dict.fromkeys(others) if isinstance(other, Bind) and other.over == mean.over)
        return [other for other in alike if other != mean]

    def apply(self, rule: str, *arguments: object) -> Theorem | None:
        """The rule's conclusion, if its side conditions are bookkeeping."""
        return self.calculation.apply(self.context, rule, *arguments)
