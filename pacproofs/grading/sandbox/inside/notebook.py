"""Running cells in IPython itself, from the first to the last."""

import builtins
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from types import CodeType
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .errors import CELL
from .loading import Loader
from .surroundings import Output

# These change nothing that is graded. If what they would install is lacking, its import says so.
HARMLESS_MAGICS = ("matplotlib", "pip", "conda", "mamba", "uv")
INSTALLS = re.compile(r"\s*(\S*python\S* -m |uv )?(pip3?|conda|mamba) install ")


class _Compiler(CachingCompiler):  # type: ignore[misc]
    cell = 0

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"{CELL}{self.cell}"


class _Shell(InteractiveShell):  # type: ignore[misc]
    loader: Loader

    async def run_code(self, code_obj: CodeType, result: Any = None, *, async_: bool = False) -> bool:
        """IPython calls this for each statement, and goes on to the next if it returns False."""
        if async_:
            self.loader.skip(OSError("await needs an event loop, which is not run here"))
        else:
            self.loader.statement(lambda: exec(code_obj, self.user_global_ns, self.user_ns))
        return False

    def showtraceback(self, *args: Any, **options: Any) -> None:
        self.loader.skip(sys.exc_info()[1] or RuntimeError("IPython could not run a cell"))

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, command: str, *args: Any, **options: Any) -> None:
        if not INSTALLS.match(command):
            raise PermissionError("other programs are not run here")

    getoutput = system


def start_shell(loader: Loader, output: Output) -> InteractiveShell:
    """Start an IPython that runs statements through the loader, and starts no other program."""
    config = Config({"HistoryManager": {"enabled": False}})
    shell = _Shell.instance(config=config, compiler_class=_Compiler)
    shell.loader, loader.names = loader, shell.user_ns
    manager: Any = shell.magics_manager
    manager.magics["line"].update(dict.fromkeys(HARMLESS_MAGICS, lambda line: None))
    shell.find_cell_magic("script")  # which loads the magics that start a program
    for name in ("script", *manager.registry["ScriptMagics"].script_magics):
        manager.magics["cell"][name] = lambda line, cell: shell.system("")
    display = vars(builtins)["display"]
    vars(builtins).update(
        display=lambda *args, **options: None if output.full else display(*args, **options),
        get_ipython=shell.get_ipython,
    )
    del shell.user_ns["exit"], shell.user_ns["quit"]  # the built-in ones end the cell, as these would the kernel
    return shell


def run_cells(shell: Any, path: Path, cells: Sequence[str]) -> None:
    shell.loader.enter_folder(path)
    if path.suffix.lower() == ".py":
        shell.user_ns["__file__"] = str(path)
    for number, text in enumerate(cells, 1):
        shell.compile.cell = number
        with shell.loader.cell():
            shell.run_cell(text, store_history=True)
