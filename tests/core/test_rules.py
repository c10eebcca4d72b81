"""The rules are sound, and each side condition is needed."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from proving import follows

from pacproofs import strategies
from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.rules import RULES
from pacproofs.core.kernel.rules.inference import Inference
from pacproofs.core.kernel.rules.sums import Code
from pacproofs.core.logic.constants import constant
from pacproofs.core.logic.numbers import NUMBERS
from pacproofs.core.logic.operators import HOLDS, PRODUCT, SUM, call
from pacproofs.core.logic.sorts import INT, POINT
from pacproofs.core.logic.terms import Bind, Call, Num, Var
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FULL
from pacproofs.engine.tactics.guesses import GUESSES, RELATED
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import NoValue, Refused, Undefined
from pacproofs.models import MODELS, draw
from pacproofs.models.facts import facts
from pacproofs.report import Wording

# Instances of the rules are made from these terms. Some depend on the sample S that stands outside them.
GIVEN = {"i": "int", "j": "int", "a": "real", "A": "subsets(range(4))"}
BASE = read_statement(Wording(model="conjunctions", given=GIVEN, show="consistent(h)"), MODELS)
JUDGE = Judge(BASE)
ON_POINTS = ["c(x)", "not c(x)", "h(x)", "not h(x)", "coordinate(x, 1) == 1", "x in S", "True", "False"]
ON_SAMPLES = [
    "all(c(x) for x in S)",
    "any(not c(x) for x in S)",
    "error(h) > 1/4",
    "all(h(x) for x in S)",
    "True",
    "False",
]
MASSES = [f"mass({event} for x in X)" for event in ON_POINTS]
CHANCES = [f"Pr({event})" for event in ON_SAMPLES]
MEANS = [
    "E(error(h))",
    "E(error(h) - 1/2)",
    "E(sum(c(x) for x in S))",
    "integral(sum(z(x) for z in literals) for x in X)",
]
SUM_OF_FOUR = "sum(t for t in range(4))"
SUMS_OVER_FOUR = [SUM_OF_FOUR, "sum(t**2 - 2 for t in range(4))", "sum(t for t in range(4) if t > 1)"]
SUM_UP_TO_M = "sum(t for t in range(m))"
SUMS_OF_NUMBERS = [*SUMS_OVER_FOUR, SUM_UP_TO_M, "sum(t for t in range(0))", "sum(c(x) for x in S)"]
SUMS_OF_CHANCES = [
    "sum(mass(z(x) for x in X) for z in literals)",
    "sum(mass(x == y for x in X) for y in S)",
    "sum(Pr(all(z(x) for x in S)) for z in literals)",
    "sum(Pr(x in S) for x in S)",
    "sum(Pr(x in S) for x in X if c(x))",
]
SUMS = [*SUMS_OF_NUMBERS, "sum(error(z) for z in literals)", *SUMS_OF_CHANCES]
FEW_CHANCES, FEW_MASSES = CHANCES[:3], MASSES[:3]
MASSES_OF_C, MASSES_OF_C_AND_H = MASSES[:2], MASSES[:4]
MASS_OF_C, CHANCE_OF_ALL_IN_C = MASSES[0], CHANCES[0]
TWO_ADDED = [f"{MASS_OF_C} + mass(not h(x) for x in X)", f"{CHANCE_OF_ALL_IN_C} + Pr(error(h) > 1/4)"]
UNEVEN = "sum(3*(t > 0 or m == 0) for t in range(4))"
UNIT_LEVELS = ["0", "1/4", "1/2", "1"]
LOW_LEVELS = ["-1", *UNIT_LEVELS, "2"]
LEVELS = [*LOW_LEVELS, "3", "error(h)"]
CUT = "quantile((coordinate(y, 1) + coordinate(y, 2) for y in X), 1/3)"
STRIPS = [f"mass(coordinate(x, 1) + coordinate(x, 2) {sign} {CUT} for x in X)" for sign in ("<", "<=", ">")]
COMBINATIONS = [
    "2*Pr(True) - 1",
    "1 - Pr(all(c(x) for x in S))",
    "Pr(all(c(x) for x in S)) * Pr(all(c(x) for x in S))",
    "error(h)",
]
I, J, A, REAL_A = (BASE.scope.variables[name] for name in "ijAa")  # noqa: E741


@cache
def term(written):
    return BASE.scope.read(written, None)


def terms(*pools):
    return [term(written) for pool in pools for written in pool]


def codes():
    values = ["floor(i / 2**j) - 2*floor(i / 2**(j + 1))", "i", "j", "0", "abs(i - j)"]
    shapes = product(
        terms(["range(1)", "range(2)"]), terms(values), terms(["range(1)", "range(2)", "range(4)"]), (False, True)
    )
    return [(Code(I, J, *shape),) for shape in shapes]


BOTH, SKIP = (True, False), object()
RESPELT = ["mass(not not c(x) for x in X)", "Pr(not any(not c(x) for x in S))", "sum(3 - (3 - t) for t in range(4))"]
RESPELT += [
    "sum(t for t in range(2 + 2))",
    "sum(t for t in range(5))",
    "{t for t in range(4) if t > 1}",
    "{t for t in range(4) if t >= 2}",
]
# The index of the outer sum has the name of the variable that the inner collection has elsewhere.
GROWING = ["sum(1 for t in range(i))", "Pr(any(c(x) for x in T) for T in samples(i))"]
OVER_GROWING = [f"sum({each} for i in range(2))" for each in GROWING]
NAMES = {INT: "i", POINT: "x"}
OF_SUMS = [
    *("2*sum(t for t in range(4))", "sum(t*t for t in range(4)) - 2*size(range(4))", "sum(t for t in range(4)) - 2"),
    *("sum(t for t in range(4))*sum(t for t in range(4))", "sum(sum(t/2 for t in range(4)) for u in range(2))"),
    *("size(S) - sum(not c(x) for x in S)", "sum(t for t in range(4)) if m > 1 else 0", "1/sum(t for t in range(4))"),
]
NESTED = [
    *("sum(t*u + t for t in range(3) for u in range(m))", "sum(t - u for t in range(3) for u in range(t))"),
    *("sum(z(x) for x in S for z in literals)", "E(mass(h(x) != c(x) for x in X))", "E(sum(c(x) for x in S))"),
    *("integral(Pr(x in S) for x in X)", "E(Pr(T[0] in S for T in samples(1)))", "sum(t/u for t in A for u in A)"),
]
ABOUT_J = [
    "j < 2",
    "j != 0",
    "j >= 0",
    "2**j > j",
    "j < i + 1",
    "1/(j - 1) != 0",
    "sum(t for t in range(j)) == j*(j - 1)/2",
]
ABOUT_A = ["size(A) < 2", "size(A) > 0", "sum(1 for t in A) == size(A)", "1 not in A", "min(t for t in A) >= 0"]
CURVES = [
    "-a",
    "a",
    "a**2",
    "-a**3",
    "1/a",
    "-sqrt(a)",
    "-ln(a)",
    "a*exp(-a)",
    "2**-a",
    "-a**a",
    "(a**2)**(1/2)",
    "1 - log2(a)",
]
CURVES += ["abs(a)", "floor(a) - a", "-a if a < 1 else 5", "sum(-a for t in range(2))", "0*ln(a)", "(a - 1)/(a - 1/2)"]
ENDS = ["-1", "0", "1/4", "1", "2"]
OF_DRAWS = [
    *("E(prod(1 + c(x) for x in S))", "E(sum(1 + c(x) for x in S))", "E(1 + c(T[1]) for T in samples(2))"),
    *(
        "E(prod(1 + h(x) for x in S))",
        *(f"E((1 + c(T[0]))*(1 + c(T[{i}])) for T in samples(2))" for i in (0, 1)),
        "E(prod(1 + c(T[0]) for x in T) for T in samples(2))",
        "E(1 + c(T[0]) for T in samples(j + 1))",
    ),
]
MOVED = [
    f"Pr({event} for T in samples(2))"
    for event in ("c(T[0]) and T[1][0] == 1", "c(T[1]) and T[0][0] == 1", "c(T[0]) and T[0][0] == 1")
]
MOVED += [
    f"E(Pr({event} for U in samples(1)) for T in samples(1))"
    for event in ("c(T[0]) and U[0][0] == 1", "c(U[0]) and T[0][0] == 1")
]
MOVES = ["{1 - t for t in range(2)}", "{0 for t in range(2)}", "{t + 1 for t in range(2)}", "{0}", "range(0)"]
FOLDS = [
    "sum(t + 1 for t in range(3))",
    "prod(t + 2 for t in range(3))",
    "size(A)",
    "sum(1/t for t in A)",
    "sum(c(x) for x in S)",
]
PARTS = ["range(2)", "range(1, 3)", "range(2, 4)", "union({0}, {t for t in A if t > 0})", "0", "2", "i"]
MATCHED = [
    *(f"sum({body} for t in range({count}))" for body in ("1", "t", "2 - t", "1 - t") for count in (2, 3)),
    *("size(A)", "prod(t + 1 for t in range(3))", "prod(3 - t for t in range(3))", "prod(2 for t in range(2))"),
]
PARTNERS = ["{2 - t for t in range(3)}", "{1 for t in range(3)}", "{t + 1 for t in range(3)}"]
SETS = [
    "A",
    "range(2)",
    "range(j)",
    "{t for t in A if t > 0}",
    "{floor(t/2) for t in A}",
    "{1/t for t in A}",
    "subsets(A)",
]
SETS += ["{x for x in S}", "subsets(S)", "{x[0] for x in S}", "X", "union(A, {1})", "H", "{h, c}"]
EXTREMES = [
    f"{name}({values})"
    for name in ("min", "max")
    for values in ("t*(t - 2) for t in A", "c(x) for x in S", "error(g) for g in H")
]
# For each rule, one list for each of its arguments; every combination is tried. SKIP leaves an argument out.
# Among them must be, for each side condition, a case in which it alone fails, and the conclusion with it.
SPACES = {
    "congruence": [terms(FEW_CHANCES, FEW_MASSES, SUMS_OVER_FOUR, [SUM_UP_TO_M], RESPELT)] * 2,
    "linearity": [terms(CHANCES, MEANS, SUMS_OF_NUMBERS, GROWING), terms(SUMS_OF_CHANCES, COMBINATIONS, OF_SUMS, OVER_GROWING)],
    "exchange": [terms(NESTED)],
    "induction": [terms(ABOUT_J, ABOUT_A), [J, A], terms(["0", "1", "2", "-1", "j"])],
    "derivative": [terms(CURVES), [REAL_A], terms(ENDS), terms(ENDS)],
    "monotonicity": [terms([CHANCE_OF_ALL_IN_C, MASS_OF_C, SUM_OF_FOUR]), *[terms(CHANCES, MASSES_OF_C_AND_H, MEANS, SUMS_OVER_FOUR, UNIT_LEVELS)] * 2],
    "complement": [terms(CHANCES, MASSES)] * 2,
    "union-bound": [terms(CHANCES, MASSES, GROWING), terms(SUMS_OF_CHANCES, OVER_GROWING, TWO_ADDED)],
    "independence": [terms(CHANCES, ["Pr(all(c(x) for x in T) for T in samples(2))", "Pr(c(T[0]) for T in samples(2))"]), terms(MASSES), BOTH],
    "quantile": [terms([CUT]), terms(STRIPS, MASSES), BOTH],
    "markov": [terms(MEANS), terms(CHANCES, MASSES_OF_C), terms(LOW_LEVELS), [None, *terms(["0", "1", "4"])]],
    "product": [terms(OF_DRAWS), terms(["integral(1 + c(x) for x in X)", "integral(1 + h(x) for x in X)", MASS_OF_C]), [PRODUCT, SUM, *terms(["0", "1", "2"])], [SKIP, *terms(["0", "2"])]],
    "permutation": [terms(MOVED), terms(MOVED), terms(MOVES)],
    "sum-bound": [terms(SUMS, [UNEVEN]), terms(LEVELS), BOTH, [None, *terms(["0", "3", "-1", "9"])]],
    "split": [terms(FOLDS), *[[SKIP, *terms(PARTS)]] * 2],
    "injection": [terms(MATCHED), terms(MATCHED), [None, *terms(PARTNERS)], BOTH],
    "sets": [terms(SETS), [None, *terms(SETS)]],
    "draws": [terms(["S", "sum(1 + c(x) for x in S)", "prod(1 + x[0] for x in S)", "sum(1/x[0] for x in S)", SUM_OF_FOUR])],
    "extremes": [terms(EXTREMES)],
    "max-at-least-mean": [terms(SUMS)],
    "pairing": [terms(SUMS_OF_NUMBERS, [UNEVEN]), [I], terms(["3 - i", "i", "4 - i", "i + 1", "1*(i == 0)", "(3 - i)*(i != 1)"]), terms(["0", "3", "4"])],
    "counting": [terms(["range(2)", "range(4)", "{0, 1, 2}"]), codes()],
}  # fmt: skip


def offered(rule):
    return list(dict.fromkeys(tuple(arg for arg in args if arg is not SKIP) for args in product(*SPACES[rule])))


def inferred(rule, args):
    try:
        return RULES[rule](*args)
    except Refused:
        return None


@cache
def instances(rule):
    return [args for args in offered(rule) if inferred(rule, args)]


def outcome(inference, world, random):
    """Whether each condition is true, and the conclusion. None if a term has no value, or a formula is out of reach.

    Of all the reals it tries the eighths, which hold every kink and pole of the curves.
    """
    sample = tuple(random.choices(world.distribution.points, k=random.randint(0, 3)))
    numbers = {"n": 2, "m": len(sample), "i": 1, "j": random.randint(-1, 3), "a": 5}
    run = JUDGE.run(Case(numbers, world), fuel=10**6, lenient=True)
    run.bound.update(S=sample, A=tuple(sorted(random.sample(range(4), random.randint(0, 3)))))
    try:
        for part in inference.terms:
            JUDGE.value(run, part)
        *conditions, conclusion = (
            JUDGE.value(run, call(HOLDS, part)) for part in (*inference.conditions, inference.conclusion)
        )
    except NoValue:
        return None
    return conditions, conclusion


@pytest.mark.parametrize("rule", RULES)
def test_a_new_rule_is_explained_and_has_arguments_to_be_tested_on(rule):
    table = (Path(__file__).parents[2] / "docs" / "manual" / "proof-rules.md").read_text(encoding="utf-8")
    assert RULES[rule].__doc__, f"give {rule} a docstring, whose first sentence says what it concludes"
    assert f"| `{rule}` |" in table, f"add a row for {rule} to docs/manual/proof-rules.md"
    assert rule in SPACES, f"list arguments for {rule} in SPACES, in this file"
    assert instances(rule), f"{rule} refuses all the arguments that SPACES lists for it"


def test_nothing_is_kept_for_a_rule_that_the_kernel_lacks():
    related = {name for names in RELATED.values() for name in names}
    assert {*GUESSES, *RELATED, *related, *SPACES} <= RULES.keys()


def test_a_rule_with_no_guess_is_applied_to_the_terms_that_the_step_names(monkeypatch):
    monkeypatch.delitem(GUESSES, "max-at-least-mean")
    show = "any(n*i >= sum(j for j in range(n)) for i in range(n))"
    assert not follows("conjunctions", "max-at-least-mean", show)
    assert follows("conjunctions", "max-at-least-mean", show, terms=["sum(j for j in range(n))"])


@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=15)
@given(seed=st.integers(), world=strategies.worlds("conjunctions", sizes={"n": 2}))
def test_where_the_conditions_hold_so_does_the_conclusion(rule, seed, world):
    random = Random(seed)
    for args in random.choices(instances(rule), k=12):
        if found := outcome(RULES[rule](*args), world, random):
            assert found[1] or not all(found[0])


# Each condition is known by how many the inference has, and its place among them. No finite world breaks these,
# which say that a set is finite or a mean is bounded; the tests over infinite spaces do.
ONLY_IN_INFINITE_SPACES = {"exchange": {(1, 0)}, "sets": {(1, 0), (2, 1)}}
# Without these, the draw has no value, so the last condition fails too.
IMPLIED = {"product": {(2, 0), (3, 0)}}


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.usefixtures("impatient")
def test_each_side_condition_is_needed_and_the_kernel_insists_on_it(rule):
    """For each condition, find an instance where it alone fails, and the conclusion with it."""
    random, needed, seen = Random(0), {}, Counter()
    every = instances(rule)
    for args in every * (1 + 400 // len(every)):
        inference = RULES[rule](*args)
        world = draw.draw_world(MODELS["conjunctions"], random.randint, {"n": 2}, [Fraction(1, 3)])
        if found := outcome(inference, world, random):
            conditions, conclusion = found
            assert conclusion or not all(conditions)
            seen["sound"] += all(conditions)
            seen.update((len(conditions), index) for index in range(len(conditions)))
            if not conclusion and conditions.count(False) == 1:
                needed.setdefault((len(conditions), conditions.index(False)), args)
    assert seen.pop("sound") >= 10
    assert seen.keys() - needed.keys() == (ONLY_IN_INFINITE_SPACES | IMPLIED).get(rule, set())
    for args in needed.values():
        assert Prover().apply(Context(BASE.sequent.premises, (), tuple(facts(BASE.model))), rule, args, FULL) is None


def with_one_name(value):
    """Every variable of a sort, free or bound, gets the name that the rules give to their own fresh ones."""
    match value:
        case Var(name, sort):
            return value if value.fixed else Var(NAMES.get(sort, "v"), sort, 1 + "ij".find(name) % 3)
        case Bind():
            over, body, *args = map(with_one_name, value.parts)
            return Bind(value.op, over, body, tuple(args), replace(with_one_name(value.hint), serial=1))
        case Call(op, args):
            return Call(op, tuple(map(with_one_name, args)))
        case Code() | Inference():
            return type(value)(*map(with_one_name, vars(value).values()))
        case list() | tuple():
            return type(value)(map(with_one_name, value))
    return value


@pytest.mark.parametrize("rule", RULES)
def test_what_a_rule_says_does_not_depend_on_the_names_of_variables(rule):
    """So none is captured."""
    every = offered(rule)
    for args in Random(0).sample(every, min(len(every), 500)):
        assert inferred(rule, with_one_name(args)) == with_one_name(inferred(rule, args))


@pytest.mark.parametrize("op", [op for op in NUMBERS.values() if op.slopes], ids=lambda op: op.name)
def test_each_slope_is_the_limit_of_difference_quotients_wherever_it_has_a_value(op):
    step, compared = Fraction(1, 10**30), 0
    for at in product(map(Fraction, ["-2", "-1/2", "0", "1/3", "1", "3/2", "3"]), repeat=len(op.takes)):
        for (place, slope), move in product(enumerate(op.slopes), (step, -step)):
            moved = [value + move * (i == place) for i, value in enumerate(at)]
            here, there = (call(op, *map(Num, values)) for values in (at, moved))
            quotient = template("(a - b)/c", there, here, Num(move))
            with suppress(Undefined):
                assert constant(template("abs(a - b) < 1e-9", quotient, template(slope, *map(Num, at))), 512)
                compared += 1
    assert compared >= 8


DEPTH = "quantile((depth(s, y) for y in X), 1/4)"
SIDE, TEST = {"given": {"s": "sides"}}, {"given": {"g": "H"}}
ON_K, ON_A = {"given": {"k": "int"}, "when": "k >= 0", "on": "k"}, {"given": {"a": "real"}, "on": "a"}
PARTS_OF_H = {"given": {"A": "subsets(H)", "B": "subsets(H)"}}
PAIR = "for T in samples(2))"


@pytest.mark.parametrize(
    ("model", "rule", "valid", "invalid", "keys"),
    [
        # Dependent events: the examples are independent, but the hypothesis is not independent of them.
        ("finite", "independence", "Pr(consistent(g)) <= mass(g(x) == c(x) for x in X)**m", "Pr(consistent(h)) <= mass(h(x) == c(x) for x in X)**m", TEST),
        ("finite", "independence", "Pr(not any(g(x) for x in S)) == mass(not g(x) for x in X)**m", "Pr(any(g(x) for x in S)) <= mass(g(x) for x in X)**m", TEST),
        ("finite", "linearity", "E(2*error(h) + 1) == 2*E(error(h)) + 1", "E(error(h)*error(h)) == E(error(h))*E(error(h))", {}),
        # A captured variable: the h outside a Pr is not the h inside it.
        ("finite", "monotonicity", "E(error(h)) <= 1", "E(error(h)) <= error(h)", {}),
        ("finite", "monotonicity", "Pr(error(h) > 1/2) <= Pr(error(h) > 1/4)", "Pr(error(h) > 1/4) <= 0", {"when": "error(h) <= 1/4"}),
        ("finite", "sum-bound", "sum(error(g) for g in H) <= size(H)", "sum(error(g) for g in H) <= size(H)*error(g)", TEST),
        # An index set or a level that depends on the sample.
        ("conjunctions", "union-bound", "Pr(any(c(x) and x in S for x in X)) <= sum(Pr(x in S) for x in X if c(x))", "Pr(any(c(x) for x in S)) <= sum(Pr(x in S) for x in S if c(x))", {}),
        ("finite", "markov", "1/4*Pr(error(h) >= 1/4) <= E(error(h))", "error(h)*Pr(error(h) >= error(h)) <= E(error(h))", {}),
        ("finite", "markov", "E(error(h)) <= 1/4 + 3/4*Pr(error(h) >= 1/4)", "1/4*Pr(error(h) - 1/2 >= 1/4) <= E(error(h) - 1/2)", {}),
        # An empty or an infinite index set.
        ("conjunctions", "max-at-least-mean", "any(n*i >= sum(j for j in range(n)) for i in range(n))", "any(m*i >= sum(j for j in range(m)) for i in range(m))", {}),
        ("finite", "sum-bound", "sum(-1 for g in H) <= -size(H)", "sum(-1 for g in H if error(g) > 2) <= -size(H)", {}),
        ("rectangles", "sum-bound", "sum(1 for s in sides) <= size(sides)", "sum(1 for g in H) <= size(H)", {}),
        # A strip of exact mass, and a level that the mass never reaches.
        ("rectangles", "quantile", f"mass(depth(s, x) <= {DEPTH} for x in X) >= 1/4", f"mass(depth(s, x) <= {DEPTH} for x in X) == 1/4", SIDE),
        ("rectangles", "quantile", f"mass(depth(s, x) < {DEPTH} for x in X) <= 1/4", f"mass(depth(s, x) < {DEPTH} for x in X) >= 1/4", SIDE),
        ("rectangles", "quantile", f"mass(depth(s, x) < {DEPTH} for x in X) <= 1/4", "mass(c(x) and depth(s, x) <= quantile((depth(s, y) for y in X if c(y)), 1/4) for x in X) >= 1/4", SIDE),
        ("finite", "complement", "Pr(error(h) > 0) + Pr(error(h) <= 0) == 1", "Pr(error(h) >= 0) + Pr(error(h) <= 0) == 1", {}),
        ("finite", "union-bound", "mass(g(x) or c(x) for x in X) <= mass(g(x) for x in X) + mass(c(x) for x in X)", "mass(g(x) or c(x) for x in X) == mass(g(x) for x in X) + mass(c(x) for x in X)", TEST),
        ("decision-lists", "counting", "size(H) <= 3**size(terms(k)) * factorial(size(terms(k)))", "size(H) <= 3**size(terms(k))", {"definitions": ["decision-list"]}),
        # A mean that need not exist, and an inner range that moves with the outer index.
        ("rectangles", "exchange", "E(mass(h(x) for x in X)) == integral(Pr(h(x)) for x in X)", "E(integral(h(x)*x[0] for x in X)) == integral(E(h(x)*x[0]) for x in X)", {}),
        ("finite", "exchange", "sum(i*j*j for i in range(m) for j in range(m + 1)) == sum(i*j*j for j in range(m + 1) for i in range(m))", "sum(i for i in range(m) for j in range(i)) == sum(i for j in range(m) for i in range(j))", {}),
        # No first case, no least case, and a set that need not be finite.
        (None, "induction", "2*sum(i for i in range(k + 1)) == k*(k + 1)", "2*sum(i for i in range(k + 1)) == (k + 1/2)**2", ON_K),
        (None, "induction", "implies(k >= 0, 2**k >= k + 1)", "2**k >= 1", {"given": {"k": "int"}, "on": "k"}),
        ("rectangles", "induction", "implies(finite(A), any(all(y[0] <= x[0] for y in A) for x in A) or all(False for x in A))", "any(all(y[0] <= x[0] for y in A) for x in A) or all(False for x in A)", {"given": {"A": "subsets(X)"}, "on": "A"}),
        # A pole, a jump and a kink between the two ends.
        (None, "derivative", "exp(a) >= 1 + a + a**2/2", "exp(a) >= 1 + a + a**2", ON_A | {"when": "a >= 0"}),
        (None, "derivative", "implies(a >= 1, 1/a <= 1)", "1/a >= 1", ON_A | {"when": "a <= 1 and a != 0"}),
        (None, "derivative", "exp(-a) <= 1", "floor(a) - a/2 <= 0", ON_A | {"when": "a >= 0"}),
        (None, "derivative", "a*exp(-a) <= exp(-1)", "sqrt(a**2) <= a", ON_A),
        # Draws that are not independent, or that are not moved one to one.
        ("finite", "product", "E(prod(1 + g(x) for x in S)) == integral(1 + g(x) for x in X)**m", "E(prod(1 + h(x) for x in S)) == integral(1 + h(x) for x in X)**m", TEST),
        ("finite", "product", f"Pr(g(T[1]) {PAIR} == mass(g(x) for x in X)", f"Pr(g(T[2]) {PAIR} == mass(g(x) for x in X)", TEST),
        ("finite", "permutation", f"Pr(g(T[0]) and c(T[1]) {PAIR} == Pr(g(T[1]) and c(T[0]) {PAIR}", f"Pr(g(T[0]) and c(T[1]) {PAIR} == Pr(g(T[0]) and c(T[0]) {PAIR}", TEST | {"terms": ["{1 - i for i in range(2)}", "{0 for i in range(2)}"]}),
        # Parts that overlap, partners that clash, and a sample that repeats a point.
        ("finite", "split", "implies(all(g not in B for g in A), size(union(A, B)) == size(A) + size(B))", "size(union(A, B)) == size(A) + size(B)", PARTS_OF_H),
        ("finite", "split", "size({c}) == 1", "size({c, g}) == 2", TEST),
        ("finite", "injection", "sum(error(g) for g in A) <= sum(error(g) for g in H)", "sum(error(g) - 1 for g in A) <= sum(error(g) - 1 for g in H)", PARTS_OF_H),
        ("finite", "injection", "size(range(m)) <= size({2*i for i in range(m)})", "size(range(m)) <= size({floor(i/2) for i in range(m)})", {}),
        ("finite", "sets", "size({x for x in S}) <= m", "size({x for x in S}) == m", {}),
        ("finite", "sets", "size(subsets(H)) == 2**size(H)", "size(subsets(S)) == 2**m", {}),
        ("finite", "draws", "sum(c(x) for x in S) == sum(c(S[i]) for i in range(m))", "sum(c(x) for x in {y for y in S}) == sum(c(S[i]) for i in range(m))", {}),
        ("finite", "extremes", "min(error(g) for g in H) <= error(c)", "min(c(x) for x in S) <= 1", {}),
    ],
)  # fmt: skip
def test_a_rule_proves_the_valid_step_and_not_its_invalid_twin(request, model, rule, valid, invalid, keys):
    assert follows(model, rule, valid, **keys)
    request.getfixturevalue("impatient")
    assert not follows(model, rule, invalid, **keys)


def test_a_sample_has_repeats_so_it_is_neither_paired_nor_counted():
    x = Var("x", POINT)
    with pytest.raises(Refused, match="repeats"):
        RULES["pairing"](term("sum(c(x) for x in S)"), x, x, term("1"))
    with pytest.raises(Refused, match="only sets"):
        RULES["counting"](term("S"), [])
