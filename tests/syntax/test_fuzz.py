"""Whatever is typed, the reader gives a tree that the strict parser takes, or an InputError."""

from random import Random

import pytest
from random_formulas import Formulas, scope_of

from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.errors import InputError
from pacproofs.syntax.answers import read_answer, read_list
from pacproofs.syntax.declarations import read_head, read_kind
from pacproofs.syntax.grammar import MOST_CHARACTERS
from pacproofs.syntax.latex import latex
from pacproofs.syntax.reader import read
from pacproofs.syntax.spellings import LAYOUT, SPELLINGS
from pacproofs.syntax.strict import strict

COMMON = [
    r"(",
    r")",
    r"(",
    r")",
    r"[",
    r"]",
    r"{",
    r"}",
    r"{",
    r"}",
    r"|",
    r"|",
    r"^",
    r"^",
    r"_",
    r"_",
    r"+",
    r"-",
    r"*",
    r"/",
    r",",
    r"=",
    r"1",
    r"2",
    r"10",
    r"0.5",
    r".5",
    r"000",
    r"234",
    r"1e3",
    r"2e-1",
    r"a",
    r"m",
    r"e",
    r"h",
    r"c",
    r"g",
    r"y",
    r"x",
    r"i",
    r"X",
    r"H",
    r"S",
    r"T",
    r"eps",
    r"ln",
    r"log",
    r"log2",
    r"sqrt",
    r"exp",
    r"C",
    r"min",
    r"sum",
    r"for",
    r"in",
    r"if",
    r"else",
    r"choose",
    r"\frac",
    r"\sum",
    r"\binom",
    r"\sqrt",
    r"\Pr",
    r"\mathbb{E}",
    r"\mathcal{D}",
    r"\sim",
    r":=",
    r"\dots",
    r"\mathrm{error}",
    r"\widehat",
    r"\overline",
    r"\text{is}",
    r"at",
    r"least",
    r"about",
    r"two",
    r"examples",
    r"target",
    r"²",
    r"⁻¹",
    r"½",
    r"₁",
    r"!",
    r"%",
    r"em",
    r"x10",
    r"ln2",
    r"pow",
    r"root",
]
RARE = [
    *SPELLINGS,
    *sorted(LAYOUT),
    *"\\'\"#&@?.\0\n\t\ud800٤４é中²𝑚Ⅷ㎒ﬁªℏ",
    r"\text{",
    r"\mathrm{}",
    r"\mathbf 2",
    "None",
    "a_",
]


def check(text, scope):
    """Whether it could be read."""
    for reader in (read_list, read_head, read_kind, lambda typed: [*read_answer(typed, scope, least_of="m").rivals()]):
        try:
            reader(text)
        except InputError as error:
            assert error.diagnostic.cure
    try:
        tree = read(text, scope, is_open=len(text) % 4 == 0)
    except InputError as error:
        assert error.diagnostic.cure
        return False
    assert parse(strict(tree)) == tree
    return True


def jumbled(random):
    pieces = [random.choice(RARE if random.random() < 0.1 else COMMON) for _ in range(random.randint(1, 7))]
    return "".join(piece + random.choice(["", " "]) for piece in pieces)


def damaged(random, formulas, scope):
    """A typeset formula, with a few characters dropped, repeated or put in."""
    try:
        text = "".join(latex(parse(formulas.draw(random.choice(["real", "bool"]), 2)), scope))
    except LookupError:
        return ""
    for _ in range(random.randint(1, 2)):
        start = random.randrange(len(text) + 1)
        end = start + random.choice([0, 1, 1, 2, 5])
        text = text[:start] + random.choice(["", "", text[start:end] * 2, random.choice(COMMON)]) + text[end:]
    return text


@pytest.mark.parametrize("seed", range(3))
def test_any_text_is_read_or_refused(seed):
    random, scope = Random(seed), scope_of(["finite", "decision-lists", "rectangles"][seed % 3])
    formulas = Formulas(scope, random)
    texts = [*(jumbled(random) for _ in range(600)), *(damaged(random, formulas, scope) for _ in range(200))]
    assert 40 < sum(check(text, scope) for text in texts) < 700


HUGE = {
    "brackets": "(" * 4000 + "1" + ")" * 4000,
    "powers": "2^" * 4000 + "2",
    "signs": "-" * 9000 + "1",
    "a sum": "1+" * 4000 + "1",
    "a product": "a " * 4000,
    "a product of brackets": "(a)" * 3000,
    "factorials": "(" * 25 + "2" + "!^{2})" * 25 + "*2" * 3000,
    "logarithms": "ln " * 3000 + "2",
    "negations": "not " * 2000 + "True",
    "conditions": "1 if True else " * 600 + "1",
    "quantifiers": "∀x∈X:" * 1500 + "True",
    "sums": r"\sum_{x∈X}" * 900 + "1",
    "loops": "sum(1" + " for x in X" * 900 + ")",
    "bars": "|" * 4001 + "a" + "|" * 4001,
    "bars side by side": "|a" * 98 + "|" * 2,
    "fractions": r"\frac" * 1500 + "12",
    "indices": "S" + "[0]" * 3000,
    "subscripts": "y" + "_1" * 4000,
    "overrides": "Pr(True)" + "_{c:=f}" * 1200,
    "unions": "A∪" * 4000 + "A",
    "shared middles": "A⊆(" * 28 + "A" + ")⊆A" * 28,
    "shared middles below": "error_{f}(g if " + "(1<" * 27 + "2" + "<3)" * 27 + " else f)",
    "a long radicand": "cbrt(-(" + "1+" * 4000 + "1))",
    "split words": "cbrt(-(" + "εεεεεεεεεεεεεεεεεεεε " * 150 + "))",
    "digits": "9" * 9000,
    "an exponent": "1e" + "9" * 9000,
    "thousands": "1" + " 000" * 2400,
    "a word": "m" * 9000,
    "templates": "X^{" * 3000,
    "too long": "1" + " " * MOST_CHARACTERS,
}


@pytest.mark.parametrize("text", HUGE.values(), ids=HUGE)
def test_a_huge_text_is_refused_without_running_out_of_stack(text):
    assert not check(text, scope_of("finite"))


def test_a_number_alone_does_not_build_the_parser(monkeypatch):
    monkeypatch.setattr("pacproofs.syntax.grammar._parser", None)
    assert [str(read_answer(text, Scope({}))) for text in ("176", "0.050", "1e-3")] == ["176", "0.05", "0.001"]
