"""The commands `show` and `find`."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pacproofs.claims.built_in import BUILT_IN
from pacproofs.claims.library import Library, is_path, spec_files
from pacproofs.cli.terminal import json_option, model_option, print_json, printable
from pacproofs.errors import InputError
from pacproofs.models import MODELS, Model

if TYPE_CHECKING:
    from pacproofs.render.entries import Entry, Found

MOST_MATCHES = 12
LONGEST_QUERY = 500  # characters
AS_WRITTEN = ("sketch", "proof")  # these start on a line of their own, and keep their line breaks


@click.command()
@click.argument("targets", nargs=-1, metavar="[PATH]... NAME...")
@model_option
@json_option
def show(targets: tuple[str, ...], models: list[Model], as_json: bool) -> None:
    """Print a claim, a model, a definition or a rule, and check nothing.

    \b
    pacproofs show hoeffding
    pacproofs show notes.toml my-lemma
    """
    from pacproofs.render import entries

    names = [word for word in targets if BUILT_IN.with_claim(word) or word in MODELS or not is_path(word)]
    if not targets and not models:
        raise InputError("nothing is named", "add a name, as in: pacproofs show hoeffding", code="no-claim")
    shown = entries.show(Library([word for word in targets if word not in names], models), names)
    if as_json:
        print_json(shown)
    else:
        click.echo("\n\n".join("\n".join(_lines(entry)) for entry in shown.entries))


@click.command()
@click.argument("arguments", nargs=-1, required=True, metavar="[PATH]... WORDS...")
@model_option
@json_option
@click.option("--all", "lists_all", is_flag=True, help=f"List every match, and not just the best {MOST_MATCHES}.")
def find(arguments: tuple[str, ...], models: list[Model], as_json: bool, lists_all: bool) -> None:
    """List the claims whose titles, words or formulas match.

    \b
    pacproofs find union bound
    pacproofs find notes.toml "binomial("
    """
    from pacproofs.render import entries

    paths = [word for word in arguments if word.lower().endswith(".toml") or (len(arguments) > 1 and _has_specs(word))]
    typed = " ".join(word for word in arguments if word not in paths).strip()
    if not typed or len(typed) > LONGEST_QUERY:
        cause = f"the words have over {LONGEST_QUERY} characters" if typed else "there are no words to look for"
        raise InputError(cause, "give a few, as in: pacproofs find union bound", code="bad-request")
    found = entries.find(Library(paths, models), typed)
    if as_json:
        print_json(found)
    else:
        click.echo("\n".join(_matches(found, len(found.entries) if lists_all else MOST_MATCHES)))
    raise SystemExit(0 if found.entries or found.others else 1)


def _has_specs(word: str) -> bool:
    return os.path.isdir(word) and bool(word) and bool(spec_files(Path(word)))


def _lines(entry: "Entry") -> Iterator[str]:
    yield _heading(f"{entry.kind} {entry.name}", entry.title)
    margin = max(map(len, entry.fields), default=0) + 2
    for heading, lines in entry.fields.items():
        if heading in AS_WRITTEN:
            yield f"  {heading}"
            yield from (printable(f"    {line}".rstrip()) for line in lines)
        else:
            for number, line in enumerate(lines):
                yield _wrapped(f"  {'' if number else heading:{margin}}", line)


def _matches(found: "Found", most: int) -> Iterator[str]:
    for typed, word in found.respelt.items():
        yield printable(f"No claim has '{typed}', so this is for '{word}'.")
    if found.is_partial:
        yield "No claim has all of these words. These have some of them."
    for entry in found.entries[:most]:
        yield _heading(entry.name, entry.title)
        fields = entry.fields
        premises = f"if {', '.join(fields['if'])}, then " if "if" in fields else ""
        yield _wrapped("  ", premises + "".join(fields.get("then") or fields.get("show") or ()))
        yield from (_wrapped("  ", f"warning: {warning}") for warning in fields.get("warning", ()))
    if not found.entries:
        yield "No claim matches. Try fewer words, or a piece of a formula in quotes."
    elif len(found.entries) > most:
        yield f"\nAnd {len(found.entries) - most} more, which --all lists."
    if found.others:
        yield _wrapped("", f"See also: {', '.join(f'the {entry.kind} {entry.name}' for entry in found.others)}.")
    if found.entries or found.others:
        yield "For the whole of one, run: pacproofs show NAME"


def _heading(name: str, title: str) -> str:
    return click.style(printable(name), bold=True) + printable(f": {title}" if title else "")


def _wrapped(opening: str, text: str) -> str:
    """Only a terminal has a width, so that a formula in a file or a pipe stays on one line."""
    if not sys.stdout.isatty():
        return printable(opening + text)
    lines = textwrap.wrap(
        text,
        max(shutil.get_terminal_size().columns, len(opening) + 20),
        initial_indent=opening,
        subsequent_indent=" " * (len(opening) + 4),
        break_on_hyphens=False,
    )
    return printable("\n".join(lines))
