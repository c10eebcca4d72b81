"""What a live site serves besides its own pages: the checker, and the page try.html."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.display import progress_message

from pacproofs.errors import InputError
from pacproofs.grading.writing import write_file
from pacproofs.render.live.checker import editor, examples
from pacproofs.render.live.html import to_html
from pacproofs.render.live.runtime import FOLDER, fetched, runtime_files
from pacproofs.sphinxext.links import place_of
from pacproofs.sphinxext.tracking import pages
from pacproofs.support.markup import tag

TRY = "try"


def connect(app: Sphinx) -> None:
    app.connect("builder-inited", _start)
    app.connect("html-collect-pages", _try_page)
    app.connect("build-finished", _copy)


def _is_live(app: Sphinx) -> bool:
    return bool(app.config.pacproofs_live) and app.builder.name in ("html", "dirhtml", "singlehtml")


def _start(app: Sphinx) -> None:
    if _is_live(app):
        try:
            with progress_message("fetching the checker"):
                fetched()  # now, so that a failed download is not found out after a long build
        except InputError as error:
            raise SystemExit(f"Error: pacproofs_live: {error}, or build with -D pacproofs_live=0") from None
        app.set_html_assets_policy("always")  # any page may come to show a formula
        page: dict[str, Any] = {"data-try": app.builder.get_target_uri(TRY)}
        app.add_js_file("pacproofs/start.js", loading_method="defer", **page)


def _try_page(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    if _is_live(app) and TRY not in app.env.found_docs:
        body = tag("section", tag("h1", "Try the checker"), to_html([editor(examples()[0], is_page=True)], {}))
        yield TRY, {"title": "Try the checker", "body": body}, "page.html"


def _copy(app: Sphinx, failure: Exception | None) -> None:
    if failure or not _is_live(app):
        return
    assert isinstance(app.builder, StandaloneHTMLBuilder)
    keys = {key for page in pages(app.env).values() for key in page.anchors}
    addresses = {}
    for key in sorted(keys):
        if place := place_of(app.env, key):
            page, anchor = place
            address = app.builder.get_target_uri(page)
            addresses[key] = f"{address}#{anchor}" if anchor else address
    shutil.rmtree(Path(app.outdir, FOLDER), ignore_errors=True)
    for name, content in runtime_files(addresses).items():
        write_file(Path(app.outdir, name), content)
