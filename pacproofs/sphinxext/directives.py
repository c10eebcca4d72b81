"""The directives and roles that show claims."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.nodes import split_explicit_title

from pacproofs.calculator.bound import Bound, solve
from pacproofs.calculator.bracket import TrueSize
from pacproofs.calculator.values import read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.models.loading import running
from pacproofs.render.cards import glossary
from pacproofs.render.cards.card import Card
from pacproofs.render.cards.elements import badge, box, bullets, folded, joined, label, line, link, plain, unsearched
from pacproofs.render.cards.witness import witness_box
from pacproofs.render.live.checker import editor
from pacproofs.sphinxext.base import Directive, Role, checked, reliable
from pacproofs.sphinxext.results import project
from pacproofs.sphinxext.sources import editable

ANY_NUMBER = 1000  # of arguments. docutils needs some limit


class ClaimDirective(Directive):
    """One claim, with its proof unless it is `brief`."""

    required_arguments = 1
    option_spec: ClassVar = {"brief": directives.flag, "no-title": directives.flag}

    def build(self) -> list[nodes.Node]:
        library, brief = project(self.env).library, "brief" in self.options
        claim = library.find(self.arguments[0])
        card = self.card(claim, self.new_anchor(claim.key))
        self.note_uses(card)
        if brief:
            return [self.anchored(card.brief(), claim.key, card.anchor, brief=True)]
        editing = []
        if self.config.pacproofs_live and (text := editable(library, [claim])):
            hint = line("Change a constant or drop a premise, and see what the checker makes of it.")
            editing.append(unsearched(folded("Edit and check", hint, editor(text), kind="screen edit")))
        node = card.whole(titled="no-title" not in self.options, editor=editing)
        node["untitled"] = "no-title" in self.options
        return [self.anchored(node, claim.key, card.anchor)]


class DefinitionsDirective(Directive):
    """Each definition, with its verdict on each of its models."""

    def build(self) -> list[nodes.Node]:
        notes = project(self.env)
        notes.check(notes.definitions)
        shown: list[nodes.Node] = []
        for key, alike in groupby(notes.definitions, lambda definition: definition.key):
            cards = [self.card(definition) for definition in alike]
            shown.append(self.anchored(cards[0].definition(cards), key, self.new_anchor(key)))
        return shown


class OverviewDirective(Directive):
    """Every claim, or those of the spec files named, with its verdict and its source."""

    optional_arguments = ANY_NUMBER

    def build(self) -> list[nodes.Node]:
        return [unsearched(box("overview", *(self.row(self.card(claim)) for claim in self.topics())))]

    def row(self, card: Card) -> nodes.Element:
        note = [" as expected"] if card.result.as_expected and card.claim.table.is_erratum else []
        right = box("right", line(badge(card.result.verdict), *note))
        return box("row", box("left", line(card.name()), card.source()), right)


class MapDirective(Directive):
    """Under each claim, what it rests on. With spec files named, even a claim that stands alone is listed."""

    optional_arguments = ANY_NUMBER
    option_spec: ClassVar = {"folded": directives.flag}

    def build(self) -> list[nodes.Node]:
        claims = self.topics()
        cited = {part for claim in claims for part in claim.support}
        opened: set[Claim] = set()
        tops = [claim for claim in claims if (self.arguments or self.rests_on(claim)) and claim not in cited]
        tree = self.branches(tops, opened)
        shown = folded("What rests on what", tree) if "folded" in self.options else tree
        return [unsearched(box("map", shown))] if tops else []

    def rests_on(self, claim: Claim) -> list[Claim]:
        """The claims that it cites, and the definitions that it does not owe to those."""
        cited = [part for part in claim.support if not part.is_definition]
        theirs = {definition for part in cited for definition in self.card(part).definitions()}
        return [*cited, *(definition for definition in self.card(claim).definitions() if definition not in theirs)]

    def branches(self, claims: Iterable[Claim], opened: set[Claim]) -> nodes.Element:
        return bullets([self.branch(claim, opened) for claim in claims])

    def branch(self, claim: Claim, opened: set[Claim]) -> list[nodes.Element]:
        """A claim with what it rests on, which is shown only the first time."""
        card, support = self.card(claim), self.rests_on(claim)
        heading = line(card.name(), " ", badge(card.result.verdict), kind="node")
        if claim in opened:
            if support:
                heading += plain(" (opened above)", "pac-label")
            return [heading]
        opened.add(claim)
        parts: list[nodes.Element] = [heading]
        if definitions := [link(part.key) for part in support if part.is_definition]:
            parts.append(line(label("Definitions"), *joined(definitions), kind="source"))
        if cited := [part for part in support if not part.is_definition]:
            parts.append(self.branches(cited, opened))
        return parts


class ErrataDirective(Directive):
    """Each claim that has a correction: as printed, its witness, and as corrected."""

    optional_arguments = ANY_NUMBER

    def build(self) -> list[nodes.Node]:
        notes = project(self.env)
        claims = [notes.library.find(name) for name in self.arguments]
        for claim in claims:
            if not claim.table.corrected_by:
                raise InputError(
                    f"the claim '{claim.id}' has no 'corrected_by'", "add it, or use pac-claim", code="missing-key"
                )
        return [self.erratum(claim) for claim in claims or notes.listed if claim.table.corrected_by]

    def erratum(self, claim: Claim) -> nodes.Element:
        corrected = project(self.env).library.find(claim.table.corrected_by or "", claim.place)
        card = self.card(claim)
        self.note_uses(card)
        node = card.erratum(self.card(corrected))
        return self.anchored(node, claim.key, self.new_anchor(claim.key), brief=True)


class NotationDirective(Directive):
    """Every symbol of the cards or, with `models`, what the letters stand for in each model."""

    option_spec: ClassVar = {"models": directives.flag}

    def build(self) -> list[nodes.Node]:
        return [glossary.settings() if "models" in self.options else glossary.notation()]


class RuleDirective(Directive):
    """The idea of one rule of proof, and the claims that use it. Steps link to it."""

    required_arguments = 1

    def build(self) -> list[nodes.Node]:
        node, key = glossary.rule(self.arguments[0]), f"rule {self.arguments[0]}"
        node["untitled"] = True
        return [self.anchored(node, key, self.new_anchor(key))]


class WitnessDirective(Directive):
    """The distribution that makes a figure `low`, as in `rectangles eps=0.1 delta=0.05`."""

    required_arguments = 1
    final_argument_whitespace = True

    def build(self) -> list[nodes.Node]:
        library = project(self.env).library
        claim, bound = _bound(library, *self.arguments[0].split())
        reliable(self.env, claim)
        if (witness := _true_size(bound).witness) is None:
            raise InputError(
                "no distribution is known on which any number of examples fails", "change the values", code="no-figure"
            )
        statement = read_statement(witness.statement, library.sources(claim.place).models)
        return [box("claim", witness_box(witness, statement))]


class ReferenceRole(Role):
    """A link to a claim: `id`, or `words <id>`."""

    def build(self) -> list[nodes.Node]:
        has_words, words, name = split_explicit_title(self.text)
        claim = project(self.env).library.find(name)
        return [link(claim.id, words) if has_words else link(claim.id)]


class VerdictRole(Role):
    """The verdict on a claim, so that prose need not repeat it."""

    def build(self) -> list[nodes.Node]:
        result = checked(self.env, self.get_location(), project(self.env).library.find(self.text))
        return [link(f"verdict {result.verdict}", badge(result.verdict))]


class BoundRole(Role):
    """A figure from the calculator, as in `low rectangles eps=0.1 delta=0.05`: m, low or high comes first."""

    def build(self) -> list[nodes.Node]:
        library = project(self.env).library
        wanted, *request = self.text.split() or [""]
        if wanted not in ("m", "low", "high") or not request:
            raise InputError(
                f"'{self.text}' is not a request",
                "write, for example, m rectangles eps=0.1 delta=0.05",
                code="bad-request",
            )
        claim, bound = _bound(library, *request)
        reliable(self.env, claim)
        if wanted == "m":
            return [plain(str(bound.m))]
        true = _true_size(bound)
        if wanted == "high":
            reliable(self.env, library.find(true.claim or claim.id, claim.place))
        return [plain(str(true.low if wanted == "low" else true.high))]


def read_pairs(words: Sequence[str]) -> dict[str, str]:
    for word in words:
        if "=" not in word:
            raise InputError(
                f"'{word}' is not a value", "write name=value with no spaces, as in eps=0.1", code="bad-request"
            )
    return dict(word.split("=", 1) for word in words)


@lru_cache(maxsize=16)
def _bound(library: Library, name: str, *values: str) -> tuple[Claim, Bound]:
    claim = library.find(name)
    with running(claim.statement.model):
        bound = solve(claim, read_values(read_pairs(values)), library)
    if bound.true_m and bound.true_m.refuted:
        false = bound.true_m.refuted[0]
        raise InputError(
            f"the claim '{false}' is refuted at these values, so it gives no figure", "correct it", code="no-figure"
        )
    return claim, bound


def _true_size(bound: Bound) -> TrueSize:
    if bound.true_m is None:
        raise InputError(f"the true m is not known for the claim '{bound.claim}'", "ask for m", code="no-figure")
    return bound.true_m
