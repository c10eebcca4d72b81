"""The prover, the evaluator and python-flint give each term one meaning."""

import math
import re
from collections import Counter
from contextlib import suppress
from random import Random

import flint
import pytest
from closed_terms import BITS, COMPARISONS, Generator, Unsure

import pacproofs
from pacproofs.core.logic.operators import DEFINED, NOT, call
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.statement import read_statement
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import PLAIN
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import InputError
from pacproofs.models import MODELS
from pacproofs.report import Wording

TRUTHS = {Status.HOLDS: True, Status.FAILS: False, Status.UNDEFINED: None}
SIZES = "{size(A) for A in subsets(X) if finite(A) and shatters(A)}"


@pytest.fixture
def precise(monkeypatch):
    monkeypatch.setattr(flint.ctx, "prec", BITS)


def formulas(seed, count):
    """Each as a statement, with its truth by python-flint. A few are refused, for a clash of sorts."""
    random = Random(seed)
    while count:
        formula = Generator(random).formula(random.choice([0, 1, 1, 2]))
        with suppress(Unsure, InputError):
            yield read_statement(Wording(show=formula.text), {}), formula.value({})
            count -= 1


def evaluated(statement):
    """Its truth, in a list that is empty if the evaluator cannot tell."""
    status = Judge(statement).judge(Case({}), 20_000).status
    return [TRUTHS[status]] if status in TRUTHS else []


def derived(statement):
    """Each truth that the prover derives for it."""
    show, context = statement.show, Context(statement.premises, (), ())
    goals = {True: show, False: call(NOT, show), None: call(NOT, call(DEFINED, show))}
    return [truth for truth, goal in goals.items() if Prover().prove(context, goal, PLAIN)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("truths", "count", "least"), [(evaluated, 600, 15), (derived, 80, 1)])
def test_closed_terms_mean_what_they_do_to_flint(precise, truths, count, least, seed):
    decided = Counter()
    for statement, truth in formulas(seed, count):
        found = truths(statement)
        assert found in ([], [truth]), statement.wording.show
        decided.update(found)
    assert min(decided[True], decided[False], decided[None]) >= least
    assert decided.total() > count / 2


@pytest.mark.parametrize(
    ("show", "truth"),
    [
        ("{exp(1e-30)} == {exp(2e-30)}", False),
        ("{{3**(1/10**40)}} != {{2**(1/10**40)}}", True),
        ("3**4000 in {3**4000}", True),
        ("3**4000 + 1 in {3**4000}", False),
        ("size({sqrt(2), sqrt(2 + 1e-50), sqrt(3)}) == 3", True),
        ("size({3**4000, 3**4000 + 0}) == 1", True),
        ("{ln(2 + 1e-40)} in subsets({ln(2)})", False),
    ],
)
def test_sets_compare_numbers_and_not_their_enclosures(show, truth):
    assert evaluated(read_statement(Wording(show=show), {})) == [truth]


def comparisons(dimension):
    """Of vc(H) with 3, each way round, and with itself."""
    for word, signs in COMPARISONS.items():
        sign = (dimension > 3) - (dimension < 3)
        yield f"vc(H) {word} 3", sign in signs
        yield f"3 {word} vc(H)", -sign in signs
        yield f"vc(H) {word} vc(H)", 0 in signs


@pytest.mark.parametrize(
    ("model", "premise", "dimension"),
    [("memoriser", f"not finite({SIZES})", math.inf), ("rectangles", "vc(H) == 4", 4)],
)
def test_a_dimension_compares_alike_for_the_prover_and_the_evaluator(model, premise, dimension):
    for show, truth in comparisons(dimension):
        assert derived(read_statement(Wording(model=model, assume=[premise], show=show), MODELS)) == [truth], show
        statement = read_statement(Wording(model=model, show=show), MODELS)
        is_open = dimension == math.inf and "3" not in show  # the evaluator knows only a low end
        assert evaluated(statement) == ([] if is_open else [truth]), show
        assert statement.scope.text(statement.show) == show


@pytest.mark.parametrize("show", ["vc(H) + 1 > vc(H)", "2**vc(H) >= 1", "vc(H) <= 1/0"])
def test_an_infinite_dimension_is_no_number(show):
    statement = read_statement(Wording(model="memoriser", assume=[f"not finite({SIZES})"], show=show), MODELS)
    assert True not in derived(statement)
    assert evaluated(read_statement(Wording(model="memoriser", show=show), MODELS)) == []


@pytest.mark.parametrize("premise", ["vc(H) >= 1", "vc(H) != 2", "not vc(H) < 2", "0 < vc(H)"])
def test_a_low_end_does_not_make_the_dimension_finite(check, impatient, premise):
    assert check(model="memoriser", show=premise).verdict == "checked"
    assert check(model="memoriser", assume=[premise], show=f"finite({SIZES})").verdict == "undecided"


def test_an_upper_end_does(check):
    assert check(model="any-distribution", assume=["vc(H) <= 3"], show=f"finite({SIZES})").verdict == "proved"


@pytest.mark.parametrize(
    ("members", "show"),
    [
        ("{sqrt(2), sqrt(2 + 1e-40)}", "x**2 < 2 + 1e-41"),
        ("{ln(3), 1}", "x <= 1"),
        ("{3**9000, 3**9000 + 1}", "x <= 3**9000"),
    ],
)
def test_a_witness_whose_member_is_not_short_reads_plainly_and_replays(spec, members, show):
    report = pacproofs.verify(spec({"given": {"x": members}, "show": show}), jobs=1)
    assert re.fullmatch(r"~[\d.e+]+", report.claims[0].witness.members["x"])
    assert [witness.confirmed for witness in pacproofs.replay(report).witnesses] == [True]
