"""Keys for saved results, so that none outlives the engine that made it."""

import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from pacproofs.core.kernel.solver import Solver
from pacproofs.support.files import PACKAGE, PRELUDE, SPEC

# The layers above this one, which no verdict can depend on.
ABOVE = {"cli", "sphinxext", "render", "grading", "calculator"}


@cache
def engine_key() -> str:
    """It changes with the version of anything that a verdict depends on, and with our own source."""
    return _key([*sorted(PACKAGE.rglob("*.py")), *sorted(SPEC.glob("*.toml"))])


@cache
def checker_key() -> str:
    """The part of that which the verdict on a given claim depends on."""
    below = [path for path in PACKAGE.rglob("*.py") if path.relative_to(PACKAGE).parts[0] not in ABOVE]
    return _key([*sorted(below), PRELUDE])


@cache
def solver_key(solver: Solver) -> str:
    return version("z3-solver" if solver is Solver.Z3 else "cvc5")


def _key(paths: Iterable[Path]) -> str:
    digest = sha256(" ".join(map(version, ("pacproofs", "z3-solver", "hypothesis", "mpmath", "numpy"))).encode())
    digest.update(sys.version.encode())
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()
