"""What only this site needs: the figures, the real output of commands, and the package to download."""

import os
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective

from pacproofs.grading.publish.wheel import wheel, wheel_name
from pacproofs.render.cards.elements import line
from pacproofs.sphinxext.base import Directive
from pacproofs.sphinxext.tracking import this_page


class Figure(SphinxDirective):
    """Draws the function named, once for each theme. The content is the caption."""

    required_arguments = 1
    has_content = True
    option_spec: ClassVar = {"alt": directives.unchanged_required}

    def run(self):
        from pacproofs.render.figures.style import save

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


class Wheel(Directive):
    """Offers the package that built the site, with the commands that install it."""

    def build(self):
        commands = f"python3 -m venv .venv && . .venv/bin/activate\npip install {wheel_name()}"
        offer = line("Download ", self.download(wheel_name(), wheel(whole=True)), ", and in its folder run:")
        return [offer, nodes.literal_block(commands, commands, language="sh")]


def setup(app):
    app.setup_extension("pacproofs.sphinxext")
    app.add_directive("drawn", Figure)
    app.add_directive("run", Run)
    app.add_directive("wheel", Wheel)
    return {"parallel_read_safe": True}
