"""Deriving a bound that comes with no proof, from the theorems that are held for its model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product

from pacproofs.claims.claim import Claim
from pacproofs.claims.ledger import Ledger
from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST, INEQUALITIES
from pacproofs.core.logic.sequent import Assumption
from pacproofs.core.logic.sorts import fits
from pacproofs.core.logic.terms import Term, Var, substitute, walk
from pacproofs.engine.search.examine import has_counterexample
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.normal import comparisons
from pacproofs.engine.tactics.prover import BRIEF, FULL, Effort, Prover
from pacproofs.errors import Refused


@dataclass(frozen=True)
class Cited:
    theorem: Theorem
    claims: tuple[Claim, ...]  # which it takes as true, so their verdicts decide its own


def derive_held(statement: Statement, held: Sequence[Claim], efforts: Sequence[Effort] = (BRIEF, FULL)) -> Cited | None:
    """From one bound on a probability, and if need be from one claim about the model's sizes."""
    plain = Context(statement.sequent.premises, (), tuple(Ledger(statement.model, {}).facts))
    sizes = [claim for claim in held if not claim.statement.is_about_chance and not claim.statement.declared]
    bounds: list[tuple[tuple[Claim, ...], Theorem | None]] = [((), None)]
    if statement.is_about_chance:
        found = ((claim, instance) for claim in held for instance in _instances(claim, statement))
        bounds = [((claim,), instance) for claim, instance in found]
    may_serve = cache(partial(_may_serve, statement))
    # Those that speak of the same sizes as the goal come first.
    tries: list[tuple[int, tuple[Claim, ...], Theorem | None, Context]] = []
    for cited, instance in bounds:
        ours, theirs = _sizes(statement.formulas), _sizes(instance.statement.formulas if instance else ())
        if theirs <= ours:  # or nothing would say how large the others are
            tries.append((2 * len(ours - theirs), cited, instance, plain))
        for claim in (c for c in sizes if _is_about(c, ours | theirs) and may_serve(_assumed(c))):
            tries.append((1 + (ours == theirs), (*cited, claim), instance, plain.knowing(_assumed(claim))))
    for effort, (_, cited, instance, context) in product(efforts, sorted(tries, key=lambda found: found[0])):
        if instance and not may_serve(instance):
            continue
        if theorem := _from_bound(context, instance, statement.show, effort):
            return Cited(theorem, cited)
    return None


def _may_serve(goal: Statement, instance: Theorem) -> bool:
    """A quick search saves a long try at a proof, if the numbers alone show that the bound does not give the goal."""
    bound, needs = instance.statement.show, [p for p in instance.statement.premises if p not in goal.sequent.premises]
    needs += [ops.at_most(bound.parts[1], goal.show.parts[1])] if _bounds_alike(bound, goal.show) else []
    return not needs or not has_counterexample(replace(goal, show=ops.conjunction(*needs)))


def _bounds_alike(bound: Term, goal: Term) -> bool:
    return goal.op is AT_MOST and goal.parts[0] == bound.parts[0]


def _is_about(claim: Claim, sizes: set[Term]) -> bool:
    """Whether it compares one of these sizes with something."""
    parts = (part for part in ops.conjuncts(claim.statement.show) if part.op in (*INEQUALITIES, ops.EQUAL))
    return any(side in sizes for part in parts for side in part.parts)


def _assumed(claim: Claim) -> Theorem:
    return kernel.assume(Assumption(claim.id, claim.statement.sequent))


def _sizes(formulas: Sequence[Term]) -> set[Term]:
    return {term for formula in formulas for term in walk(formula) if term.op is ops.SIZE and not term.loose}


def _from_bound(context: Context, instance: Theorem | None, goal: Term, effort: Effort) -> Theorem | None:
    prover, algebra = Prover(), replace(effort, depth=0)
    if instance is None:
        return prover.prove(context, goal, algebra)
    if not (met := prover.meet(context, instance, algebra)):
        return None
    if not _bounds_alike(bound := instance.statement.show, goal):
        return prover.prove(context.knowing(met), goal, effort)
    smaller = prover.prove(context, ops.at_most(bound.parts[1], goal.parts[1]), algebra)
    return smaller and prover.join(context, goal, [met, smaller])


def _instances(claim: Claim, goal: Statement) -> Iterator[Theorem]:
    """The claim, at the values for which it bounds a probability of the goal, or its opposite."""
    show, variables = claim.statement.show, {var for var, _ in claim.statement.declared} & claim.statement.free
    if show.op is not AT_MOST or not ops.is_chance(show.parts[0]) or any(map(ops.is_chance, walk(show.parts[1]))):
        return
    for small, large in comparisons(goal.show):
        for side, limit in ((small, large), (large, template("1 - a", small))):
            values: dict[Var, Term] = {}
            if not ops.is_chance(side) or not _matches_event(show.parts[0], side, variables, values):
                continue
            if show.parts[1] in variables and isinstance(show.parts[1], Var):
                values.setdefault(show.parts[1], limit)
            alike = substitute(show.parts[0], values) == side
            if alike == (side is small) and variables <= values.keys():
                try:
                    yield kernel.instantiate(_assumed(claim), values)
                except Refused:
                    continue


def _matches_event(pattern: Term, chance: Term, variables: set[Var], values: dict[Var, Term]) -> bool:
    """The two events may differ in the sign of their comparison."""
    mine, theirs = pattern.parts[1].parts[0], chance.parts[1].parts[0]
    if mine.op in INEQUALITIES and theirs.op in INEQUALITIES:
        return all(_matches(a, b, variables, values) for a, b in zip(mine.parts, theirs.parts, strict=True))
    return _matches(pattern, chance, variables, values)


def _matches(pattern: Term, term: Term, variables: set[Var], values: dict[Var, Term]) -> bool:
    if isinstance(pattern, Var) and pattern in variables:
        return not term.loose and fits(term.sort, pattern.sort) and values.setdefault(pattern, term) == term
    if pattern.op is None or pattern.op is not term.op or len(pattern.parts) != len(term.parts):
        return pattern == term
    return all(_matches(a, b, variables, values) for a, b in zip(pattern.parts, term.parts, strict=True))
