"""A user's labelled atoms as a world of a model."""

from collections.abc import Sequence
from math import lcm

from pacproofs.calculator.guarantee import Values
from pacproofs.calculator.schema import MAX_DIGITS, AtomTable
from pacproofs.checks.case import Case, Run
from pacproofs.errors import InputError, Undefined
from pacproofs.exact import reals
from pacproofs.models import Model, World, finite
from pacproofs.models.boolean import Listed
from pacproofs.models.model import Concept
from pacproofs.probability.distribution import Distribution, Point, point_text

FUEL = 10**7


def own_case(model: Model, atoms: Sequence[AtomTable], hypotheses: Sequence[Sequence[int]], values: Values) -> Case:
    """The sizes n and d are read off the points. The target is a hypothesis that fits all the labels."""
    labels: dict[Point, int] = {}
    total = 1
    for atom in atoms:
        if labels.setdefault(tuple(atom.point), atom.label) != atom.label:
            raise InputError(f"the point {point_text(tuple(atom.point))} has both labels, so no concept fits; keep one")
        total = lcm(total, atom.mass.denominator)
        if total.bit_length() > MAX_DIGITS * 10 // 3:
            raise InputError(f"the masses' common denominator has more than {MAX_DIGITS} digits; round them")
    distribution = Distribution.of((tuple(atom.point), atom.mass) for atom in atoms)
    if model.stands_for_all_finite_classes:
        world = _finite_world(atoms, hypotheses, distribution)
        return Case({**values, finite.SIZE: len(world.extra)}, world)
    if model.learn is None or hypotheses:
        raise InputError(
            f"the model '{model.name}' "
            + ("has its own class; remove 'hypotheses'" if model.learn else "has no learner; use one that has")
        )
    width = len(atoms[0].point)
    values = {**{name: width for name in ("n", "d") if name in model.sizes}, **values}
    for name in model.sizes:
        if name not in values or values[name] < 1 or values[name].denominator > 1:
            raise InputError(f"the model '{model.name}' needs a whole number {name} of at least 1; add {name} = ...")
    listed = Listed(frozenset(x for x, label in labels.items() if label))
    run = Run.of(model, Case(values, World(listed, distribution)), reals.PRECISIONS[0], FUEL)
    contains = model.points(run).contains
    for number, atom in enumerate(atoms, 1):
        if contains and not contains(tuple(atom.point)):
            raise InputError(
                f"atom number {number}: {point_text(tuple(atom.point))} is not a point of the model '{model.name}'; "
                "check the number and the values of its coordinates"
            )
    return Case(values, World(_target(run, listed, labels), distribution))


def _target(run: Run, listed: Listed, labels: dict[Point, int]) -> Concept:
    assert run.model is not None
    problem = f"no concept of the model '{run.model.name}' fits these labels"
    try:
        target = run.learned(listed, tuple(labels))
    except Undefined:
        raise InputError(f"{problem}; change a label, or use a richer class") from None
    for x, label in labels.items():
        if target(x) != label:
            raise InputError(
                f"{problem}: the best fit to the positives gives {point_text(x)} the label {1 - label}; "
                "change a label, or use a richer class"
            )
    return target


def _finite_world(atoms: Sequence[AtomTable], rows: Sequence[Sequence[int]], distribution: Distribution) -> World:
    points = [tuple(atom.point) for atom in atoms]
    if not rows or any(len(row) != len(atoms) for row in rows) or len(set(points)) < len(points):
        raise InputError(
            "a finite class needs hypotheses = [[0, 1, ...], ...], each with a label for every distinct atom"
        )
    wanted = [atom.label for atom in atoms]
    if wanted not in map(list, rows):
        raise InputError("no hypothesis fits these labels; add the target to 'hypotheses'")
    listed = [Listed(frozenset(x for x, label in zip(points, row, strict=True) if label)) for row in [wanted, *rows]]
    return World(listed[0], distribution, tuple(dict.fromkeys(listed)))
