"""The prover's passes. They are tried in this order, until one gives a theorem.

`tox -e bench -- proofs` prints how often each is tried and how often it succeeds.
"""

from pacproofs.engine.tactics.passes import folds, last, numbers, opening, quantifiers, shattering, sums

PASSES = [each for group in (opening, numbers, shattering, sums, quantifiers, folds, last) for each in group.PASSES]
