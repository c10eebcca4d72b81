"""The theorems of PAC learning as executable claims."""

from pacproofs.support.garbage import collecting_less

with collecting_less():  # which saves a tenth of the time to start
    from pacproofs.api import bound, certify, failure_probability, grade, replay, vc, verify
    from pacproofs.errors import CutShort, Diagnostic, InputError, InternalError, PacproofsError, Place
    from pacproofs.report import Report, Verdict

__all__ = [
    "CutShort",
    "Diagnostic",
    "InputError",
    "InternalError",
    "PacproofsError",
    "Place",
    "Report",
    "Verdict",
    "bound",
    "certify",
    "failure_probability",
    "grade",
    "replay",
    "vc",
    "verify",
]
