"""What an answer such as "exp(-3) ≈ 0.05" claims, and whether a decimal is another number rounded."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from pacproofs.core.exact.decimals import ends, last_place
from pacproofs.core.exact.reals import Real, refine
from pacproofs.core.formula.written import Form, Numeral, Written
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import read_formula, read_statement
from pacproofs.errors import InputError, NoValue
from pacproofs.report import Wording
from pacproofs.syntax.answers import INFINITE, Answer, Side
from pacproofs.syntax.strict import strict

FIGURES_WORTH_A_REVIEW = 3  # a key that is rightly rounded to so many is never marked wrong
MOST_FIGURES = 1000
LEAST_BITS = 256  # more than anyone types


def value_of(tree: Written) -> Real:
    """Raises InputError if the formula has a variable, and NoValue if it cannot be worked out."""
    statement = read_statement(Wording(show="True"), {})
    judge, term = Judge(statement), read_formula(statement.scope, "answer", strict(tree), REAL)
    value: Real = refine(lambda bits: judge.value(judge.run(Case({}), max(bits, LEAST_BITS)), term))
    return value


def is_rounded(side: Side, exact: Written, figures: int = FIGURES_WORTH_A_REVIEW) -> bool:
    """Whether the side is a decimal that the constant `exact` rounds to, at so many significant figures or more."""
    if not side.is_decimal or exact in INFINITE:
        return False
    try:
        (decimal, _), (low, high) = ends(value_of(side.tree)), ends(value_of(exact))
        if not decimal or low * high <= 0:
            return False
        for kept in count(figures):
            unit = last_place(low, kept)
            is_near = low - unit / 2 <= decimal <= high + unit / 2
            if not is_near or decimal % unit == 0 or kept > MOST_FIGURES:
                break
    except (InputError, NoValue):
        return False
    return is_near


def has_long_decimal(tree: Written) -> bool:
    """Whether a number in it may be a constant rounded to three figures or more, as in 0.693*m."""
    match tree:
        case Numeral(value) if value.denominator > 1:
            return value % last_place(value, FIGURES_WORTH_A_REVIEW - 1) != 0
        case Form(_, args):
            return any(map(has_long_decimal, args))
    return False


def nearness(answer: Written, exact: Written) -> str:
    """The statement that they differ by no more than constants rounded to three figures would explain."""
    return f"abs(({strict(answer)}) - ({strict(exact)})) <= abs({strict(exact)})/100"


def exact_sides(answer: Answer) -> list[Side]:
    """The values that an answer stands by."""
    return without_roundings(answer.sides)


def without_roundings(typed: Sequence[Side]) -> list[Side]:
    """A decimal that is only another of the sides rounded is left out."""
    sides = list({side.tree: side for side in typed}.values())
    kept = list(sides)
    for side in reversed(sides):
        if any(other is not side and _rounds(side, other) for other in kept):
            kept.remove(side)
    return kept


def other_readings(answer: Answer, claimed: Callable[[Answer], Sequence[Side]] = exact_sides) -> Iterator[Side]:
    """What else it may mean: a decimal that was taken as rounded, or what a rarer habit of writing would give."""
    seen = {side.tree for side in claimed(answer)}
    for side in (*answer.sides, *(side for rival in answer.rivals() for side in claimed(rival))):
        if side.tree not in seen:
            seen.add(side.tree)
            yield side


def _rounds(side: Side, other: Side) -> bool:
    """After ≈ one figure will do. After = it takes two, and a whole number is exact: 5/2 = 3 is false."""
    if side.is_approximate:
        return is_rounded(side, other.tree, 1)
    return is_rounded(side, other.tree, 2) and ends(value_of(side.tree))[0].denominator > 1
