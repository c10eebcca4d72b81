"""A sketch, which is Markdown with $maths$, as docutils nodes. It has no HTML, images or directives."""

import re
from functools import cache

from docutils import nodes
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pacproofs.render.cards.elements import Part, link, plain, table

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
            return [container]
    return children
