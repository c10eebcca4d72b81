"""What the questions with a written answer share."""

from decimal import Decimal
from typing import Any

from pacproofs.errors import InputError


def single(answer: Any) -> int | str | Decimal:
    """The one value under a question's heading, whatever its key."""
    value = next(iter(answer.values())) if isinstance(answer, dict) and len(answer) == 1 else answer
    if isinstance(value, bool) or not isinstance(value, int | str | Decimal):
        raise InputError("one value is wanted; write a single line, answer = ...")
    return value


def is_blank(answer: Any) -> bool:
    if isinstance(answer, dict | list):
        return all(map(is_blank, answer.values() if isinstance(answer, dict) else answer))
    return answer is None or (isinstance(answer, str) and not answer.strip())
