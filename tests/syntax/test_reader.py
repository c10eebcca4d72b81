"""How typed mathematics is read. The expected readings are model-written, in the strict syntax."""

from pathlib import Path

import pytest

from pacproofs.core.formula.parser import GREEK, parse
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.models import MODELS
from pacproofs.report import Wording
from pacproofs.syntax.answers import read_answer, read_list
from pacproofs.syntax.declarations import read_head, read_name
from pacproofs.syntax.latex import symbol
from pacproofs.syntax.prose import numbers_in
from pacproofs.syntax.reader import read
from pacproofs.syntax.strict import strict


def scope_of(model=None, let=None, **given):
    return read_statement(Wording(model=model, given=given, let=let or {}, show="True"), MODELS).scope


NUMBERS = scope_of(**dict.fromkeys("mndNH", "int"), **dict.fromkeys(("x", "eps", "delta", "lambda", "x_1"), "real"))
FINITE = scope_of("finite", {"bad(u)": "error(u) > eps"}, eps="real", g="H", A="subsets(X)", y="X", T="samples(m)")


def rows(table):
    """Each line is a text, two or more spaces, and what is expected of it."""
    return [tuple(part.strip() for part in line.strip().split("  ", 1)) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("typed", "meant"),
    rows(r"""
        2n+1                                  2*n + 1
        m(m+1)/2                              m*(m + 1)/2
        (1/2)m(m + 1)                         1/2*m*(m + 1)
        (x+2)3                                (x + 2)*3
        2[m+1]                                2*(m + 1)
        (em/d)^d                              (exp(1)*m/d)**d
        2ln2                                  2*ln(2)
        nlog2(n)                              n*log2(n)
        n2^n                                  n*2**n
        n ln n + 1                            n*ln(n) + 1
        ln n ln m                             ln(n)*ln(m)
        ln n / ln 2                           ln(n)/ln(2)
        ln(n)^2                               ln(n)**2
        \ln^2 n                               ln(n)**2
        \ln n^2                               ln(n**2)
        log₂n                                 log2(n)
        \log_{10} 5                           log10(5)
        \log_3(n)                             ln(n)/ln(3)
        math.log(m, 2)                        log2(m)
        np.log(m)                             ln(m)
        \frac{1}{2\epsilon^2}\ln\frac2\delta  1/(2*eps**2)*ln(2/delta)
        2e^{-2\varepsilon^2N}                 2*exp(-2*eps**2*N)
        \exp\{-m\}                            exp(-m)
        %e^x                                  exp(x)
        \tfrac12 m                            1/2*m
        -\frac{2m}{d}                         -2*m/d
        {m+1 \over 2}                         (m + 1)/2
        2\frac{m}{3}                          2*(m/3)
        n^2(n+1)                              n**2*(n + 1)
        2^m n                                 2**m*n
        2^m/2                                 2**m/2
        2^3^2                                 2**(3**2)
        -m^2                                  -(m**2)
        eps^-2                                eps**(-2)
        2ⁿ⁺¹ − 1                              2**(n + 1) - 1
        4.12×10⁻⁹                             4.12e-9
        3.67 \times 10^{2}                    367
        ⅜                                     3/8
        0.1\overline{6}                       1/6
        5\%                                   5/100
        1 718                                 1718
        1{,}718.5                             1718.5
        2√2                                   2*sqrt(2)
        1/√n                                  1/sqrt(n)
        \sqrt[3]{-8}                          -(8**(1/3))
        \sqrt{2}m                             sqrt(2)*m
        2n!                                   2*factorial(n)
        n!/(d!(n-d)!)                         factorial(n)/(factorial(d)*factorial(n - d))
        C(10,200)                             binomial(10, 200)
        \binom n2                             binomial(n, 2)
        {m \choose d+1}                       binomial(m, d + 1)
        (m+1 choose 2) + 1                    binomial(m + 1, 2) + 1
        choose(m, 2)                          binomial(m, 2)
        ⌈ln(1/δ)/ε⌉                           ceil(ln(1/delta)/eps)
        \lfloor \log_2 |H| \rfloor            floor(log2(H))
        |2|x|-1|                              abs(2*abs(x) - 1)
        2|x| - 3|x-1|                         2*abs(x) - 3*abs(x - 1)
        \max\{m, 2\}                          max(m, 2)
        1 - λ + \lambda 𝑚                     1 - lambda + lambda*m
        x₁ + x_{1}                            x_1 + x_1
        \sum_{i=0}^d\binom{m}{i} + 1          sum(binomial(m, i) for i in range(0, d + 1)) + 1
        Σ_{i=1}^{n-1} 2i                      sum(2*i for i in range(1, n))
        \prod_{1 \le i \le 10} (1 - x)        prod(1 - x for i in range(1, 11))
        sum(x^i, i, 0, 3)                     sum(x**i for i in range(0, 4))
        $\displaystyle\boxed{\frac13}$        1/3
    """),
)
def test_a_formula_of_numbers(typed, meant):
    assert read(typed, NUMBERS) == parse(meant)


@pytest.mark.parametrize(
    ("typed", "meant"),
    rows(r"""
        \Pr[consistent(g)] = (1 - error(g))^m \le (1-ε)^m.   Pr(consistent(g)) == (1 - error(g))**m <= (1 - eps)**m
        P(bad(h)) ≤ |H| e^{-\epsilon m}                      Pr(bad(h)) <= size(H)*exp(-eps*m)
        |empirical_error(g) - error(g)| > eps                abs(empirical_error(g) - error(g)) > eps
        \sum_{f \in H : bad(f)} \Pr(consistent(f))           sum(Pr(consistent(f)) for f in H if bad(f))
        ∃ f ∈ H such that bad(f) ∧ consistent(f)             any(True for f in H if bad(f) and consistent(f))
        \forall x \in S, g(x) = c(x) \implies h(x)           all(implies(g(x) == c(x), h(x)) for x in S)
        |\{f \in H \mid bad(f)\}|                            size({f for f in H if bad(f)})
        {f in H | bad(f)} ⊆ H                                {f for f in H if bad(f)} in subsets(H)
        A ∪ {y}                                              union(A, {y})
        \Pr_{x \sim D}[g(x) \ne c(x)]                        mass(g(x) != c(x) for x in X)
        \mathbb{E}_{U \sim D^m}[error(h_U)]                  E(error(learned(c, sample=U)) for U in samples(m))
        \widehat{\mathrm{error}}_T(g)                        empirical_error(g, sample=T)
        m(1 - eps)[2]                                        m*(1 - eps)*2
        y_1 + y[0]                                           coordinate(y, 1) + y[0]
        \begin{aligned} m &\ge 1 \\ &> 0 \end{aligned}       m >= 1 > 0
        sum(1 for _ in S)                                    sum(1 for _ in S)
    """),
)
def test_a_formula_about_a_model(typed, meant):
    assert read(typed, FINITE) == parse(meant)


def diagnostic(typed, scope=NUMBERS):
    with pytest.raises(InputError) as error:
        read_answer(typed, scope)
    return error.value.diagnostic


@pytest.mark.parametrize(
    ("typed", "readings"),
    rows(r"""
        1/2m                  1/(2*m) | (1/2)*m
        m/2(m+1)              m/(2*(m + 1)) | (m/2)*(m + 1)
        1/md                  1/(m*d) | (1/m)*d
        4/eps ln(4/eps)       4/(eps*ln(4/eps)) | (4/eps)*ln(4/eps)
        1/2 × 10^3            1/(2*10**3) | (1/2)*10**3
        2^2m                  2**(2*m) | 2**2*m
        e^-eps m              exp(-eps*m) | exp(-eps)*m
        2^n(n+1)              2**(n*(n + 1)) | 2**n*(n + 1)
        m^1/2                 m**(1/2) | (m**1)/2
        2\frac{1}{2}          2 + 1/2 | 2*(1/2)
        2½                    2 + 1/2 | 2*(1/2)
        ln 2n                 ln(2*n) | ln(2)*n
        ln n/eps              ln(n/eps) | ln(n)/eps
        \ln 2 \cdot n         ln(2*n) | ln(2)*n
        √2m                   sqrt(2*m) | sqrt(2)*m
        \ln(em/d)^d           ln((exp(1)*m/d)**d) | ln(exp(1)*m/d)**d
        log(m)                ln(m) | log2(m) | log10(m)
        \lg m                 ln(m) | log2(m) | log10(m)
        log(2, m)             ln(2)/ln(m) | log2(m)
    """),
)
def test_what_can_be_read_in_two_ways_names_its_readings(typed, readings):
    fault = diagnostic(typed)
    assert (fault.code, list(fault.terms["readings"])) == ("ambiguous", readings.split(" | "))
    assert len({read(reading, NUMBERS) for reading in fault.terms["readings"]}) == len(fault.terms["readings"])


@pytest.mark.parametrize(
    "typed",
    [
        *("0.(3)", "0.1(6)", "0.33 (1/3)", "m + 1 (m > 0)", "0,5", "12,34", "1.234,5", "ln(1,000)", "07", "9.96 e-2"),
        *("2^n!", "n!!", "log2n", "m choose 2 + 1", "(1 + m choose 2)", "|x|m|x|", "1/2%", "m > 0 => n > 0 => d > 0"),
    ],
)
def test_other_ambiguities(typed):
    assert diagnostic(typed).code == "ambiguous"


@pytest.mark.parametrize(
    "typed",
    [
        *("12 3", "2 1/2", "m 2", "n2", "0..1", "0.333...", "twenty-ten", "two hundred", "2 million", "5 % 2", "3 < 4"),
        *("4 or 5", "not 4", "4, 5", "1:2", "at most 4", "at least 4", "m = 2", "2 ± 1", "m & n", "x()", "(x]", "|x"),
        *(
            "ln*x",
            "x+",
            "",
            "O(n)",
            "pi",
            "mend",
            "x_2",
            r"\frac{1}",
            r"\sum_i i",
            r"\unknown",
            "4) == (4) or (1",
            "1 # 2",
        ),
    ],
)
def test_what_is_no_value_is_refused(typed):
    assert diagnostic(typed).cure


@pytest.mark.parametrize(
    ("typed", "reading"),
    rows(r"""
        M = 840                       840
        The answer is 4.              4
        Answer: four                  4
        29 training examples          29
        d_{VC} = 4                    4
        m_H(N) = N+1                  N + 1
        m_{\mathcal{H}}(N) = N+1      N + 1
        \hat{\epsilon} \approx 0.1    0.1
        \Pr[A|B] = 1/2                1/2
        |C| = 27                      27
        \boxed{k^* = 3}               3
        1,234,567                     1234567
        1.234.567                     1234567
        vc(F) = \infty                infinity
        -inf                          -infinity
        C(5,2) = 11                   binomial(5, 2) = 11
        ln2 ≈ 0.69                    ln(2) ≈ 0.69
        1 if m = 1 else 2             1 if m == 1 else 2
    """),
)
def test_what_stands_round_a_value(typed, reading):
    assert str(read_answer(typed, NUMBERS)) == reading


@pytest.mark.parametrize(
    ("typed", "rivals"),
    [
        ("1,234", ["1.234"]),
        ("1.234", ["1234"]),
        ("0·5", ["0.5"]),
        ("2e-1", ["2*exp(1) - 1"]),
        ("4.1×10−9", ["4.1e-9"]),
        ("4.1×109", ["4100000000"]),
        ("2^-m/3 + 1", ["2**(-m/3) + 1"]),
        ("(√3/4)m", ["sqrt(3/4)*m"]),
        (r"\sum_{i=1}^m 2i - 1", ["sum(2*i - 1 for i in range(1, m + 1))"]),
        ("1/e", ["1/eps"]),
        ("1024 (2^10)", ["1024"]),
        ("[m/2]", ["floor(m/2)", "ceil(m/2)"]),
        *((typed, []) for typed in ("0.234", "1234.567", "1,234,567", "e^{-eps}", "m(m + 1)")),
    ],
)
def test_rarer_readings(typed, rivals):
    assert [*map(str, read_answer(typed, NUMBERS).rivals())] == rivals


def test_a_variable_called_e():
    scope = scope_of(e="real")
    answer = read_answer(r"e^2 + \mathrm{e}", scope)
    assert (str(answer), [*map(str, answer.rivals())]) == ("e**2 + exp(1)", ["exp(2) + exp(1)"])
    assert diagnostic("2e-1", scope).code == "ambiguous"


def test_a_word_that_splits_in_two_ways():
    scope = scope_of(a="real", b="real", c="real", ab="real", bc="real")
    assert (strict(read("ab", scope)), diagnostic("abc", scope).code) == ("ab", "ambiguous")


def test_an_x_between_numerals_is_a_sign_unless_it_is_a_variable():
    assert strict(read("3.67x10^2 + 2 x 3", scope_of())) == "367 + 2*3"
    assert strict(read("3x10^2", NUMBERS)) == "3*x*10**2"


def test_a_subscript_that_would_change_the_argument_too_is_refused():
    assert diagnostic(r"\widehat{\mathrm{error}}_T(h)", FINITE).code == "ambiguous"


@pytest.mark.parametrize(("letter", "name"), GREEK.items())
def test_every_greek_letter_is_a_name(letter, name):
    scope = scope_of(**{name: "real"})
    assert {strict(read(f"2{typed}", scope)) for typed in (letter, name, symbol(name))} == {f"2*{name}"}
    assert {read_name(letter), read_name(symbol(name))} == {name}


def test_names_and_heads_are_declared_in_any_spelling():
    assert (read_name(r"\gamma_{1}"), read_head(r"\phi(x, λ)")) == ("gamma_1", ("phi", ("x", "lambda")))


@pytest.mark.parametrize(
    ("typed", "entries"),
    [
        (r"\{(0, \frac12), (-1, 2)\}", [["0", "1/2"], ["-1", "2"]]),
        ("(0, 1) (1, 0); [2, 2]", [["0", "1"], ["1", "0"], ["2", "2"]]),
        ("{011, 101}", ["011", "101"]),
        ("(1/2)(3), 1,234", ["1/2*3", "1", "234"]),
    ],
)
def test_a_list_of_points(typed, entries):
    assert read_list(typed) == entries


def test_the_numbers_that_prose_states():
    text = r"Take $\delta = \frac{1}{20}$, ε = 10^{-3} and |H| = 1,000. So 1 - δ = 95%, and m = 2n for 3, 4 or 5 runs."
    assert [(strict(tree), name, is_whole) for tree, name, is_whole in numbers_in(text) if name] == [
        ("1/20", "delta", True),
        ("10**(-3)", "eps", True),
        ("1000", "size(H)", True),
        ("2", "m", False),
    ]
    assert [strict(stated.tree) for stated in numbers_in(text) if not stated.name] == ["1", "95/100", "3", "4", "5"]


def test_the_students_page_shows_what_is_read_and_what_is_not():
    page = (Path(__file__).parents[2] / "docs/manual/students.md").read_text(encoding="utf-8")
    scope = scope_of("conjunctions", eps="real", delta="real")

    def table(heading):
        lines = page.partition(heading)[2].partition("\n\n")[0].splitlines()[2:]
        assert lines
        return [[cell.split("`")[1::2] for cell in line.split(" | ")] for line in lines]

    for typed, [meant] in table("| You may type |"):
        assert {strict(read(text, scope)) for text in typed} == {meant}
    for refused, cures in table("| Not |"):
        assert {diagnostic(text, scope).code for text in refused} == {"ambiguous"}
        assert all(read(text, scope) for text in cures)
