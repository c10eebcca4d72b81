"""Proving a goal with whichever of the earlier steps and the definitions help."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import CONCEPT
from pacproofs.core.logic.terms import Term, walk
from pacproofs.engine import solving
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import FIRM, QUICK, Facts
from pacproofs.engine.tactics.relevance import witnesses
from pacproofs.engine.tactics.relevance.selection import Instance, Round, selection
from pacproofs.models.facts import EXTENSIONAL, F, G

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover


class Try(NamedTuple):
    """One question to Z3."""

    rounds: int  # of instances
    is_ground: bool = False  # whether to leave out the instances that are general in some variable
    naming: bool = False
    limit: int = QUICK


FEW_TRIES = (Try(1), Try(3))
MORE_TRIES = (Try(2, is_ground=True), Try(2), Try(5, is_ground=True), Try(3, naming=True))
LAST_TRIES = (Try(1, limit=FIRM), Try(3, limit=FIRM), Try(5, naming=True, limit=FIRM))


def ask(prover: "Prover", context: Context, goal: Term, facts: Facts, tries: Sequence[Try]) -> Theorem | None:
    """Ask Z3 whether the goal follows from the instances that bear on it."""
    asked = set()
    for each in tries:
        if prover.is_spent:
            break
        chosen = selection(context, goal).first_rounds(each.rounds)
        if each.is_ground:
            chosen.instances = [instance for instance in chosen.instances if not instance.general_variables]
        most_facts = facts if each.rounds == 1 else min(facts, Facts.EQUATIONS)
        question = (frozenset(chosen.instances), len(chosen.skolems), each.naming, each.limit)
        if not (chosen.instances or chosen.equations) or question in asked:
            continue
        asked.add(question)
        if theorem := _ask_once(prover, context, goal, chosen, most_facts, each):
            return theorem
    return None


def _ask_once(prover: "Prover", context: Context, goal: Term, chosen: Round, facts: Facts, how: Try) -> Theorem | None:
    specific = replace(context, lemmas=tuple(lemma for lemma in context.lemmas if not lemma.variables), hints=())
    known = specific.knowing(*(lemma.general for lemma in _lemmas(chosen.instances))).theorems(goal)
    known += filter(None, (_by_members(equation, EXTENSIONAL in context.facts) for equation in chosen.equations))
    supposed = context.supposing(*(skolem.supposition for skolem in chosen.skolems))
    theorem = prover.ask(supposed, known, goal, facts, [how.limit], how.naming)
    for skolem in reversed(chosen.skolems):
        theorem = theorem and skolem.without(theorem)
    return theorem


@lru_cache(maxsize=1 << 10)
def _by_members(equation: Term, is_extensional: bool) -> Theorem | None:
    """Two sets, or two concepts, are equal if they have the same members."""
    left, right = equation.parts
    if left.sort == CONCEPT:
        return kernel.instantiate(kernel.assume(EXTENSIONAL), {F: left, G: right}) if is_extensional else None
    same_members = witnesses.by_members(equation)
    assert same_members is not None
    have_values = (call(ops.DEFINED, left), call(ops.DEFINED, right))
    theorem = solving.follows(Sequent((same_members, *have_values), equation), [])
    return theorem if isinstance(theorem, Theorem) else None


def with_nearest(context: Context, goal: Term, rounds: int = 1) -> Context:
    """Bring into play those instances from the reserve that are nearest to the goal, or to what is inside its sums."""
    if not context.reserve:
        return context
    instances = selection(context, goal, into_every_binder=True).first_rounds(rounds).instances
    drawn = [instance for instance in instances if instance.clause.source in context.reserve]
    return replace(context, lemmas=(*context.lemmas, *_lemmas(drawn)))


def with_steps_about_means(context: Context, goal: Term) -> Context:
    """Just the earlier steps that share a mean with the goal or with each other, at the variables of the same names."""
    present = goal.free.union(*(premise.free for premise in context.premises))
    steps = [lemma for lemma in context.reserve if not lemma.is_definition and present.issuperset(lemma.variables)]
    means, chosen = _means_in(goal), list[Lemma]()
    while more := [step for step in steps if step not in chosen and means & _means_in(step.theorem.statement.show)]:
        chosen += more
        means = means.union(*(_means_in(step.theorem.statement.show) for step in more))
    return replace(context, reserve=()).knowing(*(step.theorem for step in chosen))


@lru_cache(maxsize=1 << 10)
def _means_in(formula: Term) -> frozenset[Term]:
    return frozenset(term for term in walk(formula) if term.op is ops.MEAN and not term.loose)


def _lemmas(instances: Sequence[Instance]) -> Iterator[Lemma]:
    return (instance.lemma for instance in instances if instance.lemma is not None)
