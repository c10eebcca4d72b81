import json
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import ceil, comb, log, log2
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pacproofs
from pacproofs.calculator.bound import solve
from pacproofs.calculator.failure import failure_law, least_m
from pacproofs.calculator.values import read_values
from pacproofs.claims.library import select
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.evaluate.witness import replay_witness
from pacproofs.engine.search.effort import FULL_WITHOUT_HYPOTHESIS
from pacproofs.engine.search.examine import examine
from pacproofs.engine.statement import read_statement
from pacproofs.models import MODELS, Model, Threshold, World, tightest_box
from pacproofs.models.scene import Listed
from pacproofs.report import Wording

Cross = MODELS["rectangles"].family("cross")
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
PAPAYAS = EXAMPLES / "papayas.toml"
ROWS = [
    ("finite", {"H": 2}, "0.1", "0.05", 37, 29),
    ("finite", {"H": 10}, "0.1", "0.05", 53, 50),
    ("finite", {"H": 1000}, "0.1", "0.05", 100, 94),
    ("finite", {"H": "2**20"}, "0.01", "0.01", 1847, 1838),
    ("rectangles", {}, "0.1", "0.05", 176, 76),
    ("rectangles", {}, "0.05", "0.05", 351, 153),  # Wilks's 95/95 sample size of order 4
    ("rectangles", {}, "0.01", "0.01", 2397, 1001),
    ("boxes", {"d": 1}, "0.05", "0.05", 148, 93),  # and of order 2
]


@pytest.mark.parametrize(("name", "sizes", "eps", "delta", "printed", "true"), ROWS)
def test_the_bracket_closes_on_the_true_sample_size(name, sizes, eps, delta, printed, true):
    result = pacproofs.bound(name, eps=eps, delta=delta, **sizes)
    assert (result.m, result.true_m.low, result.true_m.high) == (printed, true, true)


@pytest.mark.parametrize(("name", "sizes", "eps", "delta", "printed", "true"), ROWS)
def test_a_users_claim_is_refuted_one_example_below_the_truth(pac, name, sizes, eps, delta, printed, true):
    pinned = [
        f"{'size(H)' if size == 'H' else size} == {value}"
        for size, value in {**sizes, "eps": eps, "delta": delta}.items()
    ]
    short, enough = (read_statement(Wording(**pac(name, *pinned, f"m >= {m}")), MODELS) for m in (true - 1, true))
    assert replay_witness(short, examine(short).witness).status == Status.FAILS
    assert examine(enough, FULL_WITHOUT_HYPOTHESIS).verdict == "tested"


@settings(max_examples=20)
@given(st.integers(1, 6), st.integers(1, 99), st.integers(1, 999))
def test_boxes_need_just_what_the_binomial_tail_says(d, share, delta):
    eps, delta = Fraction(share, 200 * d), Fraction(delta, 1000)
    true = pacproofs.bound("boxes", d=d, eps=eps, delta=delta).true_m

    def tail(m):
        return sum(comb(m, j) * eps**j * (1 - eps) ** (m - j) for j in range(2 * d))

    assert true.low == true.high
    assert tail(true.low) <= delta < tail(true.low - 1)


@settings(max_examples=20)
@given(st.integers(2, 60), st.integers(20, 99), st.integers(1, 999))
def test_small_finite_classes_need_just_what_disjoint_atoms_do(size, share, delta):
    eps, delta = Fraction(share, 100 * (size - 1)), Fraction(delta, 1000)
    true = pacproofs.bound("finite", H=size, eps=eps, delta=delta).true_m

    def chance(m):
        return sum((-1) ** (j + 1) * comb(size - 1, j) * (1 - j * eps) ** m for j in range(1, size))

    assert true.low == true.high
    assert chance(true.low) <= delta < chance(true.low - 1)


@pytest.mark.parametrize(("n", "printed", "low"), [(3, 288, 41), (10, 1199, 74), (20, 2674, 119)])
def test_conjunctions_get_an_honest_bracket(n, printed, low):
    result = pacproofs.bound("conjunctions", n=n, eps=0.1, delta=0.05)
    enough = next(m for m in range(999) if 3**n * Fraction(9, 10) ** m <= Fraction(1, 20))
    assert (result.m, result.true_m.low, result.true_m.high) == (printed, low, enough)


def test_mitchells_example_and_a_huge_class(run):
    assert json.loads(run("bound", "finite", "H=3^10", "ε=10%", "delta=1/20", "--json").stdout)["m"] == 140
    huge = json.loads(run("bound", "finite", "H=3**1000", "eps=0.1", "delta=0.05", "--json").stdout)
    assert (huge["m"], huge["true_m"]["low"], huge["true_m"]["high"]) == (11017, 10456, 10456)


def test_real_answers_are_rounded_the_safe_way():
    eps = Fraction(pacproofs.bound("rectangles", m=176, delta=0.05).eps)
    assert pacproofs.bound("rectangles", eps=eps, delta=0.05).m == 176
    assert pacproofs.bound("rectangles", eps=eps - Fraction(1, 10**7), delta=0.05).m == 177
    delta = Fraction(pacproofs.bound("rectangles", m=10**4, eps=0.1).delta)
    assert pacproofs.bound("rectangles", eps=0.1, delta=delta).m == 10**4
    assert pacproofs.bound("rectangles", eps=0.1, delta=delta * Fraction(99998, 10**5)).m == 10**4 + 1


@pytest.mark.parametrize(
    ("premise", "values", "answer"),
    [
        ("m >= ln(size(H)/delta)/(-ln(1 - eps))", {"H": 1, "eps": 0.2, "delta": 0.64}, {"m": 2}),
        ("m > ln(size(H)/delta)/(-ln(1 - eps))", {"H": 1, "eps": 0.2, "delta": 0.64}, {"m": 3}),
        ("m >= log2(size(H)/delta)/eps", {"H": 4, "eps": 0.1, "delta": 0.5}, {"m": 30}),
        ("m >= log2(size(H)/delta)/eps", {"H": 4, "m": 9, "delta": 0.5}, {"eps": "1/3"}),
        ("m >= log2(size(H)/delta)/eps", {"H": 4, "m": 30, "eps": 0.1}, {"delta": "1/2"}),
        ("size(H)*(1 - eps)**m <= delta", {"H": 4, "eps": 0.5, "delta": 0.125}, {"m": 5}),
        ("size(H)/eps/delta <= m <= size(H)/eps/delta + 1", {"H": 7, "eps": 0.1, "delta": 0.1}, {"m": 700}),
    ],
)
def test_a_users_theorem_is_solved_exactly_at_a_tie(spec, pac, premise, values, answer):
    _, (claim,) = select([spec(pac("finite", premise))], [])
    assert solve(claim, read_values(values)).model_dump(include=answer.keys()) == answer


@pytest.mark.parametrize(
    ("name", "others", "formula", "published"),
    [
        ("hoeffding", {}, lambda eps, delta: log(2 / delta) / (2 * eps**2), 840),
        ("holdout", {}, lambda eps, delta: log(2 / delta) / (2 * eps**2), 840),
        # These two figures are in Learning From Data.
        ("uniform-convergence", {"H": 1}, lambda eps, delta: log(2 / delta) / (2 * eps**2), 840),
        ("uniform-convergence", {"H": 100}, lambda eps, delta: log(200 / delta) / (2 * eps**2), 1761),
        ("agnostic-finite", {"H": 100}, lambda eps, delta: 2 * log(200 / delta) / eps**2, None),
        ("noise-finite", {"H": 100, "eta": 0.25}, lambda eps, delta: 8 * log(200 / delta) / eps**2, None),
        ("occam", {"w": "1/1000"}, lambda eps, delta: log(1000 / delta) / eps, None),
        ("vc-upper", {"d": 4}, lambda eps, delta: (4 * log2(2 / delta) + 32 * log2(13 / eps)) / eps, None),
        ("chebyshev-mean", {"variance": 0.25}, lambda eps, delta: 0.25 / (delta * eps**2), None),
    ],
)
def test_each_bound_beyond_the_lectures_is_solved_for_m_eps_and_delta(name, others, formula, published):
    _, (claim,) = select([name], [])

    def solved(**values):
        return solve(claim, read_values(others | values))

    m = solved(eps=0.05, delta=0.03).m
    assert m == ceil(formula(0.05, 0.03)) == (published or m)
    eps, delta = Fraction(solved(m=m, delta=0.03).eps), Fraction(solved(m=m, eps=0.05).delta)
    assert m * 0.9999 < formula(eps, 0.03) <= m * (1 + 1e-12)
    assert m * 0.9999 < formula(0.05, delta) <= m * (1 + 1e-12)


def test_the_low_end_for_hoeffding_is_where_a_fair_coin_last_fails():
    def chance(m):
        return Fraction(sum(comb(m, j) for j in range(m + 1) if 10 * abs(2 * j - m) > 2 * m), 2**m)

    true = pacproofs.bound("hoeffding", eps=0.1, delta=0.05).true_m
    assert max(m for m in range(1, 185) if chance(m) > Fraction(1, 20)) < true.low < true.high == 185


def test_the_low_end_for_decision_lists_grows_with_n_and_k():
    sizes = [(10, 1), (10, 2), (300, 2), (301, 2)]
    lows = [pacproofs.bound("decision-lists", n=n, k=k, eps=0.1, delta=0.05).true_m.low for n, k in sizes]
    assert lows == sorted(set(lows))
    assert lows[1] > 2 * 74


def test_the_calculator_says_where_it_stops(run):
    assert "The calculator stops here" in run("bound", "rectangles", "m=10**6", "eps=0.1").stdout
    assert "stops" not in run("bound", "rectangles", "m=1000", "eps=0.1").stdout


def test_a_comma_may_part_a_functions_arguments():
    found = pacproofs.bound("finite", H="binomial(10000,3)", eps=0.1, delta=0.05)
    assert found.m == ceil(10 * log(20 * comb(10000, 3)))


@pytest.mark.parametrize(("model", "premise"), [("memoriser", "(2 + ln(1/delta))/eps"), ("rectangles", "100/eps")])
def test_a_claim_that_is_false_at_any_values_gives_no_high_end(spec, pac, model, premise):
    true = pacproofs.bound(spec(pac(model, f"m >= {premise}")), eps=0.5, delta=0.5).true_m
    assert true.refuted == ["own"]
    assert true.claim != "own"
    assert true.high is None or (true.verdict == "proved" and true.high >= true.low)


@pytest.mark.parametrize("kept", [slice(-20, None), slice(20), slice(None, None, 2)])
def test_a_learner_that_drops_examples_gets_no_exact_probability(kept):
    model = MODELS["rectangles"].with_learner(lambda points, labels: tightest_box(points[kept], labels[kept]))
    with pytest.raises(pacproofs.InputError, match="in a sample of 100; declare it with ordered=True"):
        pacproofs.failure_probability(PAPAYAS, models=[model], m=100, eps=0.1)


def test_a_false_theorem_is_not_passed_off_as_the_high_end(run, spec, pac):
    result = run("bound", spec(pac("rectangles", "m >= 1/eps*ln(4/delta)")), "eps=0.1", "delta=0.05")
    assert result.exit_code == 1
    assert "m = 44" in result.stdout
    assert "from 76 to " in result.stdout
    assert "do not rely on it" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rectangles eps=0.1", "leave out exactly one"),
        ("rectangles eps=0.1 delta=0.1 m=3", "leave out exactly one"),
        ("rectangles eps=5 delta=0.1", "eps < 1"),
        ("rectangles eps=0,1 delta=0.1", "comma"),
        ("rectangles eps = 0.1", "no spaces"),
        ("rectangles epsilon=0.1 delta=0.1", "did you mean 'eps'?"),
        ("rectangles eps=0.1 m=2.5", "whole number"),
        ("rectangles eps=0.1 m=5", "promises nothing"),
        ("rectangles eps=abc delta=0.1", "not a number"),
        ("rectangles eps=1/0 delta=0.1", "divides by zero"),
        ("finite eps=0.1 delta=0.1", "add H=..."),
        ("finite H=9**9**9**9 eps=0.1 delta=0.1", "digits"),
        ("finite-log10 H=2 eps=0.1 delta=0.1", "use finite"),
        ("rectangle-strips", "not about numbers alone"),
        ("finite-chain N=2 eps=0.1", "no premise ties"),
        ("eps=0.1 delta=0.1", "no theorem is named"),
    ],
)
def test_bound_refuses_bad_values(run, arguments, message):
    result = run("bound", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_worked_distribution(run):
    assert (
        json.loads(run("probability", PAPAYAS, "m=20", "eps=0.1", "--json").stdout)["probability"]
        == 0.22042211984283833
    )
    assert pacproofs.failure_probability(PAPAYAS, m=5, eps="10%").exact == "363247/390625"
    assert pacproofs.failure_probability(PAPAYAS, m=5, eps=0.1).probability == 363247 / 390625
    assert pacproofs.failure_probability(PAPAYAS, eps=0.1, delta="363247/390625").m == 5
    assert pacproofs.failure_probability(PAPAYAS, eps=0.1, delta="363246/390625").m == 6
    assert pacproofs.failure_probability(PAPAYAS, m=10**6, eps=0.1).decimal.endswith("e-55517")


@st.composite
def cases(draw, name):
    """Worlds with up to 8 atoms, ties among coordinates and masses, and sometimes huge denominators."""
    model = MODELS[name]
    sizes = {size: draw(st.integers(1, 4)) for size in model.sizes}

    def pick(low, high):
        return draw(st.integers(low, high))

    weights = [pick(1, 9) * draw(st.sampled_from([1, 1, 1, 10**10, 10**20])) for _ in range(pick(1, 8))]
    masses = [Fraction(weight, sum(weights)) for weight in weights]
    if name == "finite":
        return Case(sizes, model.setting.draw(pick, sizes, masses))
    target = model.concepts.draw_target(pick, sizes)
    points = [max((model.domain.draw_point(pick, sizes) for _ in range(3)), key=target) for _ in masses]
    points = [model.domain.draw_point(pick, sizes) for _ in masses] if name == "decision-lists" else points
    return Case(sizes, World(target, Distribution.of(zip(points, masses, strict=True))))


@pytest.mark.parametrize("name", ["rectangles", "boxes", "conjunctions", "decision-lists", "finite"])
@given(data=st.data())
def test_each_fast_method_equals_the_learner_run_on_every_set(name, data):
    case = data.draw(cases(name))
    for eps in (0, Fraction(1, 10), Fraction(1, 2), 1, *case.world.distribution.masses[:2]):
        fast, slow = (
            failure_law(model, case, eps)
            for model in (
                MODELS[name],
                Model.of(
                    name, MODELS[name].concepts, replace(MODELS[name].learner, failure=None), MODELS[name].setting
                ),
            )
        )
        assert [fast(4096, m) for m in (0, 1, 9)] == [slow(4096, m) for m in (0, 1, 9)]


def test_boxes_with_many_atoms_equal_the_closed_form():
    cross = Cross(4, 30, Fraction(1, 125))
    law = failure_law(MODELS["rectangles"], Case({}, cross.world({})), Fraction(1, 10))
    assert law(4096, 40) == cross.failure({}, Threshold(Fraction(1, 10)))(4096, 40)


def test_the_least_m_is_found_where_more_examples_can_do_harm():
    # With no examples the list says 0, which is nearly right. One positive example makes it say 1.
    distribution = Distribution.of([((0,), Fraction(95, 100)), ((1,), Fraction(5, 100))])
    law = failure_law(
        MODELS["decision-lists"],
        Case({"n": 1, "k": 1}, World(Listed(frozenset([(1,)])), distribution)),
        Fraction(1, 10),
    )
    assert [law(4096, m) for m in (0, 1)] == [0, Fraction(1, 20)]
    assert least_m(law, Fraction(1, 100), distribution) == 0


@given(cases("decision-lists"), st.integers(1, 99))
def test_the_least_m_is_the_first_that_a_scan_finds(case, delta):
    law, delta = failure_law(MODELS["decision-lists"], case, Fraction(1, 10)), Fraction(delta, 100)
    if min(case.world.distribution.masses) > Fraction(1, 100):
        assert least_m(law, delta, case.world.distribution) == next(m for m in range(999) if law(4096, m) <= delta)


def atoms(model, *rows, more=""):
    listed = ", ".join(f"{{ point = {list(point)}, label = {label}, mass = {mass} }}" for point, label, mass in rows)
    return f'model = "{model}"\n{more}\natoms = [{listed}]'


XOR = [((a, b), a ^ b, 0.25) for a in (0, 1) for b in (0, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (atoms("rectangles", ((0, 0), 1, 0.5), ((1, 1), 1, 0.499)), "add up to 0.999, not 1"),
        (atoms("rectangles", ((0, 0), 1, 1.5), ((1, 1), 1, -0.5)), "negative"),
        (atoms("rectangles", ((0, 0), 1, 0.5), ((0, 0), 0, 0.5)), "both labels"),
        (atoms("rectangles", ((0, 0), -1, 1)), "a label is 0 or 1"),
        (atoms("rectangles", ((0, 0, 0), 1, 1)), "not a point of the model"),
        (atoms("rectangles", ((0, 0), 1, "1/1")), "put a fraction in quotes"),
        (atoms("rectangles", ((0, 0), 1, "nan")), "not a number"),
        (atoms("rectangles", *XOR), "no concept of the model 'rectangles' fits"),
        (atoms("conjunctions", *XOR), "no concept"),
        (atoms("conjunctions", ((0, 2), 1, 1)), "not a point of the model"),
        (atoms("decision-lists", *XOR, more="k = 1"), "no concept"),
        (atoms("decision-lists", *XOR), "add k = "),
        (atoms("finite", *XOR), "needs hypotheses"),
        (atoms("finite", *XOR, more="hypotheses = [[0, 0, 0, 0]]"), "no hypothesis fits"),
        (
            atoms("conjunctions", *((x, 1, '"1/32"') for x in product((0, 1), repeat=5))),
            "the limit for this model is 22",
        ),
        (atoms("boxes", *((x, 1, '"1/256"') for x in product((0, 1, 2, 3), repeat=4)), more="d = 3"), "not a point"),
        (atoms("rectangles", *(((i, i), 1, '"1/2000"') for i in range(2000))), "which is the limit"),
        (atoms("rectangles", *(((i, i), 1, 0) for i in range(5001))), "at most 5000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_distribution_gets_a_clear_message(run, write, text, message):
    result = run("probability", write(text), "m=5", "eps=0.1")
    assert result.exit_code == 2
    assert "own.toml" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        (atoms("finite", *XOR, more="hypotheses = [[0, 1, 1, 0], [0, 1, 1, 1]]"), "9/16"),
        (atoms("decision-lists", *XOR, more="k = 2"), "1"),
        (atoms("circles", ((0, 1), 1, '"75%"'), ((0.5, 1.5), "true", 0.25)), "9/16"),
    ],
)
def test_other_models_have_probabilities_too(run, write, text, exact):
    result = run("probability", "--model", EXAMPLES / "circles.py", write(text), "m=2", "eps=0.1", "--json")
    assert json.loads(result.stdout)["exact"] == exact


def test_a_promise_of_accuracy_is_bracketed_as_it_was_written(run, write):
    show = "Pr(mass(h(x) == c(x) for x in X) >= 1 - eps) >= 1 - delta"
    spec = write(f"""
        [[claim]]
        id = "accurate"
        model = "conjunctions"
        given = {{ eps = "real", delta = "real" }}
        assume = ["0 < eps < 1", "0 < delta < 1", "m >= (n*ln(3) + 1 + ln(1/delta))/eps"]
        show = "{show}"
        """)
    said = run("bound", spec, "accurate", "n=10", "eps=0.1", "delta=0.05").stdout
    assert f"{show} is false" in said
    assert pacproofs.bound("conjunctions", n=10, eps=0.1, delta=0.05).true_m.low == 74
    assert "from 74 to 150" in said


def test_a_high_end_says_what_it_rests_on(run, spec, pac):
    sharp = pacproofs.bound("rectangles", eps=0.1, delta=0.05).true_m
    assert (sharp.high, sharp.verdict, sharp.proved_high, sharp.proved_by) == (76, "tested", 176, "rectangles")
    said = run("bound", "rectangles", "eps=0.1", "delta=0.05").output
    assert "is 76, if the claim 'rectangles-wilks' is true" in said
    assert "only tested, not proved" in said
    assert "tested" not in run("bound", "finite", "H=10", "eps=0.1", "delta=0.05").output
    for premise, verdict in (("m >= 5/eps * ln(4/delta)", "proved"), ("m >= 3.9/eps * ln(4/delta)", "tested")):
        assert pacproofs.bound(spec(pac("rectangles", premise)), eps=0.1, delta=0.05).true_m.verdict == verdict


def test_a_claim_about_the_members_of_an_empty_collection_promises_nothing(run, spec, pac):
    claim = pac("conjunctions", "m >= 2/eps * ln(2/delta)")
    path = spec(claim | {"given": {**claim["given"], "j": "range(n, 2)"}})
    assert pacproofs.bound(path, n=1, eps=0.1, delta=0.05).m == 74
    assert "do not meet its premise" in run("bound", path, "n=10", "eps=0.1", "delta=0.05").stderr


def test_a_false_claim_is_called_false_even_with_no_bracket(run, spec):
    claim = {"model": "rectangles", "given": {"eps": "real"}, "assume": ["0 < eps < 1", "m >= 1/(10*eps)"]}
    result = run("bound", spec(claim | {"show": "E(error(h)) <= eps"}), "eps=0.1")
    assert (result.exit_code, "That claim is false." in result.output) == (1, True)
