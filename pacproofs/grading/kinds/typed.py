"""Numbers and formulas as people type them. Only what a person would read in one way is rewritten."""

import ast
import re
from collections.abc import Collection
from decimal import Decimal
from difflib import get_close_matches
from itertools import pairwise
from keyword import iskeyword
from typing import Any

from pacproofs.calculator.values import read_number
from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import MAX_LENGTH, parse, spell
from pacproofs.core.logic.sorts import REAL
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.grading.intake.answers import is_blank
from pacproofs.models import MODELS
from pacproofs.report import Wording

HABITS = {
    r"^\$(.*)\$$": r"\1",
    r"\\(?:var)?(epsilon|delta|ln|exp)\b": r" \1",
    r"\\(?:cdot|times)\b": "*",
    r"\\geq?\b": ">=",
    r"\\leq?\b": "<=",
    r"\b(?:math|np|numpy)\.log\(": "ln(",
    r"\b(?:math|np|numpy)\.(?=[a-z])": "",
    r"\blog_(2|10)\(": r"log\1(",
    r"\bcomb\(": "binomial(",
    r"\|([HX])\|": r" size(\1)",
    "⌈": "ceil(",
    "⌊": "floor(",
    "[⌉⌋]": ")",
    # 2n is a product, but 1/2n and 3**2n can be read in two ways.
    r"((?:^|[(+,=]|[\w)] ?(?:-|(?<!\*)\*(?!\*))) *\d+) ?(n|k|d|eps|epsilon|delta|ln|log2|exp|sqrt)\b": r"\1*\2",
}
LATEX = {
    r"\\(left|right|[,;! ])(?![a-z])|\\[,;!]": " ",
    r"\\[dt]?frac *\{([^{}]*)\} *\{([^{}]*)\}": r"((\1)/(\2))",
    r"\\[dt]?binom *\{([^{}]*)\} *\{([^{}]*)\}": r" binomial(\1, \2)",
    r"\\sqrt *\{([^{}]*)\}": r" sqrt(\1)",
    r"\^ *\{([^{}]*)\}": r"^(\1)",
    r"\\log_\{?(2|10)\}? *": r" log\1 ",
    r"\\(min|max)\b": r" \1",
    r"\\l(floor|ceil)\b": r" \1(",
    r"\\r(floor|ceil)\b": ")",
    r"\b(ln|log2|log10)(?: +(\w+)| *(\|\w\|))(?= *($|[-+),]))": r"\1(\2\3)",
    r"\bpow\(([^(),]*),([^(),]*)\)": r"((\1)^(\2))",
    r"√ *(\d+\b|(?=\())": lambda found: f" sqrt({found[1]})" if found[1] else " sqrt",
}
# What is being given, as in "vc(H) = 3" or "eps ≈ 0.1".
NAMED = re.compile(r"(?P<name>[\\|]*[^\W\d][\w{}\\|]*)? *(\([^()=]*\))? *(==?|≈|\\approx)|~|(?i:about|approximately) ")
TOKEN = re.compile(r"(?P<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)|(?P<name>[^\W\d]\w*)|\S")
SPLIT_EXPONENT = re.compile(r"-?\d*\.\d+ *[eE] *[-+] *\d+|-?\d+ *[eE] *[-+]\d+")
MOST_NESTING = 20
USUAL = ("eps", "delta")


def only(answer: Any, key: str = "answer") -> Any:
    """The one value under a question's heading, whatever its key. Notes may stand beside it, but no `answer2`."""
    if not isinstance(answer, dict):
        return answer
    filled = {name.casefold(): value for name, value in answer.items() if not is_blank(value)}
    if len(filled) == 1:
        return next(iter(filled.values()))
    return None if any(re.fullmatch(rf"{key}[-_ ]?\d+", name) for name in filled) else filled.get(key)


def unescaped(text: str) -> str:
    """Between double quotes, TOML has made a control character of the start of \\frac or \\times."""
    return re.sub("\t(?=imes|ext|heta|o\\b|frac)", r"\\t", text).replace("\f", "\\f").replace("\b", "\\b")


def single(answer: Any) -> str:
    answer = only(answer)
    if isinstance(answer, bool) or not isinstance(answer, int | str | Decimal):
        raise InputError("one value is wanted; write a single line, answer = ...")
    return unescaped(str(answer))


def tidy(typed: str, declared: Collection[str] = ()) -> str:
    """The formula as the parser wants it. `declared` has the names that the question gives a meaning."""
    if len(typed) > MAX_LENGTH:
        raise InputError(f"it is longer than {MAX_LENGTH} characters; write it more briefly")
    text = spell(typed)
    for habit, meaning in HABITS.items():
        text = re.sub(habit, meaning, text)
    return spell(text if "epsilon" in declared else re.sub(r"(?i)\bepsilon\b", "eps", text))


def as_formula(typed: str, variables: Collection[str]) -> str:
    """A value as it is written by hand or in LaTeX: m(m + 1)/2, e^{-2m}, C(m, 2), 5%."""
    text = typed[: MAX_LENGTH + 1].strip().removesuffix(".").strip("$ ")
    if (named := NAMED.match(text)) and (named["name"] not in variables or named[2]):
        text = text[named.end() :].strip("$ ")
    for _ in range(min(text.count("{"), MOST_NESTING) + 1):
        for latex, meaning in LATEX.items():
            text = re.sub(latex, meaning, text)  # type: ignore[call-overload]
    if SPLIT_EXPONENT.fullmatch(text) and " " in text:
        raise InputError(f"'{text[:60]}' can be read in two ways; write a power of ten with no space, as in 2.5e-3")
    text = re.sub(r"^([\d.]+) *\\?%$", r"\1/100", tidy(text, variables))
    text = re.sub(r"(?<![\w.])(\d+|[^\W\d]\w*)!(?![=!])", r"factorial(\1)", text)
    text = re.sub(r"(?<![^\W\d])(?<!log2)(?<!log10)(\([^()]*\))!(?![=!])", r" factorial\1", text).strip()
    text = re.sub(r"\bsize\((\w)\)", lambda found: found[1] if found[1] in variables else found[0], text)
    text = _with_products(text if "C" in variables else re.sub(r"\bC\(", "binomial(", text), {*variables, "e"})
    return text if "e" in variables else re.sub(r"(?<![\w.])e\b", "exp(1)", text)


def _with_products(text: str, variables: Collection[str]) -> str:
    """With a * between factors that stand side by side. 1/2m and 2**2m can be read in two ways, and are refused."""
    marked = text
    for left, right in reversed([*pairwise(TOKEN.finditer(text))]):
        ends = left["number"] or left[0] == ")" or left[0] in variables
        if ends and (right[0] == "(" or (right["name"] and not iskeyword(right[0]))):
            marked = f"{marked[: left.end()]}@{marked[right.start() :]}"
    if marked == text or "@" in text:
        return text
    try:
        tree = ast.parse(marked, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return text
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
            last, sign = node.left, marked.encode().index(b"@", node.left.end_col_offset)
            while isinstance(last, ast.BinOp | ast.UnaryOp) and last.end_col_offset == sign:
                op, last = last.op, last.right if isinstance(last, ast.BinOp) else last.operand
                if isinstance(op, ast.Div) or (isinstance(op, ast.Pow) and last.end_col_offset == sign):
                    raise InputError(f"'{text[:60]}' can be read in two ways; write each * and more brackets")
    return marked.replace("@", "*")


def value_of_m(typed: str, declared: Collection[str] = ()) -> str:
    """Without the words around it: m >= 176 examples."""
    return re.sub(r"(?i)^(m? *(>=|==?)|at least) *| *(examples|samples)\.?$|;$", "", tidy(typed, declared))


def whole_number(typed: str) -> Rational:
    """A number that should be whole, so that the comma in 1,718 is not a decimal point."""
    text = value_of_m(typed)
    if re.fullmatch(r"[1-9]\d{0,2}([, '’])\d{3}(\1\d{3})*", text):
        text = re.sub(r"\D", "", text)
    return read_number(re.sub(r"(binomial\([^(),]+),", r"\1, ", text))


def read_as(typed: str, read: object) -> str:
    return "" if "".join(typed.split()) == "".join(str(read).split()) else f"It was read as {read}."


def check_formula(text: str) -> None:
    """Raises InputError if no question could read it. Its variables are taken on trust, unless they look misspelt."""
    parse(text)
    names = set(re.findall(r"\b[^\W\d]\w*\b(?! *\()", text)) - {"e"}
    for name in sorted(names - {*USUAL}):
        if near := get_close_matches(name.casefold(), USUAL, 1, cutoff=0.65):
            raise InputError(f"unknown name '{name}'; did you mean '{near[0]}'?")
    errors = []
    for model in MODELS.values():
        known = read_statement(Wording(model=model.name, show="True"), MODELS).scope.names()
        wording = Wording(model=model.name, given=dict.fromkeys(sorted(names - {*known}), "real"), show="True")
        try:
            read_statement(wording, MODELS).scope.read(text, REAL)
        except InputError as error:
            errors.append(error)
        else:
            return
    raise errors[0]
