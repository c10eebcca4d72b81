"""Verdicts, witnesses and reports, as they are printed and stored."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Verdict(StrEnum):
    """From the strongest to the weakest."""

    PROVED = "proved"
    CONDITIONAL = "conditional"
    CHECKED = "checked"
    TESTED = "tested"
    ASSUMED = "assumed"
    UNDECIDED = "undecided"
    FLAWED = "flawed"
    REFUTED = "refuted"

    @property
    def passes(self) -> bool:
        return self not in (Verdict.UNDECIDED, Verdict.FLAWED, Verdict.REFUTED)

    @property
    def is_derived(self) -> bool:
        """Whether it was derived for all values."""
        return self in (Verdict.PROVED, Verdict.CONDITIONAL)


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=list(Verdict).index, default=Verdict.PROVED)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class ClassWording(Record):
    """A concept class and its learner, as formulas."""

    id: str
    dimension: int
    parameters: list[str]
    assume: list[str] = []
    holds: str
    learner: str | None = None


class Wording(Record):
    """A statement as it was written, whole, so that its witness replays without the spec file."""

    model: str | None = None
    given: dict[str, str] = {}
    let: dict[str, str] = {}
    assume: list[str] = []
    show: str
    concept_class: ClassWording | None = None  # the model, if a [[class]] table gives it


class Atom(Record):
    point: list[int | str]
    label: int
    mass: str


class Witness(Record):
    """One case on which a statement is false. Rationals are strings."""

    values: dict[str, int | str]
    family: str | None = None
    parameters: dict[str, int | str] = {}
    target: Any = None
    atoms: list[Atom] = []
    extra: Any = None
    members: dict[str, str] = {}  # the sample, and the variables that range over collections
    explanation: list[str] = []
    statement: Wording


class Result(Record):
    """The verdict on one statement, and what it rests on."""

    id: str
    verdict: Verdict
    reason: str  # the scope, the citation, the facts used, or why nothing was decided
    cases: int = 0  # how many met the premises and were evaluated exactly
    closest: str | None = None
    witness: Witness | None = None
    facts: list[str] = []
    rules: list[str] = []
    definitions: list[str] = []
    cites: list[str] = []
    setting: list[str] | None = None  # the facts of the model that a derivation used

    @property
    def needs_correcting(self) -> bool:
        """Whether it is false or undecided, so that its author should be shown its line."""
        return self.verdict in (Verdict.REFUTED, Verdict.UNDECIDED)


class ClaimResult(Result):
    title: str = ""
    model: str | None = None
    expect: Verdict | None = None
    steps: list[Result] = []
    cut_short: bool = False  # by the clock or a lack of memory, so that another run may say more

    @property
    def as_expected(self) -> bool:
        if self.expect is None or not self.expect.passes:
            return self.verdict == self.expect if self.expect else self.verdict.passes
        return weakest([self.verdict, self.expect]) == self.expect


class Report(Record):
    format: Literal[1] = 1
    claims: list[ClaimResult]
    definitions: list[ClaimResult] = []  # those that the claims rest on, as evaluated against the models

    @property
    def ok(self) -> bool:
        return all(claim.as_expected for claim in (*self.claims, *self.definitions))

    def __getitem__(self, claim_id: str) -> ClaimResult:
        return {claim.id: claim for claim in self.claims}[claim_id]
