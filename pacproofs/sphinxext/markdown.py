"""A sketch, which is Markdown with $maths$, as docutils nodes. It has no HTML, images or directives."""

import re
from functools import cache

from docutils import nodes
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pacproofs.sphinxext.elements import plain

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
    r"\\(href|require|style|class|cssId|data|mmlToken|unicode|bbox|[gex]?def|let|(re)?new\w+|Declare\w+)(?![A-Za-z])"
)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, allow_labels=False, double_inline=True)


def markdown(text: str) -> list[nodes.Node]:
    return _convert(SyntaxTreeNode(_parser().parse(text)))


def _convert(token: SyntaxTreeNode) -> list[nodes.Node]:
    children = [node for child in token.children for node in _convert(child)]
    match token.type:
        case "text":
            return [plain(token.content)]
        case "softbreak" | "hardbreak":
            return [nodes.Text(" ")]
        case "math_inline" | "math_inline_double" if not NOT_MATHS.search(token.content):
            return [nodes.math("", token.content)]
        case "math_block" if not NOT_MATHS.search(token.content):
            return [nodes.paragraph("", "", nodes.math("", rf"\displaystyle {token.content}"), classes=["pac-display"])]
        case "code_inline" | "math_inline" | "math_inline_double":
            return [nodes.literal("", token.content)]
        case "fence" | "code_block" | "math_block":
            return [nodes.literal_block(token.content, token.content, language="none")]
        case "link" if re.match(r"https?://", str(token.attrs["href"])):
            return [nodes.reference("", "", *children, refuri=token.attrs["href"])]
        case kind if kind in CONTAINERS:
            container = CONTAINERS[kind]()
            container.extend(children)
            return [container]
    return children
