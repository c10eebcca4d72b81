"""What the page's tools say, run here just as the worker runs them."""

import doctest
import json
import re
import subprocess
import sys
from fractions import Fraction
from html import unescape
from html.parser import HTMLParser
from io import BytesIO
from itertools import product
from math import ceil, log, prod
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest

from pacproofs.claims.library import Library
from pacproofs.core.formula import parser
from pacproofs.engine.decide import decision
from pacproofs.grading.publish.wheel import wheel
from pacproofs.models.boxes import Box
from pacproofs.render.cards import witness
from pacproofs.render.live import calculator, checker, page, rectangles
from pacproofs.sphinxext.sources import editable
from pacproofs.support import markup, reading

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
CLAIM = '[[claim]]\nid = "a"\ngiven = { x = "real" }\nshow = "x**2 >= 0"\n'
STEP = '[[claim.step]]\nid = "s"\nshow = "x == x"\n'


def ask(tool, **fields):
    """The last reply, with the words of what it shows."""
    *_, last = map(json.loads, page.answer(tool, json.dumps(fields)))
    return {**last, "text": unescape(re.sub("<[^>]*>", "", last["html"]))}


def test_the_examples_in_the_docstrings_hold():
    assert [doctest.testmod(module) for module in (markup, parser, reading, witness)] == [(0, 1)] * 4


@pytest.mark.parametrize(
    ("text", "verdict"),
    [*zip(checker.examples(), ["refuted", "proved", "proved", "flawed", "refuted", "proved"], strict=True)],
)
def test_each_example_to_start_from_has_its_verdict_and_shows_why(text, verdict):
    reply = ask("checker", spec=text)
    assert reply["status"].endswith(f" is {verdict}.")
    assert ("Witness" in reply["text"]) == (verdict != "proved")
    assert ("<svg" in reply["html"]) == (verdict == "refuted")
    assert ("See step 1" in reply["text"]) == (verdict == "flawed")


@pytest.mark.parametrize(
    "text",
    [checker.examples()[0].replace("m >= 1/eps", "m >= 4/eps"), (EXAMPLES / "generous.toml").read_text("utf-8")],
    ids=["follows", "cites"],
)
def test_a_built_in_theorem_can_be_leant_on(text):
    reply = ask("checker", spec=text)
    assert reply["status"].endswith(" is proved.")
    assert "rectangles" in reply["text"].partition("Cites")[2]


def test_a_readers_copy_of_a_theorem_is_replayed_and_cross_checked(monkeypatch):
    text = editable(library := Library(), [library.find("geometric-sum")])
    monkeypatch.setattr(decision, "_searched", None)
    reply = ask("checker", spec=text)
    assert reply["status"] == "geometric-sum is proved."
    assert re.search(r"Also evaluated on [1-9]", reply["text"])


def test_the_certificates_of_a_theorem_do_not_prove_a_false_claim_of_its_name():
    text = CLAIM.replace('"a"', '"geometric-sum"').replace(">=", ">")
    assert ask("checker", spec=text)["status"] == "geometric-sum is refuted."


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (CLAIM.replace("x**2", "2x"), 4),
        (CLAIM.replace('"a"', '"a'), 2),
        (CLAIM.replace("show", "shwo"), 4),
        (CLAIM.replace("real", "rael"), 3),
        (CLAIM + 'model = "rectangels"', 5),
        (CLAIM + 'assume = [\n  "x > 0",\n  "y > 0",\n]', 7),
        (CLAIM + '[claim.let]\np = "1"\n"q(z)" = "z +"', 7),
        (CLAIM + STEP + 'when = "y > 0"', 8),
        (CLAIM + "proof = '''\nPlainly\n$$x^2 >= y.$$\n'''", 7),
        (CLAIM + STEP + CLAIM.replace('"a"', '"b"') + STEP.replace("x == x", "x = x"), 14),
        ("\ufeff# A note\r\n\r\n" + CLAIM.replace("x**2", "2x").replace("\n", "\r\n"), 6),
        ("", None),
    ],
)
def test_an_error_points_at_its_line(text, line):
    reply = ask("checker", spec=text)
    assert reply["line"] == line
    assert "needs correcting" in reply["status"]
    assert "spec.toml" not in reply["text"]


def test_a_false_step_points_at_its_line():
    reply = ask("checker", spec=CLAIM + STEP + STEP.replace('"s"', '"t"').replace("x == x", "x > 0"))
    assert re.findall(r'data-line="(\d+)"', reply["html"]) == ["10"]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.mark.parametrize("broken", ["", "\n<img src=x>"])
def test_a_readers_text_stays_text(broken):
    text = r"<img src=x onerror=f()> [a](javascript:f()) [b](https://example.org) ![c](d.png) $\href{a}{b}$"
    keys = "".join(f"{key} = '{text}'\n" for key in ("title", "plain", "source", "sketch", "assumed"))
    reply = ask("checker", spec=CLAIM + keys + STEP + f"why = '{text}'" + broken)
    assert "<img src=x" in reply["text"]
    assert [tag for tag, values in Tags(reply["html"]).found if tag == "img" or values.get("href", "#")[0] != "#"] == []
    assert r"\(\href" not in reply["html"]


def test_the_text_to_edit_is_the_claim_itself(tmp_path):
    library = Library()
    claims = library.built_in()
    (path := tmp_path / "all.toml").write_text("\n".join(editable(library, [c]) for c in claims), encoding="utf-8")
    for ours, read in zip(claims, Library([path]).claims([path]), strict=True):
        assert (read.statement.wording, read.table.step) == (ours.statement.wording, ours.table.step)
        assert read.table.expect is None


def test_the_text_to_edit_brings_the_class_and_the_lemmas_that_it_needs(spec, tmp_path):
    step = {"id": "s", "cite": "lemma", "show": "consistent(h)"}
    claim = {"model": "circles", "show": "consistent(h)"}
    own = spec({**claim, "step": [step]}, {"id": "lemma", **claim}, {"id": "other", **claim})
    library = Library([own, Path(__file__).parents[2] / "docs/examples/circles.toml"])
    (path := tmp_path / "alone.toml").write_text(editable(library, [library.find("own")]), encoding="utf-8")
    assert [claim.id for claim in Library([path]).claims([path])] == ["own", "lemma"]


@pytest.mark.parametrize(
    ("answer", "mark"),
    [
        ("(ln(2) + ln(1/delta))/eps", "Right"),
        ("m ≥ ln(2/δ)/ε", "Right"),
        ("ln(2/delta)/eps + 1/1000", "Not right"),
        ("log2(2/delta)/eps", "Not right"),
        ("0) or True or (0", "There is a mistake"),
        ("answer", "There is a mistake"),
        ("1 > 0", "There is a mistake"),
        ("ln(2/delta)/eps + 0/(eps - 1/3)", "Not marked"),
        ("ln(2/delta)/eps if eps*eps != 1/2 else 0", "Not marked"),
    ],
)
def test_an_exercise_is_right_only_by_a_proof_and_wrong_only_by_a_witness(answer, mark):
    question = {
        "given": {"eps": "real", "delta": "real"},
        "assume": ["0 < eps < 1 and 0 < delta < 1"],
        "show": "answer == (ln(2/delta)/eps)",
    }
    assert ask("exercises", question=json.dumps(question), answer=answer)["status"].startswith(mark)


@pytest.mark.parametrize(
    ("answer", "mark"), [("25%", "Right"), ("1/4", "Right"), (".25", "Right"), ("0.2501", "Not r")]
)
def test_a_number_may_be_typed_in_any_form(answer, mark):
    question = {"given": {}, "assume": [], "show": "answer == (0.25)"}
    assert ask("exercises", question=json.dumps(question), answer=answer)["status"].startswith(mark)


def test_the_calculator_gives_the_published_figures_and_names_what_each_rests_on():
    verdicts = json.dumps({claim.id: "tested" for claim in Library().built_in()})
    fields = {"claim": "finite", "size(H)": "3**10", "eps": "0.1", "delta": "5%", "verdicts": verdicts, "spec": ""}
    reply = ask("calculator", **fields, across="size(H)")
    assert "asks for 140 examples, by finite, which is ○\xa0tested" in reply["text"]
    assert all(row in reply["text"] for row in ("2372929", "10535050", "10001009494"))  # |H|, m, enough and needed
    assert "premise" in ask("calculator", **fields | {"eps": "2"}, across="eps")["text"]


def test_sliding_the_plotted_value_solves_only_for_that_value(monkeypatch):
    verdicts = json.dumps({claim.id: "proved" for claim in Library().built_in()})
    fields = {"claim": "finite", "size(H)": "77", "delta": "5%", "across": "eps", "verdicts": verdicts, "spec": ""}
    ask("calculator", **fields, eps="0.11")
    solved, solve = set(), calculator.solve

    def watched(claim, values, *others, **options):
        solved.add(values["eps"])
        return solve(claim, values, *others, **options)

    monkeypatch.setattr(calculator, "solve", watched)
    assert f"asks for {ceil(log(77 / 0.05) / 0.13)} examples" in ask("calculator", **fields, eps="0.13")["text"]
    assert solved == {Fraction(13, 100)}


def test_the_calculator_does_not_offer_a_lower_bound_as_enough():
    names = ("no-free-lunch-corollary", "pac-preliminary", "uniform-convergence")
    assert [calculator.is_theorem(Library().find(name)) for name in names] == [False, True, True]


@pytest.mark.parametrize("seed", range(5))
def test_the_playground_agrees_with_listing_every_sample(seed):
    rng, target = Random(seed), Box((2, 2), (8, 8))
    weights = {(rng.randint(1, 9), rng.randint(1, 9)): rng.randint(1, 5) for _ in range(6)}
    setup = rectangles.Setup(target, tuple(weights.items()), 3, Fraction(1, 5))
    mass = {x: Fraction(weight, setup.total) for x, weight in weights.items()}

    def error(sample):
        seen = [x for x in sample if target(x)]
        covered = [
            x for x in mass if all(any(s[i] <= x[i] for s in seen) and any(s[i] >= x[i] for s in seen) for i in (0, 1))
        ]
        return sum(mass[x] for x in mass if target(x) and x not in covered)

    chance = sum(prod(map(mass.get, sample)) for sample in product(mass, repeat=3) if error(sample) > setup.eps)
    assert rectangles.exact(setup) == pytest.approx(chance)
    trials = [rectangles.trial(setup, number) for number in range(1000)]
    assert all(found == error(seen) for seen, _, found in trials[:50])
    assert sum(found > setup.eps for *_, found in trials) / 1000 == pytest.approx(chance, abs=0.06)
    assert all(sum(mass[x] for x in mass if strip(x)) >= setup.eps / 4 for strip in rectangles.strips(setup).values())


@pytest.mark.parametrize(
    ("learner", "examples", "said"),
    [
        ("elimination", "101 1\n\n1,0,0 +\n011 0", r"It deletes \(x_3\)."),
        ("elimination", "10 1\n01 1\n11 0", "no conjunction fits"),
        ("elimination", "10 1\n011 1", "line 2: it has 3 bits; give it 2 bits"),
        ("greedy", "10 1\n00 0", "then 1"),
        ("greedy", "00 0\n01 1\n10 1\n11 0", "no such list fits"),
        ("greedy", "1 maybe", "line 1: this is not an example; write the bits"),
    ],
)
def test_the_steppers_say_what_the_learner_does(learner, examples, said):
    assert said in ask("steppers", learner=learner, examples=examples, k="1")["text"]


def test_no_tool_needs_what_a_browser_lacks():
    lacking = "_multiprocessing _posixshmem loky psutil deno nbformat IPython sphinx matplotlib tomlkit"
    code = f"""
import sys
import hypothesis, z3
sys.platform = "emscripten"
sys.modules.update(dict.fromkeys({lacking.split()}))
from pacproofs.render.live import calculator, checker, exercises, preview, rectangles, steppers
print([*checker.run({{"spec": {CLAIM!r}}})][-1].status)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "a is proved.\n"


def test_the_wheel_that_the_site_offers_holds_the_whole_program(tmp_path):
    ZipFile(BytesIO(wheel(whole=True))).extractall(tmp_path / "unpacked")
    assert [*tmp_path.glob("unpacked/pacproofs/grading/homework/*/solution")]
    code = "import pacproofs as p; print(p.__file__, p.bound('rectangles', eps=0.1, delta=0.05).m)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "unpacked", text=True)
    assert printed.split() == [str(tmp_path / "unpacked/pacproofs/__init__.py"), "176"]
