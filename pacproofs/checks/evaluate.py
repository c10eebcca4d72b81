"""The exact value of a core formula on one case. Nothing else may refute a statement.

A formula is turned once into nested closures. Logic is three-valued: `a or b` is true if either is,
even when the other has no value, and has no value otherwise.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cmp_to_key, partial
from itertools import chain, combinations
from typing import Any

from pacproofs.checks import chance
from pacproofs.checks.case import Run
from pacproofs.errors import NotChosen, NoValue, TooClose, TooLarge, Undefined
from pacproofs.exact import reals
from pacproofs.exact.enclosure import Interval
from pacproofs.exact.reals import Real
from pacproofs.formula.tree import NUMERIC, TARGET, TRUE, Bind, Call, Formula, Name, Num, logic
from pacproofs.formula.vocabulary import NUMBERS
from pacproofs.models import Collection, Model

Code = Callable[[Run], Any]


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
                return partial(_connective, node.op == "or", args)
            case "implies", [a, b]:
                return partial(_connective, True, [lambda run: not a(run), b])
            case "if", [test, a, b]:
                return lambda run: a(run) if test(run) else b(run)
            case "apply", [g, x]:
                return lambda run: bool(g(run)(x(run)))
            case "same", [a, b] if node.args[0].sort != "concept":
                return lambda run: a(run) == b(run)
        if node.op == "in" and node.args[0].sort == "concept":
            return lambda run: _holds_concept(run, args[0](run), args[1](run))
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
            return lambda run: _quantify(run, node.op == "any", var, over(run), test)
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
        return lambda run: fold(run.bits, [value for _, value in values(run, _whole(over(run)))])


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


def _worse(old: NoValue | None, new: NoValue) -> NoValue:
    """Undefined is final, so it is reported only if nothing could still be learnt."""
    return old if isinstance(old, TooClose) or (old and isinstance(new, Undefined)) else new


def _connective(decisive: bool, parts: Sequence[Code], run: Run) -> bool:
    problem = None
    for part in parts:
        try:
            if part(run) == decisive:
                return decisive
        except NoValue as error:
            problem = _worse(problem, error)
    if problem:
        raise problem
    return not decisive


def _quantify(run: Run, decisive: bool, var: str, members: Iterable[Any], test: Code) -> bool:
    problem = None
    for member in members:
        run.spend()
        run.bound[var] = member
        try:
            if test(run) == decisive:
                return decisive
        except NoValue as error:
            problem = _worse(problem, error)
    if problem:
        raise problem
    run.exhausted(members)
    return not decisive


def _whole(collection: Any) -> Any:
    if isinstance(collection, Collection) and not collection.complete:
        raise Undefined("it counts, adds or collects over an infinite collection")
    return collection


def _extreme(pick: Callable[[int, Real, Real], Real], bits: int, values: list[Real]) -> Real:
    if not values:
        raise Undefined("it takes the least or greatest of no values")
    return _fold(pick, values[0], bits, values[1:])


def _fold(step: Callable[[int, Real, Real], Real], result: Real, bits: int, values: list[Real]) -> Real:
    for value in values:
        result = step(bits, result, value)
    return result


def _set(values: Iterable[Any]) -> tuple[Any, ...]:
    listed = list(values)
    if any(isinstance(value, Interval) for value in listed):
        raise TooLarge("a member of a set has too many digits")
    return tuple(sorted({tuple(value) if isinstance(value, Iterable) else value for value in listed}))


def _integral(bits: int, found: list[tuple[Real, int]], total: int) -> Real:
    return reals.divide(bits, _fold(reals.add, 0, bits, [reals.multiply(bits, v, w) for v, w in found]), total)


def _quantile(bits: int, found: list[tuple[Real, int]], total: int, level: Real) -> Real:
    """The least value that, with all lesser ones, has at least this much mass."""
    whole = Fraction(sum(weight for _, weight in found), total)
    if reals.compare(bits, level, 0) <= 0 or reals.compare(bits, level, whole) >= 0:
        raise Undefined("the level of a quantile is not strictly between 0 and the mass of its points")
    below = 0

    def order(a: tuple[Real, int], b: tuple[Real, int]) -> int:
        return reals.compare(bits, a[0], b[0])

    ranked = sorted(found, key=cmp_to_key(order))
    for value, weight in ranked[:-1]:
        below += weight
        if reals.compare(bits, Fraction(below, total), level) >= 0:
            return value
    return ranked[-1][0]


FOLDS: dict[str, Callable[[int, list[Any]], Any]] = {
    "sum": partial(_fold, reals.add, 0),
    "prod": partial(_fold, reals.multiply, 1),
    "min": partial(_extreme, reals.least),
    "max": partial(_extreme, reals.greatest),
    "set": lambda bits, values: _set(values),
}
OVER_ATOMS: dict[str, Callable[..., Real]] = {
    "mass": lambda bits, found, total: Fraction(sum(weight for inside, weight in found if inside), total),
    "integral": _integral,
    "quantile": _quantile,
}


def _same_concept(run: Run, f: Any, g: Any) -> bool:
    """Concepts are equal when they agree everywhere."""
    assert run.model is not None
    if f == g:
        return True
    points = run.model.points(run)
    for x in points:
        run.spend()
        if bool(f(x)) != bool(g(x)):
            return False
    if points.complete:
        return True
    if isinstance(f, run.model.concept) and type(f) is type(g):
        return False
    raise TooLarge("two concepts of different kinds cannot be compared on an infinite space")


def _holds_concept(run: Run, g: Any, collection: Any) -> bool:
    if isinstance(collection, Collection) and collection.contains:
        return collection.contains(g)
    return _quantify(run, True, "", collection, lambda run: _same_concept(run, g, run.bound[""]))


def _holds(run: Run, member: Any, collection: Any) -> bool:
    if isinstance(member, Interval):
        member = reals.floor(run.bits, member) if reals.is_whole(run.bits, member) else None
    if isinstance(member, Fraction) and isinstance(collection, range):
        return member.denominator == 1 and member.numerator in collection
    if isinstance(collection, Collection) and collection.contains:
        return collection.contains(member)
    if isinstance(collection, range):
        return member is not None and member in collection
    member = tuple(member) if isinstance(member, range) else member
    if isinstance(collection, tuple):
        return member in collection
    return _quantify(run, True, "", collection, lambda run: run.bound[""] == member)


def _size(run: Run, collection: Any) -> Real:
    if isinstance(collection, range):
        return max(0, collection.stop - collection.start)
    if isinstance(collection, Collection) and collection.complete and collection.size:
        return collection.size()
    return len(_listed(run, collection))


def _listed(run: Run, collection: Any) -> list[Any]:
    listed = []
    for member in _whole(collection):
        run.spend()
        listed.append(member)
    return listed


def _subsets(run: Run, collection: Any) -> Collection:
    members = _set(_listed(run, collection))
    return Collection(
        lambda: chain.from_iterable(combinations(members, size) for size in range(len(members) + 1)),
        lambda: 1 << len(members),
        lambda subset: set(subset) <= set(members),
    )


def _point(run: Run, *coordinates: Real) -> Any:
    assert run.model is not None
    if any(isinstance(value, Interval) for value in coordinates):
        raise TooLarge("a point has a coordinate that is not known exactly")
    if not _holds(run, coordinates, run.model.points(run)):
        raise Undefined("it names a point that is not in X")
    return coordinates


def _learned(run: Run, target: Any, sample: Any) -> Any:
    assert run.model is not None
    if target is not run.world.target:
        targets = run.model.primitives[run.model.targets].evaluate(run)
        if not _holds_concept(run, target, targets):
            raise Undefined(f"it learns a target that is not in {run.model.targets}")
    return run.learned(target, sample)


def _consistent(run: Run, g: Any, target: Any, sample: Any) -> bool:
    run.spend(len(sample))
    return all(bool(g(x)) == bool(target(x)) for x in sample)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "same": _same_concept,
    "in": _holds,
    "size": _size,
    "range": lambda run, *ends: range(*(reals.whole(run.bits, end, "an end of a range") for end in ends)),
    "set": lambda run, *members: _set(members),
    "subsets": _subsets,
    "point": _point,
    "learned": _learned,
    "error": Run.error,
    "consistent": _consistent,
}
