"""Every exception that pacproofs raises, and the diagnostic that one about bad input carries."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Self


@dataclass(frozen=True)
class Diagnostic:
    """What is wrong with an input. Code reads `code` and `terms`; the sentences are for people."""

    code: str
    cause: str
    cure: str
    terms: Mapping[str, Any] = field(default_factory=dict)  # the names and values that the cause speaks of
    place: tuple[str, ...] = ()  # from the file inwards

    def __str__(self) -> str:
        message = f"{self.cause}; {self.cure}" if self.cure else self.cause
        return ": ".join([*self.place, message])


class PacproofsError(Exception):
    """The base of every error that reaches a caller."""


class InputError(PacproofsError):
    """Bad input. The message names the place, the cause and the cure."""

    def __init__(self, cause: str, cure: str = "", *, code: str = "bad-input", **terms: Any) -> None:
        super().__init__(cause)
        self.diagnostic = Diagnostic(code, cause, cure, terms)

    def __str__(self) -> str:
        return str(self.diagnostic)

    def within(self, place: str) -> Self:
        """The same error, with this in front of its place."""
        error = type(self)(self.diagnostic.cause)
        error.diagnostic = replace(self.diagnostic, place=(place, *self.diagnostic.place))
        return error


class InternalError(PacproofsError):
    """A proof and an exact evaluation disagree, so no verdict can be given."""


class Refused(PacproofsError):
    """A proof rule was given terms that it does not apply to."""


class CutShort(PacproofsError):
    """The clock or a lack of memory stopped the work. That says nothing of the statement, and may not happen again."""


class GraderFault(PacproofsError):
    """Grading failed through no fault of the student's."""


class NoValue(PacproofsError):
    """A term has no known value on this case. The subclass says why."""


class Undefined(NoValue):
    """The term lies outside its domain, as 1/0 does."""


class TooClose(NoValue):
    """Two enclosures overlap at this precision."""


class TooLarge(NoValue):
    """The value would take more work than the limit allows."""


class Unlisted(TooLarge):
    """The answer depends on members of an infinite collection that were not listed."""


class NotChosen(NoValue):
    """The term needs a part of the case that has not been chosen yet."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The cure for a misspelt name: the nearest right one, or else all of them."""
    names = sorted(known)
    if nearest := get_close_matches(word, names, n=1, cutoff=0.5):
        return f"did you mean '{nearest[0]}'?"
    return f"use one of {', '.join(names)}" if names else "there are none to choose from"
