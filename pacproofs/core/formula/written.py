"""A formula as it was written: names are not looked up yet, and nothing has a sort."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Numeral:
    value: Fraction


@dataclass(frozen=True)
class Name:
    id: str


@dataclass(frozen=True)
class Form:
    """A sign or another piece of syntax. A function by name is a "call", with its Name first."""

    op: str
    args: tuple["Written", ...] = ()


@dataclass(frozen=True)
class Loop:
    """`op(body for var in over if where, *args)`."""

    op: str
    var: Name
    over: "Written"
    where: "Written"
    body: "Written"
    args: tuple["Written", ...] = ()


Written = Numeral | Name | Form | Loop

TRUE, FALSE = Form("True"), Form("False")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


def parts(node: Written) -> tuple[Written, ...]:
    """The nodes directly below this one."""
    if isinstance(node, Loop):
        return node.over, node.where, node.body, *node.args
    return node.args if isinstance(node, Form) else ()


def walk(node: Written) -> Iterator[Written]:
    yield node
    for part in parts(node):
        yield from walk(part)


def names(node: Written) -> set[str]:
    """The names that the formula uses and does not bind itself."""
    if isinstance(node, Loop):
        inside = (names(node.where) | names(node.body)) - {node.var.id}
        return inside.union(names(node.over), *map(names, node.args))
    if isinstance(node, Form):
        return set[str]().union(*map(names, node.args))
    return {node.id} if isinstance(node, Name) else set()


def operator(node: Written) -> str:
    """The node's operator, or "" for a leaf."""
    return node.op if isinstance(node, Form | Loop) else ""
