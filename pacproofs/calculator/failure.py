"""The exact probability that a learner fails on a user's own distribution, and the m that brings it down."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal

import numpy as np

from pacproofs.calculator.guarantee import Values
from pacproofs.calculator.own_world import own_case
from pacproofs.calculator.schema import DistributionFile
from pacproofs.calculator.values import least_whole
from pacproofs.claims.schema import SpecFile
from pacproofs.core.exact import decimals, enclosure, reals
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Distribution
from pacproofs.core.probability.samples import Detail, set_probability
from pacproofs.engine.classes.model import read_classes
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.search.order import check_run
from pacproofs.engine.statement import find_model
from pacproofs.errors import InputError, TooClose, TooLarge, suggest
from pacproofs.models import Model
from pacproofs.models.fast_lists import GreedyLaw
from pacproofs.models.loading import running
from pacproofs.models.model import Law, Threshold
from pacproofs.report import Record
from pacproofs.support import budget
from pacproofs.support.files import inside, parse_toml, read_text, read_toml

MOST_ATOMS = 16  # for a learner that is run on every set of atoms
LARGEST_M = 10**18
EXACT_BITS = 13_000
MOST_STRIDES = 20_000


class Failure(Record):
    format: Literal[1] = 1
    probability: float  # the nearest double, which may be 0.0
    decimal: str
    exact: str | None  # unless it has thousands of digits
    m: int
    eps: str
    delta: str | None


def from_files(paths: Sequence[Path], given: Values, models: Mapping[str, Model]) -> Failure:
    """One file holds the distribution. The others are spec files, for their classes."""
    _check_values(given)
    path = next((path for path in paths[1:] if _has_atoms(path)), paths[0])
    file = read_toml(path, DistributionFile)
    tables = [(other, read_toml(other, SpecFile).classes) for other in paths if other != path] + [(path, file.classes)]
    models = {**models, **read_classes((place, table) for place, classes in tables for table in classes)}
    with inside(str(path)), running(models.get(file.model)):
        model = find_model(file.model, models)
        sizes = {name: size for name in "nkd" if (size := given.get(name, getattr(file, name))) is not None}
        for name in sizes.keys() - model.sizes.keys():
            raise InputError(f"the model '{model.name}' has no size {name}; leave it out")
        try:
            case = own_case(model, file.atoms, file.hypotheses, sizes)
            assert case.world is not None
            law, delta = failure_law(model, case, given["eps"]), given.get("delta")
            wavers_on = None if model.learner.monotone else case.world.distribution
            m = int(given["m"]) if delta is None else least_m(law, delta, wavers_on)
            check_run(Run.of(model, case, fuel=10 * budget.EXACT), m)
            return _result(law, m, case.world.distribution, given)
        except TooLarge as error:
            raise InputError(f"{error}; merge or remove atoms{', or lower m' * model.setting.noisy}") from None
        except TooClose:
            raise InputError("the probability is too near delta to tell them apart; change delta a little") from None


def _has_atoms(path: Path) -> bool:
    with inside(str(path)):
        return "atoms" in parse_toml(read_text(path))


def _result(law: Law, m: int, distribution: Distribution, given: Values) -> Failure:
    if isinstance(law, GreedyLaw) and not law.is_small(m):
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
    known = ("m", "eps", "delta", "n", "k", "d")
    for name in given.keys() - set(known):
        raise InputError(f"there is no value called '{name}'; {suggest(name, known)}")
    if "eps" not in given or ("m" in given) == ("delta" in given):
        raise InputError("give eps, and either m for a probability or delta for the least m; for example m=20 eps=0.1")
    if any(reals.length(value) > EXACT_BITS for value in given.values()):
        raise InputError("a value has thousands of digits; round it")
    if not 0 <= given["eps"] <= 1:
        raise InputError(f"eps is {decimals.readable(given['eps'])}; make it a number from 0 to 1")
    if not 0 < given.get("delta", 1) <= 1:
        raise InputError(f"delta is {decimals.readable(given['delta'])}; make it above 0 and at most 1")
    if (m := given.get("m", 0)).denominator > 1 or not 0 <= m <= LARGEST_M:
        raise InputError(f"m is {decimals.readable(m)}; make it a whole number from 0 to 10**18")


def failure_law(model: Model, case: Case, eps: Rational) -> Law:
    """Pr(error(h) > eps), as a function of m."""
    run = Run.of(model, case, reals.PRECISIONS[-1], budget.EXACT)
    if model.learner.failure:
        return model.learner.failure(run, Threshold(eps, bits=run.bits))
    if model.learner.detail(run.world) != Detail.SET:
        raise InputError(f"the learner of the model '{model.name}' depends on order or repeats; use one that does not")
    target, distribution = run.world.target, run.world.distribution
    if (atoms := len(distribution.points)) > MOST_ATOMS:
        raise TooLarge(f"there are {atoms} atoms, and the limit for this model is {MOST_ATOMS}")
    event = np.zeros(1 << atoms, dtype=bool)
    for seen in range(len(event)):
        run.cache.clear()
        sample = tuple(x for i, x in enumerate(distribution.points) if seen >> i & 1)
        event[seen] = run.error(run.learned(target, sample), target) > eps
    return set_probability(distribution.weights, distribution.total, event)


def rounded(law: Law, m: int) -> tuple[float, str]:
    """The nearest double, and a decimal that does not underflow."""
    for bits in (reals.PRECISIONS[0] + 16, *reals.PRECISIONS[1:]):
        value = law(bits, m)
        low, high = enclosure.doubles(value)
        if low == high and (value == 0 or enclosure.is_narrow(value)):
            break
    return high + 0.0, decimals.approximate(value, 12)


def least_m(law: Law, delta: Rational, wavers_on: Distribution | None) -> int:
    """The first m at which the law is at most delta. `wavers_on` is given if more examples can do harm."""
    if isinstance(law, GreedyLaw):
        law = law.powers

    def reached(m: int) -> bool:
        return reals.refine(lambda bits: reals.compare(bits, law(bits, m), delta)) <= 0

    if not isinstance(law, PowerSum):  # it is worked out one draw at a time, until the budget ends
        for m in range(MOST_STRIDES):
            if reached(m):
                return m
        raise InputError(f"no m below {MOST_STRIDES:,} reaches this delta; raise delta or eps")
    found = least_whole(reached, most=LARGEST_M)
    if found is None:
        raise InputError("no m up to 10**18 reaches this delta; raise delta or eps")
    if wavers_on is None:
        return found
    # One more draw changes the outcome only if it shows a new atom, and that grows ever less likely.
    m = 0
    for _ in range(MOST_STRIDES):
        if m >= found or reached(m):
            return min(m, found)
        fresh = PowerSum.of((w, 1 - p) for w, p in zip(wavers_on.weights, wavers_on.masses, strict=True))
        drift = decimals.ends(fresh(256, m))[1] / wavers_on.total
        m += max(1, int((decimals.ends(law(256, m))[0] - delta) / Fraction(drift))) if drift else found
    raise InputError(f"m = {found} reaches delta, but a smaller m was not ruled out; give m instead")
