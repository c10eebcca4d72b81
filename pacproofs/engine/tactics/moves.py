"""The ways to apply the rule that a step names."""

from collections.abc import Sequence
from inspect import signature
from itertools import islice
from typing import get_args

from pacproofs.core.kernel.rules import RULES
from pacproofs.core.logic.terms import Bind, Term
from pacproofs.engine.tactics.guesses import GUESSES
from pacproofs.engine.tactics.obvious import Move
from pacproofs.engine.tactics.terms import Terms

MOST_GUESSES = 24
# A rule that a step names may bring these in too.
RELATED = {
    "independence": ("product",),
    "linearity": ("product", "exchange"),
    "sum-bound": ("linearity",),
    "counting": ("sets", "injection"),
}


def moves_of(rule: str, terms: Terms) -> list[Move]:
    """The terms that the step names, as they stand; and then the guesses."""
    named = [(rule, terms.hints)] if terms.hints and _takes(rule, terms.hints) else []
    guessed = (
        (name, guess) for name in (rule, *RELATED.get(rule, ())) for guess in islice(GUESSES[name](terms), MOST_GUESSES)
    )
    return list(dict.fromkeys([*named, *guessed]))


def _takes(rule: str, terms: Sequence[Term]) -> bool:
    """Whether the rule has a parameter for each of these, and needs no more."""
    try:
        arguments = signature(RULES[rule]).bind(*terms)
    except TypeError:
        return False
    return all(Bind in get_args(arguments.signature.parameters[name].annotation) for name in arguments.arguments)
