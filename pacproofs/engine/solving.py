"""The order in which one question is put to Z3 by the kernel's several methods."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.session import Paused
from pacproofs.core.kernel.solver import Doubt, Method
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine.passes import Pass

T = TypeVar("T")

MOST_PAUSES = 2

GENERAL = Pass("z3: general", "It settles most questions, and is tried first.", Method.GENERAL)
WITHOUT_QUANTIFIERS = Pass(
    "z3: without quantifiers",
    "It helps when the quantifiers only distract, as their instances are already given.",
    Method.WITHOUT_QUANTIFIERS,
)
MATCHING = Pass("z3: matching", "It helps when a step only puts equals for equals in a product.", Method.MATCHING)
REALS = Pass("z3: reals", "It helps with equations and inequalities of polynomials.", Method.REALS)


def follows(goal: Sequent, theorems: Iterable[Theorem], effort: int = 30_000, naming: bool = False) -> Theorem | Doubt:
    """Derive the goal from the theorems by logic and algebra. Each method may take this much of Z3's work."""
    attempt = partial(_attempt, goal, tuple(theorems), effort, naming)
    result = attempt(GENERAL)
    if isinstance(result, Theorem) or result.hopeless:
        return result
    methods = [WITHOUT_QUANTIFIERS, MATCHING] if result.has_quantifiers else [MATCHING]
    if result.has_products:
        methods.append(REALS)
    for method in methods:
        result = attempt(method)
        if isinstance(result, Theorem):
            break
    return result


def _attempt(
    goal: Sequent, theorems: tuple[Theorem, ...], effort: int, naming: bool, method: Pass[Method]
) -> Theorem | Doubt:
    with method.counted() as tally:
        result = despite_pauses(lambda: kernel.follows(goal, theorems, effort, naming, method.run))
        tally.work += effort
        tally.successes += isinstance(result, Theorem)
    return result


def despite_pauses(question: Callable[[], T]) -> T:
    """Ask Z3 again if its time went on a pause, or on other programs."""
    for _ in range(MOST_PAUSES):
        with suppress(Paused):
            return question()
    return question()
