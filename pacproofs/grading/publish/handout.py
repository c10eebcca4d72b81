"""The handout: one page of HTML, with its mathematics as MathML. It needs no script and no network."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape, unescape
from pathlib import Path
from string import Template
from typing import Any
from unicodedata import category
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt

from pacproofs.errors import InputError
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.kinds.question import points_text
from pacproofs.grading.publish import markup
from pacproofs.grading.publish.starter import ANSWERS, CODE, LEARNERS, PREVIEW, how_to_prove, how_to_write
from pacproofs.support.markup import Markup, tag

PAGE = Path(__file__).with_name("templates") / "handout.html"
# What mathematics needs. With others, such as href and style, it could link or restyle the page.
ATTRIBUTES = {
    *("accent", "accentunder", "columnalign", "depth", "display", "displaystyle", "fence", "form", "height"),
    *("linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel"),
    *("stretchy", "width"),
}


def _mathml(latex: str, display: bool) -> str:
    """Convert LaTeX to MathML, or raise InputError if it cannot be typeset."""
    source = re.sub(r"\{(aligned|gathered)\}", "{align*}", latex)
    cause = f"${latex.strip()[:80]}$ cannot be typeset"
    try:
        root = convert_to_element(source, display="block" if display else "inline")
    except Exception:  # it raises many kinds, with no common base
        raise InputError(cause, "check its braces", code="bad-latex") from None
    for element in root.iter("mi"):
        if re.fullmatch(r"\\[A-Za-z]+|&", element.text or ""):
            raise InputError(cause, f"replace {element.text}", code="bad-latex")
    return _serialised(root)


def _serialised(element: Element) -> Markup:
    """Write MathML as HTML, with all its text escaped and only the harmless attributes."""
    text = unescape(element.text or "")
    kept = {name: value for name, value in element.attrib.items() if name in ATTRIBUTES}
    is_sign = len(text) == 1 and (text == ":" or (category(text) == "Sm" and text not in "∞∂∅∇"))
    element_name = "mo" if element.tag == "mi" and is_sign else element.tag  # which gets it its spaces
    if element_name == "mo" and text in ("|", "‖") and "fence" not in kept:  # or it is spaced as a relation
        kept |= {"lspace": "0", "rspace": "0", "stretchy": "false"}
    if element_name == "mi" and len(text) > 1:
        kept["class"] = "function"
    return tag(element_name, text, *map(_serialised, element), **kept)


@cache
def _markdown() -> MarkdownIt:
    def render(latex: str, options: dict[str, Any]) -> str:
        return _mathml(latex, options["display_mode"])

    return markup.parser(renderer=render)


def typeset(paragraphs: Sequence[str]) -> str:
    return str(_markdown().render("\n\n".join(paragraphs)))


def handout(assignment: Assignment, tool: str = "") -> bytes:
    """Make the page. `tool` is HTML to go after the questions; only with one may it load anything, from its site."""
    page = Template(PAGE.read_text(encoding="utf-8")).substitute(
        title=escape(assignment.title),
        points=points_text(assignment.points),
        introduction=typeset([assignment.table.text]),
        how=typeset(_how_to_answer(assignment)),
        guide=_guide(assignment),
        sources="'self'" if tool else "'none'",
        styles="'self' " if tool else "",
        tool=tool,
        questions="\n".join(_sections(assignment)),
    )
    return page.encode()


def _how_to_answer(assignment: Assignment) -> list[str]:
    files = " and ".join(f"`{name}`" for name in (ANSWERS, CODE) if name in assignment.starter.files)
    paragraphs = [f"Fill in the starter's {files or 'files'}, as each question shows, and hand in your work."]
    paragraphs += how_to_write(assignment.questions)
    if any(question.table.kind == "learner" for question in assignment.questions):
        paragraphs.append(LEARNERS)
    return [*paragraphs, PREVIEW]


def _guide(assignment: Assignment) -> str:
    paragraphs = how_to_prove(assignment.questions)
    return tag("div", "\n", Markup(typeset(paragraphs)), class_="guide") + "\n" if paragraphs else ""


def _sections(assignment: Assignment) -> Iterator[Markup]:
    for question in assignment.questions:
        table = question.table
        heading = tag("h2", f"Question {table.id} ", tag("small", points_text(table.points)))
        task = re.sub(r"<li>(?=\([a-z]\) )", '<li class="option">', typeset(question.task()))
        skeleton = tag("pre", question.skeleton(), class_="answer")
        yield tag("section", "\n", heading, "\n", Markup(task), skeleton, "\n")
