"""Saved verdicts are used when nothing has changed, and never when something has."""

import signal
import subprocess
import sys
from pathlib import Path

import needed
import pytest

import pacproofs
from pacproofs.claims import cache, check, fingerprint
from pacproofs.models import load_model

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
LEMMA = {"id": "lemma", "given": {"x": "real"}, "show": "x**2 >= 0"}
CITING = {**LEMMA, "id": "citing", "show": "x**2 > -1", "step": [{"id": "one", "cite": "lemma", "show": "x**2 >= 0"}]}
APART = {**LEMMA, "id": "apart", "show": "x + 1 > x"}


@pytest.fixture
def checked(own_cache, monkeypatch):
    """Verify, and return the ids of the claims that were really checked."""
    seen, real = [], check.check_claim
    monkeypatch.setattr(check, "check_claim", lambda claim, *more: seen.append(claim.id) or real(claim, *more))

    def checked(*targets, **options):
        seen.clear()
        pacproofs.verify(*targets, jobs=1, **options)
        return set(seen)

    return checked


def test_an_edit_checks_that_claim_and_what_cites_it(checked, spec):
    assert checked(spec(LEMMA, CITING, APART)) == {"lemma", "citing", "apart"}
    assert checked(spec(LEMMA, CITING, {**APART, "sketch": "Only words."}, name="moved.toml")) == set()
    path = spec({**LEMMA, "show": "x**2 >= 1"}, CITING, APART)
    assert checked(path) == {"lemma", "citing"}
    assert [claim.verdict for claim in pacproofs.verify(path).claims] == ["refuted", "proved", "proved"]


def test_a_saved_report_is_the_same_as_a_fresh_one(own_cache, spec):
    path = spec(LEMMA, CITING, {**APART, "show": "x > 1/3"})
    assert pacproofs.verify(path) == pacproofs.verify(path) == pacproofs.verify(path, cache=False)


def test_a_bound_is_checked_again_when_a_theorem_that_it_may_follow_from_changes(checked, spec, pac):
    bound = pac("memoriser", "m >= 1/(eps*delta)")
    assert checked(spec({**bound, "id": "held", "assumed": "A guess."}, bound)) >= {"own"}
    assert checked(spec({**bound, "id": "held", "assumed": "A guess."}, bound)) == set()
    assert checked(spec(bound)) == {"own"}


def test_a_changed_class_is_a_miss(own_cache, write):
    text = """
        [[class]]
        id = "rays"
        dimension = 1
        parameters = ["a"]
        holds = "%s"
        [[claim]]
        id = "own"
        model = "rays"
        given = { x = "X", y = "X" }
        assume = ["c(x)", "y[0] > x[0]"]
        show = "c(y)"
        """
    verdicts = [pacproofs.verify(write(text % f"x[0] {sign} a"))["own"].verdict for sign in "><"]
    assert [verdict.passes for verdict in verdicts] == [True, False]


def test_nothing_that_rests_on_python_is_saved(checked, spec):
    path = spec({"model": "circles", "show": "m >= 0"}, LEMMA)
    models = [load_model(EXAMPLES / "circles.py")]
    assert [checked(path, models=models) for _ in range(2)] == [{"own", "lemma"}, {"own"}]


@pytest.mark.parametrize("changed", ["pacproofs", "z3-solver", "source"])
def test_another_checker_is_a_miss(checked, spec, monkeypatch, changed):
    path, version, read = spec(LEMMA), fingerprint.version, Path.read_bytes
    checked(path)
    monkeypatch.setattr(cache, "checker_key", fingerprint.checker_key.__wrapped__)
    assert checked(path) == set()
    monkeypatch.setattr(fingerprint, "version", lambda name: version(name) + "+" * (name == changed))
    monkeypatch.setattr(Path, "read_bytes", lambda p: read(p) + b"#" * (changed == "source" and p.name == "sums.py"))
    assert checked(path) == {"lemma"}


def test_no_cache_neither_reads_nor_writes(own_cache, spec, run):
    path = spec(LEMMA)
    assert run("verify", "--no-cache", path).exit_code == 0
    assert not list(own_cache.iterdir())
    run("verify", path)
    [saved] = own_cache.iterdir()
    saved.write_text(saved.read_text().replace("for all values", "tampered"))
    assert ["tampered" in run("verify", *options, path).output for options in ([], ["--no-cache"])] == [True, False]


def test_a_cache_that_is_damaged_or_cannot_be_written_is_only_a_miss(checked, own_cache, spec, monkeypatch):
    checked(path := spec(LEMMA))
    [saved] = own_cache.iterdir()
    saved.write_bytes(b'{"id": \xff')
    assert [checked(path), checked(path)] == [{"lemma"}, set()]
    monkeypatch.setenv("PACPROOFS_CACHE", str(path / "under-a-file"))
    assert [checked(path), checked(path)] == [{"lemma"}, {"lemma"}]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a signal")
def test_watching_checks_again_on_each_save(spec):
    command = [sys.executable, "-m", "pacproofs", "verify", "--watch", spec(LEMMA)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watching:

        def run():
            return "".join(iter(lambda: (watching.stdout.readline() or "Waiting").split(" for a save")[0], "Waiting"))

        try:
            assert "1 proved" in run()
            spec({**LEMMA, "show": "x**2 >="})
            assert "Error" in run()
            spec({**LEMMA, "show": "x**2 > 0"})
            assert "1 refuted" in run()
            spec({**LEMMA, "step": [{"id": "one", "show": "x > 0"}]})
            assert run().startswith("lemma: step 'one' is false: x = 0")
        finally:
            watching.send_signal(signal.SIGINT)
        assert "Traceback" not in watching.stdout.read()


def test_watching_needs_a_file(run):
    assert "no file to watch" in run("verify", "--watch", "finite").output


CHAIN = [
    {"id": "a", "show": "x*x >= 0"},
    {"id": "b", "uses": ["a"], "show": "x*x + 1 > 0"},
    {"id": "c", "uses": ["b"], "show": "x*x + 2 > 0"},
    {"id": "d", "show": "exp(x) > 0"},
]


@pytest.fixture
def steps_checked(own_cache, monkeypatch, spec):
    """Verify a proof with some steps changed, and return the ids of the steps that were really checked."""
    seen, real = [], check.Check._check_step
    monkeypatch.setattr(check.Check, "_check_step", lambda self, step: seen.append(step.id) or real(self, step))

    def steps_checked(*others, steps=CHAIN, claim=APART, **changed):
        steps = [{**step, **changed.get(step["id"], {})} for step in steps]
        path = spec(*others, {**claim, "step": steps})
        seen.clear()
        report, ids = pacproofs.verify(path, jobs=1), "".join(seen)
        assert report == pacproofs.verify(path, jobs=1, cache=False)
        return ids

    return steps_checked


def test_an_edit_checks_that_step_and_those_that_use_it(steps_checked):
    assert steps_checked() == "abcd"
    assert steps_checked(a={"why": "Only words."}) == ""
    assert steps_checked(d={"show": "exp(x) > -1"}) == "d"
    assert steps_checked(a={"show": "0 <= x*x"}) == "ab"


def test_a_step_is_checked_again_when_what_it_rests_on_becomes_weaker(steps_checked):
    later = {"id": "b", "uses": ["a"], "show": needed.SUMS["show"] + " + 1"}
    proof = {"steps": [needed.BY_THE_LEMMA, later], "claim": needed.SUMS}
    assert steps_checked(needed.NEEDED, **proof).endswith("ab")
    assert steps_checked(needed.ASSUMED, **proof) == "ab"
    assert steps_checked(needed.ASSUMED, **proof) == ""


def test_a_step_that_was_not_proved_is_tried_again_after_any_earlier_edit(steps_checked, impatient):
    open_step = {"id": "e", "given": {"n": "int"}, "when": "0 <= n <= 40", "show": "factorial(n) != 2**n + 7"}
    steps = [CHAIN[0], open_step, CHAIN[3]]
    assert steps_checked(steps=steps) == "aed"
    assert steps_checked(steps=steps, a={"show": "0 <= x*x"}) == "ae"
