"""A step that fails is offered the lemma that a reader would think of."""

import pytest
from proving import LIBRARY

from pacproofs.claims.suggestions import library_for, suggestions
from pacproofs.engine.statement import read_statement
from pacproofs.report import Wording

GIVEN = {"p": "int", "q": "int", "e": "real", "u": "maps(range(p))", "v": "maps(range(p))"}


def suggested(model, show, among=None):
    given = {**GIVEN, "g": "H", "A": "subsets(X)"} if model else GIVEN
    statement = read_statement(Wording(model=model, given=given, show=show), LIBRARY.models)
    claims = library_for(statement, LIBRARY.find) if among is None else [*map(LIBRARY.find, among)]
    return [citation.claim.id for citation in suggestions(statement, statement.show, claims)]


CASES = [
    (
        None,
        "sum(prod(u(i) for i in B) for B in subsets(range(p))) == prod(1 + u(i) for i in range(p))",
        "sum-over-subsets",
    ),
    (None, "sum(u(i)*i for i in range(p))**2 <= p**3 * sum(u(i)**2 for i in range(p))", "cauchy-schwarz"),
    (None, "prod(1 - u(i) for i in range(p)) <= prod(1/(1 + u(i)) for i in range(p))", "order-of-products"),
    (None, "abs(sum(u(i) - v(i) for i in range(p))) <= p*e", "triangle-inequality"),
    (None, "ln(prod(u(i) for i in range(p))) <= e", "ln-of-product"),
    (None, "exp(sum(v(i)*u(i) for i in range(p))) <= sum(v(i)*exp(u(i)) for i in range(p))", "jensen-exp"),
    (None, "sum(binomial(p, i) for i in range(q + 1)) <= (exp(1)*p/q)**q", "binomial-sum-bound"),
    (None, "1 - p*e <= (1 - e)**p", "bernoulli"),
    ("finite", "Pr(abs(empirical_error(g) - error(g)) > e/2) <= 2*exp(-m*e**2/2)", "hoeffding"),
    ("finite", "Pr(empirical_error(g) <= error(g)/2) <= exp(-m*error(g)/8)", "chernoff-lower"),
    ("vc", "size(cuts(H, A)) <= sum(binomial(p, i) for i in range(d + 1))", "few-labellings"),
]


@pytest.mark.parametrize(("model", "show", "lemma"), CASES)
def test_the_lemma_is_one_of_the_first_two(model, show, lemma):
    assert lemma in suggested(model, show)[:2]


def test_nothing_is_suggested_for_mere_algebra():
    assert suggested(None, "p*q + e <= p/q") == []


def test_a_student_is_offered_only_what_the_question_grants():
    show = "Pr(abs(empirical_error(g) - error(g)) > e) <= 1/2"
    assert suggested("finite", show, ["hoeffding"]) == ["hoeffding"]
    assert suggested("finite", show, ["pascal"]) == suggested("finite", show, []) == []
