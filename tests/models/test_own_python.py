"""A user's model in Python: its names are its own, its code has a budget, and what it declares is a condition."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import pytest

import pacproofs
from pacproofs.models import MODELS, Collection, Model, Primitive


@dataclass(frozen=True)
class Dictator:
    index: int

    def __call__(self, x):
        return x[self.index] == 1


def first_that_fits(points, labels, n):
    return next(g for g in map(Dictator, range(n)) if [*map(g, points)] == labels)


def dictators(name="dictators", **changes):
    fields = {
        "concept": Dictator,
        "points": lambda scene: Collection(lambda: list(product((0, 1), repeat=scene["n"]))),
        "hypotheses": lambda scene: Collection(lambda: [*map(Dictator, range(scene["n"]))] * 2),
        "learn": first_that_fits,
        "draw_point": lambda pick, sizes: tuple(pick(0, 1) for _ in range(sizes["n"])),
        "draw_target": lambda pick, sizes: Dictator(pick(0, sizes["n"] - 1)),
        "sizes": {"n": 2},
        "infinite": (),
    }
    return Model(name=name, **fields | changes)


@pytest.mark.parametrize(
    "name", ["same", "neg", "holds", "apply", "set", "abs", "size", "error", "samples", "finite", "learn"]
)
@pytest.mark.slow
def test_a_function_means_what_the_user_wrote_whatever_it_is_called(spec, name):
    model = dictators(vocabulary={name: Primitive(("real",), "real", lambda scene, a: a + 7, "#1")})
    claims = [{"id": f"is{value}", "model": "dictators", "show": f"{name}(1) == {value}"} for value in (8, 1, -1)]
    report = pacproofs.verify(spec(*claims, {"model": "dictators", "show": "consistent(h) and -1 < 0"}), models=[model])
    assert [claim.verdict for claim in report.claims] == ["checked", "refuted", "refuted", "checked"]


@pytest.mark.parametrize("name", ["empirical_error", "samples", "finite", "h"])
def test_a_claims_own_name_hides_a_built_in_one(check, name):
    assert check(model="finite", given={name: "real"}, show=f"{name}**2 >= 0*error(c)").verdict == "proved"
    assert check(model="finite", let={f"{name}(a)": "a + 1"}, show=f"{name}(1) == 2").verdict == "proved"


@pytest.mark.parametrize("size", ["size(H)", "0", "m"])
def test_a_size_is_a_name_of_its_own_since_proofs_take_it_to_be_at_least_one(size):
    with pytest.raises(pacproofs.InputError, match="cannot have a size called"):
        dictators(sizes={size: 2})


def test_a_model_may_have_the_name_of_a_general_one(write):
    text = '[[definition]]\nid = "fits"\nmodels = ["agnostic"]\nshow = "consistent(h)"\n'
    assert pacproofs.verify(write(text), models=[dictators("agnostic")]).definitions[0].verdict == "checked"


def test_a_collection_is_a_set_though_it_is_listed_with_repeats(check):
    assert check([dictators()], model="dictators", show="sum(1 for g in H) == size(H) == n").verdict == "checked"


def test_finiteness_that_the_python_declares_is_a_condition(check):
    result = check([dictators()], model="dictators", show="size(H) >= 1")
    assert (result.verdict, result.setting) == ("conditional", ["H is finite", "n >= 1"])
    assert check([dictators()], model="dictators", show="all(error(g) >= 0 for g in H)").verdict == "proved"


@pytest.mark.parametrize(("gives", "value"), [("int", Fraction(1, 2)), ("real", 0.5), ("real", None)])
def test_a_function_is_held_to_the_sort_that_it_declares(check, gives, value):
    model = dictators(vocabulary={"f": Primitive((), gives, lambda scene: value, "f")})
    with pytest.raises(pacproofs.InputError, match="function 'f' returned"):
        check([model], model="dictators", show="integer(f)")


def test_its_code_is_not_called_far_past_its_own_sizes(check, pac):
    seen = set()

    def draw_point(pick, sizes):
        seen.add(sizes["n"])
        return tuple(pick(0, 1) for _ in range(sizes["n"]))

    model = dictators(
        draw_point=draw_point, points=lambda scene: seen.add(scene["n"]) or dictators().domain.points(scene)
    )
    assert check([model], **pac("dictators", "size(X) >= 2", "m >= ln(n/delta)/eps")).verdict == "tested"
    assert 2 < max(seen) <= 7
    result = check([model], **pac("dictators", "n >= 30"))
    assert (result.verdict, max(seen) <= 7) == ("undecided", True)
    assert "not called past n = 7" in result.reason


def forever(*args, **sizes):
    while True:
        pass


def stubborn(*args, **sizes):
    for _ in range(3):
        try:
            forever()
        except Exception:
            continue
    forever()


@pytest.mark.parametrize(
    "model",
    [
        dictators(learn=forever),
        dictators(learn=stubborn),
        dictators(learn=lambda points, labels, n: forever),
        dictators(draw_target=forever, hypotheses=forever),
        MODELS["conjunctions"].with_learner(forever),
    ],
    ids=["learner", "one that catches errors", "hypothesis", "class", "swapped learner"],
)
def test_a_loop_that_never_ends_is_stopped(check, model):
    result = check([model], model=model.name, assume=["m >= 1"], show="consistent(h)")
    assert result.verdict == "undecided"
    assert "limit on work" in result.reason
