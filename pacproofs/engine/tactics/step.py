"""Proving a step of a lecture's size: each link may use an idea, and any amount of bookkeeping."""

from dataclasses import dataclass, replace

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.tactics import citing, drawing
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FULL
from pacproofs.engine.tactics.prover import Prover
from pacproofs.engine.tactics.variation import by_varying


@dataclass(frozen=True)
class Hints:
    """What the author of a step says about how it is proved."""

    rule: str | None = None
    on: Var | None = None  # the variable of an induction or a derivative
    terms: tuple[Term, ...] = ()


NO_HINTS = Hints()


def prove_link(
    prover: Prover, context: Context, goal: Term, hints: Hints = NO_HINTS, most_ideas: int = 0
) -> Theorem | None:
    """Prove one comparison, or any other statement. The ideas that it took are noted in the prover."""
    if most_ideas:
        present = goal.free.union(*(premise.free for premise in context.premises))
        for cited in context.citable:
            for instance in citing.instances(cited, [goal], present):
                met = prover.meet(context, instance.theorem, FULL)
                context = context.knowing(met or instance.theorem)
    named = replace(context, reserve=())
    steps = tuple(lemma for lemma in context.reserve if not lemma.is_definition)[:8]
    for known in dict.fromkeys([named, replace(named, lemmas=(*named.lemmas, *steps))]):
        if hints.rule and hints.on and (theorem := by_varying(hints.rule, prover, known, goal, hints.on)):
            return theorem
        if hints.rule and not hints.on and (theorem := prover.prove_by(hints.rule, known, goal)):
            return theorem
    return prover.prove(named, goal) or drawing.prove(prover, context, goal, FULL)
