"""The ideas of a proof. A step that earns marks may use one of them, or one cited theorem. All else is bookkeeping."""

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.operators import PRODUCT

UNION_BOUND = "the union bound"
INDEPENDENCE = "independence"
MARKOV = "Markov's inequality"

IDEA_OF_A_RULE = {
    "union-bound": UNION_BOUND,
    "independence": INDEPENDENCE,
    "product": INDEPENDENCE,
    "markov": MARKOV,
    "induction": "induction",
    "derivative": "the derivative",
    "permutation": "symmetry",
    "pairing": "symmetry",
    "counting": "counting codes",
    "quantile": "a quantile",
}


def idea_of(theorem: Theorem) -> str | None:
    """The idea of the rule that made this very theorem, if it has one. The mean of a sum or of one draw takes none."""
    if theorem.by.rule is not kernel.apply:
        return None
    rule, *arguments = theorem.by.arguments
    if rule == "product" and len(arguments) == 3 and arguments[2] is not PRODUCT:
        return None
    return IDEA_OF_A_RULE.get(rule)
