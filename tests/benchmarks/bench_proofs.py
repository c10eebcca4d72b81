"""The prover alone, on one core: every step of the theorems and their lemmas, and that the steps imply them."""

import time

from measure import report
from proving import LIBRARY, claim_follows, step_follows

from pacproofs.claims.runner import with_support

THEOREMS = ["finite", "rectangles", "boxes", "conjunctions", "no-free-lunch", "decision-lists"]


def run():
    claims = with_support([LIBRARY.find(name) for name in THEOREMS])
    start = time.perf_counter()
    for claim in (claim for claim in claims if not claim.is_definition):
        assert all(step_follows(claim, step) for step in claim.steps), claim.id
        assert claim_follows(claim), claim.id
    seconds, longest = time.perf_counter() - start, max(len(claim.steps) for claim in claims)
    report(
        "all the proofs",
        f"{seconds:.1f} s, at most {longest} steps",
        "5 s, under 30 steps",
        seconds <= 5 and longest < 30,
    )
