"""The certificate of one statement, and its replay.

A certificate is input. Its proof goes through the kernel, its cases are evaluated exactly, and none of its words
reach a report. Whatever is wrong with one, the statement is only searched as if it had none.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pacproofs.core.certificate.calls import replay_calls
from pacproofs.core.certificate.terms import TermTable, digest
from pacproofs.core.kernel.solver import Solver
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Assumption
from pacproofs.core.logic.terms import require
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.evaluate.case import Case, largest_sizes
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.premises import is_case_of_model, meets_premises
from pacproofs.engine.evaluate.witness import read_case, witness_from
from pacproofs.engine.statement import Statement
from pacproofs.errors import InputError, NoValue, Refused
from pacproofs.models.scene import Sizes
from pacproofs.report import Record, StoredCase, Verdict, Witness
from pacproofs.support import budget


class Certificate(Record):
    """It has either calls or a witness."""

    key: str  # a digest of the statement, and of the reasons that its author gives
    strength: Verdict | None = None  # of the theorem, if it rests on something that is not derived
    library_theorem: str | None = None  # the id of the theorem from which it follows, if it cites none
    premises_met_by: StoredCase | None = None
    witness: StoredCase | None = None
    calls: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Grounds:
    """What the certificate of one statement depends on."""

    reasons: str  # those that its author gives. With other reasons, the author must hear whether those serve
    assumption_called: Callable[[str], Assumption]  # enters it in the ledger, or raises Refused
    scope: Sizes
    stored: Certificate | None = None

    def start(self, statement: Statement) -> tuple[str, TermTable]:
        """The key of a certificate, and the terms with which its proof starts."""
        terms = TermTable(statement.model.concepts.symbols.values() if statement.model else ())
        return digest(terms.include(statement.sequent), self.reasons), terms


@dataclass(frozen=True)
class Replayed:
    theorem: Theorem | None = None
    case: Case | None = None  # which meets the premises
    witness: Witness | None = None


def replay(
    certificate: Certificate, statement: Statement, grounds: Grounds, ledger: Ledger, solvers: Sequence[Solver]
) -> Replayed | None:
    """None if it is stale or damaged. What the clock stops says neither, and raises CutShort."""
    try:
        if certificate.witness:
            require(certificate.key == grounds.start(statement)[0], "it is stale")
            return Replayed(witness=_witness(certificate.witness, _judge(statement, grounds)))
        theorems = [_theorem(certificate, statement, grounds, ledger, solver) for solver in solvers]
        if certificate.premises_met_by is None:
            return Replayed(theorems[0])
        return Replayed(theorems[0], _meeting_case(certificate.premises_met_by, _judge(statement, grounds)))
    except (Refused, NoValue, InputError):
        return None


def _theorem(
    certificate: Certificate, statement: Statement, grounds: Grounds, ledger: Ledger, solver: Solver
) -> Theorem:
    key, terms = grounds.start(statement)
    require(certificate.key == key, "it is stale")
    theorem = replay_calls(certificate.calls, terms, grounds.assumption_called, solver)
    require(theorem.statement.covers(statement.sequent), "it proves something else")

    # If what it rests on has become weaker, a search may find another way.
    strength = ledger.strength(theorem, statement)
    require(strength.is_derived or (strength.passes and strength == certificate.strength), "it has become weaker")
    if certificate.library_theorem is not None:
        cited = (name for standing in ledger.support(theorem) for name in standing.cites)
        require(certificate.library_theorem in cited, "it does not use that theorem")
    return theorem


def _judge(statement: Statement, grounds: Grounds) -> Judge:
    judge = Judge(statement)
    judge.largest = largest_sizes(statement.model if statement.is_about_model else None, grounds.scope)
    return judge


def _case(stored: StoredCase, judge: Judge) -> Case:
    case = read_case(judge.statement, stored, judge.largest)
    run = judge.run(case, fuel=budget.EXACT)
    if run.model:
        require(is_case_of_model(run, case), "it is no case of the model")
        # A user's functions may go wrong on a target that is spelt in a way in which their own class never spells it.
        if case.world and run.model.concepts.has_user_code and not run.targets.contains:
            require(case.world.target in run.listed(run.targets), "its class does not list the target")
    return case


def _meeting_case(stored: StoredCase, judge: Judge) -> Case:
    case = _case(stored, judge)
    require(meets_premises(judge, case), "its case does not meet the premises")
    return case


def _witness(stored: StoredCase, judge: Judge) -> Witness:
    _case(stored, judge)
    witness = witness_from(judge, stored)
    if witness is None:
        raise Refused("the statement does not fail on its witness")
    return witness
