"""Starting an assignment, and checking that it marks as it should."""

import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from pacproofs.claims.claim import Claim
from pacproofs.claims.ledger import pinned
from pacproofs.claims.runner import check_claims
from pacproofs.errors import InputError
from pacproofs.grading.assignment import FILE, Assignment, read_assignment
from pacproofs.grading.grader import Attempt, Grader
from pacproofs.grading.intake.answers import text_of
from pacproofs.grading.intake.work import FORM, Work
from pacproofs.grading.kinds.question import Question
from pacproofs.grading.kinds.stated import contradicted
from pacproofs.grading.marks import Cause, Finding
from pacproofs.grading.publish import markup
from pacproofs.grading.publish.handout import typeset
from pacproofs.grading.publish.leaks.search import LeakSearch
from pacproofs.grading.publish.starter import ANSWERS, CODE, STAMP, is_generated
from pacproofs.grading.writing import write_file
from pacproofs.report import ClaimResult, Verdict
from pacproofs.support.files import parse_toml

HOMEWORK = Path(__file__).parents[1] / "homework"
# The keys that change neither what is asked nor what answers it.
COSMETIC = {
    *("id", "points", "text", "wrong", "visibility", "function", "says", "weight", "sample", "milestone", "lemmas"),
    *("if_slip", "if_loose", "tolerance", "title", "plain", "sketch", "source", "step", "proof", "expect"),
}
CURES_FOR_SOLUTION = {
    Cause.NO_ANSWER: "Answer it in solution/, as a student would.",
    Cause.UNLISTED_PACKAGE: "List all that students may import under `packages` in assignment.toml.",
}
CANVAS_TOTALS = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
CANVAS_COLUMNS = {
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section", "Integration ID"),
    "Root Account",
}


def new_assignment(folder: Path, example: str = "pac") -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        cause = "it exists and is not an empty folder"
        raise InputError(cause, "choose another name", code="bad-output-folder").at(file=str(folder))
    for source in (HOMEWORK / example).rglob("*"):
        if source.suffix in (".py", ".toml"):
            write_file(folder / source.relative_to(HOMEWORK / example), source.read_bytes())
    write_starter(read_assignment(folder))


def write_starter(assignment: Assignment) -> list[str]:
    """Bring starter/ up to date with the questions, and return the files that changed."""
    changed = []
    for name in (ANSWERS, CODE, FORM):
        path = assignment.folder / "starter" / name
        old = path.read_bytes() if path.is_file() else None
        new = assignment.made.get(name)
        is_handwritten = old is not None and not is_generated(name, old)
        if old == new or is_handwritten:
            continue
        if new:
            write_file(path, new)
        else:
            path.unlink()
        changed.append(f"starter/{name}")
    return changed


def check_handouts(assignment: Assignment) -> Iterator[Finding]:
    """Check that what students are given asks the questions, and can be typeset."""
    starter = assignment.starter
    for written in starter.written:
        if starter.is_stray(written):
            detail = written.problem or f"No question has the id '{written.heading}'; remove the heading, or add one."
            yield Finding(False, f"starter/{written.file} asks only what is graded", detail)
    if faults := list(_typesetting_faults([assignment.table.text])):
        yield Finding(False, "the assignment's text can be typeset", faults[0])
    for question in assignment.questions:
        faults = list(_faults_in_task(question, assignment))
        yield Finding(not faults, f"{question.table.id}: the starter asks for it", "\n".join(faults))
    paragraphs = [paragraph for question in assignment.questions for paragraph in question.task()]
    for text in (assignment.table.text, *paragraphs):
        for image in markup.images(text):
            yield Finding(True, f"{image[:80]} is shown as it is typed, and not as a picture", is_note=True)


def check_title(assignment: Assignment) -> Iterator[Finding]:
    """Check that Canvas would take the title for the heading of an assignment's column."""
    title, subject = assignment.title, "Canvas imports marks under its title"
    cure = "Change `title` in assignment.toml, and the assignment's name on Canvas."
    if total := CANVAS_TOTALS.search(title):
        yield Finding(False, subject, f"Canvas drops any column with '{total[0]}' in its heading. {cure}")
    elif title in CANVAS_COLUMNS:
        yield Finding(False, subject, f"Canvas has a column of its own called '{title}'. {cure}")


def _typesetting_faults(paragraphs: list[str]) -> Iterator[str]:
    try:
        typeset(paragraphs)
    except InputError as error:
        yield f"text: {error}."
    yield from (f"text: {fault}." for fault in markup.dropped("\n\n".join(paragraphs)))


def _faults_in_task(question: Question[Any], assignment: Assignment) -> Iterator[str]:
    text = question.table.text
    name = CODE if question.runs_code else ANSWERS
    yield from _typesetting_faults(question.task())
    yield from contradicted(text, question.table.points, question.values)
    if name in assignment.made:
        if not text.strip():
            yield "It has no `text`, so nothing tells students its task; add one."
        return
    yield from question.faults_in_starter(assignment.starter)
    edited = text_of(assignment.starter.files.get(name, b""))
    states_the_task = all(_letters(paragraph) in _letters(edited) for paragraph in question.task())
    if STAMP.search(edited) and not states_the_task:
        yield f"starter/{name} was edited, and does not state its task as it now is; delete it, and it is written anew."


def _letters(text: str) -> str:
    return re.sub(r"```.*|\W", "", text)


def check_assignment(grader: Grader) -> Iterator[Finding]:
    """Check the packages, the claims that marking trusts, the starter, and the marking of each question."""
    assignment = grader.assignment
    solution = assignment.work(assignment.solution())
    for package in assignment.table.packages or ():
        yield Finding(package not in grader.lacking, f"{package} is provided", grader.lacking.get(package, ""))
    yield from _check_trusted(assignment)
    yield from check_handouts(assignment)
    yield from LeakSearch(assignment, lambda: grader).in_starter()
    for question in assignment.questions:
        yield from _check_marking(grader, question, solution)
    yield from _note_public_solutions(assignment)


def _check_trusted(assignment: Assignment) -> Iterator[Finding]:
    """Check that the claims which marking takes as true pass, and name those that are not proved."""
    trusted = {question.table.id: question.trusted() for question in assignment.questions}
    every_claim = dict.fromkeys(claim for claims in trusted.values() for claim in claims)
    checked: dict[Claim, ClaimResult] = {}
    check_claims(assignment.library, [claim for claim in every_claim if not pinned(claim)], results=checked)
    definitions = [claim for claim in checked if claim.is_definition]
    results = {claim: pinned(claim) or checked[claim] for claim in (*every_claim, *definitions)}
    for result in results.values():
        yield Finding(result.verdict.passes, f"'{result.id}' is {result.verdict}", result.reason)
    for name, claims in trusted.items():
        # Our own definitions are what the built-in models mean.
        relied_on = [results[claim] for claim in claims if not (claim.is_definition and claim.is_built_in)]
        unproved = [f"'{result.id}' ({result.verdict})" for result in relied_on if result.verdict != Verdict.PROVED]
        if unproved:
            yield Finding(True, f"{name}: its marks rest on what is not proved: {', '.join(unproved)}", is_note=True)


def _check_marking(grader: Grader, question: Question[Any], solution: Work) -> Iterator[Finding]:
    """Check that right answers get full marks, and that the starter and wrong or trivial answers lose some."""
    name = question.table.id

    def attempt_example(answer: Any) -> Attempt:
        return grader.attempt(partial(question.mark_example, answer, grader.sandbox))

    def attempt_work(work: Work) -> Attempt:
        return grader.attempt(partial(question.mark_work, work, grader.sandbox))

    best = grader.attempt(question.best_mark).mark
    if best.share < 1:
        yield Finding(False, f"{name}: some answer can get full marks", best.feedback)
    key = question.own_answer()
    if key is not None:
        mark = attempt_example(key).mark
        shown = ", ".join(key) if isinstance(key, list) else key
        yield Finding(mark.share == 1, f"{name}: the key, {shown}, gets full marks", mark.feedback)
    if not question.needs_a_person and (key is None or solution.answers_to(name)):
        mark = attempt_work(solution).mark
        if mark.cause:
            mark = mark.saying(CURES_FOR_SOLUTION[mark.cause])
        yield Finding(mark.share == 1, f"{name}: the solution gets full marks", mark.feedback)
    mark, fault = attempt_work(grader.assignment.starter)
    yield Finding(mark.share == 0 and not fault, f"{name}: the starter gets none", mark.feedback)
    for number, answer in enumerate(question.table.wrong, 1):
        mark = attempt_example(answer).mark
        is_surely_wrong = not mark.review or bool(mark.mistake)
        yield Finding(mark.share < 1 and is_surely_wrong, f"{name}: wrong answer {number} loses marks", mark.feedback)
    for answer in question.trivial_answers():
        mark, fault = attempt_example(answer)
        loses_marks = mark.share <= question.most_for_trivial and not fault
        detail = [str(answer), mark.feedback, "" if fault else question.cure_for_trivial]
        yield Finding(loses_marks, f"{name}: a trivial answer loses marks", "\n".join(filter(None, detail)))


def _note_public_solutions(assignment: Assignment) -> Iterator[Finding]:
    """Note the questions whose solution comes with pacproofs: those of its examples, and proofs of built-in claims."""
    file = assignment.table.model_dump(by_alias=True, exclude_defaults=True)
    for question, data in zip(assignment.questions, assignment.table.question, strict=True):
        name = question.table.id
        if _essence(data, file) in _example_questions():
            subject = f"{name} is unchanged from a public example, so any student can get its solution"
            yield Finding(True, subject, is_note=True)
        elif question.table.kind == "proof":
            claim = question.stated()[0]
            if claim.is_built_in and claim.table.has_proof:
                subject = f"{name} asks for a built-in claim, whose proof any student can read"
                yield Finding(True, subject, is_note=True)


@cache
def _example_questions() -> list[object]:
    examples = [parse_toml(path.read_text(encoding="utf-8")) for path in sorted(HOMEWORK.glob(f"*/{FILE}"))]
    return [_essence(question, example) for example in examples for question in example["question"]]


def _essence(value: Any, file: dict[str, Any]) -> object:
    """Reduce a question to what it asks, with the file's own claim or class in place of its name."""
    if isinstance(value, str):
        return "".join(value.split())
    if isinstance(value, list):
        return [_essence(part, file) for part in value]
    if not isinstance(value, dict):
        return value
    # A bare key, such as infinity, says nothing of what is asked, so there the text counts.
    is_bare_key = value.keys() - COSMETIC <= {"kind", "answer", "given", "assume"}
    ignored = COSMETIC - {"text"} if is_bare_key else COSMETIC
    return {key: _essence(_looked_up(key, part, file), file) for key, part in value.items() if key not in ignored}


def _looked_up(key: str, value: Any, file: dict[str, Any]) -> Any:
    """Return the file's own table if the key names one, and otherwise the value as it is."""
    section = {"claim": "claim", "model": "class"}.get(key)
    if section and isinstance(value, str):
        for table in file.get(section, ()):
            if table["id"] == value:
                return table
    return value
