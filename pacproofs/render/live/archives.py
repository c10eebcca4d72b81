"""Python packages in the form that a page starts soonest from: compiled, and in archives that the browser unpacks."""

import gzip
import json
import os
from collections.abc import Mapping
from fnmatch import fnmatch
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from pacproofs.grading.sandbox.packages import run_tool
from pacproofs.grading.sandbox.wasm import ALONE, QUIET, deno_path
from pacproofs.grading.writing import zipped

Files = Mapping[str, bytes]  # by path

COMPILER = Path(__file__).with_name("compile.mjs")
# Tests, and what is there for type checkers, C compilers, installers and web servers.
NEVER_RUN = ("*/tests/*", "*.pyi", "*.pxd", "*.pyx", "*.h", "*.c", "*.cpp", "*.a", "*/RECORD", "*/frontend/dist/*")


def unzipped(content: bytes) -> Files:
    """The files of a wheel or a zip, but for those that a page has no use for."""
    with ZipFile(BytesIO(content)) as archive:
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
        return {name: archive.read(name) for name in names if not any(fnmatch(name, unused) for unused in NEVER_RUN)}


def compiled(files: Files, pyodide: Path) -> Files:
    """The files, with each module replaced by its bytecode for the Pyodide in this folder."""
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    others = {name: content for name, content in files.items() if name not in sources}
    with TemporaryDirectory() as scratch:
        Path(scratch, "sources.zip").write_bytes(zipped(sources))
        command = [deno_path(), *ALONE, "--allow-read", "--allow-write=compiled.zip", str(COMPILER), str(pyodide)]
        run_tool(command, Path(scratch), {**os.environ, **QUIET, "DENO_DIR": scratch})
        return {**others, **unzipped(Path(scratch, "compiled.zip").read_bytes())}


def packed(files: Files) -> bytes:
    """Under gzip: a line of JSON that gives each file's start and end in what follows, and then the contents.

    Files with the same content share it, as the two copies of Z3's library do. worker.js reads this.
    """
    spans: dict[bytes, tuple[int, int]] = {}
    end = 0
    for content in dict.fromkeys(files.values()):
        start, end = end, end + len(content)
        spans[content] = start, end
    index = json.dumps({name: spans[content] for name, content in files.items()})
    return gzip.compress(b"".join([index.encode(), b"\n", *spans]), compresslevel=6, mtime=0)
