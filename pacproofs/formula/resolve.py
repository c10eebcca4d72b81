"""From a formula as written to a core formula: look names up, expand `let`, and check sorts.

In the core, `Pr` and `E` bind the sample, and whatever depends on the sample or the target takes it
as an argument: `h` is `learned(c, S)` and `error(g)` is `error(g, c)`. So nothing is implicit.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count

from pacproofs.errors import InputError, suggest
from pacproofs.formula.parser import MAX_DEPTH, parse
from pacproofs.formula.text import text
from pacproofs.formula.tree import (
    COMPARISONS,
    NUMERIC,
    POINTS,
    SAMPLE,
    SAMPLE_SIZE,
    SAMPLES,
    TARGET,
    TRUE,
    Bind,
    Call,
    Formula,
    Name,
    Num,
    Sort,
    conjunction,
    element,
    logic,
    parts,
    size_of,
)
from pacproofs.formula.vocabulary import BINDERS, NUMBERS, OVER_POINTS, OVER_SAMPLES, Primitive

MAX_NODES = 20_000
MODEL_NAMES = ("S", "c", "h", "m", "Pr", "E", "error", "consistent", "learned")
RESERVED = frozenset([*filter(str.isidentifier, NUMBERS), *BINDERS, "implies", "range", "size", "subsets"]) - {"neg"}
HABITS = {
    "log": "'log' is ambiguous; write ln, log2 or log10",
    "e": "unknown name 'e'; write exp(x) for e**x",
    "len": "unknown name 'len'; write size(...)",
    "epsilon": "unknown name 'epsilon'; write eps, or declare it in 'given'",
}
SORT_NAMES = {"bool": "a statement", "real": "a number", "int": "a number"}


@dataclass(frozen=True)
class Let:
    parameters: tuple[str, ...]
    body: Formula


@dataclass(frozen=True)
class Scope:
    """The names that a formula may use. `vocabulary` is None when there is no model."""

    variables: Mapping[str, Formula]
    lets: Mapping[str, Let] = field(default_factory=dict)
    vocabulary: Mapping[str, Primitive] | None = None

    def names(self) -> set[str]:
        of_model = [] if self.vocabulary is None else [*MODEL_NAMES, *self.vocabulary]
        return {*RESERVED, *self.variables, *self.lets, *of_model}

    def read(self, formula: str, sort: Sort | None = "bool") -> Formula:
        node = _Resolver(self).resolve(parse(formula), _Place())
        _check_size(node)
        return node if sort is None else _expect(node, sort)


@dataclass(frozen=True)
class _Place:
    """What is bound at one place in a formula."""

    local: Mapping[str, Formula] = field(default_factory=dict)
    sample: Name = SAMPLE
    target: Formula = TARGET
    expanding: tuple[str, ...] = ()
    depth: int = 0


class _Resolver:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.serial = count()
        self.visited = 0

    def resolve(self, node: Formula, at: _Place) -> Formula:
        self.visited += 1
        if self.visited > MAX_NODES or at.depth > MAX_DEPTH:
            raise _too_large()
        at = replace(at, depth=at.depth + 1)
        match node:
            case Num() | Call("True" | "False"):
                return node
            case Name(name):
                return self.name(name, at)
            case Bind():
                return self.bind(node, at)
            case Call("call", (Name(name), *args)):
                return self.call(name, args, at)
            case Call("target", (inner, target)):
                return self.resolve(inner, replace(at, target=_expect(self.resolve(target, at), "concept")))
        return self.operate(node.op, [self.resolve(arg, at) for arg in node.args])

    def name(self, name: str, at: _Place) -> Formula:
        if name in at.local:
            value = at.local[name]
            if not isinstance(value, Name) and any(v.sort == "sample" and v != at.sample for v in value.free):
                raise InputError(
                    f"'{name}' stands for {text(value)}, which depends on the sample, inside a Pr or E of "
                    f"the let '{at.expanding[-1]}'; that is ambiguous, so write the Pr or E where it is used"
                )
            return value
        if name in self.scope.variables:
            return self.scope.variables[name]
        if name in self.scope.lets:
            return self.expand(name, [], at)
        if self.scope.vocabulary is not None:
            fixed = {"S": at.sample, "c": at.target, "m": SAMPLE_SIZE}
            if name in fixed:
                return fixed[name]
            if name == "h":
                return Call("learned", (at.target, at.sample), "concept")
            if (primitive := self.scope.vocabulary.get(name)) and not primitive.takes:
                return Call(name, (), primitive.gives)
        if name in self.scope.names():
            raise InputError(f"'{name}' is a function; write {name}(...)")
        raise self.unknown(name, at)

    def unknown(self, name: str, at: _Place) -> InputError:
        if name in HABITS:
            return InputError(HABITS[name])
        if self.scope.vocabulary is None and name in (*MODEL_NAMES, "X", "H"):
            return InputError(f"unknown name '{name}'; name a 'model' that has it, or declare it in 'given'")
        cure = suggest(name, self.scope.names() | set(at.local))
        return InputError(f"unknown name '{name}'; declare it in 'given' or 'let', or {cure}")

    def expand(self, name: str, args: list[Formula], at: _Place) -> Formula:
        let = self.scope.lets[name]
        if name in at.expanding:
            raise InputError(f"the let '{name}' is defined in terms of itself; write it without recursion")
        _count(name, args, len(let.parameters))
        local = dict(zip(let.parameters, args, strict=True))
        body = self.resolve(let.body, replace(at, local=local, expanding=(*at.expanding, name)))
        if isinstance(body, Num | Name) or at.target != TARGET:
            return body
        for arg in args:
            _check_size(arg)
        return replace(body, label=f"{name}({', '.join(map(text, args))})" if args else name)

    def call(self, name: str, written: list[Formula], at: _Place) -> Formula:
        if name not in self.scope.names() and name not in at.local:
            raise self.unknown(name, at)
        vocabulary = self.scope.vocabulary
        if name in OVER_SAMPLES and vocabulary is not None:
            _count(name, written, 1)
            sample = Name(f"S#{next(self.serial)}", "sample")
            body = _expect(self.resolve(written[0], replace(at, sample=sample)), "bool" if name == "Pr" else "real")
            return Bind(name, sample, SAMPLES, TRUE, body, sort="real")
        args = [self.resolve(arg, at) for arg in written]
        if name not in at.local:
            if name in self.scope.lets and self.scope.lets[name].parameters:
                return self.expand(name, args, at)
            if name in RESERVED:
                return self.operate(name, args)
            if vocabulary is not None and name in ("error", "consistent", "learned"):
                _count(name, args, 1)
                g = _expect(args[0], "concept")
                return {
                    "error": Call(name, (g, at.target), "real"),
                    "consistent": Call(name, (g, at.target, at.sample), "bool"),
                    "learned": Call(name, (g, at.sample), "concept"),
                }[name]
            if vocabulary is not None and name in vocabulary and vocabulary[name].takes:
                return _primitive(name, vocabulary[name], args)
        concept = self.name(name, at)
        if concept.sort != "concept":
            raise InputError(f"'{name}' is not a function; for a product write {name}*(...)")
        _count(name, args, 1)
        return self.operate("apply", [concept, *args])

    def bind(self, node: Bind, at: _Place) -> Formula:
        if node.op not in BINDERS and node.op != "set":
            raise InputError(f"'{node.op}' cannot take a 'for'; {suggest(node.op, BINDERS)}")
        if node.var.id in self.scope.names() - set(self.scope.variables):
            raise InputError(f"'{node.var.id}' already has a meaning; give the loop variable another name")
        over = self.resolve(node.over, at)
        var = Name(f"{node.var.id}#{next(self.serial)}", member_sort(over))
        inside = replace(at, local={**at.local, node.var.id: var})
        where, body = _expect(self.resolve(node.where, inside), "bool"), self.resolve(node.body, inside)
        args = [_expect(self.resolve(arg, at), "real") for arg in node.args]
        _count(node.op, [body, *args], 2 if node.op == "quantile" else 1)
        if node.op == "set":
            return Bind("set", var, over, where, body, sort=_set_of([body]))
        takes, gives = BINDERS[node.op]
        body = _expect(body, takes)
        if node.op in OVER_POINTS and over != POINTS:
            raise InputError(f"{node.op} is taken over the distribution; write {node.op}(... for x in X)")
        if node.op == "mass":
            where, body = TRUE, conjunction(where, body)
        return Bind(node.op, var, over, where, body, tuple(args), body.sort if gives == "number" else gives)

    def operate(self, op: str, args: list[Formula]) -> Formula:
        match op, args:
            case ("and" | "or", _) | ("not", [_]) | ("implies", [_, _]):
                return logic(op, *(_expect(arg, "bool") for arg in args))
            case "==" | "!=", [a, b] if a.sort == b.sort and a.sort not in NUMERIC:
                if element(a.sort):
                    raise InputError("collections cannot be compared; compare their members with all(...)")
                return logic("same", a, b) if op == "==" else logic("not", logic("same", a, b))
            case "in", [a, b]:
                return logic("in", _expect(a, member_sort(b)), b)
            case "not in", _:
                return logic("not", self.operate("in", args))
            case "apply", [g, x]:
                if g.sort in NUMERIC:
                    raise InputError(f"'{text(g)}(...)' is not a product; write a * before the bracket")
                return logic("apply", _expect(g, "concept"), _expect(x, "point"))
            case "if", [test, a, b]:
                a, b = _expect(a, "real"), _expect(b, "real")
                return Call("if", (_expect(test, "bool"), a, b), "int" if a.sort == b.sort == "int" else "real")
            case "size", [collection]:
                member_sort(collection)
                return size_of(collection)
            case "range", [_] | [_, _]:
                ends = [parse("0"), *args][-2:]
                return Call("range", tuple(_expect(end, "real") for end in ends), "set[int]")
            case "subsets", [collection]:
                return Call("subsets", (collection,), f"set[{_set_of([Name('', member_sort(collection))])}]")
            case "set", _:
                return Call("set", tuple(args), _set_of(args))
            case "point", _ if self.scope.vocabulary is not None:
                return Call("point", tuple(_expect(arg, "real") for arg in args), "point")
            case "point", _:
                raise InputError("a comma cannot stand here; write decimals with a point, and join with 'and'")
            case "min" | "max", [_, _, _, *_]:
                return reduce(lambda a, b: self.operate(op, [a, b]), args)
        if op in NUMBERS:
            return _primitive(op, NUMBERS[op], args)
        if op in BINDERS:
            raise InputError(f"{op} takes a generator; write {op}(... for x in ...)")
        raise InputError(f"{op} was given {len(args)} arguments; check its commas")


def member_sort(collection: Formula) -> Sort:
    sort = element(collection.sort)
    if sort is None:
        raise InputError(f"'{text(collection)}' is not a collection; use one such as X, H or range(n)")
    return sort


def _set_of(members: list[Formula]) -> Sort:
    sort = members[0].sort
    if sort.replace("set[", "").rstrip("]") not in ("int", "point") or any(m.sort != sort for m in members):
        raise InputError("a set in braces holds whole numbers, points or such sets, all of one kind")
    return f"set[{sort}]"


def _primitive(name: str, primitive: Primitive, args: list[Formula]) -> Formula:
    _count(name, args, len(primitive.takes))
    args = [_expect(arg, sort) for arg, sort in zip(args, primitive.takes, strict=True)]
    whole = all(arg.sort == "int" for arg in args)
    if name == "**" and whole and isinstance(args[1], Num):
        return Call(name, tuple(args), "int")
    sort = primitive.gives if primitive.gives != "number" else "int" if whole else "real"
    return Call(name, tuple(args), sort)


def _expect(node: Formula, sort: Sort) -> Formula:
    if node.sort == sort or (sort in NUMERIC and node.sort in NUMERIC):
        return node
    if sort in NUMERIC and node.sort == "bool":
        return Call("if", (node, parse("1"), parse("0")), "int")
    found, wanted = (SORT_NAMES.get(s, "a collection" if element(s) else f"a {s}") for s in (node.sort, sort))
    cure = "check the arguments"
    if sort == "bool":
        cure = f"compare it, using one of {' '.join(COMPARISONS)}"
        cure = "join statements with 'and', and write decimals with a point" if node.sort == "point" else cure
    elif element(node.sort):
        cure = f"write size({text(node)}) for its size"
    raise InputError(f"'{text(node)}' is {found} where {wanted} is needed; {cure}")


def _count(name: str, args: list[Formula], wanted: int) -> None:
    if len(args) != wanted:
        raise InputError(f"{name} takes {wanted} argument{'s' * (wanted != 1)}, not {len(args)}; check its commas")


def _check_size(node: Formula) -> None:
    """Expanded arguments are shared, so the tree can be far larger than the work of building it."""
    level, total = [node], 0
    for _ in range(MAX_DEPTH + 1):
        total += len(level)
        if total > MAX_NODES:
            break
        level = [part for found in level for part in parts(found)]
        if not level:
            return
    raise _too_large()


def _too_large() -> InputError:
    return InputError(
        f"with its lets written out, the formula has more than {MAX_NODES} parts or is nested "
        f"more than {MAX_DEPTH} deep; split it into smaller claims"
    )
