"""The verdict on one statement, from its theorem and from its evaluation."""

from dataclasses import dataclass, replace

from pacproofs.engine.decide.argument import Argument, outright
from pacproofs.engine.decide.derivation import Derivation
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.decide.order import prove_or_search
from pacproofs.engine.decide.policy import VERIFY, Policy
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.premises import meets_premises
from pacproofs.engine.search.effort import PROOF_CHECK, STEP_CHECK
from pacproofs.engine.search.examine import Backing, examine
from pacproofs.engine.statement import Statement
from pacproofs.errors import Diagnostic, InternalError
from pacproofs.report import Verdict, Witness

__all__ = ["Decision", "Evaluation", "decide"]

NO_CASE = Diagnostic("premises-not-met", "no case was shown to meet its premises, and those of its model", "")
NOT_EVALUATED = Evaluation(Verdict.UNDECIDED, "it was not evaluated")


@dataclass(frozen=True)
class Decision:
    """A theorem, a witness, or why neither was found."""

    verdict: Verdict
    derivation: Derivation  # its theorem, or else its gap: what the prover lacked
    strength: Verdict | None  # of the theorem. None if there is none, or if it rests on something that does not pass
    evaluation: Evaluation

    @property
    def witness(self) -> Witness | None:
        return self.evaluation.witness

    @property
    def doubt(self) -> Diagnostic | None:
        """Why the evaluation left it undecided, if it did."""
        return self.evaluation.doubt

    @property
    def is_established(self) -> bool:
        """Whether it was shown for all values: by a proof, or by evaluating every case that there is."""
        if self.verdict == Verdict.CHECKED:
            return self.evaluation.is_exhaustive
        return self.verdict == Verdict.PROVED


def decide(statement: Statement, argument: Argument | None = None, policy: Policy = VERIFY) -> Decision:
    """Prove the statement or refute it. With no argument, it must follow from its premises and its model alone."""
    if argument is None:
        ledger = Ledger(statement.model)
        argument = Argument(ledger, outright(ledger, statement))
    derivation, evaluation = prove_or_search(statement, argument, policy)
    strength = _strength(derivation, statement, argument.ledger)

    if strength == Verdict.PROVED and not policy.cross_checks:
        return Decision(strength, derivation, strength, NOT_EVALUATED)
    if evaluation is None:
        evaluation = _cross_check(statement, argument, policy, derivation, strength)
    if strength == Verdict.PROVED and evaluation.witness:
        raise InternalError(
            f"{statement.wording.show} was proved, yet it fails where {'; '.join(evaluation.witness.explanation)}. "
            "The fault is in pacproofs; no verdict is given"
        )
    if evaluation.verdict.passes and _may_be_vacuous(statement, argument, strength, evaluation):
        evaluation = replace(evaluation, verdict=Verdict.UNDECIDED, reason=str(NO_CASE), doubt=NO_CASE)
    return Decision(_verdict(argument, strength, evaluation), derivation, strength, evaluation)


def _strength(derivation: Derivation, statement: Statement, ledger: Ledger) -> Verdict | None:
    if derivation.theorem is None:
        return None
    strength = ledger.strength(derivation.theorem, statement)
    return strength if strength.passes else None


def _cross_check(
    statement: Statement, argument: Argument, policy: Policy, derivation: Derivation, strength: Verdict | None
) -> Evaluation:
    """Evaluate a statement that has a theorem. The weaker the theorem, the harder the search."""
    if argument.is_step and strength == Verdict.PROVED:
        effort, backing = STEP_CHECK, Backing.PROOF_OF_A_STEP
    elif strength == Verdict.PROVED or (argument.is_step and strength == Verdict.CONDITIONAL):
        effort, backing = PROOF_CHECK, Backing.THEOREM
    else:
        effort, backing = policy.search, Backing.THEOREM if strength else Backing.NOTHING
    if argument.citation:
        backing = Backing.CITATION

    if backing is not Backing.PROOF_OF_A_STEP:
        return examine(statement, effort, backing, argument.scope, derivation.guesses)
    if statement.sequent not in argument.cross_checked:
        evaluation = examine(statement, effort, backing, argument.scope, derivation.guesses)
        argument.cross_checked[statement.sequent] = evaluation
    return argument.cross_checked[statement.sequent]


def _may_be_vacuous(statement: Statement, argument: Argument, strength: Verdict | None, evaluation: Evaluation) -> bool:
    """Anything follows from premises that nothing meets. The search offers cases that do, and is not believed."""
    if strength is None or not strength.is_derived or argument.is_step or argument.citation:
        return False
    judge = Judge(statement)
    return not any(meets_premises(judge, case) for case in evaluation.cases_that_met_the_premises())


def _verdict(argument: Argument, strength: Verdict | None, evaluation: Evaluation) -> Verdict:
    if not evaluation.verdict.passes:
        return evaluation.verdict
    if argument.citation:
        return Verdict.ASSUMED
    if strength is None:
        return evaluation.verdict
    if strength.is_derived or strength == Verdict.ASSUMED:
        return strength
    # It rests on something that was only evaluated, so it is no stronger than that, or than its own evaluation.
    return strength if evaluation.verdict == Verdict.CHECKED else Verdict.TESTED
