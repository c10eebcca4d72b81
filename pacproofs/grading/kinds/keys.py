"""Keys that come from the mathematics, so that nobody has to work them out by hand."""

import re
from fractions import Fraction

from pacproofs.calculator.bound import solve
from pacproofs.calculator.guarantee import Guarantee, Values
from pacproofs.calculator.values import read_number
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.core.exact import decimals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.shatter import check_points
from pacproofs.engine.statement import find_model, read_statement
from pacproofs.errors import InputError, NotChosen, NoValue
from pacproofs.report import Wording
from pacproofs.support import budget

DIGITS = 30
OF_CLASS = re.compile(r"\b(size|vc) *\( *[HCX] *\)|\bgrowth *\([^()]*\)")


def solved(claim: Claim, values: Values) -> tuple[str, Rational, bool]:
    """The variable that has no value, the least that meets the claim's premises, and whether that is exact."""
    bound = solve(claim, (), values, bracket=False)
    name, guarantee = bound.solved, Guarantee(claim.statement)
    high = read_number(bound.values[name])

    def holds(value: Rational) -> bool:
        return guarantee.holds({**values, name: value})

    if name == "m" or not high or not holds(high - Fraction(high, 10**DIGITS)):
        return name, high, True
    low = Fraction(high, 2)
    for _ in range(4 * DIGITS):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return name, decimals.above(high, DIGITS), False


def of_class(text: str, name: str, library: Library, values: Values) -> str:
    """The formula with a number for each size(H), vc(H) or growth(k) of this model."""
    model = find_model(name, library.models)
    sizes = {size: int(value) for size, value in values.items() if size in model.sizes}
    check_points(model, sizes, [])

    def number(found: re.Match[str]) -> str:
        statement = read_statement(Wording(model=name, show="True"), library.models)
        judge = Judge(statement)
        try:
            value = judge.value(judge.run(Case(values), fuel=budget.EXACT), statement.scope.read(found[0], REAL))
        except NotChosen:
            raise InputError(f"{found[0]} is worked out only at a number; put one in, or write the formula") from None
        except NoValue as error:
            raise InputError(f"{found[0]} was not worked out, since {error}; write its value yourself") from None
        if isinstance(value, Interval):
            raise InputError(f"{found[0]} is too large to write out; write a formula for it")
        return str(value)

    return OF_CLASS.sub(number, text)
