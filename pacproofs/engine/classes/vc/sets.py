"""Lemmas about shattered sets that hold of every class."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, pairwise

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import FALSE, X, call
from pacproofs.core.logic.sorts import INT, POINT, set_of
from pacproofs.core.logic.terms import Bind, Num, Term, Var
from pacproofs.engine.classes.vc.steps import chosen, cut, shown, with_values

A, B, K = Var("A", set_of(POINT)), Var("B", set_of(POINT)), Var("k", INT)


def binder(formula: str, *args: Term) -> Bind:
    term = template(formula, *args)
    assert isinstance(term, Bind)
    return term


def some_points(count: int) -> list[Var]:
    return [Var("y", POINT, i + 1) for i in range(count)]


def in_order(points: Sequence[Var]) -> list[Term]:
    """State that they are distinct members of A, in the order of their first coordinates."""
    return [
        *(call(ops.IN, y, A) for y in points),
        *(template("a != b", *pair) for pair in combinations(points, 2)),
        *(template("a[0] <= b[0]", *pair) for pair in pairwise(points)),
    ]


def fewer(count: int, clash: Theorem, dimension: Theorem) -> Theorem:
    """If so many points `in_order` clash with A being shattered, a finite shattered A has fewer."""
    points = some_points(count)
    left: list[Term] = [A]  # before each point is taken out
    picks: list[Theorem] = []  # that what is left has a first point
    supposed: list[list[Term]] = []  # that each of the points is that first one
    order: list[Theorem] = []
    for i, y in enumerate(points):
        picks.append(with_values(kernel.instantiate(_first(dimension), {A: left[i], K: Num(count - i - 1)})))
        some = picks[i].statement.show
        assert isinstance(some, Bind)
        supposed.append([call(ops.IN, y, left[i]), some.at(y)])
        left.append(template("{z for z in a if z != b}", left[i], y))
    for (y, after), rest in zip(pairwise(points), left, strict=False):
        order.append(kernel.instance(binder("all(a[0] <= z[0] for z in b)", y, rest), after))
    every = [premise for pair in supposed for premise in pair]
    theorem = cut(clash, *(shown(every, fact, *order) for fact in in_order(points) if fact in clash.statement.premises))
    for i in reversed(range(count)):
        given = supposed[i - 1] if i else [template("finite(a)", A), template("size(a) >= b", A, Num(count))]
        some = picks[i].statement.show
        theorem = kernel.cut(chosen(theorem, points[i], some), shown(given, some, picks[i]))
    goal = template("size(a) <= b", A, Num(count - 1))
    return shown([template("finite(a)", A), template("shatters(a)", A)], goal, theorem)


@cache
def _first(dimension: Theorem) -> Theorem:
    """Prove that a set of more than k points has a first point, and at least k others."""
    y, finite, large = Var("y", POINT), template("finite(a)", A), template("size(a) > b >= 0", A, K)
    rest, nothing = template("{z for z in a if z != b}", A, y), template("not any(True for z in a)", A)
    inside, size = call(ops.IN, y, A), template("size(a)", A)
    has_size = shown([finite], call(ops.FINITE, rest))
    others = shown(
        [finite, large, inside],
        template("finite(a) and size(a) >= b", rest, K),
        has_size,
        kernel.apply("split", size, rest, y),
    )
    not_empty = shown([finite, large, nothing], FALSE, kernel.apply("split", size))
    first = template("all(a[0] <= z[0] for z in b)", y, A)
    least = kernel.apply("extremes", template("min(z[0] for z in a)", A))
    some = ops.exists(y, A, first)
    exists = shown([finite, large], some, not_empty, least, dimension)
    goal = ops.exists(y, A, ops.conjunction(first, others.statement.show))
    witnessed = shown([finite, large, inside, first], goal, others, kernel.instance(goal, y))
    return kernel.cut(chosen(witnessed, y, some), exists)


def between(small: Theorem, shattered: Theorem, points: Term, low: int, high: int) -> Theorem:
    """Prove both ends. `small` bounds each shattered set A, and `shattered` says that the `low` points are one."""
    every = with_values(kernel.generalise(small, A, template("subsets(X)")))
    ends = kernel.cut(kernel.instantiate(_between(), {B: points, K: Num(high)}), every)
    return shown((), template("a <= vc(H) <= b", Num(low), Num(high)), ends, shattered)


@cache
def _between() -> Theorem:
    vc = binder("vc(H)")
    sizes, every = vc.over, call(ops.SUBSETS, X)
    small = ops.for_all(
        A,
        every,
        ops.implies(call(ops.HOLDS, template("finite(a) and shatters(a)", A)), template("size(a) <= b", A, K)),
    )
    given = [template("finite(a)", B), template("shatters(a)", B)]
    span = template("range(a + 1)", K)
    few = shown([small], call(ops.IN, sizes, call(ops.SUBSETS, span)))
    finite = shown([small], call(ops.FINITE, sizes), few, kernel.apply("sets", sizes, span))
    size = template("size(a)", B)
    member = shown(given, call(ops.IN, size, sizes))
    some = kernel.instance(binder("any(True for j in a)", sizes), size)
    defined = shown([small, *given], call(ops.DEFINED, vc), finite, member, some)
    extremes = kernel.cut(kernel.apply("extremes", vc), defined)
    greatest = extremes.statement.show.parts[0]
    assert isinstance(greatest, Bind)
    low = shown([small, *given], template("a <= b", size, vc), extremes, member, kernel.instance(greatest, size))
    high = shown([small, *given], template("a <= b", vc, K), extremes, few)
    return shown([small, *given], template("a <= b <= c", size, vc, K), low, high)
