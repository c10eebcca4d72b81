"""Numbers as users type them: 0.05, 5%, 1/20 or 3**1000."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction

from pacproofs.core.exact import reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import spell
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.logic.constants import constant
from pacproofs.core.logic.sorts import REAL
from pacproofs.errors import InputError, NoValue, Undefined
from pacproofs.support.files import inside

Number = int | float | str | Fraction | Decimal
SHORT_NAMES = {"size(H)": "H", "size(X)": "X"}
LARGEST_M = 10**1000


def read_number(typed: Number) -> Rational:
    """A float is read as it prints, so 0.1 is 1/10."""
    if isinstance(typed, int | Fraction) and not isinstance(typed, bool):
        return typed.numerator if typed.denominator == 1 else typed
    text = re.sub(r"^([\d.]+)\s*%$", r"\1/100", str(typed).strip())
    if re.search(r"\d,\d", _outside_calls(text)):
        raise InputError(f"the comma in '{text}' is ambiguous; write 0.05 or 1000, with no comma")
    try:
        value = constant(Scope({}).read(text, REAL), reals.PRECISIONS[-1])
    except InputError as error:
        cause = "write one such as 0.05, 5%, 1/20 or 3**10" if "unknown name" in str(error) else error
        raise InputError(f"'{text[:60]}' is not a number; {cause}") from None
    except Undefined as error:
        raise InputError(f"'{text[:60]}' has no value, since {error}; correct it") from None
    except NoValue:
        value = None
    if value is None or isinstance(value, Interval):
        digits = reals.exact_bits(reals.PRECISIONS[-1]) * 3 // 10
        raise InputError(
            f"'{text[:60]}' is not a fraction of at most {digits:,} digits; round it, or use a smaller one"
        )
    return value


def _outside_calls(text: str) -> str:
    """Without the commas that part a function's arguments."""
    in_call, kept = [False], []
    for token in re.findall(r"(?:[^\W\d]\w*\s*)?\(|.", text):
        if token.endswith("("):
            in_call.append(token != "(")
        elif token == ")" and in_call[1:]:
            in_call.pop()
        kept.append(" " if token == "," and in_call[-1] else token)
    return "".join(kept)


def read_values(typed: Mapping[str, Number]) -> dict[str, Rational]:
    """H and |H| are short for size(H), and X likewise."""
    values: dict[str, Rational] = {}
    for written, number in typed.items():
        name = next((size for size, short in SHORT_NAMES.items() if spell(written).strip("|") == short), spell(written))
        with inside(written):
            if name in values:
                raise InputError("it is given twice; leave one out")
            values[name] = read_number(number)
    return values


def least_whole(holds: Callable[[int], bool], start: int = 0, most: int = LARGEST_M) -> int | None:
    """Where `holds` turns true, by doubling from `start` and then halving. None if it is false at `most`."""
    low, stride = start - 1, 1
    while not holds(high := min(low + stride, most)):
        if high == most:
            return None
        low, stride = high, stride * (2 if stride < 4 else 16 if stride < 1 << 32 else stride)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
