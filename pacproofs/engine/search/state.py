"""The state of the search on one statement, through which every pass tries its cases."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from math import isqrt
from random import Random

from pacproofs.core.formula.shattering import VC, growth_size
from pacproofs.core.logic.operators import is_chance
from pacproofs.core.logic.terms import walk
from pacproofs.engine.evaluate import events
from pacproofs.engine.evaluate.case import Case, check_sizes, largest_sizes
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.evaluate.premises import meets_premises
from pacproofs.engine.evaluate.shape import Shape
from pacproofs.engine.search.evidence import Evidence
from pacproofs.engine.search.numbers import Numbers, Values
from pacproofs.engine.search.space import Space, space_of
from pacproofs.engine.statement import Statement
from pacproofs.errors import TooLarge
from pacproofs.models.family import Family
from pacproofs.models.model import Model
from pacproofs.models.scene import CLASS_SIZE, Sizes, World
from pacproofs.support import budget

LARGEST_SHAPED_SIZE = 16


class Search:
    def __init__(self, statement: Statement, scope: Sizes | None = None) -> None:
        self.scope = scope or {}
        self.judge = Judge(statement)
        self.numbers = Numbers(self.judge)
        self.evidence = Evidence()
        self.random = Random(0)
        self.model = statement.model if statement.is_about_model else None
        self.judge.largest = largest_sizes(self.model, self.scope)

        shapes = [self.judge.compiler.shape(term) for term in walk(statement.show) if events.is_over_samples(term)]
        self.is_about_chance = bool(self.model and shapes)
        self.reads_error = any(shape.reads_error for shape in shapes)
        self.reads_mean_error = any(shape.is_mean_error for shape in shapes)
        self.reads_a_mean_of_h = any(shape.of_learned and not is_chance(shape.term) for shape in shapes)
        # The families that can be evaluated however many atoms they have, and whether one does better than a bound.
        self.families, self.has_closed_form = _closed_forms(self.judge, self.model, shapes)
        self.general_families = _general(self.model, self.families, self.reads_error)

        self.reads_counts = any(events.reads_a_count(shape.term) for shape in shapes)

        is_any_class = self.model is not None and not self.model.has_one_class
        self.asks_of_the_dimension = is_any_class and any(
            term == VC or growth_size(term) for term in walk(statement.show)
        )

        self.last_failure: Case | None = None  # a pass may clear it, to see whether its next cases fail
        self._fuel = budget.CASE
        self._speculative = False
        self._tried: dict[object, tuple[Status, float | None]] = {}
        self._spaces: dict[tuple[int, ...], Space | None] = {}

    @property
    def work(self) -> int:
        return self.evidence.work + self.numbers.work

    def spend(self, work: int) -> None:
        self.numbers.work += work

    def allow(self, work: int, fuel: int = budget.CASE, speculative: bool = False) -> Callable[[], bool]:
        """Start on a budget of work, and return a test of whether it is spent or a counterexample is known."""
        limit = self.work + work
        self.set_fuel(fuel, speculative)
        return lambda: self.evidence.counterexample is not None or self.work > limit

    def set_fuel(self, fuel: int, speculative: bool) -> None:
        """Say how much work each of the next cases may take, and whether they are likely to be too large."""
        self._fuel = fuel
        self._speculative = speculative

    def try_cases(
        self, cases: Iterable[Case | None], work: int, fuel: int = budget.CASE, speculative: bool = False
    ) -> None:
        """Try cases until the work is spent. None stands for a dead end, at which the budget is checked as well."""
        is_finished = self.allow(work, fuel, speculative)
        if is_finished():
            return
        for case in cases:
            self.attempt(case)
            if is_finished():
                return

    def attempt(self, case: Case | None) -> float | None:
        """Evaluate a case unless it was tried before, and return the score of how near it came to failing."""
        if case is None or not self.numbers.is_complete(case.values):
            return None
        world = case.world
        world_key = _key_of(world) if world else None
        key = (*case.values.items(), case.family, world_key, *case.functions.items())
        result = self._tried.get(key)
        if result is None:
            result = self._tried[key] = self._evaluate(case)
        status, score = result
        if status == Status.FAILS:
            self.last_failure = case
        return score

    def _evaluate(self, case: Case) -> tuple[Status, float | None]:
        outcome = self.judge.judge(case, self._fuel)
        ran_out_of_fuel = outcome.status == Status.TOO_LARGE and outcome.work > self._fuel // 2
        if ran_out_of_fuel and (self._speculative or case.world):
            # Give the rest less, or a few hopeless cases would use up the whole budget.
            self._fuel = min(self._fuel, budget.CASE // 8)
        self.evidence.note(case, outcome, self._speculative)
        if outcome.met and not self.evidence.meeting:
            # The premises were met only by a guess at an infinite collection, which they may not need.
            if meets_premises(self.judge, case, max(self._fuel, budget.CASE // 4)):
                self.evidence.meeting.append(case)
            self.spend(budget.PREMISE // 10)
        score = outcome.closest.score if outcome.closest else None
        return outcome.status, score

    def forget_too_large(self) -> None:
        """Let the cases that ran out of fuel be tried again, with more."""
        self._tried = {key: result for key, result in self._tried.items() if result[0] != Status.TOO_LARGE}

    def sizes(self, values: Values) -> Sizes:
        return {name: int(values[name]) for name in self.model.sizes} if self.model else {}

    def space(self, values: Values) -> Space | None:
        """Where the model's atoms can lie at these sizes, unless they are too large."""
        assert self.model is not None
        sizes = self.sizes(values)
        key = tuple(sizes.values())
        if key not in self._spaces:
            self._spaces[key] = None
            with suppress(TooLarge):
                check_sizes(values, {**dict.fromkeys(sizes, LARGEST_SHAPED_SIZE), **self.judge.largest})
                space = space_of(self.model, sizes, self.spend)
                if space and space.frames:
                    self._spaces[key] = space
        return self._spaces[key]

    def hard_masses(self, values: Values) -> list[Fraction]:
        """Return the masses at which the statement is likeliest to fail: its thresholds, if it has any."""
        thresholds = self.numbers.thresholds(values)
        if thresholds or not self.is_about_chance or "m" not in values:
            return thresholds
        m = int(values["m"])
        if self.reads_a_mean_of_h and self.model and self.model.setting.noisy:
            # Gaps between two errors that m draws may not tell apart. Among many hypotheses, some have more luck.
            luck = max(2, isqrt(int(values.get(CLASS_SIZE, 1)).bit_length()) // 2)
            return [Fraction(1, isqrt(m) + 2), Fraction(luck, isqrt(m) + 2 * luck)]
        if self.reads_error:
            return []
        # A mass that m draws may well miss, and a light one.
        return [Fraction(1, m + 2), Fraction(1, 20)]


def _key_of(world: World) -> object:
    """Whole weights are far quicker to hash than masses. What is extra may not be hashable at all."""
    return world.target, world.distribution.points, world.distribution.weights, repr(world.extra)


def _closed_forms(judge: Judge, model: Model | None, shapes: list[Shape]) -> tuple[list[type[Family]], bool]:
    """Return the families that suit these means, and whether one gives their values and not just a bound."""
    if model is None:
        return [], False
    families: list[type[Family]] = []
    if any(shape.reads_error for shape in shapes):
        families = model.failure_families
    elif any(shape.some_hypothesis or shape.is_widest_gap for shape in shapes):
        families = [family for family in model.families if family.has_independent_errors]
    elif judge.is_pairwise and model.learner.closed_forms and any(shape.of_learned for shape in shapes):
        families = [family for family in model.families if family.has_outline]

    reductions = [shape.reduction for shape in shapes if shape.reduction and shape.reduction.applies_to(model)]
    # Under noise, a reduction that needs a faultless hypothesis adds nothing to the families above.
    reduced = model.failure_families if reductions and (model.learner.fits or not families) else []
    exact = [*families, *(reduced if any(reduction.is_always_exact_for(model) for reduction in reductions) else [])]
    return list(dict.fromkeys([*families, *reduced])), any(not family.gives_only_a_bound for family in exact)


def _general(model: Model | None, families: list[type[Family]], reads_error: bool) -> list[type[Family]]:
    """Return those that suit the statement and ask nothing of the class but its size, or serve any learner."""
    for_any_learner = (
        [family for family in model.families if family.is_for_any_learner] if model and reads_error else []
    )
    return [family for family in dict.fromkeys([*families, *for_any_learner]) if family.is_general]
