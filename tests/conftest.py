import json
import os
import signal
import textwrap

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import pacproofs
from pacproofs.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """Tests share verdicts with each other, and not with whoever runs them."""
    base = tmp_path_factory.getbasetemp()
    os.environ.setdefault(
        "PACPROOFS_CACHE", str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
    )


@pytest.fixture(scope="session", autouse=True)
def ctrl_c():
    """A shell turns it off for a job in the background, and for every process that such a job starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PACPROOFS_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
    return folder


@pytest.fixture(autouse=True)
def patched_code_has_its_own_cache(request):
    if "monkeypatch" in request.fixturenames:
        request.getfixturevalue("own_cache")


def toml_value(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{toml_value(key)} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


@pytest.fixture
def write(tmp_path):
    """Write a file in a temporary folder, and return its path."""

    def write(text, name="own.toml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def spec(write):
    """Write a spec file with one claim for each table of keys."""

    def spec(*claims, name="own.toml"):
        tables = [{"id": "own", **claim} for claim in claims]
        return write(
            "".join("[[claim]]\n" + "".join(f"{k} = {toml_value(v)}\n" for k, v in t.items()) for t in tables),
            name,
        )

    return spec


@pytest.fixture
def check(spec):
    """The result of a user's claim."""
    return lambda models=(), **keys: pacproofs.verify(spec(keys), models=models, jobs=1).claims[0]


@pytest.fixture
def impatient(monkeypatch):
    """The prover gives up early. A search that must fail would otherwise take many seconds."""
    monkeypatch.setattr("pacproofs.engine.tactics.prover.MOST_WORK", 1_500_000)


@pytest.fixture
def pac():
    """The keys of a claim that the learner is probably approximately correct under these premises."""
    return lambda model, *premises: {
        "model": model,
        "given": {"eps": "real", "delta": "real"},
        "assume": ["0 < eps < 1", "0 < delta < 1", *premises],
        "show": "Pr(error(h) > eps) <= delta",
    }


@pytest.fixture
def run():
    """Run the command. Any exception but an exit fails the test, as a traceback would."""
    return lambda *args: CliRunner(env={"COLUMNS": "140"}).invoke(main, list(map(str, args)), catch_exceptions=False)
