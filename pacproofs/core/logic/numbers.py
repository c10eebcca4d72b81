"""The functions of numbers. One record holds all that the evaluator, the printer and the prover know of each."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pacproofs.core.exact import reals
from pacproofs.core.logic.sorts import BOOL, INT, REAL, common
from pacproofs.core.logic.terms import Operator
from pacproofs.errors import Undefined

ONE, TWO = (REAL,), (REAL, REAL)
NUMBERS: dict[str, Operator] = {}


def _add(*fields: Any, **more: Any) -> Operator:
    NUMBERS[fields[0]] = Operator(*fields, **more)
    return NUMBERS[fields[0]]


def _signs(*signs: int) -> Callable[..., bool]:
    return lambda bits, a, b: reals.compare(bits, a, b) in signs


def _slow(*args: reals.Real) -> int:
    return 2


def _products(n: reals.Real, k: reals.Real) -> int:
    return 2 + (max(0, min(k, n - k)) // 8 if isinstance(n, int) and isinstance(k, int) else 0)


def _whole_power(bits: int, a: reals.Real, b: reals.Real) -> reals.Real:
    if reals.compare(bits, b, 0) < 0:
        raise Undefined("a whole power has a negative exponent")
    return reals.power(bits, a, b)


# fmt: off
ADD = _add("+", TWO, common, "#1 + #2", reals.add, smt="+", slopes=("1", "1"), tame=True)
SUBTRACT = _add("-", TWO, common, "#1 - #2", reals.subtract, smt="-", slopes=("1", "-1"), tame=True)
NEGATE = _add("unary -", ONE, common, "-#1", reals.negate, smt="-", slopes=("-1",), tame=True)
MULTIPLY = _add("*", TWO, common, r"#1 \cdot #2", reals.multiply, smt="*", slopes=("b", "a"), tame=True)
DIVIDE = _add("/", TWO, REAL, r"\frac{#1}{#2}", reals.divide, smt="/", domain="b != 0", slopes=("1/b", "-a/b**2"))
LESS = _add("<", TWO, BOOL, "#1 < #2", _signs(-1), smt="<")
AT_MOST = _add("<=", TWO, BOOL, r"#1 \le #2", _signs(-1, 0), smt="<=")
GREATER = _add(">", TWO, BOOL, "#1 > #2", _signs(1), means="b < a")
AT_LEAST = _add(">=", TWO, BOOL, r"#1 \ge #2", _signs(0, 1), means="b <= a")
INTEGER = _add("integer", ONE, BOOL, r"#1 \in \mathbb{Z}", reals.is_whole, smt="is_int")
ABS = _add("abs", ONE, common, r"\left| #1 \right|", reals.absolute, means="-a if a < 0 else a", tame=True)
_add("min", TWO, common, r"\min\left(#1, #2\right)", reals.least, means="a if a < b else b", tame=True)
_add("max", TWO, common, r"\max\left(#1, #2\right)", reals.greatest, means="b if a < b else a", tame=True)
_add("floor", ONE, INT, r"\left\lfloor #1 \right\rfloor", reals.floor, tame=True, facts={
    "floor": "floor(a) <= a < floor(a) + 1",
})
_add("ceil", ONE, INT, r"\left\lceil #1 \right\rceil", reals.ceil, tame=True, facts={
    "ceil": "ceil(a) - 1 < a <= ceil(a)",
})
SQRT = _add("sqrt", ONE, REAL, r"\sqrt{#1}", reals.sqrt, _slow, "a >= 0", slopes=("1/(2*sqrt(a))",),
            tame=True, facts={
    "the square root": "implies(a >= 0, sqrt(a) >= 0 and sqrt(a)*sqrt(a) == a)",
})
POWER = _add("**", TWO, REAL, "{#1}^{#2}", reals.power, _slow, "a > 0 or a == 0 and b >= 0 or a < 0 and integer(b)",
             slopes=("b*a**(b - 1)", "a**b*ln(a)"), facts={
    "powers of 0, and to 0 and 1":
        "implies(a == 0 and b > 0, a**b == 0) and implies(b == 0, a**b == 1) and implies(b == 1, a**b == a)",
    "powers are positive": "implies(a > 0, a**b > 0)",
    "powers grow with the base": "implies(0 <= a <= b and c >= 0, 0 <= a**c <= b**c)",
    "one more factor": "implies(integer(b) and b >= 1, a**b == a*a**(b - 1))",
    "negative powers": "implies(a != 0 and integer(b), a**b*a**(-b) == 1)",
    "powers of a product": "implies(integer(c) and c >= 0, (a*b)**c == a**c*b**c)",
})
WHOLE_POWER = _add("whole **", (INT, INT), INT, "{#1}^{#2}", _whole_power, _slow, "b >= 0", means="a**b")
EXP = _add("exp", ONE, REAL, "e^{#1}", reals.exp, _slow, slopes=("exp(a)",), tame=True, facts={
    "exp is positive and undoes ln": "exp(a) > 0 and ln(exp(a)) == a",
    "1 + x <= exp(x)": "1 + a < exp(a) or a == 0 and exp(a) == 1",
    "exp of a sum": "exp(a + b) == exp(a)*exp(b)",
})
LN = _add("ln", ONE, REAL, r"\ln #1", reals.ln, _slow, "a > 0", slopes=("1/a",), facts={
    "ln(x) <= x - 1": "implies(a > 0, ln(a) < a - 1 or a == 1 and ln(a) == 0)",
    "ln(x) >= 1 - 1/x": "implies(a > 0, a*ln(a) >= a - 1)",
    "ln(x) > 0 for x > 1": "implies(a > 1, ln(a) > 0)",
    "ln is increasing": "implies(a > 0 and b > 0, (a < b) == (ln(a) < ln(b)) and (b < a) == (ln(b) < ln(a)))",
    "ln of a product": "implies(a > 0 and b > 0, a*b > 0 and ln(a*b) == ln(a) + ln(b))",
    "ln of a quotient": "implies(a > 0 and b > 0, a/b > 0 and ln(a/b) == ln(a) - ln(b))",
    "ln of a power": "implies(a > 0, a**b > 0 and ln(a**b) == b*ln(a))",
})
_add("log2", ONE, REAL, r"\log_2 #1", partial(reals.log, base=2), _slow, "a > 0", means="ln(a)/ln(2)",
     slopes=("1/(a*ln(2))",))
_add("log10", ONE, REAL, r"\log_{10} #1", partial(reals.log, base=10), _slow, "a > 0", means="ln(a)/ln(10)")
FACTORIAL = _add("factorial", ONE, INT, "#1!", reals.factorial, _slow, "integer(a) and a >= 0", tame=True, facts={
    "factorials are positive": "implies(integer(a) and a >= 0, factorial(a) >= 1)",
    "n! <= n**n": "implies(integer(a) and a >= 1, ln(factorial(a)) <= a*ln(a))",
    "n! = n (n - 1)!": "factorial(0) == 1 and implies(integer(a) and a >= 1, factorial(a) == a*factorial(a - 1))",
})
BINOMIAL = _add("binomial", TWO, INT, r"\binom{#1}{#2}", reals.binomial, _products,
                "integer(a) and integer(b) and a >= 0 and b >= 0", tame=True, facts={
    "the edges of Pascal's triangle": "implies(integer(a) and integer(b) and a >= 0 and b >= 0, binomial(a, 0) == 1"
        " and binomial(a, a) == 1 and (binomial(a, b) >= 1 if b <= a else binomial(a, b) == 0))",
    "Pascal's rule": "implies(integer(a) and integer(b) and a >= 1 and b >= 1,"
        " binomial(a, b) == binomial(a - 1, b - 1) + binomial(a - 1, b))",
    "binomials by factorials": "implies(integer(a) and integer(b) and 0 <= b <= a,"
        " binomial(a, b)*factorial(b)*factorial(a - b) == factorial(a))",
})
# fmt: on

INEQUALITIES = (LESS, AT_MOST, GREATER, AT_LEAST)
FACTS = {name: fact for op in NUMBERS.values() for name, fact in op.facts.items()}


def is_arithmetic(op: object) -> bool:
    return isinstance(op, Operator) and NUMBERS.get(op.name) is op
