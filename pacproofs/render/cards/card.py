"""A claim and its result, laid out: the mathematics on the left, and the check of it on the right."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from docutils import nodes

from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.readings import as_read, unsaid_gap
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.kernel.rules import RULES
from pacproofs.render.cards import glossary
from pacproofs.render.cards.elements import (
    Backlinks,
    Part,
    badge,
    box,
    folded,
    joined,
    label,
    line,
    link,
    maths,
    plain,
    raw,
    sentence,
    unsearched,
)
from pacproofs.render.cards.markdown import markdown, phrase
from pacproofs.render.cards.prose import ProseLayout
from pacproofs.render.cards.statement import claim_lines, formulas, let_lines, stated_lets, step_lines
from pacproofs.render.cards.witness import witness_box
from pacproofs.report import ClaimResult, Result, Verdict, weakest
from pacproofs.support.markup import tag
from pacproofs.syntax.latex import latex


@dataclass(frozen=True)
class Card:
    claim: Claim
    result: ClaimResult
    anchor: str = ""  # the anchors of its steps begin with this
    shows_lines: bool = False  # whether the reader has its text in a box, so that a false step can point into it

    def whole(self, *, titled: bool = True, editor: Sequence[nodes.Node] = ()) -> nodes.Element:
        claim = self.claim
        card = box("claim", self.title()) if titled else box("claim")
        card.extend([self.source(), *self.plain(), self.headline(), *self.witness(self.result, claim)])
        card.extend([*markdown(claim.table.sketch), *self.symbols()])
        if claim.steps or claim.written:
            card += line("Proof", kind="heading")
            card += box("lets", *let_lines(claim, claim.statement.scope.lets.keys() - stated_lets(claim), "Let"))
        if claim.written:
            card += box("prose", *ProseLayout(claim, claim.written, self.link_row).parts())
        elif claim.steps:
            card += box("row columns", box("left", line("Sketch")), box("right", line("Check")))
            for step, result in zip(claim.steps, self.result.steps, strict=True):
                card.extend([self.step(step, result), *self.witness(result, step)])
        card.extend([*editor, Backlinks(key=claim.key)])
        return card

    def brief(self) -> nodes.Element:
        card = box("claim brief", self.title(linked=True), *self.plain(), self.headline(brief=True))
        sketch = markdown(self.claim.table.sketch)
        if sketch and self.claim.table.plain:
            card += folded("The idea", *sketch)
        else:
            card.extend(sketch)  # with no plain sentence, the sketch is all that explains the claim
        card.extend(folded("The witness", part) for part in self.witness(self.result, self.claim))
        card.extend(self.symbols(brief=True))
        return card

    def definition(self, on_each_model: Iterable["Card"]) -> nodes.Element:
        right = box("right")
        for card in on_each_model:
            right += line(label("Model"), plain(card.claim.table.model or "", "pac-id"))
            right.extend([*card.verdict(card.result), *card.to_line(card.result)])
        row = box("row statement", box("left", *claim_lines(self.claim)), unsearched(right))
        sketch = markdown(self.claim.table.sketch)
        return box("claim", self.title(), self.source(), row, *sketch, *self.symbols(), Backlinks(key=self.claim.key))

    def erratum(self, corrected: "Card") -> nodes.Element:
        printed, fixed = self.result.verdict, corrected.result.verdict
        outcome = {Verdict.REFUTED: ", it is false", Verdict.FLAWED: ", a step of its proof is false"}.get(printed, "")
        card = box("claim", self.title(linked=True), self.source(), *self.plain(), *markdown(self.claim.table.sketch))
        card += box("panel", line(f"As printed{outcome} ", badge(printed), kind="subheading"), *claim_lines(self.claim))
        card.extend([*glossary.setting(self.claim.statement), *self.witness(self.result, self.claim)])
        for step, result in zip(self.claim.steps, self.result.steps, strict=True):
            card.extend(self.witness(result, step))
        heading = line("Corrected: ", corrected.name(), " ", badge(fixed), kind="subheading")
        card += box("panel", heading, *claim_lines(corrected.claim))
        return card

    def rules(self) -> list[str]:
        """Those that its own steps were proved by. A result that cites a claim lists that claim's rules as well."""
        rules = []
        for result in (self.result, *self.result.steps):
            rules += [result.rule or "", *([] if result.cites else result.rules)]
        return [rule for rule in dict.fromkeys(rules) if rule in RULES]

    def definitions(self) -> list[Claim]:
        """Those of its model that it rests on."""
        used = {name for result in (self.result, *self.result.steps) for name in result.definitions}
        return [definition for definition in self.claim.definitions() if definition.id in used] if used else []

    def name(self) -> nodes.Element:
        return link(self.claim.key, self.claim.table.title or self.claim.id)

    def title(self, *, linked: bool = False) -> nodes.Element:
        return line(self.name() if linked else self.claim.table.title or self.claim.id, kind="title")

    def source(self) -> nodes.Element:
        table = self.claim.table
        source = [f" · {table.source}"] if table.source else []
        return line(plain(table.id, "pac-id"), *source, kind="source")

    def plain(self) -> list[nodes.Element]:
        return [line(*phrase(self.claim.table.plain), kind="plain")] if self.claim.table.plain else []

    def symbols(self, brief: bool = False) -> list[nodes.Element]:
        lines = glossary.symbols(self.claim.statement, formulas(self.claim, with_steps=not brief))
        return [unsearched(folded("The symbols", *lines, kind="screen"))] if lines else []

    def witness(self, result: Result, of: Claim | Step) -> list[nodes.Element]:
        is_false = result.verdict == Verdict.REFUTED
        return [witness_box(result.witness, of.statement)] if is_false and result.witness else []

    def headline(self, brief: bool = False) -> nodes.Element:
        table, result = self.claim.table, self.result
        right = box("right", *self.verdict(result, brief=brief), *self.to_line(result))
        if not brief:
            worst = weakest(step.verdict for step in result.steps)
            failed = [step.id for step in result.steps if step.verdict == worst and not worst.passes]
            right.extend(self.steps("See step", failed))
            right.extend(_links("Cites", result.cites))
            right.extend(_links("Sharper", table.sharper))
            right.extend(_detail(*_rules_and_definitions(result), *_evaluation(result)))
        right.extend(_links("Corrected by", filter(None, [table.corrected_by])))
        setting = glossary.setting(self.claim.statement, () if brief else (s.statement for s in self.claim.steps))
        left = box("left", *claim_lines(self.claim, brief=brief), *setting)
        return box("row statement", left, unsearched(right))

    def step(self, step: Step, result: Result) -> nodes.Element:
        table, number = step.table, self.claim.steps.index(step) + 1
        heading = line(plain(f"{number}. ", "pac-number"), plain(step.id, "pac-id"), kind="step-name")
        left = box("left", heading, *step_lines(step, self.claim), *markdown(table.why))
        right = box("right", *self.verdict(result), *self.to_line(result, step), *self.steps("From step", table.uses))
        if step.rule and step.rule != result.rule and step.rule in result.rules:
            right.extend(_links("Rule", [step.rule], "rule "))
        right.extend([*_gap(result), *_links("Cites", [citation.claim.id for citation in step.citations])])
        if table.substitution and step.citations and not step.unread_hints:
            scope = step.statement.scope
            values = (
                maths(*latex(parse(name), Scope({})), "{}:={}", *latex(parse(value), scope))
                for name, value in table.substitution.items()
            )
            right += line(label("With"), *joined(values), kind="formula")
        right.extend(_links("Definitions", result.definitions, "definition "))
        right.extend(
            self.steps("Used in step", [other.id for other in self.claim.steps if step.id in other.table.uses])
        )
        right.extend(_detail(_typed("As written", table.show), *_evaluation(result)))
        row = box("row step", left, unsearched(right))
        row["ids"].append(f"{self.anchor}-step-{number}")
        return row

    def link_row(self, step: Step, lines: Sequence[nodes.Node]) -> list[nodes.Node]:
        """One link of a proof in prose, with its check beside it. Of one that is proved, only the means are shown."""
        number = self.claim.steps.index(step) + 1
        result = self.result.steps[number - 1]
        detail = [
            _typed("Read as", as_read(step)),
            *_links("Cites", result.cites),
            *_rules_and_definitions(result),
            *_evaluation(result),
        ]
        if result.verdict.is_derived:
            means = ", ".join(result.ideas)
            summary: list[Part] = [plain(str(number), "pac-number"), badge(result.verdict), f" {means}"]
            inside = box("screen", line(*_reason(result, brief=False), kind="reason"), *detail)
            right = box("right", folded(summary, inside, kind="check"))
        else:
            verdict, reason = self.verdict(result)
            verdict.insert(0, plain(str(number), "pac-number"))
            right = box("right", verdict, reason, *_gap(result), *self.to_line(result, step), *_detail(*detail))
        row = box("row link-row", box("left", *lines), unsearched(right))
        row["ids"].append(f"{self.anchor}-step-{number}")
        return [row, *self.witness(result, step)]

    def steps(self, opening: str, ids: Sequence[str]) -> list[nodes.Element]:
        """A line of links to these steps, by their numbers."""
        numbers = [number for number, step in enumerate(self.claim.steps, 1) if step.id in ids]
        links = (nodes.reference("", str(n), refid=f"{self.anchor}-step-{n}", classes=["pac-to-step"]) for n in numbers)
        if not numbers:
            return []
        return [line(label(opening if len(numbers) == 1 else f"{opening}s"), *joined(links))]

    def to_line(self, result: Result, step: Step | None = None) -> list[nodes.Element]:
        """A button that selects, in the reader's text, the line of a statement that is false or undecided."""
        if self.shows_lines and result.needs_correcting and (number := self.claim.line(step)):
            return [line(raw(tag("button", f"Go to line {number}", type="button", data_line=number)))]
        return []

    def verdict(self, result: Result, *, brief: bool = False) -> Iterator[nodes.Element]:
        expect, note = self.result.expect, []
        if result is self.result and expect and (self.claim.table.is_erratum or not self.result.as_expected):
            note = [" as expected" if self.result.as_expected else f" but expected to be {expect}"]
        yield line(link(f"verdict {result.verdict}", badge(result.verdict)), *note)
        yield line(*_reason(result, brief), kind="reason")


def _reason(result: Result, brief: bool) -> list[Part]:
    if result.verdict == Verdict.REFUTED:
        return ["It is false, as the witness shows."]
    if brief and result.verdict == Verdict.TESTED:  # how far the search reached is on the whole card
        cases = "1 case" if result.cases == 1 else f"{result.cases:,} cases"
        return [f"No counterexample in {cases} that met the premises."]
    if result.rule is None:
        return [sentence(result.reason)]
    before, rule, after = sentence(result.reason).partition(result.rule)
    return [before, link(f"rule {result.rule}", rule), after]


def _links(opening: str, names: Iterable[str], prefix: str = "") -> list[nodes.Element]:
    links = joined(link(prefix + name) for name in names)
    return [line(label(opening), *links)] if links else []


def _gap(result: Result) -> list[nodes.Element]:
    return [line(label("Not derived:"), sentence(gap))] if (gap := unsaid_gap(result)) else []


def _typed(opening: str, formula: str) -> nodes.Element:
    return line(label(opening), nodes.literal("", " ".join(formula.split())))


def _rules_and_definitions(result: Result) -> list[nodes.Element]:
    return [*_links("Rules", result.rules, "rule "), *_links("Definitions", result.definitions, "definition ")]


def _evaluation(result: Result) -> Iterator[nodes.Element]:
    if result.closest:
        yield line(label("Closest call, where the two sides came nearest:"), result.closest)
    if result.verdict.is_derived:
        yield line(label("Also evaluated on"), f"{result.cases:,} cases")
    if result.facts:
        yield line(label("Facts"), "; ".join(result.facts))


def _detail(*lines: nodes.Element) -> list[nodes.Element]:
    return [folded("Detail", *lines, kind="screen")] if lines else []
