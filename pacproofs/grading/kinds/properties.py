"""A property of what a learner returns: whether it holds on a trial, and what breaks it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from pacproofs.claims.schema import Text
from pacproofs.core.logic.operators import (
    ALL,
    ANY,
    FALSE,
    IN,
    LEARN,
    TARGET,
    THE_SAMPLE,
    TRUE,
    C,
    H,
    X,
    call,
    conjuncts,
)
from pacproofs.core.logic.sorts import POINT
from pacproofs.core.logic.terms import Bind, Term, Var, walk
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.compiler import Compiler
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.replacing import replaced
from pacproofs.engine.statement import Statement
from pacproofs.errors import GraderFault, InputError, TooLarge
from pacproofs.grading.kinds.membership import Membership
from pacproofs.grading.kinds.question import Amount
from pacproofs.grading.kinds.samples.noisy import NoisyTrial
from pacproofs.grading.kinds.samples.trial import Trial
from pacproofs.support.files import Table

FUEL = 2_000_000
MOST_SHOWN, MOST_IN_A_WITNESS = 12, 32
IN_H, IN_C = (call(IN, call(LEARN, TARGET, THE_SAMPLE), members) for members in (H, C))


class PropertyTable(Table):
    show: Text
    says: Text  # what the student is told in place of the formula
    weight: Amount = 1


@dataclass(frozen=True, eq=False)
class Predictions:
    """A student's hypothesis, which is known only where it was asked."""

    labels: dict[Point, int]

    def __call__(self, x: Point) -> bool:
        if x not in self.labels:
            raise TooLarge("a property asks about a point at which the hypothesis was not tried")
        return bool(self.labels[x])


class Property:
    """The evaluator cannot look for a student's function in a class, so `h in H` is decided first, and put in."""

    def __init__(self, table: PropertyTable, statement: Statement, classes: Mapping[Term, Membership]) -> None:
        terms = list(walk(statement.show))
        learns = [term for term in terms if term.op is LEARN]
        if not learns or any(term.parts != (TARGET, THE_SAMPLE) for term in learns):
            raise InputError(
                "a property is about h on one sample", "mention h, and not inside Pr, E or learned", code="bad-property"
            )
        self.says, self.weight = table.says, table.weight
        self.classes = {term: membership for term, membership in classes.items() if term in terms}
        self.ignores_repeats = all(term.op in (ALL, ANY, LEARN) for term in terms if THE_SAMPLE in term.parts)
        self.judges: dict[tuple[bool, ...], Judge] = {}
        for truths in product((True, False), repeat=len(self.classes)):
            values = {term: TRUE if truth else FALSE for term, truth in zip(self.classes, truths, strict=True)}
            judge = self.judges[truths] = Judge(replace(statement, show=replaced(statement.show, values)))
            judge.compiler = Compiler()  # each run has one sample, so nothing is worth keeping for the next

    def holds(self, trial: Trial, labels: Sequence[int]) -> bool | None:
        """Say whether it holds. None if that depends on a membership that could not be worked out."""
        sample = tuple(dict.fromkeys(trial.points)) if self.ignores_repeats else trial.points
        results = set()
        for judge in self._judges(trial, labels):
            outcome = judge.judge(trial.case, FUEL, {"S": sample}, measure=False)
            if outcome.status not in (Status.HOLDS, Status.FAILS):
                raise GraderFault(f"a property could not be evaluated: {outcome.problem}")
            results.add(outcome.status == Status.HOLDS)
        return results.pop() if len(results) == 1 else None

    def _judges(self, trial: Trial, labels: Sequence[int]) -> list[Judge]:
        """Make a judge of this hypothesis for each way in which the memberships may come out."""
        h = Predictions(dict(zip(trial.queries, labels, strict=True)))
        known = [membership.holds(trial, labels) for membership in self.classes.values()]
        possible = product(*((True, False) if truth is None else (truth,) for truth in known))
        return [self.judges[truths].with_learner(lambda *sample, **sizes: h) for truths in possible]

    def culprit(self, trial: Trial, labels: Sequence[int]) -> str:
        """Say what is wrong with labels that break the property."""
        said = dict(zip(trial.queries, labels, strict=True))
        if not isinstance(trial, NoisyTrial) and (x := self._breaking_point(trial, labels)):
            return f"It gives the point {tuple(trial.plain(x))} the label {said[x]}."
        for membership in self.classes.values():
            if membership.holds(trial, labels) is False:
                few = membership.witness(trial, labels)
                points = typed(trial, list(few), MOST_IN_A_WITNESS)
                return f"It gives the points {points} the labels {[*few.values()]}, which no member of the class does."
        if isinstance(trial, NoisyTrial):
            made, fewest = trial.mistakes(labels), trial.fewest_mistakes
            return f"It gets {made} of the examples wrong. The best member of the class gets {fewest} wrong."
        return f"It gives the label 1 to {typed(trial, [x for x in trial.queries if said[x]])}."

    def _breaking_point(self, trial: Trial, labels: Sequence[int]) -> Point | None:
        """Find a point that breaks a part of the form all(... for x in X) or all(... for x in S)."""
        judge, case = self._judges(trial, labels)[0], trial.case

        def value(term: Term, **bound: object) -> Any:
            run = judge.run(case, fuel=FUEL, lenient=True)  # afresh, since a run remembers each term's value
            run.bound.update(S=trial.points, **bound)
            return judge.value(run, term)

        for part in conjuncts(judge.statement.show):
            if isinstance(part, Bind) and part.op is ALL and part.hint.sort == POINT:
                body = part.at(Var("the_point", POINT))
                points: Sequence[Point] = trial.queries if part.over == X else value(part.over)
                for x in points:
                    if not value(body, the_point=x):
                        return x
        return None


class Minimiser(Property):
    """The default with noise. Counting mistakes directly is much quicker than evaluating its formula."""

    def holds(self, trial: Trial, labels: Sequence[int]) -> bool | None:
        assert isinstance(trial, NoisyTrial)
        if trial.mistakes(labels) > trial.fewest_mistakes:
            return False
        return self.classes[IN_H].holds(trial, labels)


def typed(trial: Trial, points: Sequence[Point], most: int = MOST_SHOWN) -> str:
    """Write the points as Python, to be pasted into a test."""
    shown = [str(tuple(trial.plain(x))) for x in points[:most]]
    if len(points) > most:
        shown.append(f"... and {len(points) - most} more")
    return f"[{', '.join(shown)}]"
