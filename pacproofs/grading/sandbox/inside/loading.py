"""Running a student's file. A statement that fails is skipped, so that a stray one costs nothing."""

import __future__

import ast
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import FunctionType
from typing import Any

from .clock import Clock
from .errors import describe

LEAST_SECONDS = 0.1  # for a statement, once the file has had all its time


class Loader:
    def __init__(self, root: str, clock: Clock, seconds: float) -> None:
        self.root, self.clock, self.end = root, clock, clock.now() + seconds
        self.names: dict[str, Any] = {}
        self.skipped: list[str] = []
        self.unrun: set[str] = set()
        self._at_first_error: dict[str, Any] = {}
        self._defined_again: dict[str, Any] = {}

    def statement(self, run: Callable[[], object]) -> None:
        if error := self.clock.attempt(max(self.end - self.clock.now(), LEAST_SECONDS), run):
            self.skip(error)

    def skip(self, error: BaseException) -> None:
        if not self._at_first_error:
            self._at_first_error = dict(self.names)
        # These two come from the student's own tests and stubs.
        if not isinstance(error, AssertionError | NotImplementedError):
            self.skipped.append(describe(error, self.root))

    @contextmanager
    def cell(self) -> Iterator[None]:
        """Note what a cell defines both before and after its first error, where Python itself would have stopped."""
        self._at_first_error = {}
        yield
        for name, value in self._at_first_error.items():
            if isinstance(value, FunctionType | type) and self.names.get(name) is not value:
                self._defined_again[name] = self.names.get(name)

    @property
    def in_two_versions(self) -> list[str]:
        return [name for name, value in self._defined_again.items() if self.names.get(name) is value]

    def enter_folder(self, path: Path) -> None:
        """Set things up as if the file were run in its folder, or from any of the student's above that."""
        os.chdir(path.parent)
        sys.argv = [path.name]
        above = [str(folder) for folder in path.parents[1:] if self.is_inside(str(folder))]
        sys.path[:] = [str(path.parent), *sys.path, *above]

    def is_inside(self, folder: str) -> bool:
        return (folder + os.sep).startswith(self.root)

    def run_module(self, path: Path, text: str) -> None:
        """Import a plain Python file, one statement at a time."""
        self.enter_folder(path)
        for helper in path.parent.glob("*.py"):
            sys.modules.pop(helper.stem, None)  # it hides a module of that name, even one that the grader loaded
        in_package = path.with_name("__init__.py").exists() and path.parent.name.isidentifier()
        name = f"{path.parent.name}.{path.stem}" if in_package else path.stem
        spec = spec_from_file_location(name, path.with_suffix(".py"))
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        self.names = vars(module)
        flags = 0  # each statement is compiled alone, so a `from __future__` must be carried over
        try:
            statements = ast.parse(text, str(path)).body
        except SyntaxError as error:
            self.skip(error)
            return

        def run(statement: ast.stmt) -> None:
            nonlocal flags
            code = compile(ast.Module([statement], []), str(path), "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, self.names)

        with self.cell():
            for statement in statements:
                self.statement(lambda: run(statement))  # noqa: B023
        self.unrun = _names_behind_main_guard(statements)


def _names_behind_main_guard(statements: list[ast.stmt]) -> set[str]:
    """Collect the names that `if __name__ == "__main__"` may set, itself or through a function that it calls."""
    guards = [node for node in statements if isinstance(node, ast.If) and "__main__" in ast.dump(node.test)]
    if not guards:
        return set()
    names = {name for guard in guards for name in _names_set_by(guard)}
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.Global):
                names.update(node.names)
    return names


def _names_set_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.alias():
                yield (node.asname or node.name).partition(".")[0]
