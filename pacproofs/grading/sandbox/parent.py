"""Giving the child a scratch folder, starting it, and watching it."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import IO, Any

from pacproofs.errors import GraderFault
from pacproofs.grading.intake.programs import importable
from pacproofs.grading.sandbox.inside.confine import NOBODY
from pacproofs.grading.sandbox.inside.errors import OUT_OF_TIME
from pacproofs.grading.sandbox.reply import Answer, Reply, read_reply
from pacproofs.grading.sandbox.runtime import Runtime
from pacproofs.support.files import PACKAGE, SPEC

if sys.platform != "emscripten":  # a browser only reads answers
    import psutil

INSIDE = {f"inside/{path.name}": path.read_bytes() for path in Path(__file__).with_name("inside").glob("*.*")}
# The package holds reference learners and the homework's solution.
OWN_FOLDERS = (PACKAGE, SPEC)
MOST_WRITTEN_BYTES, MOST_WRITTEN_FILES = 64 << 20, 1000
IMPORT_SECONDS = 20
POLL_SECONDS = 0.02
LEAST_FREE_BYTES = 1 << 20


@dataclass(frozen=True)
class Code:
    path: str  # of the file to run, among the files
    cells: Sequence[str]  # its text, whole or cell by cell
    files: Mapping[str, bytes] = field(default_factory=dict)
    in_ipython: bool = False
    seed: int = 0
    stand_ins: bool = False  # whether importing a library that is not here succeeds, until it is used


class Calls(tuple[Mapping[str, Any], ...]):
    """What a function is given. A question keeps its own, so they are written out once for the whole class."""

    @cached_property
    def text(self) -> bytes:
        return json.dumps(self, separators=(",", ":")).encode()


Job = tuple[Code, str, Calls]  # a function of the code


@dataclass(frozen=True)
class Sandbox:
    """It runs each call in a confined child process, within these limits."""

    runtime: Runtime
    hidden: tuple[Path, ...] = ()
    seconds: float = 5
    megabytes: int = 600
    libraries: tuple[Path, ...] = ()  # beyond the runtime's own
    allowed: tuple[str, ...] | None = None  # if not all, the libraries that may be imported
    scratch: Path | None = None  # where to make scratch folders
    begun: Sequence[tuple[Job, Future[Reply]]] = ()  # the jobs that `ahead` has started
    given_up: Event | None = None  # which is set once their replies are no longer wanted

    @contextmanager
    def ahead(self, jobs: Sequence[Job]) -> Iterator["Sandbox"]:
        """The sandbox, with these jobs already being run, one after another, while the caller does something else."""
        given_up = Event()
        with ThreadPoolExecutor(1) as thread:
            try:
                run = replace(self, given_up=given_up).call
                yield replace(self, begun=[(job, thread.submit(run, *job)) for job in jobs])
            finally:
                thread.shutdown(wait=False, cancel_futures=True)
                given_up.set()

    def call(self, code: Code, function: str, calls: Sequence[Mapping[str, Any]]) -> Reply:
        """Load the code in a new child, and call the function once for each of the calls."""
        for begun, reply in self.begun:
            if begun == (code, function, calls):
                return reply.result()
        seconds = self.seconds * self.runtime.slowness
        job = {
            **{name: value for name, value in vars(code).items() if name != "files"},
            "function": function,
            "hidden": [str(path.absolute()) for path in (*self.hidden, *OWN_FOLDERS)],
            "libraries": [*map(str, self.libraries)],
            "allowed": self.allowed,
            "megabytes": self.megabytes,
            "seconds": seconds,
            # For loading, for all the calls, for a last one, and for imports. It stops code that the clock cannot.
            "most_seconds": 3 * seconds + IMPORT_SECONDS,
        }
        # The student's files are where no import can find them until the child is confined.
        given = {f"files/work/{name}": content for name, content in code.files.items()}
        given |= {name: importable(content) for name, content in given.items() if name.lower().endswith(".py")}
        given["calls.json"] = (calls if isinstance(calls, Calls) else Calls(calls)).text
        try:
            with scratch_folder(self.scratch) as scratch, (scratch / "replies").open("w+b") as replies:
                ending = self._run(scratch, job, given, replies)
                if shutil.disk_usage(scratch).free < LEAST_FREE_BYTES:
                    raise GraderFault("the disk that holds temporary files is full")
                replies.seek(0)
                lines = replies.read(MOST_WRITTEN_BYTES).splitlines()
        except OSError as error:
            raise GraderFault(f"temporary files cannot be written: {error.strerror or error}") from None
        return read_reply(lines, calls, ending)

    def _run(self, scratch: Path, job: dict[str, Any], files: Mapping[str, bytes], replies: IO[bytes]) -> Answer:
        """Fill the scratch folder, start the child in it, and see that the child has ended before returning."""
        command, environment = self.runtime.prepare(scratch, job)
        for name in ("work", "home"):
            (scratch / "files" / name).mkdir(parents=True)
        for name, content in {**files, **INSIDE, "job.json": json.dumps(job).encode()}.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        paths = list(scratch.rglob("*"))
        if "user" in job.get("methods", ()):
            for path in (scratch, *paths):
                os.chown(path, NOBODY, NOBODY)
        room = MOST_WRITTEN_FILES + len(paths), MOST_WRITTEN_BYTES + sum(map(len, files.values()))
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": replies, "stderr": replies}
        with subprocess.Popen(command, cwd=scratch, env=environment, start_new_session=True, **streams) as child:
            try:
                return self._watch(child, job, scratch, room)
            finally:
                _stop(child)

    def _watch(
        self, child: subprocess.Popen[bytes], job: dict[str, Any], scratch: Path, room: tuple[int, int]
    ) -> Answer:
        """Wait until the child ends or passes a limit, and return what to tell the student if it did not finish.

        Waiting is counted in polls that find the child idle, and not by the clock, which runs on through a pause.
        """
        waited, busy_for = 0.0, 0.0
        patience = 2 * self.seconds + 2
        while not (self.given_up and self.given_up.is_set()):
            with suppress(subprocess.TimeoutExpired):
                status = child.wait(POLL_SECONDS)
                how = signal.strsignal(-status) if status < 0 else "it exited"
                return _stopped(f"Python itself stopped: {how}.")
            used, memory = _usage(child.pid)
            if used > busy_for + patience / 50:
                waited, busy_for = 0.0, used
            elif not _waits_for_the_machine(child.pid):
                waited += POLL_SECONDS
            if used > job["most_seconds"]:
                return Answer(error=OUT_OF_TIME, timed_out=True)
            if memory > (self.megabytes + self.runtime.own_megabytes) << 20:
                return _stopped("It was stopped for using too much memory.")
            if _overfills(scratch, *room):
                return _stopped("It was stopped for writing too much to files.")
            if waited > patience:
                return _stopped("It waited for something that never happened.")
        raise GraderFault("its answer is no longer wanted")


def _stopped(error: str) -> Answer:
    return Answer(error=error, doubt="it was stopped before it answered")


def _family(pid: int) -> list[Any]:
    """List the process and, on Windows, its children. There a virtual environment's python starts the real one."""
    process = psutil.Process(pid)
    return [process, *(process.children(recursive=True) if sys.platform == "win32" else ())]


def _usage(pid: int) -> tuple[float, int]:
    """Seconds of processor time, and bytes of memory."""
    try:
        family = _family(pid)
        times = [process.cpu_times() for process in family]
        return sum(time.user + time.system for time in times), sum(process.memory_info().rss for process in family)
    except psutil.Error:
        return 0, 0


def _waits_for_the_machine(pid: int) -> bool:
    """Whether it waits for a processor or a disk. Only Linux tells this from waiting for anything else."""
    try:
        status = psutil.Process(pid).status()
    except psutil.Error:
        return False
    return sys.platform == "linux" and status in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


def _stop(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError, psutil.Error):
        if sys.platform != "win32":
            os.killpg(child.pid, signal.SIGKILL)
        else:
            for process in _family(child.pid):
                process.kill()


def _overfills(folder: Path, files: int, size: int) -> bool:
    """Whether the folder holds more than so many files or bytes. It stops counting once that is clear."""
    waiting = [str(folder)]
    while waiting and min(files, size) >= 0:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    size -= entry.stat(follow_symlinks=False).st_size
                    files -= 1
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # anything may be in a folder that cannot be listed
    return min(files, size) < 0


@contextmanager
def scratch_folder(inside: Path | None = None) -> Iterator[Path]:
    made = TemporaryDirectory(prefix="pacproofs-", dir=inside, ignore_cleanup_errors=True)
    try:
        yield Path(made.name).resolve()
    finally:
        try:
            made.cleanup()
        except RecursionError:  # the code nested folders more deeply than Python can follow
            subprocess.run(["rm", "-rf", made.name], check=False)
