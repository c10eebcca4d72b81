"""A sketch, which is Markdown with $maths$, as docutils nodes. It has no HTML, images or directives."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import count

from docutils import nodes
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pacproofs.render.cards.elements import Part, link, plain, table

MARK = "\ue000"  # of private use. Round a number, it keeps the place of a node
CONTAINERS: dict[str, type[nodes.Element]] = {
    "paragraph": nodes.paragraph,
    "heading": nodes.rubric,
    "em": nodes.emphasis,
    "strong": nodes.strong,
    "bullet_list": nodes.bullet_list,
    "ordered_list": nodes.enumerated_list,
    "list_item": nodes.list_item,
    "blockquote": nodes.block_quote,
}
# With these, maths could make links, load code, restyle the page or change what a checked formula shows.
NOT_MATHS = re.compile(
    r"\\(href|require|style|class|cssId|data|mmlToken|unicode|bbox|[gex]?def|let|(re)?new\w+|Declare\w+|definecolor"
    r"|(text|f?)color(box)?|enclose|toggle|(math|text)tip|label|(eq)?ref|setOptions|mathtoolsset"
    r"|input|include|write|csname|catcode)(?![A-Za-z])|\^\^"
)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)


def markdown(text: str, parser: MarkdownIt | None = None) -> list[nodes.Node]:
    return _convert(SyntaxTreeNode((parser or _parser()).parse(text)))


def markdown_with(parts: Sequence[str | nodes.Element]) -> list[nodes.Node]:
    """Markdown in which some parts are nodes already. It may start in the middle of a sentence, or of a list."""
    ready = [part for part in parts if isinstance(part, nodes.Element)]
    numbers = count()
    texts = (
        f"{MARK}{next(numbers)}{MARK}" if isinstance(part, nodes.Element) else part.replace(MARK, "") for part in parts
    )
    text = re.sub(r"\A([^\n]*(?:\n(?!\d+\. )[^\n]+)*)\n(?=\d+\. )", r"\1\n\n", "".join(texts).strip())
    holder = nodes.container("", *markdown(text))
    for node in list(holder.findall(nodes.Text)):
        if MARK in node:
            pieces = enumerate(node.astext().split(MARK))
            _replace_text(node, [ready[int(piece)] if i % 2 else nodes.Text(piece) for i, piece in pieces])
    return list(holder.children)


def _replace_text(text: nodes.Text, parts: Sequence[nodes.Node]) -> None:
    """A formula cannot stand inside the words that MathJax is told to leave alone, or inside code."""
    holder = text.parent
    assert holder is not None and holder.parent is not None
    replaced = nodes.paragraph() if isinstance(holder, nodes.literal_block) else nodes.inline()
    replaced.extend(plain(part.astext()) if isinstance(part, nodes.Text) else part for part in parts)
    holder.parent.replace(holder, replaced)  # `replace_self` would hand on the classes


def as_maths(typed: str, is_display: bool) -> nodes.Element:
    """A formula that was not read, within a line."""
    if NOT_MATHS.search(typed):
        return nodes.literal("", typed)
    if is_display:
        return nodes.inline("", "", nodes.math("", rf"\displaystyle {typed}"), classes=["pac-display", "no-search"])
    return nodes.math("", typed, classes=["no-search"])


def phrase(text: str) -> list[Part]:
    """Markdown within a line."""
    return [*_convert(SyntaxTreeNode(_parser().parseInline(" ".join(text.split()))))]


def _convert(token: SyntaxTreeNode) -> list[nodes.Node]:
    if token.type == "table":
        head, *rows = ([_convert(cell) for cell in row.children] for part in token.children for row in part.children)
        return [table(head, rows)]
    children = [node for child in token.children for node in _convert(child)]
    match token.type:
        case "text":
            return [plain(token.content)]
        case "softbreak" | "hardbreak":
            return [nodes.Text(" ")]
        case "math_inline" | "math_inline_double" if not NOT_MATHS.search(token.content):
            return [nodes.math("", token.content, classes=["no-search"])]
        case "math_block" if not NOT_MATHS.search(token.content):
            return [nodes.paragraph("", "", nodes.math("", rf"\displaystyle {token.content}"), classes=["pac-display"])]
        case "code_inline" | "math_inline" | "math_inline_double":
            return [nodes.literal("", token.content)]
        case "fence" | "code_block" | "math_block":
            return [nodes.literal_block(token.content, token.content, language="none")]
        case "link" if re.match(r"https?://|mailto:", str(token.attrs["href"])):
            return [nodes.reference("", "", *children, refuri=token.attrs["href"])]
        case "link" if not re.match(r"[\w+.-]+:|//", str(token.attrs["href"])):
            return [link(f"page {token.attrs['href']}", *children)]
        case kind if kind in CONTAINERS:
            container = CONTAINERS[kind]()
            container.extend(children)
            if start := token.attrs.get("start"):
                container.attributes |= {"start": start, "html": {"start": start}}
            return [container]
    return children
