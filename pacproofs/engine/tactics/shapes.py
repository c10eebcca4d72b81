"""What the form of a formula says about the tries that are worth making."""

from functools import lru_cache

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import EXP, LN, MULTIPLY, POWER, WHOLE_POWER, is_arithmetic
from pacproofs.core.logic.sorts import CONCEPT, INT, NUMERIC, POINT
from pacproofs.core.logic.terms import Bind, Every, Term, Var, walk
from pacproofs.engine.tactics.normal import comparisons, normal

MOST_NESTED_LOOPS = 12  # Z3 takes twice as long to read each further one, and no limit stops it while it reads

FOLDS = (ops.MEAN, ops.SUM, ops.PRODUCT, ops.LEAST, ops.GREATEST, ops.QUANTILE)
OF_NO_MODEL = (
    *(None, ops.TRUE.op, ops.FALSE.op, ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.HOLDS, ops.IF, ops.EQUAL, ops.IN),
    *(ops.RANGE, ops.SET, ops.ALL, ops.ANY, ops.SUM, ops.PRODUCT, ops.LEAST, ops.GREATEST),
)


@lru_cache(maxsize=1 << 14)
def length(term: Term) -> int:
    """Count its subterms, with their repeats."""
    return 1 + sum(map(length, term.parts))


@lru_cache(maxsize=1 << 14)
def depth(term: Term) -> int:
    return 1 + max(map(depth, term.parts), default=0)


@lru_cache(maxsize=1 << 12)
def nested_loops(term: Term) -> int:
    """Count the binders that stand one inside another."""
    return _nested(term, quantifiers_alone=False)


def nested_quantifiers(term: Term) -> int:
    """Count the `all`s and `any`s that stand one inside another."""
    return _nested(term, quantifiers_alone=True)


@lru_cache(maxsize=1 << 15)
def _nested(term: Term, quantifiers_alone: bool) -> int:
    inside = max((_nested(part, quantifiers_alone) for part in term.parts), default=0)
    is_counted = term.op in (ops.ALL, ops.ANY) if quantifiers_alone else isinstance(term, Bind)
    return inside + 1 if is_counted else inside


def needs_no_model(formula: Term) -> bool:
    """Whether it is made of numbers, logic and loops over numbers alone."""
    for term in walk(formula):
        if isinstance(term, Every) or (isinstance(term, Var) and term.sort not in NUMERIC):
            return False
        if term.op not in OF_NO_MODEL and not is_arithmetic(term.op):
            return False
    return True


def is_doubt(premise: Term) -> bool:
    """Whether it is the supposition that some goal fails."""
    return premise.op is ops.NOT and premise.parts[0].op is ops.HOLDS


def has_means(formula: Term) -> bool:
    return any(term.op is ops.MEAN for term in walk(formula))


def has_folds(goal: Term) -> bool:
    """Whether it has a sum, a mean, a size or the like, on which an obvious step could bear."""
    kinds = (*FOLDS, ops.SIZE, ops.FINITE, ops.DRAW)
    return any(term.op in kinds or (term.op is ops.EQUAL and term.parts[0].sort not in NUMERIC) for term in walk(goal))


def may_need_logarithms(goal: Term) -> bool:
    """A goal that compares no numbers does not. Nor does an equation of polynomials, whole powers and sums."""
    if goal != ops.FALSE and not any(comparisons(goal)):
        return False
    return goal.op is not ops.EQUAL or any(map(_is_transcendental, walk(normal(goal))))


def _is_transcendental(term: Term) -> bool:
    """1**k counts too, since it is known to be 1 only by its logarithm."""
    if term.op is POWER:
        base, exponent = term.parts
        return exponent.sort != INT or base == ops.ONE
    return term.op in (EXP, LN)


def is_too_deep(*formulas: Term) -> bool:
    return any(nested_loops(formula) > MOST_NESTED_LOOPS for formula in formulas)


@lru_cache(maxsize=1 << 12)
def asks_about_points(formula: Term) -> bool:
    """Whether it speaks of a point or of a concept's parameters, other than inside a mean, a count or a max."""
    if formula.op in (*FOLDS, ops.SIZE, ops.FINITE):
        return False
    return formula.sort in (POINT, CONCEPT) or any(map(asks_about_points, formula.parts))


@lru_cache(maxsize=1 << 12)
def multiplies_coordinates(formula: Term) -> bool:
    """Whether it multiplies any point's coordinate by a concept's parameter, as the formula of a [[class]] may."""

    def has_both(product: Term) -> bool:
        parts = list(walk(product))
        return any(part.op is ops.COORDINATE for part in parts) and any(part.sort == CONCEPT for part in parts)

    return any(has_both(term) for term in walk(formula) if term.op in (MULTIPLY, POWER, WHOLE_POWER) and term.loose)
