"""The rarer meanings of a text. An answer that is wrong as usually read loses no marks if one of these is right."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

from pacproofs.syntax.grammar import Token, is_token
from pacproofs.syntax.tokens import depths, spelt, with_thousands

IN_A_PRODUCT = ("NUMBER", "WORD", "OPEN", "CLOSE", "BAR", "TIMES", "SLASH", "CARET", "UNDERSCORE", "BANG")
OPENING, CLOSING, CARET = Token("OPEN", "(", "("), Token("CLOSE", ")", ")"), Token("CARET", "^", "^")


class Habit(Enum):
    """The reader takes the usual meaning unless it is told one of these."""

    OTHER_DECIMAL_MARK = auto()  # 1,718 and 0·5 have a decimal mark, and the dot in 1.718 marks the thousands
    E_IS_NO_EXPONENT = auto()  # 2e-1 is 2*e - 1
    E_IS_AN_EXPONENT = auto()  # 4.1\mathrm{e}{-9} is 4.1e-9
    OTHER_E = auto()  # e is the constant though a variable has that name, or else it is short for eps
    ASIDE = auto()  # the bracket in "0.5 (1/2)" is a remark, and no factor
    SQUARE_FLOOR = auto()  # [x] is typed for ⌊x⌋
    SQUARE_CEILING = auto()  # or for ⌈x⌉
    FALLEN_EXPONENT = auto()  # 4.1×10−9 and e−3 lost their raised type when they were pasted
    LONG_EXPONENT = auto()  # e^-m/N is e^(-m/N)
    LONG_ROOT = auto()  # √3/4 is √(3/4)
    LONG_SUM = auto()  # the body of \sum_{i=1}^n 2i - 1 is 2i - 1


# A text that has none of these is read in the same way with the habit as without it.
SIGNS = {
    Habit.OTHER_DECIMAL_MARK: (",", ".", "·"),
    Habit.E_IS_NO_EXPONENT: ("e",),
    Habit.E_IS_AN_EXPONENT: ("e}", "e-", "e+"),
    Habit.OTHER_E: ("e", "𝑒"),
    Habit.ASIDE: ("(", "["),
    Habit.SQUARE_FLOOR: ("[",),
    Habit.SQUARE_CEILING: ("[",),
    Habit.FALLEN_EXPONENT: ("10", "e", "𝑒"),
    Habit.LONG_EXPONENT: ("^",),
    Habit.LONG_ROOT: ("√", "sqrt"),
    Habit.LONG_SUM: ("sum", "∑", "Σ"),
}


def with_habit(tokens: list[Token], habit: Habit | None) -> list[Token]:
    """The tokens that say plainly what a writer with this habit meant. Some habits are left to the reader."""
    tokens = _with_bracketed_roots(tokens, is_long=habit is Habit.LONG_ROOT)
    match habit:
        case Habit.OTHER_DECIMAL_MARK:
            if [token.typed if token.kind == "TIMES" else token.kind for token in tokens] == ["NUMBER", "·", "NUMBER"]:
                return spelt(f"{tokens[0].text}.{tokens[2].text}")
            return [*map(_with_other_decimal_mark, with_thousands(tokens, commas=True))]
        case Habit.E_IS_NO_EXPONENT:
            return _with_e_as_factor(tokens)
        case Habit.E_IS_AN_EXPONENT:
            return _with_e_as_exponent(tokens)
        case Habit.FALLEN_EXPONENT:
            return _with_raised_exponents(tokens)
        case Habit.LONG_EXPONENT:
            return _with_long_exponents(tokens)
    return tokens


def _with_other_decimal_mark(token: Token) -> Token:
    """Only a number with one mark, and three digits after it, can be read both ways."""
    typed = token.typed.replace("{,}", ",")
    whole, mark, places = typed[:-4], typed[-4:-3], typed[-3:]
    if token.kind != "NUMBER" or not (whole + places).isdigit() or not 0 < len(whole) <= 3 or whole[0] == "0":
        return token
    return replace(token, text={",": f"{whole}.{places}", ".": whole + places}.get(mark, token.text))


def _with_e_as_factor(tokens: Sequence[Token]) -> list[Token]:
    result = []
    for token in tokens:
        if token.kind == "NUMBER" and ("e-" in token.text or "e+" in token.text):
            result += spelt(token.text.replace("e", "*e"))
        else:
            result.append(token)
    return result


def _with_e_as_exponent(tokens: list[Token]) -> list[Token]:
    """It is read so only where the number is all of the answer, after any name for it."""
    start = max((place + 1 for place, token in enumerate(tokens) if token.kind == "RELATION"), default=0)
    match [token for token in tokens[start:] if token.text not in ("{", "}")]:
        case [Token("NUMBER", digits), Token("WORD", "e" | r"\mathrm{e}"), Token("SIGN", sign), Token("NUMBER", power)]:
            return tokens[:start] + spelt(f"{digits}e{sign}{power}")
    return tokens


def _with_raised_exponents(tokens: Sequence[Token]) -> list[Token]:
    result: list[Token] = []
    for place, token in enumerate(tokens):
        follows_times = bool(result) and result[-1].text in ("×", "*", "x")
        is_base = token.text in ("e", r"\mathrm{e}") or (follows_times and token.text == "10")
        following = [(after.text if after.kind == "SIGN" else after.kind) for after in tokens[place + 1 : place + 3]]
        is_close = not any(after.is_spaced for after in tokens[place + 1 : place + 3])
        if is_base and is_close and following == ["-", "NUMBER"]:
            result += [token, CARET]
        elif follows_times and result[-1].text != "*" and token.text.startswith("10") and token.text[2:].isdigit():
            result += spelt(f"10^{token.text[2:]}")
        else:
            result.append(token)
    return result


def _with_long_exponents(tokens: list[Token]) -> list[Token]:
    """Only an exponent that starts with a minus is taken to run on. Nobody doubts what m^2/2 means."""
    for place in reversed(range(1, len(tokens))):
        if is_token(tokens[place], "SIGN", "-") and tokens[place - 1].typed == "^":
            tokens = _bracketed(tokens, place, _end_of_product(tokens, place + 1))
    return tokens


def _with_bracketed_roots(tokens: list[Token], is_long: bool) -> list[Token]:
    """With brackets round what each root of a bare number covers, as in √2/2. In √2n that is too unclear to guess."""
    for place in reversed(range(1, len(tokens) - 1)):
        root, number, after = tokens[place - 1 : place + 2]
        is_set_off = after.is_spaced or after.is_latex or after.typed == "√"
        ends_number = after.kind in ("TIMES", "SLASH", "CARET", "OPEN") or (after.kind == "WORD" and is_set_off)
        if root.typed in ("√", r"\sqrt") and number.kind == "NUMBER" and ends_number:
            tokens = _bracketed(tokens, place, _end_of_product(tokens, place) if is_long else place + 1)
    return tokens


def _end_of_product(tokens: Sequence[Token], start: int) -> int:
    """The place of the first token after the run of factors that starts here."""
    depth = depths(tokens)
    for place in range(start, len(tokens)):
        is_sign_of_factor = tokens[place].kind == "SIGN" and tokens[place - 1].kind in ("CARET", "TIMES", "SLASH")
        goes_on = tokens[place].kind in IN_A_PRODUCT or is_sign_of_factor
        if depth[place] < depth[start - 1] or (depth[place] == depth[start - 1] and not goes_on):
            return place
    return len(tokens)


def _bracketed(tokens: list[Token], start: int, stop: int) -> list[Token]:
    return [*tokens[:start], OPENING, *tokens[start:stop], CLOSING, *tokens[stop:]]
