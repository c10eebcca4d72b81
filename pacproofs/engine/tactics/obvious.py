"""What a proof on paper would use without saying so. It leaves out the union bound, independence and Markov.

Each function gives the moves of one pass. Every move costs a question to Z3, so only the first few guesses are taken.
"""

from collections.abc import Iterator
from itertools import islice

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import ONE, SUM, ZERO
from pacproofs.core.logic.terms import walk
from pacproofs.engine.tactics.guesses import GUESSES, Move, opposite, peeled, spread
from pacproofs.engine.tactics.terms import Guess, Terms


def rearrangements(terms: Terms) -> Iterator[Move]:
    """These follow from the form of one term, so they nearly always go through."""
    yield from _first(4, "extremes", terms)
    yield from (("linearity", guess) for guess in islice(spread(terms), 6))
    folds = terms.folds()
    yield from (("split", guess) for total in folds[:6] for guess in peeled(total, folds))
    yield from (("sets", guess) for guess in _first_guesses(4, "sets", terms) if len(guess) == 1)
    if any(part.op is ops.DRAW for formula in terms.formulas for part in walk(formula)):
        yield from _first(4, "draws", terms)


def equalities(terms: Terms) -> Iterator[Move]:
    """Each pair is taken one way round only, and none that is about a lemma's own variable."""
    pairs = [(a, b) for a, b in GUESSES["congruence"](terms) if b.free.isdisjoint(terms.foreign)]
    seen = set()
    for pair in pairs[:24]:
        if frozenset(pair) not in seen:
            seen.add(frozenset(pair))
            yield "congruence", pair


def comparisons(terms: Terms) -> Iterator[Move]:
    yield from _first(4, "complement", terms)
    yield from (("sum-bound", (total, ZERO, False)) for total in terms.of(SUM)[:3])
    yield from _first(8, "monotonicity", terms)
    for part, whole in (guess for guess in _first_guesses(8, "sets", terms) if len(guess) == 2):
        # That a comprehension keeps all of its collection is seldom so, and costly to try.
        if not (whole.op is ops.FILTER and whole.parts[0] == part):
            yield "sets", (part, whole)
    for rule, guess in _first(6, "sum-bound", terms):
        # The same goes for its keeping the target.
        total, spares_the_target = guess[0], len(guess) == 4
        if not (spares_the_target and total.over.op is ops.FILTER):
            yield rule, guess
    yield from (("sets", (total.over,)) for total in terms.of(SUM, in_goal=True)[:3] if total.over.op is ops.FILTER)


def reindexings(terms: Terms) -> Iterator[Move]:
    yield from _first(4, "product", terms)
    yield from _first(4, "exchange", terms)
    for small, large, image, onto in _first_guesses(12, "injection", terms):
        if onto:
            yield "injection", (small, large, image, onto)
    yield from (("split", (total,)) for total in terms.folds(in_goal=True)[:3])


def opposites(terms: Terms) -> Iterator[Move]:
    """A complement and monotonicity at once, where something is taken from 1 or compared with it."""
    if any(ONE in term.parts and term.op is not ops.IF for term in terms.closed(in_goal=True)):
        for first, second in _first_guesses(2, "complement", terms):
            other = opposite(first)
            yield "complement", (first, other)
            yield "monotonicity", (other, other, second)
            yield "monotonicity", (other, second, other)


def _first_guesses(count: int, rule: str, terms: Terms) -> Iterator[Guess]:
    return islice(GUESSES[rule](terms), count)


def _first(count: int, rule: str, terms: Terms) -> Iterator[Move]:
    """The first few distinct moves of a rule."""
    return ((rule, guess) for guess in islice(dict.fromkeys(GUESSES[rule](terms)), count))
