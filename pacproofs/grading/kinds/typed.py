"""Finding what a student typed under a heading, and marking it so that no doubt about its reading costs marks."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pacproofs.calculator.answers import exact_sides, other_readings
from pacproofs.calculator.values import read_number
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.resolve import Scope
from pacproofs.errors import InputError
from pacproofs.grading.intake.answers import is_blank
from pacproofs.grading.kinds.question import T
from pacproofs.grading.marks import Mark, for_review
from pacproofs.syntax.answers import Answer, Side, read_answer, read_instructors
from pacproofs.syntax.strict import is_as_typed

LONGEST_READING = 600
# Between double quotes, TOML makes a control character of the start of \frac, \times or \right.
ESCAPED = {
    "\f": ("f", ("",)),
    "\b": ("b", ("",)),
    "\t": ("t", ("imes", "ext", "heta", "au", "o ", "frac", "binom")),
    "\r": ("r", ("ight", "ho", "floor", "ceil", "vert")),
    "\n": ("n", ("eq ", "otin ")),
}


def only(answer: Any, key: str = "answer") -> Any:
    """The one value under a question's heading, whatever its key. Notes may stand beside it, but no `answer2`."""
    if not isinstance(answer, dict):
        return answer
    filled = {name.casefold(): value for name, value in answer.items() if not is_blank(value)}
    if len(filled) == 1:
        return next(iter(filled.values()))
    has_second_answer = any(re.fullmatch(rf"{key}[-_ ]?\d+", name) for name in filled)
    return None if has_second_answer else filled.get(key)


def unescaped(text: str) -> str:
    """With the backslashes that TOML took for escapes put back."""
    for control, (letter, endings) in ESCAPED.items():
        for ending in endings:
            text = text.replace(control + ending, f"\\{letter}{ending}")
    return text


def single(answer: Any) -> str:
    """The text of an answer that is one value."""
    answer = only(answer)
    if isinstance(answer, bool) or not isinstance(answer, int | str | Decimal):
        raise InputError("one value is wanted", "write a single line, answer = ...", code="not-one-value")
    return unescaped(str(answer))


def with_plain_wrong_answers(table: T, scope: Scope, least_of: str | None = None) -> T:
    """An instructor's `wrong` answer means what a key would. It is respelt if a student's would be sent to review."""

    def respelt(typed: Any) -> Any:
        if not isinstance(typed, str):
            return typed
        with suppress(InputError):
            return read_answer(typed, scope, least_of=least_of).typed
        with suppress(InputError):
            return " = ".join(map(str, read_instructors(typed, scope, least_of=least_of)))
        return typed

    return table.model_copy(update={"wrong": [*map(respelt, table.wrong)]})


def students_number(answer: Any) -> Rational:
    """One fraction, such as a coordinate or a mass. Unlike an instructor's, it may not be one that reads two ways."""
    value = only(answer)
    typed = single(value).strip()
    return read_number(value) if isinstance(value, int | Decimal) else read_number(typed, is_literal=False)


def read_as(typed: str, reading: object, subject: str = "It") -> str:
    """The line of feedback that shows how a text was read, unless that is just as it was typed."""
    shown = str(reading)
    if is_as_typed(shown, typed):
        return ""
    if len(shown) > LONGEST_READING:
        shown = f"{shown[:LONGEST_READING]}.."
    return f"{subject} was read as {shown}."


def mark_every_reading(
    answer: Answer, mark_side: Callable[[Side], Mark], claimed: Callable[[Answer], Sequence[Side]] = exact_sides
) -> Mark:
    """All the sides that the answer claims must earn the same, and no other reading of it may earn more."""
    sides = claimed(answer)
    mark, *others = map(mark_side, sides)
    if any((other.share, other.review) != (mark.share, mark.review) for other in others):
        least = min(other.share for other in (mark, *others))
        mark = for_review("its sides were not shown to be equal", least)
    elif mark.share < 1 and not mark.review:
        for side in other_readings(answer, claimed):
            with suppress(InputError):
                other = mark_side(side)
                if other.share > mark.share or other.review:
                    mark = for_review(f"it may mean {sides[0]} or {side}", mark.share)
                    break
    return mark.saying(read_as(answer.typed, answer))
