"""Finding the formulas and the citations in a text of Markdown. No formula is read here."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pacproofs.claims.prose.written import Formula, Piece, Reference, Words
from pacproofs.errors import InputError

MOST_CHARACTERS = 20_000
ENVIRONMENTS = r"(?:align|alignat|aligned|flalign|equation|eqnarray|gather|gathered|multline|displaymath|split)\*?"
ID = r"[^\W\d_][\w.-]{0,98}\w"
IN_A_PARAGRAPH = r"(?!\n[ \t]*\n)"
SPAN = rf"""(?xs)
    <!--.*?-->
  | \\[\\$`]
  | (?:```|~~~) (?:math|latex|tex)? [ \t]*\n \s* (?:\$\$)? (?P<fenced> .*? ) (?:\$\$\s*)? (?:```|~~~)
  | \$\$ (?P<dollars> (?:(?!\$\$).)* ) \$\$
  | \\\[ (?P<brackets> (?:(?!\\\]|(?<!\\)\\\[).)* ) \\\]
  | (?P<environment> \\begin\{{(?P<name>{ENVIRONMENTS})\}} .*? \\end\{{(?P=name)\}} )
  | \$\$
  | \$ (?P<inline> (?:{IN_A_PARAGRAPH} (?:\\text\{{[^{{}}]*\}} | \\. | [^$\\]))++ ) \$
  | \\\( (?P<round> (?:{IN_A_PARAGRAPH} (?!\\[()]).)+ ) \\\)
  | ` (?P<code> [^`\n]+ ) `
  | (?<![\w\]!]) \[ (?P<ids> {ID} (?:[,;]\s*{ID})* ) \] (?![(\[])
"""


@lru_cache(maxsize=4)
def pieces_of(text: str) -> tuple[Piece, ...]:
    if len(text) > MOST_CHARACTERS:
        cause = f"the proof is longer than {MOST_CHARACTERS:,} characters"
        raise InputError(cause, "shorten it, or make a lemma of a part", code="too-long", limit=MOST_CHARACTERS)
    pieces: list[Piece] = []
    end = 0
    for match in re.finditer(SPAN, text):
        if match.lastgroup:
            pieces += [Words(text[end : match.start()]), *_pieces(match, match.lastgroup)]
            end = match.end()
    return tuple(piece for piece in (*pieces, Words(text[end:])) if piece != Words(""))


def _pieces(match: re.Match[str], kind: str) -> Iterator[Piece]:
    if kind != "ids":
        yield Formula(match[kind], kind not in ("inline", "round", "code"), match.start(kind), is_code=kind == "code")
        return
    for number, name in enumerate(re.finditer(ID, match[kind])):
        if number:
            yield Words(", ")
        yield Reference(name[0], f"[{name[0]}]", match.start(kind) + name.start())


def cited_in_remark(remark: str) -> list[str]:
    """The ids in a remark inside a display, as in "by [hoeffding]"."""
    return re.findall(rf"(?:(?<=[{{(])|(?<!\S))\[({ID})\](?![(\[])", remark)


def references_in(text: str) -> list[str]:
    """The ids that it cites, each once."""
    ids = []
    for piece in pieces_of(text):
        if isinstance(piece, Reference):
            ids.append(piece.id)
        elif isinstance(piece, Formula) and piece.is_display:
            ids += cited_in_remark(piece.typed)
    return list(dict.fromkeys(ids))


def displays_in(text: str) -> int:
    return sum(isinstance(piece, Formula) and piece.is_display for piece in pieces_of(text))
