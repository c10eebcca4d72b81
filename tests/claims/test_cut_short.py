"""The clock and the limit on memory decide nothing, and a user's own Z3 is left as it was."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
import z3

import pacproofs
from pacproofs.core.kernel import session, solver

TRUE = {"id": "true", "given": {"x": "real"}, "show": "x**2 + 7 > 2*x"}
FALSE = {**TRUE, "id": "false", "show": "x**2 + 7 > 20*x"}
CITING = {**TRUE, "id": "citing", "step": [{"id": "one", "cite": "true", "show": TRUE["show"]}]}
ASSIGNMENT = """
[[claim]]
id = "square"
given = { x = "real" }
show = "exp(x**2 + 7) > exp(2*x)"

[[question]]
id = "q"
kind = "proof"
points = 10
claim = "square"
"""
PROOF = '[[q.step]]\nid = "a"\nshow = "x**2 + 7 > 2*x"'


@pytest.fixture
def stop(monkeypatch):
    """Z3's clock runs out on those checks whose number passes a test. Unless it was `working`, it was only paused."""
    clock, real = SimpleNamespace(wall=0, worked=0, checks=0), session._answer
    monkeypatch.setattr(session, "time", SimpleNamespace(time=lambda: clock.wall, process_time=lambda: clock.worked))

    def stop(when, working=False):
        def answer(asked):
            clock.checks += 1
            if not when(clock.checks):
                return real(asked)
            clock.wall += 22
            clock.worked += 22 if working else 0
            return z3.unknown

        clock.checks = 0
        solver.refute.cache_clear()
        monkeypatch.setattr(session, "_answer", answer)
        return clock

    return stop


def verdicts(path):
    return [claim.verdict for claim in pacproofs.verify(path, jobs=1).claims]


def test_a_question_is_asked_again_after_a_pause(stop, spec):
    clock = stop(lambda number: number % 2)
    assert verdicts(spec(TRUE)) == ["proved"]
    assert clock.wall > 0


@pytest.mark.parametrize("working", [True, False])
def test_what_the_clock_stops_is_undecided_and_not_saved(stop, spec, own_cache, working):
    stop(lambda number: True, working)
    report = pacproofs.verify(path := spec(TRUE, CITING, FALSE), jobs=1)
    assert [claim.verdict for claim in report.claims] == ["undecided", "undecided", "refuted"]
    assert "cut short" in report["true"].reason
    assert not [*own_cache.iterdir()]
    stop(lambda number: False)
    assert verdicts(path) == ["proved", "proved", "refuted"]


def test_a_claim_is_not_saved_if_what_it_cites_was_stopped(stop, spec, own_cache):
    stop(lambda number: number == 1, working=True)
    assert verdicts(spec(TRUE, CITING))[0] == "undecided"
    assert not [*own_cache.iterdir()]


@pytest.mark.parametrize("working", [True, False])
def test_the_clock_costs_no_mark_wherever_it_stops_a_proof(stop, write, working):
    folder, answers = write(ASSIGNMENT, "week/assignment.toml").parent, write(PROOF, "answers.toml")

    def status():
        return pacproofs.grade(folder, answers, jobs=1).submissions[0].questions[0].status

    clock = stop(lambda number: False)
    undisturbed, checks = status(), clock.checks
    assert checks > 1
    for place in range(1, checks + 1):
        stop(place.__eq__, working)
        assert status() == ("review" if working else undisturbed)


def test_z3s_own_clock_is_told_from_its_count_of_work(monkeypatch):
    def cubes(effort):
        def question(asked):
            x, y, z = z3.Ints("x y z", asked.context)
            unsolvable = z3.SimpleSolver(asked.context)
            unsolvable.add(x > 1, y > 1, z > 1, x * x * x + y * y * y == z * z * z)
            return asked.check(unsolvable, effort)

        return session.ask(question)

    assert cubes(1000) == z3.unknown
    monkeypatch.setattr(session, "BACKSTOP_SECONDS", 0.02)
    with pytest.raises(pacproofs.errors.CutShort):
        cubes(2 * 10**9)


def test_running_out_of_memory_gives_a_verdict(monkeypatch, spec, run, own_cache):
    solver.refute.cache_clear()
    monkeypatch.setattr(session, "MOST_MEGABYTES", 1)
    result = run("verify", "--jobs", 1, spec({**TRUE, "show": "x**2 + 11 > 3*x"}, FALSE))
    assert result.exit_code == 1
    assert "ran out of memory" in result.output
    assert "1 undecided, 1 refuted" in result.output
    assert not [*own_cache.iterdir()]


def test_the_memory_of_a_users_own_z3_is_not_counted(monkeypatch, spec):
    solver.refute.cache_clear()
    theirs = [z3.Context() for _ in range(12)]
    assert z3.Z3_get_estimated_alloc_size() >> 20 > 100
    monkeypatch.setattr(session, "MOST_MEGABYTES", 100)
    assert verdicts(spec(TRUE)) == ["proved"]
    del theirs


def test_a_users_own_z3_is_left_as_it_was(spec):
    script = f"""if True:
        import z3
        seen = lambda: (z3.get_param("rewriter.push_to_real"), str(z3.simplify(z3.ToReal(z3.Int("n") - 1))))
        before = seen()
        import pacproofs
        assert pacproofs.verify({str(spec(TRUE))!r}, cache=False).claims[0].verdict == "proved"
        assert seen() == before
    """
    subprocess.run([sys.executable, "-c", script], check=True)
