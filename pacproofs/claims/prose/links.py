"""Parting a statement into its links, each of which is a step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pacproofs.claims.prose.displays import QUANTIFIER, WORD
from pacproofs.claims.prose.outline import ARROW, END, IFF, IMPLIED, IMPLIES, RELATION, Text
from pacproofs.errors import InputError

AND = rf"{WORD}and\b|∧|\\(?:land|wedge){END}"
# With one of these outside every bracket, the relations are not those of one chain.
LOGIC = rf"{QUANTIFIER}|{WORD}(?:or|if|xor|is|for|not(?!\s+in\b))\b|[∨¬]|\\(?:lor|vee|neg|lnot){END}"


@dataclass(frozen=True)
class Link:
    text: str
    offset: int
    last_side: str = ""  # what a chain that goes on from it starts with
    continues: bool = False
    premises: tuple[str, ...] = ()  # what stands before the arrows that lead to it


def links_of(statement: Text, last_side: str) -> list[Link]:
    """`last_side` is the end of the chain before, which a statement that starts with a relation continues."""
    parts = statement.split(ARROW)
    if len(parts) > 1 and not parts[0].text:  # an arrow that comes first only says "so"
        parts = parts[2:]
    if len(parts) == 1 or any(part.has(QUANTIFIER) for part in parts[:-1]):
        return list(_conjuncts(statement.cut(parts[0].offset - statement.offset), last_side))
    links: list[Link] = []
    premises: tuple[str, ...] = ()
    for before, arrow, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        if arrow.has(IFF):
            links.append(Link(f"({before.text}) iff ({after.text})", arrow.offset, premises=premises))
        elif arrow.has(IMPLIED):
            links.append(Link(before.text, arrow.offset, premises=(after.text,)))
        elif arrow.has(IMPLIES):
            premises = (*premises, before.text)
            links += [replace(link, premises=premises) for link in _conjuncts(after, "")]
    return links


def _conjuncts(statement: Text, last_side: str) -> Iterator[Link]:
    if statement.has(LOGIC):
        yield Link(statement.text, statement.offset)
        return
    for conjunct in statement.split(AND)[::2]:
        yield from _chain(conjunct, last_side)


def _chain(chain: Text, last_side: str) -> Iterator[Link]:
    parts = chain.split(RELATION)
    if len(parts) == 1:
        yield Link(chain.text, chain.offset, last_side=chain.text)
        return
    if not parts[0].text and not last_side:
        cure = "write its left side before it"
        raise InputError(f"'{parts[1].text}' continues no chain", cure, code="syntax", token=parts[1].text)
    for number, (left, sign, right) in enumerate(zip(parts[::2], parts[1::2], parts[2::2], strict=False)):
        is_first = number == 0
        text = f"{left.text or (last_side if is_first else '')} {sign.text} {right.text}"
        yield Link(text, sign.offset, right.text, continues=not is_first or not left.text)
