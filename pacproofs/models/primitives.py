"""A function that a model adds to the formula language."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import wraps
from numbers import Integral
from typing import Any

from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.formula.prelude import read_sort
from pacproofs.core.logic.sorts import INT, REAL
from pacproofs.core.logic.terms import UNSTATED, Operator
from pacproofs.errors import InputError


@dataclass(frozen=True)
class Primitive:
    """A function or, if it takes nothing, a constant.

    `evaluate` gets the scene, then the arguments. `latex` has #1, #2, ... for the arguments.
    The domain is "unstated" if it can raise Undefined.
    """

    takes: tuple[str, ...]
    gives: str
    evaluate: Callable[..., Any]
    latex: str
    domain: str = "True"
    _operators: dict[str, Operator] = field(default_factory=dict, init=False, repr=False, compare=False)

    def operator(self, name: str) -> Operator:
        """Return its operator, which is the same object for every model that has this function."""
        takes = tuple(REAL if sort == INT else sort for sort in map(read_sort, self.takes))
        made = Operator(name, takes, read_sort(self.gives), self.latex, self.evaluate, domain=self.domain)
        return self._operators.setdefault(name, made)

    def checked(self, name: str) -> "Primitive":
        """Wrap a user's function, so that its numbers and truth values must be of the sort that it declares."""

        @wraps(self.evaluate)
        def evaluate(*args: Any) -> Any:
            value = self.evaluate(*args)
            if self.gives == "bool":
                return bool(value)
            if self.gives not in ("int", "real"):
                return value
            if self.gives == "real" and isinstance(value, Fraction | Interval):
                return value
            if isinstance(value, Integral) or (isinstance(value, Fraction) and value.denominator == 1):
                return int(value)
            wanted = "an int" if self.gives == "int" else "an int or a Fraction"
            raise InputError(
                f"the model's function '{name}' returned {value!r}",
                f"make it return {wanted}",
                code="bad-model-code",
                name=name,
            )

        domain = "True" if self.domain == "True" else UNSTATED  # a proof does not take a user's formula for it on trust
        return replace(self, evaluate=evaluate, domain=domain)


def targets_primitive(listing: Callable[..., Any]) -> Primitive:
    """Make the C of a class whose targets are not its hypotheses."""
    return Primitive((), "set[concept]", listing, r"\mathcal{C}")
