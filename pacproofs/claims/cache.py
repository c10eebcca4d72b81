"""Saved verdicts. Each is filed under a hash of all that it depends on, so a change is a miss and none goes stale."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from platformdirs import user_cache_path
from pydantic import ValidationError

from pacproofs.claims.certificates import certificates_for
from pacproofs.claims.claim import Claim
from pacproofs.claims.fingerprint import checker_key, solver_key
from pacproofs.engine.decide.policy import Policy
from pacproofs.models import MODELS, Model
from pacproofs.report import ClaimResult, Record
from pacproofs.support.files import write_atomically

Saved = TypeVar("Saved", bound=Record)

NOT_CHECKED: dict[str, Any] = {"plain": True, "source": True, "sketch": True, "step": {"__all__": {"why"}}}
_KEYS = WeakKeyDictionary[Claim, dict[tuple[bool, Policy], str | None]]()


@dataclass(frozen=True)
class Cache:
    """A file that cannot be read or written is only a miss."""

    folder: Path | None
    without_library: bool = False  # whether the results are those that use no library theorem unasked, at any depth

    def read(self, claim: Claim, policy: Policy) -> ClaimResult | None:
        return self.load(self.key(claim, policy), ClaimResult)

    def through(self, claim: Claim, policy: Policy, check: Callable[[], ClaimResult]) -> ClaimResult:
        """The saved result, or else that of `check`, which is then saved unless it was cut short."""
        if saved := self.read(claim, policy):
            return saved
        result = check()
        if not result.cut_short:
            self.save(self.key(claim, policy), result)
        return result

    def key(self, claim: Claim, policy: Policy) -> str | None:
        """None if nothing is to be saved of it."""
        return _key(claim, self.without_library, policy) if self.folder else None

    def load(self, key: str | None, kind: type[Saved]) -> Saved | None:
        if self.folder and key:
            with suppress(OSError, ValidationError):
                return kind.model_validate_json((self.folder / f"{key}.json").read_bytes())
        return None

    def save(self, key: str | None, record: Record) -> None:
        if self.folder and key:
            with suppress(OSError):
                self.folder.mkdir(parents=True, exist_ok=True)
                write_atomically(self.folder / f"{key}.json", record.model_dump_json())


NO_CACHE = Cache(None)


def users_cache() -> Cache:
    return Cache(Path(os.environ.get("PACPROOFS_CACHE") or user_cache_path("pacproofs") / "verdicts"))


def key_of(claim: Claim, policy: Policy, *parts: str | None) -> str | None:
    """A key for a result on the claim or on one of its steps, which depends on these parts as well.

    It is None if that rests on a user's Python, which may import any module or read any file.
    """
    if None in parts or not _is_all_text(claim.statement.model):
        return None
    checker = [checker_key(), repr(policy), *map(solver_key, policy.solvers)]
    standing = [claim.is_built_in, claim.is_definition, claim.is_trusted]
    return sha256(repr([checker, standing, certificates_for(claim).hash, parts]).encode()).hexdigest()


def _key(claim: Claim, without_library: bool, policy: Policy) -> str | None:
    keys = _KEYS.setdefault(claim, {})
    if (without_library, policy) not in keys:
        library_theorems = () if without_library else claim.library_theorems()
        keys[without_library, policy] = key_of(
            claim,
            policy,
            claim.table.model_dump_json(exclude=NOT_CHECKED),
            claim.statement.wording.model_dump_json(),  # with a [[class]], and the step that a library theorem stops at
            *(_key(part, without_library, policy) for part in claim.support),
            *(_key(definition, False, policy) for definition in (claim.definitions() if claim.steps else ())),
            *(_key(theorem, True, policy) for theorem in library_theorems),
        )
    return keys[without_library, policy]


def _is_all_text(model: Model | None) -> bool:
    if model is None or model is MODELS.get(model.name):
        return True
    return model.is_given_by_text
