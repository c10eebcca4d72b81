"""The plain bounds on one binomial coefficient. Each is derived by induction when it is first needed."""

from collections.abc import Iterator
from functools import cache

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import BINOMIAL
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Bind, Term, Var, walk
from pacproofs.engine.tactics.algebra import laws
from pacproofs.engine.tactics.algebra.laws import by_induction, derived, instance

TOTAL, CHOSEN = Var("total", INT), Var("chosen", INT)
ARE_NATURAL = (template("a >= 0", TOTAL), template("a >= 0", CHOSEN))


def bounds(formula: Term) -> Iterator[list[Theorem]]:
    """Yield each kind of bound, for all the binomials of the formula."""
    uses = [term.parts for term in dict.fromkeys(walk(formula)) if term.op is BINOMIAL and term.free]
    values = [{TOTAL: total, CHOSEN: chosen} for total, chosen in uses if total.sort == chosen.sort == INT]
    for bound in (_by_a_power, _by_all_subsets) if values else ():
        yield [kernel.instantiate(bound(), each) for each in values]


@cache
def _by_a_power() -> Theorem:
    """There are k! orders of each subset, and at most n**k sequences."""

    def reasons(k: Var) -> list[Theorem]:
        less = template("a - 1", k)
        ratio = derived(
            [ARE_NATURAL[0], template("a >= 1", k)],
            template("binomial(a, b)*factorial(b) <= a*(binomial(a, c)*factorial(c))", TOTAL, k, less),
            [
                instance(laws.CHOOSING_ONE_MORE, TOTAL, k, less),
                instance(laws.SMALLER_FACTORIAL, k, less),
                instance(laws.POSITIVE_FACTORIALS, less),
                instance(laws.PASCALS_EDGES, TOTAL, less),
            ],
        )
        scaled = template("binomial(a, b)*factorial(b)", TOTAL, less), template("a**b", TOTAL, less), TOTAL
        return [
            ratio,
            instance(laws.SCALED, *scaled),
            instance("one more factor", TOTAL, k),
            instance(laws.CHOOSING_NONE, TOTAL, k),
            instance(laws.FACTORIAL_OF_ZERO, k),
            instance(laws.POWER_TO_ZERO, TOTAL, k),
        ]

    ordered = template("binomial(a, b)*factorial(b) <= a**b", TOTAL, CHOSEN)
    theorem = by_induction(ARE_NATURAL, ordered, CHOSEN, ops.ZERO, reasons)
    signs = [instance(laws.POSITIVE_FACTORIALS, CHOSEN), instance(laws.PASCALS_EDGES, TOTAL, CHOSEN)]
    both = template("binomial(a, b) <= a**b/factorial(b) and binomial(a, b) <= a**b", TOTAL, CHOSEN)
    return derived(ARE_NATURAL, both, [theorem, *signs])


@cache
def _by_all_subsets() -> Theorem:
    """By Pascal's rule, each row is at most twice the one before."""
    row = template("all(binomial(a, i) <= 2**a for i in range(b + 1))", TOTAL, CHOSEN)
    assert isinstance(row, Bind)

    def reasons(n: Var) -> list[Theorem]:
        less = template("a - 1", n)
        this, before = (template("all(binomial(a, i) <= 2**a for i in range(b + 1))", top, CHOSEN) for top in (n, less))
        assert isinstance(this, Bind) and isinstance(before, Bind)
        i = this.fresh(n)
        hypothesis = template("a == 0 or b", n, ops.call(ops.HOLDS, before))
        known = [template("a >= 0", n), ops.call(ops.IN, i, this.over), hypothesis]
        facts = [instance(fact, n, i) for fact in ("Pascal's rule", laws.PASCALS_EDGES)]
        facts += [instance(fact, ops.TWO, n) for fact in ("one more factor", laws.SMALL_POWERS, "powers are positive")]
        facts += [kernel.instance(before, place) for place in (i, template("a - 1", i), ops.ZERO)]
        facts.append(instance(laws.PASCALS_EDGES, less, i))
        return [kernel.generalise(derived(known, this.at(i), facts), i, this.over)]

    theorem = by_induction(ARE_NATURAL, row, TOTAL, ops.ZERO, reasons)
    return derived(ARE_NATURAL, row.at(CHOSEN), [theorem, kernel.instance(row, CHOSEN)])
