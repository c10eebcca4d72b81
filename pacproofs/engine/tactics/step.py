"""Proving a step of a lecture's size: each link may use an idea, and any amount of bookkeeping.

The ways to prove a link are tried in the order of `WAYS`. Each has work of its own, so that a wrong hint, which
wastes one of them, costs the others nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import FACTORIAL, POWER
from pacproofs.core.logic.operators import call, conjuncts
from pacproofs.core.logic.terms import Bind, Term, Var, walk
from pacproofs.engine.ideas import IDEA_OF_A_RULE
from pacproofs.engine.tactics import drawing, shapes
from pacproofs.engine.tactics.calculation.position import Ideas, Shown
from pacproofs.engine.tactics.calculation.quantities import has_any
from pacproofs.engine.tactics.calculation.search import Calculation
from pacproofs.engine.tactics.citing import has_a_side_of
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import AFTER_CALCULATING, FULL, OF_SUMS, PLAIN, Facts, ProofEffort, Reach
from pacproofs.engine.tactics.notation.mentions import bounds_the_dimension
from pacproofs.engine.tactics.prover import Prover, unless_refused
from pacproofs.engine.tactics.variation import by_varying

VARYING = ("induction", "derivative")
LATEST_STEPS = 2  # that a step in prose is taken to use, where it says what else it needs
FOUND_BY_CALCULATION = ("union-bound", "independence", "product", "markov")


@dataclass(frozen=True)
class Hints:
    """What the author of a step says about how it is proved."""

    rule: str | None = None
    on: Var | None = None  # the variable of an induction or a derivative
    terms: tuple[Term, ...] = ()
    cited: tuple[str, ...] = ()
    # If the author seems to have listed what it needs: how many of the latest steps go without saying.
    steps_unsaid: int | None = None

    @property
    def ideas(self) -> Ideas:
        return (*self.cited, *_idea_of(self.rule))


NO_HINTS = Hints()


@dataclass(frozen=True)
class Link:
    """One comparison of a chain, or any other statement."""

    prover: Prover
    context: Context
    goal: Term
    hints: Hints
    most_ideas: int
    answers: dict[object, Theorem | None] = field(default_factory=dict)  # which its calculations share


@unless_refused
def prove_step(
    prover: Prover,
    context: Context,
    goal: Term,
    hints: Hints = NO_HINTS,
    most_ideas: int = 0,
    reach: Reach = Reach.LONG,
) -> Theorem | None:
    """Prove each link from those before it. The prover notes the ideas of the hardest."""
    if shapes.is_too_deep(goal, *context.premises):
        return None
    shown: list[Theorem] = []
    links = [goal] if bounds_the_dimension(goal) else conjuncts(goal)
    for link in links:
        known = context.knowing(*shown)
        if len(links) > 1:
            prover.notes.clear()
        theorem = prove_link(prover, known, link, hints, most_ideas, reach)
        if theorem is None:
            prover.missing = link if len(links) > 1 else prover.missing
            return None
        shown.append(theorem)
    return shown[0] if links == [goal] else prover.join(context, goal, shown)


def prove_link(
    prover: Prover,
    context: Context,
    goal: Term,
    hints: Hints = NO_HINTS,
    most_ideas: int = 0,
    reach: Reach = Reach.LONG,
) -> Theorem | None:
    """A proof with fewer ideas is preferred, as far as the order of the ways sees to that."""
    link = Link(prover, context, goal, hints, most_ideas)
    for way in WAYS:
        if way.reach not in reach or way.least_ideas > most_ideas:
            continue
        with prover.part(way.work, is_extra=True) as part:
            shown = way.prove(replace(link, prover=part))
        if shown:
            prover.ideas = max(prover.ideas, shown.ideas, key=len)
            return shown.theorems[0]
    return None


def _as_hinted(link: Link) -> Shown | None:
    """Take the author at their word, where that is quicker than a search. A calculation finds the commoner ideas."""
    hints = link.hints
    if len(hints.ideas) > min(1, link.most_ideas):
        return None
    steps_unsaid = LATEST_STEPS if hints.steps_unsaid is None and _cites_its_side(link) else hints.steps_unsaid
    if steps_unsaid is None:
        return _by_the_named_rule(link) if hints.rule not in FOUND_BY_CALCULATION else None
    latest = [lemma for lemma in link.context.reserve if not lemma.is_definition][:steps_unsaid]
    context = replace(link.context, lemmas=(*link.context.lemmas, *reversed(latest)), reserve=())
    if theorem := link.prover.solve(context, link.goal, Facts.DIRECT):
        return Shown([theorem])
    return _with_the_cited(replace(link, context=context))


def _as_listed(link: Link) -> Shown | None:
    """A step that lists all that it uses is worth more work, of which the first part has been done."""
    return _as_hinted(link) if link.hints.steps_unsaid == 0 else None


def _cites_its_side(link: Link) -> bool:
    """Whether a theorem that it cites, at the values that it gives, speaks of a whole side of the goal."""
    return any(has_a_side_of(lemma.theorem.statement.show, link.goal) for lemma in _cited_in_full(link))


def _cited_in_full(link: Link) -> list[Lemma]:
    return [lemma for lemma in link.context.citable if lemma.name in link.hints.cited and not lemma.variables]


def _by_bookkeeping_on_sums(link: Link) -> Shown | None:
    """A link that has no mean is unlikely to need an idea, and this costs less than a calculation."""
    if has_any(link.goal, ops.MEAN) or not has_any(
        link.goal, ops.SUM, ops.PRODUCT, ops.FILTER, ops.GREATEST, ops.LEAST
    ):
        return None
    theorem = link.prover.prove(link.context, link.goal, OF_SUMS)
    return Shown([theorem]) if theorem else None


def _by_calculation(link: Link) -> Shown | None:
    return _opened(link, Calculation(link.prover, min(1, link.most_ideas), link.hints.ideas, link.answers))


def _by_two_ideas(link: Link) -> Shown | None:
    return _opened(link, Calculation(link.prover, 2, link.hints.ideas, link.answers))


def _opened(link: Link, calculation: Calculation) -> Shown | None:
    """Take off the `all`s and the conditions, and calculate with each comparison that is inside."""
    prover, context, goal = link.prover, link.context, link.goal
    if goal.op in (ops.ALL, ops.IMPLIES, ops.AND) and (theorem := calculation.bookkeeping(context, goal, PLAIN)):
        return Shown([theorem])
    if isinstance(goal, Bind) and goal.op is ops.ALL:
        member, inner = context.under(goal)
        body = _opened(replace(link, context=inner, goal=goal.at(member)), calculation)
        general = body and calculation.meet(context, kernel.generalise(body.theorems[0], member, goal.over))
        return Shown([general], body.ideas) if body and general else None
    if goal.op is ops.IMPLIES:
        condition, conclusion = goal.parts
        inner = context.supposing(*conjuncts(condition))
        body = _opened(replace(link, context=inner, goal=conclusion), calculation)
        has_value = body and prover.prove_defined(context, call(ops.DEFINED, condition))
        whole = body and has_value and prover.join(context, goal, [*body.theorems, has_value])
        return Shown([whole], body.ideas) if body and whole else None
    if goal.op is ops.AND:
        theorems, ideas = list[Theorem](), Ideas()
        for part in conjuncts(goal):
            shown = _opened(replace(link, context=context.knowing(*theorems), goal=part), calculation)
            if shown is None:
                return None
            theorems += shown.theorems
            ideas = max(ideas, shown.ideas, key=len)
        whole = prover.join(context, goal, theorems)
        return Shown([whole], ideas) if whole else None
    return calculation.prove(context, goal)


def _by_bookkeeping(link: Link, effort: ProofEffort | None = None) -> Shown | None:
    theorem = link.prover.prove(link.context, link.goal, effort or _after_calculating(link.goal))
    return Shown([theorem]) if theorem else None


def _after_calculating(goal: Term) -> ProofEffort:
    is_about_chance = any(term.op is ops.MEAN and term.parts[0] != ops.X for term in walk(goal))
    return AFTER_CALCULATING if is_about_chance else FULL


def _by_the_named_rule(link: Link) -> Shown | None:
    rule = link.hints.rule
    if rule is None or len(_idea_of(rule)) > link.most_ideas:
        return None
    return _by_a_rule(link, rule, link.hints.on)


def _by_the_named_rule_and_theorem(link: Link) -> Shown | None:
    hints = link.hints
    return _with_the_cited(link) if hints.rule and hints.cited and len(hints.ideas) <= link.most_ideas else None


def _with_the_cited(link: Link) -> Shown | None:
    """Know each citation that has all of its values, and go on by the named rule, or else by bookkeeping."""
    hints, context, cited = link.hints, link.context, _cited_in_full(link)
    if hints.cited and not cited:
        return None
    calculation = Calculation(link.prover, 0, answers=link.answers)
    met = [calculation.meet(context, lemma.theorem, lemma.name, is_cited=True) or lemma.theorem for lemma in cited]
    link = replace(link, context=context.knowing(*met))
    effort = FULL if hints.steps_unsaid == 0 else _after_calculating(link.goal)
    shown = _by_a_rule(link, hints.rule, hints.on) if hints.rule else _by_bookkeeping(link, effort)
    return Shown(shown.theorems, hints.ideas) if shown else None


def _by_a_rule_that_fits(link: Link) -> Shown | None:
    for rule in _rules_that_fit(link.goal):
        if rule != link.hints.rule and (shown := _by_a_rule(link, rule, None)):
            return shown
    return None


def _rules_that_fit(goal: Term) -> Iterator[str]:
    """The ideas that are no move of a calculation, where the goal has their shape."""
    if has_any(goal, ops.QUANTILE):
        yield "quantile"
    if has_any(goal, ops.SIZE) and has_any(goal, POWER, FACTORIAL) and not has_any(goal, ops.MEAN):
        yield "counting"
    yield from VARYING


def _by_a_rule(link: Link, rule: str, on: Var | None) -> Shown | None:
    if rule in VARYING:
        theorem = by_varying(rule, link.prover, link.context, link.goal, on)
    else:
        theorems = (link.prover.prove_by(rule, known, link.goal) for known in _ever_wider(link))
        theorem = next(filter(None, theorems), None)
    return Shown([theorem], _idea_of(rule)) if theorem else None


def _ever_wider(link: Link) -> Iterator[Context]:
    """A rule's terms are guessed from the lemmas in play: those that were named, and then the nearest too."""
    nearest = drawing.with_nearest(link.context, link.goal)
    if link.context.lemmas or nearest.lemmas == link.context.lemmas:
        yield link.context
    if nearest.lemmas != link.context.lemmas:
        yield nearest


def _idea_of(rule: str | None) -> Ideas:
    return (IDEA_OF_A_RULE[rule],) if rule in IDEA_OF_A_RULE else ()


@dataclass(frozen=True)
class Way:
    prove: Callable[[Link], Shown | None]
    reach: Reach
    work: int
    least_ideas: int = 0


# A million units of work take about a quarter of a second.
WAYS: Sequence[Way] = (
    Way(_as_hinted, Reach.QUICK, 12_000_000),
    Way(_by_bookkeeping_on_sums, Reach.QUICK, 3_000_000),
    Way(_by_calculation, Reach.QUICK, 7_000_000),
    Way(_by_bookkeeping, Reach.USUAL, 10_000_000),
    Way(_by_calculation, Reach.RARE, 14_000_000),  # which goes on from where the first had spent its work
    Way(_by_the_named_rule, Reach.RARE, 8_000_000),
    Way(_as_listed, Reach.RARE, 24_000_000),
    Way(_by_a_rule_that_fits, Reach.RARE, 4_000_000, least_ideas=1),
    Way(_by_two_ideas, Reach.RARE, 3_000_000, least_ideas=2),
    Way(_by_the_named_rule_and_theorem, Reach.RARE, 8_000_000, least_ideas=1),
    Way(_as_hinted, Reach.GLANCE, 2_000_000),
    Way(_by_two_ideas, Reach.GLANCE, 1_500_000),
)
