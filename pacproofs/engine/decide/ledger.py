"""What one proof may take as true, and so how strong its theorems are.

A theorem is as strong as the weakest assumption that it rests on. One that rests on none is `proved`.
"""

from typing import TYPE_CHECKING

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Assumption
from pacproofs.errors import InternalError
from pacproofs.models.facts import facts
from pacproofs.report import Result, Verdict, weakest

if TYPE_CHECKING:
    from pacproofs.engine.statement import Statement
    from pacproofs.models import Model


class Ledger:
    """Each assumption that is entered has a standing. A theorem that rests on any other is worth nothing."""

    def __init__(self, model: "Model | None") -> None:
        self.model = model
        self.facts = facts(model) if model else {}
        self.standing: dict[Assumption, Result] = {}
        for fact, is_sure in self.facts.items():
            verdict = Verdict.PROVED if is_sure else Verdict.CONDITIONAL
            self.enter(fact, Result(id=fact.name, verdict=verdict, reason="", setting=[fact.name]))

    def enter(self, assumption: Assumption, standing: Result) -> Assumption:
        self.standing[assumption] = standing
        return assumption

    def evaluated(self, statement: "Statement", result: Result) -> Assumption:
        """Enter a step that has no theorem. It is worth what its evaluation is."""
        assert not result.verdict.is_derived
        return self.enter(Assumption(result.id, statement.sequent), result)

    def support(self, theorem: Theorem) -> list[Result]:
        """The standing of each assumption that the theorem rests on."""
        standings = []
        for assumption in theorem.rests_on:
            never_entered = Result(id=assumption.name, verdict=Verdict.UNDECIDED, reason="")
            standings.append(self.standing.get(assumption, never_entered))
        return sorted(standings, key=lambda standing: standing.id)

    def strength(self, theorem: Theorem, statement: "Statement") -> Verdict:
        if type(theorem) is not Theorem or not theorem.statement.covers(statement.sequent):
            raise InternalError(f"a tactic returned something other than a theorem of {statement.wording.show}")
        return weakest(standing.verdict for standing in self.support(theorem))
