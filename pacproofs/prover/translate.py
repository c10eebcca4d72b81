"""Formulas in normal form, as first-order formulas for Z3.

A probability, a sum, a logarithm or a model's primitive is an unknown function of its parts. Z3's
functions are total, so `truth` also says that every term has a value: 0*(1/x) == 0 is not true at 0.
"""

from collections.abc import Callable
from functools import cache, wraps
from itertools import count
from typing import Any, TypeVar

import z3

from pacproofs.formula.resolve import Scope
from pacproofs.formula.tree import (
    NUMERIC,
    POINTS,
    TRUE,
    Bind,
    Call,
    Formula,
    Name,
    Num,
    Sort,
    operator,
    parts,
    substitute,
)
from pacproofs.formula.vocabulary import NUMBERS, UNSTATED
from pacproofs.models import Model
from pacproofs.prover.normal import normal

Term = Any  # z3 has no type annotations
Method = TypeVar("Method", bound=Callable[..., Term])

A, B, C = (Name(letter, "real") for letter in "abp")
CONNECTIVES = ("and", "or", "not", "implies", "holds", "all", "any")
INTERPRETED: dict[str, Callable[..., Term]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "neg": lambda a: -a,
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    "==": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
    "same": lambda a, b: a == b,
    "if": z3.If,
    "abs": lambda a: z3.If(a < 0, -a, a),
    "min": lambda a, b: z3.If(a < b, a, b),
    "max": lambda a, b: z3.If(a < b, b, a),
    "integer": z3.IsInt,
}


@cache
def template(written: str) -> Formula:
    """A formula about the reals a, b and p."""
    return normal(Scope({name.id: name for name in (A, B, C)}).read(written))


def _remembered(method: Method) -> Method:
    @wraps(method)
    def remembered(self: "Translator", *args: Any) -> Term:
        key = (method, *args)
        if key not in self.memory:
            self.memory[key] = method(self, *args)
        return self.memory[key]

    return remembered  # type: ignore[return-value]


class Translator:
    def __init__(self, model: Model | None) -> None:
        self.model = model
        self.context = z3.Context()  # a new one, so that no earlier query can change the answer
        self.true, self.false = z3.BoolVal(True, self.context), z3.BoolVal(False, self.context)
        self.memory: dict[Any, Term] = {}
        self.shapes: dict[Any, int] = {}

    @_remembered
    def truth(self, node: Formula, wanted: bool) -> Term:
        """The formula has a value, and it is `wanted`."""
        match node:
            case Call("not", (a,)):
                return self.truth(a, not wanted)
            case Call("holds", (a,)):  # true or false, even where its argument has no value
                return self.truth(a, True) if wanted else z3.Not(self.truth(a, True))
            case Call("and" | "or" as op, args):
                return self.join((op == "and") == wanted, [self.truth(arg, wanted) for arg in args])
            case Call("implies", (a, b)):
                return self.join(not wanted, [self.truth(a, not wanted), self.truth(b, wanted)])
            case Bind("all" | "any") if not wanted and self.surely_defined(node) is self.true:
                return z3.Not(self.truth(node, True))
            case Bind("all" | "any" as op, var, over, where, body):
                every = (op == "all") == wanted
                member = self.member(var, over)
                inside = [
                    z3.Not(member) if every else member,
                    self.truth(where, not every),
                    self.truth(body, wanted),
                ]
                return self.join(True, [self.defined(over), self.quantify(every, var, self.join(not every, inside))])
            case Call("True" | "False" as op):
                return self.true if (op == "True") == wanted else self.false
        return self.join(True, [self.defined(node), self.value(node) if wanted else z3.Not(self.value(node))])

    @_remembered
    def value(self, node: Formula) -> Term:
        """What the term is, where it has a value. Every number is a Z3 real."""
        match node:
            case Num(number):
                return z3.RealVal(str(number), self.context)
            case Name():
                return z3.ToReal(self.variable(node)) if node.sort == "int" else self.variable(node)
            case _ if node.op in (*CONNECTIVES, "True", "False"):
                return self.truth(node, True)
            case Bind("Pr" | "mass") if node.where == node.body == TRUE:
                return self.number(1)
            case Bind():
                unknown = self.opaque(node, "real" if node.sort == "int" else node.sort)
                return z3.If(unknown < 0, 0, z3.If(unknown > 1, 1, unknown)) if node.op in ("Pr", "mass") else unknown
            case Call("in", (member, collection)):
                return self.member(member, collection)
            case Call("integer", (a,)) if a.sort == "int":
                return self.true
            case Call("size", (Call("range", (low, high)),)):
                return INTERPRETED["max"](self.value(high) - self.value(low), self.number(0))
        args = [self.value(arg) for arg in node.args]
        if node.op in INTERPRETED:
            return INTERPRETED[node.op](*args)
        # One function stands for every power, whatever the sort of this one.
        unknown = self.function(node.op, args, "real" if node.op == "**" else node.sort)
        return z3.ToReal(INTERPRETED["max"](unknown.arg(0), 0)) if node.op == "size" else unknown

    @_remembered
    def defined(self, node: Formula) -> Term:
        """The term has a value."""
        if isinstance(node, Num | Name):
            return self.true
        if self.surely_defined(node) is self.true:
            return self.true
        if node.op in CONNECTIVES:
            return self.join(False, [self.truth(node, True), self.truth(node, False)])
        if isinstance(node, Bind):
            # It can have a value for reasons that we cannot see: the bad points may have no mass.
            return self.join(False, [self.opaque(node, "bool"), self.surely_defined(node)])
        if node.op == "if":
            test, a, b = node.args
            return self.join(
                False,
                [self.join(True, [self.truth(test, t), self.defined(v)]) for t, v in ((True, a), (False, b))],
            )
        return self.join(True, [*map(self.defined, node.args), self.domain(node)])

    @_remembered
    def surely_defined(self, node: Formula) -> Term:
        """Every part of the term lies in its domain, whether or not its value is needed."""
        if not isinstance(node, Bind):
            return self.join(True, [*map(self.surely_defined, parts(node)), self.domain(node)])
        conditions = [*map(self.surely_defined, (node.over, *node.args)), self.domain(node)]
        var = self.variable(node.var)
        for part, guard in ((node.where, TRUE), (node.body, node.where)):
            needed = self.surely_defined(part)
            if needed is not self.true and not z3.substitute(needed, (var, z3.FreshConst(var.sort()))).eq(needed):
                reached = self.join(True, [self.member(node.var, node.over), self.truth(guard, True)])
                needed = self.quantify(True, node.var, z3.Implies(reached, needed))
            conditions.append(needed)
        return self.join(True, conditions)

    @_remembered
    def domain(self, node: Formula) -> Term:
        """The outermost operation has a value, given that its parts do."""
        match node:
            case Num() | Name() | Call("learned", (Name("c"), _)):
                return self.true
            case Bind("sum" | "prod" | "set", over=over) | Call("size" | "subsets", (over,)):
                return self.finite(over)
            case Bind("min" | "max", var, over, where):
                some = Bind("any", var, over, where, TRUE, sort="bool")
                return self.join(True, [self.finite(over), self.truth(some, True)])
            case Bind("quantile", var, _, where, _, (level,)):
                whole = self.value(Bind("mass", var, POINTS, TRUE, where, sort="real"))
                return z3.And(self.value(level) > 0, self.value(level) < whole)
            case Bind("E" | "integral", var, body=body):
                return self.true if bounded(body, var) else self.opaque(node, "bool")
            case Bind():
                return self.true
            case Call("learned", (target, _)) if self.model:
                return self.member(target, Call(self.model.targets, (), "set[concept]"))
            case Call("range", ends):
                return self.join(True, [self.value(Call("integer", (end,), "bool")) for end in ends])
        assert isinstance(node, Call)
        primitive = NUMBERS.get(node.op) or (self.model.primitives.get(node.op) if self.model else None)
        written = primitive.domain if primitive else UNSTATED if node.op == "point" else "True"
        if written == "True":
            return self.true
        if written == UNSTATED:
            return self.function(f"{node.op} is defined", [self.value(arg) for arg in node.args], "bool")
        condition = substitute(template(written), dict(zip((A, B), node.args, strict=False)))
        plain = self.plain(condition)
        return self.true if z3.is_true(z3.simplify(plain)) else plain

    def plain(self, node: Formula) -> Term:
        """A domain condition. Its terms are the parts of an operation, which answer for themselves."""
        if isinstance(node, Call) and node.op in ("and", "or"):
            return self.join(node.op == "and", [self.plain(arg) for arg in node.args])
        return self.value(node)

    def finite(self, collection: Formula) -> Term:
        if self.model and operator(collection) in self.model.infinite:
            return self.function("finite", [self.value(collection)], "bool")
        return self.true

    @_remembered
    def member(self, member: Formula, collection: Formula) -> Term:
        value = self.value(member)
        match collection:
            case Call("X" | "anything"):
                return self.true  # the sort of points is X
            case Call("range", (low, high)):
                whole = self.value(Call("integer", (member,), "bool"))
                return self.join(True, [whole, self.value(low) <= value, value < self.value(high)])
            case Call("set", members) if member.sort in NUMERIC:
                return self.join(False, [value == self.value(other) for other in members])
        return self.function("in", [value, self.value(collection)], "bool")

    @_remembered
    def opaque(self, node: Bind, sort: Sort) -> Term:
        """One unknown function for each shape of binder, applied to the parts that its variable does not reach.

        With the sort "bool", it stands for whether the binder has a value.
        """
        args: list[Term] = []
        serial = count()

        def shape(part: Formula, bound: dict[Name, int]) -> Any:
            if part is not node and not part.free & bound.keys():
                args.extend([self.value(part), self.defined(part)] if sort == "bool" else [self.value(part)])
                return None
            if isinstance(part, Name):
                return bound[part]
            assert not isinstance(part, Num)
            if isinstance(part, Call):
                return (part.op, *(shape(arg, bound) for arg in part.args))
            inner = {**bound, part.var: next(serial)}
            outside = [shape(arg, bound) for arg in (part.over, *part.args)]
            return (part.op, "for", *outside, shape(part.where, inner), shape(part.body, inner))

        number = self.shapes.setdefault(shape(node, {}), len(self.shapes))
        return self.function(f"{node.op} {number}", args, sort)

    def function(self, name: str, args: list[Term], sort: Sort) -> Term:
        result = z3.Function(f"{name}()", *(arg.sort() for arg in args), self.sort(sort))(*args)
        return z3.ToReal(result) if sort == "int" else result

    def quantify(self, every: bool, var: Name, body: Term) -> Term:
        """Every quantifier gets the same name, so that Z3 sees when two formulas differ only in that."""
        bound = self.variable(Name("#", var.sort))
        return (z3.ForAll if every else z3.Exists)([bound], z3.substitute(body, (self.variable(var), bound)))

    @_remembered
    def variable(self, name: Name) -> Term:
        return z3.Const(name.id, self.sort(name.sort))

    @_remembered
    def number(self, value: int) -> Term:
        return z3.RealVal(value, self.context)

    @_remembered
    def sort(self, sort: Sort) -> Term:
        built_in = {"bool": z3.BoolSort, "int": z3.IntSort, "real": z3.RealSort}
        return built_in[sort](self.context) if sort in built_in else z3.DeclareSort(sort, self.context)

    def join(self, every: bool, terms: list[Term]) -> Term:
        """`and` if `every`, and otherwise `or`."""
        neutral, decisive = (self.true, self.false) if every else (self.false, self.true)
        kept = [term for term in terms if term is not neutral]
        if any(term is decisive for term in kept):
            return decisive
        return (z3.And if every else z3.Or)(kept) if len(kept) > 1 else kept[0] if kept else neutral


def bounded(node: Formula, var: Name) -> bool:
    """Whether the form of a term shows that it stays bounded as `var` varies, so that it has a mean."""
    match node:
        case _ if var not in node.free or operator(node) in ("Pr", "mass"):
            return True
        case Call("+" | "-" | "*" | "neg" | "abs" | "min" | "max", args) | Call("if", (_, *args)):
            return all(bounded(arg, var) for arg in args)
        case Call("/", (a, b)):
            return bounded(a, var) and var not in b.free
        case Bind("sum", inner, over, body=body):
            return bounded(body, var) and (var not in over.free or (over == var and bounded(body, inner)))
    return False
