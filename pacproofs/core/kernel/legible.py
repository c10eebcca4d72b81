"""Which questions a solver can be relied on to finish reading. No limit of Z3's own stops it while it reads.

The text is measured, and not the terms, since the translation adds quantifiers and multiplies powers out.
"""

import re

from pacproofs.core.logic.terms import require

MOST_NESTED_QUANTIFIERS = 14  # each further one doubles the time
HIGHEST_DEGREE = 48  # of a polynomial, which Z3 multiplies out

TOKEN = re.compile(r"\([^\s()]*|\)|t\d+")  # an opening bracket with its operator, a closing one, or a name
QUANTIFIERS = ("(forall", "(exists")
PRODUCTS = ("(times", "(over", "(*")

Measure = tuple[int, int]  # of an expression: how many quantifiers stand one inside another, and its degree
UNKNOWN = (0, 1)


def require_legible(text: str) -> None:
    """Refuse a question whose quantifiers are nested too deeply, or whose polynomials have too high a degree."""
    has_few_quantifiers = sum(map(text.count, QUANTIFIERS)) <= MOST_NESTED_QUANTIFIERS
    if has_few_quantifiers and not any(product in text for product in PRODUCTS):
        return
    definitions: dict[str, Measure] = {}
    for line in text.splitlines():
        if line.startswith("(define-fun "):
            definitions[line.split(maxsplit=2)[1]] = _measure(line, definitions)
        elif line.startswith("(assert "):
            _measure(line, definitions)


def _measure(line: str, definitions: dict[str, Measure]) -> Measure:
    """Read from left to right. The three variables are of the innermost open bracket, as far as it has been read."""
    opening, quantifiers, degree = "", 0, 0
    outer: list[tuple[str, int, int]] = []
    for token in TOKEN.findall(line):
        if token[0] == "(":
            outer.append((opening, quantifiers, degree))
            opening, quantifiers, degree = token, 0, 0
            continue
        if token == ")":
            its_quantifiers, its_degree = _closed(opening, quantifiers, degree, definitions)
            opening, quantifiers, degree = outer.pop()
        else:
            its_quantifiers, its_degree = definitions.get(token, UNKNOWN)
        if its_quantifiers > quantifiers:
            quantifiers = its_quantifiers
        if opening in PRODUCTS:
            degree += its_degree
        elif its_degree > degree:
            degree = its_degree
    return quantifiers, degree


def _closed(opening: str, quantifiers: int, degree: int, definitions: dict[str, Measure]) -> Measure:
    """Measure an expression, from its operator and from the measure of its parts."""
    if opening in QUANTIFIERS:
        require(quantifiers < MOST_NESTED_QUANTIFIERS, "its quantifiers are nested too deeply")
        return quantifiers + 1, degree
    if opening in PRODUCTS:
        require(degree <= HIGHEST_DEGREE, "it has a polynomial of too high a degree")
    elif opening[2:].isdigit():  # an unknown function, or a defined one, which is only ever applied to variables
        return definitions.get(opening[1:], (quantifiers, 1))
    return quantifiers, degree
