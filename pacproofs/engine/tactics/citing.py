"""The values of a cited theorem's variables at which it speaks of a goal.

Each part of the theorem is aligned in turn with the like parts of the goal, which suggests values for some of the
variables. A few sets of values are kept at each turn: those that make most parts of the theorem look like parts of
the goal. The caller proves the premises of an instance and bridges its spelling, so a bad choice only loses a proof.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import DIVIDE, INEQUALITIES, SUBTRACT, is_arithmetic
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import NUMERIC, fits
from pacproofs.core.logic.terms import Bind, Call, Term, Var, substitute, walk
from pacproofs.engine.tactics.algebra.polynomials import TooManyMonomials, expanded
from pacproofs.engine.tactics.aligning import (
    RING,
    Values,
    alignments,
    filled,
    has_unknowns,
    head,
    is_unknown,
    unknown_for,
)
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.likeness import has_locals, is_comparison, local, look
from pacproofs.errors import Refused

MOST_INSTANCES = 4
CLOSE = 0.7  # the share of the best one's merit that another instance needs
MOST_KEPT = 8  # sets of values, at each turn
MOST_KEPT_ALIKE = 3  # of those that fix the same variables, so that one which waits for a better clue is not lost
MOST_PARTS_ALIKE = 12  # of ours, with which one part of the theorem is aligned
MOST_FORMULAS_ALIKE = 4  # if that is mere arithmetic, which can always be solved, and is seldom a clue
MOST_ALIGNMENTS = 300  # in all

# What a likeness counts for: it is the product of one of the first two and one of the second two.
IN_THE_CONCLUSION, IN_A_PREMISE = 4, 1
OF_THE_GOAL, OF_A_FACT = 3, 2


@dataclass(frozen=True)
class Likely:
    values: Values
    alike: Sequence[Term]  # the parts of the conclusion that look like ours at those values
    sides_alike: Sequence[Term]  # those of them that are a whole side of what it concludes
    share: float  # of all its parts


def instances(theorem: Lemma, terms: Sequence[Term], present: frozenset[Var]) -> Iterator[Lemma]:
    """Yield a few instances of the theorem, the likeliest first. The first term is the goal, and any others are facts.

    A variable that nothing fixes takes the present one of its name, and if there is none it stays a variable.
    """
    if not theorem.variables:
        yield theorem
        return
    for likely in likely_values(theorem.theorem.statement, theorem.variables, terms, present):
        values = likely.values
        with suppress(Refused):
            changed = {var: value for var, value in values.items() if value != var}
            instance = theorem.at(changed).theorem if changed else theorem.theorem
            remaining = tuple(var for var in theorem.variables if var not in values and var in instance.statement.free)
            yield replace(theorem, theorem=instance, variables=remaining)


def likely_values(
    statement: Sequent, variables: Sequence[Var], terms: Sequence[Term], present: frozenset[Var]
) -> list[Likely]:
    """Return the best few sets of values, and at least one."""
    unknowns = {var: unknown_for(var) for var in variables if var in statement.free}
    show, *premises = (substitute(formula, unknowns) for formula in statement.formulas)
    search = _Search(Sequent(tuple(premises), show), terms)
    ours = present.union(*(term.free for term in terms))
    by_name = {unknown: namesake for var, unknown in unknowns.items() if (namesake := _namesake(var, ours))}

    def merit(guess: _Guess) -> tuple[int, int]:
        renamed = sum(by_name.get(unknown) != value for unknown, value in guess.values.items() if unknown in by_name)
        return search.merit(guess), -renamed

    complete = [_Guess({**by_name, **guess.values}, guess.clues) for guess in search.guesses()]
    best = _distinct(sorted(complete, key=merit, reverse=True))[:MOST_INSTANCES]
    close = [guess for guess in best if guess is best[0] or search.merit(guess) >= CLOSE * search.merit(best[0])]
    likely = []
    for guess in close:
        chosen = {**guess.values, **_equal_weights(premises, guess.values)}
        values = {var: chosen[unknown] for var, unknown in unknowns.items() if unknown in chosen}
        alike = search.alike(guess)
        sides = [side for part in ops.conjuncts(show) for side in part.parts if side in alike]
        likely.append(Likely(values, alike, sides, len(alike) / max(1, len(search.of_conclusion))))
    return likely


def has_a_part_of(conclusion: Term, goal: Term) -> bool:
    """Whether the two speak of one thing that is more than arithmetic, or compare the same things."""
    ours = {look(part) for part in _parts(goal) if part.op not in (*RING, ops.RANGE, ops.SAMPLES)}
    return any(look(part) in ours for part in _parts(conclusion))


def has_a_side_of(conclusion: Term, goal: Term) -> bool:
    sides = [side for side in goal.parts if side.parts] if is_comparison(goal) else [goal]
    return not {*map(look, sides)}.isdisjoint(map(look, _parts(conclusion)))


def says(conclusion: Term, goal: Term) -> bool:
    """Whether the goal is one of the things that it concludes, in any spelling."""
    return look(goal) in map(look, ops.conjuncts(conclusion))


def _equal_weights(premises: Iterable[Term], values: Values) -> Values:
    """Weights that are to add up to 1, and that our sums do not show, are those of a plain average."""
    for premise in premises:
        match premise:
            case Call(ops.EQUAL, (Bind(ops.SUM, over, Call(ops.AT, (Var() as weight, _))), ops.ONE)):
                ones, collection = values.get(weight), filled(over, values)
                if isinstance(ones, Bind) and ones.body == ops.ONE and not has_unknowns(collection):
                    share = ops.call(DIVIDE, ops.ONE, ops.call(ops.SIZE, collection))
                    return {weight: Bind(ones.op, ones.over, share, (), ones.hint)}
    return {}


def _namesake(var: Var, ours: frozenset[Var]) -> Var | None:
    """Our variable of the same name: the one that was opened last, if there are several."""
    namesakes = [other for other in ours if other.name == var.name and fits(other.sort, var.sort)]
    return max(namesakes, key=lambda other: (other.serial, other.sort.name), default=None)


@dataclass(frozen=True, eq=False)
class _Guess:
    values: Values
    clues: int = 0  # how many of them were read off the conclusion


class _Search:
    def __init__(self, statement: Sequent, terms: Sequence[Term]) -> None:
        self.statement = statement
        self.ours: dict[object, list[Term]] = defaultdict(list)  # the parts of the terms, by their heads
        self.weights: dict[int, int] = {}  # of each of those, by its look
        self.spellings: dict[int, Term] = {}
        for place, term in enumerate(terms):
            for part in _parts(term):
                self.weights.setdefault(look(part), OF_A_FACT if place else OF_THE_GOAL)
                if part.sort in NUMERIC and not has_locals(part):
                    self.spellings.setdefault(look(part), part)
                if part not in self.ours[head(part)]:
                    self.ours[head(part)].append(part)
        self.of_conclusion = _parts(statement.show)
        self.is_about_chance = _holds_a_chance(statement.show)
        premises = (conjunct for premise in statement.premises for conjunct in ops.conjuncts(premise))
        of_premises = (part for premise in premises if not _is_a_limit(premise) for part in _parts(premise))
        self.of_premises = [part for part in dict.fromkeys(of_premises) if part not in self.of_conclusion]
        self.merits: dict[_Guess, int] = {}
        self.tried: set[tuple[_Guess, Term]] = set()
        self.alignments_left = MOST_ALIGNMENTS

    def guesses(self) -> list[_Guess]:
        starts = [_Guess(values) for values in _cases(self.statement.premises)]
        kept = starts
        of_conclusion = sorted(filter(_is_telling, self.of_conclusion), key=_turn)
        # What one part fixes may let an earlier one be solved, so the conclusion is gone through twice.
        for part in (*of_conclusion, *of_conclusion, *sorted(filter(_is_telling, self.of_premises), key=_turn)):
            if head(part) == "arithmetic" and (part in self.of_premises or _is_known(part, kept[0].values)):
                continue
            extended = [longer for guess in kept for longer in self._extended(guess, part)]
            if extended:
                kept = self._best([*kept, *extended])
                if len(starts) == 1 and self._is_perfect(kept[0]):
                    break
        return [*kept, *starts]

    def _extended(self, guess: _Guess, part: Term) -> Iterator[_Guess]:
        if _is_known(part, guess.values) or (guess, part) in self.tried:
            return
        self.tried.add((guess, part))
        pattern = filled(part, guess.values)
        most = MOST_FORMULAS_ALIKE if head(pattern) == "arithmetic" else MOST_PARTS_ALIKE
        candidates = self.ours[head(pattern)]
        if is_comparison(pattern) and not has_locals(pattern):  # what a theorem concludes is not an event of ours
            candidates = [ours for ours in candidates if not has_locals(ours)]
        for ours in candidates[:most]:
            if self.alignments_left == 0:
                return
            self.alignments_left -= 1
            for values in alignments(pattern, ours):
                spelt = {unknown: self._as_we_spell(value, unknown) for unknown, value in values.items()}
                if self.is_about_chance and any(map(_holds_a_chance, spelt.values())):
                    continue  # a bound on one probability is not another of ours
                if part in self.of_conclusion:
                    yield _Guess({**guess.values, **spelt}, guess.clues + len(spelt))
                elif look(filled(pattern, spelt)) == look(ours):  # a premise is a clue only where we have just that
                    yield _Guess({**guess.values, **spelt}, guess.clues)

    def _is_perfect(self, guess: _Guess) -> bool:
        """Whether it fixes all that the conclusion and the premises speak of, and we say all of the conclusion."""
        is_complete = all(_is_known(part, guess.values) for part in (*self.of_conclusion, *self.of_premises))
        return is_complete and all(self._weights(self.of_conclusion, guess))

    def _as_we_spell(self, value: Term, unknown: Var) -> Term:
        ours = self.spellings.get(look(value), value)
        return ours if fits(ours.sort, unknown.sort) else value

    def _best(self, guesses: Iterable[_Guess]) -> list[_Guess]:
        best, alike = [], Counter[frozenset[Var]]()
        for guess in sorted(_distinct(guesses), key=self.merit, reverse=True):
            alike[frozenset(guess.values)] += 1
            if alike[frozenset(guess.values)] <= MOST_KEPT_ALIKE:
                best.append(guess)
        return best[:MOST_KEPT]

    def merit(self, guess: _Guess) -> int:
        if guess not in self.merits:
            merit = IN_THE_CONCLUSION * self._explained(self.of_conclusion, guess)
            merit += IN_A_PREMISE * self._explained(self.of_premises, guess) + guess.clues
            is_hopeless = any(_looks_false(premise, guess.values) for premise in self.statement.premises)
            self.merits[guess] = merit // 3 if is_hopeless else merit
        return self.merits[guess]

    def _explained(self, parts: Iterable[Term], guess: _Guess) -> int:
        """Each part of ours counts once, or it would pay to give two variables the same value."""
        return sum(self.weights.get(seen, 0) for seen in {_look_at(part, guess.values) for part in parts})

    def alike(self, guess: _Guess) -> list[Term]:
        weights = self._weights(self.of_conclusion, guess)
        return [part for part, weight in zip(self.of_conclusion, weights, strict=True) if weight]

    def _weights(self, parts: Iterable[Term], guess: _Guess) -> list[int]:
        """For each part, what its likeness to one of ours counts for."""
        return [self.weights.get(_look_at(part, guess.values), 0) for part in parts]


def _look_at(part: Term, values: Values) -> int:
    return _look_of_an_instance(part, frozenset(pair for pair in values.items() if pair[0] in part.free))


@lru_cache(maxsize=1 << 12)
def _look_of_an_instance(part: Term, values: frozenset[tuple[Var, Term]]) -> int:
    with suppress(Refused):
        return look(substitute(part, dict(values)))
    return look(part)


def _parts(term: Term, depth: int = 0) -> list[Term]:
    """The subterms but for the leaves, outermost first, with each binder opened."""
    if not term.parts or term.loose:
        return []
    if isinstance(term, Bind):
        inner = [term.over, term.at(local(term.hint.sort, depth)), *term.args]
        depth += 1
    else:
        inner = list(term.parts)
    return list(dict.fromkeys([term, *(part for child in inner for part in _parts(child, depth))]))


def _holds_a_chance(term: Term) -> bool:
    return any(ops.is_chance(part) and part.parts[0] != ops.X for part in walk(term))


def _is_known(part: Term, values: Values) -> bool:
    return all(var in values for var in part.free if is_unknown(var))


def _is_a_limit(premise: Term) -> bool:
    """One such as `m >= 1` is like any comparison at all."""
    return is_comparison(premise) and not any(side.parts for side in premise.parts)


def _is_telling(part: Term) -> bool:
    """Whether its alignment with one of ours is a clue. That of a connective or an indicator adds nothing."""
    if _is_a_limit(part):
        return False
    return has_unknowns(part) and part.op not in (ops.AND, ops.OR, ops.NOT, ops.IMPLIES, ops.IF, ops.DEFINED)


def _turn(part: Term) -> int:
    """Sums, means and the like come first, since they fix the functions and the sets. Mere arithmetic comes last."""
    if isinstance(part, Bind):
        return 0
    if is_comparison(part):
        return 2
    if not is_arithmetic(part.op):
        return 1
    return 4 if head(part) == "arithmetic" else 3


def _cases(premises: Iterable[Term]) -> list[Values]:
    """A premise such as `s == 1 or s == -1` lists all the values that are worth trying."""
    choices = []
    for premise in premises:
        if premise.op is ops.OR and all(part.op is ops.EQUAL for part in premise.parts):
            sides = [part.parts for part in premise.parts]
            if all(is_unknown(left) and not right.free for left, right in sides):
                choices.append([(left, right) for left, right in sides if isinstance(left, Var)])
    return [dict(pairs) for pairs in product(*choices[:2])]


def _looks_false(premise: Term, values: Values) -> bool:
    """Whether the values make an inequality of the premise false wherever all the variables are positive."""
    for part in ops.conjuncts(premise):
        unknowns = [var for var in part.free if is_unknown(var)]
        if part.op not in INEQUALITIES or not all(var in values for var in unknowns):
            continue
        if all(isinstance(values[var], Var) for var in unknowns):
            continue
        instance = filled(part, values)
        smaller, larger = ops.smaller_and_larger(instance)
        with suppress(TooManyMonomials):
            gap = expanded(ops.call(SUBTRACT, larger, smaller))
            are_variables = all(isinstance(atom, Var) for atom in gap.atoms())
            is_negative = are_variables and max(gap.coefficients.values(), default=0) < 0
            if is_negative or rational(instance) is False:
                return True
    return False


def _distinct(guesses: Iterable[_Guess]) -> list[_Guess]:
    """The first of each lot whose values look alike."""
    first: dict[frozenset[tuple[Var, int]], _Guess] = {}
    for guess in guesses:
        first.setdefault(frozenset((var, look(value)) for var, value in guess.values.items()), guess)
    return list(first.values())
