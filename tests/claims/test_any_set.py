"""A claim about a set of anything is proved once, and holds of the members of every sort."""

import json

import pytest
from proving import LIBRARY

import pacproofs
from pacproofs.claims.certificates import beside
from pacproofs.core.formula.prelude import read_sort
from pacproofs.core.logic.members import for_members, is_for_any_members, sort_of_members
from pacproofs.core.logic.sorts import CONCEPT, INT, MEMBER, POINT, REAL, set_of
from pacproofs.engine.decide import order
from pacproofs.engine.statement import read_statement
from pacproofs.report import Wording


def written(tmp_path, *claims):
    """Each claim is a table. One that has a `cite` gets a single step, which cites that."""
    lines = []
    for number, claim in enumerate(claims):
        keys = {"id": f"claim-{number}", **claim}
        step = {key: keys.pop(key) for key in ("cite", "with") if key in keys}
        lines += ["[[claim]]", *map(line, keys.items())]
        if step:
            lines += ["[[claim.step]]", *map(line, {"id": "only", "show": keys["show"], **step}.items())]
    path = tmp_path / "own.toml"
    path.write_text("\n".join(lines))
    return path


def line(pair):
    key, value = pair
    text = "{" + ", ".join(map(line, value.items())) + "}" if isinstance(value, dict) else json.dumps(value)
    return f'"{key}" = {text}'


def verdicts(path):
    return [str(claim.verdict) for claim in pacproofs.verify(path, jobs=1, cache=False).claims]


def cauchy_schwarz(over, f, g):
    return f"sum({f}*{g} for z in {over})**2 <= sum({f}**2 for z in {over}) * sum({g}**2 for z in {over})"


@pytest.mark.parametrize(
    "claim",
    [
        {"given": {"n": "int"}, "show": cauchy_schwarz("range(n)", "z", "(z + 1)")},
        {"given": {"n": "int"}, "show": cauchy_schwarz("{i/2 for i in range(n)}", "z", "exp(z)")},
        {"given": {"n": "int"}, "show": cauchy_schwarz("subsets(range(n))", "size(z)", "(0 in z)")},
        {"model": "agnostic", "show": cauchy_schwarz("H", "error(z)", "(1 - error(z))")},
        {"model": "conjunctions", "show": cauchy_schwarz("X", "(z[0] + 2)", "exp(c(z))")},
        {
            "given": {"U": "set"},
            "assume": ["finite(U)"],
            "show": cauchy_schwarz("subsets(U)", "size(z)", "(size(z) - 2)"),
        },
    ],
    ids=["whole numbers", "reals", "sets", "concepts", "points", "sets of anything"],
)
def test_it_is_cited_for_any_set_and_the_proof_is_stored(claim, tmp_path, monkeypatch):
    path = written(tmp_path, {**claim, "cite": "cauchy-schwarz"})
    pacproofs.certify(path, jobs=1)
    assert "cauchy-schwarz, for a set of" in beside(path).read_text()
    monkeypatch.setattr(order, "prove_or_search", None)
    assert verdicts(path) == ["proved"]


def test_a_false_one_is_refuted_and_gives_nothing(tmp_path):
    false = {"id": "false", "given": {"A": "set"}, "assume": ["finite(A)"], "show": "size(A) <= 5"}
    citing = {"given": {"n": "int"}, "assume": ["n <= 5"], "show": "size(range(n)) <= 5", "cite": "false"}
    path = written(tmp_path, false, {**citing, "assume": ["n == 10**9"]})
    assert verdicts(path)[0] == "refuted"
    assert verdicts(path)[1] != "proved"


def test_a_set_of_anything_may_be_infinite(tmp_path):
    assert verdicts(written(tmp_path, {"given": {"A": "set"}, "show": "finite(A)"})) != ["proved"]
    assert verdicts(written(tmp_path, {"given": {"A": "set"}, "show": "size(A) >= 0"})) == ["undecided"]


def test_a_sample_is_no_set_since_it_has_repeats(tmp_path):
    distinct = {
        "id": "distinct",
        "given": {"A": "set"},
        "assume": ["finite(A)"],
        "show": "size(A) == size({x for x in A if x == x})",
    }
    citing = {"model": "finite", "show": "m == size({x for x in S if x == x})", "cite": "distinct", "with": {"A": "S"}}
    assert verdicts(written(tmp_path, distinct, citing)) == ["proved", "refuted"]


def test_a_real_is_not_taken_for_a_member_of_a_set_of_whole_numbers(tmp_path):
    show = "1 <= sum(i == 1/2 for i in range(3))"
    claim = {"show": show, "cite": "one-term", "with": {"L": "range(3)", "G": "1/2", "f(i)": "i == 1/2"}}
    assert verdicts(written(tmp_path, claim)) == ["refuted"]


def test_nothing_is_known_of_the_members(tmp_path):
    with pytest.raises(pacproofs.InputError, match="is a member where a number is needed"):
        verdicts(written(tmp_path, {"given": {"A": "set", "x": "A"}, "show": "x + 1 > x"}))


@pytest.mark.parametrize("claim", LIBRARY.claims(["spec/general.toml"]), ids=lambda claim: claim.id)
def test_at_the_sort_of_points_it_is_what_one_would_write_of_the_subsets_of_x(claim):
    wording = claim.statement.wording
    given = {name: "subsets(X)" if kind == "set" else kind for name, kind in wording.given.items()}
    by_hand = read_statement(wording.model_copy(update={"model": "finite", "given": given}), LIBRARY.models)
    at_points = for_members(claim.statement.sequent, POINT)
    assert not is_for_any_members(at_points)
    assert at_points.show == by_hand.show
    assert set(by_hand.premises) <= set(at_points.premises)


def test_only_a_whole_sort_is_read_from_a_certificate():
    for sort in (INT, REAL, CONCEPT, MEMBER, set_of(set_of(POINT)), set_of(MEMBER)):
        assert sort_of_members(str(sort)) is sort
    assert not any(map(sort_of_members, ["", "set", "set[]", "set[set]", "function", "function[int]", "set[int"]))


def test_a_model_cannot_name_the_sort_of_the_members():
    statement = read_statement(Wording(given={"A": "set", "x": "A"}, show="x in A"), {})
    assert read_sort(str(MEMBER)) not in {var.sort for var in statement.free}
