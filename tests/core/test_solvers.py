"""Each solver, by each method, confirms only what is true. No question can hang or crash the process."""

import operator
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import product
from random import Random

import flint
import pytest
from closed_terms import BITS, Generator, Unsure

from pacproofs.core.formula.resolve import INTERNAL, Scope
from pacproofs.core.kernel import script, translate, with_cvc5
from pacproofs.core.kernel import solver as solvers
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.replaying import PLANS, ask_again, how_asked, only, variants
from pacproofs.core.kernel.rules.sums import Code
from pacproofs.core.kernel.solver import Method, Plan, Solver
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ABS, ADD, LESS, MULTIPLY
from pacproofs.core.logic.operators import DEFINED, NOT, ONE, call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import INT, REAL, set_of
from pacproofs.core.logic.terms import Bound, Every, Var, bind
from pacproofs.errors import CutShort, InputError, Refused

x, y, n, k = Var("x", REAL), Var("y", REAL), Var("n", INT), Var("k", INT)
SETS = {name: Var(name, set_of(INT)) for name in "AB"} | {name: Var(name, set_of(set_of(INT))) for name in "FG"}
read = Scope({"x": x, "y": y, "n": n, "k": k, **SETS}, {}, INTERNAL).read
each_solver = pytest.mark.parametrize("solver", Solver)


def goal(show, *premises):
    return Sequent(tuple(map(read, premises)), read(show))


def methods_that_confirm(statement, solver):
    confirming = []
    for plan, method in product(variants(Plan(solver=solver)), Method):
        if isinstance(kernel.follows(statement, [], 5000, only(method, plan)), Theorem):
            confirming.append(method)
    return list(dict.fromkeys(confirming))


@each_solver
@pytest.mark.parametrize(
    ("true", "false", "premises"),
    [
        ("x*x + y*y >= 2*x*y", "x*x + y*y > 2*x*y", []),
        ("x/y*y == x", "y/x*x == y", ["y > 0"]),
        ("1/n <= 1", "1/n < 1", ["n > 0"]),
        ("n + 1 <= k", "x + 1 <= y", ["n < k", "x < y"]),
        ("n*n >= n", "x*x >= x", []),
        ("exp(x + 1 - 1) == exp(x)", "exp(x + 1) == exp(x)", []),
        ("integer(n/2) != integer((n + 1)/2)", "integer(n/3) != integer((n + 1)/3)", []),
        ("integer((n - 6)/3)", "integer(x/3)", ["n == 3*k", "x == 3*y"]),
        ("max(n, k) + 1 <= 5", "max(n, x) + 1 <= 5", ["n < 5", "k < 5", "x < 5"]),
        ("integer(n + 1)", "integer(n/2)", []),
        ("not x in range(3) or x <= 2", "x in range(3)", ["0 <= x <= 2"]),
        ("any(i > n for i in range(k + 1))", "any(i > n for i in range(k))", ["0 <= n < k"]),
        ("A == B", "A == {1}", ["A in subsets(B)", "B in subsets(A)"]),
        ("B in F", "B in G", ["A in F", "A == B"]),
        ("not A in {B}", "not A in F", ["A != B", "B in F"]),
        ("F == G", "F == {A}", ["all(Z in G for Z in F)", "all(Z in F for Z in G)", "A in F"]),
        ("{A} != {B}", "{A} == {B}", ["1 in A", "not 1 in B"]),
        ("F in {G, F}", "finite(A)", []),
    ],
)
def test_a_true_goal_is_confirmed_and_its_false_twin_is_not(solver, true, false, premises):
    assert isinstance(ask_again(goal(true, *premises), [], "", solver), Theorem)
    assert methods_that_confirm(goal(false, *premises), solver) == []


OPERATIONS = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} / {})": operator.truediv,
    "max({}, {})": max,
    "abs({} - {})": lambda a, b: abs(a - b),
}


def number(random, values, depth):
    """A formula, with its value by Python's fractions."""
    if depth == 0:
        return random.choice([*values.items(), ("2", Fraction(2))])
    form, operation = random.choice([*OPERATIONS.items()])
    (left, a), (right, b) = (number(random, values, random.randrange(depth)) for _ in range(2))
    return form.format(left, right), operation(a, b)


@each_solver
def test_arithmetic_means_what_it_does_to_python(solver):
    """The premises leave each variable some room, so that a solver must reason, and cannot just calculate."""
    random, confirmed = Random(0), Counter()
    for _ in range(60):
        values = {name: Fraction(random.randint(-3, 3), 2 if name in "xy" else 1) for name in "xynk"}
        premises = [f"{value} <= {name} < {value + 1}" for name, value in values.items()]
        with suppress(ZeroDivisionError):
            (left, a), (right, b) = number(random, values, 2), number(random, values, 2)
            true, false = ("<", ">=") if a < b else (">=", "<")
            assert methods_that_confirm(goal(f"{left} {false} {right}", *premises), solver) == []
            confirmed.update(methods_that_confirm(goal(f"{left} {true} {right}", *premises), solver))
    assert min(confirmed[method] for method in Method) >= 5


@each_solver
def test_closed_terms_mean_what_they_do_to_flint(monkeypatch, solver):
    monkeypatch.setattr(flint.ctx, "prec", BITS)
    random, decided = Random(0), Counter()
    for _ in range(60):
        formula = Generator(random).formula(random.choice([0, 1, 1, 2]))
        with suppress(Unsure, InputError):
            truth, show = formula.value({}), Scope({}).read(formula.text)
            goals = {True: show, False: call(NOT, show), None: call(NOT, call(DEFINED, show))}
            found = [value for value, each in goals.items() if methods_that_confirm(Sequent((), each), solver)]
            assert found in ([], [truth]), formula.text
            decided.update(found)
    assert min(decided[True], decided[False]) >= 3


def test_how_a_question_was_put_is_enough_to_put_it_again():
    first = [kernel.follows(goal("x < x + 1"), [], 5000, plan) for plan in PLANS]
    again = [ask_again(goal("x < x + 1"), [], how_asked(theorem), Solver.Z3) for theorem in first]
    assert len({*map(how_asked, first)}) == len(PLANS)
    assert [*map(how_asked, again)] == [*map(how_asked, first)]
    assert how_asked(first[0]) == ""


@each_solver
def test_the_other_methods_are_tried_when_the_named_one_fails(solver):
    assert isinstance(ask_again(goal("x*x >= 0"), [], "matching", solver), Theorem)


@pytest.mark.parametrize("how", ["general", "naming reals", "reals ", "(exit)", None, 1, ["reals"]])
def test_an_odd_way_to_put_a_question_is_refused(how):
    with pytest.raises(Refused, match="no such way"):
        ask_again(goal("x < x + 1"), [], how, Solver.Z3)


def repeated(times, wrap, term):
    return reduce(lambda inner, _: wrap(inner), range(times), term)


def nested_loops(depth):
    indices = [Var("i", INT, serial) for serial in range(depth)]
    body = call(LESS, reduce(lambda a, b: call(ADD, a, b), indices), x)
    return reduce(lambda inner, i: ops.for_all(i, Every(INT), inner), indices, body)


def nested_subsets(depth):
    """It has no binder, but its translation has a quantifier for each level."""
    family = repeated(depth, lambda inner: call(ops.SUBSETS, inner), SETS["A"])
    return call(ops.IN, Var("Z", ops.member_sort(family)), family)


@each_solver
@pytest.mark.parametrize(
    ("show", "why"),
    [
        (nested_loops(30), "nested too deeply"),
        (nested_subsets(20), "nested too deeply"),
        (call(LESS, repeated(14, lambda t: call(ADD, call(MULTIPLY, t, t), ONE), x), y), "too high a degree"),
    ],
    ids=["loops", "subsets", "squares"],
)
def test_a_small_question_that_would_take_for_ever_is_refused(solver, show, why):
    with pytest.raises(Refused, match=why):
        ask_again(Sequent((), show), [], "", solver)


@each_solver
@pytest.mark.parametrize("depth", [10, 30])
def test_each_abs_under_a_binder_does_not_triple_the_question(solver, depth):
    def total(wrap):
        return bind(ops.SUM, n, SETS["A"], wrap(repeated(depth, lambda term: call(ABS, term), n)))

    supposed = (call(LESS, total(lambda term: term), x),)
    true = call(LESS, total(lambda term: term), call(ADD, x, ONE))
    false = call(LESS, total(lambda term: call(ADD, term, term)), x)
    assert isinstance(ask_again(Sequent(supposed, true), [], "", solver), Theorem)
    assert not isinstance(kernel.follows(Sequent(supposed, false), [], 5000, Plan(solver=solver)), Theorem)


def test_a_translation_that_is_stopped_decides_nothing(monkeypatch):
    monkeypatch.setattr(translate, "_MEMORIES", {})
    monkeypatch.setattr(script, "MOST_WORK", 2)
    with pytest.raises(CutShort, match="too large"):
        kernel.follows(goal("x < x + 1"), [])


def test_a_term_that_is_vast_when_written_out_is_refused():
    assert repeated(18, lambda term: call(ADD, term, term), x).size == 2**19 - 1
    with pytest.raises(Refused, match="too large"):
        repeated(20, lambda term: call(ADD, term, term), x)


@pytest.mark.parametrize(("limit", "value"), [("BACKSTOP_SECONDS", 0.001), ("MOST_MEGABYTES", 1)])
def test_what_stops_cvc5_decides_nothing_and_does_not_reach_the_next_question(monkeypatch, limit, value):
    if limit == "MOST_MEGABYTES" and sys.platform != "linux":
        pytest.skip("only Linux limits the memory")
    solvers.refute.cache_clear()
    with_cvc5._process_of.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(with_cvc5, limit, value)
        with pytest.raises(CutShort, match="cvc5"):
            ask_again(goal("x*x >= 0"), [], "", Solver.CVC5)
    assert not isinstance(ask_again(goal("x*x > 0"), [], "", Solver.CVC5), Theorem)
    assert isinstance(ask_again(goal("x*x >= 0"), [], "", Solver.CVC5), Theorem)


def test_a_missing_cvc5_is_named_with_its_cure(monkeypatch):
    monkeypatch.setattr(solvers, "find_spec", lambda name: None)
    solvers.require(Solver.Z3)
    with pytest.raises(InputError, match=r'pip install "\.\[cvc5\]"'):
        solvers.require(Solver.CVC5)


def test_a_solver_is_imported_only_when_it_is_asked():
    program = """if True:
        import sys
        from pacproofs.core.formula.resolve import Scope
        from pacproofs.core.kernel.replaying import Sequent, Solver, Theorem, ask_again
        from pacproofs.core.logic.terms import REAL, Var
        goal = Sequent((), Scope({"x": Var("x", REAL)}).read("x*x >= 0"))
        assert isinstance(ask_again(goal, [], "", Solver.CVC5), Theorem)
        assert not {"z3", "cvc5", "pacproofs.engine.tactics"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_text_of_a_question_does_not_depend_on_those_before_it(monkeypatch):
    texts = []
    monkeypatch.setattr(solvers, "refute", lambda solver, text, *rest: texts.append(text) or kernel.Doubt(True))
    question = goal("sum(exp(i*x) for i in union(A, B)) < y", "any(Z == union(A, B) for Z in F)")
    for earlier in ([], ["ln(y) < size(union(A, B))", "sum(exp(i*x) for i in union(A, B)) == k"]):
        monkeypatch.setattr(translate, "_MEMORIES", {})
        for statement in [*map(goal, earlier), question]:
            kernel.follows(statement, [])
    assert texts[0] == texts[-1]


TOTAL = read("sum(i for i in A)", None)


@pytest.mark.parametrize(
    "arguments",
    [
        ("induction", read("n >= 0"), read("n + 1", None)),
        ("sum-bound", TOTAL, ONE, ONE),
        ("sum-bound", TOTAL, True),
        ("sum-bound", TOTAL, Bound(0, INT)),
        ("sum-bound", TOTAL),
        ("extremes", TOTAL, TOTAL),
        ("split", TOTAL, ONE, None),
        ("counting", SETS["A"], [ONE]),
        ("counting", SETS["A"], ""),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_rule_refuses_arguments_of_the_wrong_type(arguments):
    with pytest.raises(Refused, match="does not take such arguments"):
        kernel.apply(*arguments)


@pytest.mark.parametrize("fields", [(ONE, k, x, x, x), (n, k, x, None, x), (n, k, x, x, x, ONE)])
def test_a_malformed_code_is_refused(fields):
    with pytest.raises(Refused, match="a code is made of"):
        Code(*fields)
