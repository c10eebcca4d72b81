"""Running a command again whenever one of its files is saved."""

import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from pacproofs.claims.library import spec_files
from pacproofs.support.files import PRELUDE

SECONDS_BETWEEN_LOOKS = 0.03
# Ctrl-C is left to the watcher, which ends its runs.
STAND_BY = """
import signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
from pacproofs.cli.standby import stand_by
stand_by()
"""


def watch(arguments: Sequence[str], paths: Sequence[Path]) -> None:
    """Each run is a new process, so that a model's modules are read afresh, and a save can cut a long run short.

    It is started before the save, so that it has loaded the checker by then.
    """
    checked = None  # the files as the last run found them
    while True:
        prelude = _stamps([PRELUDE])
        with subprocess.Popen([sys.executable, "-c", STAND_BY, *arguments], stdin=subprocess.PIPE, bufsize=0) as run:
            try:
                while checked is not None and _is_unchanged(paths, checked):
                    pass
                if _stamps([PRELUDE]) == prelude:  # which the process has read already
                    checked = _stamps(paths)
                    _start(run)
                    while run.poll() is None and _is_unchanged(paths, checked):
                        pass
            finally:
                run.kill()
        if _stamps(paths) == checked:
            click.echo("Waiting for a save. Ctrl-C stops.", err=True)


def _start(run: "subprocess.Popen[bytes]") -> None:
    assert run.stdin is not None
    click.clear()
    with suppress(BrokenPipeError):  # it has ended, and has said why
        run.stdin.write(b"\n")


def _is_unchanged(paths: Sequence[Path], before: dict[Path, tuple[int, int]]) -> bool:
    """Wait a moment, and look again."""
    time.sleep(SECONDS_BETWEEN_LOOKS)
    return _stamps(paths) == before


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int]]:
    """The time and the size of each file. A folder stands for its spec files, and a module for those beside it too."""
    stamps: dict[Path, tuple[int, int]] = {}
    for path in paths:
        modules = path.parent.glob("*.py") if path.suffix == ".py" else ()
        for file in (path, *spec_files(path), *modules):
            with suppress(OSError):  # an editor may remove a file while it saves it
                if not file.is_dir():
                    status = file.stat()
                    stamps[file] = status.st_mtime_ns, status.st_size
    return stamps
