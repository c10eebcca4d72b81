"""A file of written answers, heading by heading. A slip under one heading does not hide the others."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pacproofs.errors import InputError
from pacproofs.support.files import MAX_CHARACTERS, decode, parse_toml

MOST_SECTIONS = 300
MOST_NESTING = 20
HEADING = re.compile(
    r"""\s*(?:\[+\s*["']?(\w*[^\W\d][\w .-]*)(?:[^=]*$|["']?\]\s*answer\s*=)"""
    r"""|\[+(\d[\w.-]*)\]+\s*(?:#|$)|(\w[\w.-]*)\]+\s*$)"""
)
PLAIN_HEADING = re.compile(r"\s*\[+[\w.-]+\]+\s*(#.*)?")  # even a text that lacks its closing quotes ends there
ANSWER = re.compile(r"(?i)^answer\s*[=:]\s*")
INNER = re.compile(r"(?i)\.(steps?|let|atoms?)\b.*")  # any other dot is part of a question's id
FENCED = re.compile(r"(?s)\A```\w* *\n(.*\n)```\s*\Z")  # a whole file that was pasted from Markdown
TYPOGRAPHY = str.maketrans({**dict.fromkeys("“”„", '"'), **dict.fromkeys("‘’", "'"), "\xa0": " ", "\ufeff": None})


@dataclass(frozen=True)
class Written:
    """What stands under one heading. With no heading, it is a part of the file that cannot be read."""

    file: str
    heading: str
    value: Any = None
    problem: str = ""
    raw: str = ""  # its lines as they were typed, if they are not TOML


def parts(value: Any) -> list[Any]:
    return [*value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []


def is_blank(answer: Any) -> bool:
    if isinstance(answer, dict | list):
        return all(map(is_blank, parts(answer)))
    return answer is None or (isinstance(answer, str) and not answer.strip())


def loosely(heading: str) -> str:
    """The same for headings that a person takes for the same, such as Finite_m and finite-m."""
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", heading.casefold())


def text_of(content: bytes) -> str:
    """For a second look at a file. If it is not text, then its reader has said so, and this is empty."""
    try:
        return decode(content)
    except InputError:
        return ""


def read_answers(name: str, content: bytes) -> list[Written]:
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
    return [written for heading, lines in sections for written in _section(name, heading, lines)]


def read_comments(content: bytes) -> Iterator[tuple[str, str]]:
    """Each comment with the heading above it, and again with the one that it runs into, even if that is a comment."""
    heading, block = "", list[str]()
    for line in text_of(content)[:MAX_CHARACTERS].splitlines():
        code, mark, comment = line.partition("#")
        if found := HEADING.match(code) or HEADING.match(comment):
            heading = INNER.sub("", next(filter(None, found.groups())).strip())
            yield from ((heading, above) for above in block)
        if found or code.strip() or not mark:
            block = []
        if words := " ".join(comment.split()):
            yield heading, words
            block += [words] * (not code.strip())


def _tables(name: str, text: str) -> list[Written]:
    tables = parse_toml(text)
    level: list[Any] = [tables]
    for _ in range(MOST_NESTING):
        level = [inner for value in level for inner in parts(value)]
    if level:
        raise InputError(f"it is nested more than {MOST_NESTING} deep; write it more simply")
    return [Written(name, heading, value) for heading, value in tables.items()]


def _sections(text: str) -> list[tuple[str, dict[int, str]]]:
    """The numbered lines under each heading. [[proof.step]] goes on with [proof], but a second [proof] starts anew."""
    sections: list[tuple[str, dict[int, str]]] = [("", {})]
    latest: dict[str, dict[int, str]] = {}
    lines = sections[0][1]
    in_quotes = False
    for number, line in enumerate(text.split("\n")):
        if (found := HEADING.match(line)) and (not in_quotes or PLAIN_HEADING.fullmatch(line)):
            in_quotes = False
            whole = next(filter(None, found.groups())).strip()
            heading = INNER.sub("", whole)
            if heading == whole or heading not in latest:
                latest[heading] = {}
                sections.append((heading, latest[heading]))
            lines = latest[heading]
        lines[number] = line
        in_quotes ^= len(re.findall("'''|\"\"\"", line)) % 2 == 1
    return sections


def _section(name: str, heading: str, lines: dict[int, str]) -> list[Written]:
    text = "\n".join(
        lines.get(number, "") for number in range(max(lines, default=0) + 1)
    )  # so lines keep their numbers
    try:
        return _tables(name, text)
    except InputError as error:
        problem = str(error)
    with suppress(InputError):
        return _tables(name, text.translate(TYPOGRAPHY))
    said = [line for line in (line.translate(TYPOGRAPHY).strip() for line in lines.values()) if line[:1] not in "#"]
    if not heading:
        return [_line(name, line, problem) for line in said[:MOST_SECTIONS]]
    beside, below = said[0].partition("]")[2].lstrip("] "), said[1:]
    if _value(beside) and ("=" in beside or not any(map(_value, below))):  # as in [finite-m] 99
        below = [beside, *below]
    filled = [*filter(None, map(_value, below))]
    raw = ANSWER.sub("", "\n".join(below)).strip("\"' \n")
    if len(filled) < 2 and not INNER.search(said[0]):
        return [Written(name, heading, "".join(filled), raw=raw)]
    with suppress(InputError):  # perhaps only the heading is not TOML, as with [my proof]
        [written, *_] = _tables(name, text.translate(TYPOGRAPHY).replace(f"[{heading}", "[_"))
        return [Written(name, heading, written.value)]
    return [Written(name, heading, problem=problem, raw=raw)]


def _line(name: str, line: str, problem: str) -> Written:
    """Above the first heading, a line may be a whole answer: finite-m = 99."""
    found = re.fullmatch(r"([\w-]+)\s*=(.*)", line)
    return Written(name, found[1], _value(found[2])) if found else Written(name, "", problem=problem)


def _value(typed: str) -> str:
    """One value that is not TOML, such as a formula without its quotes."""
    return ANSWER.sub("", typed).partition("#")[0].strip().strip("\"'").strip()
