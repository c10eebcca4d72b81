"""What a live page loads: Pyodide, the libraries, this package, and what it knows of its site."""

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
from pacproofs.grading.publish.wheel import wheel
from pacproofs.grading.sandbox.packages import cached, run_tool
from pacproofs.grading.sandbox.wasm import PLATFORM, PYODIDE, fetch_pyodide
from pacproofs.grading.writing import zipped
from pacproofs.render.live import archives

STATIC = Path(__file__).with_name("static")
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
STANDARD_LIBRARY = "python_stdlib.zip"
ARCHIVE = ".pack"  # not .gz, which some servers would unpack on the way
FOR_CARDS = "docutils"
FOR_THE_TERMINAL = ("click", "rich")
FOLDER = "_static/pacproofs/runtime"


def runtime_files(addresses: Mapping[str, str]) -> dict[str, bytes]:
    """The content of each file, by its path from the root of the site."""
    files = {path.name: path.read_bytes() for folder in (fetched(), _own()) for path in sorted(folder.iterdir())}
    sizes = {name: len(content) for name, content in files.items() if name.endswith(ARCHIVE)}
    files["site.json"] = json.dumps({"archives": sizes, "addresses": addresses}).encode()
    return {f"{FOLDER}/{name}": content for name, content in files.items()}


def requirements() -> list[str]:
    """The packages that the page needs. Their markers are read here, since pip would read them for this machine."""
    browser = {"sys_platform": "emscripten", "platform_system": "Emscripten", "extra": ""}
    needed = []
    for requirement in map(Requirement, requires("pacproofs") or ()):
        in_browser = requirement.marker is None or requirement.marker.evaluate(browser)
        if in_browser and requirement.name not in FOR_THE_TERMINAL:
            needed.append(f"{requirement.name}{requirement.specifier}")
    return [*needed, FOR_CARDS]


def fetched() -> Path:
    """The folder of the third parties' files, which are fetched and compiled once for all of a user's projects."""
    try:
        return cached(f"browser-{_key(repr([PLATFORM, requirements()]).encode())}", _fetch)
    except InputError as error:
        cause = f"the checker's files could not be fetched ({error.diagnostic.cause})"
        raise InputError(cause, "run this once where npm and PyPI can be reached", code="cannot-fetch") from None


def _own() -> Path:
    """The folder with the archive of this package, which is compiled again whenever it changes."""
    ours = wheel()
    return cached(f"page-{_key(ours)}", lambda folder: _pack(ours, folder / f"pacproofs{ARCHIVE}", fetched()))


def _key(contents: bytes) -> str:
    """It also changes with Pyodide, and with the way that archives are made."""
    way = [path.read_bytes() for path in (Path(archives.__file__), archives.COMPILER)]
    return sha256(b"".join([PYODIDE.encode(), *way, contents])).hexdigest()[:16]


def _fetch(folder: Path) -> None:
    with TemporaryDirectory(dir=folder.parent) as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--no-input", "--only-binary=:all:", *PLATFORM]
        run_tool([*pip, "--dest", "wheels", *requirements()], Path(scratch))
        pyodide = fetch_pyodide(scratch)
        for name in PYODIDE_FILES:
            shutil.copy(pyodide / name, folder)
        standard_library = archives.unzipped((pyodide / STANDARD_LIBRARY).read_bytes())
        (folder / STANDARD_LIBRARY).write_bytes(zipped(archives.compiled(standard_library, pyodide)))
        for path in Path(scratch, "wheels").iterdir():
            _pack(path.read_bytes(), folder / f"{path.stem}{ARCHIVE}", folder)


def _pack(wheel_content: bytes, archive: Path, pyodide: Path) -> None:
    archive.write_bytes(archives.packed(archives.compiled(archives.unzipped(wheel_content), pyodide)))
