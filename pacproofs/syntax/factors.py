"""Reading one factor of a product: an atom with its signs, arguments, subscripts, factorial and exponent.

This is where the names in scope matter: f(x) is a call, and m(m + 1) a product.
"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from pacproofs.core.formula.parser import MAX_EXPONENT
from pacproofs.core.formula.written import Form, Name, Numeral, Written
from pacproofs.core.logic.sorts import CONCEPT, NUMERIC, POINT, SAMPLE
from pacproofs.errors import InputError
from pacproofs.syntax import binders, calls, customs, events, words
from pacproofs.syntax.grammar import (
    Node,
    Part,
    Token,
    ambiguous,
    first_token,
    is_bracket,
    is_token,
    items_of,
    lone_atom,
    subscript_text,
    unexpected,
)
from pacproofs.syntax.notation import SUBSCRIPTED
from pacproofs.syntax.runs import Factor, OpenEnd, Run
from pacproofs.syntax.strict import EULER, call, number, strict
from pacproofs.syntax.tokens import spelt

if TYPE_CHECKING:
    from pacproofs.syntax.reader import Reader

MOST_DIGITS = 4000


def numeral(token: Token) -> Numeral:
    """The digits that were typed, so that 0.1 is exactly 1/10."""
    digits, _, exponent = token.text.lower().partition("e")
    if len(token.text) > MOST_DIGITS or abs(int(exponent or 0)) > MAX_EXPONENT:
        cause = f"'{token.text[:40]}' has more than {MOST_DIGITS} digits, or an exponent above {MAX_EXPONENT}"
        raise InputError(cause, "use a shorter number", code="too-large")
    if digits[0] == "0" and digits[1:2].isdigit():  # as in 05, or in max(1,000, m)
        cure = "write 0.05 or 1000, with no comma"
        raise ambiguous(f"'{digits[:40]}'", "a whole number", "the end of another number", cure=cure)
    return Numeral(Fraction(digits) * Fraction(10) ** int(exponent or 0))


class Factors(Run):
    def __init__(self, reader: "Reader", parts: Iterable[Part], may_be_set: bool) -> None:
        super().__init__(parts)
        self.reader, self.vocabulary = reader, reader.vocabulary
        self.is_one_atom = may_be_set and len(self.rest) == 1

    def signed(self) -> Factor:
        signs = []
        while sign := self.accept("SIGN"):
            signs.append(sign)
        with self.reader.nested():
            factor = self.factor()
        tree = factor.tree
        for sign in reversed(signs):
            if sign.text == "-":
                tree = _negated_numerator(tree) if factor.is_fraction and sign is signs[-1] else Form("neg", (tree,))
        return replace(factor, tree=tree, start=signs[0]) if signs else factor

    def factor(self) -> Factor:
        """An atom with its arguments, subscripts, factorial and exponent."""
        factor = self.primary()
        is_euler = factor.tree == EULER and _is_bare_e(self.last)
        while self.rest and not factor.open_end:
            tree, after = factor.tree, self.rest[0]
            if self.accept("BANG"):
                if is_token(self.peek(), "BANG"):
                    raise ambiguous("'!!'", "a double factorial", "a factorial of a factorial", cure="add brackets")
                tree = call("factorial", tree)
            elif isinstance(tree, Numeral) and self.accept("PERCENT"):
                tree = Form("/", (tree, Numeral(Fraction(100))))
            elif self.accept("UNDERSCORE"):
                tree = self.subscripted(tree, self.take())
            elif self.accept("CARET"):
                return self.power(factor, is_euler)
            elif applied := self.applied(tree, after):
                tree = applied
            else:
                break
            factor, is_euler = Factor(tree, factor.start, is_bare_function=factor.is_bare_function), False
        return factor

    def applied(self, tree: Written, after: Part) -> Written | None:
        """A concept at a point, or a point or a sample at an index. A number before a bracket is a factor."""
        if not is_bracket(after, "(", "[") or isinstance(tree, Numeral):
            return None
        sort = self.vocabulary.sort(tree)
        is_unknown_and_adjacent = sort is None and not first_token(after).is_spaced
        if is_bracket(after, "[") and (sort in (POINT, SAMPLE) or is_unknown_and_adjacent):
            return Form("index", (tree, self.reader.group(self.take())))
        is_function = sort == CONCEPT or (sort is not None and sort.name == "function")
        if is_bracket(after, "(") and (is_function or is_unknown_and_adjacent):
            if isinstance(tree, Name):
                return calls.arguments(self.reader, tree.id, self.take())
            return Form("apply", (tree, self.reader.bracket(self.take(), is_alone=True)))
        return None

    def power(self, base: Factor, is_euler: bool) -> Factor:
        def raised(exponent: Written) -> Written:
            if base.tree == Numeral(Fraction(2)) and customs.is_a_set(self.reader, exponent):
                return call("subsets", exponent)
            return call("exp", exponent) if is_euler else Form("**", (base.tree, exponent))

        above = self.peek()
        is_c = above is not None and subscript_text(above) in ("c", "C")
        if is_c and (opposite := events.complement(self.reader, base.tree)):
            self.take()
            return Factor(opposite, base.start)
        is_tower = self.reader.is_literal and is_token(self.peek(1), "CARET")
        if is_bracket(self.peek(), "{") and not is_tower:
            tree = raised(self.reader.group(self.take()))
            if is_token(self.peek(), "CARET") or is_token(self.peek(), "BANG"):
                raise ambiguous(f"'{first_token(self.take()).typed}' after a power", "part of the exponent", "after it")
            return Factor(tree, base.start)
        exponent = self.signed()
        if is_token(self.last, "BANG"):
            readings = strict(raised(exponent.tree)), "the factorial of the power"
            self.reader.doubt(ambiguous("a factorial in an exponent", *readings, cure="add brackets"))
        if inner := exponent.open_end:
            end = replace(inner, rebuilt=lambda operand: raised(inner.rebuilt(operand)))
        elif exponent.start.kind == "OPEN" or exponent.is_fraction:
            end = None
        else:
            is_unsigned, is_constant = exponent.start.kind != "SIGN", is_euler or isinstance(base.tree, Numeral)
            is_tex = (base.start.is_latex or self.reader.is_in_braces) and isinstance(exponent.tree, Numeral)
            end = OpenEnd(
                exponent.tree,
                raised,
                is_exponent=True,
                stops_at_space=is_unsigned,
                stops_at_bracket=is_unsigned and (not is_constant or is_token(self.peek(), "WORD")),
                stops_at_letter=is_tex and not is_constant,
            )
        return Factor(raised(exponent.tree), base.start, end)

    def primary(self) -> Factor:
        part = self.take()
        start = first_token(part)
        if isinstance(part, Node):
            return Factor(self.reader.bracket(part, is_alone=self.is_one_atom), start)
        if part.kind == "NUMBER":
            return Factor(self.decimal(part), start)
        if part.kind != "WORD":
            raise unexpected(part)
        return words.read_symbol(self, part) or words.read_name(self, part)

    def decimal(self, token: Token) -> Written:
        r"""A numeral, with any recurring digits under a line: 0.1\overline{6}."""
        whole, point, places = token.text.partition(".")
        exponent = token.text.partition("e")[2]
        if "e" in self.vocabulary.names and 0 < len(exponent) <= 2 and abs(int(exponent)) < 9:  # we print none so small
            product = token.text.replace("e", "*e ")
            raise ambiguous(f"since e is a variable, '{token.text[:40]}'", token.text.upper(), product)
        if not point or "e" in places.lower() or not is_token(self.peek(), "WORD", r"\overline"):
            return numeral(token)
        overline = first_token(self.take())
        digits = subscript_text(self.take()) or ""
        if not digits.isascii() or not digits.isdigit() or len(whole + places + digits) > 100:
            raise unexpected(overline)
        return number(numeral(token).value + Fraction(int(digits), (10 ** len(digits) - 1) * 10 ** len(places)))

    def tex_atom(self) -> Part:
        r"""Without braces, TeX takes one character: \frac12 is a half."""
        part = self.take()
        if isinstance(part, Node) or part.is_latex or len(part.text) == 1:
            return part
        if part.kind == "WORD" and self.vocabulary.known(part.text):
            return part
        if not (part.text.isdigit() or (part.kind == "WORD" and part.text.isalnum())):
            raise unexpected(part)
        self.rest.extendleft(reversed(spelt(part.text[1:], self.vocabulary.names)))
        return Token(part.kind, part.text[0], part.text[0])

    def tex_argument(self) -> Written:
        atom = self.tex_atom()
        if is_bracket(atom) and not is_bracket(atom, "{", "("):
            raise unexpected(first_token(atom))
        return self.reader.group(atom) if isinstance(atom, Node) else self.reader.product([atom])

    def scripts(self) -> tuple[Part | None, Written | None]:
        """What stands below and above an operator, in either order."""
        below, above = None, None
        for _ in range(2):
            if below is None and self.accept("UNDERSCORE"):
                below = self.take()
            elif above is None and self.accept("CARET"):
                is_long_number = is_token(self.peek(), "NUMBER")  # whoever writes ^10 means ten
                above = numeral(first_token(self.take())) if is_long_number else self.tex_argument()
        return below, above

    def subscripted(self, tree: Written, below: Part) -> Written:
        """A coordinate, a model's symbol that is typeset like one, or `c := f` below a call."""
        if binders.is_override(below):
            left, _, right = items_of(below)[0].parts
            key = "target" if is_token(lone_atom(left), "WORD", "c") else "sample"
            return Form(key, (tree, self.reader.read(right)))
        sort = self.vocabulary.sort(tree)
        if sort is None:
            sort = CONCEPT if tree in (Name("f"), Name("g")) else POINT
        if sort == POINT and self.vocabulary.scope.symbols is not None:
            return call("coordinate", tree, self.reader.product([below]))
        for name, symbol in (self.vocabulary.scope.symbols or {}).items():
            if symbol.latex == SUBSCRIPTED and symbol.takes[0] == sort:
                return call(name, tree, self.reader.product([below]))
        if self.vocabulary.is_in_proof and (usual := customs.subscripted(self.reader, tree, sort, below)):
            return usual
        if isinstance(tree, Name) and sort in NUMERIC and (subscript := subscript_text(below)):
            raise self.vocabulary.unknown(f"{tree.id}_{subscript}")
        raise InputError(f"'{strict(tree)[:40]}' takes no subscript", "write an index as in x[0]", code="syntax")


def _is_bare_e(part: Part | None) -> bool:
    """e^x is exp(x), while (e)^x and exp(1)^x are powers."""
    if part and is_bracket(part, "{"):
        part = lone_atom(items_of(part)[0])
    return is_token(part, "WORD")


def _negated_numerator(tree: Written) -> Written:
    """The minus before a fraction goes to its first factor, as it does in -a*b/c."""
    divisors = []
    while isinstance(tree, Form) and tree.op in ("*", "/"):
        divisors.append((tree.op, tree.args[1]))
        tree = tree.args[0]
    result = Form("neg", (tree,))
    for op, operand in reversed(divisors):
        result = Form(op, (result, operand))
    return result
