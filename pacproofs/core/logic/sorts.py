"""Sorts: the kinds of value that a term can have."""

from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True, eq=False)
class Sort:
    """There is one object for each, made by `sort_called`."""

    name: str
    parts: tuple["Sort", ...]

    def __str__(self) -> str:
        return f"{self.name}[{', '.join(map(str, self.parts))}]" if self.parts else self.name


@cache
def sort_called(name: str, *parts: Sort) -> Sort:
    return Sort(name, parts)


BOOL, INT, REAL, POINT, CONCEPT = map(sort_called, ("bool", "int", "real", "point", "concept"))
SAMPLE = sort_called("sample")  # a finite sequence of points
MEMBER = Sort("member", ())  # of a set of anything. No name gives this one, so no model has a function of it
NUMERIC = (INT, REAL)


def set_of(member: Sort) -> Sort:
    return sort_called("set", member)


def function_of(argument: Sort) -> Sort:
    """Its values are real, and it may lack some."""
    return sort_called("function", argument)


def members(sort: Sort) -> Sort | None:
    """The sort of what a collection holds, or None if this is no collection."""
    if sort == SAMPLE:
        return POINT
    return sort.parts[0] if sort.name == "set" and sort.parts else None


def fits(sort: Sort, wanted: Sort) -> bool:
    """A whole number will do for a real one."""
    return sort == wanted or (sort, wanted) == (INT, REAL)


def common(*sorts: Sort | None) -> Sort | None:
    """The narrowest sort that all of these fit, if there is one."""
    if len(set(sorts)) == 1:
        return sorts[0]
    return REAL if set(sorts) == set(NUMERIC) else None
