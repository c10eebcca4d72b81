"""The share of false bounds that the search refutes, what each of its passes contributes, and how far it gets on a
class with no family of its own."""

import time
from collections import Counter
from itertools import product

from measure import report
from neighbours import STANDARD_RESULTS
from one_for_each_pass import FALSE_CLAIMS
from weakening import weakened_bounds

from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.evaluate.witness import make_witness, replay_witness
from pacproofs.engine.passes import profiling
from pacproofs.engine.search.effort import FULL
from pacproofs.engine.search.examine import examine
from pacproofs.engine.search.passes import PASSES, run_passes
from pacproofs.engine.search.shrink import SHRINK_PASSES
from pacproofs.engine.search.state import Search
from pacproofs.engine.statement import read_statement
from pacproofs.report import ClassWording, Wording

# Hypothesis's own worlds, and the passes that only follow up those.
SMALL_WORLDS = ("Hypothesis", "other numbers", "finer worlds", "climbing")
LARGE_WORLDS = ("large worlds",)  # of a general shape, whose sizes and masses Hypothesis draws
BETWEEN = "any(c(y) and y[i] <= x[i] for y in S) and any(c(y) and x[i] <= y[i] for y in S)"


def is_refuted(statement):
    witness = examine(statement).witness
    assert witness is None or replay_witness(statement, witness).status == Status.FAILS
    return witness is not None


def is_refuted_by_hypothesis(statement, passes=SMALL_WORLDS):
    search = Search(statement)
    search.families, search.has_closed_form = [], False
    run_passes(search, FULL, [each for each in PASSES if each.name in passes])
    case = search.evidence.counterexample
    assert case is None or replay_witness(statement, make_witness(search.judge, case)).status == Status.FAILS
    return case is not None


def power():
    labels, refuted, false_bounds = Counter(), Counter(), []
    with profiling() as profile:
        for weakened in weakened_bounds():
            label, was_refuted = weakened.label, is_refuted(weakened.statement)
            labels[label] += 1
            refuted[label] += was_refuted
            if label == "false":
                false_bounds.append(weakened)
            if (label, was_refuted) in (("true", True), ("false", False)):
                fate = "refuted" if was_refuted else "missed"
                print(f"{label}, and {fate}: {weakened.claim}, m >= {weakened.bound}", flush=True)
        for claim in FALSE_CLAIMS.values():
            assert claim.examined().witness
    shares = {label: f"{refuted[label]} of {count}" for label, count in labels.items()}
    report("false weakened bounds refuted", shares["false"], "all", refuted["false"] == labels["false"])
    report("true weakened bounds refuted", shares["true"], "none", refuted["true"] == 0)
    print(f"  open ones refuted: {shares['open']}")
    print_passes(profile)
    missed = [weakened for weakened in false_bounds if not is_refuted_by_hypothesis(weakened.statement)]
    print(f"  false ones refuted from Hypothesis's small worlds: {len(false_bounds) - len(missed)}")
    missed = [weakened for weakened in missed if not is_refuted_by_hypothesis(weakened.statement, LARGE_WORLDS)]
    alone = len(false_bounds) - len(missed)
    report("false ones refuted by Hypothesis alone", f"{alone} of {len(false_bounds)}", "290", alone >= 290)


def beyond_sample_bounds():
    tried, refuted = Counter(), Counter()
    for result in STANDARD_RESULTS:
        for spelling, constant in product(result.spellings, (result.true, *result.false)):
            is_false, was_refuted = result.is_broken_at(constant), is_refuted(result.statement(spelling, constant))
            tried[result.topic, is_false] += 1
            refuted[result.topic, is_false] += was_refuted
            if is_false != was_refuted:
                print(f"{'missed' if is_false else 'true, and refuted'}: {spelling}, at K = {constant}", flush=True)
    for (topic, is_false), count in tried.items():
        found, goal = refuted[topic, is_false], count if is_false else 0
        report(f"{topic}: {'false' if is_false else 'true'} ones refuted", f"{found} of {count}", goal, found == goal)


def print_passes(profile):
    """A pass is tried only if those before it found nothing, so a success is a claim that they missed."""
    print(f"  {'pass':<24}{'tries':>8}{'successes':>11}{'work':>14}{'seconds':>9}")
    for each in (*PASSES, *SHRINK_PASSES):
        tally = profile[each.name]
        row = f"  {each.name:<24}{tally.tries:>8,}{tally.successes:>11,}{tally.work:>14,}{tally.seconds:>9.1f}"
        print(row, flush=True)


def own_boxes(dimension, m, refutes):
    """Return the seconds of processor time that it takes to refute m, or None."""
    holds = " and ".join(f"a{i} <= x[{i}] <= b{i}" for i in range(dimension))
    parameters = [f"{end}{i}" for i in range(dimension) for end in "ab"]
    learner = f"all({BETWEEN} for i in range({dimension}))"
    model = read_class(ClassWording(id="own", dimension=dimension, parameters=parameters, holds=holds, learner=learner))
    wording = Wording(model="own", assume=[f"m >= {m}"], show="Pr(error(h) > 0.1) <= 0.05")
    statement, start = read_statement(wording, {"own": model}), time.process_time()
    return time.process_time() - start if refutes(statement) else None


def run():
    for name, dimension, target, best in (("intervals", 1, 41, 45), ("rectangles", 2, 53, 66)):
        for m, refutes in ((target, is_refuted), (best, is_refuted), (target, is_refuted_by_hypothesis)):
            seconds = own_boxes(dimension, m, refutes)
            work = f"a [[class]] of {name}, m = {m}"
            if refutes is is_refuted_by_hypothesis:
                work += ", Hypothesis alone"
            report(work, f"{seconds:.1f} s" if seconds else "not refuted", "20 s", bool(seconds) and seconds <= 20)
    power()
    beyond_sample_bounds()
