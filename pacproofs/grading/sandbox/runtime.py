"""The Python that runs a student's code, and the one installed on this machine."""

import os
import site
import sys
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import Any, ClassVar, Protocol

from pacproofs.grading.sandbox.packages import install, is_installed

STRICT = ("landlock", "seccomp")
THREADS = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"), "1")
EVERYWHERE = {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}


class Runtime(Protocol):
    slowness: ClassVar[int]  # it gets this many times an assignment's seconds
    own_megabytes: ClassVar[int]

    def provide(self, package: str) -> list[Path]:
        """The folders to add for one of an assignment's packages. Raises InputError if it is not to be had."""

    def prepare(self, scratch: Path, job: dict[str, Any]) -> tuple[list[str], dict[str, str]]:
        """Add its own settings to the job, and return the command and the environment that run it."""


def inherited() -> dict[str, str]:
    """All that the child sees of the environment: what a system needs to start a program."""
    return {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}


def start_python(python: str = sys.executable) -> list[str]:
    return [python, "-s", "-B", "-m", "inside"]


@dataclass(frozen=True)
class Native:
    """This machine's own Python, confined by these methods. With none, nothing confines it."""

    methods: tuple[str, ...]
    python: str = sys.executable
    slowness: ClassVar[int] = 1
    own_megabytes: ClassVar[int] = 50

    def __str__(self) -> str:
        return f"by {' and '.join(self.methods)}"

    def provide(self, package: str) -> list[Path]:
        return [] if is_installed(package) else [install(package)]

    def prepare(self, scratch: Path, job: dict[str, Any]) -> tuple[list[str], dict[str, str]]:
        job.update(methods=self.methods, libraries=[*job["libraries"], *_libraries()])
        home = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(scratch / "files" / "home"))
        return start_python(self.python), {**inherited(), **EVERYWHERE, **THREADS, **home}


def _libraries() -> list[str]:
    """List where this Python finds installed code, but no folder that merely holds the user's own scripts."""
    usual = {os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()}
    return [
        os.path.abspath(entry)
        for entry in filter(None, sys.path)
        if entry in usual or entry.endswith(("lib-dynload", "DLLs")) or glob("*.dist-info", root_dir=entry)
    ]
