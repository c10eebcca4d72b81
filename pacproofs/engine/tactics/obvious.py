"""What a proof on paper would use without saying so. It leaves out the union bound, independence and Markov."""

from collections.abc import Iterator
from itertools import islice

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import ONE, SUM, ZERO
from pacproofs.core.logic.terms import walk
from pacproofs.engine.tactics.guesses import GUESSES, opposite, peeled, spread
from pacproofs.engine.tactics.terms import Guess, Terms

Move = tuple[str, Guess]


def rearrangements(terms: Terms) -> Iterator[Move]:
    """These follow from the form of one term, so they nearly always go through."""
    yield from _some("extremes", terms)
    yield from (("linearity", guess) for guess in islice(spread(terms), 6))
    folds = terms.folds()
    yield from (("split", guess) for total in folds[:6] for guess in peeled(total, folds))
    yield from (("sets", guess) for guess in islice(GUESSES["sets"](terms), 4) if len(guess) == 1)
    if any(part.op is ops.DRAW for formula in terms.formulas for part in walk(formula)):
        yield from _some("draws", terms)


def equalities(terms: Terms) -> Iterator[Move]:
    """Not with a term about a lemma's own variable, of which nothing is known here."""
    found = [pair for pair in GUESSES["congruence"](terms) if pair[1].free.isdisjoint(terms.foreign)]
    pairs = dict.fromkeys(map(frozenset, found))
    for pair in found[:24]:
        if pairs.pop(frozenset(pair), True) is None:
            yield "congruence", pair


def comparisons(terms: Terms) -> Iterator[Move]:
    yield from _some("complement", terms)
    yield from (("sum-bound", (total, ZERO, False)) for total in terms.of(SUM)[:3])
    yield from _some("monotonicity", terms, 8)
    pairs = (guess for guess in islice(GUESSES["sets"](terms), 8) if len(guess) == 2)
    # That a comprehension keeps all of its collection, or the target, is seldom so, and costly to try.
    yield from (("sets", (a, b)) for a, b in pairs if b.op is not ops.FILTER or b.parts[0] != a)
    yield from (
        move for move in _some("sum-bound", terms, 6) if len(move[1]) < 4 or move[1][0].over.op is not ops.FILTER
    )
    yield from (("sets", (total.over,)) for total in terms.of(SUM, in_goal=True)[:3] if total.over.op is ops.FILTER)


def reindexings(terms: Terms) -> Iterator[Move]:
    yield from _some("product", terms)
    yield from _some("exchange", terms)
    yield from (("injection", guess) for guess in islice(GUESSES["injection"](terms), 12) if guess[-1])
    yield from (("split", (total,)) for total in terms.folds(in_goal=True)[:3])


def opposites(terms: Terms) -> Iterator[Move]:
    """A complement and monotonicity at once, where something is taken from 1 or compared with it."""
    if any(ONE in term.parts and term.op is not ops.IF for term in terms.closed(in_goal=True)):
        for first, second in islice(GUESSES["complement"](terms), 2):
            other = opposite(first)
            yield "complement", (first, other)
            yield from (("monotonicity", (other, *pair)) for pair in ((other, second), (second, other)))


def _some(rule: str, terms: Terms, most: int = 4) -> Iterator[Move]:
    return ((rule, guess) for guess in islice(dict.fromkeys(GUESSES[rule](terms)), most))


RESPELLINGS = (rearrangements, equalities)
STAGES = (*RESPELLINGS, comparisons, reindexings, opposites)
