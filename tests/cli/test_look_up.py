"""The commands `show` and `find`."""

import json
import subprocess
import sys
import tomllib

import pytest

from pacproofs.core.kernel.rules import RULES
from pacproofs.models import MODELS
from pacproofs.support.files import PRELUDE, SPEC

FILES = [tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(SPEC.glob("*.toml")) if path != PRELUDE]
CLAIMS = [claim for file in FILES for claim in file.get("claim", [])]
DEFINITIONS = [definition for file in FILES for definition in file.get("definition", [])]
OWN = {
    "id": "papayas",
    "title": "Ripe \N{LATIN SMALL LETTER E WITH ACUTE}clairs",
    "given": {"k": "int", "f": "maps(range(k))"},
    "let": {"twice(a)": "2*a"},
    "assume": ["k >= 7"],
    "show": "twice(k) >= nonsense",
}


def found(run, *words):
    return [entry["name"] for entry in json.loads(run("find", "--json", *words).stdout)["entries"]]


def test_every_claim_and_definition_is_shown_with_all_its_formulas(run):
    for table in (*CLAIMS, *DEFINITIONS):
        shown = " ".join(run("show", table["id"]).stdout.split())
        formulas = [table.get("show", ""), *table.get("assume", []), *table.get("let", {}).values()]
        for text in (*formulas, *table.get("given", {}), table.get("proof", "")):
            assert " ".join(text.split()) in shown, table["id"]


def test_every_model_is_shown_with_its_names_and_its_definitions(run):
    for name, model in MODELS.items():
        shown = run("show", name).stdout.partition(f"model {name}\n")[2]
        definitions = [table["id"] for table in DEFINITIONS if name in table["models"]]
        assert shown and all(word in shown for word in (*model.concepts.vocabulary, *definitions, "empirical_error"))
    assert "tightest-fit" not in run("show", "conjunctions").stdout


def test_a_name_shows_all_that_it_stands_for(run):
    entries = json.loads(run("show", "--json", "finite", "Union bound").stdout)["entries"]
    kinds = [(entry["kind"], entry["name"]) for entry in entries]
    assert kinds[:2] == [("claim", "finite"), ("model", "finite")] and ("rule", "union-bound") in kinds
    assert all(f"rule {name}\n" in run("show", name).stdout for name in RULES)


def test_a_users_claim_is_shown_and_found_though_it_could_not_be_checked(run, spec):
    path = spec(OWN)
    for output in (run("show", path).stdout, run("show", path, "papayas").stdout):
        assert "twice(a) := 2*a" in output and "[papayas] with $k := ...$, $f(x) := ...$" in output
    assert found(run, path, "eclair") == found(run, path.parent, "twice(k)>=") == ["papayas"]


def test_a_users_claim_hides_ours_and_stays_text(run, spec):
    path = spec({"id": "sauer", "title": "[bold]Mine \N{RIGHT-TO-LEFT MARK}", "show": "1 < 2"})
    assert "[bold]Mine" in run("show", path, "sauer").stdout
    assert "binomial" not in run("show", path, "sauer").stdout
    assert found(run, path, "sauer").count("sauer") == 1


def test_a_false_claim_says_so_and_comes_last(run):
    assert "it is false; see finite" in run("show", "finite-log10").stdout
    assert "cite as" not in run("show", "finite-log10").stdout
    names = found(run, "logarithms", "base")
    assert names.index("finite-log2") < names.index("finite-log10")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "hoefding"], "did you mean 'hoeffding'?"),
        (["show", "qqqqqq"], "pacproofs find WORDS"),
        (["show"], "nothing is named"),
        (["show", "missing.toml", "finite"], "missing.toml"),
        (["find", " "], "no words"),
        (["find", "x" * 501], "over 500 characters"),
    ],
)
def test_bad_input_has_its_cure(run, arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("Hoeffding", "hoeffding"),
        ("hoefding", "hoeffding"),
        ("Sauer\N{RIGHT SINGLE QUOTATION MARK}s lemma", "sauer"),
        ("no free lunch", "no-free-lunch"),
        ("VC dimension of rectangles", "rectangles-vc"),
        ("Pascal zebra", "pascal"),
    ],
)
def test_the_best_match_comes_first(run, words, first):
    assert found(run, *words.split())[0] == first


def test_a_piece_of_a_formula_is_found_however_it_is_spaced(run):
    stating = {claim["id"] for claim in CLAIMS if "binomial(" in claim.get("show", "")}
    assert stating and stating <= {*found(run, "binomial(")}
    assert "finite-log2" not in found(run, "binomial(")
    assert "finite-lemma" in found(run, "(1-\N{GREEK SMALL LETTER EPSILON})^m")
    assert found(run, "(1 - eps) ** m") == found(run, "(1-eps)**m")


def test_no_match_is_said_and_is_the_status_1(run):
    result = run("find", "qqqqqq")
    assert (result.exit_code, result.stdout.startswith("No claim matches")) == (1, True)
    assert "the rule union-bound" in run("find", "union", "bound").stdout


@pytest.mark.parametrize("arguments", [["show", "rectangles", "markov", "error"], ["find", "sum"]])
def test_no_solver_and_no_prover_is_loaded(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pacproofs", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pacproofs.render.entries" in imports
    assert not any(name in imports for name in ("z3", "cvc5", "tactics", "docutils", "hypothesis"))
