"""The student's own import statements: which may succeed, which did not, and what they cost."""

import builtins
import importlib
import sys
from collections.abc import Collection, Mapping, Sequence
from importlib.util import find_spec
from typing import Any, NoReturn

from .clock import Clock


class StandIn:
    """In place of a library that is not here. Code that only imports it runs on, and code that uses it fails."""

    __all__ = ()

    def __init__(self, error: ImportError) -> None:
        self._error = error

    def __getattr__(self, name: str) -> "StandIn":
        return self

    def __call__(self, *args: object, **options: object) -> NoReturn:
        raise self._error

    __bool__ = __iter__ = __getitem__ = __call__


class Imports:
    """Making one puts it in the place of Python's own import, for the rest of the process."""

    def __init__(self, root: str, clock: Clock, allowed: Collection[str] | None, stand_ins: bool) -> None:
        self.root, self.clock, self.allowed, self.stand_ins = root, clock, allowed, stand_ins
        self.seen: set[str] = set()
        self.failed: dict[str, str] = {}  # even if the code caught the error
        self.libraries: set[str] = set()
        self.has_unlisted = False  # whether a library was refused because the assignment does not allow it
        self.real_import = builtins.__import__
        self.real_import_module = importlib.import_module
        builtins.__import__ = self  # type: ignore[assignment]
        importlib.import_module = self.import_module

    def import_module(self, name: str, package: str | None = None) -> Any:
        """Stand in for importlib.import_module, which must obey the same rules as an import statement."""
        caller = sys._getframe(1).f_globals
        if self.is_students(caller) and not name.startswith("."):
            imported = self(name, caller)
            if isinstance(imported, StandIn):
                return imported
        return self.real_import_module(name, package)

    def __call__(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> Any:
        """Import as Python does, but check, note and do not time the libraries that the student's code asks for."""
        top = name.partition(".")[0]
        importer = sys._getframe(1).f_globals if globals is None else globals
        # Compiled code imports with a list, and in the name of whichever code called it.
        if level or isinstance(fromlist, list) or not self.is_students(importer) or self.is_helper(top):
            return self.real_import(name, globals, locals, fromlist, level)
        self.seen.add(top)
        try:
            if top not in sys.stdlib_module_names:
                self.admit(top)
            with self.clock.stopped():
                return self.real_import(name, globals, locals, fromlist, level)
        except (ImportError, OSError, MemoryError) as error:
            self.failed[name] = f"{name} could not be imported here ({type(error).__name__}: {str(error)[:200]})"
            if self.stand_ins:
                return StandIn(ImportError(self.failed[name]))
            raise

    def is_students(self, names: Mapping[str, Any]) -> bool:
        """Whether these are the globals of one of the student's own modules."""
        return names.get("__name__") == "__main__" or str(names.get("__file__")).startswith(self.root)

    def is_helper(self, top: str) -> bool:
        """Whether the module of this name is one of the student's files."""
        if top in sys.modules:
            return self.is_students(getattr(sys.modules[top], "__dict__", {})) or self.is_under_root(
                sys.modules[top].__spec__
            )
        return self.is_under_root(find_spec(top))

    def is_under_root(self, spec: Any) -> bool:
        places = [spec.origin, *(spec.submodule_search_locations or ())] if spec else []
        return any(str(place).startswith(self.root) for place in places)

    def admit(self, top: str) -> None:
        """Note that the code uses this library, or raise ModuleNotFoundError if it may not."""
        if top == "pacproofs" or (self.allowed is not None and top not in self.allowed):
            self.has_unlisted = True
            raise ModuleNotFoundError(f"{top} is not among this assignment's packages", name=top)
        self.libraries.add(top)
