"""What came of evaluating one statement."""

from collections.abc import Callable
from dataclasses import dataclass

from pacproofs.engine.evaluate.case import Case
from pacproofs.errors import Diagnostic
from pacproofs.report import Result, Verdict, Witness


@dataclass(frozen=True)
class Evaluation:
    verdict: Verdict
    reason: str
    cases: int = 0  # how many met the premises and were evaluated exactly
    closest: str | None = None  # the case that came nearest to failing
    witness: Witness | None = None
    doubt: Diagnostic | None = None  # why it is undecided
    is_exhaustive: bool = False  # whether every case that the premises allow was evaluated
    cases_that_met_the_premises: Callable[[], list[Case]] = list  # a few, if it is backed by a theorem
    telling_cases: tuple[Case, ...] = ()  # a few on which it holds, and on which a slightly stronger statement may not

    @classmethod
    def of(cls, witness: Witness) -> "Evaluation":
        return cls(Verdict.REFUTED, witness.facts.failure(), witness=witness)

    def as_result(self, name: str) -> Result:
        return Result(
            id=name,
            verdict=self.verdict,
            reason=self.reason,
            cases=self.cases,
            closest=self.closest,
            witness=self.witness,
        )
