"""Setting a goal about numbers apart from its context. A term of the model becomes an unknown number.

What is left is small, has no quantifier and can be evaluated. It is also the same wherever the goal comes up.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import (
    ABS,
    ADD,
    DIVIDE,
    EXP,
    INEQUALITIES,
    INTEGER,
    LN,
    MULTIPLY,
    NEGATE,
    POWER,
    SUBTRACT,
    is_arithmetic,
)
from pacproofs.core.logic.operators import ZERO, at_most, conjuncts
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import BOOL, INT, NUMERIC
from pacproofs.core.logic.terms import Bind, Call, Num, Term, Var, walk
from pacproofs.engine import solving
from pacproofs.engine.tactics.algebra.points import can_evaluate
from pacproofs.engine.tactics.algebra.polynomials import TooManyMonomials, expanded
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.matching import match_term, matches
from pacproofs.errors import Refused

MOST_FACTS = 24
MOST_CONDITIONS = 8  # of lemmas, that Z3 is asked about
ROUNDS = 2  # of matching the lemmas with the terms of the goal, and then with those that this brings up
LINEAR = (*INEQUALITIES, ADD, SUBTRACT, NEGATE, ABS, INTEGER)
UNKNOWN = "unknown number"  # no variable of an author's has such a name


@dataclass(frozen=True)
class Isolated:
    """A statement about numbers alone, from which the goal follows."""

    statement: Sequent
    values: Mapping[Var, Term]  # what each unknown stands for
    sources: tuple[Theorem, ...]  # from which its premises follow in the context

    @property
    def without_conditional_facts(self) -> Sequent:
        premises = tuple(premise for premise in self.statement.premises if premise.op is not ops.IMPLIES)
        return Sequent(premises, self.statement.show)

    def carried_back(self, theorem: Theorem) -> list[Theorem]:
        """Given a theorem of the statement, return some from which the goal follows by logic."""
        values = {var: term for var, term in self.values.items() if var in theorem.statement.free}
        return [kernel.instantiate(theorem, values) if values else theorem, *self.sources]


@dataclass(frozen=True)
class _Fact:
    formula: Term
    source: Theorem | None = None  # None for a premise
    conditions: tuple[Term, ...] = ()  # that the context has still to show


@lru_cache(maxsize=1 << 14)
def is_about_numbers(formula: Term) -> bool:
    """Whether it is made of comparisons of numbers, whatever those numbers are."""
    if formula.sort != BOOL or not can_evaluate(formula.op):
        return False
    return all(part.sort in NUMERIC or is_about_numbers(part) for part in formula.parts)


@lru_cache(maxsize=1 << 14)
def is_nonlinear(formula: Term) -> bool:
    """Whether it has a function of numbers, or a product of unknowns, outside all its loops but the quantifiers."""
    if isinstance(formula, Bind):
        return formula.op in (ops.ALL, ops.ANY) and is_nonlinear(formula.body)
    if formula.op in (MULTIPLY, DIVIDE):
        factors = formula.parts if formula.op is MULTIPLY else formula.parts[1:]
        if all(rational(factor) is None for factor in factors):
            return True
    elif is_arithmetic(formula.op) and formula.op not in LINEAR:
        return True
    return any(map(is_nonlinear, formula.parts))


def _is_arithmetic(term: Term) -> bool:
    return can_evaluate(term.op) and all(part.sort in NUMERIC or is_about_numbers(part) for part in term.parts)


@lru_cache(maxsize=1 << 14)
def leaves(term: Term) -> tuple[Term, ...]:
    """Its variables, and the terms that arithmetic cannot see into. Each is given in its plainest spelling."""
    if isinstance(term, Num):
        return ()
    if not _is_arithmetic(term):
        return (_plainly_spelt(term),)
    return tuple(dict.fromkeys(leaf for part in term.parts for leaf in leaves(part)))


@lru_cache(maxsize=1 << 12)
def _plainly_spelt(term: Term) -> Term:
    """So that f(n - 1 + 1) is f(n)."""
    with suppress(Refused, TooManyMonomials):
        if term.sort == INT and not term.loose and _is_arithmetic(term):
            plain = expanded(term).as_term()
            return plain if plain.size == 1 else term
        if isinstance(term, Call):
            return Call(term.op, tuple(map(_plainly_spelt, term.args)))
        if isinstance(term, Bind):
            return Bind(term.op, _plainly_spelt(term.over), _plainly_spelt(term.body), term.args, term.hint)
    return term


@lru_cache(maxsize=1 << 8)
def isolated(context: Context, goal: Term) -> Isolated:
    """The goal, which is about numbers, with what the context knows of those numbers."""
    gatherer = _Gatherer(context, goal)
    facts = gatherer.facts()
    formulas = list(dict.fromkeys(fact.formula for fact in facts))
    terms = [leaf for leaf in _leaves_of([goal, *formulas]) if not isinstance(leaf, Var) or leaf.fixed]
    unknowns = {term: Var(UNKNOWN, term.sort, serial) for serial, term in enumerate(terms)}
    formulas += [formula for term in terms for formula in _range_of(term)]
    premises = tuple(_with_unknowns(formula, unknowns) for formula in formulas)
    sources = dict.fromkeys(fact.source for fact in facts if fact.source)
    statement = Sequent(premises, _with_unknowns(goal, unknowns))
    return Isolated(statement, {var: term for term, var in unknowns.items()}, (*sources, *gatherer.conditions_shown))


def _leaves_of(formulas: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(leaf for formula in formulas for leaf in leaves(formula)))


def _with_unknowns(term: Term, unknowns: Mapping[Term, Var]) -> Term:
    if isinstance(term, Call) and _is_arithmetic(term):
        return Call(term.op, tuple(_with_unknowns(arg, unknowns) for arg in term.args))
    return unknowns.get(_plainly_spelt(term), term)


def _range_of(term: Term) -> list[Term]:
    """What Z3 knows of such a term by its form."""
    if ops.is_chance(term) or ops.is_indicator(term):
        return [at_most(ZERO, term), at_most(term, ops.ONE)]
    return [at_most(ZERO, term)] if term.op is ops.SIZE else []


@dataclass
class _Gatherer:
    context: Context
    goal: Term
    conditions_shown: list[Theorem] = field(default_factory=list)
    _answers: dict[Term, bool] = field(default_factory=dict)

    def facts(self) -> list[_Fact]:
        """Those that bear on the goal, and whose conditions hold."""
        theorems = self.context.theorems(self.goal)
        stated = [fact for premise in self.context.premises for fact in _facts_in(premise)]
        stated += [fact for theorem in theorems for fact in self._facts_of(theorem)]
        known = dict.fromkeys(stated)
        for _ in range(ROUNDS):
            near = _connected(self.goal, [fact for fact in known if is_about_numbers(fact.formula)])
            terms = _leaves_of([self.goal, *(fact.formula for fact in near)])
            terms = [term for term in terms if term.parts]
            known |= dict.fromkeys(self._instances([*known], terms))
        near = _connected(self.goal, [fact for fact in known if is_about_numbers(fact.formula)])
        met = (self._with_conditions_met(fact) for fact in near[:MOST_FACTS])
        return _connected(self.goal, [fact for fact in met if fact])

    def _facts_of(self, theorem: Theorem) -> Iterator[_Fact]:
        premises = theorem.statement.premises
        conditions = tuple(part for part in premises if part not in self.context.premises)
        return _facts_in(theorem.statement.show, theorem, conditions)

    def _instances(self, facts: Sequence[_Fact], terms: Sequence[Term]) -> Iterator[_Fact]:
        """Each lemma, and each `all` that is known, wherever it speaks of the terms."""
        general = [lemma for lemma in self.context.lemmas if lemma.variables]
        for fact in facts:
            is_of_a_lemma = fact.source and fact.source.by.rule is kernel.generalise
            if isinstance(fact.formula, Bind) and fact.formula.op is ops.ALL and not is_of_a_lemma:
                member = fact.formula.fresh(*terms)
                at_member = kernel.instance(fact.formula, member)
                if fact.source and fact.source.statement.show == fact.formula:
                    at_member = kernel.cut(at_member, fact.source)
                general.append(Lemma(at_member, (member,)))
        for lemma in general:
            show, variables = lemma.theorem.statement.show, frozenset(lemma.variables)
            for values in matches([show], variables, terms) or _by_functions(show, variables, self.goal):
                with suppress(Refused):
                    yield from self._facts_of(lemma.at(values).theorem)

    def _with_conditions_met(self, fact: _Fact) -> _Fact | None:
        """A condition about numbers that is not plain is kept, as the condition of an implication."""
        is_known = [part for premise in self.context.premises for part in conjuncts(premise)].__contains__
        unmet = [
            condition
            for whole in fact.conditions
            for condition in conjuncts(whole)
            if condition.op is not ops.DEFINED and not is_known(condition) and not self._is_shown(condition)
        ]
        if not all(map(is_about_numbers, unmet)):
            return None
        return _Fact(ops.implies(ops.conjunction(*unmet), fact.formula), fact.source)

    def _is_shown(self, condition: Term) -> bool:
        if condition not in self._answers and len(self._answers) < MOST_CONDITIONS:
            known = self.context.theorems(condition)
            result = solving.follows_by_matching(Sequent(self.context.premises, condition), known)
            self._answers[condition] = isinstance(result, Theorem)
            if isinstance(result, Theorem):
                self.conditions_shown.append(result)
        return self._answers.get(condition, False)


def _by_functions(formula: Term, variables: frozenset[Var], goal: Term) -> list[Mapping[Var, Term]]:
    """The values at which a lemma about numbers alone has a function just as the goal has it."""
    if not all(isinstance(leaf, Var) for leaf in leaves(formula)):
        return []
    patterns = [term for term in walk(formula) if variables & formula.free <= term.free and term.op in (EXP, LN, POWER)]
    found = (match_term(pattern, term, variables, {}) for pattern in patterns for term in walk(goal))
    return [values for values in found if values]


def _facts_in(formula: Term, source: Theorem | None = None, conditions: tuple[Term, ...] = ()) -> Iterator[_Fact]:
    """Take a formula apart into what it says, each part with the conditions under which it does."""
    for part in conjuncts(formula):
        if part.op is ops.HOLDS:
            yield from _facts_in(part.parts[0], source, conditions)
        elif part.op is ops.IMPLIES:
            condition, conclusion = part.parts
            plain = condition.parts[0] if condition.op is ops.HOLDS else condition
            yield from _facts_in(conclusion, source, (*conditions, plain))
        elif part.op is ops.IN and part.parts[1].op is ops.RANGE:
            yield from _facts_in(template("a <= c < b", *part.parts[1].parts, part.parts[0]), source, conditions)
        elif (
            part.op is ops.IN
            and part.parts[1].op is ops.FILTER
            and part.parts[0].sort == ops.member_sort(part.parts[1])
        ):
            yield from _facts_in(ops.inside(*part.parts), source, conditions)
        else:
            yield _Fact(part, source, conditions)


def _connected(goal: Term, facts: Sequence[_Fact]) -> list[_Fact]:
    """The facts that share a number with the goal or with another such fact, the nearest first.

    A bound on a term that comes up nowhere else says nothing of the rest, so it is left out.
    """
    while True:
        formulas = dict.fromkeys([goal, *(fact.formula for fact in facts)])
        counts = Counter(leaf for formula in formulas for leaf in leaves(formula))
        counts.update(leaves(goal))
        kept = [fact for fact in facts if not _bounds_a_stranger(fact.formula, counts)]
        if len(kept) == len(facts):
            break
        facts = kept
    near: dict[_Fact, None] = dict.fromkeys(fact for fact in facts if not leaves(fact.formula))
    reached = set(leaves(goal))
    while more := [fact for fact in facts if fact not in near and not reached.isdisjoint(leaves(fact.formula))]:
        near |= dict.fromkeys(more)
        reached.update(_leaves_of(fact.formula for fact in more))
    return list(near)


def _bounds_a_stranger(formula: Term, counts: Mapping[Term, int]) -> bool:
    if formula.op is ops.NOT or len(formula.parts) != 2:
        return False
    return any(not isinstance(side, Var) and leaves(side) == (side,) and counts[side] == 1 for side in formula.parts)
