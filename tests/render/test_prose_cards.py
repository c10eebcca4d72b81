"""The card of a claim whose proof is in prose."""

import json
import re
from html import unescape

import pytest

from pacproofs.render.live import page

CLAIM = '[[claim]]\nid = "own"\ngiven = { x = "real" }\nshow = "x**2 + 1 > 0"\n'


def proof_html(proof):
    *_, reply = page.answer("checker", json.dumps({"spec": f"{CLAIM}proof = '''\n{proof}\n'''"}))
    _, found, html = json.loads(reply)["html"].partition('class="pac-prose"')
    assert found, reply
    return html


def text_of(html):
    """Without spaces, and without the marks that part a formula into pieces."""
    return re.sub(r"<[^>]*>|\\[()]|\\displaystyle|\{\}|\s", "", unescape(html))


def rows(html):
    return html.split("pac-link-row")[1:]


def test_each_link_of_a_chain_has_its_own_verdict_and_the_words_keep_their_places():
    html = proof_html("First words,\n$$x^2 + 1 >= 1 > 2,$$\nand last words.")
    assert [re.search(r"pac-(proved|refuted)", row)[1] for row in rows(html)] == ["proved", "refuted"]
    assert html.index("First words") < html.index("pac-link-row") < html.index("and last words")
    assert "Witness" in rows(html)[1]


def test_a_step_is_typeset_as_it_was_read():
    [row] = rows(proof_html("So $$x**2 + 1 >= 1/2$$"))
    assert r"\frac{1}{2}" in row
    assert "x**2+1>=1/2" in text_of(row).partition("Readas")[2]


@pytest.mark.parametrize(
    ("proof", "is_shown"),
    [
        (r"Suppose $x \ge 7$. Then $$x^2 > 1.$$", False),
        (r"Suppose $x >= 7$. Then $$x^2 > 1.$$", False),
        (r"We have $$x^2 > 1 \quad \text{if } x \ge 7.$$", True),
    ],
)
def test_a_condition_is_shown_under_a_step_unless_the_words_have_stated_it(proof, is_shown):
    html = proof_html(proof)
    assert ("pac-conditions" in html) == is_shown
    assert r"x\ge7" in text_of(html)


@pytest.mark.parametrize(
    ("typed", "typeset"),
    [("x**2 >= 0", r"{x}^{2}\ge0"), ("sqrt(2)", r"\sqrt{2}"), (r"\alpha \mapsto x^2", r"\alpha\mapstox^2")],
)
def test_the_plain_syntax_among_the_words_is_typeset_and_latex_is_left_alone(typed, typeset):
    assert typeset in text_of(proof_html(f"Recall ${typed}$ here. $$x^2 >= 0$$").partition("pac-link-row")[0])


def test_a_set_in_the_plain_syntax_is_typeset_among_the_words():
    assert "foriin" not in text_of(proof_html("Take ${i for i in range(3)}$. $$x^2 >= 0$$"))


def test_an_abbreviation_is_shown_where_it_is_made():
    words, *_ = proof_html("Let $s := x**2$. Then $$s >= 0.$$").partition("pac-link-row")
    assert "Lets:={x}^{2}.Then" in text_of(words)


def test_the_words_of_a_proof_stay_text():
    words = "<script>alert(1)</script> [a](javascript:alert(2)) $\\href{u}{v}$ `<b>` \ue0007\ue000"
    html = proof_html(f"{words} $$x^2 >= 0$$")
    assert "&lt;script&gt;alert(1)" in html
    assert [part for part in ("<script", 'href="javascript', r"\(\href", "<b>") if part in html] == []
