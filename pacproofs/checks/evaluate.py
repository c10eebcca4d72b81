"""The exact value of a core formula on one case. Nothing else may refute a statement.

A formula is turned once into nested closures. Logic is three-valued: `a or b` is true if either is,
even when the other has no value, and has no value otherwise.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pacproofs.checks import chance
from pacproofs.checks.case import Run
from pacproofs.checks.operations import (
    FOLDS,
    OPERATIONS,
    OVER_ATOMS,
    Code,
    connective,
    countable,
    holds_concept,
    quantify,
)
from pacproofs.errors import NotChosen
from pacproofs.exact.reals import Real
from pacproofs.formula.tree import NUMERIC, TARGET, TRUE, Bind, Call, Formula, Name, Num, logic
from pacproofs.formula.vocabulary import NUMBERS
from pacproofs.models import Model

COSTLY = ("**", "exp", "ln", "log2", "log10", "sqrt", "factorial", "binomial")


@dataclass
class Compiler:
    """`loops` are the variables that change within one case. A term is cached if it has fewer than its context."""

    model: Model | None
    loops: frozenset[Name]
    _made: dict[tuple[int, bool], tuple[Formula, Code]] = field(default_factory=dict)

    def code(self, node: Formula, context: frozenset[Name] | None = None) -> Code:
        varying = frozenset(name for name in node.free if name in self.loops or "#" in name.id)
        repeated = varying != (self.loops if context is None else context)
        # A number with no inner loop variable may be asked for again, to measure or explain the outcome.
        cached = isinstance(node, Call | Bind) and (repeated or (node.sort in NUMERIC and varying <= self.loops))
        key = (id(node), cached)
        if key not in self._made:
            code = self._build(node, varying)
            self._made[key] = (node, _cached(code, varying) if cached else code)
        return self._made[key][1]

    def _build(self, node: Formula, varying: frozenset[Name]) -> Code:
        if isinstance(node, Num):
            number = node.value.numerator if node.sort == "int" else node.value
            return lambda run: number
        if isinstance(node, Name):
            return (lambda run: run.world.target) if node == TARGET else partial(_lookup, node.id)
        if isinstance(node, Bind):
            return self._binder(node, varying)
        args = [self.code(arg, varying) for arg in node.args]
        if node.op in NUMBERS:
            function = NUMBERS[node.op].evaluate
            if node.op in COSTLY:
                return lambda run: _costly(run, node.op, [arg(run) for arg in args])
            if len(args) == 2:
                left, right = args
                return lambda run: function(run.bits, left(run), right(run))
            return lambda run: function(run.bits, args[0](run))
        match node.op, args:
            case "True" | "False", _:
                return lambda run: node.op == "True"
            case "not", [a]:
                return lambda run: not a(run)
            case "and" | "or", _:
                return partial(connective, node.op == "or", args)
            case "implies", [a, b]:
                return partial(connective, True, [lambda run: not a(run), b])
            case "if", [test, a, b]:
                return lambda run: a(run) if test(run) else b(run)
            case "apply", [g, x]:
                return lambda run: bool(g(run)(x(run)))
            case "same", [a, b] if node.args[0].sort != "concept":
                return lambda run: a(run) == b(run)
        if node.op == "in" and node.args[0].sort == "concept":
            return lambda run: holds_concept(run, args[0](run), args[1](run))
        if node.op in OPERATIONS:
            operation = OPERATIONS[node.op]
        else:
            assert self.model is not None
            operation = self.model.primitives[node.op].evaluate
        return lambda run: operation(run, *[arg(run) for arg in args])

    def _binder(self, node: Bind, varying: frozenset[Name]) -> Code:
        inner, var = varying | {node.var}, node.var.id
        if node.op in ("Pr", "E"):
            return chance.expectation(node, self.code(node.body, inner), partial(self.code, context=varying))
        over = self.code(node.over, varying)
        if node.op in ("all", "any"):
            joined = logic("implies" if node.op == "all" else "and", node.where, node.body)
            test = self.code(node.body if node.where == TRUE else joined, inner)
            return lambda run: quantify(run, node.op == "any", var, over(run), test)
        where, body = self.code(node.where, inner), self.code(node.body, inner)
        args = [self.code(arg, varying) for arg in node.args]

        def values(run: Run, members: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
            for member in members:
                run.spend()
                run.bound[var] = member
                if where(run):
                    yield member, body(run)

        if node.op in OVER_ATOMS:
            weighed = OVER_ATOMS[node.op]

            def over_atoms(run: Run) -> Any:
                distribution = run.world.distribution
                weight = dict(zip(distribution.points, distribution.weights, strict=True))
                found = [(value, weight[x]) for x, value in values(run, distribution.points)]
                return weighed(run.bits, found, distribution.total, *[arg(run) for arg in args])

            return over_atoms
        fold = FOLDS[node.op]
        return lambda run: fold(run, [value for _, value in values(run, countable(over(run)))])


def _costly(run: Run, op: str, args: list[Real]) -> Any:
    """These take far longer than one turn of a loop, and a binomial the longer the larger it is."""
    n, k = args if op == "binomial" else (0, 0)
    run.spend(2 + (max(0, min(k, n - k)) // 8 if isinstance(n, int) and isinstance(k, int) else 0))
    return NUMBERS[op].evaluate(run.bits, *args)


def _lookup(name: str, run: Run) -> Any:
    try:
        return run.bound[name]
    except KeyError:
        raise NotChosen(name) from None


def _cached(code: Code, varying: frozenset[Name]) -> Code:
    names = sorted(name.id for name in varying)

    def cached(run: Run) -> Any:
        key = (code, *map(run.bound.get, names))
        value = run.cache.get(key, cached)
        if value is cached:
            value = run.cache[key] = code(run)
        return value

    return cached
