"""The operators of logic, collections and samples, the binders, and the builders of terms made from them."""

from pacproofs.core.logic.numbers import AT_MOST, LESS
from pacproofs.core.logic.sorts import (
    BOOL,
    CONCEPT,
    INT,
    POINT,
    REAL,
    SAMPLE,
    Sort,
    common,
    fits,
    function_of,
    members,
    set_of,
)
from pacproofs.core.logic.terms import UNSTATED, Bind, Binder, Call, Every, Num, Operator, Term, Var, bind

# Each of these gives the sort of an operator's value from the sorts of its arguments, or None to refuse them.


def _sort_of_equation(left: Sort, right: Sort) -> Sort | None:
    return BOOL if common(left, right) else None


def _sort_of_membership(member: Sort, collection: Sort) -> Sort | None:
    return BOOL if common(member, members(collection)) else None


def _sort_of_finite(collection: Sort) -> Sort | None:
    return BOOL if members(collection) else None


def _sort_of_size(collection: Sort) -> Sort | None:
    return INT if members(collection) else None


def _sort_of_set(*listed: Sort) -> Sort | None:
    member = common(*listed)
    return set_of(member) if member else None


def _sort_of_subsets(collection: Sort) -> Sort | None:
    member = members(collection)
    return set_of(set_of(member)) if member else None


def _sort_of_union(left: Sort, right: Sort) -> Sort | None:
    return left if left == right and left.name == "set" else None


def _sort_of_maps(domain: Sort) -> Sort | None:
    member = members(domain)
    return set_of(function_of(member)) if member else None


def _sort_of_application(function: Sort, argument: Sort) -> Sort | None:
    return REAL if function.name == "function" and fits(argument, *function.parts) else None


# Logic has three values: `a or b` is true if either is, even where the other has no value.
TRUE = Call(Operator("True", (), BOOL, smt="true"))
FALSE = Call(Operator("False", (), BOOL, smt="false"))
NOT = Operator("not", (BOOL,), BOOL)
AND = Operator("and", (BOOL, BOOL), BOOL, variadic=True)
OR = Operator("or", (BOOL, BOOL), BOOL, variadic=True)
IMPLIES = Operator("implies", (BOOL, BOOL), BOOL)
HOLDS = Operator("holds", (BOOL,), BOOL)  # false where its argument has no value
DEFINED = Operator("defined", (None,), BOOL)  # whether its argument has a value
IF = Operator("if", (BOOL, None, None), lambda test, a, b: common(a, b), smt="ite")
EQUAL = Operator("==", (None, None), _sort_of_equation, smt="=")

IN = Operator("in", (None, None), _sort_of_membership)
FINITE = Operator("finite", (None,), _sort_of_finite, r"#1 \text{ is finite}")
SIZE = Operator("size", (None,), _sort_of_size, r"\lvert #1 \rvert", domain="finite(a)")
RANGE = Operator("range", (REAL, REAL), set_of(INT), domain="integer(a) and integer(b)")
SET = Operator("set", (None,), _sort_of_set, variadic=True)
SUBSETS = Operator("subsets", (None,), _sort_of_subsets, r"\mathcal{P}(#1)")
UNION = Operator("union", (None, None), _sort_of_union, r"#1 \cup #2")
# A variable over maps(A) is a function that has a real value at each member of A, and perhaps elsewhere.
MAPS = Operator("maps", (None,), _sort_of_maps, r"\mathbb{R}^{#1}")
AT = Operator("at", (None, None), _sort_of_application, domain=UNSTATED)

# The names that every model has. A point has `dimension` coordinates, or perhaps more.
X = Every(POINT)
H = Call(Operator("H", (), set_of(CONCEPT), r"\mathcal{H}"))
C = Call(Operator("C", (), set_of(CONCEPT), r"\mathcal{C}"))  # the targets
DIMENSION = Call(Operator("dimension", (), INT))
LONGER = Operator("longer", (POINT, REAL), BOOL)
TUPLE = Operator("point", (REAL,), POINT, domain=UNSTATED, variadic=True)
COORDINATE = Operator("coordinate", (POINT, REAL), REAL, domain="integer(b) and 0 <= b < dimension or longer(a, b)")
APPLY = Operator("apply", (CONCEPT, POINT), BOOL)
SAMPLES = Operator("samples", (REAL,), set_of(SAMPLE), "X^{#1}", domain="integer(a) and a >= 0")
DRAW = Operator("draw", (SAMPLE, REAL), POINT, domain="integer(b) and 0 <= b < size(a)")
LEARN = Operator("learn", (CONCEPT, SAMPLE), CONCEPT, domain="a in C")  # from the sample, as the concept labels it

TARGET, THE_SAMPLE, SAMPLE_SIZE = Var("c", CONCEPT), Var("S", SAMPLE), Var("m", INT)
ZERO, ONE, TWO = Num(0), Num(1), Num(2)


def _finite(term: Bind) -> Term:
    return call(FINITE, term.over)


def _finite_and_not_empty(term: Bind) -> Term:
    return conjunction(_finite(term), exists(term.fresh(), term.over, TRUE))


def _level_is_reached(term: Bind) -> Term:
    """A quantile exists if its level is above 0, and below the mass of the set that it ranges over."""
    x, level = term.fresh(), term.args[0]
    return conjunction(call(LESS, ZERO, level), call(LESS, level, chance(x, X, inside(x, term.over))))


def _is_drawn(over: Term) -> bool:
    return over == X or over.op is SAMPLES


def _is_part_of_x(over: Term) -> bool:
    return over == X or (over.op is FILTER and over.parts[0] == X)


ALL = Binder("all", BOOL, lambda var, body: BOOL)
ANY = Binder("any", BOOL, lambda var, body: BOOL)
FILTER = Binder("filter", BOOL, lambda var, body: set_of(var))
IMAGE = Binder("image", None, lambda var, body: set_of(body))
FUNCTION = Binder(
    "function", REAL, lambda var, body: function_of(var), ranges_over=lambda over: isinstance(over, Every)
)
SUM = Binder("sum", REAL, lambda var, body: body, _finite)  # over a sample, with its repeats
PRODUCT = Binder("prod", REAL, lambda var, body: body, _finite)
LEAST = Binder("min", REAL, lambda var, body: body, _finite_and_not_empty)
GREATEST = Binder("max", REAL, lambda var, body: body, _finite_and_not_empty)
MEAN = Binder("mean", REAL, lambda var, body: REAL, ranges_over=_is_drawn)  # over one draw from X, or over samples(k)
QUANTILE = Binder("quantile", REAL, lambda var, body: REAL, _level_is_reached, 1, _is_part_of_x)


def call(op: Operator, *args: Term) -> Call:
    return Call(op, args)


def conjunction(*parts: Term) -> Term:
    kept = tuple(part for part in parts if part != TRUE)
    if not kept:
        return TRUE
    return kept[0] if len(kept) == 1 else Call(AND, kept)


def conjuncts(term: Term) -> list[Term]:
    if term.op is AND:
        return [conjunct for part in term.parts for conjunct in conjuncts(part)]
    return [] if term == TRUE else [term]


def implies(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise == TRUE else call(IMPLIES, premise, conclusion)


def at_most(a: Term, b: Term) -> Term:
    return call(AT_MOST, a, b)


def smaller_and_larger(inequality: Term) -> tuple[Term, Term]:
    """Its two sides, whichever way round it is written."""
    left, right = inequality.parts
    return (left, right) if inequality.op in (LESS, AT_MOST) else (right, left)


def equal(a: Term, b: Term) -> Term:
    return call(EQUAL, a, b)


def for_all(var: Var, over: Term, body: Term) -> Bind:
    return bind(ALL, var, over, body)


def exists(var: Var, over: Term, body: Term) -> Bind:
    return bind(ANY, var, over, body)


def indicator(event: Term) -> Term:
    return call(IF, event, ONE, ZERO)


def is_indicator(term: Term) -> bool:
    return term.op is IF and term.parts[1:] == (ONE, ZERO)


def chance(var: Var, over: Term, event: Term) -> Bind:
    """A probability is the mean of 1s and 0s."""
    return bind(MEAN, var, over, indicator(event))


def is_chance(term: Term) -> bool:
    return term.op is MEAN and is_indicator(term.parts[1])


def inside(member: Term, collection: Term) -> Term:
    """`member in collection`, with the conditions of a comprehension written out."""
    if isinstance(collection, Bind) and collection.op is FILTER:
        return conjunction(inside(member, collection.over), collection.at(member))
    return TRUE if collection == Every(member.sort) else call(IN, member, collection)


def member_sort(collection: Term) -> Sort:
    sort = members(collection.sort)
    assert sort is not None
    return sort
