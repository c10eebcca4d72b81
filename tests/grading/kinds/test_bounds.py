"""A bound earns marks by a derivation, and loses them to a witness. The answers are model-written."""

import time
from dataclasses import replace
from pathlib import Path

import pytest

from pacproofs.engine.decide import order
from pacproofs.grading import grader as grading
from pacproofs.grading.kinds import bound
from pacproofs.grading.publish.authoring import check_assignment

CIRCLES = (Path(__file__).parents[3] / "docs/examples/circles.toml").read_text(encoding="utf-8")
CLASS = CIRCLES.partition("[[claim]]")[0]
CITED = """
[[claim]]
id = "from-a-book"
model = "circles"
given = { eps = "real", delta = "real" }
assume = ["0 < eps < 1", "0 < delta < 1", "m >= ln(1/delta) / eps"]
show = "Pr(error(h) > eps) <= delta"
assumed = "It is in the book."
"""
FINITE = 'kind = "bound"\nmodel = "finite"\nceiling = "log2(size(H)/delta)/eps"\n'
ON_CIRCLES = 'kind = "bound"\nmodel = "circles"\nceiling = "2*ln(1/delta)/eps"\n'
RIGHT, LOOSE, FALSE = "(ln(|H|) + ln(1/delta))/eps", "4*ln(size(H)/delta)/eps", "ln(1/delta)/eps"


@pytest.fixture
def marks(answering):
    def marks(grader, *formulas):
        found = (answering(grader, f'answer = "{formula}"') for formula in formulas)
        return [(mark.status, mark.score) for mark in found]

    return marks


@pytest.fixture
def findings(asking, write):
    """What `check` fails or notes, with this bound as the solution."""

    def findings(keys, before, solution):
        write(f'[q]\nanswer = "{solution}"', "asked/solution/answers.toml")
        found = check_assignment(asking(f'text = "How many?"\n{keys}', before))
        return "\n".join(f"{one.subject}. {one.detail}" for one in found if one.is_note or not one.ok)

    return findings


def test_a_bound_is_derived_too_loose_or_refuted(asking, marks):
    assert marks(asking(FINITE), RIGHT, LOOSE, FALSE) == [("passed", 10), ("failed", 0), ("failed", 0)]
    assert marks(asking(FINITE + "if_loose = 0.3"), LOOSE, f"{LOOSE} + 0/(2*eps - 1)") == [("failed", 3), ("review", 0)]


@pytest.mark.parametrize(
    "typed",
    [
        r"$m \geq \frac{1}{\epsilon}\left(\ln|H| + \ln\frac{1}{\delta}\right)$",
        "m ≥ (1/ε)(ln |H| + ln(1/δ))",
        "at least ln(H/delta)/eps examples",
        "m = ⌈ln(size(H)/delta)/eps⌉",
    ],
)
def test_a_bound_is_read_as_it_is_written_by_hand(asking, answering, typed):
    found = answering(asking(FINITE), f"answer = '{typed}'")
    assert found.status == "passed", found.feedback


def test_without_a_derivation_no_marks_are_given(asking, marks, monkeypatch):
    monkeypatch.setattr(bound, "from_the_library", lambda *args: [])
    assert marks(asking(FINITE + "if_loose = 0.3"), RIGHT, LOOSE, FALSE) == [
        ("review", 0),
        ("review", 0),
        ("failed", 0),
    ]


def test_without_a_witness_none_are_lost(asking, marks, monkeypatch):
    def blind(*args, real=order.examine):
        return replace(real(*args), witness=None)

    monkeypatch.setattr(order, "examine", blind)
    assert marks(asking(FINITE), FALSE) == [("review", 0)]


def test_what_is_proved_is_not_searched(asking, marks, monkeypatch):
    monkeypatch.delattr(order, "examine")
    assert marks(asking(FINITE), RIGHT) == [("passed", 10)]


def test_a_true_bound_on_a_class_with_no_theorem_goes_to_review_and_fails_the_check(asking, marks, findings):
    assert marks(asking(ON_CIRCLES, CLASS), "ln(1/delta)/eps") == [("review", 0)]
    assert "q: some answer can get full marks. 'circles' has no theorem" in findings(ON_CIRCLES, CLASS, "0")


def test_check_refutes_a_ceiling_that_is_too_low(findings):
    assert "raise it. A witness" in findings(FINITE.replace("size(H)", "1"), "", RIGHT)


def test_check_names_what_marks_rest_on_only_if_it_is_not_proved(findings):
    assert findings(FINITE, "", RIGHT) == ""
    assert findings(ON_CIRCLES, CLASS + CITED, "ln(1/delta)/eps") == (
        "q: its marks rest on what is not proved: 'from-a-book' (assumed). "
    )


def test_a_false_citation_gives_no_marks_and_fails_the_check(asking, marks, findings):
    false = CLASS + CITED.replace("ln(1/delta) / eps", "1/eps")
    assert marks(asking(ON_CIRCLES, false), "ln(1/delta)/eps + 1/eps") != [("passed", 10)]
    assert "'from-a-book' is refuted" in findings(ON_CIRCLES, false, "1/eps")


def test_a_wrong_answer_that_is_surely_too_loose_passes_the_check_though_it_is_not_derived(findings, monkeypatch):
    def attempts(ledger, statement, *more, real=bound.from_the_library):
        return [] if LOOSE in statement.wording.assume[-1] else real(ledger, statement, *more)

    monkeypatch.setattr(bound, "from_the_library", attempts)
    assert findings(FINITE + f'if_loose = 0.5\nwrong = ["{LOOSE}"]', "", RIGHT) == ""


def test_running_out_of_time_inside_a_library_is_no_fault_of_the_graders(asking, monkeypatch):
    def wrapping():
        try:
            while time.process_time():
                pass
        except BaseException as error:
            raise TypeError from error

    grader = asking(FINITE)
    monkeypatch.setattr(grading, "JUDGING_SECONDS", 0.01)
    mark, fault = grader.attempt(wrapping)
    assert ("more work" in mark.feedback, fault) == (True, False)
