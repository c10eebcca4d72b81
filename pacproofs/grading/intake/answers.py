"""A file of written answers, heading by heading. A slip under one heading does not hide the others."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pacproofs.errors import InputError
from pacproofs.support.files import MAX_CHARACTERS, decode, parse_toml

MOST_SECTIONS = 300
MOST_TABLE_DEPTH = 20
HEADING = re.compile(
    r"""\s*(?:\[+\s*["']?(\w*[^\W\d][\w .-]*)(?:[^=]*$|["']?\]\s*answer\s*=)"""
    r"""|\[+(\d[\w.-]*)\]+\s*(?:#|$)|(\w[\w.-]*)\]+\s*$)"""
)
PLAIN_HEADING = re.compile(r"\s*\[+[\w.-]+\]+\s*(#.*)?")  # even a text that lacks its closing quotes ends there
ANSWER = re.compile(r"(?i)^answer\s*[=:]\s*")
INNER = re.compile(r"(?i)\.(steps?|let|atoms?)\b.*")  # any other dot is part of a question's id
FENCED = re.compile(r"(?s)\A```\w* *\n(.*\n)```\s*\Z")  # a whole file that was pasted from Markdown
TRIPLE_QUOTES = re.compile("'''|\"\"\"")
TYPOGRAPHY = str.maketrans({**dict.fromkeys("“”„", '"'), **dict.fromkeys("‘’", "'"), "\xa0": " ", "\ufeff": None})


@dataclass(frozen=True)
class Written:
    """What stands under one heading. With no heading, it is a part of the file that cannot be read."""

    file: str
    heading: str
    value: Any = None
    problem: str = ""
    raw: str = ""  # its lines as they were typed, if they are not TOML
    source: str = field(default="", compare=False, repr=False)  # the file, or the part of it, that it was read from
    lines_above: int = field(default=0, compare=False, repr=False)  # those of the file that come before its source


def parts(value: Any) -> list[Any]:
    """List the values directly inside a table or a list. Anything else has none."""
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def is_blank(answer: Any) -> bool:
    if isinstance(answer, dict | list):
        return all(map(is_blank, parts(answer)))
    return answer is None or (isinstance(answer, str) and not answer.strip())


def loosely(heading: str) -> str:
    """Reduce a heading to a form that is the same for any that a person takes for it, as Finite_m for finite-m."""
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", heading.casefold())


def text_of(content: bytes) -> str:
    """Decode a file, or give an empty text if it is not one. Whoever read the file first has reported that."""
    try:
        return decode(content)
    except InputError:
        return ""


def read_answers(name: str, content: bytes) -> list[Written]:
    """Read a file as TOML if it is that, and otherwise save what can be read under each heading."""
    if len(content) > MAX_CHARACTERS:
        return [Written(name, "", problem=f"it is larger than {MAX_CHARACTERS:,} bytes; hand in less")]
    try:
        text = decode(content)
    except InputError as error:
        return [Written(name, "", problem=str(error))]
    text = FENCED.sub(r"\n\1", text)
    with suppress(InputError):
        return _tables(name, text)
    sections = _sections(text)
    if len(sections) > MOST_SECTIONS:
        return [Written(name, "", problem=f"it is not valid TOML, and has more than {MOST_SECTIONS} parts")]
    return [written for heading, lines in sections for written in _with_source(name, heading, lines)]


def read_comments(content: bytes) -> Iterator[tuple[str, str]]:
    """Yield each comment with the heading above it, and again with any heading that comes straight after it.

    A heading counts even if it is commented out.
    """
    heading = ""
    block: list[str] = []  # the comments on the lines just before this one
    for line in text_of(content)[:MAX_CHARACTERS].splitlines():
        code, hash_sign, comment = line.partition("#")
        match = HEADING.match(code) or HEADING.match(comment)
        if match:
            heading = INNER.sub("", _heading_text(match))
            for above in block:
                yield heading, above
        is_only_comment = bool(hash_sign) and not code.strip()
        if match or not is_only_comment:
            block = []
        words = " ".join(comment.split())
        if words:
            yield heading, words
            if is_only_comment:
                block.append(words)


def _heading_text(match: re.Match[str]) -> str:
    """The name that HEADING matched, in whichever of its forms."""
    return next(group for group in match.groups() if group).strip()


def _tables(name: str, text: str) -> list[Written]:
    tables = parse_toml(text)
    level: list[Any] = [tables]
    for _ in range(MOST_TABLE_DEPTH):
        level = [inner for value in level for inner in parts(value)]
    if level:
        raise InputError(f"it is nested more than {MOST_TABLE_DEPTH} deep", "write it more simply", code="too-deep")
    return [Written(name, heading, value, source=text) for heading, value in tables.items()]


def _sections(text: str) -> list[tuple[str, dict[int, str]]]:
    """Group the numbered lines by heading. [[proof.step]] goes on with [proof], but a second [proof] starts anew."""
    sections: list[tuple[str, dict[int, str]]] = [("", {})]
    latest: dict[str, dict[int, str]] = {}
    lines = sections[0][1]
    in_quotes = False
    for number, line in enumerate(text.split("\n")):
        match = HEADING.match(line)
        if match and (not in_quotes or PLAIN_HEADING.fullmatch(line)):
            in_quotes = False
            whole = _heading_text(match)
            heading = INNER.sub("", whole)
            if heading == whole or heading not in latest:
                latest[heading] = {}
                sections.append((heading, latest[heading]))
            lines = latest[heading]
        lines[number] = line
        if len(TRIPLE_QUOTES.findall(line)) % 2 == 1:
            in_quotes = not in_quotes
    return sections


def _with_source(name: str, heading: str, lines: dict[int, str]) -> list[Written]:
    first, last = min(lines, default=0), max(lines, default=0)
    text = "\n".join(lines.get(number, "") for number in range(first, last + 1))
    answers = _section(name, heading, text, first)
    return [replace(written, source=written.source or text, lines_above=first) for written in answers]


def _section(name: str, heading: str, text: str, first: int) -> list[Written]:
    """Read one heading's lines: as TOML, then with straight quotes, and then as a bare value."""
    for version in dict.fromkeys([text, text.translate(TYPOGRAPHY)]):
        with suppress(InputError):
            return _tables(name, version)
    stripped = [line.translate(TYPOGRAPHY).strip() for line in text.split("\n")]
    typed = [line for line in stripped if line and not line.startswith("#")]
    if not heading:
        problem = _problem(text, first)
        return [_line(name, line, problem) for line in typed[:MOST_SECTIONS]]
    heading_line, *below = typed
    beside = heading_line.partition("]")[2].lstrip("] ")
    if _value(beside) and ("=" in beside or not any(map(_value, below))):  # as in [finite-m] 99
        below = [beside, *below]
    values = [value for value in map(_value, below) if value]
    raw = ANSWER.sub("", "\n".join(below)).strip("\"' \n")
    if len(values) < 2 and not INNER.search(heading_line):
        return [Written(name, heading, "".join(values), raw=raw)]
    with suppress(InputError):  # perhaps only the heading is not TOML, as with [my proof]
        renamed = text.translate(TYPOGRAPHY).replace(f"[{heading}", "[_")
        return [Written(name, heading, _tables(name, renamed)[0].value)]
    return [Written(name, heading, problem=_problem(text, first), raw=raw)]


def _problem(text: str, lines_above: int) -> str:
    """Say why a section cannot be read, with the line number that it has in its file."""
    try:
        _tables("", "\n" * lines_above + text)
    except InputError as error:
        return str(error)
    return ""


def _line(name: str, line: str, problem: str) -> Written:
    """Read a line above the first heading, where it may be a whole answer: finite-m = 99."""
    match = re.fullmatch(r"([\w-]+)\s*=(.*)", line)
    return Written(name, match[1], _value(match[2])) if match else Written(name, "", problem=problem)


def _value(typed: str) -> str:
    """Strip a value that is not TOML, such as a formula with no quotes, of `answer =`, a comment and stray quotes."""
    return ANSWER.sub("", typed).partition("#")[0].strip().strip("\"'").strip()
