"""What the worker calls. All that goes in and comes out is JSON."""

import json
from collections.abc import Iterator
from importlib import import_module

from pacproofs.errors import PacproofsError
from pacproofs.render.cards.elements import box, line
from pacproofs.render.live.forms import Fields, Reply
from pacproofs.render.live.html import to_html
from pacproofs.support.garbage import collect_less

_addresses: dict[str, str] = {}  # of what the site's pages show, by key


def start(addresses: str) -> None:
    """Take in where the site shows each thing."""
    collect_less()
    _addresses.update(json.loads(addresses))


def answer(tool: str, fields: str) -> Iterator[str]:
    """Run the tool of this name on the fields of its form, and give each reply as it comes."""
    for reply in _replies(tool, json.loads(fields)):
        html = None if reply.shown is None else to_html(reply.shown, _addresses)
        yield json.dumps({"html": html, "status": reply.status, "fields": reply.fields, "line": reply.line})


def _replies(tool: str, fields: Fields) -> Iterator[Reply]:
    try:
        yield from import_module(f"pacproofs.render.live.{tool}").run(fields)
    except PacproofsError as error:
        yield Reply([box("error", line(str(error)))], "There is a mistake to correct.")
