"""Proving a statement about numbers alone.

Z3 is given facts about logarithms, which settle most of them. But it is soon lost among products, so a goal is first
made simpler where its form suggests a way. Each goal on the way is evaluated first, and only a true one is tried.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, permutations

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST, EXP, LESS, LN, POWER
from pacproofs.core.logic.operators import ZERO, call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import NUMERIC, fits
from pacproofs.core.logic.terms import Call, Num, Operator, Term, Var, substitute, walk
from pacproofs.engine import solving
from pacproofs.engine.replacing import replaced_outside_loops
from pacproofs.engine.tactics import instances
from pacproofs.engine.tactics.algebra import binomials, laws, monotone, simplify
from pacproofs.engine.tactics.algebra.points import Points
from pacproofs.engine.tactics.algebra.rewriter import Allowance, signs
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FIRM, HARD, QUICK, Facts
from pacproofs.engine.tactics.normal import normal
from pacproofs.errors import Refused

MOST_WORK = 150 * QUICK
WORK_OF_A_QUESTION = 3 * QUICK // 5  # that Z3 answers
METHODS = 3  # each of which works up to the limit before Z3 gives up
MOST_BOUNDS = 2  # that are put in, one after another
MOST_TANGENTS = 4  # points at which they are taken


@lru_cache(maxsize=1 << 9)
def prove(statement: Sequent, is_thorough: bool) -> tuple[Theorem | None, int]:
    """Return its theorem, if one is found, and the work that went into it."""
    budget = _Budget(MOST_WORK if is_thorough else MOST_WORK // 2, is_thorough)
    search, theorem = _Search.of(statement, budget), None
    if not search.points.failing(statement.show):
        with suppress(Refused):
            theorem = search.by_any_means(statement.show)
    return theorem, budget.work


def points_of(statement: Sequent) -> Points:
    return Points.meeting(statement.premises, statement.free)


@dataclass
class _Budget:
    most_work: int
    is_thorough: bool
    work: int = 0
    rewriting: Allowance = field(default_factory=Allowance)

    @property
    def is_spent(self) -> bool:
        return self.work > self.most_work


@dataclass
class _Search:
    """It serves the goals of one list of premises."""

    premises: tuple[Term, ...]
    points: Points
    budget: _Budget
    results: dict[Term, Theorem | None] = field(default_factory=dict)

    @staticmethod
    def of(statement: Sequent, budget: _Budget) -> "_Search":
        return _Search(statement.premises, points_of(statement), budget)

    def by_any_means(self, goal: Term) -> Theorem | None:
        plain = normal(goal)
        theorem = self.with_a_definition_put_in(plain) or self.prove(plain)
        theorem = theorem or self.by_tangents(plain) or self.by_bounds_on_binomials(plain)
        if theorem is None and self.budget.is_thorough:
            theorem = (
                self.by_rewriting(plain)
                or self.by_a_bound(plain, MOST_BOUNDS)
                or self.by_exponentiating(plain)
                or self.by_facts(plain, HARD)
            )
        return theorem if theorem is None or plain == goal else self.joined(goal, [theorem])

    def prove(self, goal: Term) -> Theorem | None:
        if goal not in self.results:
            self.results[goal] = None  # so that a goal which leads back to itself ends there
            self.results[goal] = self.by_form(goal) or self.by_elimination(goal) or self.by_facts(goal, QUICK)
        return self.results[goal]

    def from_parts(self, goal: Term, parts: Sequence[Term], reasons: Iterable[Theorem] = ()) -> Theorem | None:
        """Prove the goal from these simpler ones, if they are all true."""
        if not all(map(self.points.bear_out, parts)):
            return None
        shown = []
        for part in parts:
            if not self.is_plain(part):
                if (theorem := self.prove(part)) is None:
                    return None
                shown.append(theorem)
        return self.joined(goal, [*shown, *reasons])

    def is_plain(self, goal: Term) -> bool:
        """Whether Z3 sees it at once, since it is a premise or compares two numerals."""
        return goal in map(normal, self.premises) or all(isinstance(part, Num) for part in goal.parts)

    # Making the goal simpler.

    def with_a_definition_put_in(self, goal: Term) -> Theorem | None:
        """A premise such as `t == 4*eps` says what to put for t."""
        for premise in self.premises:
            sides = permutations(premise.parts) if premise.op is ops.EQUAL else ()
            for var, value in sides:
                is_a_definition = isinstance(var, Var) and var not in value.free and fits(value.sort, var.sort)
                if is_a_definition and var in goal.free and var.sort in NUMERIC:
                    assert isinstance(var, Var)
                    return self._with_value(goal, premise, var, value)
        return None

    def _with_value(self, goal: Term, definition: Term, var: Var, value: Term) -> Theorem | None:
        others = [substitute(premise, {var: value}) for premise in self.premises if premise != definition]
        simpler = Sequent((*others, call(ops.DEFINED, value)), substitute(goal, {var: value}))
        theorem = _Search.of(simpler, self.budget).by_any_means(simpler.show)
        if theorem is None:
            return None
        return self.joined(goal, [theorem]) or self.asked(goal, self.premises, [theorem], FIRM)

    def by_form(self, goal: Term) -> Theorem | None:
        """Take off what the two sides have in common. If they differ in two places, change one at a time."""
        for law, terms, conditions in monotone.fitting(goal):
            if all(map(self.points.bear_out, conditions)):
                return self.from_parts(goal, conditions, [laws.instance(law, *terms)])
        if goal.op not in (LESS, AT_MOST):
            return None
        small, large = goal.parts
        if isinstance(small, Call) and small.op is large.op and len(small.parts) == 2:
            for middle in (
                call(small.op, large.parts[0], small.parts[1]),
                call(small.op, small.parts[0], large.parts[1]),
            ):
                if middle not in goal.parts and (links := self._links(goal, middle)):
                    return self.from_parts(goal, links)
        return None

    def _links(self, goal: Term, middle: Term) -> list[Term]:
        """Two true comparisons that lead from one side of the goal to the other, by way of the middle."""
        small, large = goal.parts
        for first, second in dict.fromkeys([(AT_MOST, goal.op), (goal.op, AT_MOST)]):
            assert isinstance(first, Operator) and isinstance(second, Operator)
            links: list[Term] = [call(first, small, middle), call(second, middle, large)]
            if all(map(self.points.bear_out, links)):
                return links
        return []

    def _with_bounds_put_in(self, goal: Term) -> Iterator[tuple[Term, Term, Term]]:
        """Yield a term that a premise bounds, the link that puts its bound in, and the link that is then left."""
        if goal.op not in (LESS, AT_MOST):
            return
        comparisons = [premise for premise in map(normal, self.premises) if premise.op in (LESS, AT_MOST, ops.EQUAL)]
        pairs = [pair for premise in comparisons for pair in permutations(premise.parts)]
        for term, bound in sorted(pairs, key=lambda pair: -pair[1].size):
            for place, side in enumerate(goal.parts):
                if term.free and term.sort in NUMERIC and term in walk(side):
                    with suppress(Refused):
                        if links := self._links(goal, normal(replaced_outside_loops(side, {term: bound}))):
                            yield term, links[place], links[1 - place]

    def by_elimination(self, goal: Term) -> Theorem | None:
        """A variable of which little is known but one bound, such as a probability, is best replaced by that."""
        for term, *links in self._with_bounds_put_in(goal):
            telling = [premise for premise in self.premises if term in premise.free and len(premise.free) > 1]
            is_eliminated = isinstance(term, Var) and term not in links[1].free and len(telling) == 1
            if is_eliminated and all(term not in side.free or side == term for side in telling[0].parts):
                return self.from_parts(goal, links)
        return None

    def by_a_bound(self, goal: Term, depth: int) -> Theorem | None:
        """Put in a bound that a premise gives, and go on with the dearer means."""
        for _, first, rest in self._with_bounds_put_in(goal) if depth else ():
            if self.budget.is_spent or not (self.is_plain(first) or self.prove(first)):
                continue
            theorem = self.prove(rest) or self.by_rewriting(rest) or self.by_exponentiating(rest)
            if theorem := theorem or self.by_a_bound(rest, depth - 1):
                return self.from_parts(goal, [first], [theorem])
        return None

    def by_exponentiating(self, goal: Term) -> Theorem | None:
        """Logarithms that are added up become a product."""
        if goal.op not in (LESS, AT_MOST) or not any(term.op is LN for term in walk(goal)):
            return None
        assert isinstance(goal, Call)
        theorem = self.by_rewriting(call(goal.op, *(call(EXP, side) for side in goal.parts)))
        if theorem is None:
            return None
        return self.joined(goal, [theorem, laws.instance(laws.EXP_IS_INCREASING, *goal.parts)])

    # Asking Z3.

    def by_facts(self, goal: Term, limit: int) -> Theorem | None:
        """Give Z3 each tier of facts in turn."""
        for premises in self._premises_for(goal):
            for tier in instances.tiers([goal, *premises], Facts.LOGARITHMS):
                with tier.source.counted() as tally:
                    theorem = self.asked(goal, premises, tier.theorems, limit)
                    tally.successes += theorem is not None
                if theorem:
                    return theorem
        return None

    def _premises_for(self, goal: Term) -> list[tuple[Term, ...]]:
        """Those about the goal's own variables are mostly enough, and evaluation tells when they are not."""
        own = tuple(premise for premise in self.premises if premise.free <= goal.free)
        if own != self.premises and Points.meeting(own, goal.free).bear_out(goal):
            return [own]
        return [self.premises]

    def by_tangents(self, goal: Term) -> Theorem | None:
        """The exponential lies above its tangents, and the logarithm below."""
        terms = list(dict.fromkeys(walk(goal)))
        exponents = [term.parts[0] for term in terms if term.op is EXP]
        logged = [term.parts[0] for term in terms if term.op is LN and term.free]
        if goal.op is ops.EQUAL or not 0 < len(exponents) + len(logged) <= MOST_TANGENTS:
            return None
        tangents = [[laws.instance(laws.EXP_TANGENT, a, b) for b in (*exponents, ZERO) if b != a] for a in exponents]
        tangents += [[laws.instance(laws.LN_TANGENT, a, b) for b in logged if b != a] for a in logged]
        tangents += [[laws.instance(laws.LN_OF_TWO, a, b)] for a, b in combinations(logged, 2)]
        tangents += [[laws.instance(laws.LN_BY_ITS_ROOT, a)] for a in logged if template("sqrt(a)", a) in terms]
        [premises] = self._premises_for(goal)
        for theorems in filter(None, tangents):
            if theorem := self.asked(goal, premises, [*theorems, *signs([goal])], QUICK):
                return theorem
        return None

    def by_bounds_on_binomials(self, goal: Term) -> Theorem | None:
        if goal.op not in (LESS, AT_MOST) or not any(term.op is POWER for term in walk(goal)):
            return None
        for theorems in binomials.bounds(goal):
            *_, tier = instances.tiers([goal, *(theorem.statement.show for theorem in theorems)], Facts.DIRECT)
            if theorem := self.asked(goal, self.premises, [*theorems, *tier.theorems], QUICK):
                return theorem
        return None

    def by_rewriting(self, goal: Term) -> Theorem | None:
        def solve(context: Context, rewritten: Term) -> Theorem | None:
            return _Search(context.premises, Points(()), self.budget).by_facts(rewritten, QUICK)

        [premises] = self._premises_for(goal)
        for rewrites in (simplify.CLOSED_FORMS, simplify.NORMAL_FORM):
            if theorem := simplify.by_rewriting(Context(premises), goal, rewrites, solve, self.budget.rewriting):
                return theorem
        return None

    def asked(self, goal: Term, premises: tuple[Term, ...], theorems: Sequence[Theorem], limit: int) -> Theorem | None:
        if self.budget.is_spent:
            return None
        self.budget.work += WORK_OF_A_QUESTION
        result = solving.follows(Sequent(premises, goal), theorems, limit)
        if isinstance(result, Theorem):
            return result
        if not result.hopeless:
            self.budget.work += METHODS * limit
        return None

    def joined(self, goal: Term, theorems: Sequence[Theorem]) -> Theorem | None:
        """Derive the goal with no arithmetic but the linear."""
        self.budget.work += WORK_OF_A_QUESTION
        result = solving.follows_by_congruence(Sequent(self.premises, goal), theorems, QUICK)
        return result if isinstance(result, Theorem) else None
