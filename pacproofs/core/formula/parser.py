"""Text to tree. Python parses the text; only the nodes listed here are let through. Nothing is run."""

import ast
import keyword
import re
import unicodedata
import warnings
from fractions import Fraction
from functools import lru_cache

from pacproofs.core.formula.written import FALSE, TRUE, Form, Loop, Name, Numeral, Written
from pacproofs.errors import InputError

MAX_LENGTH = 4000
MAX_DEPTH = 100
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
# What people type from habit, and what to write instead.
ADVICE = {
    r"\\": "a formula is not LaTeX; write, for example, ln(4/delta)/eps",
    r"\|\s*(\w+)\s*\|": r"write size(\1) for the size of a collection, or abs(\1) for a number",
    r"(?<![\w.])(\d+\.?\d*)\s*(?![eE][-+]?\d|(?:and|or|for|if|in|else|not)\b)([A-Za-z]\w*)": (
        r"\1\2 is not a product; write \1*\2"
    ),
    r"(\w+|\))!(?!=)": "write factorial(n) for n!",
    r"=>|->|⇒|→": "write implies(a, b) for an implication",
    r"(?<!target)(?<!sample)(?<![<>=!])=(?!=)": "write == for equality, and <= or >= for an inequality",
    r"\d\s*%": "write a percentage as a decimal, such as 0.05",
    r"\b(ln|log2|log10|exp|sqrt) +(\w+)": r"write \1(\2)",
    r"\)\s*(?!(?:and|or|for|if|in|else|not)\b)\w": "a product needs a *",
}


def spell(text: str) -> str:
    """The text on one line, with typographic signs and Greek letters spelt as in Python."""
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda digits: f"**{digits[0].translate(RAISED)} ", text)
    return " ".join(text.translate(SPELLINGS).split())


def spell_name(text: str) -> str:
    """The one spelling of a name. A Greek letter is written out where it stands alone or has a subscript.

    >>> [spell_name(name) for name in ("λ", "γ_1", "θ2", "Δx")]
    ['lambda', 'gamma_1', 'theta2', 'Δx']
    """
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
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is longer than {MAX_LENGTH} characters; name its parts with 'let'")
    source = re.sub(r"\blambda\b", "λ", spell(text))  # to Python the word is a keyword, and the letter a name
    if not source:
        raise InputError("the formula is empty; write one")
    if "#" in source:
        raise InputError("a formula cannot hold a comment; put the # after the closing quote")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except SyntaxError as error:
        raise InputError(_advice(source, error.msg)) from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    return _Converter(source).convert(tree.body)


def _advice(source: str, problem: str) -> str:
    if "too many nested" in problem:
        return str(_too_deep())
    for pattern, advice in ADVICE.items():
        if found := re.search(pattern, source):
            return found.expand(advice)
    return f"this is not a formula ({problem}); formulas are written as Python expressions"


def _too_deep() -> InputError:
    return InputError(f"the formula is nested more than {MAX_DEPTH} deep; split it into smaller claims")


class _Converter:
    def __init__(self, source: str) -> None:
        self.source = source
        self.depth = 0

    def convert(self, node: ast.expr) -> Written:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _too_deep()
        result = self._convert(node)
        self.depth -= 1
        return result

    def call(self, op: str, *args: ast.expr) -> Form:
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
                return self.call(OPERATORS[type(op)], operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return self.call(OPERATORS[type(op)], left, right)
            case ast.BoolOp(op=op, values=values):
                return self.call(OPERATORS[type(op)], *values)
            case ast.Compare(left=left, ops=ops, comparators=rest) if all(type(op) in OPERATORS for op in ops):
                terms = [self.convert(term) for term in (left, *rest)]
                links = [Form(OPERATORS[type(op)], (terms[i], terms[i + 1])) for i, op in enumerate(ops)]
                return Form("and", tuple(links)) if len(links) > 1 else links[0]
            case ast.IfExp(test=test, body=body, orelse=other):
                return self.call("if", test, body, other)
            case ast.Tuple(elts=[_, *_] as items):
                return self.call("point", *items)
            case ast.Set(elts=items):
                return self.call("set", *items)
            case ast.SetComp(elt=body, generators=loops):
                return self.bind("set", body, loops, [])
            case ast.Call(
                func=ast.Name(id=name),
                args=[
                    ast.GeneratorExp(elt=body, generators=loops) | ast.ListComp(elt=body, generators=loops),
                    *rest,
                ],
                keywords=[],
            ):
                return self.bind(name, body, loops, rest)
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                return Form("call", (Name(spell_name(name)), *map(self.convert, args)))
            case ast.Call(ast.Name() as name, args, [*others, ast.keyword("target" | "sample" as key, value)]):
                return self.call(key, ast.copy_location(ast.Call(name, args, others), node), value)
            case ast.Subscript(value=whole, slice=index) if not isinstance(index, ast.Slice | ast.Tuple):
                return self.call("index", whole, index)
            case ast.Call(func=ast.Call(func=ast.Name()) | ast.IfExp() as concept, args=[point], keywords=[]):
                return self.call("apply", concept, point)
            case ast.Call(func=ast.Constant(value=int() | float()) | ast.BinOp()):
                raise InputError(f"'{self.text(node)}' is not a product; write a * before the bracket")
        raise InputError(f"'{self.text(node)}' is not allowed in a formula; {_cure(node)}")

    def bind(self, op: str, body: ast.expr, loops: list[ast.comprehension], args: list[ast.expr]) -> Written:
        loop, *inner = loops
        if not isinstance(loop.target, ast.Name) or loop.is_async:
            raise InputError("a 'for' binds one name; write 'for x in X'")
        if inner and op not in ("all", "any", "sum", "prod"):
            raise InputError(f"{op} takes one 'for'; nest a second one inside its body")
        tests = tuple(map(self.convert, loop.ifs))
        where = Form("and", tests) if len(tests) > 1 else tests[0] if tests else TRUE
        inside = ast.Call(ast.Name(op), [ast.GeneratorExp(body, inner)], []) if inner else body
        over, rest = self.convert(loop.iter), tuple(map(self.convert, args))
        return Loop(op, Name(spell_name(loop.target.id)), over, where, self.convert(inside), rest)

    def number(self, node: ast.expr) -> Fraction:
        """Read the digits that were typed, so that 0.1 is exactly 1/10."""
        text = self.text(node).replace("_", "")
        found = re.fullmatch(r"[\d.]+(?:[eE][-+]?(\d+))?", text)
        if not found or int(found[1] or 0) > MAX_EXPONENT:
            raise InputError(f"'{text}' is not a decimal with an exponent of at most {MAX_EXPONENT}; use one")
        return Fraction(text)

    def text(self, node: ast.expr) -> str:
        return ast.get_source_segment(self.source, node) or self.source


def _cure(node: ast.expr) -> str:
    match node:
        case ast.BinOp(op=ast.FloorDiv()):
            return "write floor(a/b)"
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()) | ast.UnaryOp(op=ast.Invert()):
            return "write 'and', 'or' and 'not'"
        case ast.Subscript():
            return "write one index, as in x[0]"
        case ast.List():
            return "use round brackets"
    return "it is mathematics, not code, so use only numbers, names, operators and the listed functions"
