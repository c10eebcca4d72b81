"""What a rule returns, and what the rules share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from inspect import signature
from typing import Any, get_args, get_origin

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


_signature = cache(signature)


def takes(function: Callable[..., object], arguments: Sequence[object]) -> bool:
    """Whether the arguments are as many as the function needs, and of the types that its annotations name."""
    parameters = _signature(function).parameters
    try:
        given = _signature(function).bind(*arguments).arguments
    except TypeError:
        return False
    for name, value in given.items():
        parameter = parameters[name]
        values = value if parameter.kind is parameter.VAR_POSITIONAL else [value]
        if not all(_is_a(each, parameter.annotation) for each in values):
            return False
    return True


def _is_a(value: object, annotation: Any) -> bool:
    if get_origin(annotation) is Sequence:
        return isinstance(value, list | tuple) and all(_is_a(member, *get_args(annotation)) for member in value)
    return isinstance(value, annotation) and not getattr(value, "loose", None)


def binder(term: Term, *binders: Binder) -> Bind:
    """Return the term if it is one of these binders, and refuse it otherwise."""
    if not isinstance(term, Bind) or term.op not in binders:
        raise Refused(f"it needs a {' or a '.join(binder.name for binder in binders)}")
    return term


def compare(upper: bool, term: Term, bound: Term) -> Term:
    """Say that the bound is an upper one for the term, or else a lower one."""
    return at_most(term, bound) if upper else at_most(bound, term)
