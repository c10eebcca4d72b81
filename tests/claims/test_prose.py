"""What the sentences of a proof mean: which steps it becomes, and on which lines."""

import pytest
from proving import LIBRARY

import pacproofs
from pacproofs.claims.claim import read_claim
from pacproofs.claims.schema import ClaimTable

REALS = {"given": {"x": "real"}, "show": "x**2 + 1 > 0"}
FINITE = {"model": "finite", "given": {"eps": "real"}, "assume": ["eps > 0"], "show": "size(H) >= 1"}


def steps_of(proof, keys):
    table = ClaimTable.model_validate({"id": "own", "proof": proof, **keys})
    return [step.table for step in read_claim(table, "own.toml", LIBRARY.sources()).steps]


def test_a_chain_is_one_step_for_each_link():
    shows = [step.show for step in steps_of(r"$$x^2 + 1 \ge 1 > 0$$", REALS)]
    assert shows == ["x**2 + 1 >= 1", "1 > 0"]


def test_a_tag_lets_later_words_point_to_a_display():
    first, _, last = steps_of(r"$$x^2 >= 0 \tag{1}$$" "\n\n$$2 > 1$$\n\nBy (1), $$x^2 + 1 > 0$$", REALS)
    assert last.uses == [first.id]


def test_a_supposition_lasts_for_its_paragraph_and_otherwise_is_its_opposite():
    inside, opposite, after = steps_of("If $x > 1$, $$x^2 > 1.$$ Otherwise $$x < 2.$$\n\nAlways $$x^2 >= 0$$", REALS)
    assert (inside.when, after.when) == ("x > 1", None)
    assert opposite.when in ("not x > 1", "x <= 1")


def test_a_list_may_fix_a_name_again_and_go_on():
    proof = r"Fix $g \in H$. $$error(g) >= 0$$" "\n\n" r"Fix $f \in H$, $g \in H$ and $x \in X$. $$f(x) = g(x)$$"
    assert steps_of(proof, FINITE)[-1].given == {"f": "H", "g": "H", "x": "X"}


def test_a_step_may_lean_on_what_its_paragraph_has_fixed_but_the_claim_may_not(check):
    proof = r"Fix $g \in H$ with $error(g) > \varepsilon$. Then $$error(g) \le 1,$$ and so $$\varepsilon^2 < 1.$$"
    result = check(**FINITE | {"show": "eps < 1", "proof": proof})
    assert ([step.verdict for step in result.steps], result.verdict) == (["proved", "proved"], "refuted")


HALVING = {
    "given": {"M": "int", "V": "maps(range(M + 1))"},
    "assume": ["M >= 0", "V(0) <= 1", "all(V(i + 1) <= V(i)/2 for i in range(M))"],
    "show": "V(M) <= 1/2**M",
}
BY_INDUCTION = """By induction on $k$. First $$V(0) <= 1/2^0.$$

Suppose $0 <= k < M$ and $V(k) <= 1/2^k$. Then $$V(k + 1) <= V(k)/2 <= 1/2^(k + 1).$$"""


def test_an_induction_may_be_on_a_variable_of_the_proof(check):
    assert check(**HALVING, proof=BY_INDUCTION).verdict == "proved"


def test_an_induction_gives_nothing_without_a_true_first_case(check):
    keys = HALVING | {"assume": ["M >= 0", "all(V(i + 1) <= V(i)/2 for i in range(M))"]}
    assert check(**keys, proof=BY_INDUCTION.replace("First $$V(0) <= 1/2^0.$$", "")).verdict == "refuted"


@pytest.mark.parametrize("proof", ["Suppose $x > 0$. Then $$x > 0.$$", "Let $y := x^2$. Then $$y >= 0.$$"])
def test_true_steps_do_not_prove_a_false_claim(check, proof):
    result = check(given={"x": "real"}, show="x > 0", proof=proof)
    assert ([step.verdict for step in result.steps], result.verdict) == (["proved"], "refuted")


def test_a_false_link_is_refuted_on_its_line(write):
    text = "[[claim]]\nid = 'own'\ngiven = { x = 'real' }\nshow = 'x**2 + 1 > 0'\nproof = '''\n"
    path = write(text + "First\n$$x^2 + 1 >= 1\n  > x$$\n'''\n")
    steps = pacproofs.verify(path, jobs=1).claims[0].steps
    assert [(step.verdict, step.line) for step in steps] == [("proved", 7), ("refuted", 8)]


@pytest.mark.parametrize("words", ["By [sauer] with", "So [sauer] applies, with", "Now [sauer] can be used with"])
def test_the_values_of_a_citation_may_follow_a_verb(words):
    [step] = steps_of(f"{words} $d := 3$, and $$size(H) >= 1$$", FINITE)
    assert step.substitution == {"d": "3"}
