"""Finding the values at which a lemma speaks of the very terms that a goal does."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from pacproofs.core.kernel.translate import LOGIC
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, MULTIPLY, NEGATE, SUBTRACT, is_arithmetic
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import NUMERIC, fits
from pacproofs.core.logic.terms import Bind, Bound, Num, Term, Var, walk

Values = Mapping[Var, Term]

MOST_MATCHES = 12
TOO_COMMON = (None, *LOGIC, ops.IF, ops.EQUAL, ops.RANGE, ops.SUBSETS)


def key_terms(formulas: Iterable[Term]) -> list[Term]:
    """Return the subterms that say what the formulas are about: all but their logic and arithmetic."""
    terms = (term for formula in formulas for term in walk(formula) if not term.loose)
    return [term for term in dict.fromkeys(terms) if term.op not in TOO_COMMON and not is_arithmetic(term.op)]


def matches(formulas: Sequence[Term], variables: frozenset[Var], terms: Sequence[Term]) -> list[Values]:
    """Match the key terms of the formulas with the terms. Each result gives values to as many variables as it can."""
    partial_matches: list[Values] = [{}]
    for pattern in sorted(key_terms(formulas), key=lambda pattern: -len(pattern.free & variables)):
        for values in partial_matches[:MOST_MATCHES]:
            if pattern.free & variables <= values.keys():
                continue
            extended = (match_term(pattern, term, variables, values) for term in terms if term.op is pattern.op)
            partial_matches += [match for match in extended if match and match not in partial_matches]

    def is_maximal(values: Values) -> bool:
        return not any(values.items() < other.items() for other in partial_matches)

    fullest = [values for values in partial_matches if values and is_maximal(values)]
    return sorted(fullest, key=len, reverse=True)[:MOST_MATCHES]


def match_term(pattern: Term, term: Term, variables: frozenset[Var], values: Values) -> Values | None:
    """Extend the values so that they turn the pattern into the term, if that can be done."""
    if pattern.free.isdisjoint(variables):
        return values if pattern == term else None
    if isinstance(pattern, Var):
        suits = not term.loose and fits(term.sort, pattern.sort) and values.get(pattern, term) == term
        return {**values, pattern: term} if suits else None
    if pattern.op is not term.op or len(pattern.parts) != len(term.parts):
        return None
    for pattern_part, part in zip(pattern.parts, term.parts, strict=True):
        extended = match_term(pattern_part, part, variables, values)
        if extended is None:
            return None
        values = extended
    return values


@lru_cache(maxsize=1 << 16)
def match_loosely(pattern: Term, term: Term, variables: frozenset[Var]) -> Values | None:
    """Find values at which the pattern may well equal the term, if there are any.

    The variable of a quantifier around either stands for anything. Numbers may be spelt in other ways, and the sides
    of an equation, a sum or a product may be swapped.
    """
    return _loosely(pattern, term, variables, {}, 0)


def _loosely(pattern: Term, term: Term, variables: frozenset[Var], values: Values, depth: int) -> Values | None:
    """`depth` counts the binders that both have been entered at."""
    if pattern.sort != term.sort and not (pattern.sort in NUMERIC and term.sort in NUMERIC):
        return None
    if any(isinstance(side, Bound) and side.index >= depth for side in (pattern, term)):
        return values
    if isinstance(pattern, Var) and pattern in variables:
        if term.loose:
            return values if all(bound.index >= depth for bound in term.loose) else None
        suits = fits(term.sort, pattern.sort) and values.get(pattern, term) == term
        return {**values, pattern: term} if suits else None
    if pattern == term and pattern.free.isdisjoint(variables):
        return values
    if pattern.parts and pattern.op is term.op and len(pattern.parts) == len(term.parts):
        may_swap = pattern.op in (ops.EQUAL, ADD, MULTIPLY, ops.UNION)
        for parts in (term.parts, term.parts[::-1]) if may_swap else (term.parts,):
            if (extended := _each_loosely(pattern, parts, variables, values, depth)) is not None:
                return extended
    if pattern.sort not in NUMERIC or pattern.loose or term.loose:
        return None
    if inverse := _inverted(pattern, term):
        return _loosely(*inverse, variables, values, depth)
    is_plain_arithmetic = not pattern.parts or is_arithmetic(pattern.op)
    return values if is_plain_arithmetic and pattern.free.isdisjoint(variables) else None


def _each_loosely(
    pattern: Term, parts: Sequence[Term], variables: frozenset[Var], values: Values, depth: int
) -> Values | None:
    for place, (pattern_part, part) in enumerate(zip(pattern.parts, parts, strict=True)):
        is_a_body = isinstance(pattern, Bind) and place == 1
        extended = _loosely(pattern_part, part, variables, values, depth + 1 if is_a_body else depth)
        if extended is None:
            return None
        values = extended
    return values


def _inverted(pattern: Term, term: Term) -> tuple[Term, Term] | None:
    """To match k - 1 with n is to match k with n + 1."""
    if pattern.op is NEGATE:
        return pattern.parts[0], call(NEGATE, term)
    if pattern.op not in (ADD, SUBTRACT) or not isinstance(step := pattern.parts[1], Num):
        return None
    if isinstance(term, Num):
        return pattern.parts[0], Num(term.value - step.value if pattern.op is ADD else term.value + step.value)
    return pattern.parts[0], call(SUBTRACT if pattern.op is ADD else ADD, term, step)
