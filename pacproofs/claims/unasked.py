"""The built-in theorems to try on a claim that comes with no proof, at the VC dimension of its class."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pacproofs.claims.citations import Citation, read_citation
from pacproofs.claims.claim import Claim
from pacproofs.claims.ledger import ClaimLedger
from pacproofs.claims.suggestions import suggestions
from pacproofs.core.formula.shattering import VC
from pacproofs.core.formula.text import text
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.operators import EQUAL
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.dimension import ends
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Lemma
from pacproofs.errors import NoValue
from pacproofs.models import Model

BY_DIMENSION = "vc"  # the model of any class whose dimension is at most d
MOST_ROUTES = 2


@dataclass(frozen=True)
class Route:
    """A theorem, with a bound on vc(H) if it needs one: from the formulas of a [[class]], or from another theorem."""

    citation: Citation
    dimension: Theorem | Claim | None = None

    @property
    def claims(self) -> list[Claim]:
        return [claim for claim in (self.citation.claim, self.dimension) if isinstance(claim, Claim)]

    def lemmas(self, ledger: ClaimLedger) -> list[Lemma]:
        if isinstance(self.dimension, Claim):
            return [Lemma(kernel.assume(ledger.citation(self.dimension)))]
        return [Lemma(self.dimension)] if self.dimension else []


def likely_routes(claim: Claim) -> list[Route]:
    """By the theorems that are most like the claim, the likeliest first."""
    statement, routes = claim.statement, []
    among = [theorem for theorem in claim.unasked() if _may_hold_of(theorem.statement, statement.model)]
    for citation in suggestions(statement, statement.show, among)[:MOST_ROUTES]:
        theirs = citation.claim.statement.model
        if theirs is None or theirs.name != BY_DIMENSION or theirs is statement.model:
            routes.append(Route(citation))
        elif statement.model and (known := _dimension(statement.model, among)):
            source, bound = known
            routes.append(Route(read_citation(citation.claim, {"d": bound}, statement), source))
    return routes


def _may_hold_of(theorem: Statement, model: Model | None) -> bool:
    """One about any finite class is of no use for a class that is not known to be finite."""
    theirs = theorem.model
    is_for_finite_classes = theirs is not None and theirs is not model and "H" not in theirs.concepts.infinite
    return not (is_for_finite_classes and model and "H" in model.concepts.infinite)


def _dimension(model: Model, theorems: Sequence[Claim]) -> tuple[Theorem | Claim, str] | None:
    """What bounds vc(H), and that bound as a formula."""
    with suppress(NoValue):
        if model.concepts.proves_dimension and (known := ends(Run.of(model, Case({})))).theorem:
            return known.theorem, str(max(1, known.high or 0))
    for theorem in theorems:
        statement = theorem.statement
        is_the_dimension = statement.show.op is EQUAL and statement.show.parts[0] == VC and not statement.premises
        if is_the_dimension and statement.model is model:
            return theorem, text(statement.show.parts[1])
    return None
