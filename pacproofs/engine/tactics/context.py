"""What is known at one point of a proof."""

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
from pacproofs.engine.tactics.matching import matches, telling
from pacproofs.errors import Refused

MOST_MATCHED = 3


@dataclass(frozen=True)
class Lemma:
    """A theorem, with those of its variables that it may be needed at other values of."""

    theorem: Theorem
    variables: tuple[Var, ...] = ()

    @cached_property
    def forms(self) -> tuple[Theorem, ...]:
        """For the variables of the same names, which helps Z3, and for all values."""
        return (self.theorem, _general(self, self.variables)) if self.variables else (self.theorem,)

    def beyond(self, present: frozenset[Var]) -> list[Theorem]:
        """For all values of just those of its variables that the goal lacks."""
        absent = tuple(var for var in self.variables if var not in present)
        return [_general(self, absent)] if 0 < len(absent) < len(self.variables) else []

    def collection(self, var: Var) -> Term | None:
        held = (
            premise.parts[1]
            for premise in self.theorem.statement.premises
            if premise.op is ops.IN and premise.parts[0] == var
        )
        return next((over for over in held if var not in over.free and members(over.sort) == var.sort), None)

    def at(self, values: Mapping[Var, Term]) -> "Lemma":
        return Lemma(
            kernel.instantiate(self.theorem, values), tuple(var for var in self.variables if var not in values)
        )

    def also_at(self, var: Var, *values: Term) -> list["Lemma"]:
        """Copies for other values of a variable of the claim."""
        return (
            [self.at({var: value}) for value in values] if var in self.theorem.statement.free and not var.fixed else []
        )


@dataclass(frozen=True)
class Context:
    premises: tuple[Term, ...]
    lemmas: tuple[Lemma, ...] = ()
    facts: tuple[Assumption, ...] = ()  # the model's, of which only those that bear on a goal are used
    opened: tuple[tuple[Var, Term], ...] = ()  # the variables of the quantifiers that the proof has gone under
    hints: tuple[Term, ...] = ()  # the step's `terms`

    def supposing(self, *premises: Term) -> "Context":
        return replace(self, premises=(*self.premises, *premises))

    def knowing(self, *theorems: Theorem) -> "Context":
        return replace(self, lemmas=(*self.lemmas, *map(Lemma, theorems)))

    @property
    def formulas(self) -> list[Term]:
        return [*self.premises, *(part for lemma in self.lemmas for part in lemma.theorem.statement.formulas)]

    def under(self, quantifier: Bind) -> tuple[Var, "Context"]:
        """A fresh member of its collection."""
        var = quantifier.fresh(*self.formulas, *(var for var, _ in self.opened))
        inner = self.supposing(call(ops.IN, var, quantifier.over))
        return var, replace(inner, opened=(*self.opened, (var, quantifier.over)))

    def theorems(self, goal: Term) -> list[Theorem]:
        """All that is known, stated for all values and at each variable that was opened."""
        lemmas = [*self.lemmas, *self.relevant(goal)]
        special = self.at_opened(lemmas)
        hinted = (found for lemma in self.lemmas for found in _hinted(lemma, self.hints))
        parts = (found for formula in (goal, *self.formulas) for found in _about_subsets(formula))
        present = goal.free.union(*(premise.free for premise in self.premises))
        partly = (found for lemma in self.lemmas for found in lemma.beyond(present))
        forms = (form for lemma in lemmas for form in lemma.forms[: 1 if self.settles(lemma, present) else None])
        return [*forms, *partly, *special, *hinted, *dict.fromkeys(parts)]

    def at_opened(self, lemmas: Iterable[Lemma]) -> list[Theorem]:
        return [found for lemma in lemmas for found in _specialised(lemma, self.opened)]

    def settles(self, lemma: Lemma, present: frozenset[Var]) -> bool:
        """Whether it is plain at which values a lemma of many variables is meant. All the others would swamp Z3."""
        return len(present.intersection(lemma.variables)) > MOST_MATCHED or _lines_up(lemma, self.opened)

    def matched(self, goal: Term, by_name: bool) -> list[Theorem]:
        """The same, but only at the variables of the same names, or where it speaks of the goal's terms."""
        plain = [lemma for lemma in self.lemmas if not lemma.variables]
        stated = (goal, *self.premises, *(lemma.theorem.statement.show for lemma in plain))
        terms = () if by_name else tuple(telling([*stated, *self.hints]))
        in_hand = frozenset[Var]().union(*(formula.free for formula in (goal, *self.premises)))
        found = [form for lemma in self.lemmas if lemma.variables for form in _matched(lemma, terms, in_hand)]
        held = [premise.parts for premise in self.premises if premise.op is ops.IN and premise.parts[0] != TARGET]
        shown = (*stated, *(theorem.statement.show for theorem in found))
        if not by_name:
            found += dict.fromkeys(instance for formula in shown for instance in _at_members(formula, held))
        return replace(self, lemmas=(*plain, *map(Lemma, found))).theorems(goal)

    def relevant(self, goal: Term) -> list[Lemma]:
        """The facts of the model whose subject comes up, there or in another such fact."""
        formulas = (formula for formula in self.formulas if formula != call(ops.IN, TARGET, ops.H))
        topics, chosen = set(_topics(goal)).union(*map(_topics, formulas)), list[Assumption]()
        while more := [
            fact for fact in self.facts if fact not in chosen and not topics.isdisjoint(fact.about or topics)
        ]:
            chosen += more
            topics = topics.union(*(_topics(fact.statement.show) for fact in more))
        return [_fact(fact) for fact in self.facts if fact in chosen]


@lru_cache(maxsize=1 << 10)
def _general(lemma: Lemma, variables: tuple[Var, ...]) -> Theorem:
    general = lemma.theorem
    for var in reversed(variables):
        general = kernel.generalise(general, var, lemma.collection(var) or Every(var.sort))
    return general


def _lines_up(lemma: Lemma, opened: tuple[tuple[Var, Term], ...]) -> bool:
    """Whether its last variables are like the opened ones, and those are too many to try in each order."""
    sorts = [var.sort for var in lemma.variables[-len(opened) :]]
    return len(opened) > MOST_MATCHED and sorts == [new.sort for new, _ in opened]


@lru_cache(maxsize=1 << 10)
def _specialised(lemma: Lemma, opened: tuple[tuple[Var, Term], ...]) -> tuple[Theorem, ...]:
    if _lines_up(lemma, opened):
        return (
            lemma.at({var: new for var, (new, _) in zip(lemma.variables[::-1], opened[::-1], strict=False)}).theorem,
        )
    found = [lemma]
    for new, over in opened:
        for known in found[:8]:
            for var in (var for var in known.variables if var.sort == new.sort):
                length = {SAMPLE_SIZE: over.parts[0]} if var == THE_SAMPLE and over.op is ops.SAMPLES else {}
                with suppress(Refused):
                    found.append(known.at({var: new, **length}))
    return tuple(known.theorem for known in found[1:])


@lru_cache(maxsize=1 << 10)
def _matched(lemma: Lemma, terms: tuple[Term, ...], in_hand: frozenset[Var]) -> tuple[Theorem, ...]:
    """A variable that nothing matches keeps its value, if the goal has one of that name."""
    found = []
    for values in matches([lemma.theorem.statement.show], frozenset(lemma.variables), terms) or [{}]:
        with suppress(Refused):
            left = tuple(var for var in lemma.variables if var not in values and var not in in_hand)
            found.append(Lemma(lemma.at(values).theorem if values else lemma.theorem, left).forms[-1])
    same = [lemma.theorem] if in_hand.issuperset(lemma.variables) else []
    return tuple(dict.fromkeys([*same, *found]))


def _at_members(formula: Term, held: Sequence[Sequence[Term]], depth: int = 2) -> Iterator[Theorem]:
    """Each `all` or `any` in the formula, at the terms that are known to be in its collection."""
    for term in dict.fromkeys(walk(formula)) if depth else ():
        if isinstance(term, Bind) and term.op in (ops.ALL, ops.ANY) and not term.loose:
            for member in (member for member, over in held if over == term.over and member.sort == term.hint.sort):
                yield kernel.instance(term, member)
                yield from _at_members(term.at(member), held, depth - 1)


@lru_cache(maxsize=1 << 10)
def _hinted(lemma: Lemma, hints: tuple[Term, ...]) -> tuple[Theorem, ...]:
    """The lemma at the terms that the step names, for its variables or for the `all` that it is."""
    found, show = [lemma], lemma.theorem.statement.show
    for var in lemma.variables if hints else ():
        found += [known.at({var: hint}) for known in found[:8] for hint in hints if _suits(hint, var)]
    theorems = [form for known in found[1:] for form in known.forms]
    for part in (part for part in ops.conjuncts(show) if isinstance(part, Bind) and part.op is ops.ALL):
        for hint in (hint for hint in hints if _suits(hint, part.hint)):
            theorems.append(instance := kernel.cut(kernel.instance(part, hint), lemma.theorem))
            theorems += _hinted(Lemma(instance), hints)
    return tuple(theorems)


def _suits(hint: Term, var: Var) -> bool:
    return hint != var and fits(hint.sort, var.sort)


@lru_cache(maxsize=1 << 12)
def _about_subsets(formula: Term) -> tuple[Theorem, ...]:
    """A subset of a finite set is finite, and no larger."""
    wholes = (term.parts[0] for term in walk(formula) if term.op is ops.SUBSETS and not term.loose)
    return tuple(_subsets(whole) for whole in wholes if whole.sort.name == "set")


@lru_cache(maxsize=1 << 10)
def _subsets(whole: Term) -> Theorem:
    part = fresh(Var("part", whole.sort), whole)
    inside = call(ops.IN, part, call(ops.SUBSETS, whole))
    weaker = Sequent((inside, call(ops.FINITE, whole)), template("finite(a) and size(a) <= size(b)", part, whole))
    theorem = solving.follows(weaker, [kernel.apply("sets", part, whole)])
    assert isinstance(theorem, Theorem)
    return kernel.generalise(theorem, part, inside.args[1])


@lru_cache(maxsize=1 << 10)
def _fact(fact: Assumption) -> Lemma:
    """The target stays the target in a fact about the learner, and is any member in one about the class."""
    kept = {SAMPLE_SIZE, TARGET} if THE_SAMPLE in fact.statement.free else set()
    return Lemma(kernel.assume(fact), variables(fact.statement.formulas[::-1], kept))


def variables(formulas: Iterable[Term], kept: Iterable[Var] = ()) -> tuple[Var, ...]:
    """Those that may vary, in a fixed order."""
    found = (term for formula in formulas for term in walk(formula) if isinstance(term, Var))
    return tuple(var for var in dict.fromkeys(found) if not var.fixed and var not in kept)


@lru_cache(maxsize=1 << 14)
def _topics(formula: Term) -> frozenset[object]:
    """Its operators, and ("whole", op) for each collection of which it asks more than who is in it."""
    found: set[object] = set()
    for term in walk(formula):
        asked = 0 if term.op in (ops.ALL, ops.ANY, ops.MEAN, ops.DEFINED) else 1 if term.op is ops.IN else None
        found.add(term.op)
        found.update(("whole", part.op or part) for i, part in enumerate(term.parts) if i != asked and part.sort.parts)
    return frozenset(found)
