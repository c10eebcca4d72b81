"""A user's claim gets a true verdict, and never a stronger one than was shown."""

from fractions import Fraction
from itertools import islice

import needed
import pytest

import pacproofs
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.search import numbers
from pacproofs.engine.search.examine import examine
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, eliminate, greedy, tightest_box
from pacproofs.report import Wording

X = {"given": {"x": "real"}}
PINNED = ["eps == 0.1", "delta == 0.05"]


@pytest.mark.parametrize(
    "variant",
    [
        ("finite", "m >= log10(size(H)/delta)/eps"),
        ("finite", "m >= ln(1/delta)/eps"),
        ("finite", "m >= 0.99*ln(size(H)/delta)/eps"),
        ("finite", "size(H) >= 2", "m >= ln(size(H)/delta)/eps - 1"),
        ("finite", "size(H) == 3", *PINNED, "m >= ln(1/delta)/eps"),
        ("rectangles", "m >= 1/eps*ln(4/delta)"),
        ("rectangles", "m >= 4/eps*ln(1/delta)"),
        ("rectangles", "delta <= 0.4", "m >= 4/eps*ln(1/delta)"),
        ("rectangles", "m >= 1", "m*eps >= ln(4/delta)"),
        ("conjunctions", "m >= 1/eps*ln(2*n/delta)"),
        ("conjunctions", *PINNED, "m >= 1/eps*ln(2*n/delta)"),
        ("conjunctions", "n >= 1000", "m >= sqrt(n)/eps*ln(2*n/delta)"),
        ("decision-lists", "m >= ln(2/delta)/eps"),
    ],
    ids=" ".join,
)
def test_a_false_sample_size_is_refuted_and_replays(spec, pac, variant):
    report = pacproofs.verify(spec(pac(*variant)))
    assert report["own"].verdict == "refuted"
    assert [witness.confirmed for witness in pacproofs.replay(report).witnesses] == [True]


@pytest.mark.parametrize(
    "variant",
    [
        ("rectangles", "eps <= 1/2", "delta <= 1/2", "m >= 2/eps*ln(4/delta)"),
        ("rectangles", "delta <= 0.3", "m >= 4/eps*ln(1/delta)"),
        ("finite", "size(H) >= 2", "m >= ln((size(H) - 1)/delta)/eps"),
        ("finite", "m >= ln(size(H)/delta)/(-ln(1 - eps))"),
        ("conjunctions", "m >= (n*ln(3) + ln(1/delta))/eps"),
        ("conjunctions", "m >= 2**n/(eps*delta)"),
    ],
    ids=" ".join,
)
@pytest.mark.slow
def test_the_search_finds_nothing_against_a_true_sample_size(pac, variant):
    result = examine(read_statement(Wording(**pac(*variant)), MODELS))
    assert result.verdict == "tested"
    assert result.cases > 100
    assert result.closest


@pytest.mark.parametrize(
    ("verdict", "keys"),
    [
        ("proved", {**X, "show": "x**2 >= 0"}),
        (
            "checked",
            {
                "given": {"n": "int"},
                "assume": ["1 <= n <= 50"],
                "show": "sum(floor(i/2) for i in range(n)) == floor((n - 1)**2/4)",
            },
        ),
        (
            "tested",
            {
                "given": {"n": "int"},
                "assume": ["n >= 1"],
                "show": "sum(floor(i/2) for i in range(n)) == floor((n - 1)**2/4)",
            },
        ),
        (
            "checked",
            {"model": "decision-lists", "show": "size(H) <= 2**size(terms(k)) * factorial(size(terms(k)))"},
        ),
        ("assumed", {"in_words": "RP is not NP", "assumed": "A common conjecture"}),
        ("refuted", {**X, "show": "x > 0", "assumed": "A careless book"}),
        ("refuted", {**X, "show": "x**3 != 1.728"}),
        ("refuted", {"model": "conjunctions", "assume": ["m >= 5"], "show": "error(h) == 0"}),
        ("undecided", {**X, "assume": ["x > 1", "x < 0"], "show": "x == 7"}),
        ("undecided", {**X, "assume": ["x > 1", "x < 0"], "show": "x == 7", "assumed": "A book"}),
        ("undecided", {"model": "rectangles", "assume": ["error(c) > 0"], "show": "1 > 0"}),
        ("undecided", {**X, "show": "0*(1/x) == 0"}),
        ("undecided", {**X, "assume": ["x > 1"], "show": "exp(x)*exp(-x) != 1"}),
        ("undecided", {"given": {"m": "int"}, "assume": ["1 <= m <= 10", "exp(-m/2) <= exp(-2)"], "show": "m >= 5"}),
        (
            "tested",
            {
                "given": {"m": "int"},
                "assume": ["m >= 0"],
                "show": "sum(binomial(m, i)**2 for i in range(m + 1)) == binomial(2*m, m)",
            },
        ),
        ("undecided", {"show": "sum(floor(sqrt(i)) for i in range(10**12)) > 0"}),
        ("undecided", {"model": "rectangles", "show": "size(H) > 100"}),
    ],
)
def test_verdicts(check, verdict, keys):
    assert check(**keys).verdict == verdict


@pytest.mark.parametrize(
    "keys",
    [
        {"model": "rectangles", "show": "any(not c(x) for x in X)"},
        {"model": "rectangles", "show": "any(error(g) == 0 and g != c and g != h for g in H)"},
        {"model": "memoriser", "assume": ["m <= 1"], "show": "h in C"},
        {"model": "conjunctions", "show": "X in {X} and subsets({1, 2}) in {{A for A in subsets({2, 1})}}"},
        {"model": "conjunctions", "show": "sum(1 for x in S) == m"},
        {"model": "conjunctions", "show": "E(sum(c(x) for x in S)) == m*mass(c(x) for x in X)"},
    ],
)
def test_a_finite_picture_of_the_plane_or_the_sample_refutes_nothing_true(check, keys):
    assert check(**keys).verdict != "refuted"


def test_the_witness_is_the_smallest(check):
    assert check(given={"n": "int"}, assume=["n >= 0"], show="n**2 < 10**9").witness.values == {"n": 31623}
    no_premise = check(model="any-learner", show="any(Pr(error(h) >= 1/8, target=f) >= 1/7 for f in H)")
    assert no_premise.witness.values == {"size(X)": 1, "m": 1}


def test_no_free_lunch_is_checked_on_every_learner_not_a_few(check):
    # No named habit gets both of these targets right: that takes a learner made for the purpose.
    show = "any(E(error(h), target=f) > 0 for f in H if f((0,)) != f((1,)))"
    result = check(model="any-learner", assume=["size(X) == 2", "m == 1"], show=show)
    assert result.verdict == "refuted"
    assert result.witness.extra["exceptions"]


def test_a_false_step_under_a_true_statement_is_a_flaw(check, pac):
    step = {"id": "union", "assume": ["0 < eps < 1"], "show": "Pr(error(h) > eps) <= 4*(1 - eps)**m"}
    result = check(**pac("rectangles", "m >= 4/eps*ln(4/delta)"), step=[step])
    assert (result.verdict, result.steps[0].verdict) == ("flawed", "refuted")
    assert result.witness == result.steps[0].witness


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([{"id": "a", "show": "eps < 2"}], "not shown to imply"),
        ([{"id": "a", "when": "eps < 1/2", "show": "Pr(error(h) > eps) <= delta"}], "not shown to imply"),
        (
            [{"id": "a", "assume": ["eps == 2", "delta > 0"], "show": "Pr(error(h) > eps) <= delta"}],
            "assumes eps == 2",
        ),
        ([{"id": "a", "when": "eps > 1", "show": "False"}], "not shown to imply"),
        (
            [
                {
                    "id": "a",
                    "cite": "rectangles",
                    "with": {"eps": "eps/2"},
                    "show": "Pr(error(h) > eps/2) <= 1",
                }
            ],
            "not shown to imply",
        ),
        (
            [{"id": "a", "cite": "rectangles", "show": "Pr(error(h) > eps) <= delta"}],
            "only if m >= 4/eps*ln(4/delta)",
        ),
    ],
)
@pytest.mark.slow
def test_steps_that_do_not_make_a_proof_leave_the_claim_undecided(check, pac, steps, reason):
    result = check(**pac("rectangles", "m >= 3.5/eps*ln(4/delta)"), step=steps)
    assert result.verdict == "undecided"
    assert reason in result.reason


@pytest.mark.parametrize(
    ("lemma", "verdict"), [(needed.NEEDED, "proved"), (needed.ASSUMED, "assumed"), (needed.FALSE, "undecided")]
)
def test_a_claim_is_no_stronger_than_what_it_cites(spec, lemma, verdict):
    path = spec({**needed.SUMS, "step": [needed.BY_THE_LEMMA]}, lemma)
    assert pacproofs.verify(path, "own").claims[0].verdict == verdict


def test_a_let_does_not_capture_its_argument(check):
    let = {"below(j)": "sum(1 for i in range(5) if i < j)"}
    assert check(let=let, show="all(below(i) == i for i in range(5))").verdict == "proved"


@pytest.mark.parametrize(
    ("name", "learner"),
    [
        ("rectangles", lambda points, labels: tightest_box(points, [1] * len(points))),
        (
            "conjunctions",
            lambda points, labels, n: eliminate(sorted(set(points))[:1], [1 in labels][: len(points)], n),
        ),
        ("decision-lists", lambda points, labels, n, k: greedy(points, [0] * len(points), n, k)),
        ("finite", lambda points, labels: lambda x: False),
    ],
)
@pytest.mark.slow
def test_a_broken_learner_refutes_its_theorem(name, learner):
    broken = MODELS[name].with_learner(learner)
    report = pacproofs.verify(name, models=[broken], jobs=1)
    assert report[name].verdict == "refuted"
    assert Fraction(report[name].witness.values["delta"]) < 1
    assert pacproofs.replay(report, models=[broken]).ok
    assert not pacproofs.replay(report).ok


def test_a_learner_that_looks_at_order_must_say_so(check, pac):
    first_half = MODELS["rectangles"].with_learner(lambda points, labels: tightest_box(points[::2], labels[::2]))
    with pytest.raises(pacproofs.InputError, match="ordered=True"):
        check(models=[first_half], **pac("rectangles", "m >= 40/eps*ln(4/delta)"))


def test_a_learner_that_crashes_is_named(check, pac):
    crashing = MODELS["rectangles"].with_learner(lambda points, labels: 1 / 0)
    with pytest.raises(pacproofs.InputError, match="ZeroDivisionError"):
        check(models=[crashing], **pac("rectangles"))


@pytest.mark.parametrize(
    ("verdict", "keys"),
    [
        ("undecided", {"model": "boxes", "assume": ["all(h(x) for x in X)"], "show": "all(h(x) for x in S)"}),
        ("undecided", {"model": "rectangles", "assume": ["all(x[0] < 99 for x in X)"], "show": "m >= 0"}),
        ("undecided", {"model": "rectangles", "assume": ["not any(error(g) > 2 or g((77, 77)) for g in H)"], "show": "m >= 0"}),
        ("proved", {"model": "rectangles", "given": {"g": "H"}, "assume": ["all(c(x) for x in X if g(x))"], "show": "all(c(x) for x in S if g(x))"}),
        ("refuted", {"model": "rectangles", "show": "any(c(x) for x in X)"}),
        ("refuted", {"model": "boxes", "given": {"A": "subsets(X)"}, "show": "size(A) <= 2"}),
        ("refuted", {"model": "rectangles", "given": {"A": "subsets({x for x in X if c(x)})"}, "show": "size(A) <= 1"}),
        ("refuted", {"model": "rectangles", "given": {"T": "samples(2)"}, "show": "T[0] == T[1]"}),
        ("undecided", {"model": "rectangles", "show": "size({x for x in X if c(x)}) <= 1000"}),
        ("proved", {"model": "dnf", "given": {"A": "subsets(X)"}, "let": {"D": "fitting(A, {x for x in X if x not in A})"}, "show": "size({{T for T in F} for F in D}) == sum(1 for F in D)"}),
        ("checked", {"model": "conjunctions", "show": "size({g for g in literals if g in terms(1)}) == size({g if g == g else c for g in literals}) == 2*n"}),
    ],
)  # fmt: skip
def test_a_part_of_an_infinite_collection_is_not_taken_for_the_whole(check, verdict, keys):
    assert check(**keys).verdict == verdict


def test_long_products_and_many_variables_take_no_time_to_speak_of(check):
    """Each took hours when the work doubled with every factor or variable."""
    show = "E(error(h)) == " + "E(error(h))" + "*1" * 40
    assert (
        check(model="finite", show="m >= 0", step=[{"id": "a", "rule": "linearity", "show": show}]).verdict == "proved"
    )
    names = [f"y{i}" for i in range(24)]
    keys = {"given": dict.fromkeys(names, "real"), "assume": ["y23 < y22 < y23"]}
    assert check(model="finite", **keys, show=f"Pr(error(h) > y0) <= {' + '.join(names)}").verdict == "undecided"


@pytest.mark.parametrize("opening", ["abs(", "(1 if x > 0 else ", "max(1, ", "Pr(0 < ", "sum(1 + ", "all(0 < i/x * "])
def test_a_formula_at_the_limit_of_nesting_gets_a_verdict(check, opening):
    depth = 96 if opening in ("abs(", "(1 if x > 0 else ", "max(1, ") else 22 if opening.startswith("all") else 30
    closing = " for i in range(1))" if opening.startswith(("sum", "all")) else ")"
    result = check(model="finite", **X, show=f"{opening * depth}x{closing * depth} <= abs(x) + 99")
    assert result.verdict.passes or result.verdict == "undecided"


def test_a_search_is_the_same_after_one_that_shares_its_premises():
    def found(show):
        wording = Wording(given={"x": "real", "k": "int"}, assume=["1/7 < x < 1", "k >= ln(1/x) + 11"], show=show)
        chosen = numbers.Numbers(Judge(read_statement(wording, {})))
        return [*islice(chosen.grid(), 30)], chosen.work

    numbers._shared.cache_clear()
    alone = found("k > x")
    numbers._shared.cache_clear()
    assert found("k > 20*x") != alone == found("k > x")
    assert numbers._shared.cache_info().hits
