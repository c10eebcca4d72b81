import doctest
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor

import psutil
import pytest

from pacproofs.support import pool
from pacproofs.support.pool import Pool, count_workers

# A user's script: no main guard, and a task that never ends.
SCRIPT = """
import os, signal, sys, time
from pacproofs.support.pool import Pool
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell turns it off in the background
print("started", flush=True)
try:
    with Pool(2, os.getpid) as pool:
        futures = [pool.submit(lambda pid: (os.write(1, b"%d\\n" % pid), time.sleep(99))) for _ in range(2)]
        print("submitted", file=sys.stderr, flush=True)
        futures[0].result()
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.fixture
def script(write):
    command = [sys.executable, write(SCRIPT, "script.py")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, start_new_session=True) as running:
        assert running.stdout.readline() == "started\n"
        assert running.stderr.readline() == "submitted\n"
        yield running
        running.kill()


def is_gone(pid):
    for _ in range(400):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_its_example():
    assert doctest.testmod(pool) == (0, 1)


def test_a_worker_that_fills_its_caches_is_not_restarted():
    def grow(kept, megabytes):
        kept.append(b"x" * (megabytes << 20))
        time.sleep(1.1 * bool(megabytes))  # loky looks once a second
        return os.getpid()

    with Pool(1, list) as workers:
        assert len({workers.submit(grow, megabytes).result() for megabytes in (0, 350, 0)}) == 1


def test_a_process_that_may_start_no_other_works_alone():
    with multiprocessing.get_context("spawn").Pool(1) as users_own:
        assert (count_workers(3, 9), count_workers(3, 2), users_own.apply(count_workers, (3, 9))) == (3, 2, 1)


def test_a_worker_makes_its_state_once_and_ignores_an_interrupt():
    with Pool(1, list) as workers:
        workers.submit(list.append, 1).result()
        workers.submit(lambda state: os.kill(os.getpid(), signal.SIGINT)).result()
        assert workers.submit(list.copy).result() == [1]


def test_an_error_in_the_state_reaches_the_caller_and_a_death_breaks_the_pool():
    with Pool(1, lambda: 1 / 0) as workers, pytest.raises(ZeroDivisionError):
        workers.submit(str).result()
    with Pool(1, int) as workers, pytest.raises(BrokenExecutor):
        workers.submit(os._exit).result()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no groups of processes")
@pytest.mark.parametrize("once_busy", [False, True])
def test_ctrl_c_ends_the_workers_quietly_and_the_script_runs_once(script, once_busy):
    workers = [int(script.stdout.readline()) for _ in range(2 * once_busy)]
    os.killpg(script.pid, signal.SIGINT)
    assert script.communicate(timeout=60) == ("interrupted\n", "")
    assert all(map(is_gone, workers))


def test_workers_die_with_their_parent(script):
    workers = [int(script.stdout.readline()) for _ in range(2)]
    script.kill()
    assert all(map(is_gone, workers))


def test_the_other_commands_load_none_of_gradings_libraries():
    code = "import sys, pacproofs.cli.main, pacproofs.support.pool; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"loky", "IPython", "nbformat", "psutil", "deno", "pacproofs.grading"} & {*loaded}
