"""Bookkeeping on sums, products, means and sizes, with no rule named and no idea to spend."""

import pytest

from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.prover import Prover
from pacproofs.models import MODELS
from pacproofs.report import Wording

NUMBERS = {"n": "int", "k": "int", "a": "real", "b": "real"}
SEQUENCES = (None, {**NUMBERS, "f": "maps(range(n + 3))", "g": "maps(range(n + 3))"}, ["0 <= k <= n"])
SETS = (
    None,
    {**NUMBERS, "A": "set", "B": "subsets(A)", "D": "subsets(A)", "x": "A", "y": "A", "f": "maps(A)", "g": "maps(A)"},
    ["finite(A)"],
)
CLASS = ("agnostic", {"a": "real", "w": "maps(H)", "g": "H"}, ["finite(H)", "m >= 1"])


def proves(setting, premise, show):
    model, given, assume = setting
    wording = Wording(model=model, given=given, assume=[*assume, premise], show=show)
    sequent = read_statement(wording, MODELS).sequent
    return Prover().prove(Context(sequent.premises), sequent.show) is not None


F, G = "sum(f(i) for i in A)", "sum(g(i) for i in A)"
PF, PG = "prod(f(i) for i in A)", "prod(g(i) for i in A)"
NOT_NEGATIVE, POSITIVE = "all(f(i) >= 0 for i in A)", "all(f(i) > 0 for i in A)"
ORDERED = "all(f(i) <= g(i) for i in A)"

# A premise, a goal that follows, and a change to either that makes it false.
OF_SETS = [
    ("True", f"sum(a*f(i) - g(i)/2 + b for i in A) == a*{F} - {G}/2 + b*size(A)", ("b*size(A)", "b")),
    ("True", f"sum((f(i) - a)**2 for i in A) == sum(f(i)**2 for i in A) - 2*a*{F} + size(A)*a**2", ("- 2*a", "+ 2*a")),
    ("True", f"{F} == f(x) + sum(f(i) for i in A if i != x)", ("i != x", "i != y")),
    ("True", f"{F} == f(x) + sum(f(i) for i in {{i for i in A if i != x}})", ("f(x) +", "f(y) +")),
    ("True", f"{F} == sum(f(i) for i in A if g(i) > a) + sum(f(i) for i in A if g(i) <= a)", ("<= a", "< a")),
    ("True", f"{F} == sum(f(i) for i in B) + sum(f(i) for i in A if i not in B)", ("not in B", "not in D")),
    ("True", "sum(a if i in B else b for i in A) == a*size(B) + b*(size(A) - size(B))", ("a*size(B)", "a*size(D)")),
    ("True", f"{PF} == f(x)*prod(f(i) for i in A if i != x)", ("i != x", "i != y")),
    ("True", f"{PF} == prod(f(i) for i in A if g(i) > a)*prod(f(i) for i in A if not g(i) > a)", ("not g", "not f")),
    ("True", f"sum(sum(f(i)*g(j) for j in A) for i in A) == {F}*{G}", ("g(j)", "g(i)")),
    (
        "True",
        "sum(sum(exp(f(i)*g(j)) for j in B) for i in A) == sum(sum(exp(f(i)*g(j)) for i in A) for j in B)",
        ("in A) for j in B", "in B) for j in A"),
    ),
    (NOT_NEGATIVE, f"{F} >= 0", ("A) >= 0", "A) > 0")),
    (POSITIVE, f"{F} > 0", ("f(i) > 0", "f(i) >= 0")),
    (POSITIVE, f"{PF} > 0", ("f(i) > 0", "f(i) >= 0")),
    (NOT_NEGATIVE, f"{PF} >= 0", ("f(i) >= 0", "f(i) >= -1")),
    (POSITIVE, f"sum(f(j)/{F} for j in A) == 1", ("f(i) > 0", "f(i) >= 0")),
    (POSITIVE, f"0 < f(x)/{F} <= 1", ("<= 1", "< 1")),
    (NOT_NEGATIVE, f"f(x) <= {F}", ("f(i) >= 0", "f(i) <= 0")),
    (NOT_NEGATIVE, f"ln(1 + f(x)) <= ln(1 + {F})", ("f(i) >= 0", "f(i) >= -1/2")),
    (f"{NOT_NEGATIVE} and {F} == 1", "f(x) <= 1", ("f(x) <= 1", "f(x) < 1")),
    (f"{NOT_NEGATIVE} and x != y", f"f(x) + f(y) <= {F}", ("x != y", "True")),
    (NOT_NEGATIVE, f"sum(f(i) for i in B) <= {F}", ("in A)", "in D)")),
    (NOT_NEGATIVE, f"sum(f(i) for i in A if g(i) > a) <= {F}", ("f(i) >= 0", "g(i) >= 0")),
    (f"{NOT_NEGATIVE} and {F} <= 1", "sum(f(i) for i in B) <= 1", ("B) <= 1", "B) < 1")),
    (ORDERED, f"{F} <= {G}", ("f(i) <= g(i)", "f(x) <= g(x)")),
    ("all(f(i) < g(i) for i in A)", f"{F} < {G}", ("f(i) < g(i)", "f(i) <= g(i)")),
    ("all(f(i) <= a for i in A)", f"{F} <= size(A)*a", ("size(A)*a", "a")),
    ("all(f(i) <= a/size(A) for i in A)", f"{F} <= a", ("a/size(A)", "a")),
    ("a >= 0 and all(f(i) <= a for i in B)", "sum(f(i) for i in B) <= size(A)*a", ("a >= 0", "True")),
    (NOT_NEGATIVE, f"a*size({{i for i in A if f(i) >= a}}) <= {F}", ("f(i) >= a", "f(i) <= a")),
    ("True", f"abs({F}) <= sum(abs(f(i)) for i in A)", ("<=", "==")),
    ("True", "2*sum(f(i)*g(i) for i in A) <= sum(f(i)**2 for i in A) + sum(g(i)**2 for i in A)", ("2*sum", "3*sum")),
    ("all(0 <= f(i) <= g(i) for i in A)", f"{PF} <= {PG}", ("0 <= f", "f")),
    ("all(0 <= f(i) <= a for i in A)", f"{PF} <= a**size(A)", ("0 <= f", "f")),
    ("all(0 <= f(i) <= 1 for i in A)", f"{PF} <= 1", ("0 <= f", "f")),
    ("all(f(i) <= 1 for i in A)", f"prod(1 - f(i) for i in A) <= exp(-{F})", ("f(i) <= 1", "f(i) >= 0")),
    ("True", f"prod(a*f(i) for i in A) == a**size(A)*{PF}", ("a**size(A)", "a")),
    ("True", f"exp(-a*{F}) == prod(exp(-a*f(i)) for i in A)", ("exp(-a*sum", "exp(a*sum")),
    (POSITIVE, f"ln({PF}) == sum(ln(f(i)) for i in A)", ("f(i) > 0", "f(i) >= 0")),
    ("True", "size(B) == sum(i in B for i in A)", ("size(B)", "size(D)")),
    ("True", "size({i for i in A if f(i) > 0}) + size({i for i in A if f(i) <= 0}) == size(A)", ("<= 0", "< 0")),
    ("True", "size(union(B, D)) <= size(B) + size(D)", ("<=", "==")),
    ("True", "size(union(B, D)) + size({i for i in B if i in D}) == size(B) + size(D)", ("if i in D", "if i not in D")),
    ("x not in B", "size(union(B, {x})) == size(B) + 1", ("x not in B", "y not in B")),
    ("True", "size({i for i in A if i != x}) == size(A) - 1", ("in A if", "in B if")),
    ("x != y", "size({x, y}) == 2 <= size(A)", ("x != y", "True")),
    ("any(f(i) > 0 for i in A)", "1 <= sum(f(i) > 0 for i in A)", ("any(f", "any(g")),
    ("True", "sum(all(f(i) < f(j) for j in A if j != i) for i in A) <= 1", ("f(i) <", "f(i) <=")),
    ("True", "size(union({f(i) for i in A}, {g(i) for i in A})) <= 2*size(A)", ("2*size", "size")),
    ("x in B", "size(B) >= 1", ("x in B", "x in D")),
    ("all(i not in B for i in A)", "size(B) == 0", ("not in B", "not in D")),
    ("True", "size({f(i) for i in A}) <= size(A)", ("<=", "==")),
    ("True", "size(subsets(B)) == 2**size(B)", ("2**size(B)", "2*size(B)")),
    ("True", "min(f(i) for i in A) <= f(x) <= max(f(i) for i in A)", ("f(x)", "g(x)")),
    (ORDERED, "max(f(i) for i in A) <= max(g(i) for i in A)", ("max(g", "min(g")),
    ("True", f"{F} <= size(A)*max(f(i) for i in A)", ("max", "min")),
    (NOT_NEGATIVE, f"max(f(i) for i in A) <= {F}", ("f(i) >= 0", "True")),
]
UP_TO_N = "sum(f(i) for i in range(n))"
OF_SEQUENCES = [
    ("True", f"sum(f(i) for i in range(n + 1)) == {UP_TO_N} + f(n)", ("+ f(n)", "+ f(n + 1)")),
    (
        "True",
        "sum(f(i) for i in range(1, n + 2)) == sum(f(i) for i in range(1, n + 1)) + f(n + 1)",
        ("+ f(n + 1)", "+ f(n)"),
    ),
    ("True", "sum(f(i) for i in range(n + 1)) == f(0) + sum(f(i + 1) for i in range(n))", ("f(i + 1)", "f(i)")),
    ("n >= 1", f"{UP_TO_N} == sum(f(i) for i in range(n - 1)) + f(n - 1)", ("n >= 1", "True")),
    ("True", f"sum(f(i) for i in range(n + 2)) == {UP_TO_N} + f(n) + f(n + 1)", (" + f(n) ", " ")),
    ("True", "prod(f(i) for i in range(n + 1)) == prod(f(i) for i in range(n))*f(n)", ("*f(n)", " + f(n)")),
    (
        "True",
        f"{UP_TO_N} == sum(f(i) for i in range(k)) + sum(f(i) for i in range(k, n))",
        ("range(k, n)", "range(k + 1, n)"),
    ),
    ("True", f"sum(f(i - 1) for i in range(1, n + 1)) == {UP_TO_N}", ("f(i - 1)", "f(i)")),
    ("True", f"sum(f(n - 1 - i) for i in range(n)) == {UP_TO_N}", ("n - 1 - i", "n - i")),
    ("True", "sum(f(i) for i in range(2)) == f(0) + f(1) and prod(f(i) for i in range(0)) == 1", ("f(1)", "f(2)")),
    ("True", "sum(f(i + 1) - f(i) for i in range(n)) == f(n) - f(0)", ("f(0)", "f(1)")),
    ("all(f(i) > 0 for i in range(n + 1))", "prod(f(i + 1)/f(i) for i in range(n)) == f(n)/f(0)", ("/f(0)", "/f(1)")),
    (
        "all(f(i + 1) - f(i) <= g(i) for i in range(n))",
        "f(n) - f(0) == sum(f(i + 1) - f(i) for i in range(n)) <= sum(g(i) for i in range(n))",
        ("<= g(i)", "<= g(i + 1)"),
    ),
    ("True", "prod(a for i in range(n)) == a**n and sum(a for i in range(1, n + 1)) == n*a", ("n*a", "(n + 1)*a")),
    ("all(f(i) >= 0 for i in range(n))", f"sum(f(i) for i in range(k)) <= {UP_TO_N}", ("range(k)", "range(k + 1)")),
    ("all(f(i) <= a for i in range(n))", f"{UP_TO_N} <= n*a", ("n*a", "k*a")),
    ("all(0 <= f(i) <= 1 - a for i in range(n))", "prod(f(i) for i in range(n)) <= (1 - a)**n", ("0 <= f", "f")),
    (
        "all(f(i + 1) <= g(i) for i in range(n))",
        "sum(f(i) for i in range(1, n + 1)) <= sum(g(i) for i in range(n))",
        ("f(i + 1) <=", "f(i) <="),
    ),
    ("True", "sum(binomial(n, i) for i in range(k + 1)) >= 1", (">= 1", ">= 2")),
    (
        "True",
        "sum(binomial(n + 1, i) for i in range(k + 1))"
        " == sum(binomial(n, i) for i in range(k + 1)) + sum(binomial(n, i) for i in range(k))",
        ("range(k))", "range(k + 1))"),
    ),
    (
        "True",
        "sum(sum(f(i)*g(j) for j in range(i + 1)) for i in range(n + 1))"
        " == sum(sum(f(i)*g(j) for j in range(i + 1)) for i in range(n)) + f(n)*sum(g(j) for j in range(n + 1))",
        ("+ f(n)*", "+ g(n)*"),
    ),
]
OF_MEANS = [
    (
        "True",
        "E(sum(w(f)*empirical_error(f) for f in H)) == sum(w(f)*E(empirical_error(f)) for f in H)",
        ("w(f)*E", "w(g)*E"),
    ),
    ("True", "E(a*empirical_error(g) + 1) == a*E(empirical_error(g)) + 1", ("+ 1) ==", "+ 2) ==")),
    ("True", "sum(1 - (g(x) != c(x)) for x in S) == m - m*empirical_error(g)", ("m - m", "1 - m")),
    ("empirical_error(g) == 0", "consistent(g)", ("== 0", "< 1")),
    ("consistent(g)", "empirical_error(g) == 0", ("consistent(g)", "consistent(h)")),
    ("any(empirical_error(f) <= 0 for f in H)", "any(consistent(f) for f in H)", ("<= 0", ">= 0")),
    ("True", "0 <= empirical_error(g) <= 1", ("<= 1", "< 1")),
    (
        "all(Pr(consistent(f)) <= a for f in H)",
        "sum(Pr(consistent(f)) for f in H if error(f) > 0) <= size(H)*a",
        ("size(H)*a", "a"),
    ),
]
EXAMPLES = [
    *((SETS, *example) for example in OF_SETS),
    *((SEQUENCES, *example) for example in OF_SEQUENCES),
    *((CLASS, *example) for example in OF_MEANS),
]


@pytest.mark.parametrize(("setting", "premise", "show", "change"), EXAMPLES, ids=[show for _, _, show, _ in EXAMPLES])
def test_bookkeeping_follows_and_its_false_neighbour_does_not(setting, premise, show, change):
    assert proves(setting, premise, show)
    changed = [formula.replace(*change) for formula in (premise, show)]
    assert not proves(setting, *changed)
