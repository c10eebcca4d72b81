"""One `decide` orders proof and search, and says no more than was shown."""

import json

import pytest

import pacproofs
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.sequent import Assumption
from pacproofs.engine.decide import order
from pacproofs.engine.decide.argument import Argument, Attempt, Cost, Derivation
from pacproofs.engine.decide.decision import decide
from pacproofs.engine.decide.derivation import derive
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.statement import read_statement
from pacproofs.errors import Diagnostic, InternalError
from pacproofs.render.live import exercises
from pacproofs.report import Result, Wording


def statement(show, *assume):
    return read_statement(Wording(given={"x": "real"}, assume=list(assume), show=show), {})


TRUE, FALSE = statement("x*x >= 0"), statement("x*x >= x")


def failing(log, cost):
    def run():
        log.append(cost.name)
        return Derivation(gap=Diagnostic(cost.name, "", ""))

    return Attempt(run, cost)


@pytest.fixture
def log(monkeypatch):
    """The searches that were run, among the attempts."""
    log = []
    for name, said in (("find_counterexample", "quick search"), ("examine", "full search")):
        real = getattr(order, name)
        monkeypatch.setattr(order, name, lambda *args, real=real, said=said: log.append(said) or real(*args))
    return log


def test_attempts_are_made_by_their_cost_with_a_search_between(log):
    decision = decide(TRUE, Argument(Ledger(None), [failing(log, cost) for cost in reversed(Cost)]))
    assert log == ["LOW", "quick search", "HIGH", "full search", "HIGHEST"]
    assert (decision.verdict, decision.is_established, decision.derivation.gap.code) == ("tested", False, "HIGHEST")


def test_a_false_statement_is_spared_the_dear_attempts(log):
    decision = decide(FALSE, Argument(Ledger(None), [failing(log, cost) for cost in Cost]))
    assert log == ["LOW", "quick search", "full search"]
    assert decision.verdict == "refuted" and decision.witness


@pytest.mark.parametrize("cost", Cost)
def test_a_proof_at_any_cost_is_a_proof(cost):
    ledger = Ledger(None)
    assert decide(TRUE, Argument(ledger, [Attempt(lambda: derive(ledger, TRUE), cost)])).verdict == "proved"


def assuming(goal, standing):
    """An argument that takes the goal as true, with this standing in the ledger or with none."""
    ledger, assumption = Ledger(None), Assumption("it", goal.sequent)
    if standing:
        ledger.enter(assumption, Result(id="it", verdict=standing, reason=""))
    return Argument(ledger, [Attempt(lambda: Derivation(kernel.assume(assumption)))])


@pytest.mark.parametrize(
    ("standing", "verdict"),
    [(None, "tested"), ("refuted", "tested"), ("checked", "tested"), ("assumed", "assumed"), ("conditional",) * 2],
)
def test_a_theorem_is_no_stronger_than_what_it_rests_on(standing, verdict):
    decision = decide(TRUE, assuming(TRUE, standing))
    assert (decision.verdict, decision.is_established) == (verdict, False)
    assert decide(FALSE, assuming(FALSE, standing)).verdict == "refuted"


def test_a_proof_that_evaluation_contradicts_gives_no_verdict():
    with pytest.raises(InternalError, match="was proved, yet it fails"):
        decide(FALSE, assuming(FALSE, "proved"))


def test_a_theorem_of_something_else_gives_no_verdict():
    with pytest.raises(InternalError, match="something other than a theorem"):
        decide(FALSE, assuming(TRUE, "proved"))


@pytest.mark.parametrize(
    ("show", "assume", "code"), [("x == 1", ["x*x < 0"], "premises-not-met"), ("1/x == 1/x", [], "no-value")]
)
def test_why_nothing_was_decided_is_data(show, assume, code):
    decision = decide(statement(show, *assume))
    assert (decision.verdict, decision.doubt.code) == ("undecided", code)


@pytest.mark.parametrize(
    ("answer", "key", "is_true"),
    [
        ("x**0.5", "sqrt(x)", True),
        ("x**-2", "1/(x*x)", True),
        ("x**1.5", "x*sqrt(x)", True),
        ("exp(1)**x", "exp(x)", True),
        ("binomial(n, 2)", "n*(n - 1)/2", True),
        ("sum(i for i in range(1, n + 1))", "n*(n + 1)/2", True),
        ("x**0.5", "x/2", False),
        ("binomial(n, 2)", "n*(n + 1)/2", False),
        ("sum(i for i in range(n))", "n*(n + 1)/2", False),
    ],
)
def test_a_claim_an_answer_and_an_exercise_are_decided_alike(check, write, answer, key, is_true):
    given, assume = {"x": "real", "n": "int"}, ["x > 0", "n >= 1"]
    claim = check(given=given, assume=assume, show=f"{answer} == {key}")

    question = f'id = "q"\nkind = "value"\npoints = 1\ngiven = {{ x = "real", n = "int" }}\nassume = {assume}'
    assignment = write(f'[[question]]\n{question}\nanswer = "{key}"', "week/assignment.toml")
    graded = pacproofs.grade(assignment.parent, write(f'[q]\nanswer = "{answer}"', "answers.toml"), jobs=1)

    exercise = json.dumps({"given": given, "assume": assume, "show": f"answer == ({key})"})
    [reply] = exercises.run({"question": exercise, "answer": answer})

    results = (claim.verdict, graded.submissions[0].questions[0].status, reply.status.startswith("Right"))
    assert results == (("proved", "passed", True) if is_true else ("refuted", "failed", False))
