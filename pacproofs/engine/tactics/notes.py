"""What the prover notes as it fails, from which `decide/gaps.py` says what is missing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pacproofs.core.logic.terms import Term


@dataclass(frozen=True)
class Unmet:
    """A rule, a cited theorem or an earlier step would have given the conclusion, but for this condition."""

    means: str
    conclusion: Term
    condition: Term


@dataclass(frozen=True)
class Stop:
    """A calculation came by these means to a comparison that was not shown."""

    left: Term
    means: Sequence[str]
    is_about_one_term: bool  # of a sum or a mean


@dataclass
class Notes:
    unmet: list[Unmet] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)

    def stopped_at(self, left: Term, means: Sequence[str], depth: int) -> None:
        self.stops.append(Stop(left, means, depth > 0))
