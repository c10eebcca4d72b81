"""A user's labelled atoms as a world of a model."""

from collections.abc import Sequence
from math import lcm

from pacproofs.calculator.guarantee import Values
from pacproofs.calculator.schema import MAX_DIGITS, AtomTable
from pacproofs.core.probability.distribution import Distribution, Point, point_text
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.errors import InputError, Undefined
from pacproofs.models import Model, World, agnostic, finite
from pacproofs.models.boolean import Listed
from pacproofs.models.scene import CLASS_SIZE, Concept
from pacproofs.support import budget

WIDTHS = ("n", "d")  # the usual names for the number of coordinates
SIZES_READ_OFF = frozenset({*WIDTHS, CLASS_SIZE})  # those that the atoms and the hypotheses give


def own_case(model: Model, atoms: Sequence[AtomTable], hypotheses: Sequence[Sequence[int]], values: Values) -> Case:
    """The sizes n and d are read off the points. The target is a hypothesis that fits all the labels."""
    labels: dict[Point, int] = {}
    total = 1
    for atom in atoms:
        if labels.setdefault(tuple(atom.point), atom.label) != atom.label and not model.setting.noisy:
            raise InputError(
                f"the point {point_text(tuple(atom.point))} has both labels, so no concept fits; "
                "keep one, or use the model 'agnostic'"
            )
        total = lcm(total, atom.mass.denominator)
        if total.bit_length() > MAX_DIGITS * 10 // 3:
            raise InputError(f"the masses' common denominator has more than {MAX_DIGITS} digits; round them")
    distribution = Distribution.of((model.setting.example(tuple(atom.point), atom.label), atom.mass) for atom in atoms)
    if model.setting.any_class:
        listed = _listed_class(atoms, hypotheses)
        world = (
            agnostic.world_of(listed, distribution) if model.setting.noisy else _realized(listed, labels, distribution)
        )
        return Case({**values, finite.SIZE: len(world.extra)}, world)
    if model.setting.extra or hypotheses:
        raise InputError(
            f"the model '{model.name}' "
            + ("has no learner; use one that has" if model.setting.extra else "has its own class; remove 'hypotheses'")
        )
    width = len(atoms[0].point)
    values = {**{name: width for name in ("n", "d") if name in model.sizes}, **values}
    for name in model.sizes:
        if name not in values or values[name] < 1 or values[name].denominator > 1:
            raise InputError(f"the model '{model.name}' needs a whole number {name} of at least 1; add {name} = ...")
    positives = Listed(frozenset(x for x, label in labels.items() if label))
    run = Run.of(model, Case(values, World(positives, distribution)), fuel=budget.EXACT)
    contains = run.points.contains
    for number, atom in enumerate(atoms, 1):
        if contains and not contains(tuple(atom.point)):
            raise InputError(
                f"atom number {number}: {point_text(tuple(atom.point))} is not a point of the model '{model.name}'; "
                "check the number and the values of its coordinates"
            )
    return Case(values, World(_target(run, positives, labels), distribution))


def _target(run: Run, listed: Listed, labels: dict[Point, int]) -> Concept:
    assert run.model is not None
    problem = f"no concept of the model '{run.model.name}' fits these labels"
    try:
        fit = run.model.concepts.fit
        target = fit(run, labels) if fit else run.learned(listed, tuple(labels))
    except Undefined:
        raise InputError(f"{problem}; change a label, or use a richer class") from None
    for x, label in labels.items():
        if target(x) != label:
            raise InputError(
                f"{problem}: the best fit to the positives gives {point_text(x)} the label {1 - label}; "
                "change a label, or use a richer class"
            )
    return target


def _listed_class(atoms: Sequence[AtomTable], rows: Sequence[Sequence[int]]) -> list[Listed]:
    """A row has a label for each atom, or for each distinct point."""
    if not rows:
        raise InputError(
            "a finite class needs hypotheses = [[0, 1, ...], ...], each with a label for every distinct atom"
        )
    points, found = [tuple(atom.point) for atom in atoms], []
    distinct = list(dict.fromkeys(points))
    for number, row in enumerate(rows, 1):
        if len(row) not in (len(points), len(distinct)):
            raise InputError(f"hypotheses: row {number} has {len(row)} labels; give a label for every distinct atom")
        pairs = list(zip(points if len(row) == len(points) else distinct, row, strict=True))
        found.append(Listed(frozenset(x for x, label in pairs if label)))
        for x in (x for x, label in pairs if found[-1](x) != label):
            raise InputError(f"hypotheses: row {number} gives the point {point_text(x)} both labels; give it one")
    return list(dict.fromkeys(found))


def _realized(listed: list[Listed], labels: dict[Point, int], distribution: Distribution) -> World:
    target = Listed(frozenset(x for x, label in labels.items() if label))
    if target not in listed:
        raise InputError("no hypothesis fits these labels; add the target to 'hypotheses', or use the model 'agnostic'")
    return World(target, distribution, tuple(dict.fromkeys([target, *listed])))
