from measure import pacproofs, report

CORE = ["finite", "rectangles", "conjunctions", "decision-lists-size", "decision-lists", "no-free-lunch"]


def run():
    seconds, memory = pacproofs("verify", "--jobs=2")
    report(
        "verify, the whole catalogue",
        f"{seconds:.1f} s, {memory:.0f} MB",
        "60 s, 1 GB",
        seconds <= 60 and memory <= 1000,
    )
    seconds, memory = pacproofs("verify", "--jobs=2", *CORE)
    report(
        "verify, the six core claims",
        f"{seconds:.1f} s, {memory:.0f} MB",
        "20 s, 500 MB",
        seconds <= 20 and memory <= 500,
    )
