"""The hunt for a counterexample: trying one case, and the cases that need no world to be shaped.

Budgets count work and not seconds, so that every run tries the same cases.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from math import isqrt
from random import Random

from pacproofs.core.exact import decimals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.resolve import template
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import walk
from pacproofs.engine.evaluate import events
from pacproofs.engine.evaluate.case import Case, check_sizes
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.evaluate.premises import meets_premises
from pacproofs.engine.evaluate.reduction import reduction
from pacproofs.engine.search import tuning
from pacproofs.engine.search.evidence import Evidence
from pacproofs.engine.search.numbers import Numbers, Values
from pacproofs.errors import TooLarge
from pacproofs.models import draw
from pacproofs.models.hard_coins import Independent, TwoKinds
from pacproofs.models.model import Family, Model
from pacproofs.models.scene import Pick, Sizes
from pacproofs.models.unseen import Shattered
from pacproofs.support import budget

SMALL_SIZE = 5
FEW_ATOMS = 3
LARGEST_M = 10**400
PAST_ITS_SIZES = 5  # how far past its own sizes a user's Python is called
GAIN = 0.005  # a climb ignores smaller gains, which only make the numbers longer


def _of_failure(model: Model) -> list[type[Family]]:
    """The families that give the chance that the learner fails."""
    own = model.concepts.families if model.learner.closed_forms else ()
    return [*own] or [family for family in model.families if issubclass(family, Shattered)]


class Search:
    def __init__(self, judge: Judge, evidence: Evidence, scope: Sizes | None = None) -> None:
        self.judge, self.evidence, self.numbers = judge, evidence, Numbers(judge)
        statement = judge.statement
        self.model = model = statement.model if statement.is_about_model else None
        chances = [term for term in walk(statement.show) if events.is_over_samples(term)]
        self.is_about_chance = bool(model and chances)
        # The families whose members have a closed form for the conclusion, however many atoms they have.
        self.families: list[type[Family]] = []
        self.reads_error = any(map(events.reads_error, chances))
        self.reads_mean = any(map(events.is_mean_error, chances))
        if model and self.reads_error:
            self.families = _of_failure(model)
        elif model and any(map(events.some_hypothesis, chances)):
            self.families = [f for f in model.families if issubclass(f, Independent)]
        elif model and judge.is_pairwise and model.learner.closed_forms and any(map(events.of_learnt, chances)):
            self.families = [f for f in model.families if issubclass(f, TwoKinds)]
        reduced = [r for r in map(reduction, chances) if r and model and (model.learner.fits or not r.needs_fit)]
        only_bounds = not self.families and bool(reduced) and all(r.is_bound for r in reduced)
        if model and reduced:
            self.families = self.families or _of_failure(model)
        self.has_closed_form = not only_bounds and any(not issubclass(family, Shattered) for family in self.families)
        if model and model.concepts.python:
            judge.largest = {
                name: max(size + PAST_ITS_SIZES, (scope or {}).get(name, 0)) for name, size in model.sizes.items()
            }
        self.random = Random(0)
        self.has_failed = False  # whether a case has failed since this was last cleared
        self.last_failure: Case | None = None
        self._fuel, self._far = budget.CASE, False
        self._tried: dict[object, tuple[Status, float | None]] = {}

    @property
    def work(self) -> int:
        return self.evidence.work + self.numbers.work

    def spend(self, work: int) -> None:
        self.numbers.work += work

    def begin(self, name: str | None, work: int, fuel: int = budget.CASE, far: bool = False) -> Callable[[], bool]:
        """Start a stage, and return the test of its end. One with no name goes on from the last."""
        limit, self._fuel, self._far = self.work + work, fuel, far
        if name and not self.evidence.counterexample:
            self.evidence.stage = name
        return lambda: self.evidence.counterexample is not None or self.work > limit

    def stage(
        self, name: str | None, cases: Iterator[Case | None], work: int, far: bool = False, fuel: int = budget.CASE
    ) -> None:
        finished = self.begin(name, work, fuel, far)
        with suppress(StopIteration):
            while not finished():
                self.attempt(next(cases))

    def attempt(self, case: Case | None) -> float | None:
        """Evaluate a case, once, and return how close the call was."""
        if case is None or not self.numbers.is_complete(case.values):
            return None
        world = case.world and (case.world.target, case.world.distribution, repr(case.world.extra))
        key = (*case.values.items(), case.family, world)
        if key not in self._tried:
            outcome = self.judge.judge(case, self._fuel)
            if outcome.status == Status.TOO_LARGE and outcome.work > self._fuel // 2 and (self._far or case.world):
                self._fuel = min(self._fuel, budget.CASE // 8)  # or a few hopeless cases would use up the whole budget
            self.evidence.note(case, outcome, self._far)
            if outcome.met and not self.evidence.meeting:
                if meets_premises(self.judge, case, max(self._fuel, budget.CASE // 4)):
                    self.evidence.meeting.append(case)
                self.spend(budget.GLANCE // 10)
            self._tried[key] = outcome.status, outcome.closest.score if outcome.closest else None
        status, score = self._tried[key]
        if status == Status.FAILS:
            self.has_failed, self.last_failure = True, case
        return score

    def forget_too_large(self) -> None:
        """So that those cases are tried again, with more fuel."""
        self._tried = {key: found for key, found in self._tried.items() if found[0] != Status.TOO_LARGE}

    def aims(self, values: Values) -> list[Fraction]:
        """The masses that are hard at these values. With no threshold: one that a sample may miss, and a light one."""
        found = self.numbers.thresholds(values)
        if found or not self.is_about_chance or "m" not in values:
            return found
        m = int(values["m"])
        if self.reads_mean and self.model and self.model.setting.noisy:  # a gap that m draws may not tell
            return [Fraction(1, isqrt(m) + 2), Fraction(2, isqrt(m) + 4)]
        return [] if self.reads_error else [Fraction(1, m + 2), Fraction(1, 20)]

    def sizes(self, values: Values) -> Sizes:
        return {name: int(values[name]) for name in self.model.sizes} if self.model else {}

    def spread(self, count: int, largest_size: int | None) -> Iterator[Values]:
        """The simplest values of the numbers, with random and extreme ones in between."""
        simplest, corners = self.numbers.grid(), self.numbers.corners()
        for turn in range(count):
            if turn >= 4 and largest_size is None:
                yield next(corners, {})
            yield next(simplest, {})
            yield self.numbers.draw(self.random.randint, largest_size)

    def small_values(self, count: int) -> list[Values]:
        drawn = (self.numbers.draw(self.random.randint, SMALL_SIZE) for _ in range(count))
        return [values for values in drawn if self.numbers.is_complete(values)]

    def sharp_cases(self, count: int) -> Iterator[Case | None]:
        for values in self.spread(count, None) if self.is_about_chance else ():
            yield None
            yield from self.hardest(values)

    def far_cases(self) -> Iterator[Case | None]:
        for values in self.extremes({}) if self.is_about_chance or self.model is None else ():
            yield None if self.model else Case(values)
            yield from self.hardest(values) if values.get("m", 0) < LARGEST_M else ()

    def extremes(self, fixed: Values) -> Iterator[Values]:
        """If no premise ties m to the rest, it also goes to where the bound on the chance is moderate."""
        yield from self.numbers.extremes(fixed)
        statement, lengths = self.judge.statement, self.numbers.lengths
        for _, small, large in self.judge.inequalities[:1] if not any(map(self.numbers.is_tied, lengths)) else ():
            bound = large if events.is_over_samples(small) else template("1 - a", small)
            if self.is_about_chance and bound.free and {var.name for var in bound.free} <= self.numbers.sorts.keys():
                premises = (*statement.premises, template("a <= 1/20", bound))
                yield from Numbers(Judge(replace(statement, premises=premises))).extremes(fixed)

    def hardest(self, values: Values, kind: type[Family] | None = None) -> Iterator[Case]:
        if self.model and self.numbers.is_complete(values):
            for threshold in self.aims(values):
                sizes = self.sizes(values)
                is_small = max(sizes.values(), default=0) <= 2 * SMALL_SIZE
                # With no closed form, a member has to be written out.
                for family in [kind] if kind else self.families or [*self.model.concepts.families] * is_small:
                    for member in draw.members(family, sizes, threshold, sharp=True):
                        if self.families or member.atoms(sizes) <= FEW_ATOMS:
                            yield Case(values, family=member)

    def small_cases(self, count: int, worlds: int, guesses: Iterable[Mapping[str, Fraction]]) -> Iterator[Case | None]:
        for values in chain(
            self.spread(2, SMALL_SIZE),
            self.guessed(guesses),
            self.spread(count, SMALL_SIZE if self.model else None),
        ):
            yield self.complete(values, self.random.randint)
            if self.model and self.numbers.is_complete(values):
                for threshold in self.numbers.thresholds(values)[:2]:
                    small = list(draw.small_members(self.model, self.sizes(values), threshold))
                    yield from (Case(values, family=member) for member in self.random.sample(small, min(2, len(small))))
        yield from (self.draw(self.random.randint) for _ in range(worlds if self.model else worlds // 2))

    def plain_cases(self) -> Iterator[Case | None]:
        yield from (self.complete(values, self.random.randint) for values in self.numbers.plainest())

    def guessed(self, guesses: Iterable[Mapping[str, Fraction]]) -> Iterator[Values]:
        """The solver's suggestions, which count for nothing until they are evaluated."""
        for guess in islice(guesses, 8):
            values = {name: guess.get(name, Fraction(1)) for name in self.numbers.order}
            if self.numbers.admits(values):
                yield {name: value.numerator if value.denominator == 1 else value for name, value in values.items()}

    def draw(self, pick: Pick) -> Case | None:
        return self.complete(self.numbers.draw(pick, SMALL_SIZE), pick)

    def complete(self, values: Values, pick: Pick) -> Case | None:
        if self.model is None:
            return Case(values)
        if self.numbers.is_complete(values):
            try:
                check_sizes(values, self.judge.largest)
                sizes = self.sizes(values)
                self.numbers.work += 10 + 2 * min(max(sizes.values(), default=0), draw.LARGEST_SIZE)
                return Case(values, draw.draw_world(self.model, pick, sizes, self.numbers.thresholds(values)))
            except TooLarge as error:
                self.evidence.problem = self.evidence.problem or str(error)
                self.numbers.work += budget.CASE - budget.METER.charge(budget.CASE)
        return None

    def variants(self, case: Case, values: Values) -> Iterator[Case]:
        """The case with other numbers, and its world made to suit them."""
        if not self.numbers.is_complete(values):
            return
        if case.family and type(case.family) in self.families:
            yield from self.hardest(values, type(case.family))
        elif self.sizes(values) != self.sizes(case.values):
            yield from [Case(values, family=case.family)] * bool(case.family and case.family.fits(self.sizes(values)))
        elif case.world and case.share:
            found = (tuning.tuned(case.world, threshold, case.share) for threshold in self.aims(values)[:1])
            yield from (Case(values, world, share=case.share) for world in found if world)
        else:
            yield Case(values, case.world, case.family)

    def climb(self, case: Case, score: float, work: int) -> None:
        finished, improved = self.begin(None, work), True
        while improved:
            start = score
            for name in self.numbers.order:
                for values in self.neighbours(case.values, name):
                    for variant in self.variants(case, values):
                        if finished():
                            return
                        if (new := self.attempt(variant)) is not None and new > score + GAIN * abs(score):
                            case, score = variant, new
            improved = score > start

    def neighbours(self, values: Values, name: str) -> Iterator[Values]:
        value = values[name]
        moves: list[Rational] = [value + 1, value - 1, 2 * value, value // 2, value * 5 // 4]
        if self.numbers.sorts[name] == REAL:
            scaled = [value * Fraction(factor) for factor in ("1/10", "1/2", "4/5", "5/4", "2")]
            moves = [decimals.above(move, 3) for move in scaled]
            moves.append(decimals.above(Fraction(1 + value, 2), 6))
        for move in moves:
            yield from self.numbers.moved(values, name, move)
        # Rounding m up leaves slack, which another variable can take up.
        edges = self.numbers.edges(name, {other: v for other, v in values.items() if other != name})
        yield from ({**values, name: edge} for edge in edges[-4:])
