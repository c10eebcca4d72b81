"""The outline of a formula: its text with all that stands in brackets hidden, so that a pattern finds only the rest.

Every function here keeps the length of the text, so that a place in one is the same place in the others.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

HIDDEN = "░"
BRACKET = re.compile(
    r"(?P<open>\\begin\{\w*cases\}|\\lbrace|\\?\{|[(\[])|(?P<close>\\end\{\w*cases\}|\\rbrace|\\?\}|[)\]])|\\\\"
)
END = r"(?![a-zA-Z])"  # of a command
DEFINES = rf":=|≔|≜|\\(?:coloneqq?|triangleq|defeq){END}"
IMPLIES = rf"(?<![<=])==?>|[⇒⟹]|\\(?:implies|Rightarrow|Longrightarrow){END}"
IFF = rf"<==?>|[⇔⟺]|\\(?:iff|Leftrightarrow|Longleftrightarrow){END}|(?<![\w\\])iff\b"
IMPLIED = rf"[⇐⟸]|\\(?:impliedby|Leftarrow|Longleftarrow){END}"
ARROW = f"{IFF}|{IMPLIES}|{IMPLIED}"
MEMBER = rf"[∈⊆⊂]|\\(?:in|subseteq|subset){END}|(?<![\w\\])in\b"
RELATION = (
    rf"(?:\\not\s*|\bnot\s+)?(?:[<>=!]=|=<|(?<![-:|])[<>=]|[≤≥≠⩽⩾≦≧≈∉⊇]|{MEMBER}"
    rf"|\\(?:[lg]eq?|[lg]eqslant|[lg]eqq|[lg]t|neq?|notin|approx|supseteq){END})"
)


class Text(NamedTuple):
    """A part of the proof's text, with its place."""

    text: str
    offset: int

    def cut(self, start: int, stop: int | None = None) -> "Text":
        """That part of it, without the spaces round it."""
        part = self.text[start:stop]
        return Text(part.strip(), self.offset + start + len(part) - len(part.lstrip()))

    def split(self, pattern: str) -> list["Text"]:
        """The parts between the matches outside every bracket, with those matches between them."""
        parts, start = [], 0
        for match in re.finditer(pattern, outline(self.text)):
            parts += [self.cut(start, match.start()), self.cut(*match.span())]
            start = match.end()
        return [*parts, self.cut(start)]

    def has(self, pattern: str) -> bool:
        """Whether the pattern is found outside every bracket."""
        return re.search(pattern, outline(self.text)) is not None


def groups(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """Where the inside of each outermost bracket starts and stops. One that is never closed runs to the end."""
    depth = inside = 0
    for bracket in BRACKET.finditer(text, start):
        if bracket["open"]:
            depth += 1
            inside = bracket.end() if depth == 1 else inside
        elif bracket["close"] and depth:
            depth -= 1
            if not depth:
                yield inside, bracket.start()
    if depth:
        yield inside, len(text)


def outline(text: str) -> str:
    parts, end = [], 0
    for start, stop in groups(text):
        parts += [text[end:start], HIDDEN * (stop - start)]
        end = stop
    return "".join([*parts, text[end:]])


def overwritten(text: str, start: int, stop: int, new: str = "") -> str:
    """With that part replaced by the new text, and as many spaces as keep the length."""
    stop = min(stop, len(text))
    return text[:start] + new.ljust(stop - start)[: stop - start] + text[stop:]


def blanked(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda match: " " * len(match[0]), text)
