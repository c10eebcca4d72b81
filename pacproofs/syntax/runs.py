"""A run of atoms and signs, as the grammar leaves a product, and the factors that are read off it."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pacproofs.core.formula.written import Written
from pacproofs.syntax.grammar import (
    Part,
    Token,
    first_token,
    is_token,
    unfinished,
)


@dataclass(frozen=True)
class OpenEnd:
    """The argument or the exponent with which a factor ends, where no bracket says that it stops there."""

    operand: Written
    rebuilt: Callable[[Written], Written]  # the factor, with another operand
    is_exponent: bool = False
    stops_at_space: bool = False
    stops_at_bracket: bool = False
    stops_at_letter: bool = False


@dataclass(frozen=True)
class Factor:
    tree: Written
    start: Token
    open_end: OpenEnd | None = None
    is_fraction: bool = False  # a \frac, with nothing attached
    is_bare_function: bool = False  # a logarithm, or another function that is typeset with no brackets


class Run:
    """The parts of a product that are still to be read."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self.rest = deque(parts)
        self.last: Part | None = None  # the part that was read last

    def peek(self, ahead: int = 0) -> Part | None:
        return self.rest[ahead] if ahead < len(self.rest) else None

    def take(self) -> Part:
        if not self.rest:
            raise unfinished(first_token(self.last or Token("WORD", "")))
        self.last = self.rest.popleft()
        return self.last

    def accept(self, kind: str) -> Token | None:
        return first_token(self.take()) if is_token(self.peek(), kind) else None
