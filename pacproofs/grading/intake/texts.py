"""A long text under a heading, as the student typed it, with the lines that it has in their file."""

import re
from typing import NamedTuple

from pacproofs.errors import Place
from pacproofs.grading.intake.answers import TYPOGRAPHY, Written
from pacproofs.support.toml_lines import located

KEY = re.compile(r"""(?im)\A((?:[ \t]*\n)*)[ \t]*(?:answer|proof|solution)[ \t]*[=:][ \t]*(["']?)""")
TRIPLE_QUOTES = re.compile("'{3,}|\"{3,}")
DOUBLED = re.compile(r"(?<!\\)\\\\(?=[A-Za-z]{2})")  # as in \\le, where another backslash was left single


class Text(NamedTuple):
    text: str
    first_line: int = 1
    last_line: int | None = None  # a text in double quotes may have more lines than it takes in the file

    def line(self, line_of_text: int) -> int:
        """The line of the file, for a line of the text. Both are counted from 1."""
        line = self.first_line + line_of_text - 1
        return min(line, self.last_line or line)


def placed(string: str, written: Written) -> Text:
    """A string that TOML could read, with its lines."""
    ends = [located(Place(string=string, offset=offset), written.source).line for offset in (0, len(string) - 1)]
    first, last = (written.lines_above + line if line else None for line in ends)
    return Text(string, first or 1, last)


def as_typed(written: Written) -> Text:
    """All that stands under a heading, where that is not TOML: LaTeX in double quotes, or a quote not closed."""
    heading, *below = written.source.translate(TYPOGRAPHY).split("\n")
    lines = [heading.partition("]")[2].lstrip("]"), *below]
    text = "\n".join("" if line.lstrip().startswith("#") else line for line in lines)
    text = TRIPLE_QUOTES.sub("", text).rstrip()
    if key := KEY.match(text):
        text = key[1] + text[key.end() :].removesuffix(key[2])
    return Text(DOUBLED.sub(r"\\", text), written.lines_above + 1)
