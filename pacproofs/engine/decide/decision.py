"""The verdict on one statement, from its theorem and from its evaluation."""

from dataclasses import dataclass, replace

from pacproofs.engine.decide.argument import Argument, Derivation
from pacproofs.engine.decide.certificate import Certificate, replay
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.decide.policy import VERIFY, Policy
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.premises import meets_premises
from pacproofs.engine.statement import Statement
from pacproofs.errors import CutShort, Diagnostic, InternalError
from pacproofs.report import Verdict, Witness

NO_CASE = Diagnostic("premises-not-met", "no case was shown to meet its premises, and those of its model", "")
UNCONFIRMED = Diagnostic("unconfirmed", "Z3 found a proof, but cvc5 did not confirm it", "split it into smaller steps")
NOT_EVALUATED = Evaluation(Verdict.UNDECIDED, "it was not evaluated")


@dataclass(frozen=True)
class Decision:
    """A theorem, a witness, or why neither was found."""

    verdict: Verdict
    derivation: Derivation  # its theorem, or else its gap: what the prover lacked
    strength: Verdict | None  # of the theorem. None if there is none, or if it rests on something that does not pass
    evaluation: Evaluation
    case: Case | None = None  # one that was shown to meet the premises, if the verdict needed that
    certificate: Certificate | None = None  # if it was replayed from one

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
        from pacproofs.engine.decide.derivation import outright

        ledger = Ledger(statement.model)
        argument = Argument(ledger, outright(ledger, statement))
    stored = argument.grounds.stored if argument.grounds else None
    try:
        replayed = _replayed(statement, argument, policy, stored) if stored else None
    except CutShort:
        decision = _afresh(statement, argument, policy)
        if decision.strength is None and decision.witness is None:
            raise  # another run may finish the replay, so no verdict is to be saved
        return decision
    return replayed or _afresh(statement, argument, policy)


def _afresh(statement: Statement, argument: Argument, policy: Policy) -> Decision:
    """Search. If a certificate or a second solver is asked for, what is found counts only once it is replayed."""
    decision, grounds = _searched(statement, argument, policy), argument.grounds
    must_be_confirmed = policy.needs_a_second_solver and decision.strength is not None and decision.witness is None
    if grounds and (policy.certifies or must_be_confirmed):
        from pacproofs.engine.decide.certifying import certificate_of

        certificate = certificate_of(decision, statement, grounds, policy.solvers)
        if certificate and (confirmed := _replayed(statement, argument, policy, certificate)):
            return confirmed
    if must_be_confirmed and not policy.certifies:  # which reports no verdicts, but that the certificate is missing
        evaluation = Evaluation(Verdict.UNDECIDED, str(UNCONFIRMED), doubt=UNCONFIRMED)
        return Decision(Verdict.UNDECIDED, Derivation(gap=UNCONFIRMED), None, evaluation)
    return decision


def _replayed(statement: Statement, argument: Argument, policy: Policy, certificate: Certificate) -> Decision | None:
    """None if the certificate is stale or damaged."""
    assert argument.grounds is not None
    replayed = replay(certificate, statement, argument.grounds, argument.ledger, policy.solvers)
    if replayed is None:
        return None
    if replayed.witness:
        return Decision(Verdict.REFUTED, Derivation(), None, Evaluation.of(replayed.witness), certificate=certificate)

    derivation = Derivation(replayed.theorem, library_theorem=certificate.library_theorem)
    strength = _strength(derivation, statement, argument.ledger)
    is_complete = (argument.is_step or replayed.case is not None) and not argument.citation
    if strength == Verdict.PROVED and is_complete and not policy.cross_checks_replays:
        return Decision(strength, derivation, strength, NOT_EVALUATED, replayed.case, certificate)
    decision = _weighed(statement, argument, policy, derivation, None, replayed.case)
    return replace(decision, certificate=certificate)


def _searched(statement: Statement, argument: Argument, policy: Policy) -> Decision:
    from pacproofs.engine.decide.order import prove_or_search

    derivation, evaluation = prove_or_search(statement, argument, policy)
    strength = _strength(derivation, statement, argument.ledger)
    if strength == Verdict.PROVED and not policy.cross_checks:
        return Decision(strength, derivation, strength, NOT_EVALUATED)
    return _weighed(statement, argument, policy, derivation, evaluation, None)


def _weighed(
    statement: Statement,
    argument: Argument,
    policy: Policy,
    derivation: Derivation,
    evaluation: Evaluation | None,
    case: Case | None,
) -> Decision:
    """Set the theorem, if there is one, beside the evaluation. `case` is one that is known to meet the premises."""
    from pacproofs.engine.decide.order import cross_check

    strength = _strength(derivation, statement, argument.ledger)
    if evaluation is None:
        evaluation = cross_check(statement, argument, policy, derivation, strength)
    if strength == Verdict.PROVED and evaluation.witness:
        raise InternalError(
            f"{statement.wording.show} was proved, yet it fails where {'; '.join(evaluation.witness.explanation)}. "
            "The fault is in pacproofs; no verdict is given"
        )
    # Anything follows from premises that nothing meets.
    needs_a_case = strength is not None and strength.is_derived and not argument.is_step and not argument.citation
    if evaluation.verdict.passes and needs_a_case:
        case = case or _case_that_meets_the_premises(statement, evaluation)
        if case is None:
            evaluation = replace(evaluation, verdict=Verdict.UNDECIDED, reason=str(NO_CASE), doubt=NO_CASE)
    return Decision(_verdict(argument, strength, evaluation), derivation, strength, evaluation, case)


def _strength(derivation: Derivation, statement: Statement, ledger: Ledger) -> Verdict | None:
    if derivation.theorem is None:
        return None
    strength = ledger.strength(derivation.theorem, statement)
    return strength if strength.passes else None


def _case_that_meets_the_premises(statement: Statement, evaluation: Evaluation) -> Case | None:
    """The search offers some, and is not believed."""
    judge = Judge(statement)
    return next((case for case in evaluation.cases_that_met_the_premises() if meets_premises(judge, case)), None)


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
