"""The prover's passes. They are tried in this order, until one gives a theorem.

`tox -e bench -- proofs` prints how often each is tried and how often it succeeds.
"""

from pacproofs.engine.tactics.passes import folds, last, numbers, opening, quantifiers, shattering, sums

PASSES = [
    *shattering.FIRST_PASSES,
    *opening.PASSES,
    *numbers.PASSES,
    *shattering.PASSES,
    *sums.PASSES,
    *quantifiers.PASSES,
    *folds.PASSES,
    *last.PASSES,
]
