"""Which page shows which claim: for links between them, and to rebuild a page when its claims change."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode

from pacproofs.claims.library import spec_paths
from pacproofs.errors import InputError
from pacproofs.sphinxext.results import project, start_project


@dataclass
class Page:
    inputs: str  # a key for all that its claims were read from
    anchors: dict[str, tuple[bool, str]] = field(default_factory=dict)  # by claim: whether brief, and the anchor
    warned: bool = False


def pages(env: BuildEnvironment) -> dict[str, Page]:
    found: dict[str, Page] = vars(env).setdefault("pacproofs_pages", {})
    return found


def this_page(env: BuildEnvironment) -> Page:
    if env.docname not in pages(env):
        pages(env)[env.docname] = Page(_inputs(env))
    return pages(env)[env.docname]


def _inputs(env: BuildEnvironment) -> str:
    found = project(env)
    return sha256(b"\0".join([found.inputs.encode(), *map(Path.read_bytes, spec_paths(found.specs))])).hexdigest()


def connect(app: Sphinx) -> None:
    app.connect("builder-inited", _start)
    app.connect("env-get-outdated", _outdated)
    app.connect("env-before-read-docs", _check_ahead)
    app.connect("env-purge-doc", lambda app, env, name: pages(env).pop(name, None))
    app.connect(
        "env-merge-info",
        lambda app, env, names, other: pages(env).update({n: p for n, p in pages(other).items() if n in names}),
    )
    app.connect("missing-reference", _link)


def _start(app: Sphinx) -> None:
    for name in ("pacproofs_specs", "pacproofs_models"):
        if isinstance(app.config[name], str):
            raise SystemExit(f"conf.py: {name} is a list of paths; put square brackets round it")
    start_project(app.env, Path(app.confdir))
    try:
        found = project(app.env)
        found.library.claims(found.library.own)
    except InputError as error:
        raise SystemExit(f"Error: {error}") from None  # Sphinx would print a traceback for its own errors


def _outdated(app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]) -> list[str]:
    """A page that gave a warning is read again, or a second build with -W would pass."""
    inputs = _inputs(env)
    return [name for name, page in pages(env).items() if name not in removed and (page.warned or page.inputs != inputs)]


def _check_ahead(app: Sphinx, env: BuildEnvironment, names: list[str]) -> None:
    """Check together, on all cores, what the pages seem to ask for. A directive checks whatever this misses."""
    text = "\n".join(Path(env.doc2path(name)).read_text(encoding="utf-8", errors="replace") for name in names)
    found = project(env)
    claims = found.listed if "pac-overview" in text else []
    for name in re.findall(r"pac-claim(?:::|\}) +([\w.-]+)", text):
        with suppress(InputError):
            claims.append(found.library.find(name))
    with suppress(InputError):
        found.check(claims)


def _link(app: Sphinx, env: BuildEnvironment, node: addnodes.pending_xref, text: nodes.Element) -> nodes.Element | None:
    """A link goes to a page with the whole claim. If the project shows it nowhere, the text stays plain."""
    if node["reftype"] != "pac-claim":
        return None
    shown = [
        (*page.anchors[node["reftarget"]], name)
        for name, page in pages(env).items()
        if node["reftarget"] in page.anchors
    ]
    if not shown:
        return text
    _, anchor, name = min(shown)
    return make_refnode(app.builder, node["refdoc"], name, anchor, text)
