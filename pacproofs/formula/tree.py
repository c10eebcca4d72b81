"""The syntax tree, and the few operations that must respect its binders.

The parser builds a tree as it was written. Resolving gives a *core* tree of the same types, in
which every node has a sort, every `let` is expanded, and the sample is an ordinary variable.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

Sort = str  # "real", "int", "bool", "point", "concept", "sample", "set[...]", or a model's own


@dataclass(frozen=True)
class Num:
    value: Fraction

    @property
    def sort(self) -> Sort:
        return "int" if self.value.denominator == 1 else "real"

    @property
    def free(self) -> frozenset["Name"]:
        return frozenset()


@dataclass(frozen=True)
class Name:
    id: str  # a bound variable is made unique by a suffix that starts with "#"
    sort: Sort = ""

    @property
    def free(self) -> frozenset["Name"]:
        return frozenset([self])


@dataclass(frozen=True)
class Call:
    op: str
    args: tuple["Formula", ...] = ()
    sort: Sort = ""
    label: str = field(default="", compare=False)  # the `let` that this node expands

    @cached_property
    def free(self) -> frozenset[Name]:
        return frozenset().union(*(arg.free for arg in self.args))

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args))

    def __hash__(self) -> int:
        return self._hash


@dataclass(frozen=True)
class Bind:
    """`op(body for var in over if where, *args)`. Only `where` and `body` see the variable."""

    op: str
    var: Name
    over: "Formula"
    where: "Formula"
    body: "Formula"
    args: tuple["Formula", ...] = ()
    sort: Sort = ""
    label: str = field(default="", compare=False)

    @cached_property
    def free(self) -> frozenset[Name]:
        inside = (self.where.free | self.body.free) - {self.var}
        return inside.union(self.over.free, *(arg.free for arg in self.args))

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.var, *parts(self)))

    def __hash__(self) -> int:
        return self._hash


Formula = Num | Name | Call | Bind

TRUE = Call("True", (), "bool")
FALSE = Call("False", (), "bool")
SAMPLE = Name("S", "sample")
TARGET = Name("c", "concept")
SAMPLE_SIZE = Name("m", "int")
SAMPLES = Call("samples", (), "set[sample]")
POINTS = Call("X", (), "set[point]")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
NUMERIC = ("int", "real")


def element(sort: Sort) -> Sort | None:
    """The sort of the members of a collection."""
    if sort == "sample":
        return "point"
    return sort[4:-1] if sort.startswith("set[") else None


def parts(node: Formula) -> tuple[Formula, ...]:
    if isinstance(node, Bind):
        return (node.over, node.where, node.body, *node.args)
    return node.args if isinstance(node, Call) else ()


def walk(node: Formula) -> Iterator[Formula]:
    """Every subterm, outermost first."""
    waiting = [node]
    while waiting:
        yield (found := waiting.pop())
        waiting.extend(reversed(parts(found)))


def rebuild(node: Formula, change: Callable[[Formula], Formula]) -> Formula:
    """The same node over changed parts."""
    if isinstance(node, Bind):
        over, where, body, *args = map(change, parts(node))
        return replace(node, over=over, where=where, body=body, args=tuple(args), label="")
    return replace(node, args=tuple(map(change, node.args)), label="") if isinstance(node, Call) else node


def substitute(node: Formula, values: Mapping[Name, Formula]) -> Formula:
    """Replace free variables. A binder that would capture a new variable is renamed."""
    values = {name: value for name, value in values.items() if name in node.free}
    if not values:
        return node
    if isinstance(node, Name):
        return values[node]
    if not isinstance(node, Bind):
        return rebuild(node, lambda part: substitute(part, values))
    var = node.var
    if any(var in value.free for value in values.values()):
        var = fresh(var, node.where, node.body, *values.values())
    inside = {**values, node.var: var}
    return Bind(
        node.op,
        var,
        substitute(node.over, values),
        substitute(node.where, inside),
        substitute(node.body, inside),
        tuple(substitute(arg, values) for arg in node.args),
        node.sort,
    )


def fresh(like: Name, *avoid: Formula) -> Name:
    """A variable of the same sort that is free in none of the formulas."""
    taken = {name.id for node in avoid for name in node.free}
    name = like.id + "#"
    while name in taken:
        name += "'"
    return Name(name, like.sort)


def logic(op: str, *args: Formula) -> Formula:
    return Call(op, args, "bool")


def same(a: Formula, b: Formula) -> Formula:
    return logic("==" if a.sort in NUMERIC else "same", a, b)


def size_of(collection: Formula) -> Formula:
    return SAMPLE_SIZE if collection.sort == "sample" else Call("size", (collection,), "int")


def conjunction(*args: Formula) -> Formula:
    kept = [arg for arg in args if arg != TRUE]
    return logic("and", *kept) if len(kept) > 1 else kept[0] if kept else TRUE


def conjuncts(node: Formula) -> list[Formula]:
    if isinstance(node, Call) and node.op == "and":
        return [part for arg in node.args for part in conjuncts(arg)]
    return [] if node == TRUE else [node]


def implies(premise: Formula, conclusion: Formula) -> Formula:
    return conclusion if premise == TRUE else logic("implies", premise, conclusion)


def for_all(var: Name, over: Formula, body: Formula, where: Formula = TRUE) -> Formula:
    return Bind("all", var, over, where, body, sort="bool")


def exists(var: Name, over: Formula, body: Formula, where: Formula = TRUE) -> Formula:
    return Bind("any", var, over, where, body, sort="bool")


def operator(node: Formula) -> str:
    """The node's operator, or "" for a leaf."""
    return node.op if isinstance(node, Call | Bind) else ""
