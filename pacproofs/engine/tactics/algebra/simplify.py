"""Proving a goal by rewriting it, and what is known, with the ordinary laws."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.solver import Method
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Bind, Term, walk
from pacproofs.engine import solving
from pacproofs.engine.tactics.algebra import factorials, powers, sums
from pacproofs.engine.tactics.algebra.polynomials import TooManyMonomials
from pacproofs.engine.tactics.algebra.rewriter import Allowance, OutOfWork, Rewrite, Rewriter, signs
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import HARD
from pacproofs.engine.tactics.shapes import length
from pacproofs.errors import Refused

Prove = Callable[[Context, Term], Theorem | None]

MOST_SPLITS = 4  # into cases, one inside another

CLOSED_FORMS: Sequence[Rewrite] = (
    powers.constant_power,
    powers.power_of_exp,
    factorials.small_binomial,
    sums.short_loop,
    sums.closed_form,
    sums.long_sum,
)
NORMAL_FORM: Sequence[Rewrite] = (
    *CLOSED_FORMS,
    powers.power_as_exp,
    powers.root_as_exp,
    powers.exp_of_a_sum,
    powers.ln_of_a_product,
    factorials.binomial_as_factorials,
    factorials.shifted_factorial,
)


def by_rewriting(context: Context, goal: Term, rewrites: Sequence[Rewrite], prove: Prove) -> Theorem | None:
    """`prove` is given the rewritten goal, if algebra alone does not settle that."""
    with suppress(OutOfWork, TooManyMonomials, Refused):
        premises = tuple(filter(_is_about_numbers, context.premises))
        known = tuple(
            theorem
            for theorem in context.theorems(goal)
            if set(theorem.statement.premises) <= set(context.premises) and _is_about_numbers(theorem.statement.show)
        )
        simplifier = _Simplifier(prove)
        rewriter = Rewriter(
            context.premises,
            known,
            rewrites,
            CLOSED_FORMS,
            simplifier.in_normal_form,
            Allowance(),
            powers.divisors([goal, *premises]),
        )
        return simplifier.by_cases(rewriter, goal, MOST_SPLITS)
    return None


def _is_about_numbers(formula: Term) -> bool:
    return not any(isinstance(term, Bind) and term.op in (ops.ALL, ops.ANY) for term in walk(formula))


@dataclass
class _Simplifier:
    prove: Prove

    def in_normal_form(self, rewriter: Rewriter, goal: Term) -> Theorem | None:
        return rewriter.shown(goal) or self.by_cases(rewriter.supposing(rewrites=NORMAL_FORM), goal, MOST_SPLITS)

    def by_cases(self, rewriter: Rewriter, goal: Term, splits: int) -> Theorem | None:
        """Split on a condition that held up a rewrite, if the goal does not follow without."""
        if theorem := self.rewritten(rewriter, goal):
            return theorem
        if not rewriter.undecided or not splits:
            return None
        condition, cases = min(rewriter.undecided, key=length), []
        for case in (condition, ops.call(ops.NOT, condition)):
            theorem = self.by_cases(rewriter.supposing(case), goal, splits - 1)
            if theorem is None:
                return None
            cases.append(theorem)
        return rewriter.shown(goal, *cases)

    def rewritten(self, rewriter: Rewriter, goal: Term) -> Theorem | None:
        new_goal = rewriter.rewritten(goal)
        known = [*filter(_is_about_numbers, rewriter.premises), *(theorem.statement.show for theorem in rewriter.known)]
        hypotheses = [rewriter.rewritten(formula) for formula in known]
        if not rewriter.equations and rewriter.rewrites is CLOSED_FORMS:
            return None
        roots = list(powers.common_roots(rewriter, [new_goal, *hypotheses]))
        hypotheses += [rewriter.rewritten(root.statement.show) for root in roots]
        if not rewriter.equations and not roots:
            return rewriter.shown(goal)
        simpler = Rewriter(tuple(hypotheses), (), (), (), rewriter.prove, rewriter.allowance)
        theorem = simpler.shown(new_goal)
        if theorem is None and not rewriter.undecided:
            theorem = self.prove(Context(tuple(hypotheses)), new_goal)
        if theorem is None:
            return None
        reasons = [theorem, *rewriter.equations, *rewriter.known, *roots, *signs([goal])]
        result = solving.despite_pauses(
            lambda: kernel.follows(Sequent(rewriter.premises, goal), reasons, HARD, method=Method.CONGRUENCE)
        )
        return result if isinstance(result, Theorem) else None
