"""The libraries that an assignment lets students import. Those that are lacking go in the user's cache folder."""

import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from platformdirs import user_cache_path

from pacproofs.errors import InputError
from pacproofs.grading.writing import unwritable


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """Return a folder in the user's cache, calling `fill` to make it the first time. It appears whole or not at all."""
    folder = user_cache_path("pacproofs") / "sandbox" / name
    try:
        if not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=folder.parent) as unfinished:
                made = Path(unfinished, "made")
                made.mkdir()
                fill(made)
                made.rename(folder)
    except OSError as error:
        if not folder.is_dir():  # or else another run has just made it
            raise unwritable(folder, error, "make room, or make that folder writable") from None
    return folder


def run_tool(command: Sequence[str], folder: Path, environment: Mapping[str, str] | None = None) -> None:
    """Run pip or Deno. If it fails, raise InputError with its own last message."""
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        lines = done.stderr.strip().splitlines() or ["it failed"]
        errors = [line for line in lines if line.lower().startswith("error")]
        last_words = errors[-1] if errors else lines[-1]
        cure = "check the package's name, and that this machine can download it"
        raise InputError(last_words[:300], cure, code="download-failed")


def pip_install(folder: Path, *arguments: str) -> None:
    """Install into the folder from wheels alone, so that installing runs nobody's code."""
    pip = [sys.executable, "-m", "pip", "install", "--no-input", "--retries=1", "--only-binary=:all:"]
    run_tool([*pip, "--target", str(folder), *arguments], folder.parent)


def install(package: str, *options: str) -> Path:
    """Install a package in the user's cache, and return its folder. The options may name another platform."""
    key = ascii((package, options or (sys.implementation.cache_tag, sysconfig.get_platform())))
    name = f"{canonicalize_name(Requirement(package).name)}-{sha256(key.encode()).hexdigest()[:12]}"
    return cached(name, lambda folder: pip_install(folder, *options, package))


def _find(name: str, folders: Sequence[Path]) -> metadata.Distribution | None:
    return next(iter(metadata.distributions(name=name, path=[*map(str, folders), *sys.path])), None)


def is_installed(package: str) -> bool:
    wanted = Requirement(package)
    installed = _find(wanted.name, [])
    return installed is not None and wanted.specifier.contains(installed.version, prereleases=True)


def pinned(package: str, folders: Sequence[Path]) -> str:
    """Pin a package to the version that marks are given with here, if it is installed."""
    name = Requirement(package).name
    installed = _find(name, folders)
    if installed is None:
        return package
    public_version = installed.version.partition("+")[0]
    return f"{name}=={public_version}"


def modules(packages: Iterable[str], folders: Sequence[Path]) -> tuple[str, ...]:
    """List the names under which the packages, and those that they need, are imported."""
    waiting = [Requirement(package) for package in packages]
    seen, names = set(), set()
    while waiting:
        name = canonicalize_name(waiting.pop().name)
        if name in seen:
            continue
        seen.add(name)
        installed = _find(name, folders)
        if installed is None:
            continue
        names.add(name.replace("-", "_"))
        names.update(file.parts[0].partition(".")[0] for file in installed.files or ())
        needs = map(Requirement, installed.requires or ())
        waiting += [need for need in needs if not need.marker or need.marker.evaluate({"extra": ""})]
    return tuple(sorted(filter(str.isidentifier, names)))
