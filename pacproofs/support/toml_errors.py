"""Which line to correct in a text that is not TOML.

tomllib says where it stopped. After a missing bracket, comma or quote, that is on a later line, which is correct.
"""

import re
import tomllib
from dataclasses import dataclass
from itertools import islice, takewhile

from pacproofs.errors import InputError
from pacproofs.support.toml_lines import Token, line_and_column, tokens

KEY = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
DOTTED_KEY = rf"{KEY}(?:[ \t]*\.[ \t]*{KEY})*"
# The start of a line that is a key with its value, or a heading.
STATEMENT = rf"""(?m)^[ \t]*(?:{DOTTED_KEY}[ \t]*=(?!=)|\[\[?[ \t]*[A-Za-z][\w. -]*\]\]?[ \t]*(?:#.*)?$)"""
CLOSING = {"[": "]", "{": "}"}
CURLY_QUOTES = "[“”‘’]"
MOST_REPAIRS = 5  # of one string, each of which costs a reading of the whole text


@dataclass(frozen=True)
class _Fault:
    index: int
    problem: str
    cure: str
    code: str = "not-toml"


def syntax_error(text: str, error: ValueError | RecursionError) -> InputError:
    if not isinstance(error, tomllib.TOMLDecodeError):
        problem = "it is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
        return InputError(f"this is not valid TOML: {problem}", "write it more simply", code="not-toml")
    problem, stop = _problem_and_index(text, error)
    before = list(takewhile(lambda token: token.start < stop, tokens(text)))
    fault = (
        _unclosed_long_string(text, before, stop)
        or _unclosed_string(before)
        or _fault_in_brackets(text, before, stop)
        or _repeated_key(text, before, stop)
        or _Fault(stop, problem, _cure(text, before, stop))
    )
    refusal = InputError(f"this is not valid TOML: {fault.problem}", fault.cure, code=fault.code)
    return refusal.at(**line_and_column(text, min(fault.index, len(text.rstrip("\n")))))


def _problem_and_index(text: str, error: tomllib.TOMLDecodeError) -> tuple[str, int]:
    """Before Python 3.14, tomllib gives the position only at the end of its message."""
    problem, _, position = str(error).rpartition(" (at ")
    numbers = [int(number) for number in re.findall(r"\d+", position)]
    if not numbers:
        return problem, len(text)
    line, column = numbers
    return problem, sum(len(above) + 1 for above in text.split("\n")[: line - 1]) + column - 1


def _stop(text: str) -> int | None:
    """The index at which tomllib stops, or None if the text is TOML."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        return _problem_and_index(text, error)[1]
    except (ValueError, RecursionError):
        return 0
    return None


def _unclosed_long_string(text: str, before: list[Token], stop: int) -> _Fault | None:
    """Such a string runs on to the quotes that open the next one. It shows by reading further once it is closed."""
    last = next((token for token in reversed(before) if token.text.startswith(("'''", '"""'))), None)
    if last is None:
        return None
    quotes = last.text[:3]
    fault = _Fault(last.start, f"the {quotes} on this line is not closed", f"end the text with {quotes}")
    if last.kind == "open_string":
        return fault
    brackets = _open_brackets([token for token in before if token.start < last.start])
    repair = quotes + "".join(CLOSING[bracket.text] for bracket in reversed(brackets)) + "\n"
    for swallowed in islice(re.compile(STATEMENT).finditer(text, last.start, last.end), MOST_REPAIRS):
        new_stop = _stop(text[: swallowed.start()] + repair + text[swallowed.start() :])
        if new_stop is None or new_stop > stop + len(repair):
            return fault
    return None


def _unclosed_string(before: list[Token]) -> _Fault | None:
    string = next((token for token in before if token.kind == "open_string"), None)
    if string is None:
        return None
    quote = string.text[0]
    cure = f"end the text with {quote}, or put {quote * 3} round a text of several lines"
    if re.search(CURLY_QUOTES, string.text):
        cure = "use straight quotes"
    return _Fault(string.start, f"the {quote} on this line is not closed", cure)


def _open_brackets(before: list[Token]) -> list[Token]:
    brackets: list[Token] = []
    for token in before:
        if token.text in CLOSING:
            brackets.append(token)
        elif token.text in CLOSING.values() and brackets:
            brackets.pop()
    return brackets


def _fault_in_brackets(text: str, before: list[Token], stop: int) -> _Fault | None:
    line_start = text.rfind("\n", 0, stop) + 1
    brackets = _open_brackets(before)
    from_above = _open_brackets([token for token in before if token.start < line_start])
    if from_above and re.compile(STATEMENT).match(text, line_start):
        return _unclosed(from_above[-1])
    if not brackets:
        return None
    if text[stop : stop + 1] in ("", "\n"):
        return _unclosed(brackets[-1])
    previous = next(token for token in reversed(before) if token.kind != "newline")
    if previous.end < line_start and previous.text not in (",", "["):
        return _Fault(previous.end, "a comma is missing after an item of the list", "add it")
    return None


def _unclosed(bracket: Token) -> _Fault:
    cure = "add its ]" if bracket.text == "[" else "add its }, on the same line"
    return _Fault(bracket.start, f"the {bracket.text} on this line is not closed", cure)


def _repeated_key(text: str, before: list[Token], stop: int) -> _Fault | None:
    """A heading or a key that is TOML by itself can only clash with an earlier one."""
    start, depth = 0, 0
    for token in before:
        if token.text in CLOSING:
            depth += 1
        elif token.text in CLOSING.values():
            depth -= 1
        elif token.kind == "newline" and depth == 0:
            start = token.end
    statement = text[start:stop] + text[stop:].partition("\n")[0]
    if not statement.strip() or _stop(statement) is not None:
        return None
    name = statement.partition("=")[0].partition("#")[0].strip()
    if name.startswith("["):
        cure = "remove one of them, or give both double brackets"
        return _Fault(start, f"{name} clashes with a heading or a key above it", cure, "repeated-heading")
    cure = "remove one of them, or add the heading that is missing between them"
    return _Fault(start, f"{name} has a value already in this table", cure, "repeated-key")


def _cure(text: str, before: list[Token], stop: int) -> str:
    typed = line_and_column(text, stop)["line_text"].strip(" ")
    if before and before[-1].text.startswith('"') and "\\" in before[-1].text and stop <= before[-1].end:
        return "put text with backslashes in single quotes, or in '''triple single quotes'''"
    if re.search(r"=\s*\d+/\d", typed):
        return 'put a fraction in quotes, as in "1/3"'
    if "\xa0" in typed:
        return "replace the no-break space by a plain one"
    if re.search(CURLY_QUOTES, typed):
        return "use straight quotes"
    return f"correct the line: {typed[:100]}"
