"""Taking the best instances in rounds, each of which starts from the terms that those before it brought up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.functions import applied
from pacproofs.core.logic.operators import SAMPLE_SIZE, THE_SAMPLE, call
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Bind, Term, Var, fresh, substitute
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.relevance import clauses, witnesses
from pacproofs.engine.tactics.relevance.clauses import Clause
from pacproofs.engine.tactics.relevance.pool import Pool, subjects, topic
from pacproofs.engine.tactics.relevance.rating import Choice, Rated, Rater, Scene
from pacproofs.engine.tactics.relevance.skolem import Skolem
from pacproofs.engine.tactics.relevance.witnesses import Occurrence
from pacproofs.errors import Refused

# The weight of a term in the pool, by where it comes from. That of the goal is 1.
OF_A_SUPPOSITION, OF_A_LEMMA, OF_A_HINT, OF_A_PREMISE = 0.9, 0.8, 0.7, 0.6
DECAY = 0.75  # from an instance's nearest subject to those that it brings up
OF_A_REPEAT = 0.85  # each instance of a clause makes the next one so much less welcome
LEAST_RATING = 0.06

TAKEN_IN_EACH_ROUND = (6, 9, 12, 16, 20)
LARGEST_INSTANCE = 1500  # in nodes
MOST_NAMED = 12  # members
NAMED = 200  # the first serial of a member that is named here


@dataclass(frozen=True, eq=False)
class Instance:
    clause: Clause
    values: dict[Var, Term]

    @cached_property
    def formulas(self) -> tuple[Term, ...]:
        """Its conclusion and its conditions."""
        stated = (self.clause.statement.show, *self.clause.conditions)
        return tuple(applied(substitute(formula, self.values)) for formula in stated)

    @cached_property
    def general_variables(self) -> frozenset[Var]:
        """Those that have been given no value."""
        return frozenset(self.clause.variables).difference(self.values)

    @cached_property
    def is_of_use(self) -> bool:
        """It is not if it is huge, or only concludes that a term equals itself."""
        with suppress(Refused):
            show = self.formulas[0]
            conclusion = show.parts[1] if show.op is ops.IMPLIES else show
            is_idle = conclusion.op is ops.EQUAL and conclusion.parts[0] == conclusion.parts[1]
            return not is_idle and sum(formula.size for formula in self.formulas) <= LARGEST_INSTANCE
        return False

    @cached_property
    def lemma(self) -> Lemma | None:
        with suppress(Refused):
            return self.clause.at(self.values)
        return None


@lru_cache(maxsize=1 << 12)
def _instance(clause: Clause, values: tuple[tuple[Var, Term], ...]) -> Instance:
    """There is one object for each, so that the kernel makes it only once."""
    return Instance(clause, dict(values))


@dataclass
class Round:
    instances: list[Instance] = field(default_factory=list)
    skolems: list[Skolem] = field(default_factory=list)  # the members that were named before it
    equations: list[Term] = field(default_factory=list)  # of sets or concepts, to be shown by those members


class Selection:
    """The instances for one goal, best first. Each round is worked out only when it is asked for."""

    def __init__(self, context: Context, goal: Term, into_every_binder: bool) -> None:
        self.context, self.goal, self.pool = context, goal, Pool(into_every_binder)
        self.welcome: dict[Clause, float] = {}  # a factor of its ratings
        self.rounds: list[Round] = []
        self.next = Round()
        self.tried: dict[Clause, set[Choice]] = defaultdict(set)
        self.taken: set[tuple[Term, ...]] = set()
        self.named: dict[Bind, Var] = {}
        commonness = Counter(each for lemma in (*context.lemmas, *context.reserve) for each in _topics(lemma))
        self.scene = Scene(self.pool, goal, frozenset(context.premises), context.hints, commonness)
        self._welcome_the_lemmas()
        self._enter_the_goal()

    def first_rounds(self, count: int) -> Round:
        """All that the first rounds bring."""
        while len(self.rounds) < count:
            current, self.next = self.next, Round()
            is_exhausted = bool(self.rounds) and not self.rounds[-1].instances
            current.instances = [] if is_exhausted else self._best(TAKEN_IN_EACH_ROUND[len(self.rounds)])
            self.rounds.append(current)
        rounds = self.rounds[:count]
        return Round(
            [instance for each in rounds for instance in each.instances],
            [skolem for each in rounds for skolem in each.skolems],
            [equation for each in rounds for equation in each.equations],
        )

    def _welcome_the_lemmas(self) -> None:
        """What was named comes first, and then the latest steps. A lemma in play that has no variable is known."""
        for lemma in self.context.lemmas:
            self.welcome |= {clause: 1.5 for clause in clauses.of_lemma(lemma) if clause.variables}
        for age, lemma in enumerate(self.context.reserve):
            self.welcome |= dict.fromkeys(clauses.of_lemma(lemma), 1 if lemma.is_definition else 0.9 + 0.8 / (age + 1))
        for premise in self.context.premises:
            self.welcome |= dict.fromkeys(clauses.of_premise(premise), 1.2)

    def _enter_the_goal(self) -> None:
        self._enter(call(ops.NOT, self.goal), 1)
        own = {var for var in self.goal.free if var.sort not in NUMERIC} - {ops.TARGET}
        for premise in self.context.premises:
            weight = OF_A_PREMISE if premise.free.isdisjoint(own) else OF_A_SUPPOSITION
            self._enter(premise, weight, clauses.of_premise(premise))
        for lemma in self.context.lemmas:
            if lemma.variables:
                self.pool.add(lemma.theorem.statement.show, OF_A_LEMMA, frozenset(lemma.variables))
            else:
                self._enter(lemma.theorem.statement.show, OF_A_LEMMA, clauses.of_lemma(lemma))
        for hint in self.context.hints:
            self.pool.add(hint, OF_A_HINT)

    def _enter(self, formula: Term, weight: float, parts: Sequence[Clause] = ()) -> None:
        """Put a known formula in the pool, and open its quantifiers. Those that its `parts` open are left to them."""
        self.pool.add(formula, weight)
        is_opened = any(part.variables for part in parts)
        for occurrence in witnesses.occurrences(formula):
            if not occurrence.wants_a_value:
                self._name_a_member(occurrence, weight)
            elif not (is_opened and occurrence.quantifier in ops.conjuncts(formula)):
                self._want_values(occurrence, weight)

    def _want_values(self, occurrence: Occurrence, weight: float) -> None:
        """Z3 itself sees what follows for a member from an equation of sets, or from a subset."""
        if occurrence.stands_for is None or occurrence.quantifier.op is ops.ANY:
            for clause in clauses.of_quantifier(occurrence.quantifier):
                self.welcome.setdefault(clause, 0.4 + weight)

    def _name_a_member(self, occurrence: Occurrence, weight: float) -> None:
        quantifier, statement = occurrence.quantifier, occurrence.stands_for
        if self.pool.into_every_binder or quantifier in self.named or len(self.named) == MOST_NAMED:
            return
        if statement is not None and witnesses.is_plainly_so(statement, self.context.premises):
            return
        like = Var(quantifier.hint.name, quantifier.hint.sort, NAMED + len(self.named))
        skolem = Skolem(quantifier, fresh(like, self.goal, *self.context.formulas, *self.named.values()))
        self.named[quantifier] = skolem.member
        self.next.skolems.append(skolem)
        if statement is not None and statement.op is ops.EQUAL:
            self.next.equations.append(statement)
        self._enter(call(ops.AND, call(ops.IN, skolem.member, quantifier.over), skolem.is_telling), weight)

    def _best(self, most: int) -> list[Instance]:
        rated: list[Rated] = []
        for clause, welcome in self.welcome.items():
            for place, each in enumerate(Rater(self.scene, clause).choices(self.tried[clause])[:most]):
                rated.append(each._replace(rating=each.rating * welcome * OF_A_REPEAT**place))
        taken: list[Instance] = []
        for rating, nearness, clause, choice in sorted(rated, key=lambda each: -each.rating):
            if rating < LEAST_RATING or len(taken) == most:
                break
            self.tried[clause].add(choice)
            instance = _instance(clause, self._values(clause, dict(choice)))
            if instance.is_of_use and instance.formulas not in self.taken:
                taken.append(instance)
                self._take(instance, DECAY * (nearness or OF_A_PREMISE))
        return taken

    def _values(self, clause: Clause, values: dict[Var, Term]) -> tuple[tuple[Var, Term], ...]:
        """The values in a fixed order. A lemma about the sample is one about its length too."""
        pairs = [(var, values[var]) for var in clause.variables if var in values]
        for premise in self.context.premises if THE_SAMPLE in values else ():
            if premise.op is ops.IN and premise.parts[0] == values[THE_SAMPLE] and premise.parts[1].op is ops.SAMPLES:
                return (*pairs, (SAMPLE_SIZE, premise.parts[1].parts[0]))
        return tuple(pairs)

    def _take(self, instance: Instance, weight: float) -> None:
        self.taken.add(instance.formulas)
        self.welcome[instance.clause] *= OF_A_REPEAT
        show, *conditions = instance.formulas
        if instance.general_variables:
            self.pool.add(show, weight, instance.general_variables)
            return
        if show != instance.clause.quantifier:
            self._enter(show, weight)
        for condition in conditions:
            if condition not in self.scene.premises:
                self._enter(call(ops.NOT, condition), weight)


@lru_cache(maxsize=1 << 10)
def _topics(lemma: Lemma) -> frozenset[object]:
    return frozenset(topic(term) for formula in lemma.theorem.statement.formulas for term in subjects(formula))


@lru_cache(maxsize=1 << 7)
def selection(context: Context, goal: Term, into_every_binder: bool = False) -> Selection:
    """With `into_every_binder`, it is also for what is inside the goal's sums and means, where Z3 does not see."""
    return Selection(context, goal, into_every_binder)
