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

Guess = tuple[Any, ...]  # the arguments of a rule


class Terms:
    """The terms of a goal and its hints, and then of the lemmas and premises. With `in_goal`, only the first."""

    def __init__(self, goal: Term, context: Context) -> None:
        self.goal, self.lemmas, self.hints = goal, context.lemmas, context.hints
        self._own = [goal, *context.hints]
        present = [formula.free for formula in (*self._own, *context.premises)]
        of_lemmas = {var for lemma in self.lemmas for var in lemma.variables if var != ops.TARGET}
        self.foreign = of_lemmas.difference(*present)  # the variables of lemmas, of which nothing is known here
        self.formulas = [*self._own, *(lemma.theorem.statement.show for lemma in self.lemmas), *context.premises]
        self.formulas += [ops.inside(*premise.parts) for premise in context.premises if _is_filtered(premise)]
        self.formulas += [theorem.statement.show for theorem in context.at_opened(self.lemmas)]

    def closed(self, in_goal: bool = False) -> list[Term]:
        """Return the subterms that hold no bound variable."""
        formulas = self._own if in_goal else self.formulas
        return list(dict.fromkeys(term for formula in formulas for term in closed_terms(formula)))

    def folds(self, in_goal: bool = False) -> list[Term]:
        """Return the sums, products and sizes of sets."""
        folds = (term for term in self.closed(in_goal) if term.op in (SUM, ops.PRODUCT, ops.SIZE))
        return [term for term in folds if term.parts[0].sort != SAMPLE]

    def of(self, *binders: Binder, in_goal: bool = False) -> list[Bind]:
        return [term for term in self.closed(in_goal) if isinstance(term, Bind) and term.op in binders]

    def chances(self, in_goal: bool = False) -> list[Bind]:
        return [term for term in self.of(MEAN, in_goal=in_goal) if ops.is_chance(term)]

    def sides(self, in_goal: bool = False) -> list[tuple[Term, Term]]:
        """Return the smaller and the larger side of each comparison. An equation counts both ways."""
        formulas = [self.goal] if in_goal else self.formulas
        return list(dict.fromkeys(pair for formula in formulas for pair in comparisons(formula)))

    def levels(self, like: Term) -> list[Term]:
        """Return the numbers that a term like this one might be bounded by, the likeliest first."""
        while like.op is ops.IF and like.parts[2] == ZERO and like.parts[1] != ONE:
            like = like.parts[1]  # without the filter of a sum
        pairs = [pair for a, b in self.sides() for pair in ((a, b), (b, a))]
        alike = [(a, b) for a, b in pairs if _kind(a) == _kind(like)]
        unlike = [(a, b) for a, b in pairs if _kind(a) != _kind(like)]
        varying = {var for lemma in self.lemmas for var in lemma.variables} - self.goal.free
        named = [hint for hint in self.hints if hint.sort in NUMERIC]
        uniform = [b for a, b in alike if a.free & varying and not b.free & varying and not b.loose]
        plain = [b for _, b in (*alike, *unlike) if is_plain(b)]
        return list(dict.fromkeys([*named, *uniform, *plain]))

    def shares(self, total: Bind) -> list[Term]:
        """Return each plain side of the goal, divided among the terms of a sum."""
        plain = (side for pair in self.sides(in_goal=True) for side in pair if is_plain(side))
        return [call(DIVIDE, side, call(ops.SIZE, total.over)) for side in plain]


def _is_filtered(premise: Term) -> bool:
    """Whether it says that a point or a concept is in a comprehension, whose condition is then known of it."""
    return premise.op is ops.IN and premise.parts[1].op is ops.FILTER and premise.parts[0].sort not in NUMERIC


def closed_terms(term: Term) -> Iterator[Term]:
    return (part for part in walk(term) if not part.loose)


def _kind(term: Term) -> object:
    return (term.op, term.over) if isinstance(term, Bind) else term.op


def is_plain(term: Term) -> bool:
    """Whether it is made of numbers alone, with no binder."""
    numbers_alone = all(var.sort in NUMERIC for var in term.free)
    return numbers_alone and not term.loose and not any(isinstance(part, Bind) for part in walk(term))
