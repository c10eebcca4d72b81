"""Numbers as users type them: 0.05, 5%, 1/20, 3**1000 or any other formula for a fraction.

Every command imports this module and few need the lenient reader, so that is imported where it is used.
"""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction

from pacproofs.core.exact import reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import MAX_EXPONENT, parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Written
from pacproofs.core.logic.constants import constant
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Term
from pacproofs.errors import InputError, NoValue, Undefined
from pacproofs.support.files import inside

Number = int | float | str | Fraction | Decimal
SHORT_NAMES = {"size(H)": "H", "size(X)": "X"}
LARGEST_M = 10**1000


def read_number(typed: Number, *, is_literal: bool = True) -> Rational:
    """A float is read as it prints, so 0.1 is 1/10. If `is_literal`, 4^1/2 means what it does in the strict syntax."""
    if isinstance(typed, int | Fraction) and not isinstance(typed, bool):
        return typed.numerator if typed.denominator == 1 else typed
    if isinstance(typed, Decimal) and _is_within_limits(typed):
        return read_number(Fraction(typed))
    text = str(typed).strip()
    term = _strict_term(text) if is_literal else None
    if term is None:
        return exact_value(_lenient_tree(text), text)
    return _fraction(term, text)


def _is_within_limits(decimal: Decimal) -> bool:
    """Whether a formula could hold it. If not, the reader says why."""
    return decimal.is_finite() and abs(decimal.adjusted()) <= MAX_EXPONENT and len(str(decimal)) <= MAX_EXPONENT


def _strict_term(text: str) -> Term | None:
    """None if it is no number in the strict syntax."""
    try:
        return Scope({}).read(text, REAL)
    except InputError:
        return None


def _lenient_tree(text: str) -> Written:
    from pacproofs.syntax.reader import read

    try:
        return read(text, Scope({}))
    except InputError as error:
        raise not_a_number(text, error) from None


def not_a_number(typed: str, error: InputError) -> InputError:
    """The reader's error, as it is told to someone who was asked for a number."""
    fault = error.diagnostic
    if fault.code == "ambiguous":
        return error
    cure = "write one such as 0.05, 5%, 1/20 or 3**10" if fault.code == "unknown-name" else str(fault)
    return InputError(f"'{typed[:60]}' is not a number", cure, code="not-a-number")


def exact_value(tree: Written, typed: str) -> Rational:
    """The value of a formula with no variable, which must be a fraction."""
    from pacproofs.syntax.strict import strict

    try:
        term = Scope({}).read(strict(tree), REAL)
    except InputError as error:
        raise not_a_number(typed, error) from None
    return _fraction(term, typed)


def _fraction(term: Term, typed: str) -> Rational:
    try:
        value = constant(term, reals.PRECISIONS[-1])
    except Undefined as error:
        raise InputError(f"'{typed[:60]}' has no value, since {error}", "correct it", code="no-value") from None
    except NoValue:
        value = None
    if value is None or isinstance(value, Interval):
        digits = reals.exact_bits(reals.PRECISIONS[-1]) * 3 // 10
        cause = f"'{typed[:60]}' is not a fraction of at most {digits:,} digits"
        raise InputError(cause, "round it, or use a smaller one", code="not-a-fraction")
    return value


def read_values(typed: Mapping[str, Number]) -> dict[str, Rational]:
    """H and |H| are short for size(H), and X likewise."""
    from pacproofs.syntax.declarations import read_name

    sizes = {short: size for size, short in SHORT_NAMES.items()}
    values: dict[str, Rational] = {}
    for written, number in typed.items():
        with inside(written):
            name = written if written in SHORT_NAMES else read_name(written.strip("|"))
            name = sizes.get(name, name)
            if name in values:
                raise InputError("it is given twice", "leave one out", code="given-twice", name=name)
            values[name] = read_number(number)
    return values


def readings(typed: Mapping[str, str]) -> list[str]:
    """A sentence for each value that was read as something else than its own text."""
    from pacproofs.syntax.strict import is_as_typed, strict

    sentences = []
    for name, text in typed.items():
        tree = _lenient_tree(text) if _strict_term(text) is None else parse(text)
        if not is_as_typed(strict(tree), text):
            sentences.append(f"{name} = {text} was read as {strict(tree)}.")
    return sentences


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
