"""What evaluation alone says of one statement: `checked`, `tested`, `undecided` or `refuted`."""

from dataclasses import replace
from enum import Enum, auto
from functools import partial

from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.evaluate.explain import closest_text, values_text
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.evaluate.order import check_order
from pacproofs.engine.evaluate.witness import make_witness
from pacproofs.engine.search.cases import Guesses
from pacproofs.engine.search.coverage import (
    coverage,
    coverage_text,
    enumeration_text,
    has_one_case,
    informative_cases,
    stuck_size,
)
from pacproofs.engine.search.effort import FULL, QUICK, SearchEffort
from pacproofs.engine.search.evidence import Evidence
from pacproofs.engine.search.members import cases_meeting_premises, missing_target
from pacproofs.engine.search.passes import run_search
from pacproofs.engine.search.shrink import shrink
from pacproofs.engine.search.state import Search
from pacproofs.engine.statement import Statement
from pacproofs.errors import Diagnostic
from pacproofs.models.scene import Sizes
from pacproofs.report import Verdict, Witness

FEW_CASES = 10
CLOSEST_CASES, OTHER_CASES = 2, 5  # of the telling ones


class Backing(Enum):
    """What else speaks for the statement. The more there is, the less the evaluation must show."""

    NOTHING = auto()  # so enough cases must be decided
    THEOREM = auto()  # so it is enough that some case meets the premises
    CITATION = auto()  # so even that is waived, where no case can be evaluated
    PROOF_OF_A_STEP = auto()  # so no case is needed: the premises that must be met are its claim's


def examine(
    statement: Statement,
    effort: SearchEffort = FULL,
    backing: Backing = Backing.NOTHING,
    scope: Sizes | None = None,
    guesses: Guesses = (),
    counterexample: Case | None = None,
) -> Evaluation:
    """Search for a case on which the statement fails. A `counterexample` that is known serves if no other is found."""
    if statement.model and (doubt := missing_target(statement.model)):
        return _undecided(doubt)
    if effort.thorough and (witness := _witness_at_the_target(statement, effort, scope)):
        return Evaluation.of(witness)
    search = run_search(statement, effort, scope, guesses)
    evidence = search.evidence

    if counterexample := evidence.counterexample or counterexample:
        return Evaluation.of(make_witness(search.judge, shrink(search, counterexample)))
    cases = evidence.counts[Status.HOLDS]
    if doubt := _doubt(search, backing):
        return _undecided(doubt, cases)
    _check_order(search)

    if enumeration := evidence.enumeration:
        reason = f"{_count(enumeration.cases)}: {enumeration_text(statement, enumeration)}"
        evaluation = Evaluation(Verdict.CHECKED, reason, enumeration.cases, is_exhaustive=enumeration.is_exhaustive)
    else:
        reason = f"no counterexample in {_count(cases)} that met the premises{coverage_text(coverage(search))}"
        evaluation = Evaluation(Verdict.TESTED, reason, cases)
    if closest := evidence.closest_call():
        evaluation = replace(evaluation, closest=closest_text(*closest))
    if backing is Backing.THEOREM:
        evaluation = replace(evaluation, cases_that_met_the_premises=partial(cases_meeting_premises, search))
    return replace(evaluation, telling_cases=_telling_cases(search))


def _witness_at_the_target(statement: Statement, effort: SearchEffort, scope: Sizes | None) -> Witness | None:
    judge = Judge(statement)
    search = run_search(judge.at_the_target.statement, effort, scope) if judge.at_the_target else None
    if search and search.evidence.counterexample:
        return make_witness(judge, shrink(search, search.evidence.counterexample))
    return None


def _telling_cases(search: Search) -> tuple[Case, ...]:
    closest = [case for _, case in search.evidence.closest(CLOSEST_CASES)]
    others = [case for case in reversed(search.evidence.true_cases) if case not in closest]
    written_out = [case for case in others if case.family is None]  # on which any formula can be evaluated
    in_closed_form = [case for case in others if case.family]
    return (*closest, *written_out[:: 1 + len(written_out) // OTHER_CASES], *in_closed_form[:1])


def find_counterexample(statement: Statement) -> Case | None:
    """Run a quick search, to skip the proof of a statement that is plainly false."""
    return run_search(statement, QUICK).evidence.counterexample


def _check_order(search: Search) -> None:
    """Check the learner on the closest calls of a search that found nothing, and on a few cases from all over it."""
    for _, case in search.evidence.closest(2):
        check_order(search.judge, case, trials=6)
    cases = informative_cases(search)
    stride = 1 + len(cases) // 6
    for case in cases[::stride]:
        check_order(search.judge, case, trials=2, longest=2000)


def _undecided(doubt: Diagnostic, cases: int = 0) -> Evaluation:
    return Evaluation(Verdict.UNDECIDED, str(doubt), cases, doubt=doubt)


def _count(cases: int) -> str:
    return "1 case" if cases == 1 else f"{cases:,} cases"


def _doubt(search: Search, backing: Backing) -> Diagnostic | None:
    """Say why a search that found no counterexample still does not pass the statement."""
    evidence = search.evidence
    if evidence.undefined:
        case, problem = evidence.undefined.case, evidence.undefined.message
        place = f" at {values_text(case)}" if case.values else ""
        cause = f"the statement has no value{place}, where {problem}"
        return Diagnostic("no-value", cause, "add a premise that rules this out", {"place": place, "problem": problem})
    if evidence.suspect and backing is Backing.NOTHING:
        cause = f"the conclusion is false at {values_text(evidence.suspect)}, where a premise is too close to call"
        return Diagnostic("premise-too-close", cause, "write the premise so that it is plainly true or false there")
    if not evidence.meeting and backing is not Backing.PROOF_OF_A_STEP:
        return _why_no_case_met_the_premises(evidence, backing)
    return _too_few_cases(search) if backing is Backing.NOTHING else None


def _why_no_case_met_the_premises(evidence: Evidence, backing: Backing) -> Diagnostic | None:
    if evidence.premises_guessed:
        cause = "no case was shown to meet the premises, which speak of all of an infinite collection"
        doubt = Diagnostic("premises-not-met", cause, "state them of a finite one, or of the atoms")
    elif evidence.obstacle:
        cause = f"no case could be evaluated: {evidence.obstacle.message}"
        doubt = Diagnostic("out-of-reach", cause, "let the premises allow a small case")
    else:
        cause = "no case met the premises, which may contradict each other"
        return Diagnostic("premises-not-met", cause, "correct them, or let them allow simple values")
    return None if backing is Backing.CITATION else doubt


def _too_few_cases(search: Search) -> Diagnostic | None:
    evidence = search.evidence
    decided, ties = evidence.counts[Status.HOLDS], evidence.counts[Status.TOO_CLOSE]
    if decided == 0 or 3 * ties > decided:
        cause = "too few cases could be decided"
        if evidence.obstacle:
            cause += f": {evidence.obstacle.message}"
        return Diagnostic("too-few-cases", cause, "prove it in steps")
    skipped, informative = evidence.counts[Status.TOO_LARGE], len(informative_cases(search))
    most_skipped = informative if informative < FEW_CASES else 4 * informative
    if not evidence.enumeration and skipped > most_skipped:
        tried = f"{_count(informative)} that could have failed, against {skipped:,} out of reach"
        cure = "prove it in steps, or let the premises allow smaller cases"
        return Diagnostic("too-few-cases", f"too little was evaluated: {tried}", cure)
    return None if evidence.enumeration else _too_narrow(search)


def _too_narrow(search: Search) -> Diagnostic | None:
    """So little was seen that a false statement could well have passed."""
    times_met = search.evidence.times_met
    if times_met < FEW_CASES and not has_one_case(search):
        cause = f"the premises were met in only {_count(times_met)}"
        return Diagnostic("too-few-cases", cause, "prove it in steps, or let the premises allow simple values")
    if stuck := stuck_size(search):
        cause = "the search never got past {} = {}, though the premises allow more".format(*stuck)
        return Diagnostic("too-few-cases", cause, "prove it in steps")
    return None
