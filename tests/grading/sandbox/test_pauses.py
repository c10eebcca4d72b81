"""A pause or load changes no mark. Each test pauses only processes that it started."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from submissions import SOLUTION

from pacproofs.grading.sandbox import parent
from pacproofs.grading.sandbox.inside import errors
from pacproofs.grading.sandbox.inside.clock import OutOfTime
from pacproofs.grading.sandbox.runtime import STRICT, Native

CALL = {"points": [], "labels": [], "sizes": [], "queries": [[0]]}
# It says when it has started, and then computes until it is told to go on.
WORKS_UNTIL_TOLD = """
import os, time
def f(*args):
    start = time.monotonic(), time.perf_counter()
    open("started", "w").close()
    while not os.path.exists("go"):
        pass
    return lambda x: time.monotonic() - start[0] < 3 and time.perf_counter() - start[1] < 3
"""
GRADER = f"""
import sys
from pathlib import Path
from pacproofs.grading.sandbox.parent import Code, Sandbox
from pacproofs.grading.sandbox.runtime import STRICT, Native
sandbox = Sandbox(Native(STRICT), seconds=1, scratch=Path(sys.argv[1]))
print(sandbox.call(Code("a.py", [{WORKS_UNTIL_TOLD!r}]), "f", [{CALL!r}]).answers)
"""


@pytest.mark.slow
def test_a_pause_longer_than_the_sandboxs_patience_is_seen_by_neither_side(tmp_path):
    with subprocess.Popen([sys.executable, "-c", GRADER, tmp_path], stdout=subprocess.PIPE, text=True) as grader:
        while not (started := list(tmp_path.glob("*/files/work/started"))):
            assert grader.poll() is None
            time.sleep(0.005)
        [child] = psutil.Process(grader.pid).children()
        for pid in (grader.pid, child.pid):
            os.kill(pid, signal.SIGSTOP)
        time.sleep(5)
        started[0].with_name("go").touch()
        grader.send_signal(signal.SIGCONT)
        time.sleep(0.2)
        child.resume()
        assert grader.stdout.read() == "[Answer(labels=[1], error='', doubt='', raised='', timed_out=False)]\n"


def test_code_that_gets_hardly_any_processor_is_waited_for(monkeypatch):
    monkeypatch.setattr(parent, "_usage", lambda pid: (0, 0))
    monkeypatch.setattr(parent, "POLL_SECONDS", 1)  # so that three idle polls would use up its patience
    monkeypatch.setattr(subprocess.Popen, "wait", _briefly(subprocess.Popen.wait))
    code = parent.Code("a.py", ["sum(range(10**7))\ndef f(*args):\n    return lambda x: 1"])
    [answer] = parent.Sandbox(Native(STRICT), seconds=3).call(code, "f", [CALL]).answers
    assert (answer.labels, answer.error) == ([1], "")


@pytest.mark.parametrize(
    ("body", "raised", "timed_out", "unlisted"),
    [
        ("return lambda x: 1", "", False, False),
        ("raise ValueError('It ran out of time.\\nKeyError: 1')", "ValueError", False, False),
        ("return 'time'", "", False, False),
        ("while True: pass", "", True, False),
        ("import mpmath", "ModuleNotFoundError", False, True),
    ],
)
def test_how_a_call_ended_does_not_depend_on_the_words_of_its_error(body, raised, timed_out, unlisted):
    code = parent.Code("a.py", [f"def f(*args):\n    {body}"])
    reply = parent.Sandbox(Native(STRICT), seconds=0.3, allowed=()).call(code, "f", [CALL])
    [answer] = reply.answers
    assert (answer.raised, answer.timed_out, reply.unlisted) == (raised, timed_out, unlisted)


def _briefly(wait):
    return lambda self, timeout=None: wait(self, timeout and 0.001)


def test_a_failure_of_code_that_was_held_up_beside_the_real_clock_goes_to_review(mark):
    wrong = SOLUTION.replace("low <= value <= high", "low < value < high")
    held_up = "import select\nselect.select([], [], [], 0.7)\n"
    assert mark("rectangle", {"solution.py": f"import datetime\n{held_up}{SOLUTION}"}).status == "passed"
    found = mark("rectangle", {"solution.py": f"import datetime\n{held_up}{wrong}"})
    assert (found.status, "held up" in found.feedback) == ("review", True)


def test_running_out_of_time_is_described_wherever_the_clock_rings(monkeypatch):
    frame = sys._getframe()
    monkeypatch.setattr(errors.traceback, "walk_tb", lambda _: [(frame, None)])
    said = errors.describe(OutOfTime(), os.path.dirname(frame.f_code.co_filename))
    assert said.endswith(f"wherever_the_clock_rings(monkeypatch):\n{errors.OUT_OF_TIME}")
