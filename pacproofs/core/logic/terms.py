"""Terms. A constructor computes the sort, and refuses parts that do not fit, so every term is well sorted.

A bound variable has no name: it counts the binders between itself and its own. So terms that differ only
in such names are equal, and no substitution can capture a variable. To look inside a binder, open it `at`
a fresh variable.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, ClassVar

from pacproofs.core.logic.sorts import INT, REAL, Sort, fits, members, set_of
from pacproofs.errors import Refused

UNSTATED = "unstated"
NONE = frozenset[Any]()
LARGEST_TERM = 1_000_000  # in nodes, with each shared part counted wherever it stands


@dataclass(frozen=True, eq=False)
class Operator:
    """All that is known of one function. Its formulas call the arguments a, b and c."""

    name: str
    takes: tuple[Sort | None, ...]  # None is any sort
    gives: Sort | Callable[..., Sort | None]  # or a function of the arguments' sorts, which gives None to refuse them
    latex: str = ""  # with #1, #2, ... for the arguments
    evaluate: Callable[..., Any] | None = None  # of the precision or, in a model, of the scene; then the arguments
    cost: Callable[..., int] | None = None  # of evaluating it, in turns of a loop
    domain: str = "True"  # a formula that holds just where it has a value, or UNSTATED
    means: str = ""  # its definition by other operators
    smt: str = ""  # or else Z3's name for it. With neither, Z3 knows only its facts
    facts: Mapping[str, str] = field(default_factory=dict)  # true of all reals a, b and c
    slopes: tuple[str, ...] = ()  # its derivative by each argument. Where that has a value, it is right
    tame: bool = False  # whether bounded arguments give bounded values
    variadic: bool = False  # whether the last argument may be repeated


@dataclass(frozen=True, eq=False)
class Binder:
    """`name(body for variable in over, *args)`, where the args are numbers."""

    name: str
    takes: Sort | None  # the body's
    gives: Callable[[Sort, Sort], Sort]  # from the variable's sort and the body's
    domain: Callable[["Bind"], "Term"] | None = None  # needed for it to have a value
    args: int = 0
    ranges_over: Callable[["Term"], bool] = lambda over: True


class _Leaf:
    parts: ClassVar[tuple["Term", ...]] = ()
    op: ClassVar[None] = None
    size: ClassVar[int] = 1
    free: frozenset["Var"] = frozenset()
    loose: frozenset["Bound"] = frozenset()


@dataclass(frozen=True)
class Num(_Leaf):
    value: int | Fraction

    def __post_init__(self) -> None:
        require(type(self.value) in (int, Fraction), "a numeral is a whole number or a fraction")

    def __hash__(self) -> int:
        return hash(self.value.numerator)  # that of a fraction is slow

    @property
    def sort(self) -> Sort:
        return INT if self.value.denominator == 1 else REAL


@dataclass(frozen=True, eq=False, init=False)
class Var(_Leaf):
    """There is one object for each, so that they compare at once."""

    name: str
    sort: Sort
    serial: int = 0  # tells apart variables of one name
    fixed: bool = False  # a model's size, on which its other names depend, so that nothing may be put in its place

    def __new__(cls, name: str, sort: Sort, serial: int = 0, fixed: bool = False) -> "Var":
        var = _VARIABLES.get((name, sort, serial, fixed))
        if var is None:
            var = object.__new__(cls)
            vars(var).update(name=name, sort=sort, serial=serial, fixed=fixed, free=frozenset([var]))
            var = _VARIABLES.setdefault((name, sort, serial, fixed), var)
        return var

    def __getnewargs__(self) -> tuple[str, Sort, int, bool]:
        return self.name, self.sort, self.serial, self.fixed


@dataclass(frozen=True, eq=False, init=False)
class Bound(_Leaf):
    """There is one object for each of these too."""

    index: int  # how many binders lie between it and its own
    sort: Sort

    def __new__(cls, index: int, sort: Sort) -> "Bound":
        bound = _BOUNDS.get((index, sort))
        if bound is None:
            bound = object.__new__(cls)
            vars(bound).update(index=index, sort=sort, loose=frozenset([bound]))
            bound = _BOUNDS.setdefault((index, sort), bound)
        return bound

    def __getnewargs__(self) -> tuple[int, Sort]:
        return self.index, self.sort


_VARIABLES: dict[tuple[str, Sort, int, bool], Var] = {}
_BOUNDS: dict[tuple[int, Sort], Bound] = {}


@dataclass(frozen=True)
class Every(_Leaf):
    """All the values of a sort. X is every point."""

    member: Sort

    @property
    def sort(self) -> Sort:
        return set_of(self.member)


class _Branch:
    op: Operator | Binder
    sort: Sort
    parts: tuple["Term", ...]
    free: frozenset[Var]
    loose: frozenset[Bound]  # the bound variables whose binders lie outside it
    size: int  # how many nodes it has, written out as a tree
    _hash: int

    def _finish(self, sort: Sort, parts: tuple["Term", ...], loose: frozenset[Bound]) -> None:
        free, size = NONE, 1
        for part in parts:
            free = _union(free, part.free)
            size += part.size
        require(size <= LARGEST_TERM, "the term is too large")
        vars(self).update(sort=sort, parts=parts, free=free, loose=loose, size=size, _hash=hash((self.op, parts)))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, _Branch) or self._hash != other._hash:
            return False
        return self.op is other.op and self.parts == other.parts


@dataclass(frozen=True, eq=False)
class Call(_Branch):
    op: Operator
    args: tuple["Term", ...] = ()

    def __post_init__(self) -> None:
        sorts = tuple([arg.sort for arg in self.args])
        sort = _result_sort(self.op, sorts)
        if sort is None:
            raise Refused(f"{self.op.name} does not apply to {', '.join(map(str, sorts)) or 'nothing'}")
        loose = NONE
        for arg in self.args:
            loose = _union(loose, arg.loose)
        self._finish(sort, tuple(self.args), loose)


@lru_cache(maxsize=1 << 10)
def _result_sort(op: Operator, sorts: tuple[Sort, ...]) -> Sort | None:
    """The sort that the operator gives to arguments of these sorts, or None if it does not take them."""
    takes = op.takes
    if op.variadic and len(sorts) > len(takes):
        repeats = len(sorts) - len(takes)
        takes += takes[-1:] * repeats
    if len(takes) != len(sorts):
        return None
    for sort, wanted in zip(sorts, takes, strict=True):
        if wanted is not None and not fits(sort, wanted):
            return None
    return op.gives if isinstance(op.gives, Sort) else op.gives(*sorts)


@dataclass(frozen=True, eq=False)
class Bind(_Branch):
    """Only the body sees the variable. Make one with `bind`."""

    op: Binder
    over: "Term"
    body: "Term"
    args: tuple["Term", ...]
    hint: Var  # the variable as it was written, which no comparison looks at

    def __post_init__(self) -> None:
        op, sort, inner = self.op, self.hint.sort, self.body.loose
        require(
            members(self.over.sort) == sort and all(bound.sort == sort for bound in inner if bound.index == 0),
            f"the variable of {op.name} is not a member of its collection",
        )
        require(op.ranges_over(self.over), f"{op.name} does not range over such a collection")
        require(not op.takes or fits(self.body.sort, op.takes), f"{op.name} does not apply to {self.body.sort}")
        are_numbers = all(fits(arg.sort, REAL) for arg in self.args)
        require(len(self.args) == op.args and are_numbers, f"{op.name} takes {op.args} numbers")
        outer = frozenset(Bound(bound.index - 1, bound.sort) for bound in inner if bound.index)
        loose = reduce(_union, [self.over.loose, outer, *(arg.loose for arg in self.args)])
        self._finish(op.gives(sort, self.body.sort), (self.over, self.body, *self.args), loose)

    def at(self, value: "Term") -> "Term":
        """The body, with this value for the variable."""
        require(not self.loose and not value.loose, "a binder is opened only where no other is")
        require(fits(value.sort, self.hint.sort), f"the variable of {self.op.name} is not {value.sort}")
        if not isinstance(value, Var):
            return self._opened(value)
        bodies: dict[Var, Term] = vars(self).setdefault("_bodies", {})  # it is opened at one variable many times
        body = bodies.get(value)
        if body is None:
            body = bodies[value] = self._opened(value)
        return body

    def _opened(self, value: "Term") -> "Term":
        return _replace(self.body, lambda term: bool(term.loose), lambda leaf, depth: value)

    def fresh(self, *avoid: "Term") -> Var:
        return fresh(self.hint, self, *avoid)


Term = Num | Var | Bound | Every | Call | Bind


def _union(first: frozenset[Any], second: frozenset[Any]) -> frozenset[Any]:
    """The union. If one of the sets holds the other it is returned itself, so that terms share it."""
    if second <= first:
        return first
    return second if first <= second else first | second


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)


def bind(op: Binder, var: Var, over: Term, body: Term, *args: Term) -> Bind:
    require(not body.loose, "a binder is closed only where no other is open")
    closed = _replace(body, lambda term: var in term.free, lambda leaf, depth: Bound(depth, var.sort))
    return Bind(op, over, closed, args, var)


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    for var, value in values.items():
        require(fits(value.sort, var.sort) and not value.loose, f"{var.name} is {var.sort}, and not {value.sort}")
    variables = frozenset(values)
    return _replace(term, lambda part: not part.free.isdisjoint(variables), lambda leaf, depth: values[leaf])


def _replace(whole: Term, touched: Callable[[Term], bool], new: Callable[[Any, int], Term]) -> Term:
    """Put `new` for each leaf that is `touched`. A variable that is bound inside the term is left alone."""
    return _replaced(whole, touched, new, 0, {})


def _replaced(
    term: Term, touched: Callable[[Term], bool], new: Callable[[Any, int], Term], depth: int, done: dict[Any, Term]
) -> Term:
    """`done` has the parts that were rebuilt, so that what was shared stays shared."""
    if not touched(term):
        return term
    if not term.parts:
        return term if isinstance(term, Bound) and term.index < depth else new(term, depth)
    key = (id(term), depth)
    if key in done:
        return done[key]
    if isinstance(term, Bind):
        over, *args = [_replaced(part, touched, new, depth, done) for part in (term.over, *term.args)]
        done[key] = Bind(term.op, over, _replaced(term.body, touched, new, depth + 1, done), tuple(args), term.hint)
    elif isinstance(term, Call):
        done[key] = Call(term.op, tuple([_replaced(arg, touched, new, depth, done) for arg in term.args]))
    return done[key]


def fresh(like: Var, *avoid: Term) -> Var:
    """A variable of this name and sort that is free in none of the terms."""
    var = Var(like.name, like.sort, max(1, like.serial))
    while any(var in term.free for term in avoid):
        var = Var(like.name, like.sort, var.serial + 1)
    return var


def walk(term: Term) -> Iterator[Term]:
    """Every subterm, outermost first. One that comes again is not entered again. Those in a binder may be loose."""
    waiting = [term]
    entered: set[Term] = set()
    while waiting:
        subterm = waiting.pop()
        yield subterm
        if subterm.parts and subterm not in entered:
            entered.add(subterm)
            waiting.extend(reversed(subterm.parts))
