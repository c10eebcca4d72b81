"""What the form of a set says of its size. Z3 is told this wherever the size comes up, even in a lemma's condition."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import Sort
from pacproofs.core.logic.terms import Every, Num, Term, Var, fresh, walk
from pacproofs.engine.tactics.folds import laws
from pacproofs.engine.tactics.normal import comparisons
from pacproofs.errors import Refused

MOST_LISTED = 8


def facts(formulas: Iterable[Term]) -> list[Theorem]:
    return list(dict.fromkeys(theorem for formula in formulas for theorem in _of_a_formula(formula)))


@lru_cache(maxsize=1 << 12)
def _of_a_formula(formula: Term) -> tuple[Theorem, ...]:
    theorems: list[Theorem] = []
    for size in dict.fromkeys(filter(_is_a_size, walk(formula))):
        with suppress(Refused):
            theorems += _by_its_form(size)
    for small, large in comparisons(formula):
        if isinstance(small, Num) and _is_a_size(large):
            with suppress(Refused):
                theorems += _has_members(large.parts[0])
    return tuple(theorems)


def _is_a_size(term: Term) -> bool:
    return term.op is ops.SIZE and term.parts[0].sort.name == "set"


def _by_its_form(size: Term) -> Iterator[Theorem]:
    """An image is no larger than its source, and a list of different things is as large as it is long."""
    collection = size.parts[0]
    if size.loose:
        return
    if collection.op is ops.IMAGE:
        yield kernel.apply("sets", collection)
    elif collection.op is ops.SET and len(collection.parts) <= MOST_LISTED:
        yield kernel.apply("split", size, *dict.fromkeys(collection.parts))


def _has_members(collection: Term) -> Iterator[Theorem]:
    """A set has a member just if its size is at least 1. A collection of the model is left to the model's facts."""
    if collection.loose:
        yield _every_set_has_members(collection.sort)
    elif collection.op is not ops.SET and (collection.parts or isinstance(collection, Var)):
        yield laws.SIZE_AND_MEMBERS.at(fresh(Var("x", ops.member_sort(collection)), collection), A=collection)


@lru_cache(maxsize=1 << 5)
def _every_set_has_members(sort: Sort) -> Theorem:
    collection = Var("counted", sort)
    [theorem] = _has_members(collection)
    return kernel.generalise(theorem, collection, Every(sort))
