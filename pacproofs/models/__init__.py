"""The built-in models, their learners, and what it takes to write a model in Python.

The interface is in `model`, `concept_class`, `learner`, `setting`, `family`, `scene` and `primitives`. Each subfolder
is one class, and `registry` names them. The other modules are what several classes share.
"""

from pacproofs.core.probability.distribution import Distribution
from pacproofs.models.boxes import Box, tightest_box
from pacproofs.models.conjunctions import eliminate
from pacproofs.models.decision_lists import greedy
from pacproofs.models.dnf import eliminate_clauses
from pacproofs.models.family import Family, Threshold
from pacproofs.models.loading import load_model
from pacproofs.models.memoriser import memorise
from pacproofs.models.model import Model
from pacproofs.models.primitives import Primitive
from pacproofs.models.registry import MODELS, with_built_in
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
