"""What the formulas of a class say. They define the model, so a proof may take them as true."""

from collections.abc import Sequence
from typing import NamedTuple

from pacproofs.core.formula.resolve import INTERNAL, Scope
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import TARGET, THE_SAMPLE, H, X, call, conjunction, equal, exists, for_all
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Call, Num, Operator, Term, Var, substitute
from pacproofs.engine.classes.formulas import POINT_X, Formulas


class Facts(NamedTuple):
    shape: Assumption
    some: Assumption
    point: Assumption
    learner: Assumption


def class_facts(formulas: Formulas, symbols: Sequence[Operator], dimension: int) -> Facts:
    """`symbols` read the parameters off a member. Here c stands for any member."""
    read = Scope({}, {}, INTERNAL).read
    own = {var: call(symbol, TARGET) for var, symbol in zip(formulas.parameters, symbols, strict=True)}
    shape = conjunction(substitute(formulas.limits, own), _labels(TARGET, substitute(formulas.holds, own)))
    some = exists(TARGET, H, conjunction(*(equal(value, var) for var, value in own.items())))
    coordinates = [Var("x", REAL, i + 1) for i in range(dimension)]
    point = Call(ops.TUPLE, tuple(coordinates))
    spelt = conjunction(*(equal(call(ops.COORDINATE, point, Num(i)), x) for i, x in enumerate(coordinates)))
    learnt = read("h in H and consistent(h)")
    if formulas.learner:
        learnt = _labels(call(ops.LEARN, TARGET, THE_SAMPLE), formulas.learner)
    member = read("c in H")
    return Facts(
        Assumption("a member is given by its parameters", Sequent((member,), shape), about=(ops.APPLY, *symbols)),
        Assumption("all parameters give a member", Sequent((formulas.limits,), some), about=(H.op,)),
        Assumption("all coordinates give a point", Sequent((), spelt), about=(ops.TUPLE,)),
        Assumption("the learner", Sequent((member, read("S in samples(m)")), learnt), about=(ops.LEARN,)),
    )


def _labels(concept: Term, formula: Term) -> Term:
    return for_all(POINT_X, X, equal(call(ops.APPLY, concept, POINT_X), formula))
