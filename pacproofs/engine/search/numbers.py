"""Values for a statement's numbers that meet its premises, out to their very edge."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, islice, product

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
from pacproofs.models.scene import Pick
from pacproofs.support import budget

Values = Mapping[str, Rational]

# The simplest come first, so the first counterexample is an easy one to read.
REALS: tuple[Rational, ...] = (
    *map(Fraction, ("1/2", "1/10", "1/20", "1/4", "9/10", "1/100", "1/5", "3/4", "1/1000", "99/100", "1e-6")),
    *(1, 0, 2, -1, 10, Fraction(-1, 2), 1000, -1000, 10**6),
)
INTEGERS = (0, 1, 2, 3, 4, 5, 7, 10, 20, 50, 100, 1000, 2**20, -1, -2, -10, -1000)
FAR: Mapping[Sort, tuple[Rational, ...]] = {
    INT: (1000, 10**10, 2**1000),
    REAL: (Fraction(1, 10**12), Fraction(1, 10**50), Fraction(1, 10**300)),
}
RAREST = Fraction(1, 10**3000)  # for a bound on a chance, of which a sample size takes only the logarithm
LOOSE = (Fraction(1, 1000), Fraction(1, 5), Fraction(3, 5), Fraction(99, 100))
MOST_GROUPS = 15
MOST_PLAIN = 100
LONGEST = 4000  # bits in a value


@dataclass(frozen=True)
class Choices:
    plain: tuple[Rational, ...]
    edges: tuple[Rational, ...]

    @property
    def every(self) -> tuple[Rational, ...]:
        return tuple(dict.fromkeys([*self.plain, *self.edges]))


@lru_cache(maxsize=1 << 13)
def _shared(*key: object) -> list[tuple[Choices, int]]:
    return []


class Numbers:
    def __init__(self, judge: Judge) -> None:
        self.judge, self.statement = judge, judge.statement
        self.sorts = self.statement.numbers
        members = {var for var, _ in self.statement.members}  # which have no value yet
        plain = (part for part in conjuncts(judge.premises) if members.isdisjoint(part.free))
        self.premises = [(part, self._needs(part)) for part in plain]
        # For a claim about numbers alone, the edges of the conclusion are worth trying too.
        watched = [judge.premises] if self.statement.is_about_model else [judge.premises, self.statement.show]
        self.comparisons = [
            (node, self._needs(node))
            for formula in watched
            for node in _outside_binders(formula)
            if node.op in (*INEQUALITIES, EQUAL) and node.parts[0].sort in NUMERIC
        ]
        pinned = {name for part, needs in self.premises if part.op is EQUAL and len(needs) == 1 for name in needs}
        drawn = (term.parts[0] for term in self.statement.terms if term.op is SAMPLES)
        self.lengths = {"m", *(length.name for length in drawn if isinstance(length, Var))} & self.sorts.keys()
        self.order = sorted(self.sorts, key=lambda name: (name not in pinned, name in self.lengths, name == "m"))
        self.work = 0
        self._choices: dict[tuple[object, ...], Choices] = {}

    def _needs(self, node: Term) -> frozenset[str]:
        model = self.statement.model
        about_model = model and any(map(self.statement.is_of_model, walk(node)))
        names = [*(var.name for var in node.free), *(model.sizes if model and about_model else ())]
        return frozenset(self.sorts).intersection(names)

    def _value(self, node: Term, values: Values, bits: int) -> Real:
        run = self.judge.run(Case(values), bits, budget.GLANCE)
        try:
            value: Real = self.judge.value(run, node)
            return value
        finally:
            self.work += (budget.GLANCE - run.fuel + 4) * bits // reals.PRECISIONS[0]

    def admits(self, values: Values, changed: str | None = None) -> bool:
        """False if a premise is known to fail. One that is tied, or needs a distribution, may still."""
        if not all(self.statement.allows(name, values[name]) for name in ([changed] if changed else values)):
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

    def edges(self, name: str, others: Values) -> list[Rational]:
        """The allowed values next to where a comparison changes its answer, with the others held fixed."""
        whole, found = self.sorts[name] == INT, list[Rational]()
        for node, needs in self.comparisons:
            if name in needs and needs <= {name, *others}:
                left, right = node.parts

                def gap(value: Rational, bits: int, left: Term = left, right: Term = right) -> Real:
                    values = {**others, name: value}
                    return reals.subtract(bits, self._value(left, values, bits), self._value(right, values, bits))

                for bracket in roots.roots(gap, whole, self.statement.least(name)):
                    found += roots.near(bracket, whole)
        short = (value for value in dict.fromkeys(found) if reals.length(value) <= LONGEST)
        return [value for value in short if self.admits({**others, name: value}, name)]

    def choices(self, name: str, values: Values) -> Choices:
        related = {other for _, needs in (*self.premises, *self.comparisons) if name in needs for other in needs}
        others = {other: value for other, value in values.items() if other != name and other in related}
        key = (name, *others.items())
        if key not in self._choices:
            before, found = self.work, self._slot(name, others)
            if not found:
                found.append((self._choose(name, others), self.work - before))
            self._choices[key], work = found[0]
            self.work = before + work  # so that no search depends on those that came before it
        return self._choices[key]

    def _slot(self, name: str, others: Values) -> list[tuple[Choices, int]]:
        """Statements with the same premises on a variable, as the steps of a proof are, share its choices."""
        model, known = self.statement.model, {name, *others}
        premises, comparisons = (
            tuple(pair for pair in pairs if name in pair[1] and pair[1] <= known)
            for pairs in (self.premises, self.comparisons)
        )
        needed = {other for _, needs in (*premises, *comparisons) for other in needs}
        values = tuple(item for item in others.items() if item[0] in needed)
        return [] if model and model.python else _shared(model, name, self.sorts[name], premises, comparisons, values)

    def _choose(self, name: str, others: Values) -> Choices:
        edges = self.edges(name, others)
        pool: list[Rational] = list(INTEGERS if self.sorts[name] == INT else REALS)
        if len(edges) > 1:  # the pool may miss a narrow range
            pool += [self.between(name, min(edges), max(edges), Fraction(part, 4)) for part in (2, 1, 3)]
        plain = [value for value in dict.fromkeys(pool) if self.admits({**others, name: value}, name)]
        return Choices(tuple(plain), tuple(edges))

    def between(self, name: str, low: Rational, high: Rational, part: Fraction) -> Rational:
        value = low + (high - low) * part
        if self.sorts[name] == INT:
            return round(value)
        slack = abs(Fraction(high - low, 200))
        return decimals.simplest(value - slack, value + slack)

    def preferred(self, name: str, values: Values) -> tuple[Rational, ...]:
        choices = self.choices(name, values)
        return (choices.edges or choices.plain) if self.is_tied(name) else choices.every

    def is_tied(self, name: str) -> bool:
        """The size of a sample, or the last variable, goes to its edge if it has one: a bound is tightest there."""
        is_late = name == self.order[-1] or name in self.lengths
        return is_late and any(name in needs and len(needs) > 1 for _, needs in self.premises)

    @property
    def moderate(self) -> Values:
        sizes = self.statement.model.sizes if self.statement.model else {}
        wholes = {name: 30 if name in self.lengths else sizes.get(name, 3) for name in self.order}
        return {name: wholes[name] if self.sorts[name] == INT else Fraction(1, 20) for name in self.order}

    def toward(self, wanted: Values) -> Values:
        """Allowed values, each as near as can be to the one that is wanted. Some are left out if there is no room."""
        values: dict[str, Rational] = {}
        most = self.work + budget.GLANCE // 3  # or a few values too large to compute would keep the rest from a try
        for name in self.order:
            edges = self.edges(name, values) if self.is_tied(name) else []
            # A premise that holds by less than one part in 10**13 takes many more digits to check.
            padded = (int(decimals.above(edge, 13)) for edge in edges if edge > 10**15)
            edges = [value for value in padded if self.admits({**values, name: value}, name)] or edges
            if not edges and self.admits({**values, name: wanted[name]}, name):
                values[name] = wanted[name]
            elif options := edges or self.choices(name, values).every:
                values[name] = min(options, key=lambda value: abs(value - wanted[name]))
            else:
                break
        self.work = min(self.work, most)
        return values

    def extremes(self, fixed: Values) -> Iterator[Values]:
        """One variable at a time ever further out, and then several at once. The others stay moderate, or small."""
        free = [name for name in self.order if name not in fixed and not self.is_tied(name)]
        groups = [group for count in range(1, 5) for group in combinations(free, count)]
        for rung, group in sorted(product(range(len(FAR[INT])), groups[:MOST_GROUPS]), key=lambda pair: len(pair[1])):
            if len(group) == 1 or rung:
                yield self.toward({**self.moderate, **fixed, **{name: FAR[self.sorts[name]][rung] for name in group}})
        wholes = [name for name in free if self.sorts[name] == INT and name not in self.lengths]
        fractions = [name for name in free if self.sorts[name] == REAL][:4]
        if wholes and fractions:
            largest = dict.fromkeys(wholes, FAR[INT][-1]) | dict.fromkeys(fractions, Fraction(2, 5))
            yield self.toward({**self.moderate, **fixed, **largest})
        for name, least in product(fractions, (1, 2) if wholes else ()):
            yield self.toward({**self.moderate, **fixed, **dict.fromkeys(wholes, least), name: FAR[REAL][-1]})
        chances = [name for name in fractions if any(Var(name, REAL) == side for *_, side in self.judge.inequalities)]
        others = (Fraction(2, 5), Fraction(1, 100), FAR[REAL][0])
        for name, least, rest in product(chances, (1, 2) if wholes else (1,), others):
            near = dict.fromkeys(wholes, least) | dict.fromkeys(fractions, rest)
            yield self.toward({**self.moderate, **fixed, **near, name: RAREST})

    def loose(self, fixed: Values) -> Iterator[Values]:
        """The real variables at a few plain values. Bounds are often weakest near 1, or at the least m."""
        free = [name for name in self.order if self.sorts[name] == REAL][:2]
        for chosen in product(LOOSE, repeat=len(free)):
            yield self.toward({**self.moderate, **fixed, **dict(zip(free, chosen, strict=True))})
        yield self.toward({**self.moderate, **fixed, **dict.fromkeys(self.lengths, 0)})

    def grid(self) -> Iterator[Values]:
        """Every combination of the preferred values, the simplest first."""
        level: list[tuple[int, ...]] = [(0,) * len(self.order)]
        while level:
            reached = []
            for places in level:
                values: dict[str, Rational] = {}
                for name, place in zip(self.order, places, strict=True):
                    options = self.preferred(name, values)
                    if place >= len(options):
                        break
                    values[name] = options[place]
                complete = len(values) == len(self.order)
                if complete or not any(places[len(values) :]):  # earlier choices may be to blame
                    reached += [(*places[:i], places[i] + 1, *places[i + 1 :]) for i in range(len(values))]
                self.work += 5
                yield values
            level = list(dict.fromkeys(reached))

    def plainest(self) -> Iterator[Values]:
        """Combinations of a few simple values. No edge is looked for, since that can take all of the work."""
        count = max(2, int(MOST_PLAIN ** (1 / max(1, len(self.order)))))
        pools = ((INTEGERS if self.sorts[name] == INT else REALS)[:count] for name in self.order)
        for chosen in islice(product(*pools), MOST_PLAIN):
            yield values if self.admits(values := dict(zip(self.order, chosen, strict=True))) else {}

    def corners(self, values: Values | None = None) -> Iterator[Values]:
        """Each variable at its greatest, just below that, or at its least. A dead end is yielded, as it is work too."""
        values = values or {}
        name = None if self.is_complete(values) else self.order[len(values)]
        if name is None or not (options := sorted(self.preferred(name, values))):
            yield values
            return
        below = options[-2:-1] if self.sorts[name] == REAL else []
        for value in dict.fromkeys([*options[:1], *options[-1:], *below]):
            yield from self.corners({**values, name: value})

    def draw(self, pick: Pick, largest_size: int | None = None) -> Values:
        """Any allowed values. The result lacks some if the earlier ones leave them no room."""
        values: dict[str, Rational] = {}
        sizes = self.statement.model.sizes if self.statement.model else {}
        for name in self.order:
            kind = pick(0, 3)
            options = self.choices(name, values).every if kind == 2 else self.preferred(name, values)
            if largest_size and name in sizes:
                options = tuple(value for value in options if value <= largest_size) or options[:1]
            if not options:
                break
            values[name] = options[pick(0, len(options) - 1)]
            if kind == 3:
                other = options[pick(0, len(options) - 1)]
                value = self.between(name, values[name], other, Fraction(pick(1, 15), 16))
                values[name] = value if self.admits({**values, name: value}, name) else values[name]
        return values

    def is_complete(self, values: Values) -> bool:
        return len(values) == len(self.sorts)

    def moved(self, values: Values, name: str, value: Rational) -> Iterator[Values]:
        """Set one variable. Each later one that was at an edge, or no longer fits, goes to its new edge."""
        result = {other: values[other] for other in self.order[: self.order.index(name)]}
        result[name] = value
        if not self.admits(result, name):
            return
        for later in self.order[len(result) :]:
            before = {other: values[other] for other in result}
            tied = any({name, later} <= needs for _, needs in self.premises)
            at_edge = tied and values[later] in self.choices(later, before).edges
            if at_edge or not self.admits({**result, later: values[later]}, later):
                choices = self.choices(later, result)
                if not choices.every:
                    return
                result[later] = min(choices.edges or choices.plain, key=lambda v: abs(Fraction(v - values[later])))
            else:
                result[later] = values[later]
        yield result

    def thresholds(self, values: Values) -> list[Fraction]:
        """The numbers that an error or a mass is compared with. Hard masses lie just above shares of them."""
        found = []
        for node in self.judge.thresholds:
            with suppress(NoValue):
                high = decimals.ends(self._value(node, values, reals.PRECISIONS[0]))[1]
                if 0 < high < 1 and reals.length(high) < 2000:
                    found.append(high)
        return list(dict.fromkeys(found))


def _outside_binders(node: Term) -> Iterator[Term]:
    if isinstance(node, Call) and node.sort == BOOL:
        yield node
        for arg in node.args:
            yield from _outside_binders(arg)
