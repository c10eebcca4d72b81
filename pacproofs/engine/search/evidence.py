"""What has been seen while evaluating one statement on many cases."""

from collections import Counter
from dataclasses import dataclass, field

from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Margin, Outcome, Status

MOST_CHARGED = 2000  # for a far case in closed form, so that one with long numbers leaves room for the rest
UNSETTLED = {
    Status.TOO_LARGE: "too large to evaluate",
    Status.TOO_CLOSE: "too close to call",
    Status.BOUNDED: "known only between bounds",
}


@dataclass
class Evidence:
    counts: Counter[Status] = field(default_factory=Counter)
    meeting: list[Case] = field(default_factory=list)  # the cases that met the premises, with no guess
    premises_guessed: bool = False  # they were met on the part of an infinite collection that was listed
    counterexample: Case | None = None
    hole: tuple[Case, str] | None = None  # where the conclusion has no value, and why
    suspect: Case | None = None  # where it fails, unless a tied premise is not met
    problem: str = ""  # why a case could not be decided
    closest: list[tuple[Margin, Case]] = field(default_factory=list)
    scope: str | None = None  # what was enumerated
    enumerated: int = 0
    work: int = 0
    stage: str = "enumeration"  # the last that was begun, which is the one that found the counterexample
    held: list[Case] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # by the reason

    def note(self, case: Case, outcome: Outcome, far: bool = False) -> None:
        """A `far` case may well be out of reach, which casts no doubt on the rest."""
        if outcome.status in UNSETTLED:
            self.skipped[UNSETTLED[outcome.status]] += 1
        elif outcome.status == Status.HOLDS:
            self.held.append(case)
        self.counts[outcome.status] += not (far and outcome.status in UNSETTLED)
        self.work += min(outcome.work, MOST_CHARGED) if far and not case.world else outcome.work
        if outcome.met and not outcome.guessed:
            self.meeting.append(case)
        self.premises_guessed |= outcome.met > 0
        self.problem = self.problem or outcome.problem
        if outcome.status == Status.FAILS:
            self.counterexample = self.counterexample or case
        elif outcome.status == Status.UNDEFINED:
            self.hole = self.hole or (case, outcome.problem)
        elif outcome.suspect and not far:
            self.suspect = self.suspect or case
        elif outcome.closest:
            self.closest.append((outcome.closest, case))

    def closest_call(self) -> tuple[Margin, Case] | None:
        """The first case that came about as near as any, since the first are the easiest to read."""
        top = max((margin.score for margin, _ in self.closest), default=0)
        return next((entry for entry in self.closest if entry[0].score >= top - 0.02), None)

    def best(self, count: int | None) -> list[tuple[Margin, Case]]:
        return sorted(self.closest, key=lambda entry: -entry[0].score)[:count]
