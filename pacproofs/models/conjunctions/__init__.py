"""Conjunctions of literals: the model `conjunctions`."""

from pacproofs.models.conjunctions.concepts import eliminate

__all__ = ["eliminate"]
