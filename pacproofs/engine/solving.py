"""The order in which the kernel's methods put one question to Z3."""

from collections.abc import Iterable
from functools import lru_cache

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.solver import Doubt, Method, Plan, has_products, has_quantifiers
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.kernel.translate import RING, is_product, unfolded
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import DIVIDE, POWER
from pacproofs.core.logic.operators import EQUAL
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Term, walk
from pacproofs.errors import Refused

HIGH_POWER = 7


def follows(goal: Sequent, theorems: Iterable[Theorem], effort: int = 30_000, naming: bool = False) -> Theorem | Doubt:
    """Derive the goal from the theorems by logic and algebra. Each method may take this much of Z3's work."""
    methods = _reals_if_ground if _is_a_long_identity(goal.show) else _every_method
    return _asked(goal, theorems, effort, Plan(methods, naming))


def follows_by_congruence(goal: Sequent, theorems: Iterable[Theorem], effort: int) -> Theorem | Doubt:
    """Derive the goal by putting equals for equals. Z3 could get lost in polynomials, so it is not shown them."""
    plan = Plan(_congruence_alone, multiplies_out=False)
    return _asked(goal, theorems, effort, plan)


def follows_by_matching(goal: Sequent, theorems: Iterable[Theorem], effort: int = 30_000) -> Theorem | Doubt:
    """Derive the goal by logic and linear arithmetic, with each quantifier only at the terms that match it."""
    return _asked(goal, theorems, effort, Plan(_matching_alone))


def follows_over_the_reals(goal: Sequent, theorems: Iterable[Theorem], effort: int) -> Theorem | Doubt:
    """Derive the goal by Z3's decision procedure for polynomials alone."""
    return _asked(goal, theorems, effort, Plan(_reals_alone))


def _asked(goal: Sequent, theorems: Iterable[Theorem], effort: int, plan: Plan) -> Theorem | Doubt:
    """The kernel refuses a question whose translation needs too large a term. That only loses a proof."""
    try:
        return kernel.follows(goal, theorems, effort, plan)
    except Refused:
        return Doubt(hopeless=True)


def _every_method(text: str) -> tuple[Method, ...]:
    """The general method settles most questions. Each of the others helps when what it forgets only distracts Z3."""
    methods = [Method.GENERAL]
    if has_quantifiers(text):
        methods.append(Method.WITHOUT_QUANTIFIERS)
    methods.append(Method.MATCHING)
    if has_products(text):
        methods.append(Method.REALS)
    return tuple(methods)


def _reals_if_ground(text: str) -> tuple[Method, ...]:
    return _every_method(text) if has_quantifiers(text) else _reals_alone(text)


@lru_cache(maxsize=1 << 10)
def _is_a_long_identity(formula: Term) -> bool:
    """Whether it equates polynomials of a high degree. There the other methods can run long, and count no work."""
    if formula.op is not EQUAL:
        return False
    terms = [unfolded(term) for side in formula.parts for term in walk(side)]
    if not all(term.op in (None, *RING, DIVIDE, POWER) for term in terms):
        return False
    exponents = [rational(term.parts[1]) for term in terms if term.free and is_product(term)]
    return any(exponent is not None and exponent >= HIGH_POWER for exponent in exponents)


def _congruence_alone(text: str) -> tuple[Method, ...]:
    return (Method.WITHOUT_QUANTIFIERS,)


def _matching_alone(text: str) -> tuple[Method, ...]:
    return (Method.MATCHING,)


def _reals_alone(text: str) -> tuple[Method, ...]:
    return (Method.REALS,)
