"""How Sphinx prints the cards' own nodes. Other formats print them as the docutils nodes that they extend."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator
from sphinx.writers.latex import LaTeXTranslator

from pacproofs.render.cards.elements import Block, Formula, Line

ON_SCREEN_ONLY = {"pac-screen", "pac-tool"}


def connect(app: Sphinx) -> None:
    app.add_node(Block, html=(_open_html, _close_html), latex=(_open_block, _close_block))
    app.add_node(Line, html=(_open_html, _close_html), latex=(_open_line, _close_line))
    app.add_node(Formula, latex=(_formula, None))


def _open_html(writer: HTML5Translator, node: nodes.Element) -> None:
    writer.body.append(writer.starttag(node, node["tag"], "", **node.get("html", {})))


def _close_html(writer: HTML5Translator, node: nodes.Element) -> None:
    writer.body.append(f"</{node['tag']}>\n")


def _kind(node: nodes.Element) -> str:
    """pacproofs.sty lays a part out by its last class."""
    return next((name.removeprefix("pac-") for name in node["classes"][::-1] if name.startswith("pac-")), "")


def _open_block(writer: LaTeXTranslator, node: nodes.Element) -> None:
    if ON_SCREEN_ONLY.intersection(node["classes"]):
        raise nodes.SkipNode
    writer.body.append(f"\\begin{{pacblock}}{{{_kind(node)}}}{writer.hypertarget_to(node, anchor=True)}%\n")


def _close_block(writer: LaTeXTranslator, node: nodes.Element) -> None:
    writer.body.append("\\end{pacblock}%\n")


def _open_line(writer: LaTeXTranslator, node: nodes.Element) -> None:
    writer.body.append(f"\\begin{{pacline}}{{{_kind(node)}}}")


def _close_line(writer: LaTeXTranslator, node: nodes.Element) -> None:
    writer.body.append("\\end{pacline}%\n")


def _formula(writer: LaTeXTranslator, node: nodes.Element) -> None:
    writer.body.append(r"\allowbreak{}".join(rf"\pacpiece{{{piece.astext()}}}" for piece in node.children))
    raise nodes.SkipNode
