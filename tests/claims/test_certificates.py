"""Certificates are written, replayed in place of a search, and noticed when they are stale."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import pacproofs
from pacproofs.claims.certificates import beside
from pacproofs.engine.decide import certifying, order
from pacproofs.support.files import SPEC

REALS = {"x": "real", "y": "real"}
STEPS = [
    {"id": "square", "show": "(x - y)**2 >= 0"},
    {"id": "tangent", "show": "1 + x <= exp(x)"},
    {"id": "expand", "uses": ["square"], "show": "2*x*y <= x**2 + y**2"},
]
PROVED = {"id": "proved", "given": REALS, "show": "2*x*y + 1 + x <= x**2 + y**2 + exp(x)", "step": STEPS}
FALSE = {"id": "false", "given": REALS, "show": "x*y <= x + y"}
ALL_NAMES = ["proved/square", "proved/tangent", "proved/expand", "proved", "false"]


@pytest.fixture
def searched(monkeypatch):
    """Verify with no cache. Return the verdicts, and the formulas for which a proof or a witness was looked for."""
    seen, real = [], order.prove_or_search
    monkeypatch.setattr(order, "prove_or_search", lambda s, *more: seen.append(s.wording.show) or real(s, *more))

    def searched(*targets, **options):
        seen.clear()
        report = pacproofs.verify(*targets, jobs=1, cache=False, **options)
        return [str(claim.verdict) for claim in report.claims], list(seen)

    return searched


def entries(path):
    return json.loads(beside(path).read_text())["certificates"]


def test_a_certified_file_needs_no_search_unless_one_is_asked_for(spec, searched):
    path = spec(PROVED, FALSE)
    verdicts, formulas = searched(path)
    assert (verdicts, len(formulas)) == (["proved", "refuted"], 5)
    pacproofs.certify(path)
    assert list(entries(path)) == ALL_NAMES
    assert searched(path) == (verdicts, [])
    assert searched(path, certificates=False) == (verdicts, formulas)


def test_a_replayed_witness_is_the_one_that_the_search_found(spec, pac):
    path = spec(FALSE, pac("rectangles", "m >= 1/eps"))
    found = pacproofs.verify(path, cache=False)
    pacproofs.certify(path)
    assert pacproofs.verify(path, cache=False) == found
    assert pacproofs.replay(found).ok


def test_a_bound_with_no_proof_is_replayed_from_the_theorem_that_it_follows_from(spec, pac, searched):
    path = spec(pac("rectangles", "m >= 5/eps * ln(4/delta)"))
    pacproofs.certify(path)
    assert pac("rectangles")["show"] not in searched(path)[1]
    result = pacproofs.verify(path)["own"]
    assert (result.verdict, result.reason) == ("proved", "for all values, from 'rectangles'")


def test_the_proof_of_a_classs_dimension_is_stored(write, searched):
    path = write("""
        [[class]]
        id = "intervals"
        dimension = 1
        parameters = ["a", "b"]
        holds = "a <= x[0] <= b"
        [[claim]]
        id = "two"
        model = "intervals"
        show = "vc(H) == 2"
        """)
    assert pacproofs.certify(path, solver="cvc5").files[0].certificates == 1
    assert searched(path) == searched(path, solver="cvc5") == (["proved"], [])


def test_an_edit_is_searched_for_and_changes_only_its_own_lines(spec, searched):
    pacproofs.certify(path := spec(PROVED, FALSE))
    before = entries(path)
    spec({**PROVED, "step": [{"id": "square", "show": "(y - x)**2 >= 0"}, *STEPS[1:]]}, FALSE)
    verdicts, formulas = searched(path)
    assert verdicts == ["proved", "refuted"]
    assert "(y - x)**2 >= 0" in formulas and STEPS[1]["show"] not in formulas

    lines = set(beside(path).read_text().splitlines())
    [file] = pacproofs.certify(path).files
    assert "proved/square" in file.changed
    assert [entries(path)[name] for name in ("proved/tangent", "false")] == [before["proved/tangent"], before["false"]]
    assert len(set(beside(path).read_text().splitlines()) - lines) <= 6


@pytest.mark.parametrize(
    ("edited", "verdict"),
    [
        ({**PROVED, "show": "2*x*y + 2 + x <= x**2 + y**2 + exp(x)"}, "refuted"),
        ({**PROVED, "step": [{"id": "square", "show": "(x - y)**2 > 0"}, *STEPS[1:]]}, "flawed"),
        ({**PROVED, "assume": ["x*x < 0"]}, "undecided"),
        ({**FALSE, "assume": ["0 <= x <= 1", "y >= 0"]}, "proved"),
    ],
)
def test_a_stale_certificate_does_not_keep_the_old_verdict(spec, edited, verdict):
    path = spec(PROVED, FALSE)
    pacproofs.certify(path)
    assert pacproofs.verify(spec(edited)).claims[0].verdict == verdict


def test_a_certificate_does_not_hide_a_reason_that_has_become_wrong(spec):
    step = {"id": "only", "rule": "complement", "show": "Pr(error(h) > 1/2) == 1 - Pr(not error(h) > 1/2)"}
    claim = {"model": "finite", "show": "m >= 0", "step": [step]}
    pacproofs.certify(path := spec(claim))
    assert pacproofs.verify(path)["own"].verdict == "proved"
    spec({**claim, "step": [{**step, "rule": "quantile"}]})
    assert pacproofs.verify(path)["own"].steps == pacproofs.verify(path, certificates=False)["own"].steps


def test_a_proof_is_no_stronger_than_what_it_cites_has_become(spec):
    lemma = {"id": "lemma", "given": {"n": "int"}, "assume": ["n >= 0"], "show": "factorial(n) >= 1"}
    citing = {**lemma, "id": "citing", "step": [{"id": "one", "cite": "lemma", "show": lemma["show"]}]}
    pacproofs.certify(path := spec(lemma, citing))
    stored = entries(path)
    # The certificate of the step is made to rest on the lemma, whether or not it needs to.
    spec({**lemma, "assumed": "A book."}, citing)
    report = pacproofs.verify(path)
    rests_on_it = any(call[:2] == ["assume", "lemma"] for call in stored["citing/one"]["calls"])
    assert report["citing"].verdict == ("assumed" if rests_on_it else "proved")


def test_a_new_certificate_is_not_hidden_by_a_saved_verdict(spec, monkeypatch, own_cache):
    pacproofs.certify(path := spec(PROVED))
    text = beside(path).read_text()
    beside(path).unlink()
    monkeypatch.setattr("pacproofs.engine.tactics.prover.MOST_WORK", -1)  # as under a Z3 that has no luck
    assert pacproofs.verify(path)["proved"].verdict != "proved"
    beside(path).write_text(text)
    assert pacproofs.verify(path)["proved"].verdict == "proved"


def test_a_replay_that_the_clock_stops_means_a_search_and_saves_no_failure(spec, monkeypatch, own_cache):
    pacproofs.certify(path := spec(PROVED))
    with monkeypatch.context() as stopped:
        stopped.setattr("pacproofs.core.certificate.calls.MOST_SECONDS", -1)
        assert pacproofs.verify(path, cache=False)["proved"].verdict == "proved"
        stopped.setattr("pacproofs.engine.tactics.prover.MOST_WORK", -1)
        assert pacproofs.verify(path)["proved"].cut_short
    assert pacproofs.verify(path)["proved"].verdict == "proved"


DAMAGE = [b"", b"[]", b"\xff\x00", b"[" * 100_000, b'{"format": "1"}', b'{"format": 1}']


@pytest.mark.parametrize("content", [*DAMAGE, b'{"format": 1, "certificates": {"proved": 7}}'], ids=range(7))
def test_a_damaged_file_only_means_a_search_and_is_written_anew(spec, content):
    path = spec(PROVED, FALSE)
    found = pacproofs.verify(path, cache=False)
    beside(path).write_bytes(content)
    assert pacproofs.verify(path, cache=False) == found
    pacproofs.certify(path)
    assert list(entries(path)) == ALL_NAMES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_again_still_serves(spec, searched, encoding):
    pacproofs.certify(path := spec(PROVED))
    beside(path).write_bytes(beside(path).read_text().replace("\n", "\r\n").encode(encoding))
    assert searched(path) == (["proved"], [])
    assert pacproofs.certify(path, write=False).files[0].changed == []


def test_check_writes_nothing_and_fails_on_what_is_missing_stale_or_left_over(spec, run):
    path = spec(PROVED, FALSE)
    assert run("certify", "--check", path).exit_code == 1
    assert not beside(path).exists()
    assert "5 certificates, updated" in run("certify", path).output
    text = beside(path).read_text()
    assert run("certify", "--check", path).exit_code == 0
    for claims in ([PROVED], [PROVED, {**FALSE, "show": "x*y <= x + 2*y"}]):
        checked = run("certify", "--check", spec(*claims))
        assert (checked.exit_code, "out of date for false." in checked.output) == (1, True)
        assert beside(path).read_text() == text


def test_certify_overwrites_nothing_but_its_own_certificates(spec, run):
    path = spec(PROVED)
    assert "would have their certificates here" in run("certify", path, spec(FALSE, name="own.txt")).output
    beside(path).write_text(later := '{"format": 2}')
    assert "a later release" in run("certify", path).output
    assert (beside(path).read_text(), pacproofs.verify(path).ok) == (later, True)
    beside(path).unlink()
    beside(path).mkdir()
    with pytest.raises(pacproofs.InputError, match=r"own\.proofs\.json: cannot be written"):
        pacproofs.certify(path)


@pytest.mark.skipif(sys.platform == "win32", reason="it makes a link")
def test_certify_writes_through_a_link(spec, tmp_path):
    path = spec(PROVED)
    beside(path).symlink_to(tmp_path / "kept.json")
    pacproofs.certify(path)
    assert beside(path).is_symlink() and "proved/square" in (tmp_path / "kept.json").read_text()


def test_the_text_is_the_same_in_another_process(spec):
    pacproofs.certify(path := spec(PROVED, FALSE))
    text = beside(path).read_text()
    beside(path).unlink()
    subprocess.run([sys.executable, "-m", "pacproofs", "certify", path], check=True, capture_output=True)
    assert beside(path).read_text() == text


def test_a_second_solver_confirms_a_proof_that_has_no_certificate(spec, run):
    result = run("verify", "--solver", "cvc5", spec(PROVED))
    assert (result.exit_code, "confirmed by cvc5" in result.output) == (0, True)


def test_a_proof_that_the_second_solver_does_not_confirm_is_not_proved(spec, monkeypatch):
    path = spec({"given": REALS, "show": "x*x + y*y >= x*y"})
    pacproofs.certify(path)
    assert pacproofs.verify(path)["own"].verdict == "proved"  # which is saved, and may not answer for cvc5
    real = sys.modules["pacproofs.core.certificate.calls"].ask_again
    monkeypatch.setattr(
        "pacproofs.core.certificate.calls.ask_again",
        lambda goal, used, how, solver: None if solver == "cvc5" else real(goal, used, how, solver),
    )
    monkeypatch.setattr(certifying, "prune", lambda theorem, solvers: theorem)  # which is not believed
    result = pacproofs.verify(path, solver="cvc5")["own"]
    assert (result.verdict, "cvc5 did not confirm" in result.reason) == ("undecided", True)
    assert pacproofs.certify(path, solver="cvc5", write=False).files[0].uncertified == ["own"]


def test_stored_certificates_of_format_1_still_replay(searched):
    assert searched(Path(__file__).parents[1] / "stored" / "certified") == (["proved", "refuted"], [])


def test_an_unknown_solver_is_refused():
    with pytest.raises(pacproofs.InputError, match="did you mean 'cvc5'"):
        pacproofs.verify("finite", solver="cvc4")


def test_the_built_in_certificates_are_small():
    assert 0 < sum(path.stat().st_size for path in SPEC.glob("*.proofs.json")) < 2_000_000


REPLAY_ALONE = """
import json, sys
from pacproofs.claims.library import Library
from pacproofs.claims.runner import check_claims
from pacproofs.core.kernel.solver import Solver
from pacproofs.engine.decide.policy import Policy
from pacproofs.support.files import PACKAGE

solver, ids = Solver(sys.argv[1]), sys.argv[2:]
absent = ["pacproofs.engine.tactics", "pacproofs.engine.search", "pacproofs.engine.pruning", "hypothesis"]
for name in [*absent, "z3" if solver == "cvc5" else "cvc5"]:
    assert name not in sys.modules, name
    sys.modules[name] = None
library = Library()
claims = [*map(library.find, ids)] or [c for c in library.built_in() if c.table.expect in ("proved", "refuted")]
policy = Policy(cross_checks_replays=False, solvers=(solver,))
report = check_claims(library, claims, jobs=1, cache=False, policy=policy)
print(json.dumps({claim.id: [claim.verdict, claim.expect] for claim in report.claims}))
"""


def replayed_alone(*arguments):
    command = [sys.executable, "-c", REPLAY_ALONE, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_a_replay_needs_neither_the_tactics_nor_the_search_nor_the_other_solver(solver):
    results = replayed_alone(solver, "rectangles", "conjunctions", "finite-log10")
    assert [verdict for verdict, _ in results.values()] == ["proved", "proved", "refuted"]


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_every_built_in_proof_and_witness_replays_alone(solver):
    results = replayed_alone(solver)
    assert len(results) >= 140
    assert [name for name, (verdict, expected) in results.items() if verdict != expected] == []
