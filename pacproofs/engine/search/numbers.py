"""Values for a statement's numbers that meet its premises, out to their very edge.

An edge is a value next to where a comparison changes its answer, such as the least m that a sample bound allows.
The numbers are chosen one at a time, in a fixed order. If the earlier ones leave no room for one, it is left out.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import combinations, islice, product
from typing import Any, NamedTuple, TypeVar

from pacproofs.core.exact import decimals, reals
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.logic.numbers import INEQUALITIES
from pacproofs.core.logic.operators import EQUAL, SAMPLES, conjuncts
from pacproofs.core.logic.sorts import BOOL, INT, NUMERIC, REAL, Sort
from pacproofs.core.logic.terms import Call, Term, Var, walk
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.search import roots
from pacproofs.errors import NotChosen, NoValue, TooClose, TooLarge
from pacproofs.models.model import Model
from pacproofs.models.scene import Pick
from pacproofs.support import budget

T = TypeVar("T")
Values = Mapping[str, Rational]

# The simplest come first, so the first counterexample is an easy one to read.
SIMPLE: Mapping[Sort, tuple[Rational, ...]] = {
    INT: (0, 1, 2, 3, 4, 5, 7, 10, 20, 50, 100, 1000, 2**20, -1, -2, -10, -1000),
    REAL: (
        *map(Fraction, ("1/2", "1/10", "1/20", "1/4", "9/10", "1/100", "1/5", "3/4", "1/1000", "99/100", "1e-6")),
        *(1, 0, 2, -1, 10, Fraction(-1, 2), 1000, -1000, 10**6),
    ),
}
# Where an identity is likeliest to break down: an empty sum, a division by 0, a ratio of 1, a negative count.
DEGENERATE: Mapping[Sort, tuple[Rational, ...]] = {INT: (0, 1, -1, 2, -2), REAL: (0, 1, -1)}
# Three steps outwards, for each sort.
EXTREME: Mapping[Sort, tuple[Rational, ...]] = {
    INT: (1000, 10**10, 2**1000),
    REAL: (Fraction(1, 10**12), Fraction(1, 10**50), Fraction(1, 10**300)),
}
LEAST_CHANCE = Fraction(1, 10**3000)  # for a bound on a chance, of which a sample size takes only the logarithm
ACROSS_THE_UNIT_INTERVAL = (Fraction(1, 1000), Fraction(1, 5), Fraction(3, 5), Fraction(99, 100))
MOST_EXTREME_GROUPS = 15  # of variables that go to their extremes together
MOST_SIMPLEST = 100
MOST_BITS_IN_AN_EDGE = 4000
MOST_BITS_IN_A_THRESHOLD = 2000


@dataclass(frozen=True)
class Choices:
    """The allowed values of one number that are worth trying."""

    simple: tuple[Rational, ...]
    edges: tuple[Rational, ...]

    @cached_property
    def every(self) -> tuple[Rational, ...]:
        return tuple(dict.fromkeys([*self.simple, *self.edges]))


class _Condition(NamedTuple):
    formula: Term
    needs: frozenset[str]  # the numbers that it depends on


class _Inputs(NamedTuple):
    """All that the value of a term depends on."""

    model: Model | None
    numbers: list[str]


@dataclass(slots=True)
class _Memo:
    result: Any = None
    work: int = 0  # that it took to find it


@lru_cache(maxsize=1 << 13)
def _shared(*key: object) -> _Memo:
    """Return the one memo that all statements have for this key."""
    return _Memo()


class Numbers:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.statement = statement = judge.statement
        self.sorts = statement.numbers
        self.work = 0
        self._choices: dict[tuple[object, ...], Choices] = {}
        self._inputs: dict[Term, _Inputs] = {}
        self._can_share = not (statement.model and statement.model.has_user_code)

        members = {var for var, _ in statement.members}  # which have no value yet
        self.premises = [self._condition(part) for part in conjuncts(judge.premises) if members.isdisjoint(part.free)]
        comparisons = list(_comparisons(judge.premises))
        if not statement.is_about_model:  # then the edges of the conclusion are worth trying too
            comparisons += _comparisons(statement.show)
        self.comparisons = [self._condition(comparison) for comparison in comparisons]
        conditions = (*self.premises, *self.comparisons)
        self._related = {
            name: {other for _, needs in conditions if name in needs for other in needs} - {name} for name in self.sorts
        }

        # The variables that are the size of a sample.
        written = (term.parts[0] for term in statement.terms if term.op is SAMPLES)
        self.lengths = {"m", *(length.name for length in written if isinstance(length, Var))} & self.sorts.keys()
        # A number that a premise fixes comes first. Sample sizes come last, since their bounds depend on the rest.
        fixed = {name for part, needs in self.premises if part.op is EQUAL and len(needs) == 1 for name in needs}
        self.order = sorted(self.sorts, key=lambda name: (name not in fixed, name in self.lengths, name == "m"))

    def _condition(self, formula: Term) -> _Condition:
        model = self.statement.model
        names = [var.name for var in formula.free]
        if model and self._inputs_of(formula).model:
            names += model.sizes
        return _Condition(formula, frozenset(self.sorts).intersection(names))

    def _once(self, key: tuple[object, ...], find: Callable[..., T], *args: object) -> T:
        """Find it once for all statements, such as the steps of a proof, which have the same premises.

        Each is charged the work in full, so that no search depends on those that came before it.
        """
        memo = _shared(*key) if self._can_share else _Memo()
        if memo.result is None:
            work_before = self.work
            memo.result = find(*args)
            memo.work = self.work - work_before
        else:
            self.work += memo.work
        result: T = memo.result
        return result

    def _value(self, term: Term, values: Values, bits: int) -> Real:
        model, names = self._inputs_of(term)
        known = [(name, values[name].as_integer_ratio()) for name in names if name in values]
        value = self._once((term, bits, model, *known), self._value_or_error, term, values, bits)
        if isinstance(value, NoValue):
            raise copy(value)
        return value

    def _inputs_of(self, term: Term) -> _Inputs:
        inputs = self._inputs.get(term)
        if inputs is None:
            if any(map(self.statement.is_of_model, walk(term))):  # whose functions may look at any of the numbers
                inputs = _Inputs(self.statement.model, sorted(self.sorts))
            else:
                inputs = _Inputs(None, sorted(var.name for var in term.free))
            self._inputs[term] = inputs
        return inputs

    def _value_or_error(self, term: Term, values: Values, bits: int) -> Real | NoValue:
        run = self.judge.run(Case(values), bits, budget.PREMISE)
        try:
            value: Real = self.judge.value(run, term)
            return value
        except NoValue as error:
            return copy(error)  # which has no traceback to keep the run alive
        finally:
            self.work += (budget.PREMISE - run.fuel + 4) * bits // reals.PRECISIONS[0]

    def is_complete(self, values: Values) -> bool:
        return len(values) == len(self.sorts)

    def admits(self, values: Values, changed: str | None = None) -> bool:
        """False if a premise is known to fail. One that is too close to call, or needs a distribution, may still.

        If only one number has `changed`, only the premises about it are looked at.
        """
        names = [changed] if changed else values
        if not all(self.statement.allows(name, values[name]) for name in names):
            return False
        for premise, needs in self.premises:
            if needs <= values.keys() and (changed is None or changed in needs):
                try:
                    if not reals.refine(partial(self._value, premise, values)):
                        return False
                except (NotChosen, TooClose, TooLarge):
                    continue
                except NoValue:
                    return False
        return True

    def _allows(self, name: str, value: Rational, others: Values) -> bool:
        return self.admits({**others, name: value}, name)

    def edges(self, name: str, others: Values) -> tuple[Rational, ...]:
        """Return the allowed values next to where a comparison changes its answer, with the others held fixed."""
        return self._once(("edges", *self._question(name, others)), self._find_edges, name, others)

    def _find_edges(self, name: str, others: Values) -> tuple[Rational, ...]:
        is_whole = self.sorts[name] == INT
        candidates: list[Rational] = []
        for comparison, needs in self.comparisons:
            if name in needs and needs <= {name, *others}:
                gap = partial(self._gap, comparison, name, others)
                for bracket in roots.roots(gap, is_whole, self.statement.least(name)):
                    candidates += roots.near(bracket, is_whole)
        return tuple(
            value
            for value in dict.fromkeys(candidates)
            if reals.length(value) <= MOST_BITS_IN_AN_EDGE and self._allows(name, value, others)
        )

    def _gap(self, comparison: Term, name: str, others: Values, value: Rational, bits: int) -> Real:
        left, right = comparison.parts
        values = {**others, name: value}
        return reals.subtract(bits, self._value(left, values, bits), self._value(right, values, bits))

    def choices(self, name: str, values: Values) -> Choices:
        related = self._related[name]
        others = {other: value for other, value in values.items() if other in related}
        key = (name, *others.items())
        choices = self._choices.get(key)
        if choices is None:
            choices = self._choices[key] = self._once(self._question(name, others), self._choose, name, others)
        return choices

    def _question(self, name: str, others: Values) -> tuple[object, ...]:
        """Return all that the edges and the choices of a number depend on."""
        known = {name, *others}

        def relevant(conditions: list[_Condition]) -> tuple[_Condition, ...]:
            return tuple(each for each in conditions if name in each.needs and each.needs <= known)

        premises, comparisons = relevant(self.premises), relevant(self.comparisons)
        needed = {other for _, needs in (*premises, *comparisons) for other in needs}
        values = tuple((other, value) for other, value in others.items() if other in needed)
        is_of_model = any(self._inputs_of(formula).model for formula, _ in (*premises, *comparisons))
        model = self.statement.model if is_of_model else None
        return model, name, self.sorts[name], self.statement.least(name), premises, comparisons, values

    def _choose(self, name: str, others: Values) -> Choices:
        edges = self.edges(name, others)
        candidates = list(SIMPLE[self.sorts[name]])
        if len(edges) > 1:  # the simple values may all miss a narrow range
            candidates += [self._between(name, min(edges), max(edges), Fraction(part, 4)) for part in (2, 1, 3)]
        simple = [value for value in dict.fromkeys(candidates) if self._allows(name, value, others)]
        return Choices(tuple(simple), edges)

    def _between(self, name: str, low: Rational, high: Rational, part: Fraction) -> Rational:
        """Return a simple value about this part of the way from low to high."""
        value = low + (high - low) * part
        if self.sorts[name] == INT:
            return round(value)
        slack = abs(Fraction(high - low, 200))
        return decimals.simplest(value - slack, value + slack)

    def is_dependent(self, name: str) -> bool:
        """Whether it is a sample size or the last variable, and a premise ties it to the others.

        Such a number goes to its edge if it has one, since a bound is tightest there.
        """
        comes_late = name == self.order[-1] or name in self.lengths
        return comes_late and any(name in needs and len(needs) > 1 for _, needs in self.premises)

    def _preferred(self, name: str, values: Values) -> tuple[Rational, ...]:
        choices = self.choices(name, values)
        if self.is_dependent(name):
            return choices.edges or choices.simple
        return choices.every

    @property
    def moderate(self) -> Values:
        """Values of the usual magnitudes, which the premises may or may not allow."""
        sizes = self.statement.model.sizes if self.statement.model else {}
        values: dict[str, Rational] = {}
        for name in self.order:
            if self.sorts[name] != INT:
                values[name] = Fraction(1, 20)
            elif name in self.lengths:
                values[name] = 30
            else:
                values[name] = sizes.get(name, 3)
        return values

    def toward(self, wanted: Values) -> Values:
        """Return allowed values, each as near as can be to the one that is wanted, or else to a moderate one."""
        wanted = {**self.moderate, **wanted}
        values: dict[str, Rational] = {}
        # The charge is capped, or a few values too large to compute would keep the rest from a try.
        most_work = self.work + budget.PREMISE // 3
        for name in self.order:
            edges = self._edges_with_slack(name, values) if self.is_dependent(name) else []
            if not edges and self._allows(name, wanted[name], values):
                values[name] = wanted[name]
                continue
            options = edges or self.choices(name, values).every
            if not options:
                break
            values[name] = _nearest(options, wanted[name])
        self.work = min(self.work, most_work)
        return values

    def _edges_with_slack(self, name: str, values: Values) -> Sequence[Rational]:
        """Round huge edges up, as a premise that holds by less than one part in 10**13 takes many digits to check."""
        edges = self.edges(name, values)
        rounded = [int(decimals.above(edge, 13)) for edge in edges if edge > 10**15]
        return [value for value in rounded if self._allows(name, value, values)] or edges

    def extremes(self, fixed: Values) -> Iterator[Values]:
        """Yield huge whole numbers and tiny real ones, in the combinations at which bounds most often fail."""
        free = [name for name in self.order if name not in fixed and not self.is_dependent(name)]

        # One variable at a time ever further out, and then several at once.
        groups = [group for count in range(1, 5) for group in combinations(free, count)][:MOST_EXTREME_GROUPS]
        for step, group in sorted(product(range(3), groups), key=lambda pair: len(pair[1])):
            if len(group) == 1 or step > 0:
                yield self.toward({**fixed, **{name: EXTREME[self.sorts[name]][step] for name in group}})

        wholes = [name for name in free if self.sorts[name] == INT and name not in self.lengths]
        fractions = [name for name in free if self.sorts[name] == REAL][:4]

        def with_all(whole: Rational, fraction: Rational) -> Values:
            return {**fixed, **dict.fromkeys(wholes, whole), **dict.fromkeys(fractions, fraction)}

        # The largest class at a lax accuracy, and the smallest classes at a strict one.
        if wholes and fractions:
            yield self.toward(with_all(EXTREME[INT][-1], Fraction(2, 5)))
            for name, whole in product(fractions, (1, 2)):
                yield self.toward({**fixed, **dict.fromkeys(wholes, whole), name: EXTREME[REAL][-1]})

        # A bound on a chance goes further still.
        bounds = [inequality.large for inequality in self.judge.inequalities]
        chances = [name for name in fractions if Var(name, REAL) in bounds]
        least_wholes = (1, 2) if wholes else (1,)
        accuracies = (Fraction(2, 5), Fraction(1, 100), EXTREME[REAL][0])
        for name, whole, accuracy in product(chances, least_wholes, accuracies):
            yield self.toward({**with_all(whole, accuracy), name: LEAST_CHANCE})

    def across_unit_interval(self, fixed: Values) -> Iterator[Values]:
        """Yield the first two real variables at a few values. Bounds are often weakest near 1, or at the least m."""
        names = [name for name in self.order if self.sorts[name] == REAL][:2]
        for chosen in product(ACROSS_THE_UNIT_INTERVAL, repeat=len(names)):
            yield self.toward({**fixed, **dict(zip(names, chosen, strict=True))})
        yield self.toward({**fixed, **dict.fromkeys(self.lengths, 0)})

    def grid(self) -> Iterator[Values]:
        """Yield every combination of the preferred values, the simplest first, by a breadth-first search."""
        level: list[tuple[int, ...]] = [(0,) * len(self.order)]  # each has a place in each number's list
        while level:
            next_level = []
            for places in level:
                values = self._at_places(places)
                # If a number has no value even at its first place, earlier choices may be to blame.
                if not any(places[len(values) :]):
                    next_level += [(*places[:i], places[i] + 1, *places[i + 1 :]) for i in range(len(values))]
                self.work += 5
                yield values
            level = list(dict.fromkeys(next_level))

    def _at_places(self, places: tuple[int, ...]) -> Values:
        values: dict[str, Rational] = {}
        for name, place in zip(self.order, places, strict=True):
            options = self._preferred(name, values)
            if place >= len(options):
                break
            values[name] = options[place]
        return values

    def simplest(self) -> Iterator[Values]:
        """Yield combinations of the simplest values. No edge is looked for, since that can take all of the work."""
        pools = []
        for name in self.order:
            candidates = dict.fromkeys([*DEGENERATE[self.sorts[name]], *SIMPLE[self.sorts[name]]])
            pools.append([value for value in candidates if self._allows(name, value, {})])
        for chosen in islice(_earliest_first(pools), MOST_SIMPLEST):
            values = dict(zip(self.order, chosen, strict=True))
            yield values if self.admits(values) else {}

    def corners(self, values: Values | None = None) -> Iterator[Values]:
        """Yield each variable at its least, at its greatest, and just below that. A dead end is yielded too."""
        values = values or {}
        if self.is_complete(values):
            yield values
            return
        name = self.order[len(values)]
        options = sorted(self._preferred(name, values))
        if not options:
            yield values
            return
        chosen = [options[0], options[-1]]
        if self.sorts[name] == REAL and len(options) > 1:
            chosen.append(options[-2])
        for value in dict.fromkeys(chosen):
            yield from self.corners({**values, name: value})

    def draw(self, pick: Pick, largest_size: int | None = None) -> Values:
        """Return allowed values at random: half of the time preferred ones, and else any, or some between two."""
        values: dict[str, Rational] = {}
        sizes = self.statement.model.sizes if self.statement.model else {}
        for name in self.order:
            way = ("preferred", "preferred", "any", "between")[pick(0, 3)]
            options = self.choices(name, values).every if way == "any" else self._preferred(name, values)
            if largest_size and name in sizes:
                options = tuple(value for value in options if value <= largest_size) or options[:1]
            if not options:
                break
            values[name] = options[pick(0, len(options) - 1)]
            if way == "between":
                other = options[pick(0, len(options) - 1)]
                value = self._between(name, values[name], other, Fraction(pick(1, 15), 16))
                if self._allows(name, value, values):
                    values[name] = value
        return values

    def moved(self, values: Values, name: str, value: Rational) -> Values | None:
        """Set one variable. Each later one that was at an edge, or no longer fits, goes to its new edge.

        Return None if the premises leave no room.
        """
        result = {other: values[other] for other in self.order[: self.order.index(name)]}
        result[name] = value
        if not self.admits(result, name):
            return None
        for later in self.order[len(result) :]:
            old = values[later]
            is_tied = any({name, later} <= needs for _, needs in self.premises)
            was_at_edge = is_tied and old in self.choices(later, {other: values[other] for other in result}).edges
            if not was_at_edge and self._allows(later, old, result):
                result[later] = old
                continue
            choices = self.choices(later, result)
            if not choices.every:
                return None
            result[later] = _nearest(choices.edges or choices.simple, old)
        return result

    def thresholds(self, values: Values) -> list[Fraction]:
        """Return the numbers that an error or a mass is compared with. Hard masses lie just above shares of them."""
        thresholds = []
        for term in self.judge.thresholds:
            with suppress(NoValue):
                _, high = decimals.ends(self._value(term, values, reals.PRECISIONS[0]))
                if 0 < high < 1 and reals.length(high) < MOST_BITS_IN_A_THRESHOLD:
                    thresholds.append(high)
        return list(dict.fromkeys(thresholds))


def _earliest_first(pools: list[list[Rational]]) -> Iterator[tuple[Rational, ...]]:
    """Yield each way to take one value from each pool. None takes a late value before all those of earlier ones.

    >>> list(_earliest_first([[0, 1, 2], [0, 1]]))
    [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 1)]
    """
    for last in range(max(map(len, pools), default=1)):
        for places in product(*(range(min(last + 1, len(pool))) for pool in pools)):
            if max(places, default=0) == last:
                yield tuple(pool[place] for pool, place in zip(pools, places, strict=True))


def _nearest(options: Iterable[Rational], wanted: Rational) -> Rational:
    return min(options, key=lambda option: abs(Fraction(option - wanted)))


def _comparisons(formula: Term) -> Iterator[Term]:
    """Yield the comparisons of numbers that lie outside every binder."""
    if isinstance(formula, Call) and formula.sort == BOOL:
        if formula.op in (*INEQUALITIES, EQUAL) and formula.args[0].sort in NUMERIC:
            yield formula
        for arg in formula.args:
            yield from _comparisons(arg)
