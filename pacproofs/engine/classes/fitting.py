"""Asking Z3 how the members of a class can label points. The caller checks each answer exactly."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import z3

from pacproofs.core.kernel.session import Session, ask
from pacproofs.core.kernel.solver import ARITHMETIC
from pacproofs.core.kernel.translate import Translation
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Num, Term, Var, substitute
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.formulas import Formulas, at_point
from pacproofs.errors import TooLarge

FITTING_EFFORT = 2_000_000  # of Z3's own units of work, for one question


class Solution(NamedTuple):
    values: tuple[Fraction, ...]
    truths: tuple[bool, ...]  # that Z3 takes the values to give the formulas


def labellings(formulas: Formulas, points: Sequence[Point], wanted: Mapping[Point, int], most: int) -> list[Solution]:
    """Find parameters for each way to label the points that gives the `wanted` labels, up to so many."""
    labels = {x: at_point(formulas.holds, [*map(Num, x)]) for x in points}
    fixed = (labels[x] if label else ops.call(ops.NOT, labels[x]) for x, label in wanted.items())
    return _patterns(formulas.parameters, [formulas.limits, *fixed], [*labels.values()], most)


def cells(formulas: Formulas, dimension: int, members: Sequence[Sequence[Fraction]]) -> list[Solution]:
    """Find a point for each way in which the members with these parameters label one."""
    x = [Var("x", REAL, i + 1) for i in range(dimension)]
    given = (dict(zip(formulas.parameters, map(Num, values), strict=True)) for values in members)
    return _patterns(x, [], [at_point(substitute(formulas.holds, values), x) for values in given], 1 << len(members))


def is_constant(formulas: Formulas, member: Sequence[Fraction], start: Point, length: Fraction, label: bool) -> bool:
    """Say whether the member with these parameters gives the label from `start`, this far along the first axis."""
    t, values = Var("x", REAL, 1), dict(zip(formulas.parameters, map(Num, member), strict=True))
    holds = at_point(substitute(formulas.holds, values), [t, *map(Num, start[1:])])
    between = [ops.at_most(Num(start[0]), t), ops.at_most(t, Num(start[0] + length))]
    return not _patterns([t], [*between, ops.call(ops.NOT, holds) if label else holds], [], 1)


def some_solution(unknowns: Sequence[Var], required: Sequence[Term]) -> tuple[Fraction, ...] | None:
    """Find values that meet what is required. None only if Z3 shows that there are none."""
    solutions = _patterns(unknowns, required, [], 1)
    return solutions[0].values if solutions else None


def _patterns(unknowns: Sequence[Var], required: Sequence[Term], formulas: Sequence[Term], most: int) -> list[Solution]:
    """Find values that meet what is required, for each pattern of truth that they can give the formulas."""
    return ask(partial(_list_patterns, unknowns, required, formulas, most))


def _list_patterns(
    unknowns: Sequence[Var], required: Sequence[Term], formulas: Sequence[Term], most: int, session: Session
) -> list[Solution]:
    smt, context = Translation(), session.context
    reals = [z3.Real(smt.variable(var), context) for var in unknowns]
    asserted = [f"(assert {smt.truth(term, True)})" for term in required]
    asserted += [f"(declare-const p{i} Bool)(assert (= p{i} {smt.truth(f, True)}))" for i, f in enumerate(formulas)]
    solver = z3.SimpleSolver(context)
    solver.from_string("\n".join([ARITHMETIC, *smt.lines, *asserted]))
    flags = [z3.Bool(f"p{i}", context) for i in range(len(formulas))]
    negations = [z3.Not(flag) for flag in flags]
    solutions: list[Solution] = []
    while len(solutions) < most:
        answer = session.check(solver, FITTING_EFFORT)
        if answer == z3.unsat:
            break
        if answer != z3.sat:
            raise TooLarge("the ways in which the class labels these points could not be worked out")
        model = solver.model()
        truths = tuple(z3.is_true(model.eval(flag, model_completion=True)) for flag in flags)
        values = tuple(_fraction(model.eval(var, model_completion=True)) for var in reals)
        solutions.append(Solution(values, truths))
        differences = [negations[i] if truth else flags[i] for i, truth in enumerate(truths)]
        solver.add(z3.Or(*differences, context))  # the next pattern must differ somewhere
    return solutions


def _fraction(value: Any) -> Fraction:
    return Fraction((value.approx(30) if z3.is_algebraic_value(value) else value).as_string())
