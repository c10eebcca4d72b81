"""The verdict on one statement, from the cases that it was evaluated on."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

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
from pacproofs.engine.search.stages import GLIMPSE, PORTABLE, QUICK, THOROUGH, run
from pacproofs.engine.search.witness import make_witness
from pacproofs.engine.statement import Statement
from pacproofs.report import Result, Verdict

FEW_CASES = 10


def examine(
    name: str,
    statement: Statement,
    *,
    scope: Mapping[str, int] | None = None,
    guesses: Iterable[Mapping[str, Fraction]] = (),
    derived: bool = False,
    may_be_out_of_reach: bool = False,
    quick: bool = False,
    portable: bool = False,
    may_be_vacuous: bool = False,
    meeting: list[Case] | None = None,
) -> Result:
    """Evaluation alone gives `checked`, `tested`, `undecided` or `refuted`.

    If the statement is `derived` from others, it is enough that some case meets its premises. If it
    `may_be_out_of_reach`, as a cited theorem may, even that is waived where no case can be evaluated.
    A proved step `may_be_vacuous`: the premises that must be met are its claim's.
    `meeting` gets some of the cases that met the premises.
    """
    if statement.model and (reason := missing_target(statement.model)):
        return Result(id=name, verdict=Verdict.UNDECIDED, reason=reason)
    judge, evidence = Judge(statement), Evidence()
    search = Search(judge, evidence, scope)
    if not quick:
        enumerate_cases(judge, {k: v for k, v in (scope or {}).items() if k in statement.numbers}, evidence)
    run(search, GLIMPSE if may_be_vacuous else QUICK if quick else PORTABLE if portable else THOROUGH, guesses)
    if evidence.counterexample:
        witness = make_witness(judge, Shrinker(search).shrink(evidence.counterexample))
        return Result(id=name, verdict=Verdict.REFUTED, reason=witness.explanation[-1], witness=witness)
    if meeting is not None:
        smallest = sorted(evidence.meeting, key=lambda case: case.family is not None)[:FEW_CASES]
        meeting += filter(None, (with_world(judge, case) for case in smallest))
    cases = evidence.counts[Status.HOLDS]
    closest = closest_text(*call) if (call := evidence.closest_call()) else None
    if doubt := _doubt(search, derived, may_be_out_of_reach, may_be_vacuous):
        return Result(id=name, verdict=Verdict.UNDECIDED, reason=doubt, cases=cases)
    for _, case in evidence.best(2):
        check_order(judge, case, trials=6)
    for case in (held := telling(search))[:: 1 + len(held) // 6]:
        check_order(judge, case, trials=2, longest=2000)
    if evidence.scope:
        reason = f"{_count(evidence.enumerated)}: {evidence.scope}"
        return Result(id=name, verdict=Verdict.CHECKED, reason=reason, cases=evidence.enumerated, closest=closest)
    reason = f"no counterexample in {_count(cases)} that met the premises{reach_text(search)}"
    return Result(id=name, verdict=Verdict.TESTED, reason=reason, cases=cases, closest=closest)


def has_counterexample(statement: Statement) -> bool:
    """A glance, which gives no witness and so no verdict."""
    evidence = Evidence()
    run(Search(Judge(statement), evidence), replace(QUICK, grid=THOROUGH.grid))
    return evidence.counterexample is not None


def _count(cases: int) -> str:
    return f"{cases:,} case{'s' * (cases != 1)}"


def _doubt(search: Search, derived: bool, may_be_out_of_reach: bool, may_be_vacuous: bool) -> str | None:
    evidence = search.evidence
    decided, ties = evidence.counts[Status.HOLDS], evidence.counts[Status.TOO_CLOSE]
    if evidence.hole:
        case, problem = evidence.hole
        place = f" at {values_text(case)}" if case.values else ""
        return f"the statement has no value{place}, where {problem}; add a premise that rules this out"
    if evidence.suspect and not derived:
        return f"the conclusion is false at {values_text(evidence.suspect)}, where a premise is too close to call"
    if not evidence.meeting and not may_be_vacuous:
        if evidence.premises_guessed:
            return (
                None
                if may_be_out_of_reach
                else "no case was shown to meet the premises, which speak of all of an infinite collection"
            )
        if evidence.problem:
            return None if may_be_out_of_reach else f"no case could be evaluated: {evidence.problem}"
        return "no case met the premises, which may contradict each other"
    if not derived and (not decided or 3 * ties > decided):
        return f"too few cases could be decided: {evidence.problem}"
    skipped, told = evidence.counts[Status.TOO_LARGE], len(telling(search))
    if not derived and not evidence.scope and skipped > told * (1 if told < FEW_CASES else 4):
        return f"too little was evaluated: {_count(told)} that could have failed, against {skipped:,} out of reach"
    return None
