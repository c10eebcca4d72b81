"""What evaluation alone says of one statement: `checked`, `tested`, `undecided` or `refuted`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import partial

from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.explain import closest_text, values_text
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.search.enumeration import enumerate_cases
from pacproofs.engine.search.evidence import Evidence
from pacproofs.engine.search.hunt import Search
from pacproofs.engine.search.members import missing_target, with_world
from pacproofs.engine.search.order import check_order
from pacproofs.engine.search.reach import reach_text, telling
from pacproofs.engine.search.shrink import Shrinker
from pacproofs.engine.search.stages import QUICK, THOROUGH, Effort, run
from pacproofs.engine.search.witness import make_witness
from pacproofs.engine.statement import Statement
from pacproofs.errors import Diagnostic
from pacproofs.report import Result, Verdict, Witness

FEW_CASES = 10


class Backing(Enum):
    """What else speaks for the statement. The more there is, the less the evaluation must show."""

    NOTHING = auto()  # so enough cases must be decided
    THEOREM = auto()  # so it is enough that some case meets the premises
    CITATION = auto()  # so even that is waived, where no case can be evaluated
    PROOF_OF_A_STEP = auto()  # so no case is needed: the premises that must be met are its claim's


@dataclass(frozen=True)
class Evaluation:
    verdict: Verdict
    reason: str
    cases: int = 0  # how many met the premises and were evaluated exactly
    closest: str | None = None  # the case that came nearest to failing
    witness: Witness | None = None
    doubt: Diagnostic | None = None  # why it is undecided
    is_exhaustive: bool = False  # whether every case that the premises allow was evaluated
    cases_that_met_the_premises: Callable[[], list[Case]] = list  # a few, if it is backed by a theorem

    def as_result(self, name: str) -> Result:
        return Result(
            id=name,
            verdict=self.verdict,
            reason=self.reason,
            cases=self.cases,
            closest=self.closest,
            witness=self.witness,
        )


def examine(
    statement: Statement,
    effort: Effort = THOROUGH,
    backing: Backing = Backing.NOTHING,
    scope: Mapping[str, int] | None = None,
    guesses: Iterable[Mapping[str, Fraction]] = (),
    counterexample: Case | None = None,
) -> Evaluation:
    """Search for a case on which the statement fails. A `counterexample` that is known serves if no other is found."""
    if statement.model and (reason := missing_target(statement.model)):
        return _undecided(Diagnostic("empty-class", reason, ""))
    judge, evidence = Judge(statement), Evidence()
    search = Search(judge, evidence, scope)
    if effort.far:
        enumerate_cases(judge, {k: v for k, v in (scope or {}).items() if k in statement.numbers}, evidence)
    run(search, effort, guesses)

    if counterexample := evidence.counterexample or counterexample:
        witness = make_witness(judge, Shrinker(search).shrink(counterexample))
        return Evaluation(Verdict.REFUTED, witness.explanation[-1], witness=witness)
    cases = evidence.counts[Status.HOLDS]
    if doubt := _doubt(search, backing):
        return _undecided(doubt, cases)
    for _, case in evidence.best(2):
        check_order(judge, case, trials=6)
    for case in (held := telling(search))[:: 1 + len(held) // 6]:
        check_order(judge, case, trials=2, longest=2000)

    if evidence.scope:
        reason = f"{_count(evidence.enumerated)}: {evidence.scope}"
        evaluation = Evaluation(Verdict.CHECKED, reason, evidence.enumerated, is_exhaustive=not scope)
    else:
        reason = f"no counterexample in {_count(cases)} that met the premises{reach_text(search)}"
        evaluation = Evaluation(Verdict.TESTED, reason, cases)
    if closest := evidence.closest_call():
        evaluation = replace(evaluation, closest=closest_text(*closest))
    if backing is Backing.THEOREM:
        evaluation = replace(evaluation, cases_that_met_the_premises=partial(_meeting, search))
    return evaluation


def _meeting(search: Search) -> list[Case]:
    smallest = sorted(search.evidence.meeting, key=lambda case: case.family is not None)[:FEW_CASES]
    return [*filter(None, (with_world(search.judge, case) for case in smallest))]


def find_counterexample(statement: Statement) -> Case | None:
    """Run a quick search, to skip the proof of a statement that is plainly false."""
    evidence = Evidence()
    run(Search(Judge(statement), evidence), replace(QUICK, grid=THOROUGH.grid))
    return evidence.counterexample


def _undecided(doubt: Diagnostic, cases: int = 0) -> Evaluation:
    return Evaluation(Verdict.UNDECIDED, str(doubt), cases, doubt=doubt)


def _count(cases: int) -> str:
    return "1 case" if cases == 1 else f"{cases:,} cases"


def _doubt(search: Search, backing: Backing) -> Diagnostic | None:
    """Why a search that found no counterexample still does not pass the statement."""
    evidence = search.evidence
    if evidence.hole:
        case, problem = evidence.hole
        place = f" at {values_text(case)}" if case.values else ""
        cause = f"the statement has no value{place}, where {problem}"
        return Diagnostic("no-value", cause, "add a premise that rules this out", {"place": place, "problem": problem})
    if evidence.suspect and backing is Backing.NOTHING:
        cause = f"the conclusion is false at {values_text(evidence.suspect)}, where a premise is too close to call"
        return Diagnostic("premise-too-close", cause, "")
    if not evidence.meeting and backing is not Backing.PROOF_OF_A_STEP:
        return _why_no_case_met_the_premises(evidence, backing)
    return _too_few_cases(search) if backing is Backing.NOTHING else None


def _why_no_case_met_the_premises(evidence: Evidence, backing: Backing) -> Diagnostic | None:
    if not evidence.premises_guessed and not evidence.problem:
        return Diagnostic("premises-not-met", "no case met the premises, which may contradict each other", "")
    if backing is Backing.CITATION:
        return None
    if evidence.premises_guessed:
        cause = "no case was shown to meet the premises, which speak of all of an infinite collection"
        return Diagnostic("premises-not-met", cause, "")
    return Diagnostic("out-of-reach", f"no case could be evaluated: {evidence.problem}", "")


def _too_few_cases(search: Search) -> Diagnostic | None:
    evidence = search.evidence
    decided, ties = evidence.counts[Status.HOLDS], evidence.counts[Status.TOO_CLOSE]
    if decided == 0 or 3 * ties > decided:
        return Diagnostic("too-few-cases", f"too few cases could be decided: {evidence.problem}", "")
    skipped, informative = evidence.counts[Status.TOO_LARGE], len(telling(search))
    most_skipped = informative if informative < FEW_CASES else 4 * informative
    if not evidence.scope and skipped > most_skipped:
        tried = f"{_count(informative)} that could have failed, against {skipped:,} out of reach"
        return Diagnostic("too-few-cases", f"too little was evaluated: {tried}", "")
    return None
