"""Where each step of a proof in prose stands, and how it was read. No saved result holds that, as a line may move."""

from collections.abc import Sequence

from pacproofs.claims.claim import Claim, Step
from pacproofs.report import ClaimResult, Report, Result


def as_declared(name: str, kind: str) -> str:
    return f"{name}: {kind}" if kind in ("int", "real", "set") else f"{name} in {kind}"


def as_read(step: Step) -> str:
    """Its formula in the strict syntax, after its own variables and its condition."""
    table = step.table
    parts = [f"for {as_declared(name, kind)}" for name, kind in table.given.items()]
    parts += [f"when {table.when}"] if table.when else []
    return " ".join(", ".join([*parts, table.show]).split())


def unsaid_gap(result: Result) -> str | None:
    """What the prover lacked, unless the reason says that already."""
    return result.gap if result.gap and result.gap not in result.reason else None


def with_readings(report: Report, claims: Sequence[Claim]) -> Report:
    """`claims` are those that the report is on."""
    theorems = [claim for claim in claims if not claim.is_definition]
    results = [_with_readings(result, claim) for result, claim in zip(report.claims, theorems, strict=True)]
    return report.model_copy(update={"claims": results})


def _with_readings(result: ClaimResult, claim: Claim) -> ClaimResult:
    if not claim.table.proof:
        return result
    steps = [
        outcome.model_copy(update={"line": claim.line(step), "read_as": as_read(step)})
        for step, outcome in zip(claim.steps, result.steps, strict=True)
    ]
    return result.model_copy(update={"steps": steps, "line": claim.line()})
