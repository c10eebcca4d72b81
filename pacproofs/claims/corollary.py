"""Deriving a bound that comes with no proof, as a corollary of the library's theorems about its model."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from pacproofs.claims.claim import Claim
from pacproofs.claims.ledger import ClaimLedger, name_of
from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST, INEQUALITIES
from pacproofs.core.logic.sequent import Assumption
from pacproofs.core.logic.terms import Term, Var, substitute, walk
from pacproofs.engine.decide.argument import Attempt, Cost, Derivation
from pacproofs.engine.decide.derivation import context_of
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.search.examine import find_counterexample
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import BRIEF, FULL, ProofEffort
from pacproofs.engine.tactics.matching import Values, match_term
from pacproofs.engine.tactics.normal import comparisons
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import Refused
from pacproofs.report import Result

ResultOf = Callable[[Claim], Result]


@dataclass(frozen=True)
class Route:
    """One bound on a probability, one claim about the model's sizes, or both."""

    bound_claim: Claim | None
    bound: Theorem | None  # that claim, at the values of the goal
    size_claim: Claim | None
    rank: int  # the likelier a route is to serve, the lower

    @property
    def claims(self) -> list[Claim]:
        return [claim for claim in (self.bound_claim, self.size_claim) if claim]


def from_the_library(
    ledger: ClaimLedger, statement: Statement, theorems: Sequence[Claim], result_of: ResultOf
) -> list[Attempt]:
    """A brief attempt and a long one. A witness costs less than the long one."""
    attempt = partial(_from_sound_theorems, ledger, statement, theorems, result_of)
    return [
        Attempt(partial(attempt, BRIEF), Cost.LOW, explains=False),
        Attempt(partial(attempt, FULL), Cost.HIGHEST, explains=False),
    ]


def _from_sound_theorems(
    ledger: ClaimLedger, statement: Statement, theorems: Sequence[Claim], result_of: ResultOf, effort: ProofEffort
) -> Derivation:
    """Only the theorems that turn out to be of use are checked, and entered in the ledger."""
    while corollary := derive_corollary(statement, theorems, effort):
        theorem, used = corollary
        too_weak = ledger.admit(used, result_of)
        if not too_weak:
            return Derivation(theorem, library_theorem=used[0].id if used else None)
        theorems = [claim for claim in theorems if claim not in too_weak]
    return Derivation()


def derive_corollary(
    statement: Statement, theorems: Sequence[Claim], effort: ProofEffort
) -> tuple[Theorem, list[Claim]] | None:
    """Its theorem, and the claims which that takes as true."""
    may_serve = cache(partial(_may_serve, statement))
    bare = context_of(Ledger(statement.model), statement.sequent.premises)
    for route in sorted(_routes(statement, theorems, may_serve), key=lambda route: route.rank):
        if route.bound and not may_serve(route.bound):
            continue
        context = bare.knowing(_assumed(route.size_claim)) if route.size_claim else bare
        if theorem := _from_bound(context, route.bound, statement.show, effort):
            return theorem, route.claims
    return None


def _routes(goal: Statement, theorems: Sequence[Claim], may_serve: Callable[[Theorem], bool]) -> Iterator[Route]:
    """Those that speak of the same sizes as the goal rank first."""
    size_claims = [claim for claim in theorems if not claim.statement.is_about_chance and not claim.statement.declared]
    bounds: list[tuple[Claim | None, Theorem | None]] = [(None, None)]
    if goal.is_about_chance:
        bounds = [(claim, instance) for claim in theorems for instance in _instances(claim, goal)]
    our_sizes = _sizes(goal.formulas)
    for bound_claim, bound in bounds:
        their_sizes = _sizes(bound.statement.formulas if bound else ())
        if their_sizes <= our_sizes:  # or nothing would say how large the others are
            yield Route(bound_claim, bound, None, rank=2 * len(our_sizes - their_sizes))
        for size_claim in size_claims:
            if _compares_one_of(size_claim, our_sizes | their_sizes) and may_serve(_assumed(size_claim)):
                yield Route(bound_claim, bound, size_claim, rank=2 if our_sizes == their_sizes else 1)


def _may_serve(goal: Statement, instance: Theorem) -> bool:
    """A quick search saves a long try at a proof, if the numbers alone show that the bound does not give the goal."""
    bound = instance.statement.show
    needs = [premise for premise in instance.statement.premises if premise not in goal.sequent.premises]
    if _bounds_the_same(bound, goal.show):
        needs.append(ops.at_most(bound.parts[1], goal.show.parts[1]))
    return not needs or find_counterexample(replace(goal, show=ops.conjunction(*needs))) is None


def _bounds_the_same(bound: Term, goal: Term) -> bool:
    return goal.op is AT_MOST and goal.parts[0] == bound.parts[0]


def _compares_one_of(claim: Claim, sizes: set[Term]) -> bool:
    parts = (part for part in ops.conjuncts(claim.statement.show) if part.op in (*INEQUALITIES, ops.EQUAL))
    return any(side in sizes for part in parts for side in part.parts)


def _assumed(claim: Claim) -> Theorem:
    return kernel.assume(Assumption(name_of(claim), claim.statement.sequent))


def _sizes(formulas: Sequence[Term]) -> set[Term]:
    return {term for formula in formulas for term in walk(formula) if term.op is ops.SIZE and not term.loose}


def _from_bound(context: Context, instance: Theorem | None, goal: Term, effort: ProofEffort) -> Theorem | None:
    prover, algebra = Prover(), replace(effort, depth=0)
    if instance is None:
        return prover.prove(context, goal, algebra)
    applicable = prover.meet(context, instance, algebra)
    if applicable is None:
        return None
    bound = instance.statement.show
    if not _bounds_the_same(bound, goal):
        return prover.prove(context.knowing(applicable), goal, effort)
    is_smaller = prover.prove(context, ops.at_most(bound.parts[1], goal.parts[1]), algebra)
    if is_smaller is None:
        return None
    return prover.join(context, goal, [applicable, is_smaller])


def _instances(claim: Claim, goal: Statement) -> Iterator[Theorem]:
    """The claim, at the values for which it bounds a probability of the goal from above, or its opposite."""
    show = claim.statement.show
    if show.op is not AT_MOST:
        return
    chance, limit = show.parts
    if not ops.is_chance(chance) or any(map(ops.is_chance, walk(limit))):
        return
    variables = claim.statement.free.intersection(var for var, _ in claim.statement.declared)
    for small, large in comparisons(goal.show):
        # `Pr(A) <= b` needs a bound on the same event, and `a <= Pr(A)` needs one of 1 - a on its opposite.
        for our_chance, our_limit, is_opposite in ((small, large, False), (large, template("1 - a", small), True)):
            matched = _match_event(chance, our_chance, variables) if ops.is_chance(our_chance) else None
            if matched is None:
                continue
            values = dict(matched)
            if isinstance(limit, Var) and limit in variables:
                values.setdefault(limit, our_limit)
            is_same_event = substitute(chance, values) == our_chance
            if is_same_event != is_opposite and variables <= values.keys():
                with suppress(Refused):
                    yield kernel.instantiate(_assumed(claim), values)


def _match_event(pattern: Term, chance: Term, variables: frozenset[Var]) -> Values | None:
    """The values that turn the pattern into the chance. The two events may differ in the sign of their comparison."""
    event, our_event = pattern.parts[1].parts[0], chance.parts[1].parts[0]
    if event.op not in INEQUALITIES or our_event.op not in INEQUALITIES:
        return match_term(pattern, chance, variables, {})
    (left, right), (our_left, our_right) = event.parts, our_event.parts
    values = match_term(left, our_left, variables, {})
    return None if values is None else match_term(right, our_right, variables, values)
