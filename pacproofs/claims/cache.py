"""Saved verdicts. Each is filed under a hash of all that it depends on, so a change is a miss and none goes stale."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from platformdirs import user_cache_path
from pydantic import ValidationError

from pacproofs.claims.claim import Claim
from pacproofs.claims.fingerprint import checker_key
from pacproofs.models import MODELS, Model
from pacproofs.report import ClaimResult
from pacproofs.support.files import write_atomically

NOT_CHECKED: dict[str, Any] = {"plain": True, "source": True, "sketch": True, "step": {"__all__": {"why"}}}
_KEYS = WeakKeyDictionary[Claim, dict[bool, str | None]]()


@dataclass(frozen=True)
class Cache:
    """A file that cannot be read or written is only a miss."""

    folder: Path | None
    without_library: bool = False  # whether the results are those that use no library theorem unasked, at any depth

    def read(self, claim: Claim) -> ClaimResult | None:
        file = self._file(claim)
        if file is None:
            return None
        try:
            return ClaimResult.model_validate_json(file.read_bytes())
        except (OSError, ValidationError):
            return None

    def through(self, claim: Claim, check: Callable[[], ClaimResult]) -> ClaimResult:
        """The saved result, or else that of `check`, which is then saved unless it was cut short."""
        if saved := self.read(claim):
            return saved
        result, file = check(), self._file(claim)
        if file and not result.cut_short:
            with suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(file, result.model_dump_json())
        return result

    def _file(self, claim: Claim) -> Path | None:
        if self.folder is None:
            return None
        name = key(claim, self.without_library)
        return self.folder / f"{name}.json" if name else None


NO_CACHE = Cache(None)


def users_cache() -> Cache:
    return Cache(Path(os.environ.get("PACPROOFS_CACHE") or user_cache_path("pacproofs") / "verdicts"))


def key(claim: Claim, without_library: bool = False) -> str | None:
    """None if it rests on a user's Python, which may import any module or read any file."""
    keys = _KEYS.setdefault(claim, {})
    if without_library not in keys:
        keys[without_library] = _new_key(claim, without_library)
    return keys[without_library]


def _new_key(claim: Claim, without_library: bool) -> str | None:
    library_theorems = () if without_library else claim.library_theorems()
    parts = [
        checker_key(),
        f"{claim.is_built_in} {claim.is_definition} {claim.is_trusted}",
        claim.table.model_dump_json(exclude=NOT_CHECKED),
        str(len(claim.steps)),  # a library theorem may stop at one of its steps
        claim.statement.wording.model_dump_json(),  # which has the formulas of a [[class]]
        *(key(part, without_library) for part in claim.support),
        *(key(theorem, without_library=True) for theorem in library_theorems),
    ]
    if None in parts or not _is_all_text(claim.statement.model):
        return None
    return sha256(repr(parts).encode()).hexdigest()


def _is_all_text(model: Model | None) -> bool:
    if model is None or model is MODELS.get(model.name):
        return True
    return model.is_given_by_text
