"""Cards as HTML, without Sphinx. Only the elements named here are written, and every text is escaped."""

from collections.abc import Iterable, Mapping

from docutils import nodes

from pacproofs.render.cards.elements import Backlinks, Link
from pacproofs.support.markup import Markup, join, tag

TAGS: dict[type[nodes.Element], str] = {
    nodes.paragraph: "p",
    nodes.rubric: "p",
    nodes.inline: "span",
    nodes.emphasis: "em",
    nodes.strong: "strong",
    nodes.literal: "code",
    nodes.literal_block: "pre",
    nodes.block_quote: "blockquote",
    nodes.bullet_list: "ul",
    nodes.enumerated_list: "ol",
    nodes.list_item: "li",
    nodes.table: "table",
    nodes.thead: "thead",
    nodes.tbody: "tbody",
    nodes.row: "tr",
    nodes.entry: "td",
}


def to_html(parts: Iterable[nodes.Node], addresses: Mapping[str, str]) -> Markup:
    """`addresses` has the site's own pages by their keys. A link to anywhere else is left as its text."""
    return join(*(_write(node, addresses) for node in parts))


def _write(node: nodes.Node, addresses: Mapping[str, str]) -> str:
    if not isinstance(node, nodes.Element):
        return node.astext()
    inside = to_html(node.children, addresses)
    classes = [name for name in node["classes"] if name != "no-search"]
    match node:
        case nodes.raw():
            return Markup(node.astext())  # only `elements.raw` makes these
        case nodes.math():
            return tag("span", rf"\({node.astext()}\)", class_="math")
        case Link() if node["key"] in addresses:
            return tag("a", inside, href=addresses[node["key"]])
        case nodes.reference() if "refid" in node:
            return tag("a", inside, href=f"#{node['refid']}", class_=" ".join(classes))
        case Backlinks():
            return ""
        case nodes.entry() if isinstance(node.parent.parent, nodes.thead):
            return tag("th", inside)
        case nodes.table():
            classes.append("docutils")  # as Sphinx writes it, so that the theme styles it
    name = node.get("tag") or next((name for kind, name in TAGS.items() if isinstance(node, kind)), None)
    if name is None:
        return inside
    anchor = node["ids"][0] if node["ids"] else None
    return tag(name, inside, class_=" ".join(classes) or None, id=anchor, **node.get("html", {}))
