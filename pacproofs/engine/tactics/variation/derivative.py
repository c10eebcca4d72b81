"""Showing an inequality at one point, the anchor, and that its slack only grows on either side of that."""

from collections import Counter
from collections.abc import Iterator

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import EXP, INEQUALITIES, LN, POWER, SUBTRACT
from pacproofs.core.logic.operators import ONE, ZERO, call, conjuncts
from pacproofs.core.logic.sorts import NUMERIC, REAL
from pacproofs.core.logic.terms import Bind, Term, Var, substitute, walk
from pacproofs.engine.tactics.algebra import unknowns
from pacproofs.engine.tactics.algebra.inequalities import points_of
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import BRIEF, FULL, PLAIN
from pacproofs.engine.tactics.normal import comparisons, normal
from pacproofs.engine.tactics.prover import Prover
from pacproofs.engine.tactics.variation.moving import bounds, varied
from pacproofs.errors import Refused

HIGHEST_ORDER = 2


def variables(context: Context, goal: Term) -> list[Var]:
    """The reals that stand inside an exponential or a logarithm. Those that do so most often come first."""
    if not unknowns.is_about_numbers(goal):
        return []
    hidden = {var for leaf in unknowns.leaves(goal) if leaf.parts for var in leaf.free}
    counts = Counter(var for part in _curved_parts(normal(goal)) for var in sorted(part.free - hidden, key=repr))
    return [var for var, _ in counts.most_common() if var.sort == REAL]


def _curved_parts(goal: Term) -> Iterator[Term]:
    for term in walk(goal):
        if term.op in (EXP, LN) or (term.op is POWER and term.parts[1].free):
            yield from term.parts


def prove(prover: Prover, context: Context, goal: Term, var: Var, order: int = 1) -> Theorem | None:
    """`order` says which derivative of the step's own function is to be taken here."""
    known = context
    for part in conjuncts(goal):
        if part.op not in (*INEQUALITIES, ops.EQUAL):
            continue
        for small, large in list(comparisons(part))[:2]:
            theorems = _from_an_anchor(prover, context, small, large, var, order)
            if theorems is None:
                return None
            known = known.knowing(*theorems)
    return prover.prove(known, goal, FULL)


def _from_an_anchor(
    prover: Prover, context: Context, small: Term, large: Term, var: Var, order: int
) -> list[Theorem] | None:
    """The inequality at an anchor, and the theorems that lead from there to the right and to the left."""
    anchors = _anchors(context, var)
    for anchor in anchors:
        to_the_right = _falling(prover, context, call(SUBTRACT, small, large), var, anchor, var)
        to_the_left = _falling(prover, context, call(SUBTRACT, large, small), var, var, anchor)
        sides = [side for side in (to_the_right, to_the_left) if side]
        there = substitute(ops.at_most(small, large), {var: anchor})
        if any(_fails(inner, claim) for inner, claim in [(context, there), *(side.condition for side in sides)]):
            continue
        at_the_anchor = prover.prove(varied(context, var, [anchor]), there)
        if at_the_anchor is None:
            prover.unshown = [there]
            return None
        theorems = [at_the_anchor]
        for side in sides:
            if (theorem := side.proved(prover, order)) is None:
                return None
            theorems.append(theorem)
        return theorems
    return None


def _anchors(context: Context, var: Var) -> list[Term]:
    hints = [hint for hint in context.hints if hint.sort in NUMERIC and var not in hint.free]
    return list(dict.fromkeys([*hints, *bounds(context, var), ZERO, ONE]))


def _fails(context: Context, goal: Term) -> bool:
    """Whether evaluation shows it to be false, or to have no value, somewhere that the context allows."""
    if not unknowns.is_about_numbers(goal):
        return False
    statement = unknowns.isolated(context, goal).statement
    return bool(points_of(statement).failing(statement.show))


def _falling(prover: Prover, context: Context, function: Term, var: Var, low: Term, high: Term) -> "_Falling | None":
    """None if the variable is never on this side, or if the function has no derivative."""
    if prover.prove(Context(context.premises), ops.at_most(high, low), PLAIN):
        return None
    try:
        return _Falling(context, kernel.apply("derivative", function, var, low, high), var)
    except Refused:
        return None


class _Falling:
    """That a function is no greater at one end than at the other, since its derivative is not positive between."""

    def __init__(self, context: Context, rule: Theorem, var: Var) -> None:
        is_ordered, everywhere = rule.statement.premises
        assert isinstance(everywhere, Bind)
        self.rule, self.var, self.everywhere = rule, var, everywhere
        self.t, inner = context.supposing(is_ordered).under(everywhere)
        is_between, conclusion = everywhere.at(self.t).parts
        self.has_a_value, self.slope_is_not_positive = conclusion.parts
        self.outside = varied(inner, var, [self.t])
        self.between = self.outside.supposing(*conjuncts(is_between))

    @property
    def condition(self) -> tuple[Context, Term]:
        return self.between, self.slope_is_not_positive

    def proved(self, prover: Prover, order: int) -> Theorem | None:
        slope = prover.prove(*self.condition, FULL)
        if slope is None and order < HIGHEST_ORDER:
            slope = prove(prover, *self.condition, self.t, order + 1)
        if slope is None:
            prover.unshown = [substitute(self.slope_is_not_positive, {self.t: self.var})]
            return None
        has_a_value = prover.prove_defined(self.between, self.has_a_value) or prover.prove(
            self.between, self.has_a_value, BRIEF
        )
        at_t = has_a_value and prover.join(self.outside, self.everywhere.at(self.t), [has_a_value, slope])
        if at_t is None:
            prover.unshown = [substitute(self.has_a_value, {self.t: self.var})]
            return None
        prover.concluded.append(self.rule.statement.show)
        return kernel.cut(self.rule, kernel.generalise(at_t, self.t, self.everywhere.over))
