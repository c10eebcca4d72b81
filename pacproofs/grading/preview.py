"""What the grader would find in a submission. It needs no assignment, so students can run it."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress

from pacproofs.errors import InputError
from pacproofs.formula.parser import parse
from pacproofs.grading.authoring import Finding
from pacproofs.grading.kinds.written import is_blank
from pacproofs.grading.work import Work


def preview(work: Work) -> Iterator[Finding]:
    if not work.files:
        yield Finding(False, "there is no .py, .ipynb or .toml file")
    for name in work.named(".py", ".ipynb"):
        try:
            code = work.code(name)
        except InputError as error:
            yield Finding(False, name, str(error))
            continue
        defined = [
            node.name for _, text in code.sources for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)
        ]
        yield Finding(not code.notes, f"{name} defines {', '.join(defined) or 'no function'}", "\n".join(code.notes))
    for name in work.named(".toml"):
        text = work.files[name].decode("utf-8-sig", errors="replace")
        for question in dict.fromkeys(re.findall(r"(?m)^\s*\[+\s*([\w-]+)[\].]", text) or ["answers"]):
            yield _answer(work, name, question)


def _answer(work: Work, name: str, question: str) -> Finding:
    subject = f"{name} answers {question}"
    try:
        answer = work.answer(name, question)
        if is_blank(answer):
            return Finding(False, subject, "It is blank.")
        with suppress(AttributeError, TypeError):  # the grader will name a table of the wrong shape
            for written in [answer.get("answer"), *(step.get("show") for step in answer.get("step", []))]:
                if isinstance(written, str):
                    parse(re.sub(r"^\s*m *=(?!=)", "", written))
    except InputError as error:
        return Finding(False, subject, str(error))
    return Finding(True, subject)
