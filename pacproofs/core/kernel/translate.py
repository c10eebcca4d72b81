"""Terms as first-order formulas for a solver, in SMT-LIB.

Whatever has no meaning here is an unknown function. Z3's functions are total, so each term has two
translations: whether it is `defined`, and its `value`, which is arbitrary where it is not. The translation
is sound if the true meanings, however they are filled in there, make every formula come out as it should.
"""

from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from functools import lru_cache, wraps
from typing import Any, NamedTuple, TypeVar

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.bounded import bounded
from pacproofs.core.kernel.script import Memory, Note, Script, length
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

Translator = TypeVar("Translator", bound=Callable[..., str])

LONGEST = 300  # a longer translation gets a name, so that shared parts are written once
LARGEST_PRODUCT = 12
LARGEST_DIVISOR = 1000
LARGEST_UNFOLDING = 20_000  # in nodes, of a binder
MOST_PIECES = 20_000  # that are kept for later questions
LOGIC = (ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.HOLDS, ops.DEFINED, ops.ALL, ops.ANY)
SET_FORMS = (ops.RANGE, ops.SET, ops.SUBSETS, ops.UNION, ops.FILTER, ops.IMAGE)
NONLINEAR = {MULTIPLY: "times", DIVIDE: "over"}  # the solver defines these
RING = (ADD, SUBTRACT, NEGATE, MULTIPLY)
BUILT_IN_SORTS = {BOOL: "Bool", INT: "Int", REAL: "Real"}
NATIVE = (TRUE.op, FALSE.op, ops.IF, ops.EQUAL)


def unfolded(term: Term) -> Term:
    """Write an operator that is defined by others in those others. Any other term is returned as it is."""
    if term.op is WHOLE_POWER:  # its formula would be read as itself again
        base, exponent = term.parts
        is_natural = isinstance(exponent, Num) and exponent.value >= 0
        return call(POWER, base, exponent) if is_natural else term
    if isinstance(term, Call) and term.op.means and is_arithmetic(term.op):
        return template(term.op.means, *term.args)
    return term


@lru_cache(maxsize=1 << 12)
def _unfolded_size(term: Term) -> int:
    """How many nodes its shape has, once it is unfolded throughout. Each `abs` triples what is inside it."""
    return 1 + sum(_unfolded_size(part) if part.loose else 1 for part in unfolded(term).parts)


def is_product(term: Term) -> bool:
    """Whether it is a small power that is multiplied out. Powers of powers are not, or the degree could explode."""
    if term.op is not POWER or rational(term.parts[1]) not in range(1, LARGEST_PRODUCT + 1):
        return False
    return not any(unfolded(part).op is POWER and (part.free or part.loose) for part in walk(term.parts[0]))


def _is_whole(term: Term, branches: bool) -> bool:
    """Whether Z3 can see that it is a whole number, by linear arithmetic alone."""
    if term.op in RING:
        is_linear = term.op is not MULTIPLY or any(rational(part) is not None for part in term.parts)
        return is_linear and all(_is_whole(part, branches) for part in term.parts)
    if isinstance(term, Call) and (term.op.means or term.op is ops.IF):
        return branches and term.sort == INT and unfolded(term).op is ops.IF
    return term.sort == INT


def _is_nonlinear(term: Call) -> bool:
    """Whether it multiplies two unknowns, or divides by one."""
    if term.op is MULTIPLY:
        return rational(term.args[0]) is None and rational(term.args[1]) is None
    return term.op is DIVIDE and rational(term.args[1]) is None


def _quantified_variables(variables: Iterable[Var]) -> list[Var]:
    """Those at which the translation itself has opened a binder. They alone have no name."""
    return sorted((var for var in variables if not var.name), key=repr)


def all_of(formulas: Iterable[str]) -> str:
    return _joined("and", formulas, neutral="true", decisive="false")


def any_of(formulas: Iterable[str]) -> str:
    return _joined("or", formulas, neutral="false", decisive="true")


def _joined(connective: str, formulas: Iterable[str], neutral: str, decisive: str) -> str:
    kept = list(dict.fromkeys(formula for formula in formulas if formula != neutral))
    if decisive in kept:
        return decisive
    if not kept:
        return neutral
    if len(kept) == 1:
        return kept[0]
    return f"({connective} {' '.join(kept)})"


def negation(formula: str) -> str:
    return {"true": "false", "false": "true"}.get(formula, f"(not {formula})")


def _remembered(method: Translator) -> Translator:
    """Translate each term only once, and give a long translation a name."""
    is_value = method.__name__ == "value"

    @wraps(method)
    def remembered(self: "Translation", term: Term, *more: Any) -> str:
        key = (method, term, *more)
        piece = self.memory.pieces.get(key)
        if piece is None:
            self.spend(1)
            outer_notes, self.notes = self.notes, {}
            text = self.shortened(method(self, term, *more), term, is_value)
            piece = self.memory.pieces[key] = text, self.notes
            self.notes = outer_notes
        text, notes = piece
        self.notes |= notes
        return text

    return remembered  # type: ignore[return-value]


class Dialect(NamedTuple):
    """The choices that a translation has. Each is sound."""

    naming: bool = False  # whether each quantified formula gets a name, so that it is known when it comes again
    multiplies_out: bool = True  # whether a small power is a product, and not an unknown function
    whole_branches: bool = False  # whether an `if` between whole numbers is an integer, and not a real
    remainders: bool = False  # whether integer(n/2) is said by a remainder
    keys_sets: bool = False  # whether a set that is a member goes by a key, as cvc5 indexes no array by arrays


USUAL = Dialect()
_MEMORIES: dict[Dialect, Memory] = {}


def _shared_memory(dialect: Dialect) -> Memory:
    """The memory that the questions in this dialect share. It is begun again when it has grown large."""
    if dialect not in _MEMORIES or len(_MEMORIES[dialect].pieces) > MOST_PIECES:
        _MEMORIES[dialect] = Memory()
    return _MEMORIES[dialect]


class Translation(Script):
    """The text of one question to a solver."""

    def __init__(self, dialect: Dialect = USUAL, *, is_shared: bool = False) -> None:
        super().__init__(_shared_memory(dialect) if is_shared else None)
        self.dialect = dialect

    def stated(self, formula: Term) -> str:
        """Say that the formula is true."""
        return self.truth(formula, True)

    @_remembered
    def truth(self, term: Term, wanted: bool) -> str:
        """Say that the formula has a value, and that this is `wanted`."""
        match term:
            case Call(ops.NOT, (a,)):
                return self.truth(a, not wanted)
            case Call(ops.HOLDS, (a,)):
                return self.truth(a, True) if wanted else negation(self.truth(a, True))
            case Call(ops.DEFINED, (a,)):
                return self.defined(a) if wanted else negation(self.defined(a))
            case Call(ops.AND, args):
                parts = [self.truth(arg, wanted) for arg in args]
                return all_of(parts) if wanted else any_of(parts)
            case Call(ops.OR, args):
                parts = [self.truth(arg, wanted) for arg in args]
                return any_of(parts) if wanted else all_of(parts)
            case Call(ops.IMPLIES, (a, b)):
                if wanted:
                    return any_of([self.truth(a, False), self.truth(b, True)])
                return all_of([self.truth(a, True), self.truth(b, False)])
            case Bind(ops.ALL | ops.ANY):
                return self.quantifier_is_true(term) if wanted else self.quantifier_is_false(term)
        return all_of([self.defined(term), self.value(term) if wanted else negation(self.value(term))])

    def quantifier_is_true(self, term: Bind) -> str:
        quantify = self.for_every if term.op is ops.ALL else self.for_some
        quantified = quantify(term, lambda body: self.truth(body, True))
        meaning = all_of([self.defined(term.over), quantified])
        return self.named(term, meaning) if self.dialect.naming else meaning

    def quantifier_is_false(self, term: Bind) -> str:
        # Where no part can lack a value, false is just not true, and Z3 sees the same formula twice.
        is_total = self.plainly_defined(term)
        is_not_true = "false" if is_total == "false" else all_of([is_total, negation(self.truth(term, True))])
        if is_total == "true":
            return is_not_true
        quantify = self.for_some if term.op is ops.ALL else self.for_every
        quantified = quantify(term, lambda body: self.truth(body, False))
        return any_of([is_not_true, all_of([self.defined(term.over), quantified])])

    @_remembered
    def value(self, term: Term) -> str:
        """Say what the term is, where it is defined. Every number is a Z3 real."""
        known = term.value if isinstance(term, Num) else rational(term)
        if known is not None:
            return str(known).lower() if term.sort == BOOL else _numeral(*known.as_integer_ratio())
        if term.sort.name == "set" and (isinstance(term, Every) or term.op in SET_FORMS):
            self.note(Note.BUILT, term)
        if term.op is ops.EQUAL:
            self.note(Note.INSPECTED, term.parts[0].sort)
        term = unfolded(term)
        match term:
            case Var():
                return f"(to_real {self.variable(term)})" if term.sort == INT else self.variable(term)
            case Every():
                return self.unknown(term, [], term.sort)
            case Call() | Bind() if term.op in LOGIC:
                return self.truth(term, True)
            case Bind() if ops.is_chance(term):  # all that is known of it is that it lies between 0 and 1
                share = "1.0" if term.body.parts[0] == TRUE else self.opaque(term, "value", REAL)
                return f"(let ((p {share})) (ite (< p 0.0) 0.0 (ite (> p 1.0) 1.0 p)))"
            case Bind():
                return self.opaque(term, "value", term.sort)
        assert isinstance(term, Call)
        return self.value_of_a_call(term)

    def is_whole(self, term: Term) -> bool:
        return _is_whole(term, self.dialect.whole_branches)

    def is_a_ratio(self, term: Term) -> bool:
        """Whether it divides a whole number by a small whole constant."""
        if term.op is not DIVIDE or not self.is_whole(term.parts[0]):
            return False
        divisor = rational(term.parts[1])
        return isinstance(divisor, int) and 0 < divisor <= LARGEST_DIVISOR

    def value_of_a_call(self, term: Call) -> str:
        match term:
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
            case Call(op, (a,)) if op is INTEGER and self.dialect.remainders and self.is_a_ratio(a):
                return f"(= (mod {self.whole(a.parts[0])} {rational(a.parts[1])}) 0)"
            case Call(_, (base, exponent)) if self.dialect.multiplies_out and is_product(term):
                factors = [self.value(base)] * int(rational(exponent) or 0)
                return f"(* 1.0 {' '.join(factors)})"
            case Call(op, (a, b)) if op in (LESS, AT_MOST, ops.EQUAL) and self.is_whole(a) and self.is_whole(b):
                return f"({op.smt} {self.whole(a)} {self.whole(b)})"  # so that Z3 sees no room between k and k + 1
            case Call(op) if op in RING and self.is_whole(term):
                return f"(to_real {self.whole(term)})"
            case Call(ops.IF, (test, a, b)) if self.is_whole(term) and self.is_whole(a) and self.is_whole(b):
                return f"(to_real (ite {self.value(test)} {self.whole(a)} {self.whole(b)}))"
            case Call(op, (a, b)) if _is_nonlinear(term):
                return f"({NONLINEAR[op]} {self.value(a)} {self.value(b)})"
            case Call(op, args) if op.smt and (op in NATIVE or is_arithmetic(op)):
                return f"({op.smt} {' '.join(map(self.value, args))})" if args else op.smt
        return self.unknown(term.op, self.operands(term), term.sort)

    def whole(self, term: Term) -> str:
        """Give the value of a whole number as a Z3 integer."""
        if isinstance(term, Call) and term.op in RING and self.is_whole(term):
            return f"({term.op.smt} {' '.join(map(self.whole, term.args))})"
        if isinstance(term, Var) and term.sort == INT:
            return self.variable(term)
        return f"(to_int {self.value(term)})"

    @_remembered
    def defined(self, term: Term) -> str:
        """Say that the term has a value."""
        if not isinstance(term, Call | Bind) or term.op in (ops.HOLDS, ops.DEFINED, ops.FUNCTION):
            return "true"
        if rational(term) is not None:
            return "true"
        if term.op in LOGIC or term.op is ops.IF:
            return self.choice_is_defined(term)
        if isinstance(term, Call):
            return all_of([*map(self.defined, term.args), self.domain(term)])
        return self.binder_is_defined(term)

    def choice_is_defined(self, term: Term) -> str:
        """A formula has a value if it is true or false. An `if` has one if its test and the chosen branch do."""
        plainly = self.plainly_defined(term)
        if plainly == "true":
            return plainly
        test, if_true, if_false = term.parts if term.op is ops.IF else (term, TRUE, TRUE)
        takes_the_first = all_of([self.truth(test, True), self.defined(if_true)])
        takes_the_second = all_of([self.truth(test, False), self.defined(if_false)])
        return any_of([plainly, takes_the_first, takes_the_second])

    def binder_is_defined(self, term: Bind) -> str:
        """It is enough that the body has a value throughout, and for a mean that it is bounded."""
        throughout = self.plainly_defined(term.body)
        if throughout != "true":
            throughout = any_of([throughout, self.for_every(term, self.defined)])
        is_bounded = self.truth(bounded(term), True) if term.op is ops.MEAN else "true"
        has_value = all_of([throughout, is_bounded])
        if has_value != "true":  # it may have one for reasons that we cannot see: the bad points may have no mass
            has_value = any_of([has_value, self.opaque(term, "defined", BOOL)])
        in_domain = self.truth(term.op.domain(term), True) if term.op.domain else "true"
        return all_of([*map(self.defined, (term.over, *term.args)), in_domain, has_value])

    @_remembered
    def plainly_defined(self, term: Term) -> str:
        """Say enough for the term to have a value, whatever its loose variables are, and with no quantifier."""
        if term.op in (ops.HOLDS, ops.DEFINED) or (not term.loose and term.op not in (*LOGIC, ops.IF)):
            return self.defined(term)
        parts = [self.plainly_defined(part) if part.loose else self.defined(part) for part in term.parts]
        if isinstance(term, Call) and term.op.domain != UNSTATED:
            return all_of([*parts, self.plainly_true(template(term.op.domain, *term.args))])
        if isinstance(term, Bind) and term.op in (ops.SUM, ops.PRODUCT):
            return all_of([*parts, self.plainly_true(call(ops.FINITE, term.over))])
        is_total = ops.is_chance(term) or term.op in (None, ops.ALL, ops.ANY, ops.FILTER, ops.IMAGE)
        return all_of(parts) if is_total else "false"

    def plainly_true(self, term: Term) -> str:
        """Say enough for the formula to be true, whatever its loose variables are, and with no quantifier."""
        if not term.loose:
            return self.truth(term, True)
        if term.op is ops.AND:
            return all_of(map(self.plainly_true, term.parts))
        if term.op is ops.OR:
            return any_of(map(self.plainly_true, term.parts))
        if term.op is ops.FINITE and term.parts[0].sort == SAMPLE:
            return "true"
        if term.op is INTEGER and term.parts[0].sort == INT:
            return "true"
        return "false"

    def domain(self, term: Call) -> str:
        """Say that the arguments are in the domain of the operator."""
        if term.op.domain == UNSTATED:
            return self.unknown((term.op, "defined"), self.operands(term), BOOL)
        if term.op.domain == "True":
            return "true"
        return self.truth(template(term.op.domain, *term.args), True)

    def member(self, member: Term, collection: Term) -> str:
        """Say that the term is in the collection, by what the collection's form means where it has one."""
        match collection:
            case Every(sort):
                return "true" if fits(member.sort, sort) else self.value(call(INTEGER, member))
            case Call(ops.RANGE, ends):
                return self.truth(template("integer(c) and a <= c < b", *ends, member), True)
            case Call(ops.SET, listed):
                return any_of(self.value(ops.equal(member, other)) for other in listed)
            case Call(ops.SAMPLES, (size,)):
                return self.value(ops.equal(call(ops.SIZE, member), size))
            case Call(ops.SUBSETS, (whole,)):
                var = fresh(Var("", ops.member_sort(whole)), member, whole)
                return self.truth(ops.for_all(var, member, call(ops.IN, var, whole)), True)
            case Call(ops.UNION, parts):
                return any_of(self.member(member, part) for part in parts)
            case Call(ops.MAPS, (whole,)):
                var = fresh(Var("", ops.member_sort(whole)), member, whole)
                return self.truth(ops.for_all(var, whole, call(ops.DEFINED, call(ops.AT, member, var))), True)
            case Bind(ops.FILTER, over) if fits(member.sort, collection.hint.sort):
                return all_of([self.member(member, over), self.truth(collection.at(member), True)])
            case Bind(ops.IMAGE):
                return self.for_some(collection, lambda body: self.truth(ops.equal(member, body), True), member)
        if collection.sort == SAMPLE:
            return self.unknown(ops.IN, self.arguments([member, collection]), BOOL)
        self.note(Note.INSPECTED, collection.sort)
        return self.select(member, collection)

    def select(self, member: Term, collection: Term) -> str:
        """A set is an array of truth values, so Z3 knows that sets with the same members are equal."""
        if self.is_keyed(member.sort):
            return f"(select {self.value(collection)} {self.key(member)})"
        if ops.member_sort(collection) != INT:
            return f"(select {self.value(collection)} {self.value(member)})"
        return all_of([self.value(call(INTEGER, member)), f"(select {self.value(collection)} {self.whole(member)})"])

    def is_keyed(self, member: Sort) -> bool:
        return self.dialect.keys_sets and member.name == "set"

    def key(self, member: Term) -> str:
        """Give the key of a set. Its true meaning is the set itself, so each key is that of some set."""
        sets, keys = self.sort(member.sort), self.index(member.sort)
        key_of = self.declared("key", "declare-fun", f"({sets}) {keys}")
        set_of = self.declared("set", "declare-fun", f"({keys}) {sets}")
        self.note(Note.MEANING, f"(forall ((k {keys})) (= ({key_of} ({set_of} k)) k))")
        self.note(Note.MEANING, f"(forall ((s {sets})) (! (= ({set_of} ({key_of} s)) s) :pattern (({key_of} s))))")
        return f"({key_of} {self.value(member)})"

    def index(self, member: Sort) -> str:
        """Give the sort by which a set of such members is indexed."""
        return self.declared(("keys", member), "declare-sort", "0") if self.is_keyed(member) else self.sort(member)

    def links(self) -> list[str]:
        """Return the assertions that give the names their meanings. Call it once all the formulas are stated."""
        # The value of each set has the members that its form gives it. Saying so may bring up further sets.
        memberships: dict[Term, str] = {}
        while waiting := [term for term in self.inspected_sets() if term not in memberships]:
            for term in waiting:
                memberships[term] = self.has_its_members(term)
        # Each set is `seen`, if a quantifier ranges over sets of its sort.
        seen = []
        if quantified := self.noted(Note.QUANTIFIED):
            sets = [term for term in self.noted(Note.VARIABLE) + self.noted(Note.BUILT) if term.sort in quantified]
            seen += [self.seen(term) for term in sets if not _quantified_variables(term.free)]
            for var in [Var("", sort) for sort in quantified]:
                seen.append(f"(forall ({self.typed(var)}) {self.seen(var)})")
        return [*memberships.values(), *seen, *self.noted(Note.MEANING)]

    def inspected_sets(self) -> list[Term]:
        return [term for term in self.noted(Note.BUILT) if (Note.INSPECTED, term.sort) in self.notes]

    def has_its_members(self, collection: Term) -> str:
        x = fresh(Var("", ops.member_sort(collection)), collection)
        same = f"(= {self.select(x, collection)} {self.member(x, collection)})"
        body = any_of([negation(self.defined(collection)), same])
        variables = " ".join(map(self.typed, _quantified_variables(collection.free | {x})))
        return f"(forall ({variables}) {body})"

    def finite(self, collection: Term) -> str:
        """Say that the collection is finite. One that is made from a finite source is, but need not be otherwise."""
        is_empty = collection.op is ops.FILTER and collection.parts[1] == FALSE
        if is_empty or collection.sort == SAMPLE or collection.op in (ops.RANGE, ops.SET):
            return "true"
        if collection.op in (ops.SUBSETS, ops.UNION):
            return all_of(map(self.finite, collection.parts))
        source_is_finite = self.finite(collection.parts[0]) if collection.op in (ops.FILTER, ops.IMAGE) else "false"
        return any_of([source_is_finite, self.unknown(ops.FINITE, self.arguments([collection]), BOOL)])

    def for_every(self, binder: Bind, translate: Callable[[Term], str]) -> str:
        """Say that the translation of the binder's body is true at all the members of its collection."""
        var, is_member = self.new_member(binder)
        return self.bound("forall", var, any_of([negation(is_member), translate(binder.at(var))]))

    def for_some(self, binder: Bind, translate: Callable[[Term], str], *avoid: Term) -> str:
        """Say that it is true at some member. `avoid` has any other terms that `translate` puts beside the body."""
        var, is_member = self.new_member(binder, *avoid)
        return self.bound("exists", var, all_of([is_member, translate(binder.at(var))]))

    def new_member(self, binder: Bind, *avoid: Term) -> tuple[Var, str]:
        """Return a fresh variable, and the formula that says it is in the binder's collection."""
        self.spend(binder.size)
        var = fresh(Var("", binder.hint.sort), binder, *avoid)
        if var.sort.name == "set":
            self.note(Note.QUANTIFIED, var.sort)
        return var, all_of([self.seen(var), self.member(var, binder.over)])

    def bound(self, quantifier: str, var: Var, body: str) -> str:
        return body if body in ("true", "false") else f"({quantifier} ({self.typed(var)}) {body})"

    def named(self, term: Bind, meaning: str) -> str:
        """Name a quantified formula. Like any binder, it depends only on its shape and on the parts outside that."""
        name = self.opaque(term, "true", BOOL)
        variables = " ".join(map(self.typed, _quantified_variables(term.free)))
        definition = f"(= {name} {meaning})"
        self.note(Note.MEANING, f"(forall ({variables}) {definition})" if variables else definition)
        return name

    def seen(self, term: Term) -> str:
        """This is always true. Z3 tries a quantifier at the terms that it can match, and a set often offers none."""
        return self.unknown("seen", self.arguments([term]), BOOL) if term.sort.name == "set" else "true"

    def opaque(self, term: Bind, role: str, sort: Sort) -> str:
        """Apply an unknown function, one for each shape of binder, to the parts that hold no bound variable."""
        args: list[tuple[str, Sort]] = []
        unfolds = _unfolded_size(term) <= LARGEST_UNFOLDING

        def shape(part: Term) -> Hashable:
            self.spend(1)
            if part is not term and not part.loose:
                args.extend([*self.arguments([part]), (self.defined(part), BOOL)])
                return None
            if unfolds:
                part = unfolded(part)
            return part if isinstance(part, Bound) else (part.op, *map(shape, part.parts))

        return self.unknown((role, shape(term)), args, sort)

    def operands(self, term: Call) -> list[tuple[str, Sort]]:
        """A place has a value only if it is whole, and Z3 matches integers better than reals."""
        if term.op in (ops.DRAW, ops.COORDINATE) or (term.op is ops.AT and term.args[0].sort.parts == (INT,)):
            return [*self.arguments(term.args[:1]), (self.whole(term.args[1]), INT)]
        return self.arguments(term.args)

    def arguments(self, terms: Iterable[Term]) -> list[tuple[str, Sort]]:
        return [(self.value(term), _sort_of_value(term)) for term in terms]

    def unknown(self, key: Hashable, args: list[tuple[str, Sort]], sort: Sort, whole: bool = False) -> str:
        """Apply the unknown function that has this key. An integer result becomes a real, unless `whole`."""
        signature = f"({' '.join(self.sort(kind) for _, kind in args)}) {self.sort(sort)}"
        name = self.declared(key, "declare-fun", signature)
        applied = f"({name} {' '.join(value for value, _ in args)})" if args else name
        return f"(to_real {applied})" if sort == INT and not whole else applied

    def shortened(self, text: str, term: Term, is_value: bool) -> str:
        """Define a name for a long text, which is the term's value or else a formula about it."""
        if length(text) <= LONGEST:
            return text
        opened = _quantified_variables(term.free)
        sort = self.sort(_sort_of_value(term) if is_value else BOOL)
        definition = f"({' '.join(map(self.typed, opened))}) {sort} {text}"
        name = self.declared("definition", "define-fun", definition)
        return f"({name} {' '.join(map(self.variable, opened))})" if opened else name

    def variable(self, var: Var) -> str:
        if var.sort.name == "set":
            self.note(Note.VARIABLE, var)
        return self.declared(var, "declare-const", self.sort(var.sort))

    def typed(self, var: Var) -> str:
        return f"({self.variable(var)} {self.sort(var.sort)})"

    def sort(self, sort: Sort) -> str:
        if sort.name == "set":
            return f"(Array {self.index(sort.parts[0])} Bool)"
        return BUILT_IN_SORTS.get(sort) or self.declared(sort, "declare-sort", "0")


def _sort_of_value(term: Term) -> Sort:
    return REAL if term.sort in NUMERIC else term.sort


def _numeral(top: int, bottom: int) -> str:
    """Write a fraction. It goes through Decimal, since str refuses a very long integer."""
    size = f"{Decimal(abs(top))}.0" if bottom == 1 else f"(/ {Decimal(abs(top))}.0 {Decimal(bottom)}.0)"
    return size if top >= 0 else f"(- {size})"
