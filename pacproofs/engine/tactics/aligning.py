"""The values for the unknowns of a pattern that would make it most like a term.

Unlike `matching`, this passes over whatever does not fit, takes any formula for an unknown function, and solves
for an unknown number. Its values are only guesses.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from math import isqrt

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.functions import applied
from pacproofs.core.logic.numbers import ABS, ADD, DIVIDE, MULTIPLY, NEGATE, POWER, SQRT, SUBTRACT, WHOLE_POWER
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import INT, NUMERIC, POINT, SAMPLE, fits
from pacproofs.core.logic.terms import Bind, Call, Every, Term, Var, bind, substitute, walk
from pacproofs.engine.replacing import replaced
from pacproofs.engine.tactics.algebra.polynomials import (
    Polynomial,
    TooManyMonomials,
    expanded,
    factored,
    product,
    small_exponent,
)
from pacproofs.engine.tactics.likeness import has_locals, is_comparison, is_local, is_over_draws, local, look
from pacproofs.errors import Refused

Values = Mapping[Var, Term]

UNKNOWN = -1000  # the serial of every unknown, which keeps them apart from the variables of the term
MOST_ALIGNMENTS = 6  # of one pattern with one term
RING = (ADD, SUBTRACT, NEGATE, MULTIPLY, DIVIDE)
COMMUTATIVE = (ADD, MULTIPLY, ops.AND, ops.OR, ops.EQUAL, ops.UNION)


def unknown_for(var: Var) -> Var:
    return Var(f"{var.name}#{var.serial}", var.sort, UNKNOWN)


def is_unknown(term: Term) -> bool:
    return isinstance(term, Var) and term.serial == UNKNOWN


def has_unknowns(term: Term) -> bool:
    return any(map(is_unknown, term.free))


def filled(pattern: Term, values: Values) -> Term:
    """The pattern with these values put in. If the kernel would refuse them, it is left as it is."""
    with suppress(Refused):
        return applied(substitute(pattern, values))
    return pattern


def head(term: Term) -> object:
    """Only terms with the same head are worth aligning."""
    if is_comparison(term):
        return "comparison"
    if term.op in RING:
        return "arithmetic"
    return POWER if term.op is WHOLE_POWER else term.op


def alignments(pattern: Term, term: Term) -> list[Values]:
    """Return a few sets of values, none of them empty. Neither term may have a loose variable."""
    if not has_unknowns(pattern):
        return []
    guesses: list[Values] = []
    with suppress(Refused, TooManyMonomials):
        for values in _alignments(pattern, term):
            if values and values not in guesses:
                guesses.append(values)
            if len(guesses) == MOST_ALIGNMENTS:
                break
    return guesses


def _alignments(pattern: Term, term: Term) -> Iterator[Values]:
    if _is_solvable_for(pattern):
        yield _value_for(pattern, term)
    elif pattern.op is ops.NOT and term.op is not ops.NOT:
        yield from alignments(pattern.parts[0], term)
    elif term.op is ops.NOT and pattern.op is not ops.NOT:
        yield from alignments(pattern, term.parts[0])
    elif is_comparison(pattern) and is_comparison(term):
        yield from _of_comparisons(pattern, term)
    elif isinstance(pattern, Bind) and isinstance(term, Bind) and pattern.op is term.op:
        yield from _of_binders(pattern, term)
    else:
        yield from _of_calls(pattern, term)


def _of_calls(pattern: Term, term: Term) -> Iterator[Values]:
    if _is_polynomial(pattern) and term.sort in NUMERIC:
        yield _solved(expanded(pattern), expanded(term))
    is_same_function = pattern.op is term.op or head(pattern) is head(term) is POWER
    if is_same_function and isinstance(pattern, Call) and len(pattern.parts) == len(term.parts):
        yield from _together(zip(pattern.parts, term.parts, strict=True))
        if pattern.op in COMMUTATIVE:
            yield from _together(zip(pattern.parts, reversed(term.parts), strict=True))
    elif pattern.op is MULTIPLY and pattern.parts[0].op is ops.AT and term.sort in NUMERIC:  # the weights may be 1
        yield from _together(zip(pattern.parts, (ops.ONE, term), strict=True))


def _together(pairs: Iterable[tuple[Term, Term]]) -> list[Values]:
    """Align each pair in turn, at the values that those before it gave. One that gives none is passed over."""
    so_far: list[Values] = [{}]
    for pattern, term in pairs:
        extended = (
            {**values, **more} for values in so_far for more in alignments(filled(pattern, values), term) or [{}]
        )
        so_far = list(islice(extended, MOST_ALIGNMENTS))
    return so_far


def _of_binders(pattern: Bind, term: Bind) -> list[Values]:
    depth = 1 + max((var.serial for var in pattern.free | term.free if is_local(var)), default=0)
    member = local(pattern.hint.sort, depth)
    if member.sort == term.hint.sort:
        pairs = [(pattern.at(member), term.at(member)), (pattern.over, term.over)]
    elif member.sort == INT and term.over.sort == SAMPLE:
        length = ops.SAMPLE_SIZE if term.over == ops.THE_SAMPLE or is_local(term.over) else call(ops.SIZE, term.over)
        at_place = term.at(call(ops.DRAW, term.over, member))
        pairs = [(pattern.at(member), at_place), (pattern.over, call(ops.RANGE, ops.ZERO, length))]
    elif member.sort == POINT and term.hint.sort == INT and is_over_draws(term):
        place = local(INT, depth)
        draws = [part for part in walk(term.at(place)) if part.op is ops.DRAW and part.parts[1] == place]
        pairs = [(pattern.at(member), replaced(term.at(place), {draw: member})) for draw in draws[:1]]
    else:
        return []
    return _together(pairs)


def _is_solvable_for(term: Term) -> bool:
    """Whether it is an unknown, or an unknown function at a known argument."""
    if term.op is ops.AT:
        return is_unknown(term.parts[0]) and not has_unknowns(term.parts[1])
    return is_unknown(term)


def _value_for(pattern: Term, term: Term) -> Values:
    """The value that turns such a pattern into the term, unless it would take a variable out of its binder."""
    if not fits(term.sort, pattern.sort):
        return {}
    unknown, value = pattern, term
    if pattern.op is ops.AT:
        unknown, argument = pattern.parts
        x = Var("x", unknown.sort.parts[0], UNKNOWN + 1)
        body = replaced(term, {argument: x})
        is_a_function_already = body.op is ops.AT and body.parts[1] == x and body.parts[0].sort == unknown.sort
        value = body.parts[0] if is_a_function_already else bind(ops.FUNCTION, x, Every(x.sort), body)
    assert isinstance(unknown, Var)
    return {} if has_locals(value) or has_unknowns(value) else {unknown: value}


# Solving


def _is_polynomial(term: Term) -> bool:
    return term.op in RING or small_exponent(term) is not None


def _of_comparisons(pattern: Term, term: Term) -> Iterator[Values]:
    """Side by side; or as wholes, of which either may be a multiple of the other, or lack its `abs`; or crosswise."""
    theirs, ours = ops.smaller_and_larger(pattern), ops.smaller_and_larger(term)
    yield from _side_by_side(theirs, ours)
    their_gap, our_gap = (expanded(call(SUBTRACT, larger, smaller)) for smaller, larger in (theirs, ours))
    gaps = [(their_gap, our_gap)]
    if _has_abs(their_gap) != _has_abs(our_gap):
        gaps = [(_without_abs(their_gap, sign), _without_abs(our_gap, sign)) for sign in (1, -1)]
    for their_gap, our_gap in gaps:
        respelt = _in_our_atoms(their_gap, our_gap)
        if set(_quantities(respelt)) & set(_quantities(our_gap)) or not _quantities(our_gap):
            yield _solved(respelt, our_gap * _scale(respelt, our_gap))
    yield from _side_by_side(theirs, ours[::-1])


def _side_by_side(theirs: Sequence[Term], ours: Sequence[Term]) -> Iterator[Values]:
    """The firmer side goes first. The other could be solved for anything, so it counts only if that one is alike."""
    (first, our_first), (second, our_second) = sorted(zip(theirs, ours, strict=True), key=_firmest_first)
    for values in alignments(first, our_first)[:2] or [{}]:
        is_same_function = first.op is our_first.op and first.op is not None and not _is_polynomial(first)
        if is_same_function or look(filled(first, values)) == look(our_first):
            yield from ({**values, **more} for more in alignments(filled(second, values), our_second)[:2] or [{}])
        else:
            yield {unknown: value for unknown, value in values.items() if unknown.sort not in NUMERIC}


def _firmest_first(pair: tuple[Term, Term]) -> tuple[bool, int]:
    has_an_unknown_number = any(is_unknown(var) and var.sort in NUMERIC for var in pair[0].free)
    is_soft = is_unknown(pair[0]) or (has_an_unknown_number and _is_polynomial(pair[0]))
    return is_soft or not pair[0].parts, -pair[0].size


def _has_abs(polynomial: Polynomial) -> bool:
    return any(atom.op is ABS for atom in polynomial.atoms())


def _without_abs(polynomial: Polynomial, sign: int) -> Polynomial:
    inside: dict[Term, Term] = {
        atom: product(sign, {atom.parts[0]: 1}) for atom in polynomial.atoms() if atom.op is ABS
    }
    return _with_atoms(polynomial, inside)


def _with_atoms(polynomial: Polynomial, new: Mapping[Term, Term]) -> Polynomial:
    term = polynomial.as_term()
    for atom, other in new.items():
        term = replaced(term, {atom: other})
    return expanded(term)


def _quantities(polynomial: Polynomial) -> list[Term]:
    """The atoms that are more than numbers: the sums, the means and whatever holds one."""
    return [atom for atom in polynomial.atoms() if any(isinstance(part, Bind) for part in walk(atom))]


def _in_our_atoms(theirs: Polynomial, ours: Polynomial) -> Polynomial:
    """Spell each of their atoms as we do. If each side has one chance of its own, those are the same, or opposite."""
    by_look = {look(atom): atom for atom in ours.atoms()}
    new = {atom: by_look[look(atom)] for atom in theirs.atoms() if look(atom) in by_look}
    their_own = [atom for atom in theirs.atoms() if ops.is_chance(atom) and atom not in new]
    our_own = [atom for atom in ours.atoms() if ops.is_chance(atom) and atom not in new.values()]
    if len(their_own) == len(our_own) == 1:
        is_opposite = _is_added(their_own[0], theirs) != _is_added(our_own[0], ours)
        new[their_own[0]] = call(SUBTRACT, ops.ONE, our_own[0]) if is_opposite else our_own[0]
    return _with_atoms(theirs, new)


def _is_added(atom: Term, polynomial: Polynomial) -> bool:
    return sum(_coefficient(polynomial, atom, 1).coefficients.values()) > 0


def _coefficient(polynomial: Polynomial, atom: Term, power: int) -> Polynomial:
    return Polynomial.of(
        (tuple(pair for pair in monomial if pair[0] != atom), coefficient)
        for monomial, coefficient in polynomial.coefficients.items()
        if dict(monomial).get(atom, 0) == power
    )


def _scale(theirs: Polynomial, ours: Polynomial) -> Polynomial:
    """The factor that gives some quantity of ours the coefficient that it has in theirs."""
    for atom in _quantities(ours):
        above, below = (_coefficient(side, atom, 1) for side in (theirs, ours))
        if above.coefficients and len(below.coefficients) == 1 and not has_unknowns(above.as_term()):
            return expanded(call(DIVIDE, above.as_term(), below.as_term()))
    return Polynomial.single(1)


def _solved(theirs: Polynomial, ours: Polynomial) -> Values:
    """Solve theirs == ours. If that has several unknowns, compare the coefficients of each quantity."""
    difference = _in_our_atoms(theirs, ours) - ours
    foreign = set(_quantities(difference)) - set(_quantities(ours))
    if foreign and not (has_locals(ours.as_term()) and all(map(_is_a_fixed_mean, foreign))):
        return {}
    if values := _root(difference):
        return values
    roots: dict[Var, Term] = {}
    for atom in _quantities(difference):
        roots |= _root(_coefficient(difference, atom, 1))
        difference = _coefficient(difference, atom, 0)
    return {**roots, **_root(difference)}


def _is_a_fixed_mean(quantity: Term) -> bool:
    """An event may measure its threshold by a mean, where ours gives a plain number."""
    return quantity.op is ops.MEAN and not has_locals(quantity) and not has_unknowns(quantity)


def _root(polynomial: Polynomial) -> Values:
    """Solve a*u**k + b == 0 for its one unknown u, where k is 1 or 2 or the negative of either."""
    unknowns = [atom for atom in polynomial.atoms() if has_unknowns(atom)]
    if len(unknowns) != 1 or not _is_solvable_for(unknown := unknowns[0]):
        return {}
    powers = {dict(monomial).get(unknown, 0) for monomial in polynomial.coefficients} - {0}
    if len(powers) != 1 or abs(power := powers.pop()) > 2:
        return {}
    above, below = -_coefficient(polynomial, unknown, 0), _coefficient(polynomial, unknown, power)
    if power < 0:
        above, below = below, above
    value = call(DIVIDE, above.as_term(), below.as_term())
    return _value_for(unknown, _square_root(value) if abs(power) == 2 else expanded(value).as_term())


def _square_root(square: Term) -> Term:
    coefficient, factors = factored(square)
    root = Fraction(isqrt(abs(coefficient.numerator)), isqrt(coefficient.denominator))
    if root**2 == coefficient and all(power % 2 == 0 for power in factors.values()):
        return product(root, {factor: power // 2 for factor, power in factors.items()})
    return call(SQRT, product(coefficient, factors))
