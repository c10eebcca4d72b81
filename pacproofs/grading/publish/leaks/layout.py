"""Where a text names a question, and what stands beside or under the name, whatever its markup."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pacproofs.grading.intake.answers import loosely
from pacproofs.grading.publish.leaks.prose import POINTS

MOST_SECTION_LINES = 200  # that are read under a heading
MOST_LINE_LENGTH = 300  # of which any more is not read
COMMENT_MARK = re.compile(r"^[ \t]*(?:[#;%>+]|//)+ ?")
TOML_LINE = re.compile(r"""\s*(?:[\[\]{]|["']?[\w.-]+["']?\s*=)""")
# A line whose first word is a question's id: [[q1.step]], ## Question q1, \section*{q1}, or 1. `q1`: 99.
LABEL = r"""
    [ \t]*+ (?: [^\w\n] | \\[a-z]++ | \d[\d.]{{0,5}}(?:[.)][ ]|[ ]\|) | [a-z]\)[ ] ){{0,80}}? (?:ok[ ]++)?
    (?P<opening> \[{{1,2}}[ ]?["']? | (?:question|problem|exercise)[ ]+["'`*]* )?
    (?P<id>{any_id}) ["']? (?:\.(?:steps?|let|atoms?)\b[\w.]*)? (?![\w-]|\.\w)
    [\]}}`* ]* (?P<rest>.*)
"""
SEPARATORS = "|\t&;,"


class Line(NamedTuple):
    number: int
    text: str


class Label(NamedTuple):
    """A line that starts with a question's id."""

    question: str
    line: Line
    rest: str  # of its line
    is_announced: bool  # by a bracket, or by a word such as "Question"

    @property
    def is_heading(self) -> bool:
        return self.is_announced or not POINTS.sub("", self.rest).strip(":.}* \t")


class Section(NamedTuple):
    heading: Label
    above: list[Line]  # the comment that runs into the heading
    below: list[Line]


def _spellings(name: str) -> str:
    """Make a pattern for an id with any separator, or none, between its words."""
    words = re.split("[-_.]", name)
    return r"(?:[-_. ]|\\_)?".join(map(re.escape, words))


class Labeller:
    """It recognises the questions' ids, however they are spelt and marked up."""

    def __init__(self, ids: Sequence[str]) -> None:
        self.by_loose_id = {loosely(name): name for name in ids}
        longest_first = sorted(ids, key=len, reverse=True)
        any_id = "|".join(map(_spellings, longest_first))
        self.pattern = re.compile(LABEL.format(any_id=any_id), re.IGNORECASE | re.VERBOSE)

    def question(self, name: str) -> str:
        """Return the id that this name loosely matches. It is empty if there is none."""
        return self.by_loose_id.get(loosely(name), "")

    def labels(self, lines: list[Line]) -> Iterator[Label]:
        for line in lines:
            if match := self.pattern.match(line.text):
                yield Label(self.question(match["id"]), line, match["rest"][:MOST_LINE_LENGTH], bool(match["opening"]))


def sections(headings: list[Label], lines: list[Line]) -> Iterator[Section]:
    """Split the lines at the headings. A comment that follows a blank line belongs to the heading after it."""
    starts = [heading.line.number - lines[0].number for heading in headings]
    for heading, (start, end) in zip(headings, pairwise([*starts, len(lines)]), strict=True):
        above = _last_comment(lines[max(0, start - MOST_SECTION_LINES) : start])
        below = lines[start + 1 : min(end, start + MOST_SECTION_LINES)]
        before_comment = below[: len(below) - len(_last_comment(below))]
        is_about_the_next = end < len(lines) and bool(before_comment) and not before_comment[-1].text
        yield Section(heading, above, before_comment if is_about_the_next else below)


def _last_comment(lines: list[Line]) -> list[Line]:
    """Return the run of comments with which these lines end. TOML that is commented out is not part of it."""
    block = []
    for line in reversed(lines):
        if not line.text.lstrip().startswith("#") or TOML_LINE.match(COMMENT_MARK.sub("", line.text)):
            break
        block.append(line)
    return block[::-1]


def columns(label: Label, lines: list[Line]) -> list[tuple[str, str]]:
    """If the label starts a row of a table, list the cells after it, each after the top cell of its column."""
    separator = label.rest[:1]
    if not separator or separator not in SEPARATORS:
        return []
    row, top = _cells(label.line.text, separator), label.line
    index = label.line.number - lines[0].number
    for line in reversed(lines[max(0, index - MOST_SECTION_LINES) : index]):
        if line.text.count(separator) < len(row) - 1:
            break
        top = line
    cells_after = len(_cells(label.rest, separator)) - 1
    pairs = list(zip(_cells(top.text, separator), row, strict=False))
    return pairs[len(row) - cells_after :]


def _cells(line: str, separator: str) -> list[str]:
    plain = line[: 2 * MOST_LINE_LENGTH].replace("\r", "").removesuffix("\\\\")
    return [cell.strip() for cell in next(csv.reader([plain], delimiter=separator, skipinitialspace=True))]
