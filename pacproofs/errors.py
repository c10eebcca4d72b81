"""Every exception that pacproofs raises, and the diagnostic that one about bad input carries."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any, Self

Key = str | int  # a key of a table, or an index into a list


@dataclass(frozen=True)
class Place:
    """Where in an input something is. Lines and columns are counted from 1, and whatever is not known is None."""

    file: str | None = None
    keys: tuple[Key, ...] = ()  # from the top of the file, as in ("claim", 0, "assume", 2)
    line: int | None = None
    column: int | None = None
    line_text: str | None = None
    labels: tuple[str, ...] = ()  # the same place in words, as in ("claim 'finite'", "step 'union'")
    # If the place is one character of a string, such as a formula: that string, and the index into it.
    string: str | None = None
    offset: int = 0

    def __str__(self) -> str:
        if self.line is None:
            parts = [self.file, *self.labels]
        elif self.file is None:
            parts = [*self.labels, f"line {self.line}"]
        else:
            parts = [f"line {self.line} of {self.file}", *self.labels]
        return ": ".join(part for part in parts if part)


@dataclass(frozen=True)
class Diagnostic:
    """What is wrong with an input. Code reads `code`, `terms` and `place`; the sentences are for people."""

    code: str
    cause: str
    cure: str
    terms: Mapping[str, Any] = field(default_factory=dict)  # the names and values that the cause speaks of
    place: Place = Place()
    via: tuple[Place, ...] = ()  # the places that led to that file, such as a citation. The outermost is first

    def __str__(self) -> str:
        message = f"{self.cause}; {self.cure}" if self.cure else self.cause
        places = [str(place) for place in (*self.via, self.place)]
        return ": ".join([*filter(None, places), message])

    def within(self, label: str = "", *keys: Key, file: str | None = None) -> "Diagnostic":
        """Extend the outermost place outwards. A place that has its file is complete, so a new one is begun."""
        places = [*self.via, self.place]
        inner = places.pop(0) if places[0].file is None else Place()
        labels = (label, *inner.labels) if label else inner.labels
        places.insert(0, replace(inner, file=file, keys=(*keys, *inner.keys), labels=labels))
        return replace(self, place=places[-1], via=tuple(places[:-1]))

    def without_file(self, file: str) -> "Diagnostic":
        """Leave out the name of a file that means nothing to the reader, such as a temporary one."""
        places = [replace(place, file=None) if place.file == file else place for place in (*self.via, self.place)]
        return replace(self, place=places[-1], via=tuple(places[:-1]))


class PacproofsError(Exception):
    """The base of every error that reaches a caller."""


class InputError(PacproofsError):
    """Bad input. Its `diagnostic` has the place, the cause and the cure, and the message words them."""

    def __init__(self, cause: str, cure: str, *, code: str, **terms: Any) -> None:
        super().__init__(cause)
        self.diagnostic = Diagnostic(code, cause, cure, terms)

    def __str__(self) -> str:
        return str(self.diagnostic)

    def __reduce__(self) -> tuple[Any, ...]:
        """An error crosses from a worker process as its diagnostic."""
        return type(self).of, (self.diagnostic,)

    @classmethod
    def of(cls, diagnostic: Diagnostic) -> Self:
        error = cls.__new__(cls, diagnostic.cause)
        error.diagnostic = diagnostic
        return error

    def within(self, label: str, *keys: Key) -> Self:
        """The same error, one table further out. `label` is for the message, and the keys lead to the line."""
        return self.of(self.diagnostic.within(label, *keys))

    def at(self, **place: Any) -> Self:
        """The same error, with these fields of its place set."""
        return self.of(replace(self.diagnostic, place=replace(self.diagnostic.place, **place)))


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


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that is most like this word, if any is like it at all."""
    matches = get_close_matches(word, sorted(known), n=1, cutoff=0.5)
    return matches[0] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """The cure for a misspelt name: the nearest right one, or else all of them."""
    names = sorted(known)
    if name := nearest(word, names):
        return f"did you mean '{name}'?"
    return f"use one of {', '.join(names)}" if names else "there are none to choose from"
