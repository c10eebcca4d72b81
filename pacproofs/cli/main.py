"""The `pacproofs` command."""

import errno
import io
import sys
from typing import Any

import click

from pacproofs.cli.assignment import assignment
from pacproofs.cli.calculate import bound, probability, vc
from pacproofs.cli.certify import certify
from pacproofs.cli.grade import grade
from pacproofs.cli.look_up import find, show
from pacproofs.cli.terminal import excerpt, printable
from pacproofs.cli.verify import replay, verify
from pacproofs.errors import CutShort, InputError, PacproofsError
from pacproofs.support.garbage import collect_less
from pacproofs.support.interrupts import insistent


class _Commands(click.Group):
    """Runs a command, and turns each kind of error into a message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            with insistent():
                try:
                    return super().invoke(ctx)
                finally:
                    sys.stdout.flush()
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            cure = "free some space" if is_full else "check the path, and that nothing has it open"
            click.echo(printable(f"Error: {error.filename or 'writing failed'}: {error.strerror}; {cure}"), err=True)
            if not error.filename:
                sys.stdout = io.StringIO()  # or Python would try again at exit
            raise SystemExit(2) from None
        except CutShort as error:
            click.echo(printable(f"Undecided: {error}; run it again, or ask something smaller"), err=True)
            raise SystemExit(1) from None
        except InputError as error:
            click.echo(printable("\n".join([f"Error: {error}", *excerpt(error.diagnostic.place)])), err=True)
            raise SystemExit(2) from None
        except PacproofsError as error:
            click.echo(printable(f"Internal error: {error}"), err=True)
            raise SystemExit(3) from None


@click.group(
    cls=_Commands,
    commands=[verify, show, find, certify, replay, bound, probability, vc, assignment, grade],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="pacproofs")
def main() -> None:
    """The theorems of PAC learning as executable claims.

    Exit status: 0 when all is as expected, 1 when not, 2 for bad input, 3 for an internal error.
    """
    collect_less()
