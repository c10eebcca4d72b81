"""From a decision to the result in a report: its reason in words, and the lists of what it rests on."""

from collections.abc import Sequence

from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.ledger import FOR_MEMBERS, name_of, stated
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.engine.decide.argument import Argument
from pacproofs.engine.decide.decision import Decision
from pacproofs.engine.ideas import idea_of
from pacproofs.report import Result, Verdict

ENCLOSURES = "enclosures of constants"  # it stands where the name of a fact would


def result_of(claim: Claim, step: Step | None, decision: Decision, argument: Argument) -> Result:
    """The result of the step, or with none of the claim's conclusion."""
    result = decision.evaluation.as_result((step or claim).id)
    theorem, strength = decision.derivation.theorem, decision.strength
    if not decision.verdict.passes:
        return result
    if argument.citation:
        return with_verdict(result, decision.verdict, argument.citation)
    if theorem is None or strength is None:
        return result

    support = argument.ledger.support(theorem)
    weakest = [standing for standing in support if standing.verdict == strength]
    rule = None
    if strength.is_derived:
        means, rule = _means(claim, step, decision, theorem)
        reason = f"for all values, {means}"
        if strength == Verdict.CONDITIONAL:
            conditions = (f"'{name}'" for standing in weakest for name in standing.definitions or [standing.id])
            reason += f", if the model meets {', '.join(dict.fromkeys(conditions))}"
    elif strength == Verdict.ASSUMED:
        reason = "; ".join(dict.fromkeys(standing.reason for standing in weakest))
    else:
        reason = f"{result.reason}; it rests on '{weakest[0].id}', which is {strength}"
    result = with_verdict(result, decision.verdict, reason)
    return result.model_copy(update={"rule": rule, **_rests_on(theorem, strength, support)})


def with_verdict(result: Result, verdict: Verdict, reason: str) -> Result:
    return result.model_copy(update={"verdict": verdict, "reason": reason})


def _rests_on(theorem: Theorem, strength: Verdict, support: Sequence[Result]) -> dict[str, list[str]]:
    """The lists in a result. A claim that cites this one from another model relies on `setting` and `cites`."""
    rules, facts = rules_and_facts(theorem)
    definitions, cites, setting = set[str](), set[str](), set[str]()
    for standing in support:
        rules.update(standing.rules)
        facts.update(standing.facts)
        definitions.update(standing.definitions)
        cites.update(standing.cites)
        setting.update(standing.setting or ())
    return {
        "facts": sorted(facts) if strength.is_derived else [],
        "rules": sorted(rules),
        "definitions": sorted(definitions),
        "cites": sorted(cites),
        "setting": sorted(setting),
    }


def _means(claim: Claim, step: Step | None, decision: Decision, theorem: Theorem) -> tuple[str, str | None]:
    """The reason that the author gave if it served, or else the prover's own; and the rule that this names, if any."""
    rules, _ = rules_and_facts(theorem)
    if decision.derivation.library_theorem:
        return f"from '{decision.derivation.library_theorem}'", None
    if step is None and claim.steps:
        return "from its steps", None
    if step and step.rule in rules:
        return f"by the rule {step.rule}", step.rule
    if cited := _cited_in(claim, theorem):
        return f"by '{cited[0]}'", None
    # An induction within the algebra is the prover's own affair, and congruence is tried on every step.
    telling = {part.by.arguments[0] for part in _parts(theorem) if idea_of(part)} - {"induction"}
    if rule := min(telling or rules - {"congruence"} or rules, default=None):
        return f"by the rule {rule}", rule
    uses_definitions = any(stated(definition) in theorem.rests_on for definition in claim.definitions())
    return "from the definitions" if uses_definitions else "by logic and algebra", None


def _cited_in(claim: Claim, theorem: Theorem) -> list[str]:
    names = {assumption.name.partition(FOR_MEMBERS)[0] for assumption in theorem.rests_on}
    return [part.id for part in claim.support if name_of(part) in names and not part.is_definition]


def ideas_of(claim: Claim, step: Step, decision: Decision) -> list[str]:
    """The prover says which it took. Those of a stored proof are read off it."""
    theorem = decision.derivation.theorem
    if decision.certificate is None or theorem is None:
        return list(decision.derivation.ideas)
    ideas = set(filter(None, map(idea_of, _parts(theorem))))
    if step.rule != "induction":
        ideas.discard("induction")
    return [*_cited_in(claim, theorem), *sorted(ideas)]


def _parts(theorem: Theorem) -> set[Theorem]:
    """The theorems in its own proof. The steps and the claims that it uses have theirs."""
    seen, waiting = set[Theorem](), [theorem]
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            waiting += part.by.uses
    return seen


def rules_and_facts(theorem: Theorem) -> tuple[set[str], set[str]]:
    """The names of those in its own proof."""
    rules, facts = set[str](), set[str]()
    for part in _parts(theorem):
        if part.by.rule is kernel.apply:
            rules.add(part.by.arguments[0])
        elif part.by.rule is kernel.fact:
            facts.add(part.by.arguments[0])
        elif part.by.rule is kernel.enclose:
            facts.add(ENCLOSURES)
    return rules, facts
