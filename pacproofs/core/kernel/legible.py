"""Which questions a solver can be relied on to finish reading. No limit of Z3's own stops it while it reads.

The text is measured, and not the terms, since the translation adds quantifiers and multiplies powers out.
"""

import re
from dataclasses import dataclass

from pacproofs.core.logic.terms import require

MOST_NESTED_QUANTIFIERS = 14  # each further one doubles the time
HIGHEST_DEGREE = 48  # of a polynomial, which Z3 multiplies out

TOKEN = re.compile(r"\([^\s()]*|\)|t\d+")  # an opening bracket with its operator, a closing one, or a name
QUANTIFIERS = ("forall", "exists")
PRODUCTS = ("times", "over", "*")


@dataclass(slots=True)
class Measure:
    """Of an expression, as far as it has been read."""

    operator: str
    quantifiers: int = 0  # one inside another
    degree: int = 0

    def include(self, part: "Measure") -> None:
        self.quantifiers = max(self.quantifiers, part.quantifiers)
        self.degree = self.degree + part.degree if self.operator in PRODUCTS else max(self.degree, part.degree)


UNKNOWN = Measure("", degree=1)


def require_legible(text: str) -> None:
    """Refuse a question whose quantifiers are nested too deeply, or whose polynomials have too high a degree."""
    few_quantifiers = sum(text.count(f"({word} ") for word in QUANTIFIERS) <= MOST_NESTED_QUANTIFIERS
    if few_quantifiers and not any(f"({word} " in text for word in PRODUCTS):
        return
    definitions: dict[str, Measure] = {}
    for line in text.splitlines():
        if line.startswith("(define-fun "):
            definitions[line.split(maxsplit=2)[1]] = _measure(line, definitions)
        elif line.startswith("(assert "):
            _measure(line, definitions)


def _measure(line: str, definitions: dict[str, Measure]) -> Measure:
    unfinished = [Measure("")]
    for token in TOKEN.findall(line):
        if token.startswith("("):
            unfinished.append(Measure(token[1:]))
        elif token != ")":
            unfinished[-1].include(definitions.get(token, UNKNOWN))
        else:
            finished = _finished(unfinished.pop(), definitions)
            unfinished[-1].include(finished)
    return unfinished[0]


def _finished(expression: Measure, definitions: dict[str, Measure]) -> Measure:
    if expression.operator in definitions:  # which is only ever applied to variables
        return definitions[expression.operator]
    if expression.operator in QUANTIFIERS:
        expression.quantifiers += 1
        require(expression.quantifiers <= MOST_NESTED_QUANTIFIERS, "its quantifiers are nested too deeply")
    elif expression.operator in PRODUCTS:
        require(expression.degree <= HIGHEST_DEGREE, "it has a polynomial of too high a degree")
    elif expression.operator[1:].isdigit():  # an unknown function
        expression.degree = 1
    return expression
