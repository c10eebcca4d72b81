"""The ways in which a statement might be proved. None is trusted: all that one can return is a kernel's theorem."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine.decide.certificate import Grounds
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.errors import Diagnostic


@dataclass(frozen=True)
class Derivation:
    """What came of a try at a proof."""

    theorem: Theorem | None = None
    gap: Diagnostic | None = None  # what was missing, if there is no theorem
    guesses: Sequence[Mapping[str, Fraction]] = ()  # values at which the statement may be false
    library_theorem: str | None = None  # the id of the theorem from which it was found to follow, unasked
    ideas: tuple[str, ...] = ()  # those that its hardest link took


class Cost(Enum):
    """What an attempt costs when it fails, which decides how much of the search is run before it."""

    LOW = auto()
    HIGH = auto()
    HIGHEST = auto()


@dataclass(frozen=True)
class Attempt:
    """One try at a proof."""

    run: Callable[[], Derivation]
    cost: Cost = Cost.LOW
    explains: bool = True  # whether what it lacked is worth telling the author, if every attempt fails


@dataclass(frozen=True)
class Argument:
    """All that is offered in support of one statement. With no attempts, the statement is only evaluated."""

    ledger: Ledger
    attempts: Iterable[Attempt] = ()  # they are looked at once, and only if no certificate serves
    citation: str | None = None  # where it is proved, if it is assumed
    scope: Mapping[str, int] = field(default_factory=dict)  # how far each whole number is to be enumerated
    is_step: bool = False  # whether it is a step, whose premises need be met only as far as its claim's are
    is_hurried: bool = False  # whether a step gets only the quick search
    # The evaluation of each step that was proved, which the proofs of one claim may share.
    cross_checked: dict[Sequent, Evaluation] = field(default_factory=dict)
    grounds: Grounds | None = None  # if it can have a certificate
