"""From the text of a formula to its tree. Python parses the text, and only the nodes listed here are let through.

Nothing is run.
"""

import ast
import keyword
import re
import unicodedata
import warnings
from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from pacproofs.core.formula.advice import instead_of, syntax_advice
from pacproofs.core.formula.written import FALSE, TRUE, Form, Loop, Name, Numeral, Written, walk
from pacproofs.errors import InputError

MAX_LENGTH = 4000
MAX_DEPTH = 100
MAX_NODES = 20_000
MAX_EXPONENT = 1000

SPELLINGS = str.maketrans(
    {
        "ε": " eps",
        "ϵ": " eps",
        "δ": " delta",
        "^": "**",
        "≤": "<=",
        "⩽": "<=",
        "≥": ">=",
        "⩾": ">=",
        "≠": "!=",
        "∈": " in ",
        "×": "*",
        "·": "*",
        "⋅": "*",
        "÷": "/",
        "−": "-",
        "–": "-",
        "\u200b": None,
    }
)
_LETTER_NAMES = (
    *("alpha", "beta", "gamma", "delta", "eps", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu"),
    *("nu", "xi", "omicron", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega"),
)
# The name that each Greek letter is another spelling of.
GREEK = {
    **dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _LETTER_NAMES, strict=True)),
    **dict(zip("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", map(str.capitalize, _LETTER_NAMES), strict=True)),
    "Ε": "Epsilon",
}
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "**",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "neg",
}
LAMBDA = re.compile(r"\blambda\b")  # to Python the word is a keyword, and the letter is a name


def spell(text: str) -> str:
    """The text on one line, with typographic signs and Greek letters spelt as in Python."""
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda digits: f"**{digits[0].translate(RAISED)} ", text)
    return " ".join(text.translate(SPELLINGS).split())


def spell_name(text: str) -> str:
    """The one spelling of a name. A Greek letter is written out where it stands alone or has a subscript.

    >>> [spell_name(name) for name in ("λ", "γ_1", "θ2", "Δx")]
    ['lambda', 'gamma_1', 'theta2', 'Δx']
    """
    if text.isascii() and text.isidentifier():
        return text
    name = unicodedata.normalize("NFKC", spell(text))  # Python takes a styled letter for the plain one
    letter, subscript = name[:1], name[1:]
    if letter in GREEK and re.fullmatch(r"\d*(_\w*)?", subscript):
        return GREEK[letter] + subscript
    return name


def is_name(name: str) -> bool:
    """Whether a formula can use this as a name. Python's keywords cannot be names, except for `lambda`."""
    return name == "lambda" or (name.isidentifier() and not keyword.iskeyword(name))


@lru_cache(maxsize=4096)
def parse(text: str) -> Written:
    return Converter(text).read()


def _python_source(text: str) -> str:
    return LAMBDA.sub("λ", spell(text))


def _too_deep() -> InputError:
    cause = f"the formula is nested more than {MAX_DEPTH} deep"
    return InputError(cause, "split it into smaller claims", code="too-deep")


def _check_middle(side: Written) -> None:
    """The middle of a < b < c stands in the tree twice, so that each chain inside another doubles the tree."""
    if any(islice(walk(side), MAX_NODES // 2, None)):
        cause = f"with its chains of comparisons written out, the formula has more than {MAX_NODES} parts"
        raise InputError(cause, "split it into smaller claims", code="too-large")


class Converter:
    """Turns one formula into Python's tree, and that into ours."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            cause = f"the formula is longer than {MAX_LENGTH} characters"
            raise InputError(cause, "name its parts with 'let'", code="too-long")
        self.text = text
        self.source = _python_source(text)
        self.depth = 0

    def read(self) -> Written:
        if not self.source:
            raise InputError("the formula is empty", "write one", code="empty-formula")
        if "#" in self.source:
            error = InputError("a formula cannot hold a comment", "put the # after the closing quote", code="syntax")
            raise error.at(string=self.text, offset=self.text.index("#"))
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(self.source, mode="eval")
        except SyntaxError as failure:
            if "too many nested" in failure.msg:  # Python has no other sign of this
                raise _too_deep() from None
            error, index = syntax_advice(self.source, failure)
            raise error.at(string=self.text, offset=self.offset(index)) from None
        except (RecursionError, MemoryError):
            raise _too_deep() from None
        return self.convert(tree.body)

    def convert(self, node: ast.expr) -> Written:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _too_deep()
        result = self._convert(node)
        self.depth -= 1
        return result

    def form(self, op: str, *args: ast.expr) -> Form:
        return Form(op, tuple(map(self.convert, args)))

    def _convert(self, node: ast.expr) -> Written:
        match node:
            case ast.Constant(value=bool(value)):
                return TRUE if value else FALSE
            case ast.Constant(value=int() | float()):
                return Numeral(self.number(node))
            case ast.Name(id=name):
                return Name(spell_name(name))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.convert(operand)
            case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
                return self.form(OPERATORS[type(op)], operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return self.form(OPERATORS[type(op)], left, right)
            case ast.BoolOp(op=op, values=values):
                return self.form(OPERATORS[type(op)], *values)
            case ast.Compare(left=left, ops=ops, comparators=rest) if all(type(op) in OPERATORS for op in ops):
                sides = [self.convert(side) for side in (left, *rest)]
                for middle in sides[1:-1]:
                    _check_middle(middle)
                return _all_of([Form(OPERATORS[type(op)], (sides[i], sides[i + 1])) for i, op in enumerate(ops)])
            case ast.IfExp(test=test, body=body, orelse=other):
                return self.form("if", test, body, other)
            case ast.Tuple(elts=[_, *_] as items):
                return self.form("point", *items)
            case ast.Set(elts=items):
                return self.form("set", *items)
            case ast.SetComp(elt=body, generators=loops):
                return self.loop("set", body, loops, [])
            case ast.Call(
                func=ast.Name(id=name),
                args=[
                    ast.GeneratorExp(elt=body, generators=loops) | ast.ListComp(elt=body, generators=loops),
                    *rest,
                ],
                keywords=[],
            ):
                return self.loop(name, body, loops, rest)
            case ast.Call(func=ast.Name() as name, args=args, keywords=[]):
                return self.form("call", name, *args)
            case ast.Call(ast.Name() as name, args, [*others, ast.keyword("target" | "sample" as key, value)]):
                without_last_keyword = ast.copy_location(ast.Call(name, args, others), node)
                return self.form(key, without_last_keyword, value)
            case ast.Subscript(value=whole, slice=index) if not isinstance(index, ast.Slice | ast.Tuple):
                return self.form("index", whole, index)
            case ast.Call(func=ast.Call(func=ast.Name()) | ast.IfExp() as concept, args=[point], keywords=[]):
                return self.form("apply", concept, point)
            case ast.Call(func=ast.Constant(value=int() | float()) | ast.BinOp()):
                cause = f"'{self.quoted(node)}' is not a product"
                raise self.refusal(node, cause, "write a * before the bracket", "missing-product")
        raise self.refusal(node, f"'{self.quoted(node)}' is not allowed in a formula", instead_of(node), "not-allowed")

    def loop(self, op: str, body: ast.expr, loops: list[ast.comprehension], args: list[ast.expr]) -> Loop:
        """`sum(a for x in X for y in Y)` is read as `sum(sum(a for y in Y) for x in X)`."""
        outer, *inner = loops
        if not isinstance(outer.target, ast.Name) or outer.is_async:
            raise self.refusal(outer.target, "a 'for' binds one name", "write 'for x in X'", "bad-loop")
        if inner and op not in ("all", "any", "sum", "prod"):
            cure = "nest a second one inside its body"
            raise self.refusal(inner[0].target, f"{op} takes one 'for'", cure, "bad-loop")
        if inner:
            body = ast.copy_location(ast.Call(ast.Name(op), [ast.GeneratorExp(body, inner)], []), body)
        where = _all_of([self.convert(test) for test in outer.ifs])
        over = self.convert(outer.iter)
        rest = tuple(map(self.convert, args))
        return Loop(op, Name(spell_name(outer.target.id)), over, where, self.convert(body), rest)

    def number(self, node: ast.expr) -> Fraction:
        """Read the digits that were typed, so that 0.1 is exactly 1/10."""
        digits = self.quoted(node).replace("_", "")
        decimal = re.fullmatch(r"[\d.]+(?:[eE][-+]?(?P<exponent>\d+))?", digits)
        if not decimal or int(decimal["exponent"] or 0) > MAX_EXPONENT:
            cause = f"'{digits}' is not a decimal with an exponent of at most {MAX_EXPONENT}"
            raise self.refusal(node, cause, "use one", "bad-number")
        return Fraction(digits)

    def quoted(self, node: ast.expr) -> str:
        """The source has one line, and Python counts bytes."""
        return self.source.encode()[node.col_offset : node.end_col_offset].decode()

    def refusal(self, node: ast.expr, cause: str, cure: str, code: str) -> InputError:
        return InputError(cause, cure, code=code).at(string=self.text, offset=self.start(node))

    def start(self, node: ast.expr) -> int:
        """Where the node starts in the text as it was typed. Python counts bytes."""
        return self.offset(len(self.source.encode()[: node.col_offset].decode()))

    def offset(self, index: int) -> int:
        """The offset in the text as it was typed of this index into the source that Python was given."""
        spelt = spell(self.text)
        for word in LAMBDA.finditer(spelt):
            if word.start() < index:
                index += len("lambda") - len("λ")
        index = min(index, len(spelt) - 1)
        return bisect_right(range(len(self.text)), index, key=lambda last: len(spell(self.text[: last + 1])))


def _all_of(tests: Sequence[Written]) -> Written:
    if not tests:
        return TRUE
    return tests[0] if len(tests) == 1 else Form("and", tuple(tests))
