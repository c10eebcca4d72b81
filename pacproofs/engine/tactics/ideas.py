"""The ideas of a proof. A step that earns marks may use one of them, or one cited theorem. All else is bookkeeping."""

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
