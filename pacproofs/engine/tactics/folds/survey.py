"""Finding the folds that bear on a goal, and saying what their form shows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import LN
from pacproofs.core.logic.terms import Bind, Term, walk
from pacproofs.engine.tactics import shapes
from pacproofs.engine.tactics.algebra.polynomials import TooManyMonomials
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.folds import laws
from pacproofs.engine.tactics.folds.conditions import justified
from pacproofs.engine.tactics.folds.normal import (
    Style,
    guards_of,
    is_fold,
    likely_normal_form,
    normal_form,
    outer_folds,
    sides,
)
from pacproofs.engine.tactics.folds.relations import is_over_a_range, relations
from pacproofs.engine.tactics.normal import ground_terms
from pacproofs.errors import Refused

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover

MOST_KNOWN_FOLDS = 12
MOST_ROUNDS = 3  # since a term that is taken out of a fold may hold another


def folds_in(formulas: Iterable[Term]) -> list[Term]:
    """Those that Z3 sees: they lie inside no other, and hold no variable of a quantifier."""
    return list(dict.fromkeys(term for formula in formulas for term in ground_terms(formula) if is_fold(term)))


def known_folds(context: Context, goal: Term) -> list[Term]:
    """Those of the premises and the lemmas, but for any that is about a lemma's own variable."""
    premises = [premise for premise in context.premises if not shapes.is_doubt(premise)]
    theorems = [*(lemma.theorem for lemma in reversed(context.lemmas)), *context.at_opened(context.lemmas)]
    present = goal.free.union(*(premise.free for premise in premises))
    foreign = {var for lemma in context.lemmas for var in lemma.variables} - present
    own = folds_in([goal])
    folds = folds_in([*(theorem.statement.show for theorem in theorems), *premises])
    return [fold for fold in folds if fold not in own and foreign.isdisjoint(fold.free)][:MOST_KNOWN_FOLDS]


def by_form(prover: "Prover", context: Context, goal: Term, known: Sequence[Term]) -> list[Theorem]:
    """The normal forms of the goal's folds and of the known ones that are like them, and how those are related."""
    own = folds_in([goal])
    style = Style.of(context)
    style = replace(style, avoided=_with_their_opposites(_simple_folds([*own, *known], style)))
    theorems: dict[Theorem, None] = {}
    done: set[Term] = set()
    tried: set[object] = set()
    simple: dict[Term, None] = {}
    waiting = [*own, *_like(known, own, style)]
    for _ in range(MOST_ROUNDS):
        for fold in waiting:
            equation = normal_form(prover, context, fold, style)
            results = outer_folds(sides(equation)[1]) if equation else [fold]
            simple |= dict.fromkeys(results)
            done.update([fold, *results])
            theorems |= dict.fromkeys([equation] if equation else [])
        with suppress(Refused, TooManyMonomials):
            for relation in (*_logarithms_of_products(goal), *relations([*simple])):
                if relation.statement not in tried and (shown := justified(prover, context, relation)):
                    theorems[shown] = None
                tried.add(relation.statement)
        bodies = set(map(_body, simple))
        met = folds_in(theorem.statement.show for theorem in theorems)
        waiting = [fold for fold in met if fold not in done and _body(fold) not in bodies]
        waiting += [fold for fold in _like(known, waiting, style) if fold not in done]
        if not waiting:
            break
    return [*theorems]


def at_their_ends(prover: "Prover", context: Context, goal: Term, known: Sequence[Term]) -> list[Theorem]:
    """How folds are related that are written alike, but for their ranges."""
    own = folds_in([goal])
    bodies = Counter(_body(fold) for fold in (*own, *known) if isinstance(fold, Bind) and is_over_a_range(fold))
    repeated = {_body(fold) for fold in own if bodies[_body(fold)] > 1}
    alike = [fold for fold in (*own, *known) if _body(fold) in repeated]
    with suppress(Refused, TooManyMonomials):
        return [theorem for relation in relations(alike) if (theorem := justified(prover, context, relation))]
    return []


def _logarithms_of_products(goal: Term) -> Iterator[Theorem]:
    for term in ground_terms(goal):
        if term.op is LN and isinstance(product := term.parts[0], Bind) and product.op is ops.PRODUCT:
            member = product.fresh()
            yield laws.LN_OF_A_PRODUCT.at(member, A=product.over, f=product.at(member))


def _simple_folds(folds: Sequence[Term], style: Style) -> list[Term]:
    return [simple for fold in folds for simple in outer_folds(likely_normal_form(fold, style))]


def _body(fold: Term) -> object:
    """What stays the same when terms are taken off a fold."""
    return (fold.op, fold.body) if isinstance(fold, Bind) else fold


def _like(known: Sequence[Term], own: Sequence[Term], style: Style) -> list[Term]:
    """The known folds whose normal forms have a part in common with the goal's, or with one that stands inside them."""
    inner = [term for fold in own for term in walk(fold) if is_fold(term) and not term.loose]
    bodies = set(map(_body, _simple_folds(inner, style)))
    return [fold for fold in known if not bodies.isdisjoint(map(_body, _simple_folds([fold], style)))]


def _with_their_opposites(folds: Sequence[Term]) -> frozenset[Term]:
    """The negative conditions that stand beside their opposites."""
    sums = [fold for fold in folds if isinstance(fold, Bind) and fold.op is not ops.PRODUCT]
    conditions = {condition for fold in sums for condition in guards_of(fold)}
    return frozenset(condition for condition in conditions if _is_avoided(condition, conditions))


def _is_avoided(condition: Bind, conditions: set[Bind]) -> bool:
    return condition.body.op is ops.NOT and replace(condition, body=condition.body.parts[0]) in conditions
