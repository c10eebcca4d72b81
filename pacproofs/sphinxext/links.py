"""Links to claims and back, and from a sketch to a page. None may outlive what it points to."""

import posixpath
from collections import defaultdict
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

from pacproofs.render.cards.elements import (
    Backlinks,
    Link,
    Part,
    box,
    folded,
    joined,
    label,
    line,
    link,
    plain,
    unsearched,
)
from pacproofs.sphinxext.tracking import Anchor, pages, this_page

logger = logging.getLogger(__name__)
MOST_UNFOLDED = 12  # links back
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
    for reference in reversed(list(holder.findall(Link))):
        kind, _, address = reference["key"].partition(" ")
        if kind == "page" and (file := _file(env, address)):
            download = addnodes.download_reference("", "", *reference.children, reftarget=file, refdoc=env.docname)
            reference.replace_self(download)
            continue
        if kind == "page":
            this_page(env).links.append((address, place))
        reference.replace_self(_pending(reference, env.docname))
    return list(holder.children)


def _pending(reference: Link, page: str) -> nodes.Element:
    shown = nodes.inline("", "", *reference.children)
    return addnodes.pending_xref("", shown, refdomain="", reftype="pac-claim", reftarget=reference["key"], refdoc=page)


def place_of(env: BuildEnvironment, key: str) -> Place | None:
    """Where the thing with this key is shown best: whole, if it is anywhere."""
    anchors = {name: page.anchors[key] for name, page in pages(env).items() if key in page.anchors}
    if not anchors:
        return None
    best = min(anchors, key=lambda name: (anchors[name].is_brief, name))
    return best, anchors[best].name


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
    name = next((name for name in names if name in env.all_docs), None)
    anchor = unquote(address.partition("#")[2])
    if name is None or (anchor and anchor not in env.get_doctree(name).ids):
        return None
    return name, anchor


def _land_on_headings(app: Sphinx, doctree: nodes.document) -> None:
    """A card that opens a section is reached by the section's heading, which may be its only title."""
    page = pages(app.env).get(app.env.docname)
    if page is None:
        return
    for key, anchor in page.anchors.items():
        card = doctree.ids.get(anchor.name)
        if not card or not card.get("untitled"):
            continue
        section = card.parent
        if isinstance(section, nodes.section) and section.index(card) == 1:
            is_whole_page = not isinstance(section.parent, nodes.section)
            page.anchors[key] = anchor._replace(name="" if is_whole_page else section["ids"][0])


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
    changed = written.get(str(app.outdir)) != state
    written[str(app.outdir)] = state
    return list(pages(env)) if changed else []


def _resolve(
    app: Sphinx, env: BuildEnvironment, node: addnodes.pending_xref, text: nodes.Element
) -> nodes.Element | None:
    """Turn one of our links into a reference. If the project shows its target nowhere, the text stays plain."""
    if node["reftype"] != "pac-claim":
        return None
    kind, _, address = node["reftarget"].partition(" ")
    if kind == "page":
        target = _page(env, node["refdoc"], address)
    elif kind == "card":
        page, _, anchor = address.rpartition("#")
        target = page, anchor
    else:
        target = place_of(env, node["reftarget"])
    if target is None:
        return text
    page, anchor = target
    if page == node["refdoc"] and not anchor:
        return nodes.reference("", "", text, internal=True, refuri=app.builder.get_relative_uri(page, page) or "#")
    return make_refnode(app.builder, node["refdoc"], page, anchor, text)


def _listed(name: str, links: list[Part]) -> nodes.Element:
    if len(links) > MOST_UNFOLDED:
        return folded(f"{name} {len(links)} claims", line(*joined(links, " · ")))
    return line(label(name), *joined(links, " · "))


class _FillBacklinks(SphinxPostTransform):
    default_priority = 5  # before references are resolved

    def run(self, **options: Any) -> None:
        for node in list(self.document.findall(Backlinks)):
            here = node["page"]
            lines = [_listed(name, parts) for name, parts in self.ways_back(node["key"], here).items()]
            filled = unsearched(box("backlinks", *lines))
            for reference in list(filled.findall(Link)):
                reference.replace_self(_pending(reference, here))
            node.replace_self([filled] if lines else [])

    def ways_back(self, key: str, here: str) -> dict[str, list[Part]]:
        """The links to whatever shows or uses this key, under the label of each kind."""
        in_order = sorted(pages(self.env).items())
        links: dict[str, dict[str, Part]] = defaultdict(dict)
        for name, page in in_order:
            anchor = page.anchors.get(key, Anchor(is_brief=False, name=""))
            if name != here and (anchor.is_brief or key in page.lists):
                title = plain(self.env.titles[name].astext())
                links["In context:"][name] = link(f"card {name}#{anchor.name}", title)
        for _, page in in_order:
            for user, uses in page.uses.items():
                if key in uses:
                    links[uses[key]][user] = link(user, page.titles[user])
        return {kind: list(parts.values()) for kind, parts in links.items()}
