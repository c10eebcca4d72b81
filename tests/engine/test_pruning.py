"""A pruned proof shows the same, from no more, with fewer questions, and each solver confirms it."""

import pytest
from proving import LIBRARY, derivation_of

from pacproofs.core.certificate.calls import write_calls
from pacproofs.core.certificate.terms import TermTable
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.replaying import ask_again, how_asked
from pacproofs.core.kernel.solver import Doubt, Solver
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import INT, REAL
from pacproofs.core.logic.terms import Every, Var
from pacproofs.engine import pruning, solving
from pacproofs.engine.pruning import prune, questions
from pacproofs.errors import CutShort

x, n = Var("x", REAL), Var("n", INT)
read = Scope({"x": x, "y": Var("y", REAL), "n": n}).read
BOTH = [Solver.Z3, Solver.CVC5]


def sequent(show, *premises):
    return Sequent(tuple(map(read, premises)), read(show))


def assumed(show, *premises):
    return kernel.assume(Assumption(show, sequent(show, *premises)))


def shown(*formulas, by=()):
    return solving.follows(sequent(*formulas), by)


def test_what_is_not_needed_goes_with_all_that_stood_behind_it():
    needless = shown("ln(y) > 0", by=[assumed("ln(y) > 1")])
    pruned = prune(shown("exp(x) > 1", "x > 0", "y > 0", by=[needless, assumed("exp(x) > x + 1", "x > 0")]), BOTH)
    assert pruned.statement == sequent("exp(x) > 1", "x > 0")
    assert [assumption.name for assumption in pruned.rests_on] == ["exp(x) > x + 1"]


def test_an_easy_side_question_is_taken_in():
    lemma = kernel.cut(assumed("ln(x) > 0", "x > 1"), shown("x > 1", "x > 2"))
    theorem = shown("ln(x) > -1", "x > 2", by=[lemma])
    assert (len(questions(theorem)), len(questions(prune(theorem, BOTH)))) == (2, 1)


def test_a_premise_that_became_part_of_an_all_is_kept():
    theorem = kernel.generalise(shown("n + 1 > n", "n > 5", "y > 0"), n, Every(INT))
    assert prune(theorem, BOTH).statement.covers(theorem.statement)


def test_there_is_no_proof_if_one_solver_confirms_none(monkeypatch):
    theorem = shown("x*x >= 0")
    monkeypatch.setattr(pruning, "ask_again", lambda *args: Doubt(hopeless=False))
    assert prune(theorem, BOTH) is None
    assert prune(theorem, [Solver.Z3]).statement == theorem.statement


def test_a_solver_that_was_stopped_is_not_said_to_have_failed(monkeypatch):
    def stopped(*args):
        raise CutShort("the clock ran out")

    monkeypatch.setattr(pruning, "ask_again", stopped)
    with pytest.raises(CutShort, match="the clock"):
        prune(shown("x*x >= 0"), BOTH)


@pytest.mark.parametrize("name", ["finite", "no-free-lunch"])
def test_the_steps_of_a_theorem_are_pruned_alike_each_time(name):
    claim = LIBRARY.find(name)
    before, after = 0, 0
    for step in claim.steps:
        theorem = derivation_of(claim, step).theorem
        pruned = prune(theorem, BOTH)
        assert pruned.statement.covers(theorem.statement) and pruned.rests_on <= theorem.rests_on
        for part in questions(pruned):
            for solver in BOTH:
                assert isinstance(ask_again(part.statement, part.by.uses, how_asked(part), solver), Theorem)
        functions = claim.statement.model.concepts.symbols.values()
        assert write_calls(pruned, TermTable(functions)) == write_calls(prune(theorem, BOTH), TermTable(functions))
        before, after = before + len(questions(theorem)), after + len(questions(pruned))
    assert after < before / 2
