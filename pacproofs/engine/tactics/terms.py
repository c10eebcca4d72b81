"""The terms that a goal and its context offer to a rule."""

from collections.abc import Iterator
from typing import Any

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import DIVIDE
from pacproofs.core.logic.operators import MEAN, ONE, SUM, ZERO, call
from pacproofs.core.logic.sorts import NUMERIC, SAMPLE
from pacproofs.core.logic.terms import Bind, Binder, Term, walk
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.normal import comparisons

Guess = tuple[Any, ...]


class Terms:
    """The terms of a goal, and then of the steps that it uses."""

    def __init__(self, goal: Term, context: Context) -> None:
        self.goal, self.lemmas, self.hints = goal, context.lemmas, context.hints
        self.own = [goal, *context.hints]
        in_hand = (formula.free for formula in (*self.own, *context.premises))
        self.foreign = {var for lemma in self.lemmas for var in lemma.variables if var != ops.TARGET}.difference(
            *in_hand
        )
        self.formulas = [*self.own, *(lemma.theorem.statement.show for lemma in self.lemmas), *context.premises]
        self.formulas += [ops.inside(*premise.parts) for premise in context.premises if _is_filtered(premise)]
        self.formulas += [theorem.statement.show for theorem in context.at_opened(self.lemmas)]

    def closed(self, in_goal: bool = False) -> list[Term]:
        formulas = self.own if in_goal else self.formulas
        return list(dict.fromkeys(term for formula in formulas for term in closed_terms(formula)))

    def folds(self, in_goal: bool = False) -> list[Term]:
        """The sums, products and sizes of sets."""
        found = (term for term in self.closed(in_goal) if term.op in (SUM, ops.PRODUCT, ops.SIZE))
        return [term for term in found if term.parts[0].sort != SAMPLE]

    def of(self, *binders: Binder, in_goal: bool = False) -> list[Bind]:
        return [term for term in self.closed(in_goal) if isinstance(term, Bind) and term.op in binders]

    def chances(self, in_goal: bool = False) -> list[Bind]:
        return [term for term in self.of(MEAN, in_goal=in_goal) if ops.is_chance(term)]

    def sides(self, in_goal: bool = False) -> list[tuple[Term, Term]]:
        """The smaller and the larger side of each comparison. An equation counts both ways."""
        return list(
            dict.fromkeys(pair for formula in self.formulas[: 1 if in_goal else None] for pair in comparisons(formula))
        )

    def levels(self, like: Term) -> list[Term]:
        """The plain numbers that terms like this one are compared with, those of the goal's own events included."""
        while like.op is ops.IF and like.parts[2] == ZERO and like.parts[1] != ONE:
            like = like.parts[1]
        pairs = [pair for a, b in self.sides() for pair in ((a, b), (b, a))]
        ranked = sorted(pairs, key=lambda pair: kind(pair[0]) != kind(like))
        named = [hint for hint in self.hints if hint.sort in NUMERIC]
        varying = {var for lemma in self.lemmas for var in lemma.variables} - self.goal.free
        known = (b for a, b in ranked if kind(a) == kind(like) and a.free & varying and not b.free & varying | b.loose)
        return list(dict.fromkeys([*named, *known, *(b for _, b in ranked if is_plain(b))]))

    def shares(self, total: Bind) -> list[Term]:
        """Each plain side of the goal, divided among the terms of a sum."""
        plain = (side for pair in self.sides(in_goal=True) for side in pair if is_plain(side))
        return [call(DIVIDE, side, call(ops.SIZE, total.over)) for side in plain]


def _is_filtered(premise: Term) -> bool:
    """Whether it says that a point or a concept is in a comprehension, whose condition is then known of it."""
    return premise.op is ops.IN and premise.parts[1].op is ops.FILTER and premise.parts[0].sort not in NUMERIC


def closed_terms(term: Term) -> Iterator[Term]:
    return (part for part in walk(term) if not part.loose)


def kind(term: Term) -> object:
    return (term.op, term.parts[0]) if isinstance(term, Bind) else term.op


def is_plain(term: Term) -> bool:
    numbers_alone = all(var.sort in NUMERIC for var in term.free)
    return numbers_alone and not term.loose and not any(isinstance(part, Bind) for part in walk(term))
