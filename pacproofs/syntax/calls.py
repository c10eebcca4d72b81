"""Reading the arguments of a function, and writing a function that the strict syntax lacks in terms of others."""

from fractions import Fraction
from typing import TYPE_CHECKING

from pacproofs.core.formula.written import TRUE, Form, Loop, Name, Numeral, Written, names
from pacproofs.core.logic.sorts import INT, NUMERIC
from pacproofs.errors import InputError
from pacproofs.syntax import customs, events, sets
from pacproofs.syntax.grammar import (
    Node,
    Part,
    Token,
    ambiguous,
    is_bracket,
    is_token,
    items_of,
    lone_atom,
    separators_of,
)
from pacproofs.syntax.strict import EULER, ONE, call, strict

if TYPE_CHECKING:
    from pacproofs.syntax.reader import Reader

SIZES = ("H", "X", "C", "S")  # where one of these is a whole number, it stands for a size, and |H| is H


def arguments(reader: "Reader", name: str, bracket: Part) -> Written:
    """A function at the arguments in this bracket: values, a generator, and perhaps `target=` or `sample=`."""
    if name == "Pr" and reader.vocabulary.is_in_proof and separators_of(bracket)[:1] == [":"]:
        if is_token(lone_atom(items_of(bracket)[0]), "WORD", "S"):
            return call(name, sets.written_set(reader, bracket))
        cure = "write Pr[A and B] / Pr[B]"
        raise InputError("a conditional probability is not read", cure, code="syntax")
    items, keywords = reader.listed(bracket), []
    while len(items) > 1 and (keyword := _keyword(items[-1])):
        keywords.append((keyword, reader.read(items.pop().parts[2])))
    if name == "Pr" and reader.vocabulary.is_in_proof:
        items = [events.jointly(items)]
        if of_a_point := customs.chance_of_a_point(reader, items[0]):
            return of_a_point
    inner = lone_atom(items[0])
    if inner and is_bracket(inner, "(", "[") and [item.rule for item in items_of(inner)] == ["generator"]:
        items[0] = items_of(inner)[0]
    if items[0].rule == "generator":
        result = reader.generator(name, items[0], tuple(map(reader.number, items[1:])))
    elif name in ("sum", "prod") and len(items) == 4 and (var := reader.variable(items[1])):
        over = sets.inclusive_range(reader.number(items[2]), reader.number(items[3]))  # as in sum(i**2, i, 1, n)
        result = Loop(name, var, over, TRUE, reader.binding(var.id, over).number(items[0]))
    elif len(items) == 1 and items[0].rule == "stacked":
        result = function(reader, name, [reader.group(bracket)])
    else:
        result = function(reader, name, _values(reader, name, items))
    for key, value in reversed(keywords):
        result = Form(key, (result, value))
    return result


def _values(reader: "Reader", name: str, items: list[Node]) -> list[Written]:
    """A concept, or a let of one parameter, takes coordinates as one point: g(0, 1)."""
    if reader.vocabulary.is_built_in(name):
        takes_sets = name in ("size", "subsets", "union", "maps", "finite")
        return [reader.read(item) if takes_sets else reader.number(item) for item in items]
    values = [reader.read(item) for item in items]
    is_unary = reader.vocabulary.arity(name) <= 1 and name in reader.vocabulary.names
    if is_unary and len(values) > 1 and all(reader.vocabulary.sort(value) in (*NUMERIC, None) for value in values):
        return [Form("point", tuple(values))]
    return values


def function(reader: "Reader", name: str, args: list[Written]) -> Written:
    """A call, with the functions that the strict syntax lacks written in terms of those that it has."""
    match name if reader.vocabulary.is_built_in(name) else "", args:
        case "log" | "lg", [a]:
            readings = [strict(call(logarithm, a)) for logarithm in ("ln", "log2", "log10")]
            cure = "write ln, log2 or log10"
            raise InputError(f"'{name}' is ambiguous", cure, code="ambiguous", readings=readings)
        case "log" | "lg", [a, base]:
            usual_bases = (Numeral(Fraction(2)), Numeral(Fraction(10)), EULER)
            if a in usual_bases and base not in usual_bases:
                raise ambiguous(f"'{name}'", strict(logarithm(a, base)), strict(logarithm(base, a)))
            return logarithm(a, base)
        case "pow", [a, b]:
            return call("exp", b) if a == EULER else Form("**", (a, b))
        case "root", [a]:
            return call("sqrt", a)
        case "root", [a, degree]:
            return root(a, degree)
        case "cbrt", [a]:
            return root(a, Numeral(Fraction(3)))
        case "size", [Name(size) as a] if size in SIZES and reader.vocabulary.sort(a) == INT:
            return a
    return call(name, *args)


def logarithm(a: Written, base: Written) -> Written:
    if base in (Numeral(Fraction(2)), Numeral(Fraction(10))):
        return call(f"log{strict(base)}", a)
    return call("ln", a) if base == EULER else Form("/", (call("ln", a), call("ln", base)))


def root(a: Written, degree: Written) -> Written:
    if degree == Numeral(Fraction(2)):
        return call("sqrt", a)
    is_odd = isinstance(degree, Numeral) and degree.value % 2 == 1
    if is_odd and isinstance(a, Form) and a.op == "neg" and not names(a):
        return Form("neg", (root(a.args[0], degree),))
    return Form("**", (a, Form("/", (ONE, degree))))


def _keyword(item: Node) -> str | None:
    match item:
        case Node("comparison", (Node("product", (Token("WORD", "target" | "sample" as key),)), Token(_, "="), _)):
            return key
    return None
