"""Classes that are learnt by memorising: the models `lookup-table` and `memoriser`."""

from pacproofs.models.memoriser.concepts import memorise

__all__ = ["memorise"]
