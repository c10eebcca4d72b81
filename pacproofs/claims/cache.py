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

WORDS: dict[str, Any] = {"plain": True, "source": True, "sketch": True, "step": {"__all__": {"why"}}}  # not checked
_KEYS = WeakKeyDictionary[Claim, dict[bool, str | None]]()


@dataclass(frozen=True)
class Cache:
    """A file that cannot be read or written is only a miss."""

    folder: Path | None
    alone: bool = False  # whether the results are those that use no held theorem, however deep down

    def read(self, claim: Claim) -> ClaimResult | None:
        with suppress(OSError, ValidationError):
            return ClaimResult.model_validate_json(file.read_bytes()) if (file := self._file(claim)) else None
        return None

    def through(self, claim: Claim, check: Callable[[], ClaimResult]) -> ClaimResult:
        """The saved result, or else that of `check`, which is then saved unless it was cut short."""
        if saved := self.read(claim):
            return saved
        result = check()
        if not result.cut_short and (file := self._file(claim)):
            with suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(file, result.model_dump_json())
        return result

    def _file(self, claim: Claim) -> Path | None:
        return self.folder / f"{name}.json" if self.folder and (name := key(claim, self.alone)) else None


NO_CACHE = Cache(None)


def users_cache() -> Cache:
    return Cache(Path(os.environ.get("PACPROOFS_CACHE") or user_cache_path("pacproofs") / "verdicts"))


def key(claim: Claim, alone: bool = False) -> str | None:
    """None if it rests on a user's Python, which may import any module or read any file."""
    if alone not in (keys := _KEYS.setdefault(claim, {})):
        parts = [
            checker_key(),
            f"{claim.is_built_in} {claim.is_definition} {claim.is_trusted}",
            claim.table.model_dump_json(exclude=WORDS),
            str(len(claim.steps)),  # a held claim may be cut short
            claim.statement.wording.model_dump_json(),  # which has the formulas of a [[class]]
            *(key(part, alone) for part in claim.support),
            *(key(held, alone=True) for held in (() if alone else claim.held())),
        ]
        is_known = None not in parts and _is_all_text(claim.statement.model)
        keys[alone] = sha256(repr(parts).encode()).hexdigest() if is_known else None
    return keys[alone]


def _is_all_text(model: Model | None) -> bool:
    if model is None or model is MODELS.get(model.name):
        return True
    return model.concepts.wording is not None and not model.python and not model.strategies
