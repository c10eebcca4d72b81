"""What the prover notes as it fails, from which `decide/gaps.py` says what is missing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pacproofs.core.logic.terms import Term, Var


@dataclass(frozen=True)
class Unmet:
    """A rule, a cited theorem or an earlier step would have given the conclusion, but for this condition."""

    means: str
    conclusion: Term
    condition: Term


@dataclass(frozen=True)
class Reached:
    """A calculation came by these means to a comparison that would have been enough."""

    left: Term
    means: Sequence[str]
    opened: Sequence[tuple[Var, Term]]  # the members of the sums and quantifiers that it had gone into
    ideas: Sequence[str]


@dataclass
class Notes:
    unmet: list[Unmet] = field(default_factory=list)
    reached: list[Reached] = field(default_factory=list)

    def clear(self) -> None:
        self.unmet.clear()
        self.reached.clear()
