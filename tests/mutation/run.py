"""Show that the checks bite: each mutant of a built-in claim must lose its verdict, or be explained.

A survivor is explained if it is proved again and the whole search finds nothing against it, if the original implies it,
or if survivors.toml says why it is still true. Anything else means a weak check, and the exit status is 1.
"""

import argparse
import multiprocessing
import random
import sys
import time
import tomllib
from collections import Counter
from pathlib import Path

from fates import LIBRARY, fate
from mutants import learner_mutants, prose_mutants, spec_mutants

from pacproofs.claims.runner import check_claims

LISTED = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text(encoding="utf-8"))["survivors"]
REASONS = {name: group["reason"] for group in LISTED for name in group["mutants"]}


def label(claim):
    return f"{claim.key} for {claim.table.model}" if claim.is_definition else claim.id


def timed_fate(index):
    start = time.process_time()
    return fate(*MUTANTS[index]), time.process_time() - start


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("claims", nargs="*", help="ids, or spec files without .toml; by default, all")
parser.add_argument("--sample", type=int, help="try only this many mutants, chosen with a fixed seed")
parser.add_argument("--jobs", type=int, help="processes; by default, one for each core")
parser.add_argument("--verbose", action="store_true", help="print the fate of each")
arguments = parser.parse_args()

every = [*LIBRARY.built_in(), *LIBRARY.definitions(LIBRARY.files, in_full=True)]
chosen = [claim for claim in every if not arguments.claims or {claim.id, claim.topic} & {*arguments.claims}]
MUTANTS = [
    (claim, mutant)
    for claim in chosen
    if claim.table.show and not claim.table.is_erratum
    for mutant in [
        *spec_mutants(claim.table, label(claim)),
        *prose_mutants(claim, label(claim)),
        *(learner_mutants(claim.table, label(claim)) if claim.statement.is_about_learner else ()),
    ]
]
stale = set() if arguments.claims else REASONS.keys() - {mutant.name for _, mutant in MUTANTS}
if arguments.sample:
    print(f"{arguments.sample} of {len(MUTANTS)} mutants")
    MUTANTS = [MUTANTS[i] for i in sorted(random.Random(0).sample(range(len(MUTANTS)), arguments.sample))]
check_claims(LIBRARY, [claim for claim, _ in MUTANTS], jobs=arguments.jobs)  # which fills the cache

fates, kinds = Counter(), Counter()
with multiprocessing.get_context("fork").Pool(arguments.jobs) as pool:
    results = pool.imap(timed_fate, range(len(MUTANTS)), chunksize=1 + len(MUTANTS) // 200)
    for (_, mutant), (found, seconds) in zip(MUTANTS, results, strict=True):
        if found == "survived":
            found = "listed" if mutant.name in REASONS else "UNEXPLAINED"
        elif mutant.name in REASONS:
            stale.add(mutant.name)
        if found.isupper() or arguments.verbose:
            print(f"{found} ({seconds:.1f} s) {mutant.name}", flush=True)
        fates[found] += 1
        kinds[mutant.kind] += 1

for name in sorted(stale):
    print(f"STALE in survivors.toml: {name}")
print(f"{len(MUTANTS)} mutants: {dict(kinds)}\nfates: {dict(fates.most_common())}")
sys.exit(any(map(str.isupper, fates)) or bool(stale))
