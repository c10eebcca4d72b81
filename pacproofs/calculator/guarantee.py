"""A claim read as a guarantee: the values of m, eps and delta for which it promises success."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from pacproofs.calculator.reading import error_limit, promise
from pacproofs.calculator.values import LARGEST_M, least_whole
from pacproofs.core.exact import decimals, reals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.resolve import template
from pacproofs.core.logic.operators import (
    MAPS,
    MEAN,
    SAMPLE_SIZE,
    SAMPLES,
    SUBSETS,
    TARGET,
    C,
    H,
    X,
    at_most,
    conjunction,
    conjuncts,
)
from pacproofs.core.logic.sorts import INT, REAL
from pacproofs.core.logic.terms import Term, Var, walk
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.search.numbers import Numbers
from pacproofs.engine.statement import Statement, read_statement
from pacproofs.errors import InputError, NotChosen, TooClose, Undefined
from pacproofs.models.scene import CLASS_SIZE

Values = Mapping[str, Rational]

EPS, DELTA = Var("eps", REAL), Var("delta", REAL)
DIGITS = 6
FIRST_SIZES = 10  # among which the least that the premises allow is looked for
SMALLEST = Fraction(1, 10**3000)


def _inhabited(statement: Statement) -> list[Term]:
    """A claim about every member of a collection promises nothing where that is empty."""
    return [
        template("any(True for j in a)", over)
        for _, over in statement.declared
        if over and over not in (X, H, C) and over.op not in (SUBSETS, MAPS, SAMPLES)
    ]


class Guarantee:
    """A claim that bounds a chance without naming delta promises any delta above its bound, and likewise for eps.

    Its `conditions` are the premises that speak of the distribution or of a member, and of nothing that is solved for.
    """

    def __init__(self, statement: Statement) -> None:
        self.promise = promised = promise(statement.show)
        self.length = promised.length if promised else "m"
        self.bound = promised.bound if promised else None
        self.threshold = promised.threshold if promised else None
        self.delta = self.bound
        self.conditions: list[Term] = []
        premises = [*conjuncts(conjunction(*statement.premises)), *_inhabited(statement)]
        added: list[Var] = []
        if promised:
            self.conditions = [premise for premise in premises if self._is_condition(statement, premise)]
            premises = [premise for premise in premises if premise not in self.conditions]
            if "delta" not in statement.numbers:
                premises += [template("0 < a < 1", DELTA), at_most(promised.bound, DELTA)]
                added, self.delta = [DELTA], DELTA
            elif "eps" not in statement.numbers and (limit := error_limit(promised.chance)) and DELTA in limit.free:
                premises += [template("0 < a < 1", EPS), at_most(limit, EPS)]
                added = [EPS, *sorted(limit.free - statement.free, key=lambda var: var.name)]
        self.has_limit = EPS in added
        kept = [(var, over) for var, over in statement.declared if var.name not in {new.name for new in added}]
        # A number that only the conditions name is still asked for, since the witness needs it.
        self.statement = replace(
            statement, declared=(*kept, *((var, None) for var in added)), premises=(*self.conditions, *premises)
        )
        self.premises, self.judge = conjuncts(conjunction(*premises)), Judge(self.statement)

    def _is_condition(self, statement: Statement, premise: Term) -> bool:
        if {var.name for var in premise.free} & {self.length, "eps", "delta"}:
            return False
        members = {TARGET, *(var for var, _ in statement.members)}
        return bool(members & premise.free) or any(term.op is MEAN for term in walk(premise))

    @property
    def spare(self) -> set[str]:
        """The numbers that the promise does not depend on, and that no witness will need."""
        named = {var.name for premise in self.premises for var in premise.free}
        if any(H in walk(premise) for premise in self.premises):
            named.add(CLASS_SIZE)
        candidates = {"m", *self.statement.numbers} if self.has_limit else {"m"}
        return candidates - named - {self.length}

    def unmet(self, values: Values) -> Term | None:
        """Return the first premise about these values that is not shown to hold."""
        for premise in self.premises:
            try:
                if not self.judge.number(premise, Case(values)):
                    return premise
            except (Undefined, TooClose):
                return premise
            except NotChosen:
                if self.statement.numbers.keys() - self.spare <= values.keys():
                    shown = self.statement.scope.text(premise)
                    lets = [name for name in re.findall(r"\w+", shown) if name in self.statement.wording.let]
                    cure = f"add {lets[0]}=..." if lets and self.promise else "use a theorem for every distribution"
                    raise InputError(
                        f"the premise {shown} is not about numbers alone", cure, code="not-about-numbers"
                    ) from None
        return None

    def holds(self, values: Values) -> bool:
        return self.unmet(values) is None

    def targets(self, values: Values) -> tuple[Fraction, Fraction] | None:
        """Return the promised error and the chance of exceeding it, if both are rational and free of m."""
        if not self.threshold or not self.delta or SAMPLE_SIZE in self.threshold.free | self.delta.free:
            return None
        try:
            eps, eps_high = decimals.ends(self.judge.number(self.threshold, Case(values)))
            delta, delta_high = decimals.ends(self.judge.number(self.delta, Case(values)))
        except (NotChosen, Undefined):
            return None
        return (eps, delta) if 0 < eps == eps_high < 1 and 0 < delta == delta_high < 1 else None

    def solve(self, name: str, others: Values) -> Rational | None:
        """Return the least value that meets the premises. A real one is exact if that is short, or else rounded up."""

        def holds(value: Rational) -> bool:
            return self.statement.allows(name, value) and self.holds({**others, name: value})

        # The edges find a range that is closed at both ends, which a search from 0 could step over.
        edges = sorted(value for value in Numbers(self.judge).choices(name, others).every if value >= 0)
        start = next(filter(holds, edges), None)
        if self.statement.numbers[name] == INT:
            if start is not None and (start == 0 or not holds(start - 1)):
                return start
            return least_whole(holds, most=LARGEST_M if start is None else int(start))
        if start is None or start == 0:
            return start
        return _least_real(holds, Fraction(start))

    def greatest(self, name: str, others: Values) -> int | None:
        """Return the last of the first run of whole numbers that meet the premises, or LARGEST_M if it goes on."""

        def fails(value: int) -> bool:
            return not (self.statement.allows(name, value) and self.holds({**others, name: value}))

        least = next((value for value in range(FIRST_SIZES) if not fails(value)), None)
        if least is None:
            return None
        too_large = least_whole(fails, least)
        return LARGEST_M if too_large is None else too_large - 1

    def without_sample_size(self, original: Statement) -> Statement | None:
        """State the claim for every size of sample. It is read from text, so that a witness against it replays."""
        promised, text = self.promise, original.scope.text
        if not (promised and self.delta and original.model) or self.has_limit:
            return None
        if any(var.name == self.length for var in self.delta.free):
            return None
        show = template("a >= 1 - b" if promised.opposite else "a <= b", promised.chance, self.delta)
        given = {**original.wording.given, "delta": "real"}
        changes = {"given": given, "assume": [*map(text, self.conditions)], "show": text(show)}
        with suppress(InputError):
            statement = read_statement(
                original.wording.model_copy(update=changes), {original.model.name: original.model}
            )
            if (statement.show, statement.premises) == (show, (*self.conditions,)):
                return statement
        return None


def _least_real(holds: Callable[[Rational], bool], start: Fraction) -> Rational:
    """Search below a positive value that holds: first for one that does not, and then between the two."""
    low, high = start / 2, start
    while holds(low):
        if low == SMALLEST:
            return low
        high = low
        low = max(low * min(low, Fraction(1, 2)), SMALLEST)
    while high - low > high / 10**36:
        doublings = reals.length(high // low)
        middle = low * 2 ** (doublings // 2) if doublings > 3 else (low + high) / 2
        if holds(middle):
            high = middle
        else:
            low = middle
    exact = decimals.simplest(low, high)
    short = [exact] if abs(exact.numerator) < 10**12 and exact.denominator < 10**15 else []
    rounded = [decimals.above(low, digits) for digits in (DIGITS, 12, 24)]
    return next(filter(holds, [*short, *rounded]), high)
