"""A student's files as code and answers. A slip in one part does not hide the others."""

import ast
import json
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import PurePosixPath
from typing import Any

from pacproofs.claims.files import MAX_CHARACTERS, inside, parse_toml
from pacproofs.errors import InputError
from pacproofs.grading.sandbox.parent import Code

MOST_CODE = 300_000
MOST_REPAIRS = 20
STARTS_BLOCK = re.compile(r"(?!(else|elif|except|finally)\b)[A-Za-z_@%!]")


@dataclass(frozen=True)
class Work:
    files: Mapping[str, bytes]

    def named(self, *endings: str) -> list[str]:
        return sorted(name for name in self.files if name.lower().endswith(endings))

    def programs(self, function: str) -> list[str]:
        """The files that define the function or, if none seems to, all that might."""
        defines = re.compile(rf"(def\s+{function}\s*\(|\b{function}\s*=[^=])".encode())
        every = self.named(".py", ".ipynb")
        found = [name for name in every if defines.search(self.files[name])] or every[:1]
        return list({self.files[name]: name for name in reversed(found)}.values())

    def code(self, name: str) -> Code:
        path, notes = PurePosixPath(name), list[str]()
        with inside(path.name):
            cells = (
                _cells(self.files[name])
                if name.lower().endswith(".ipynb")
                else [(path.name, _source(self.files[name]))]
            )
            if sum(len(text) for _, text in cells) > MOST_CODE:
                raise InputError(f"it has more than {MOST_CODE:,} characters of code; hand in less")
            sources = [(cell, _parsable(cell, text, notes)) for cell, text in cells]
        siblings = [PurePosixPath(other) for other in self.named(".py") if other != name]
        helpers = {
            other.name: self.files[str(other)]
            for other in siblings
            if other.parent == path.parent and re.fullmatch(r"\w{1,100}", other.stem) and str(other) in self.files
        }
        return Code(sources, helpers, notes[:3])

    def answer(self, name: str, question: str) -> Any:
        """What one file has under one heading, even if another part of it is not valid TOML."""
        with inside(PurePosixPath(name).name):
            if len(self.files[name]) > MAX_CHARACTERS:
                raise InputError(f"it is larger than {MAX_CHARACTERS:,} bytes; hand in less")
            try:
                text = "\n".join(self.files[name].decode("utf-8-sig").splitlines())
            except UnicodeDecodeError:
                raise InputError("the file is not UTF-8 text; save it as UTF-8") from None
            try:
                return parse_toml(text).get(question)
            except InputError:
                return parse_toml(_section(text, question)).get(question)


def _section(text: str, question: str) -> str:
    """Only the lines under the question's headings, with their numbers kept."""
    kept, heading = [], None
    for line in text.split("\n"):
        if found := re.match(r"""\s*\[+\s*["']?([A-Za-z][\w.-]*)""", line):
            heading = found[1]
        own = f"{heading}.".startswith(f"{question}.") if heading else re.match(rf"\s*{re.escape(question)}\s*=", line)
        kept.append(line if own else "")
    return "\n".join(kept)


def _source(content: bytes) -> str:
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeDecodeError, LookupError):
        raise InputError("the file is not UTF-8 text; save it as UTF-8") from None


def _cells(content: bytes) -> list[tuple[str, str]]:
    try:
        cells = [cell for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
        return [(f"code cell {number}", "".join(cell["source"])) for number, cell in enumerate(cells, 1)]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("this is not a Jupyter notebook; save it again from Jupyter") from None


def _parsable(name: str, text: str, notes: list[str]) -> str:
    """The text without its notebook magics, and without any top-level block that has a syntax error."""
    lines = text.split("\n")
    for _ in range(MOST_REPAIRS + sum(line.lstrip().startswith(("%", "!")) for line in lines[:2000])):
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse("\n".join(lines), name)
            return "\n".join(lines)
        except (ValueError, RecursionError, MemoryError):
            raise InputError("this is not Python that can be read; check the file") from None
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if magic := re.match(r"(\s*)(?:%time +(.*)|[%!].*)", lines[at]):
                lines[at] = magic[1] + (magic[2] or "pass")
                continue
            notes.append(f"{name}, line {at + 1}: {lines[at].strip()[:150]}\n{type(error).__name__}: {error.msg}")
            # An empty body is reported at the start of the next block.
            at -= at > 0 and error.msg.startswith("expected an indented block")
            start = max((i for i in range(at + 1) if STARTS_BLOCK.match(lines[i])), default=0)
            end = next((i for i in range(at + 1, len(lines)) if STARTS_BLOCK.match(lines[i])), len(lines))
            lines[start:end] = [""] * (end - start)
    return ""
