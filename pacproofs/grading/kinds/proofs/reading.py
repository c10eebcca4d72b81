"""A student's proof as steps, whether it was written in prose or as tables, and how to point at each of them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pacproofs.claims.claim import Claim, Sources, Step, with_proof
from pacproofs.claims.readings import as_read
from pacproofs.errors import InputError
from pacproofs.grading.intake.texts import Text
from pacproofs.grading.kinds.proofs.sketch import Sketch
from pacproofs.grading.kinds.typed import LONGEST_READING
from pacproofs.syntax.vocabulary import Vocabulary


@dataclass(frozen=True)
class Reading:
    claim: Claim  # the instructor's statement, with the steps that can be read
    slips: Sequence[InputError]  # what is wrong with the others, each with its place in the student's file
    sketch: Sketch
    readings: Sequence[str]  # how the formulas were read
    words: frozenset[str]  # all that the formulas use, as typed and as read
    lines: Mapping[str, int] = field(default_factory=dict)  # of each step in prose, by its id

    def name(self, step: Step) -> str:
        """What to call a step, at the start of a sentence."""
        if step.source is None:
            return f"Step '{step.id}'"
        if step.source.is_closing:
            return f"Line {self.lines[step.id]}: the claim"
        return f"Line {self.lines[step.id]}: `{_shortened(step.source.typed)}`"

    def by_lines(self, message: str) -> str:
        """The steps of a proof in prose have numbers, which its author never sees."""
        if not self.lines:
            return message
        return re.sub(r"(?:step |')(\d+)'?", lambda match: f"line {self.lines.get(match[1], match[1])}", message)

    @property
    def may_write_e_for_eps(self) -> bool:
        """Whether the proof has a plain e, and never mentions the claim's eps."""
        vocabulary = Vocabulary(self.claim.statement.scope)
        eps = vocabulary.known("eps")
        return eps is not None and eps not in self.words and "e" in self.words and not vocabulary.known("e")


def read_prose(typed: Text, claim: Claim, sources: Sources) -> Reading:
    claim = with_proof(claim, typed.text, sources)
    assert claim.written is not None
    slips = [_on_its_line(slip, typed) for slip in claim.written.slips]
    lines = {step.id: typed.line(step.source.line) for step in claim.steps if step.source}
    sources_of_steps = [(step, step.source) for step in claim.steps if step.source]
    displayed = [(step, source) for step, source in sources_of_steps if not source.is_closing]
    displayed.sort(key=lambda pair: pair[1].offset)
    readings = [f"{head} was read as {_shortened(body)}." for head, body in claim.written.lets.items()]
    readings += [f"Line {lines[step.id]} was read as {_shortened(as_read(step))}." for step, _ in displayed]
    formulas = " ".join(f"{source.typed} {step.table.show}" for step, source in displayed)
    words = frozenset(re.findall(r"[A-Za-z_]+", formulas))
    return Reading(claim, slips, Sketch.of_prose(claim.written), readings, words, lines)


def _on_its_line(slip: InputError, typed: Text) -> InputError:
    diagnostic = slip.diagnostic
    line = typed.line(typed.text.count("\n", 0, diagnostic.place.offset) + 1)
    return InputError(f"Line {line} cannot be read: {diagnostic.cause}", diagnostic.cure, code=diagnostic.code)


def _shortened(formula: str) -> str:
    formula = " ".join(formula.split())
    return formula if len(formula) <= LONGEST_READING else f"{formula[:LONGEST_READING]}..."
