"""Induction on a whole number or on a finite set."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import BINOMIAL, FACTORIAL, POWER, SUBTRACT, WHOLE_POWER
from pacproofs.core.logic.operators import ONE, ZERO, call, conjunction, conjuncts
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Bind, Term, Var, fresh, substitute, walk
from pacproofs.engine import solving
from pacproofs.engine.tactics.algebra.polynomials import expanded
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import BRIEF, FULL, PLAIN, QUICK, RESPELLINGS
from pacproofs.engine.tactics.normal import ground_terms, normal
from pacproofs.engine.tactics.prover import Prover
from pacproofs.engine.tactics.terms import Terms
from pacproofs.engine.tactics.variation.moving import bounds, equals_for_equals, varied


def variables(context: Context, goal: Term) -> list[Var]:
    """Those on which an induction has some hope, the likeliest first."""
    if any(term.op is ops.SAMPLES for term in walk(goal)):
        return []
    counts = Counter(var for part in _recurring_parts(goal) for var in sorted(part.free, key=repr))
    return [var for var, _ in counts.most_common() if not var.fixed and (var.sort == INT or var.sort.name == "set")]


def _recurring_parts(goal: Term) -> Iterator[Term]:
    """The places at which one more makes a known difference: the end of a loop, an exponent, an index."""
    for term in walk(goal):
        if term.op in (ops.SUM, ops.PRODUCT, ops.LEAST, ops.GREATEST):
            if term.parts[0].op is ops.RANGE or isinstance(term.parts[0], Var):
                yield from (term.parts[0], term.parts[0])  # it counts twice
        elif term.op in (POWER, WHOLE_POWER, ops.AT):
            yield term.parts[1]
        elif term.op in (FACTORIAL, BINOMIAL):
            yield from term.parts


def prove(prover: Prover, context: Context, goal: Term, var: Var) -> Theorem | None:
    """Prove the first case, and then any other from the one before: k - 1, or the set without any one member."""
    conditions = conjunction(*(premise for premise in context.premises if var in premise.free))
    claim = goal if conditions == ops.TRUE else ops.implies(call(ops.HOLDS, conditions), goal)
    start = _start(prover, context, var) if var.sort == INT else ZERO
    rule = kernel.apply("induction", claim, var, start)

    # The rule asks that, for each k, the claim for all the smaller cases implies the claim for k.
    cases = rule.statement.premises[1]
    assert isinstance(cases, Bind)
    k, inner = context.under(cases)
    step = cases.at(k)
    smaller_cases = step.parts[0].parts[0]
    assert isinstance(smaller_cases, Bind)
    case = _Case(prover, inner.supposing(*conjuncts(substitute(conditions, {var: k}))), goal, var, k, smaller_cases)
    both = case.of_a_number(start) if var.sort == INT else case.of_a_set()

    one_case = both and prover.join(inner, step, both)
    every_case = one_case and prover.meet(context, kernel.generalise(one_case, k, cases.over), BRIEF)
    conclusion = every_case and prover.meet(context, kernel.cut(rule, every_case), FULL)
    return prover.join(context, goal, [conclusion]) if conclusion else None


def _start(prover: Prover, context: Context, var: Var) -> Term:
    """The least value that the premises allow, or else 0."""
    for bound in bounds(context, var):
        if bound.sort == INT:
            for start in (template("a + 1", bound), bound):
                if prover.prove(Context(context.premises), ops.at_most(start, var), PLAIN):
                    return normal(start)
    return ZERO


@dataclass(frozen=True)
class _Case:
    """The goal with k for the variable."""

    prover: Prover
    context: Context  # its premises are about k, and its lemmas still about the variable
    goal: Term
    var: Var
    k: Var
    smaller_cases: Bind

    def at(self, value: Term) -> Term:
        return substitute(self.goal, {self.var: value})

    def of_a_number(self, start: Term) -> list[Theorem] | None:
        """Its theorem if k is the start, and its theorem if not."""
        is_first, before = ops.equal(self.k, start), call(SUBTRACT, self.k, ONE)
        first = self._at_the_start(self.context.supposing(is_first), start)
        if first is None:
            self.prover.unshown = [self.at(start)]
            return None
        later = self._from(before, self.context.supposing(call(ops.NOT, is_first)))
        return [*first, later] if later else None

    def of_a_set(self) -> list[Theorem] | None:
        """Its theorem if k is empty, and its theorem for each member that k has."""
        k = self.k
        removed = fresh(Var("x", ops.member_sort(k)), self.smaller_cases, *self.context.formulas)
        is_empty = self.context.supposing(template("all(False for y in a)", k))
        first = _with_short_sums(self.prover, varied(is_empty, self.var, [k]), self.at(k))
        if first is None:
            self.prover.unshown = [ops.implies(template("all(False for y in a)", self.var), self.goal)]
            return None
        has_a_member = self.context.supposing(call(ops.IN, removed, k))
        has_a_member = replace(has_a_member, opened=(*has_a_member.opened, (removed, k)))
        later = self._from(template("{y for y in a if y != b}", k, removed), has_a_member)
        return [first, kernel.generalise(later, removed, k)] if later else None

    def _at_the_start(self, context: Context, start: Term) -> list[Theorem] | None:
        """The goal is plainest with the start put in, and that is how a base case is written."""
        prover, k = self.prover, self.k
        if carried_over := equals_for_equals(self.goal, self.var, start, k):
            known = varied(context, self.var, [start, k])
            if theorem := _with_short_sums(prover, known, self.at(start)):
                return [theorem, carried_over]
            return None
        theorem = _with_short_sums(prover, varied(context, self.var, [k]), self.at(k))
        return [theorem] if theorem else None

    def _from(self, before: Term, context: Context) -> Theorem | None:
        prover, goal = self.prover, self.at(self.k)
        context = varied(context.supposing(self.smaller_cases), self.var, [self.k, before])
        # The hypothesis serves better without its conditions, if they can be shown.
        hypothesis = kernel.instance(self.smaller_cases, before)
        bare = Context(context.premises, facts=context.facts)
        hypothesis = prover.prove(bare.knowing(hypothesis), self.at(before), PLAIN) or hypothesis
        context = context.knowing(hypothesis)

        theorem = self._as_written(context, before, hypothesis)
        if theorem is None:
            context = context.knowing(*self._last_terms_shed(context, before))
            theorem = prover.prove(context, goal, BRIEF) or prover.prove(context, goal)
        if theorem is None:
            prover.unshown = [self._inductive_step(before)]
        return theorem

    def _last_terms_shed(self, context: Context, before: Term) -> Iterator[Theorem]:
        """Each sum or product of the goal is that of the case before, and one term more."""
        for loop in ground_terms(self.at(self.k)):
            if not isinstance(loop, Bind) or loop.op not in (ops.SUM, ops.PRODUCT) or self.k in loop.body.free:
                continue
            if loop.over == self.k:
                last: Term = context.opened[-1][0]
            elif loop.over.op is ops.RANGE and self.k in loop.over.parts[1].free:
                last = expanded(template("a - 1", loop.over.parts[1])).as_term()
            else:
                continue
            formula = "a == b + c" if loop.op is ops.SUM else "a == b*c"
            equation = template(formula, loop, substitute(loop, {self.k: before}), loop.at(last))
            bare = Context(context.premises, facts=context.facts, opened=context.opened)
            if theorem := self.prover.prove(bare, equation, replace(PLAIN, depth=2, stages=RESPELLINGS)):
                yield theorem

    def _as_written(self, context: Context, before: Term, hypothesis: Theorem) -> Theorem | None:
        """Follow the chain of the earlier steps, which may go from the case before to this under any name."""
        steps = [lemma for lemma in (*context.lemmas, *context.reserve) if not lemma.is_definition]
        links = [theorem for step in steps for theorem in self._instances(step, before)]
        if self.var.sort == INT:
            next_one = template("a + 1", before)
            links += filter(None, [equals_for_equals(self.goal, self.var, next_one, self.k, is_thorough=True)])
        self.prover.work += QUICK
        result = solving.follows_by_congruence(Sequent(context.premises, self.at(self.k)), [hypothesis, *links], QUICK)
        return result if isinstance(result, Theorem) else None

    def _instances(self, step: Lemma, before: Term) -> list[Theorem]:
        namesakes = [var for var in step.variables if var.sort == self.k.sort]
        return [step.theorem, *(step.at({var: value}).theorem for var in namesakes for value in (before, self.k))]

    def _inductive_step(self, before: Term) -> Term:
        if self.var.sort == INT:
            return ops.implies(self.goal, self.at(template("a + 1", self.var)))
        return ops.implies(self.at(substitute(before, {self.k: self.var})), self.goal)


def _with_short_sums(prover: Prover, context: Context, goal: Term) -> Theorem | None:
    """In the first case a sum is mostly empty, or has only one or two terms."""
    if theorem := prover.prove(context, goal, PLAIN):
        return theorem
    known = context
    for total in Terms(goal, context).folds(in_goal=True):
        listings: list[tuple[Term, ...]] = [()]
        if total.parts[0].op is ops.RANGE:
            low = total.parts[0].parts[0]
            listings += [(low,), (low, template("a + 1", low))]
        for members in listings:
            if written_out := prover.apply_unasked(context, "split", (total, *members), BRIEF):
                known = known.knowing(written_out)
                break
    return prover.prove(known, goal)
