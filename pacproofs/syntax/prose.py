r"""Finding the numbers that a piece of prose states, as in "Take $\delta = \frac{1}{20}$ and 1,000 examples"."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from pacproofs.core.formula.parser import spell_name
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Written
from pacproofs.errors import InputError
from pacproofs.syntax.grammar import Token
from pacproofs.syntax.reader import Reader
from pacproofs.syntax.tokens import spelt, with_thousands
from pacproofs.syntax.vocabulary import Vocabulary

MOST_TOKENS_IN_A_NUMBER = 10
ARITHMETIC = ("SIGN", "TIMES", "SLASH", "CARET", "UNDERSCORE", "NUMBER")


class Stated(NamedTuple):
    tree: Written
    name: str  # what the text says it equals, or ""
    is_whole_side: bool  # false in "m = 2n", where the formula goes on


def numbers_in(text: str) -> Iterator[Stated]:
    for paragraph in text.split("\n\n"):
        try:
            tokens = spelt(paragraph)
        except InputError:
            continue
        start = 0
        while start < len(tokens):
            tree, length = _longest_number(tokens[start : start + MOST_TOKENS_IN_A_NUMBER])
            if tree:
                name = _name_before(tokens[max(0, start - 6) : start])
                yield Stated(tree, name, _ends_formula(tokens[start + length : start + length + 1]))
            start += length


def _longest_number(tokens: Sequence[Token]) -> tuple[Written | None, int]:
    """The number with which the tokens start, if any, and how many of them to skip."""
    if tokens[0].kind == "NUMBER" or tokens[0].text == r"\frac":
        pairs = zip([tokens[0], *tokens], tokens, strict=False)
        run = [token for _, token in takewhile(lambda pair: _goes_on(*pair), pairs)]
        for length in range(len(run), 0, -1):
            with suppress(InputError):
                number = with_thousands(run[:length], commas=True)
                return Reader(Vocabulary(Scope({}))).formula(number, is_number=True), length
    return None, 1


def _goes_on(before: Token, token: Token) -> bool:
    if token.kind == "NUMBER":
        return token is before or not token.is_spaced or before.kind in ("TIMES", "SLASH", "CARET")
    if token.kind == "SIGN":
        return before.text in ("^", "{")
    return token.kind in ("SLASH", "CARET", "PERCENT", "COMMA") or token.text in ("{", "}", "×", r"\frac")


def _name_before(tokens: Sequence[Token]) -> str:
    """The name in `eps =`, `|H| =` or `size(H) =`. There is none in `1 - delta =`."""
    match [token.text for token in tokens]:
        case [*before, "|" | r"\lvert", name, "|" | r"\rvert", "="] | [*before, "size", "(", name, ")", "="]:
            name = f"size({name})"
        case [*before, name, "="]:
            name = "eps" if name == "epsilon" else spell_name(name)
        case _:
            return ""
    is_operand = bool(before) and tokens[len(before) - 1].kind in ARITHMETIC
    return "" if is_operand else name


def _ends_formula(following: Sequence[Token]) -> bool:
    """Whether the end of the text, a stop or a word of English comes next."""
    if not following:
        return True
    typed = following[0].typed
    return typed in (",", ".", ";", ")", "?") or (following[0].is_spaced and len(typed) > 1 and typed.isalpha())
