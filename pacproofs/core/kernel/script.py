"""The names and declarations of one question to a solver, and the pieces of text that questions share.

The same terms come up in question after question, so each is translated once, and kept as a piece. A piece has its
text, and notes of all that the text needs beside it, such as declarations. The names in a finished question are
numbered afresh, so that its text never depends on which questions came before.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count
from typing import Any

from pacproofs.errors import CutShort

MARK = "$"  # it stands on each side of a name's number, and nowhere else
WIDTH_OF_A_NAME = 9
MOST_WORK = 1_000_000  # in subterms, for one question


class Note(Enum):
    DECLARATION = auto()  # a name, with its line
    VARIABLE = auto()
    MEANING = auto()  # an assertion that gives a name its meaning
    BUILT = auto()  # a set that was given a value, though its form says who is in it
    QUANTIFIED = auto()  # a sort of sets that a quantifier ranges over
    INSPECTED = auto()  # a sort of sets whose value was looked into, or compared

    __hash__ = object.__hash__  # which is quicker than an Enum's


Notes = dict[tuple[Note, Any], None]  # in the order in which they were made


@dataclass
class Memory:
    """What has been translated in one dialect."""

    pieces: dict[Hashable, tuple[str, Notes]] = field(default_factory=dict)
    declarations: dict[Hashable, tuple[str, str]] = field(default_factory=dict)  # each name, with its line
    new_number: Callable[[], int] = field(default_factory=lambda: count().__next__)


class Script:
    """Every name in it is one of ours, so no name of a user's can clash with it."""

    def __init__(self, memory: Memory | None = None) -> None:
        self.memory = memory or Memory()
        self.notes: Notes = {}
        self.work = 0

    def note(self, kind: Note, subject: object) -> None:
        self.notes[kind, subject] = None

    def noted(self, kind: Note) -> list[Any]:
        return [subject for its_kind, subject in self.notes if its_kind is kind]

    def spend(self, work: int) -> None:
        """A backstop, like the clock. Pieces that earlier questions left cost nothing, so it may decide nothing."""
        self.work += work
        if self.work > MOST_WORK:
            raise CutShort("a question was too large to be put to a solver")

    def declared(self, key: Hashable, command: str, rest: str) -> str:
        """Return the name for this key and declaration, which is a new one if there is none yet."""
        declaration = self.memory.declarations.get((key, command, rest))
        if declaration is None:
            name = f"{MARK}{self.memory.new_number():0{WIDTH_OF_A_NAME - 2}}{MARK}"
            declaration = self.memory.declarations.setdefault(
                (key, command, rest), (name, f"({command} {name} {rest})")
            )
        self.note(Note.DECLARATION, declaration)
        return declaration[0]

    @property
    def lines(self) -> list[str]:
        """The declarations and definitions of the names."""
        return [line for _, line in self.noted(Note.DECLARATION)]

    def renumbered(self, texts: list[str]) -> list[str]:
        """Call the names t0, t1, ..., in the order of their declarations. No text may have a blank line."""
        names = {name.strip(MARK): f"t{place}" for place, (name, _) in enumerate(self.noted(Note.DECLARATION))}
        parts = "\n\n".join(texts).split(MARK)
        parts[1::2] = map(names.__getitem__, parts[1::2])
        return "".join(parts).split("\n\n")


def length(text: str) -> int:
    """About how long it will be once it is renumbered."""
    return len(text) - text.count(MARK) // 2 * (WIDTH_OF_A_NAME - len("t10"))
