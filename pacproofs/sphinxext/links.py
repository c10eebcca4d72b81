"""Links to claims and back, and from a sketch to a page. None may outlive what it points to."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.nodes import make_refnode

from pacproofs.render.cards.elements import Backlinks, Link, Part, box, joined, label, line, link, plain, unsearched
from pacproofs.sphinxext.tracking import pages, this_page

logger = logging.getLogger(__name__)
Place = tuple[str, str]  # a page, and an anchor or ""


def connect(app: Sphinx) -> None:
    app.connect("doctree-read", _land_on_headings)
    app.connect("env-updated", _follow_moves)
    app.connect("missing-reference", _resolve)
    app.add_post_transform(_FillBacklinks)


def for_sphinx(env: BuildEnvironment, parts: list[nodes.Node], place: str) -> list[nodes.Node]:
    """Make the cards' links into Sphinx's own, which wait until every page has been read."""
    holder = nodes.container("", *parts)
    for back in holder.findall(Backlinks):
        back["page"] = env.docname
    for found in list(holder.findall(Link))[::-1]:
        kind, _, address = found["key"].partition(" ")
        if kind == "page" and (file := _file(env, address)):
            found.replace_self(addnodes.download_reference("", "", *found.children, reftarget=file, refdoc=env.docname))
            continue
        if kind == "page":
            this_page(env).links.append((address, place))
        found.replace_self(_pending(found, env.docname))
    return list(holder.children)


def _pending(found: Link, page: str) -> nodes.Element:
    shown = nodes.inline("", "", *found.children)
    return addnodes.pending_xref("", shown, refdomain="", reftype="pac-claim", reftarget=found["key"], refdoc=page)


def place_of(env: BuildEnvironment, key: str) -> Place | None:
    """Where it is shown best: whole, if it is anywhere."""
    shown = sorted((page.anchors[key][0], name) for name, page in pages(env).items() if key in page.anchors)
    return next(((name, pages(env)[name].anchors[key][1]) for _, name in shown), None)


def _paths(page: str, address: str) -> Iterator[str]:
    """A sketch can be shown on many pages, so its links may start from the page's folder or from the project's."""
    path = unquote(address.partition("#")[0])
    for folder in (posixpath.dirname(page), ""):
        yield posixpath.normpath(posixpath.join(folder, path)).lstrip("/") if path else page


def _file(env: BuildEnvironment, address: str) -> str | None:
    files = (path for path in _paths(env.docname, address) if Path(env.srcdir, path).is_file())
    return next((f"/{path}" for path in files if not path.startswith("..") and env.path2doc(path) is None), None)


def _page(env: BuildEnvironment, page: str, address: str) -> Place | None:
    names = (name for path in _paths(page, address) for name in (path, posixpath.splitext(path)[0]))
    name, anchor = next((name for name in names if name in env.all_docs), None), unquote(address.partition("#")[2])
    if name is None or (anchor and anchor not in env.get_doctree(name).ids):
        return None
    return name, anchor


def _land_on_headings(app: Sphinx, doctree: nodes.document) -> None:
    """A card that opens a section is reached by the section's heading, which may be its only title."""
    if (page := pages(app.env).get(app.env.docname)) is None:
        return
    for key, (brief, anchor) in page.anchors.items():
        card = doctree.ids.get(anchor)
        if (
            card
            and card.get("untitled")
            and isinstance(section := card.parent, nodes.section)
            and section.index(card) == 1
        ):
            page.anchors[key] = brief, section["ids"][0] if isinstance(section.parent, nodes.section) else ""


def _follow_moves(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Write our pages again if anything that they link to has changed. A dead link warns in every build."""
    targets = []
    for name, page in sorted(pages(env).items()):
        for address, place in page.links:
            targets.append(_page(env, name, address))
            if targets[-1] is None:
                message = "a sketch links to %s, which is no page, heading or file of this project; correct it"
                logger.warning(message, address, location=place, type="pacproofs")
    state = [
        targets,
        {
            name: (page.anchors, page.lists, page.uses, page.titles, env.titles[name].astext())
            for name, page in pages(env).items()
        },
    ]
    written: dict[str, object] = vars(env).setdefault("pacproofs_written", {})  # for each builder's own folder
    changed, written[str(app.outdir)] = written.get(str(app.outdir)) != state, state
    return list(pages(env)) if changed else []


def _resolve(
    app: Sphinx, env: BuildEnvironment, node: addnodes.pending_xref, text: nodes.Element
) -> nodes.Element | None:
    """If the project shows it nowhere, the text stays plain."""
    if node["reftype"] != "pac-claim":
        return None
    kind, _, address = node["reftarget"].partition(" ")
    if kind == "page":
        found = _page(env, node["refdoc"], address)
    elif kind == "card":
        found = address.rpartition("#")[::2]
    else:
        found = place_of(env, node["reftarget"])
    if found is None:
        return text
    if found == (node["refdoc"], ""):
        return nodes.reference(
            "", "", text, internal=True, refuri=app.builder.get_relative_uri(found[0], found[0]) or "#"
        )
    return make_refnode(app.builder, node["refdoc"], found[0], found[1], text)


class _FillBacklinks(SphinxPostTransform):
    default_priority = 5  # before references are resolved

    def run(self, **options: Any) -> None:
        for node in list(self.document.findall(Backlinks)):
            here = node["page"]
            lines = [
                line(label(name), *joined(parts, " · ")) for name, parts in self.ways_back(node["key"], here).items()
            ]
            filled = unsearched(box("backlinks", *lines))
            for found in list(filled.findall(Link)):
                found.replace_self(_pending(found, here))
            node.replace_self([filled] if lines else [])

    def ways_back(self, key: str, here: str) -> dict[str, list[Part]]:
        every, found = sorted(pages(self.env).items()), dict[str, dict[str, Part]]()
        for name, page in every:
            is_brief, anchor = page.anchors.get(key, (False, ""))
            if name != here and (is_brief or key in page.lists):
                address = f"card {name}#{anchor}"
                found.setdefault("In context:", {})[name] = link(address, plain(self.env.titles[name].astext()))
        for _, page in every:
            for user in (user for user, uses in page.uses.items() if key in uses):
                found.setdefault(page.uses[user][key], {})[user] = link(user, page.titles[user])
        return {name: list(parts.values()) for name, parts in found.items()}
