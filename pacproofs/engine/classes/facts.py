"""What the formulas of a class say. They define the model, so a proof may take them as true."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pacproofs.core.formula.resolve import INTERNAL, Scope
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import TARGET, THE_SAMPLE, H, X, call, conjunction, equal, exists, for_all
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Call, Num, Operator, Term, Var, substitute
from pacproofs.engine.classes.formulas import POINT_X, Formulas


class Facts(NamedTuple):
    shape: Assumption  # the parameters of a member meet the limits, and give its labels
    some: Assumption  # any parameters that meet the limits are those of some member
    point: Assumption  # any real numbers are the coordinates of a point
    learner: Assumption  # what h is


def class_facts(formulas: Formulas, symbols: Sequence[Operator], dimension: int) -> Facts:
    """State the facts of a class. `symbols` read the parameters off a member, and c stands for any member."""
    of_c = {var: call(symbol, TARGET) for var, symbol in zip(formulas.parameters, symbols, strict=True)}
    is_member = _read("c in H")
    return Facts(
        Assumption(
            "a member is given by its parameters",
            Sequent((is_member,), _shape(formulas, of_c)),
            about=(ops.APPLY, *symbols),
        ),
        Assumption("all parameters give a member", Sequent((formulas.limits,), _some_member(of_c)), about=(H.op,)),
        Assumption("all coordinates give a point", Sequent((), _point(dimension)), about=(ops.TUPLE,)),
        Assumption(
            "the learner", Sequent((is_member, _read("S in samples(m)")), _learner(formulas)), about=(ops.LEARN,)
        ),
    )


def _read(formula: str) -> Term:
    return Scope({}, {}, INTERNAL).read(formula)


def _shape(formulas: Formulas, of_c: Mapping[Var, Term]) -> Term:
    return conjunction(substitute(formulas.limits, of_c), _labels_by(TARGET, substitute(formulas.holds, of_c)))


def _some_member(of_c: Mapping[Var, Term]) -> Term:
    return exists(TARGET, H, conjunction(*(equal(value, parameter) for parameter, value in of_c.items())))


def _point(dimension: int) -> Term:
    coordinates = [Var("x", REAL, i + 1) for i in range(dimension)]
    point = Call(ops.TUPLE, tuple(coordinates))
    return conjunction(*(equal(call(ops.COORDINATE, point, Num(i)), x) for i, x in enumerate(coordinates)))


def _learner(formulas: Formulas) -> Term:
    if formulas.learner is None:
        return _read("h in H and consistent(h)")
    return _labels_by(call(ops.LEARN, TARGET, THE_SAMPLE), formulas.learner)


def _labels_by(concept: Term, formula: Term) -> Term:
    """Say that the concept gives each x the label 1 just where the formula holds."""
    return for_all(POINT_X, X, equal(call(ops.APPLY, concept, POINT_X), formula))
