"""The values at which one clause may be needed, and how well each choice fits the pool."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import DIVIDE, MULTIPLY
from pacproofs.core.logic.sorts import fits
from pacproofs.core.logic.terms import Bind, Term, Var, walk
from pacproofs.engine.tactics.matching import match_loosely
from pacproofs.engine.tactics.relevance import witnesses
from pacproofs.engine.tactics.relevance.clauses import Clause
from pacproofs.engine.tactics.relevance.pool import Pool, subjects, topic

Choice = frozenset[tuple[Var, Term]]  # values for some of a clause's variables

# Factors of a rating.
OF_A_RENAMING = 0.8  # for each variable that a step shares with the goal, and that is given another value
OF_A_COMPLETION = 0.7  # for each value that nothing but its sort suggests
OF_A_LOOSE_TERM = 0.8  # for a match with a term under a quantifier
OF_A_DESCRIBED_VALUE = 0.8

MOST_MATCHES = 16  # of one pattern
MOST_VALUES_OF_A_SORT = 3  # that are tried for a variable which nothing matches
MOST_LISTED = 4  # members of a set such as {0, 1}, that are tried for a variable in it
MOST_COMPLETIONS = 6  # of one match

# That one of these comes up says nothing of what a formula is about.
OF_EVERY_SUBJECT = (ops.IN, ops.EQUAL, ops.APPLY, ops.RANGE, ops.SET, ops.SUBSETS, ops.SIZE, ops.FINITE, ops.UNION)


class Rated(NamedTuple):
    rating: float
    nearness: float  # the weight of its nearest subject
    clause: Clause
    choice: Choice


class Subject(NamedTuple):
    """A subject of a clause."""

    term: Term
    variables: frozenset[Var]  # those of the clause that it holds
    is_minor: bool
    specificity: float  # how much it means that a term matches it: the more, the more operators it has


class Scene(NamedTuple):
    """What is the same for all the clauses."""

    pool: Pool
    goal: Term
    premises: frozenset[Term]
    hints: tuple[Term, ...]
    commonness: Mapping[object, int]  # how many lemmas have each topic


@lru_cache(maxsize=1 << 11)
def _subjects_of(clause: Clause, into_every_binder: bool) -> tuple[Subject, ...]:
    """Those of its conclusion and its conditions, with the most telling first."""
    formulas = [formula for formula in (clause.statement.show, *clause.conditions) if formula != clause.quantifier]
    terms = dict.fromkeys(term for formula in formulas for term in subjects(formula, into_every_binder))
    found = []
    for term in terms:
        is_minor = bool(term.loose) or isinstance(term, Var) or term.op in (MULTIPLY, DIVIDE)
        operators = sum(part.op is not None for part in walk(term))
        found.append(Subject(term, term.free.intersection(clause.variables), is_minor, min(1, 0.3 + 0.3 * operators)))
    return tuple(sorted(found, key=lambda subject: (-len(subject.variables), -subject.term.size)))


class Rater:
    """It serves one clause, in one round."""

    def __init__(self, scene: Scene, clause: Clause) -> None:
        self.scene, self.pool, self.clause = scene, scene.pool, clause
        self.subjects = _subjects_of(clause, scene.pool.into_every_binder)
        self.matches = [self._matches(subject) for subject in self.subjects]

    def _matches(self, subject: Subject) -> dict[Choice, Term]:
        """The nearest term of the pool that the subject matches, for each choice of values."""
        matches: dict[Choice, Term] = {}
        if subject.variables and subject.term.parts:
            for term in self.pool.with_operator(subject.term.op):
                if (values := match_loosely(subject.term, term, subject.variables)) is not None:
                    matches.setdefault(frozenset(values.items()), term)
        return matches

    def choices(self, tried: set[Choice]) -> list[Rated]:
        """Where it speaks of the terms of the pool, and at the variables of the same names. The best come first."""
        variables = self.clause.variables
        by_name = frozenset((var, var) for var in variables if var in self.pool.weights)
        trusts: dict[Choice, float] = {}
        for match in (*self._fullest_matches(), by_name):
            for choice, trust in self._completions(match):
                if choice not in tried:
                    trusts[choice] = max(trust, trusts.get(choice, 0))
        rated = [self._rated(choice, trust) for choice, trust in trusts.items()]
        for value in witnesses.described(self.clause.quantifier) if self.clause.quantifier else ():
            for choice, trust in self._completions(frozenset([(variables[0], value)])):
                if choice not in tried:
                    rated.append(Rated(OF_A_DESCRIBED_VALUE * trust, 1, self.clause, choice))
        return sorted(rated, key=lambda each: -each.rating)

    def _fullest_matches(self) -> list[Choice]:
        """Each match of one subject, extended by as many of the others as agree with it."""
        choices: dict[Choice, None] = {frozenset(): None}
        for subject, matches in zip(self.subjects, self.matches, strict=True):
            found = [choice for choice in islice(matches, MOST_MATCHES) if choice]
            open_ones = [choice for choice in choices if not subject.variables <= dict(choice).keys()]
            merged = (choice | more for choice in open_ones[:MOST_MATCHES] for more in found)
            choices |= dict.fromkeys(choice for choice in merged if len(dict(choice)) == len(choice))
        count = len(self.clause.variables)
        fullest = (choice for choice in choices if len(choice) == count or not any(choice < more for more in choices))
        return list(islice(fullest, 3 * MOST_MATCHES))

    def _completions(self, match: Choice) -> Iterator[tuple[Choice, float]]:
        """The match with likely values for its other variables, or with those left general; and how sure each is."""
        matched = dict(match)
        missing = [var for var in self.clause.variables if var not in matched]
        for values in islice(product(*map(self._likely_values, missing)), MOST_COMPLETIONS):
            more = list(zip(missing, values, strict=True))
            guessed = sum(not _is_a_namesake(var, value) for var, value in more)
            yield match.union(more), OF_A_COMPLETION**guessed
        if missing and self.clause.source:
            yield match, OF_A_COMPLETION

    def _likely_values(self, var: Var) -> Iterable[Term]:
        terms = self.pool.of_sort(var.sort)
        namesakes = [term for term in terms if _is_a_namesake(var, term)]
        hinted = [hint for hint in self.scene.hints if fits(hint.sort, var.sort)]
        collections = (each.parts[1] for each in self.clause.conditions if each.op is ops.IN and each.parts[0] == var)
        listed = [member for over in collections if over.op is ops.SET for member in over.parts[:MOST_LISTED]]
        return dict.fromkeys([*namesakes, *listed, *hinted[:MOST_VALUES_OF_A_SORT], *terms[:MOST_VALUES_OF_A_SORT]])

    def _rated(self, choice: Choice, trust: float) -> Rated:
        """Half of the rating is for the share of its subjects that have come up, where a rare one counts more.

        The other half is for one of them that has come up, and that settles all the values.
        """
        changed = {var for var, value in choice if var != value}
        known, in_all, nearest, trigger = 0.0, 0.2, 0.0, 0.0
        for subject, matches in zip(self.subjects, self.matches, strict=True):
            term = self._in_the_pool(subject, matches, choice)
            is_minor = subject.is_minor or term in self.scene.premises
            importance = (1 + self.scene.commonness[topic(subject.term)]) ** -0.5 / (3 if is_minor else 1)
            if term is None:
                nearness = self._nearness_of_its_topic(subject.term)
            else:
                nearness = self.pool.weights[term] * (OF_A_LOOSE_TERM if term.loose else 1)
                nearest = max(nearest, nearness) if subject.term.parts else nearest
                if not is_minor and changed <= subject.variables:
                    trigger = max(trigger, nearness * subject.specificity)
            known += importance * nearness
            in_all += importance * (1 + nearness) / 2
        is_a_step = self.clause.source is not None and not self.clause.source.is_definition
        renamed = len(changed & self.scene.goal.free) if is_a_step else 0
        return Rated((known / in_all + trigger) / 2 * trust * OF_A_RENAMING**renamed, nearest, self.clause, choice)

    def _in_the_pool(self, subject: Subject, matches: Mapping[Choice, Term], choice: Choice) -> Term | None:
        """The term of the pool that the subject comes to at these values, if there is one."""
        if subject.variables and subject.term.parts:
            return matches.get(frozenset(pair for pair in choice if pair[0] in subject.variables))
        term = dict(choice).get(subject.term) if isinstance(subject.term, Var) and subject.variables else subject.term
        return term if term in self.pool.weights else None

    def _nearness_of_its_topic(self, term: Term) -> float:
        """A model's function counts for a little, even where it has come up only with other arguments."""
        if term.op in OF_EVERY_SUBJECT or isinstance(term, Bind | Var):
            return 0
        return self.pool.topics.get(topic(term), 0) * (0.5 if term.loose else 0.2)


def _is_a_namesake(var: Var, value: Term) -> bool:
    return isinstance(value, Var) and value.name == var.name
