"""What to tell the author of a formula that was refused. Nothing here decides whether a formula is read, or how."""

import ast
import re
from collections.abc import Collection

from pacproofs.core.logic.sorts import BOOL, INT, NUMERIC, POINT, REAL, Sort, members
from pacproofs.errors import InputError, nearest

KEYWORD = r"(?:and|or|for|if|in|is|else|not)\b"
# What people type from habit: a pattern, the cause and the cure. The first that matches is given.
HABITS_OF_SYNTAX = (
    (r"\\", "a formula is not LaTeX", "write, for example, ln(4/delta)/eps"),
    (
        r"\|\s*(\w+)\s*\|",
        "a formula has no bars",
        r"write size(\1) for the size of a collection, or abs(\1) for a number",
    ),
    (
        rf"(?<![\w.])(\d+\.?\d*)\s*(?![eE][-+]?\d|{KEYWORD})([A-Za-zλ]\w*)",
        r"\1\2 is not a product",
        r"write \1*\2",
    ),
    (r"(\w+|\))!(?!=)", "a formula has no ! for a factorial", "write factorial(n) for n!"),
    (r"=>|->|⇒|→", "a formula has no arrows", "write implies(a, b) for an implication"),
    (
        r"(?<!target)(?<!sample)(?<![<>=!])=(?!=)",
        "a single = is not a comparison",
        "write == for equality, and <= or >= for an inequality",
    ),
    (r"\d\s*%", "a formula has no per cent sign", "write a percentage as a decimal, such as 0.05"),
    (r"\b(ln|log2|log10|exp|sqrt) +(\w+)", r"\1 needs brackets", r"write \1(\2)"),
    (rf"\)\s*(?!{KEYWORD})\w", "a sign is missing after a bracket", "a product needs a *"),
    (
        rf"\b(?!{KEYWORD})([^\W\d]\w*) (?!{KEYWORD})([\w.]+)",
        r"a sign is missing between \1 and \2",
        r"for a product write \1*\2",
    ),
)
# A name that people expect: the cause and the cure.
HABITS_OF_NAMING = {
    "log": ("'log' is ambiguous", "write ln, log2 or log10"),
    "e": ("unknown name 'e'", "write exp(x) for e**x"),
    "len": ("unknown name 'len'", "write size(...)"),
    "epsilon": ("unknown name 'epsilon'", "write eps, or declare it in 'given'"),
}


def syntax_advice(source: str, failure: SyntaxError) -> tuple[InputError, int]:
    """The error for a formula that Python cannot parse, and the index into the source of what is wrong."""
    for pattern, cause, cure in HABITS_OF_SYNTAX:
        if habit := re.search(pattern, source):
            return InputError(habit.expand(cause), habit.expand(cure), code="syntax"), habit.start()
    cure = "formulas are written as Python expressions"
    index = failure.offset - 1 if failure.offset else len(source)
    return InputError(f"this is not a formula ({failure.msg})", cure, code="syntax"), index


def instead_of(node: ast.expr) -> str:
    """The cure for a piece of Python that is not mathematics."""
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


def unknown_name(name: str, likely: Collection[str], known: Collection[str]) -> InputError:
    """`likely` are those of the known names that could stand where this one does, so they are suggested first."""
    if name in HABITS_OF_NAMING:
        return InputError(*HABITS_OF_NAMING[name], code="unknown-name", name=name)
    meant = nearest(name, likely) or nearest(name, known)
    other_cure = f"did you mean '{meant}'?" if meant else f"use one of {', '.join(sorted(known))}"
    cure = f"declare it in 'given' or 'let', or {other_cure}"
    return InputError(f"unknown name '{name}'", cure, code="unknown-name", name=name, meant=meant)


def wrong_sort(part: str, actual: Sort, wanted: Sort) -> tuple[str, str]:
    """The cause and the cure, where this part of a formula has one sort and needs another."""
    needed, cure = _sort_in_words(wanted), "check the arguments"
    if wanted == BOOL and actual == POINT:
        cure = "join statements with 'and', and write decimals with a point"
    elif wanted == BOOL:
        cure = "compare it, using one of < <= > >= == !="
    elif wanted == INT and actual == REAL:
        needed, cure = "a whole number", "use floor(...) or ceil(...)"
    elif members(actual) and wanted in NUMERIC:
        cure = f"write size({part}) for its size"
    return f"'{part}' is {_sort_in_words(actual)} where {needed} is needed", cure


def _sort_in_words(sort: Sort) -> str:
    if sort == BOOL:
        return "a statement"
    if sort in NUMERIC:
        return "a number"
    return f"a collection of {members(sort)}s" if sort.name == "set" else f"a {sort}"
