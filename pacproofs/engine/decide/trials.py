"""Trying the subgoals of a proof on a few small cases, as a geometer tries a conjecture on the diagram.

Most moves that the prover might make lead to something false. Evaluation sees that in a millisecond, where Z3 would
use up its limit. It gives no verdict: a mistake here can only lose a proof.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Every, Term, bind, walk
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.shapes import is_doubt
from pacproofs.errors import Refused

FUEL = 600  # for one subgoal on one case, in turns of a loop


@dataclass(eq=False)
class Trials:
    """It serves the subgoals of one statement."""

    statement: Statement
    cases_of: Callable[[Statement], Sequence[Case]]
    answers: dict[Term, bool] = field(default_factory=dict)

    @cached_property
    def cases(self) -> list[Case]:
        """A user's code is not run for a mere guess."""
        model = self.statement.model
        return [] if model and model.has_user_code else list(self.cases_of(self.statement))

    def refute(self, context: Context, goal: Term) -> bool:
        """Whether there is a case on which all that the context supposes is true, and the goal is false."""
        if goal == self.statement.show or any(map(is_doubt, context.premises)):
            return False
        try:
            formula = self._closed(context, goal)
        except Refused:
            return False
        if formula not in self.answers:
            subgoal = replace(self.statement, show=formula)
            self.answers[formula] = self._has_values_for(subgoal) and self._fails(subgoal)
        return self.answers[formula]

    def _closed(self, context: Context, goal: Term) -> Term:
        """The goal for every value of the variables that the proof has opened, under what it has supposed."""
        memberships = [ops.call(ops.IN, member, over) for member, over in context.opened]
        given = {*self.statement.sequent.premises, *memberships}
        supposed = [premise for premise in context.premises if premise not in given]
        formula = ops.implies(ops.conjunction(*supposed), goal) if supposed else goal
        for member, over in reversed(context.opened):
            formula = bind(ops.ALL, member, over, formula)
        return formula

    def _has_values_for(self, subgoal: Statement) -> bool:
        """Whether the statement's cases give a value to all that the subgoal speaks of."""
        statement = self.statement
        if subgoal.is_about_model and not statement.is_about_model:
            return False
        if subgoal.is_about_masses and not statement.is_about_masses:
            return False
        if subgoal.is_about_learner and not statement.is_about_learner:
            return False
        if any(isinstance(term, Every) and term != ops.X for term in walk(subgoal.show)):
            return False
        return subgoal.free <= statement.free and subgoal.numbers.keys() <= statement.numbers.keys()

    def _fails(self, subgoal: Statement) -> bool:
        judge = Judge(subgoal)
        for case in self.cases:
            if judge.judge(case, FUEL, measure=False).status is Status.FAILS:
                self.cases.sort(key=lambda other: other is not case)  # it is the likeliest to refute the next one too
                return True
        return False
