"""The standing of the definitions and the claims that a proof names."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from pacproofs.claims.unsolved import UNSOLVED, is_cut_short
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.members import for_members
from pacproofs.core.logic.operators import FALSE
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import MEMBER, Sort
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.models.facts import facts, premises
from pacproofs.report import Result, Verdict

if TYPE_CHECKING:
    from pacproofs.claims.claim import Claim, Step
    from pacproofs.models import Model

FOR_MEMBERS = ", for a set of "
ITS_LEARNER = Assumption("the learner of its own model", Sequent((), FALSE))  # which nothing can discharge


class ClaimLedger(Ledger):
    """A ledger in which definitions and cited claims can be entered. `known` has their results."""

    def __init__(self, model: "Model | None", known: Mapping["Claim", Result]) -> None:
        super().__init__(model)
        self.known = dict(known)

    def definition(self, definition: "Claim") -> Assumption:
        """Ours are trusted of our own code. Any other is worth what its evaluation is, and at best is a condition."""
        statement, result = definition.statement, self.known[definition]
        assert statement.model is self.model and self.model is not None
        is_about_their_learner = self.model.learner.has_user_code and statement.is_about_learner
        is_about_user_code = self.model.concepts.has_user_code or is_about_their_learner
        if not result.verdict.passes:
            verdict = result.verdict
        elif definition.is_built_in and not is_about_user_code:
            verdict = Verdict.PROVED
        else:
            verdict = Verdict.CONDITIONAL
        standing = Result(id=definition.id, verdict=verdict, reason=result.reason, definitions=[definition.id])
        return self.enter(stated(definition), standing)

    def citation(self, cited: "Claim", members: Sort = MEMBER) -> Assumption:
        """A claim about another model holds here only if all that it took from that model does.

        One about a set of anything holds for `members` of any sort.
        """
        result, their_model = self.known[cited], cited.statement.model
        name, sequent = name_of(cited, members), for_members(cited.statement.sequent, members)
        standing = result.model_copy(update={"cites": [*result.cites, cited.id]})
        if their_model is None or their_model is self.model:
            return self.enter(Assumption(name, sequent), standing)
        if cited.statement.says_the_same_in(self.model):
            # It does not mention the target or m, and every model has some of each.
            written = tuple(premise for premise in sequent.premises if premise not in premises(their_model))
            return self.enter(Assumption(name, Sequent(written, sequent.show)), standing)
        needs = _taken_from_its_model(cited, their_model, result)
        standing = standing.model_copy(update={"setting": [], "definitions": []})
        return self.enter(Assumption(name, sequent, tuple(needs)), standing)

    def step(self, step: "Step", standings: Sequence[Result]) -> Assumption:
        """Later steps take an earlier one as true, so that each has a proof of its own."""
        return self.enter(Assumption(f"the step '{step.id}'", step.statement.sequent), *standings)

    def admit_definitions(
        self, theorem: Theorem, definitions: Sequence["Claim"], result_of: Callable[["Claim"], Result]
    ) -> None:
        """Enter those that the theorem rests on. One that no step named is checked only now."""
        for definition in definitions:
            if stated(definition) in theorem.rests_on:
                self.admit_definition(definition, result_of)

    def admit_definition(self, definition: "Claim", result_of: Callable[["Claim"], Result]) -> Assumption:
        if definition not in self.known:
            self.known[definition] = result_of(definition)
        return self.definition(definition)

    def admit(self, theorems: Sequence["Claim"], result_of: Callable[["Claim"], Result]) -> list["Claim"]:
        """Enter library theorems that no step cited. If some are too weak to be used unasked, return those instead."""
        results = {theorem: result_of(theorem) for theorem in theorems}
        too_weak = [
            theorem
            for theorem, result in results.items()
            if not result.verdict.is_derived and result.verdict != Verdict.ASSUMED
        ]
        if not too_weak:
            self.known.update(results)
            for theorem in theorems:
                self.citation(theorem)
        return too_weak


def name_of(claim: "Claim", members: Sort = MEMBER) -> str:
    """What the assumption that it holds is called."""
    if members != MEMBER:
        return f"{claim.id}{FOR_MEMBERS}{members}"
    if claim.is_definition:
        return f"the definition '{claim.id}'"
    return claim.id + UNSOLVED if is_cut_short(claim) else claim.id


def standings_of_a_step(result: Result, support: Sequence[Result] | None) -> list[Result]:
    """`support` is that of the step's theorem. With no theorem, the step is worth what its evaluation is."""
    if support is None:
        assert not result.verdict.is_derived
        return [result]
    standings = [result.model_copy(update={"verdict": Verdict.PROVED})]  # of the derivation itself
    for standing in support:
        if standing.verdict != Verdict.PROVED and standing not in standings:
            standings.append(standing)
    return standings


def pinned(claim: "Claim") -> Result | None:
    """The verdict on one of our own theorems about one of our own models, to which the tests hold it."""
    if claim.is_pinned and claim.table.expect == "proved":
        return Result(id=claim.id, verdict=Verdict.PROVED, reason="")
    return None


def hoped_for(theorem: "Claim") -> Result:
    """The best that its check could give. It is only for a trial of whether it would serve, which gives no verdict."""
    return Result(id=theorem.id, verdict=Verdict.PROVED, reason="", setting=[])


def stated(definition: "Claim") -> Assumption:
    return Assumption(name_of(definition), definition.statement.sequent)


def _taken_from_its_model(cited: "Claim", model: "Model", result: Result) -> list[Assumption]:
    """The facts and the definitions that its proof used. One that was only evaluated may depend on anything."""
    if not result.verdict.is_derived:
        return [*facts(model), ITS_LEARNER] if cited.statement.is_about_learner else [*facts(model)]
    if result.setting is None:  # so its result does not say what was used
        return [*facts(model), *map(stated, cited.definitions())]
    used = [fact for fact in facts(model) if fact.name in result.setting]
    return [*used, *(stated(definition) for definition in cited.definitions() if definition.id in result.definitions)]
