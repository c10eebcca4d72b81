"""Finding claims by their words and their formulas. Only their text is read."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from pacproofs.claims.schema import ClaimTable

# What a match is worth in each part of a claim.
WEIGHTS = {"id": 10, "title": 8, "conclusion": 5, "plain": 4, "premises": 3, "source": 2, "sketch": 2, "proof": 1}
SMALL_WORDS = {"a", "an", "and", "by", "for", "in", "is", "of", "on", "s", "the", "to", "with"}
ENDINGS = re.compile(r"(?<=\w{4})(ations?|ing|ies|ed|e?s|e|y)$|(?<=\w{3})s$")
SIGNS = {"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "\N{MINUS SIGN}": "-", "ε": "eps", "δ": "delta"}
SHORTEST_PREFIX = 4  # a shorter word matches only itself, or `ln` and `exp` would be everywhere


class Text:
    """A text in the two forms in which it is compared: as words, and as a formula with no spaces."""

    def __init__(self, *parts: str) -> None:
        text = " ".join(parts).casefold().translate(str.maketrans(SIGNS))
        letters = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
        self.words = [word for word in re.findall(r"[^\W_]+", letters) if word not in SMALL_WORDS]
        self.stems = [ENDINGS.sub("", word) for word in self.words]
        self.formula = "".join(text.split())

    def has(self, wanted: "Query") -> bool:
        """Words must stand next to each other, and the last may be only the start of one."""
        if wanted.is_formula:
            return wanted.text.formula in self.formula
        stems = wanted.text.stems
        ending = "" if len(stems[-1]) >= SHORTEST_PREFIX else " "
        return f" {' '.join(stems)}{ending}" in f" {' '.join(self.stems)} "


class Query:
    """A word, a phrase, or a piece of a formula."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = Text(typed)
        self.is_formula = not self.text.words or bool(re.search(r"[()\[\]{}<>=*/+|\\]", self.text.formula))

    def parts(self) -> list["Query"]:
        """What must all be found, though not together. A formula with spaces is one part, if words are not mixed in."""
        parts = [Query(piece) for piece in self.typed.split()]
        formulas = [part for part in parts if part.is_formula and part.typed.casefold() not in SMALL_WORDS]
        words = [Query(word) for part in parts if not part.is_formula for word in part.text.words]
        has_loose_sign = any(not part.text.words for part in formulas)
        return [self] if has_loose_sign or not (words or formulas) else [*words, *formulas]


@dataclass(frozen=True)
class Matches:
    indices: list[int]  # of the claims that match, with the best first
    is_partial: bool  # whether no claim has all the words, so that these have only some
    respelt: Mapping[str, str]  # each word that no claim has, with the one that was looked for in its place


def find_claims(tables: Sequence[ClaimTable], typed: str) -> Matches:
    claims = [_parts(table) for table in tables]
    respelt = _respellings(Query(typed).parts(), [text for claim in claims for text in claim.values()])
    parts = [Query(respelt.get(part.typed, part.typed)) for part in Query(typed).parts()]
    whole = Query(" ".join(part.typed for part in parts))
    worths = [[_worth(claim, part) for part in parts] for claim in claims]
    found = [sum(map(bool, worth)) for worth in worths]
    most = max(found, default=0)

    # Of several words, the one that fewer claims have says more.
    rarities = [1 / (1 + sum(map(bool, column))) for column in zip(*worths, strict=True)]

    def rank(index: int) -> tuple[bool, bool, int, float, int]:
        table, claim = tables[index], claims[index]
        of_words = sum(worth * rarity for worth, rarity in zip(worths[index], rarities, strict=True)) / sum(rarities)
        is_its_id = claim["id"].stems == whole.text.stems
        return not is_its_id, table.is_erratum, -_worth(claim, whole), -of_words, len(table.show or "")

    indices = [index for index, count in enumerate(found) if count == most > 0]
    return Matches(sorted(indices, key=rank), 0 < most < len(parts), respelt)


def mentions(typed: str, *texts: str) -> bool:
    text = Text(*texts)
    return all(text.has(part) for part in Query(typed).parts())


def _parts(table: ClaimTable) -> dict[str, Text]:
    steps = (text for step in table.step for text in (step.show, step.why, step.rule or ""))
    return {
        "id": Text(table.id),
        "title": Text(table.title),
        "conclusion": Text(table.show or table.in_words or ""),
        "plain": Text(table.plain),
        "premises": Text(*table.assume, *table.let.values(), *table.given.values(), table.model or ""),
        "source": Text(table.source),
        "sketch": Text(table.sketch),
        "proof": Text(table.proof or "", *steps),
    }


def _worth(claim: Mapping[str, Text], wanted: Query) -> int:
    return sum(WEIGHTS[name] for name, text in claim.items() if text.has(wanted))


def _respellings(parts: Iterable[Query], texts: Sequence[Text]) -> dict[str, str]:
    respelt = {}
    for part in parts:
        if not part.is_formula and not any(text.has(part) for text in texts):
            known = sorted({word for text in texts for word in text.words})
            if nearest := get_close_matches(part.typed, known, n=1, cutoff=0.8):
                respelt[part.typed] = nearest[0]
    return respelt
