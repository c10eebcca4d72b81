"""Every exception that pacproofs raises."""

from collections.abc import Iterable
from difflib import get_close_matches


class PacproofsError(Exception):
    """The base of every error that reaches a caller."""


class InputError(PacproofsError):
    """Bad input. The message names the place, the cause and the cure."""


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
