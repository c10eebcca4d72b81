"""The formulas of a [[class]] table, read and held to what a class and a learner may see."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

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
}
JOINS |= {ops.LEAST: (NUMBERS["min"], FALSE), ops.GREATEST: (NUMBERS["max"], FALSE)}
OF_A_WORLD = (ops.MEAN, ops.QUANTILE, ops.LEARN, ops.TUPLE, ops.H.op)  # with H, a class could define itself in a circle


@dataclass(frozen=True)
class Formulas:
    """Where one of them has no value, it counts as false."""

    parameters: tuple[Var, ...]
    limits: Term  # on the parameters
    holds: Term  # in the parameters and x
    learner: Term | None  # in c, S, m and x


def read_formulas(wording: ClassWording) -> Formulas:
    named: dict[str, Term] = {"x": POINT_X}
    for written in wording.parameters:
        with inside("parameters"):
            if (name := new_name(written, Scope(named))) in ("X", "H", "C", "S", "samples"):
                raise InputError(f"'{name}' already has a meaning; choose another name")
        named[name] = Var(name, REAL)
    parameters = tuple(var for var in named.values() if isinstance(var, Var) and var != POINT_X)

    def read(key: str, written: str, scope: Scope, allowed: set[Var], cure: str) -> Term:
        term = read_formula(scope, key, written)
        with inside(key):
            if term.free - allowed or any(isinstance(part, Every) or part.op in OF_A_WORLD for part in walk(term)):
                raise InputError(f"it may speak only of {cure}; leave out the rest")
            term = written_out(term, iter(range(MOST_TURNS)))
            _check_coordinates(term, wording.dimension)
            _check_labels(term, frozenset())
        return call(ops.HOLDS, term)

    of_member = Scope(named, {}, {})
    limits = [read("assume", limit, of_member, {*parameters}, "the parameters") for limit in wording.assume]
    holds = read("holds", wording.holds, of_member, {POINT_X, *parameters}, "x and the parameters")
    learner = None
    if wording.learner is not None:
        seen = {POINT_X, TARGET, THE_SAMPLE, SAMPLE_SIZE}
        learner = read(
            "learner", wording.learner, Scope({"x": POINT_X}, {}, {}), seen, "x, the sample S and its labels"
        )
    return Formulas(parameters, ops.conjunction(*limits), holds, learner)


def written_out(term: Term, turns: Iterator[int]) -> Term:
    """Each loop over known whole numbers, as its terms one by one."""
    if isinstance(term, Call):
        return Call(term.op, tuple(written_out(arg, turns) for arg in term.args))
    if not isinstance(term, Bind):
        return term
    values = [rational(end) for end in term.over.parts] if term.over.op in (ops.RANGE, ops.SET) else [None]
    if term.op in JOINS and all(isinstance(value, int) for value in values):
        whole = [int(value or 0) for value in values]
        found = []
        for value in range(*whole) if term.over.op is ops.RANGE else sorted(set(whole)):
            if next(turns, None) is None:
                raise InputError(f"its loops have more than {MOST_TURNS:,} turns; shorten them")
            found.append(written_out(term.at(Num(value)), turns))
        if found or term.op not in (ops.LEAST, ops.GREATEST):
            return _joined(term, found)
    var = term.fresh()
    return bind(term.op, var, written_out(term.over, turns), written_out(term.at(var), turns), *term.args)


def _joined(loop: Bind, terms: list[Term]) -> Term:
    """In halves, so that a long loop does not nest deeply."""
    op, empty = JOINS[loop.op]
    if len(terms) <= 2:
        return reduce(lambda a, b: call(op, a, b), terms) if terms else empty
    return call(op, _joined(loop, terms[: len(terms) // 2]), _joined(loop, terms[len(terms) // 2 :]))


def _check_coordinates(term: Term, dimension: int) -> None:
    for part in walk(term):
        if part.op is ops.COORDINATE and rational(part.parts[1]) not in range(dimension):
            raise InputError(
                f"a point has only the coordinates x[0] to x[{dimension - 1}]; use those, or raise 'dimension'"
            )


def _check_labels(term: Term, examples: frozenset[Var]) -> None:
    """The target may be asked only about the examples."""
    if term == TARGET:
        raise InputError("a learner sees only the labels of its sample; write c(y) only where y is in S")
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
