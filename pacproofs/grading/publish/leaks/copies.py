"""The lines of the solution. They are looked for as they stand, which finds a copy that cannot be run or read."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from pacproofs.grading.assignment import Assignment
from pacproofs.grading.intake.answers import parts
from pacproofs.grading.intake.programs import Program, is_stub, names_mentioned
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds.code import CodeQuestion
from pacproofs.grading.kinds.question import Question
from pacproofs.grading.publish.leaks.prose import is_placeholder

LEAST_SECRET_LENGTH = 20  # a shorter one could be there by chance
LEAST_SENTENCE_LENGTH = 30
DISPLAY = re.compile(r"(?s)\$\$(.+?)\$\$|\\\[(.+?)\\\]|\\begin\{(?:align|equation|gather)\*?\}(.+?)\\end")
LAYOUT = str.maketrans(dict.fromkeys(" \t\r\n\xa0#\"'\\"))


@dataclass(frozen=True)
class Secret:
    """A passage of the solution, as its squeezed lines."""

    question: str
    lines: frozenset[str]
    needed: int  # how many of them give it away


def squeezed(text: str) -> str:
    """Reduce a text to a form that is the same however it is laid out, quoted or commented out."""
    return text.translate(LAYOUT)


def line_of(text: str, lines: set[str]) -> int:
    """Find the number of the line on which the first of these lines of a secret starts."""
    whole = squeezed(text)
    before = min(whole.index(line) for line in lines)
    lengths = accumulate(len(squeezed(line)) for line in text.splitlines(keepends=True))
    return next((number for number, length in enumerate(lengths, 1) if length > before), 1)


def secrets(assignment: Assignment) -> Iterator[Secret]:
    """Yield each passage of the solution that the questions do not state, and that is long enough to recognise."""
    solution = Work(assignment.solution().files, ids=assignment.starter.ids)  # with no starter taken away from it
    tasks = (paragraph for question in assignment.questions for paragraph in question.task())
    public = squeezed("".join([assignment.table.text, *tasks]))
    for question in assignment.questions:
        for passage in _passages(question, assignment.starter, solution):
            lines = frozenset(line for line in map(squeezed, passage) if line not in public)
            # A starter may give all of a function or a proof but a line, and leave that to be filled in.
            needed = (len(lines) + 1) // 2 if question.needs_a_person else len(lines)
            if sum(map(len, lines)) >= LEAST_SECRET_LENGTH:
                yield Secret(question.table.id, lines, needed)


def _passages(question: Question[Any], starter: Work, solution: Work) -> Iterator[list[str]]:
    """Yield the lines of each thing that answers the question: the solution's answer, and the question's own key."""
    if isinstance(question, CodeQuestion):
        yield _code(question.table.function, starter, solution)
        return
    for written in solution.answers_to(question.table.id):
        texts = list(_secret_texts(written.value))
        if question.needs_a_person:
            sentences = re.split(r"(?<=[.?!])\s", " ".join(texts))
            yield [
                sentence
                for sentence in sentences
                if len(sentence) >= LEAST_SENTENCE_LENGTH and not is_placeholder(sentence)
            ]
        elif question.table.kind == "proof":
            yield [formula for text in texts or [written.raw] for formula in _displays(text) or [text]]
        else:
            yield texts
    if question.table.kind == "proof":
        table = question.stated()[0].table
        yield [*(step.show for step in table.step), *_displays(table.proof or "")]
    elif question.table.kind == "bound":
        yield [question.table.ceiling]
    elif isinstance(key := question.own_answer(), str):
        yield [key]


def _displays(proof: str) -> list[str]:
    """Its words could be changed or left out, and it would earn as much."""
    return ["".join(groups).strip().rstrip(".,") for groups in DISPLAY.findall(proof)]


def _secret_texts(answer: Any) -> Iterator[str]:
    """Yield the strings of an answer that are worth looking for. A number alone is not."""
    if isinstance(answer, str):
        yield answer
    elif isinstance(answer, dict) and "show" in answer:  # a step, whose other keys are only names
        yield from _secret_texts(answer["show"])
    else:
        for part in parts(answer):
            yield from _secret_texts(part)


def _code(function: str, starter: Work, solution: Work) -> list[str]:
    """The bodies of the solution's function, and of those that it uses. The starter may give the function itself."""
    given = {name: node for program in starter.programs for name, node in program.functions.items()}
    solved = {name: program for program in solution.programs for name in program.functions}
    lines, waiting, seen = [], [function], set()
    while waiting:
        name = waiting.pop()
        node = solved[name].functions[name] if name in solved else given.get(name)
        if name in seen or node is None or is_stub(node):
            continue
        seen.add(name)
        waiting += names_mentioned(node)
        if name in solved:
            lines += _body(node, solved[name])
    return lines


def _body(function: ast.FunctionDef, program: Program) -> list[str]:
    [cell] = (cell for cell in program.cells if cell.tree and function in ast.walk(cell.tree))
    first = function.body[1] if ast.get_docstring(function) is not None else function.body[0]
    lines = cell.text.split("\n")[first.lineno - 1 : function.end_lineno]
    return [line.partition("#")[0] for line in lines]
