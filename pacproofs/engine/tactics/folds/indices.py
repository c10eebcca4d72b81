"""Choosing how the index of a range is counted, so that a shift or a reflection leaves the choice as it was."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from pacproofs.core.kernel.translate import RING
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import SUBTRACT
from pacproofs.core.logic.operators import ONE, ZERO, call
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Bind, Call, Term, Var, bind, substitute
from pacproofs.engine.tactics.algebra.polynomials import Polynomial, expanded
from pacproofs.engine.tactics.folds.summands import added, order


@dataclass(frozen=True)
class Recount:
    """The old index is the new one plus the offset, or if `is_reflected` the offset less the new one."""

    offset: Term = ZERO
    is_reflected: bool = False

    def of(self, fold: Bind, index: Var) -> Bind:
        """The same terms, counted in this way."""
        low, high = fold.over.parts
        if self.is_reflected:
            old: Term = call(SUBTRACT, self.offset, index)
            ends = [call(SUBTRACT, added([self.offset, ONE]), end) for end in (high, low)]
        else:
            old = added([index, self.offset])
            ends = [call(SUBTRACT, end, self.offset) for end in (low, high)]
        body = _with_tidy_places(substitute(fold.at(index), {index: old}), index)
        return bind(fold.op, index, call(ops.RANGE, *map(tidy, ends)), body)


def plainest(fold: Bind, index: Var) -> Recount:
    """The count that makes the body shortest, among those that make some argument the index itself."""
    recounts = []
    for place in _places(fold.at(index), index):
        for sign in (1, -1):
            rest = expanded(place) - Polynomial.single(sign, {index: 1})
            offset = tidy((-rest if sign == 1 else rest).as_term())
            if index not in offset.free and not offset.loose:
                recounts.append(Recount(offset, is_reflected=sign == -1))

    def plainness(recount: Recount) -> tuple[int, str]:
        body = recount.of(fold, index).body
        return body.size, order(body)

    return min(dict.fromkeys(recounts), key=plainness, default=Recount())


def _places(term: Term, index: Var, is_an_argument: bool = False) -> Iterator[Term]:
    """The whole numbers that vary with the index, and to which some function is applied."""
    if index not in term.free:
        return
    if is_an_argument and _is_a_place(term):
        yield term
    for part in term.parts:
        yield from _places(part, index, term.op not in RING)


def _is_a_place(term: Term) -> bool:
    return term.sort == INT and (term.op in RING or isinstance(term, Var)) and not term.loose


def _with_tidy_places(term: Term, index: Var) -> Term:
    if index not in term.free or not term.parts:
        return term
    if _is_a_place(term) and all(atom == index or index not in atom.free for atom in expanded(term).atoms()):
        return tidy(term)
    if isinstance(term, Bind):
        first, second = (_with_tidy_places(part, index) for part in term.parts[:2])
        return Bind(term.op, first, second, term.args, term.hint)
    assert isinstance(term, Call)
    return Call(term.op, tuple(_with_tidy_places(arg, index) for arg in term.args))


def tidy(whole: Term) -> Term:
    """One spelling of a whole number, with what is added first and then what is taken away."""
    summands = expanded(whole).summands()
    result = added(summand.as_term() for summand in summands if _coefficient(summand) > 0)
    for summand in summands:
        if _coefficient(summand) < 0:
            result = call(SUBTRACT, result, (-summand).as_term())
    return result if result.sort == INT else whole


def _coefficient(summand: Polynomial) -> Fraction:
    return sum(summand.coefficients.values(), Fraction(0))
