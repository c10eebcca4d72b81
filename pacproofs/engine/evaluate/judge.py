"""Whether a statement holds on one case, and by how much."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import INEQUALITIES
from pacproofs.core.logic.operators import THE_SAMPLE, conjunction, conjuncts
from pacproofs.core.logic.terms import Term
from pacproofs.engine.evaluate import events, sampling
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.compiler import Code, Compiler
from pacproofs.engine.evaluate.functions import Domain, domain_of
from pacproofs.engine.evaluate.instance import at_the_target
from pacproofs.engine.evaluate.sets import is_complete, sample_size
from pacproofs.engine.evaluate.thresholds import thresholds_of
from pacproofs.engine.statement import Statement
from pacproofs.errors import NoValue, TooClose, Undefined
from pacproofs.models.scene import CLASS_SIZE, Concept, Sizes
from pacproofs.support import budget

Binding = Mapping[str, Any]  # a value for each of the statement's members, the variables that range over collections

LARGEST_CLASS_WRITTEN_OUT = 4  # where an outline of two hypotheses could stand for it
UNINFORMATIVE = -1000  # the highest score of an inequality that says little, as a bound of 1 on a probability does


class Status(Enum):
    HOLDS = auto()
    FAILS = auto()
    VACUOUS = auto()  # the premises are not met
    UNDEFINED = auto()
    TOO_CLOSE = auto()
    TOO_LARGE = auto()
    BOUNDED = auto()  # a probability is known only between bounds, which do not settle it


# Which to report first. A tie is worth another try at a higher precision, and a hole in the statement is worth telling.
URGENCY = (Status.TOO_CLOSE, Status.UNDEFINED, Status.TOO_LARGE)


@dataclass(frozen=True)
class Margin:
    """How near a true inequality came to failing. The score only steers the search."""

    score: float
    small: Real
    large: Real


class Outcome(NamedTuple):
    status: Status
    met: int = 0  # how many values of the members met the premises
    binding: Binding = MappingProxyType({})  # the members, where it fails
    closest: Margin | None = None
    problem: str = ""  # why it was not decided, only to be shown
    guessed: bool = False  # part of an infinite collection was taken for the whole
    suspect: bool = False  # the conclusion is false, and a premise is too close to call
    work: int = 0


class Inequality(NamedTuple):
    """One that the conclusion asserts, wherever the guards hold."""

    guards: tuple[Term, ...]
    small: Term
    large: Term


class _Member(NamedTuple):
    name: str
    over: Code
    is_point: bool  # whether it ranges over X


class Judge:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.model = statement.model
        self.compiler = Compiler(frozenset(var for var, _ in statement.members))
        self.premises = conjunction(*statement.premises)
        self.largest: Sizes = {}  # the sizes past which a user's Python is not called
        self.memory: dict[Any, Any] = {}  # what is kept from one case to the next
        self.thresholds = thresholds_of(statement, self.compiler)
        self.inequalities = list(_inequalities(statement.show))
        # Whether two hypotheses can stand for a large class, as long as each member is the best one.
        collections = {over for _, over in statement.members}
        has_a_mean_of_h = any(events.of_learned(term) and not ops.is_chance(term) for term in statement.terms)
        is_worth_it = collections == {ops.H} or (not collections and has_a_mean_of_h)
        self.is_pairwise = is_worth_it and all(map(events.is_pairwise, (*statement.premises, statement.show)))

    def with_learner(self, learn: Callable[..., Concept]) -> "Judge":
        """Return a judge of the same statement about another learner, which is taken to depend on order."""
        assert self.statement.model is not None
        other = copy(self)
        other.memory = {}
        other.model = self.statement.model.with_learner(learn, ordered=True)
        return other

    def value(self, run: Run, term: Term) -> Any:
        return self.compiler.code(term)(run)

    def run(
        self, case: Case, bits: int = reals.PRECISIONS[0], fuel: int = 5 * budget.CASE, lenient: bool = False
    ) -> Run:
        run = Run.of(self.model, case, bits, fuel, lenient=lenient, largest=self.largest, memory=self.memory)
        family = case.family
        is_large = case.values.get(CLASS_SIZE, 0) > LARGEST_CLASS_WRITTEN_OUT
        if self.is_pairwise and is_large and family and family.has_outline:
            run.outlined = True
            run.build = family.outline
        return run

    def number(self, term: Term, case: Case) -> Any:
        """Return the value of a term with no members in it."""
        return reals.refine(lambda bits: self.value(self.run(case, bits), term))

    def sample_sizes(self, case: Case) -> list[int]:
        """Return the sizes of the samples that the statement speaks of, where the numbers alone give them."""
        sizes = []
        for term in (*self.statement.terms, *(over for _, over in self.statement.members)):
            if term.op is ops.SAMPLES and not term.loose:
                with suppress(NoValue):
                    sizes.append(sample_size(self.run(case), self.number(term.parts[0], case)))
        return list(dict.fromkeys(sizes))

    def bindings(self, run: Run) -> Iterator[Binding]:
        """Yield every way to give the members values. Each is in force in the run when it is yielded."""
        binding: dict[str, Any] = {}
        if not self._members:
            yield binding
            return
        loops = [self._values_of_member(run, 0, binding)]  # the outermost first
        while loops:
            if len(loops) == len(self._members):
                for _ in loops.pop():
                    yield binding.copy()
            elif next(loops[-1], False):
                loops.append(self._values_of_member(run, len(loops), binding))
            else:
                loops.pop()

    def _values_of_member(self, run: Run, depth: int, binding: dict[str, Any]) -> Iterator[bool]:
        """Give one member each of its values in turn, in the run and in the binding."""
        name, over, is_point = self._members[depth]
        try:
            collection = over(run)
        except Undefined:
            return  # like a premise with no value
        if name in run.functions:
            collection = [self.domains[name].value(run, run.functions[name])]
        elif run.outlined:
            collection = run.world.extra[:1]  # the best hypothesis
        values = collection
        if is_point and not is_complete(collection):
            # Points of an infinite X start out distinct, since most claims about several are easy where two coincide.
            values = _rotated(collection, depth)
        for value in values:
            run.spend()
            run.bound[name] = binding[name] = value
            yield True
        if run.lenient and not is_complete(collection):
            run.guessed = True

    @cached_property
    def domains(self) -> dict[str, Domain]:
        """Of the members that a case may choose, by their names."""
        return {
            var.name: Domain(domain, self.compiler.code(domain), is_a_set=over.op is ops.SUBSETS)
            for var, over in self.statement.members
            if (domain := domain_of(over))
        }

    @cached_property
    def at_the_target(self) -> "Judge | None":
        """The judge of what a statement about every target says of c. Where that fails, so does the statement."""
        instance = at_the_target(self.statement)
        if instance is None or instance.numbers != self.statement.numbers:
            return None
        judge = Judge(instance)
        judge.largest = self.largest
        return judge

    @cached_property
    def _members(self) -> list[_Member]:
        detail = sampling.detail_read(THE_SAMPLE, *self.statement.formulas)

        def samples(run: Run) -> Any:
            return sampling.every_sample(run, detail(run))

        return [
            _Member(var.name, samples if var == THE_SAMPLE else self.compiler.code(over), over == ops.X)
            for var, over in self.statement.members
        ]

    @cached_property
    def _sides(self) -> list[tuple[list[Code], Code, Code]]:
        """The inequalities, compiled."""
        code = self.compiler.code
        return [(list(map(code, guards)), code(small), code(large)) for guards, small, large in self.inequalities]

    def judge(self, case: Case, fuel: int, only: Binding | None = None, *, measure: bool = True) -> Outcome:
        """Evaluate for all values of the members, or for `only` one. To `measure` is to find the closest margin.

        The first try takes the listed part of an infinite collection for the whole. A failure is believed only
        without such a guess. A tie is tried again with more digits.
        """
        work = 0
        lenient = True
        bits, *higher_precisions = reals.PRECISIONS
        while True:
            run = self.run(case, bits, fuel, lenient)
            outcome = self._judge_once(run, only, measure)
            run.spend(0)  # for the last lines of a user's code
            run.cache.clear()  # whose values refer to the run, so that nothing else would free them soon
            work += (fuel - run.fuel + 10) * bits // reals.PRECISIONS[0]
            if outcome.status in (Status.FAILS, Status.UNDEFINED) and run.guessed:
                lenient = False
                continue
            if outcome.status == Status.TOO_CLOSE:
                if run.bounded and not outcome.suspect and _bounds_stay_wide(run):
                    return Outcome(Status.BOUNDED, outcome.met, work=work, guessed=run.guessed)
                if higher_precisions and work < 50 * fuel:
                    bits = higher_precisions.pop(0)
                    continue
            return outcome._replace(work=work, guessed=run.guessed)

    def _judge_once(self, run: Run, only: Binding | None, measure: bool) -> Outcome:
        premises, show = self.compiler.code(self.premises), self.compiler.code(self.statement.show)
        met = 0
        closest: Margin | None = None
        undecided: Outcome | None = None
        run.bound.update(only or {})
        try:
            for binding in self.bindings(run) if only is None else [only]:
                try:
                    if not premises(run):
                        continue
                except Undefined:
                    continue  # a premise with no value is not met
                except NoValue as error:
                    # Whether the premises are met does not matter if the conclusion is true.
                    conclusion = self._conclusion(run)
                    if conclusion is False and isinstance(error, TooClose):
                        undecided = Outcome(Status.TOO_CLOSE, 0, binding, problem=str(error), suspect=True)
                    elif conclusion is not True:
                        undecided = _more_urgent(undecided, error, binding)
                    continue
                try:
                    if not show(run):
                        return Outcome(Status.FAILS, met + 1, binding)
                except NoValue as error:
                    undecided = _more_urgent(undecided, error, binding, met=1)
                    continue
                met += 1
                if measure:
                    closest = self._closer(run, closest)
        except NoValue as error:
            undecided = _more_urgent(undecided, error, {})
        if undecided:
            return undecided._replace(met=max(met, undecided.met))
        return Outcome(Status.HOLDS if met else Status.VACUOUS, met, closest=closest)

    def _conclusion(self, run: Run) -> bool | None:
        try:
            return bool(self.value(run, self.statement.show))
        except NoValue:
            return None

    def _closer(self, run: Run, closest: Margin | None) -> Margin | None:
        """Return the narrowest margin of an inequality at this binding, unless the closest so far is as narrow."""
        for guards, small, large in self._sides:
            try:
                if guards and not all(guard(run) for guard in guards):
                    continue
                low, high = small(run), large(run)
                if low == high or not enclosure.is_narrow(low, 10) or not enclosure.is_narrow(high, 10):
                    continue
                score = _score(low, high)
            except NoValue:
                continue
            if closest is None or score > closest.score:
                closest = Margin(score, low, high)
        return closest


def _rotated(collection: Iterable[Any], places: int) -> list[Any]:
    members = deque(collection)
    members.rotate(-places)
    return list(members)


def _bounds_stay_wide(run: Run) -> bool:
    """Only the bounds from a family's closed form can narrow with more digits, and they get one more try."""
    return run.bits > reals.PRECISIONS[0] or run.family is None or run.family.gives_only_a_bound


def _more_urgent(old: Outcome | None, error: NoValue, binding: Binding, met: int = 0) -> Outcome:
    status = {Undefined: Status.UNDEFINED, TooClose: Status.TOO_CLOSE}.get(type(error), Status.TOO_LARGE)
    if old and URGENCY.index(old.status) <= URGENCY.index(status):
        return old
    return Outcome(status, met, binding, problem=str(error))


def _inequalities(show: Term, guards: tuple[Term, ...] = ()) -> Iterator[Inequality]:
    for part in conjuncts(show):
        if part.op is ops.IMPLIES:
            guard, consequence = part.parts
            yield from _inequalities(consequence, (*guards, guard))
        elif part.op in INEQUALITIES:
            yield Inequality(guards, *ops.smaller_and_larger(part))


@lru_cache(maxsize=256)
def _score(small: Real, large: Real) -> float:
    """Return a negative number, nearer to 0 the closer the call. Probabilities are compared by their odds."""
    low, high = enclosure.rough(small), enclosure.rough(large)
    if max(low, high) < 1 and reals.compare(reals.PRECISIONS[0], small, 0) > 0:
        log_odds = enclosure.rough_log(small) - enclosure.rough_log(large) + math.log1p(-high) - math.log1p(-low)
        if log_odds > -500:
            return min(log_odds, 0)
        return -500 - math.log(-499 - log_odds) / 2  # squeezed, to stay above UNINFORMATIVE
    if 0 <= low <= 1 and high < math.inf:
        return UNINFORMATIVE - (high - low)  # a bound of 1 or more, or a bound on 0
    scale = abs(low) + abs(high)
    if 0 < scale < math.inf:
        return (low - high) / scale
    return 2 * UNINFORMATIVE
