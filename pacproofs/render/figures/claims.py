"""The built-in claims that the figures take their numbers from. They are read once for all the figures."""

from functools import cache

from pacproofs.calculator.bound import Bound, solve
from pacproofs.calculator.values import Number, read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library

_library = cache(Library)


def find(name: str) -> Claim:
    return _library().find(name)


@cache
def bound(name: str, *, bracket: bool = False, **values: Number) -> Bound:
    """A theorem, solved for what is left out. With `bracket` it has the true m too, which takes a search."""
    theorem = find(name)
    return solve(theorem, read_values(values), _library() if bracket else None)
