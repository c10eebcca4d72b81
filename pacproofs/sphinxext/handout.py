"""The directive that publishes an assignment. It shows nothing of one that would give marks away."""

import glob
from pathlib import Path, PurePosixPath

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from pacproofs.claims.library import spec_paths
from pacproofs.errors import InputError
from pacproofs.grading.assignment import FILE, Assignment, AssignmentFile, read_assignment
from pacproofs.grading.grader import make_grader
from pacproofs.grading.kinds.question import points_text
from pacproofs.grading.publish import markup
from pacproofs.grading.publish.export import STARTER
from pacproofs.grading.publish.leaks.search import LeakSearch
from pacproofs.grading.publish.starter import how_to_prove
from pacproofs.grading.writing import zipped
from pacproofs.render.cards.elements import box, line
from pacproofs.render.cards.markdown import markdown
from pacproofs.render.live import preview
from pacproofs.sphinxext.base import Directive
from pacproofs.support.files import read_toml

LINKS = rf"{markup.WEB}|[^:#]+\.(md|rst)(#|$)"  # and to the project's own pages
PRIVATE = (FILE, "solution", "grades", "[Oo]verride*", ".overrides*", "export/gradescope.zip", "export/prairielearn")
CERTIFICATES = ("*.proofs.json", "**/*.proofs.json")  # which have the steps of a solution


class HandoutDirective(Directive):
    """The questions of the assignment in the folder named, its starter, and `preview`."""

    required_arguments = 1
    final_argument_whitespace = True

    def build(self) -> list[nodes.Node]:
        assignment = read_assignment(Path(self.env.relfn2path(self.arguments[0])[1]))
        folder = assignment.folder
        for path in (*assignment.sources, *folder.glob("starter/**/*"), *folder.glob("solution/**/*")):
            self.env.note_dependency(path)
        self.refuse_leaks(assignment)
        starter, parser = assignment.starter.files, markup.parser(LINKS)
        shown = [
            *markdown(assignment.table.text, parser),
            line("Start from ", self.download(STARTER, zipped(starter)), "."),
            *markdown("\n\n".join(how_to_prove(assignment.questions)), parser),
        ]
        for question in assignment.questions:
            title = line(f"Question {question.table.id} ({points_text(question.table.points)})", kind="title")
            skeleton = nodes.literal_block(question.skeleton(), question.skeleton(), language="none")
            shown.append(box("claim", title, *markdown("\n\n".join(question.task()), parser), skeleton))
        if self.config.pacproofs_live:
            shown.append(preview.preview_form(starter))
        return shown

    def refuse_leaks(self, assignment: Assignment) -> None:
        findings = LeakSearch(assignment, lambda: make_grader(assignment)).in_starter()
        if failed := [f"FAILED {finding.subject}: {finding.detail}" for finding in findings if not finding.ok]:
            cause = "\n".join([f"{assignment.folder} is not shown, since it fails its check.", *failed])
            raise InputError(cause, "", code="leak")


def connect(app: Sphinx) -> None:
    app.connect("config-inited", _exclude_keys)
    app.connect("build-finished", _delete_old_starters)


def _exclude_keys(app: Sphinx, config: Config) -> None:
    """Sphinx would make pages of the notes in solution/, and copy an assignment that is among the static files."""
    roots = [app.srcdir, *(app.confdir / path for path in (*config.html_static_path, *config.html_extra_path))]
    patterns: list[str] = []
    for root in map(Path, roots):
        for file in root.rglob(FILE):
            folder = PurePosixPath(glob.escape(file.parent.relative_to(root).as_posix()))
            patterns += [str(folder / pattern) for pattern in (*PRIVATE, *CERTIFICATES, *_spec_files(file))]
    at_the_top = [f"./{pattern}" for pattern in patterns]  # as Sphinx spells them when it copies a folder
    config.exclude_patterns = [*config.exclude_patterns, *patterns, *at_the_top]


def _spec_files(assignment: Path) -> list[str]:
    """Patterns for the spec files that an assignment names, which may have the proof that a question asks for."""
    folder = assignment.parent
    try:
        paths = spec_paths(folder / name for name in read_toml(assignment, AssignmentFile).specs)
    except InputError:
        return []  # pac-handout reports it
    return [glob.escape(path.relative_to(folder).as_posix()) for path in paths if path.is_relative_to(folder)]


def _delete_old_starters(app: Sphinx, error: Exception | None) -> None:
    """Sphinx never deletes a download, so one that no page offers any more could still be fetched."""
    offered = {(app.srcdir / source).resolve(): name for source, (_, name) in app.env.dlfiles.items()}
    downloads = app.outdir / "_downloads"
    kept = {*offered, *((downloads / name).resolve() for name in offered.values())}
    for folder in (downloads, app.doctreedir / "downloads"):
        for path in folder.rglob(STARTER):
            if path.resolve() not in kept:
                path.unlink()
