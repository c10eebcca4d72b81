"""Which way of confining code this machine has."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace

from pacproofs.errors import GraderFault, InputError
from pacproofs.grading.sandbox.packages import modules
from pacproofs.grading.sandbox.parent import Code, Sandbox
from pacproofs.grading.sandbox.reply import NotStarted
from pacproofs.grading.sandbox.runtime import STRICT, Native, Runtime
from pacproofs.grading.sandbox.wasm import set_up

# What may be imported if an assignment names no packages. An export and WebAssembly have these too.
ON_EVERY_ROUTE = ("IPython", "numpy")
PASS_TRUST = "pass --trust, to let it do all that you can"


def _try(runtime: Runtime) -> Runtime:
    """Run an empty file in the runtime, which raises GraderFault if it does not work here."""
    Sandbox(runtime).call(Code("empty.py", [""]), "", [])
    return runtime


def _is_offline() -> bool:
    """Whether there is no network to keep code from, as in PrairieLearn's containers."""
    import psutil

    return all(name == "lo" or not interface.isup for name, interface in psutil.net_if_stats().items())


def choose_runtime(*, trust: bool = False, on_platform: bool = False) -> Runtime:
    """Return the first way of confining code that works here.

    On a platform the files are root's alone, so running as another user can take the place of Landlock.
    """
    choices: list[tuple[str, ...]] = [STRICT] if sys.platform == "linux" else []
    if on_platform and os.geteuid() == 0:
        choices += [("user", "seccomp"), ("user", "namespace")]
        if _is_offline():
            choices.append(("user",))
    for methods in choices:
        try:
            return _try(Native(methods))
        except NotStarted:
            continue
        except GraderFault as fault:
            cure = "make room there, or set TMPDIR to another folder"
            raise InputError(str(fault), cure, code="unwritable") from None
    if trust:
        return Native(())
    try:
        return _try(set_up())
    except InputError as error:
        cause, cure = error.diagnostic.cause, f"{error.diagnostic.cure}. Or {PASS_TRUST}"
    except GraderFault as fault:
        cause, cure = str(fault), PASS_TRUST
    raise InputError(f"students' code cannot be confined here: {cause}", cure, code="no-confinement")


def with_packages(sandbox: Sandbox, packages: Sequence[str] | None) -> tuple[Sandbox, dict[str, str]]:
    """The sandbox with an assignment's packages, and why each that is lacking could not be provided."""
    if packages is None:
        return replace(sandbox, allowed=ON_EVERY_ROUTE), {}
    folders, lacking = [], {}
    for package in packages:
        try:
            folders += sandbox.runtime.provide(package)
        except InputError as error:
            lacking[package] = str(error)
    return replace(sandbox, libraries=tuple(folders), allowed=modules(packages, folders)), lacking
