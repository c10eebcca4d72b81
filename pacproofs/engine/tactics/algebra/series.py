"""Theorems about sums and products over a range, derived by induction when first needed."""

from functools import cache

from pacproofs.core.formula.resolve import Scope, template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import BOOL, INT, REAL, Sort, function_of
from pacproofs.core.logic.terms import Bind, Every, Term, Var, bind
from pacproofs.engine.tactics.algebra import laws
from pacproofs.engine.tactics.algebra.laws import by_induction, derived, instance

_VARIABLES = {
    **{name: Var(name, function_of(INT)) for name in ("f", "F")},
    **{name: Var(name, INT) for name in ("low", "high", "n")},
    **{name: Var(name, REAL) for name in ("x", "y")},
}


def _read(formula: str, sort: Sort | None = BOOL, **more: Term) -> Term:
    return Scope({**_VARIABLES, **more}).read(formula, sort)


def telescoped(total: Bind, index: Var, antidifference: Term) -> Theorem:
    """The sum is F(high) - F(low), where F is the antidifference as a function of the index.

    The theorem's last premise says that each term of the sum is F(i + 1) - F(i).
    """
    bodies = {"f": total.at(index), "F": antidifference}
    functions = {_VARIABLES[name]: bind(ops.FUNCTION, index, Every(INT), body) for name, body in bodies.items()}
    # The ends get fresh names first, since a function cannot be applied to a term that may have no value.
    ends = [Var(f"{name} end", INT) for name in ("low", "high")]
    general = kernel.instantiate(_telescoping(), {**functions, _VARIABLES["low"]: ends[0], _VARIABLES["high"]: ends[1]})
    return kernel.instantiate(general, dict(zip(ends, total.over.parts, strict=True)))


@cache
def _telescoping() -> Theorem:
    differences = _read("all(f(i) == F(i + 1) - F(i) for i in range(low, high))")
    assert isinstance(differences, Bind)
    premises = [_read("low <= high and F(low) == F(low)"), differences]

    def reasons(k: Var) -> list[Theorem]:
        total, last = _read("sum(f(i) for i in range(low, k))", REAL, k=k), _read("k - 1", REAL, k=k)
        return [*_empty_or_with_a_last_term(total), kernel.instance(differences, last)]

    show = _read("sum(f(i) for i in range(low, high)) == F(high) - F(low)")
    return by_induction(premises, show, _VARIABLES["high"], _VARIABLES["low"], reasons)


def constant_product(x: Term, low: Term, high: Term) -> Theorem:
    """The product of x over range(low, high) is x**(high - low)."""
    return kernel.instantiate(
        _constant_product(), {_VARIABLES["x"]: x, _VARIABLES["low"]: low, _VARIABLES["high"]: high}
    )


@cache
def _constant_product() -> Theorem:
    def reasons(k: Var) -> list[Theorem]:
        power = [_VARIABLES["x"], _read("k - low", REAL, k=k)]
        facts = [instance(laws.SMALL_POWERS, *power), instance("one more factor", *power)]
        return [*_empty_or_with_a_last_term(_read("prod(x for i in range(low, k))", REAL, k=k)), *facts]

    show = _read("prod(x for i in range(low, high)) == x**(high - low)")
    return by_induction([_read("low <= high")], show, _VARIABLES["high"], _VARIABLES["low"], reasons)


def product_from_one(high: Term) -> Theorem:
    """The product of i over range(1, high) is factorial(high - 1)."""
    return kernel.instantiate(_product_from_one(), {_VARIABLES["high"]: high})


@cache
def _product_from_one() -> Theorem:
    def reasons(k: Var) -> list[Theorem]:
        facts = [instance(law, _read("k - 1", REAL, k=k)) for law in (laws.FACTORIAL_OF_ZERO, laws.FACTORIAL_STEP)]
        return [*_empty_or_with_a_last_term(_read("prod(i for i in range(1, k))", REAL, k=k)), *facts]

    show = _read("prod(i for i in range(1, high)) == factorial(high - 1)")
    return by_induction([_read("1 <= high")], show, _VARIABLES["high"], ops.ONE, reasons)


def _empty_or_with_a_last_term(total: Term) -> list[Theorem]:
    """The two ways in which an induction splits a sum or a product over a range."""
    low, high = total.parts[0].parts
    last = template("a - 1", high)
    return [kernel.apply("split", total), kernel.apply("split", total, ops.call(ops.RANGE, low, last), last)]


def binomial_theorem(x: Term, y: Term, n: Term) -> Theorem:
    """The sum of binomial(n, i) * x**i * y**(n - i) over range(n + 1) is (x + y)**n."""
    return kernel.instantiate(_binomial_theorem(), {_VARIABLES["x"]: x, _VARIABLES["y"]: y, _VARIABLES["n"]: n})


@cache
def _binomial_theorem() -> Theorem:
    """Row k, less x + y times row k - 1, telescopes by Pascal's rule."""
    n = _VARIABLES["n"]
    term = "binomial(k, i)*x**i*y**(k - i)"
    above = "binomial(k - 1, i)*x**i*y**(k - 1 - i)"
    shorter = "range(k - 1 + 1)"  # as the induction hypothesis spells it
    difference = f"sum({term} - (x + y)*({above}) for i in {shorter})"
    rows = f"sum({term} for i in {shorter}) - (x + y)*sum({above} for i in {shorter})"
    antidifference = "-x**i*y**(k - i)*(binomial(k, i) - binomial(k - 1, i))"

    def reasons(k: Var) -> list[Theorem]:
        i = Var("i", INT)

        def at(formula: str) -> Term:
            return _read(formula, None, k=k, i=i)

        def facts(*uses: tuple[str, ...]) -> list[Theorem]:
            return [instance(name, *map(at, formulas)) for name, *formulas in uses]

        total = at(difference)
        assert isinstance(total, Bind)
        telescope = telescoped(total, i, at(antidifference))
        differences = telescope.statement.premises[-1]
        assert isinstance(differences, Bind)
        pascal = facts(("Pascal's rule", "k", "i + 1"), ("one more factor", "x", "i + 1"))
        pascal += facts(("one more factor", "y", "k - i"))
        each = derived([ops.call(ops.IN, i, differences.over)], differences.at(i), pascal)
        telescope = kernel.cut(telescope, kernel.generalise(each, i, differences.over))

        row = at(f"sum({term} for i in range(k + 1))")
        edges = facts((laws.PASCALS_EDGES, "k", "k"), (laws.PASCALS_EDGES, "k - 1", "k"))
        edges += facts((laws.SMALL_POWERS, "y", "k - k"), (laws.SMALL_POWERS, "x", "k"))
        first = derived(
            [at("k == 0")],
            ops.equal(row, at("(x + y)**k")),
            [kernel.apply("split", row, k), *edges, *facts((laws.SMALL_POWERS, "x + y", "k"))],
        )
        is_later = [at("k >= 1")]
        telescoped_rows = derived(is_later, ops.equal(total, at("-x**k")), [telescope, *edges])
        linear = derived(is_later, ops.equal(total, at(rows)), [kernel.apply("linearity", total, at(rows))])
        last_apart = derived(
            is_later,
            ops.equal(row, at(f"sum({term} for i in {shorter}) + x**k")),
            [kernel.apply("split", row, at(shorter), k), *edges],
        )
        return [first, telescoped_rows, linear, last_apart, *facts(("one more factor", "x + y", "k"))]

    show = _read("sum(binomial(n, i)*x**i*y**(n - i) for i in range(n + 1)) == (x + y)**n")
    return by_induction([_read("n >= 0")], show, n, ops.ZERO, reasons)
