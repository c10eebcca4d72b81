"""What a live page loads: Pyodide, the wheels, this package, and what it knows of its site."""

import json
import shutil
import sys
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import requires
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

from pacproofs.errors import InputError
from pacproofs.grading.publish.wheel import wheel, wheel_name
from pacproofs.grading.sandbox.packages import cached, run_tool
from pacproofs.grading.sandbox.wasm import PLATFORM, PYODIDE, fetch_pyodide

STATIC = Path(__file__).with_name("static")
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
FOR_CARDS = "docutils"
FOLDER = "_static/pacproofs/runtime"


def runtime_files(addresses: Mapping[str, str], results: Mapping[str, str]) -> dict[str, bytes]:
    """The content of each file, by its path from the root of the site."""
    files = {path.name: path.read_bytes() for path in sorted(fetched().iterdir())} | {wheel_name(): wheel()}
    wheels = {name: len(content) for name, content in files.items() if name.endswith(".whl")}
    files["site.json"] = json.dumps({"wheels": wheels, "addresses": addresses, "results": results}).encode()
    return {f"{FOLDER}/{name}": content for name, content in files.items()}


def requirements() -> list[str]:
    """The packages that the page needs. Their markers are read here, since pip would read them for this machine."""
    browser = {"sys_platform": "emscripten", "platform_system": "Emscripten", "extra": ""}
    needed = []
    for requirement in map(Requirement, requires("pacproofs") or ()):
        if requirement.marker is None or requirement.marker.evaluate(browser):
            needed.append(f"{requirement.name}{requirement.specifier}")
    return [*needed, FOR_CARDS]


def fetched() -> Path:
    """The folder of the third parties' files, which are fetched once for all of a user's projects."""
    key = sha256(repr([PYODIDE, PLATFORM, requirements()]).encode()).hexdigest()[:16]
    try:
        return cached(f"browser-{key}", _fetch)
    except InputError as error:
        cause = f"the checker's files could not be fetched ({error.diagnostic.cause})"
        raise InputError(cause, "run this once where npm and PyPI can be reached", code="cannot-fetch") from None


def _fetch(folder: Path) -> None:
    with TemporaryDirectory(dir=folder.parent) as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--no-input", "--only-binary=:all:", *PLATFORM]
        run_tool([*pip, "--dest", str(folder), *requirements()], Path(scratch))
        pyodide = fetch_pyodide(scratch)
        for name in PYODIDE_FILES:
            shutil.copy(pyodide / name, folder)
