"""A user's labelled atoms as a world of a model."""

from collections.abc import Sequence
from math import lcm

from pacproofs.calculator.guarantee import Values
from pacproofs.calculator.schema import MAX_DIGITS, AtomTable
from pacproofs.core.probability.distribution import Distribution, Point, point_text
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.shatter import check_point
from pacproofs.errors import InputError, Undefined
from pacproofs.models import Model, World
from pacproofs.models.scene import CLASS_SIZE, Concept, Listed
from pacproofs.support import budget
from pacproofs.support.files import inside

WIDTHS = ("n", "d")  # the usual names for the number of coordinates
SIZES_READ_OFF = frozenset({*WIDTHS, CLASS_SIZE})  # those that the atoms and the hypotheses give


def own_case(model: Model, atoms: Sequence[AtomTable], hypotheses: Sequence[Sequence[int]], values: Values) -> Case:
    """Make a case of these atoms. The sizes n and d are read off the points, and the target is fitted to the labels."""
    labels = _labels(model, atoms)
    distribution = _distribution(model, atoms)
    if model.setting.with_class:
        listed = _listed_class(atoms, hypotheses)
        if not model.setting.noisy:
            listed = _target_first(listed, labels)
        return Case({**values, CLASS_SIZE: len(listed)}, model.setting.with_class(listed, distribution, len(listed)))
    if not model.has_one_class:
        raise InputError(
            f"the model '{model.name}' has no learner", "use one that has", code="no-learner", name=model.name
        )
    if hypotheses:
        raise InputError(
            f"the model '{model.name}' has its own class", "remove 'hypotheses'", code="bad-hypotheses", name=model.name
        ).within("", "hypotheses")
    values = _with_sizes(model, values, width=len(atoms[0].point))
    positives = Listed.labelled(labels, labels.values())
    run = Run.of(model, Case(values, World(positives, distribution)), fuel=budget.EXACT)
    for index, atom in enumerate(atoms):
        with inside(f"atom number {index + 1}", "atoms", index):
            check_point(run, tuple(atom.point))
    return Case(values, World(_target(run, labels), distribution))


def _labels(model: Model, atoms: Sequence[AtomTable]) -> dict[Point, int]:
    """Return the first label of each point. Only with noise may it have another."""
    labels: dict[Point, int] = {}
    for index, atom in enumerate(atoms):
        x = tuple(atom.point)
        if labels.setdefault(x, atom.label) != atom.label and not model.setting.noisy:
            raise InputError(
                f"the point {point_text(x)} has both labels, so no concept fits",
                "keep one, or use the model 'agnostic'",
                code="no-fit",
                point=x,
            ).within("", "atoms", index)
    return labels


def _distribution(model: Model, atoms: Sequence[AtomTable]) -> Distribution:
    denominator = 1
    for atom in atoms:
        denominator = lcm(denominator, atom.mass.denominator)
        if denominator.bit_length() > MAX_DIGITS * 10 // 3:
            raise InputError(
                f"the masses' common denominator has more than {MAX_DIGITS} digits", "round them", code="too-large"
            )
    return Distribution.of((model.setting.example(tuple(atom.point), atom.label), atom.mass) for atom in atoms)


def _with_sizes(model: Model, values: Values, width: int) -> Values:
    values = {**{name: width for name in WIDTHS if name in model.sizes}, **values}
    for name in model.sizes:
        if name not in values or values[name] < 1 or values[name].denominator > 1:
            raise InputError(
                f"the model '{model.name}' needs a whole number {name} of at least 1",
                f"add {name} = ...",
                code="missing-value",
                name=name,
            )
    return values


def _target(run: Run, labels: dict[Point, int]) -> Concept:
    """Ask the class for a target with these labels. If it has no efficient way, the learner's hypothesis serves."""
    fit = run.of_model.concepts.fit
    cause = f"no concept of the model '{run.of_model.name}' fits these labels"
    cure = "change a label, or use a richer class"
    try:
        target = fit(run, labels) if fit else run.learned(run.world.target, tuple(labels))
    except Undefined:
        raise InputError(cause, cure, code="no-fit") from None
    for x, label in labels.items():
        if target(x) != label:
            cause += f": the best fit to the positives gives {point_text(x)} the label {1 - label}"
            raise InputError(cause, cure, code="no-fit", point=x)
    return target


def _listed_class(atoms: Sequence[AtomTable], rows: Sequence[Sequence[int]]) -> list[Listed]:
    if not rows:
        raise InputError(
            "a finite class needs hypotheses = [[0, 1, ...], ...]",
            "give each a label for every distinct atom",
            code="bad-hypotheses",
        )
    points = [tuple(atom.point) for atom in atoms]
    listed = []
    for index, row in enumerate(rows):
        with inside("hypotheses", "hypotheses", index):
            listed.append(_hypothesis(points, row, number=index + 1))
    return list(dict.fromkeys(listed))


def _hypothesis(points: Sequence[Point], row: Sequence[int], number: int) -> Listed:
    """Read a row, which has a label for each atom, or for each distinct point."""
    if len(row) != len(points):
        points = list(dict.fromkeys(points))
    if len(row) != len(points):
        raise InputError(
            f"row {number} has {len(row)} labels", "give a label for every distinct atom", code="bad-hypotheses"
        )
    g = Listed.labelled(points, row)
    for x, label in zip(points, row, strict=True):
        if g(x) != label:
            raise InputError(
                f"row {number} gives the point {point_text(x)} both labels",
                "give it one",
                code="bad-hypotheses",
                point=x,
            )
    return g


def _target_first(listed: list[Listed], labels: dict[Point, int]) -> list[Listed]:
    target = Listed.labelled(labels, labels.values())
    if target not in listed:
        raise InputError(
            "no hypothesis fits these labels",
            "add the target to 'hypotheses', or use the model 'agnostic'",
            code="no-fit",
        )
    return list(dict.fromkeys([target, *listed]))
