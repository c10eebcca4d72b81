"""Terms as the translation for Z3 sees them, so that the instances which are chosen for them match."""

from collections.abc import Iterator
from functools import lru_cache

from pacproofs.core.kernel.translate import unfolded
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import AT_LEAST, AT_MOST, GREATER, LESS
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Bind, Call, Num, Term, walk


@lru_cache(maxsize=1 << 14)
def normal(term: Term) -> Term:
    """Work out the constants, and write each defined operator in the others. Binders are left alone."""
    if not isinstance(term, Call):
        return term
    if term.sort in NUMERIC and (value := rational(term)) is not None:
        return Num(value)
    if (plain := unfolded(term)) is not term:
        return normal(plain)
    return Call(term.op, tuple(map(normal, term.args)))


@lru_cache(maxsize=1 << 12)
def ground_terms(term: Term) -> tuple[Term, ...]:
    """Return the subterms that Z3 can see, and that hold no bound variable. It does not see into a mean or a sum."""
    terms = [] if term.loose else [term]
    if not isinstance(term, Bind):
        terms += [inner for part in term.parts for inner in ground_terms(part)]
    elif term.op in (ops.ALL, ops.ANY):
        terms += [inner for part in term.parts for inner in ground_terms(normal(part))]
    return tuple(dict.fromkeys(terms))


def comparisons(formula: Term) -> Iterator[tuple[Term, Term]]:
    """Yield the smaller and the larger side of each comparison of numbers in it. An equation gives both orders."""
    for term in walk(formula):
        if term.op in (LESS, AT_MOST, ops.EQUAL) and term.parts[0].sort in NUMERIC:
            yield term.parts[0], term.parts[1]
        if term.op in (GREATER, AT_LEAST, ops.EQUAL) and term.parts[0].sort in NUMERIC:
            yield term.parts[1], term.parts[0]
