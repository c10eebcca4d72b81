"""Running a command again whenever one of its files is saved."""

import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from pacproofs.claims.library import spec_files

SECONDS_BETWEEN_LOOKS = 0.2


def watch(arguments: Sequence[str], paths: Sequence[Path]) -> None:
    """Each run is a new process, so that a model's modules are read afresh, and a save can cut a long run short."""
    while True:
        before = _stamps(paths)
        click.clear()
        with subprocess.Popen([sys.executable, "-m", "pacproofs", *arguments]) as run:
            try:
                while run.poll() is None and _is_unchanged(paths, before):
                    pass
            finally:
                run.kill()
        if _is_unchanged(paths, before):
            click.echo("Waiting for a save. Ctrl-C stops.", err=True)
        while _is_unchanged(paths, before):
            pass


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
