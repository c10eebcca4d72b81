"""The value of a term that is made of numerals alone."""

from functools import lru_cache

from pacproofs.core.exact import reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.sorts import BOOL
from pacproofs.core.logic.terms import Call, Num, Term
from pacproofs.errors import NotChosen, NoValue


@lru_cache(maxsize=1 << 10)
def constant(term: Term, bits: int = reals.PRECISIONS[0]) -> Real:
    """Evaluate arithmetic on numerals, where a comparison gives True or False. Any other term raises NotChosen."""
    if isinstance(term, Num):
        return reals.tidy(bits, term.value)
    if not isinstance(term, Call) or term.free or not is_arithmetic(term.op) or not term.op.evaluate:
        raise NotChosen("a variable")
    value: Real = term.op.evaluate(bits, *(constant(arg, bits) for arg in term.args))
    return value


@lru_cache(maxsize=1 << 12)
def rational(term: Term) -> Rational | None:
    """Its exact value, if it is a constant that has a short one. Comparisons of irrational numbers have none."""
    if term.free or term.loose:
        return None
    if term.sort == BOOL and any(rational(part) is None for part in term.parts):
        return None
    try:
        value = constant(term)
    except NoValue:
        return None
    return None if isinstance(value, Interval) else value
