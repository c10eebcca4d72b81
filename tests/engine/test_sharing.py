"""What is remembered from one case or statement for the next changes no value, and no charge for work."""

from fractions import Fraction
from math import prod

import pytest

from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.classes.model import read_class
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.search import numbers
from pacproofs.engine.search.effort import PROOF_CHECK
from pacproofs.engine.search.passes import run_search
from pacproofs.engine.statement import read_statement
from pacproofs.errors import NoValue
from pacproofs.models import MODELS, World
from pacproofs.report import ClassWording, Wording

SERIES = {
    "sum(i**2 for i in range(a, b))": lambda a, b: sum(i**2 for i in range(a, b)),
    "sum(2**3 * i for i in range(a, b))": lambda a, b: sum(8 * i for i in range(a, b)),
    "sum(b * i for i in range(a, b))": lambda a, b: sum(b * i for i in range(a, b)),
    "prod(i + 1/2 for i in range(a, b))": lambda a, b: prod(i + Fraction(1, 2) for i in range(a, b)),
    "sum(1/(i - 7) for i in range(a, b))": lambda a, b: sum(Fraction(1, i - 7) for i in range(a, b)),
}
RANGES = [(1, 0), (1, 1), (1, 3), (1, 4), (1, 4), (1, 9), (1, 6), (2, 7), (2, 1), (2, 5), (-3, 5), (-3, 40), (-3, 41)]


def statement(show, given, assume=(), model=None):
    return read_statement(Wording(model=model, given=given, assume=list(assume), show=show), MODELS)


def value_and_fuel(judge, a, b, fuel):
    run = judge.run(Case({"a": a, "b": b}), fuel=fuel)
    try:
        return judge.value(run, judge.statement.show.args[0]), run.fuel
    except NoValue as error:
        return type(error), None


@pytest.mark.parametrize("series", SERIES)
def test_a_series_has_the_same_value_and_cost_whatever_came_before(series):
    about_it = statement(f"{series} >= 0", {"a": "int", "b": "int"})
    judge = Judge(about_it)
    for a, b in RANGES:
        for fuel in (1000, 12):
            value, fuel_left = value_and_fuel(judge, a, b, fuel)
            assert (value, fuel_left) == value_and_fuel(Judge(about_it), a, b, fuel)
            if fuel == 1000 and not ("i - 7" in series and a <= 7 < b):
                assert value == SERIES[series](a, b)


def test_a_law_that_took_too_much_work_is_refused_at_the_same_cost_and_found_with_more_fuel():
    learner = "any(c(y) and y[0] <= x[0] for y in S) and any(c(y) and x[0] <= y[0] for y in S)"
    model = read_class(ClassWording(id="own", dimension=1, parameters=["a"], holds="a <= x[0]", learner=learner))
    judge = Judge(read_statement(Wording(model="own", show="Pr(error(h) > 0.1) <= 0.05"), {"own": model}))
    target = model.concepts.concept((Fraction(0),))
    case = Case({"m": 5}, World(target, Distribution.uniform((i,) for i in range(40))))
    first, second = judge.judge(case, 1000), judge.judge(case, 1000)
    assert first.status == Status.TOO_LARGE
    assert second == first
    assert judge.judge(case, 10**6).status == Status.FAILS


def test_a_search_does_not_depend_on_the_searches_before_it():
    premises = ["0 < eps < 1", "m >= ln(size(H)) / eps", "size(H) <= 100"]
    statements = [
        statement("Pr(error(h) > eps) <= 1", {"eps": "real"}, premises, model)
        for model in ("finite", "conjunctions", "decision-lists")
    ]
    statements.append(statement("error(g) <= m + eps", {"eps": "real", "g": "H"}, premises, "conjunctions"))

    def seen(one):
        search = run_search(one, PROOF_CHECK)
        return search.work, search.evidence.true_cases

    alone = []
    for one in statements:
        numbers._shared.cache_clear()
        alone.append(seen(one))
    assert all(cases for _, cases in alone)
    assert [seen(one) for one in statements] == alone
