"""The next run of a watched command. It loads all that no save can change, and then waits to be told to start."""

import sys
from importlib import import_module

from pacproofs.claims.fingerprint import checker_key
from pacproofs.cli.main import main
from pacproofs.support.garbage import collecting_less

MODULES = ("claims.check", "claims.runner", "claims.attempts", "cli.printing", "core.kernel.with_z3")


def stand_by() -> None:
    """A line on standard input starts it. If the watcher has gone, there is none."""
    with collecting_less():
        for name in MODULES:
            import_module(f"pacproofs.{name}")
    checker_key()
    if sys.stdin.readline():
        main(prog_name="pacproofs")
