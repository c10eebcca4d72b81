"""The starter, as it is written from the questions. A file that a person wrote or edited is left as it is."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from pacproofs.grading.intake.answers import text_of
from pacproofs.grading.intake.work import FORM, Work
from pacproofs.grading.kinds.code import CodeQuestion, docstring
from pacproofs.grading.kinds.proofs.guide import guide
from pacproofs.grading.kinds.question import Question
from pacproofs.grading.kinds.written import comment

ANSWERS, CODE = "answers.toml", "solution.py"
STAMP = re.compile(r"# Written from the assignment \((\w{8})\)\.\n")
FORMULAS = (
    'Formulas are written as in Python, in quotes: `"4/eps * ln(4/delta)"`. Write `ln`, `log2` or `log10`, '
    "never `log`. There are also `exp`, `sqrt`, `binomial`, `factorial`, `ceil`, `floor`, `min` and `max`."
)
PREVIEW = "To check that your answers can be read, run `pacproofs assignment preview .` in their folder."
LEARNERS = (
    "A learner takes a list of points, each a tuple, and a list of their labels, each 0 or 1. It returns a function "
    "from a point to a label. A sample has at least one example, in any order, and with repeats unless the task "
    "rules them out. It may have no positives."
)


def how_to_write(questions: Sequence[Question[Any]]) -> list[str]:
    """How to type the answers that are neither code nor proofs, if there are any."""
    has_formulas = any(not question.runs_code and question.table.kind != "proof" for question in questions)
    return [FORMULAS] if has_formulas else []


def how_to_prove(questions: Sequence[Question[Any]]) -> list[str]:
    """The guide to writing a proof, if any question asks for one."""
    stated = [claim for question in questions if question.table.kind == "proof" for claim in question.stated()]
    return guide(stated) if stated else []


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


def _stamped(parts: Sequence[str], between: str) -> bytes:
    """Put a digest of the text on its first line, which tells later whether a person has edited it."""
    text = between.join(parts) + "\n"
    return f"# Written from the assignment ({_digest(text)}).\n{text}".encode()


def is_generated(name: str, content: bytes) -> bool:
    """Whether the file is as it was written from the questions, but for its encoding and its line endings."""
    if name not in (ANSWERS, CODE):
        return name == FORM
    text = text_of(content)
    stamp = STAMP.match(text)
    return stamp is not None and stamp[1] == _digest(text[stamp.end() :])


def starter_files(title: str, questions: Sequence[Question[Any]], by_hand: Mapping[str, bytes]) -> dict[str, bytes]:
    """Write answers.toml and solution.py, each unless a hand-written file takes its place."""
    handwritten = Work(by_hand)
    files = {}
    written = [question for question in questions if not question.runs_code]
    if written and ANSWERS not in by_hand and not handwritten.named(".toml"):
        paragraphs = [f"{title}: the written questions.", *how_to_write(written), PREVIEW, *how_to_prove(written)]
        head = comment("\n\n".join(paragraphs))
        files[ANSWERS] = _stamped([head, *(question.stub() for question in written)], "\n\n")
    code = [question for question in questions if isinstance(question, CodeQuestion)]
    if code and CODE not in by_hand and not _defines_any(handwritten, code):
        paragraphs = [f"{title}: the programming questions."]
        if any(question.table.kind == "learner" for question in code):
            paragraphs.append(LEARNERS)
        if any(">>>" in question.table.text for question in code):
            paragraphs.append(f"To try the examples below, run: python -m doctest {CODE}")
        files[CODE] = _stamped([docstring("\n\n".join(paragraphs)), *_stubs(code)], "\n\n\n")
    return files


def _defines_any(work: Work, questions: Sequence[CodeQuestion[Any]]) -> bool:
    return any(question.table.function in program.functions for program in work.programs for question in questions)


def _stubs(questions: Sequence[CodeQuestion[Any]]) -> list[str]:
    """Write one stub for each function, with the tasks of all the questions about it."""
    by_function: dict[str, list[CodeQuestion[Any]]] = {}
    for question in questions:
        by_function.setdefault(question.table.function, []).append(question)
    return [first.stub(*others) for first, *others in by_function.values()]
