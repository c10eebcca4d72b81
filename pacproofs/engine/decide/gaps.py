"""Saying what the prover lacked, from the notes that it took as it failed."""

from dataclasses import replace

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, SUBTRACT
from pacproofs.core.logic.operators import AND, IMPLIES, NOT, ONE, ZERO, call, conjuncts, equal
from pacproofs.core.logic.terms import Bind, Call, Term
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.prover import Prover
from pacproofs.engine.tactics.step import Hints
from pacproofs.errors import Diagnostic

ADD_A_STEP = "add the step that lies between"
MOST_CONCLUSIONS_QUOTED = 2
# A count is a sum of ones, so the rules for sums ask these of it.
TRUISMS = (call(NOT, equal(ONE, ZERO)), equal(ONE, ONE), ops.at_most(ONE, ONE))


def of_a_goal(prover: Prover, statement: Statement) -> Diagnostic:
    """For a statement that names no rule."""
    subject = f"its part {statement.scope.text(prover.missing)}" if prover.missing else "it"
    cause = f"{subject} was not shown to follow from what it names"
    return Diagnostic("does-not-follow", cause, ADD_A_STEP, {"missing": prover.missing or statement.show})


def of_a_step(prover: Prover, statement: Statement, hints: Hints) -> Diagnostic:
    return of_a_rule(hints.rule, prover, statement) if hints.rule else of_a_goal(prover, statement)


def of_a_rule(rule: str, prover: Prover, statement: Statement) -> Diagnostic:
    """What the rule gave, and which of its side conditions was not shown."""
    if not prover.concluded and not prover.unshown:
        cause = f"the rule {rule} fits no term of this step or of those that it uses"
        if prover.misfit is None:
            return Diagnostic("rule-does-not-fit", cause, "name them in 'terms'", {"rule": rule})
        parameters, refusal = prover.misfit.parameters, prover.misfit.refusal
        why = f"since {refusal}" if refusal else "which are too few or too many"
        cure = f"name its arguments there, in this order: {', '.join(parameters)}"
        cause += f", nor those in 'terms', {why}"
        return Diagnostic("terms-do-not-fit", cause, cure, {"rule": rule, "parameters": parameters})

    text = statement.scope.text
    conclusions = list(dict.fromkeys(prover.concluded))[:MOST_CONCLUSIONS_QUOTED]
    missing = statement.show
    if prover.missing and prover.missing in conjuncts(statement.show):
        missing = prover.missing
    gives = f"gives {' and '.join(map(text, conclusions))}, but {text(missing)} was not shown to follow"
    if not prover.unshown:
        terms = {"rule": rule, "conclusions": conclusions, "missing": missing}
        return Diagnostic("rule-gives-too-little", f"the rule {rule} {gives}", ADD_A_STEP, terms)

    condition = _tidy(prover.unshown[0])
    needs = f"needs {text(condition)}, which was not shown"
    cause = f"the rule {rule} {gives}; to give more it {needs}" if conclusions else f"the rule {rule} {needs}"
    terms = {"rule": rule, "conclusions": conclusions, "missing": condition}
    return Diagnostic("side-condition", cause, "show that in an earlier step", terms)


def _tidy(term: Term) -> Term:
    """A rule's condition as a person would write it: with no `1 != 0` from a count, and no `n - 1 + 1`."""
    if isinstance(term, Bind):
        return replace(term, over=_tidy(term.over), body=_tidy(term.body))
    if not isinstance(term, Call):
        return term
    args = tuple(map(_tidy, term.args))
    if term.op is AND:
        return ops.conjunction(*(arg for arg in args if arg not in TRUISMS))
    if term.op is IMPLIES and args[0] in TRUISMS:
        return args[1]
    if term.op is ADD and args[1] == ONE and args[0].op is SUBTRACT and args[0].parts[1] == ONE:
        return args[0].parts[0]
    return Call(term.op, args)
