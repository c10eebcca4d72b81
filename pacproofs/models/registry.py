"""The built-in models, by name. Each folder that is named here lists its own as MODELS, in its `model.py`."""

from collections.abc import Iterable
from importlib import import_module

from pacproofs.models.model import Model

FOLDERS = (
    "finite",
    "agnostic",
    "bounded_vc",
    "boxes",
    "conjunctions",
    "decision_lists",
    "dnf",
    "memoriser",
    "any_learner",
)
MODELS: dict[str, Model] = {
    model.name: model for folder in FOLDERS for model in import_module(f"pacproofs.models.{folder}.model").MODELS
}


def with_built_in(models: Iterable[Model]) -> dict[str, Model]:
    """Return these models and the built-in ones, by name. One of these replaces a built-in one of its name."""
    return {**MODELS, **{model.name: model for model in models}}
