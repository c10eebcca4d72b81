"""A distribution whose labels are noisy, for a class that is given by formulas."""

from collections.abc import Sequence

from pacproofs.calculator.schema import AtomTable
from pacproofs.core.exact.reals import Rational
from pacproofs.engine.evaluate.shatter import labellings
from pacproofs.errors import InputError
from pacproofs.models import Model


def flipped(atoms: Sequence[AtomTable], noise: Rational) -> list[AtomTable]:
    """Each atom twice: with its own label, and with the other one at the chance `noise`."""
    if not 0 <= noise <= 1:
        raise InputError(
            "the noise is no probability", "make it a number from 0 to 1", code="out-of-range", name="noise"
        )
    return [
        atom.model_copy(update={"label": label, "mass": atom.mass * share})
        for atom in atoms
        for label, share in ((atom.label, 1 - noise), (1 - atom.label, noise))
    ]


def has_both_labels(atoms: Sequence[AtomTable]) -> bool:
    return len({(*atom.point, atom.label) for atom in atoms}) > len({tuple(atom.point) for atom in atoms})


def as_a_finite_class(model: Model, atoms: Sequence[AtomTable]) -> list[tuple[int, ...]]:
    """A row for each way in which the class labels the distinct points. On them, it is that finite class."""
    if model.wording is None:
        cure = "use a [[class]], or the model 'agnostic'"
        raise InputError(
            f"the model '{model.name}' has no learner for noisy labels", cure, code="no-fit", name=model.name
        )
    if model.wording.learner is not None:
        raise InputError(
            f"the learner of the class '{model.name}' takes each point to have one label",
            "leave it out, for the worst learner that makes the fewest mistakes",
            code="no-fit",
            name=model.name,
        )
    return labellings(model, {}, list(dict.fromkeys(tuple(atom.point) for atom in atoms)))
