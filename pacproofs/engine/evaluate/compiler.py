"""The exact value of a term on one case. Nothing else may refute a statement.

A term is turned once into nested closures. Logic is three-valued: `a or b` is true if either is, even
when the other has no value, and has no value otherwise.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pacproofs.core.formula.text import disagreement
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.sorts import BOOL, NUMERIC, POINT, common, members
from pacproofs.core.logic.terms import Bind, Call, Every, Num, Term, Var, walk
from pacproofs.engine.evaluate import chance, events, sets, shattering
from pacproofs.engine.evaluate.case import Run, slot
from pacproofs.engine.evaluate.functions import maps
from pacproofs.engine.evaluate.operations import FOLDS, OPERATIONS, integral, quantile
from pacproofs.engine.evaluate.shape import Shape
from pacproofs.errors import NotChosen, Undefined

Code = Callable[[Run], Any]


@dataclass
class Compiler:
    """`loops` are the variables that change within one case. A term is cached if it has fewer than its context."""

    loops: frozenset[Var] = frozenset()
    _made: dict[tuple[Term, bool], Code] = field(default_factory=dict)
    _opened: dict[Bind, tuple[Var, Term]] = field(default_factory=dict)
    _shapes: dict[Term, Shape] = field(default_factory=dict)

    def shape(self, mean: Term) -> Shape:
        """Classify a mean over samples, once."""
        if mean not in self._shapes:
            self._shapes[mean] = Shape(mean)
        return self._shapes[mean]

    def open(self, term: Bind) -> tuple[Var, Term]:
        """A variable that no other binder has, and the body at it."""
        if term not in self._opened:
            var = Var(term.hint.name, term.hint.sort, -1 - len(self._opened))
            self._opened[term] = var, term.at(var)
        return self._opened[term]

    @property
    def written(self) -> dict[Var, Term]:
        """For each variable that a binder was opened at, the one that it was written with."""
        return {var: term.hint for term, (var, _) in self._opened.items()}

    def code(self, term: Term, context: frozenset[Var] | None = None) -> Code:
        varying = frozenset(var for var in term.free if var in self.loops or var.serial)
        repeated = varying != (self.loops if context is None else context)
        # A number with no inner loop variable may be asked for again, to measure or explain the outcome.
        cached = term.op is not None and (repeated or (term.sort in NUMERIC and varying <= self.loops))
        if (term, cached) not in self._made:
            code = shattering.shortcut(term, partial(self.code, context=varying), self._build(term, varying))
            self._made[term, cached] = _cached(code, varying) if cached else code
        return self._made[term, cached]

    def _build(self, term: Term, varying: frozenset[Var]) -> Code:
        match term:
            case Num(value):
                number = value.numerator if value.denominator == 1 else value
                return lambda run: number
            case Var():
                return (lambda run: run.world.target) if term == ops.TARGET else partial(_lookup, slot(term))
            case Every(sort):
                return (lambda run: run.points) if sort == POINT else (lambda run: sets.numbers(sort))
            case Bind():
                return self._binder(term, varying)
        assert isinstance(term, Call)
        args = [self.code(arg, varying) for arg in term.args]
        return _arithmetic(term, args) if is_arithmetic(term.op) else _call(term, args)

    def _binder(self, term: Bind, varying: frozenset[Var]) -> Code:
        if pair := disagreement(term):
            g, target = (self.code(part, varying) for part in pair)
            return lambda run: run.error(g(run), target(run))
        var, opened = self.open(term)
        if events.is_over_samples(term):
            return chance.Mean(
                self.shape(term), var, opened, partial(self.code, context=varying), self.code(opened, varying | {var})
            )
        body, name = self.code(opened, varying | {var}), slot(var)

        def at(run: Run, member: Any) -> Any:
            run.bound[name] = member
            return body(run)

        if term.op in (ops.MEAN, ops.QUANTILE):
            return self._over_atoms(term, at, varying)
        over = self.code(term.over, varying)
        if term.op in (ops.ALL, ops.ANY):
            concepts = [self.code(g, varying) for g in _only_labels(opened, var)] if term.over == ops.X else []
            return lambda run: sets.quantify(run, term.op is ops.ANY, _covered(run, over, concepts), body, name)
        if term.op in (ops.FILTER, ops.IMAGE):
            return partial(_comprehension, term, over, at, [slot(var) for var in varying])
        fold = FOLDS[term.op]
        return lambda run: fold(run.bits, [at(run, member) for member in sets.listed(run, over(run))])

    def _over_atoms(self, term: Bind, at: Callable[[Run, Any], Any], varying: frozenset[Var]) -> Code:
        var = self.open(term)[0]
        where = self.code(ops.inside(var, term.over), varying | {var})
        weighed, args = integral if term.op is ops.MEAN else quantile, [self.code(arg, varying) for arg in term.args]

        def over_atoms(run: Run) -> Any:
            distribution, found = run.world.distribution, []
            for x, weight in zip(sets.paid(run, distribution.points), distribution.weights, strict=True):
                run.bound[slot(var)] = x
                if where(run):
                    found.append((at(run, x), weight))
            return weighed(run.bits, found, distribution.total, *[arg(run) for arg in args])

        return over_atoms


def _arithmetic(term: Call, args: list[Code]) -> Code:
    function, cost = term.op.evaluate, term.op.cost
    assert function is not None

    def costly(run: Run) -> Any:
        values = [arg(run) for arg in args]
        run.spend(cost(*values) if cost else 0)
        return function(run.bits, *values)

    if cost or len(args) != 2:
        return costly
    left, right = args
    return lambda run: function(run.bits, left(run), right(run))


def _call(term: Call, args: list[Code]) -> Code:
    sorts = [arg.sort for arg in term.args]
    match term.op, args:
        case ops.NOT, [a]:
            return lambda run: not a(run)
        case ops.AND | ops.OR | ops.IMPLIES as op, [first, *rest]:
            parts = [(lambda run: not first(run)) if op is ops.IMPLIES else first, *rest]
            return partial(sets.connective, op is not ops.AND, parts)
        case ops.HOLDS | ops.DEFINED as op, [a]:
            return partial(_guarded, a, op is ops.HOLDS)
        case ops.IF, [test, a, b]:
            return lambda run: a(run) if test(run) else b(run)
        case ops.APPLY, [g, x]:
            return lambda run: bool(g(run)(x(run)))
        case ops.EQUAL, [a, b] if sorts[0] in (BOOL, POINT):
            return lambda run: a(run) == b(run)
        case ops.EQUAL, [a, b]:
            return lambda run: sets.same(run, common(*sorts) or sorts[0], a(run), b(run))
        case ops.IN, [a, b]:
            sort = ops.member_sort(term.args[1])
            return lambda run: sets.holds(run, sort, a(run), b(run))
        case ops.SET, _:
            return lambda run: sets.set_of(run, ops.member_sort(term), [arg(run) for arg in args])
        case ops.UNION, [a, b]:
            return lambda run: sets.set_of(
                run, ops.member_sort(term), [*sets.whole(run, a(run)), *sets.whole(run, b(run))]
            )
        case ops.MAPS, [a]:
            return lambda run: maps(run, ops.member_sort(term.args[0]), a(run))
        case ops.AT, [f, x]:
            return lambda run: f(run).at(run, x(run))
        case ops.SUBSETS, [a]:
            return lambda run: sets.subsets(run, sorts[0], a(run))
    if term.op in OPERATIONS:
        operation = OPERATIONS[term.op]
        return lambda run: operation(run, *[arg(run) for arg in args])
    return partial(_primitive, term, args)


def _primitive(term: Call, args: list[Code], run: Run) -> Any:
    assert term.op.evaluate is not None
    by_user, values = run.of_model.concepts.python, [arg(run) for arg in args]
    for value in values:
        sets.is_finite(run, value)  # a model's function would take the known part of a set for the whole
    value = term.op.evaluate(run, *values)
    if by_user and term.sort.name == "set" and (sort := members(term.sort)):
        return run.without_repeats(value, partial(sets.key, run, sort))
    return value


def _guarded(code: Code, truth: bool, run: Run) -> bool:
    try:
        return bool(code(run)) or not truth
    except Undefined:
        return False


def _comprehension(term: Bind, over: Code, at: Callable[[Run, Any], Any], outer: list[str], run: Run) -> Any:
    source, sort, is_filter = over(run), ops.member_sort(term), term.op is ops.FILTER
    if sets.is_complete(source):
        found = run.listed(source)
        if not is_filter:
            return sets.set_of(run, sort, [at(run, member) for member in found])
        return sets.set_of(run, sort, [member for member in found if at(run, member)], term.over.sort.name == "set")
    captured = {name: run.bound[name] for name in outer}

    def later(member: Any) -> Any:
        """The set may be asked about after the loops round it have moved on."""
        before, run.bound = run.bound, {**run.bound, **captured}
        try:
            return at(run, member)
        finally:
            run.bound = before

    if not is_filter:
        return sets.Part(lambda: map(later, sets.paid(run, source)), complete=False)
    return sets.Part(
        lambda: filter(later, sets.paid(run, source)),
        contains=lambda member: sets.holds(run, sort, member, source) and later(member),
        complete=False,
    )


def _only_labels(body: Term, x: Var) -> list[Term]:
    """The concepts that are applied to x, if the body asks nothing else about it."""
    users = [term for term in walk(body) if x in term.parts]
    plain = all(term.op is ops.APPLY and not term.loose and x not in term.parts[0].free for term in users)
    return list(dict.fromkeys(term.parts[0] for term in users)) if plain else []


def _covered(run: Run, over: Code, concepts: list[Code]) -> Iterable[Any]:
    """Where a guess will not do, finitely many points may still stand for all of an infinite X."""
    cover = run.of_model.concepts.cover if concepts and not run.lenient else None
    found = cover(run, [g(run) for g in concepts]) if cover else None
    listed: Iterable[Any] = over(run) if found is None else found
    return listed


def _lookup(name: str, run: Run) -> Any:
    try:
        return run.bound[name]
    except KeyError:
        raise NotChosen(name) from None


def _cached(code: Code, varying: frozenset[Var]) -> Code:
    names = sorted(map(slot, varying))

    def cached(run: Run) -> Any:
        key = (code, *map(run.bound.get, names))
        value = run.cache.get(key, cached)
        if value is cached:
            value = run.cache[key] = code(run)
        return value

    return cached
