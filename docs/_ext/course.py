"""What only this site needs: a page for each claim, the figures, and the real output of commands."""

import os
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective

from pacproofs.report import Verdict
from pacproofs.sphinxext.elements import badge
from pacproofs.sphinxext.results import project
from pacproofs.sphinxext.tracking import this_page


def write_claim_pages(app):
    """A page is written only if it changed, so that Sphinx leaves the others alone."""
    folder = Path(app.srcdir, "claims")
    folder.mkdir(exist_ok=True)
    pages = {}
    for claim in project(app.env).listed:
        title = re.sub(r"([^\w\s])", r"\\\1", claim.table.title or claim.id)
        pages[folder / f"{claim.id}.md"] = (
            f"---\norphan: true\n---\n# {title}\n\n```{{pac-claim}} {claim.id}\n:no-title:\n```\n"
        )
    for stale in set(folder.glob("*.md")) - pages.keys():
        stale.unlink()
    for path, text in pages.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")


class Figure(SphinxDirective):
    """Draws the function named, once for each theme. The content is the caption."""

    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {"alt": directives.unchanged_required}

    def run(self):
        from pacproofs.figures.style import save

        this_page(self.env)
        module, _, name = self.arguments[0].rpartition(".")
        self.env.note_dependency(import_module(module).__file__)
        figure = nodes.figure(align="center")
        for theme in ("light", "dark"):
            path = Path(self.env.doctreedir, "figures", f"{name}-{theme}.svg")
            path.parent.mkdir(parents=True, exist_ok=True)
            save(getattr(import_module(module), name), path, dark=theme == "dark")
            uri = "/" + Path(os.path.relpath(path, self.env.srcdir)).as_posix()
            figure += nodes.image(uri=uri, alt=self.options["alt"], classes=[f"only-{theme}"])
        figure += nodes.caption("", "", *self.parse_content_to_nodes()[0].children)
        return [figure]


class Run(SphinxDirective):
    """Runs a pacproofs command in docs/examples, and shows what it prints."""

    required_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar = {"status": int}

    def run(self):
        this_page(self.env)
        examples, command = Path(self.env.srcdir, "examples"), self.arguments[0]
        for word in shlex.split(command):
            if (examples / word).is_file():
                self.env.note_dependency(examples / word)
        done = subprocess.run(
            [sys.executable, "-m", *shlex.split(command)],
            cwd=examples,
            env={**os.environ, "COLUMNS": "88", "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode != self.options.get("status", 0):
            raise self.error(f"{command} exited with {done.returncode}: {done.stderr}")
        text = f"$ {command}\n{done.stdout}{done.stderr}".rstrip()
        return [nodes.literal_block(text, text, language="console")]


def verdict_role(name, raw, text, *_, **__):
    """A verdict's badge, for the page that explains them."""
    return [badge(Verdict(text))], []


def setup(app):
    app.setup_extension("pacproofs.sphinxext")
    app.connect("builder-inited", write_claim_pages, priority=600)
    app.add_directive("drawn", Figure)
    app.add_directive("run", Run)
    app.add_role("verdict", verdict_role)
    return {"parallel_read_safe": True}
