"""Bad input gets exit status 2 and a message with the file, the claim, the cause and the cure."""

import pytest

from pacproofs.errors import InputError
from pacproofs.support.files import read_text

REAL = {"given": {"x": "real"}}
BOMB = {f"f{i}(y)": f"f{i + 1}(y) + f{i + 1}(y)" for i in range(40)} | {"f40(y)": "y"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"show": "1 < 2", "asume": []}, "unknown key 'asume'; did you mean 'assume'?"),
        ({"shwo": "1 < 2"}, "did you mean 'show'?"),
        ({}, "'show' is missing"),
        ({"show": "1 < 2", "assume": "1 < 2"}, "square brackets"),
        ({"show": "1 < 2", "expect": "true"}, "'refuted' or 'flawed'"),
        ({"show": "1 < 2", "model": "rectangle"}, "did you mean 'rectangles'?"),
        ({"show": "1 < 2", "sketch": "$\frac{1}{2}$"}, "single quotes"),
        ({"show": "1 < 2", "sketch": "$a \times b$"}, "single quotes"),
        ({"show": "x > 0", "given": {"x": "float"}}, 'write "real", "int"'),
        ({"show": "n > 0", "given": {"n": "real"}, "model": "conjunctions"}, "already has a meaning"),
        ({"show": "1 < 2", "given": {"class": "real"}}, "cannot be a name"),
        ({"show": "y > 0", **REAL}, "unknown name 'y'"),
        ({"show": "1 < 2", "let": {"unused": "y"}}, "unknown name 'y'"),
        ({"show": "1 < 2", "let": {"unused": "(0 < " * 40 + "1" + " < 2)" * 40}}, "more than 20000 parts"),
        ({"show": "Pr(x > 0) < 1", **REAL}, "name a 'model'"),
        ({"show": "log(x) > 0", **REAL}, "'log' is ambiguous; write ln, log2 or log10"),
        ({"show": "2x > 0", **REAL}, "write 2*x"),
        ({"show": "2ε > 0"}, "write 2*eps"),
        ({"show": "2(x + 1) > 0", **REAL}, "not a product"),
        ({"show": "x(1 - x) > 0", **REAL}, "for a product write x*(...)"),
        ({"show": "|H| > 0", "model": "finite"}, "write size(H)"),
        ({"show": "H > 0", "model": "finite"}, "write size(H)"),
        ({"show": "x = 1", **REAL}, "write =="),
        ({"show": "x! > 0", **REAL}, "factorial"),
        ({"show": "x < 0,5", **REAL}, "decimals with a point"),
        ({"show": "x + 1", **REAL}, "where a statement is needed"),
        ({"show": "x > 0 # or x < 0", **REAL}, "comment"),
        ({"show": "ln(x, 2) > 0", **REAL}, "takes 1 argument"),
        ({"show": "__import__('os').system('true')"}, "not allowed in a formula"),
        ({"show": "(lambda: 1)() > 0"}, "not a formula"),
        ({"show": "x.real > 0", **REAL}, "not allowed in a formula"),
        ({"show": "9**9**9**9 > 0"}, "too large"),
        ({"show": "1e999999999 > 0"}, "exponent"),
        ({"show": "(" * 1500 + "1" + ")" * 1500 + " > 0"}, "nested"),
        ({"show": "-" * 3000 + "1 > 0"}, "nested"),
        ({"show": "1 + " * 5000 + "1 > 0"}, "longer than"),
        ({"show": "f0(1) > 0", "let": BOMB}, "with its lets written out"),
        (
            {"show": "d(" * 40 + "1" + ")" * 40 + " > 0", "let": {"d(y)": "y + y"}},
            "with its lets written out",
        ),
        ({"show": "a > 0", "let": {"a": "b", "b": "a"}}, "in terms of itself"),
        ({"show": "P(error(h) > 0) < 1", "let": {"P(a)": "Pr(a)"}, "model": "finite"}, "ambiguous"),
        ({"show": "mass(c(x) for x in S) > 0", "model": "finite"}, "for x in X"),
        (
            {"show": "1 < 2", "step": [{"id": "a", "show": "1 < 2", "wen": ""}]},
            "step 'a': unknown key 'wen'; did you mean 'when'?",
        ),
        ({"show": "1 < 2", "step": [{"id": "a", "show": "1 < 2"}] * 2}, "rename"),
        ({"show": "1 < 2", "step": [{"id": "a", "show": "1 < 2", "cite": "own"}]}, "circle"),
        ({"show": "m[0] > 0", "model": "finite"}, "neither a point nor a sample"),
        ({"show": "Pr(c(x) for x in S) > 0", "model": "finite"}, "for T in samples(k)"),
        ({"show": "E(error(h), sample=S) > 0", "model": "finite"}, "draw a sample of their own"),
        ({"show": "error(h, sample=3) > 0", "model": "finite"}, "where a sample is needed"),
        ({"show": "{1} == {c}", "model": "finite"}, "a collection of concepts where"),
    ],
)
def test_a_bad_claim_is_refused(run, spec, keys, message):
    result = run("verify", spec(keys))
    assert result.exit_code == 2
    assert "own.toml: claim 'own'" in result.stderr
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[[claim]\n", "line 1"),
        (b"", "no claim"),
        (b'[claim]\nid = "a"\nshow = "1 < 2"', "[[claim]]"),
        (b'[[claims]]\nid = "a"', "did you mean 'claim'?"),
        (b'[[claim]]\nid = "a"\nsketch = "\\epsilon \\delta"', "single quotes"),
        ("[[claim]]\nid = “a”".encode(), "straight quotes"),
        (b"PK\x03\x04\x14\x00\x06\x00", "not plain text"),
        (b'[[claim]]\nid = "a"\nshow = "1 < 2"\n' * 2, "two claims have this id"),
        (b"a = " + b"[" * 50_000, "nested too deeply"),
        (b"#" * 1_000_001, "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(run, tmp_path, content, message):
    (tmp_path / "own.toml").write_bytes(content)
    result = run("verify", tmp_path / "own.toml")
    assert result.exit_code == 2
    assert "own.toml" in result.stderr
    assert message in result.stderr


def test_an_unknown_id_or_path_is_refused(run):
    assert "did you mean 'rectangles'?" in run("verify", "rectangle").stderr
    assert "check the path" in run("verify", "nowhere.toml").stderr


def test_a_file_saved_on_windows_with_typographic_signs_reads_the_same(run, tmp_path):
    text = '[[claim]]\nid = "a"\ngiven = { "ε" = "real" }\nassume = ["0 ≤ ε ≤ 1"]\nshow = "−ε^2 × 2 ≥ −2"\n'
    (tmp_path / "own.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "1 proved" in run("verify", tmp_path / "own.toml").stdout


def test_a_name_in_styled_letters_is_the_same_where_it_is_declared_and_used(check):
    assert check(given={"µ": "real"}, show="µ**2 >= 0").verdict == "proved"
    assert check(model="finite", let={"𝑒rror(g)": "5"}, show="𝑒rror(c) == 0").verdict == "refuted"
    with pytest.raises(InputError, match="'n' already has a meaning"):
        check(model="conjunctions", given={"𝑛": "real"}, show="𝑛 >= 1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "answer='½'", "± × ÷ ² ³ ½", "id,name\n1,José Müller\n", "“naïve” – so…"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "saved").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "saved") == text
