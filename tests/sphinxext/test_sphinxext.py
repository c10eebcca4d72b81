"""The extension in a lecturer's own project, and the typesetting of formulas."""

import json
import re
import subprocess
import sys
import tomllib
from html import unescape
from pathlib import Path

import pytest

from pacproofs.api import certify
from pacproofs.claims.certificates import beside
from pacproofs.claims.fingerprint import ABOVE
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.resolve import Scope
from pacproofs.models import MODELS
from pacproofs.syntax.latex import latex

CONF = 'extensions = ["myst_parser", "pacproofs.sphinxext"]\npacproofs_specs = ["own.toml"]\n'
TRUE = {"given": {"x": "real"}, "show": "x**2 >= 0"}


@pytest.fixture
def build(tmp_path, write):
    write(CONF, "conf.py")
    write("Notes\n=====\n\n.. pac-claim:: own\n\n.. toctree::\n\n   more\n", "index.rst")
    write("# More\n\n```{pac-claim} own\n:brief:\n```\n\nSee {pac-ref}`own` and {pac-ref}`finite`.\n", "more.md")

    def build(*options):
        command = [sys.executable, "-m", "sphinx", "-q", "-W", *options, tmp_path, tmp_path / "out"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return build


def page(tmp_path, name):
    return (tmp_path / "out" / f"{name}.html").read_text(encoding="utf-8")


def test_a_claim_shows_in_rest_and_myst_and_its_text_stays_text(build, spec, tmp_path):
    text = "<script>alert(1)</script> *a* `b`"
    sketch = "**Bold** $x^2$ <script>alert(2)</script> [a](javascript:alert(3))"
    sketch += " ![i](https://example.org/i.png) $\\href{a}{b}$"
    spec(
        {**TRUE, "title": text, "source": text, "sketch": sketch + "\n\n```{raw} html\n<script>alert(4)</script>\n```"}
    )
    assert build().stderr == ""
    index, more = page(tmp_path, "index"), page(tmp_path, "more")
    for html in (index, more):
        assert "&lt;script&gt;alert(1)&lt;/script&gt; *a* `b`" in html
        assert "pac-proved" in html
        assert "<script>alert" not in html
        assert 'src="http' not in html
    assert "<strong>" in index
    assert 'href="javascript' not in index
    assert r"\(\href" not in index
    assert 'href="index.html#claim-own"' in more
    assert (tmp_path / "out/_static/mathjax/tex-chtml.js").exists()
    assert build("-b", "latex").stderr == ""


@pytest.mark.slow
def test_results_are_cached_and_a_changed_spec_is_checked_again(build, spec, tmp_path, own_cache):
    spec(TRUE)
    assert build().returncode == 0
    [cached] = own_cache.iterdir()
    cached.write_text(cached.read_text().replace("for all values", "from the cache"))
    assert build("-E").returncode == 0
    assert "From the cache" in page(tmp_path, "index")
    spec({**TRUE, "show": "x**2 > 0"})
    for _ in range(2):
        failed = build()
        assert failed.returncode == 1
        assert "index.rst:4: WARNING: the claim 'own' is refuted" in failed.stderr
    spec({**TRUE, "show": "x**2 > 0", "expect": "refuted"})
    assert build().returncode == 0
    assert "pac-refuted" in page(tmp_path, "more")


@pytest.mark.slow
def test_the_certificate_beside_a_spec_file_is_replayed_and_a_change_to_it_is_noticed(build, spec, tmp_path):
    path = spec({"given": {"x": "real"}, "show": "x < 1234", "expect": "refuted"})
    assert build("-j", "2").stderr == ""
    assert "98765" not in page(tmp_path, "index")
    certify(path)
    stored = json.loads(beside(path).read_text())
    stored["certificates"]["own"]["witness"]["values"]["x"] = 98765
    beside(path).write_text(json.dumps(stored))
    assert build("-j", "2").stderr == ""
    assert "98765" in page(tmp_path, "index")


@pytest.mark.slow
def test_an_assignments_spec_files_and_certificates_are_not_published(build, spec, write, tmp_path):
    spec(TRUE)
    write(CONF + 'html_extra_path = ["extra"]\nexclude_patterns = ["out"]', "conf.py")
    write('specs = ["key.toml", "more"]\n[[question]]\nid = "a"', "extra/week/assignment.toml")
    for name in ("key.toml", "key.proofs.json", "more/lemma.toml", "more/lemma.proofs.json", "data.toml"):
        write("", f"extra/week/{name}")
    assert build().stderr == ""
    assert [path.name for path in (tmp_path / "out/week").rglob("*.*")] == ["data.toml"]


@pytest.mark.slow
def test_a_changed_model_is_checked_again(build, spec, write):
    source = (Path(__file__).parents[2] / "docs/examples/circles.py").read_text(encoding="utf-8")
    write(CONF + 'pacproofs_models = ["circles.py"]', "conf.py")
    spec({"model": "circles", "show": "consistent(h)"})
    write(source, "circles.py")
    assert build().returncode == 0
    write(source.replace("reach = max(", "reach = min("), "circles.py")
    assert "is refuted" in build().stderr


@pytest.mark.parametrize(
    ("keys", "message"), [({"id": "owl", **TRUE}, "did you mean 'owl'?"), ({"show": "2x > 0"}, "write 2*x")]
)
def test_bad_input_gets_a_message_and_no_traceback(build, spec, keys, message):
    spec(keys)
    failed = build()
    assert failed.returncode
    assert message in failed.stderr
    assert "Traceback" not in failed.stderr


def test_links_follow_a_claim_that_moves_and_lead_back(build, spec, write, tmp_path):
    step = {"id": "by-own", "cite": "own", "show": "x**2 >= 0"}
    spec(TRUE, {"id": "user", **TRUE, "assume": ["x > 17"], "step": [step]})
    write("# More\n\n{pac-ref}`these words <own>`\n\n```{pac-claim} user\n```\n", "more.md")
    assert build().stderr == ""
    assert re.search(r'href="index.html#claim-own">(<span[^>]*>)*these words<', page(tmp_path, "more"))
    assert re.search(r'Cited by.*href="more.html#claim-user"', page(tmp_path, "index"))
    assert "> 17" in unescape(page(tmp_path, "more").partition("pac-step-name")[2])  # the step shows its premise
    write("Notes\n=====\n\n.. toctree::\n\n   more\n   moved\n", "index.rst")
    write("# Moved\n\n```{pac-claim} own\n```\n", "moved.md")
    assert build().stderr == ""
    assert 'href="moved.html#claim-own"' in page(tmp_path, "more")
    assert "index.html#claim-own" not in page(tmp_path, "more")


@pytest.mark.slow
def test_a_sketch_has_tables_and_links_and_a_dead_link_fails_every_build(build, spec, write, tmp_path):
    spec({**TRUE, "sketch": "[On](other.md#a-part), [data](data.csv)\n\n| a | b |\n|---|---|\n| 1 | $x$ |"})
    write("1,2", "data.csv")
    write("---\norphan: true\n---\n# Other\n\n## A part\n", "other.md")
    assert build().stderr == ""
    assert all(part in page(tmp_path, "index") for part in ('href="other.html#a-part"', "/data.csv", "<table"))
    write("---\norphan: true\n---\n# Other\n\n## Renamed\n", "other.md")
    for _ in range(2):
        failed = build()
        assert failed.returncode == 1
        assert "links to other.md#a-part" in failed.stderr


def test_no_figure_from_a_false_claim_and_no_wrong_name_gets_through(build, spec, write, pac, tmp_path):
    false = pac("rectangles", "m >= 1/eps * ln(4/delta)")
    spec(TRUE, {"id": "false", **false}, {"id": "known", **false, "expect": "refuted"})
    faults = {
        "{pac-bound}`m false eps=0.1 delta=0.05`": "'false' is refuted",
        "{pac-bound}`high false eps=0.5 delta=0.001`": "'false' is refuted",
        "{pac-bound}`low known eps=0.1 delta=0.05`": "refuted",
        "```{pac-calculator} false\n```": "'false' is refuted",
        "```{pac-overview} own owl\n```": "no spec file is called owl.toml",
        "{pac-ref}`words <owl>`": "did you mean 'own'?",
        "```{pac-rule} union\n```": "did you mean 'union-bound'?",
        "```{pac-exercise}\n:solution: 3\n:show: answer == 4\nWhat?\n```": "own solution is refuted",
        "```{pac-try}\n```": "add pacproofs_live = True",
    }
    write("# More\n\n" + "\n\n".join(faults), "more.md")
    failed = build()
    warnings = [line for line in failed.stderr.splitlines() if "WARNING" in line]
    assert failed.returncode == 1
    assert [fault for fault, line in zip(faults, warnings, strict=True) if faults[fault] not in line] == []
    assert "44" not in re.sub("<[^>]*>", "", page(tmp_path, "more"))


def test_saved_verdicts_outlive_a_change_only_to_the_layers_above_them():
    contract = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["tool"]["importlinter"]
    layers = contract["contracts"][0]["layers"]
    assert set(" | ".join(layers[: layers.index("claims")]).split(" | ")) >= ABOVE


def test_a_product_shows_its_sign_wherever_it_may_wrap():
    for written in ("1/eps * (ln(size(H)) + ln(1/delta))", "(a + b + n)**2 * (a - b - n)**3 * ln(a + b) * n"):
        pieces = latex(parse(written), Scope({}, {}, MODELS["finite"].concepts.symbols))
        assert len(pieces) > 1
        assert [piece for piece in pieces[1:] if not re.match(r"\{\}(\\cdot|[-+]) ", piece)] == []


@pytest.mark.parametrize(
    ("written", "typeset"),
    [
        ("m >= ln(size(H)/delta)/eps", r"m\ge\frac{\ln\frac{\lvert\mathcal{H}\rvert}{\delta}}{\varepsilon}"),
        ("Pr(error(h) > eps)", r"\Pr[\mathrm{error}(h)>\varepsilon]"),
        ("0 < eps <= 1", r"0<\varepsilon\le1"),
        ("a - (b - c)", "a-(b-c)"),
        ("a - (-b)", "a-(-b)"),
        ("2*3 + 2*n", r"2\cdot3+2n"),
        ("2*(1/2)", r"2\cdot\frac{1}{2}"),
        ("exp(-2*m*eps**2)", r"e^{-2m{\varepsilon}^{2}}"),
        ("2**(-eps*m/2)", r"{2}^{-\varepsilonm/2}"),
        ("a - -2*b", "a-(-2b)"),
        ("a * (-b*n)", "a(-bn)"),
        ("(-a*b)**2", "{(-ab)}^{2}"),
        ("-(a + b)*n", "-(a+b)n"),
        ("2*exp(1)*m", "2{e}m"),
        ("not any(True for x in A)", r"\neg(A\ne\emptyset)"),
        ("any(True for x in A if c(x))", r"\existsx\inA\text{with}c(x)"),
        ("all(A in subsets(B) for B in subsets(X))", r"\forallB\subseteqX:A\subseteqB"),
        ("size({x for x in X if False})", r"\bigl\lvert\emptyset\bigr\rvert"),
        ("(-1)**j", "{(-1)}^{j}"),
        ("(a**b)**c", "{({a}^{b})}^{c}"),
        ("(a/b)**c", r"{(\frac{a}{b})}^{c}"),
        ("2**(a/(b*c))", "{2}^{a/(bc)}"),
        ("2**(a/b*c)", "{2}^{(a/b)c}"),
        ("ln(a)*b", r"(\lna)b"),
        ("ln(a)**2", r"{(\lna)}^{2}"),
        ("ln(a**2)", r"\ln({a}^{2})"),
        ("factorial(2*n)", "(2n)!"),
        ("sum(i + 1 for i in range(n))*2", r"(\sum_{i=0}^{n-1}(i+1))\cdot2"),
        ("implies(implies(a > 0, b > 0), n > 0)", r"(a>0\impliesb>0)\impliesn>0"),
        ("all(c(x) for x in S) or m == 0", r"(\forallx\inS:c(x))\text{or}m=0"),
        ("not (a > 0 and b > 0)", r"\neg(a>0\text{and}b>0)"),
        ("E(error(h), target=f)", r"\mathbb{E}[\mathrm{error}_{f}(h_{f})]"),
    ],
)
def test_typesetting_keeps_the_meaning(written, typeset):
    text = "".join(latex(parse(written), Scope({}, {}, MODELS["finite"].concepts.symbols)))
    for spacing in (
        r"\mathopen{}",
        r"\mathclose{}",
        r"\left",
        r"\right",
        r"\biggl",
        r"\biggr",
        r"\,",
        "\\ ",
        "{}",
        " ",
    ):
        text = text.replace(spacing, "")
    assert text.replace("{-}", "-") == typeset
