"""What the proof of one claim may take as true, and so how strong its theorems are.

This is the only place that gives the verdict `proved`.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.operators import FALSE
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.errors import InternalError
from pacproofs.models.facts import facts, premises
from pacproofs.report import Result, Verdict, weakest

if TYPE_CHECKING:
    from pacproofs.claims.claim import Claim
    from pacproofs.engine.statement import Statement
    from pacproofs.models.model import Model

ITS_LEARNER = Assumption("the learner of its own model", Sequent((), FALSE))  # which nothing can discharge


class Ledger:
    """Each assumption that it hands out has a standing. A theorem that rests on any other is worth nothing."""

    def __init__(self, model: "Model | None", known: Mapping["Claim", Result]) -> None:
        self.model, self.known = model, known
        self.facts = facts(self.model) if self.model else {}
        self.standing = {
            fact: Result(
                id=fact.name, verdict=Verdict.PROVED if sure else Verdict.CONDITIONAL, reason="", setting=[fact.name]
            )
            for fact, sure in self.facts.items()
        }

    def definition(self, definition: "Claim") -> Assumption:
        """Ours are trusted of our own code. Any other is worth what its evaluation is, and at best is a condition."""
        statement, result = definition.statement, self.known[definition]
        assert statement.model is self.model and self.model is not None
        of_theirs = self.model.concepts.python or (self.model.learner.python and statement.is_about_learner)
        verdict = Verdict.PROVED if definition.is_built_in and not of_theirs else Verdict.CONDITIONAL
        standing = Result(
            id=definition.id,
            verdict=verdict if result.verdict.passes else result.verdict,
            reason=result.reason,
            definitions=[definition.id],
        )
        return self._enter(_stated(definition), standing)

    def citation(self, cited: "Claim") -> Assumption:
        """A claim about another model holds here only if all that it took from that model does."""
        result, theirs = self.known[cited], cited.statement.model
        standing, needs = result.model_copy(update={"cites": [*result.cites, cited.id]}), list[Assumption]()
        sequent = cited.statement.sequent
        if theirs is not None and theirs is not self.model and cited.statement.says_the_same_in(self.model):
            # It does not mention the target or m, and every model has some of each.
            sequent = Sequent(tuple(p for p in sequent.premises if p not in premises(theirs)), sequent.show)
        elif theirs is not None and theirs is not self.model:
            used = result.setting if result.verdict.is_derived else None
            needs = [fact for fact in facts(theirs) if used is None or fact.name in used]
            if result.verdict.is_derived:
                needs += map(_stated, _definitions(cited, result.cites))
            elif cited.statement.is_about_learner:
                needs.append(ITS_LEARNER)
            standing = standing.model_copy(update={"setting": [], "definitions": []})
        return self._enter(Assumption(cited.id, sequent, tuple(needs)), standing)

    def evaluated(self, statement: "Statement", result: Result) -> Assumption:
        """A step that has no theorem is worth what its evaluation is."""
        assert not result.verdict.is_derived
        return self._enter(Assumption(result.id, statement.sequent), result)

    def _enter(self, assumption: Assumption, standing: Result) -> Assumption:
        self.standing[assumption] = standing
        return assumption

    def support(self, theorem: Theorem) -> list[Result]:
        unknown = Result(id="", verdict=Verdict.UNDECIDED, reason="")
        found = (self.standing.get(a) or unknown.model_copy(update={"id": a.name}) for a in theorem.rests_on)
        return sorted(found, key=lambda result: result.id)

    def strength(self, theorem: Theorem, statement: "Statement") -> Verdict:
        if type(theorem) is not Theorem or not theorem.statement.covers(statement.sequent):
            raise InternalError(f"a tactic returned something other than a theorem of {statement.wording.show}")
        return weakest(result.verdict for result in self.support(theorem))


def pinned(claim: "Claim") -> Result | None:
    """The verdict on one of our own theorems about one of our own models, to which the tests hold it."""
    is_proved = claim.is_pinned and claim.table.expect == "proved"
    return Result(id=claim.id, verdict=Verdict.PROVED, reason="") if is_proved else None


def _stated(definition: "Claim") -> Assumption:
    return Assumption(f"the definition '{definition.id}'", definition.statement.sequent)


def _definitions(claim: "Claim", cites: Sequence[str]) -> list["Claim"]:
    """Those of its model that it names, itself or through the claims that it cites or was found to follow from."""
    found, waiting = dict["Claim", None](), [claim]
    while waiting:
        last = waiting.pop()
        parts = [*last.support, *(held for held in last.held() if held.id in cites)]
        more = [part for part in parts if part not in found and part.statement.model is claim.statement.model]
        found.update(dict.fromkeys(more))
        waiting += more
    return [part for part in found if part.is_definition]
