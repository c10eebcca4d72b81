"""Worker processes. They start afresh on every system, and never run the caller's script again."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Generic, Self, TypeVar

from pacproofs.support.garbage import collect_less

State = TypeVar("State")
Result = TypeVar("Result")

# loky takes a worker that grows by 300 MB to be leaking, and restarts it with a warning. Our caches hold about that.
WORKER_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}

_worker_state: Callable[[], Any]  # in a worker, this calls `make` the first time, and then returns the same result


def count_workers(jobs: int | None, tasks: int) -> int:
    """Choose how many workers to start: by default, one for each core. At 1, the caller does the work itself."""
    if jobs == 1 or tasks <= 1 or multiprocessing.current_process().daemon:  # which may start no process
        return 1
    import loky

    return min(jobs or int(loky.cpu_count()), tasks)


class Pool(Generic[State]):
    """Each worker calls `make()` once, and hands the result to every task that it runs.

    Workers ignore Ctrl-C, and end with the `with` block or with their parent. If one dies, every unfinished future
    raises `concurrent.futures.BrokenExecutor`.

    >>> with Pool(2, lambda: 10) as pool:
    ...     pool.submit(pow, 3).result()
    1000
    """

    def __init__(self, workers: int, make: Callable[[], State]) -> None:
        import loky
        from loky.backend import get_context

        context = get_context("loky")
        self._lifeline = context.Pipe(duplex=False)
        self._executor = loky.ProcessPoolExecutor(
            workers, context=context, initializer=_start, initargs=(self._lifeline[0], make), env=WORKER_ENVIRONMENT
        )

    def submit(self, task: Callable[..., Result], *args: Any) -> Future[Result]:
        """Run `task(state, *args)` in a worker."""
        with _blocking_interrupts():
            future: Future[Result] = self._executor.submit(_run, task, *args)
        return future

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.shutdown(kill_workers=True)
        for end in self._lifeline:
            end.close()


@contextmanager
def _blocking_interrupts() -> Iterator[None]:
    """Block Ctrl-C for a while. A worker that starts meanwhile inherits that, so none can reach it as it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker  # a browser has none

    resource_tracker.ensure_running()  # starting it would let Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(lifeline: Any, make: Callable[[], Any]) -> None:
    """Prepare a new worker. Its state is left to the first task, so that an error in `make` reaches the caller."""
    global _worker_state
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=[lifeline], daemon=True).start()
    collect_less()
    _worker_state = cache(make)


def _end_with_parent(lifeline: Any) -> None:
    """End this worker when the pipe closes, as it does however the parent ends. Nothing is ever sent on it."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _run(task: Callable[..., Result], *args: Any) -> Result:
    return task(_worker_state(), *args)
