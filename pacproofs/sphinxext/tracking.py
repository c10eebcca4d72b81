"""What each page shows, and reading it again when its claims change."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from pacproofs.claims.certificates import beside, read_certificates
from pacproofs.claims.fingerprint import engine_key
from pacproofs.claims.library import spec_files, spec_paths
from pacproofs.errors import InputError
from pacproofs.models import glossary
from pacproofs.sphinxext.results import project, start_project
from pacproofs.support.files import SPEC


class Anchor(NamedTuple):
    is_brief: bool  # whether the card there leaves out the proof
    name: str


@dataclass
class Page:
    inputs: str  # a key for all that its claims were read from
    anchors: dict[str, Anchor] = field(default_factory=dict)  # by the key of what is shown there
    uses: dict[str, dict[str, str]] = field(default_factory=dict)  # by claim: each key that it names, and as what
    lists: set[str] = field(default_factory=set)  # the claims that it has in an overview or a map of its topics
    titles: dict[str, str] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)  # from sketches to pages: the address, and its place
    warned: bool = False


def pages(env: BuildEnvironment) -> dict[str, Page]:
    by_name: dict[str, Page] = vars(env).setdefault("pacproofs_pages", {})
    return by_name


def this_page(env: BuildEnvironment) -> Page:
    if env.docname not in pages(env):
        pages(env)[env.docname] = Page(_inputs(env))
    return pages(env)[env.docname]


def _inputs(env: BuildEnvironment) -> str:
    notes = project(env)
    own = spec_paths(notes.specs)
    texts = [path.read_bytes() for path in (glossary.FILE, *own)]
    certificates = [read_certificates(beside(path)).hash for path in (*own, *spec_files(SPEC))]
    return sha256(repr([engine_key(), notes.inputs, texts, certificates]).encode()).hexdigest()


def connect(app: Sphinx) -> None:
    app.connect("builder-inited", _start)
    app.connect("env-get-outdated", _outdated)
    app.connect("env-before-read-docs", _check_ahead)
    app.connect("doctree-read", _forget_if_cut_short)
    app.connect("env-purge-doc", lambda app, env, name: pages(env).pop(name, None))
    app.connect("env-merge-info", _merge)


def _merge(app: Sphinx, env: BuildEnvironment, names: list[str], other: BuildEnvironment) -> None:
    """Take in the pages that another process has read."""
    pages(env).update({name: page for name, page in pages(other).items() if name in names})


def _start(app: Sphinx) -> None:
    for name in ("pacproofs_specs", "pacproofs_models"):
        if isinstance(app.config[name], str):
            raise SystemExit(f"conf.py: {name} is a list of paths; put square brackets round it")
    start_project(app.env, Path(app.confdir))
    try:
        library = project(app.env).library
        library.claims(library.own)
    except InputError as error:
        raise SystemExit(f"Error: {error}") from None  # Sphinx would print a traceback for its own errors


def _outdated(app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]) -> list[str]:
    """A page that gave a warning is read again, or a second build with -W would pass."""
    inputs = _inputs(env)
    return [name for name, page in pages(env).items() if name not in removed and (page.warned or page.inputs != inputs)]


def _forget_if_cut_short(app: Sphinx, doctree: nodes.document) -> None:
    """A page must not keep a verdict that the clock weakened, so the next build reads it again."""
    page = pages(app.env).get(app.env.docname)
    if page and any(result.cut_short for result in project(app.env).results.values()):
        page.inputs = ""


def _check_ahead(app: Sphinx, env: BuildEnvironment, names: list[str]) -> None:
    """Check together, on all cores, what the pages seem to ask for. A directive checks whatever this misses."""
    text = "\n".join(Path(env.doc2path(name)).read_text(encoding="utf-8", errors="replace") for name in names)
    notes = project(env)
    claims = notes.listed if re.search("pac-(overview|map)", text) else []
    for name in re.findall(r"pac-claim(?:::|\}) +([\w.-]+)", text):
        with suppress(InputError):
            claims.append(notes.library.find(name))
    if "pac-definitions" in text:
        with suppress(InputError):
            claims += notes.definitions
    with suppress(InputError):
        notes.check(claims)
