"""The examples in the manual and in the docstrings work."""

import doctest
import importlib
import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

import pacproofs.models
from pacproofs.claims.library import Library
from pacproofs.claims.schema import ClaimTable, ClassTable, StepTable
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.kernel.rules import RULES
from pacproofs.models import MODELS
from pacproofs.render.cards import glossary

DOCS = Path(__file__).parents[1] / "docs"
PAGES = sorted((DOCS / "manual").glob("*.md"))
RUN = re.compile(r"```\{run\} pacproofs (.*)\n(?::status: (\d))?")
COMMANDS = [found for page in PAGES for found in RUN.findall(page.read_text(encoding="utf-8"))]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DOCS / "examples", tmp_path / "examples"))


def test_the_learners_do_what_their_examples_say():
    modules = [
        importlib.import_module(found.name)
        for found in pkgutil.walk_packages(pacproofs.models.__path__, "pacproofs.models.")
    ]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) >= 4
    assert not any(result.failed for result in results)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text(encoding="utf-8")], ids=lambda page: page.name
)
@pytest.mark.slow
def test_the_python_examples_print_what_the_manual_says(page, examples):
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed


@pytest.mark.parametrize(("command", "status"), COMMANDS)
def test_the_commands_in_the_manual_run(run, command, status, examples):
    assert run(*shlex.split(command)).exit_code == int(status or 0)


def test_each_claim_has_a_card_in_the_course_or_among_the_lemmas():
    text = "\n".join(
        page.read_text(encoding="utf-8") for page in (*DOCS.glob("course/*.md"), *DOCS.glob("lemmas/*.md"))
    )
    shown = set(re.findall(r"\{pac-claim\} (\S+)", text))
    assert [claim.id for claim in Library().built_in() if claim.id not in shown and claim.topic != "errata"] == []


def test_the_cards_have_words_for_every_model_symbol_and_rule():
    symbols = {name for model in MODELS.values() for name in model.concepts.symbols}
    assert symbols - glossary.words("symbols").keys() == set()
    assert glossary.words("models").keys() == MODELS.keys()
    assert glossary.words("rules").keys() <= RULES.keys()  # a rule with no entry is explained by its docstring


@pytest.mark.parametrize(
    ("claim", "letters"), [("dnf-terms-and-edges", ""), ("colours-and-terms", "C"), ("dnf-by-cnf", "CHh")]
)
def test_a_card_explains_only_the_letters_that_it_uses(claim, letters):
    [said] = glossary.setting(Library().find(claim).statement)
    assert (
        "".join(x for x, words in zip("CHh", ("DNFs", "CNFs", "keeps"), strict=True) if words in said.astext())
        == letters
    )


def test_the_readme_shows_what_its_command_prints(run, monkeypatch):
    monkeypatch.chdir(DOCS.parent)
    command, shown = re.search(
        r"\$ pacproofs (.*?)\n(.*?)```", Path("README.md").read_text(encoding="utf-8"), re.S
    ).groups()
    assert " ".join(shown.split()) in " ".join(run(*command.split()).stdout.split())


def test_the_reference_names_every_model_function_and_key():
    formulas, spec = ((DOCS / "manual" / name).read_text(encoding="utf-8") for name in ("formulas.md", "spec.md"))
    formulas += (DOCS / "manual" / "models.md").read_text(encoding="utf-8")
    names = set(MODELS).union(*(Scope({}, {}, model.concepts.symbols).names() for model in MODELS.values()))
    assert [name for name in names if not re.search(f"`{name}[`(]", formulas)] == []
    keys = {field.alias or name for table in (ClaimTable, StepTable) for name, field in table.model_fields.items()}
    assert [key for key in keys - {"step"} if f"`{key}`" not in spec] == []
    classes = (DOCS / "manual" / "concept-class.md").read_text(encoding="utf-8")
    assert [key for key in ClassTable.model_fields if f"`{key}`" not in classes] == []


def test_the_proof_in_the_manual_is_proved(tmp_path):
    [text] = re.findall(r"```toml\n(.*?)```", (DOCS / "manual/proofs.md").read_text(encoding="utf-8"), re.S)
    (tmp_path / "proof.toml").write_text(text, encoding="utf-8")
    [result] = pacproofs.verify(tmp_path / "proof.toml", jobs=1).claims
    assert result.verdict == pacproofs.Verdict.PROVED
