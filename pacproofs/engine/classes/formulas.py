"""The formulas of a [[class]] table, read and held to what a class and a learner may see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pacproofs.core.formula.resolve import Scope
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ADD, MULTIPLY, NUMBERS
from pacproofs.core.logic.operators import FALSE, ONE, SAMPLE_SIZE, TARGET, THE_SAMPLE, TRUE, ZERO, call
from pacproofs.core.logic.sorts import POINT, REAL
from pacproofs.core.logic.terms import Bind, Binder, Call, Every, Num, Operator, Term, Var, bind, walk
from pacproofs.engine.statement import new_name, read_formula
from pacproofs.errors import InputError
from pacproofs.report import ClassWording
from pacproofs.support.files import inside

POINT_X = Var("x", POINT)
MOST_TURNS = 2000  # of the loops that are written out
JOINS: dict[Binder, tuple[Operator, Term]] = {
    ops.ALL: (ops.AND, TRUE),
    ops.ANY: (ops.OR, FALSE),
    ops.SUM: (ADD, ZERO),
    ops.PRODUCT: (MULTIPLY, ONE),
    ops.LEAST: (NUMBERS["min"], FALSE),  # an empty min or max has no value, and is never written out
    ops.GREATEST: (NUMBERS["max"], FALSE),
}
RESERVED_NAMES = ("X", "H", "C", "S", "samples")
OF_A_WORLD = (ops.MEAN, ops.QUANTILE, ops.LEARN, ops.TUPLE, ops.H.op)  # with H, a class could define itself in a circle


@dataclass(frozen=True)
class Formulas:
    """Where one of them has no value, it counts as false."""

    parameters: tuple[Var, ...]
    limits: Term  # on the parameters
    holds: Term  # in the parameters and x
    learner: Term | None  # in c, S, m and x


def read_formulas(wording: ClassWording) -> Formulas:
    parameters = _read_parameters(wording.parameters)

    def read(key: str, written: str, scope: Scope, allowed: set[Var], in_words: str, *index: int) -> Term:
        term = read_formula(scope, key, written, keys=(key, *index))
        with inside(key, key, *index):
            if term.free - allowed or _speaks_of_a_world(term):
                raise InputError(f"it may speak only of {in_words}", "leave out the rest", code="out-of-scope")
            term = written_out(term, iter(range(MOST_TURNS)))
            _check_coordinates(term, wording.dimension)
            _check_labels(term, frozenset())
        return call(ops.HOLDS, term)

    of_member = Scope({"x": POINT_X, **{var.name: var for var in parameters}}, {}, {})
    limits = [
        read("assume", limit, of_member, {*parameters}, "the parameters", index)
        for index, limit in enumerate(wording.assume)
    ]
    holds = read("holds", wording.holds, of_member, {POINT_X, *parameters}, "x and the parameters")
    learner = None
    if wording.learner is not None:
        of_learner = Scope({"x": POINT_X}, {}, {})
        seen = {POINT_X, TARGET, THE_SAMPLE, SAMPLE_SIZE}
        learner = read("learner", wording.learner, of_learner, seen, "x, the sample S and its labels")
    return Formulas(parameters, ops.conjunction(*limits), holds, learner)


def _read_parameters(names: Sequence[str]) -> tuple[Var, ...]:
    parameters: dict[str, Var] = {}
    for index, written in enumerate(names):
        with inside("parameters", "parameters", index):
            name = new_name(written, Scope({"x": POINT_X, **parameters}))
            if name in RESERVED_NAMES:
                raise InputError(f"'{name}' already has a meaning", "choose another name", code="name-taken", name=name)
        parameters[name] = Var(name, REAL)
    return tuple(parameters.values())


def _speaks_of_a_world(term: Term) -> bool:
    return any(isinstance(part, Every) or part.op in OF_A_WORLD for part in walk(term))


def at_point(term: Term, point: Sequence[Term]) -> Term:
    """Put these terms for the coordinates of x."""
    if POINT_X not in term.free:
        return term
    if term.op is ops.COORDINATE and term.parts[0] == POINT_X:
        return point[int(rational(term.parts[1]) or 0)]
    if isinstance(term, Bind):
        var = term.fresh(*point)
        return bind(term.op, var, at_point(term.over, point), at_point(term.at(var), point))
    return Call(term.op, tuple(at_point(arg, point) for arg in term.args)) if isinstance(term, Call) else term


def written_out(term: Term, turns: Iterator[int]) -> Term:
    """Write each loop over known whole numbers as its terms one by one. Each turn takes one of the `turns`."""
    if isinstance(term, Call):
        return Call(term.op, tuple(written_out(arg, turns) for arg in term.args))
    if not isinstance(term, Bind):
        return term
    values = _whole_numbers(term.over)
    if term.op in JOINS and values is not None:
        bodies = []
        for value in values:
            if next(turns, None) is None:
                raise InputError(f"its loops have more than {MOST_TURNS:,} turns", "shorten them", code="too-large")
            bodies.append(written_out(term.at(Num(value)), turns))
        if bodies or term.op not in (ops.LEAST, ops.GREATEST):
            return _joined(term, bodies)
    var = term.fresh()
    return bind(term.op, var, written_out(term.over, turns), written_out(term.at(var), turns), *term.args)


def _whole_numbers(collection: Term) -> Sequence[int] | None:
    """Return the members of a range or a set that is written with whole constants. None for any other term."""
    if collection.op not in (ops.RANGE, ops.SET):
        return None
    values = [rational(part) for part in collection.parts]
    whole = [value for value in values if isinstance(value, int)]
    if len(whole) < len(values):
        return None
    return range(*whole) if collection.op is ops.RANGE else sorted(set(whole))


def _joined(loop: Bind, terms: list[Term]) -> Term:
    """Join the terms of a loop in halves, so that a long one does not nest deeply."""
    op, empty = JOINS[loop.op]
    if not terms:
        return empty
    if len(terms) == 1:
        return terms[0]
    half = len(terms) // 2
    return call(op, _joined(loop, terms[:half]), _joined(loop, terms[half:]))


def _check_coordinates(term: Term, dimension: int) -> None:
    for part in walk(term):
        if part.op is ops.COORDINATE and rational(part.parts[1]) not in range(dimension):
            raise InputError(
                f"a point has only the coordinates x[0] to x[{dimension - 1}]",
                "use those, or raise 'dimension'",
                code="bad-coordinate",
            )


def _check_labels(term: Term, examples: frozenset[Var]) -> None:
    """Refuse a formula that asks the target about anything but an example. `examples` range over the sample."""
    if term == TARGET:
        raise InputError(
            "a learner sees only the labels of its sample", "write c(y) only where y is in S", code="out-of-scope"
        )
    if term.op is ops.APPLY and term.parts[0] == TARGET and _is_example(term.parts[1], examples):
        _check_labels(term.parts[1], examples)
    elif isinstance(term, Bind):
        var, source = term.fresh(*examples), term.over
        while source.op is ops.FILTER:
            source = source.parts[0]
        _check_labels(term.over, examples)
        _check_labels(term.at(var), examples | {var} if source == THE_SAMPLE else examples)
    else:
        for part in term.parts:
            _check_labels(part, examples)


def _is_example(point: Term, examples: frozenset[Var]) -> bool:
    return point in examples or (point.op is ops.DRAW and point.parts[0] == THE_SAMPLE)
