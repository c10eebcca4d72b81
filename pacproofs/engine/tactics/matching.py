"""Finding the values at which a lemma speaks of the very terms that a goal does."""

from collections.abc import Iterable, Mapping, Sequence

from pacproofs.core.kernel.translate import LOGIC
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.sorts import fits
from pacproofs.core.logic.terms import Term, Var, walk

Values = Mapping[Var, Term]

MOST_MATCHES = 12
UNTELLING = (None, *LOGIC, ops.IF, ops.EQUAL, ops.RANGE, ops.SUBSETS)


def telling(formulas: Iterable[Term]) -> list[Term]:
    """The subterms that say what the formulas are about."""
    terms = (term for formula in formulas for term in walk(formula) if not term.loose)
    return [term for term in dict.fromkeys(terms) if term.op not in UNTELLING and not is_arithmetic(term.op)]


def matches(formulas: Sequence[Term], variables: frozenset[Var], terms: Sequence[Term]) -> list[Values]:
    """Each gives values to as many of the variables as the terms suggest."""
    found: list[Values] = [{}]
    for pattern in sorted(telling(formulas), key=lambda pattern: -len(pattern.free & variables)):
        for values in found[:MOST_MATCHES]:
            if pattern.free & variables - values.keys():
                more = (_match(pattern, term, variables, values) for term in terms if term.op is pattern.op)
                found += [new for new in more if new and new not in found]
    fullest = [values for values in found if values and not any(values.items() < other.items() for other in found)]
    return sorted(fullest, key=len, reverse=True)[:MOST_MATCHES]


def _match(pattern: Term, term: Term, variables: frozenset[Var], values: Values) -> Values | None:
    if pattern.free.isdisjoint(variables):
        return values if pattern == term else None
    if isinstance(pattern, Var):
        suits = not term.loose and fits(term.sort, pattern.sort) and values.get(pattern, term) == term
        return {**values, pattern: term} if suits else None
    if pattern.op is not term.op or len(pattern.parts) != len(term.parts):
        return None
    for part, other in zip(pattern.parts, term.parts, strict=True):
        if (extended := _match(part, other, variables, values)) is None:
            return None
        values = extended
    return values
