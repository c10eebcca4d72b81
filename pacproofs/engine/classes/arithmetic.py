"""The arithmetic that a learner of a class needs, as far as the formula of its members shows."""

from pacproofs.core.logic.numbers import ADD, NEGATE, NUMBERS, SUBTRACT
from pacproofs.core.logic.operators import COORDINATE, IF
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import walk
from pacproofs.engine.classes.formulas import POINT_X, Formulas
from pacproofs.models.concept_class import Arithmetic

EXACT_OPERATIONS = (COORDINATE, ADD, SUBTRACT, NEGATE, IF, NUMBERS["abs"], NUMBERS["min"], NUMBERS["max"])


def arithmetic_of(formulas: Formulas, dimension: int) -> Arithmetic:
    of_the_point = [term for term in walk(formulas.holds) if term.sort in NUMERIC and POINT_X in term.free]
    inexact = [term for term in of_the_point if term.op not in EXACT_OPERATIONS]
    has_parameter_inside = any(not term.free.isdisjoint(formulas.parameters) for term in inexact)
    if has_parameter_inside and dimension > 1:
        return Arithmetic.SOLVER
    return Arithmetic.POWERS if inexact else Arithmetic.ORDER
