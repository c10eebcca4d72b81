"""Evaluating a goal about numbers at a few points. It gives no verdict: it only saves trying to prove what is false."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from pacproofs.core.formula.resolve import Scope
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.core.logic.terms import Num, Term, Var, substitute
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.algebra import unknowns
from pacproofs.engine.tactics.algebra.inequalities import points_of
from pacproofs.engine.tactics.algebra.points import is_a_close_call
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.shapes import needs_no_model
from pacproofs.report import Wording

Values = Mapping[str, Fraction]

MOST_GUESSES_CHECKED = 3
SIZES_OF_THE_MODEL = (ops.call(ops.SIZE, ops.H), ops.call(ops.SIZE, ops.X))
FUEL = 2000  # for each point, in turns of a loop


def counterexample(context: Context, goal: Term, guesses: Sequence[Values]) -> Values | None:
    """Look for values at which all that the context knows is true, and the goal is false."""
    # In an identity the terms cancel, and floating point is left with its own errors.
    if goal.op is not ops.EQUAL and unknowns.is_about_numbers(goal) and _says_little_else(context, goal):
        statement = unknowns.isolated(context, goal).statement
        failing = points_of(statement).failing(statement.show)
        variables = [var for var in statement.free if var.name != unknowns.UNKNOWN]
        for point in failing:
            if not is_a_close_call(statement.show, point):
                return {var.name: Fraction(f"{point[var]:.12g}") for var in sorted(variables, key=repr)}
    return _exact_counterexample(context, goal, guesses)


def _says_little_else(context: Context, goal: Term) -> bool:
    """Whether the goal in isolation is all that there is to go on. Of a sum or a chance, more might be shown."""
    if any(var.sort in NUMERIC for lemma in context.lemmas for var in lemma.variables):
        return False
    terms = unknowns.isolated(context, goal).values.values()
    return all(isinstance(term, Var) or term in SIZES_OF_THE_MODEL for term in terms)


def _exact_counterexample(context: Context, goal: Term, guesses: Sequence[Values]) -> Values | None:
    hypotheses = list(context.premises)
    for lemma in context.lemmas:
        if lemma.theorem.rests_on:  # so it may be false, and the goal may follow from it even so
            if lemma.variables:
                return None
            statement = lemma.theorem.statement
            hypotheses.append(ops.implies(ops.conjunction(*statement.premises), statement.show))
    claim = ops.implies(ops.conjunction(*hypotheses), goal)
    if not needs_no_model(claim):
        return None
    variables = sorted(claim.free, key=repr)
    for values in _points(variables, guesses):
        instance = substitute(claim, {var: Num(values[var.name]) for var in variables})
        statement_there = Statement(Wording(show="True"), None, Scope({}), (), (), instance)
        if Judge(statement_there).judge(Case({}), FUEL).status == Status.FAILS:
            return values
    return None


def _points(variables: Sequence[Var], guesses: Sequence[Values]) -> Iterator[Values]:
    """Z3's latest guesses, and then two points at which no two variables are equal."""
    if not variables:
        yield {}
        return
    for guess in guesses[-MOST_GUESSES_CHECKED:]:
        if all(var.name in guess and (var.sort != INT or guess[var.name].denominator == 1) for var in variables):
            yield guess
    whole_names = {var.name for var in variables if var.sort == INT}
    for scale in (Fraction(1, 17), Fraction(5, 7)):
        yield {
            var.name: Fraction(place) if var.name in whole_names else place * scale
            for place, var in enumerate(variables, start=3)
        }
