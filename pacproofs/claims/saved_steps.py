"""Saved results of single steps, so that an edit checks again only that step and those that drew on it."""

from collections.abc import Sequence
from hashlib import sha256

from pacproofs.claims.cache import Cache, key_of
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.ledger import name_of
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Assumption
from pacproofs.engine.decide.policy import Policy
from pacproofs.report import Record, Result

# What a standing hands on to the steps that rest on it. The rest only says how it was evaluated.
HANDED_ON = {"id", "verdict", "reason", "facts", "rules", "definitions", "cites", "setting"}


class SavedStep(Record):
    result: Result
    standings: list[Result]
    # The hash of each assumption that it drew on. A step that was neither derived nor refuted might have used any.
    drew_on: dict[str, str | None]
    is_open: bool


class SavedSteps:
    """Those of one claim. A step is filed under its own words, and says which of the other steps it needs."""

    def __init__(self, claim: Claim, cache: Cache, policy: Policy) -> None:
        self.claim, self.cache, self.policy = claim, cache, policy
        self.hashes = {
            name_of(part): cache.key(part, policy) for part in reversed([*claim.support, *claim.definitions()])
        }

    def read(self, step: Step) -> SavedStep | None:
        saved = self.cache.load(self._key(step), SavedStep)
        if saved is None or not saved.drew_on.items() <= self.hashes.items():
            return None
        return None if saved.is_open and saved.drew_on != self.hashes else saved

    def write(self, step: Step, result: Result, standings: Sequence[Result], proof: Theorem | None) -> None:
        is_open = not result.verdict.is_derived and result.witness is None
        used = {assumption.name for assumption in proof.rests_on} if proof else set()
        drew_on = {name: value for name, value in self.hashes.items() if is_open or name in used}
        if None not in drew_on.values():
            saved = SavedStep(result=result, standings=list(standings), drew_on=drew_on, is_open=is_open)
            self.cache.save(self._key(step), saved)

    def note(self, assumption: Assumption, step: Step, standings: Sequence[Result]) -> None:
        """Later steps may draw on this one."""
        if self.cache.folder:
            said = [step.statement.wording.model_dump_json()]
            said += [standing.model_dump_json(include=HANDED_ON) for standing in standings]
            self.hashes[assumption.name] = sha256(repr(said).encode()).hexdigest()

    def _key(self, step: Step) -> str | None:
        if self.cache.folder is None:
            return None
        named = [*step.definitions, *self.claim.dimension, *(citation.claim for citation in step.citations)]
        return key_of(
            self.claim,
            self.policy,
            f"a step of {self.claim.id}, with the scope {self.claim.table.scope}",
            step.table.model_dump_json(exclude={"why"}),
            step.statement.wording.model_dump_json(),
            *(self.cache.key(part, self.policy) for part in named),
        )
