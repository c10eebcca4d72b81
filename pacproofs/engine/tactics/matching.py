"""Finding the values at which a lemma speaks of the very terms that a goal does."""

from collections.abc import Iterable, Mapping, Sequence

from pacproofs.core.kernel.translate import LOGIC
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.sorts import fits
from pacproofs.core.logic.terms import Term, Var, walk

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
