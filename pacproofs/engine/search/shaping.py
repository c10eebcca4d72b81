"""The search for a hard world where no closed form is known.

Worlds are drawn by Hypothesis, or taken from a few that are hard for most learners, and their masses are tuned
exactly. The best are then tried at other values of the numbers, and made finer for as long as that promises a witness.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from pacproofs.core.logic.operators import SUM, H
from pacproofs.core.logic.sorts import SAMPLE
from pacproofs.core.logic.terms import walk
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import UNINFORMATIVE
from pacproofs.engine.search import cases, tuning
from pacproofs.engine.search.numbers import Values
from pacproofs.engine.search.space import Space
from pacproofs.engine.search.state import Search
from pacproofs.engine.statement import Statement
from pacproofs.models import World
from pacproofs.support import budget

WORK_OF_A_DRAW = 40
FUEL_FOR_OWN_WORLDS = 20 * budget.CASE
LEADS = 3  # how many of the drawn worlds are followed up, and how many of the general ones

ROW_LENGTHS = (2, 3, 5, 8, 12, 20, 32, 48)  # into how many atoms each light one is split, in turn
MOST_ATOMS_IN_ROWS = 100
BEAM_WIDTH = 4  # how many worlds go on from one short row to the next
HOPELESS_SCORE = -6  # a call that is no closer is not worth a finer world
OPTIMISM = 4  # a finer world is tried if so many times the last gain would be enough
FUEL_FOR_ROWS = budget.EXACT // 4
FUEL_FOR_ROWS_IN_PYTHON = 400_000  # a user's Python is traced, and so slower


class _Candidate(NamedTuple):
    """A case that is being made finer."""

    case: Case  # as it was at first
    score: float  # of its finest form so far
    promise: float  # the score that a still finer one is hoped to reach


class Shaper:
    def __init__(self, search: Search, work: int, at: Values | None = None) -> None:
        """With `at`, the hardest worlds at those values are wanted, whether or not they come near a witness."""
        self.search = search
        self.numbers = search.numbers
        self.at = at
        # Without a closed form, these worlds are all that there is to attack the probability with.
        self.is_only_attack = search.is_about_chance and not search.has_closed_form
        self.work = 8 * work if self.is_only_attack else work
        self._general: set[tuple[Point, ...]] = set()  # the atoms of the general worlds
        self._to_refine: list[Case] = []
        self._other_numbers: dict[tuple[int, ...], list[Values]] = {}

    def draw(self, count: int) -> None:
        """Let Hypothesis draw worlds, each of a geometry, labels and masses."""
        from pacproofs.engine.search import drawn  # which loads Hypothesis

        strategies = []
        for values, space in self._places_to_draw():
            hard_masses = self.search.hard_masses(values)
            threshold = hard_masses[0] if hard_masses else Fraction(1, 10)
            strategies.append(drawn.at_values(values, drawn.worlds(space, threshold), is_own=False))
        self._run_hypothesis(strategies, count, self.work, budget.CASE)

    def draw_own(self, count: int) -> None:
        """Let Hypothesis draw worlds from the strategies that a user added to the model."""
        from pacproofs.engine.search import drawn

        strategies = [
            drawn.at_values(values, worlds, is_own=True)
            for values, space in self._places_to_draw()
            for worlds in drawn.own_worlds(space.model, space.sizes)
        ]
        self._run_hypothesis(strategies, count, 2 * FUEL_FOR_OWN_WORLDS, FUEL_FOR_OWN_WORLDS)

    def _run_hypothesis(self, strategies: list[Any], count: int, work: int, fuel: int) -> None:
        from pacproofs.engine.search import drawn
        from pacproofs.engine.search.guided import guided

        search = self.search
        failures: list[Case] = []

        def attempt(draw: drawn.Draw) -> float | None:
            values, world, is_own = draw
            if is_own:
                drawn.check_own_world(search.judge, values, world)
            score = self._score_drawn(values, world, as_drawn=is_own or not self.is_only_attack)
            if search.last_failure:
                failures.append(search.last_failure)
            return score

        if strategies:
            guided(strategies, attempt, search.allow(work, fuel), 3 * count if self.is_only_attack else count)
        if failures:
            search.evidence.counterexample = failures[-1]  # the last is the one that was shrunk the most

    def _places_to_draw(self) -> Iterator[tuple[Values, Space]]:
        places = self._moderate_values()
        if places and not self.is_only_attack:
            drawn = [cases.random_values(self.search) for _ in range(4)]
            places += filter(self.numbers.is_complete, drawn)
        for values in places:
            space = self.search.space(values)
            if space:
                yield values, space

    def _score_drawn(self, values: Values, world: World, as_drawn: bool) -> float | None:
        """Try a world with its masses tuned, and perhaps as it was drawn. The score is infinite if it fails."""
        search = self.search
        search.last_failure = None
        search.spend(WORK_OF_A_DRAW)
        scores = []
        if as_drawn:
            scores.append(search.attempt(Case(values, world)))
        if search.is_about_chance and not search.last_failure:
            scores.append(self._tune(values, world))
        if search.last_failure:
            return inf
        return max((score for score in scores if score is not None), default=None)

    def try_general_worlds(self) -> None:
        search = self.search
        for values in self._moderate_values():
            is_finished = search.allow(self.work, 2 * budget.CASE)
            space = self.search.space(values)
            if space is None:
                continue
            for world in tuning.general_worlds(space, every_labelling=search.is_about_chance):
                if is_finished():
                    break
                if world:
                    self._general.add(world.distribution.points)
                    if self._tune(values, world) is None or self._is_coin(world):
                        search.attempt(Case(values, world))

    def try_other_numbers(self) -> None:
        """Try the best worlds at extreme values and at plain ones, and note which cases to make finer."""
        margins = self.search.evidence.margins
        for lead in self._leads():
            seen = len(margins)
            self.search.try_cases(self._at_other_numbers(lead), self.work // 8, speculative=True)
            if lead.share:
                closest = [case for _, case in sorted(margins[seen:], key=lambda entry: -entry[0].score)]
                extreme = [case for case in closest if min(case.values.values(), default=1) < 1e-9]
                self._to_refine += [lead, *closest[:1], *extreme[:1]]

    def try_finer_worlds(self) -> None:
        """Split each light atom into ever longer rows, in a beam search among the cases that came closest."""
        search = self.search
        if _reads_only_counts(search.judge.statement):
            return
        fuel = FUEL_FOR_ROWS_IN_PYTHON if search.model and search.model.has_user_code else FUEL_FOR_ROWS
        is_finished = search.allow(2 * fuel, speculative=True)
        if is_finished():
            return
        beam = []
        for case in self._to_refine:
            score = search.attempt(case)
            if score and score > (UNINFORMATIVE if self.at else HOPELESS_SCORE):
                beam.append(_Candidate(case, score, score))

        for length in ROW_LENGTHS:
            survivors = []
            for case, old_score, _ in beam:
                if is_finished() or length * _light_atoms(case) > MOST_ATOMS_IN_ROWS:
                    continue
                # Nothing is known yet of what a finer world gains, so the first step must be cheap.
                search.set_fuel(4 * budget.CASE if length == ROW_LENGTHS[0] else fuel, speculative=True)
                score = self._score_finer(case, length)
                if score is None:
                    continue
                promise = score + OPTIMISM * (score - old_score)
                if promise > (score + 0.1 if self.at else 0):
                    survivors.append(_Candidate(case, score, promise))
            survivors.sort(key=lambda candidate: -candidate.promise)
            beam = survivors[: BEAM_WIDTH if length < 5 else 1]

    def _score_finer(self, case: Case, length: int) -> float | None:
        """Try rows of this length, with the threshold passed by as much mass as before, and then by as many atoms."""
        space = self.search.space(case.values)
        if space is None or case.world is None:
            return None
        world = tuning.finer(space, case.world, length)
        if world is None:
            return None
        scores = []
        for share in (case.share * length, case.share):
            tuned = next(cases.variants(self.search, Case(case.values, world, share=share), case.values), None)
            score = self.search.attempt(tuned)
            if score is None:
                break
            scores.append(score)
        return max(scores, default=None)

    def _moderate_values(self) -> list[Values]:
        """Return the values at which one world is compared with another: at the model's own sizes, and past them."""
        search, numbers = self.search, self.numbers
        assert search.model is not None
        if self.at:
            return [self.at]
        wanted = {} if search.is_about_chance else {"m": 2}  # where every sample has to be listed
        options = [numbers.toward(wanted)]
        if self.is_only_attack:
            larger = {name: size + 4 for name, size in search.model.sizes.items()}
            options.append(numbers.toward(larger))
        if not numbers.is_complete(options[0]):
            options += [case.values for _, case in search.evidence.closest(1)]
        distinct = {tuple(values.values()): values for values in options if numbers.is_complete(values)}
        return list(distinct.values())

    def _tune(self, values: Values, world: World) -> float | None:
        """Try ever larger shares for as long as they come closer, and return the best score: infinite if one fails."""
        search = self.search
        best = -inf
        thresholds = search.hard_masses(values) if len(world.distribution.points) > 1 else []
        for threshold in thresholds[:1]:
            for share in tuning.shares(world, threshold):
                tuned = tuning.tuned(world, threshold, share)
                score = search.attempt(Case(values, tuned, share=share)) if tuned else None
                if search.last_failure:
                    return inf
                if score is None or (best > UNINFORMATIVE and score <= best):
                    break
                best = max(best, score)
        return best if best > -inf else None

    def _is_coin(self, world: World) -> bool:
        """A count strays furthest from its mean on two heavy atoms, so those are also tried with no tuning."""
        return self.is_only_attack and not self.search.reads_error and len(world.distribution.points) == 2

    def _leads(self) -> list[Case]:
        """Choose the cases to follow up, among those that came closest."""
        drawn: dict[tuple[bool, ...], Case] = {}  # the best with each labelling
        general: dict[tuple[bool, ...], Case] = {}
        coins = []
        for _, case in self.search.evidence.closest():
            if case.world is None:
                continue
            points = case.world.distribution.points
            if case.share:
                best = general if points in self._general else drawn
                best.setdefault(tuple(map(case.world.target, points)), case)
            elif self._is_coin(case.world):
                coins.append(case)

        leads = [*drawn.values()][:LEADS] + [*general.values()][:LEADS]
        with_one_light_atom = [case for case in (*drawn.values(), *general.values()) if _light_atoms(case) == 1]
        with_room = next((case for case in drawn.values() if case.world and tuning.has_room(case.world)), None)
        extra = [with_room] if with_room and with_room not in leads else []
        return [*leads, *with_one_light_atom[:1], *extra, *coins[:1]]

    def _at_other_numbers(self, lead: Case) -> Iterator[Case]:
        if self.at:
            return
        sizes = self.search.sizes(lead.values)
        key = tuple(sizes.values())
        if key not in self._other_numbers:
            extremes = cases.extreme_values(self.search, sizes)
            self._other_numbers[key] = [*extremes, *self.numbers.across_unit_interval(sizes)]
        for values in self._other_numbers[key]:
            yield from cases.variants(self.search, lead, values)


def _reads_only_counts(statement: Statement) -> bool:
    """With no learner or class to err on more points, a sum over the sample gains nothing from a finer world."""
    terms = list(walk(statement.show))
    adds_up = any(term.op is SUM and term.parts[0].sort == SAMPLE for term in terms)
    return adds_up and not statement.is_about_learner and H not in terms


def _light_atoms(case: Case) -> int:
    return len(case.world.distribution.points) - 1 if case.world else 0
