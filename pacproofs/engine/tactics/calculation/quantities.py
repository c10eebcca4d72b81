"""The quantities that a comparison is made of, and on which side each must be bounded.

Signs are guessed here, with every factor taken as positive. The kernel sees the real ones when the proof is joined.
"""

from collections.abc import Iterator
from enum import Enum

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ABS, ADD, DIVIDE, INEQUALITIES, MULTIPLY, NEGATE, SUBTRACT, is_arithmetic
from pacproofs.core.logic.operators import ONE, call
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Call, Term, walk


class Side(Enum):
    """Where a bound lies, seen from the quantity that it is put for."""

    ABOVE = 1
    BELOW = -1
    EQUAL = 0

    @property
    def opposite(self) -> "Side":
        return Side(-self.value)

    @property
    def inequalities(self) -> list["Side"]:
        return [Side.ABOVE, Side.BELOW] if self is Side.EQUAL else [self]

    def ordered(self, quantity: Term, bound: Term) -> tuple[Term, Term]:
        """The smaller of the two, and the larger."""
        return (bound, quantity) if self is Side.BELOW else (quantity, bound)

    def comparison(self, quantity: Term, bound: Term) -> Term:
        return ops.equal(quantity, bound) if self is Side.EQUAL else ops.at_most(*self.ordered(quantity, bound))


def is_comparison(formula: Term) -> bool:
    return formula.op in (*INEQUALITIES, ops.EQUAL) and formula.parts[0].sort in NUMERIC


def sides_of(comparison: Term) -> list[tuple[Term, Side]]:
    if comparison.op is ops.EQUAL:
        return [(part, Side.EQUAL) for part in comparison.parts]
    small, large = ops.smaller_and_larger(comparison)
    return [(small, Side.ABOVE), (large, Side.BELOW)]


def quantities(terms: list[tuple[Term, Side]]) -> dict[Term, Side]:
    """These terms and all that they are made of by arithmetic, outermost first, each with the side for its bound."""
    sides: dict[Term, Side] = {}
    for term, side in terms:
        for part, part_side in _parts(term, side):
            sides[part] = part_side if sides.get(part, part_side) is part_side else Side.EQUAL
    return sides


def _parts(term: Term, side: Side) -> Iterator[tuple[Term, Side]]:
    yield term, side
    for place in _places_of_numbers(term):
        yield from _parts(term.parts[place], _side_of_an_argument(term, place, side))


def _places_of_numbers(term: Term) -> range:
    if term.op is ops.IF:
        return range(1, 3)
    return range(len(term.parts) if isinstance(term, Call) and is_arithmetic(term.op) else 0)


def _side_of_an_argument(term: Term, place: int, side: Side) -> Side:
    if term.op is ABS:
        return Side.EQUAL
    falls = term.op is NEGATE or (term.op in (SUBTRACT, DIVIDE) and place == 1)
    has_negative_factor = term.op is MULTIPLY and _looks_negative(term.parts[1 - place])
    return side.opposite if falls or has_negative_factor else side


def _looks_negative(term: Term) -> bool:
    if term.op in (MULTIPLY, DIVIDE):
        return _looks_negative(term.parts[0]) != _looks_negative(term.parts[1])
    return term.op is NEGATE or (rational(term) or 0) < 0


def put(term: Term, quantity: Term, bound: Term) -> Term:
    """The comparison or the number, with the bound for the quantity wherever arithmetic reaches it."""
    if term == quantity:
        return bound
    places = range(2) if is_comparison(term) else _places_of_numbers(term)
    if not isinstance(term, Call) or not places:
        return term
    return Call(term.op, tuple(put(arg, quantity, bound) if at in places else arg for at, arg in enumerate(term.args)))


def solved_for(quantity: Term, comparison: Term) -> Term | None:
    """What the quantity is compared with once it stands alone, if it comes once and linearly."""
    left, right = comparison.parts
    if _has(left, quantity) == _has(right, quantity):
        return None
    ours, other = (left, right) if _has(left, quantity) else (right, left)
    while ours != quantity:
        places = [place for place, part in enumerate(ours.parts) if _has(part, quantity)]
        if ours.op is NEGATE:
            other = call(NEGATE, other)
        elif len(places) != 1 or (moved := _moved_over(ours, places[0], other)) is None:
            return None
        else:
            other = moved
        ours = ours.parts[places[0]]
    return other


def _has(term: Term, quantity: Term) -> bool:
    return any(part == quantity for part, _ in _parts(term, Side.EQUAL))


def _moved_over(term: Term, place: int, other: Term) -> Term | None:
    """Solve `term == other` for the argument at this place."""
    if term.op not in (ADD, SUBTRACT, MULTIPLY, DIVIDE):
        return None
    beside = term.parts[1 - place]
    if term.op is ADD:
        return call(SUBTRACT, other, beside)
    if term.op is MULTIPLY:
        return call(DIVIDE, other, beside)
    if term.op is DIVIDE:
        return call(MULTIPLY, other, beside) if place == 0 else None
    if place == 0:
        return call(ADD, other, beside)
    if other.op is SUBTRACT and other.parts[0] == beside:  # as in 1 - p >= 1 - delta
        return other.parts[1]
    return call(SUBTRACT, beside, other)


def factors(term: Term) -> list[Term]:
    """Those that it multiplies by. What it divides by is not among them."""
    if term.op is MULTIPLY:
        return [*factors(term.parts[0]), *factors(term.parts[1])]
    return factors(term.parts[0]) if term.op is DIVIDE else [term]


def without_factor(term: Term, factor: Term) -> Term:
    if term == factor:
        return ONE
    first, second = term.parts
    if factor in factors(first):
        rest = without_factor(first, factor)
        return (
            second
            if rest == ONE and term.op is MULTIPLY
            else call(MULTIPLY if term.op is MULTIPLY else DIVIDE, rest, second)
        )
    rest = without_factor(second, factor)
    return first if rest == ONE else call(MULTIPLY, first, rest)


def has_any(term: Term, *kinds: object) -> bool:
    return any(part.op in kinds for part in walk(term))
