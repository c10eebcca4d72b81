"""The command `verify`, with an empty cache."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import tomlkit
from measure import BEFORE, compare, pacproofs, report, spread

from pacproofs.claims.library import Library

CORE = ["finite", "rectangles", "conjunctions", "decision-lists-size", "decision-lists", "no-free-lunch"]
LONG_PROOFS = ["cnf-is-richer", "colours-and-terms", "lookup-table", "rectangles"]
RUNS = 3
SECONDS_BETWEEN_SAVES = 1.5


def run():
    ours, theirs = cold(*CORE)
    processor = [cost.processor for cost in ours]
    report("verify, the six core claims, in processor time", spread(processor), "3 s", median(processor) <= 3)
    if BEFORE:
        compare("the same", processor, [cost.processor for cost in theirs], 2.5)

    ours, theirs = cold()
    seconds, memory = [cost.seconds for cost in ours], max(cost.megabytes for cost in ours)
    is_met = median(seconds) <= 10 and memory <= 500
    report("verify, the whole catalogue", f"{spread(seconds)}, {memory:.0f} MB", "10 s, 500 MB", is_met)
    if BEFORE:
        compare("the same", seconds, [cost.seconds for cost in theirs], 3)

    for option in ("--solver=cvc5", "--no-certificates"):
        cost = pacproofs("verify", "--jobs=2", "--no-cache", option)
        report(f"verify {option}, once", f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB", "none", True)
    with empty_cache():
        again = [pacproofs("verify", "--jobs=2").seconds for _ in range(6)][1:]
    report("verify, with every verdict saved", spread(again), "2 s", median(again) <= 2)
    watched()


@contextmanager
def empty_cache():
    with TemporaryDirectory() as folder, patch.dict(os.environ, PACPROOFS_CACHE=folder):
        yield Path(folder)


def cold(*claims):
    """The cost of each run, in this checkout and in the other by turns."""
    ours, theirs = [], []
    for _ in range(RUNS):
        for checkout, costs in [(None, ours), (BEFORE, theirs)] if BEFORE else [(None, ours)]:
            with empty_cache():
                costs.append(pacproofs("verify", "--jobs=2", *claims, cwd=checkout))
    return ours, theirs


def watched():
    """Each third step of a user's copy of a proof is reworded, and then made false. It has no certificates."""
    reworded, broken = [], []
    for name in LONG_PROOFS:
        claim = Library().find(name)
        as_steps = {"proof": None, "step": [step.table for step in claim.steps]}
        as_steps["let"] = claim.steps[0].statement.wording.let
        table = claim.table.model_copy(update=as_steps).model_dump(by_alias=True, exclude_defaults=True)
        with empty_cache() as folder, Watcher(folder / "own.toml", table) as watcher:
            for step in table["step"][::3]:
                show = step["show"]
                step["show"] = f"({show})"
                reworded.append(watcher.seconds_after_saving(table, "1 proved")[-1])
                step["show"] = f"not ({show})"
                broken.append(watcher.seconds_after_saving(table, f"step '{step['id']}' is false"))
                step["show"] = show
    witnesses, reports = zip(*broken, strict=True)
    report("verify --watch, from the save of a reworded step", spread(reworded), "0.5 s", median(reworded) <= 0.5)
    report("from the save of a false step to its witness", spread(witnesses), "0.5 s", median(witnesses) <= 0.5)
    report("and to the verdicts on all that uses it", spread(reports), "0.5 s", median(reports) <= 0.5)


class Watcher:
    def __init__(self, path, table):
        self.path = path
        self.save(table)
        command = [sys.executable, "-m", "pacproofs", "verify", "--watch", path]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.output()

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate()

    def save(self, table):
        self.path.write_text(tomlkit.dumps({"claim": [table]}), encoding="utf-8")

    def output(self):
        """Each line of one run, with the time at which it came."""
        lines = []
        for line in self.process.stdout:
            lines.append((line, time.perf_counter()))
            if line.startswith("Waiting for a save"):
                return lines
        sys.exit(f"it ended with {lines}")

    def seconds_after_saving(self, table, expected):
        """Until a line has the expected words, and until the run is over."""
        time.sleep(SECONDS_BETWEEN_SAVES)
        self.save(table)
        start = time.perf_counter()
        lines = self.output()
        return min(at for line, at in lines if expected in line) - start, lines[-1][1] - start
