"""Whether a statement holds on one case, and by how much."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.reals import Real
from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import INEQUALITIES, is_arithmetic
from pacproofs.core.logic.operators import THE_SAMPLE, conjunction, conjuncts
from pacproofs.core.logic.sorts import CONCEPT, NUMERIC, POINT, SAMPLE
from pacproofs.core.logic.terms import Term, walk
from pacproofs.engine.evaluate import chance, events
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.compiler import Compiler
from pacproofs.engine.evaluate.reduction import reduction
from pacproofs.engine.evaluate.sets import is_complete, sample_size
from pacproofs.engine.statement import Statement
from pacproofs.errors import NoValue, TooClose, Undefined
from pacproofs.models.finite import SIZE
from pacproofs.models.hard_coins import TwoKinds
from pacproofs.models.scene import Concept, Sizes
from pacproofs.models.unseen import Shattered
from pacproofs.support import budget

Binding = Mapping[str, Any]
MOST_LISTED = 4  # hypotheses, where two can stand for them


class Status(Enum):
    HOLDS = auto()
    FAILS = auto()
    VACUOUS = auto()  # the premises are not met
    UNDEFINED = auto()
    TOO_CLOSE = auto()
    TOO_LARGE = auto()
    BOUNDED = auto()  # a probability is known only between bounds, which do not settle it


@dataclass(frozen=True)
class Margin:
    """How near a true inequality came to failing. The score only steers the search."""

    score: float
    small: Real
    large: Real


@dataclass(frozen=True)
class Outcome:
    status: Status
    met: int = 0  # how many values of the members met the premises
    binding: Binding = field(default_factory=dict)  # the members, where it fails
    closest: Margin | None = None
    problem: str = ""
    guessed: bool = False  # part of an infinite collection was taken for the whole
    suspect: bool = False  # the conclusion is false, and a premise is too close to call
    work: int = 0


class Judge:
    def __init__(self, statement: Statement) -> None:
        self.statement, self.model = statement, statement.model
        self.compiler = Compiler(frozenset(var for var, _ in statement.members))
        self.premises = conjunction(*statement.premises)
        self.largest: Sizes = {}  # the sizes past which a user's Python is not called
        self.memory: dict[Any, Any] = {}
        self._detail = chance.reading(THE_SAMPLE, *statement.formulas)
        self.thresholds = [term for term in dict.fromkeys(_thresholds(statement)) if not term.loose]
        # Then two hypotheses can stand for a large class, as long as each member is the best one.
        self.is_pairwise = {over for _, over in statement.members} == {ops.H} and all(
            map(events.is_pairwise, (*statement.premises, statement.show))
        )
        self.inequalities = list(_inequalities(statement.show))

    def with_learner(self, learn: Callable[..., Concept]) -> "Judge":
        """The same statement about another learner, which is taken to depend on order."""
        assert self.statement.model is not None
        other = copy(self)
        other.memory = {}
        other.model = self.statement.model.with_learner(learn, ordered=True)
        return other

    def value(self, run: Run, node: Term) -> Any:
        return self.compiler.code(node)(run)

    def run(
        self, case: Case, bits: int = reals.PRECISIONS[0], fuel: int = 5 * budget.CASE, lenient: bool = False
    ) -> Run:
        run = Run.of(self.model, case, bits, fuel, lenient=lenient, largest=self.largest, memory=self.memory)
        if self.is_pairwise and isinstance(case.family, TwoKinds) and case.values.get(SIZE, 0) > MOST_LISTED:
            run.outlined, run.build = True, case.family.outline
        return run

    def number(self, node: Term, case: Case) -> Any:
        """The value of a term with no members in it."""
        return reals.refine(lambda bits: self.value(self.run(case, bits), node))

    def sample_sizes(self, case: Case) -> list[int]:
        """Of the samples that the statement speaks of, where the numbers alone give them."""
        found = []
        for term in (*self.statement.terms, *(over for _, over in self.statement.members)):
            if term.op is ops.SAMPLES and not term.loose:
                with suppress(NoValue):
                    found.append(sample_size(self.run(case), self.number(term.parts[0], case)))
        return list(dict.fromkeys(found))

    def bindings(self, run: Run, depth: int = 0) -> Iterator[Binding]:
        """Every way to give the members values. Each is in force in the run when it is yielded."""
        members = self.statement.members
        if depth == len(members):
            yield {name.name: run.bound[name.name] for name, _ in members}
            return
        name, over = members[depth]
        if name == THE_SAMPLE:
            listed = chance.every_sample(run, self._detail(run))
        else:
            try:
                listed = self.value(run, over)
            except Undefined:
                return  # like a premise with no value
        listed = run.world.extra[:1] if run.outlined else listed
        # Points of an infinite X start out distinct, since most claims about several are easy where two coincide.
        for member in _rotated(listed, depth) if over == ops.X and not is_complete(listed) else listed:
            run.spend()
            run.bound[name.name] = member
            yield from self.bindings(run, depth + 1)
        run.guessed |= run.lenient and not is_complete(listed)

    def judge(self, case: Case, fuel: int, only: Binding | None = None, *, measure: bool = True) -> Outcome:
        """Evaluate for all values of the members, or for `only` one."""
        work, lenient = 0, True
        precisions = list(reals.PRECISIONS)
        while True:
            run = self.run(case, precisions[0], fuel, lenient)
            outcome = self._judge(run, only, measure)
            run.spend(0)  # for the last lines of a user's code
            run.cache.clear()  # whose values refer to the run, so that nothing else would free them soon
            work += (fuel - run.fuel + 10) * precisions[0] // reals.PRECISIONS[0]
            if outcome.status in (Status.FAILS, Status.UNDEFINED) and run.guessed:
                lenient = False
            elif outcome.status == Status.TOO_CLOSE and run.bounded and not outcome.suspect and _is_final(run):
                return Outcome(Status.BOUNDED, outcome.met, work=work, guessed=run.guessed)
            elif outcome.status == Status.TOO_CLOSE and len(precisions) > 1 and work < 50 * fuel:
                precisions.pop(0)
            else:
                return replace(outcome, work=work, guessed=run.guessed)

    def _judge(self, run: Run, only: Binding | None, measure: bool) -> Outcome:
        met, closest, trouble = 0, None, None
        premises, show = self.compiler.code(self.premises), self.compiler.code(self.statement.show)
        run.bound.update(only or {})
        try:
            for binding in self.bindings(run) if only is None else [only]:
                try:
                    if not premises(run):
                        continue
                except Undefined:
                    continue  # a premise with no value is not met
                except NoValue as error:
                    if not (anyway := self._conclusion(run)):
                        suspect = anyway is not None and isinstance(error, TooClose)
                        trouble = _first(
                            replace(_trouble(error, binding), suspect=True) if suspect else trouble,
                            _trouble(error, binding),
                        )
                    continue
                try:
                    if not show(run):
                        return Outcome(Status.FAILS, met + 1, binding)
                except NoValue as error:
                    trouble = _first(trouble, replace(_trouble(error, binding), met=1))
                    continue
                met += 1
                for call in self._calls(run) if measure else ():
                    closest = call if closest is None or call.score > closest.score else closest
        except NoValue as error:
            trouble = _first(trouble, _trouble(error, {}))
        if trouble:
            return replace(trouble, met=max(met, trouble.met))
        return Outcome(Status.HOLDS if met else Status.VACUOUS, met, closest=closest)

    def _conclusion(self, run: Run) -> bool | None:
        with suppress(NoValue):
            return bool(self.value(run, self.statement.show))
        return None

    def _calls(self, run: Run) -> Iterator[Margin]:
        for guards, small, large in self.inequalities:
            with suppress(NoValue):
                if all(self.value(run, guard) for guard in guards):
                    low, high = self.value(run, small), self.value(run, large)
                    if low != high and enclosure.is_narrow(low, 10) and enclosure.is_narrow(high, 10):
                        yield Margin(_score(low, high), low, high)


def _rotated(collection: Iterable[Any], places: int) -> list[Any]:
    members = deque(collection)
    members.rotate(-places)
    return list(members)


def _is_final(run: Run) -> bool:
    """Bounds get one more try, unless they are known to stay as wide."""
    return run.bits > reals.PRECISIONS[0] or run.family is None or isinstance(run.family, Shattered)


def _trouble(error: NoValue, binding: Binding) -> Outcome:
    status = {Undefined: Status.UNDEFINED, TooClose: Status.TOO_CLOSE}.get(type(error), Status.TOO_LARGE)
    return Outcome(status, binding=binding, problem=str(error))


def _first(old: Outcome | None, new: Outcome) -> Outcome:
    """A tie is worth another try at a higher precision, and a hole in the statement is worth telling."""
    rank = [Status.TOO_CLOSE, Status.UNDEFINED, Status.TOO_LARGE].index
    return old if old and rank(old.status) <= rank(new.status) else new


def _thresholds(statement: Statement) -> Iterator[Term]:
    """The terms that errors and masses are compared with."""
    for term in statement.terms:
        if term.op is ops.QUANTILE:
            yield term.parts[-1]
        elif term.op in (*INEQUALITIES, ops.EQUAL) and term.parts[0].sort in NUMERIC:
            for a, b in (term.parts, term.parts[::-1]):
                if b.op is ops.SUM or (b.op is ops.MEAN and b.parts[0] == ops.X):
                    yield a
            for mean in filter(events.is_mean_error, () if term.loose else walk(term)):
                if (solved := events.solved_for(term, mean, [])) and solved[0] == mean:
                    yield template("min(2*a, (1 + a)/2)", solved[2])  # which enough samples must exceed
        if events.is_over_samples(term):
            if event := events.failure_event(found.chance if (found := reduction(term)) else term):
                yield from _numbers_in(event.threshold)
            for inner in walk(term.parts[1]) if not event else ():
                for side in inner.parts if inner.op in INEQUALITIES else ():
                    yield from _numbers_in(side)


def _numbers_in(term: Term) -> Iterator[Term]:
    """Its largest parts that need no world, such as the eps of `error(g) + eps`."""
    if not term.loose and not any(part.sort in (POINT, CONCEPT, SAMPLE) or part == ops.X for part in walk(term)):
        yield term
    elif is_arithmetic(term.op):
        for part in term.parts:
            yield from _numbers_in(part)


def _inequalities(show: Term, guards: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Term, Term]]:
    """The inequalities that a conclusion asserts: their conditions, their smaller side and their larger side."""
    for part in conjuncts(show):
        if part.op is ops.IMPLIES:
            yield from _inequalities(part.parts[1], (*guards, part.parts[0]))
        elif part.op in INEQUALITIES:
            small, large = ops.smaller_and_larger(part)
            yield guards, small, large


def _score(small: Real, large: Real) -> float:
    """Negative, and nearer to 0 the closer the call. Probabilities are compared by their odds."""
    low, high = enclosure.rough(small), enclosure.rough(large)
    if max(low, high) < 1 and reals.compare(reals.PRECISIONS[0], small, 0) > 0:
        odds = enclosure.rough_log(small) - enclosure.rough_log(large) + math.log1p(-high) - math.log1p(-low)
        return min(odds, 0) if odds > -500 else -500 - math.log(-499 - odds) / 2
    if 0 <= low <= 1 and high < math.inf:
        return -1000 - (high - low)  # a bound of 1 or more, or on nothing, says little
    scale = abs(low) + abs(high)
    return (low - high) / scale if 0 < scale < math.inf else -2000
