"""Re-evaluating the witnesses of a saved report."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.search.witness import replay_witness
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.models import Model
from pacproofs.models.loading import running
from pacproofs.report import Record, Report, Result, Verdict
from pacproofs.support.files import inside, read_text, validate

MAX_CHARACTERS = 50_000_000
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
            data = json.loads(read_text(path, MAX_CHARACTERS))
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not JSON ({error}); save a report with 'pacproofs verify --json'") from None
        return validate(data, Report)


def replay_report(report: Report, models: Mapping[str, Model]) -> Replay:
    return Replay(witnesses=list(_replayed(report, models)))


def _replayed(report: Report, models: Mapping[str, Model]) -> Iterator[Replayed]:
    for claim in (*report.claims, *report.definitions):
        # A flawed claim repeats the witness of its false step.
        repeated = (
            claim.verdict == Verdict.FLAWED and claim.witness and any(s.witness == claim.witness for s in claim.steps)
        )
        for result in claim.steps if repeated else [claim, *claim.steps]:
            if result.witness or result.verdict in (Verdict.REFUTED, Verdict.FLAWED):
                with inside(f"claim '{claim.id}'"):
                    confirmed, reason = _replay(result, models)
                yield Replayed(
                    claim=claim.id,
                    step=None if result is claim else result.id,
                    confirmed=confirmed,
                    reason=reason,
                )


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
        return False, str(error)
    return outcome.status == Status.FAILS, REASONS.get(outcome.status, outcome.problem)
