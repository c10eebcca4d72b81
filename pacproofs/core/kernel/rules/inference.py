"""What a rule returns, and what the rules share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pacproofs.core.logic.operators import at_most
from pacproofs.core.logic.terms import Bind, Binder, Term
from pacproofs.errors import Refused


@dataclass(frozen=True)
class Inference:
    terms: Sequence[Term]  # each must have a value
    conditions: Sequence[Term]
    conclusion: Term


Rule = Callable[..., Inference]
RULES: dict[str, Rule] = {}


def rule(function: Rule) -> Rule:
    """Make a function a rule of the kernel. A step names it with hyphens for the underscores."""
    RULES[function.__name__.replace("_", "-")] = function
    return function


def binder(term: Term, *binders: Binder) -> Bind:
    """Return the term if it is one of these binders, and refuse it otherwise."""
    if not isinstance(term, Bind) or term.op not in binders:
        raise Refused(f"it needs a {' or a '.join(binder.name for binder in binders)}")
    return term


def compare(upper: bool, term: Term, bound: Term) -> Term:
    """Say that the bound is an upper one for the term, or else a lower one."""
    return at_most(term, bound) if upper else at_most(bound, term)
