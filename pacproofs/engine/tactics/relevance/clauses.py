"""Taking a lemma apart, so that Z3 can be given just the part that bears on a goal, at just the values that do."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import call, conjuncts
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Bind, Every, Term, Var, fresh, require
from pacproofs.engine import solving
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.effort import QUICK

MOST_CLAUSES = 12  # of one lemma
OPENED = 100  # the first serial of a variable that is opened here, which no goal has


@dataclass(frozen=True, eq=False)
class Clause:
    """One conjunct of a lemma or a premise, with its outer `all`s opened. The kernel derives it only if it is used."""

    source: Lemma | None  # None for a premise
    statement: Sequent
    variables: tuple[Var, ...]
    derive: Callable[[], Theorem]
    quantifier: Bind | None = None  # if the clause only says what this means at one value

    @cached_property
    def conditions(self) -> tuple[Term, ...]:
        """The premises that say something of its variables."""
        about = (premise for premise in self.statement.premises if not premise.free.isdisjoint(self.variables))
        return tuple(premise for premise in about if not is_empty_of_content(premise))

    def at(self, values: Mapping[Var, Term]) -> Lemma:
        """The clause at these values. It is still general in its other variables."""
        changed = {var: value for var, value in values.items() if value != var}
        theorem = kernel.instantiate(self.derive(), changed) if changed else self.derive()
        return Lemma(theorem, tuple(var for var in self.variables if var not in values))


def is_empty_of_content(premise: Term) -> bool:
    """Whether it is such as `x in X`."""
    return premise.op is ops.IN and premise.parts[1] == Every(premise.parts[0].sort)


@lru_cache(maxsize=1 << 10)
def of_lemma(lemma: Lemma) -> tuple[Clause, ...]:
    whole = _clause(lemma, lemma.theorem.statement, lemma.variables, lambda: lemma.theorem)
    clauses = tuple(_taken_apart(whole))
    return clauses if len(clauses) <= MOST_CLAUSES else (whole,)


@lru_cache(maxsize=1 << 10)
def of_premise(premise: Term) -> tuple[Clause, ...]:
    """The parts of the premise that hold for all values of some variable."""
    statement = Sequent((premise,), premise)
    whole = _clause(None, statement, (), lambda: _derived(statement))
    return tuple(clause for clause in _taken_apart(whole) if clause.variables)[:MOST_CLAUSES]


@lru_cache(maxsize=1 << 10)
def of_quantifier(quantifier: Bind) -> tuple[Clause, ...]:
    """What an `all` says of a member, or what makes a member a witness of an `any`. Nested ones are opened too."""
    member = _member_of(quantifier, quantifier)
    theorem, inner, variables = kernel.instance(quantifier, member), quantifier.at(member), [member]
    while isinstance(inner, Bind) and inner.op is quantifier.op:
        member = _member_of(inner, inner, *variables)
        instance = kernel.instance(inner, member)
        theorem = kernel.cut(instance, theorem) if inner.op is ops.ALL else kernel.cut(theorem, instance)
        inner, variables = inner.at(member), [*variables, member]
    clause = _clause(None, theorem.statement, tuple(variables), lambda: theorem)
    return (replace(clause, quantifier=quantifier),) if member in clause.variables else ()


def _member_of(quantifier: Bind, *avoid: Term) -> Var:
    return fresh(Var(quantifier.hint.name, quantifier.hint.sort, OPENED), *avoid)


def _clause(
    source: Lemma | None, statement: Sequent, variables: tuple[Var, ...], derive: Callable[[], Theorem]
) -> Clause:
    spoken_of = [statement.show, *(premise for premise in statement.premises if not is_empty_of_content(premise))]
    matter = tuple(var for var in variables if any(var in formula.free for formula in spoken_of))
    return Clause(source, statement, matter, cache(derive))


def _taken_apart(clause: Clause) -> Iterator[Clause]:
    premises, show = clause.statement.premises, clause.statement.show
    if isinstance(show, Bind) and show.op is ops.ALL:
        yield from _taken_apart(_opened(clause, show))
    elif show.op is ops.AND and (_has_an_outer_all(show) or _has_unlike_parts(clause)):
        for part in conjuncts(show):
            yield from _taken_apart(_weakened(clause, Sequent(premises, part)))
    elif show.op is ops.IMPLIES and _has_an_outer_all(show):
        condition, conclusion = show.parts
        yield from _taken_apart(_weakened(clause, Sequent((*premises, condition), conclusion)))
    else:
        yield clause


def _has_an_outer_all(formula: Term) -> bool:
    if formula.op is ops.AND:
        return any(map(_has_an_outer_all, formula.parts))
    return _has_an_outer_all(formula.parts[1]) if formula.op is ops.IMPLIES else formula.op is ops.ALL


def _has_unlike_parts(clause: Clause) -> bool:
    """Whether its conjuncts differ in their variables, so that they are needed at different values."""
    return len({part.free.intersection(clause.variables) for part in conjuncts(clause.statement.show)}) > 1


def _opened(clause: Clause, quantifier: Bind) -> Clause:
    member = _member_of(quantifier, *clause.statement.formulas)
    statement = Sequent((call(ops.IN, member, quantifier.over), *clause.statement.premises), quantifier.at(member))

    def derive() -> Theorem:
        instance = kernel.instance(quantifier, member)
        return instance if quantifier in clause.statement.premises else kernel.cut(instance, clause.derive())

    return _clause(clause.source, statement, (*clause.variables, member), derive)


def _weakened(clause: Clause, statement: Sequent) -> Clause:
    return _clause(clause.source, statement, clause.variables, lambda: _derived(statement, clause.derive()))


def _derived(statement: Sequent, *theorems: Theorem) -> Theorem:
    theorem = solving.follows_by_congruence(statement, theorems, QUICK)
    require(isinstance(theorem, Theorem), "the part was not derived from the whole")
    assert isinstance(theorem, Theorem)
    return theorem
