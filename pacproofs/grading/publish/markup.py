"""The Markdown of a question's text. What is arithmetic, a name, or cannot be followed is shown as it was typed."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from unicodedata import category, east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

WEB = r"(?i:https?://|mailto:)"
IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
PYTHON_NAMES = {*dir(int), *dir(list), *dir(type), *dir(re), "__main__", "__future__", "__next__", "__slots__"}
DUNDER = re.compile(r"__\w+?__")
ENDING = re.compile(r"(th|s)\b")  # as in the *k*th


def parser(links: str = WEB, **maths: Any) -> MarkdownIt:
    """Make the Markdown parser. Only an address that matches `links` makes a link, so that h[i](x) does not."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.validateLink = lambda url: bool(re.match(links, url))  # type: ignore[method-assign]
    markdown.inline.ruler.at("image", _image_as_typed)
    markdown.inline.ruler.at("emphasis", _emphasis_of_words)
    return markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, **maths)


def _as_typed(state: StateInline, text: str, silent: bool) -> bool:
    if not silent:
        state.pending += text
    state.pos += len(text)
    return True


def _image_as_typed(state: StateInline, silent: bool) -> bool:
    image = IMAGE.match(state.src, state.pos, state.posMax)
    return image is not None and _as_typed(state, image[0], silent)


def _emphasis_of_words(state: StateInline, silent: bool) -> bool:
    """Let emphasis start only before a word and end only after one. Markdown's own rule finds it in 2*3*4."""
    start, count = state.pos, len(state.delimiters)
    name = DUNDER.match(state.src, start, state.posMax)
    if name and name[0] in PYTHON_NAMES:
        return _as_typed(state, name[0], silent)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(0, start - 1) : start], state.src[state.pos : state.pos + 1]
    opens = _is_edge(before, "([{\"'/-*_") and after not in ")]},;:"
    closes = _is_edge(after, ")]}\"'/-*_.,;:!?") or bool(ENDING.match(state.src, state.pos))
    for delimiter in state.delimiters[count:]:
        delimiter.open = delimiter.open and opens
        delimiter.close = delimiter.close and closes and before != "^"
    return True


def _is_edge(character: str, punctuation: str) -> bool:
    """Whether a word may end beside it. Chinese and Japanese have no spaces."""
    if not character.strip():
        return True
    if character.isascii():
        return character in punctuation
    return category(character) in ("Pd", "Pi", "Pf") or east_asian_width(character) in ("W", "F") or character in "„¿¡…"


def images(text: str) -> list[str]:
    return IMAGE.findall(text)


def dropped(text: str) -> Iterator[str]:
    """Yield a message for each part of the text that would not be shown at all."""
    lines = text.split("\n")
    for node in SyntaxTreeNode(parser().parse(text)).walk():
        if node.type == "tr" and node.map:
            row, shown = lines[node.map[0]], " ".join(cell.children[0].content for cell in node.children)
            if _words(row) - _words(shown):
                yield rf"the row {row.strip()[:80]} has more cells than its table; write a bar inside a cell as \|"
        elif node.type.startswith("math") and re.search(r"(?<!\\)%.*\S", node.content):
            yield rf"LaTeX drops what follows the % in ${node.content.strip()[:80]}$; write \%"


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))
