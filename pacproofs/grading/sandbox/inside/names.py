"""Finding a student's files whatever the case of their names, as Windows and macOS do.

PrairieLearn puts the name of every upload in lower case, so `import Helpers` has to find helpers.py.
"""

import builtins
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from typing import Any


def ignore_case(root: str) -> None:
    """Make opening and importing ignore case, but only under `root`, and only where nothing has the exact name."""
    vars(builtins)["open"] = vars(io)["open"] = _AnyCase(io.open, root)
    for name in ("open", "stat", "lstat", "listdir", "scandir", "chdir"):
        vars(os)[name] = _AnyCase(getattr(os, name), root)
    sys.meta_path.append(_Finder(root))


def _stored_as(path: str, root: str, listdir: Callable[[str], list[str]] = os.listdir) -> str | None:
    """The file or folder under `root` whose path differs from this one at most in case."""
    path = os.path.abspath(path)
    if not path.startswith(root):
        return None
    stored = root
    for part in path.removeprefix(root).split(os.sep):
        try:
            names = listdir(stored)
        except OSError:
            return None
        alike = [part] if part in names else [name for name in names if name.casefold() == part.casefold()]
        if len(alike) != 1:
            return None
        stored = os.path.join(stored, alike[0])
    return stored


class _AnyCase:
    """A function whose first argument is a path. It is an object so that, like a built-in, no class binds it."""

    def __init__(self, function: Callable[..., Any], root: str) -> None:
        self.function, self.root = function, root

    def __getattr__(self, name: str) -> Any:
        return getattr(self.function, name)

    def __call__(self, *args: Any, **options: Any) -> Any:
        try:
            return self.function(*args, **options)
        except FileNotFoundError:
            stored = _stored_as(os.fsdecode(args[0]), self.root) if args else None
            if stored is None:
                raise
        return self.function(stored, *args[1:], **options)


class _Finder:
    """It finds a student's module whatever the case of its name. It is asked last, so it hides no other."""

    def __init__(self, root: str) -> None:
        self.root = root

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        folders = sys.path if path is None else path
        for folder in folders:
            stem = os.path.join(folder, name.rpartition(".")[2])
            for source in (os.path.join(stem, "__init__.py"), f"{stem}.py"):
                if stored := _stored_as(source, self.root):
                    return spec_from_file_location(name, stored)
            if (stored := _stored_as(stem, self.root)) and os.path.isdir(stored):
                spec = ModuleSpec(name, None, is_package=True)
                spec.submodule_search_locations = [stored]
                return spec
        return None
