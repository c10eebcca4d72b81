"""A step that fails says what is missing, in the writer's own terms."""

from proving import last_step

KEYS = {
    "given": {"eps": "real"},
    "assume": ["0 < eps < 1"],
    "let": {"fools(g)": "error(g) > eps and consistent(g)"},
}


def test_it_says_what_would_be_enough_with_the_writers_abbreviation():
    gap = last_step("finite", "Pr(any(fools(g) for g in H)) <= size(H) * eps**2", **KEYS).gap
    assert "fools(g)" in gap.cause and "was not shown" in gap.cause
    assert "consistent" not in gap.cause and "implies" not in gap.cause


def test_it_names_the_condition_under_which_a_term_has_a_value():
    gap = last_step("agnostic", "empirical_error(g) <= 1", given={"g": "H"}).gap
    assert (gap.code, gap.cure) == ("may-have-no-value", "show that m > 0")
