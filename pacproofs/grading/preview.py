"""What the grader's own readers find in a submission. It needs no key, so students can run it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pacproofs.errors import InputError, suggest
from pacproofs.grading.intake.answers import Written, is_blank, loosely
from pacproofs.grading.intake.programs import is_stub
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds import WRITTEN
from pacproofs.grading.kinds.question import Asked
from pacproofs.grading.marks import Finding


def preview(work: Work, questions: Sequence[Asked], search: bool = False) -> Iterator[Finding]:
    """With no questions, each answer's kind is guessed. With `search`, answers are also tested against their claims."""
    work = replace(work, ids=[asked.form.id for asked in questions])
    if not work.programs and not work.written:
        yield Finding(False, "there is no work in a .py, .ipynb or .toml file")
    yield from (Finding(True, f"{name} is not read as code or answers") for name in work.unread)
    yield from (Finding(True, f"the text of {name} is not read, only its code") for name in work.prose)
    yield from _programs(work)
    for asked in questions:
        findings = list(reading(work, asked))
        if asked.form.kind not in WRITTEN:  # a stub has been named already
            yield from (finding for finding in findings if not finding.ok and "is empty" not in finding.detail)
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
        elif any(one.problem or not is_blank(one.value) for one in (first, *others)):
            detail = f"No question has this id; {suggest(first.heading, work.ids)}"
            yield Finding(False, f"{first.file} has the heading [{first.heading[:80]}]", detail)


def reading(work: Work, asked: Asked) -> Iterator[Finding]:
    """How one question's answer is read. It cannot depend on whether that is right."""
    name = asked.form.id
    if asked.form.kind in WRITTEN:
        found = [one for one in work.written if work.question_of(one) == name]
        yield from _answers(found, asked) if found else [Finding(False, f"no file has the heading [{name}]")]
        return
    function = asked.form.function if asked.is_whole else name
    nodes = [program.bindings[function] for program in work.programs if function in program.bindings]
    if any(not is_stub(node) for node in nodes) or any(p.problems or "*" in p.bindings for p in work.programs):
        yield Finding(True, f"{name} is answered by the function {function}")
    else:
        yield Finding(
            False, f"{name} is not answered", f"The function {function} is {'empty' if nodes else 'missing'}."
        )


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


def _answers(every: list[Written], asked: Asked | None) -> Iterator[Finding]:
    filled = [one for one in every if one.problem or not is_blank(one.value)]
    yield from dict.fromkeys(_answer(one, asked) for one in filled or every[:1])
    if len({repr(one.value) for one in filled}) > 1:
        yield Finding(False, f"{every[0].heading} is answered more than once", "Keep one answer.")


def _answer(written: Written, asked: Asked | None) -> Finding:
    subject = f"{written.file} answers {written.heading}" if written.heading else f"{written.file} cannot all be read"
    try:
        if not written.problem and is_blank(written.value):
            raise InputError("It is blank.")
        if asked:
            kind = WRITTEN[asked.form.kind]
        else:
            kind = next(kind for kind in WRITTEN.values() if written.problem or kind.resembles(written.value))
        return Finding(
            True, f"{subject} with {kind.preview(kind.content(written), asked if asked and asked.is_whole else None)}"
        )
    except InputError as error:
        return Finding(False, subject, str(error))


def _against_the_claim(work: Work, asked: Asked, search: bool) -> Iterator[Finding]:
    kind, name = WRITTEN[asked.form.kind], asked.form.id
    if kind.is_tested_by_default or search:
        try:
            mark = kind.against_claim(work.answers_to(name)[0].value, asked)
        except InputError as error:
            yield Finding(False, f"{name} is checked against its claim", str(error))
            return
        if mark:
            yield Finding(mark.share == 1, f"{name} is checked against its claim", mark.feedback)
