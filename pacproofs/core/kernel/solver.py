"""Asking a solver whether formulas contradict each other. Only the answer `unsat` is ever trusted.

Each solver has a file of its own, which is imported when the first question is put to it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from importlib.util import find_spec

from pacproofs.core.kernel.translate import Dialect
from pacproofs.core.logic.terms import Var
from pacproofs.errors import InputError

Numbers = tuple[tuple[Var, str], ...]  # the variables to guess values for, each with its name in the text

ARITHMETIC = "(define-fun times ((a Real) (b Real)) Real (* a b)) (define-fun over ((a Real) (b Real)) Real (/ a b))"
NO_ARITHMETIC = "(declare-fun times (Real Real) Real) (declare-fun over (Real Real) Real)"


class Solver(StrEnum):
    Z3 = "z3"
    CVC5 = "cvc5"


class Method(Enum):
    """A way to put a question. All but the first may forget part of it, so their `unsat` holds of the whole."""

    GENERAL = auto()
    MATCHING = auto()  # forgets what * and / mean, and tries a quantifier only at the terms that match it
    WITHOUT_QUANTIFIERS = auto()  # the same, and forgets what each quantified formula means
    REALS = auto()  # forgets all but the arithmetic of the reals


@dataclass(frozen=True)
class Plan:
    """How a question is to be put. Whatever it says, it can only lose a proof."""

    methods: Callable[[str], tuple[Method, ...]] = lambda text: (Method.GENERAL,)  # to try in turn, on this text
    naming: bool = False  # whether each quantified formula gets a name, so that it is known when it comes again
    multiplies_out: bool = True  # whether a small power is a product, and not an unknown function
    keeps_integers: bool = False  # whether whole numbers stay integers through `if`, and in a test of divisibility
    solver: Solver = Solver.Z3

    @property
    def dialect(self) -> Dialect:
        """cvc5 takes no array that is indexed by arrays, and is easily lost in rounding a real."""
        is_cvc5 = self.solver == Solver.CVC5
        return Dialect(
            self.naming,
            self.multiplies_out,
            whole_branches=self.keeps_integers or is_cvc5,
            remainders=self.keeps_integers,
            keys_sets=is_cvc5,
        )


@dataclass(frozen=True)
class Doubt:
    """No contradiction was found. It is a hint for the search, and shows nothing."""

    hopeless: bool  # more effort would not find one
    guess: Mapping[str, Fraction] = field(default_factory=dict)  # values worth trying


def require(solver: Solver) -> None:
    """Raise an InputError unless the solver is installed."""
    if solver == Solver.CVC5 and find_spec("cvc5") is None:
        cure = 'install the extra [cvc5] from the checkout, with pip install ".[cvc5]"'
        raise InputError("cvc5 is not installed", cure, code="missing-solver")


@lru_cache(maxsize=256)
def refute(solver: Solver, text: str, effort: int, numbers: Numbers, methods: tuple[Method, ...]) -> Doubt | None:
    """Return None if one of the methods shows that the assertions in the text cannot all hold."""
    if solver == Solver.CVC5:
        from pacproofs.core.kernel import with_cvc5

        return with_cvc5.refute(text, effort, methods)

    from pacproofs.core.kernel import with_z3

    return with_z3.refute(text, effort, numbers, methods)


def has_quantifiers(text: str) -> bool:
    return "(forall" in text or "(exists" in text


def has_products(text: str) -> bool:
    """Whether it multiplies two unknowns, or divides by one."""
    return "(times" in text or "(over" in text or "(* 1.0" in text
