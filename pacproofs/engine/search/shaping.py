"""The search for a hard world where no closed form is known.

Worlds are drawn by Hypothesis, or taken from a few that are hard for most learners, and their masses are tuned
exactly. The best are then tried at other values of the numbers, and made finer for as long as that promises a witness.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, takewhile
from math import inf
from typing import Any

from pacproofs.core.logic.operators import SUM, H
from pacproofs.core.logic.sorts import SAMPLE
from pacproofs.core.logic.terms import walk
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.evaluate.case import Case, check_sizes
from pacproofs.engine.search import tuning
from pacproofs.engine.search.hunt import Search
from pacproofs.engine.search.numbers import Values
from pacproofs.engine.search.space import Space, space_of
from pacproofs.engine.search.witness import check_world
from pacproofs.engine.statement import Statement
from pacproofs.errors import InputError, NoValue, TooLarge
from pacproofs.models import World
from pacproofs.support import budget

LEADS = 3  # from Hypothesis, and as many that are known
BEAM = 4  # of the worlds that are made finer, how many go on to the next step
HOPELESS = -6  # a call no closer than this is not worth a finer world
LARGEST_SHAPED = 16  # of the sizes
PARTS = (2, 3, 5, 8, 12, 20, 32, 48)
MOST_ATOMS = 100
FUEL_TO_REFINE = budget.EXACT // 4
FUEL_FOR_PYTHON = 400_000  # which is traced, and so slower
HOPE = 4  # a finer world is tried if so many times the last gain would be enough


class Shaper:
    def __init__(self, search: Search, work: int, at: Values | None = None) -> None:
        """With `at`, the hardest worlds at those values are wanted, whether or not they come near a witness."""
        self.search, self.numbers, self.at = search, search.numbers, at
        # Without a closed form, these worlds are all that there is to attack the probability with.
        self.matters = search.is_about_chance and not search.has_closed_form
        self.work = work * (8 if self.matters else 1)
        self.known: set[tuple[Point, ...]] = set()
        self._places: dict[object, list[Values]] = {}
        self._spaces: dict[object, Space | None] = {}

    def space(self, values: Values) -> Space | None:
        sizes = self.search.sizes(values)
        if (key := tuple(sizes.values())) not in self._spaces:
            self._spaces[key] = None
            with suppress(TooLarge):
                check_sizes(values, dict.fromkeys(sizes, LARGEST_SHAPED) | {**self.search.judge.largest})
                assert self.search.model is not None
                space = space_of(self.search.model, sizes, self.search.spend)
                self._spaces[key] = space if space and space.frames else None
        return self._spaces[key]

    def probes(self) -> list[Values]:
        """Moderate values, at which one world is compared with another: at the model's own sizes, and past them."""
        model, numbers = self.search.model, self.numbers
        if model is None or model.setting.is_uniform or self.search.evidence.counterexample:
            return []
        if self.at:
            return [self.at]
        moderate = {**numbers.moderate, **({} if self.search.is_about_chance else {"m": 2})}
        larger = [{**moderate, **{name: size + 4 for name, size in model.sizes.items()}}] * self.matters
        found = [numbers.toward(wanted) for wanted in (moderate, *larger)]
        found += [case.values for _, case in self.search.evidence.best(1) if not numbers.is_complete(found[0])]
        return [*{(*values.values(),): values for values in found if numbers.is_complete(values)}.values()]

    def tune(self, values: Values, world: World) -> float | None:
        """The closest call among the shares, which are tried for as long as they come closer."""
        best = -inf
        for threshold in self.search.aims(values)[:1] if len(world.distribution.points) > 1 else ():
            for share in tuning.shares(world, threshold):
                found = tuning.tuned(world, threshold, share)
                score = self.search.attempt(Case(values, found, share=share) if found else None)
                if score is None or -1000 < best >= score or self.search.has_failed:
                    break
                best = max(best, score)
        return inf if self.search.has_failed else best if best > -inf else None

    def draw(self, count: int) -> None:
        model, search = self.search.model, self.search
        if model is None or not (probes := self.probes()):
            return
        from hypothesis import strategies as st

        from pacproofs.engine.search import drawn
        from pacproofs.engine.search.guided import guided

        def with_values(values: Values, worlds: st.SearchStrategy[Any], is_own: bool = False) -> Any:
            return st.tuples(st.just(values), worlds, st.just(is_own))

        def attempt(found: tuple[Values, World, bool]) -> float | None:
            values, world, is_own = found
            if is_own:
                self.check_own(values, world)
            search.has_failed = False
            search.spend(40)
            score = None if self.matters and not is_own else search.attempt(Case(values, world))
            scores = [score, self.tune(values, world)] if search.is_about_chance and not search.has_failed else [score]
            return inf if search.has_failed else max((s for s in scores if s is not None), default=None)

        places = probes if self.matters else [*probes, *search.small_values(4)]
        options, own = [], []
        for values in places:
            sizes, threshold = search.sizes(values), (*search.aims(values), Fraction(1, 10))[0]
            if space := self.space(values):
                options.append(with_values(values, drawn.worlds(space, threshold)))
                own += [with_values(values, worlds, True) for worlds in drawn.own_worlds(model, sizes)]
        for strategies, fuel in ((own, 20 * budget.CASE), (options, budget.CASE)):
            if strategies and not search.evidence.counterexample:
                finished = search.begin("Hypothesis", max(self.work, 2 * fuel * bool(own)), fuel)
                if guided(st.one_of(strategies), attempt, finished, count * (3 if self.matters else 1)):
                    search.evidence.counterexample = search.last_failure

    def check_own(self, values: Values, world: object) -> None:
        assert self.search.model is not None
        try:
            if not isinstance(world, World):
                raise InputError(f"it is a {type(world).__name__}, and not a World")
            if not isinstance(world.target, self.search.model.concepts.concept):
                raise InputError("its target is not one of the model's concepts")
            points, masses = world.distribution.points, world.distribution.masses
            if not all(isinstance(number, int | Fraction) for number in chain(masses, *points)):
                raise InputError("it has a number that is not an int or a Fraction")
            if Distribution.of(zip(points, masses, strict=False)) != world.distribution:
                raise InputError("it has a point twice, or with no mass")
            check_world(self.search.judge, Case(values, world), "it")
        except (InputError, NoValue) as error:
            raise InputError(
                f"a strategy of the model '{self.search.model.name}' drew a world that is not the model's: {error}; "
                "draw a World with one of its targets, and atoms in its X"
            ) from None

    def try_known(self) -> None:
        for values in self.probes():
            finished = self.search.begin("general worlds", self.work, 2 * budget.CASE)
            space = self.space(values)
            for world in tuning.known_worlds(space, self.search.is_about_chance) if space else ():
                if finished():
                    break
                if world:
                    self.known.add(world.distribution.points)
                    if self.tune(values, world) is None or self.is_coin(world):
                        self.search.attempt(Case(values, world))

    def is_coin(self, world: World) -> bool:
        """A count strays furthest from its mean on two heavy atoms, so those are tried as they are too."""
        return self.matters and not self.search.reads_error and len(world.distribution.points) == 2

    def push(self) -> None:
        closest, beam = self.search.evidence.closest, []
        for lead in self.leads() if self.matters else ():
            seen = len(closest)
            self.search.stage(None, self.elsewhere(lead), self.work // 8, far=True)
            calls = [case for _, case in sorted(closest[seen:], key=lambda call: -call[0].score)]
            far = [case for case in calls if min(case.values.values(), default=1) < 1e-9]
            beam += [lead, *calls[:1], *far[:1]] if lead.share else []
        if not _reads_a_count(self.search.judge.statement):
            self.refine(beam)

    def leads(self) -> list[Case]:
        """The tuned cases that came closest, without those that are alike; and the best with one light atom.

        The best drawn one that can be made finer is always among them.
        """
        best: dict[bool, dict[object, Case]] = {False: {}, True: {}}
        for _, case in self.search.evidence.best(None):
            if case.share and case.world:
                points = case.world.distribution.points
                best[points in self.known].setdefault(tuple(map(case.world.target, points)), case)
        pairs = (case for kind in best.values() for case in kind.values() if _light(case) == 1)
        roomy = (case for case in best[False].values() if case.world and tuning.has_room(case.world))
        found = [case for kind in best.values() for case in [*kind.values()][:LEADS]]
        found += [*islice(pairs, 1), *(case for case in islice(roomy, 1) if case not in found)]
        untuned = (case for _, case in self.search.evidence.best(None) if not case.share)
        return [*found, *islice((case for case in untuned if case.world and self.is_coin(case.world)), 1)]

    def elsewhere(self, lead: Case) -> Iterator[Case | None]:
        assert lead.world is not None
        sizes = self.search.sizes(lead.values)
        if (key := tuple(sizes.values())) not in self._places:
            self._places[key] = [] if self.at else [*self.search.extremes(sizes), *self.numbers.loose(sizes)]
        for values in self._places[key]:
            yield from self.search.variants(lead, values)

    def refine(self, cases: list[Case]) -> None:
        search = self.search
        most = FUEL_FOR_PYTHON if search.model and search.model.python else FUEL_TO_REFINE
        finished = search.begin(None, 2 * most, far=True)
        scores = [] if finished() else [(search.attempt(case) or -inf, case) for case in cases]
        beam = [(score, score, case) for score, case in scores if score > (-1000 if self.at else HOPELESS)]
        for parts in PARTS:
            before, beam = beam, []
            for _, old, case in before:
                # Nothing is known yet of what a finer world gains, so the first step must be cheap.
                search.begin(None, 0, most if parts > PARTS[0] else 4 * budget.CASE, far=True)
                new = None if finished() or parts * _light(case) > MOST_ATOMS else self.finer(case, parts)
                if new is not None and (hope := new + HOPE * (new - old)) > (new + 0.1 if self.at else 0):
                    beam.append((hope, new, case))
            beam = sorted(beam, key=lambda entry: -entry[0])[: BEAM if parts < 5 else 1]

    def finer(self, case: Case, parts: int) -> float | None:
        space = self.space(case.values)
        if space and case.world and (world := next(tuning.finer(space, case.world, parts), None)):
            fine = (Case(case.values, world, share=case.share * scale) for scale in (parts, 1))
            scores = (self.search.attempt(next(self.search.variants(one, case.values), None)) for one in fine)
            return max(takewhile(lambda score: score is not None, scores), default=None, key=lambda score: score or 0)
        return None


def _reads_a_count(statement: Statement) -> bool:
    """With no learner or class to err on more points, a sum over the sample gains nothing from a finer world."""
    terms = [*walk(statement.show)]
    adds_up = any(term.op is SUM and term.parts[0].sort == SAMPLE for term in terms)
    return adds_up and not statement.is_about_learner and H not in terms


def _light(case: Case) -> int:
    return len(case.world.distribution.points) - 1 if case.world else 0
