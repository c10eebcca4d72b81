"""Terms as first-order formulas for Z3, in SMT-LIB.

Whatever has no meaning here is an unknown function. Z3's functions are total, so each term has two
translations: whether it is `defined`, and its `value`, which is arbitrary where it is not. The translation
is sound if the true meanings, however they are filled in there, make every formula come out as it should.
"""

from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from functools import lru_cache, wraps
from typing import Any, TypeVar

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.bounded import bounded
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import (
    ADD,
    AT_MOST,
    DIVIDE,
    INTEGER,
    LESS,
    MULTIPLY,
    NEGATE,
    POWER,
    SUBTRACT,
    WHOLE_POWER,
    is_arithmetic,
)
from pacproofs.core.logic.operators import FALSE, TRUE, call
from pacproofs.core.logic.sorts import BOOL, INT, NUMERIC, REAL, SAMPLE, Sort, fits
from pacproofs.core.logic.terms import UNSTATED, Bind, Bound, Call, Every, Num, Term, Var, fresh, walk

Method = TypeVar("Method", bound=Callable[..., str])

LONGEST = 300  # a longer translation gets a name, so that shared parts are written once
LARGEST_PRODUCT = 12
LOGIC = (ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.HOLDS, ops.DEFINED, ops.ALL, ops.ANY)
SET_FORMS = (ops.RANGE, ops.SET, ops.SUBSETS, ops.UNION, ops.FILTER, ops.IMAGE)
NONLINEAR = {MULTIPLY: "times", DIVIDE: "over"}  # the solver defines these
RING = (ADD, SUBTRACT, NEGATE, MULTIPLY)
NATIVE = (TRUE.op, FALSE.op, ops.IF, ops.EQUAL)


def unfolded(term: Term) -> Term:
    """An operator that is defined by others, written in them."""
    if term.op is WHOLE_POWER:  # its formula would be read as itself again
        return call(POWER, *term.parts) if isinstance(b := term.parts[1], Num) and b.value >= 0 else term
    if isinstance(term, Call) and term.op.means and is_arithmetic(term.op):
        return template(term.op.means, *term.args)
    return term


def is_product(term: Term) -> bool:
    """Whether it is a small power that is multiplied out. Powers of powers are not, or the degree could explode."""
    small = term.op is POWER and rational(term.parts[1]) in range(1, LARGEST_PRODUCT + 1)
    return small and not any(unfolded(part).op is POWER and (part.free or part.loose) for part in walk(term.parts[0]))


def _is_whole(term: Term) -> bool:
    """Whether Z3 can see that it is."""
    if term.op in RING:
        linear = term.op is not MULTIPLY or any(rational(part) is not None for part in term.parts)
        return linear and all(map(_is_whole, term.parts))
    return term.sort == INT and not (isinstance(term, Call) and (term.op.means or term.op is ops.IF))


def join(every: bool, parts: Iterable[str]) -> str:
    """`and` if `every`, and otherwise `or`."""
    neutral, decisive = ("true", "false") if every else ("false", "true")
    kept = list(dict.fromkeys(part for part in parts if part != neutral))
    if decisive in kept or len(kept) < 2:
        return decisive if decisive in kept else kept[0] if kept else neutral
    return f"({'and' if every else 'or'} {' '.join(kept)})"


def all_of(formulas: Iterable[str]) -> str:
    return join(True, formulas)


def any_of(formulas: Iterable[str]) -> str:
    return join(False, formulas)


def negation(formula: str) -> str:
    return {"true": "false", "false": "true"}.get(formula, f"(not {formula})")


def _remembered(method: Method) -> Method:
    @wraps(method)
    def remembered(self: "Translation", term: Term, *more: Any) -> str:
        key = (method, term, *more)
        if key not in self.memory:
            self.memory[key] = self.shortened(method(self, term, *more), term, method.__name__ == "value")
        return self.memory[key]

    return remembered  # type: ignore[return-value]


@lru_cache(maxsize=1 << 12)
def _alone(formula: Term, naming: bool, multiplies_out: bool) -> tuple[str, "Translation"]:
    part = Translation(naming, multiplies_out, spelling="{{{}}}")
    text, part.memory = part.truth(formula, True), {}
    return text, part


class Translation:
    """Every name in the text is one of ours, so no name of a user's can clash with it."""

    def __init__(self, naming: bool = False, multiplies_out: bool = True, spelling: str = "t{}") -> None:
        self.multiplies_out = multiplies_out  # whether a small power is a product, and not an unknown function
        self.spelling = spelling  # of the name that has a given number
        self.naming = naming  # whether each quantified formula gets a name, so that Z3 knows it when it comes again
        self.meanings: list[str] = []  # of those names
        self.names: dict[tuple[Hashable, str, str], str] = {}  # by what is named, and by its declaration
        self.memory: dict[Hashable, str] = {}
        self.built: list[Term] = []  # the sets that were given a value, though their form says who is in them
        self.quantified: dict[Sort, None] = {}  # the sorts of the sets that a quantifier ranges over
        self.inspected: set[Sort] = set()  # the sorts of the sets whose value was looked into, or compared

    @property
    def lines(self) -> list[str]:
        return [f"({command} {name} {rest})" for (_, command, rest), name in self.names.items()]

    def stated(self, formula: Term) -> str:
        """That it is true. A formula comes up in many queries, so it is translated once, with blanks for the names."""
        text, part = _alone(formula, self.naming, self.multiplies_out)
        names: list[str] = []
        for key, command, rest in part.names:
            names.append(self.declared(key, command, rest.format(*names)))
        self.meanings += [meaning.format(*names) for meaning in part.meanings]
        self.built += part.built
        self.quantified |= part.quantified
        self.inspected |= part.inspected
        return text.format(*names)

    @_remembered
    def truth(self, term: Term, wanted: bool) -> str:
        """The formula has a value, and it is `wanted`."""
        match term:
            case Call(ops.NOT, (a,)):
                return self.truth(a, not wanted)
            case Call(ops.HOLDS | ops.DEFINED as op, (a,)):
                found = self.truth(a, True) if op is ops.HOLDS else self.defined(a)
                return found if wanted else negation(found)
            case Call(ops.AND | ops.OR as op, args):
                return join((op is ops.AND) == wanted, (self.truth(arg, wanted) for arg in args))
            case Call(ops.IMPLIES, (a, b)):
                return join(not wanted, [self.truth(a, not wanted), self.truth(b, wanted)])
            case Bind(ops.ALL | ops.ANY as op, over):
                # Where no part can lack a value, false is just not true, and Z3 sees the same formula twice.
                plainly = "false" if wanted else self.plainly_defined(term)
                simple = "false" if plainly == "false" else join(True, [plainly, negation(self.truth(term, True))])
                if plainly == "true":
                    return simple
                inner = self.quantify((op is ops.ALL) == wanted, term, lambda body: self.truth(body, wanted))
                meaning = join(False, [simple, join(True, [self.defined(over), inner])])
                return self.named(term, meaning) if wanted and self.naming else meaning
        return join(True, [self.defined(term), self.value(term) if wanted else negation(self.value(term))])

    @_remembered
    def value(self, term: Term) -> str:
        """What the term is, where it is defined. Every number is a Z3 real."""
        if (known := term.value if isinstance(term, Num) else rational(term)) is not None:
            return str(known).lower() if term.sort == BOOL else _numeral(*known.as_integer_ratio())
        if term.sort.name == "set" and (isinstance(term, Every) or term.op in SET_FORMS):
            self.built.append(term)
        if term.op is ops.EQUAL:
            self.inspected.add(term.parts[0].sort)
        match term := unfolded(term):
            case Var():
                return f"(to_real {self.variable(term)})" if term.sort == INT else self.variable(term)
            case Every():
                return self.unknown(term, [], term.sort)
            case Call() | Bind() if term.op in LOGIC:
                return self.truth(term, True)
            case Bind() if ops.is_chance(term):
                share = "1.0" if term.body.parts[0] == TRUE else self.opaque(term, "value", REAL)
                return f"(let ((p {share})) (ite (< p 0.0) 0.0 (ite (> p 1.0) 1.0 p)))"
            case Bind():
                return self.opaque(term, "value", term.sort)
            case Call(ops.IN, (member, collection)):
                return self.member(member, collection)
            case Call(ops.FINITE, (collection,)):
                return self.finite(collection)
            case Call(ops.SIZE, (Call(ops.RANGE, ends),)):
                return self.value(template("max(b - a, 0)", *ends))
            case Call(ops.SIZE, args):
                return f"(to_real (abs {self.unknown(ops.SIZE, self.arguments(args), INT, whole=True)}))"
            case Call(op, (a,)) if op is INTEGER and a.sort == INT:
                return "true"
            case Call(_, (base, exponent)) if self.multiplies_out and is_product(term):
                return f"(* 1.0 {' '.join([self.value(base)] * int(rational(exponent) or 0))})"
            case Call(op, (a, b)) if op in (LESS, AT_MOST, ops.EQUAL) and _is_whole(a) and _is_whole(b):
                return f"({op.smt} {self.whole(a)} {self.whole(b)})"  # so that Z3 sees no room between k and k + 1
            case Call(op) if op in RING and _is_whole(term):
                return f"(to_real {self.whole(term)})"
            case Call(op, (a, b)) if op in NONLINEAR and rational(b) is None and (op is DIVIDE or rational(a) is None):
                return f"({NONLINEAR[op]} {self.value(a)} {self.value(b)})"
            case Call(op, args) if op.smt and (op in NATIVE or is_arithmetic(op)):
                return f"({op.smt} {' '.join(map(self.value, args))})" if args else op.smt
        assert isinstance(term, Call)
        return self.unknown(term.op, self.operands(term), term.sort)

    def whole(self, term: Term) -> str:
        """The value of a whole number, as a Z3 integer."""
        if isinstance(term, Call) and term.op in RING and _is_whole(term):
            return f"({term.op.smt} {' '.join(map(self.whole, term.args))})"
        return self.variable(term) if isinstance(term, Var) and term.sort == INT else f"(to_int {self.value(term)})"

    @_remembered
    def defined(self, term: Term) -> str:
        """The term has a value."""
        if (
            not isinstance(term, Call | Bind)
            or term.op in (ops.HOLDS, ops.DEFINED, ops.FUNCTION)
            or rational(term) is not None
        ):
            return "true"
        if term.op in LOGIC or term.op is ops.IF:
            if (plainly := self.plainly_defined(term)) == "true":
                return plainly
            test, *results = term.parts if term.op is ops.IF else (term, TRUE, TRUE)
            sides = zip((True, False), results, strict=True)
            return join(False, [plainly, *(join(True, [self.truth(test, t), self.defined(v)]) for t, v in sides)])
        if isinstance(term, Call):
            return join(True, [*map(self.defined, term.args), self.domain(term)])
        # A binder can have a value for reasons that we cannot see: the bad points may have no mass.
        inner = self.plainly_defined(term.body)
        inner = inner if inner == "true" else join(False, [inner, self.quantify(True, term, self.defined)])
        surely = join(True, [inner, self.truth(bounded(term), True) if term.op is ops.MEAN else "true"])
        somehow = surely if surely == "true" else join(False, [surely, self.opaque(term, "defined", BOOL)])
        needed = self.truth(term.op.domain(term), True) if term.op.domain else "true"
        return join(True, [*map(self.defined, (term.over, *term.args)), needed, somehow])

    @_remembered
    def plainly_defined(self, term: Term) -> str:
        """Enough for the term to have a value, whatever its loose variables are. It needs no quantifier."""
        if term.op in (ops.HOLDS, ops.DEFINED) or (not term.loose and term.op not in (*LOGIC, ops.IF)):
            return self.defined(term)
        inner = [self.plainly_defined(part) if part.loose else self.defined(part) for part in term.parts]
        if isinstance(term, Call) and term.op.domain != UNSTATED:
            return join(True, [*inner, self.plainly_true(template(term.op.domain, *term.args))])
        if isinstance(term, Bind) and term.op in (ops.SUM, ops.PRODUCT):
            return join(True, [*inner, self.plainly_true(call(ops.FINITE, term.over))])
        total = ops.is_chance(term) or term.op in (None, ops.ALL, ops.ANY, ops.FILTER, ops.IMAGE)
        return join(True, inner) if total else "false"

    def plainly_true(self, term: Term) -> str:
        if not term.loose:
            return self.truth(term, True)
        if term.op in (ops.AND, ops.OR):
            return join(term.op is ops.AND, map(self.plainly_true, term.parts))
        if term.op is ops.FINITE:
            return "true" if term.parts[0].sort == SAMPLE else "false"
        return "true" if term.op is INTEGER and term.parts[0].sort == INT else "false"

    def domain(self, term: Call) -> str:
        if term.op.domain == UNSTATED:
            return self.unknown((term.op, "defined"), self.operands(term), BOOL)
        return "true" if term.op.domain == "True" else self.truth(template(term.op.domain, *term.args), True)

    def member(self, member: Term, collection: Term) -> str:
        match collection:
            case Every(sort):
                return "true" if fits(member.sort, sort) else self.value(call(INTEGER, member))
            case Call(ops.RANGE, ends):
                return self.truth(template("integer(c) and a <= c < b", *ends, member), True)
            case Call(ops.SET, listed):
                return join(False, (self.value(ops.equal(member, other)) for other in listed))
            case Call(ops.SAMPLES, (length,)):
                return self.value(ops.equal(call(ops.SIZE, member), length))
            case Call(ops.SUBSETS, (whole,)):
                var = fresh(Var("", ops.member_sort(whole)), member, whole)
                return self.truth(ops.for_all(var, member, call(ops.IN, var, whole)), True)
            case Call(ops.UNION, parts):
                return join(False, (self.member(member, part) for part in parts))
            case Call(ops.MAPS, (whole,)):
                var = fresh(Var("", ops.member_sort(whole)), member, whole)
                return self.truth(ops.for_all(var, whole, call(ops.DEFINED, call(ops.AT, member, var))), True)
            case Bind(ops.FILTER, over) if fits(member.sort, collection.hint.sort):
                return join(True, [self.member(member, over), self.truth(collection.at(member), True)])
            case Bind(ops.IMAGE):
                return self.quantify(False, collection, lambda body: self.truth(ops.equal(member, body), True), member)
        if collection.sort == SAMPLE:
            return self.unknown(ops.IN, self.arguments([member, collection]), BOOL)
        self.inspected.add(collection.sort)
        return self.select(member, collection)

    def select(self, member: Term, collection: Term) -> str:
        """A set is an array of truth values, so Z3 knows that sets with the same members are equal."""
        if ops.member_sort(collection) != INT:
            return f"(select {self.value(collection)} {self.value(member)})"
        return join(
            True, [self.value(call(INTEGER, member)), f"(select {self.value(collection)} {self.whole(member)})"]
        )

    def links(self) -> list[str]:
        """That the value of each set has the members that its form gives it, where that can matter."""
        found: dict[Term, str] = {}
        while waiting := [term for term in self.built if term.sort in self.inspected and term not in found]:
            for term in waiting:
                x = fresh(Var("", ops.member_sort(term)), term)
                same = f"(= {self.select(x, term)} {self.member(x, term)})"
                opened = sorted((var for var in term.free | {x} if not var.name), key=repr)
                body = join(False, [negation(self.defined(term)), same])
                found[term] = f"(forall ({' '.join(map(self.typed, opened))}) {body})"
        sets = [term for term, *_ in self.names if isinstance(term, Var)] + self.built
        every = [Var("", sort) for sort in self.quantified]
        seen = [self.seen(term) for term in sets if term.sort in self.quantified and all(v.name for v in term.free)]
        seen += [f"(forall ({self.typed(var)}) {self.seen(var)})" for var in every]
        return [*found.values(), *seen, *self.meanings]

    def finite(self, collection: Term) -> str:
        empty = collection.op is ops.FILTER and collection.parts[1] == FALSE
        if empty or collection.sort == SAMPLE or collection.op in (ops.RANGE, ops.SET):
            return "true"
        if collection.op in (ops.SUBSETS, ops.UNION):
            return join(True, map(self.finite, collection.parts))
        if collection.op in (ops.FILTER, ops.IMAGE) and (source := self.finite(collection.parts[0])) != "false":
            return join(False, [source, self.unknown(ops.FINITE, self.arguments([collection]), BOOL)])
        return self.unknown(ops.FINITE, self.arguments([collection]), BOOL)

    def quantify(self, every: bool, binder: Bind, translate: Callable[[Term], str], *avoid: Term) -> str:
        """All, or else some, of the binder's members give a body whose translation is true."""
        var = fresh(Var("", binder.hint.sort), binder, *avoid)
        self.quantified |= {var.sort: None} if var.sort.name == "set" else {}
        member = join(True, [self.seen(var), self.member(var, binder.over)])
        body = join(not every, [negation(member) if every else member, translate(binder.at(var))])
        return body if body in ("true", "false") else f"({'forall' if every else 'exists'} ({self.typed(var)}) {body})"

    def named(self, term: Bind, meaning: str) -> str:
        """Like the value of any binder, its truth depends only on its shape and on the parts outside that."""
        name = self.opaque(term, "true", BOOL)
        opened = " ".join(self.typed(var) for var in sorted(term.free, key=repr) if not var.name)
        self.meanings.append(f"(forall ({opened}) (= {name} {meaning}))" if opened else f"(= {name} {meaning})")
        return name

    def seen(self, term: Term) -> str:
        """Always true. Z3 tries a quantifier at the terms that it can match, and a set would often offer it none."""
        return self.unknown("seen", self.arguments([term]), BOOL) if term.sort.name == "set" else "true"

    def opaque(self, term: Bind, role: str, sort: Sort) -> str:
        """One unknown function for each shape of binder, applied to the parts that its variable does not reach."""
        args: list[tuple[str, Sort]] = []

        def shape(part: Term) -> Hashable:
            if part is not term and not part.loose:
                args.extend([*self.arguments([part]), (self.defined(part), BOOL)])
                return None
            part = unfolded(part)
            return part if isinstance(part, Bound) else (part.op, *map(shape, part.parts))

        return self.unknown((role, shape(term)), args, sort)

    def operands(self, term: Call) -> list[tuple[str, Sort]]:
        """A place has a value only if it is whole, and Z3 matches integers better than reals."""
        if term.op in (ops.DRAW, ops.COORDINATE) or (term.op is ops.AT and term.args[0].sort.parts == (INT,)):
            return [*self.arguments(term.args[:1]), (self.whole(term.args[1]), INT)]
        return self.arguments(term.args)

    def arguments(self, terms: Iterable[Term]) -> list[tuple[str, Sort]]:
        return [(self.value(term), REAL if term.sort in NUMERIC else term.sort) for term in terms]

    def unknown(self, key: Hashable, args: list[tuple[str, Sort]], sort: Sort, whole: bool = False) -> str:
        signature = f"({' '.join(self.sort(kind) for _, kind in args)}) {self.sort(sort)}"
        name = self.declared(key, "declare-fun", signature)
        applied = f"({name} {' '.join(value for value, _ in args)})" if args else name
        return f"(to_real {applied})" if sort == INT and not whole else applied

    def shortened(self, text: str, term: Term, is_value: bool) -> str:
        if len(text) <= LONGEST:
            return text
        opened = sorted((var for var in term.free if not var.name), key=repr)
        sort = self.sort(BOOL if not is_value else REAL if term.sort in NUMERIC else term.sort)
        definition = f"({' '.join(map(self.typed, opened))}) {sort} {text}"
        name = self.declared("definition", "define-fun", definition)
        return f"({name} {' '.join(map(self.variable, opened))})" if opened else name

    def variable(self, var: Var) -> str:
        return self.declared(var, "declare-const", self.sort(var.sort))

    def typed(self, var: Var) -> str:
        return f"({self.variable(var)} {self.sort(var.sort)})"

    def sort(self, sort: Sort) -> str:
        if sort.name == "set":
            return f"(Array {self.sort(sort.parts[0])} Bool)"
        return {BOOL: "Bool", INT: "Int", REAL: "Real"}.get(sort) or self.declared(sort, "declare-sort", "0")

    def declared(self, key: Hashable, command: str, rest: str) -> str:
        return self.names.setdefault((key, command, rest), self.spelling.format(len(self.names)))


def _numeral(top: int, bottom: int) -> str:
    size = f"{Decimal(abs(top))}.0" if bottom == 1 else f"(/ {Decimal(abs(top))}.0 {Decimal(bottom)}.0)"
    return size if top >= 0 else f"(- {size})"
