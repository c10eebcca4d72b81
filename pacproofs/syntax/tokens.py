"""From text to the tokens that the grammar parses: one spelling for each sign, and every bracket and bar paired."""

import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import cache

from pacproofs.errors import InputError
from pacproofs.syntax.grammar import MOST_NESTED_BRACKETS, Token, ambiguous, is_token, lexemes, too_deep
from pacproofs.syntax.spellings import CLOSING, LAYOUT, PHRASES, SPELLINGS

MOST_BARS = 100  # between one pair of brackets
ENDS_OPERAND = ("NUMBER", "WORD", "CLOSE", "BANG", "PERCENT")
STARTS_OPERAND = ("NUMBER", "WORD", "OPEN", "BAR")


def spelt(text: str, names: Container[str] = ()) -> list[Token]:
    """Its tokens. One of the `names` is a word, even if it is spelt like `choose` or `xor`."""
    tokens: list[Token] = []
    is_spaced = False
    for token in _tokens("".join(map(_plain_letter, text)), names):
        if token.kind == "SPACE":
            is_spaced = True
            continue
        token, is_spaced = replace(token, is_spaced=is_spaced), False
        if tokens and (phrase := PHRASES.get((tokens[-1].text, token.text))):
            first = tokens.pop()
            token = Token(*phrase, f"{first.typed} {token.typed}", first.is_spaced)
        elif tokens and tokens[-1].kind == "FOR" and token.kind == "UNDERSCORE":
            token = replace(token, kind="WORD")
        elif token.text in ("e", "pi") and _ends_with_percent_prefix(tokens) and not token.is_spaced:
            token = replace(token, is_spaced=tokens.pop().is_spaced)  # %e, as Maxima has it
        elif token.text == "(" and tokens and tokens[-1].text == "choose" and not _ends_operand(tokens[-2:-1]):
            tokens[-1] = replace(tokens[-1], kind="WORD")
        tokens.append(token)
    return _without_ties(_without_alignment(tokens))


def _ends_operand(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and tokens[-1].kind in ENDS_OPERAND


def _ends_with_percent_prefix(tokens: Sequence[Token]) -> bool:
    return bool(tokens) and tokens[-1].typed == "%" and not _ends_operand(tokens[-2:-1])


def _plain_letter(character: str) -> str:
    """A letter in a mathematical style, as pasted from a PDF, is the plain letter. So is a full-width character."""
    is_styled = unicodedata.category(character) in ("Lu", "Ll") and character not in SPELLINGS
    if is_styled or unicodedata.east_asian_width(character) == "F":
        return unicodedata.normalize("NFKC", character)
    return character


def _tokens(text: str, names: Container[str]) -> Iterator[Token]:
    for terminal, typed in lexemes(text):
        match terminal:
            case "SPACE":
                yield Token("SPACE", " ")
            case "DECIMAL":
                yield Token("NUMBER", typed.replace("_", ""), typed)
            case "DOTTED":
                yield Token("NUMBER", typed.replace(".", ""), typed)
            case "SPLIT_EXPONENT":
                raise ambiguous(
                    f"'{typed[-40:]}'",
                    "a power of ten",
                    "a multiple of e",
                    cure="write a power of ten with no space, as in 2.5e-3, and a multiple as 2.5*e - 3",
                )
            case "FRACTION":
                top, bottom = unicodedata.normalize("NFKC", typed).split("⁄")
                yield from (replace(token, typed=typed) for token in _tokens(rf"\frac{{{top}}}{{{bottom}}}", names))
            case "RAISED" | "LOWERED":
                sign = "^" if terminal == "RAISED" else "_"
                yield from _tokens(f"{sign}{{{unicodedata.normalize('NFKC', typed)}}}", names)
            case "TEXT":
                yield from _tokens(f" {typed[typed.index('{') + 1 : -1]} ", ())
            case "STYLED":
                yield _styled(typed)
            case "SIZED":
                is_opening = typed.rstrip("| ").removesuffix(r"\vert").strip().endswith(("left", "l"))
                yield Token("OPEN", r"\lvert", typed) if is_opening else Token("CLOSE", r"\rvert", typed)
            case _ if terminal == "ENVIRONMENT" or typed in LAYOUT:
                continue
            case _ if typed in SPELLINGS and typed not in names:
                yield Token(*SPELLINGS[typed], typed)
            case "QUALIFIED":
                yield Token("WORD", typed.partition(".")[2], typed)
            case "LETTERS" | "COMMAND":
                yield Token("WORD", typed, typed)
            case _:
                yield Token("OTHER", typed, typed)


def _styled(typed: str) -> Token:
    r"""A style makes no difference to a name, as in \mathrm{error} or \mathcal{H}, but it does to a few symbols."""
    style, *_, name = typed.replace("{", " ").replace("}", " ").split()
    if symbol := SPELLINGS.get(f"{style}{{{name}}}"):
        return Token(*symbol, typed)
    if style == r"\mathbb":
        return Token("WORD", typed, typed)
    if name.isascii() and name.isdigit():
        return Token("NUMBER", name, name)
    return Token("WORD", name.replace("\\", ""), typed)


def _without_ties(tokens: list[Token]) -> list[Token]:
    """Beside a sign of arithmetic, ~ is the space of TeX. Elsewhere it means "about"."""
    kept: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        follows_sign = bool(kept) and kept[-1].kind in ("SIGN", "TIMES", "SLASH")
        precedes_sign = is_token(after, "TIMES") or is_token(after, "SLASH")
        if token.typed != "~" or not (follows_sign or precedes_sign):
            kept.append(token)
    return kept


def _without_alignment(tokens: list[Token]) -> list[Token]:
    """An & or a line break beside a relation only aligns a chain. Anywhere else it may mean something."""
    kept: list[Token] = []
    for token in tokens:
        if token.kind == "RELATION":
            while kept and kept[-1].text in ("&", "\\\\"):
                kept.pop()
        if token.text != "&" or not kept or kept[-1].kind != "RELATION":
            kept.append(token)
    return kept


def depths(tokens: Sequence[Token]) -> list[int]:
    """How many brackets stand round each token. It is an error if they do not match."""
    opened: list[Token] = []
    result = []
    for token in tokens:
        if token.kind == "CLOSE":
            if not opened:
                raise InputError(f"'{token.typed}' closes no bracket", "remove it, or open one", code="brackets")
            if CLOSING[(opening := opened.pop()).text] != token.text:
                cause = f"'{opening.typed}' is closed by '{token.typed}'"
                raise InputError(cause, "make the brackets match", code="brackets")
        result.append(len(opened))
        if token.kind == "OPEN":
            opened.append(token)
            if len(opened) > MOST_NESTED_BRACKETS:
                raise too_deep()
    if opened:
        raise InputError(f"'{opened[-1].typed}' is never closed", "close it", code="brackets")
    return result


def with_thousands(tokens: Sequence[Token], *, commas: bool) -> list[Token]:
    """With 1 718 and 1'718 as one number. So is 1,718 if `commas` is set, where it stands outside every bracket."""
    result: list[Token] = []
    for token, depth in zip(tokens, depths(tokens), strict=True):
        result.append(token)
        if token.kind != "NUMBER" or not _is_group(token.text.partition(".")[0]) or len(result) < 2:
            continue
        before = result[-2]
        is_separator = before.typed in ("'", "’", "{,}") or (before.kind == "COMMA" and commas and depth == 0)
        if token.is_spaced:
            start = len(result) - 2
        elif is_separator and not before.is_spaced:
            start = len(result) - 3
        else:
            continue
        if start >= 0 and _leads_groups(result[start], result[start - 1] if start else None):
            typed = result[start].typed + (" " if token.is_spaced else before.typed) + token.typed
            result[start:] = [replace(result[start], text=result[start].text + token.text, typed=typed)]
    return result


def _is_group(digits: str) -> bool:
    return len(digits) == 3 and digits.isdigit()


def _leads_groups(token: Token, before: Token | None) -> bool:
    """Whether thousands may follow it. In x^2 100, ln 2 100 and 1/2 100 they may not."""
    if token.kind != "NUMBER" or not token.text.isdigit() or token.text.startswith("0"):
        return False
    is_short_or_grouped = len(token.text) <= 3 or not token.typed.isdigit()
    return is_short_or_grouped and (before is None or before.kind not in ("CARET", "UNDERSCORE", "SLASH", "WORD"))


def with_paired_bars(tokens: Sequence[Token], *, prefers_flat: bool = False) -> list[Token]:
    """With each plain bar as an opening or a closing bracket, or as the colon of {x in A | ...}.

    With `prefers_flat`, the pairs of |a| b |c| stand side by side. Otherwise that is ambiguous.
    """
    result = list(tokens)
    groups: list[tuple[str, list[int]]] = [("", [])]  # for each open bracket, the places of the bars directly inside
    for place, token in enumerate([*tokens, Token("CLOSE", "")]):
        if token.kind == "OPEN":
            groups.append((token.text, []))
        elif token.kind == "BAR":
            groups[-1][1].append(place)
        elif token.kind == "CLOSE":
            opening, bars = groups.pop()
            if len(bars) == 1 and opening in ("{", r"\{"):
                result[bars[0]] = replace(tokens[bars[0]], kind="COLON", text=":")
            elif bars:
                for bar, opens in zip(bars, _pairing(tokens, bars, prefers_flat), strict=True):
                    kind, text = ("OPEN", r"\lvert") if opens else ("CLOSE", r"\rvert")
                    result[bar] = replace(tokens[bar], kind=kind, text=text)
    return result


def _pairing(tokens: Sequence[Token], bars: list[int], prefers_flat: bool) -> tuple[bool, ...]:
    """Whether each bar opens. Of the pairings that parse, the one wins in which the fewest signs become unary."""
    if len(bars) > MOST_BARS:
        raise too_deep()

    @cache
    def best(index: int, depth: int, last_opened: bool) -> list[tuple[int, tuple[bool, ...]]]:
        """The two cheapest ways to pair the bars from this one on."""
        if index == len(bars):
            return [] if depth else [(0, ())]
        place = bars[index]
        before = tokens[place - 1] if place else None
        after = tokens[place + 1] if place + 1 < len(tokens) else None
        follows_operand = before is not None and (
            not last_opened if before.kind == "BAR" else before.kind in ENDS_OPERAND
        )
        ways = []
        if after and after.kind in (*STARTS_OPERAND, "SIGN") and depth < MOST_NESTED_BRACKETS:
            own = int(follows_operand and is_token(after, "SIGN"))
            ways += [(cost + own, (True, *rest)) for cost, rest in best(index + 1, depth + 1, True)]
        if depth and follows_operand:
            ways += [(cost, (False, *rest)) for cost, rest in best(index + 1, depth - 1, False)]
        return sorted(ways)[:2]

    ways = best(0, 0, False)
    if not ways:
        raise InputError("the bars do not pair up", "write abs(...) or size(...)", code="brackets")
    if len(ways) == 2 and ways[0][0] == ways[1][0] and not prefers_flat:
        raise ambiguous("the bars", "side by side", "one pair inside another", cure="write abs(...) or size(...)")
    return ways[0][1]
