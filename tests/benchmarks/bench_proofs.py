"""The prover alone, on one core: every step of the theorems and their lemmas, and that the steps imply them."""

import time

from measure import report

from pacproofs.checks.runner import with_support
from pacproofs.checks.verdicts import derive_claim, derive_step
from pacproofs.claims.library import Library
from pacproofs.report import Result

THEOREMS = ["finite", "rectangles", "boxes", "conjunctions", "no-free-lunch", "decision-lists"]


def run():
    library = Library()
    claims = with_support([library.find(name) for name in THEOREMS])
    known = {claim: Result(id=claim.id, verdict="proved", reason="") for claim in claims}
    start = time.perf_counter()
    for claim in (claim for claim in claims if not claim.is_definition):
        steps = {step.id: Result(id=step.id, verdict="proved", reason="") for step in claim.steps}
        assert all(derive_step(claim, step, steps, known).answer.follows for step in claim.steps), claim.id
        assert derive_claim(claim, list(steps.values())).answer.follows, claim.id
    seconds, longest = time.perf_counter() - start, max(len(claim.steps) for claim in claims)
    report(
        "all the proofs",
        f"{seconds:.1f} s, at most {longest} steps",
        "5 s, under 30 steps",
        seconds <= 5 and longest < 30,
    )
