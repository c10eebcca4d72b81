"""Python compiled to WebAssembly, under Deno. It confines code on any system, after one download."""

import json
import os
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

from packaging.requirements import Requirement

from pacproofs.errors import InputError
from pacproofs.grading.sandbox.packages import cached, install, pip_install, run_tool
from pacproofs.grading.sandbox.runtime import EVERYWHERE, inherited, start_python

# These go together. The number in FOLDER changes with any of them, and with `prepare` in host.mjs.
PYODIDE = "314.0.7"
NUMPY = "2.6.0"
PLATFORM = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")
WHEELS = (*PLATFORM, "--ignore-requires-python", "--no-compile")
# With all that they need in WebAssembly, since pip would choose that for this machine.
LIBRARIES = (
    f"numpy=={NUMPY}",
    *("ipython==9.19.1", "ipython-pygments-lexers==1.2.0", "matplotlib-inline==0.2.2", "traitlets==5.16.1"),
    *("pygments==2.21.1", "prompt-toolkit==3.0.53", "wcwidth==0.9.6", "jedi==0.20.2", "parso==0.8.8"),
    *("stack-data==0.6.3", "asttokens==3.0.2", "executing==2.3.0", "pure-eval==0.2.4"),
)
FOLDER = "webassembly-2"

HOST = Path(__file__).with_name("inside") / "host.mjs"
ENVIRONMENT = {**EVERYWHERE, "HOME": "/scratch/files/home"}
ALONE = ("run", "--no-prompt", "--no-config", "--no-lock", "--no-remote", "--no-npm", "--no-code-cache")
QUIET = {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1"}


@dataclass(frozen=True)
class Wasm:
    deno: str
    folder: Path
    slowness: ClassVar[int] = 3
    own_megabytes: ClassVar[int] = 400

    def __str__(self) -> str:
        return "in WebAssembly"

    def provide(self, package: str) -> list[Path]:
        wanted = Requirement(package)
        is_built_in = wanted.name.lower() == "numpy" and NUMPY in wanted.specifier
        return [] if is_built_in else [install(package, *WHEELS)]

    def prepare(self, scratch: Path, job: dict[str, Any]) -> tuple[list[str], dict[str, str]]:
        readable = [str(scratch), str(self.folder), *job["libraries"]]
        job.update(_settings(self.folder, job["libraries"]))
        command = [
            *(start_python() if sys.platform != "win32" else []),
            self.deno,
            *ALONE,
            "--allow-read=" + ",".join(path.replace(",", ",,") for path in readable),
            f"--v8-flags=--wasm-max-mem-pages={min(job['megabytes'] * 16, 2**16)}",
            "inside/host.mjs",
        ]
        return command, {**inherited(), **QUIET, "DENO_DIR": str(scratch / "files" / "home")}


def _settings(folder: Path, libraries: list[str]) -> dict[str, Any]:
    libraries = [*libraries, str(folder / "libraries")]
    return {"pyodide": str(folder / "pyodide"), "libraries": libraries, "environment": ENVIRONMENT}


def deno_path() -> str:
    try:
        from deno import find_deno_bin

        return str(find_deno_bin())
    except (ImportError, FileNotFoundError):
        cause = "the package deno is not installed"
        raise InputError(cause, "install it with pip", code="missing-package", name="deno") from None


def set_up() -> Wasm:
    """The first call downloads Pyodide from npm, and numpy and IPython with pip."""
    deno = deno_path()
    try:
        return Wasm(deno, cached(FOLDER, lambda folder: _download(deno, folder)))
    except InputError as error:
        why = replace(error.diagnostic, cure="")
        cure = "run `pacproofs assignment setup` where npm and pip can download"
        raise InputError(f"Pyodide could not be installed ({why})", cure, code=error.diagnostic.code) from None


def fetch_pyodide(scratch: str) -> Path:
    """Download Pyodide into the scratch folder, and return the folder of its files there."""
    environment = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, **QUIET, "DENO_DIR": scratch}
    run_tool([deno_path(), "cache", "--no-config", "--no-lock", f"npm:pyodide@{PYODIDE}"], Path(scratch), environment)
    return next(Path(scratch).rglob("pyodide.asm.wasm")).parent


def _download(deno: str, folder: Path) -> None:
    with TemporaryDirectory(dir=folder.parent) as name:
        environment = {**os.environ, **QUIET, "DENO_DIR": name}
        shutil.move(fetch_pyodide(name), folder / "pyodide")
        pip_install(folder / "libraries", "--no-deps", *WHEELS, *LIBRARIES)
        Path(name, "job.json").write_text(json.dumps({**_settings(folder, []), "prepare": True}), encoding="ascii")
        run_tool([deno, *ALONE, "--allow-read", "--allow-write", str(HOST)], Path(name), environment)
