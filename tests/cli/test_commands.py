import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import z3

import pacproofs
from pacproofs import Report
from pacproofs.support.interrupts import insistent

FALSE = {
    "model": "conjunctions",
    "given": {"z": "literals"},
    "assume": ["m >= 1"],
    "show": "error(h) <= error(z)",
}


def test_two_runs_give_the_same_report_and_leave_nothing_behind(spec, pac, tmp_path):
    path = spec(pac("rectangles", "m >= 3/eps*ln(4/delta)"), {"id": "false", **FALSE})
    outputs = [
        subprocess.run(
            [sys.executable, "-m", "pacproofs", "verify", "--json", f"--jobs={jobs}", path.name],
            cwd=tmp_path,
            env={**os.environ, "PYTHONHASHSEED": str(jobs), "CI": ci},
            capture_output=True,
            check=False,
        )
        for jobs, ci in ((1, "true"), (2, ""))
    ]
    assert [(output.returncode, output.stderr) for output in outputs] == [(1, b"")] * 2
    assert outputs[0].stdout == outputs[1].stdout
    assert list(tmp_path.iterdir()) == [path]


def test_the_json_report_has_its_fixed_shape(run, spec, pac):
    result = run("verify", "--json", spec(pac("rectangles", "eps == 0.1", "delta == 0.05", "m == 75")))
    report = json.loads(result.stdout)
    assert (result.exit_code, report["format"]) == (1, 1)
    assert report["claims"][0]["witness"]["values"] == {"eps": "1/10", "delta": "1/20", "m": 75}


@pytest.mark.parametrize(
    ("show", "expect", "status"), [("1 > 2", "refuted", 0), ("1 < 2", "refuted", 1), ("1 > 2", "flawed", 1)]
)
def test_the_exit_status_follows_what_is_expected(run, spec, show, expect, status):
    assert run("verify", spec({"show": show, "expect": expect})).exit_code == status


def test_a_named_claim_shows_its_steps(run):
    output = run("verify", "finite").stdout
    assert re.search(r"3. line \d+: size\(H\)\*exp\(-eps\*m\) <= delta", output)
    assert "closest call" in output
    assert re.search("rules: .*independence; .*union-bound", output)
    assert "definitions: consistent-learner" in output


PROSE = """[[claim]]
id = "own"
given = { x = "real" }
show = "x**2 + 1 > 0"
proof = '''
Let $s := x^2$. Suppose $x > 0$. Then
$$s + 1 > s
  > 1.$$
'''
"""


def test_a_step_in_prose_is_shown_with_its_line_and_its_reading(run, write):
    output = run("verify", write(PROSE, "own.toml")).stdout
    assert "let s := x**2" in output
    assert "1. line 7: when x > 0, s + 1 > s" in output
    assert "2. line 8: when x > 0, s > 1" in output


def test_the_lines_in_a_report_follow_a_proof_that_moves(run, write):
    for blank_lines in (0, 3):
        path = write("\n" * blank_lines + PROSE, "own.toml")
        [claim] = json.loads(run("verify", "--json", path).stdout)["claims"]
        assert claim["verdict"] == "flawed"
        assert [(step["line"] - blank_lines, step["read_as"], step["verdict"]) for step in claim["steps"]] == [
            (7, "when x > 0, s + 1 > s", "proved"),
            (8, "when x > 0, s > 1", "refuted"),
        ]


def test_a_title_is_printed_as_text(run, spec):
    assert "[bold]x[/] :smile:" in run("verify", spec({"title": "[bold]x[/] :smile:", "show": "1 < 2"})).stdout


def _change(key, value):
    return lambda witness: witness.update({key: value})


@pytest.mark.parametrize(
    ("false", "tamper"),
    [
        (True, lambda witness: witness["values"].update(m=0)),
        (True, lambda witness: witness["values"].update(n=40)),
        (True, lambda witness: witness["atoms"][0].update(mass="1/7")),
        (True, lambda witness: witness["atoms"][0].update(label=1 - witness["atoms"][0]["label"])),
        (True, lambda witness: witness["members"].update(z="x9")),
        (True, _change("target", {"literals": [{"index": 50, "value": 1}]})),
        (True, _change("atoms", [])),
        (False, lambda witness: witness["values"].update(m=76)),
        (False, lambda witness: witness["values"].update(m="151/2")),
        (False, lambda witness: witness["parameters"].update(p="1/2")),
        (False, lambda witness: witness["parameters"].update(arms=8)),
        (False, _change("family", "star")),
    ],
)
def test_replay_confirms_a_witness_and_rejects_a_changed_one(run, spec, pac, write, false, tamper):
    path = spec(
        FALSE | {"assume": ["m >= 1", "n == 3"], "show": "mass(z(x) != c(x) for x in X) < 1"}
        if false
        else pac("rectangles", "eps == 0.1", "delta == 0.05", "m >= 75")
    )
    report = json.loads(run("verify", "--json", path).stdout)
    path.unlink()
    assert run("replay", write(json.dumps(report), "report.json")).exit_code == 0
    tamper(report["claims"][0]["witness"])
    result = run("replay", write(json.dumps(report), "report.json"))
    assert result.exit_code == 1
    assert "NOT confirmed" in result.stdout


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2, "claims": []}', '{"format": 1}', "[" * 100_000], ids=len)
def test_replay_refuses_what_is_not_a_report(run, write, text):
    result = run("replay", write(text, "report.json"))
    assert result.exit_code == 2
    assert "report.json" in result.stderr


@pytest.mark.parametrize(("expect", "statuses"), [("proved", [0, 1, 1]), ("checked", [0, 0, 1]), ("tested", [0, 0, 0])])
def test_a_verdict_weaker_than_the_expected_one_fails(run, spec, expect, statuses):
    hard = {"given": {"n": "int"}, "show": "integer((n**5 - n)/30)"}
    claims = [{"show": "1 < 2"}, {**hard, "assume": ["0 <= n <= 300"]}, hard]
    assert [run("verify", spec({**claim, "expect": expect})).exit_code for claim in claims] == statuses


def test_a_report_of_format_1_opens_whole_and_replays(run):
    path = Path(__file__).parents[1] / "stored" / "report.json"
    stored = json.loads(path.read_text(encoding="utf-8"))
    assert Report.model_validate(stored).model_dump(mode="json", exclude_unset=True) == stored
    result = run("replay", path)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "16 of 16 witnesses confirmed.")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_full_disk_gets_a_message(spec, options):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "pacproofs", "verify", *options, spec({"show": "1 < 2"})]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, "Error: writing failed: No space left on device; free some space\n")


def test_ctrl_c_inside_the_solver_arrives_after_it(monkeypatch, spec):
    finished = []

    def check(solver):
        signal.raise_signal(signal.SIGINT)
        finished.append(solver)
        return z3.unknown

    monkeypatch.setattr(z3.Solver, "check", check)
    with pytest.raises(KeyboardInterrupt):
        pacproofs.verify(spec({"given": {"x": "real"}, "show": "x*x + 1729 >= x"}))  # which Z3 was never asked before
    assert finished


def test_ctrl_c_inside_a_finaliser_is_not_lost():
    class Dying:
        def __del__(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), insistent():
        Dying()
        for _ in range(3000):
            time.sleep(0.01)
