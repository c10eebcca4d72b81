"""The next run of a watched command. It loads all that no save can change, and then waits to be told to start."""

import logging
import sys
from importlib import import_module

import click

from pacproofs.claims.check import FALSE_STEPS
from pacproofs.claims.fingerprint import checker_key
from pacproofs.cli.main import main
from pacproofs.cli.terminal import printable
from pacproofs.support.garbage import collecting_less

MODULES = ("claims.runner", "claims.attempts", "cli.printing", "core.kernel.with_z3")


class _Echo(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(printable(record.getMessage()) + "\n", err=True)


def stand_by() -> None:
    """A line on standard input starts it. If the watcher has gone, there is none."""
    with collecting_less():
        for name in MODULES:
            import_module(f"pacproofs.{name}")
    checker_key()
    FALSE_STEPS.addHandler(_Echo())
    if sys.stdin.readline():
        main(prog_name="pacproofs")
