"""The comparisons that are known at one point of a proof, from its premises, its lemmas and its earlier steps."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, product

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Bind, Every, Term, Var, substitute
from pacproofs.engine.tactics.calculation.quantities import Side, is_comparison, sides_of
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.matching import match_term
from pacproofs.errors import Refused

MOST_INSTANCES = 3  # of one comparison, where no match says which is meant


@dataclass(frozen=True)
class Known:
    """The quantity has this bound, for all values of the variables that meet the conditions."""

    quantity: Term
    side: Side
    bound: Term
    variables: tuple[tuple[Var, Term], ...]  # each with its collection
    conditions: tuple[Term, ...]
    lemma: Lemma | None  # which says so. With none, a premise does

    def at(self, values: Mapping[Var, Term]) -> "Known":
        values = {var: value for var, value in values.items() if var != value}
        lemma = self.lemma
        if lemma and (own := {var: value for var, value in values.items() if var in lemma.variables}):
            lemma = lemma.at(own)
        conditions = tuple(substitute(condition, values) for condition in self.conditions)
        return Known(
            substitute(self.quantity, values), self.side, substitute(self.bound, values), (), conditions, lemma
        )

    def about(self, quantity: Term, present: frozenset[Var]) -> "Known | None":
        """The instance that bounds this very quantity."""
        variables = frozenset(var for var, _ in self.variables)
        values = match_term(self.quantity, quantity, variables, {})
        if values is None or not (self.bound.free & variables) - values.keys() <= present:
            return None
        with suppress(Refused):
            return self.at(values)
        return None

    def near(self, quantity: Term) -> Iterator["Known"]:
        """The instances at the variables that the quantity has, which may be the same thing in other words."""
        choices = []
        variables = [var for var, _ in self.variables if var in self.quantity.free | self.bound.free]
        for var in variables:
            alike = [own for own in quantity.free if own.sort == var.sort and own not in self.quantity.free - {var}]
            choices.append([var] if var in alike else sorted(alike, key=repr))
        for values in islice(product(*choices), MOST_INSTANCES):
            with suppress(Refused):
                yield self.at(dict(zip(variables, values, strict=True)))


def known_in(context: Context) -> list[Known]:
    """What is in play comes first, and then the earlier steps from the latest back."""
    steps = [lemma for lemma in (*reversed(context.lemmas), *context.reserve) if not lemma.is_definition]
    known = [comparison for lemma in steps for comparison in _of_a_lemma(lemma)]
    return known + [comparison for premise in context.premises for comparison in _of_a_premise(premise)]


@lru_cache(maxsize=1 << 10)
def _of_a_lemma(lemma: Lemma) -> tuple[Known, ...]:
    statement = lemma.theorem.statement
    variables = tuple((var, lemma.collection(var) or Every(var.sort)) for var in lemma.variables)
    memberships = [ops.call(ops.IN, var, over) for var, over in variables]
    about_them = (premise for premise in statement.premises if not premise.free.isdisjoint(lemma.variables))
    conditions = tuple(premise for premise in about_them if premise not in memberships)
    return tuple(replace(known, lemma=lemma) for known in _comparisons(statement.show, variables, conditions))


@lru_cache(maxsize=1 << 10)
def _of_a_premise(premise: Term) -> tuple[Known, ...]:
    return tuple(_comparisons(premise, (), ()))


def _comparisons(
    formula: Term, variables: tuple[tuple[Var, Term], ...], conditions: tuple[Term, ...]
) -> Iterator[Known]:
    for part in ops.conjuncts(formula):
        if isinstance(part, Bind) and part.op is ops.ALL:
            member = part.fresh(*(var for var, _ in variables))
            yield from _comparisons(part.at(member), (*variables, (member, part.over)), conditions)
        elif part.op is ops.IMPLIES:
            yield from _comparisons(part.parts[1], variables, (*conditions, part.parts[0]))
        elif is_comparison(part):
            (first, first_side), (second, second_side) = sides_of(part)
            yield Known(first, first_side, second, variables, conditions, None)
            yield Known(second, second_side, first, variables, conditions, None)
