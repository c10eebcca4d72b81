"""The built-in models, by name, and their learners."""

from collections.abc import Iterable

from pacproofs.core.probability.distribution import Distribution
from pacproofs.models.boxes import Box, tightest_box
from pacproofs.models.built_in import MODELS
from pacproofs.models.conjunctions import eliminate
from pacproofs.models.decision_lists import greedy
from pacproofs.models.dnf import eliminate_clauses
from pacproofs.models.family import Family, Threshold
from pacproofs.models.loading import load_model
from pacproofs.models.memoriser import memorise
from pacproofs.models.model import Model
from pacproofs.models.primitives import Primitive
from pacproofs.models.scene import Collection, World

__all__ = [
    "MODELS",
    "Box",
    "Collection",
    "Distribution",
    "Family",
    "Model",
    "Primitive",
    "Threshold",
    "World",
    "eliminate",
    "eliminate_clauses",
    "greedy",
    "load_model",
    "memorise",
    "tightest_box",
    "with_built_in",
]


def with_built_in(models: Iterable[Model]) -> dict[str, Model]:
    """These models and the built-in ones, by name. One of these replaces a built-in one of its name."""
    return {**MODELS, **{model.name: model for model in models}}
