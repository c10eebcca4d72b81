"""The exact value of Pr(...) and E(...) over samples, by the first of METHODS that applies.

The last method lists the samples, which is the definition. Each of the others is tested against it.
To add a method, give `Shape` what it recognises, write a function of a `Query`, and put it in METHODS.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import isqrt
from typing import Any, NamedTuple

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import GREATER
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import CONCEPT, REAL
from pacproofs.core.logic.terms import Term, Var
from pacproofs.core.probability import samples
from pacproofs.core.probability.means import mean_by_levels
from pacproofs.core.probability.samples import Detail, Sample
from pacproofs.engine.evaluate import events, mistakes, sets
from pacproofs.engine.evaluate.case import Run, slot
from pacproofs.engine.evaluate.counts import Counts, reads_counts
from pacproofs.engine.evaluate.sampling import detail_read
from pacproofs.engine.evaluate.shape import Shape
from pacproofs.errors import TooLarge, Undefined, Unlisted
from pacproofs.models.family import Law, Threshold

FEW_ATOMS = 3  # up to this many, the learner itself is run on every sample, even where there is a shorter way
SMALL_SIZE = 8  # unless one of the model's sizes is larger than this
MANY_ATOMS = 12  # past this many, a bound is taken where listing would give the exact value
MOST_LEVELS, MOST_LEVELS_OF_A_FAMILY = 100, 40  # of the error, whose chances give its mean
LEVELS_TO_A_DRAW = 64
LEVELS_ABOVE, LEVELS_BELOW = 8, 3  # of 0, at which a gap is looked at
MOST_LISTED = 500_000  # units of work, where the levels will do instead
LONGEST_SAMPLE_WRITTEN_OUT = 20_000

Code = Callable[[Run], Any]


class Mean:
    """A mean over samples, compiled. Calling it on a run gives its value."""

    def __init__(self, shape: Shape, sample: Var, body: Term, body_code: Code, compile: Callable[[Term], Code]) -> None:
        """The `body` is that of the shape's term, with the variable `sample` for the sample."""
        self.shape = shape
        self.sample = sample
        self.compile = compile
        self.is_chance = ops.is_chance(shape.term)
        self.body, self.body_code = body, body_code
        self.length = compile(shape.term.parts[0].parts[0])
        self.detail = detail_read(sample, body)
        self.counts = Counts(body, sample, compile) if reads_counts(body, sample) else None
        self.methods = [method for method in METHODS if method.suits(self)]
        self._parts: dict[Term, Code] = {}

    def __call__(self, run: Run) -> Real:
        query = Query(self, run, sets.sample_size(run, self.length(run)))
        for method in self.methods:
            value = method.value(query)
            if value is not None:
                break
        assert value is not None  # the last method always applies
        if enclosure.is_narrow(value, 10):
            return value
        run.bounded = True
        return reals.clamped(run.bits, value) if self.is_chance else value

    def evaluate(self, part: Term, run: Run) -> Any:
        """Return the value of a term that a method has derived from the mean."""
        if part not in self._parts:
            self._parts[part] = self.compile(part)
        return self._parts[part](run)

    @cached_property
    def threshold_needs_only_outline(self) -> bool:
        return self.shape.failure is not None and events.only_mistakes(self.shape.failure.threshold)


@dataclass
class Query:
    """A mean to be evaluated on one run, over samples of m draws."""

    mean: Mean
    run: Run
    m: int
    _fails: Threshold | None = None

    @property
    def fails(self) -> Threshold:
        """For a probability of failure, which errors are failures."""
        if self._fails is None:
            failure = self.mean.shape.failure
            assert failure is not None
            with _outline(self.run, self.mean.threshold_needs_only_outline) as run:
                self._fails = Threshold(self.mean.evaluate(failure.threshold, run), failure.strict, run.bits)
            _check_one_question(self.run, (self._fails, self.m))
        return self._fails


# The chance that the learner's error fails a threshold, at any m. It is None where the method does not apply.
FailureLaw = Callable[[Run, Threshold, int], Law | None]


class Method(NamedTuple):
    name: str
    suits: Callable[[Mean], object]  # whether the formula has the right shape; asked once
    value: Callable[[Query], Real | None]  # None if it does not apply to this world, or to this m
    failure_law: FailureLaw | None = None  # if it gives the law of the learner's error


def _by_failure_law(name: str, failure_law: FailureLaw) -> Method:
    def value(query: Query) -> Real | None:
        run, failure = query.run, query.mean.shape.failure
        assert failure is not None
        law = failure_law(run, query.fails, query.m)
        return None if law is None else _or_opposite(run, law(run.bits, query.m), failure.opposite)

    return Method(name, lambda mean: mean.shape.failure, value, failure_law)


def _law_of_family(run: Run, fails: Threshold, m: int) -> Law | None:
    assert run.model is not None
    family = run.family
    if family is None:
        return None
    atoms = family.atoms(run.sizes)
    is_large = atoms > FEW_ATOMS or max(run.sizes.values(), default=0) > SMALL_SIZE
    if family.is_for_any_learner or (is_large and run.model.learner.closed_forms):
        with suppress(TooLarge):
            law = family.failure(run.sizes, fails)
            run.spend(30 + _cost_of_law(law, atoms, m))
            return law
    return None


def _cost_of_law(law: Law, atoms: int, m: int) -> int:
    """Estimate the work of evaluating a closed form, from the number of its terms and the length of its numbers."""
    if isinstance(law, PowerSum):
        terms = len(law.coefficients)
        bits = max(map(abs, law.coefficients.values()), default=0).bit_length()
    else:
        terms = atoms if 40 < atoms < 400 else 40
        bits = 1
    return terms * (4 + bits // 100 + min(m.bit_length(), 400) // 25)


def _law_of_learner(run: Run, fails: Threshold, m: int) -> Law | None:
    assert run.model is not None
    learner = run.model.learner
    if run.outlined or learner.failure is None:
        return None
    if len(run.world.distribution.points) > 2 * FEW_ATOMS or learner.always_use_failure:
        return learner.failure(run, fails)
    return None


def _law_on_every_set(run: Run, fails: Threshold, m: int) -> Law | None:
    assert run.model is not None
    learner = run.model.learner
    if run.outlined or learner.failure or not run.model.has_one_class or learner.detail(run.world) != Detail.SET:
        return None
    if FEW_ATOMS < len(run.world.distribution.points) <= m:
        return mistakes.failure_on_every_set(run, fails)
    return None


def _by_independence(query: Query) -> Real | None:
    run, family, event = query.run, query.run.family, query.mean.shape.some_hypothesis
    assert event is not None
    if family is None or not family.has_independent_errors:
        return None
    chances = []
    with _outline(run) as outline:
        for g in outline.world.extra:
            outline.bound[slot(event.g)] = g
            chances.append(query.mean.evaluate(event.chance, outline))
    of_best, of_other = chances
    return _or_opposite(run, family.chance_of_some(run.bits, of_best, of_other), event.opposite)


def _by_reduction(query: Query) -> Real | None:
    run, mean, reduction = query.run, query.mean, query.mean.shape.reduction
    assert reduction is not None
    if not reduction.applies_to(run.of_model):
        return None
    if reduction.needs_fit and not run.of_model.learner.fits and not _has_a_faultless_hypothesis(run):
        return None
    if reduction.is_bound and not _is_for_any_learner(run) and _atoms(run) <= MANY_ATOMS:
        return None
    try:
        if not all(mean.evaluate(call(GREATER, part, ops.ZERO), run) for part in reduction.positive):
            return None
        value = mean.evaluate(reduction.mean, run)
    except Undefined:
        return None  # perhaps only in a part that the event as written would not reach
    if reduction.is_bound:
        value = reals.hull(run.bits, value, 1)
    return _or_opposite(run, value, reduction.opposite)


def _has_a_faultless_hypothesis(run: Run) -> bool:
    """If it has, a learner that makes the fewest mistakes makes none."""
    with _outline(run) as outline:
        return any(outline.error(g, outline.world.target) == 0 for g in outline.world.extra)


def _by_counts(query: Query) -> Real | None:
    run, m, counts = query.run, query.m, query.mean.counts
    assert counts is not None
    try:
        cells = counts.cells(run)
        work = counts.work(len(cells), m)
        work_of_listing = samples.count_samples(len(run.world.distribution.points), m, Detail.REPEATS) * counts.cost
        if work >= work_of_listing:
            return None
        if work > 4 * run.fuel:
            raise TooLarge("the formula reads too many counts of so large a sample")
        return counts.mean(run, cells, m)
    except Undefined:
        return None  # perhaps only at an atom that listing would not need


def _by_two_kinds(query: Query) -> Real | None:
    """In a family with two kinds of hypothesis, h is of the worse kind just when its error is not the least."""
    run, mean, family = query.run, query.mean, query.run.family
    assert mean.shape.of_learned is not None
    h, body = mean.shape.of_learned
    if family is None or not family.has_outline or not run.of_model.learner.closed_forms or len(run.world.extra) < 2:
        return None
    best, worse = run.world.extra[:2]
    least_error = run.error(best, run.world.target)
    if least_error >= run.error(worse, run.world.target):
        return None
    # The worse hypotheses are alike only towards the best, so any other that the formula names must be that.
    for var in mean.shape.term.free:
        if var.sort == CONCEPT and var != ops.TARGET and run.error(run.bound[slot(var)], best) != 0:
            return None
    run.spend(200)
    chance_of_worse = family.failure(run.sizes, Threshold(least_error))(run.bits, query.m)
    run.bound[slot(h)] = best
    at_best = mean.evaluate(body, run)
    run.bound[slot(h)] = worse
    at_worse = mean.evaluate(body, run)
    difference = reals.subtract(run.bits, at_worse, at_best)
    return reals.add(run.bits, at_best, reals.multiply(run.bits, chance_of_worse, difference))


def _by_levels(query: Query) -> Real | None:
    """Where there are too many atoms to list, find E(error(h)) from the chances that the error reaches each level."""
    run, m = query.run, query.m
    atoms = _atoms(run)
    if not _is_for_any_learner(run) and 4 * atoms * samples.count_samples(atoms, m, Detail.SET) <= min(
        run.fuel, MOST_LISTED
    ):
        return None
    _check_one_question(run, m)

    def chance_of_reaching(level: Fraction) -> Real:
        fails = Threshold(level, strict=False, bits=run.bits)
        with suppress(TooLarge):
            for method in METHODS:
                law = method.failure_law(run, fails, m) if method.failure_law else None
                if law is not None:
                    return law(run.bits, m)
        return reals.hull(run.bits, 0, 1)

    if run.family is None:
        return mean_by_levels(run.bits, chance_of_reaching, run.world.distribution.total, MOST_LEVELS)
    is_about_this_learner = run.family.is_for_any_learner or run.of_model.learner.closed_forms
    if is_about_this_learner and (least := run.family.least_mean_error()):
        return reals.hull(run.bits, least(run.bits, m), 1)
    levels = LEVELS_TO_A_DRAW * (m + 1)  # any levels give a lower bound
    return reals.hull(run.bits, mean_by_levels(run.bits, chance_of_reaching, levels, MOST_LEVELS_OF_A_FAMILY), 1)


def _by_levels_of_the_gap(query: Query) -> Real | None:
    """The gap lies between -1 and 1, and the chance that it passes a level is that of independent hypotheses."""
    run, mean = query.run, query.mean
    size = run.family.class_size(run.sizes) if run.family and run.family.has_independent_errors else None
    if size is None or size <= FEW_ATOMS:
        return None
    level, levels = Var("level", REAL, 1), LEVELS_TO_A_DRAW * (isqrt(query.m) + 1)

    def mean_of_one_side(event: str, most_asked: int) -> Real:
        chance = ops.chance(mean.sample, mean.shape.term.parts[0], template(event, mean.body, level))

        def chance_of_reaching(value: Fraction) -> Real:
            run.bound[slot(level)] = value
            reached: Real = mean.evaluate(chance, run)
            return reached

        least = mean_by_levels(run.bits, chance_of_reaching, levels, most_asked)
        return reals.add(run.bits, least, reals.hull(run.bits, 0, Fraction(1, levels)))

    above, below = mean_of_one_side("a >= b", LEVELS_ABOVE), mean_of_one_side("a <= -b", LEVELS_BELOW)
    return reals.subtract(run.bits, above, below)


def _by_listing(query: Query) -> Real:
    run, mean, m = query.run, query.mean, query.m
    if run.outlined and run.family:  # h may be a hypothesis that is not in the outline
        raise TooLarge("the class is too large to list")
    distribution, detail = run.world.distribution, mean.detail(run)
    name, body = slot(mean.sample), mean.body_code
    work = samples.count_samples(len(distribution.points), m, detail)

    can_write_one = m <= min(run.fuel // 4, LONGEST_SAMPLE_WRITTEN_OUT)
    if work > run.fuel and mean.is_chance and detail > Detail.SET and can_write_one:
        # There are too many samples, but the one that shows nothing but the heaviest atom still gives a bound.
        mass, heaviest = max(zip(distribution.masses, distribution.points, strict=True))
        least = reals.power(run.bits, mass, m)
        if enclosure.rough(least) > 1e-300:
            run.bound[name] = (heaviest,) * m
            if body(run):
                return reals.hull(run.bits, least, 1)

    def value_at(sample: Sample) -> Any:
        """Return None for an event that depends on members of an infinite collection that were not listed."""
        run.bound[name] = sample
        try:
            return body(run)
        except Unlisted:
            if mean.is_chance:
                return None
            raise

    run.spend(work)
    total: Real = 0
    for value, probability in samples.law(distribution, m, detail, value_at).items():
        if value == 0:
            continue
        part = probability(run.bits)
        if value is None:
            part = reals.hull(run.bits, 0, part)
        elif value != 1:
            part = reals.multiply(run.bits, value, part)
        total = reals.add(run.bits, total, part)
    return total


METHODS = (
    # Pr(error(h) > t), on a member of a hard family.
    _by_failure_law("the family's closed form", _law_of_family),
    # The same, on more than a few atoms, for a learner that brings a fast method.
    _by_failure_law("the learner's own method", _law_of_learner),
    # The same, for any other learner that ignores order and repeats.
    _by_failure_law("the learner on every set of atoms", _law_on_every_set),
    # Pr(any(... for g in H)), where the hypotheses err independently.
    Method("independent hypotheses", lambda mean: mean.shape.some_hypothesis, _by_independence),
    # What comes down to Pr(error(h) > t) or to E(error(h)), such as the accuracy.
    Method("reduction", lambda mean: mean.shape.reduction, _by_reduction),
    # The mean of the widest gap between error and empirical error, where the hypotheses err independently.
    Method("levels of the gap", lambda mean: mean.shape.is_widest_gap, _by_levels_of_the_gap),
    # A formula that reads only counts of the sample, such as an empirical error.
    Method("counts", lambda mean: mean.counts, _by_counts),
    # A formula about h, where every hypothesis has one of two errors.
    Method("two kinds of hypothesis", lambda mean: mean.shape.of_learned, _by_two_kinds),
    # E(error(h)), on too many atoms to list. It may give only bounds.
    Method("levels of the error", lambda mean: mean.shape.is_mean_error, _by_levels),
    # Anything else.
    Method("listing the samples", lambda mean: True, _by_listing),
)


def _or_opposite(run: Run, chance: Real, opposite: bool) -> Real:
    return reals.subtract(run.bits, 1, chance) if opposite else chance


def _atoms(run: Run) -> int:
    return run.family.atoms(run.sizes) if run.family else len(run.world.distribution.points)


def _is_for_any_learner(run: Run) -> bool:
    return run.family is not None and run.family.is_for_any_learner


def _check_one_question(run: Run, question: object) -> None:
    """A family for any learner says that some target is bad. Two of its bounds may be about different targets."""
    if _is_for_any_learner(run) and run.cache.setdefault(_check_one_question, question) != question:
        raise TooLarge("the worst target on a shattered set may differ from one probability to another")


@contextmanager
def _outline(run: Run, will_do: bool = True) -> Iterator[Run]:
    """Give a run in which two hypotheses stand for all those of the family, if it has an outline that will do."""
    if not will_do or run.family is None or not run.family.has_outline:
        yield run
        return
    outline = replace(run, _world=run.family.outline(), family=None, outlined=True, bound=dict(run.bound), cache={})
    try:
        outline.spend(20)
        yield outline
    finally:
        run.fuel = outline.fuel
