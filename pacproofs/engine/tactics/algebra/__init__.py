"""The ordinary laws of powers, logarithms, binomials and sums, each derived through the kernel.

polynomials  expands and factors terms, to suggest what a term equals
laws         the identities that justify a suggestion, derived from the kernel's facts
rewriter     rewrites a term from the inside out, and keeps a theorem for each change
powers       the rewrites of powers, roots, exp and ln
factorials   the rewrites of factorials and binomials
sums         the rewrites of sums and other loops
simplify     proves a goal by proving its rewritten form
"""
