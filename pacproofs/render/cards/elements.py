"""Small pieces of a page. All are docutils nodes, so a spec's text can only ever be text."""

from collections.abc import Iterable, Sequence

from docutils import nodes

from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.report import Verdict
from pacproofs.support.markup import join
from pacproofs.syntax.latex import latex

Part = nodes.Node | str
# Each verdict has a sign and its name, as well as a colour.
SIGNS = {
    Verdict.PROVED: "■",
    Verdict.CONDITIONAL: "□",
    Verdict.CHECKED: "✓",
    Verdict.TESTED: "○",
    Verdict.ASSUMED: "§",
    Verdict.UNDECIDED: "?",
    Verdict.FLAWED: "!",
    Verdict.REFUTED: "✗",
}


class Block(nodes.container):
    """In HTML, the element `tag` with the attributes in `html`."""


class Line(nodes.paragraph):
    """A paragraph that keeps its class in print. As the first part of a fold, it is the summary."""


class Formula(nodes.inline):
    """Pieces of mathematics, between which a line may be broken."""


class Link(nodes.inline):
    """To wherever its `key` is shown: a claim's id, or "definition", "rule", "verdict" or "page" and a name."""


class Backlinks(nodes.container):
    """Stands for links to whatever names its `key`, which is known only when every page has been read."""


def plain(text: str, *classes: str) -> nodes.inline:
    """Text that MathJax and smart quotes leave alone."""
    return nodes.inline("", text, classes=["mathjax_ignore", "tex2jax_ignore", *classes], support_smartquotes=False)


def raw(*parts: str) -> nodes.raw:
    """Markup for what docutils has no nodes for. Only HTML shows it."""
    return nodes.raw("", join(*parts), format="html")


def _nodes(parts: Iterable[Part]) -> list[nodes.Node]:
    return [plain(part) if isinstance(part, str) and not isinstance(part, nodes.Node) else part for part in parts]


def line(*parts: Part, kind: str = "") -> Line:
    return Line("", "", *_nodes(parts), classes=[f"pac-{kind}"] if kind else [], tag="p")


def box(kind: str, *children: nodes.Node, tag: str = "div", html: dict[str, str] | None = None) -> Block:
    return Block("", *children, classes=[f"pac-{part}" for part in kind.split()], tag=tag, html=html or {})


def unsearched(node: Block) -> Block:
    node["classes"].append("no-search")
    return node


def label(text: str) -> nodes.inline:
    return plain(f"{text} ", "pac-label")


def folded(title: str | Sequence[Part], *children: nodes.Node, kind: str = "fold") -> Block:
    summary = line(*([title] if isinstance(title, str) else title), kind="summary")
    summary["tag"] = "summary"
    return box(kind, summary, *children, tag="details")


def bullets(items: Iterable[Sequence[nodes.Node]]) -> nodes.bullet_list:
    return nodes.bullet_list("", *(nodes.list_item("", *item) for item in items))


def table(head: Sequence[Sequence[Part]], rows: Iterable[Sequence[Sequence[Part]]]) -> nodes.table:
    def row(cells: Sequence[Sequence[Part]]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", nodes.paragraph("", "", *_nodes(cell))) for cell in cells))

    columns = [nodes.colspec(colwidth=1) for _ in head]
    group = nodes.tgroup("", *columns, nodes.thead("", row(head)), cols=len(head))
    if body := [row(cells) for cells in rows]:
        group += nodes.tbody("", *body)
    return nodes.table("", group, classes=["colwidths-auto", "pac-table"])


def badge(verdict: Verdict) -> nodes.inline:
    sign = plain(f"{SIGNS[verdict]}\N{NO-BREAK SPACE}", "pac-sign")
    return nodes.inline("", "", sign, nodes.Text(verdict), classes=["pac-verdict", f"pac-{verdict}"])


def maths(*pieces: str) -> Formula:
    inside = (nodes.math("", rf"\displaystyle {piece}") for piece in pieces)
    return Formula("", "", *inside, classes=["pac-maths", "no-search"])


def formula(written: str, scope: Scope) -> Formula:
    return maths(*latex(parse(written), scope))


def link(key: str, *shown: Part) -> Link:
    """A link to whatever has this key. With nothing to show, it shows the name in the key."""
    return Link("", "", *_nodes(shown or [plain(key.rpartition(" ")[2], "pac-id")]), key=key)


def joined(parts: Iterable[Part], separator: str = ", ") -> list[Part]:
    items: list[Part] = []
    for part in parts:
        items += [separator, part] if items else [part]
    return items


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:].rstrip(".") + "."
