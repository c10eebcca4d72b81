"""Where a key or a value stands in the text of a TOML file. tomllib keeps no positions, so the text is scanned again.

This runs only when a line has to be named. A fault here can name a wrong line, and cannot change what was read.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from pacproofs.errors import Key, Place

Keys = tuple[Key, ...]

# A string that is never closed runs to the end of its line or, in triple quotes, of the text.
TOKEN = r"""(?xs)
    (?P<blank>       [ \t]+ | \#[^\n]* )
  | (?P<newline>     \n )
  | (?P<long_string> '{3} .*? '{3,5} | "{3} (?:[^\\]|\\.)*? "{3,5} )
  | (?P<open_string> (?:'{3}|"{3}) .* | '[^'\n]*+(?!') | "(?:[^"\\\n]|\\[^\n])*+(?!") )
  | (?P<string>      '[^'\n]*' | "(?:[^"\\\n]|\\[^\n])*" )
  | (?P<sign>        [][{}=,.] )
  | (?P<word>        [^][{}=,.'"\# \t\n]+ )
"""
# What stands for one character in double quotes or, at the end of a line, for none.
CHARACTER = r"(?s)(?P<joined>\\[ \t]*\n\s*)|\\u.{4}|\\U.{8}|\\x.{2}|\\.|."


@dataclass(frozen=True)
class Token:
    kind: str  # the name of a group of TOKEN
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_string(self) -> bool:
        return self.kind in ("string", "long_string")

    def decoded(self) -> str:
        """What a string or a bare key stands for."""
        return str(tomllib.loads(f"key = {self.text}")["key"]) if self.is_string else self.text


def tokens(text: str) -> Iterator[Token]:
    """The tokens of any text, valid or not, without its spaces and comments."""
    for match in re.finditer(TOKEN, text):
        if match.lastgroup != "blank":
            yield Token(match.lastgroup or "", match[0], match.start())


def line_and_column(text: str, index: int) -> dict[str, Any]:
    """The fields of a `Place` for this index into the text."""
    start = text.rfind("\n", 0, index) + 1
    line_text = text[start:].partition("\n")[0]
    return {"line": text.count("\n", 0, index) + 1, "column": index - start + 1, "line_text": line_text}


def located(place: Place, text: str) -> Place:
    """The place with the line and the column that its keys lead to in this text."""
    try:
        index = _layout(text).index_of(place)
    except (ValueError, RecursionError):
        return place
    return place if index is None else replace(place, **line_and_column(text, index))


@lru_cache(maxsize=1)  # a file may have many false steps
def _layout(text: str) -> "Layout":
    tomllib.loads(text)  # the file may have been edited since it was read, and a layout needs valid TOML
    return Layout(text)


class Layout:
    """The position of every table, key and item in a valid TOML text."""

    def __init__(self, text: str) -> None:
        self.starts: dict[Keys, int] = {}  # where each is first mentioned
        self.strings: dict[Keys, Token] = {}
        self._lengths = Counter[Keys]()  # of each list of tables, so far
        self._tokens = [*tokens(text), Token("newline", "\n", len(text))]
        self._next = 0
        self._read_document()

    def index_of(self, place: Place) -> int | None:
        """The index into the text. If the keys name something that is missing, it is that of the table round it."""
        if place.string is not None:
            for keys, token in self.strings.items():
                if keys[: len(place.keys)] == place.keys and token.decoded() == place.string:
                    return _index_in_string(token, place.offset)
        keys = place.keys
        while keys and keys not in self.starts:
            keys = keys[:-1]
        return self.starts.get(keys)

    def _peek(self) -> Token:
        return self._tokens[self._next]

    def _take(self) -> Token:
        self._next += 1
        return self._tokens[self._next - 1]

    def _read_document(self) -> None:
        table: Keys = ()
        while self._next < len(self._tokens):
            if self._peek().kind == "newline":
                self._take()
            elif self._peek().text == "[":
                table = self._read_heading()
            else:
                self._read_pair(table)

    def _read_heading(self) -> Keys:
        start = self._take().start
        is_list = self._peek().text == "["
        if is_list:
            self._take()
        keys = self._read_key(())
        if is_list:
            self._lengths[keys] += 1
            keys = (*keys, self._lengths[keys] - 1)
        self.starts[keys] = start
        while self._peek().text == "]":
            self._take()
        return keys

    def _read_key(self, table: Keys) -> Keys:
        """Read a key, which may be dotted. Before a dot, a list of tables stands for the last table in it."""
        keys = table
        while True:
            part = self._take()
            keys = (*keys, part.decoded())
            self.starts.setdefault(keys, part.start)
            if self._peek().text != ".":
                return keys
            self._take()
            if keys in self._lengths:
                keys = (*keys, self._lengths[keys] - 1)

    def _read_pair(self, table: Keys) -> None:
        keys = self._read_key(table)
        self._take()  # the equals sign
        self._read_value(keys)

    def _read_value(self, keys: Keys) -> None:
        first = self._take()
        self.starts.setdefault(keys, first.start)
        if first.is_string:
            self.strings[keys] = first
        elif first.text == "[":
            length = 0
            while self._has_item_before("]"):
                self._read_value((*keys, length))
                length += 1
        elif first.text == "{":
            while self._has_item_before("}"):
                self._read_pair(keys)
        else:
            while self._peek().kind == "word" or self._peek().text == ".":  # the rest of a decimal or a date
                self._take()

    def _has_item_before(self, closing: str) -> bool:
        """Move on to the next item, or else past the closing bracket."""
        while self._peek().text in (",", "\n"):
            self._take()
        if self._peek().text == closing:
            self._take()
            return False
        return True


def _index_in_string(token: Token, offset: int) -> int:
    """Where the character at this offset of a string's value was typed."""
    opening = 1
    if token.kind == "long_string":
        opening = 4 if token.text[3] == "\n" else 3  # TOML drops a line break that comes first
    if token.text.startswith("'"):
        return token.start + opening + offset
    characters = [match.start() for match in re.finditer(CHARACTER, token.text[opening:]) if not match["joined"]]
    return token.start + opening + characters[min(offset, len(characters) - 1)]
