"""A proof in prose, laid out as it was written. Each step and each abbreviation is typeset from its reading."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, zip_longest

from docutils import nodes

from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.prose import Formula, Piece, Reference, Words, WrittenProof
from pacproofs.claims.prose.written import TAG
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import COMPARISONS, Form, Written, names
from pacproofs.core.kernel.rules import RULES
from pacproofs.errors import InputError
from pacproofs.render.cards.elements import Part, box, joined, label, line, link, maths, plain
from pacproofs.render.cards.markdown import as_maths, markdown_with
from pacproofs.render.cards.statement import ranges
from pacproofs.syntax.latex import RELATIONS, latex
from pacproofs.syntax.reader import read
from pacproofs.syntax.strict import strict

SHORT_SIDE = 34  # characters. A chain with a longer left side has that on a line of its own
# What LaTeX would not set well: a bare word, or a sign such as <=.
PLAIN_SYNTAX = re.compile(
    r"(?<![\\{A-Za-z])(?:[A-Za-z]{3,}|in\b|Pr\b|ln\b)(?![^{}]*\})|[<>=!]=|(?<![\^{])\*| for \w+ in "
)
# Lays out one link: it gets the step and its lines, and puts the check beside them.
Beside = Callable[[Step, Sequence[nodes.Node]], Sequence[nodes.Node]]


@dataclass
class ProseLayout:
    claim: Claim
    proof: WrittenProof
    beside: Beside
    said: set[Written] = field(default_factory=set)  # the conditions that the words have stated so far

    def parts(self) -> Iterator[nodes.Node]:
        shown: set[str] = set()
        for is_display, pieces in groupby(self.proof.pieces, _is_read_display):
            if not is_display:
                yield from self.words([*pieces])
                continue
            for display in pieces:
                assert isinstance(display, Formula)
                shown.update(display.steps)
                yield self.display(display)
        # Words such as "by induction" stand for a step.
        for step in self.claim.steps:
            if step.id not in shown:
                yield box("chain", *self.links([step], ""))

    def words(self, pieces: Sequence[Piece]) -> Iterator[nodes.Node]:
        if parts := markdown_with([piece.text if isinstance(piece, Words) else self.inline(piece) for piece in pieces]):
            yield box("words", *parts)

    def inline(self, piece: Reference | Formula) -> nodes.Element:
        if isinstance(piece, Reference):
            return self.reference(piece)
        scope = self.scope_at(piece.offset)
        if piece.lets:
            return _within_a_line(maths(*self.abbreviation(head, scope)) for head in piece.lets)
        sides = [_read(side, scope) for side in piece.typed.split(":=")]
        if len(sides) == 1 and sides[0]:
            self.said.update(_conjuncts(sides[0]))
        if piece.is_code:
            return nodes.literal("", piece.typed)
        if len(sides) > 2 or None in sides or not PLAIN_SYNTAX.search(piece.typed):
            return as_maths(piece.typed, piece.is_display)
        return _within_a_line([maths(*_defining([side for side in sides if side], scope))])

    def abbreviation(self, head: str, scope: Scope) -> list[str]:
        return _defining([parse(head), parse(self.proof.lets[head])], scope)

    def reference(self, reference: Reference) -> nodes.Element:
        for known in (*self.claim.support, *self.claim.definitions()):
            if known.id == reference.id:
                return nodes.inline("", "", plain("["), link(known.key, known.id), plain("]"), classes=["pac-cited"])
        return link(f"rule {reference.id}", f"[{reference.id}]") if reference.id in RULES else plain(reference.typed)

    def scope_at(self, offset: int) -> Scope:
        """That of the next step, which knows the names that the words before it bring in."""
        later = [step for step in self.claim.steps if step.source and step.source.offset >= offset]
        return (later[0] if later else self.claim.steps[-1] if self.claim.steps else self.claim).statement.scope

    def display(self, display: Formula) -> nodes.Element:
        scope, stop = self.scope_at(display.offset), _punctuation(display.typed)
        steps = [step for name in display.steps for step in self.claim.steps if step.id == name]
        stop += rf"\qquad({display.tag})" if display.tag else ""
        chain = box("chain")
        for head in display.lets:
            ending = stop if head == display.lets[-1] and not steps else ""
            chain += box("words", _displayed(*self.abbreviation(head, scope), ending=ending))
        chain.extend(self.links(steps, stop))
        return chain

    def links(self, steps: Sequence[Step], stop: str) -> Iterator[nodes.Node]:
        """The relations of a chain stand one below another."""
        margin: nodes.Element | None = None  # as wide as what stands before the first relation
        for step, following in zip_longest(steps, steps[1:]):
            left, rest = _sides(step)
            goes_on = following is not None and _continues(following)
            ending = "" if goes_on else stop if following is None else ","
            if margin is not None and left and _continues(step):
                lines = [_displayed(*rest, ending=ending, margin=margin.deepcopy())]
            elif goes_on and left and not _is_short(step):
                margin = _margin(r"\quad")
                lines = [_displayed(*left), _displayed(*rest, margin=margin.deepcopy())]
            else:
                margin = _margin(rf"\hphantom{{{' '.join(left)}}}" if _is_short(step) else r"\quad")
                lines = [_displayed(*left, *rest, ending=ending)]
            yield from self.beside(step, [*lines, *([] if goes_on else self.unsaid_conditions(step))])

    def unsaid_conditions(self, step: Step) -> list[nodes.Element]:
        """Those that the words have not stated, such as the ones that stand in the display itself."""
        given = {name: kind for name, kind in step.table.given.items() if not self.was_said(f"{name} in {kind}")}
        given = {name: kind for name, kind in given.items() if kind not in ("int", "real") or not self.was_named(name)}
        conditions = [part for part in _conjuncts(parse(step.table.when or "True")) if not self.was_said(strict(part))]
        parts: list[Part] = []
        if variables := [*ranges(given, step.statement)]:
            parts += [label("for all"), *joined(variables), " "]
        if conditions:
            parts += [label("if"), *joined(maths(*latex(part, step.statement.scope)) for part in conditions)]
        return [line(*parts, kind="conditions")] if parts else []

    def was_said(self, condition: str) -> bool:
        """The opposite of what was said is what "otherwise" says."""
        match parse(condition):
            case Form("True"):
                return True
            case Form("not", (inner,)) if self.said.issuperset(_conjuncts(inner)):
                return True
            case written:
                return written in self.said

    def was_named(self, name: str) -> bool:
        return any(name in names(condition) for condition in self.said)


def _is_read_display(piece: Piece) -> bool:
    return isinstance(piece, Formula) and piece.is_display and bool(piece.steps or piece.lets)


def _read(typed: str, scope: Scope) -> Written | None:
    """A formula among the words. It may have names that mean nothing in the scope, as a citation's values do."""
    with suppress(InputError):
        return read(typed, scope)
    with suppress(InputError):
        return parse(typed.strip())
    return None


def _defining(sides: Sequence[Written], scope: Scope) -> list[str]:
    """The pieces of the sides, with := between them."""
    first, *others = (latex(side, scope) for side in sides)
    return [*first, *(piece for other in others for piece in ("{}:={}", *other))]


def _conjuncts(written: Written) -> list[Written]:
    if isinstance(written, Form) and written.op == "and":
        return [conjunct for part in written.args for conjunct in _conjuncts(part)]
    return [written]


def _sides(step: Step) -> tuple[list[str], list[str]]:
    """The pieces of its left side, and those from its relation on. If it is no comparison, all are the second."""
    written, scope = parse(step.table.show), step.statement.scope
    pieces = latex(written, scope)
    if isinstance(written, Form) and written.op in COMPARISONS:
        whole, left = "\n".join(pieces), "\n".join(latex(written.args[0], scope))
        rest = whole.removeprefix(left).lstrip("\n")
        if whole.startswith(left) and rest.startswith("{}" + RELATIONS[written.op]):
            return left.split("\n"), rest.split("\n")
    return [], pieces


def _is_short(step: Step) -> bool:
    written = parse(step.table.show)
    return isinstance(written, Form) and bool(written.args) and len(strict(written.args[0])) <= SHORT_SIDE


def _continues(step: Step) -> bool:
    return step.source is not None and step.source.continues


def _punctuation(typed: str) -> str:
    """What a display ends with, as a part of its sentence."""
    ending = re.search(r"(?<![\\.])([.,;])\s*(?:\\end\{\w+\*?\}\s*)?\Z", re.sub(TAG, "", typed))
    return ending[1] if ending else ""


def _margin(filling: str) -> nodes.Element:
    margin = maths(filling)
    margin["classes"].append("pac-margin")
    return margin


def _displayed(*pieces: str, ending: str = "", margin: nodes.Element | None = None) -> nodes.Element:
    *others, last = pieces
    return line(*([] if margin is None else [margin]), maths(*others, last + ending), kind="link")


def _within_a_line(formulas: Iterable[Part]) -> nodes.Element:
    return nodes.inline("", "", *(part if isinstance(part, nodes.Node) else plain(part) for part in joined(formulas)))
