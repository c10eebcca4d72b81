"""A proof in prose, read into tables of steps. This reader is not trusted: the checker sees only the tables.

spans.py        finds the formulas and the citations in the Markdown
sentences.py    parts the words into sentences, in which each formula is one character
displays.py     parts a display into statements, conditions and remarks; links.py parts a statement into links
names.py        knows what each name means at one place in the proof, and reads formulas there
defining.py     reads "Let $B := ...$", and fixing.py reads "Fix $g \\in H$ with ..."
cases.py        knows which conditions are in force, and induction.py how far an induction has come
reasons.py      turns "by the union bound" and [hoeffding] into hints
drafts.py       makes a table of each link, and puts the tables in the order in which they are checked
cues.py         has the patterns of the words that carry the logic
reader.py       goes through the sentences, and calls on the others
"""

from typing import TYPE_CHECKING

from pacproofs.claims.prose.spans import displays_in, references_in
from pacproofs.claims.prose.written import Formula, Piece, Reference, Source, Words, WrittenProof, WrittenStep

if TYPE_CHECKING:
    from pacproofs.engine.statement import Statement

__all__ = [
    "Formula",
    "Piece",
    "Reference",
    "Source",
    "Words",
    "WrittenProof",
    "WrittenStep",
    "displays_in",
    "read_proof",
    "references_in",
]


def read_proof(text: str, statement: "Statement") -> WrittenProof:
    """A proof of this statement. What cannot be read is among its slips; only a text past a limit raises InputError."""
    from pacproofs.claims.prose.reader import ProofReader  # here, since most commands read no proof

    return ProofReader(text, statement).read()
