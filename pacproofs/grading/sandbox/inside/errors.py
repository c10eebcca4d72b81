"""An error in a student's code: how to show it, and whether their own Python might not have given it."""

import linecache
import os
import re
import sys
import traceback
from types import ModuleType

from .clock import OutOfTime

CELL = "code cell "
OUT_OF_TIME = "It ran out of time. Is there a loop that never ends?"
EXPLAINED: dict[type[BaseException], str] = {
    OutOfTime: OUT_OF_TIME,
    MemoryError: "MemoryError: it ran out of memory.",
    SystemExit: "SystemExit: it tried to end the program.",
    EOFError: "EOFError: it called input(), but there is no one to type an answer.",
}
ONLY_IN_JUPYTER = ("display", "get_ipython")
# How Python and numpy refuse a call that another of their versions accepts. Only their words tell such errors apart.
OTHER_VERSION = re.compile(r"keyword argument|unsupported format string|0-dimensional|removed in")


class NotAnAnswer(Exception):
    """The code ran, but gave something else than a hypothesis or a label."""


def describe(error: BaseException, root: str) -> str:
    """The real error, with the student's own lines and no others."""
    # The clock may ring on the jump that closes a loop, which is on no line.
    frames = [
        (frame.f_code.co_filename, line or frame.f_code.co_firstlineno)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    error.__traceback__ = None  # which frees the memory that it holds
    lines = [
        f"{name.removeprefix(root)}, line {line}: {linecache.getline(name, line).strip()[:150]}"
        for name, line in dict.fromkeys(frames)
        if name.startswith((root, CELL))
    ]
    if isinstance(error, SyntaxError) and error.filename:
        lines.append(f"{error.filename.removeprefix(root)}, line {error.lineno}: {(error.text or '').strip()[:150]}")
    if type(error) in EXPLAINED:
        cause = EXPLAINED[type(error)]
    elif isinstance(error, NotAnAnswer):
        cause = str(error)[:300]
    else:
        cause = traceback.format_exception_only(error)[-1].strip()[:500]
    return "\n".join([*lines[-3:], cause.replace(root, "")])


def doubt(error: BaseException, root: str, unrun: set[str], has_libraries: bool) -> str:
    """Say why the error may be the grader's, if it may. `unrun` has the names that only a main guard sets."""
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    match error:
        case ImportError() | SyntaxError():
            return "something that it imports could not be loaded here"
        case OSError() | EOFError():
            return "it needs a file, a process, a keyboard or a network that it does not have here"
        case KeyError() if files[-1:] == [os.environ.__getitem__.__code__.co_filename]:
            return "it reads an environment that it does not have here"
        case AttributeError(obj=owner) if library := _library_of(owner, root):
            return f"it may be written for another version of {library}"
        case AttributeError(obj=int(), name="is_integer"):
            return "it may be written for a newer Python"
        case AttributeError() | TypeError() if OTHER_VERSION.search(str(error)):
            return "it may be written for another version of Python or of a library"
        case NameError(name=name) if name in ONLY_IN_JUPYTER:
            return f"{name} exists only in a notebook"
        case NameError(name=name) if name in unrun:
            return f'{name} is set under if __name__ == "__main__", which is not run'
        case MemoryError() if has_libraries:
            return "its libraries count towards the limit on memory"
        case RuntimeError() if "thread" in str(error):
            return "it needs threads that it does not have here"
        case OverflowError() if sys.maxsize < 2**32:
            return "this machine's Python has 32 bits"
    return ""


def _library_of(owner: object, root: str) -> str:
    """The module that this is, or that its class is from, unless that is the student's or built in."""
    module = owner if isinstance(owner, ModuleType) else sys.modules.get(type(owner).__module__)
    if module is None or module.__name__ in ("builtins", "__main__"):
        return ""
    return "" if str(vars(module).get("__file__")).startswith(root) else module.__name__
