"""The normal form that proofs work in: fewer operators, each with one spelling."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce

from pacproofs.errors import NoValue
from pacproofs.exact import reals
from pacproofs.exact.enclosure import Interval
from pacproofs.formula.constants import constant
from pacproofs.formula.tree import (
    NUMERIC,
    POINTS,
    TRUE,
    Bind,
    Call,
    Formula,
    Name,
    Num,
    for_all,
    fresh,
    logic,
    operator,
    rebuild,
    walk,
)

LARGEST_PRODUCT = 12


def normal(node: Formula) -> Formula:
    original, node = node, rebuild(node, normal)
    if not isinstance(node, Call):
        return node
    if node.sort in NUMERIC and node.args and all(isinstance(arg, Num) for arg in node.args):
        with suppress(NoValue):
            if not isinstance(value := constant(node, reals.PRECISIONS[0]), Interval):
                return Num(Fraction(value))
    match node.op, node.args:
        case ">" | ">=", (a, b):
            return logic(node.op.replace(">", "<"), b, a)
        case "log2" | "log10", (a,):
            return Call("/", (ln(a), ln(Num(Fraction(node.op[3:])))), "real")
        case "**", (a, Num(n)) if n in range(1, LARGEST_PRODUCT + 1) and not _holds_power(original):
            return reduce(lambda left, right: Call("*", (left, right), a.sort), [a] * int(n))
        case "error", (g, target):
            x = fresh(Name("x", "point"), g, target)
            return Bind("mass", x, POINTS, TRUE, logic("not", _agree(g, target, x)), sort="real")
        case "consistent", (g, target, sample):
            x = fresh(Name("x", "point"), g, target)
            return for_all(x, sample, _agree(g, target, x))
    return node


def ln(node: Formula) -> Formula:
    return Call("ln", (node,), "real")


def _agree(g: Formula, target: Formula, x: Name) -> Formula:
    return logic("same", logic("apply", g, x), logic("apply", target, x))


def _holds_power(power: Formula) -> bool:
    """Powers of powers are not multiplied out, or the degree could grow without limit."""
    return sum(operator(node) == "**" for node in walk(power)) > 1
