"""Reading an answer: a formula, with what people write round it, as in "N = 840 examples" or "exp(-3) ≈ 0.05"."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Form, Name, Numeral, Written, names
from pacproofs.core.logic.numbers import NUMBERS
from pacproofs.core.logic.sorts import BOOL, REAL
from pacproofs.errors import InputError
from pacproofs.syntax.grammar import (
    Node,
    Token,
    first_token,
    is_bracket,
    is_token,
    items_of,
    lone_atom,
    separators_of,
    unexpected,
)
from pacproofs.syntax.habits import SIGNS, Habit, with_habit
from pacproofs.syntax.reader import Reader
from pacproofs.syntax.spellings import DERIVED_FUNCTIONS, INFINITIES, NUMBER_WORDS, QUALIFIERS, UNITS
from pacproofs.syntax.strict import strict
from pacproofs.syntax.tokens import depths, spelt, with_thousands
from pacproofs.syntax.vocabulary import Vocabulary

MOST_SIDES = 6
INFINITY, MINUS_INFINITY = Name("∞"), Name("-∞")  # no formula can have these names
INFINITE: dict[Written, str] = {INFINITY: "infinity", MINUS_INFINITY: "-infinity"}
EQUALS, NEARLY = ("=", "==", ":="), ("≈", "~")
ARROWS = ("⇒", "→", "->", r"\to", r"\rightarrow", "so", "hence", "therefore")
ABOUT = ("about", "approximately", "approx", "roughly")
# A word that has a value, or is part of one, and so is no label.
VALUED = (r"\frac", r"\binom", r"\sum", r"\prod", r"\mathrm{e}", "e", "sum", "prod", *INFINITIES, *NUMBER_WORDS)


@dataclass(frozen=True)
class Side:
    """One of the values that an answer says are equal."""

    tree: Written
    is_approximate: bool = False  # whether ≈ or "about" stands beside it
    is_decimal: bool = False  # whether it is one number in digits, such as 0.05, 5% or 4.1×10⁻⁹, and so may be rounded

    @property
    def is_infinite(self) -> bool:
        return self.tree in INFINITE

    def __str__(self) -> str:
        return INFINITE.get(self.tree) or strict(self.tree)


@dataclass(frozen=True)
class Answer:
    """A typed value. `least_of` names what it is a lower bound for, so that "m ≥ 176" and "at least 176" are 176."""

    typed: str
    vocabulary: Vocabulary
    least_of: str | None = None
    habit: Habit | None = None
    is_literal: bool = False  # see Reader

    @cached_property
    def sides(self) -> list[Side]:
        """Raises InputError if it cannot be read, or can be read in two ways."""
        tokens = _unwrapped(with_habit(spelt(self.typed, self.vocabulary.names), self.habit))
        tokens = with_thousands(self._without_closing_words(tokens), commas=True)
        pieces = _split(self._without_labels(tokens))
        if len(pieces) > MOST_SIDES:
            raise InputError(f"it has more than {MOST_SIDES} sides", "write the value alone", code="too-long")
        signs = [sign for sign, _ in pieces]
        if len(pieces) > 1 and [token.text in self.vocabulary.scope.variables for token in pieces[0][1]] == [True]:
            raise InputError("it gives a variable a value", "write the answer's value alone", code="not-a-value")
        has_whole_side = not all(_trails_off(piece) for _, piece in pieces)
        sides = []
        for place, (_, piece) in enumerate(pieces):
            if has_whole_side and _trails_off(piece):
                sides.append(self._side(piece[:-1], is_approximate=True))
            else:
                sides.append(self._side(piece, any(sign in NEARLY for sign in signs[place : place + 2])))
        return sides

    def __str__(self) -> str:
        first, *others = self.sides
        return str(first) + "".join(f" {'≈' if side.is_approximate else '='} {side}" for side in others)

    def rivals(self) -> Iterator["Answer"]:
        """The same text as it would be read if the writer had one of the rarer habits, where that differs."""
        for habit in filter(self._may_have, Habit):
            with suppress(InputError):
                if (rival := replace(self, habit=habit)).sides != self.sides:
                    yield rival

    def _may_have(self, habit: Habit) -> bool:
        """Most answers have no other reading, and are not read again."""
        if habit is Habit.OTHER_E and "e" not in self.vocabulary.names:
            eps = self.vocabulary.known("eps")
            if eps is None or any(eps in names(side.tree) for side in self.sides):
                return False  # who writes eps does not also write e for it
        return any(sign in self.typed for sign in SIGNS[habit])

    def _without_closing_words(self, tokens: list[Token]) -> list[Token]:
        """Without a full stop, and without the word for what is counted."""
        while len(tokens) > 1 and (tokens[-1].text in (".", ";") or self._is_unit(tokens[-1])):
            tokens = tokens[:-1]
        return _unwrapped(tokens)

    def _is_unit(self, token: Token) -> bool:
        word = token.text.lower()
        is_declared = token.text in self.vocabulary.scope.variables or token.text in self.vocabulary.scope.lets
        return token.kind == "WORD" and not is_declared and (word in UNITS or word.removesuffix("s") in UNITS)

    def _without_labels(self, tokens: list[Token]) -> list[Token]:
        """Working towards a least number, as in "m ≥ 98.8, so m = 99", is one equation. Each part may have a label."""
        parts: list[list[Token]] = [[]]
        for token, depth in zip(tokens, depths(tokens), strict=True):
            is_arrow = self.least_of and token.text in ARROWS and token.text not in self.vocabulary.names
            if is_arrow and depth == 0 and parts[-1] and len(parts) <= MOST_SIDES:
                if parts[-1][-1].kind == "COMMA":
                    parts[-1].pop()
                parts.append([])
            else:
                parts[-1].append(token)
        equation = self._without_label(parts[0])
        for part in parts[1:]:
            equation = [*equation, Token("RELATION", "=", "="), *self._without_label(part)]
        return equation

    def _without_label(self, tokens: list[Token]) -> list[Token]:
        """Without what is being given, as in "vc(H) = 4". The sign ≈ is kept, since it says something of the value."""
        tokens = _with_rounding_as_side(self._with_signs_for_words(tokens))
        for place, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True)):
            if depth == 0 and token.kind in ("RELATION", "COLON"):
                is_lower_bound = token.text == ">=" and self.least_of is not None
                if (token.text in (*EQUALS, *NEARLY, ":") or is_lower_bound) and self._is_label(tokens[:place]):
                    rest = _unwrapped(tokens[place + 1 :])
                    return [token, *rest] if token.text in NEARLY else rest
                break
        return tokens

    def _with_signs_for_words(self, tokens: list[Token]) -> list[Token]:
        result: list[Token] = []
        for token in tokens:
            word = token.text.lower() if token.kind == "WORD" and token.text not in self.vocabulary.names else ""
            if word == "least" and result and result[-1].text.lower() == "at":
                sign, token = ">=", replace(token, typed=f"{result.pop().typed} {token.typed}")
            elif word == "is" or word in ABOUT:
                sign = "=" if word == "is" else "≈"
            else:
                result.append(token)
                continue
            if result and result[-1].text == "=":
                result.pop()
            result.append(Token("RELATION", sign, token.typed))
        return result

    def _is_label(self, tokens: list[Token]) -> bool:
        """Whether these tokens only name a quantity. binomial(5, 2) and 2m do not: they say something of their own."""
        outline = [
            token
            for token, depth in zip(tokens, depths(tokens), strict=True)
            if depth == 0 and token.kind != "BAR" and token.text not in (r"\lvert", r"\rvert")
        ]
        if not outline:
            inner = [token for token in tokens if token.text not in ("|", r"\lvert", r"\rvert")]
            return not tokens or (bool(inner) and self._is_label(inner))
        if outline[0].kind != "WORD":
            return False
        for before, token, after in zip([None, *outline], outline, [*outline[1:], None], strict=False):
            if is_token(before, "UNDERSCORE") or token.kind in ("OPEN", "CLOSE", "UNDERSCORE"):
                continue
            if token.kind == "WORD":
                if self._has_value(token, after):
                    return False
            elif (token.text, after.text if after else "") not in (("^", "*"), ("*", "")):  # as in m^*
                return False
        return True

    def _has_value(self, word: Token, after: Token | None) -> bool:
        vocabulary = self.vocabulary
        name = vocabulary.known(word.text)
        if word.text == self.least_of:
            return False
        if word.text.lower() in (*VALUED, *QUALIFIERS) and word.text != "E":
            return True
        if name is None:
            head = word.text.partition("_")[0]
            return head in DERIVED_FUNCTIONS or vocabulary.split(word.text) is not None
        if vocabulary.is_built_in(name):
            return name in (*NUMBERS, *DERIVED_FUNCTIONS) and (word.text != "C" or is_token(after, "OPEN"))
        return not is_token(after, "UNDERSCORE")

    def _side(self, tokens: list[Token], is_approximate: bool) -> Side:
        words = [token.text.lower() for token in tokens if token.text not in self.vocabulary.names]
        if len(words) == len(tokens):
            match words:
                case [word] | ["+", word] if word in INFINITIES:
                    return Side(INFINITY)
                case ["-", word] if word in INFINITIES:
                    return Side(MINUS_INFINITY)
                case [word] if word in NUMBER_WORDS:
                    return Side(Numeral(Fraction(NUMBER_WORDS[word])))
                case [tens, unit] | [tens, "-", unit] if NUMBER_WORDS.get(tens, 0) >= 20:
                    if 0 < NUMBER_WORDS.get(unit, 0) < 10:
                        return Side(Numeral(Fraction(NUMBER_WORDS[tens] + NUMBER_WORDS[unit])))
        tree = Reader(self.vocabulary, self.habit, self.is_literal).formula(tokens, is_number=True)
        if self.vocabulary.sort(tree) == BOOL:
            raise InputError("one value is wanted, and no comparison", "write it alone", code="not-a-value")
        return Side(tree, is_approximate, _is_decimal(tree, tokens))


def read_answer(typed: str, scope: Scope, *, least_of: str | None = None, is_open: bool = False) -> Answer:
    """Raises InputError if the text cannot be read, and with the code "ambiguous" if it can be read in two ways.

    >>> str(read_answer(r"N = \\frac{1}{3} ≈ 0.33", Scope({})))
    '1/3 ≈ 0.33'
    """
    answer = Answer(typed, Vocabulary(scope, is_open=is_open), least_of)
    assert answer.sides
    return answer


def read_instructors(typed: str, scope: Scope, *, least_of: str | None = None) -> list[Side]:
    """The sides of a key or a ceiling. Where the order of operations gives it a meaning, it has that one.

    >>> [str(side) for side in read_instructors("4^1/2", Scope({}))]
    ['(4**1)/2']
    """
    try:
        return Answer(typed, Vocabulary(scope), least_of, is_literal=True).sides
    except InputError as error:
        try:
            scope.read(typed, REAL)
        except InputError:
            raise error from None
        if Vocabulary(scope).sort(tree := parse(typed)) == BOOL:
            raise
        return [Side(tree)]


def _with_rounding_as_side(tokens: list[Token]) -> list[Token]:
    """Without the brackets of "exp(-3) (≈ 0.05)", or the comma of "exp(-3), about 0.05"."""
    depth = depths(tokens)
    for place in range(1, len(tokens) - 1):
        if depth[place] == 0 and tokens[place + 1].text in (*NEARLY, "="):
            if tokens[place].kind == "COMMA":
                return tokens[:place] + tokens[place + 1 :]
            if tokens[place].text == "(" and depth[place:].count(0) == 2 and tokens[-1].text == ")":
                return tokens[:place] + tokens[place + 1 : -1]
    return tokens


def _trails_off(tokens: Sequence[Token]) -> bool:
    """Whether it is a decimal with dots after it, as in 0.632..."""
    return len(tokens) == 2 and tokens[0].kind == "NUMBER" and "." in tokens[0].text and tokens[1].text == r"\dots"


def _unwrapped(tokens: list[Token]) -> list[Token]:
    r"""Without braces round the whole, as \boxed leaves them."""
    while len(tokens) > 2 and tokens[0].text == "{" and depths(tokens).count(0) == 2 and tokens[-1].text == "}":
        if any(token.kind in ("COMMA", "STACK") for token in tokens):
            break
        tokens = tokens[1:-1]
    return tokens


def _split(tokens: list[Token]) -> list[tuple[str, list[Token]]]:
    """The sides of an equation, each with the sign before it. The = in a condition parts no sides."""
    outside = [depth == 0 for depth in depths(tokens)]
    has_condition = any(token.kind == "IF" and is_outside for token, is_outside in zip(tokens, outside, strict=True))
    pieces: list[tuple[str, list[Token]]] = [("", [])]
    for token, is_outside in zip(tokens, outside, strict=True):
        if is_outside and token.kind == "RELATION" and token.text in (*EQUALS, *NEARLY) and not has_condition:
            pieces.append((token.text, []))
        elif is_outside and token.typed == "!=" and not token.is_spaced and not has_condition:  # as in 5!=120
            pieces[-1][1].append(Token("BANG", "!", "!"))
            pieces.append(("=", []))
        else:
            pieces[-1][1].append(token)
    is_led_by_sign = len(pieces) > 1 and not pieces[0][1]
    return pieces[1:] if is_led_by_sign else pieces


def _is_decimal(tree: Written, tokens: list[Token]) -> bool:
    match tree:
        case Form("neg", (inner,)):
            return _is_decimal(inner, tokens)
        case Form("/", (inner, _)) if tokens[-1].kind == "PERCENT":
            return _is_decimal(inner, tokens[:-1])
        case Form("*", (inner, Form("**", (Numeral(10), Numeral() | Form("neg", (Numeral(),)))))):
            return _is_decimal(inner, tokens)
    return isinstance(tree, Numeral)


Nested = str | list["Nested"]


def read_list(typed: str) -> list[Nested]:
    """Numbers and lists of them, in any brackets, as in "(0, 1), (1/2, 0)". Each number is given in the strict syntax.

    A number that is only digits is given as it was typed, since it may be a row of bits.
    """
    reader = Reader(Vocabulary(Scope({})))
    tokens = [replace(token, kind="COMMA", text=",") if token.text == ";" else token for token in spelt(typed)]
    if stray := next((token for token in tokens if token.kind in ("COLON", "SEPARATOR")), None):
        raise unexpected(stray)
    depths(tokens)
    items = items_of(reader.parsed(tokens))
    if len(items) == 1 and (whole := lone_atom(items[0])) and is_bracket(whole, "{", r"\{"):
        items = items_of(whole)  # a set is no point
    return [entry for item in items for entry in _entries(reader, item)]


def _entries(reader: Reader, item: Node) -> Sequence[Nested]:
    lists = [part for part in item.parts if is_bracket(part, "(", "[", "{", r"\{")]
    is_all_brackets = item.rule == "product" and len(lists) == len(item.parts)
    if is_all_brackets and (len(lists) == 1 or all(map(separators_of, lists))):  # several, as in (0, 1) (1, 0)
        return [[entry for inner in items_of(bracket) for entry in _entries(reader, inner)] for bracket in lists]
    if is_token(lone_atom(item), "NUMBER"):
        return [first_token(item).text]
    return [strict(reader.number(item))]
