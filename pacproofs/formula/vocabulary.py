"""The functions of numbers. Each has its sorts, its evaluator, its LaTeX and its domain in one row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pacproofs.exact import reals
from pacproofs.formula.tree import Sort

UNSTATED = "unstated"


@dataclass(frozen=True)
class Primitive:
    """A function or, if it takes nothing, a constant.

    `evaluate` gets the precision (in this file) or the scene (in a model), then the arguments.
    `latex` has #1, #2, ... for the arguments. `domain` is a formula in a and b that holds just where
    the function has a value; the prover must show it. UNSTATED means that the prover never can.
    """

    takes: tuple[Sort, ...]
    gives: Sort  # "number" is "int" if all the arguments are, and "real" otherwise
    evaluate: Callable[..., Any]
    latex: str
    domain: str = "True"


def _comparison(latex: str, *signs: int) -> Primitive:
    return Primitive(TWO, "bool", lambda bits, a, b: reals.compare(bits, a, b) in signs, rf"#1 {latex} #2")


ONE, TWO = ("real",), ("real", "real")

NUMBERS = {
    "+": Primitive(TWO, "number", reals.add, "#1 + #2"),
    "-": Primitive(TWO, "number", reals.subtract, "#1 - #2"),
    "neg": Primitive(ONE, "number", reals.negate, "-#1"),
    "*": Primitive(TWO, "number", reals.multiply, r"#1 \cdot #2"),
    "/": Primitive(TWO, "real", reals.divide, r"\frac{#1}{#2}", "b != 0"),
    "**": Primitive(TWO, "real", reals.power, "{#1}^{#2}", "a > 0 or a == 0 and b >= 0 or a < 0 and integer(b)"),
    "<": _comparison("<", -1),
    "<=": _comparison(r"\le", -1, 0),
    ">": _comparison(">", 1),
    ">=": _comparison(r"\ge", 0, 1),
    "==": _comparison("=", 0),
    "!=": _comparison(r"\ne", -1, 1),
    "ln": Primitive(ONE, "real", reals.ln, r"\ln #1", "a > 0"),
    "log2": Primitive(ONE, "real", partial(reals.log, base=2), r"\log_2 #1", "a > 0"),
    "log10": Primitive(ONE, "real", partial(reals.log, base=10), r"\log_{10} #1", "a > 0"),
    "exp": Primitive(ONE, "real", reals.exp, "e^{#1}"),
    "sqrt": Primitive(ONE, "real", reals.sqrt, r"\sqrt{#1}", "a >= 0"),
    "floor": Primitive(ONE, "int", reals.floor, r"\left\lfloor #1 \right\rfloor"),
    "ceil": Primitive(ONE, "int", reals.ceil, r"\left\lceil #1 \right\rceil"),
    "abs": Primitive(ONE, "number", reals.absolute, r"\left| #1 \right|"),
    "min": Primitive(TWO, "number", reals.least, r"\min\left(#1, #2\right)"),
    "max": Primitive(TWO, "number", reals.greatest, r"\max\left(#1, #2\right)"),
    "integer": Primitive(ONE, "bool", reals.is_whole, r"#1 \in \mathbb{Z}"),
    "factorial": Primitive(ONE, "int", reals.factorial, "#1!", "integer(a) and a >= 0"),
    "binomial": Primitive(
        TWO, "int", reals.binomial, r"\binom{#1}{#2}", "integer(a) and integer(b) and a >= 0 and b >= 0"
    ),
}

# A binder's body has the first sort, and its result the second.
BINDERS = {
    "all": ("bool", "bool"),
    "any": ("bool", "bool"),
    "sum": ("real", "number"),
    "prod": ("real", "number"),
    "min": ("real", "number"),
    "max": ("real", "number"),
    "mass": ("bool", "real"),
    "integral": ("real", "real"),
    "quantile": ("real", "real"),
}
OVER_POINTS = ("mass", "integral", "quantile")
OVER_SAMPLES = ("Pr", "E")
