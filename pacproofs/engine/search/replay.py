"""Re-evaluating the witnesses of a saved report."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.evaluate.witness import replay_witness
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.models import Model
from pacproofs.models.loading import running
from pacproofs.report import ClaimResult, Record, Report, Result, Verdict
from pacproofs.support.files import inside, read_text, validate

LONGEST_REPORT = 50_000_000  # characters
REASONS = {
    Status.FAILS: "the statement is false on it",
    Status.HOLDS: "the statement is true on it",
    Status.VACUOUS: "it does not meet the premises",
}


class Replayed(Record):
    claim: str
    step: str | None
    confirmed: bool
    reason: str


class Replay(Record):
    format: Literal[1] = 1
    witnesses: list[Replayed]

    @property
    def ok(self) -> bool:
        return all(witness.confirmed for witness in self.witnesses)


def read_report(path: Path) -> Report:
    with inside(str(path)):
        try:
            data = json.loads(read_text(path, LONGEST_REPORT))
        except (ValueError, RecursionError) as error:
            cure = "save a report with 'pacproofs verify --json'"
            raise InputError(f"this is not JSON ({error})", cure, code="not-json") from None
        return validate(data, Report)


def replay_report(report: Report, models: Mapping[str, Model]) -> Replay:
    witnesses = []
    for claim in (*report.claims, *report.definitions):
        for result in _to_replay(claim):
            with inside(f"claim '{claim.id}'"):
                confirmed, reason = _replay(result, models)
            step = None if result is claim else result.id
            witnesses.append(Replayed(claim=claim.id, step=step, confirmed=confirmed, reason=reason))
    return Replay(witnesses=witnesses)


def _to_replay(claim: ClaimResult) -> list[Result]:
    """The claim and those of its steps that have a witness, or should have one."""
    results: list[Result] = [claim, *claim.steps]
    if claim.verdict == Verdict.FLAWED and claim.witness and claim.witness in [step.witness for step in claim.steps]:
        results = claim.steps  # a flawed claim repeats the witness of its false step
    return [result for result in results if result.witness or result.verdict in (Verdict.REFUTED, Verdict.FLAWED)]


def _replay(result: Result, models: Mapping[str, Model]) -> tuple[bool, str]:
    if result.witness is None:
        return False, "the witness is missing"
    wording = result.witness.statement
    own = {wording.concept_class.id: read_class(wording.concept_class)} if wording.concept_class else {}
    statement = read_statement(wording, {**models, **own})
    try:
        with running(statement.model):
            outcome = replay_witness(statement, result.witness)
    except InputError as error:
        return False, error.diagnostic.cause
    return outcome.status == Status.FAILS, REASONS.get(outcome.status, outcome.problem)
