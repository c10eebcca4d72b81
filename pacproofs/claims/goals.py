"""Whether the steps of a proof, as they are written, reach a goal.

The prover can do more than a student wrote, and that earns nothing.
"""

from collections.abc import Sequence
from functools import cached_property

from pacproofs.claims.check import Check
from pacproofs.claims.claim import Step
from pacproofs.claims.results import rules_and_facts
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.numbers import INEQUALITIES
from pacproofs.core.logic.operators import EQUAL, conjunction, conjuncts, implies
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Term
from pacproofs.engine import solving
from pacproofs.engine.decide.derivation import derive
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.effort import AS_WRITTEN, FULL, HARD, ProofEffort


class Goal:
    """The claim, or a milestone."""

    def __init__(self, statement: Statement, is_claim: bool) -> None:
        self.statement, self.is_claim = statement, is_claim

    @cached_property
    def outright(self) -> kernel.Theorem | None:
        """The theorem that the prover finds with no steps."""
        return derive(Ledger(self.statement.model), self.statement).theorem

    @property
    def needs_no_step(self) -> bool:
        return self.outright is not None

    def is_reached(self, check: Check, steps: Sequence[Step]) -> bool | None:
        """None if a person must say."""
        if not steps:
            return False
        by_arithmetic = self._is_reached_by_arithmetic(check, steps)
        if by_arithmetic and not any(_takes_a_closed_form(check, step) for step in steps):
            return True
        if self._is_a_closed_form():
            return None
        if by_arithmetic or self.needs_no_step:
            return by_arithmetic

        def follows(effort: ProofEffort) -> bool:
            lemmas = check.offer().lemmas([step.id for step in steps])
            return derive(check.ledger, self.statement, lemmas, effort).theorem is not None

        is_near = self.is_near(steps)
        numbers = {var for var in self.statement.show.free if var.sort in NUMERIC}
        if is_near and any(numbers <= step.statement.show.free for step in steps):
            return follows(FULL)
        # No step ties the numbers together, so one of them may only have been mentioned.
        if follows(AS_WRITTEN):
            return True
        return None if is_near and follows(FULL) else False

    def _is_a_closed_form(self) -> bool:
        """The prover knows these by an induction of its own, so a person must say whether the steps did the work."""
        return self.outright is not None and _uses_induction(self.outright)

    def is_near(self, steps: Sequence[Step]) -> bool:
        """A proof that has come to all of the claim's numbers may leave its last obvious step unsaid."""
        mentioned = {var for step in steps for var in step.statement.show.free}
        return self.is_claim and self.statement.show.free <= mentioned

    def _is_reached_by_arithmetic(self, check: Check, steps: Sequence[Step]) -> bool | None:
        """Comparisons of which none is the goal over again must give it, with no law of exp, ln or powers."""
        premises, goal = self.statement.sequent.premises, self.statement.show
        if _follows_by_arithmetic(premises, goal):  # so no step can be told from a restatement
            return None
        comparisons: list[Term] = []
        says_more_than_arithmetic = False
        for step in steps:
            own_premises = step.statement.sequent.premises
            has_reason = bool(step.citations) or step.rule in check.results[step.id].rules
            condition = conjunction(*(premise for premise in own_premises if premise not in premises))
            for link in conjuncts(step.statement.show):
                if not has_reason and _follows_by_arithmetic((*premises, link), goal):
                    continue  # it only restates the goal
                if not _follows_by_arithmetic(own_premises, link):
                    says_more_than_arithmetic = True
                if has_reason or link.op in (*INEQUALITIES, EQUAL):
                    comparisons.append(implies(condition, link))
        if _follows_by_arithmetic((*premises, *comparisons), goal):
            return True
        return None if says_more_than_arithmetic else False


def _takes_a_closed_form(check: Check, step: Step) -> bool:
    """Whether the prover did an induction that the step does not name, as it does for the closed form of a sum."""
    proof = check.proofs.get(step.id)
    return step.table.rule != "induction" and proof is not None and _uses_induction(proof)


def _uses_induction(theorem: kernel.Theorem) -> bool:
    rules, _ = rules_and_facts(theorem)
    return "induction" in rules


def _follows_by_arithmetic(premises: Sequence[Term], goal: Term) -> bool:
    return isinstance(solving.follows(Sequent(tuple(premises), goal), [], HARD), kernel.Theorem)
