"""What the directives and roles share: warnings that fail -W, checked claims, and anchors."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective, SphinxRole
from sphinx.util.nodes import make_id

from pacproofs.claims.claim import Claim
from pacproofs.errors import InputError, suggest
from pacproofs.grading.writing import write_file
from pacproofs.render.cards.card import Card
from pacproofs.report import ClaimResult
from pacproofs.sphinxext.links import for_sphinx
from pacproofs.sphinxext.results import project
from pacproofs.sphinxext.tracking import Anchor, this_page

logger = logging.getLogger(__name__)


def _warn(env: BuildEnvironment, place: str, message: str) -> None:
    this_page(env).warned = True
    logger.warning("%s", message, location=place, type="pacproofs")


def _guarded(env: BuildEnvironment, place: str, build: Callable[[], list[nodes.Node]]) -> list[nodes.Node]:
    """Build the nodes of a directive or a role. Bad input gives a warning, and nothing is shown."""
    this_page(env)
    try:
        return for_sphinx(env, build(), place)
    except InputError as error:
        _warn(env, place, str(error))
        return []


def checked(env: BuildEnvironment, place: str, claim: Claim) -> ClaimResult:
    """The result of a claim, with a warning if it is not as expected."""
    [result] = project(env).check([claim])
    if not result.as_expected:
        wanted = f", not {result.expect}" if result.expect else ""
        _warn(env, place, f"the claim '{claim.id}' is {result.verdict}{wanted}: {result.reason}")
    return result


def reliable(env: BuildEnvironment, claim: Claim) -> ClaimResult:
    """The result of a claim that a figure is taken from, which must pass."""
    [result] = project(env).check([claim])
    if not (result.verdict.passes and result.as_expected):
        cause = f"the claim '{claim.id}' is {result.verdict}, so it gives no figure: {result.reason}"
        raise InputError(cause, "correct the claim, or name another", code="no-figure")
    return result


class Role(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        return _guarded(self.env, self.get_location(), self.build), []

    def build(self) -> list[nodes.Node]:
        raise NotImplementedError


class Directive(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return _guarded(self.env, self.get_location(), self.build)

    def build(self) -> list[nodes.Node]:
        raise NotImplementedError

    def card(self, claim: Claim, anchor: str = "") -> Card:
        return Card(claim, checked(self.env, self.get_location(), claim), anchor)

    def topics(self) -> Sequence[Claim]:
        """The claims of the spec files that the arguments name, or else all."""
        claims = project(self.env).listed
        known = {claim.topic for claim in claims}
        for name in self.arguments:
            if name not in known:
                raise InputError(f"no spec file is called {name}.toml", suggest(name, known), code="unknown-name")
        named = [claim for name in self.arguments for claim in claims if claim.topic == name]
        this_page(self.env).lists.update(claim.key for claim in named)
        return named or claims

    def download(self, name: str, content: bytes) -> nodes.Element:
        """A link to a file that is made as the page is read."""
        path = Path(self.env.doctreedir, "downloads", f"{self.env.docname}-{self.lineno}", name)
        write_file(path, content)
        address = "/" + Path(os.path.relpath(path, self.env.srcdir)).as_posix()
        return addnodes.download_reference("", "", nodes.Text(name), reftarget=address, refdoc=self.env.docname)

    def new_anchor(self, key: str) -> str:
        return make_id(self.env, self.state.document, "claim", key)

    def anchored(self, node: nodes.Element, key: str, anchor: str, *, brief: bool = False) -> nodes.Element:
        """Give the node its anchor. Links to the key lead to the first that shows it whole, or else to the first."""
        node["ids"].append(anchor)
        self.state.document.ids[anchor] = node
        anchors = this_page(self.env).anchors
        if key not in anchors or (anchors[key].is_brief and not brief):
            anchors[key] = Anchor(brief, anchor)
        return node

    def note_uses(self, card: Card) -> None:
        """Record what the claim cites and uses, so that each of those can link back to it."""
        claim, table, page = card.claim, card.claim.table, this_page(self.env)
        page.titles[claim.key] = table.title or claim.id
        page.uses[claim.key] = {
            **{f"rule {name}": "Used by:" for name in card.rules()},
            **dict.fromkeys(table.sharper, "Sharpens:"),
            **dict.fromkeys(filter(None, [table.corrected_by]), "Corrects:"),
            **{definition.key: "Used by:" for definition in card.definitions()},
            **{part.key: "Cited by:" for part in claim.support if not part.is_definition},
        }
