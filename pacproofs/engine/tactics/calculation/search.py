"""Trying the moves of a calculation, the cheapest first."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import EXP, LN, POWER, SQRT
from pacproofs.core.logic.terms import Term, walk
from pacproofs.engine.tactics import drawing
from pacproofs.engine.tactics.calculation import bookkeeping, citations, ideas, termwise
from pacproofs.engine.tactics.calculation.position import Ideas, Move, Position, Shown
from pacproofs.engine.tactics.calculation.quantities import Side, has_any
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import AFTER_CALCULATING, BRIEF, FULL, OF_SUMS, PLAIN, Facts, ProofEffort
from pacproofs.engine.tactics.notes import Reached, Unmet
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import Refused

Moves = Callable[[Position], Iterator[Move]]

MOVES: Sequence[Moves] = (
    bookkeeping.known_bounds,
    bookkeeping.means_over_draws,
    bookkeeping.means_of_sums,
    bookkeeping.subsets,
    bookkeeping.linearity,
    bookkeeping.monotonicity,
    bookkeeping.complements,
    bookkeeping.cases,
    termwise.termwise,
    citations.citations,
    ideas.union_bound,
    ideas.independence,
    ideas.markov,
)
COST_OF_AN_IDEA = 3  # unless the author named it
COST_OF_FULL_EFFORT = 2  # on the side conditions of a likely move, once they have proved not to be plain
LIKELY = 2  # the cost of such a move, at most
MOST_COST = 10
MOST_MOVES = 8
WORK_OF_A_PART = 6_000_000  # a side condition, or what is left at the end
OVERDRAFT = 2_000_000  # so that the last part has a fair try


@dataclass(frozen=True)
class Task:
    """To make a move from a position or, with none, to prove what is left there."""

    position: Position
    move: Move | None
    effort: ProofEffort


class Agenda:
    """The cheapest task comes first, and of those the one that is furthest along."""

    def __init__(self) -> None:
        self._waiting: list[tuple[int, int, int, Task]] = []
        self._order = count()

    def add(self, cost: int, task: Task) -> None:
        if cost <= MOST_COST:
            heappush(self._waiting, (cost, -len(task.position.moves_made), next(self._order), task))

    def __iter__(self) -> Iterator[tuple[int, Task]]:
        while self._waiting:
            cost, _, _, task = heappop(self._waiting)
            yield cost, task


@dataclass
class Calculation:
    """It serves one link of a step."""

    prover: Prover
    most_ideas: int
    named: Sequence[str] = ()  # the ideas that the author named
    answers: dict[object, Theorem | None] = field(default_factory=dict)  # of the bookkeeping that was tried
    effort: ProofEffort = BRIEF  # for the side conditions of the move that is being made

    def prove(self, context: Context, goal: Term, ideas: Ideas = (), depth: int = 0) -> Shown | None:
        """The theorem of the goal, and the ideas that it took together with those given."""
        agenda, start = Agenda(), Position(self, context, goal, ideas, depth)
        seen = {(goal, frozenset(ideas), context.lemmas)}
        self._enter(start, agenda)
        for cost, task in agenda:
            position, move = task.position, task.move
            if self.prover.is_spent:
                break
            if move is None:
                if theorem := self._finish(position, task.effort):
                    return Shown([theorem], position.ideas)
                continue
            with_its_idea = frozenset(_joined(position.ideas, [move.idea] if move.idea else []))
            if move.left != position.goal and (move.left, with_its_idea, position.context.lemmas) in seen:
                continue
            if move.left not in (position.goal, ops.TRUE) and self.prover.is_false(position.context, move.left):
                continue
            if justified := self._justified(move, task.effort):
                reached = _after(position, move, justified, cost)
                seen.add((reached.goal, frozenset(reached.ideas), reached.context.lemmas))
                self._enter(reached, agenda)
            elif task.effort is not FULL and move.cost <= LIKELY and not move.calculates:
                agenda.add(cost + COST_OF_FULL_EFFORT + move.cost, replace(task, effort=FULL))
        return None

    def _enter(self, position: Position, agenda: Agenda) -> None:
        means = tuple(move.means for move in position.moves_made)
        self.prover.notes.reached.append(Reached(position.goal, means, position.context.opened, position.ideas))
        for cost, effort in self._finishes(position):
            agenda.add(position.cost + cost, Task(position, None, effort))
        for move in self._moves(position):
            agenda.add(position.cost + self._cost(move), Task(position, move, BRIEF))

    def _justified(self, move: Move, effort: ProofEffort) -> Shown | None:
        outer_effort, self.effort = self.effort, effort
        try:
            return move.justify()
        except Refused:
            return None
        finally:
            self.effort = outer_effort

    def _moves(self, position: Position) -> Iterator[Move]:
        if len(position.moves_made) >= MOST_MOVES:
            return
        for moves in MOVES:
            with suppress(Refused):
                yield from (move for move in moves(position) if move.idea is None or position.may_use(move.idea))

    def _cost(self, move: Move) -> int:
        is_a_guess = move.idea and move.idea not in self.named and not move.is_evident
        return move.cost + COST_OF_AN_IDEA if is_a_guess else move.cost

    def _finishes(self, position: Position) -> Iterator[tuple[int, ProofEffort]]:
        """When to ask whether what is left is bookkeeping. Full effort is kept for where it has a hope."""
        yield 0, PLAIN
        if position.came_from is None and position.depth == 0:
            if not position.means:
                yield 1, BRIEF
            return  # the caller sees to the rest
        means = [term for term in walk(position.goal) if term.op is ops.MEAN]
        if not means:
            yield 1 if has_any(position.goal, ops.SUM, ops.FILTER) else 0, FULL
        elif (
            position.goal.op is not ops.EQUAL
            and position.means
            and all(side is Side.EQUAL for _, side in position.means)
        ):
            yield 0, FULL  # each stands on both sides
        elif all(mean.parts[0] == ops.X for mean in means):
            yield 0, BRIEF
            yield 3, FULL
        elif not position.chances or position.depth:
            yield 5, AFTER_CALCULATING

    def _finish(self, position: Position, effort: ProofEffort) -> Theorem | None:
        """Prove what is left, and go back over the moves that led to it."""
        context = position.context
        if effort is PLAIN and any(mean.over != ops.X for mean, _ in position.means):
            context = drawing.with_steps_about_means(context, position.goal)
        theorem = self.prover.prove_reflexive(context, position.goal)
        theorem = theorem or self.bookkeeping(context, position.goal, effort)
        while theorem and position.came_from:
            before, move, justified = position.came_from
            if move.left != before.goal:
                theorem = self.join(before.context, before.goal, [*justified.theorems, theorem])
            position = before
        return theorem

    def join(self, context: Context, goal: Term, theorems: Sequence[Theorem]) -> Theorem | None:
        """Derive the goal from these theorems, and from the signs of its factors."""
        for theorem in theorems:
            if theorem.statement.show == goal and set(theorem.statement.premises) <= set(context.premises):
                return theorem
        alone = Context(context.premises, facts=context.facts).knowing(*theorems)
        return (
            self.prover.solve(alone, goal, Facts.EQUATIONS)
            or self.bookkeeping(context.knowing(*theorems), goal, BRIEF)
            or self.bookkeeping(context.knowing(*theorems), goal, FULL)
        )

    def bookkeeping(self, context: Context, goal: Term, effort: ProofEffort) -> Theorem | None:
        key = (context, goal, effort)
        if key not in self.answers:
            with self.prover.part(min(WORK_OF_A_PART, self.prover.work_left + OVERDRAFT)) as prover:
                self.answers[key] = prover.prove(context, goal, effort)
        return self.answers[key]

    def side_condition(self, context: Context, goal: Term) -> Theorem | None:
        if goal.op is ops.DEFINED:
            return self.prover.prove_defined(context, goal)
        is_worth_more = self.effort.thorough or has_any(goal, EXP, LN, POWER, SQRT)
        plainly = self.bookkeeping(context, goal, OF_SUMS if has_any(goal, ops.PRODUCT) else PLAIN)
        return self.bookkeeping(context, goal, self.effort) if is_worth_more and not plainly else plainly

    def meet(self, context: Context, theorem: Theorem, means: str = "", is_cited: bool = False) -> Theorem | None:
        """Prove those premises of the theorem that the context lacks."""
        in_play = {lemma.theorem.statement.show: lemma.theorem for lemma in context.lemmas if not lemma.variables}
        for premise in theorem.statement.premises:
            if premise in context.premises:
                continue
            proof = in_play.get(premise)
            if proof is None or not set(proof.statement.premises) <= set(context.premises):
                proof = self.side_condition(context, premise)
            if proof is None and is_cited:
                proof = self.bookkeeping(context, premise, FULL)
            if proof is None:
                self.prover.notes.unmet.append(Unmet(means, theorem.statement.show, premise))
                return None
            theorem = kernel.cut(theorem, proof)
        return theorem

    def apply(self, context: Context, rule: object, *arguments: object, idea: str = "") -> Theorem | None:
        return self.meet(context, kernel.apply(str(rule), *arguments), idea)


def _after(position: Position, move: Move, justified: Shown, cost: int) -> Position:
    context = position.context
    if move.left == position.goal:
        learnt = (Lemma(theorem, name=move.means) for theorem in justified.theorems)
        context = replace(context, lemmas=(*context.lemmas, *learnt))
    ideas = _joined(position.ideas, [*filter(None, [move.idea]), *justified.ideas])
    # A likely move that went through is probably on the way, so what follows it comes before its rivals.
    sunk = min(cost, position.cost + 1) if move.cost <= LIKELY else cost
    came_from = (position, move, justified)
    return replace(position, context=context, goal=move.left, ideas=ideas, cost=sunk, came_from=came_from)


def _joined(ideas: Ideas, more: Sequence[str]) -> Ideas:
    return tuple(dict.fromkeys([*ideas, *more]))
