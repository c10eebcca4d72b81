"""Putting a question to cvc5.

cvc5 has no limit on memory, and does not count all of its work. So it runs in a process of its own, which can be
limited and stopped. One such process serves all the questions, each with a new solver.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from pacproofs.core.kernel.solver import ARITHMETIC, NO_ARITHMETIC, Doubt, Method, Solver, require
from pacproofs.errors import CutShort

BACKSTOP_SECONDS = 20
MOST_MEGABYTES = 1000

# For each method: what `times` and `over` mean, and cvc5's options. It has no method that forgets the quantifiers,
# so there it tries them only at the terms that match them.
SETTINGS = {
    Method.GENERAL: (ARITHMETIC, {"enum-inst": "true"}),
    Method.MATCHING: (NO_ARITHMETIC, {"enum-inst": "true", "enum-inst-interleave": "true"}),
    Method.WITHOUT_QUANTIFIERS: (NO_ARITHMETIC, {"cegqi": "false"}),
    Method.REALS: (ARITHMETIC, {"nl-cov": "true", "nl-ext": "light"}),
}

_one_at_a_time = threading.Lock()


def refute(text: str, effort: int, methods: tuple[Method, ...]) -> Doubt | None:
    """Return None if one of the methods shows that the assertions in the text cannot all hold."""
    for method in methods:
        preamble, options = SETTINGS[method]
        answer = _answer(preamble + text, {**options, "rlimit-per": str(effort)}, reals_alone=method is Method.REALS)
        if answer == "unsat":
            return None
        if answer == "sat" and method is Method.GENERAL:
            return Doubt(hopeless=True)
    return Doubt(hopeless=False)


def _answer(text: str, options: dict[str, str], reals_alone: bool) -> str:
    """Return "unsat", "sat" or "unknown"."""
    with _one_at_a_time:
        process = _process_of(os.getpid())
        assert process.stdin is not None and process.stdout is not None
        backstop = threading.Timer(BACKSTOP_SECONDS, process.kill)
        answer = ""
        try:
            backstop.start()
            with suppress(OSError):
                print(json.dumps([text, options, reals_alone]), file=process.stdin, flush=True)
                answer = process.stdout.readline().strip()
        finally:
            backstop.cancel()
            if answer not in ("unsat", "sat", "unknown"):  # a late answer must never be taken for the next one
                _process_of.cache_clear()
                _stop(process)
                answer = ""
    if not answer:
        raise CutShort(f"cvc5 ran out of memory, or was stopped after {BACKSTOP_SECONDS} seconds on one question")
    return answer


@cache
def _process_of(parent: int) -> subprocess.Popen[str]:
    """Start the process that answers. A fork of this one has another id, and so starts its own."""
    require(Solver.CVC5)
    command = [sys.executable, "-P", str(Path(__file__).with_name("cvc5_process.py")), str(MOST_MEGABYTES)]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    atexit.register(_stop, process)
    return process


def _stop(process: subprocess.Popen[str]) -> None:
    process.kill()
    with suppress(OSError, ValueError):
        process.communicate()
