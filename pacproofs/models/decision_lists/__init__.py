"""Decision lists: the model `decision-lists`."""

from pacproofs.models.decision_lists.concepts import DecisionList, greedy

__all__ = ["DecisionList", "greedy"]
