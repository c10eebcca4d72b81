"""Proving a goal by rewriting it, and what is known, with the ordinary laws."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Term
from pacproofs.engine import solving
from pacproofs.engine.tactics import shapes
from pacproofs.engine.tactics.algebra import factorials, powers, sums
from pacproofs.engine.tactics.algebra.polynomials import TooManyMonomials, degree
from pacproofs.engine.tactics.algebra.rewriter import Allowance, OutOfWork, Rewrite, Rewriter, Tools, signs
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FIRM, HARD, QUICK
from pacproofs.engine.tactics.normal import comparisons
from pacproofs.errors import Refused

Solve = Callable[[Context, Term], Theorem | None]

MOST_SPLITS = 4  # into cases, one inside another
MOST_DEGREE_IN_GENERAL = 8  # above it, Z3's general method can run for long without counting its work

# These leave a power as it is written, which is how the facts about inequalities know it.
CLOSED_FORMS: Sequence[Rewrite] = (
    powers.constant_power,
    powers.shifted_power,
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


def by_rewriting(
    context: Context, goal: Term, rewrites: Sequence[Rewrite], solve: Solve, allowance: Allowance
) -> Theorem | None:
    """Prove the goal in its rewritten form. `solve` is given that, if algebra alone does not settle it."""
    premises = tuple(premise for premise in context.premises if not shapes.nested_quantifiers(premise))
    known = tuple(
        theorem
        for theorem in context.theorems(goal)
        if set(theorem.statement.premises) <= set(context.premises)
        and not shapes.nested_quantifiers(theorem.statement.show)
    )
    simplifier = _Simplifier(solve)
    with suppress(OutOfWork, TooManyMonomials, Refused):
        tools = Tools(allowance, CLOSED_FORMS, simplifier.side_goal, powers.divisors([goal, *premises]))
        return simplifier.by_cases(Rewriter(tools, rewrites, context.premises, known), goal, MOST_SPLITS)
    return None


@dataclass
class _Simplifier:
    solve: Solve
    uses_loops: bool = True  # whether it uses the hypotheses that have loops

    def side_goal(self, rewriter: Rewriter, goal: Term) -> Theorem | None:
        """Prove an identity that the closed form of a sum needs. A hypothesis about that sum would lead back here."""
        if theorem := rewriter.shown(goal):
            return theorem
        for rewrites in (CLOSED_FORMS, NORMAL_FORM):
            if theorem := replace(self, uses_loops=False).by_cases(
                rewriter.supposing(rewrites=rewrites), goal, MOST_SPLITS
            ):
                return theorem
        return _over_the_reals(Sequent(rewriter.premises, goal), HARD)  # a long identity of polynomials

    def by_cases(self, rewriter: Rewriter, goal: Term, splits: int) -> Theorem | None:
        """Rewrite the goal and prove it. If that fails, split on a condition that held up a rewrite."""
        if theorem := self.rewritten(rewriter, goal, is_a_case=splits < MOST_SPLITS):
            return theorem
        if not rewriter.undecided or splits == 0:
            return None
        condition = min(rewriter.undecided, key=shapes.length)
        cases = []
        for supposition in (ops.call(ops.NOT, condition), condition):
            case = self.by_cases(rewriter.supposing(supposition), goal, splits - 1)
            if case is None:
                return None
            cases.append(case)
        return _by_congruence(rewriter.premises, goal, [*cases, *_has_value(rewriter, condition)])

    def rewritten(self, rewriter: Rewriter, goal: Term, is_a_case: bool) -> Theorem | None:
        """Prove the rewritten goal from the rewritten hypotheses, and carry that back."""
        new_goal = rewriter.rewritten(goal)
        hypotheses = [premise for premise in rewriter.premises if not shapes.nested_quantifiers(premise)]
        hypotheses += [theorem.statement.show for theorem in rewriter.known]
        if not self.uses_loops:
            hypotheses = [hypothesis for hypothesis in hypotheses if not shapes.nested_loops(hypothesis)]
        hypotheses = [rewriter.rewritten(hypothesis) for hypothesis in hypotheses]
        roots = list(powers.common_roots(rewriter, [new_goal, *hypotheses])) if _normalises(rewriter) else []
        about_roots = [rewriter.rewritten(root.statement.show) for root in roots]
        if not rewriter.has_changed_a_term and not roots and not is_a_case:
            return None

        theorem = self.solved(rewriter, hypotheses, about_roots, new_goal)
        if theorem is None:
            return None
        rewriter.justify()
        reasons = [theorem, *rewriter.equations, *rewriter.known, *roots, *signs([goal])]
        return _by_congruence(rewriter.premises, goal, reasons)

    def solved(self, rewriter: Rewriter, hypotheses: list[Term], about_roots: list[Term], goal: Term) -> Theorem | None:
        """Prove a rewritten goal."""
        premises = (*hypotheses, *about_roots)
        if about_roots:  # among roots, Z3's general method can run for long without counting its work
            if goal.free:
                return _over_the_reals(Sequent(premises, goal), QUICK)
            return _over_the_reals(Sequent(tuple(premise for premise in premises if not premise.free), goal), HARD)
        is_an_identity = goal.op is ops.EQUAL
        sides = [side for formula in (goal, *premises) for pair in comparisons(formula) for side in pair]
        if max(map(degree, sides), default=0) > MOST_DEGREE_IN_GENERAL:
            return _over_the_reals(Sequent(premises, goal), HARD if is_an_identity else FIRM)
        if theorem := Rewriter(rewriter.tools, (), premises).shown(goal):
            return theorem
        if is_an_identity and (theorem := _over_the_reals(Sequent(premises, goal), FIRM)):
            return theorem
        # The facts about inequalities know a power only as it is written, so they seldom help in the normal form.
        may_need_facts = not _normalises(rewriter) or goal.op is ops.EQUAL
        return self.solve(Context(tuple(hypotheses)), goal) if may_need_facts and not rewriter.undecided else None


def _normalises(rewriter: Rewriter) -> bool:
    return powers.power_as_exp in rewriter.rewrites


def _over_the_reals(statement: Sequent, limit: int) -> Theorem | None:
    """Prove a statement about polynomials. The decimal enclosures of its constants would only slow Z3 down."""
    exact = [theorem for theorem in signs(statement.formulas) if theorem.by.rule is not kernel.enclose]
    # That a power of a whole number has a value takes the order of the integers, which this method forgets.
    if has_value := _by_congruence(statement.premises, ops.call(ops.DEFINED, statement.show), exact):
        exact.append(has_value)
    result = solving.follows_over_the_reals(statement, exact, limit)
    return result if isinstance(result, Theorem) else None


def _has_value(rewriter: Rewriter, condition: Term) -> list[Theorem]:
    """Two opposite cases cover everything only if their condition has a value."""
    theorem = rewriter.shown(ops.call(ops.DEFINED, condition))
    return [] if theorem is None else [theorem]


def _by_congruence(premises: tuple[Term, ...], goal: Term, theorems: Sequence[Theorem]) -> Theorem | None:
    result = solving.follows_by_congruence(Sequent(premises, goal), theorems, HARD)
    return result if isinstance(result, Theorem) else None
