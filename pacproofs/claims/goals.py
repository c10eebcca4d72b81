"""What the steps of a student's proof do for a goal. The prover can do more than they wrote, and that earns nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from pacproofs.claims.check import Check
from pacproofs.claims.claim import Step
from pacproofs.claims.difficulty import Means, are_equivalent, follows, is_comparison, too_weak
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, DIVIDE, MULTIPLY, NEGATE, POWER, SUBTRACT, WHOLE_POWER
from pacproofs.core.logic.operators import ONE, ZERO, call, conjunction, conjuncts, implies
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.core.logic.terms import Bind, Num, Term, Var, substitute, walk
from pacproofs.engine.replacing import replaced
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.effort import Reach

ARITHMETIC = (ADD, SUBTRACT, NEGATE, MULTIPLY, DIVIDE)


class Link(NamedTuple):
    """One thing that a step says, with what it supposes beyond the claim's premises."""

    conditions: tuple[Term, ...]
    says: Term

    @property
    def formula(self) -> Term:
        return implies(conjunction(*self.conditions), self.says)

    def renamed(self, old: Var, new: Var) -> "Link":
        conditions = tuple(substitute(condition, {old: new}) for condition in self.conditions)
        return Link(conditions, substitute(self.says, {old: new}))


@dataclass(eq=False)
class Goal:
    """The claim, or a milestone. What is learnt of it alone is kept, for the next student."""

    statement: Statement
    _needs_no_idea: bool | None = None

    @property
    def show(self) -> Term:
        return self.statement.show

    @property
    def premises(self) -> tuple[Term, ...]:
        return self.statement.sequent.premises

    @cached_property
    def ranges(self) -> tuple[Term, ...]:
        """The premises that tie no number to another, such as 0 < eps < 1."""
        parts = (part for premise in self.premises for part in conjuncts(premise))
        return tuple(part for part in parts if len(_numbers(part)) < 2)

    def follows_from(self, check: Check, steps: Sequence[Step]) -> bool:
        """Whether the kernel derives it from these steps by bookkeeping alone."""
        if any(step.statement.sequent == self.statement.sequent for step in steps):
            return True
        return (
            check.offer().derive(self.statement, [step.id for step in steps], reach=Reach.SHORT, explains=False).theorem
            is not None
        )

    def needs_no_idea(self, check: Check) -> bool:
        """Whether it follows from any steps at all, and so from none."""
        if self._needs_no_idea is None:
            self._needs_no_idea = self.follows_from(check, [])
        return self._needs_no_idea

    def gives(self, check: Check, step: Step) -> bool:
        """Whether the step follows from the goal by bookkeeping, and so says nothing more."""
        supposing_it = replace(step.statement, premises=(*step.statement.premises, self.show))
        return check.offer().derive(supposing_it, [], reach=Reach.SHORT, explains=False).theorem is not None

    def is_restated_by(self, step: Step) -> bool:
        return any(self._is_restated_by(link.says) or self._is_denied_in_vain(link) for link in self._links([step]))

    def _is_denied_in_vain(self, link: Link) -> bool:
        """Whether it supposes that the goal fails, and says only that this is absurd."""
        return bool(link.conditions) and are_equivalent(self.ranges, link.formula, self.show, Means.ADDING)

    def is_made_easier_by(self, steps: Sequence[Step]) -> bool:
        """Whether it takes less to get from the steps than from nothing. A restatement does not count."""
        return _is_made_easier(self.premises, self._other_links(steps), self.show)

    def is_stated_by(self, steps: Sequence[Step]) -> bool:
        """Whether the steps say it, or more, in any words. A milestone that students are not shown needs no more."""
        links = list(self._links(steps))
        is_said = any(_has_the_same_sides(link.says, self.show) for link in links)
        return is_said or _is_made_easier(self.premises, links, self.show)

    def is_rearranged_by(self, steps: Sequence[Step]) -> bool:
        """Whether the goal is just a premise solved for something else, and the steps give a form in between.

        What they derive from the goal itself is the converse, and does not count.
        """
        ties = [part for premise in self.premises for part in conjuncts(premise) if part not in self.ranges]
        means = Means.LOGARITHMS
        if len(ties) != 1 or follows(self.ranges, self.show, means):
            return False
        if not follows((*self.ranges, self.show), ties[0], means):
            return False
        links = [link for link in self._links(steps) if not any(map(self._is_restated_by, link.conditions))]
        said = (form for link in links for form in (*link.conditions, link.says) if is_comparison(form))
        forms = [form for form in said if not self._is_restated_by(form) and not _has_the_same_sides(form, ties[0])]
        return any(are_equivalent(self.ranges, form, self.show, means) for form in forms)

    def has_its_inductive_step_in(self, steps: Sequence[Step]) -> bool:
        """Whether the steps lead from one case to the next: from n to n + 1, or from n - 1 to n.

        What they derive from the case that is to be shown, or from a later one, does not count.
        """
        for n in sorted((var for var in self.show.free if var.sort == INT), key=lambda var: var.name):
            for this, following in ((n, call(ADD, n, ONE)), (call(SUBTRACT, n, ONE), n)):
                hypothesis = [substitute(part, {n: this}) for part in (*self.premises, self.show)]
                next_case = substitute(self.show, {n: following})
                later_cases = (next_case, substitute(self.show, {n: call(ADD, following, ONE)}))
                links = [link for link in self._links(steps) if not self._supposes(link, later_cases)]
                others = [link for link in links if not _has_the_same_sides(link.says, next_case, Means.ADDING)]
                if _is_made_easier((*self.premises, *hypothesis), others, next_case):
                    return True
                is_stated = len(others) < len(links)
                if is_stated and any(
                    _works_on_a_side(link, next_case, (*self.premises, *hypothesis)) for link in others
                ):
                    return True
        return False

    def has_its_next_case_supposed_in(self, steps: Sequence[Step]) -> bool:
        """Whether they suppose the goal for n + 1, as an induction does that runs backwards."""
        next_cases = [substitute(self.show, {n: call(ADD, n, ONE)}) for n in self.show.free if n.sort == INT]
        return any(self._supposes(link, next_cases) for link in self._links(steps))

    def _supposes(self, link: Link, cases: Sequence[Term]) -> bool:
        conditions = (part for condition in link.conditions for part in conjuncts(condition))
        return any(
            _has_the_same_sides(condition, case) and follows((*self.premises, condition), case, Means.MULTIPLYING_OUT)
            for condition in conditions
            for case in cases
        )

    def has_a_premise_used_up_by(self, steps: Sequence[Step]) -> bool:
        """Whether the steps draw from some premise all that the goal needs of it, and do more than repeat it."""
        of_substance = self._of_substance(steps)
        links = [link.formula for link in self._other_links(steps) if link.says in of_substance]
        premises = [part for premise in self.premises for part in conjuncts(premise)]
        for tie in (premise for premise in premises if links and premise not in self.ranges):
            others = [premise for premise in premises if premise != tie]
            if follows((*others, *links), self.show, Means.FACTS) and not follows(others, self.show, Means.FACTS):
                return True
        return False

    def has_a_part_bounded_by(self, steps: Sequence[Step]) -> bool:
        """Whether a step bounds a part of the goal, and with that bound in its place the goal still holds."""
        for link in self._other_links(steps):
            if link.conditions or not is_comparison(link.says) or link.says.op is ops.EQUAL:
                continue
            if follows(self.premises, link.says, Means.ADDING):
                continue
            for part, bound in permutations(link.says.parts):
                if part not in _compound_parts(self.show) or not _functions(bound) - _functions(self.show):
                    continue
                rest = replaced(self.show, {part: bound})
                gives_it = follows((*self.premises, link.says, rest), self.show, Means.ARITHMETIC)
                if gives_it and follows(self.premises, rest, Means.LOGARITHMS):
                    return True
        return False

    def is_left_to_algebra_by(self, steps: Sequence[Step]) -> bool:
        """Whether a step bounds the goal's probability, or its other loop, by a closed form."""
        loops = {side for side in self.show.parts if isinstance(side, Bind)}
        comparisons = (link.says for link in self._links(steps) if not link.conditions and is_comparison(link.says))
        return any(
            side in loops and not _folds(other) for says in comparisons for side, other in permutations(says.parts)
        )

    def is_touched_by(self, steps: Sequence[Step]) -> bool:
        """Whether a step says something that is not obvious about a part of the goal, or of its premises."""
        return any(map(self._shares_a_part, self._of_substance(steps)))

    def has_its_reason_in(self, steps: Sequence[Step]) -> bool:
        """Whether the goal takes more than algebra, as a count does, and so does a step about a part of it."""
        if follows(self.premises, self.show, Means.LOGARITHMS):
            return False
        about_it = filter(self._shares_a_part, self._of_substance(steps))
        return any(_folds(says) and not follows(self.premises, says, Means.LOGARITHMS) for says in about_it)

    def _shares_a_part(self, says: Term) -> bool:
        ties = (premise for premise in self.premises if not set(conjuncts(premise)) <= set(self.ranges))
        return any(_compound_parts(formula) & _compound_parts(says) for formula in (self.show, *ties))

    def is_near(self, steps: Sequence[Step]) -> bool:
        """Whether the steps have come to all of its variables, so that a last obvious step may go unsaid."""
        return self.show.free <= {var for says in self._of_substance(steps) for var in says.free}

    def _of_substance(self, steps: Sequence[Step]) -> list[Term]:
        said = (link.says for link in self._other_links(steps))
        return [says for says in said if not follows(self.premises, says, Means.ADDING)]

    def _links(self, steps: Sequence[Step]) -> Iterator[Link]:
        """What the steps say. One about a variable of its own also says it of each such variable of the goal."""
        for step in steps:
            conditions = tuple(premise for premise in step.statement.sequent.premises if premise not in self.premises)
            for link in _split(conditions, step.statement.show):
                yield link
                for own, _ in step.given:
                    if own in link.says.free and own not in self.statement.free:
                        ours = sorted(self.show.free - link.says.free, key=lambda var: var.name)
                        yield from (link.renamed(own, var) for var in ours if var.sort == own.sort)

    def _other_links(self, steps: Sequence[Step]) -> list[Link]:
        """Those that are not the goal over again, alone or as one of several alternatives."""
        links = self._links(steps)
        return [link for link in links if link.says.op is not ops.OR and not self._is_restated_by(link.says)]

    def _is_restated_by(self, says: Term) -> bool:
        """Whether each gives the other by less than it takes to prove the goal.

        Two formulas with the same functions may differ by the laws of those. Taking logarithms is a step of its own.
        """
        if says == self.show:
            return True
        if not self.show.free <= says.free or not _folds(self.show) <= _folds(says) or _is_a_sign(says):
            return False
        if not _folds(says) and _squares_of_sums(says) - _squares_of_sums(self.show):
            return False  # to complete a square is no respelling
        by_arithmetic = [means for means in too_weak(self.premises, self.show) if means <= Means.ARITHMETIC]
        if not by_arithmetic:
            return _has_the_same_sides(says, self.show, Means.ADDING)
        if are_equivalent(self.premises, says, self.show, by_arithmetic[-1]):
            return True
        if _functions(says) != _functions(self.show):
            return False
        return any(
            are_equivalent(self.ranges, says, self.show, means) for means in too_weak(self.ranges, self.show)[-1:]
        )


def _split(conditions: tuple[Term, ...], formula: Term) -> Iterator[Link]:
    for part in conjuncts(formula):
        if part.op is ops.IMPLIES:
            yield from _split((*conditions, part.parts[0]), part.parts[1])
        else:
            yield Link(conditions, part)


def _is_made_easier(premises: Sequence[Term], links: Sequence[Link], goal: Term) -> bool:
    if not links:
        return False
    with_links = (*premises, *(link.formula for link in links))
    return any(follows(with_links, goal, means) for means in too_weak(premises, goal))


def _works_on_a_side(link: Link, goal: Term, known: Sequence[Term]) -> bool:
    """Whether it says something new of one side of the comparison."""
    if not is_comparison(goal) or not is_comparison(link.says) or follows(known, link.says, Means.ADDING):
        return False
    return any(side.parts and side in link.says.parts for side in goal.parts)


def _has_the_same_sides(first: Term, second: Term, means: Means = Means.MULTIPLYING_OUT) -> bool:
    """Whether two comparisons have equal sides, in either order."""
    if not is_comparison(first) or not is_comparison(second):
        return first == second
    if first.free != second.free:
        return False
    for sides in (second.parts, second.parts[::-1]):
        equations = [ops.equal(ours, theirs) for ours, theirs in zip(first.parts, sides, strict=True)]
        have_values = [call(ops.DEFINED, side) for side in (*first.parts, *sides)]
        if follows(have_values, conjunction(*equations), means):
            return True
    return False


def _is_a_sign(says: Term) -> bool:
    """Whether it gives the sign of a square or a product. That is the reason for an inequality, and no respelling."""
    if not is_comparison(says) or ZERO not in says.parts:
        return False
    side = says.parts[1] if says.parts[0] == ZERO else says.parts[0]
    return side.op in (POWER, WHOLE_POWER) or (side.op is MULTIPLY and all(part.free for part in side.parts))


def _squares_of_sums(formula: Term) -> set[Term]:
    powers = (term for term in walk(formula) if term.op in (POWER, WHOLE_POWER))
    return {power for power in powers if power.parts[0].op in (ADD, SUBTRACT) and power.parts[1] == Num(2)}


def _numbers(formula: Term) -> set[Term]:
    """Its variables for numbers, and the sizes of its sets."""
    sizes = {term for term in walk(formula) if term.op is ops.SIZE}
    return {*sizes, *(var for var in formula.free if var.sort in NUMERIC)}


def _folds(formula: Term) -> set[object]:
    return {term.op for term in walk(formula) if isinstance(term, Bind)}


def _functions(formula: Term) -> set[object]:
    """Its functions of numbers, beyond arithmetic. A power with a fixed exponent is arithmetic."""
    functions: set[object] = set()
    for term in walk(formula):
        is_a_product = term.op in (POWER, WHOLE_POWER) and not term.parts[1].free
        if term.parts and term.sort in NUMERIC and term.op not in ARITHMETIC and not is_a_product:
            functions.add(term.op)
    return functions


def _compound_parts(formula: Term) -> set[Term]:
    """Its parts that are numbers which vary, other than a variable alone."""
    return {
        term for term in walk(formula) if term.parts and term.sort in NUMERIC and (term.free or term.op is ops.SIZE)
    }
