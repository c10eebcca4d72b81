"""Taking the laws of shattering at the sets and the numbers that a goal speaks of."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from pacproofs.core.formula.shattering import VC, cut_set, growth_size, shattered_set
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Term, walk
from pacproofs.engine.tactics.normal import comparisons
from pacproofs.engine.tactics.notation import laws

MOST_SETS = 3


@lru_cache(maxsize=1 << 12)
def _closed_parts(formula: Term) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(term for term in walk(formula) if not term.loose))


@lru_cache(maxsize=1 << 12)
def speaks_of_shattering(formula: Term) -> bool:
    return any(
        term == VC or cut_set(term) or shattered_set(term) or growth_size(term) for term in _closed_parts(formula)
    )


def bounds_the_dimension(goal: Term) -> bool:
    """Such a goal says that the dimension is finite, and then how large it is. The two are shown together."""
    return goal.op is ops.AND and any(small == VC for small, _ in comparisons(goal))


def laws_for(goal: Term, known: Sequence[Term]) -> Iterator[Theorem]:
    """Each still has its conditions, such as that a set is finite."""
    own = _closed_parts(goal)
    every = [*own, *(term for formula in known for term in _closed_parts(formula))]
    sizes = [size for term in own if (size := growth_size(term))]
    for points in _sets(every):
        yield laws.cuts_among_subsets.at(F=ops.H, A=points)
        yield laws.cuts_among_members.at(F=ops.H, A=points)
        yield laws.some_cut.at(F=ops.H, A=points)
        if VC in every:
            yield laws.dimension_is_greatest.at(F=ops.H, A=points)
        yield from (laws.growth_is_greatest.at(A=points, k=size) for size in sizes)
    for size in sizes:
        yield laws.growth_has_a_value.at(k=size)
        yield laws.growth_is_attained.at(k=size)
    if VC in own:
        yield laws.dimension_has_a_value.at(F=ops.H)
        for small, large in comparisons(goal):
            if small == VC and not large.loose:
                yield laws.dimension_at_most.at(F=ops.H, k=large)


def _sets(terms: Sequence[Term]) -> list[Term]:
    sets = (cut_set(term) or shattered_set(term) for term in terms)
    return list(dict.fromkeys(filter(None, sets)))[:MOST_SETS]
