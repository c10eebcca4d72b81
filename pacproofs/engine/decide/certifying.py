"""Making the certificate of a decision. It is replayed before it is used, so a fault here only loses one."""

from collections.abc import Sequence
from contextlib import suppress

from pacproofs.core.certificate.calls import write_calls
from pacproofs.core.kernel.solver import Solver
from pacproofs.engine.decide.certificate import Certificate, Grounds
from pacproofs.engine.decide.decision import Decision
from pacproofs.engine.evaluate.witness import read_case, store_case
from pacproofs.engine.pruning import prune
from pacproofs.engine.statement import Statement
from pacproofs.errors import InputError, NoValue
from pacproofs.report import StoredCase


def certificate_of(
    decision: Decision, statement: Statement, grounds: Grounds, solvers: Sequence[Solver]
) -> Certificate | None:
    """None if it has neither a witness nor a theorem of any worth that the solvers confirm."""
    key, terms = grounds.start(statement)
    if decision.witness:
        return Certificate(key=key, witness=decision.witness.case)
    if decision.derivation.theorem is None or decision.strength is None or not decision.verdict.passes:
        return None
    theorem = prune(decision.derivation.theorem, solvers)
    if theorem is None:
        return None
    return Certificate(
        key=key,
        strength=None if decision.strength.is_derived else decision.strength,
        library_theorem=decision.derivation.library_theorem,
        premises_met_by=_meeting_case(decision, statement),
        calls=tuple(write_calls(theorem, terms)),
    )


def _meeting_case(decision: Decision, statement: Statement) -> StoredCase | None:
    """A model in Python may be unable to say that a stored target is in its class. Then the search must offer one."""
    if decision.case:
        with suppress(InputError, NoValue):
            stored = store_case(statement, decision.case)
            read_case(statement, stored)
            return stored
    return None
