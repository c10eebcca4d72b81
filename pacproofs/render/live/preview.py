"""`pacproofs assignment preview`, in a handout. Of the assignment, the page gets only the starter."""

from collections.abc import Iterator, Mapping

from docutils import nodes

from pacproofs.grading.intake.answers import text_of
from pacproofs.grading.intake.work import FORM, Work
from pacproofs.grading.kinds import WRITTEN
from pacproofs.grading.marks import Finding
from pacproofs.grading.preview import preview
from pacproofs.grading.publish.form import read_form
from pacproofs.grading.publish.starter import ANSWERS, CODE
from pacproofs.render.cards.elements import box, line
from pacproofs.render.live.forms import Fields, Reply, button, form, hidden, row, text_box
from pacproofs.support.markup import tag

HOW = (
    "Paste your work here, to see how the grader will read it. A proof's steps are checked against its claim. "
    "No code is run, no answer is compared with a key, and nothing is saved or handed in."
)


def preview_form(starter: Mapping[str, bytes]) -> nodes.Element:
    kinds = {asked.form.kind for asked in read_form(starter[FORM])}
    answers = text_of(starter.get(ANSWERS, b""))
    search = tag("label", tag("input", type="checkbox", name="search"), "Also test bounds and counterexamples")
    controls, actions = [tag("p", HOW)], [button("Preview")]
    if kinds & WRITTEN.keys():
        controls.append(text_box(ANSWERS, "answers", answers))
        actions.append(search)
    if kinds - WRITTEN.keys():
        controls.append(text_box(f"{CODE}, if you want it read too", "code", ""))
    return form("preview", [*controls, row(*actions), hidden("questions", starter[FORM].decode())])


def run(fields: Fields) -> Iterator[Reply]:
    texts = {ANSWERS: fields.get("answers", ""), CODE: fields.get("code", "")}
    files = {name: text.encode(errors="replace") for name, text in texts.items() if text.strip()}
    questions = [
        asked for asked in read_form(fields["questions"].encode()) if CODE in files or asked.form.kind in WRITTEN
    ]
    findings: list[Finding] = []
    for finding in preview(Work(files), questions, "search" in fields):
        findings.append(finding)
        yield Reply([*map(_shown, findings)], "Reading…")
    failed = sum(not finding.ok for finding in findings)
    yield Reply([*map(_shown, findings)], f"{failed} failed." if failed else "All is well.")


def _shown(finding: Finding) -> nodes.Element:
    detail = [] if finding.ok else [line(finding.detail, kind="detail")]
    said = line(nodes.strong("", "OK: " if finding.ok else "Failed: "), finding.subject)
    return box("mark " + ("checked" if finding.ok else "refuted"), said, *detail)
