"""The theorems of PAC learning as executable claims."""

from pacproofs.api import replay, verify
from pacproofs.errors import InputError, InternalError, PacproofsError
from pacproofs.report import Report, Verdict

__all__ = ["InputError", "InternalError", "PacproofsError", "Report", "Verdict", "replay", "verify"]
