"""Which options of a choice an answer names: by their letters, by their texts, or in a way that could be either."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from pacproofs.errors import InputError
from pacproofs.grading.kinds.typed import only, single

LABELLED = re.compile(r"\(?([a-z])[).:] *(.*)"), re.compile(r"([a-z]) *\((.*)\)")
WORD = re.compile(r"""[^\s,;.&()\[\]"']+""")
MARKUP = re.compile(r"\\(math|text)[a-z]*|\\[()\[\]]|[\s$`*_{}()\[\]\"'.]")


def plain(text: str) -> str:
    return "".join(text.casefold().replace("$", "").replace("`", "").split()).rstrip(".")


def _bare(text: str) -> str:
    """Without anything that only sets it in type, so that $d$, *D* and d. are all d."""
    return MARKUP.sub("", unicodedata.normalize("NFKC", text).casefold())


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
        twins = lookalikes(list(by_letter.values()))
        for letter in letters or [_bare(text)]:
            if letter in twins and not _is_marked(letter, text):
                raise _two_ways(letter, [letter], twins[letter])
    if letters and quoted and letters != quoted:
        raise _two_ways(typed, letters, quoted[0])
    if not letters and not quoted:
        raise InputError(f"'{typed[:60]}' names no option; write letters from a to {max(by_letter)}")
    return letters or quoted


def _labelled(text: str, by_letter: dict[str, str]) -> list[str]:
    """A letter with its own option's text, as in (b) 3."""
    for pattern in LABELLED:
        found = pattern.fullmatch(text)
        if found and found[1] in by_letter and plain(by_letter[found[1]]) == plain(found[2]):
            return [found[1]]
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
        f"'{typed[:60]}' may be the letter of an option, or the text of option ({other}); "
        f'write "{bracketed}" for the first, or "({other})" for the second'
    )
