"""Reading a run of factors, which the grammar leaves flat.

This is where the names in scope matter: f(x) is a call and m(m + 1) a product, and `em` is e times m. It is also where
a text can be read in two ways. A factor written side by side with the one before is refused after a slash (1/2m), after
a bare exponent (2^2m) and after a function without brackets (ln 2n), since writers differ on how far those reach.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from pacproofs.core.formula.parser import MAX_EXPONENT, is_name, spell_name
from pacproofs.core.formula.written import FALSE, TRUE, Form, Loop, Name, Numeral, Written
from pacproofs.core.logic.sorts import BOOL, CONCEPT, NUMERIC, POINT, SAMPLE
from pacproofs.errors import InputError
from pacproofs.syntax import binders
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
    separators_of,
    subscript_text,
    unexpected,
    unfinished,
)
from pacproofs.syntax.notation import SUBSCRIPTED
from pacproofs.syntax.spellings import LOGARITHMS, PREFIX_FUNCTIONS
from pacproofs.syntax.strict import EULER, ONE, call, number, strict
from pacproofs.syntax.tokens import spelt

if TYPE_CHECKING:
    from pacproofs.syntax.reader import Reader

MOST_DIGITS = 4000
BIG_OPERATORS = {r"\sum": "sum", r"\prod": "prod", "Σ": "sum", "Π": "prod", "Sigma": "sum"}


@dataclass(frozen=True)
class OpenEnd:
    """The argument or the exponent with which a factor ends, where no bracket says that it stops there."""

    operand: Written
    rebuilt: Callable[[Written], Written]  # the factor, with another operand
    is_exponent: bool = False
    stops_at_space: bool = False
    stops_at_bracket: bool = False
    stops_at_letter: bool = False


@dataclass(frozen=True)
class Factor:
    tree: Written
    start: Token
    open_end: OpenEnd | None = None
    is_fraction: bool = False  # a \frac, with nothing attached
    is_logarithm: bool = False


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


class Product:
    def __init__(self, reader: "Reader", parts: Iterable[Part]) -> None:
        self.reader, self.vocabulary, self.rest = reader, reader.vocabulary, deque(parts)
        self.is_one_atom = len(self.rest) == 1
        self.last: Part | None = None  # the part that was read last

    def peek(self, ahead: int = 0) -> Part | None:
        return self.rest[ahead] if ahead < len(self.rest) else None

    def take(self) -> Part:
        if not self.rest:
            raise unfinished(first_token(self.last or Token("WORD", "")))
        self.last = self.rest.popleft()
        return self.last

    def accept(self, kind: str) -> Token | None:
        return first_token(self.take()) if is_token(self.peek(), kind) else None

    def read(self) -> Written:
        previous = self.signed()
        product, divided = previous.tree, None  # `divided` is what stands before a slash, while its divisor is last
        while self.rest:
            self.notice_times_sign()
            sign, before = self.accept("TIMES") or self.accept("SLASH"), self.last
            if not sign and self.is_aside():
                break
            factor = self.signed()
            op = "/" if sign and sign.kind == "SLASH" else "*"
            if not sign:
                self.check_side_by_side(previous, before, factor)
            self.check_open_end(previous, op, factor, is_side_by_side=not sign)
            if divided and (not sign or (sign.text == "×" and _power_of_ten(factor.tree) is not None)):
                inside = Form("/", (divided, Form("*", (previous.tree, factor.tree))))
                error = ambiguous("a product after a slash", strict(inside), _bracketed_product(product, factor.tree))
                if not sign:
                    raise error
                self.reader.doubt(error)
            if op == "/":
                self.check_divisor(previous, factor)
            divided = product if op == "/" else None
            product = _scientific(product, sign, factor.tree) or Form(op, (product, factor.tree))
            previous = factor
        return product

    def notice_times_sign(self) -> None:
        """Between two numerals, as in 3.67x10^2, an x that is no variable is a sign."""
        word = self.peek()
        if not is_token(self.last, "NUMBER") or not isinstance(word, Token) or word.kind != "WORD":
            return
        letter, digits = word.text[0], word.text[1:]
        is_free = letter == "x" and "x" not in self.vocabulary.names and not self.vocabulary.known(word.text)
        if is_free and digits.isascii() and (digits.isdigit() or (not digits and is_token(self.peek(1), "NUMBER"))):
            self.rest.popleft()
            if digits:
                self.rest.appendleft(Token("NUMBER", digits, digits))
            self.rest.appendleft(Token("TIMES", "×", "x"))

    def is_aside(self) -> bool:
        return self.reader.drops_asides and len(self.rest) == 1 and _is_set_apart(self.rest[0])

    def check_side_by_side(self, left: Factor, before: Part | None, right: Factor) -> None:
        """Refuse neighbours that make no product, or not only a product."""
        start, left_is_numeral = right.start, is_token(before, "NUMBER") and _is_signed_numeral(left.tree)
        if start.kind == "NUMBER":
            follows_name = is_token(before, "WORD") and isinstance(right.tree, Numeral)
            if is_token(before, "NUMBER") or follows_name or start.text.startswith("."):
                raise InputError(f"no sign stands before {start.typed[:40]}", "add one, such as *", code="syntax")
        if is_token(before, "PERCENT"):
            raise InputError("% is read only after a number, as in 5%", "add a sign after it", code="syntax")
        if left_is_numeral and right.is_fraction and _is_ratio_of_numerals(right.tree):
            readings = strict(Form("+", (left.tree, right.tree))), _bracketed_product(left.tree, right.tree)
            self.reader.doubt(ambiguous("a number before a fraction", *readings))
        is_decimal = left_is_numeral and isinstance(before, Token) and "." in before.text
        if is_decimal and start.text == "(" and not start.is_spaced and isinstance(right.tree, Numeral):
            cure = "write a fraction, or add a *"
            self.reader.doubt(ambiguous("digits in brackets", "recurring digits", "a factor", cure=cure))
        is_statement = start.kind == "OPEN" and self.vocabulary.sort(right.tree) == BOOL
        is_last_bracket = not self.rest and self.last is not None and first_token(self.last) is start
        is_other_form = is_decimal and is_last_bracket and _is_set_apart(self.last) and _is_constant(right.tree)
        if is_statement or is_other_form:  # as in "m + 1 (m > 0)" and "0.33 (1/3)"
            self.reader.doubt(ambiguous("the bracket", "a remark", "a factor", cure="leave it out, or add a *"))

    def check_divisor(self, left: Factor, divisor: Factor) -> None:
        """Whoever writes 1/2% or m^1/2 hardly means what the order of operations says."""
        if is_token(self.last, "PERCENT") and isinstance(left.tree, Numeral) and not divisor.start.is_spaced:
            raise ambiguous("'%' after a fraction", "part of the divisor", "outside the fraction", cure="add brackets")
        end = left.open_end
        if end and end.is_exponent and end.operand in (ONE, Form("neg", (ONE,))) and isinstance(divisor.tree, Numeral):
            inside = strict(end.rebuilt(Form("/", (end.operand, divisor.tree))))
            outside = f"({strict(left.tree)})/{strict(divisor.tree)}"
            self.reader.doubt(ambiguous("an exponent without brackets", inside, outside))

    def check_open_end(self, left: Factor, op: str, right: Factor, is_side_by_side: bool) -> None:
        end = left.open_end
        if end is None:
            return
        if end.is_exponent:
            is_set_off = right.start.kind == "OPEN" or right.start.is_latex
            if not is_side_by_side or end.stops_at_letter or (end.stops_at_bracket and is_set_off):
                return
            if end.stops_at_space and right.start.is_spaced:
                return
        elif left.is_logarithm and right.is_logarithm:
            return
        inside, outside = end.rebuilt(Form(op, (end.operand, right.tree))), Form(op, (left.tree, right.tree))
        what = "an exponent without brackets" if end.is_exponent else "a function without brackets"
        raise ambiguous(what, strict(inside), strict(outside))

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
            factor, is_euler = Factor(tree, factor.start, is_logarithm=factor.is_logarithm), False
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
                return self.reader.arguments(tree.id, self.take())
            return Form("apply", (tree, self.reader.bracket(self.take(), is_alone=True)))
        return None

    def power(self, base: Factor, is_euler: bool) -> Factor:
        def raised(exponent: Written) -> Written:
            return call("exp", exponent) if is_euler else Form("**", (base.tree, exponent))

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
        return self.symbol(part) or self.word(part)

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

    def symbol(self, word: Token) -> Factor | None:
        """What is no name, or is not used as one here."""
        text, has_script = word.text, is_token(self.peek(), "UNDERSCORE") or is_token(self.peek(), "CARET")
        is_built_in = self.vocabulary.is_built_in(text)
        match text:
            case r"\frac":
                return Factor(Form("/", (self.tex_argument(), self.tex_argument())), word, is_fraction=True)
            case r"\binom":
                tree: Written = call("binomial", self.tex_argument(), self.tex_argument())
            case r"\mathrm{e}":
                tree = EULER
            case "e" if "e" not in self.vocabulary.scope.lets:
                tree = self.reader.euler_or_variable()
            case r"\emptyset":
                tree = self.reader.empty_set()
            case r"\mathbf{1}":
                tree = binders.indicator(self.reader, self.take())
            case r"\mathcal{D}":
                tree = binders.mass(self.reader, self.take())
            case "sum" | "prod" | "min" | "max" if has_script and (is_built_in or word.is_latex):
                return self.big_operator(word, text)
            case _ if text in BIG_OPERATORS and has_script and not self.vocabulary.known(text):
                return self.big_operator(word, BIG_OPERATORS[text])
            case r"\mathbb{E}":
                tree = self.mean("E")
            case "Pr" | "E" | "quantile" if has_script and is_built_in:
                tree = self.mean(text)
            case _:
                return None
        return Factor(tree, word)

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
        return self.reader.group(atom) if isinstance(atom, Node) else Product(self.reader, [atom]).read()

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

    def big_operator(self, word: Token, op: str) -> Factor:
        """Its body is the rest of the product."""
        var, over, conditions = binders.limits(self.reader, word, *self.scripts())
        if not self.rest:
            raise unfinished(word)
        inner = self.reader.binding(var.id, over)
        body = Product(inner, self.rest).as_number()
        self.rest.clear()
        return Factor(Loop(op, var, over, inner.conditions(conditions), body), word)

    def mean(self, op: str) -> Written:
        below, above = self.scripts()
        bracket = self.take()
        if not is_bracket(bracket, "(", "[", "{", r"\{"):
            raise unexpected(first_token(bracket))
        return binders.mean(self.reader, op, below, above, bracket)

    def word(self, word: Token) -> Factor:
        name = self.vocabulary.known(word.text)
        if is_token(self.peek(), "UNDERSCORE") and (subscript := subscript_text(self.rest[1])):
            whole = self.vocabulary.known(f"{spell_name(word.text)}_{subscript}")
            if whole and not self.vocabulary.is_built_in(whole):
                self.take()
                self.take()
                name = whole
        is_applied = is_bracket(self.peek()) or (word.text == "P" and is_token(self.peek(), "UNDERSCORE"))
        if word.text in ("C", "P") and name != word.text and not is_applied:
            name = None  # only before a bracket are they short for binomial and Pr
        if name is None:
            if self.take_apart(word):
                with self.reader.nested():
                    return self.primary()
            name = spell_name(word.text)
            if not self.vocabulary.is_open or not is_name(name):
                raise self.vocabulary.unknown(word.text if is_name(name) else word.typed)
        if name in ("True", "False"):
            return Factor(TRUE if name == "True" else FALSE, word)
        if name in PREFIX_FUNCTIONS and self.vocabulary.is_built_in(name):
            return self.prefix_function(word, name)
        has_subscript = is_token(self.peek(), "UNDERSCORE") and not binders.is_override(self.rest[1])
        if has_subscript and binders.takes_overrides(self.vocabulary, name):
            self.take()
            return Factor(self.with_subscripts(name, self.take()), word)
        if self.vocabulary.is_function(name) and is_bracket(self.peek(), "(", "[", "{", r"\{"):
            return Factor(self.reader.arguments(name, self.take()), word)
        return Factor(Name(name), word)

    def take_apart(self, word: Token) -> bool:
        """Put back the parts of a word that is no name: a name and its subscript, or several factors."""
        head, underscore, subscript = word.text.partition("_")
        pieces: list[str] | None = None
        if underscore and subscript.isalnum() and self.vocabulary.known(head):
            if subscript.isdigit() or subscript == "e" or self.vocabulary.known(subscript):
                pieces = [head, "_", subscript]
        elif not word.is_latex or word.text.startswith(("log", "ln")):
            pieces = self.vocabulary.split(word.text)
        if not pieces or len(pieces) == 1:
            return False
        for before, piece in pairwise(pieces):
            is_base = piece is pieces[-1] and is_token(self.peek(), "CARET")
            if piece.isdigit() and before not in ("_", *PREFIX_FUNCTIONS) and not is_base:
                return False  # n2 may be n*2, n**2 or another name
        tokens = [Token("UNDERSCORE" if piece == "_" else _kind(piece), piece, piece) for piece in pieces]
        tokens[0] = replace(tokens[0], is_spaced=word.is_spaced)
        self.rest.extendleft(reversed(tokens))
        return True

    def prefix_function(self, word: Token, name: str) -> Factor:
        r"""A logarithm, a root or exp, perhaps with a base, a degree or a power: \log_2 n, \sqrt[3]{n}, \ln^2 n."""
        reader, is_logarithm = self.reader, name in LOGARITHMS
        below, power = self.scripts() if is_logarithm else (None, None)
        if (below and name not in ("log", "lg")) or (power and not (isinstance(power, Numeral) and power.value >= 1)):
            raise unexpected(word)
        base = Product(reader, [below]).as_number() if below else None
        has_degree = name == "sqrt" and word.is_latex and is_bracket(self.peek(), "[") and len(self.rest) > 1
        degree = reader.group(self.take()) if has_degree else None

        def at(argument: Written) -> Written:
            if base:
                value = reader.logarithm(argument, base)
            else:
                value = reader.root(argument, degree) if degree else reader.function(name, [argument])
            return Form("**", (value, power)) if power else value

        is_subscripted = is_bracket(self.peek(), "{") and is_token(self.peek(1), "UNDERSCORE")  # as in \ln {x}_{1}
        if is_subscripted or not is_bracket(self.peek(), "(", "[", "{", r"\{"):
            if not self.rest or first_token(self.rest[0]).kind not in ("NUMBER", "WORD", "OPEN"):
                raise InputError(f"'{name}' is a function", f"write {name}(...)", code="syntax")
            if reader.is_literal and is_logarithm and self.is_one_multiple():
                multiple = Form("*", (self.signed().tree, self.signed().tree))
                return Factor(at(multiple), word, is_logarithm=True)
            argument = self.signed()
            return Factor(at(argument.tree), word, OpenEnd(argument.tree, at), is_logarithm=is_logarithm)
        bracket = self.take()
        if separators_of(bracket) and not (base or power or degree):
            name = "log" if word.typed == "math.log" else name  # whose second argument is a base
            return Factor(reader.arguments(name, bracket), word, is_logarithm=is_logarithm)
        inside = reader.group(bracket)
        is_set_apart = word.is_latex or first_token(bracket).is_spaced
        if is_logarithm and is_set_apart and not reader.is_literal and self.accept("CARET"):
            exponent = self.tex_argument() if is_bracket(self.peek(), "{") else self.signed().tree
            readings = at(Form("**", (inside, exponent))), Form("**", (at(inside), exponent))
            raise ambiguous("a power after a logarithm", *map(strict, readings))
        return Factor(at(inside), word, is_logarithm=is_logarithm)

    def is_one_multiple(self) -> bool:
        """Whether all that is left is a number run together with a name, as in 2m or 2m²."""
        kinds = [first_token(part).kind for part in self.rest]
        is_multiple = kinds in (["NUMBER", "WORD"], ["NUMBER", "WORD", "CARET", "OPEN"])
        return is_multiple and not first_token(self.rest[1]).is_spaced

    def as_number(self) -> Written:
        self.is_one_atom = False
        return self.read()

    def with_subscripts(self, name: str, below: Part) -> Written:
        """The prelude's notation, with another target or sample below it."""
        values = [*map(self.reader.read, self.reader.listed(below))] if is_bracket(below, "{") else []
        values = values or [Product(self.reader, [below]).as_number()]
        if name == "h":
            return binders.learned(self.vocabulary, values)
        if not is_bracket(self.peek(), "(", "["):
            raise InputError(f"'{name}' is a function", f"write {name}(...)", code="syntax")
        return binders.overridden(self.vocabulary, self.reader.arguments(name, self.take()), values)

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
            return call("coordinate", tree, Product(self.reader, [below]).as_number())
        for name, symbol in (self.vocabulary.scope.symbols or {}).items():
            if symbol.latex == SUBSCRIPTED and symbol.takes[0] == sort:
                return call(name, tree, Product(self.reader, [below]).as_number())
        if isinstance(tree, Name) and sort in NUMERIC and (subscript := subscript_text(below)):
            raise self.vocabulary.unknown(f"{tree.id}_{subscript}")
        raise InputError(f"'{strict(tree)[:40]}' takes no subscript", "write an index as in x[0]", code="syntax")


def _kind(piece: str) -> str:
    return "NUMBER" if piece.isascii() and piece.isdigit() else "WORD"


def _bracketed_product(left: Written, right: Written) -> str:
    """With brackets round any fraction, which the strict syntax would not need."""
    text = strict(Form("*", (left, right)))
    return f"({strict(left)}){text.removeprefix(strict(left))}" if isinstance(left, Form) and left.op == "/" else text


def _is_bare_e(part: Part | None) -> bool:
    """e^x is exp(x), while (e)^x and exp(1)^x are powers."""
    if part and is_bracket(part, "{"):
        part = lone_atom(items_of(part)[0])
    return is_token(part, "WORD")


def _is_set_apart(part: Part | None) -> bool:
    return part is not None and is_bracket(part, "(", "[") and first_token(part).is_spaced


def _is_constant(tree: Written) -> bool:
    if isinstance(tree, Form):
        return all(map(_is_constant, tree.args[1:] if tree.op == "call" else tree.args))
    return isinstance(tree, Numeral)


def _is_signed_numeral(tree: Written) -> bool:
    return isinstance(tree.args[0] if isinstance(tree, Form) and tree.op == "neg" else tree, Numeral)


def _is_ratio_of_numerals(tree: Written) -> bool:
    return isinstance(tree, Form) and all(isinstance(arg, Numeral) for arg in tree.args)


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


def _power_of_ten(tree: Written) -> int | None:
    match tree:
        case Form("**", (Numeral(10), Numeral(n))) if n.denominator == 1 and n <= MAX_EXPONENT:
            return int(n)
        case Form("**", (Numeral(10), Form("neg", (Numeral(n),)))) if n.denominator == 1 and n <= MAX_EXPONENT:
            return -int(n)
    return None


def _scientific(left: Written, sign: Token | None, right: Written) -> Written | None:
    """4.12×10⁻⁹ is one numeral."""
    exponent = _power_of_ten(right)
    if sign and sign.text == "×" and isinstance(left, Numeral) and 1 <= left.value < 10 and exponent is not None:
        return Numeral(left.value * Fraction(10) ** exponent)
    return None
