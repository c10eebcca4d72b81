"""Keys that come from the mathematics, so that nobody has to work them out by hand."""

from fractions import Fraction

from pacproofs.calculator.answers import without_roundings
from pacproofs.calculator.bound import solve
from pacproofs.calculator.guarantee import Guarantee, Values
from pacproofs.calculator.values import SHORT_NAMES, read_number
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.core.exact import decimals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import Form, Name, Written
from pacproofs.core.logic.sorts import INT, REAL
from pacproofs.core.logic.terms import Var
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.shatter import check_points
from pacproofs.engine.statement import Statement, read_statement
from pacproofs.errors import InputError, NotChosen, NoValue
from pacproofs.models import Model
from pacproofs.report import Wording
from pacproofs.support import budget
from pacproofs.syntax.answers import read_instructors
from pacproofs.syntax.strict import number, replaced, strict

DIGITS = 30


def solved(claim: Claim, values: Values) -> tuple[str, Rational, bool]:
    """The variable that has no value, the least that meets the claim's premises, and whether that is exact."""
    bound = solve(claim, values)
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


def read_key(typed: str, scope: Scope, values: Values, model: Model | None) -> Written:
    """The key as the instructor typed it, with the question's `values` put in."""
    known = {SHORT_NAMES.get(name, name): value for name, value in values.items()}
    twice = sorted(known.keys() & scope.variables.keys())
    if twice:
        cause = f"'{twice[0]}' is in `given`, and has a value too"
        raise InputError(cause, "remove one of them", code="given-twice", name=twice[0])
    variables = {name: Var(name, INT if value.denominator == 1 else REAL) for name, value in known.items()}
    symbols = model.concepts.symbols if model else None
    key, *others = without_roundings(read_instructors(typed, Scope({**scope.variables, **variables}, {}, symbols)))
    if others:
        raise InputError("the key has more than one side", "write one value", code="bad-key")
    numbers: dict[Written, Written] = {Name(name): number(value) for name, value in known.items()}
    return replaced(key.tree, numbers.get)


def of_class(key: Written, model: Model, library: Library, values: Values) -> Written:
    """The formula with a number for each size(H), vc(H) or growth(k) of this model."""
    check_points(model, {size: int(value) for size, value in values.items() if size in model.sizes}, [])
    statement = read_statement(Wording(model=model.name, show="True"), library.models)

    def worked_out(part: Written) -> Written | None:
        match part:
            case Form("call", (Name("size" | "vc"), Name("H" | "C" | "X")) | (Name("growth"), _)):
                return number(_evaluated(strict(part), statement, values))
        return None

    return replaced(key, worked_out)


def _evaluated(text: str, statement: Statement, values: Values) -> Rational:
    judge, term = Judge(statement), statement.scope.read(text, REAL)
    try:
        value: Real = judge.value(judge.run(Case(values), fuel=budget.EXACT), term)
    except NotChosen:
        cause = f"{text} is worked out only at a number"
        raise InputError(cause, "put one in, or write the formula", code="bad-key") from None
    except NoValue as error:
        cause = f"{text} was not worked out, since {error}"
        raise InputError(cause, "write its value yourself", code="bad-key") from None
    if isinstance(value, Interval):
        raise InputError(f"{text} is too large to write out", "write a formula for it", code="bad-key")
    return value
