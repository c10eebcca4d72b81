"""The functions of numbers. One record holds all that the evaluator, the printer and the prover know of each.

To add a function, add a record here; `Operator` says what each field means. The prover states each of its facts
wherever the function is used, and the tests evaluate each fact, domain and slope.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from pacproofs.core.exact import reals
from pacproofs.core.logic.sorts import BOOL, INT, REAL, common
from pacproofs.core.logic.terms import Operator
from pacproofs.errors import Undefined

ONE_REAL, TWO_REALS = (REAL,), (REAL, REAL)
NUMBERS: dict[str, Operator] = {}


def _define(name: str, **fields: Any) -> Operator:
    NUMBERS[name] = Operator(name, **fields)
    return NUMBERS[name]


def _comparison(*signs: int) -> Callable[..., bool]:
    """Make the evaluator of a comparison, which is true when a - b has one of these signs."""
    return lambda bits, a, b: reals.compare(bits, a, b) in signs


def _fixed_cost(*args: reals.Real) -> int:
    return 2


def _cost_of_a_binomial(n: reals.Real, k: reals.Real) -> int:
    """It grows with the number of factors that are multiplied."""
    if isinstance(n, int) and isinstance(k, int):
        return 2 + max(0, min(k, n - k)) // 8
    return 2


def _whole_power(bits: int, a: reals.Real, b: reals.Real) -> reals.Real:
    if reals.compare(bits, b, 0) < 0:
        raise Undefined("a whole power has a negative exponent")
    return reals.power(bits, a, b)


ADD = _define(
    "+", takes=TWO_REALS, gives=common, latex="#1 + #2", evaluate=reals.add, smt="+", slopes=("1", "1"), tame=True
)
SUBTRACT = _define(
    "-", takes=TWO_REALS, gives=common, latex="#1 - #2", evaluate=reals.subtract, smt="-", slopes=("1", "-1"), tame=True
)
NEGATE = _define(
    "unary -", takes=ONE_REAL, gives=common, latex="-#1", evaluate=reals.negate, smt="-", slopes=("-1",), tame=True
)
MULTIPLY = _define(
    "*",
    takes=TWO_REALS,
    gives=common,
    latex=r"#1 \cdot #2",
    evaluate=reals.multiply,
    smt="*",
    slopes=("b", "a"),
    tame=True,
)
DIVIDE = _define(
    "/",
    takes=TWO_REALS,
    gives=REAL,
    latex=r"\frac{#1}{#2}",
    evaluate=reals.divide,
    smt="/",
    domain="b != 0",
    slopes=("1/b", "-a/b**2"),
)
LESS = _define("<", takes=TWO_REALS, gives=BOOL, latex="#1 < #2", evaluate=_comparison(-1), smt="<")
AT_MOST = _define("<=", takes=TWO_REALS, gives=BOOL, latex=r"#1 \le #2", evaluate=_comparison(-1, 0), smt="<=")
GREATER = _define(">", takes=TWO_REALS, gives=BOOL, latex="#1 > #2", evaluate=_comparison(1), means="b < a")
AT_LEAST = _define(">=", takes=TWO_REALS, gives=BOOL, latex=r"#1 \ge #2", evaluate=_comparison(0, 1), means="b <= a")
INTEGER = _define(
    "integer", takes=ONE_REAL, gives=BOOL, latex=r"#1 \in \mathbb{Z}", evaluate=reals.is_whole, smt="is_int"
)
ABS = _define(
    "abs",
    takes=ONE_REAL,
    gives=common,
    latex=r"\left| #1 \right|",
    evaluate=reals.absolute,
    means="-a if a < 0 else a",
    tame=True,
)
_define(
    "min",
    takes=TWO_REALS,
    gives=common,
    latex=r"\min\left(#1, #2\right)",
    evaluate=reals.least,
    means="a if a < b else b",
    tame=True,
)
_define(
    "max",
    takes=TWO_REALS,
    gives=common,
    latex=r"\max\left(#1, #2\right)",
    evaluate=reals.greatest,
    means="b if a < b else a",
    tame=True,
)
_define(
    "floor",
    takes=ONE_REAL,
    gives=INT,
    latex=r"\left\lfloor #1 \right\rfloor",
    evaluate=reals.floor,
    tame=True,
    facts={
        "floor": "floor(a) <= a < floor(a) + 1",
    },
)
_define(
    "ceil",
    takes=ONE_REAL,
    gives=INT,
    latex=r"\left\lceil #1 \right\rceil",
    evaluate=reals.ceil,
    tame=True,
    facts={
        "ceil": "ceil(a) - 1 < a <= ceil(a)",
    },
)
SQRT = _define(
    "sqrt",
    takes=ONE_REAL,
    gives=REAL,
    latex=r"\sqrt{#1}",
    evaluate=reals.sqrt,
    cost=_fixed_cost,
    domain="a >= 0",
    slopes=("1/(2*sqrt(a))",),
    tame=True,
    facts={
        "the square root": "implies(a >= 0, sqrt(a) >= 0 and sqrt(a)*sqrt(a) == a)",
    },
)
POWER = _define(
    "**",
    takes=TWO_REALS,
    gives=REAL,
    latex="{#1}^{#2}",
    evaluate=reals.power,
    cost=_fixed_cost,
    domain="a > 0 or a == 0 and b >= 0 or a < 0 and integer(b)",
    slopes=("b*a**(b - 1)", "a**b*ln(a)"),
    facts={
        "powers of 0, and to 0 and 1": "implies(a == 0 and b > 0, a**b == 0)"
        " and implies(b == 0, a**b == 1) and implies(b == 1, a**b == a)",
        "powers are positive": "implies(a > 0, a**b > 0)",
        "powers grow with the base": "implies(0 <= a <= b and c >= 0, 0 <= a**c <= b**c)",
        "one more factor": "implies(integer(b) and b >= 1, a**b == a*a**(b - 1))",
        "negative powers": "implies(a != 0 and integer(b), a**b*a**(-b) == 1)",
        "powers of a product": "implies(integer(c) and c >= 0, (a*b)**c == a**c*b**c)",
    },
)
WHOLE_POWER = _define(
    "whole **",
    takes=(INT, INT),
    gives=INT,
    latex="{#1}^{#2}",
    evaluate=_whole_power,
    cost=_fixed_cost,
    domain="b >= 0",
    means="a**b",
)
EXP = _define(
    "exp",
    takes=ONE_REAL,
    gives=REAL,
    latex="e^{#1}",
    evaluate=reals.exp,
    cost=_fixed_cost,
    slopes=("exp(a)",),
    tame=True,
    facts={
        "exp is positive and undoes ln": "exp(a) > 0 and ln(exp(a)) == a",
        "1 + x <= exp(x)": "1 + a < exp(a) or a == 0 and exp(a) == 1",
        "exp of a sum": "exp(a + b) == exp(a)*exp(b)",
    },
)
LN = _define(
    "ln",
    takes=ONE_REAL,
    gives=REAL,
    latex=r"\ln #1",
    evaluate=reals.ln,
    cost=_fixed_cost,
    domain="a > 0",
    slopes=("1/a",),
    facts={
        "ln(x) <= x - 1": "implies(a > 0, ln(a) < a - 1 or a == 1 and ln(a) == 0)",
        "ln(x) >= 1 - 1/x": "implies(a > 0, a*ln(a) >= a - 1)",
        "ln(x) > 0 for x > 1": "implies(a > 1, ln(a) > 0)",
        "ln is increasing": "implies(a > 0 and b > 0, (a < b) == (ln(a) < ln(b)) and (b < a) == (ln(b) < ln(a)))",
        "ln of a product": "implies(a > 0 and b > 0, a*b > 0 and ln(a*b) == ln(a) + ln(b))",
        "ln of a quotient": "implies(a > 0 and b > 0, a/b > 0 and ln(a/b) == ln(a) - ln(b))",
        "ln of a power": "implies(a > 0, a**b > 0 and ln(a**b) == b*ln(a))",
    },
)
_define(
    "log2",
    takes=ONE_REAL,
    gives=REAL,
    latex=r"\log_2 #1",
    evaluate=partial(reals.log, base=2),
    cost=_fixed_cost,
    domain="a > 0",
    means="ln(a)/ln(2)",
    slopes=("1/(a*ln(2))",),
)
_define(
    "log10",
    takes=ONE_REAL,
    gives=REAL,
    latex=r"\log_{10} #1",
    evaluate=partial(reals.log, base=10),
    cost=_fixed_cost,
    domain="a > 0",
    means="ln(a)/ln(10)",
)
FACTORIAL = _define(
    "factorial",
    takes=ONE_REAL,
    gives=INT,
    latex="#1!",
    evaluate=reals.factorial,
    cost=_fixed_cost,
    domain="integer(a) and a >= 0",
    tame=True,
    facts={
        "factorials are positive": "implies(integer(a) and a >= 0, factorial(a) >= 1)",
        "n! <= n**n": "implies(integer(a) and a >= 1, ln(factorial(a)) <= a*ln(a))",
        "n! = n (n - 1)!": "factorial(0) == 1 and implies(integer(a) and a >= 1, factorial(a) == a*factorial(a - 1))",
    },
)
BINOMIAL = _define(
    "binomial",
    takes=TWO_REALS,
    gives=INT,
    latex=r"\binom{#1}{#2}",
    evaluate=reals.binomial,
    cost=_cost_of_a_binomial,
    domain="integer(a) and integer(b) and a >= 0 and b >= 0",
    tame=True,
    facts={
        "the edges of Pascal's triangle": "implies(integer(a) and integer(b) and a >= 0 and b >= 0, binomial(a, 0) == 1"
        " and binomial(a, a) == 1 and (binomial(a, b) >= 1 if b <= a else binomial(a, b) == 0))",
        "Pascal's rule": "implies(integer(a) and integer(b) and a >= 1 and b >= 1,"
        " binomial(a, b) == binomial(a - 1, b - 1) + binomial(a - 1, b))",
        "binomials by factorials": "implies(integer(a) and integer(b) and 0 <= b <= a,"
        " binomial(a, b)*factorial(b)*factorial(a - b) == factorial(a))",
    },
)

INEQUALITIES = (LESS, AT_MOST, GREATER, AT_LEAST)
FACTS = {name: fact for op in NUMBERS.values() for name, fact in op.facts.items()}


def is_arithmetic(op: object) -> bool:
    """Whether it is one of the functions above, and not just an operator with the same name."""
    return isinstance(op, Operator) and NUMBERS.get(op.name) is op
