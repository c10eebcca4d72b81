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
from pacproofs.grading.grader import Grader
from pacproofs.grading.intake.answers import text_of
from pacproofs.grading.intake.work import FORM, Work
from pacproofs.grading.kinds.question import Question
from pacproofs.grading.kinds.stated import contradicted
from pacproofs.grading.marks import Finding
from pacproofs.grading.publish import markup
from pacproofs.grading.publish.handout import typeset
from pacproofs.grading.publish.leaks.search import Search
from pacproofs.grading.publish.starter import ANSWERS, CODE, STAMP, is_ours
from pacproofs.grading.writing import write_file
from pacproofs.report import ClaimResult, Verdict
from pacproofs.support.files import parse_toml

HOMEWORK = Path(__file__).parents[1] / "homework"
# The keys that change neither what is asked nor what answers it.
COSMETIC = {
    *("id", "points", "text", "wrong", "visibility", "function", "says", "weight", "sample", "milestone", "lemmas"),
    *("if_slip", "if_loose", "tolerance", "title", "plain", "sketch", "source", "step", "expect"),
}
CANVAS_TOTALS = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)")
CANVAS_COLUMNS = {
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section", "Integration ID"),
    "Root Account",
}


def new_assignment(folder: Path, example: str = "pac") -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: it exists and is not an empty folder; choose another name")
    for source in (HOMEWORK / example).rglob("*"):
        if source.suffix in (".py", ".toml"):
            write_file(folder / source.relative_to(HOMEWORK / example), source.read_bytes())
    write_starter(read_assignment(folder))


def write_starter(assignment: Assignment) -> list[str]:
    """Bring starter/ up to date with the questions. Returns the files that changed."""
    changed = []
    for name in (ANSWERS, CODE, FORM):
        path, content = assignment.folder / "starter" / name, assignment.made.get(name)
        old = path.read_bytes() if path.is_file() else None
        if old != content and (old is None or is_ours(name, old)):
            write_file(path, content) if content else path.unlink()
            changed.append(f"starter/{name}")
    return changed


def check_handouts(assignment: Assignment) -> Iterator[Finding]:
    """That what students are given asks the questions."""
    starter = assignment.starter
    for written in starter.written:
        if starter.is_stray(written):
            detail = written.problem or f"No question has the id '{written.heading}'; remove the heading, or add one."
            yield Finding(False, f"starter/{written.file} asks only what is graded", detail)
    if faults := [*_not_typeset([assignment.table.text])]:
        yield Finding(False, "the assignment's text can be typeset", faults[0])
    for question in assignment.questions:
        faults = [*_faults_in_task(question, assignment)]
        yield Finding(not faults, f"{question.table.id}: the starter asks for it", "\n".join(faults))
    for text in (assignment.table.text, *(part for question in assignment.questions for part in question.task())):
        for image in markup.images(text):
            yield Finding(True, f"{image[:80]} is shown as it is typed, and not as a picture", is_note=True)


def check_title(assignment: Assignment) -> Iterator[Finding]:
    """That Canvas takes it for an assignment's column."""
    title, subject = assignment.title, "Canvas imports marks under its title"
    cure = "Change `title` in assignment.toml, and the assignment's name on Canvas."
    if total := CANVAS_TOTALS.search(title):
        yield Finding(False, subject, f"Canvas drops any column with '{total[0]}' in its heading. {cure}")
    elif title in CANVAS_COLUMNS:
        yield Finding(False, subject, f"Canvas has a column of its own called '{title}'. {cure}")


def _not_typeset(paragraphs: list[str]) -> Iterator[str]:
    try:
        typeset(paragraphs)
    except InputError as error:
        yield f"text: {error}."
    yield from (f"text: {fault}." for fault in markup.dropped("\n\n".join(paragraphs)))


def _faults_in_task(question: Question[Any], assignment: Assignment) -> Iterator[str]:
    text, name = question.table.text, CODE if question.runs_code else ANSWERS
    yield from _not_typeset(question.task())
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
    assignment = grader.assignment
    solution = assignment.work(assignment.solution())
    for package in assignment.table.packages or ():
        yield Finding(package not in grader.lacking, f"{package} is provided", grader.lacking.get(package, ""))
    yield from _check_trusted(assignment)
    yield from check_handouts(assignment)
    yield from Search(assignment, lambda: grader).in_starter()
    for question in assignment.questions:
        yield from _check_marking(grader, question, solution)
    yield from _public(assignment)


def _check_trusted(assignment: Assignment) -> Iterator[Finding]:
    """The claims that marking takes as true must pass, and those that are not proved are named."""
    trusted = {question.table.id: question.trusted() for question in assignment.questions}
    every = dict.fromkeys(claim for claims in trusted.values() for claim in claims)
    checked: dict[Claim, ClaimResult] = {}
    check_claims(assignment.library, [claim for claim in every if not pinned(claim)], results=checked)
    results = {claim: pinned(claim) or checked[claim] for claim in (*every, *(c for c in checked if c.is_definition))}
    for result in results.values():
        yield Finding(result.verdict.passes, f"'{result.id}' is {result.verdict}", result.reason)
    for name, claims in trusted.items():
        # Our own definitions are what the built-in models mean.
        weak = [results[claim] for claim in claims if not (claim.is_definition and claim.is_built_in)]
        if unproved := [f"'{one.id}' ({one.verdict})" for one in weak if one.verdict != Verdict.PROVED]:
            yield Finding(True, f"{name}: its marks rest on what is not proved: {', '.join(unproved)}", is_note=True)


def _check_marking(grader: Grader, question: Question[Any], solution: Work) -> Iterator[Finding]:
    name, sandbox = question.table.id, grader.sandbox
    if (best := grader.attempt(question.best_mark)[0]).share < 1:
        yield Finding(False, f"{name}: some answer can get full marks", best.feedback)
    if (key := question.own_answer()) is not None:
        mark, _ = grader.attempt(partial(question.mark_example, key, sandbox))
        shown = ", ".join(key) if isinstance(key, list) else key
        yield Finding(mark.share == 1, f"{name}: the key, {shown}, gets full marks", mark.feedback)
    if not question.needs_a_person and (key is None or solution.answers_to(name)):
        mark, _ = grader.attempt(partial(question.mark_work, solution, sandbox))
        cure = "\nAnswer it in solution/, as a student would." if mark.mistake == "no answer" else ""
        if "this assignment's packages" in mark.feedback:
            cure = "\nList all that students may import under `packages` in assignment.toml."
        yield Finding(mark.share == 1, f"{name}: the solution gets full marks", mark.feedback + cure)
    mark, fault = grader.attempt(partial(question.mark_work, grader.assignment.starter, sandbox))
    yield Finding(mark.share == 0 and not fault, f"{name}: the starter gets none", mark.feedback)
    for number, answer in enumerate(question.table.wrong, 1):
        mark, _ = grader.attempt(partial(question.mark_example, answer, sandbox))
        lost = mark.share < 1 and (not mark.review or bool(mark.mistake))
        yield Finding(lost, f"{name}: wrong answer {number} loses marks", mark.feedback)
    for answer in question.trivial_answers():
        mark, fault = grader.attempt(partial(question.mark_example, answer, sandbox))
        lost = mark.share <= question.most_for_trivial and not fault
        detail = [str(answer), mark.feedback, "" if fault else question.cure_for_trivial]
        yield Finding(lost, f"{name}: a trivial answer loses marks", "\n".join(filter(None, detail)))


def _public(assignment: Assignment) -> Iterator[Finding]:
    """Anyone who installs pacproofs has the examples' solutions, and the proofs of the built-in claims."""
    own = assignment.table.model_dump(by_alias=True, exclude_defaults=True)
    for question, data in zip(assignment.questions, assignment.table.question, strict=True):
        name = question.table.id
        if _essence(data, own) in _shipped():
            subject = f"{name} is unchanged from a public example, so any student can get its solution"
            yield Finding(True, subject, is_note=True)
        elif question.table.kind == "proof" and (claim := question.stated()[0]).is_built_in and claim.steps:
            yield Finding(True, f"{name} asks for a built-in claim, whose proof any student can read", is_note=True)


@cache
def _examples() -> list[dict[str, Any]]:
    return [parse_toml(path.read_text(encoding="utf-8")) for path in sorted(HOMEWORK.glob(f"*/{FILE}"))]


def _shipped() -> list[object]:
    return [_essence(question, example) for example in _examples() for question in example["question"]]


def _essence(value: Any, file: dict[str, Any]) -> object:
    """What a question asks, with the file's own claim or class in place of its name."""
    if isinstance(value, list):
        return [_essence(part, file) for part in value]
    if not isinstance(value, dict):
        return "".join(value.split()) if isinstance(value, str) else value
    # A bare key, such as infinity, says nothing of what is asked.
    ignored = COSMETIC - {"text"} if value.keys() - COSMETIC <= {"kind", "answer", "given", "assume"} else COSMETIC
    named = {
        key: {table["id"]: table for table in file.get(tables, ())}
        for key, tables in (("claim", "claim"), ("model", "class"))
    }
    return {
        key: _essence(named.get(key, {}).get(part, part) if isinstance(part, str) else part, file)
        for key, part in value.items()
        if key not in ignored
    }
