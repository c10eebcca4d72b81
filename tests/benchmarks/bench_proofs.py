"""The prover alone, on one core: every step of the catalogue, and what each of its passes costs and achieves."""

import time

from measure import report
from proving import LIBRARY, claim_follows, step_follows

from pacproofs.claims.runner import with_support
from pacproofs.engine.passes import profiling
from pacproofs.engine.tactics.instances import TIERS
from pacproofs.engine.tactics.passes import PASSES

THEOREMS = ["finite", "rectangles", "boxes", "conjunctions", "no-free-lunch", "decision-lists"]


def seconds_to_prove(claims):
    start = time.process_time()
    for claim in claims:
        if not claim.is_definition:
            assert all(step_follows(claim, step) for step in claim.steps), claim.id
            assert claim_follows(claim), claim.id
    return time.process_time() - start


def print_passes(profile):
    """A pass that runs inside another is counted in both. The work is in millions of Z3's units."""
    print(f"{'pass':<28}{'tries':>7}{'successes':>11}{'work':>8}{'seconds':>9}")
    for each in [*PASSES, *(source for _, source in TIERS)]:
        tally = profile[each.name]
        counts = f"{tally.tries:>7}{tally.successes:>11}{tally.work / 1e6:>8.1f}{tally.seconds:>9.2f}"
        print(f"{each.name:<28}{counts}  {each.helps}")


def run():
    core = with_support([LIBRARY.find(name) for name in THEOREMS])
    rest = [claim for claim in LIBRARY.built_in() if claim not in core and claim.table.expect == "proved"]
    with profiling() as profile:
        seconds = seconds_to_prove(core)
        seconds_in_all = seconds + seconds_to_prove(rest)
    longest = max(len(claim.steps) for claim in core)
    figure = f"{seconds:.1f} s, at most {longest} steps"
    report("the proofs of the six theorems", figure, "5 s, under 30 steps", seconds <= 5 and longest < 30)
    report("every proof in the catalogue", f"{seconds_in_all:.1f} s", "45 s", seconds_in_all <= 45)
    print_passes(profile)
