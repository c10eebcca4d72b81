"""The pages that are made from the catalogue of claims and the table of rules, so that they list nothing by hand."""

import re
from itertools import chain
from pathlib import Path

from docutils import nodes

from pacproofs.core.kernel.rules import RULES
from pacproofs.render.cards.elements import badge, box, folded, joined, line, unsearched
from pacproofs.report import Verdict
from pacproofs.sphinxext.base import Directive, Role
from pacproofs.sphinxext.results import project
from pacproofs.sphinxext.tracking import Anchor, this_page

CHAPTER = re.compile(r"^(?:course|lemmas)/[\w-]+$", re.MULTILINE)
MAP = re.compile(r"\{pac-map\} (.+)")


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


def _heading(name):
    return name.replace("-", " ").capitalize()


def topics(env):
    """Each chapter or page of lemmas, with the spec files that it maps; then each other file."""
    left = list(dict.fromkeys(claim.topic for claim in project(env).listed))
    sections = {}
    for name in ["index", *CHAPTER.findall(Path(env.srcdir, "index.md").read_text(encoding="utf-8"))]:
        path = Path(env.srcdir, f"{name}.md")
        env.note_dependency(path)
        text = path.read_text(encoding="utf-8")
        if mapped := [topic for topic in " ".join(MAP.findall(text)).split() if topic in left]:
            sections[text.partition("\n")[0].lstrip("# ")] = mapped
            left = [topic for topic in left if topic not in mapped]
    return sections | {_heading(topic): [topic] for topic in left}


def catalogue(env):
    return [(title, f"{{pac-overview}} {' '.join(names)}") for title, names in topics(env).items()]


def rules(env):
    return [(_heading(name), f"{{pac-rule}} {name}") for name in sorted(RULES)]


def fill_in(app, name, source):
    """{{catalogue}} and {{rules}} become sections, which a search can find by their headings."""
    for mark, sections in (("{{catalogue}}", catalogue), ("{{rules}}", rules)):
        if mark in source[0]:
            text = "\n".join(f"## {title}\n\n```{directive}\n```\n" for title, directive in sections(app.env))
            source[0] = source[0].replace(mark, text)
    if "{{topics}}" in source[0]:  # the spec files, in the order of the course
        source[0] = source[0].replace("{{topics}}", " ".join(chain(*topics(app.env).values())))


class Explained(Role):
    """A verdict's badge, in the place that explains it. Every other badge links here."""

    def build(self):
        node = nodes.inline("", "", badge(Verdict(self.text)), ids=[self.text])
        this_page(self.env).anchors[f"verdict {self.text}"] = Anchor(False, self.text)
        return [node]


class ByVerdict(Directive):
    """The way back, from each verdict to its claims."""

    def build(self):
        cards, folds = [self.card(claim) for claim in project(self.env).listed], []
        for verdict in Verdict:
            if names := [card.name() for card in cards if card.result.verdict == verdict]:
                folds.append(folded(f"{verdict}: {len(names)} of {len(cards)}", line(*joined(names, " · "))))
        return [unsearched(box("claim", *folds))]


def setup(app):
    app.setup_extension("pacproofs.sphinxext")
    app.connect("builder-inited", write_claim_pages, priority=600)
    app.connect("source-read", fill_in)
    app.add_role("verdict", Explained())
    app.add_directive("by-verdict", ByVerdict)
    return {"parallel_read_safe": True}
