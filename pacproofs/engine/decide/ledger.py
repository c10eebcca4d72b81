"""What one proof may take as true, and so how strong its theorems are.

A theorem is as strong as the weakest assumption that it rests on. One that rests on none is `proved`.
"""

from collections.abc import Sequence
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
        self.standings: dict[Assumption, Sequence[Result]] = {}
        for fact, is_sure in self.facts.items():
            verdict = Verdict.PROVED if is_sure else Verdict.CONDITIONAL
            self.enter(fact, Result(id=fact.name, verdict=verdict, reason="", setting=[fact.name]))

    def enter(self, assumption: Assumption, *standings: Result) -> Assumption:
        """It is as strong as the weakest of these. An earlier step has several, if it rests on weaker things."""
        assert standings
        self.standings[assumption] = standings
        return assumption

    def support(self, theorem: Theorem) -> list[Result]:
        """The standings of the assumptions that the theorem rests on."""
        support: list[Result] = []
        for assumption in sorted(theorem.rests_on, key=lambda assumption: assumption.name):
            if assumption in self.standings:
                support += self.standings[assumption]
            else:
                support.append(Result(id=assumption.name, verdict=Verdict.UNDECIDED, reason=""))
        return sorted(support, key=lambda standing: standing.id)

    def strength(self, theorem: Theorem, statement: "Statement") -> Verdict:
        if type(theorem) is not Theorem or not theorem.statement.covers(statement.sequent):
            raise InternalError(f"a tactic returned something other than a theorem of {statement.wording.show}")
        return weakest(standing.verdict for standing in self.support(theorem))
