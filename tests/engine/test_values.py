"""That a term has a value is bookkeeping, and a failure names the part that may have none."""

import pytest
from proving import last_step

WEIGHTS = {"w": "maps(H)"}
POSITIVE = "all(w(g) > 0 for g in H)"
OFF = "empirical_error(g) > sqrt(ln(2/w(g)))"
UNION_BOUND = f"Pr(any({OFF} for g in H)) <= sum(Pr({OFF}) for g in H)"


@pytest.mark.parametrize(
    "assume",
    [
        ["m >= 1", "all(0 < w(g) <= 1 for g in H)"],
        ["m >= 1", POSITIVE, "sum(w(g) for g in H) <= 1"],
        ["m >= ln(2*size(H))", "all(0 < w(g) <= 2 for g in H)"],
    ],
)
def test_the_premises_need_only_imply_that_a_term_has_a_value(assume):
    assert last_step("agnostic", UNION_BOUND, given=WEIGHTS, assume=assume).theorem


@pytest.mark.parametrize(
    ("assume", "cause", "cure"),
    [
        (["m >= 1", POSITIVE], "sqrt(ln(2/w(g))) may have no value", "show that w(g) <= 2 for each g in H"),
        (["m >= 1"], "2/w(g) may have no value", "show that w(g) > 0 for each g in H"),
    ],
)
def test_a_failure_names_the_part_and_the_condition(assume, cause, cure):
    gap = last_step("agnostic", UNION_BOUND, given=WEIGHTS, assume=assume).gap
    assert (gap.code, gap.cause, gap.cure) == ("may-have-no-value", cause, cure)


@pytest.mark.parametrize(
    ("show", "has_value"),
    [
        ("implies(a > 0, ln(a) > a)", True),
        ("a <= 0 or ln(a) > a", True),
        ("(ln(a) if a > 0 else a) > a", True),
        ("implies(a >= 0, ln(a) > a)", False),
    ],
)
def test_a_part_needs_a_value_only_where_it_is_reached(show, has_value):
    gap = last_step(None, show, given={"a": "real"}).gap
    assert (gap.code != "may-have-no-value") == has_value


def test_a_premise_that_is_not_needed_breaks_nothing():
    show = "all(sum(w(k) for k in {k for k in H if k != g}) >= 0 for g in H)"
    assert last_step("agnostic", show, given=WEIGHTS, assume=[POSITIVE, "sum(w(k) for k in H) <= 1"]).theorem


def test_an_average_needs_a_draw():
    gap = last_step("agnostic", UNION_BOUND, given=WEIGHTS, assume=["all(0 < w(g) <= 1 for g in H)"]).gap
    assert (gap.code, gap.cure) == ("may-have-no-value", "show that m > 0")
