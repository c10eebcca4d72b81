"""Verdicts, witnesses and reports, as they are printed and stored."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from pacproofs.support.reading import Reading

LONGEST_SIDE = 24  # characters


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


class Side(Record):
    """One side of a comparison, with its value."""

    formula: str
    position: Literal["left", "right"]
    value: Reading

    @property
    def is_long(self) -> bool:
        """Whether it is better called by its position than written out again."""
        return len(self.formula) > LONGEST_SIDE

    def __str__(self) -> str:
        name = f"the {self.position} side" if self.is_long else self.formula
        return f"{name} is {self.value}" if self.value.is_range else f"{name} = {self.value}"


class Reason(Record):
    """A part of a formula, its truth value in one case, and what gives it that value."""

    where: list[tuple[str, str]] = []  # the variable of each loop round the part, with its value
    formula: str
    truth: bool
    sides: list[Side] = []
    shattered: str | None = None  # of a VC dimension: points that the class shatters
    at_most: tuple[int, str] | None = None  # and an upper bound on it, with the argument for that
    missed: str | None = None  # of points that are not shattered: a part of them that no member picks out

    def lines(self) -> list[str]:
        verdict = f"{self.formula} is {'true' if self.truth else 'false'}"
        if self.sides:
            verdict += f": {' and '.join(map(str, self.sides))}"
        if self.missed is not None:
            verdict += f": of these points, no member holds on just {self.missed}"
        opening = "".join(f"for {name} = {value}: " for name, value in self.where)
        return [opening + line for line in (*self.about_dimension(), verdict)]

    def about_dimension(self) -> list[str]:
        lines = []
        if self.shattered is not None:
            lines.append(f"the class shatters {self.shattered}")
        if self.at_most is not None:
            bound, argument = self.at_most
            lines.append(f"its dimension is at most {bound}: {argument}")
        return lines


class Points(Record):
    """Points of a distribution that each have this mass, and this label if labels matter."""

    points: list[str]
    mass: Reading
    label: int | None = None

    def __str__(self) -> str:
        about = f"mass {self.mass}" if self.label is None else f"mass {self.mass}, label {self.label}"
        if len(self.points) == 1:
            return f"point {self.points[0]}: {about}"
        return f"points {', '.join(self.points)}: each has {about}"


class Member(Record):
    """The value of the sample, or of a variable that ranges over a collection."""

    name: str
    value: str | None  # None for a hypothesis with the least error, in a class that is too large to write out
    is_the_sample: bool = False

    def __str__(self) -> str:
        if self.value is None:
            return f"{self.name} is a hypothesis with the least error"
        return f"the sample S shows the points {self.value}" if self.is_the_sample else f"{self.name} is: {self.value}"


class Facts(Record):
    """What a person needs in order to check a witness by hand. Whatever does not bear on the statement is left out."""

    values: dict[str, Reading] = {}
    family: str | None = None  # the distribution, as its family describes it
    target: str | None = None
    points: list[Points] = []
    notes: list[str] = []  # the rest of the world, as the model describes it
    members: list[Member] = []
    hypothesis: str | None = None  # what the learner returns
    hypothesis_holds_on: str | None = None  # in place of that, if it has no description
    reasons: list[Reason] = []  # the last is the comparison that fails

    def values_text(self) -> str:
        """Such as "eps = 0.1, m = 5". It is empty if the statement has no numeric variable."""
        return ", ".join(f"{name} = {value}" for name, value in self.values.items())

    def failure(self) -> str:
        """The part of the statement that fails, in a sentence."""
        return self.reasons[-1].lines()[-1]

    def lines(self, *, with_values: bool = True) -> list[str]:
        lines = []
        if self.values and with_values:
            lines.append(self.values_text())
        if self.family is not None:
            lines.append(self.family)
        if self.target is not None:
            lines.append(f"the target c is: {self.target}")
        lines += [*map(str, self.points), *self.notes, *map(str, self.members)]
        if self.hypothesis is not None:
            lines.append(f"h is: {self.hypothesis}")
        if self.hypothesis_holds_on is not None:
            lines.append(f"h is true on {self.hypothesis_holds_on}")
        for reason in self.reasons:
            lines += reason.lines()
        return lines


class StoredCase(Record):
    """Values for the numbers, and a distribution with its target. Rationals are strings."""

    values: dict[str, int | str]
    family: str | None = None
    parameters: dict[str, int | str] = {}
    target: Any = None
    atoms: list[Atom] = []
    extra: Any = None
    # For each function that was chosen, its values at the first members of its domain. The last serves for the rest.
    functions: dict[str, list[list[int | str]]] = {}


class Witness(StoredCase):
    """One case on which a statement is false."""

    members: dict[str, str] = {}  # the sample, and the variables that range over collections
    facts: Facts = Field(default_factory=Facts)  # a report from release 0.2.0 or earlier has none
    explanation: list[str] = []  # the facts, in sentences
    statement: Wording

    @property
    def case(self) -> StoredCase:
        return StoredCase(**{name: getattr(self, name) for name in StoredCase.model_fields})


class Result(Record):
    """The verdict on one statement, and what it rests on."""

    id: str
    verdict: Verdict
    reason: str  # the scope, the citation, the facts used, or why nothing was decided
    cases: int = 0  # how many met the premises and were evaluated exactly
    closest: str | None = None
    witness: Witness | None = None
    facts: list[str] = []
    rule: str | None = None  # the one that the reason names
    rules: list[str] = []
    definitions: list[str] = []
    cites: list[str] = []
    setting: list[str] | None = None  # the facts of the model that a derivation used
    ideas: list[str] = []  # those that the prover took for the hardest link of a step
    is_too_long: bool = False  # whether the step follows, but by more ideas than one that earns marks may take
    gap: str | None = None  # what the prover lacked, if the step was not derived
    line: int | None = None  # of a step in prose, in its file
    read_as: str | None = None  # the formula of a step in prose, in the strict syntax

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
        """A claim that is expected to pass may also do better than was expected."""
        if self.expect is None:
            return self.verdict.passes
        if not self.expect.passes:
            return self.verdict == self.expect
        return weakest([self.verdict, self.expect]) == self.expect


class Report(Record):
    format: Literal[1] = 1
    claims: list[ClaimResult]
    definitions: list[ClaimResult] = []  # those that the claims rest on, as evaluated against the models
    solver: str = "z3"  # which answered the questions of every proof

    @property
    def ok(self) -> bool:
        return all(claim.as_expected for claim in (*self.claims, *self.definitions))

    def __getitem__(self, claim_id: str) -> ClaimResult:
        return {claim.id: claim for claim in self.claims}[claim_id]
