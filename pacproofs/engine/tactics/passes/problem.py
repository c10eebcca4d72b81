"""What a pass is given, and what it is."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.terms import Term
from pacproofs.engine.passes import Pass
from pacproofs.engine.tactics import shapes
from pacproofs.engine.tactics.algebra.rewriter import Allowance
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import ProofEffort
from pacproofs.engine.tactics.folds.survey import known_folds
from pacproofs.engine.tactics.terms import Terms

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover


class GoalIsFalse(Exception):
    """No later pass could succeed."""


@dataclass
class Problem:
    """One goal, and what the passes so far have learnt about it."""

    prover: "Prover"
    given: Context
    goal: Term
    effort: ProofEffort
    allowance: Allowance = field(default_factory=Allowance)  # for rewriting

    @cached_property
    def is_about_numbers(self) -> bool:
        """Whether the goal and the premises can be evaluated with no model."""
        return all(map(shapes.needs_no_model, (self.goal, *self.given.premises)))

    @cached_property
    def context(self) -> Context:
        """What was given, and its quantifiers at the terms that the step names."""
        return self.given.with_witnesses(self.goal)

    @cached_property
    def known(self) -> Context:
        """The context, to which the obvious steps are added as they are shown."""
        return self.context

    @property
    def with_learnt(self) -> Context:
        """What was given, and the obvious steps so far."""
        return replace(self.given, lemmas=(*self.given.lemmas, *self.known.lemmas[len(self.context.lemmas) :]))

    @cached_property
    def signed(self) -> Context:
        """The context, with the signs of the sums and products on which the goal's value depends."""
        return self.context

    @cached_property
    def folds(self) -> list[Term]:
        """The sums and the like that are known of, besides the goal's."""
        return known_folds(self.context, self.goal)

    @cached_property
    def terms(self) -> Terms:
        """Those from which obvious steps are guessed."""
        return Terms(self.goal, self.context)


@dataclass(frozen=True)
class Tactic:
    applies: Callable[[Problem], bool]
    prove: Callable[[Problem], Theorem | None]
    is_final: bool  # whether the goal is given up if this fails


Prove = Callable[[Problem], Theorem | None]


def registry() -> tuple[list[Pass[Tactic]], Callable[..., Callable[[Prove], Prove]]]:
    """A list of passes, and a decorator that adds a function to it. The function's docstring says when it helps."""
    passes: list[Pass[Tactic]] = []

    def proof_pass(applies: Callable[[Problem], bool], is_final: bool = False) -> Callable[[Prove], Prove]:
        def register(prove: Prove) -> Prove:
            name = prove.__name__.replace("_", " ")
            passes.append(Pass(name, " ".join((prove.__doc__ or "").split()), Tactic(applies, prove, is_final)))
            return prove

        return register

    return passes, proof_pass


def is_thorough(problem: Problem) -> bool:
    return problem.effort.thorough and problem.prover.share_of_work_spent <= 1
