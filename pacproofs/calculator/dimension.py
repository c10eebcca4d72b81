"""From a class to its VC dimension, and from that to a sample size."""

from typing import Literal

from pacproofs.calculator.bound import solve
from pacproofs.calculator.enough import built_in
from pacproofs.calculator.guarantee import Values
from pacproofs.claims.library import Library
from pacproofs.core.exact.decimals import readable
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.dimension import ends
from pacproofs.errors import InputError, NoValue, suggest
from pacproofs.models import Model
from pacproofs.report import Record
from pacproofs.support import budget

TARGETS = ("eps", "delta")
ENOUGH = "vc-upper"
FUEL_FOR_THE_TARGETS = 1_000_000


class OfTargets(Record):
    """The same of the targets C, where those are not the hypotheses."""

    low: int
    high: int | None


class Dimension(Record):
    """The VC dimension of the hypotheses H lies from `low` to `high`."""

    format: Literal[1] = 1
    low: int
    high: int | None  # None if it is open
    shattered: list[list[int | str]]  # `low` points. A coordinate that is not whole is a string such as "1/2"
    reason: str | None = None  # why `high` is an upper end
    m: int | None = None  # enough for any consistent learner, if eps and delta are given and `high` is known
    claims: list[str]  # those that `high` and `m` rest on, which are taken as written
    targets: OfTargets | None = None


def measure(library: Library, model: Model, values: Values) -> Dimension:
    _check(model, values)
    sizes = {size: values[size] for size in model.sizes}
    try:
        known = ends(Run.of(model, Case(sizes), fuel=budget.EXACT))
    except NoValue as error:
        cure = "use smaller sizes" if model.sizes else "change its formulas"
        raise InputError(str(error), cure, code="no-value") from None
    claims = [*known.claims, *(claim.id for claim in library.dimension(model))]
    m = None
    if "eps" in values and known.high is not None:
        m = _enough(library, known.high, values)
        claims.append(ENOUGH)
    shattered = [[int(value) if value.denominator == 1 else str(value) for value in x] for x in known.shattered]
    return Dimension(
        low=known.low,
        high=known.high,
        shattered=shattered,
        reason=known.reason or None,
        m=m,
        claims=claims,
        targets=_of_the_targets(model, sizes) if model.concepts.has_own_targets else None,
    )


def _of_the_targets(model: Model, sizes: Values) -> OfTargets:
    of_targets = Model.of(model.name, model.concepts.of_targets, model.learner)
    try:
        known = ends(Run.of(of_targets, Case(sizes), fuel=FUEL_FOR_THE_TARGETS))
    except NoValue:
        return OfTargets(low=0, high=None)
    return OfTargets(low=known.low, high=known.high)


def _enough(library: Library, dimension: int, values: Values) -> int:
    theorem = built_in(library, ENOUGH)
    given = {"d": max(1, dimension), **{name: values[name] for name in TARGETS}}
    return int(solve(theorem, given).m or 0)


def _check(model: Model, values: Values) -> None:
    def bad_value(name: str, cure: str) -> InputError:
        return InputError(f"{name} is {readable(values[name])}", cure, code="out-of-range", name=name)

    if not model.has_one_class:
        raise InputError(
            "it has no one class, since the adversary chooses that",
            "name another model, or a [[class]]",
            code="no-fixed-class",
            name=model.name,
        )
    known = [*model.sizes, *TARGETS]
    for name, value in values.items():
        if name not in known:
            raise InputError(f"it has no variable '{name}'", suggest(name, known), code="unknown-name", name=name)
        if name in TARGETS and not 0 < value < 1:
            raise bad_value(name, "make it more than 0 and less than 1")
        if name in model.sizes and (value.denominator != 1 or value < 1):
            raise bad_value(name, "make it a whole number of at least 1")
    needed = known if values.keys() & TARGETS else model.sizes
    if missing := [name for name in needed if name not in values]:
        raise InputError(
            f"it needs a value for {' and '.join(missing)}",
            f"add {missing[0]}=...",
            code="missing-value",
            name=missing[0],
        )
