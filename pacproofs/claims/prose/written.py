"""What a proof in prose is read as."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pacproofs.claims.schema import StepTable
from pacproofs.errors import InputError

LABEL = r"[1-9]\d?|\*{1,3}"
IN_THE_MARGIN = rf"(?:\\q?quad|\s\s)\s*\((?P<margin>{LABEL})\)\s*\Z"
TAG = rf"\\tag\{{(?P<command>{LABEL})\}}|{IN_THE_MARGIN}"


@dataclass(frozen=True)
class Source:
    """Where a step stands in a proof in prose."""

    offset: int  # into the text
    line: int  # of the text, counted from 1
    typed: str
    follows_unread_mathematics: bool = False  # which may be a condition of the step
    continues: bool = False  # whether its left side is the right side of the link before
    is_closing: bool = False  # whether it is the claim itself, which words such as "by induction" stand for


class WrittenStep(NamedTuple):
    table: StepTable
    source: Source
    # The same for just what its paragraph has fixed, though it does not mention that. Meant if the other is false.
    narrowed: StepTable | None = None


@dataclass(frozen=True)
class Words:
    text: str  # Markdown


@dataclass(frozen=True)
class Reference:
    """A claim, a definition or a rule, as in [hoeffding]."""

    id: str
    typed: str
    offset: int


@dataclass(frozen=True)
class Formula:
    typed: str  # without the dollars
    is_display: bool
    offset: int
    is_code: bool = False  # whether it stands between backticks
    steps: tuple[str, ...] = ()  # the ids of its links
    lets: tuple[str, ...] = ()  # the heads of what it defines
    slip: InputError | None = None

    @property
    def tag(self) -> str | None:
        return tag_of(self.typed)


Piece = Words | Reference | Formula


@dataclass(frozen=True)
class WrittenProof:
    text: str
    lets: Mapping[str, str]
    steps: tuple[WrittenStep, ...]  # in the order of checking, in which a goal comes after its proof
    slips: tuple[InputError, ...]
    pieces: tuple[Piece, ...]


def tag_of(display: str) -> str | None:
    """The number or the sign by which later words may point to it."""
    match = re.search(TAG, display)
    return match and (match["command"] or match["margin"])


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def placed(error: InputError, text: str, offset: int) -> InputError:
    """The error at this place in the text of a proof, whatever place it had in a formula."""
    cause, cure, code, terms = (getattr(error.diagnostic, key) for key in ("cause", "cure", "code", "terms"))
    return InputError(cause, cure, code=code, **{**terms, "line": line_of(text, offset)}).at(string=text, offset=offset)
