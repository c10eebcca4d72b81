"""A step that fails says what is missing, in the writer's own terms."""

from proving import last_step

KEYS = {
    "given": {"eps": "real"},
    "assume": ["0 < eps < 1", "m >= 1"],
    "let": {"fools(g)": "empirical_error(g) < error(g) - eps"},
}


def test_it_says_what_would_be_enough_with_the_writers_abbreviation():
    gap = last_step("finite", "Pr(any(fools(g) for g in H)) <= size(H) * eps**2", **KEYS).gap
    assert "it is enough that Pr(fools(g)) <= eps**2 for each g in H" in gap.cause


def test_it_names_the_condition_under_which_a_term_has_a_value():
    gap = last_step("agnostic", "empirical_error(g) <= 1", given={"g": "H"}).gap
    assert (gap.code, gap.cure) == ("may-have-no-value", "show that m > 0")
