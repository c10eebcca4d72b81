"""What is known at one point of a proof, and the values at which Z3 is given it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import SAMPLE_SIZE, TARGET, THE_SAMPLE, call
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import fits, members
from pacproofs.core.logic.terms import Bind, Every, Term, Var, fresh, walk
from pacproofs.engine import solving
from pacproofs.engine.tactics.folds.counts import about_counts
from pacproofs.engine.tactics.matching import key_terms, matches
from pacproofs.engine.tactics.normal import ground_terms
from pacproofs.errors import Refused

FEW_VARIABLES = 3  # so many can be tried in every order
MOST_INSTANCES_EXTENDED = 8  # of a lemma, to a value for one more of its variables
MOST_QUANTIFIERS_OPENED = 2  # one inside another

Opened = tuple[tuple[Var, Term], ...]  # variables, each with its collection


@dataclass(frozen=True)
class Lemma:
    """A theorem, with those of its variables that it may be needed at other values of."""

    theorem: Theorem
    variables: tuple[Var, ...] = ()
    name: str = ""  # what a message calls it, if it is an earlier step, a definition or a cited theorem
    is_definition: bool = False

    @cached_property
    def general(self) -> Theorem:
        """The theorem for all values of its variables."""
        return _generalised(self, self.variables)

    @property
    def forms(self) -> tuple[Theorem, ...]:
        """The theorem at the variables of the same names, which helps Z3, and for all values."""
        return (self.theorem, self.general) if self.variables else (self.theorem,)

    def partly_general(self, present: frozenset[Var]) -> list[Theorem]:
        """The theorem for all values of just those of its variables that are not present, if some are."""
        absent = tuple(var for var in self.variables if var not in present)
        return [_generalised(self, absent)] if 0 < len(absent) < len(self.variables) else []

    def collection(self, var: Var) -> Term | None:
        """The collection that a premise puts the variable in."""
        for premise in self.theorem.statement.premises:
            if premise.op is ops.IN and premise.parts[0] == var:
                over = premise.parts[1]
                if var not in over.free and members(over.sort) == var.sort:
                    return over
        return None

    def at(self, values: Mapping[Var, Term]) -> "Lemma":
        remaining = tuple(var for var in self.variables if var not in values)
        return replace(self, theorem=kernel.instantiate(self.theorem, values), variables=remaining)

    def depends_on(self, var: Var) -> bool:
        """Whether it says something else at another value of this variable of the claim."""
        return var in self.theorem.statement.free and not var.fixed


@dataclass(frozen=True)
class Context:
    premises: tuple[Term, ...]
    lemmas: tuple[Lemma, ...] = ()
    facts: tuple[Assumption, ...] = ()  # the model's, of which only those that bear on a goal are used
    opened: Opened = ()  # the variables of the quantifiers that the proof has gone under
    hints: tuple[Term, ...] = ()  # the step's `terms`
    # The earlier steps, the latest first, and the definitions. Z3 is given none of them until it is drawn on.
    reserve: tuple[Lemma, ...] = ()
    citable: tuple[Lemma, ...] = ()  # the theorems that may be cited. To use one is an idea

    def supposing(self, *premises: Term) -> "Context":
        return replace(self, premises=(*self.premises, *premises))

    def knowing(self, *theorems: Theorem) -> "Context":
        return replace(self, lemmas=(*self.lemmas, *map(Lemma, theorems)))

    @cached_property
    def with_every_step(self) -> "Context":
        """The earlier steps in play, for a tactic that picks out the few which it needs."""
        steps = [lemma for lemma in self.reserve if not lemma.is_definition]
        definitions = tuple(lemma for lemma in self.reserve if lemma.is_definition)
        return replace(self, lemmas=(*self.lemmas, *steps), reserve=definitions) if steps else self

    @property
    def formulas(self) -> list[Term]:
        return [*self.premises, *(part for lemma in self.lemmas for part in lemma.theorem.statement.formulas)]

    def under(self, quantifier: Bind) -> tuple[Var, "Context"]:
        """Return a fresh member of the quantifier's collection, and a context that knows it to be one."""
        member = quantifier.fresh(*self.formulas, *(var for var, _ in self.opened))
        inner = self.supposing(call(ops.IN, member, quantifier.over))
        return member, replace(inner, opened=(*self.opened, (member, quantifier.over)))

    def with_witnesses(self, goal: Term) -> "Context":
        """Know also each `any` and `all` of the goal and the premises, at the terms that the step names."""
        named = _witnesses(
            ops.conjunction(goal, *self.premises), self.hints, MOST_QUANTIFIERS_OPENED if self.hints else 0
        )
        theorems = dict.fromkeys([*named, *self._witnesses_in_hand(goal, MOST_QUANTIFIERS_OPENED)])
        return self.knowing(*theorems) if theorems else self

    def _witnesses_in_hand(self, goal: Term, depth: int) -> Iterator[Theorem]:
        """An `any` that is to be shown, at each member that has been fixed, or that its collection lists."""
        if depth == 0 or not isinstance(goal, Bind) or goal.op is not ops.ANY:
            return
        fixed = [
            premise.parts[0] for premise in self.premises if premise.op is ops.IN and premise.parts[1] == goal.over
        ]
        fixed += self.hints
        members = goal.over.parts if goal.over.op is ops.SET else [member for member in fixed if member != TARGET]
        for member in [member for member in members if fits(member.sort, goal.hint.sort)][:FEW_VARIABLES]:
            yield kernel.instance(goal, member)
            yield from self._witnesses_in_hand(goal.at(member), depth - 1)

    def theorems(self, goal: Term) -> list[Theorem]:
        """Return all that is known, stated for all values and at each variable that was opened."""
        lemmas = [*self.lemmas, *self._relevant_facts(goal)]
        present = self._variables_present(goal)
        theorems: list[Theorem] = []
        for lemma in lemmas:
            theorems += [lemma.theorem] if self._values_are_plain(lemma, present) else lemma.forms
        for lemma in self.lemmas:
            theorems += lemma.partly_general(present)
        theorems += self.at_opened(lemmas)
        for lemma in self.lemmas:
            theorems += _at_hints(lemma, self.hints)
        theorems += dict.fromkeys(theorem for formula in (goal, *self.formulas) for theorem in _about_subsets(formula))
        theorems += dict.fromkeys(theorem for formula in (goal, *self.formulas) for theorem in about_counts(formula))
        return theorems

    def matched(self, goal: Term, by_name: bool) -> list[Theorem]:
        """Return all that is known, with each lemma only at the variables of the same names.

        Unless `by_name`, each is also given wherever it speaks of the terms of the goal.
        """
        specific = [lemma for lemma in self.lemmas if not lemma.variables]
        stated = (goal, *self.premises, *(lemma.theorem.statement.show for lemma in specific))
        terms = () if by_name else tuple(key_terms([*stated, *self.hints]))
        present = self._variables_present(goal)
        instances = [theorem for lemma in self.lemmas if lemma.variables for theorem in _matched(lemma, terms, present)]
        if not by_name:
            memberships = [premise for premise in self.premises if premise.op is ops.IN and premise.parts[0] != TARGET]
            formulas = (*stated, *(theorem.statement.show for theorem in instances))
            instances += dict.fromkeys(
                theorem
                for formula in formulas
                for theorem in _at_members(formula, memberships, MOST_QUANTIFIERS_OPENED)
            )
        return replace(self, lemmas=(*specific, *map(Lemma, instances))).theorems(goal)

    def at_opened(self, lemmas: Iterable[Lemma]) -> list[Theorem]:
        return [theorem for lemma in lemmas for theorem in _at_opened(lemma, self.opened)]

    def _variables_present(self, goal: Term) -> frozenset[Var]:
        return goal.free.union(*(premise.free for premise in self.premises))

    def _values_are_plain(self, lemma: Lemma, present: frozenset[Var]) -> bool:
        """Whether it is plain at which values a lemma of many variables is meant. All the others would swamp Z3."""
        return len(present.intersection(lemma.variables)) > FEW_VARIABLES or _lines_up(lemma, self.opened)

    def _relevant_facts(self, goal: Term) -> list[Lemma]:
        """The facts of the model whose subject comes up, here or in another such fact."""
        formulas = (formula for formula in self.formulas if formula != call(ops.IN, TARGET, ops.H))
        topics = _topics(goal).union(*map(_topics, formulas))
        relevant: list[Assumption] = []
        while True:
            more = [fact for fact in self.facts if fact not in relevant and _is_about(fact, topics)]
            if not more:
                return [_as_lemma(fact) for fact in self.facts if fact in relevant]
            relevant += more
            topics = topics.union(*(_topics(fact.statement.show) for fact in more))


@lru_cache(maxsize=1 << 10)
def _generalised(lemma: Lemma, variables: tuple[Var, ...]) -> Theorem:
    general = lemma.theorem
    for var in reversed(variables):
        general = kernel.generalise(general, var, lemma.collection(var) or Every(var.sort))
    return general


def _lines_up(lemma: Lemma, opened: Opened) -> bool:
    """Whether its last variables are like the opened ones, and those are too many to try in each order."""
    last_sorts = [var.sort for var in lemma.variables[-len(opened) :]]
    return len(opened) > FEW_VARIABLES and last_sorts == [member.sort for member, _ in opened]


@lru_cache(maxsize=1 << 10)
def _at_opened(lemma: Lemma, opened: Opened) -> tuple[Theorem, ...]:
    """The lemma with opened variables put for its own, in each way that their sorts allow."""
    if _lines_up(lemma, opened):
        values = {var: member for var, (member, _) in zip(reversed(lemma.variables), reversed(opened), strict=False)}
        return (lemma.at(values).theorem,)
    instances = [lemma]
    for member, over in opened:
        for instance in instances[:MOST_INSTANCES_EXTENDED]:
            for var in (var for var in instance.variables if var.sort == member.sort):
                length = {SAMPLE_SIZE: over.parts[0]} if var == THE_SAMPLE and over.op is ops.SAMPLES else {}
                with suppress(Refused):
                    instances.append(instance.at({var: member, **length}))
    return tuple(instance.theorem for instance in instances[1:])


@lru_cache(maxsize=1 << 10)
def _matched(lemma: Lemma, terms: tuple[Term, ...], present: frozenset[Var]) -> tuple[Theorem, ...]:
    """The lemma where it speaks of the terms. A variable that nothing matches keeps its value, if it is present."""
    theorems = [lemma.theorem] if present.issuperset(lemma.variables) else []
    for values in matches([lemma.theorem.statement.show], frozenset(lemma.variables), terms) or [{}]:
        with suppress(Refused):
            instance = lemma.at(values).theorem if values else lemma.theorem
            unmatched = tuple(var for var in lemma.variables if var not in values and var not in present)
            theorems.append(Lemma(instance, unmatched).general)
    return tuple(dict.fromkeys(theorems))


def _at_members(formula: Term, memberships: Sequence[Term], depth: int) -> Iterator[Theorem]:
    """Each `all` or `any` in the formula, at the terms that are known to be in its collection."""
    if depth == 0:
        return
    for term in dict.fromkeys(walk(formula)):
        if isinstance(term, Bind) and term.op in (ops.ALL, ops.ANY) and not term.loose:
            for member, over in (membership.parts for membership in memberships):
                if over == term.over and member.sort == term.hint.sort:
                    yield kernel.instance(term, member)
                    yield from _at_members(term.at(member), memberships, depth - 1)


def _witnesses(formula: Term, hints: Sequence[Term], depth: int) -> Iterator[Theorem]:
    """Each `any` or `all` in the formula, at the hints. To be in an image is to be some member's value."""
    if depth == 0:
        return
    for term in ground_terms(formula):
        if isinstance(term, Bind) and term.op in (ops.ANY, ops.ALL):
            for hint in (hint for hint in hints if fits(hint.sort, term.hint.sort)):
                yield kernel.instance(term, hint)
                if term.body.op is term.op:
                    yield from _witnesses(term.at(hint), hints, depth - 1)
        elif term.op is ops.IN:
            value, image = term.parts
            if isinstance(image, Bind) and image.op is ops.IMAGE:
                member = image.fresh(term)
                yield from _witnesses(ops.exists(member, image.over, ops.equal(value, image.at(member))), hints, 1)


@lru_cache(maxsize=1 << 10)
def _at_hints(lemma: Lemma, hints: tuple[Term, ...]) -> tuple[Theorem, ...]:
    """The lemma at the terms that the step names, for its variables or for the `all` that it is."""

    def suiting(var: Var) -> list[Term]:
        return [hint for hint in hints if hint != var and fits(hint.sort, var.sort)]

    instances = [lemma]
    for var in lemma.variables:
        extended = instances[:MOST_INSTANCES_EXTENDED]
        instances += [instance.at({var: hint}) for instance in extended for hint in suiting(var)]
    theorems = [form for instance in instances[1:] for form in instance.forms]
    for part in ops.conjuncts(lemma.theorem.statement.show):
        if isinstance(part, Bind) and part.op is ops.ALL:
            for hint in suiting(part.hint):
                at_hint = kernel.cut(kernel.instance(part, hint), lemma.theorem)
                theorems += [at_hint, *_at_hints(Lemma(at_hint), hints)]
    return tuple(theorems)


@lru_cache(maxsize=1 << 12)
def _about_subsets(formula: Term) -> tuple[Theorem, ...]:
    wholes = (term.parts[0] for term in walk(formula) if term.op is ops.SUBSETS and not term.loose)
    return tuple(_subsets_are_no_larger(whole) for whole in wholes if whole.sort.name == "set")


@lru_cache(maxsize=1 << 10)
def _subsets_are_no_larger(whole: Term) -> Theorem:
    """Every subset of a finite set is finite, and no larger."""
    part, subsets = fresh(Var("part", whole.sort), whole), call(ops.SUBSETS, whole)
    premises = (call(ops.IN, part, subsets), call(ops.FINITE, whole))
    statement = Sequent(premises, template("finite(a) and size(a) <= size(b)", part, whole))
    theorem = solving.follows(statement, [kernel.apply("sets", part, whole)])
    assert isinstance(theorem, Theorem)
    return kernel.generalise(theorem, part, subsets)


@lru_cache(maxsize=1 << 10)
def _as_lemma(fact: Assumption) -> Lemma:
    """The target stays the target in a fact about the learner, and is any member in one about the class."""
    kept = {SAMPLE_SIZE, TARGET} if THE_SAMPLE in fact.statement.free else set()
    terms = (term for formula in reversed(fact.statement.formulas) for term in walk(formula))
    variables = dict.fromkeys(term for term in terms if isinstance(term, Var))
    return Lemma(kernel.assume(fact), tuple(var for var in variables if not var.fixed and var not in kept))


def _is_about(fact: Assumption, topics: frozenset[object]) -> bool:
    """A fact that names no topic bears on every goal."""
    return not fact.about or not topics.isdisjoint(fact.about)


# For each of these operators, the place of a collection of which it only asks who is in it.
ONLY_FOR_MEMBERS: dict[object, int] = {ops.ALL: 0, ops.ANY: 0, ops.MEAN: 0, ops.DEFINED: 0, ops.IN: 1}


@lru_cache(maxsize=1 << 14)
def _topics(formula: Term) -> frozenset[object]:
    """Its operators, and ("whole", op) for each collection of which it asks more than who is in it."""
    topics: set[object] = set()
    for term in walk(formula):
        topics.add(term.op)
        for place, part in enumerate(term.parts):
            if part.sort.parts and place != ONLY_FOR_MEMBERS.get(term.op):
                topics.add(("whole", part.op or part))
    return frozenset(topics)
