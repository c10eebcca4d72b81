"""A handout with its preview, as a folder to put on a web server."""

from collections.abc import Mapping

from pacproofs.grading.assignment import Assignment
from pacproofs.grading.publish.handout import handout
from pacproofs.grading.writing import zipped
from pacproofs.render.live.html import to_html
from pacproofs.render.live.preview import preview_form
from pacproofs.render.live.runtime import STATIC, runtime_files
from pacproofs.support.markup import join, tag


def live_handout(assignment: Assignment) -> Mapping[str, bytes]:
    tool = join(
        tag("link", rel="stylesheet", href="_static/pacproofs.css"),
        tag("script", src="_static/pacproofs/start.js", defer=True),
        tag(
            "section",
            tag("h2", "Preview your answers"),
            tag("p", tag("a", "Download the starter", href="starter.zip"), "."),
            to_html([preview_form(assignment.starter.files)], {}),
            class_="pac-screen",
        ),
    )
    scripts = (path for path in STATIC.rglob("*") if path.is_file())
    return {
        "index.html": handout(assignment, tool),
        "starter.zip": zipped(assignment.starter.files),
        **{f"_static/{path.relative_to(STATIC).as_posix()}": path.read_bytes() for path in scripts},
        **runtime_files({}),
    }
