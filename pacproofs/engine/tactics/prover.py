"""Working backwards from a goal, until the kernel makes it a theorem."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import wraps
from typing import ParamSpec

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Bind, Term
from pacproofs.engine import solving
from pacproofs.engine.tactics import instances, shapes, values
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import BRIEF, FULL, HARD, MINIMAL, PLAIN, QUICK, Facts, ProofEffort
from pacproofs.engine.tactics.folds import sizes
from pacproofs.engine.tactics.guesses import Move, moves_of
from pacproofs.engine.tactics.notes import Notes
from pacproofs.engine.tactics.passes import PASSES
from pacproofs.engine.tactics.passes.problem import GoalIsFalse, Problem
from pacproofs.engine.tactics.terms import Guess, Terms
from pacproofs.errors import Refused

Takes = ParamSpec("Takes")

MOST_WORK = 1000 * QUICK  # for one step
WORK_OF_A_SUBTERM = 130  # in a formula, which is translated and parsed for each question
WORK_OF_AN_ANSWER = QUICK // 5  # which mostly comes long before the limit
MOST_MOVES_RETRIED = 3  # with full effort, after their side conditions were not plain


def unless_refused(tactic: Callable[Takes, Theorem | None]) -> Callable[Takes, Theorem | None]:
    """Make a tactic fail where the kernel refuses a term, as when a whole number for a real changes a set's sort."""

    @wraps(tactic)
    def guarded(*args: Takes.args, **options: Takes.kwargs) -> Theorem | None:
        with suppress(Refused):
            return tactic(*args, **options)
        return None

    return guarded


@dataclass
class Prover:
    """It serves one goal, and notes what might explain a failure."""

    guesses: list[Mapping[str, Fraction]] = field(default_factory=list)  # values at which the goal may be false
    unshown: list[Term] = field(default_factory=list)  # side conditions of the rule
    concluded: list[Term] = field(default_factory=list)  # what the rule did give
    missing: Term | None = None  # the part of a conjunction that did not follow
    names_a_rule: bool = False  # then the closed form of a sum may not stand in for that rule
    ideas: tuple[str, ...] = ()  # those that the hardest link took
    notes: Notes = field(default_factory=Notes)
    is_false: Callable[[Context, Term], bool] = lambda context, goal: False  # on some small case
    is_showing_a_value: bool = False
    paid: set[object] = field(default_factory=set)  # the saved results whose work has been counted
    work: int = 0
    most_work: int = MOST_WORK
    conditions_met: int = 0

    @property
    def share_of_work_spent(self) -> float:
        return self.work / self.most_work

    @property
    def work_left(self) -> int:
        return max(0, self.most_work - self.work)

    @property
    def is_spent(self) -> bool:
        return self.work > min(self.most_work, MOST_WORK)

    def pay_once(self, result: object, work: int) -> None:
        """Count the work of a saved result, whoever did it, so that no proof depends on what was proved before."""
        if result not in self.paid:
            self.paid.add(result)
            self.work += work

    @contextmanager
    def part(self, most_work: int, is_extra: bool = False) -> Iterator["Prover"]:
        """A prover for one part of the task. Its work counts as this one's, and its notes are kept if it `is_extra`."""
        part = Prover(self.guesses, most_work=most_work, notes=self.notes, is_false=self.is_false, paid=self.paid)
        try:
            yield part
        finally:
            self.work += part.work
            if is_extra and (part.unshown or part.concluded) and not (self.unshown or self.concluded):
                self.unshown, self.concluded = part.unshown, part.concluded

    @unless_refused
    def prove(self, context: Context, goal: Term, effort: ProofEffort = FULL) -> Theorem | None:
        """Try each pass that applies. The theorem concludes the goal, and has only premises of the context."""
        if shapes.is_too_deep(goal, *context.premises):
            return None
        problem = Problem(self, context, goal, effort)
        for proof_pass in PASSES:
            tactic = proof_pass.run
            if self.is_spent:
                return None
            if not tactic.applies(problem):
                continue
            with proof_pass.counted() as tally:
                work_before = self.work
                try:
                    theorem = tactic.prove(problem)
                except GoalIsFalse:
                    tally.successes += 1
                    return None
                tally.work += self.work - work_before
                tally.successes += theorem is not None
            if theorem is not None or tactic.is_final:
                return theorem
        return None

    @unless_refused
    def prove_by(self, rule: str, context: Context, goal: Term) -> Theorem | None:
        """Prove a step that names a rule."""
        self.names_a_rule = True
        if isinstance(goal, Bind) and goal.op is ops.ALL:
            member, inner = context.under(goal)
            body = self.prove_by(rule, inner, goal.at(member))
            if body is None:
                return None
            return self.meet(context, kernel.generalise(body, member, goal.over), FULL)
        return self._apply_until_proved(rule, context, goal)

    def _apply_until_proved(self, rule: str, context: Context, goal: Term) -> Theorem | None:
        """Apply the rule wherever its side conditions are plain, and then try harder where they were not."""
        # A conclusion is needed only where the goal might fail, so a side condition may suppose that it does.
        doubt = call(ops.NOT, call(ops.HOLDS, goal))
        moves = moves_of(rule, Terms(goal, context))
        known, first_unshown = context, list[Term]()
        for effort in (MINIMAL, FULL):
            known_before = known
            progress: dict[Move, int] = {}  # of each move that failed: how many side conditions it met
            for move in moves:
                self.unshown, self.conditions_met = [], 0
                conclusion = self.apply(known.supposing(doubt), *move, effort)
                if conclusion is not None:
                    self.concluded.append(conclusion.statement.show)
                    known = known.knowing(conclusion)
                    has_work_to_spare = self.share_of_work_spent < 1 / 3  # for the full effort that comes after
                    if has_work_to_spare and (theorem := self.prove(known, goal, PLAIN)):
                        return theorem
                elif self.unshown:
                    progress[move] = self.conditions_met
                    first_unshown = first_unshown or self.unshown[:1]
            # Obvious steps may finish what the rule began, but they do not stand in for it.
            if known is not known_before and (theorem := self.prove(known, goal, FULL)):
                return theorem
            moves = sorted(list(progress)[:MOST_MOVES_RETRIED], key=progress.__getitem__, reverse=True)
        theorem = self.prove(known, goal, BRIEF)
        self.unshown = first_unshown
        return theorem

    def apply(self, context: Context, rule: str, guess: Guess, effort: ProofEffort) -> Theorem | None:
        """Apply a rule to these arguments, and prove its side conditions."""
        try:
            theorem = kernel.apply(rule, *guess)
        except Refused:
            return None
        return self.meet(context, theorem, effort)

    def apply_unasked(self, context: Context, rule: str, guess: Guess, effort: ProofEffort) -> Theorem | None:
        """Apply a rule that the step did not name. Its failure explains nothing, so no notes are kept."""
        guesses, unshown, missing = len(self.guesses), len(self.unshown), self.missing
        theorem = self.apply(context, rule, guess, effort)
        del self.guesses[guesses:]
        del self.unshown[unshown:]
        self.missing = missing
        return theorem

    def meet(self, context: Context, theorem: Theorem, effort: ProofEffort) -> Theorem | None:
        """Prove those premises of the theorem that the context lacks."""
        for premise in theorem.statement.premises:
            if premise in context.premises:
                continue
            if premise.op is ops.DEFINED:
                proof = self.prove_defined(context, premise)
            else:
                proof = self.prove(context, premise, effort)
            if proof is None:
                self.unshown.append(premise)
                return None
            theorem = kernel.cut(theorem, proof)
            self.conditions_met += 1
        return theorem

    def prove_defined(self, context: Context, goal: Term) -> Theorem | None:
        """Prove `defined(term)`."""
        result = values.has_value(self, context, goal.parts[0])
        return result if isinstance(result, Theorem) else None

    def prove_reflexive(self, context: Context, goal: Term) -> Theorem | None:
        """Prove `a == a` or `a <= a`, which say no more than that `a` has a value."""
        if goal.op not in (ops.EQUAL, AT_MOST) or goal.parts[0] != goal.parts[1]:
            return None
        has_value = self.prove_defined(context, call(ops.DEFINED, goal.parts[0]))
        return has_value and self.join(Context(has_value.statement.premises), goal, [has_value])

    def join(self, context: Context, goal: Term, theorems: Iterable[Theorem]) -> Theorem | None:
        """Derive the goal from just these theorems."""
        result = solving.follows(Sequent(context.premises, goal), theorems, HARD)
        return result if isinstance(result, Theorem) else None

    def solve(self, context: Context, goal: Term, facts: Facts, limits: Sequence[int] = (QUICK,)) -> Theorem | None:
        """Ask Z3 whether the goal follows from all that the context knows."""
        return self.ask(context, context.theorems(goal), goal, facts, limits)

    def ask(
        self,
        context: Context,
        known: Sequence[Theorem],
        goal: Term,
        facts: Facts,
        limits: Sequence[int],
        naming: bool = False,
    ) -> Theorem | None:
        """Ask Z3 with each tier of facts about numbers in turn. Those it gives up on are asked at the next limit."""
        if shapes.is_too_deep(goal, *context.formulas):
            return None
        if not (shapes.asks_about_points(goal) or shapes.multiplies_coordinates(goal) or goal == ops.FALSE):
            # Z3 could work on the class's formula for minutes, uncounted.
            known = [theorem for theorem in known if not shapes.multiplies_coordinates(theorem.statement.show)]
        sequent = Sequent(context.premises, goal)
        formulas = [*sequent.formulas, *context.hints]
        formulas += [formula for theorem in known for formula in theorem.statement.formulas]
        known = [*known, *sizes.facts(formulas)]
        work_of_reading = WORK_OF_A_SUBTERM * sum(map(shapes.length, formulas))
        if not shapes.may_need_logarithms(goal):
            facts = min(facts, Facts.EQUATIONS)
        open_tiers: Iterable[instances.Tier] = instances.tiers(formulas, facts)
        for limit in limits:
            unsettled = []
            for tier in open_tiers:
                if self.is_spent:
                    return None
                with tier.source.counted() as tally:
                    result = solving.follows(sequent, [*known, *tier.theorems], limit, naming)
                    gave_up = not isinstance(result, Theorem) and not result.hopeless
                    work = work_of_reading + (limit if gave_up else WORK_OF_AN_ANSWER)
                    self.work += work
                    tally.work += work
                    tally.successes += isinstance(result, Theorem)
                if isinstance(result, Theorem):
                    return result
                if result.guess:
                    self.guesses.append(result.guess)
                if not result.hopeless:
                    unsettled.append(tier)
            open_tiers = unsettled
        return None
