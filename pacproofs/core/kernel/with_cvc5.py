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
from typing import NamedTuple

from pacproofs.core.kernel.solver import ARITHMETIC, NO_ARITHMETIC, Doubt, Method, Solver, has_products, require
from pacproofs.errors import CutShort

BACKSTOP_SECONDS = 60
MOST_SECONDS = 6  # of processor time
MOST_MEGABYTES = 1000


class Attempt(NamedTuple):
    options: dict[str, str]
    forgets_arithmetic: bool = False  # what *, / and `integer` mean
    reals_alone: bool = False
    least_effort: int = 0  # one that may run until the clock stops it waits until all else has failed


ANY_TERM = {"enum-inst": "true"}  # a quantifier is also tried at terms that do not match it
EAGERLY = {"enum-inst": "true", "enum-inst-interleave": "true", "inst-when": "full", "cegqi": "false"}
SHALLOW = {"inst-max-level": "2"}  # the terms that its own instances bring up are followed only so far
AS_WRITTEN = {"simplification": "none", "miniscope-quant": "off", "prenex-quant": "none"}
POLYNOMIALS = {"nl-cov": "true", "nl-cov-force": "true", "nl-ext": "light"}  # its decision procedure for them

# What cvc5 has nearest to each method.
ATTEMPTS = {
    Method.GENERAL: [Attempt(ANY_TERM), Attempt(ANY_TERM | SHALLOW)],
    Method.MATCHING: [Attempt(ANY_TERM, forgets_arithmetic=True), Attempt(EAGERLY | AS_WRITTEN)],
    Method.WITHOUT_QUANTIFIERS: [Attempt({"cegqi": "false", "inst-when": "full"}, forgets_arithmetic=True)],
    Method.REALS: [Attempt(POLYNOMIALS, reals_alone=True), Attempt(POLYNOMIALS, least_effort=100_000)],
}

_one_at_a_time = threading.Lock()


def refute(text: str, effort: int, methods: tuple[Method, ...]) -> Doubt | None:
    """Return None if one of the methods shows that the assertions in the text cannot all hold."""
    for method in methods:
        for attempt in ATTEMPTS[method]:
            if effort < attempt.least_effort or (method is Method.REALS and not has_products(text)):
                continue
            options = {**attempt.options, "rlimit-per": str(effort)}
            answer = _answer(_with_preamble(text, attempt), options, attempt.reals_alone)
            if answer == "unsat":
                return None
            if answer == "sat" and method is Method.GENERAL:
                return Doubt(hopeless=True)
    return Doubt(hopeless=False)


def _with_preamble(text: str, attempt: Attempt) -> str:
    if attempt.forgets_arithmetic:
        return NO_ARITHMETIC + "(declare-fun whole (Real) Bool)" + text.replace("(is_int ", "(whole ")
    return ARITHMETIC + text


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
        raise CutShort("cvc5 ran out of time or of memory on one question")
    return answer


@cache
def _process_of(parent: int) -> subprocess.Popen[str]:
    """Start the process that answers. A fork of this one has another id, and so starts its own."""
    require(Solver.CVC5)
    command = [
        sys.executable,
        "-P",
        str(Path(__file__).with_name("cvc5_process.py")),
        str(MOST_MEGABYTES),
        str(MOST_SECONDS),
    ]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    atexit.register(_stop, process)
    return process


def _stop(process: subprocess.Popen[str]) -> None:
    process.kill()
    with suppress(OSError, ValueError):
        process.communicate()
