"""Reading a set: its members in a list, a row with dots, or a condition after a colon."""

from typing import TYPE_CHECKING

from pacproofs.core.formula.written import FALSE, Form, Loop, Name, Numeral, Written
from pacproofs.errors import InputError
from pacproofs.syntax import events
from pacproofs.syntax.grammar import (
    Node,
    Part,
    is_token,
    items_of,
    lone_atom,
    separators_of,
)
from pacproofs.syntax.strict import ONE, call

if TYPE_CHECKING:
    from pacproofs.syntax.reader import Reader


def written_set(reader: "Reader", bracket: Part) -> Written:
    items, separators = items_of(bracket), separators_of(bracket)
    if items[0].rule == "generator" and not separators:
        return reader.generator("set", items[0])
    if reader.vocabulary.is_in_proof and separators[:1] == [":"] and is_token(lone_atom(items[0]), "WORD", "S"):
        return reader.conditions(items[1:])  # the samples on which they hold
    if separators[:1] == [":"]:
        return _comprehension(reader, items)
    items = reader.listed(bracket)
    if any(is_token(lone_atom(item), "WORD", r"\dots") for item in items):
        return _dotted(reader, items)
    first = reader.read(items[0])
    if events.is_event(reader, first):
        return reader.read(events.jointly(items)) if items[1:] else first
    return Form("set", (first, *map(reader.read, items[1:])))


def _comprehension(reader: "Reader", items: list[Node]) -> Written:
    """Either {x ∈ A : conditions} or {value : x ∈ A, conditions}."""
    if member := reader.membership(items[0]):
        var, over = member
        return Loop("set", var, over, reader.binding(var.id, over).conditions(items[1:]), var)
    if member := reader.membership(items[1]):
        var, over = member
        inner = reader.binding(var.id, over)
        return Loop("set", var, over, inner.conditions(items[2:]), inner.read(items[0]))
    raise InputError("the set does not say what its variable ranges over", "write {x ∈ A : ...}", code="syntax")


def _dotted(reader: "Reader", items: list[Node]) -> Written:
    """Whole numbers in a row: {1, ..., n} or {1, 2, ..., n}."""
    if len(items) > 2 and is_token(lone_atom(items[-2]), "WORD", r"\dots"):
        first, *others = map(reader.number, items[:-2])
        start = first.value if isinstance(first, Numeral) else None
        if all(start is not None and other == Numeral(start + i) for i, other in enumerate(others, 1)):
            return inclusive_range(first, reader.number(items[-1]))
    raise InputError("dots are read only between whole numbers in a row", "write {1, ..., n}", code="syntax")


def inclusive_range(first: Written, last: Written) -> Written:
    match last:
        case Form("-", (stop, Numeral(1))):
            return call("range", first, stop)
        case Numeral(value):
            return call("range", first, Numeral(value + 1))
    return call("range", first, Form("+", (last, ONE)))


def empty_set(reader: "Reader") -> Written:
    """It is a set of points, since a set needs a sort."""
    if reader.vocabulary.scope.symbols is None:
        raise InputError("the empty set has no sort here", "write {x for x in A if False}", code="syntax")
    var = reader.new_variable()
    return Loop("set", var, Name("X"), FALSE, var)
