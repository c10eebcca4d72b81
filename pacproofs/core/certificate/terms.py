"""Terms as JSON, and back.

A term is written out once, as a list such as ["<=", "0", ["exp", 3]]. It then has the next number, and that stands
for it from there on. A string is a numeral. The terms of a statement get their numbers without being written at all.

>>> from pacproofs.core.formula.resolve import Scope
>>> term = Scope({"x": Var("x", REAL)}).read("x/2 <= exp(x/2)")
>>> TermTable().write(term)
['<=', ['/', ['var', 'x', 'real', 0, False], '2'], ['exp', 2]]
>>> TermTable().read(_) == term
True
"""

import re
from collections.abc import Collection
from fractions import Fraction
from hashlib import sha256
from typing import Any

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import NUMBERS
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import (
    BOOL,
    CONCEPT,
    INT,
    MEMBER,
    POINT,
    REAL,
    SAMPLE,
    Sort,
    function_of,
    members,
    set_of,
)
from pacproofs.core.logic.terms import Bind, Binder, Bound, Call, Every, Num, Operator, Term, Var
from pacproofs.errors import Refused

Json = Any

_CONSTANTS = [value.op for value in vars(ops).values() if isinstance(value, Call)]
OPERATORS = {op.name: op for op in (*NUMBERS.values(), *_CONSTANTS, *vars(ops).values()) if isinstance(op, Operator)}
BINDERS = {binder.name: binder for binder in vars(ops).values() if isinstance(binder, Binder)}
SORTS = (BOOL, INT, REAL, POINT, CONCEPT, SAMPLE, MEMBER)
OF_THE_MODEL = "model."  # which starts the name of one of its functions
NUMERAL = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")
LONGEST_SORT = 100


def digest(*parts: object) -> str:
    """A short hash. It only tells that something has changed, and no verdict rests on it."""
    return sha256(repr(parts).encode()).hexdigest()[:8]


class TermTable:
    """The terms of one proof. Its writer and its reader meet them in the same order, and so number them alike."""

    def __init__(self, functions_of_the_model: Collection[Operator] = ()) -> None:
        self.operators = OPERATORS | {OF_THE_MODEL + op.name: op for op in functions_of_the_model}
        # A model may have sorts of its own, such as the sides of a box.
        own_sorts = [_innermost(op.gives) for op in functions_of_the_model if isinstance(op.gives, Sort)]
        self.sorts = {sort.name: sort for sort in (*own_sorts, *SORTS)}
        self.terms: list[Term] = []
        self.numbers: dict[Term, int] = {}

    def include(self, statement: Sequent) -> str:
        """Number the terms of a statement that both sides know, and return a digest of it."""
        return digest([self.write(formula) for formula in statement.formulas])

    def write(self, term: Term) -> Json:
        number = self.numbers.get(term)
        if number is not None:
            return number
        written = self._written_out(term)
        self._add(term)
        return written

    def read(self, data: Json) -> Term:
        if type(data) is int:
            if not 0 <= data < len(self.terms):
                raise Refused(f"there is no term number {data}")
            return self.terms[data]
        term = self._built(data)
        self._add(term)
        return term

    def read_variable(self, data: Json) -> Var:
        term = self.read(data)
        if not isinstance(term, Var):
            raise Refused("a variable is needed")
        return term

    def _add(self, term: Term) -> None:
        self.numbers.setdefault(term, len(self.terms))
        self.terms.append(term)

    def _written_out(self, term: Term) -> Json:
        match term:
            case Call(op, args):
                name = op.name if OPERATORS.get(op.name) is op else OF_THE_MODEL + op.name
                return [name, *map(self.write, args)]
            case Bind(op):
                return ["for", op.name, *map(self.write, term.parts)]
            case Var():
                return ["var", term.name, str(term.sort), term.serial, term.fixed]
            case Bound():
                return ["bound", term.index, str(term.sort)]
            case Every():
                return ["every", str(term.member)]
        return str(term.value)

    def _built(self, data: Json) -> Term:
        match data:
            case [str(name), *args] if name in self.operators:
                return Call(self.operators[name], tuple(map(self.read, args)))
            case ["for", str(name), collection, body, *args] if name in BINDERS:
                over = self.read(collection)
                sort = members(over.sort)
                if sort is None:
                    raise Refused(f"{name} ranges over a collection")
                return Bind(BINDERS[name], over, self.read(body), tuple(map(self.read, args)), Var("x", sort))
            case ["var", str(name), str(sort_name), int(serial), bool(fixed)] if name:  # the translation's have none
                return Var(name, self._sort(sort_name), serial, fixed)
            case ["bound", int(index), str(sort_name)] if index >= 0:
                return Bound(index, self._sort(sort_name))
            case ["every", str(sort_name)]:
                return Every(self._sort(sort_name))
            case str() if NUMERAL.fullmatch(data):
                value = Fraction(data)
                return Num(value.numerator if value.denominator == 1 else value)
        raise Refused("this is no term")

    def _sort(self, written: str) -> Sort:
        if written in self.sorts:
            return self.sorts[written]
        name, _, inner = written.partition("[")
        if name not in ("set", "function") or not inner.endswith("]") or len(written) > LONGEST_SORT:
            raise Refused("this is no sort")
        part = self._sort(inner.removesuffix("]"))
        return set_of(part) if name == "set" else function_of(part)


def _innermost(sort: Sort) -> Sort:
    return _innermost(sort.parts[0]) if sort.parts else sort
