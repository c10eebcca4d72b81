"""Saying what the prover lacked, in the writer's own terms, from the notes that it took as it failed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, AT_MOST, SUBTRACT
from pacproofs.core.logic.operators import AND, IMPLIES, NOT, ONE, ZERO, call, equal
from pacproofs.core.logic.sorts import SAMPLE
from pacproofs.core.logic.terms import Bind, Call, Term, Var, substitute, walk
from pacproofs.engine.decide.quoting import quoted
from pacproofs.engine.ideas import IDEA_OF_A_RULE
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics import values
from pacproofs.engine.tactics.calculation.known import known_in
from pacproofs.engine.tactics.calculation.quantities import is_comparison, sides_of
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.notes import Reached, Unmet
from pacproofs.engine.tactics.prover import Prover
from pacproofs.engine.tactics.step import VARYING, Hints
from pacproofs.engine.tactics.values import MayLackValue
from pacproofs.errors import Diagnostic

ADD_A_STEP = "add the step that lies between"
SHOW_IT_FIRST = "show that in an earlier step"
UNEXPLAINED = Diagnostic("does-not-follow", "it was not shown to follow", ADD_A_STEP)
MOST_QUOTED = 2
# A count is a sum of ones, so the rules for sums ask these of it.
TRUISMS = (call(NOT, equal(ONE, ZERO)), equal(ONE, ONE), ops.at_most(ONE, ONE))


def of_a_goal(prover: Prover, statement: Statement) -> Diagnostic:
    """For a statement that comes with no proof."""
    subject = f"its part {statement.scope.text(prover.missing)}" if prover.missing else "it"
    cause = f"{subject} was not shown to follow from its premises"
    return Diagnostic("does-not-follow", cause, ADD_A_STEP, {"missing": prover.missing or statement.show})


def of_a_step(prover: Prover, context: Context, statement: Statement, hints: Hints) -> Diagnostic:
    """The try that came nearest explains it."""
    failure = Failure(prover, context, statement, hints)
    gap = next(failure.explanations())
    if failure.goal == statement.show or failure.text(failure.goal) in gap.cause:
        return gap
    return replace(gap, cause=f"at {failure.text(failure.goal)}, {gap.cause}")


@dataclass(frozen=True)
class Failure:
    prover: Prover
    context: Context
    statement: Statement
    hints: Hints

    @property
    def goal(self) -> Term:
        """The link that failed."""
        missing = self.prover.missing
        return missing if missing and missing in ops.conjuncts(self.statement.show) else self.statement.show

    def text(self, term: Term) -> str:
        return quoted(_tidy(term), self.statement.scope)

    def explanations(self) -> Iterator[Diagnostic]:
        """The most telling first."""
        lack = values.has_value(Prover(), self.context, self.goal)
        if isinstance(lack, MayLackValue) and lack.condition:
            yield self._no_value(lack, lack.condition)
        unmet = [each for each in self.prover.notes.unmet if each.means]
        yield from (self._unmet(each) for each in unmet if each.means in self.hints.cited)
        if self.hints.rule in VARYING:
            yield from self._of_the_rule()
        yield from map(self._left_over, self._nearest())
        yield from (self._unmet(each) for each in unmet if each.means in self.hints.ideas)
        yield from (self._unmet(each) for each in unmet if each.means not in IDEA_OF_A_RULE.values())
        if self.hints.rule:
            yield from self._of_the_rule()
        yield self._beside_the_steps()

    def _no_value(self, lack: MayLackValue, condition: Term) -> Diagnostic:
        """A sample that is drawn is called S, as a step would call it."""
        drawn = {var: ops.THE_SAMPLE for var, _ in lack.opened if var.sort == SAMPLE}
        names = drawn if len(drawn) == 1 and ops.THE_SAMPLE not in lack.part.free else {}
        cause = f"{self.text(substitute(lack.part, names))} may have no value"
        cure = f"show that {self._condition(condition)}{self._for_each(lack.opened, condition)}"
        return Diagnostic("may-have-no-value", cause, cure, {"term": lack.part, "missing": condition})

    def _unmet(self, unmet: Unmet) -> Diagnostic:
        source = _called(unmet.means, self.context)
        cause = f"{source} gives {self.text(unmet.conclusion)}, but only if {self._condition(unmet.condition)}"
        terms = {"means": unmet.means, "conclusions": [unmet.conclusion], "missing": _tidy(unmet.condition)}
        return Diagnostic("side-condition", f"{cause}, which was not shown", SHOW_IT_FIRST, terms)

    def _condition(self, condition: Term) -> str:
        """One about every sample is said of the sample S, as a step would say it."""
        if isinstance(condition, Bind) and condition.op is ops.ALL and condition.over.op is ops.SAMPLES:
            sample = ops.THE_SAMPLE if ops.THE_SAMPLE not in condition.free else condition.fresh()
            return f"{self.text(condition.at(sample))} for every sample {sample.name}"
        if condition.op is ops.DEFINED:
            return f"{self.text(condition.parts[0])} has a value"
        return self.text(condition)

    def _nearest(self) -> list[Reached]:
        """The points of the calculation that the writer's own steps and ideas led to, the simplest first."""
        own = {lemma.name for lemma in (*self.context.lemmas, *self.context.reserve)} | {*self.hints.ideas}
        progress = [
            reached
            for reached in self.prover.notes.reached
            if _difficulty(reached.left) < _difficulty(self.goal)
            and (not own.isdisjoint(reached.means) or reached.ideas or _is_termwise(reached))
            and len(reached.ideas) <= 1
            and not any(over == ops.X or over.sort == SAMPLE or over.op is ops.SAMPLES for _, over in reached.opened)
        ]

        def distance(reached: Reached) -> tuple[object, ...]:
            is_a_guess = not own.issuperset(reached.ideas)
            return is_a_guess, own.isdisjoint(reached.means), bool(reached.opened), _difficulty(reached.left)

        return sorted(progress, key=distance)

    def _left_over(self, reached: Reached) -> Diagnostic:
        sources = [_called(means, self.context) for means in dict.fromkeys(reached.means) if means]
        by = f"by {_listed(sources)}, " if sources else ""
        cause = f"{by}it is enough that {self.text(reached.left)}{self._for_each(reached.opened, reached.left)}"
        terms = {"means": reached.means, "missing": reached.left}
        return Diagnostic("left-over", f"{cause}, but that was not shown", SHOW_IT_FIRST, terms)

    def _for_each(self, opened: Sequence[tuple[Var, Term]], formula: Term) -> str:
        members = [f"{var.name} in {self.text(over)}" for var, over in opened if var in formula.free]
        return f" for each {_listed(members)}" if members else ""

    def _of_the_rule(self) -> Iterator[Diagnostic]:
        """What the named rule gave, and which of its side conditions was not shown."""
        prover, rule = self.prover, self.hints.rule
        conclusions = list(dict.fromkeys(prover.concluded))[:MOST_QUOTED]
        if prover.unshown:
            condition = prover.unshown[0]
            cause = f"the rule {rule} needs {self._condition(condition)}, which was not shown"
            terms = {"rule": rule, "conclusions": conclusions, "missing": _tidy(condition)}
            yield Diagnostic("side-condition", cause, SHOW_IT_FIRST, terms)
        elif conclusions:
            cause = (
                f"the rule {rule} gives {_listed([*map(self.text, conclusions)])}, but the step was not shown to follow"
            )
            terms = {"rule": rule, "conclusions": conclusions, "missing": self.goal}
            yield Diagnostic("rule-gives-too-little", cause, ADD_A_STEP, terms)

    def _beside_the_steps(self) -> Diagnostic:
        """What the earlier steps do say of the sides of the goal."""
        goal, said = self.goal, list[str]()
        sides = [side for side, _ in sides_of(goal) if side.parts] if is_comparison(goal) else []
        for known in known_in(self.context):
            about_sides = (known.about(side, self.statement.free) for side in sides)
            instances = [each for each in about_sides if each and each.bound.free <= self.statement.free]
            if known.lemma and known.lemma.name:
                said += [
                    f"{known.lemma.name} gives {self.text(each.side.comparison(each.quantity, each.bound))}"
                    for each in instances
                ]
        cause = f"{self.text(goal)} was not shown to follow from the premises and the steps before it"
        if said:
            cause = f"{_listed(list(dict.fromkeys(said))[:MOST_QUOTED])}, but {self.text(goal)} was not shown to follow"
        return Diagnostic("does-not-follow", cause, ADD_A_STEP, {"missing": goal})


def _is_termwise(reached: Reached) -> bool:
    """Whether it compares like terms of two sums. That one term has an equal share of a whole is mostly false."""
    members = {member for member, _ in reached.opened}
    return (
        bool(members)
        and is_comparison(reached.left)
        and all(side.free & members or side == ZERO for side in reached.left.parts)
    )


def _called(means: str, context: Context) -> str:
    return f"'{means}'" if any(theorem.name == means for theorem in context.citable) else means


def _listed(phrases: Sequence[str]) -> str:
    return phrases[0] if len(phrases) == 1 else f"{', '.join(phrases[:-1])} and {phrases[-1]}"


def _difficulty(formula: Term) -> tuple[int, int]:
    """How many means over samples it has, and how many other loops."""
    loops = {term for term in walk(formula) if isinstance(term, Bind)}
    over_samples = [loop for loop in loops if loop.op is ops.MEAN and loop.over != ops.X]
    return len(over_samples), len(loops)


def _tidy(term: Term) -> Term:
    """A rule's condition as a person would write it: with no `1 != 0` from a count, `n - 1 + 1` or `n + 1 + 1`."""
    if isinstance(term, Bind):
        return replace(term, over=_tidy(term.over), body=_tidy(term.body))
    if not isinstance(term, Call):
        return term
    args = tuple(map(_tidy, term.args))
    if term.op is AND:
        return ops.conjunction(*(arg for arg in args if arg not in TRUISMS))
    if term.op is IMPLIES and args[0] in TRUISMS:
        return args[1]
    if term.op is AT_MOST and all(map(ops.is_indicator, args)):
        return ops.implies(args[0].parts[0], args[1].parts[0])
    if term.op is ADD and args[1] == ONE and args[0].op is SUBTRACT and args[0].parts[1] == ONE:
        return args[0].parts[0]
    if term.op is ADD and args[1] == ONE and args[0].op is ADD and args[0].parts[1] == ONE:
        return call(ADD, args[0].parts[0], ops.TWO)
    return Call(term.op, args)
