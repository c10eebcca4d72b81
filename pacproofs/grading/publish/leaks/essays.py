"""The prose under a question's heading, which a person might mark."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pacproofs.grading.publish.leaks.layout import COMMENT_MARK, TOML_LINE, Label, Line, Section
from pacproofs.grading.publish.leaks.prose import WORDS

CALLED_THE_ANSWER = re.compile(
    r"(?i)\W*(?:[a-z]+\*?\{)?(?:(?:the|model|sample|correct|my) )?(?:answer|solution|key)"
    r"[*_} ]*(?:[:.]|is\b|$)[*_} ]*(.*)"
)
CODE = re.compile(r"\s*(?:(?:def|class) \w+ ?[(:]|import \w|from \S+ import |[\w.]+(?:, \w+)*(?:\(| ?=)|return\b)")
OTHER_HEADING = re.compile(r"\s*(?:\\(?:sub)*section|\[+[\w.-]+\]+\s*$)")


class Paragraph(NamedTuple):
    lines: list[Line]
    is_called_the_answer: bool


def is_code(line: str) -> bool:
    return bool(CODE.match(line))


def before_another_topic(heading: Label, lines: list[Line]) -> list[Line]:
    """Cut the lines off at the next heading. A # starts one only under a heading of Markdown."""
    level = _level(heading.line.text) if "[" not in heading.line.text else 0
    for index, (_, text) in enumerate(lines):
        is_heading = 0 < _level(text) <= level or OTHER_HEADING.match(text)
        if is_heading and not CALLED_THE_ANSWER.match(text):
            return lines[:index]
    return lines


def _level(line: str) -> int:
    return len(line) - len(line.lstrip("#"))


def paragraphs(section: Section) -> Iterator[Paragraph]:
    """Yield the section's prose. A comment, or what follows code or another heading, must be called the answer."""
    heading, above, below = section
    on_topic = set()
    for line in before_another_topic(heading, below):
        if is_code(line.text) and not line.text.lstrip().startswith("answer"):
            break
        on_topic.add(line.number)
    beside = Line(heading.line.number, heading.rest.partition("#")[2])
    for block in _blocks([*above, beside, *below]):
        called = CALLED_THE_ANSWER.match(block[0].text)
        if called:
            block = [Line(block[0].number, called[1]), *block[1:]]
        is_prose = block[0].number in on_topic and not _is_comment(block[0].text)
        if called or (is_prose and any(WORDS.search(text) for _, text in block)):
            yield Paragraph([Line(number, COMMENT_MARK.sub("", text)) for number, text in block], bool(called))


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Group the lines into runs of comments and runs of prose. Of a line of TOML, only its comment is kept."""
    blocks: list[list[Line]] = [[]]
    for number, text in lines:
        if TOML_LINE.match(text):
            blocks.append([])
            _, mark, remark = text.partition("#")
            text = mark + remark
        is_empty = not text.strip("#'\"` \t")
        changes_kind = bool(blocks[-1]) and _is_comment(text) != _is_comment(blocks[-1][-1].text)
        if is_empty or changes_kind or CALLED_THE_ANSWER.match(text):
            blocks.append([])
        if not is_empty:
            blocks[-1].append(Line(number, text))
    return [block for block in blocks if block]


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "%", "//", "<!--"))
