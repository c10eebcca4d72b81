"""What a theorem says, and what it may rest on."""

from dataclasses import dataclass
from functools import cached_property

from pacproofs.core.logic.sorts import BOOL
from pacproofs.core.logic.terms import Term, Var, require, walk


@dataclass(frozen=True)
class Sequent:
    """For all values of the variables that make the premises true, so is `show`. A fixed variable has one value."""

    premises: tuple[Term, ...]
    show: Term

    def __post_init__(self) -> None:
        object.__setattr__(self, "premises", tuple(dict.fromkeys(self.premises)))
        require(all(part.sort == BOOL and not part.loose for part in self.formulas), "a sequent is made of statements")

    @property
    def formulas(self) -> tuple[Term, ...]:
        return (self.show, *self.premises)

    @cached_property
    def free(self) -> frozenset[Var]:
        return frozenset[Var]().union(*(part.free for part in self.formulas))

    def mentions(self, op: object) -> bool:
        return any(term.op is op for formula in self.formulas for term in walk(formula))

    def covers(self, other: "Sequent") -> bool:
        """Whether it is the other, but perhaps with fewer premises."""
        return self.show == other.show and set(self.premises) <= set(other.premises)


@dataclass(frozen=True)
class Assumption:
    """Something that is taken as true: a definition, a fact of the model, a cited claim or an unproved step."""

    name: str
    statement: Sequent
    needs: tuple["Assumption", ...] = ()  # it is known to hold only where these do
    about: tuple[object, ...] = ()  # a hint for tactics: a fact is of use only where one of these comes up
