"""Which quantifiers need a value from us, and the values that their own form suggests."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import BOOL, CONCEPT, POINT
from pacproofs.core.logic.terms import Bind, Call, Every, Term, Var, bind, fresh
from pacproofs.errors import Refused

MOST_LISTED = 4  # members of a set such as {x, y, z}, whose subsets are all tried


class Occurrence(NamedTuple):
    """A quantifier in a known formula, or the one that a statement about sets or concepts comes to."""

    quantifier: Bind
    is_true: bool  # whether the formula may make it true, or else false
    stands_for: Term | None = None  # the statement, if the quantifier is not written out

    @property
    def wants_a_value(self) -> bool:
        """A true `all` or a false `any` is of use at values. The others give one."""
        return (self.quantifier.op is ops.ALL) == self.is_true


@lru_cache(maxsize=1 << 12)
def occurrences(formula: Term) -> tuple[Occurrence, ...]:
    """The outermost quantifiers of a known formula."""
    return tuple(dict.fromkeys(_occurrences(formula, True)))


def _occurrences(formula: Term, is_true: bool) -> Iterator[Occurrence]:
    match formula:
        case Bind(ops.ALL | ops.ANY):
            yield Occurrence(formula, is_true)
        case Call(ops.NOT, (part,)):
            yield from _occurrences(part, not is_true)
        case Call(ops.AND | ops.OR | ops.HOLDS, parts):
            for part in parts:
                yield from _occurrences(part, is_true)
        case Call(ops.IMPLIES, (condition, conclusion)):
            yield from _occurrences(condition, not is_true)
            yield from _occurrences(conclusion, is_true)
        case Call(ops.IN, (member, Bind(ops.FILTER) as collection)) if member.sort == collection.hint.sort:
            yield from _occurrences(ops.inside(member, collection), is_true)
        case Call(ops.IN, (member, Call(ops.UNION, parts))):
            for part in parts:
                yield from _occurrences(call(ops.IN, member, part), is_true)
        case _ if (quantifier := by_members(formula)) is not None:
            yield Occurrence(quantifier, is_true, formula)
        case Call(op, parts) if op in (ops.EQUAL, ops.IF) or is_arithmetic(op):
            for part in parts:
                yield from _occurrences(part, True)
                if part.sort == BOOL:
                    yield from _occurrences(part, False)


def by_members(formula: Term) -> Bind | None:
    """What it says of members, if it equates sets or concepts, or puts a term in the subsets or an image of a set."""
    match formula:
        case Call(ops.IN, (part, Call(ops.SUBSETS, (whole,)))):
            x = fresh(Var("x", ops.member_sort(part)), formula)
            return ops.for_all(x, part, call(ops.IN, x, whole))
        case Call(ops.IN, (value, Bind(ops.IMAGE) as image)):
            x = image.fresh(formula)
            return ops.exists(x, image.over, ops.equal(value, image.at(x)))
        case Call(ops.EQUAL, (left, right)) if left.sort.name == "set":
            x = fresh(Var("x", ops.member_sort(left)), formula)
            return ops.for_all(x, Every(x.sort), ops.equal(call(ops.IN, x, left), call(ops.IN, x, right)))
        case Call(ops.EQUAL, (left, right)) if left.sort == CONCEPT:
            x = fresh(Var("x", POINT), formula)
            return ops.for_all(x, ops.X, ops.equal(call(ops.APPLY, left, x), call(ops.APPLY, right, x)))
    return None


def is_plainly_so(statement: Term, premises: Sequence[Term]) -> bool:
    """Whether it says of a set that it is a subset, or that it equals another, and Z3 needs no help with that."""
    if statement.op is ops.EQUAL:
        return statement.parts[0] == statement.parts[1]
    part, collection = statement.parts
    if collection.op is not ops.SUBSETS:
        return False
    whole = collection.parts[0]
    if part == whole or isinstance(whole, Every) or statement in premises:
        return True
    return part.op is ops.FILTER and is_plainly_so(call(ops.IN, part.parts[0], collection), premises)


@lru_cache(maxsize=1 << 10)
def described(quantifier: Bind) -> tuple[Term, ...]:
    """The values that its body spells out, such as {x for x in A if g(x)} for a B with g(x) == (x in B)."""
    var = quantifier.fresh()
    with suppress(Refused):
        return tuple(dict.fromkeys([*_spelt_out(var, quantifier.at(var), ()), *_listed(quantifier.over)]))
    return ()


def _spelt_out(var: Var, formula: Term, loops: tuple[tuple[Var, Term], ...]) -> Iterator[Term]:
    """`loops` has the variables of the `all`s around the formula, each with its collection."""
    match formula:
        case Call(ops.AND | ops.OR | ops.NOT | ops.IMPLIES, parts):
            for part in parts:
                yield from _spelt_out(var, part, loops)
        case Bind(ops.ALL, over) if var not in over.free:
            member = formula.fresh(*(other for other, _ in loops))
            yield from _spelt_out(var, formula.at(member), (*loops, (member, over)))
        case Call(ops.EQUAL, (left, right)):
            for ours, theirs in ((left, right), (right, left)):
                if var not in theirs.free:
                    yield from _solved(var, ours, theirs, loops)


def _solved(var: Var, ours: Term, theirs: Term, loops: tuple[tuple[Var, Term], ...]) -> Iterator[Term]:
    """The value of the variable that makes `ours` equal to `theirs`."""
    if ours == var and theirs.sort == var.sort and theirs.free.isdisjoint(member for member, _ in loops):
        yield theirs
    elif len(loops) == 1 and ours.op is ops.IN and ours.parts == (loops[0][0], var):
        yield bind(ops.FILTER, *loops[0], theirs)
    elif var.sort.name == "set" and ours.op is ops.UNION and var in ours.parts and not loops:
        [other] = [part for part in ours.parts if part != var] or [theirs]
        member = fresh(Var("x", ops.member_sort(var)), ours, theirs)
        if var not in other.free:
            yield bind(ops.FILTER, member, theirs, call(ops.NOT, call(ops.IN, member, other)))


def _listed(collection: Term) -> Iterator[Term]:
    """All its members, if it is a short list or the subsets of one."""
    if collection.op is ops.SET and len(collection.parts) <= 2**MOST_LISTED:
        yield from collection.parts
    elif collection.op is ops.SUBSETS and collection.parts[0].op is ops.SET:
        whole = collection.parts[0]
        if len(whole.parts) <= MOST_LISTED:
            yield bind(ops.FILTER, fresh(Var("x", ops.member_sort(whole)), whole), whole, ops.FALSE)
            for count in range(1, len(whole.parts) + 1):
                yield from (call(ops.SET, *members) for members in combinations(whole.parts, count))
