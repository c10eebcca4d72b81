"""A claim read as a guarantee: the values of m, eps and delta for which it promises success."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from pacproofs.calculator.values import LARGEST_M, least_whole
from pacproofs.checks.case import Case
from pacproofs.checks.chance import failure_event
from pacproofs.checks.judge import Judge
from pacproofs.checks.numbers import Numbers
from pacproofs.claims.statement import Statement
from pacproofs.errors import InputError, NotChosen, TooClose, Undefined
from pacproofs.exact import decimals, reals
from pacproofs.exact.reals import Rational
from pacproofs.formula.parser import parse
from pacproofs.formula.text import text
from pacproofs.formula.tree import Call, Formula, Name, conjuncts, logic

Values = Mapping[str, Rational]

DELTA = Name("delta", "real")
DIGITS = 6
SMALLEST = Fraction(1, 10**3000)


def failure_bound(show: Formula) -> tuple[Formula, Formula] | None:
    """The two terms of Pr(error(h) > threshold) <= bound, however that is written."""
    for part in conjuncts(show):
        match part:
            case Call("<=" | "<", (small, large)) | Call(">=" | ">", (large, small)):
                if (event := failure_event(small)) and event.strict and not event.opposite:
                    return event.threshold, large
                if (event := failure_event(large)) and event.strict and event.opposite:
                    return event.threshold, Call("-", (parse("1"), small), "real")
    return None


class Guarantee:
    """A claim that bounds the chance of failure without naming delta promises any delta above its bound."""

    def __init__(self, statement: Statement) -> None:
        self.terms = failure_bound(statement.show)
        self.bound = self.terms[1] if self.terms else None
        if self.terms and "delta" not in statement.numbers:
            added = (logic("<", parse("0"), DELTA), logic("<", DELTA, parse("1")), logic("<=", self.terms[1], DELTA))
            statement = replace(
                statement, declared=(*statement.declared, (DELTA, None)), premises=(*statement.premises, *added)
            )
            self.terms = (self.terms[0], DELTA)
        self.statement, self.judge = statement, Judge(statement)

    def unmet(self, values: Values) -> Formula | None:
        """The first premise about these values that is not shown to hold."""
        for premise in conjuncts(self.judge.premises):
            try:
                if not self.judge.number(premise, Case(values)):
                    return premise
            except (Undefined, TooClose):
                return premise
            except NotChosen:
                if self.statement.numbers.keys() <= values.keys():
                    raise InputError(
                        f"the premise {text(premise)} is not about numbers alone; use a theorem for every distribution"
                    ) from None
        return None

    def holds(self, values: Values) -> bool:
        return self.unmet(values) is None

    def targets(self, values: Values) -> tuple[Fraction, Fraction] | None:
        """The error and the chance of exceeding it that are promised, if both are rational and free of m."""
        if self.terms is None or any(name.id == "m" for term in self.terms for name in term.free):
            return None
        try:
            found = [decimals.ends(self.judge.number(term, Case(values))) for term in self.terms]
        except (NotChosen, Undefined):
            return None
        return (found[0][0], found[1][0]) if all(0 < low == high < 1 for low, high in found) else None

    def solve(self, name: str, others: Values) -> Rational | None:
        """The least value that meets the premises. A real one is exact if that is short, or else rounded up."""

        def holds(value: Rational) -> bool:
            least = self.statement.least(name)
            return (least is None or value >= least) and self.holds({**others, name: value})

        # The edges find a range that is closed at both ends, which a search from 0 could step over.
        start = next(filter(holds, sorted(v for v in Numbers(self.judge).choices(name, others).every if v >= 0)), None)
        if self.statement.numbers[name] == "int":
            if start is not None and (start == 0 or not holds(start - 1)):
                return start
            return least_whole(holds, most=LARGEST_M if start is None else int(start))
        if start is None or start == 0:
            return start
        low, high = Fraction(start) / 2, Fraction(start)
        while holds(low):
            if low == SMALLEST:
                return low
            low, high = max(low * min(low, Fraction(1, 2)), SMALLEST), low
        while high - low > high / 10**36:
            far = reals.length(high // low) > 3
            middle = low * 2 ** (reals.length(high // low) // 2) if far else (low + high) / 2
            low, high = (low, middle) if holds(middle) else (middle, high)
        exact = decimals.simplest(low, high)
        short = [exact] if abs(exact.numerator) < 10**12 and exact.denominator < 10**15 else []
        rounded = [decimals.above(low, digits) for digits in (DIGITS, 12, 24)]
        return next(filter(holds, [*short, *rounded]), high)
