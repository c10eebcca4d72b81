"""What a rule returns, and what the rules share."""

from collections.abc import Sequence
from dataclasses import dataclass

from pacproofs.core.logic.operators import (
    at_most,
)
from pacproofs.core.logic.terms import Bind, Binder, Term
from pacproofs.errors import Refused


@dataclass(frozen=True)
class Inference:
    terms: Sequence[Term]  # each must have a value
    conditions: Sequence[Term]
    conclusion: Term


def binder(term: Term, *binders: Binder) -> Bind:
    if not isinstance(term, Bind) or term.op not in binders:
        raise Refused(f"it needs a {' or a '.join(binder.name for binder in binders)}")
    return term


def compare(upper: bool, term: Term, bound: Term) -> Term:
    return at_most(term, bound) if upper else at_most(bound, term)
