"""Which options of a choice an answer names: by their letters, by their texts, or in a way that could be either."""

import re
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Numeral, Written
from pacproofs.errors import InputError
from pacproofs.grading.kinds.typed import only, single
from pacproofs.syntax.answers import read_answer
from pacproofs.syntax.reader import read
from pacproofs.syntax.tokens import spelt

LABELLED = re.compile(r"\(?([a-z])[).:] *(.*)"), re.compile(r"([a-z]) *\((.*)\)")
WORD = re.compile(r"""[^\s,;.&()\[\]"']+""")
EMPHASIS = ("*", "**", "_", '"', "'", ".")


def plain(text: str) -> str:
    return "".join(text.casefold().replace("$", "").replace("`", "").split()).rstrip(".")


def _bare(text: str) -> str:
    """Without anything that only sets it in type, so that $d$, *D* and d. are all d."""
    try:
        tokens = spelt(text)
    except InputError:
        return text
    kept = [token for token in tokens if token.kind not in ("OPEN", "CLOSE") and token.typed not in EMPHASIS]
    return "".join(token.text for token in kept).casefold().replace(r"\mathrm{e}", "e")


def _formula(text: str) -> Written | None:
    """The formula that a text is, so that 1/2 names the option $\\frac{1}{2}$."""
    try:
        tokens = spelt(text)
        if not any(token.kind in ("RELATION", "COLON") for token in tokens):
            with suppress(InputError):
                [side, *others] = read_answer(text, Scope({})).sides  # which knows 1,000, four and ∞
                is_bare_number = isinstance(side.tree, Numeral) or side.is_infinite
                has_unit = len(tokens) > 1 and tokens[-1].kind == "WORD"
                if is_bare_number and not others and not has_unit:
                    return side.tree
        return read(text, Scope({}), is_open=True)
    except InputError:
        return None


def _without_latex(text: str) -> str:
    r"""So that \boxed{c} and $\text{(c)}$ are a letter."""
    try:
        return " ".join(token.text for token in spelt(text) if token.text not in ("{", "}"))
    except InputError:
        return text


def read_options(answer: Any, options: Sequence[str]) -> list[str]:
    """Their letters. Raises InputError if it names none, or can be read in two ways."""
    by_letter = dict(zip(ascii_lowercase, options, strict=False))
    value = only(answer)
    parts = value if isinstance(value, list) else [value]
    return sorted({letter for part in parts for letter in _named(single(part), by_letter)})


def lookalikes(options: Sequence[str]) -> dict[str, str]:
    """For each letter that is also the text of another option, the letter of that one."""
    by_letter = dict(zip(ascii_lowercase, map(_bare, options), strict=False))
    return {text: letter for letter, text in by_letter.items() if text in by_letter and text != letter}


def _named(typed: str, by_letter: dict[str, str]) -> list[str]:
    text = typed.casefold().strip()
    quoted = [letter for letter, option in by_letter.items() if plain(option) == plain(text)]
    letters = _labelled(text, by_letter)
    if not letters:
        letters = _listed(text, by_letter)
        if not letters and not quoted and len(_bare(text)) == 1:
            letters = _listed(_without_latex(text), by_letter)
        twins = lookalikes(list(by_letter.values()))
        for letter in letters or [_bare(text)]:
            if letter in twins and not _is_marked(letter, text):
                raise _two_ways(letter, [letter], twins[letter])
    if letters and quoted and letters != quoted:
        raise _two_ways(typed, letters, quoted[0])
    if letters or quoted:
        return letters or quoted
    formula = _formula(typed)
    alike = [letter for letter, option in by_letter.items() if formula and _formula(option) == formula]
    if len(alike) != 1:
        cure = f"write letters from a to {max(by_letter)}"
        raise InputError(f"'{typed[:60]}' names no option", cure, code="not-an-option")
    return alike


def _labelled(text: str, by_letter: dict[str, str]) -> list[str]:
    """A letter with its own option's text, as in (b) 3."""
    for pattern in LABELLED:
        if match := pattern.fullmatch(text):
            letter, option = match.groups()
            if letter in by_letter and plain(by_letter[letter]) == plain(option):
                return [letter]
    return []


def _listed(text: str, by_letter: dict[str, str]) -> list[str]:
    """Letters alone, as in "a and c", or run together in order, as in "ac"."""
    words = WORD.findall(re.sub(r"\b(and|options?)\b", " ", text))
    if len(words) == 1 and list(words[0]) == sorted(set(words[0])):
        words = list(words[0])
    return words if by_letter.keys() >= set(words) else []


def _is_marked(letter: str, text: str) -> bool:
    """Whether it is plainly a letter: (d), d) or option d."""
    has_one_bracket = "(" not in text and f"{letter})" in text
    return f"({letter})" in text.replace(" ", "") or has_one_bracket or "option" in text


def _two_ways(typed: str, letters: Sequence[str], other: str) -> InputError:
    bracketed = ", ".join(f"({letter})" for letter in letters)
    if _is_marked(letters[0], typed):
        bracketed = ", ".join(f"option {letter}" for letter in letters)
    return InputError(
        f"'{typed[:60]}' may be the letter of an option, or the text of option ({other})",
        f'write "{bracketed}" for the first, or "({other})" for the second',
        code="ambiguous",
        readings=(bracketed, f"({other})"),
    )
