"""The ways in which a statement might be proved. None is trusted: all that one can return is a kernel's theorem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine.decide.derivation import Derivation, derive
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.effort import BRIEF, FULL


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
    attempts: Sequence[Attempt] = ()
    citation: str | None = None  # where it is proved, if it is assumed
    scope: Mapping[str, int] = field(default_factory=dict)  # how far each whole number is to be enumerated
    is_step: bool = False  # whether it is a step, whose premises need be met only as far as its claim's are
    # The evaluation of each step that was proved, which the proofs of one claim may share.
    cross_checked: dict[Sequent, Evaluation] = field(default_factory=dict)


def outright(ledger: Ledger, statement: Statement, lemmas: Sequence[Lemma] = ()) -> list[Attempt]:
    """The attempts for a statement that comes with no proof."""
    brief = Attempt(partial(derive, ledger, statement, lemmas, BRIEF))
    if statement.is_about_chance and not lemmas:
        return [brief]  # with nothing known about them, probabilities are not worth a long try
    return [brief, Attempt(partial(derive, ledger, statement, lemmas, FULL), Cost.HIGH)]
