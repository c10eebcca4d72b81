"""Deriving a theorem with no context. What it needs, mostly that its terms have values, is gathered in its premises.

Such a derivation is the same wherever it is wanted, and no other premise can distract Z3 from it. Where one fails,
it raises Refused.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.kernel.translate import Translation
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Bind, Term, Var
from pacproofs.engine import solving
from pacproofs.engine.tactics import shapes
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FIRM, HARD, PLAIN, Facts, ProofEffort
from pacproofs.errors import Refused

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover


def derived(show: Term, theorems: Sequence[Theorem] = (), given: Iterable[Term] = ()) -> Theorem:
    """Derive a formula from the theorems. It keeps their premises, and those that are given."""
    if len(theorems) == 1 and theorems[0].statement.show == show:
        return theorems[0]
    premises = _needed([*given, *(premise for theorem in theorems for premise in theorem.statement.premises)])
    return follows(premises, show, theorems)


def follows(premises: Iterable[Term], show: Term, theorems: Sequence[Theorem]) -> Theorem:
    return _sure(solving.follows(Sequent(tuple(premises), show), theorems, FIRM))


def _sure(result: object) -> Theorem:
    if not isinstance(result, Theorem):
        raise Refused("a step of bookkeeping was not derived")
    return result


def _needed(premises: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(premise for premise in dict.fromkeys(premises) if not _goes_without_saying(premise))


@lru_cache(maxsize=1 << 12)
def _goes_without_saying(premise: Term) -> bool:
    return Translation(is_shared=True).stated(premise) == "true"


def for_each(theorem: Theorem, member: Var, over: Term) -> Theorem:
    """The theorem for all members. Each premise about the member is then needed of all of them."""
    for premise in theorem.statement.premises:
        if member in premise.free and premise != call(ops.IN, member, over):
            theorem = kernel.cut(theorem, kernel.instance(ops.for_all(member, over, premise), member))
    return kernel.generalise(theorem, member, over)


def with_identity(rule: Theorem, member: Var, reasons: Sequence[Theorem] = ()) -> Theorem:
    """Meet a rule's first premise, that two bodies are equal for each member, by algebra and these reasons."""
    identity = rule.statement.premises[0]
    assert isinstance(identity, Bind)
    equation = identity.at(member)
    each = derived(equation, reasons, [call(ops.IN, member, identity.over), call(ops.DEFINED, equation)])
    return kernel.cut(rule, for_each(each, member, identity.over))


def justified(prover: "Prover", context: Context, theorem: Theorem) -> Theorem | None:
    """Show all the premises of a theorem that the context lacks. One question mostly does for all."""
    theorem = _without_the_obvious(theorem)
    lacking = tuple(premise for premise in theorem.statement.premises if premise not in context.premises)
    if not lacking:
        return theorem
    bare = Context(tuple(premise for premise in context.premises if not shapes.is_doubt(premise)), facts=context.facts)
    if proof := prover.solve(bare, ops.conjunction(*lacking), Facts.DIRECT):
        return kernel.cut(_with_one_condition(theorem, lacking), proof)
    for condition in sorted(lacking, key=lambda condition: condition.size):
        proof = _shown(prover, context, condition)
        if proof is None:
            return None
        theorem = kernel.cut(theorem, proof)
    return theorem


def _shown(prover: "Prover", context: Context, condition: Term) -> Theorem | None:
    """Most conditions say that a term has a value, perhaps at each member. A law says so by `a == a`."""
    if condition.op is ops.DEFINED:
        return prover.prove_defined(context, condition)
    if condition.op is ops.EQUAL and condition.parts[0] == condition.parts[1]:
        return prover.prove_reflexive(context, condition)
    if isinstance(condition, Bind) and condition.op is ops.ALL:
        member, inside = context.under(condition)
        each = _shown(prover, inside, condition.at(member))
        return each and prover.meet(context, kernel.generalise(each, member, condition.over), PLAIN)
    return plainly(prover, context, condition)


def plainly(prover: "Prover", context: Context, goal: Term, effort: ProofEffort = PLAIN) -> Theorem | None:
    """Prove a goal that the step did not state. Its failure explains nothing, so no notes are kept."""
    guesses, unshown, missing = len(prover.guesses), len(prover.unshown), prover.missing
    theorem = prover.prove(context, goal, effort)
    del prover.guesses[guesses:]
    del prover.unshown[unshown:]
    prover.missing = missing
    return theorem


def _without_the_obvious(theorem: Theorem) -> Theorem:
    for premise in filter(_goes_without_saying, theorem.statement.premises):
        theorem = kernel.cut(theorem, derived(premise))
    return theorem


def _with_one_condition(theorem: Theorem, conditions: tuple[Term, ...]) -> Theorem:
    """The theorem with these premises joined into one."""
    if len(conditions) == 1:
        return theorem
    kept = [premise for premise in theorem.statement.premises if premise not in conditions]
    joined = Sequent((*kept, ops.conjunction(*conditions)), theorem.statement.show)
    return _sure(solving.follows_by_congruence(joined, [theorem], HARD))
