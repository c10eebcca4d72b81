"""Only the kernel makes theorems, and no tactic can get more out of it than was shown."""

import ast
import copy
import doctest
import re
from pathlib import Path

import pytest
from proving import LIBRARY, derivation_of

import pacproofs
from pacproofs.core.formula.resolve import INTERNAL, Scope
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, WHOLE_POWER
from pacproofs.core.logic.operators import FALSE, ONE, TRUE, call
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import BOOL, INT, POINT, REAL, function_of, set_of
from pacproofs.core.logic.terms import Bind, Bound, Call, Every, Num, Operator, Var, bind, substitute
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import InternalError, Refused

ROOT = Path(__file__).parents[2]
x, y, n, size = Var("x", REAL), Var("y", REAL), Var("n", INT), Var("size", INT, fixed=True)
read = Scope({"x": x, "y": y, "n": n, "d": size}, {}, INTERNAL).read


def shown_of(show, *premises, by=()):
    found = kernel.follows(Sequent(premises, show), by)
    return found if isinstance(found, Theorem) else None


def shown(*formulas, by=()):
    return shown_of(*map(read, formulas), by=by)


def assumed(show, *premises):
    return kernel.assume(Assumption(show, Sequent(tuple(map(read, premises)), read(show))))


def test_the_example_in_the_kernel_runs():
    assert doctest.testmod(kernel) == (0, 5)


@pytest.mark.parametrize(
    "forge",
    [
        lambda true: Theorem(Sequent((), FALSE), frozenset(), true.by),
        lambda true: type("Mine", (Theorem,), {}),
        lambda true: setattr(true, "statement", Sequent((), FALSE)),
        lambda true: delattr(true, "rests_on"),
        lambda true: kernel.follows(Sequent((), FALSE), [Sequent((), FALSE)]),
        lambda true: kernel.cut(true, Assumption("false", Sequent((), FALSE))),
        lambda true: kernel.fact("1 > 2"),
        lambda true: kernel.apply("wishing", FALSE),
    ],
)
def test_a_theorem_comes_only_from_the_kernel_and_only_from_theorems(forge):
    with pytest.raises(Refused):
        forge(shown("1 < 2"))


@pytest.mark.parametrize(
    "build",
    [
        lambda: call(ADD, ONE, TRUE),
        lambda: call(ADD, ONE),
        lambda: call(ops.EQUAL, ONE, ops.X),
        lambda: call(ops.IN, ONE, ops.H),
        lambda: Num(0.5),
        lambda: bind(ops.ALL, x, ops.X, TRUE),
        lambda: bind(ops.SUM, n, read("range(3)", None), TRUE),
        lambda: bind(ops.MEAN, Var("p", POINT), Var("A", set_of(POINT)), ONE),
        lambda: Bind(ops.ALL, Every(REAL), call(ops.EQUAL, Bound(0, INT), ONE), (), x),
        lambda: Sequent((), Bound(0, BOOL)),
        lambda: Sequent((ONE,), TRUE),
        lambda: substitute(read("integer(n)"), {n: read("1/2", None)}),
        lambda: read("all(integer(i) for i in range(3))").at(x),
    ],
)
def test_a_term_whose_sorts_do_not_fit_cannot_be_built(build):
    with pytest.raises(Refused):
        build()


@pytest.mark.parametrize(
    "meaning", [{"smt": "false"}, {"means": "False"}, {"smt": "true)) (assert false) (assert (not"}]
)
def test_an_operator_of_a_tactics_own_making_means_nothing(meaning):
    made_up = Call(Operator("False", (), BOOL, **meaning))
    assert not isinstance(kernel.follows(Sequent((made_up,), FALSE), []), Theorem)


def test_no_name_of_a_variable_reaches_the_solver():
    odd = Var("t0) (assert false", REAL)
    assert not isinstance(kernel.follows(Sequent((), ops.equal(odd, x)), []), Theorem)


def test_a_substitution_captures_no_variable():
    larger = assumed("any(i > n for i in range(n + 2))", "n >= 0")
    hint = larger.statement.show.hint
    assert hint in kernel.instantiate(larger, {n: hint}).statement.show.body.free


def test_an_instance_needs_its_terms_to_have_values():
    same = kernel.instantiate(shown("x == x"), {x: read("1/y", None)})
    assert shown("1/y == 1/y", "y > 0", by=[same])
    assert not shown("1/y == 1/y", by=[same])


def test_a_size_of_the_model_stays_as_it_is():
    for change in (lambda t: kernel.instantiate(t, {size: Num(0)}), lambda t: kernel.generalise(t, size, Every(INT))):
        with pytest.raises(Refused, match="size of the model"):
            change(assumed("d >= 1"))


def test_generalising_keeps_the_premises_about_the_variable():
    general = kernel.generalise(shown("n > 0", "n > y", "y > 0"), n, Every(INT))
    assert shown("all(i > 0 for i in range(9) if i > y)", "y > 0", by=[general])
    assert not shown("all(i > 0 for i in range(9))", "y > 0", by=[general])
    with pytest.raises(Refused, match="its own collection"):
        kernel.generalise(shown("n < n + 1"), n, read("range(n)", None))


def test_a_member_is_taken_out_of_an_all_or_put_into_an_any_only_if_it_is_in_the_collection():
    every, some = (read(f"{name}(i < y for i in range(3))") for name in ("all", "any"))
    assert kernel.instance(every, n).statement == Sequent((read("n in range(3)"), every), read("n < y"))
    assert kernel.instance(some, n).statement == Sequent((read("n in range(3)"), read("n < y")), some)
    for quantifier, member in ((every, x), (read("sum(i for i in range(3))", None), n)):
        with pytest.raises(Refused):
            kernel.instance(quantifier, member)


def test_a_formula_is_put_for_a_function_only_with_the_condition_that_it_has_values():
    f = Var("f", function_of(INT))
    of_f = Scope({"f": f, "n": n}).read
    general = shown_of(of_f("f(n) == f(n)"), of_f("f in maps({n})"))
    inverse = kernel.instantiate(general, {f: bind(ops.FUNCTION, n, Every(INT), read("1/n", None))})
    assert shown("1/n == 1/n", "n > 0", by=[inverse])
    assert not shown("1/n == 1/n", by=[inverse])
    assert not shown_of(of_f("f(n + 1) == f(n + 1)"), of_f("f in maps({n})"))


def test_a_formula_that_ignores_its_argument_does_not_hide_that_it_has_no_value():
    f = Var("f", function_of(REAL))
    lacking = call(ops.NOT, call(ops.DEFINED, call(ops.AT, f, read("1/0", None))))
    with pytest.raises(Refused, match="no value"):
        kernel.instantiate(shown_of(lacking), {f: bind(ops.FUNCTION, x, Every(REAL), ONE)})


def test_a_cut_keeps_the_premises_of_the_lemma():
    found = kernel.cut(shown("x > 0", "x > 1"), shown("x > 1", "x > y", "y > 1"))
    assert found.statement == Sequent((read("x > y"), read("y > 1")), read("x > 0"))


def test_an_assumption_is_remembered_until_it_is_discharged():
    lemma, other = assumed("x*x >= 0"), assumed("y > 0")
    [assumption], used = lemma.rests_on, shown("x*x > -1", by=[lemma])
    assert used.rests_on == {assumption}
    assert kernel.discharge(used, assumption, shown("x*x >= 0")).rests_on == set()
    assert kernel.discharge(used, assumption, shown("x*x >= 0", by=[other])).rests_on == other.rests_on
    with pytest.raises(Refused, match="something else"):
        kernel.discharge(used, assumption, shown("x*x >= 0", "x > 5"))


def test_a_copy_of_a_theorem_is_made_by_replaying_its_proof(monkeypatch):
    claim = LIBRARY.find("finite")
    original = derivation_of(claim, claim.steps[-1]).theorem
    assert copy.copy(original).statement == original.statement
    monkeypatch.setattr(kernel.solver, "refute", lambda *args: kernel.Doubt(True))
    assert not isinstance(copy.copy(shown("1 < 2") and original), Theorem)


@pytest.mark.parametrize(
    ("cheat", "verdict"),
    [
        (lambda context, goal: kernel.assume(Assumption("wish", Sequent(context.premises, goal))), "tested"),
        (lambda context, goal: shown("1 < 2"), None),
        (lambda context, goal: kernel.follows(Sequent((*context.premises, goal), goal), []), None),
        (lambda context, goal: True, None),
    ],
    ids=["assumes the goal", "proves something else", "adds a premise", "just says yes"],
)
def test_a_tactic_that_cheats_proves_nothing(check, pac, monkeypatch, cheat, verdict):
    monkeypatch.setattr(Prover, "prove", lambda self, context, goal, *effort: cheat(context, goal))
    keys = pac("rectangles", "m >= 9/eps*ln(4/delta)")
    if verdict:
        assert check(**keys).verdict == verdict
    else:
        with pytest.raises(InternalError, match="something other than a theorem"):
            check(**keys)


def imported(path, found):
    """The files of ours that this one imports when it runs, directly or not."""
    if path not in found and "exact" not in path.parts:
        found.add(path)
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.module.startswith("pacproofs"):
                base = ROOT.joinpath(*node.module.split("."))
                for name in node.names:
                    inner = base / f"{name.name}.py"
                    imported(
                        inner if inner.exists() else base / "__init__.py" if base.is_dir() else base.with_suffix(".py"),
                        found,
                    )
    return found


def test_the_manual_lists_every_trusted_file_with_its_length():
    page = (ROOT / "docs" / "manual" / "trusted.md").read_text(encoding="utf-8")
    listed = {ROOT / name: int(lines) for name, lines in re.findall(r"(?m)^\| `(\S+)` \| (\d+) \|", page)}
    needed = imported(ROOT / "pacproofs" / "claims" / "ledger.py", set())
    mends = [f"delete the row of {path.relative_to(ROOT)}" for path in listed if not path.exists()]
    for path in sorted(path for path in {*listed, *needed} if path.exists()):
        lines = len(path.read_text(encoding="utf-8").splitlines())
        if listed.get(path) != lines:
            mends.append(f"| `{path.relative_to(ROOT).as_posix()}` | {lines} |")
    assert not mends, "\n".join(["docs/manual/trusted.md needs these rows:", *mends])
    assert not any(path.parent.name in ("tactics", "search") for path in listed)


def test_only_the_ledger_says_proved():
    """Elsewhere the verdict may be compared with, or be a key in a table, but not given."""
    giving = re.compile(r"(?<![=!]= )(?<!in \()Verdict\.PROVED(?!:)")
    files = Path(pacproofs.__file__).parent.rglob("*.py")
    assert {path.name for path in files if giving.search(path.read_text(encoding="utf-8"))} == {
        "ledger.py",
        "report.py",
        "proof.py",  # a question grants its lemmas to the student, and `assignment check` checks them
    }, "only a theorem makes a verdict `proved`: get the verdict from the ledger, or use a status of your own"


def test_a_whole_power_with_a_negative_exponent_has_no_value():
    """Its sort says that it is whole, so a value of 1/2 would be rounded away."""
    half = call(WHOLE_POWER, Num(2), Num(-1))
    assert not shown_of(ops.equal(call(ADD, n, half), n))
    assert shown_of(call(ops.NOT, call(ops.DEFINED, half)))
