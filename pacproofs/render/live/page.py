"""What the worker calls. All that goes in and comes out is JSON."""

import json
from collections.abc import Iterator
from importlib import import_module

from pacproofs.errors import PacproofsError
from pacproofs.render.cards.elements import box, line
from pacproofs.render.live.forms import Fields, Reply
from pacproofs.render.live.html import to_html
from pacproofs.render.live.site import SITE
from pacproofs.support.garbage import collect_less


def start(site: str) -> None:
    """Take in what the site's build knew."""
    collect_less()
    known = json.loads(site)
    SITE.addresses = known["addresses"]
    SITE.results = known["results"]


def answer(tool: str, fields: str) -> Iterator[str]:
    """Run the tool of this name on the fields of its form, and give each reply as it comes."""
    for reply in _replies(tool, json.loads(fields)):
        html = None if reply.shown is None else to_html(reply.shown, SITE.addresses)
        yield json.dumps({"html": html, "status": reply.status, "fields": reply.fields, "line": reply.line})


def _replies(tool: str, fields: Fields) -> Iterator[Reply]:
    try:
        yield from import_module(f"pacproofs.render.live.{tool}").run(fields)
    except PacproofsError as error:
        yield Reply([box("error", line(str(error)))], "There is a mistake to correct.")
