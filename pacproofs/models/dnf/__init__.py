"""DNF formulas of k terms: the model `dnf`."""

from pacproofs.models.dnf.concepts import eliminate_clauses, fitting_dnfs

__all__ = ["eliminate_clauses", "fitting_dnfs"]
