"""The claims that might close the gap in a step. Nothing here is proved, so the caller tries them or says "may"."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from math import log

from pacproofs.claims.built_in import BUILT_IN
from pacproofs.claims.citations import Citation, may_cite, read_citation
from pacproofs.claims.claim import Claim
from pacproofs.core.kernel.translate import LOGIC
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.members import for_members
from pacproofs.core.logic.terms import Term, walk
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics import citing
from pacproofs.engine.tactics.algebra.polynomials import small_exponent
from pacproofs.engine.tactics.aligning import head
from pacproofs.engine.tactics.likeness import is_comparison
from pacproofs.errors import InputError

MOST_SUGGESTIONS = 3
MOST_COMPARED = 12  # with the goal, part by part
LEAST_SHARED = 0.3  # of the weight of a claim's topics, that the goal must have too
LEAST_MERIT = 1.5
EVERYWHERE = (None, "arithmetic", "comparison", *LOGIC, ops.IF, ops.AT, ops.EQUAL, ops.IN, ops.APPLY, ops.RANGE)

Topics = frozenset[object]


def library_for(statement: Statement, find: Callable[[str], Claim]) -> list[Claim]:
    """The proved built-in claims that may bear on the statement. Only the files that have such claims are read."""
    places = ["spec/general.toml", "spec/sums.toml"]
    if statement.is_about_masses:
        places.append("spec/concentration.toml")
    if statement.model and any(term.op is ops.SUBSETS for term in statement.terms):
        places.append("spec/sauer.toml")
    if statement.model and statement.is_about_chance:
        places += ["spec/finite.toml", "spec/vc.toml", "spec/agnostic.toml"]
    if statement.model and statement.is_about_model:
        places += BUILT_IN.about(statement.model.name)
    claims = []
    for table in (table for place in dict.fromkeys(places) for table in BUILT_IN[place].claim):
        if table.expect == "proved" and not table.is_erratum:
            with suppress(InputError):
                claims.append(find(table.id))
    return [claim for claim in claims if claim.is_built_in and may_cite(claim.statement, statement)]


def suggestions(statement: Statement, goal: Term, among: Sequence[Claim]) -> list[Citation]:
    """The few claims that are most like the goal, which is the statement's conclusion or a part of it, best first.

    A claim counts for the topics of those of its parts that the goal has too. A rare topic counts for most, and
    so does a whole side of a comparison.
    """
    topics = {claim: _topics(walk(claim.statement.show)) for claim in among}
    counts = Counter(topic for own in topics.values() for topic in own)
    ours = _topics(walk(goal))

    def weight(some: Topics) -> float:
        return sum(sorted(1 + log(len(among) / counts[topic]) for topic in some))

    def shared(claim: Claim) -> float:
        return weight(topics[claim] & ours) / max(1, weight(topics[claim]))

    near = [claim for claim in among if shared(claim) >= LEAST_SHARED and _could_give(claim.statement.show, goal)]
    near.sort(key=lambda claim: shared(claim) * weight(topics[claim] & ours), reverse=True)
    merits: dict[Citation, float] = {}
    for claim in near[:MOST_COMPARED]:
        with suppress(InputError):
            citation = read_citation(claim, {}, statement)
            likely = _likeliest(citation, goal, statement)
            of_sides = _topics(part for side in likely.sides_alike for part in walk(side))
            merit = weight(of_sides & topics[claim]) + weight(_topics(likely.alike) & topics[claim]) / 3
            merits[citation] = merit * (1 / 2 + likely.share)
    best = sorted(merits, key=merits.__getitem__, reverse=True)[:MOST_SUGGESTIONS]
    return [citation for citation in best if merits[citation] >= LEAST_MERIT]


def _topics(terms: Iterable[Term]) -> Topics:
    """The functions and loops among the terms, but for those that nearly every formula has."""
    topics = (head(term) if small_exponent(term) is None else "a small power" for term in terms)
    return frozenset(topic for topic in topics if topic not in EVERYWHERE)


def _could_give(conclusion: Term, goal: Term) -> bool:
    """An inequality seldom gives an equation."""
    is_an_inequality = all(is_comparison(part) and part.op is not ops.EQUAL for part in ops.conjuncts(conclusion))
    return goal.op is not ops.EQUAL or not is_an_inequality


def _likeliest(citation: Citation, goal: Term, statement: Statement) -> citing.Likely:
    firsts = []
    for reading in citation.readings:
        cited = for_members(citation.claim.statement.sequent, reading.members)
        firsts.append(citing.likely_values(cited, reading.variables, [goal], statement.sequent.free)[0])
    return max(firsts, key=lambda likely: likely.share)
