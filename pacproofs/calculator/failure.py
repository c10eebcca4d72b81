"""The exact probability that a learner fails on a user's own distribution, the m or the eps that brings it down,
and its mean error.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from math import isqrt
from pathlib import Path
from typing import Literal

from pacproofs.calculator.guarantee import Values
from pacproofs.calculator.noise import as_a_finite_class, flipped, has_both_labels
from pacproofs.calculator.own_world import own_case
from pacproofs.calculator.schema import DistributionFile
from pacproofs.calculator.values import least_whole
from pacproofs.claims.schema import SpecFile
from pacproofs.core.exact import decimals, enclosure, reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.probability.distribution import Distribution
from pacproofs.core.probability.means import mean_by_levels
from pacproofs.core.probability.samples import Detail
from pacproofs.engine.classes.model import read_classes
from pacproofs.engine.evaluate import mistakes
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.order import check_run
from pacproofs.engine.statement import find_model
from pacproofs.errors import InputError, TooClose, TooLarge, suggest
from pacproofs.models import MODELS, Model
from pacproofs.models.family import DeferredPowers, Law, Threshold
from pacproofs.models.loading import running
from pacproofs.report import Record
from pacproofs.support import budget
from pacproofs.support.files import in_file, inside, parse_toml, read_text, read_toml

MOST_SLOW_ATOMS = 16  # for a learner that has no fast method, and is run on every set of atoms
SIZES = ("n", "k", "d")
LARGEST_M_EVALUATED = 10**18
EXACT_BITS = 13_000
MOST_STRIDES = 20_000
MOST_LEVELS, WORK_OF_A_LEVEL = 5000, 5000  # of the error, whose chances give its mean


class Failure(Record):
    format: Literal[1] = 1
    probability: float  # the nearest double, which may be 0.0
    decimal: str
    exact: str | None  # unless it has thousands of digits
    m: int
    eps: str
    delta: str | None
    solved: Literal["m", "eps"] | None = None  # the one that was left out
    least_error: str | None = None  # of any hypothesis, where the labels are noisy


class MeanError(Record):
    format: Literal[1] = 1
    mean: float  # a double that is near it
    decimal: str  # two bounds, if there were too many errors to add up
    exact: str | None
    m: int
    least_error: str | None = None


def from_files(paths: Sequence[Path], given: Values, models: Mapping[str, Model]) -> Failure | MeanError:
    """One file holds the distribution. The others are spec files, for their classes."""
    _check_values(given)
    path = next((path for path in paths[1:] if _has_atoms(path)), paths[0])
    file = read_toml(path, DistributionFile)
    tables = [(other, read_toml(other, SpecFile).classes) for other in paths if other != path] + [(path, file.classes)]
    models = {**models, **read_classes((place, table) for place, classes in tables for table in classes)}
    with in_file(path), running(models.get(file.model)):
        with inside("", "model"):
            model = find_model(file.model, models)
        with _as_bad_input(model):
            model, case = _case_of(model, file, given)
        result = (
            from_case(model, case, given)
            if given.keys() & {"eps", "delta"}
            else mean_error(model, case, int(given["m"]))
        )
    if model.setting.noisy and case.world:
        return result.model_copy(update={"least_error": str(min(map(case.world.error, case.world.extra)))})
    return result


def _case_of(model: Model, file: DistributionFile, given: Values) -> tuple[Model, Case]:
    """With noise, a [[class]] is taken as the finite class that it is on the atoms."""
    noise = given.get("noise", file.noise)
    atoms, sizes = file.atoms if noise is None else flipped(file.atoms, noise), _sizes(model, file, given)
    is_noisy = noise is not None or (model.wording is not None and has_both_labels(atoms))
    if is_noisy and not model.setting.noisy and not (file.hypotheses and model.has_one_class):
        agnostic = MODELS["agnostic"]
        return agnostic, own_case(agnostic, atoms, as_a_finite_class(model, atoms), sizes)
    hypotheses = file.hypotheses
    if noise is not None:  # a row may have a label for each atom, and there are now twice as many
        hypotheses = [
            [*chain(*zip(row, row, strict=True))] if len(row) == len(file.atoms) else row for row in hypotheses
        ]
    return model, own_case(model, atoms, hypotheses, sizes)


def mean_error(model: Model, case: Case, m: int) -> MeanError:
    """E(error(h)), from the chance of each error that the learner can have. All of those share one budget."""
    assert case.world is not None
    distribution, run = case.world.distribution, Run.of(model, case, reals.PRECISIONS[-1], 5 * budget.EXACT)
    is_short = m * distribution.total.bit_length() <= EXACT_BITS
    bits = run.bits if is_short else reals.PRECISIONS[1]

    def chance_of_reaching(level: Fraction) -> Real | None:
        try:
            run.spend(WORK_OF_A_LEVEL)
            return _law_in(run, Threshold(level, strict=False, bits=run.bits))(bits, m)
        except TooLarge:
            if level * distribution.total <= isqrt(distribution.total + 1):  # the first that is asked for
                raise
            return None

    with _as_bad_input(model):
        mean = mean_by_levels(bits, chance_of_reaching, distribution.total, MOST_LEVELS)
        check_run(Run.of(model, case, fuel=10 * budget.EXACT), m)
    is_known = mean == 0 or enclosure.is_narrow(mean)
    decimal = decimals.approximate(mean, 12) if is_known else decimals.readable(mean)
    exact = None if isinstance(mean, Interval) or reals.length(mean) > EXACT_BITS else str(mean)
    return MeanError(mean=enclosure.rough(mean), decimal=decimal, exact=exact, m=m)


def least_eps(model: Model, case: Case, m: int, delta: Rational) -> Fraction:
    """The least eps that the error passes with a chance of at most delta. It is an error that the learner can have."""
    assert case.world is not None
    total = case.world.distribution.total
    parts = least_whole(
        lambda parts: _is_at_most(failure_law(model, case, Fraction(parts, total)), m, delta), most=total
    )
    assert parts is not None  # no error is above 1
    return Fraction(parts, total)


def _is_at_most(law: Law, m: int, delta: Rational) -> bool:
    return reals.refine(lambda bits: reals.compare(bits, law(bits, m), delta)) <= 0


def from_case(model: Model, case: Case, given: Values) -> Failure:
    """The case has the model's sizes and a world. `given` has two of m, eps and delta."""
    assert case.world is not None
    with _as_bad_input(model):
        solved: Literal["m", "eps"] | None = "m" if "m" not in given else None
        if "eps" not in given:
            given, solved = {**given, "eps": least_eps(model, case, int(given["m"]), given["delta"])}, "eps"
        law = failure_law(model, case, given["eps"])
        wavers_on = None if model.learner.monotone else case.world.distribution
        m = int(given["m"]) if "m" in given else least_m(law, given["delta"], wavers_on)
        check_run(Run.of(model, case, fuel=10 * budget.EXACT), m)
        return _result(law, m, case.world.distribution, given).model_copy(update={"solved": solved})


@contextmanager
def _as_bad_input(model: Model) -> Iterator[None]:
    """Tell the user what to change, where the work is too much or the call too close."""
    try:
        yield
    except TooLarge as error:
        cure = "merge or remove atoms, or lower m" if model.setting.noisy else "merge or remove atoms"
        raise InputError(str(error), cure, code="too-large") from None
    except TooClose:
        cause = "the probability is too near delta to tell them apart"
        raise InputError(cause, "change delta a little", code="too-close") from None


def _sizes(model: Model, file: DistributionFile, given: Values) -> Values:
    """Take each size from the command, or else from the file."""
    sizes = {}
    for name in SIZES:
        size = given.get(name, getattr(file, name))
        if size is None:
            continue
        if name not in model.sizes:
            raise InputError(
                f"the model '{model.name}' has no size {name}", "leave it out", code="unknown-name", name=name
            ).within("", name)
        sizes[name] = size
    return sizes


def _has_atoms(path: Path) -> bool:
    with in_file(path):
        return "atoms" in parse_toml(read_text(path))


def _result(law: Law, m: int, distribution: Distribution, given: Values) -> Failure:
    if isinstance(law, DeferredPowers) and not law.is_small(m):
        law = law.powers
    terms = len(law.coefficients) if isinstance(law, PowerSum) else 0
    short = m * distribution.total.bit_length() <= EXACT_BITS and terms <= 20_000
    nearest, decimal = rounded(law, m)
    return Failure(
        probability=nearest,
        decimal=decimal,
        exact=str(law(reals.PRECISIONS[-1], m)) if short else None,
        m=m,
        eps=str(given["eps"]),
        delta=str(given["delta"]) if "delta" in given else None,
    )


def _check_values(given: Values) -> None:
    def bad_value(name: str, cure: str) -> InputError:
        return InputError(f"{name} is {decimals.readable(given[name])}", cure, code="out-of-range", name=name)

    known = ("m", "eps", "delta", "noise", *SIZES)
    for name in given:
        if name not in known:
            raise InputError(f"there is no value called '{name}'", suggest(name, known), code="unknown-name", name=name)
    asked = given.keys() & {"m", "eps", "delta"}
    if len(asked) != 2 and asked != {"m"}:
        raise InputError(
            "give two of m, eps and delta to get the third, or m alone for the mean error",
            "for example m=20 eps=0.1",
            code="missing-value",
        )
    if any(reals.length(value) > EXACT_BITS for value in given.values()):
        raise InputError("a value has thousands of digits", "round it", code="too-large")
    if "eps" in given and not 0 <= given["eps"] <= 1:
        raise bad_value("eps", "make it a number from 0 to 1")
    if "delta" in given and not 0 < given["delta"] <= 1:
        raise bad_value("delta", "make it above 0 and at most 1")
    if "m" in given and (given["m"].denominator > 1 or not 0 <= given["m"] <= LARGEST_M_EVALUATED):
        raise bad_value("m", "make it a whole number from 0 to 10**18")


def failure_law(model: Model, case: Case, eps: Rational) -> Law:
    """Give Pr(error(h) > eps), as a function of m."""
    run = Run.of(model, case, reals.PRECISIONS[-1], budget.EXACT)
    return _law_in(run, Threshold(eps, bits=run.bits))


def _law_in(run: Run, fails: Threshold) -> Law:
    model = run.of_model
    if model.learner.failure:
        return model.learner.failure(run, fails)
    if model.learner.detail(run.world) != Detail.SET:
        raise InputError(
            f"the learner of the model '{model.name}' depends on order or repeats",
            "use one that does not",
            code="ordered-learner",
            name=model.name,
        )
    atoms = len(run.world.distribution.points)
    if atoms > MOST_SLOW_ATOMS:
        raise TooLarge(f"there are {atoms} atoms, and the limit for this model is {MOST_SLOW_ATOMS}")
    return mistakes.failure_on_every_set(run, fails)


def rounded(law: Law, m: int) -> tuple[float, str]:
    """Return the nearest double, and a decimal that does not underflow."""
    for bits in (reals.PRECISIONS[0] + 16, *reals.PRECISIONS[1:]):
        value = law(bits, m)
        low, high = enclosure.doubles(value)
        if low == high and (value == 0 or enclosure.is_narrow(value)):
            break
    return high + 0.0, decimals.approximate(value, 12)


def least_m(law: Law, delta: Rational, wavers_on: Distribution | None) -> int:
    """Return the first m at which the law is at most delta. `wavers_on` is given if more examples can do harm."""
    if isinstance(law, DeferredPowers):
        law = law.powers

    def reached(m: int) -> bool:
        return _is_at_most(law, m, delta)

    if not isinstance(law, PowerSum):  # it is worked out one draw at a time, until the budget ends
        for m in range(MOST_STRIDES):
            if reached(m):
                return m
        raise InputError(f"no m below {MOST_STRIDES:,} reaches this delta", "raise delta or eps", code="out-of-reach")
    enough = least_whole(reached, most=LARGEST_M_EVALUATED)
    if enough is None:
        raise InputError("no m up to 10**18 reaches this delta", "raise delta or eps", code="out-of-reach")
    if wavers_on is None:
        return enough
    # One more draw changes the outcome only if it shows a new atom, and that grows ever less likely.
    m = 0
    new_atom = PowerSum.of((w, 1 - p) for w, p in zip(wavers_on.weights, wavers_on.masses, strict=True))
    for _ in range(MOST_STRIDES):
        if m >= enough or reached(m):
            return min(m, enough)
        drift = decimals.ends(new_atom(256, m))[1] / wavers_on.total
        if drift == 0:
            return enough
        excess = decimals.ends(law(256, m))[0] - delta
        m += max(1, int(excess / Fraction(drift)))
    raise InputError(
        f"m = {enough} reaches delta, but a smaller m was not ruled out", "give m instead", code="out-of-reach"
    )
