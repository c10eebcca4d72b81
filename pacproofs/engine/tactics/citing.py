"""Finding the values at which a cited theorem speaks of a goal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.matching import key_terms, matches
from pacproofs.errors import Refused


def instances(theorem: Lemma, terms: Sequence[Term], present: frozenset[Var]) -> Iterator[Lemma]:
    """The likeliest first. A variable that nothing matches keeps its value, if it is present."""
    for values in matches([theorem.theorem.statement.show], frozenset(theorem.variables), key_terms(terms)) or [{}]:
        with suppress(Refused):
            instance = theorem.at(values) if values else theorem
            if present.issuperset(instance.variables):
                yield Lemma(instance.theorem, name=theorem.name)
