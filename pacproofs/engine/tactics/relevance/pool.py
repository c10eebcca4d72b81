"""The terms that have come up on the way from a goal."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from pacproofs.core.kernel.translate import LOGIC
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, INEQUALITIES, NEGATE, SUBTRACT, is_arithmetic
from pacproofs.core.logic.operators import SAMPLE_SIZE, call
from pacproofs.core.logic.sorts import BOOL, NUMERIC, Sort
from pacproofs.core.logic.terms import Bind, Bound, Term, Var

TRANSPARENT = (ops.ALL, ops.ANY, ops.FILTER, ops.IMAGE)  # the binders into which Z3 can see
CONNECTING = (*LOGIC, *INEQUALITIES, ops.IF, ADD, SUBTRACT, NEGATE, ops.TRUE.op, ops.FALSE.op)


@lru_cache(maxsize=1 << 13)
def subjects(formula: Term, into_every_binder: bool = False) -> tuple[Term, ...]:
    """The subterms that say what a formula is about. One inside a quantifier may hold its variable."""
    return tuple(dict.fromkeys(_subjects(formula, into_every_binder, True)))


def _subjects(term: Term, into_every_binder: bool, is_visible: bool) -> Iterator[Term]:
    is_visible = is_visible or not term.loose
    if is_visible and _is_a_subject(term):
        yield term
    if isinstance(term, Bind):
        is_visible = into_every_binder or (is_visible and term.op in TRANSPARENT)
        if is_visible and term.over.op is not None and not term.over.loose:
            yield call(ops.IN, Bound(0, term.hint.sort), term.over)
    for part in term.parts:
        yield from _subjects(part, into_every_binder, is_visible)


def _is_a_subject(term: Term) -> bool:
    if isinstance(term, Bind | Var):
        return True
    if term.op is None or term.op in CONNECTING:
        return False
    if term.op is ops.EQUAL:
        return term.parts[0].sort not in (*NUMERIC, BOOL)
    return bool(term.free or term.loose) or not is_arithmetic(term.op)


def topic(term: Term) -> object:
    """Its operator, or else the variable that it is."""
    return term.op or term


class Pool:
    """Each term has a weight, which says how near to the goal it is."""

    def __init__(self, into_every_binder: bool) -> None:
        self.into_every_binder = into_every_binder
        self.weights: dict[Term, float] = {}
        self.topics: dict[object, float] = {}  # the greatest weight of a term with each
        self._by_operator: dict[object, list[Term]] = defaultdict(list)
        self._by_sort: dict[Sort, list[Term]] = defaultdict(list)

    def add(self, formula: Term, weight: float, general: frozenset[Var] = frozenset()) -> None:
        """Add the subjects of the formula, but for those that hold a `general` variable."""
        for term in subjects(formula, self.into_every_binder):
            if weight <= self.weights.get(term, 0) or not term.free.isdisjoint(general):
                continue
            if term not in self.weights:
                self._by_operator[term.op].append(term)
                if _may_be_a_value(term):
                    self._by_sort[term.sort].append(term)
            self.weights[term] = weight
            self.topics[topic(term)] = max(weight, self.topics.get(topic(term), 0))

    def with_operator(self, op: object) -> list[Term]:
        """The nearest come first."""
        return sorted(self._by_operator.get(op, ()), key=lambda term: -self.weights[term])

    def of_sort(self, sort: Sort) -> list[Term]:
        """The terms that a variable of this sort may stand for, the nearest and then the shortest first."""
        return sorted(self._by_sort.get(sort, ()), key=lambda term: (-self.weights[term], term.size))


def _may_be_a_value(term: Term) -> bool:
    """Numbers are too many, so only variables count among them, and not the model's own."""
    if term.sort in NUMERIC:
        return isinstance(term, Var) and not term.fixed and term != SAMPLE_SIZE
    return not term.loose
