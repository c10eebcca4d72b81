"""Finding a curve on which a class can cut off any one point, as half-planes can on a parabola.

The member that cuts off the point t, and leaves all that are at least w from it, is guessed as a formula in t and w.
Z3 then shows that the guess serves everywhere.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from typing import NamedTuple

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import MULTIPLY
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Num, Term, Var, substitute, walk
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.concepts import FormulaClass, Member
from pacproofs.engine.classes.fitting import some_solution
from pacproofs.engine.classes.formulas import at_point
from pacproofs.engine.classes.vc.dependence import reals
from pacproofs.engine.classes.vc.linear import dot
from pacproofs.engine.classes.vc.search import is_linear
from pacproofs.errors import NoValue

T, W, S = PLACE = [Var("x", REAL, serial) for serial in (1, 2, 3)]  # the point, the distance, and another point
POINTS_TRIED = 6  # one by one, before anything is guessed
PLAIN_FORMS = ("0", "a", "b/2", "b*b/2", "1", "a - b/2", "a + b/2")
MOST_PARAMETERS = 4  # for which every choice of plain forms is tried, or a polynomial of degree 2
PLAIN_PARAMETERS, MOST_PLAIN_TARGETS = tuple(map(Fraction, (3, 1, 0, -3))), 64
MONOMIALS = ("1", "a", "b", "a*a", "b*b")
COEFFICIENTS = (0, 1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2))
MOST_POLYNOMIAL_GUESSES = 6
FIRST_PLACES: list[tuple[Fraction, ...]] = [
    (Fraction(quarters, 4), Fraction(1, parts), Fraction(quarters, 4) + Fraction(side, parts))
    for quarters, parts, side in product((1, 2, 3), (4, 64), (1, -1))
]

Guess = Mapping[Var, Term]  # a formula in t and w for each parameter


class Curve(NamedTuple):
    """It runs from t = 0 to t = 1. Its first few coordinates are t and its square, and the rest are 0."""

    degree: int
    dimension: int

    def terms(self, t: Term) -> list[Term]:
        powers = [reduce(lambda a, b: call(MULTIPLY, a, b), [t] * (axis + 1)) for axis in range(self.degree)]
        return [*powers, *[ops.ZERO] * (self.dimension - self.degree)]

    def at(self, t: Fraction) -> Point:
        return tuple(t ** (axis + 1) if axis < self.degree else 0 for axis in range(self.dimension))

    def points(self, count: int) -> list[Point]:
        return [self.at(Fraction(place, count - 1)) for place in range(count)]


def find_curve(own: FormulaClass) -> tuple[Curve, Member] | None:
    """A line or a parabola, and a target that gives all of it one label."""
    for degree, label in product(range(1, min(2, own.dimension) + 1), (False, True)):
        curve = Curve(degree, own.dimension)
        with suppress(NoValue):
            if target := _Trial(own, curve, label).target():
                return curve, target
    return None


@dataclass
class _Trial:
    """Of one curve, with this label for all but the point that is cut off. Its methods may raise NoValue."""

    own: FormulaClass
    curve: Curve
    label: bool

    def target(self) -> Member | None:
        points = self.curve.points(POINTS_TRIED)
        for odd_one in points[1:-1]:
            self.own.member_with({x: self.label != (x == odd_one) for x in points})
        if (target := self._constant_member(points)) is None:
            return None
        has_a_plain_guess = any(self._exception(guess) is None for guess in self._plain_guesses())
        return target if has_a_plain_guess or self._has_a_polynomial_guess() else None

    def _constant_member(self, points: Sequence[Point]) -> Member | None:
        """The one that Z3 fits to these points may stray between them, so plain parameters are tried too."""
        own = self.own
        fitted = own.member_with(dict.fromkeys(points, self.label)).parameters
        plain = islice(product(PLAIN_PARAMETERS, repeat=len(own.names)), MOST_PLAIN_TARGETS)
        for parameters in (fitted, *plain):
            if own.allows(parameters) and all(own.holds(parameters, x) == self.label for x in points):
                values = dict(zip(own.formulas.parameters, map(Num, parameters), strict=True))
                if some_solution([T], [_is_on(T), substitute(self._gives(T, not self.label), values)]) is None:
                    return own.member(parameters)
        return None

    def _gives(self, t: Term, label: bool) -> Term:
        holds = at_point(self.own.formulas.holds, self.curve.terms(t))
        return holds if label else call(ops.NOT, holds)

    def _serves(self, guess: Guess) -> Term:
        labels = (self._gives(T, not self.label), self._gives(S, self.label))
        return substitute(ops.conjunction(self.own.formulas.limits, *labels), guess)

    def _exception(self, guess: Guess) -> Sequence[Fraction] | None:
        """A place at which the guess fails."""
        is_a_place = [_is_on(T), _is_on(S), template("0 < c <= abs(a - b)", S, T, W)]
        return some_solution(PLACE, [*is_a_place, call(ops.NOT, self._serves(guess))])

    def _plain_guesses(self) -> Iterator[Guess]:
        """Those that serve at the first places, where each parameter has one of a few forms."""
        own, forms = self.own, [template(form, T, W) for form in PLAIN_FORMS]
        values = {place: [Fraction(rational(_at(form, place)) or 0) for form in forms] for place in FIRST_PLACES}

        def serves_at(place: tuple[Fraction, ...], choice: Sequence[int]) -> bool:
            (t, _, s), parameters = place, tuple(values[place][form] for form in choice)
            labels = (own.holds(parameters, self.curve.at(t)), own.holds(parameters, self.curve.at(s)))
            return labels == (not self.label, self.label) and own.allows(parameters)

        for choice in product(range(len(forms)), repeat=len(own.names)) if len(own.names) <= MOST_PARAMETERS else ():
            if all(serves_at(place, choice) for place in values):
                yield {name: forms[form] for name, form in zip(own.formulas.parameters, choice, strict=True)}

    def _has_a_polynomial_guess(self) -> bool:
        """Z3 guesses coefficients that serve at some places, and each exception becomes one more place."""
        at_a_point = at_point(self.own.formulas.holds, [ops.ONE] * self.curve.dimension)
        if not all(map(is_linear, walk(at_a_point))):
            return False  # it would take long, and mostly give up
        degree = self.curve.degree if len(self.own.names) <= MOST_PARAMETERS else 1
        monomials = [template(formula, T, W) for formula in MONOMIALS[: 1 + 2 * degree]]
        coefficients = {
            name: reals(f"{name.name} coefficient", len(monomials)) for name in self.own.formulas.parameters
        }
        unknowns = [unknown for own in coefficients.values() for unknown in own]
        general = {name: dot(own, monomials) for name, own in coefficients.items()}
        is_plain = [call(ops.OR, *(ops.equal(unknown, Num(value)) for value in COEFFICIENTS)) for unknown in unknowns]
        required = [*is_plain, *(_at(self._serves(general), place) for place in FIRST_PLACES)]
        for _ in range(MOST_POLYNOMIAL_GUESSES):
            if (solution := some_solution(unknowns, required)) is None:
                break
            values = dict(zip(unknowns, map(Num, solution), strict=True))
            place = self._exception({name: substitute(formula, values) for name, formula in general.items()})
            if place is None:
                return True
            required.append(_at(self._serves(general), place))
        return False


def _at(term: Term, place: Sequence[Fraction]) -> Term:
    return substitute(term, dict(zip(PLACE, map(Num, place), strict=True)))


def _is_on(t: Var) -> Term:
    return template("0 <= a <= 1", t)
