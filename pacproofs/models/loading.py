"""A user's own concept class, from a Python file that the user names. No spec file can cause this."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from os import PathLike
from pathlib import Path
from types import ModuleType

from pacproofs.errors import InputError, PacproofsError
from pacproofs.models.model import Model
from pacproofs.support.budget import METER

PREFIX = "pacproofs_model_"
_serial = count()


def load_model(path: str | PathLike[str]) -> Model:
    """Run a Python file, and return the Model that it calls MODEL."""
    module = ModuleType(f"{PREFIX}{next(_serial)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        code = compile(Path(path).read_bytes(), str(path), "exec")  # not imported, so no __pycache__ is left
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "check the path", code="unreadable-file").within(
            str(path)
        ) from None
    except (SyntaxError, ValueError) as error:
        raise InputError(f"this is not valid Python: {error}", "correct it", code="bad-model-code").within(
            str(path)
        ) from None
    with running():
        exec(code, vars(module))
    model = getattr(module, "MODEL", None)
    if not isinstance(model, Model):
        raise InputError(
            "it defines no MODEL", "end it with MODEL = Model(name=..., ...)", code="incomplete-model"
        ).within(str(path))
    return model


@contextmanager
def running(*models: Model | None) -> Iterator[None]:
    """Run users' code under the budget, and report a crash in it as bad input, at their own line."""
    try:
        with METER.watching(code for model in models if model for code in model.user_code):
            yield
    except PacproofsError:
        raise
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        own = [(frame, line) for frame, line in frames if str(frame.f_globals.get("__name__")).startswith(PREFIX)]
        if not own:
            raise
        frame, line = own[-1]
        crash = InputError(f"{type(error).__name__}: {error}", "correct the model", code="bad-model-code")
        raise crash.within(f"{frame.f_code.co_filename}, line {line}") from error
