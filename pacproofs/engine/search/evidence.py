"""What has been seen while evaluating one statement on many cases."""

from collections import Counter
from dataclasses import dataclass, field

from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Margin, Outcome, Status

UNSETTLED = (Status.TOO_LARGE, Status.TOO_CLOSE, Status.BOUNDED)
MOST_CHARGED_FOR_A_CLOSED_FORM = 2000  # so that one speculative case with long numbers leaves room for the rest
EQUALLY_CLOSE = 0.02  # scores that differ by less are alike to a reader


@dataclass(frozen=True)
class Obstacle:
    """Why a case was not decided."""

    status: Status
    case: Case
    message: str  # only to be shown


@dataclass(frozen=True)
class Enumeration:
    """The values of the numbers at which every case was decided."""

    names: tuple[str, ...]
    values: tuple[tuple[int, ...], ...]  # each has a value for each name
    has_gaps: bool  # whether some allowed values in the ranges had to be left out
    cases: int  # how many met the premises
    is_exhaustive: bool  # whether it is certain that the premises allow no other values


@dataclass
class Evidence:
    counterexample: Case | None = None
    counts: Counter[Status] = field(default_factory=Counter)  # leaving out speculative cases that were unsettled
    skipped: Counter[Status] = field(default_factory=Counter)  # all the cases that were unsettled
    times_met: int = 0  # in the true cases, counting each value of the members
    true_cases: list[Case] = field(default_factory=list)
    margins: list[tuple[Margin, Case]] = field(default_factory=list)  # how near the true cases came to failing
    meeting: list[Case] = field(default_factory=list)  # the cases that met the premises, with no guess
    premises_guessed: bool = False  # they were met, if only on the part of an infinite collection that was listed
    undefined: Obstacle | None = None  # the first case on which the conclusion has no value
    suspect: Case | None = None  # the first on which it is false, while a premise is too close to call
    obstacle: Obstacle | None = None  # the first that could not be decided, for whatever reason
    enumeration: Enumeration | None = None
    work: int = 0

    def note(self, case: Case, outcome: Outcome, speculative: bool = False) -> None:
        """Record an outcome. A `speculative` case may well be too large, which casts no doubt on the rest."""
        status = outcome.status
        if status in UNSETTLED:
            self.skipped[status] += 1
        if not (speculative and status in UNSETTLED):
            self.counts[status] += 1
        if speculative and not case.world:
            self.work += min(outcome.work, MOST_CHARGED_FOR_A_CLOSED_FORM)
        else:
            self.work += outcome.work

        if outcome.met:
            self.premises_guessed = True
            if not outcome.guessed:
                self.meeting.append(case)
        if outcome.problem:
            self.note_obstacle(Obstacle(status, case, outcome.problem))
        if status == Status.HOLDS:
            self.true_cases.append(case)
            self.times_met += outcome.met

        if status == Status.FAILS:
            self.counterexample = self.counterexample or case
        elif status == Status.UNDEFINED:
            self.undefined = self.undefined or Obstacle(status, case, outcome.problem)
        elif outcome.suspect and not speculative:
            self.suspect = self.suspect or case
        elif outcome.closest:
            self.margins.append((outcome.closest, case))

    def note_obstacle(self, obstacle: Obstacle) -> None:
        self.obstacle = self.obstacle or obstacle

    def closest_call(self) -> tuple[Margin, Case] | None:
        """Return the first case that came about as near to failing as any, since the first are the easiest to read."""
        best = max((margin.score for margin, _ in self.margins), default=0)
        for margin, case in self.margins:
            if margin.score >= best - EQUALLY_CLOSE:
                return margin, case
        return None

    def closest(self, count: int | None = None) -> list[tuple[Margin, Case]]:
        """Return the cases that came nearest to failing, the nearest first."""
        return sorted(self.margins, key=lambda entry: -entry[0].score)[:count]
