"""The exact value of a term on one case. Nothing else may refute a statement.

A term is turned once into nested closures, each a function of a `Run`. Logic is three-valued: `a or b` is true if
either is, even when the other has no value, and has no value otherwise.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any

from pacproofs.core.formula.text import disagreement
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.members import EVERY_SET
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.sorts import BOOL, NUMERIC, POINT, common, members
from pacproofs.core.logic.terms import Bind, Call, Every, Num, Term, Var, walk
from pacproofs.engine.evaluate import chance, events, sets, shattering
from pacproofs.engine.evaluate.case import Run, slot
from pacproofs.engine.evaluate.functions import maps
from pacproofs.engine.evaluate.operations import FOLDS, OPERATIONS, integral, quantile
from pacproofs.engine.evaluate.series import Series, is_series
from pacproofs.engine.evaluate.shape import Shape
from pacproofs.errors import NotChosen, Undefined

Code = Callable[[Run], Any]
Body = Callable[[Run, Any], Any]  # the value of a binder's body at one member of its collection
_NOT_CACHED = object()


@dataclass
class Compiler:
    loops: frozenset[Var] = frozenset()  # the statement's variables that change within one case
    _code: dict[tuple[Term, bool], Code] = field(default_factory=dict)
    _outermost: dict[Term, Code] = field(default_factory=dict)
    _opened: dict[Bind, tuple[Var, Term]] = field(default_factory=dict)
    _shapes: dict[Term, Shape] = field(default_factory=dict)

    def shape(self, mean: Term) -> Shape:
        """Classify a mean over samples, once."""
        if mean not in self._shapes:
            self._shapes[mean] = Shape(mean)
        return self._shapes[mean]

    def open(self, term: Bind) -> tuple[Var, Term]:
        """Return a variable that no other binder has, and the body at that variable."""
        if term not in self._opened:
            var = Var(term.hint.name, term.hint.sort, serial=-1 - len(self._opened))
            self._opened[term] = var, term.at(var)
        return self._opened[term]

    @property
    def written(self) -> dict[Var, Term]:
        """For each variable that a binder was opened at, the one that it was written with."""
        return {var: term.hint for term, (var, _) in self._opened.items()}

    def code(self, term: Term, context: frozenset[Var] | None = None) -> Code:
        """Compile a term. The `context` is the set of variables that change in the term round it."""
        if context is None:
            code = self._outermost.get(term)
            if code is None:
                code = self._outermost[term] = self.code(term, self.loops)
            return code
        varying = frozenset(var for var in term.free if var.serial or var in self.loops)
        # A term that ignores one of those would be worked out again and again. And a number with no inner loop
        # variable may be asked for a second time, to measure or explain the outcome.
        is_repeated = varying != context
        is_outer_number = term.sort in NUMERIC and varying <= self.loops
        is_cached = term.op is not None and (is_repeated or is_outer_number)
        if (term, is_cached) not in self._code:
            code = shattering.shortcut(term, partial(self.code, context=varying), self._build(term, varying))
            self._code[term, is_cached] = _cached(code, varying) if is_cached else code
        return self._code[term, is_cached]

    def _build(self, term: Term, varying: frozenset[Var]) -> Code:
        match term:
            case Num(value):
                number = value.numerator if value.denominator == 1 else value
                return lambda run: number
            case Var() if term == ops.TARGET:
                return lambda run: run.world.target
            case Var():
                return _lookup(slot(term))
            case Every(sort) if sort == POINT:
                return lambda run: run.points
            case Every() if term == EVERY_SET:
                return lambda run: sets.of_anything()
            case Every(sort):
                return lambda run: sets.numbers(sort)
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
            opened = events.over_the_examples(opened, var, term.over.parts[0])
        name = slot(var)
        body = self.code(opened, varying | {var})
        if events.is_over_samples(term):
            return chance.Mean(self.shape(term), var, opened, body, partial(self.code, context=varying))

        def body_at(run: Run, member: Any) -> Any:
            run.bound[name] = member
            return body(run)

        if term.op in (ops.MEAN, ops.QUANTILE):
            return self._over_atoms(term, var, body, varying)
        over = self.code(term.over, varying)
        if term.op in (ops.ALL, ops.ANY):
            is_any = term.op is ops.ANY
            if term.over == ops.X and (applied := _concepts_applied(opened, var)):
                over = partial(_covering, over, [self.code(g, varying) for g in applied])
            return lambda run: sets.quantify(run, is_any, over(run), body, name)
        if term.op in (ops.FILTER, ops.IMAGE):
            return partial(_comprehension, term, over, body_at, [slot(outer) for outer in varying])
        fold = FOLDS[term.op]
        if is_series(term):
            return Series(fold, over, body_at)
        return lambda run: fold(run.bits, (body_at(run, member) for member in sets.listed(run, over(run))))

    def _over_atoms(self, term: Bind, var: Var, body: Code, varying: frozenset[Var]) -> Code:
        """Compile a mean or a quantile over the points of X, or of a part of it."""
        is_inside = self.code(ops.inside(var, term.over), varying | {var})
        args = [self.code(arg, varying) for arg in term.args]
        summarise = integral if term.op is ops.MEAN else quantile
        name = slot(var)

        def over_atoms(run: Run) -> Any:
            distribution = run.world.distribution
            weighted = []
            for x, weight in zip(distribution.points, distribution.weights, strict=True):
                run.spend()
                run.bound[name] = x
                if is_inside(run):
                    weighted.append((body(run), weight))
            return summarise(run.bits, weighted, distribution.total, *[arg(run) for arg in args])

        return over_atoms


def _arithmetic(term: Call, args: list[Code]) -> Code:
    function, cost = term.op.evaluate, term.op.cost
    assert function is not None
    first, second = args[0], args[-1]

    def of_one(run: Run) -> Any:
        a = first(run)
        if cost:
            run.spend(cost(a))
        return function(run.bits, a)

    def of_two(run: Run) -> Any:
        a, b = first(run), second(run)
        if cost:
            run.spend(cost(a, b))
        return function(run.bits, a, b)

    return {1: of_one, 2: of_two}[len(args)]


def _call(term: Call, args: list[Code]) -> Code:
    sorts = [arg.sort for arg in term.args]
    match term.op, args:
        case ops.NOT, [a]:
            return lambda run: not a(run)
        case ops.AND, [_, *_]:
            return sets.connective(False, args)
        case ops.OR, [_, *_]:
            return sets.connective(True, args)
        case ops.IMPLIES, [premise, *conclusion]:
            return sets.connective(True, [lambda run: not premise(run), *conclusion])
        case ops.HOLDS, [a]:
            return partial(_holds, a)
        case ops.DEFINED, [a]:
            return partial(_is_defined, a)
        case ops.IF, [test, a, b]:
            return lambda run: a(run) if test(run) else b(run)
        case ops.APPLY, [g, x]:
            return lambda run: bool(g(run)(x(run)))
        case ops.EQUAL, [a, b] if sorts[0] in (BOOL, POINT):
            return lambda run: a(run) == b(run)
        case ops.EQUAL, [a, b]:
            sort = common(*sorts) or sorts[0]
            return lambda run: sets.same(run, sort, a(run), b(run))
        case ops.IN, [a, b]:
            sort = ops.member_sort(term.args[1])
            return lambda run: sets.holds(run, sort, a(run), b(run))
        case ops.SET, _:
            return lambda run: sets.set_of(run, ops.member_sort(term), [arg(run) for arg in args])
        case ops.UNION, [a, b]:
            sort = ops.member_sort(term)
            return lambda run: sets.set_of(run, sort, sets.whole(run, a(run)) + sets.whole(run, b(run)))
        case ops.MAPS, [a]:
            return lambda run: maps(ops.member_sort(term.args[0]), a(run))
        case ops.AT, [f, x]:
            return lambda run: f(run).at(run, x(run))
        case ops.SUBSETS, [a]:
            return lambda run: sets.subsets(run, sorts[0], a(run))
    if term.op in OPERATIONS:
        return _applied(OPERATIONS[term.op], args)
    return _applied(partial(_primitive, term), args)


def _applied(function: Callable[..., Any], args: list[Code]) -> Code:
    """Return code that calls the function on the run and the values of the arguments."""
    match args:
        case []:
            return function
        case [a]:
            return lambda run: function(run, a(run))
        case [a, b]:
            return lambda run: function(run, a(run), b(run))
    return lambda run: function(run, *[arg(run) for arg in args])


def _primitive(term: Call, run: Run, *values: Any) -> Any:
    """Call one of the model's own functions."""
    assert term.op.evaluate is not None
    is_users = run.of_model.concepts.has_user_code
    for value in values:
        sets.refuse_part(value)  # which the function would take for the whole
    result = term.op.evaluate(run, *values)
    if is_users and term.sort.name == "set" and (sort := members(term.sort)):
        return run.without_repeats(result, partial(sets.key, run, sort))
    return result


def _holds(formula: Code, run: Run) -> bool:
    """A formula with no value does not hold."""
    try:
        return bool(formula(run))
    except Undefined:
        return False


def _is_defined(term: Code, run: Run) -> bool:
    try:
        term(run)
    except Undefined:
        return False
    return True


def _comprehension(term: Bind, over: Code, body_at: Body, outer: list[str], run: Run) -> Any:
    """Evaluate a filter or an image. `outer` are the slots of the loop variables that it depends on."""
    source = over(run)
    sort = ops.member_sort(term)
    is_filter = term.op is ops.FILTER
    if sets.is_complete(source):
        listed = run.listed(source)
        if is_filter:
            kept = [member for member in listed if body_at(run, member)]
            return sets.set_of(run, sort, kept, distinct=term.over.sort.name == "set")
        return sets.set_of(run, sort, [body_at(run, member) for member in listed])

    # Over an infinite collection it is lazy, and may be asked about after the loops round it have moved on.
    captured = {name: run.bound[name] for name in outer}

    def body_later(member: Any) -> Any:
        bound_now = run.bound
        run.bound = {**bound_now, **captured}
        try:
            return body_at(run, member)
        finally:
            run.bound = bound_now

    if is_filter:
        return sets.Part(
            lambda: filter(body_later, sets.charged(run, source)),
            contains=lambda member: sets.holds(run, sort, member, source) and body_later(member),
            complete=False,
        )
    return sets.Part(lambda: map(body_later, sets.charged(run, source)), complete=False)


def _concepts_applied(body: Term, x: Var) -> list[Term]:
    """Return the concepts that are applied to x, or none if the body asks anything else about it."""
    readers = [term for term in walk(body) if x in term.parts]
    if all(term.op is ops.APPLY and not term.loose and x not in term.parts[0].free for term in readers):
        return list(dict.fromkeys(term.parts[0] for term in readers))
    return []


def _covering(over: Code, concepts: list[Code], run: Run) -> Iterable[Any]:
    """Return what a quantifier ranges over. Where a guess will not do, a few points may stand for an infinite X."""
    cover = None if run.lenient else run.of_model.concepts.cover
    if cover:
        points = cover(run, [g(run) for g in concepts])
        if points is not None:
            return points
    collection: Iterable[Any] = over(run)
    return collection


def _lookup(name: str) -> Code:
    def lookup(run: Run) -> Any:
        try:
            return run.bound[name]
        except KeyError:
            raise NotChosen(name) from None

    return lookup


def _cached(code: Code, varying: frozenset[Var]) -> Code:
    """Remember its value for each choice of these variables."""
    values_of = itemgetter(*sorted(map(slot, varying))) if varying else None

    def cached(run: Run) -> Any:
        try:
            key = (code, values_of(run.bound)) if values_of else code
        except KeyError:  # a variable has no value yet, which may not matter
            return code(run)
        value = run.cache.get(key, _NOT_CACHED)
        if value is _NOT_CACHED:
            value = run.cache[key] = code(run)
        return value

    return cached
