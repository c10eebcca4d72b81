"""Links of a calculation, as students write them. Each is proved, and a false twin is not. They are model-labelled."""

import pytest

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.prover import Prover
from pacproofs.models import MODELS
from pacproofs.models.facts import facts
from pacproofs.report import Wording

REALS = ["x", "y", "a", "b", "p", "q", "t", "eps", "delta", "gamma"]
NUMBERS = {**dict.fromkeys(REALS, "real"), **dict.fromkeys(["m", "n", "d", "k", "N"], "int")}
OF_A_MODEL = {**dict.fromkeys(["eps", "delta", "t"], "real"), "n": "int", "g": "H", "w": "maps(H)", "Y": "maps(X)"}

PAC = "0 < eps < 1 and 0 < delta < 1 and N >= 1 and m >= 1"
OCCAM = f"{PAC} and m >= (ln(N) + ln(1/delta))/eps"
STRIPS = f"{PAC} and m >= 4/eps*ln(4/delta)"
UNIFORM = f"{PAC} and m >= ln(2*N/delta)/(2*eps**2)"
SAUER = "1 <= d <= m"

# The premises, a true formula, and then a part of it with the change that makes it false.
SOLVING_FOR_M = [
    (OCCAM, "N*exp(-eps*m) <= delta", "delta", "delta/2"),
    (OCCAM, "N*(1 - eps)**m <= delta", "delta", "delta**2"),
    (OCCAM, "N*(1 - eps)**m < delta", "delta", "delta**2"),
    (OCCAM, "N*exp(-eps*m) <= N*exp(-ln(N/delta))", "N/", "2*N/"),
    (OCCAM, "N*exp(-ln(N/delta)) == delta", "-ln", "ln"),
    (OCCAM, "N*exp(-ln(N) - ln(1/delta)) == N*(1/N)*delta", "- ln", "+ ln"),
    (OCCAM, "N*exp(-eps*m) <= N*exp(-eps*(ln(N) + ln(1/delta))/eps)", "<=", ">="),
    (OCCAM, "N*exp(-eps*(1/eps)*(ln(N) + ln(1/delta))) == delta", "1/delta", "2/delta"),
    (OCCAM, "exp(-eps*m) <= delta/N", "/N", "/N**2"),
    (OCCAM, "exp(eps*m) >= N/delta", "N/", "2*N/"),
    (OCCAM, "ln(N) - eps*m <= ln(delta)", "<=", ">="),
    (OCCAM, "eps*m >= ln(N/delta)", "N/", "2*N/"),
    (OCCAM, "exp(ln(N) - eps*m) <= exp(ln(delta))", "<=", ">="),
    (OCCAM, "1 - N*exp(-eps*m) >= 1 - delta", "1 - delta", "1"),
    (OCCAM, "(N - 1)*(1 - eps)**m <= delta", "delta", "delta**2"),
    (OCCAM, "m*ln(1 - eps) <= ln(delta/N)", "<=", ">="),
    (f"{OCCAM} and 0 <= k <= N", "k*(1 - eps)**m <= delta", "k*", "3*k*"),
    (f"{PAC} and m > ln(N/delta)/eps", "N*exp(-eps*m) < delta", "N*", "2*N*"),
    (f"{PAC} and m == ceil(ln(N/delta)/eps)", "N*exp(-eps*m) <= delta", "<=", "=="),
    (f"{PAC} and m >= ceil(1/eps*ln(N/delta))", "N*(1 - eps)**m <= delta", "N*", "3*N*"),
    (f"{PAC} and m >= (log2(N) + log2(1/delta))/eps", "N*exp(-eps*m) <= delta", "delta", "delta**3"),
    (f"{PAC} and m >= log2(N/delta)/eps", "N*2**(-eps*m) <= delta", "2**", "1.5**"),
    (f"{PAC} and m >= ln(delta/N)/ln(1 - eps)", "N*(1 - eps)**m <= delta", "N*", "2*N*"),
    (f"{PAC} and m >= ln(N/delta)/ln(1/(1 - eps))", "N*(1 - eps)**m <= delta", "N*", "2*N*"),
    (f"{PAC} and N*exp(-eps*m) <= delta", "m >= ln(N/delta)/eps", "N/", "2*N/"),
    (f"{PAC} and eps*m >= ln(1/delta)", "(1 - eps)**m <= delta", "delta", "delta**2"),
    (STRIPS, "4*(1 - eps/4)**m <= 4*exp(-eps*m/4)", "m/4", "m/3"),
    (STRIPS, "4*exp(-eps*m/4) <= delta", "m/4", "m/5"),
    (STRIPS, "4*(1 - eps/4)**m <= delta", "eps/4", "eps/5"),
    (STRIPS, "(1 - eps/4)**m + (1 - eps/4)**m <= delta/2", "delta/2", "delta/4"),
    (f"{PAC} and m >= 2/eps*ln(2/delta)", "exp(-m*eps/2) + exp(-m*eps) <= delta", "eps/2", "eps/4"),
    (f"{PAC} and d >= 1 and m >= 2*d/eps*ln(2*d/delta)", "2*d*(1 - eps/(2*d))**m <= delta", "(2*d)", "(3*d)"),
    (f"{PAC} and n >= 1 and m >= (n*ln(3) + ln(1/delta))/eps", "3**n*exp(-eps*m) <= delta", "3", "4"),
    (f"{PAC} and n >= 1 and m >= (n*ln(3) + ln(2/delta))/eps", "(3**n + 1)*(1 - eps)**m <= delta", "3", "4"),
    (f"{PAC} and N <= 3**n and m >= (n*ln(3) + ln(1/delta))/eps", "N*exp(-eps*m) <= delta", "N*", "N*N*"),
    (f"{PAC} and n >= 1 and m >= (2**n*ln(2) + ln(1/delta))/eps", "2**(2**n)*exp(-eps*m) <= delta", "2**(", "3**("),
    (f"{PAC} and n >= 1 and m >= (2**n + ln(1/delta))/eps", "2**(2**n)*(1 - eps)**m <= delta", "2**(", "4**("),
    (f"{PAC} and n >= 1 and m >= (2*n + ln(1/delta))/eps", "4**n*exp(-eps*m) <= delta", "4", "9"),
    (UNIFORM, "2*N*exp(-2*m*eps**2) <= delta", "2*N", "3*N"),
    (UNIFORM, "2*exp(-2*m*eps**2) <= delta/N", "-2*m", "-m"),
    (UNIFORM, "sqrt(ln(2*N/delta)/(2*m)) <= eps", "2*m", "m"),
    (UNIFORM, "N*2*exp(-2*m*eps**2) <= 2*N*exp(-ln(2*N/delta))", "<=", ">"),
    (f"{PAC} and m >= 2*ln(2*N/delta)/eps**2", "2*N*exp(-2*m*(eps/2)**2) <= delta", "eps/2", "eps/3"),
    (PAC, "2*N*exp(-2*m*(eps/2)**2) == 2*N*exp(-m*eps**2/2)", "2/2", "2/4"),
    (PAC, "2*N*exp(-2*m*sqrt(ln(2*N/delta)/(2*m))**2) == delta", "(2*m)", "m"),
    (PAC, "2*exp(-2*m*sqrt((ln(N) + ln(2/delta))/(2*m))**2) <= delta/N", "2/delta", "1/delta"),
    (f"{PAC} and t == sqrt(ln(2*N/delta)/(2*m))", "2*N*exp(-2*m*t**2) == delta", "t**2", "t"),
    (f"{PAC} and t >= sqrt(ln(2/delta)/(2*m))", "2*exp(-2*m*t**2) <= delta", "-2*m", "-m"),
    (f"{PAC} and n >= 1", "2*exp(-2*m*sqrt((n*ln(2) + ln(2/delta))/(2*m))**2) == delta*2**-n", "-n", "n"),
    (PAC, "2*sqrt(ln(2*N/delta)/(2*m)) == sqrt(2*ln(2*N/delta)/m)", "(2*m)", "m"),
    (f"{PAC} and m >= 1/(4*eps**2*delta)", "1/(4*m*eps**2) <= delta", "4*m", "3*m"),
    (f"{PAC} and m >= 1/(4*eps**2*delta) and 0 <= p <= 1", "p*(1 - p)/(m*eps**2) <= delta", "p*(", "2*p*("),
    (f"{PAC} and k >= log2(2/delta)", "(1/2)**k <= delta/2", "delta/2", "delta/3"),
    (f"{PAC} and m >= 8/eps", "exp(-eps*m/8) <= 1/2", "1/2", "1/3"),
    (f"{PAC} and gamma > 0 and k > ln(m)/(2*gamma**2)", "exp(-2*gamma**2*k) < 1/m", "-2*", "-"),
    ("m >= 185", "100*(1 - 0.05)**m <= 0.01", "0.01", "0.001"),
]
MONOTONE = [
    ("0 <= x <= 1 and m >= 0", "(1 - x)**m <= exp(-x*m)", "<=", "<"),
    ("0 <= x <= 1 and m >= 0", "(1 - x)**m <= exp(-x)**m", "-x", "-2*x"),
    ("0 < x < 1 and m >= 1", "(1 - x)**m < exp(-m*x)", "-m", "-2*m"),
    ("0 <= x <= 1 and m >= 0 and a >= 0", "a*(1 - x)**m <= a*exp(-m*x)", "<=", ">="),
    ("0 < eps < p <= 1 and m >= 0", "(1 - p)**m <= (1 - eps)**m", "<=", "<"),
    ("0 < eps < p <= 1 and m >= 1", "(1 - p)**m < (1 - eps)**m", "<", ">"),
    ("0 < eps < p <= 1 and m >= 0 and N >= 0", "N*(1 - p)**m <= N*exp(-eps*m)", "-eps", "-2*eps"),
    ("0 <= q <= 1 - eps and m >= 0", "q**m <= exp(-eps*m)", "<=", ">="),
    ("0 <= p <= 1 and 0 <= k <= m", "p**m <= p**k", "<=", ">="),
    ("0 <= p <= 1 and m >= 0", "(1 - p)**m <= 1", "<=", "<"),
    ("x >= 1 and k <= m", "x**k <= x**m", "<=", "<"),
    ("True", "exp(a)**m == exp(a*m)", "a*m", "a + m"),
    ("m >= 1", "exp(t**2/(8*m**2))**m == exp(t**2/(8*m))", "8*m)", "8)"),
    ("t > 0 and m >= 1 and t == 4*eps", "exp(-t*m*eps)*exp(t**2/8)**m == exp(-2*m*eps**2)", "/8", "/4"),
    ("m >= 1", "exp(m*(4*eps)**2/8)/exp(4*eps*m*eps) == exp(-2*m*eps**2)", "/8", "/4"),
    ("0 <= p <= 1 and m >= 0", "(1 + p*(exp(t) - 1))**m <= exp(m*p*(exp(t) - 1))", "<=", ">="),
    (
        "0 <= p <= 1 and m >= 0 and ln(1 - p + p*exp(t)) <= p*t + t**2/8",
        "exp(-a)*(1 - p + p*exp(t))**m <= exp(m*p*t + m*t**2/8 - a)",
        "/8",
        "/80",
    ),
    ("0 <= q and exp(a)*q <= exp(b)", "q <= exp(b - a)", "b - a", "a - b"),
    ("0 < x <= y and m >= 1", "sqrt(ln(1 + x)/m) <= sqrt(ln(1 + y)/m)", "<=", "<"),
    ("1 <= k <= N and 0 < delta < 1 and m >= 1", "sqrt(ln(2*k/delta)/(2*m)) <= sqrt(ln(2*N/delta)/m)", "2*k", "9*k"),
    ("1 <= n <= m and a >= 0", "sqrt(a/m) <= sqrt(a/n)", "<=", ">="),
    ("x >= 0 and y >= 0", "sqrt(x + y) <= sqrt(x) + sqrt(y)", "<=", ">="),
    ("x**2 <= y", "abs(x) <= sqrt(y)", "<=", "<"),
    ("N >= 1 and 2**d <= N", "d <= log2(N)", "log2", "ln"),
    ("N >= 1 and 2**d <= N", "d <= floor(log2(N))", "<=", "<"),
    ("N >= 1 and d > log2(N)", "2**d > N", "N", "2*N"),
    ("k >= 0 and 1 <= N*(1/2)**k", "k <= log2(N)", "<=", "<"),
    (
        "k >= 0 and N >= 1 and 0 < b < 1 and b**n <= N*((1 + b)/2)**k",
        "k*ln(2/(1 + b)) <= ln(N) + n*ln(1/b)",
        "2/",
        "3/",
    ),
    ("k >= 0 and N >= 1 and (1/2)**n <= N*(3/4)**k", "k <= (n + log2(N))/log2(4/3)", "4/3", "5/3"),
    ("k >= 0 and n >= 0 and N >= 1 and (1/2)**n <= N*(3/4)**k", "k <= 2.41*(n + log2(N))", "2.41", "2"),
    ("k >= 1 and gamma > 0 and a > 0 and k*gamma <= sqrt(k)*a", "k <= (a/gamma)**2", "**2", ""),
    ("x > 0 and y > 0 and ln(x) + ln(y) <= ln(a)", "x*y <= a", "<=", "<"),
    ("x > 0 and y > 0 and x*y <= a", "ln(x) + ln(y) <= ln(a)", "<=", "<"),
    ("0 < eps < 1", "ln(1/(1 - eps)) >= eps", ">=", "<="),
    ("0 < eps < 1 and 0 < delta < 1", "ln(1/delta)/(-ln(1 - eps)) <= ln(1/delta)/eps", "<=", ">="),
    (SAUER, "(1 + d/m)**m <= exp(d)", "exp(d)", "2**d"),
    (SAUER, "(m/d)**d*(1 + d/m)**m <= (exp(1)*m/d)**d", "exp(1)", "2"),
    (f"{SAUER} and 0 <= k <= d", "(d/m)**d <= (d/m)**k", "<=", "<"),
    (f"{SAUER} and 0 <= k <= d", "binomial(m, k) <= binomial(m, k)*(m/d)**(d - k)", "d - k", "k - d"),
    (f"{SAUER} and 1 <= N <= (exp(1)*m/d)**d", "ln(N) <= d*ln(exp(1)*m/d)", "d*ln", "ln"),
    (f"{SAUER} and (d/m)**d*N <= exp(d)", "N <= (exp(1)*m/d)**d", "exp(1)", "2"),
    ("True", "(1 if x <= 0 else 0) <= exp(-x)", "-x", "x"),
    ("t > 0", "(1 if x >= a else 0) <= exp(t*(x - a))", "x - a", "a - x"),
    ("t > 0 and x >= a", "exp(t*x) >= exp(t*a)", ">=", ">"),
    ("t > 0 and exp(t*x) >= exp(t*a)", "x >= a", ">=", ">"),
]
BEST_VALUES = [
    ("0 < p < 1 and a == ln((1 - p)/p)/2", "p*exp(a) + (1 - p)*exp(-a) == 2*sqrt(p*(1 - p))", "2*", "3*"),
    ("0 < p < 1", "p*sqrt((1 - p)/p) + (1 - p)*sqrt(p/(1 - p)) == 2*sqrt(p*(1 - p))", "2*", "3*"),
    ("0 < p < 1", "p*exp(a) + (1 - p)*exp(-a) >= 2*sqrt(p*(1 - p))", ">=", "=="),
    ("0 < gamma < 1/2 and p == 1/2 - gamma", "2*sqrt(p*(1 - p)) == sqrt(1 - 4*gamma**2)", "4*", "2*"),
    ("0 < gamma < 1/2", "sqrt(1 - 4*gamma**2) <= exp(-2*gamma**2)", "-2*", "-3*"),
    ("0 < gamma < 1/2 and 0 <= p <= 1/2 - gamma", "2*sqrt(p*(1 - p)) <= exp(-2*gamma**2)", "-2*", "-3*"),
    ("0 < gamma <= 1/2 and n >= 0", "sqrt(1 - 4*gamma**2)**n <= exp(-2*gamma**2*n)", "-2*", "-3*"),
    ("0 < gamma < 1/2 and n >= 0", "(1 - 4*gamma**2)**(n/2) <= exp(-2*n*gamma**2)", "n/2", "n/3"),
    ("N >= 2 and n >= 1 and t == sqrt(8*ln(N)/n)", "ln(N)/t + t*n/8 == sqrt(n*ln(N)/2)", "/8", "/4"),
    ("N >= 2 and a > 0 and t == sqrt(2*ln(N))/a", "ln(N)/t + t*a**2/2 == a*sqrt(2*ln(N))", "2/2", "2"),
    ("t > 0 and N >= 1 and exp(t*x) <= N*exp(t**2*a**2/2)", "x <= ln(N)/t + t*a**2/2", "2/2", "2/3"),
    (
        "gamma > 0 and t == ln(1 + gamma)",
        "exp(p*(exp(t) - 1))/exp(t*(1 + gamma)*p) == (exp(gamma)/(1 + gamma)**(1 + gamma))**p",
        "- 1",
        "- 2",
    ),
    ("x >= 0 and y >= 0", "sqrt(x*y) <= (x + y)/2", "/2", "/3"),
    ("x > 0 and a >= 0 and b >= 0", "a/x + b*x >= 2*sqrt(a*b)", "2*", "3*"),
    ("True", "exp(x) + exp(-x) >= 2", ">=", ">"),
    ("True", "p*(1 - p) <= 1/4", "4", "5"),
    ("0 <= p <= 1 and m >= 1", "sqrt(p*(1 - p)/m) <= 1/(2*sqrt(m))", "2*", "3*"),
    ("abs(x - a) <= eps/2 and abs(y - b) <= eps/2 and a <= b", "x <= y + eps", "eps", "eps/2"),
    ("eps > 0 and abs(x) >= eps and m >= 1", "exp(-2*m*x**2) <= exp(-2*m*eps**2)", "<=", "<"),
]
INDUCTIVE_STEPS = [
    ("n >= 1 and d >= 1", "binomial(n - 1, d) + binomial(n - 1, d - 1) == binomial(n, d)", "d - 1", "d"),
    (
        "n >= 0 and d >= 0",
        "binomial(n, d) + binomial(n, d + 1) == binomial(n + 1, d + 1)",
        "(n + 1, d + 1",
        "(n + 1, d",
    ),
    ("n >= 4 and factorial(n) >= 2**n", "factorial(n + 1) >= 2**(n + 1)", "2**", "3**"),
    ("n >= 1 and factorial(n) <= n**n", "factorial(n + 1) <= (n + 1)**(n + 1)", "**(n + 1)", "**(n - 1)"),
    ("n >= 4 and 2**n >= n**2", "2**(n + 1) >= (n + 1)**2", ")**2", ")**3"),
    ("n >= 0 and x >= -1 and (1 + x)**n >= 1 + n*x", "(1 + x)**(n + 1) >= 1 + (n + 1)*x", "1)*x", "2)*x"),
    ("n >= 0 and 0 <= a <= N*(1/2)**n and b <= a/2", "b <= N*(1/2)**(n + 1)", "n + 1", "n + 2"),
    ("n >= 0 and 0 <= a <= exp(-n*x) and 0 <= x <= 1", "a*(1 - x) <= exp(-(n + 1)*x)", "n + 1", "n + 2"),
    ("n >= 1", "2*sqrt(n) + 1/sqrt(n + 1) <= 2*sqrt(n + 1)", "1/", "2/"),
    ("n >= 1", "ln(n) + 1/(n + 1) <= ln(n + 1)", "1/", "2/"),
    ("n >= 1", "ln(n + 1) <= ln(n) + 1/n", "1/n", "1/(n + 1)"),
    ("m >= 1 and d >= 1", "m**d + m**(d - 1) <= (m + 1)**d", "<=", "<"),
    ("n >= 1 and k >= 0", "binomial(n, k + 1) == binomial(n, k)*(n - k)/(k + 1)", "n - k", "n"),
]
IN_A_CONTEXT = [
    (
        f"{SAUER} and 1 <= N <= (2*m)**d and 0 < delta < 1",
        "sqrt(8*ln(4*N/delta)/m) <= sqrt(8*(d*ln(2*m) + ln(4/delta))/m)",
        "8*(",
        "7*(",
    ),
    (f"{SAUER} and 1 <= N <= (exp(1)*m/d)**d", "a + sqrt(2*ln(N)/m) <= a + sqrt(2*d*ln(exp(1)*m/d)/m)", "2*d", "d"),
    (
        f"{SAUER} and 1 <= N <= (2*m + 1)**d and eps > 0",
        "4*N*exp(-m*eps**2/8) <= 4*exp(d*ln(2*m + 1) - m*eps**2/8)",
        "d*ln",
        "ln",
    ),
    (
        f"{SAUER} and 1 <= N <= m**d and 0 < delta < 1",
        "(4 + sqrt(ln(N)))/(delta*sqrt(2*m)) <= (4 + sqrt(d*ln(m)))/(delta*sqrt(2*m))",
        "d*ln",
        "ln",
    ),
    ("0 < x <= y", "1/(1 + exp(-sqrt(x))) <= 1/(1 + exp(-sqrt(y)))", "<=", "<"),
    ("0 <= x <= y and m >= 0", "1 - (1 - exp(-y))**m <= 1 - (1 - exp(-x))**m", "<=", "<"),
    ("0 <= x <= y and a >= 0", "ln(1 + a*exp(x)) + sqrt(x) <= ln(1 + a*exp(y)) + sqrt(y)", "<=", "<"),
    ("0 <= p <= 1 and 0 <= q <= 1 and m >= 0 and n >= 0", "(1 - p)**m*(1 - q)**n <= exp(-p*m - q*n)", "- q", "- 2*q"),
    (
        "0 <= p <= 1 and 0 <= q <= 1 and m >= 0",
        "a*a*(1 - p)**m + (1 - q)**m <= a*a*exp(-p*m) + exp(-q*m)",
        "-q",
        "-2*q",
    ),
    (f"{PAC} and m >= 3*ln(2*N/delta)/eps", "N*exp(-m*eps/3) + N*exp(-m*eps/2) <= delta", "/3", "/6"),
    (f"{PAC} and k == ceil(log2(2/delta))", "2**-k + delta/2 <= delta", "-k", "(1 - k)"),
    (
        f"{PAC} and 0 <= p < 1/2 and m >= 2*ln(N/delta)/(eps*(1 - 2*p))**2",
        "N*exp(-2*m*(eps*(1 - 2*p)/2)**2) <= delta",
        "/2",
        "/3",
    ),
    (
        f"{PAC} and k >= 1 and t == sqrt(ln(2*k*(k + 1)*N/delta)/(2*m))",
        "2*N*exp(-2*m*t**2) == delta*(1/k - 1/(k + 1))",
        "- 1",
        "+ 1",
    ),
    (
        f"{PAC} and n >= 1 and k >= 1 and 1 <= N <= (2*n)**k and m >= (k*ln(2*n) + ln(1/delta))/eps",
        "N*(1 - eps)**m <= delta",
        "N*",
        "N*N*",
    ),
    (f"{PAC} and n >= 1 and m >= (n*ln(4*n) + ln(1/delta))/eps", "factorial(n)*4**n*exp(-eps*m) <= delta", "4", "40"),
    (
        "0 < gamma <= 1/2 and n >= 0 and 0 <= p <= 1/2 - gamma",
        "(2*sqrt(p*(1 - p)))**n <= exp(-2*gamma**2*n)",
        "-2*",
        "-3*",
    ),
    (
        "0 < gamma < 1/2 and a == ln((1 + 2*gamma)/(1 - 2*gamma))/2",
        "(1/2 - gamma)*exp(a) + (1/2 + gamma)*exp(-a) == sqrt(1 - 4*gamma**2)",
        "4*",
        "2*",
    ),
    ("0 < p < 1", "p*exp(ln((1 - p)/p)/2) + (1 - p)*exp(-ln((1 - p)/p)/2) == 2*sqrt(p*(1 - p))", "== 2", "== 3"),
    ("0 < p < 1 and a == ln(sqrt((1 - p)/p))", "p*exp(a) == (1 - p)*exp(-a)", "-a", "a"),
    (
        "m >= 1 and b > a and t == 4*eps/(b - a)**2",
        "exp(-t*m*eps + m*t**2*(b - a)**2/8) == exp(-2*m*eps**2/(b - a)**2)",
        "/8",
        "/4",
    ),
    ("m >= 1 and t == 4*eps and 0 <= q <= exp(t**2/8)", "exp(-t*m*eps)*q**m <= exp(-2*m*eps**2)", "-2*", "-3*"),
    (
        "0 <= p <= 1 and m >= 0 and gamma > 0",
        "(1 + p*gamma)**m/(1 + gamma)**((1 + gamma)*m*p) <= (exp(gamma)/(1 + gamma)**(1 + gamma))**(m*p)",
        "<=",
        ">=",
    ),
    (
        "0 < gamma <= 1 and p >= 0 and ln(1 + gamma) >= 2*gamma/(2 + gamma)",
        "(exp(gamma)/(1 + gamma)**(1 + gamma))**p <= exp(-p*gamma**2/3)",
        "/3",
        "/2",
    ),
    ("0 < b < 1 and 0 <= p <= 1 and a >= 0 and x <= a*(1 - (1 - b)*p)", "x <= a*exp(-(1 - b)*p)", "-(1", "-(2"),
    (
        "0 < t <= 1/2 and N >= 1 and (1 - t)**n <= N*exp(-t*x) and n >= 0",
        "x <= (ln(N) + n*ln(1/(1 - t)))/t",
        "n*",
        "n/2*",
    ),
    (
        "0 < t <= 1/2 and N >= 1 and (1 - t)**n <= N*exp(-t*x) and n >= 0 and ln(1 - t) >= -t - t**2",
        "x <= (1 + t)*n + ln(N)/t",
        "1 + t",
        "1",
    ),
    ("n >= 1", "(1 + 1/n)**n <= exp(1)", "exp(1)", "2.7"),
    ("n >= 2", "(1 - 1/n)**(n - 1) >= exp(-1)", "exp(-1)", "0.4"),
    ("x > 0", "ln(x) <= x/exp(1)", "exp(1)", "3"),
    ("x > 0 and a > 0", "ln(x) <= a*x - ln(a) - 1", "- 1", "- 2"),
    ("x > 0", "ln(x) <= 2*sqrt(x)", "2*", "0.5*"),
    ("x > -1", "x/(1 + x) <= ln(1 + x) <= x", "<= x", "<= x/2"),
    ("x >= 0", "1 - exp(-x) <= x", "<=", "<"),
    ("x < 1", "exp(x) <= 1/(1 - x)", "<=", "<"),
    ("True", "exp(x) >= exp(y)*(1 + x - y)", ">=", ">"),
    ("True", "exp((x + y)/2) <= (exp(x) + exp(y))/2", "<=", "<"),
    ("0 <= p <= 1", "exp(t*p) <= 1 - p + p*exp(t)", "<=", "<"),
    ("0 <= p <= 1", "exp(p*a + (1 - p)*b) <= p*exp(a) + (1 - p)*exp(b)", "<=", "<"),
    ("x > 0 and y > 0", "(ln(x) + ln(y))/2 <= ln((x + y)/2)", "<=", "<"),
    ("p > 0 and q > 0", "p*ln(p/q) >= p - q", ">=", ">"),
    ("0 < p < 1 and 0 < q < 1", "p*ln(p/q) + (1 - p)*ln((1 - p)/(1 - q)) >= 0", ">=", ">"),
    ("0 <= p <= 1", "p*(1 - p)*exp(t)/(1 - p + p*exp(t))**2 <= 1/4", "1/4", "1/5"),
    ("m >= 1 and N >= 2*m", "(1 - 1/N)**m <= exp(-m/N)", "-m", "-2*m"),
    ("0 <= k <= m and 0 < eps < 1 and k >= eps*m/2", "2**-k <= 2**(-eps*m/2)", "m/2", "m"),
    ("n >= 1 and N >= 1 and N <= 3**n + 1", "ln(N) <= n*ln(3) + ln(2)", " + ln(2)", ""),
]
ABOUT_NUMBERS = [*SOLVING_FOR_M, *MONOTONE, *BEST_VALUES, *INDUCTIVE_STEPS, *IN_A_CONTEXT]

SMALL = "0 < eps < 1 and 0 < delta < 1 and m >= 1"
ENOUGH = f"{SMALL} and m >= ln(size(H)/delta)/eps"
WEIGHTS = f"{SMALL} and all(0 < w(f) <= 1 for f in H) and sum(w(f) for f in H) <= 1"
BAD = "size({f for f in H if error(f) > eps})"
MEAN = "integral(Y(x) for x in X)"
BOUNDED = "all(0 <= Y(x) <= 1 for x in X)"
OTHER_STEPS = [
    "all(implies(error(f) > eps, Pr(consistent(f)) == (1 - error(f))**m) for f in H)",
    "implies(m >= 1 and eps > 0, Pr(abs(empirical_error(g) - error(g)) > eps) <= 2*exp(-2*m*eps**2))",
    "Pr(any(consistent(f) and error(f) > eps for f in H)) <= sum(Pr(consistent(f)) for f in H if error(f) > eps)",
    "h in H and consistent(h)",
]
ABOUT_A_MODEL = [
    (ENOUGH, "size(H)*exp(-eps*m) <= size(H)*exp(-ln(size(H)/delta)) == delta", "== delta", "== delta/2"),
    (ENOUGH, "size(H)*(1 - eps)**m <= size(H)*exp(-eps*m) <= delta", "<= delta", "<= delta/2"),
    (f"{ENOUGH} and error(g) > eps", "(1 - error(g))**m <= (1 - eps)**m <= delta/size(H)", "delta", "delta**2"),
    (f"{ENOUGH} and error(g) > eps", "size(H)*(1 - error(g))**m < delta", "delta", "delta**2"),
    (f"{ENOUGH} and {BAD} <= size(H)", f"{BAD}*(1 - eps)**m <= delta", "delta", "delta/9"),
    (f"{ENOUGH} and Pr(error(h) > eps) <= size(H)*(1 - eps)**m", "Pr(error(h) > eps) <= delta", "<= delta", "<= 0"),
    (f"{ENOUGH} and Pr(error(h) > eps) <= size(H)*exp(-eps*m)", "1 - Pr(error(h) > eps) >= 1 - delta", "- delta", ""),
    (f"{SMALL} and size(H) <= 3**n", "ln(size(H)/delta) <= n*ln(3) + ln(1/delta)", "(3)", "(2)"),
    (SMALL, "2*size(H)*exp(-2*m*sqrt(ln(2*size(H)/delta)/(2*m))**2) == delta", "(2*m)", "m"),
    (WEIGHTS, "2*exp(-2*m*sqrt(ln(2/(w(g)*delta))/(2*m))**2) == w(g)*delta", "2/(", "3/("),
    (WEIGHTS, "2*exp(-2*m*sqrt((ln(1/w(g)) + ln(2/delta))/(2*m))**2) <= delta*w(g)", "2/delta", "1/delta"),
    (f"{WEIGHTS} and error(g) > ln(1/(w(g)*delta))/m", "(1 - error(g))**m <= w(g)*delta", "w(g)*delta", "w(g)*delta/2"),
    (WEIGHTS, "delta*sum(w(f) for f in H) <= sqrt(delta)", "sqrt(delta)", "delta**2"),
    (f"{BOUNDED} and 0 <= {MEAN} <= 1", f"(1 - {MEAN} + {MEAN}*exp(t))**m <= exp(m*{MEAN}*(exp(t) - 1))", "<=", ">="),
    (
        f"{SMALL} and exp(t*m*eps)*Pr(error(h) > eps) <= exp(t**2/8)**m",
        "Pr(error(h) > eps) <= exp(m*t**2/8 - t*m*eps)",
        "/8",
        "/9",
    ),
]


def about_numbers(premise, show):
    statement = read_statement(Wording(given=NUMBERS, assume=[premise], show=show), {})
    return Context(statement.sequent.premises), statement.show


def about_a_model(premise, show):
    statement = read_statement(Wording(model="finite", given=OF_A_MODEL, assume=[premise], show=show), MODELS)
    steps = [kernel.assume(Assumption(step, Sequent((), statement.scope.read(step)))) for step in OTHER_STEPS]
    context = Context(statement.sequent.premises, facts=tuple(facts(MODELS["finite"])))
    return context.knowing(*steps), statement.show


CASES = [(about_numbers, *case) for case in ABOUT_NUMBERS] + [(about_a_model, *case) for case in ABOUT_A_MODEL]


@pytest.mark.parametrize(("read", "premise", "show"), [case[:3] for case in CASES])
def test_a_link_of_a_lecture_is_one_step(read, premise, show):
    context, goal = read(premise, show)
    theorem = Prover().prove(context, goal)
    assert theorem.statement.show == goal
    assert set(theorem.statement.premises) <= set(context.premises)


@pytest.mark.parametrize(
    ("read", "premise", "twin"), [(read, premise, show.replace(a, b, 1)) for read, premise, show, a, b in CASES]
)
def test_its_false_twin_is_not_proved(read, premise, twin):
    assert Prover().prove(*read(premise, twin)) is None
