"""A report as the terminal shows it."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.readings import as_read, unsaid_gap
from pacproofs.claims.runner import with_support
from pacproofs.report import ClaimResult, Report, Result, Verdict

UNREAD = "some mathematics in the words before it was not read; state a condition with 'Suppose' or 'Fix ... with'"
COLOURS = {
    Verdict.PROVED: "bold green",
    Verdict.CONDITIONAL: "green",
    Verdict.CHECKED: "green",
    Verdict.TESTED: "cyan",
    Verdict.ASSUMED: "blue",
    Verdict.UNDECIDED: "yellow",
    Verdict.FLAWED: "magenta",
    Verdict.REFUTED: "bold red",
}


def print_report(
    report: Report, claims: Sequence[Claim], results: Mapping[Claim, ClaimResult], command_for_steps: str | None
) -> None:
    """Print the claims in full, and then a table. With a command that shows the steps, print only the surprises."""
    out = _console()
    for claim in dict.fromkeys([*claims, *with_support(claims), *results]):
        was_named = command_for_steps is None and claim in claims and not claim.is_definition
        is_surprise = not results[claim].as_expected and (claim in claims or claim.is_definition)
        if was_named or is_surprise:
            _Detail(out, claim, results[claim]).print()
    _summary(out, report, command_for_steps)


def _console() -> Console:
    """Users' text is never read as markup, and output to a file is not squeezed."""
    out = Console(markup=False, emoji=False, highlight=False)
    if not out.is_terminal and "COLUMNS" not in os.environ:
        out.width = 140
    return out


def _expectation(result: Result) -> str:
    """What to say after a verdict of the one that was expected. Nothing, if a claim passed as it should."""
    if not isinstance(result, ClaimResult) or result.expect is None:
        return ""
    if not result.as_expected:
        return f", but expected {result.expect}"
    return "" if result.expect.passes else ", as expected"


def _verdict(result: Result) -> Text:
    return Text(result.verdict, COLOURS[result.verdict]).append(_expectation(result), "not bold default")


def _tally(results: Iterable[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def _summary(out: Console, report: Report, command_for_steps: str | None) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in ("Claim", "Verdict", "Steps"):
        table.add_column(heading, overflow="fold", no_wrap=heading == "Claim")
    for claim in report.claims:
        table.add_row(claim.id, _verdict(claim), _tally(claim.steps))
    out.print(table)
    count = "1 claim" if len(report.claims) == 1 else f"{len(report.claims)} claims"
    surprises = sum(not claim.as_expected for claim in (*report.claims, *report.definitions))
    outcome = f"{surprises} not as expected." if surprises else "All as expected."
    out.print(f"\n{count}: {_tally(report.claims)}. {outcome}")
    if report.definitions:
        out.print(f"Definitions, evaluated against the models: {_tally(report.definitions)}.")
    if report.solver != "z3" and any(claim.verdict.is_derived for claim in report.claims):
        out.print(f"All that is proved here was confirmed by {report.solver}.")
    if command_for_steps:
        out.print(f"For the steps of one claim, run: {command_for_steps}")
    unproved = sum(claim.verdict != Verdict.PROVED for claim in report.claims)
    out.print(f"{unproved} of {count} not proved.")


@dataclass(frozen=True)
class _Detail:
    """One claim in full: its statement, its verdict, and each step with its own."""

    out: Console
    claim: Claim
    result: ClaimResult

    def print(self) -> None:
        table = self.claim.table
        self.say(0, Text(f"{table.id}: {table.title}" if table.title else table.id, "bold"))
        if table.assume:
            self.say(2, f"if   {_one_line(', '.join(table.assume))}")
        self.say(2, f"{'then' if table.assume else 'show'} {_one_line(table.show or table.in_words or '')}")
        self.evidence(2, self.result)
        if table.corrected_by:
            self.say(2, f"corrected by: {table.corrected_by}")
        lets = self.claim.written.lets if self.claim.written else {}
        for number, (head, body) in enumerate(lets.items()):
            if number == 0:
                self.out.print()
            self.say(2, _one_line(f"let  {head} := {body}"))
        for number, (step, result) in enumerate(zip(self.claim.steps, self.result.steps, strict=True), 1):
            name = f"line {self.claim.line(step)}" if step.source else step.id
            self.out.print()
            self.say(2, Text.assemble((f"{number}. {name}", "bold"), f": {as_read(step)}"))
            self.evidence(5, result, step)
        self.out.print()

    def say(self, indent: int, line: str | Text) -> None:
        text = Text(line) if isinstance(line, str) else line
        for part in text.wrap(self.out, max(20, self.out.width - indent)):
            part.rstrip()
            self.out.print(Text(" " * indent) + part)

    def evidence(self, indent: int, result: Result, step: Step | None = None) -> None:
        if result.verdict == Verdict.REFUTED and result.witness:
            comma = "," if _expectation(result) else ""
            self.say(indent, Text.assemble(_verdict(result), f"{comma} by this witness:"))
            for line in result.witness.explanation:
                self.say(indent + 2, line)
        else:
            self.say(indent, Text.assemble(_verdict(result), f": {result.reason}"))
            if gap := unsaid_gap(result):
                self.say(indent, f"not derived: {gap}")
            self.support(indent, result, is_step=step is not None)
        if result.witness and step and step.source and step.source.follows_unread_mathematics:
            self.say(indent, UNREAD)
        if result.needs_correcting and not self.claim.is_built_in and (number := self.claim.line(step)):
            self.say(indent, f"see line {number} of {self.claim.place}")

    def support(self, indent: int, result: Result, *, is_step: bool) -> None:
        """What the verdict rests on. The claim lists all that its steps used, so a step lists only what it cites."""
        lists = {"cites": result.cites}
        if not is_step:
            lists |= {"rules": result.rules, "definitions": result.definitions, "facts": result.facts}
        for label, names in lists.items():
            if names:
                self.say(indent, f"{label}: {'; '.join(names)}")
        if result.closest and not (is_step and result.verdict == Verdict.PROVED):
            self.say(indent, f"closest call: {result.closest}")


def _one_line(text: str) -> str:
    return " ".join(text.split())
