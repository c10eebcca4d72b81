"""The file NAME.proofs.json, which has the certificates of the spec file NAME.toml.

Each is filed under the id of its claim, or under "claim/step". One that cannot be read is as good as none.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pacproofs.claims.claim import Claim, Step, path_of
from pacproofs.claims.schema import StepTable
from pacproofs.claims.unsolved import UNSOLVED, is_cut_short
from pacproofs.engine.decide.certificate import Certificate

FORMAT = 1
LARGEST_FILE = 50_000_000  # in bytes


@dataclass(frozen=True)
class CertificateFile:
    entries: Mapping[str, Any] = field(default_factory=dict)  # as they stand in the file
    hash: str = ""
    format: int = FORMAT

    def get(self, name: str) -> Certificate | None:
        if name in self.entries:
            with suppress(ValidationError):
                return Certificate.model_validate(self.entries[name])
        return None


NO_CERTIFICATES = CertificateFile()


def beside(spec_file: Path) -> Path:
    return spec_file.with_suffix(".proofs.json")


def name_of(claim: Claim, step: Step | StepTable | None = None) -> str:
    """A step with premises of its own is the same in the whole proof as in one that is cut short."""
    has_own_premises = isinstance(step, Step) and step.table.assume is not None
    name = claim.id if has_own_premises or not is_cut_short(claim) else claim.id + UNSOLVED
    return name if step is None else f"{name}/{step.id}"


def has_unsolved_form(claim: Claim) -> bool:
    """Whether a proof is stored of the claim as it stands before it is solved for m."""
    return claim.id + UNSOLVED in certificates_for(claim).entries


def certificates_for(claim: Claim) -> CertificateFile:
    """A definition has none, since it is never proved."""
    return NO_CERTIFICATES if claim.is_definition else read_certificates(beside(path_of(claim.place)))


def read_certificates(path: Path) -> CertificateFile:
    with suppress(OSError):
        if path.is_file() and (status := path.stat()).st_size <= LARGEST_FILE:
            return _read(path.absolute(), (status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size))
    return NO_CERTIFICATES


@lru_cache(maxsize=64)
def _read(path: Path, version: tuple[int, ...]) -> CertificateFile:
    """`version` changes when the file does."""
    content = path.read_bytes()
    with suppress(ValueError, RecursionError):
        match json.loads(content):
            case {"format": int(later)} if later > FORMAT:
                return CertificateFile(format=later)
            case {"format": int(), "certificates": dict(entries)}:
                return CertificateFile(entries, sha256(content).hexdigest())
    return NO_CERTIFICATES


def file_text(entries: Mapping[str, Mapping[str, Any]]) -> str:
    """Each call has a line, so that a change to one step changes only that step's lines."""
    certificates = ",\n".join(f"{_compact(name)}: {_entry_text(entry)}" for name, entry in entries.items())
    return f'{{"format": {FORMAT}, "certificates": {{\n{certificates}\n}}}}\n'


def _entry_text(entry: Mapping[str, Any]) -> str:
    fields = [f"{_compact(name)}: {_compact(value)}" for name, value in entry.items() if name != "calls"]
    if "calls" in entry:
        lines = ",\n".join(f" {_compact(call)}" for call in entry["calls"])
        fields.append(f'"calls": [\n{lines}]')
    return "{" + ", ".join(fields) + "}"


def _compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"))
