"""A key for saved results, so that none outlives the engine that made it."""

from functools import cache
from hashlib import sha256
from importlib import resources
from importlib.metadata import version
from pathlib import Path


@cache
def engine_key() -> str:
    """It changes with the version of anything that a verdict depends on, and with our own source."""
    digest = sha256(" ".join(map(version, ("pacproofs", "z3-solver", "hypothesis", "mpmath"))).encode())
    for package, pattern in (("pacproofs", "**/*.py"), ("pacproofs.spec", "*.toml")):
        for path in sorted(Path(str(resources.files(package))).glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()
