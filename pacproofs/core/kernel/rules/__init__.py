"""The rules about sums, sets and means. None mentions a concept class or a theorem.

    general    the rules for any sum or mean, induction and the derivative
    means      the rules about probabilities
    sums       the rules about finite sums, products and sets

A rule is a function that is marked with `@rule`. It refuses terms of the wrong shape, and otherwise returns its
side conditions and its conclusion. A mean binds its sample like any other variable, so a term outside it cannot
depend on that sample, and a rule has only to open binders at fresh variables.
"""

from pacproofs.core.kernel.rules import general, means, sums
from pacproofs.core.kernel.rules.inference import RULES

__all__ = ["RULES", "general", "means", "sums"]
