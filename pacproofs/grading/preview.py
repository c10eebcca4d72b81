"""What the grader's own readers find in a submission. It needs no key, so students can run it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pacproofs.errors import InputError, suggest
from pacproofs.grading.intake.answers import Written, is_blank, loosely
from pacproofs.grading.intake.programs import is_stub
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds import WRITTEN
from pacproofs.grading.kinds.question import Asked
from pacproofs.grading.kinds.typed import only
from pacproofs.grading.marks import Finding

MOST_WORDS = 5  # in an answer that is a formula, and not prose


def preview(work: Work, questions: Sequence[Asked], search: bool = False) -> Iterator[Finding]:
    """With no questions, only an answer's form is read. With `search`, answers are also tested against claims."""
    work = replace(work, ids=[asked.form.id for asked in questions])
    if not work.programs and not work.written:
        yield Finding(False, "there is no work in a .py, .ipynb or .toml file")
    yield from (Finding(True, f"{name} is not read as code or answers") for name in work.unread)
    yield from (Finding(True, f"the text of {name} is not read, only its code") for name in work.prose)
    yield from _programs(work)
    for asked in questions:
        findings = list(reading(work, asked))
        if asked.form.kind not in WRITTEN:
            if not _definitions(work, asked):  # a stub has been named already
                yield from (finding for finding in findings if not finding.ok)
            continue
        yield from findings
        if asked.is_whole and all(finding.ok for finding in findings):
            yield from _against_the_claim(work, asked, search)
    by_heading: dict[str, list[Written]] = {}
    for written in filter(work.is_stray, work.written):
        by_heading.setdefault(loosely(written.heading), []).append(written)
    for first, *others in by_heading.values():
        if not questions or not first.heading:
            yield from _answers([first, *others], None)
        elif any(map(_is_filled, (first, *others))):
            detail = f"No question has this id; {suggest(first.heading, work.ids)}"
            yield Finding(False, f"{first.file} has the heading [{first.heading[:80]}]", detail)


def reading(work: Work, asked: Asked) -> Iterator[Finding]:
    """How one question's answer is read. It cannot depend on whether that is right."""
    name = asked.form.id
    if asked.form.kind in WRITTEN:
        versions = [written for written in work.written if work.question_of(written) == name]
        yield from _answers(versions, asked) if versions else [Finding(False, f"no file has the heading [{name}]")]
        return
    function, nodes = _function(asked), _definitions(work, asked)
    if any(not is_stub(node) for node in nodes) or any(p.problems or "*" in p.bindings for p in work.programs):
        yield Finding(True, f"{name} is answered by the function {function}")
    else:
        yield Finding(
            False, f"{name} is not answered", f"The function {function} is {'empty' if nodes else 'missing'}."
        )


def _function(asked: Asked) -> str:
    name: str = asked.form.function if asked.is_whole else asked.form.id
    return name


def _definitions(work: Work, asked: Asked) -> list[Any]:
    """The statements that bind the function which a question asks for."""
    function = _function(asked)
    return [program.bindings[function] for program in work.programs if function in program.bindings]


def _programs(work: Work) -> Iterator[Finding]:
    filled = {name for p in work.programs for name, node in p.functions.items() if not is_stub(node)}
    for program in work.programs:
        if program.problems:
            yield Finding(False, f"{program.name} cannot all be read as Python", "\n".join(program.problems[:3]))
        defined = [name for name, node in program.functions.items() if not is_stub(node)]
        if defined or not (program.problems or program.functions):
            yield Finding(True, f"{program.name} defines {', '.join(defined) or 'no function'}")
        for name in program.functions:
            if name not in filled:
                yield Finding(False, f"{program.name} leaves {name} empty", "Write its code.")


def _is_filled(written: Written) -> bool:
    return bool(written.problem) or not is_blank(written.value)


def _answers(every: list[Written], asked: Asked | None) -> Iterator[Finding]:
    filled = [*filter(_is_filled, every)]
    yield from dict.fromkeys(_answer(written, asked) for written in filled or every[:1])
    if len({repr(written.value) for written in filled}) > 1:
        yield Finding(False, f"{every[0].heading} is answered more than once", "Keep one answer.")


def _answer(written: Written, asked: Asked | None) -> Finding:
    subject = f"{written.file} answers {written.heading}" if written.heading else f"{written.file} cannot all be read"
    try:
        if not _is_filled(written):
            return Finding(False, subject, "It is blank.")
        name = asked.form.kind if asked else _kind_by_shape(written)
        question = asked if asked and asked.is_whole else None
        kind = WRITTEN["value" if name == "bound" and not question else name]
        return Finding(True, f"{subject} with {kind.preview(kind.content(written), question)}")
    except InputError as error:
        return Finding(False, subject, str(error))


def _kind_by_shape(written: Written) -> str:
    """The kind of question whose reader suits an answer, where there is no question to tell."""
    value = written.value
    text = written.raw or str(only(value))
    if text.count("$$") > 1 and not (text.count("$$") == 2 and text.startswith("$$") and text.endswith("$$")):
        return "proof"
    keys = {key.casefold() for key in value} if isinstance(value, dict) else set()
    if "points" in keys or value is None:  # round brackets are no TOML, and are read only as points
        return "shatter"
    if isinstance(value, list) or keys & {"step", "steps", "let", "show"}:
        return "proof"
    if keys & {"atom", "atoms"} or (len(keys) > 1 and "answer" not in keys):
        return "counterexample"
    text = str(only(value))
    words = "".join(character if character.isalnum() else " " for character in text).split()
    if words and all(len(word) == 1 and word.isalpha() for word in words) and not set(text) & set("+-*/^!"):
        return "choice"
    return "manual" if sum(word.isalpha() and len(word) > 1 for word in text.split()) > MOST_WORDS else "value"


def _against_the_claim(work: Work, asked: Asked, search: bool) -> Iterator[Finding]:
    kind, name = WRITTEN[asked.form.kind], asked.form.id
    if kind.is_tested_by_default or search:
        try:
            mark = kind.against_claim(kind.content(work.answers_to(name)[0]), asked)
        except InputError as error:
            yield Finding(False, f"{name} is checked against its claim", str(error))
            return
        if mark:
            yield Finding(mark.share == 1, f"{name} is checked against its claim", mark.feedback)
