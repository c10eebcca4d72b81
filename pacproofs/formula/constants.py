"""The value of a term that is made of numerals alone."""

from pacproofs.errors import NotChosen
from pacproofs.exact import reals
from pacproofs.exact.reals import Real
from pacproofs.formula.tree import NUMERIC, Call, Formula, Num
from pacproofs.formula.vocabulary import NUMBERS


def constant(node: Formula, bits: int) -> Real:
    if isinstance(node, Num):
        return reals.tidy(bits, node.value)
    if not isinstance(node, Call) or node.op not in NUMBERS or node.sort not in NUMERIC:
        raise NotChosen("a variable")
    value: Real = NUMBERS[node.op].evaluate(bits, *(constant(arg, bits) for arg in node.args))
    return value
