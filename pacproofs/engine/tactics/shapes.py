"""What the form of a formula says about the tries that are worth making."""

from functools import lru_cache

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import EXP, LN, POWER
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.core.logic.terms import Bind, Term, walk
from pacproofs.engine.tactics.normal import comparisons, normal

FOLDS = (ops.MEAN, ops.SUM, ops.PRODUCT, ops.LEAST, ops.GREATEST, ops.QUANTILE)


@lru_cache(maxsize=1 << 14)
def length(term: Term) -> int:
    return 1 + sum(map(length, term.parts))


def loops(term: Term) -> int:
    """How many stand one inside another."""
    return _nested(term, quantifiers_alone=False)


def quantifiers(term: Term) -> int:
    """How many stand one inside another."""
    return _nested(term, quantifiers_alone=True)


@lru_cache(maxsize=1 << 15)
def _nested(term: Term, quantifiers_alone: bool) -> int:
    counts = term.op in (ops.ALL, ops.ANY) if quantifiers_alone else isinstance(term, Bind)
    return counts + max((_nested(part, quantifiers_alone) for part in term.parts), default=0)


def is_doubt(premise: Term) -> bool:
    return premise.op is ops.NOT and premise.parts[0].op is ops.HOLDS


def has_means(formula: Term) -> bool:
    return any(term.op is ops.MEAN for term in walk(formula))


def has_folds(goal: Term) -> bool:
    """Whether any obvious step could bear on it."""
    kinds = (*FOLDS, ops.SIZE, ops.FINITE, ops.DRAW)
    return any(term.op in kinds or (term.op is ops.EQUAL and term.parts[0].sort not in NUMERIC) for term in walk(goal))


def may_need_logarithms(goal: Term) -> bool:
    """One that compares no numbers does not. Nor does an equation of polynomials, powers and sums, but for 1**k."""
    if goal != ops.FALSE and not any(comparisons(goal)):
        return False
    return goal.op is not ops.EQUAL or any(
        term.op in (EXP, LN) or (term.op is POWER and (term.parts[1].sort != INT or term.parts[0] == ops.ONE))
        for term in walk(normal(goal))
    )
