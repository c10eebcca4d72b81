"""Working backwards from a goal, until the kernel makes it a theorem."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache, wraps
from itertools import product
from typing import ParamSpec

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import LETTERS, Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import INEQUALITIES
from pacproofs.core.logic.operators import call, conjuncts
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import CONCEPT, fits
from pacproofs.core.logic.terms import Bind, Term, walk
from pacproofs.engine import solving
from pacproofs.engine.tactics import instances, obvious, shapes
from pacproofs.engine.tactics.algebra.simplify import CLOSED_FORMS, NORMAL_FORM, by_rewriting
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FIRM, HARD, QUICK
from pacproofs.engine.tactics.instances import ENCLOSE, Instance, Reach
from pacproofs.engine.tactics.moves import moves_of
from pacproofs.engine.tactics.normal import ground_terms
from pacproofs.engine.tactics.obvious import Move
from pacproofs.engine.tactics.restate import restated
from pacproofs.engine.tactics.terms import Guess, Terms
from pacproofs.errors import Refused
from pacproofs.models.facts import EXTENSIONAL, F, G

Takes = ParamSpec("Takes")

MOST_THOROUGH = 3
MOST_NESTED = 12  # loops. Z3 takes twice as long to read each further one, and no limit stops it while it reads
WORK_OF_A_PART = 200  # of a formula, which is translated and parsed for each query
MOST_WORK = 1000 * QUICK  # for one step
COMPOUND = (ops.ALL, ops.AND, ops.IMPLIES)


@dataclass(frozen=True)
class Effort:
    limits: Sequence[int]
    reach: Reach = Reach.LOGARITHMS
    depth: int = 0  # how many binders deep to look for obvious steps
    stages: Sequence[Callable[[Terms], Iterator[Move]]] = obvious.STAGES


GLANCE = Effort([QUICK], Reach.FACTS)
PLAIN = Effort([QUICK], Reach.LAWS)
RESPELT = replace(PLAIN, depth=1, stages=[obvious.equalities])
REARRANGED = replace(PLAIN, depth=2, stages=obvious.RESPELLINGS)
BRIEF = Effort([QUICK])
FULL = Effort([QUICK, HARD], depth=3)


def attempt(tactic: Callable[Takes, Theorem | None]) -> Callable[Takes, Theorem | None]:
    """It fails where the kernel refuses a term, as when a whole number for a real one changes the sort of a set."""

    @wraps(tactic)
    def attempted(*args: Takes.args, **options: Takes.kwargs) -> Theorem | None:
        with suppress(Refused):
            return tactic(*args, **options)
        return None

    return attempted


@dataclass
class Prover:
    """It serves one goal, and notes what might explain a failure."""

    guesses: list[Mapping[str, Fraction]] = field(default_factory=list)  # values at which the goal may be false
    unshown: list[Term] = field(default_factory=list)  # side conditions of the rule
    concluded: list[Term] = field(default_factory=list)
    missing: Term | None = None  # the part of a conjunction that did not follow
    work: int = 0
    met: int = 0  # how many side conditions were shown

    @attempt
    def prove(self, context: Context, goal: Term, effort: Effort = FULL) -> Theorem | None:
        """The theorem has the goal as its conclusion, and only premises of the context."""
        if len(parts := conjuncts(goal)) > 1:
            shown: list[Theorem] = []
            for part in parts:
                if (found := self.prove(context.knowing(*shown), part, effort)) is None:
                    self.missing = part
                    return None
                shown.append(found)
            return self.join(context, goal, shown)
        if (
            effort.depth
            and (plainer := restated(goal))
            and (found := self.in_other_words(context, goal, plainer, effort))
        ):
            return found
        if isinstance(goal, Bind) and goal.op is ops.ALL:
            var, inner = context.under(goal)
            body = self.prove(inner, goal.at(var), effort)
            return body and self.meet(context, kernel.generalise(body, var, goal.over), effort)
        if goal.op is ops.IMPLIES and (effort.depth or any(part.op in COMPOUND for part in goal.parts)):
            return self.implication(context, goal, effort) or self.solve(context, goal, Effort([QUICK], effort.reach))
        if goal.op is ops.EQUAL and any(part.op in (ops.ALL, ops.ANY) for part in goal.parts):
            ways = ops.conjunction(ops.implies(*goal.parts), ops.implies(*goal.parts[::-1]))
            if found := self.solve(context, goal, PLAIN):
                return found
            if both := self.prove(context, ways, effort):
                return self.join(context, goal, [both])
        return self.by_algebra(context, goal, effort) or self.settle(context, goal, effort)

    def by_algebra(self, context: Context, goal: Term, effort: Effort) -> Theorem | None:
        """A goal about numbers seldom needs what is known of chance, and Z3 does better without."""
        if effort.reach < Reach.LOGARITHMS or any(isinstance(term, Bind) for term in walk(goal)):
            return None
        kept = tuple(lemma for lemma in context.lemmas if not shapes.has_means(lemma.theorem.statement.show))
        return self.solve(replace(context, lemmas=kept), goal, BRIEF) if kept != context.lemmas else None

    def implication(self, context: Context, goal: Term, effort: Effort) -> Theorem | None:
        """Suppose the condition, which must also have a value."""
        condition, conclusion = goal.parts
        if not (then := self.prove(context.supposing(*conjuncts(condition)), conclusion, effort)):
            return None
        has_value = self.value(context, call(ops.DEFINED, condition))
        return (
            self.join(context, goal, [then, has_value]) if has_value else self.solve(context.knowing(then), goal, BRIEF)
        )

    def in_other_words(self, context: Context, goal: Term, plainer: Term, effort: Effort) -> Theorem | None:
        if found := self.solve(context, goal, GLANCE):
            return found
        missing, found = self.missing, self.prove(context, plainer, Effort(effort.limits, Reach.LAWS, 1))
        self.missing = missing
        return found and self.join(context, goal, [found])

    def settle(self, context: Context, goal: Term, effort: Effort) -> Theorem | None:
        """By Z3 alone; then with ever more obvious steps; and last by Z3 with more work."""
        context = context.knowing(*_witnesses(ops.conjunction(goal, *context.premises), context.hints))
        quick = replace(effort, limits=effort.limits[:1])
        if found := self.solve(context, goal, quick):
            return found
        thorough = HARD in effort.limits
        for rewrites in (CLOSED_FORMS, NORMAL_FORM) if thorough and not shapes.has_means(goal) else ():
            if found := by_rewriting(context, goal, rewrites, lambda *problem: self.solve(*problem, BRIEF)):
                return found
        if thorough and (found := self.afresh(context, goal, QUICK)):
            return found
        if thorough and (
            found := self.solve(context, goal, Effort([FIRM], Reach.LAWS)) or self.afresh(context, goal, FIRM)
        ):
            return found
        terms, known = Terms(goal, context), context
        inner = replace(PLAIN, depth=effort.depth - 1)
        for stage in effort.stages if effort.depth and shapes.has_folds(goal) else ():
            if self.work > MOST_WORK // 2:  # leave some for the last tries
                break
            # Only equal spellings are followed further in. The rest must be plain from what is known, in any spelling.
            deeper = inner if stage is obvious.equalities else RESPELT if effort.depth > 1 else PLAIN
            facts = [self.aside(known, rule, guess, deeper) for rule, guess in stage(terms)]
            facts += _extensionality(context, goal) if stage is obvious.equalities else []
            known = known.knowing(*filter(None, facts)) if any(facts) else known
            if any(facts) and (found := self.solve(known, goal, PLAIN)):
                return found
            if stage is obvious.rearrangements and any(facts):
                terms = Terms(goal, known)
        found = self.solve(known, goal, replace(effort, limits=effort.limits[known is context :]))
        return found or (self.afresh(context, goal, HARD) or self.by_factorials(context, goal) if thorough else None)

    def by_factorials(self, context: Context, goal: Term) -> Theorem | None:
        """Two or three binomials may be compared by writing them out."""
        if shapes.has_folds(goal) or not (laws := instances.written_out(goal)):
            return None
        return self.join(context, goal, filter(None, map(_instance, laws)))

    def aside(self, context: Context, rule: str, guess: Guess, effort: Effort) -> Theorem | None:
        """A rule that no one asked for, so its failure explains nothing."""
        notes, missing = (len(self.guesses), len(self.unshown)), self.missing
        found = self.apply(context, rule, guess, effort)
        del self.guesses[notes[0] :], self.unshown[notes[1] :]
        self.missing = missing
        return found

    def join(self, context: Context, goal: Term, theorems: Iterable[Theorem]) -> Theorem | None:
        found = solving.follows(Sequent(context.premises, goal), theorems, HARD)
        return found if isinstance(found, Theorem) else None

    def meet(self, context: Context, theorem: Theorem, effort: Effort) -> Theorem | None:
        """Prove those premises of the theorem that the context lacks."""
        for premise in theorem.statement.premises:
            if premise not in context.premises:
                found = (
                    self.value(context, premise) if premise.op is ops.DEFINED else self.prove(context, premise, effort)
                )
                if found is None:
                    self.unshown.append(premise)
                    return None
                theorem, self.met = kernel.cut(theorem, found), self.met + 1
        return theorem

    def value(self, context: Context, goal: Term) -> Theorem | None:
        """That a term has a value. The premises are mostly enough, and Z3 does better without the rest."""
        bare = Context(
            tuple(premise for premise in context.premises if not shapes.is_doubt(premise)), (), context.facts
        )
        return self.solve(bare, goal, GLANCE) or self.solve(context, goal, PLAIN)

    def solve(self, context: Context, goal: Term, effort: Effort) -> Theorem | None:
        return self.ask(context, context.theorems(goal), goal, effort)

    def afresh(self, context: Context, goal: Term, limit: int) -> Theorem | None:
        """Z3 can get lost among quantifiers. So give it the lemmas at fewer values, and names for nested formulas."""
        formulas = (goal, *context.formulas)
        if not any(lemma.variables for lemma in context.lemmas) and not any(map(shapes.quantifiers, formulas)):
            return None
        choices = dict.fromkeys(tuple(context.matched(goal, by_name)) for by_name in (True, False))
        for known, naming in product(
            choices, (False, True) if max(map(shapes.quantifiers, formulas)) > 1 else (False,)
        ):
            if found := self.ask(context, known, goal, Effort([limit], Reach.LAWS), naming):
                return found
        return None

    def ask(
        self, context: Context, known: Sequence[Theorem], goal: Term, effort: Effort, naming: bool = False
    ) -> Theorem | None:
        """By Z3, with ever more facts about the functions of numbers."""
        sequent = Sequent(context.premises, goal)
        formulas = [*sequent.formulas, *context.hints]
        formulas += [formula for theorem in known for formula in theorem.statement.formulas]
        if max(map(shapes.loops, (goal, *context.formulas))) > MOST_NESTED:
            return None
        reach = effort.reach if shapes.may_need_logarithms(goal) else min(effort.reach, Reach.LAWS)
        open_tiers: Iterable[list[Instance]] = instances.tiers(formulas, reach)
        for limit in effort.limits:
            unsettled = []
            for tier in open_tiers:
                if self.work > MOST_WORK:
                    return None
                self.work += limit + WORK_OF_A_PART * sum(map(shapes.length, formulas))
                found = solving.follows(
                    sequent, [*known, *filter(None, map(_instance, dict.fromkeys(tier)))], limit, naming
                )
                if isinstance(found, Theorem):
                    return found
                self.guesses += [found.guess] if found.guess else []
                unsettled += [] if found.hopeless else [tier]
            open_tiers = unsettled
        return None

    def apply(self, context: Context, rule: str, guess: Guess, effort: Effort) -> Theorem | None:
        try:
            theorem = kernel.apply(rule, *guess)
        except Refused:
            return None
        return self.meet(context, theorem, effort)

    def chain(self, rule: str, context: Context, goal: Term) -> Theorem | None:
        """Each link as a step of its own, by the rule or as an obvious one."""
        shown: list[Theorem] = []
        for link in conjuncts(goal):
            known, self.work = context.knowing(*shown), 0
            found = (
                self.prove(known, link, PLAIN if shapes.has_folds(link) else BRIEF)
                or self.prove_by(rule, known, link)
                or self.prove(known, link)
            )
            if found is None:
                self.missing = link
                return None
            shown.append(found)
        return self.join(context, goal, shown)

    @attempt
    def prove_by(self, rule: str, context: Context, goal: Term) -> Theorem | None:
        """Apply the rule wherever it will go, until the goal follows."""
        if isinstance(goal, Bind) and goal.op is ops.ALL:
            var, inner = context.under(goal)
            body = self.prove_by(rule, inner, goal.at(var))
            return body and self.meet(context, kernel.generalise(body, var, goal.over), FULL)
        if len(parts := conjuncts(goal)) > 1 and all(part.op in (*INEQUALITIES, ops.EQUAL) for part in parts):
            return self.chain(rule, context, goal)
        # A conclusion is needed only where the goal might fail, so a side condition may suppose that it does.
        doubt, known, first = call(ops.NOT, call(ops.HOLDS, goal)), context, list[Term]()
        moves = moves_of(rule, Terms(goal, context))
        for effort in (GLANCE, FULL):
            waiting, before = dict[Move, int](), known
            for move in moves:
                self.unshown, self.met = [], 0
                if found := self.apply(known.supposing(doubt), *move, effort):
                    self.concluded.append(found.statement.show)
                    known = known.knowing(found)
                    if theorem := self.prove(known, goal, PLAIN):
                        return theorem
                elif self.unshown:
                    waiting[move] = self.met
                    first = first or self.unshown[:1]
            # Obvious steps may finish what the rule began, but they do not stand in for it.
            if known is not before and (theorem := self.prove(known, goal, FULL)):
                return theorem
            moves = [*waiting][:MOST_THOROUGH]
            moves.sort(key=lambda move: -waiting[move])
        theorem = self.prove(known, goal, BRIEF)
        self.unshown = first
        return theorem


def _witnesses(formula: Term, hints: Sequence[Term], depth: int = 2) -> Iterator[Theorem]:
    """Each `any` or `all` in the formula, at the terms that the step names."""
    for term in dict.fromkeys(ground_terms(formula)) if hints and depth else ():
        if isinstance(term, Bind) and term.op in (ops.ANY, ops.ALL):
            for hint in (hint for hint in hints if fits(hint.sort, term.hint.sort)):
                yield kernel.instance(term, hint)
                if term.body.op is term.op:
                    yield from _witnesses(term.at(hint), hints, depth - 1)
        elif term.op is ops.IN and isinstance(image := term.parts[1], Bind) and image.op is ops.IMAGE:
            var = image.fresh(term)
            yield from _witnesses(ops.exists(var, image.over, ops.equal(term.parts[0], image.at(var))), hints, 1)


@lru_cache(maxsize=1 << 14)
def _instance(instance: Instance) -> Theorem | None:
    name, terms = instance
    with suppress(Refused):
        if name == ENCLOSE:
            return kernel.enclose(*terms)
        return kernel.instantiate(kernel.fact(name), dict(zip(LETTERS, terms, strict=False)))
    return None


def _extensionality(context: Context, goal: Term) -> Iterator[Theorem]:
    for term in ground_terms(goal) if EXTENSIONAL in context.facts else ():
        if term.op is ops.EQUAL and term.parts[0].sort == CONCEPT:
            yield kernel.instantiate(kernel.assume(EXTENSIONAL), dict(zip((F, G), term.parts, strict=True)))
