"""The share of false bounds that the search refutes, and how far it gets on a class with no family of its own."""

import time
from collections import Counter
from dataclasses import replace

from measure import report
from weakening import weakened_bounds

from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.search import stages
from pacproofs.engine.search.evidence import Evidence
from pacproofs.engine.search.examine import examine
from pacproofs.engine.search.hunt import Search
from pacproofs.engine.search.witness import make_witness, replay_witness
from pacproofs.engine.statement import read_statement
from pacproofs.report import ClassWording, Wording

HYPOTHESIS_ALONE = replace(stages.THOROUGH, known=False)
BETWEEN = "any(c(y) and y[i] <= x[i] for y in S) and any(c(y) and x[i] <= y[i] for y in S)"


def refuting_stage(statement, effort):
    search = Search(Judge(statement), Evidence())
    if not effort.known:
        search.families, search.has_closed_form = [], False
    stages.run(search, effort)
    if case := search.evidence.counterexample:
        assert replay_witness(statement, make_witness(search.judge, case)).status == Status.FAILS
        return search.evidence.stage
    return None


def power():
    labels, refuted, first, alone = Counter(), Counter(), Counter(), 0
    for weakened in weakened_bounds():
        label, stage = weakened.label, refuting_stage(weakened.statement, stages.THOROUGH)
        labels[label] += 1
        refuted[label] += bool(stage)
        if label == "false":
            first[stage] += 1
            alone += bool(refuting_stage(weakened.statement, HYPOTHESIS_ALONE))
        if label == ("true" if stage else "false"):
            print(
                f"{label}, and {'refuted' if stage else 'missed'}: {weakened.claim}, m >= {weakened.bound}", flush=True
            )
    shares = {label: f"{refuted[label]} of {count}" for label, count in labels.items()}
    report("false weakened bounds refuted", shares["false"], "all", refuted["false"] == labels["false"])
    report("true weakened bounds refuted", shares["true"], "none", refuted["true"] == 0)
    print(f"  open ones refuted: {shares['open']}; the false ones were found first by {dict(first)}")
    print(f"  false ones refuted from Hypothesis's worlds alone: {alone} of {labels['false']}")


def own_boxes(dimension, m, effort):
    """The seconds of processor time to refute m, or None."""
    holds = " and ".join(f"a{i} <= x[{i}] <= b{i}" for i in range(dimension))
    parameters = [f"{end}{i}" for i in range(dimension) for end in "ab"]
    learner = f"all({BETWEEN} for i in range({dimension}))"
    model = read_class(ClassWording(id="own", dimension=dimension, parameters=parameters, holds=holds, learner=learner))
    wording = Wording(model="own", assume=[f"m >= {m}"], show="Pr(error(h) > 0.1) <= 0.05")
    statement, start = read_statement(wording, {"own": model}), time.process_time()
    found = examine("own", statement).witness if effort.known else refuting_stage(statement, effort)
    return time.process_time() - start if found else None


def run():
    for name, dimension, target, best in (("intervals", 1, 41, 45), ("rectangles", 2, 53, 66)):
        for m, effort in ((target, stages.THOROUGH), (best, stages.THOROUGH), (target, HYPOTHESIS_ALONE)):
            seconds = own_boxes(dimension, m, effort)
            work = f"a [[class]] of {name}, m = {m}{', Hypothesis alone' * (not effort.known)}"
            report(work, f"{seconds:.1f} s" if seconds else "not refuted", "20 s", bool(seconds) and seconds <= 20)
    power()
