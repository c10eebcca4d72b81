"""The exact value of Pr(...) and E(...)."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from pacproofs.core.exact import binomial, enclosure, reals
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import GREATER
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import CONCEPT
from pacproofs.core.logic.terms import Bind, Term, Var, walk
from pacproofs.core.probability import samples
from pacproofs.core.probability.samples import Detail, Sample
from pacproofs.engine.evaluate import events, mistakes, sets
from pacproofs.engine.evaluate.case import Run, slot
from pacproofs.engine.evaluate.counts import Counts, reads_counts
from pacproofs.engine.evaluate.reduction import reduction
from pacproofs.errors import TooLarge, Undefined, Unlisted
from pacproofs.models.hard_coins import Independent, TwoKinds
from pacproofs.models.model import Law, Threshold
from pacproofs.models.unseen import Shattered

# Up to this many atoms the learner itself is run on every sample, even where a shortcut exists.
FEW_ATOMS = 3
MANY_ATOMS = 12  # past this many, a bound is taken where listing would give the exact value
STEPS = 24
LONGEST_WRITTEN = 20_000  # draws in a sample that is written out
READ_AS_A_SET = (ops.ALL, ops.ANY, ops.FILTER, ops.IMAGE, ops.LEAST, ops.GREATEST, ops.SUBSETS, ops.FINITE, ops.LEARN)

Code = Callable[[Run], Any]


def reading(sample: Var, *formulas: Term) -> Callable[[Run], Detail]:
    """How much of the sample the formulas read, with the learner if they run it."""
    users = [term for formula in formulas for term in walk(formula) if sample in term.parts]
    own = max(map(_detail, users, [sample] * len(users)), default=Detail.SET)
    if any(term.op is ops.LEARN for term in users):
        return lambda run: max(own, run.of_model.learner.detail(run.world))
    return lambda run: own


def _detail(user: Term, sample: Var) -> Detail:
    if isinstance(user, Bind) and user.body == sample:
        return Detail.ORDER
    if user.op in READ_AS_A_SET or (user.op is ops.IN and user.parts[0] != sample):
        return Detail.SET
    return Detail.REPEATS if user.op in (ops.SUM, ops.PRODUCT, ops.SIZE) else Detail.ORDER


def every_sample(run: Run, level: Detail) -> Iterator[Sample]:
    points, m = run.world.distribution.points, run["m"]
    run.spend(samples.count_samples(len(points), m, level))
    return samples.samples(points, m, level)


def expectation(
    term: Bind, sample: Var, body: Term, at: Callable[[Run, Sample], Any], code: Callable[[Term], Code]
) -> Callable[[Run], Real]:
    """The first method that applies. Each is tested against the last, which lists the samples."""
    length = code(term.over.parts[0])
    methods = [_of_failure(term, code), _of_some_hypothesis(term, code), _by_reduction(term, code)]
    methods += [_by_counts(sample, body, code), _of_learnt(term, code)] + [_of_mean_error] * events.is_mean_error(term)
    listing = _by_listing(term, reading(sample, body), at)

    def evaluate(run: Run) -> Real:
        k = sets.sample_size(run, length(run))
        found = next((value for method in methods if method and (value := method(run, k)) is not None), None)
        result = listing(run, k) if found is None else found
        if enclosure.is_narrow(result, 10):
            return result
        run.bounded = True
        return reals.clamped(run.bits, result) if ops.is_chance(term) else result

    return evaluate


Method = Callable[[Run, int], Real | None]  # the mean over samples of this size, where the method applies


def _of_failure(term: Bind, code: Callable[[Term], Code]) -> Method | None:
    if not (event := events.failure_event(term)):
        return None
    threshold, by_outline = code(event.threshold), events.only_mistakes(event.threshold)

    def method(run: Run, k: int) -> Real | None:
        with _outline(run, by_outline) as small:
            fails = Threshold(threshold(small), event.strict, run.bits)
        _one_target(run, (fails, k))
        if (law := shortcut(run, fails, k)) is None:
            return None
        return reals.subtract(run.bits, 1, law(run.bits, k)) if event.opposite else law(run.bits, k)

    return method


def _by_reduction(term: Bind, code: Callable[[Term], Code]) -> Method | None:
    if not (found := reduction(term)):
        return None
    chance, positive = code(found.chance), [code(call(GREATER, part, ops.ZERO)) for part in found.positive]

    def method(run: Run, k: int) -> Real | None:
        if found.needs_fit and not run.of_model.learner.fits:
            return None
        if found.is_bound and not (isinstance(run.family, Shattered) or _atoms(run) > MANY_ATOMS):
            return None
        with suppress(Undefined):  # perhaps only in a part that the event as written would not reach
            if all(test(run) for test in positive):
                value: Real = reals.hull(run.bits, chance(run), 1) if found.is_bound else chance(run)
                return reals.subtract(run.bits, 1, value) if found.opposite else value
        return None

    return method


def _atoms(run: Run) -> int:
    return run.family.atoms(run.sizes) if run.family else len(run.world.distribution.points)


def _of_learnt(term: Bind, code: Callable[[Term], Code]) -> Method | None:
    """In a family with two kinds of hypothesis, h is of the worse kind just when its error is not the least."""
    if not (found := events.of_learnt(term)):
        return None
    h, value = found[0], code(found[1])
    others = [slot(var) for var in term.free if var.sort == CONCEPT and var != ops.TARGET]

    def method(run: Run, k: int) -> Real | None:
        family = run.family
        if not isinstance(family, TwoKinds) or not run.of_model.learner.closed_forms or len(run.world.extra) < 2:
            return None
        (best, worse, *_), target = run.world.extra, run.world.target
        if run.error(best, target) >= run.error(worse, target) or any(run.error(run.bound[g], best) for g in others):
            return None
        run.spend(200)
        chance = family.failure(run.sizes, Threshold(run.error(best, target)))(run.bits, k)
        good, bad = (value(run) for run.bound[slot(h)] in (best, worse))
        return reals.add(run.bits, good, reals.multiply(run.bits, chance, reals.subtract(run.bits, bad, good)))

    return method


def _one_target(run: Run, question: object) -> None:
    if isinstance(run.family, Shattered) and run.cache.setdefault(Shattered, question) != question:
        raise TooLarge("the worst target on a shattered set may differ from one probability to another")


def _of_mean_error(run: Run, k: int) -> Real | None:
    """Where there are too many atoms to list, a lower sum for the integral of Pr(error(h) > t)."""
    atoms = _atoms(run)
    if not isinstance(run.family, Shattered) and 4 * atoms * samples.count_samples(atoms, k, Detail.SET) <= run.fuel:
        return None
    _one_target(run, k)

    def above(level: Fraction) -> Real:
        with suppress(TooLarge):
            if law := shortcut(run, Threshold(level, bits=run.bits), k):
                return law(run.bits, k)
        return 0

    # The steps are laid round the usual error. Any steps give a true bound.
    halvings = range(k.bit_length() + 8)
    usual = bisect_left(halvings, True, key=lambda i: enclosure.rough(above(Fraction(1, 2**i))) > 0.3)
    step = Fraction(4, STEPS << max(usual, 2))
    least = reduce(partial(reals.add, run.bits), (above(step * i) for i in range(1, STEPS + 1)))
    return reals.hull(run.bits, reals.clamped(run.bits, reals.multiply(run.bits, least, step)), 1)


def _of_some_hypothesis(term: Bind, code: Callable[[Term], Code]) -> Method | None:
    if not (event := events.some_hypothesis(term)):
        return None
    chance = code(event.chance)

    def method(run: Run, k: int) -> Real | None:
        if not isinstance(run.family, Independent):
            return None
        with _outline(run, True) as small:
            best, other = (chance(small) for small.bound[slot(event.g)] in small.world.extra)
        others = binomial.any_of(run.bits, other, run.family.others)
        some = reals.add(run.bits, best, reals.multiply(run.bits, others, reals.subtract(run.bits, 1, best)))
        some = reals.clamped(run.bits, some)
        return reals.subtract(run.bits, 1, some) if event.opposite else some

    return method


@contextmanager
def _outline(run: Run, will_do: bool) -> Iterator[Run]:
    """The run, with two hypotheses that stand for all those of a family too large to write out."""
    if not will_do or not isinstance(run.family, TwoKinds):
        yield run
        return
    small = replace(run, _world=run.family.outline(), family=None, outlined=True, bound=dict(run.bound), cache={})
    try:
        small.spend(20)
        yield small
    finally:
        run.fuel = small.fuel


def _by_counts(sample: Var, body: Term, code: Callable[[Term], Code]) -> Method | None:
    if not reads_counts(body, sample) or not any(term.op is ops.SUM and sample in term.parts for term in walk(body)):
        return None
    counts = Counts(body, sample, code)

    def method(run: Run, k: int) -> Real | None:
        with suppress(Undefined):  # perhaps only at an atom that listing would not need
            cells = counts.cells(run)
            work = counts.work(len(cells), k)
            if work < samples.count_samples(len(run.world.distribution.points), k, Detail.REPEATS) * counts.cost:
                if work > 4 * run.fuel:
                    raise TooLarge("the formula reads too many counts of so large a sample")
                return counts.mean(run, cells, k)
        return None

    return method


def _by_listing(
    term: Bind, detail: Callable[[Run], Detail], at: Callable[[Run, Sample], Any]
) -> Callable[[Run, int], Real]:
    def value(run: Run, drawn: Sample) -> Any:
        """None for an event that depends on members of an infinite collection that were not listed."""
        try:
            return at(run, drawn)
        except Unlisted:
            if ops.is_chance(term):
                return None
            raise

    def method(run: Run, k: int) -> Real:
        if run.outlined and run.family:  # h may be a hypothesis that is not in the outline
            raise TooLarge("the class is too large to list")
        distribution, level = run.world.distribution, detail(run)
        work = samples.count_samples(len(distribution.points), k, level)
        if work > run.fuel and ops.is_chance(term) and level > Detail.SET and k <= min(run.fuel // 4, LONGEST_WRITTEN):
            # The sample that shows nothing but the heaviest atom still gives a bound.
            mass, x = max(zip(distribution.masses, distribution.points, strict=True))
            if enclosure.rough(share := reals.power(run.bits, mass, k)) > 1e-300 and at(run, (x,) * k):
                return reals.hull(run.bits, share, 1)
        run.spend(work)
        result: Real = 0
        for found, probability in samples.law(distribution, k, level, partial(value, run)).items():
            if found is None:
                result = reals.add(run.bits, result, reals.hull(run.bits, 0, probability(run.bits)))
            elif found != 0:
                share = probability(run.bits) if found == 1 else reals.multiply(run.bits, found, probability(run.bits))
                result = reals.add(run.bits, result, share)
        return result

    return method


def shortcut(run: Run, fails: Threshold, k: int) -> Law | None:
    """A family's closed form or the learner's own method, where one applies."""
    assert run.model is not None
    learner, family = run.model.learner, run.family
    large = family and (family.atoms(run.sizes) > FEW_ATOMS or max(run.sizes.values(), default=0) > 8)
    if family and ((large and learner.closed_forms) or isinstance(family, Shattered)):
        with suppress(TooLarge):
            law = family.failure(run.sizes, fails)
            run.spend(30 + _cost(law, family.atoms(run.sizes), k))
            return law
    if run.outlined:
        return None
    atoms = len(run.world.distribution.points)
    if learner.failure and (atoms > 2 * FEW_ATOMS or run.model.setting.noisy or run.model.concepts.wording):
        return learner.failure(run, fails)
    by_set = not run.model.setting.extra and learner.detail(run.world) == Detail.SET
    if by_set and not learner.failure and FEW_ATOMS < atoms <= k:
        return mistakes.failure(run, fails, mistakes.set_seen)
    return None


def _cost(law: Law, atoms: int, k: int) -> int:
    counts = [*law.coefficients.values()] if isinstance(law, PowerSum) else [1] * (atoms if 40 < atoms < 400 else 40)
    digits = max(map(abs, counts), default=0).bit_length()
    return len(counts) * (4 + digits // 100 + min(k.bit_length(), 400) // 25)
