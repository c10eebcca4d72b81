"""The process that runs one function of a student's. It gets inputs and reports labels, both as JSON.

It holds no key and decides no mark, so the student's code gains nothing by tampering with it.
"""

import ast
import builtins
import io
import json
import linecache
import os
import random
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from types import FrameType, ModuleType
from typing import Any, NoReturn

MOST_OUTPUT = 1000
MOST_FILE_BYTES = 16 << 20
LOOSE_SECONDS = 1.0  # for all the statements at the top of a file that are not imports or definitions
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class OutOfTime(BaseException):
    pass


class NotAnAnswer(Exception):
    pass


class Output(io.StringIO):
    """Keeps the start of what is printed, and makes the rest cost nothing."""

    encoding = "utf-8"
    buffer = open(os.devnull, "wb")  # noqa: SIM115

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_OUTPUT - self.tell())])
        return len(text)

    def print(self, *args: Any, plain: Callable[..., None] = print, **options: Any) -> None:
        if self.tell() < MOST_OUTPUT or options.get("file") not in (None, self):
            plain(*args, **options)

    def close(self) -> None:
        pass


def allow(seconds: float) -> None:
    """Processor time, so that a busy machine changes nothing. It fires again in case the student catches it."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds, 0.2 if seconds else 0)


def out_of_time(number: int, frame: FrameType | None) -> None:
    raise OutOfTime


def leave(status: object = None) -> NoReturn:
    raise SystemExit(status)


def describe(error: BaseException, names: set[str]) -> str:
    """The real error, with the student's own lines and no others."""
    allow(0)
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in names or os.path.dirname(frame.f_code.co_filename) == sys.path[0]
    ]
    error.__traceback__ = None  # which frees the memory that it holds
    causes = {
        OutOfTime: "It ran out of time. Is there a loop that never ends?",
        MemoryError: "MemoryError: it ran out of memory.",
        SystemExit: "SystemExit: it tried to end the program.",
        EOFError: "EOFError: it called input(), but there is no one to type an answer.",
        NotAnAnswer: str(error)[:300] if isinstance(error, NotAnAnswer) else "",
    }
    lines = [
        f"{os.path.basename(name)}, line {line}: {linecache.getline(name, line).strip()[:150]}"
        for name, line in dict.fromkeys(frames)
    ]
    return "\n".join([*lines[-3:], causes.get(type(error)) or traceback.format_exception_only(error)[-1].strip()[:500]])


def load(sources: list[list[str]], seconds: float) -> tuple[dict[str, Any], list[str]]:
    """Run the file one statement at a time, so that a stray one at the top costs nothing."""
    module = sys.modules["solution"] = ModuleType("solution")
    module.__file__ = os.path.join(sys.path[0], "solution.py")
    notes, loose, flags = [], LOOSE_SECONDS, 0
    for name, text in sources:
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        for statement in ast.parse(text, name).body:
            start = time.process_time()
            try:
                allow(seconds if isinstance(statement, DEFINITIONS) else max(loose, 0.02))
                code = compile(ast.Module([statement], []), name, "exec", flags, dont_inherit=True)
                flags |= code.co_flags & import_module("__future__").annotations.compiler_flag
                exec(code, vars(module))
                allow(0)
            except BaseException as error:
                notes.append(describe(error, {name for name, _ in sources}))
            loose -= 0 if isinstance(statement, DEFINITIONS) else time.process_time() - start
    return vars(module), notes[:3]


def point(coordinates: list[Any]) -> tuple[Any, ...]:
    return tuple(Fraction(value) if isinstance(value, str) else value for value in coordinates)


def label(value: Any, x: tuple[Any, ...]) -> int:
    with suppress(Exception):
        if value in (0, 1):
            return int(bool(value))
    raise NotAnAnswer(f"For the point {x} it gave {repr(value)[:80]}. A label is 0 or 1.")


def tabled_learner(rows: list[Any], domain: list[tuple[Any, ...]]) -> Callable[..., Any]:
    table = {(tuple(map(point, points)), tuple(labels)): answers for points, labels, answers in rows}

    def learner(points: Any, labels: Any) -> Callable[[Any], int]:
        key = (tuple(map(tuple, points)), tuple(map(int, labels)))
        if key not in table:
            raise ValueError("the learner takes at most m points of the domain, with a label 0 or 1 for each")
        answers = dict(zip(domain, table[key], strict=True))
        return lambda x: int(answers[tuple(x)])

    return learner


def answer(function: Callable[..., Any], call: dict[str, Any]) -> list[int]:
    queries = [point(x) for x in call["queries"]]
    if "learner" in call:
        result = function(tabled_learner(call["learner"], queries), list(queries), call["m"])
        if isinstance(result, list | tuple) and len(result) == len(queries):
            result = dict(zip(queries, result, strict=True))
        result = result.__getitem__ if isinstance(result, dict) else result
    else:
        result = function([point(x) for x in call["points"]], list(call["labels"]), *call["sizes"])
    if not callable(result):
        raise NotAnAnswer(f"It returned {repr(result)[:80]}. It must return a function from a point to a label.")
    return [label(result(x), x) for x in queries]


def limit_resources(job: dict[str, Any]) -> None:
    if sys.platform == "win32":
        return
    import resource

    signal.signal(signal.SIGPROF, out_of_time)
    limits = {
        resource.RLIMIT_CPU: int(2 * job["seconds"] + LOOSE_SECONDS + 1),  # for code that the timer cannot stop
        resource.RLIMIT_FSIZE: MOST_FILE_BYTES,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_CORE: 0,
        # With no filter on system calls, this is what stops new processes.
        **({resource.RLIMIT_NPROC: 0} if job["methods"] == ["user"] else {}),
        **({resource.RLIMIT_AS: job["megabytes"] << 20} if sys.platform == "linux" else {}),
    }
    for kind, limit in limits.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit if hard == resource.RLIM_INFINITY else min(limit, hard),) * 2)


def main() -> None:
    job, channel, encode, finish = json.load(sys.stdin), os.fdopen(os.dup(1), "w"), json.dumps, os._exit

    def send(**message: Any) -> None:
        channel.write(encode(message) + "\n")
        channel.flush()

    limit_resources(job)
    import_module("confine").confine(job["methods"], job["hidden"])
    send(confined=True)
    sys.path[0] = os.getcwd()
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    sys.stdin = io.StringIO()
    sys.stdout = sys.stderr = output = Output()
    vars(builtins).update(print=output.print)
    vars(os).update(_exit=leave)
    vars(time).update(sleep=lambda seconds: None)
    random.seed(0)
    names, notes = load(job["sources"], job["seconds"])
    send(notes=notes)
    function, left, errors = names.get(job["function"]), job["seconds"], 0
    if "numpy" in sys.modules:
        with suppress(Exception):
            import_module("numpy.random").seed(0)
    for call in job["calls"] if callable(function) else ():
        start = time.process_time()
        try:
            allow(max(left, 0.01))
            labels = answer(names[job["function"]], call)
            allow(0)
            send(labels=labels)
        except BaseException as error:
            send(error=describe(error, {name for name, _ in job["sources"]}))
            errors += 1
            if isinstance(error, OutOfTime | MemoryError) or errors > 30:
                break
        left -= time.process_time() - start
    send(missing=not callable(function), output=output.getvalue())
    finish(0)  # without waiting for the student's threads


if __name__ == "__main__":
    main()
