"""What a model brings unasked: a target, the floors of its sizes, and a learner that sees only its sample."""

import pytest

import pacproofs
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.premises import meets_premises
from pacproofs.engine.search.members import drawn_case
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.models import MODELS, Collection, Model, World
from pacproofs.models.scene import Listed
from pacproofs.report import Wording

RAYS = '[[class]]\nid = "rays"\ndimension = 1\nparameters = ["a"]\nholds = "x[0] >= a"\n'
FROM_LIMITS = '[[claim.step]]\nid = "limits"\nshow = "a(c)**2 < 0"\n'


def verified(write, text):
    return pacproofs.verify(write(text), jobs=1).claims[0]


@pytest.mark.parametrize("steps", ["", FROM_LIMITS])
@pytest.mark.parametrize("show", ["p**2 != 991*q**2 + 1 or q == 0", "1 == 2", "p == p", "error(h) < 0", "size(H) == 0"])
def test_nothing_is_decided_of_an_empty_class(write, impatient, show, steps):
    claim = f'[[claim]]\nid = "own"\nmodel = "rays"\ngiven = {{ p = "int", q = "int" }}\nshow = "{show}"\n{steps}'
    result = verified(write, f'{RAYS}assume = ["a**2 < 0"]\n{claim}')
    assert {result.verdict, *(step.verdict for step in result.steps)} == {"undecided"}
    assert "not shown to have a member" in result.reason


def test_a_class_whose_members_are_far_away_still_has_theorems(write):
    claim = '[[claim]]\nid = "own"\nmodel = "rays"\ngiven = { p = "int" }\nshow = "p**2 >= 0"'
    assert verified(write, f'{RAYS}assume = ["1000 < a < 1001"]\n{claim}').verdict == "proved"


def own_model(is_member):
    """Its one concept says no everywhere, and is in the class at the sizes that pass the test."""
    nothing = Listed(frozenset())
    return Model(
        name="own",
        concept=Listed,
        sizes={"n": 2},
        points=lambda scene: Collection(lambda: [(0,), (1,)]),
        hypotheses=lambda scene: Collection(lambda: [nothing] if is_member(scene["n"]) else []),
        learn=lambda points, labels, n: nothing,
        draw_point=lambda pick, sizes: (pick(0, 1),),
        draw_target=lambda pick, sizes: nothing,
    )


def test_a_model_in_python_needs_a_target_at_the_sizes_of_the_claim(check):
    model, show = own_model(lambda n: n <= 2), "n**2 >= n"
    assert check([model], model="own", assume=["n <= 2"], show=show).verdict == "proved"
    assert check([model], model="own", assume=["n >= 3"], show=show).verdict == "undecided"


def test_the_search_is_not_believed_when_it_says_that_a_case_meets_the_premises(check, monkeypatch):
    vacuous = {"given": {"x": "real"}, "assume": ["x**2 < 0"], "show": "x == 1"}
    monkeypatch.setattr("pacproofs.engine.search.examine._doubt", lambda *args: None)
    monkeypatch.setattr(
        "pacproofs.engine.search.evidence.Evidence.note", lambda self, case, *more: self.meeting.append(case)
    )
    assert check(**vacuous).verdict == "undecided"
    assert check(**{**vacuous, "assume": ["x == 1"]}).verdict == "proved"


def test_a_case_must_meet_the_premises_of_its_model():
    both = (Listed(frozenset()), Listed(frozenset({(0,)})))
    judge = Judge(read_statement(Wording(model="finite", show="error(c) == 0"), MODELS))

    def meets(size, target):
        return meets_premises(judge, Case({"size(H)": size}, World(target, Distribution.uniform([(0,)]), both[:size])))

    assert [meets(2, both[1]), meets(1, both[1]), meets(3, both[0])] == [True, False, False]


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_each_built_in_model_has_a_target_at_each_size(model):
    for size in (1, 2, 3, 6):
        assert drawn_case(model, dict.fromkeys(model.sizes, size)).world is not None


@pytest.mark.parametrize(
    ("model", "name", "assume", "show", "verdict"),
    [
        ("conjunctions", "n", [], "n >= 1", "undecided"),
        ("boxes", "d", ["d >= 0"], "1/d > 0", "undecided"),
        ("finite", "m", [], "m >= 0", "undecided"),
        ("any-learner", "m", [], "Pr(m >= 1) == 1", "undecided"),
        ("vc", "d", ["d >= 1"], "vc(H) <= d", "undecided"),
        ("decision-lists", "k", ["k == 2"], "size(terms(k)) >= 1", "undecided"),
        ("finite", "m", [], "m >= 0 and Pr(True) == 1", "undecided"),
        ("decision-lists", "k", ["m >= k"], "Pr(any(True for x in S)) == 1", "undecided"),
        ("conjunctions", "n", ["n == 1 and m == 74"], "Pr(error(h) > 0.1) <= 0.05", "undecided"),
        ("dnf", "k", ["k >= 0"], "2**k > 0", "proved"),
        ("conjunctions", "n", [], "n >= 2", "refuted"),
        ("conjunctions", "n", ["n > 0"], "n**2 >= 1", "proved"),
        ("finite", "m", ["m >= 3"], "m >= 0", "proved"),
        ("finite", "m", [], "Pr(error(h) > 1) <= m + 1", "proved"),
        ("conjunctions", "n", [], "1 < 2", "proved"),
    ],
)
def test_a_given_with_the_name_of_a_size_passes_only_if_both_readings_agree(check, model, name, assume, show, verdict):
    result = check(model=model, given={name: "int"}, assume=assume, show=show)
    assert result.verdict == verdict
    assert ("rename it" in result.reason) == (verdict == "undecided")


def test_a_sample_size_may_declare_the_sizes_that_it_is_in(check, pac):
    claim = pac("conjunctions", "n >= 2", "m >= 2*n/eps * ln(2*n/delta)")
    assert check(**claim | {"given": {**claim["given"], "n": "int", "m": "int"}}).verdict == "proved"


def test_the_same_goes_for_the_given_of_a_step(check):
    result = check(model="dnf", show="1 < 2", step=[{"id": "all-k", "given": {"k": "int"}, "show": "k >= 1"}])
    assert [result.verdict, result.steps[0].verdict] == ["undecided", "undecided"]


@pytest.mark.parametrize(
    "learner",
    [
        "c(x)",
        "(c if c(x) else c)(S[0])",
        "any((c if 1/c(x) > 0 else c)(y) for y in S)",
        "c(S[0] if c(x) else S[1])",
        "c(S[c(x)])",
        "any(c(y) for y in {x})",
        "any(c(y) for y in {z for z in S if c(x)})",
        "any(c(y) for y in union({z for z in S}, {x}))",
        "any(g(x) for g in {c})",
        "shattered_by({c}, {x})",
        "consistent(c, sample=S) and error(c) == 0",
    ],
)
def test_a_learner_cannot_ask_the_target_about_other_points(write, learner):
    with pytest.raises(InputError, match=r"learner: .*(only the labels of its sample|may speak only of)"):
        verified(write, f'{RAYS}learner = "{learner}"\n[[claim]]\nid = "own"\nmodel = "rays"\nshow = "1 < 2"')


@pytest.mark.parametrize(
    ("model", "targets"), [("finite", "H"), ("vc", "H"), ("agnostic", "H"), ("any-distribution", "C"), ("rays", "H")]
)
def test_a_witness_never_uses_a_learner_that_sees_the_target(write, model, targets):
    claim = f'[[claim]]\nid = "own"\nmodel = "{model}"\ngiven = {{ f = "{targets}", g = "{targets}" }}\n'
    alike = 'show = "implies(all(f(y) == g(y) for y in S), learned(f) == learned(g))"'
    result = verified(write, RAYS + claim + alike)
    assert result.witness is None
    assert result.cases > 0
    assert verified(write, RAYS + claim + 'show = "learned(f) == learned(g)"').verdict == "refuted"
