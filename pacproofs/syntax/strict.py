"""Written trees: building them, substituting in them, and printing them in the strict syntax of a spec file."""

from collections.abc import Callable
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from itertools import pairwise

from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import MAX_DEPTH
from pacproofs.core.formula.written import COMPARISONS, TRUE, Form, Loop, Name, Numeral, Written
from pacproofs.errors import InputError
from pacproofs.syntax.grammar import too_deep

# How tightly each form binds.
IF, OR, AND, NOT, RELATION, ADD, TIMES, MINUS, POWER, ATOM = range(10)


def call(name: str, *args: Written) -> Form:
    return Form("call", (Name(name), *args))


ZERO, ONE = Numeral(Fraction(0)), Numeral(Fraction(1))
EULER = call("exp", ONE)


def number(value: Rational) -> Written:
    """The tree for any rational. A numeral alone is a decimal, and is not negative."""
    if value < 0:
        return Form("neg", (number(-value),))
    if 10**100 % value.denominator == 0:
        return Numeral(Fraction(value))
    return Form("/", (Numeral(Fraction(value.numerator)), Numeral(Fraction(value.denominator))))


def replaced(node: Written, replacement: Callable[[Written], Written | None]) -> Written:
    """With the outermost parts for which there is a replacement replaced. A loop's own variable is left alone."""
    if (new := replacement(node)) is not None:
        return new
    if isinstance(node, Form):
        return Form(node.op, tuple(replaced(arg, replacement) for arg in node.args))
    if not isinstance(node, Loop):
        return node

    def inner(part: Written) -> Written | None:
        return part if part == node.var else replacement(part)

    over, args = replaced(node.over, replacement), tuple(replaced(arg, replacement) for arg in node.args)
    return Loop(node.op, node.var, over, replaced(node.where, inner), replaced(node.body, inner), args)


def is_chain(args: tuple[Written, ...]) -> bool:
    """Whether it was typed as a < b < c, in which case the links share their middle terms."""
    links = [arg.args for arg in args if isinstance(arg, Form) and arg.op in COMPARISONS]
    return len(links) == len(args) and all(a[1] is b[0] for a, b in pairwise(links))


def decimal_text(value: Fraction) -> str:
    """All the digits of a numeral, with a power of ten in place of a long run of zeros."""
    places = value.denominator.bit_length()
    exact = Decimal(value.numerator * 10**places // value.denominator).scaleb(-places, Context(prec=MAX_PREC))
    exact = exact.normalize(Context(prec=MAX_PREC))
    is_plain = exact.adjusted() > -9 and int(exact.as_tuple().exponent) < 16
    return format(exact, "f" if is_plain else "e").replace("e+", "e")


def is_as_typed(reading: str, typed: str) -> bool:
    """Whether showing the reading would only repeat the text."""
    has_split_number = any(left[-1].isdigit() and right[0].isdigit() for left, right in pairwise(typed.split()))
    return not has_split_number and "".join(reading.split()) == "".join(typed.split())


def strict(node: Written) -> str:
    """The text that the strict parser reads as this very tree."""
    return _Printer().at(node, IF)


def _ends_with_first_power(node: Written) -> bool:
    while isinstance(node, Form) and node.op in ("*", "/", "neg"):
        node = node.args[-1]
    return isinstance(node, Form) and node.op == "**" and node.args[1] == ONE


class _Printer:
    def __init__(self) -> None:
        self.depth = 0

    def at(self, node: Written, level: int) -> str:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep()
        text, own = self.write(node)
        self.depth -= 1
        return f"({text})" if own < level else text

    def listed(self, nodes: tuple[Written, ...]) -> str:
        return ", ".join(self.at(node, IF) for node in nodes)

    def write(self, node: Written) -> tuple[str, int]:
        match node:
            case Numeral(value):
                return decimal_text(value), ATOM
            case Name(name):
                return name, ATOM
            case Loop("set"):
                return f"{{{self.generator(node)}}}", ATOM
            case Loop() if not node.args:
                return f"{node.op}({self.generator(node)})", ATOM
            case Loop() | Form("call" | "target" | "sample"):
                name, arguments = self.called(node)
                return f"{name}({', '.join(arguments)})", ATOM
        return self.operation(node)

    def generator(self, node: Loop) -> str:
        where = "" if node.where == TRUE else f" if {self.at(node.where, OR)}"
        return f"{self.at(node.body, IF)} for {node.var.id} in {self.at(node.over, OR)}{where}"

    def called(self, node: Written) -> tuple[str, list[str]]:
        match node:
            case Form("call", (Name(name), *args)):
                return name, [self.at(arg, IF) for arg in args]
            case Loop() if node.op != "set":
                return node.op, [f"({self.generator(node)})", *(self.at(arg, IF) for arg in node.args)]
            case Form("target" | "sample" as key, (inner, value)):
                name, arguments = self.called(inner)
                return name, [*arguments, f"{key}={self.at(value, IF)}"]
        raise InputError("only a function takes another target or sample", "move it to one", code="syntax")

    def operation(self, node: Form) -> tuple[str, int]:
        match node.op, node.args:
            case "True" | "False", _:
                return node.op, ATOM
            case "if", (test, a, b):
                return f"{self.at(a, OR)} if {self.at(test, OR)} else {self.at(b, IF)}", IF
            case "and", links if is_chain(links):
                forms = [link for link in links if isinstance(link, Form)]
                rest = "".join(f" {link.op} {self.at(link.args[1], ADD)}" for link in forms)
                return self.at(forms[0].args[0], ADD) + rest, RELATION
            case "and" | "or", args:
                level = AND if node.op == "and" else OR
                return f" {node.op} ".join(self.at(arg, level + 1) for arg in args), level
            case "not", (a,):
                return f"not {self.at(a, NOT)}", NOT
            case "neg", (a,):
                return f"-{self.at(a, POWER)}", MINUS
            case "+" | "-", (a, b):
                return f"{self.at(a, ADD)} {node.op} {self.at(b, TIMES)}", ADD
            case "/", (a, Numeral() as b) if _ends_with_first_power(a):
                return f"({self.at(a, IF)})/{self.at(b, POWER)}", TIMES  # m**1/2 looks like a root
            case "*" | "/", (a, b):
                return f"{self.at(a, TIMES)}{node.op}{self.at(b, POWER)}", TIMES
            case "**", (a, b):
                return f"{self.at(a, ATOM)}**{self.at(b, ATOM)}", POWER
            case "index", (whole, index):
                return f"{self.at(whole, ATOM)}[{self.at(index, IF)}]", ATOM
            case "apply", (concept, point):
                return f"{self.at(concept, ATOM)}({self.at(point, IF)})", ATOM
            case "set", args:
                return f"{{{self.listed(args)}}}", ATOM
            case "point", args:
                return f"({self.listed(args)},)" if len(args) == 1 else f"({self.listed(args)})", ATOM
        left, right = node.args
        return f"{self.at(left, ADD)} {node.op} {self.at(right, ADD)}", RELATION
