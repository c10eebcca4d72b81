"""Whether a student's steps reach a goal. The prover can do more than they wrote, and that earns nothing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from pacproofs.claims.check import Check
from pacproofs.claims.claim import Step
from pacproofs.claims.derive import derive
from pacproofs.claims.ledger import Ledger
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.numbers import INEQUALITIES
from pacproofs.core.logic.operators import EQUAL, conjunction, conjuncts, implies
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Term
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.obvious import RESPELLINGS
from pacproofs.engine.tactics.prover import FULL, HARD, Effort

AS_WRITTEN = replace(FULL, stages=RESPELLINGS)


class Goal:
    """The claim, or a milestone."""

    def __init__(self, statement: Statement, is_claim: bool) -> None:
        self.statement, self.is_claim = statement, is_claim

    @cached_property
    def needs_no_step(self) -> bool:
        return derive(Ledger(self.statement.model, {}), self.statement, effort=FULL).theorem is not None

    def is_reached(self, check: Check, steps: Sequence[Step]) -> bool | None:
        """None if a person must say."""
        if not steps:
            return False
        if (plainly := self.by_own_steps(check, steps)) or self.needs_no_step:
            return plainly
        lemmas, is_near = [check.lemmas[step.id] for step in steps], self.is_near(steps)

        def follows(effort: Effort) -> bool:
            return derive(check.ledger, self.statement, lemmas, effort=effort).theorem is not None

        numbers = {var for var in self.statement.show.free if var.sort in NUMERIC}
        if is_near and any(numbers <= step.statement.show.free for step in steps):
            return follows(FULL)
        # No step ties the numbers together, so one of them may only have been mentioned.
        return follows(AS_WRITTEN) or (None if is_near and follows(FULL) else False)

    def is_near(self, steps: Sequence[Step]) -> bool:
        """A proof that has come to all of the claim's numbers may leave its last obvious step unsaid."""
        return self.is_claim and self.statement.show.free <= {var for step in steps for var in step.statement.show.free}

    def by_own_steps(self, check: Check, steps: Sequence[Step]) -> bool | None:
        """Comparisons of which none is the goal over again must give it, with no law of exp, ln or powers."""
        premises, goal = self.statement.sequent.premises, self.statement.show
        kept, says_more = list[Term](), False
        for step in steps:
            result, own = check.results[step.id], step.statement.sequent.premises
            has_reason = bool(step.cited) or step.table.rule in (result.rules or ())
            condition = conjunction(*(premise for premise in own if premise not in premises))
            for link in conjuncts(step.statement.show):
                if has_reason or not _is_plain((*premises, link), goal):
                    says_more |= not _is_plain(own, link)
                    kept += [implies(condition, link)] * (has_reason or link.op in (*INEQUALITIES, EQUAL))
        if _is_plain(premises, goal):  # so no step can be told from a restatement
            return None
        return _is_plain((*premises, *kept), goal) or (None if says_more else False)


def _is_plain(premises: Sequence[Term], goal: Term) -> bool:
    """Whether it follows by logic and arithmetic alone."""
    return isinstance(kernel.follows(Sequent(tuple(premises), goal), [], HARD), kernel.Theorem)
