"""Asking Z3 how the members of a class can label points. The caller checks each answer exactly."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import z3

from pacproofs.core.kernel.session import Session, ask
from pacproofs.core.kernel.solver import ARITHMETIC
from pacproofs.core.kernel.translate import Translation
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Bind, Call, Num, Term, Var, bind, substitute
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.formulas import POINT_X, Formulas
from pacproofs.errors import TooLarge

EFFORT = 2_000_000
Found = tuple[tuple[Fraction, ...], tuple[bool, ...]]  # values, and the truth that Z3 takes them to give each formula


def at_point(term: Term, point: Sequence[Term]) -> Term:
    """With these terms for the coordinates of x."""
    if POINT_X not in term.free:
        return term
    if term.op is ops.COORDINATE and term.parts[0] == POINT_X:
        return point[int(rational(term.parts[1]) or 0)]
    if isinstance(term, Bind):
        var = term.fresh(*point)
        return bind(term.op, var, at_point(term.over, point), at_point(term.at(var), point))
    return Call(term.op, tuple(at_point(arg, point) for arg in term.args)) if isinstance(term, Call) else term


def labellings(formulas: Formulas, points: Sequence[Point], wanted: Mapping[Point, int], most: int) -> list[Found]:
    """Parameters for each way to label the points that gives the `wanted` labels, up to so many."""
    labels = {x: at_point(formulas.holds, [*map(Num, x)]) for x in points}
    fixed = (labels[x] if label else ops.call(ops.NOT, labels[x]) for x, label in wanted.items())
    return _patterns(formulas.parameters, [formulas.limits, *fixed], [*labels.values()], most)


def cells(formulas: Formulas, dimension: int, members: Sequence[Sequence[Fraction]]) -> list[Found]:
    """A point for each way in which the members with these parameters label one."""
    x = [Var("x", REAL, i + 1) for i in range(dimension)]
    given = (dict(zip(formulas.parameters, map(Num, values), strict=True)) for values in members)
    return _patterns(x, [], [at_point(substitute(formulas.holds, values), x) for values in given], 1 << len(members))


def is_constant(formulas: Formulas, member: Sequence[Fraction], start: Point, length: Fraction, label: bool) -> bool:
    """Whether the member with these parameters gives the label from `start`, for this far along the first axis."""
    t, values = Var("x", REAL, 1), dict(zip(formulas.parameters, map(Num, member), strict=True))
    holds = at_point(substitute(formulas.holds, values), [t, *map(Num, start[1:])])
    between = [ops.at_most(Num(start[0]), t), ops.at_most(t, Num(start[0] + length))]
    return not _patterns([t], [*between, ops.call(ops.NOT, holds) if label else holds], [], 1)


def _patterns(unknowns: Sequence[Var], required: Sequence[Term], formulas: Sequence[Term], most: int) -> list[Found]:
    return ask(partial(_list_patterns, unknowns, required, formulas, most))


def _list_patterns(
    unknowns: Sequence[Var], required: Sequence[Term], formulas: Sequence[Term], most: int, session: Session
) -> list[Found]:
    smt, context = Translation(), session.context
    reals = [z3.Real(smt.variable(var), context) for var in unknowns]
    asserted = [f"(assert {smt.truth(term, True)})" for term in required]
    asserted += [f"(declare-const p{i} Bool)(assert (= p{i} {smt.truth(f, True)}))" for i, f in enumerate(formulas)]
    solver = z3.SimpleSolver(context)
    solver.from_string("\n".join([ARITHMETIC, *smt.lines, *asserted]))
    flags = [(flag := z3.Bool(f"p{i}", context), z3.Not(flag)) for i in range(len(formulas))]
    found: list[Found] = []
    while len(found) < most and (answer := session.check(solver, EFFORT)) != z3.unsat:
        if answer != z3.sat:
            raise TooLarge("the ways in which the class labels these points could not be worked out")
        model = solver.model()
        pattern = tuple(z3.is_true(model.eval(flag, model_completion=True)) for flag, _ in flags)
        found.append((tuple(_fraction(model.eval(var, model_completion=True)) for var in reals), pattern))
        solver.add(z3.Or(*(pair[truth] for pair, truth in zip(flags, pattern, strict=True)), context))
    return found


def _fraction(value: Any) -> Fraction:
    return Fraction((value.approx(30) if z3.is_algebraic_value(value) else value).as_string())
