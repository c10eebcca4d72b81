"""All that the prover knows about ln, exp, powers and rounding: facts about any reals a, b and p."""

FACTS = {
    "exp is positive and undoes ln": "exp(a) > 0 and ln(exp(a)) == a",
    "1 + x <= exp(x)": "1 + a < exp(a) or a == 0 and exp(a) == 1",
    "ln(x) <= x - 1": "implies(a > 0, ln(a) < a - 1 or a == 1 and ln(a) == 0)",
    "ln(x) >= 1 - 1/x": "implies(a > 0, a*ln(a) >= a - 1)",
    "ln(x) > 0 for x > 1": "implies(a > 1, ln(a) > 0)",
    "ln is increasing": "implies(a > 0 and b > 0, (a < b) == (ln(a) < ln(b)) and (b < a) == (ln(b) < ln(a)))",
    "ln of a product": "implies(a > 0 and b > 0, a*b > 0 and ln(a*b) == ln(a) + ln(b))",
    "ln of a quotient": "implies(a > 0 and b > 0, a/b > 0 and ln(a/b) == ln(a) - ln(b))",
    "ln of a power": "implies(a > 0, a**b > 0 and ln(a**b) == b*ln(a))",
    "powers of 0, and to 0 and 1": (
        "implies(a == 0 and b > 0, a**b == 0) and implies(b == 0, a**b == 1) and implies(b == 1, a**b == a)"
    ),
    "powers grow with the base": "implies(0 <= a <= b and p >= 0, 0 <= a**p <= b**p)",
    "the square root": "implies(a >= 0, sqrt(a) >= 0 and sqrt(a)*sqrt(a) == a)",
    "floor": "floor(a) <= a < floor(a) + 1",
    "ceil": "ceil(a) - 1 < a <= ceil(a)",
    "factorials are positive": "implies(integer(a) and a >= 0, factorial(a) >= 1)",
    "n! <= n**n": "implies(integer(a) and a >= 1, ln(factorial(a)) <= a*ln(a))",
}
ENCLOSURES = "enclosures of constants"
