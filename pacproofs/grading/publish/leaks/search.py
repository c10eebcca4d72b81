"""Whatever may be an answer is marked as the grader would mark it. What earns anything must not go out."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from pacproofs.errors import InputError
from pacproofs.grading.assignment import FILE, Assignment
from pacproofs.grading.grader import Attempt, Grader
from pacproofs.grading.intake.work import FORM
from pacproofs.grading.kinds.code import CodeQuestion
from pacproofs.grading.kinds.question import Question
from pacproofs.grading.marks import Finding, Mark
from pacproofs.grading.publish.form import read_form
from pacproofs.grading.publish.leaks import functions
from pacproofs.grading.publish.leaks.answers import AnswerFinder
from pacproofs.grading.publish.leaks.copies import line_of, secrets, squeezed
from pacproofs.grading.publish.leaks.unpacking import Text, Unpacker, quoted
from pacproofs.grading.publish.starter import ANSWERS, CODE
from pacproofs.grading.sandbox.parent import Code, Sandbox
from pacproofs.grading.sandbox.runtime import STRICT, Native

QUESTIONS = re.compile(r"(?m)^[ \t#]*(\[\[ *question *\]\]|question *= *\[)")
KIND = re.compile(r"""\bkind *= *["']""")
# Any one certificate of a NAME.proofs.json has both, however it is laid out.
CERTIFICATE_KEY = re.compile(r'"key"\s*:\s*"[0-9a-f]{8}"')
PROOF_OR_WITNESS = re.compile(r'"calls"\s*:\s*\[|"witness"\s*:\s*\{')
MOST_QUOTED_LINES = 5  # for one question in one file
CANDIDATE = "candidate.py"


class Leak(NamedTuple):
    place: str
    question: str  # empty if it is not about one
    fault: str = ""  # empty if it answers the question
    quote: str = ""  # the line that was matched, with its number


class LeakSearch:
    """The search of files for what earns marks. `confined` makes a grader that runs code, once there is some to run."""

    def __init__(self, assignment: Assignment, confined: Callable[[], Grader]) -> None:
        self.assignment, self.confined = assignment, confined
        self.questions = {question.table.id: question for question in assignment.questions}
        self.code_questions = [question for question in assignment.questions if isinstance(question, CodeQuestion)]
        self.without_code = Grader(assignment, Sandbox(Native(STRICT)))
        self.answers = AnswerFinder(assignment)
        self.marked: dict[tuple[str, str], Attempt] = {}  # by the question and the candidate

    @cached_property
    def with_code(self) -> Grader:
        return self.confined()

    def in_starter(self) -> list[Finding]:
        findings = self.findings(self.assignment.starter.files, "starter")
        return findings or [Finding(True, "the starter gives nothing away")]

    def findings(self, files: Mapping[str, bytes], folder: str) -> list[Finding]:
        """Make one finding for each of these files that must not go out."""
        by_place: dict[str, list[Leak]] = {}
        for leak in dict.fromkeys(self.leaks(files)):
            by_place.setdefault(leak.place, []).append(leak)
        return [self.finding(folder, place, leaks) for place, leaks in by_place.items()]

    def leaks(self, files: Mapping[str, bytes]) -> Iterator[Leak]:
        texts: list[Text] = []
        for name, content in files.items():
            try:
                texts += Unpacker(self.is_public).texts(name, content)
            except InputError as error:
                yield Leak(name, "", f"It cannot be checked, since {error}.")
        answers: list[Leak] = []
        for text in texts:
            answers += self.in_compiled(text) if text.is_compiled else self.in_text(text, files)
        yield from answers
        if texts:
            yield from self.copies(texts, answers)

    def is_public(self, place: str, content: bytes) -> bool:
        """Whether it was written from the questions. The file for `preview` has no room for a key, however old."""
        if content in self.assignment.made.values():
            return True
        if not place.endswith(FORM):
            return False
        try:
            read_form(content)
        except InputError:
            return False
        return True

    def in_compiled(self, text: Text) -> Iterator[Leak]:
        for question in self.code_questions:
            if question.table.function in text.text:
                fault = f"It is compiled code with {question.table.function} in it, which {question.table.id} asks for"
                yield Leak(text.place, question.table.id, f"{fault}; take it out.")

    def in_text(self, text: Text, files: Mapping[str, bytes]) -> Iterator[Leak]:
        """Yield the leaks in one text: certificates, a copy of the questions with their keys, or answers and code."""
        if _has_a_certificate(text.text) or _has_a_certificate(text.source or ""):
            fault = "It has what `certify` stores: the steps of a proof, or a counterexample. Take it out."
            yield Leak(text.place, "", fault)
            return
        table = QUESTIONS.search(text.text)
        if table and KIND.search(text.text):
            fault = (
                f"It has the questions as {FILE} has them, with their keys: {', '.join(self.questions)}. Take it out."
            )
            yield Leak(text.place, "", fault, text.quote(len(text.text[: table.end()].splitlines())))
            return
        quotes: Counter[str] = Counter()
        for name, answer, line in self.answers.in_text(text.place, text.text):
            for leak in self.written(text.place, self.questions[name], answer):
                quotes[name] += 1
                if quotes[name] <= MOST_QUOTED_LINES:
                    yield leak._replace(quote=text.quote(line, str(answer)))
        for name, answer, line in self.answers.in_data(text.data, text.source or ""):
            for leak in self.written(text.place, self.questions[name], answer):
                yield leak._replace(quote=quoted(line, f'"{name}": {json.dumps(answer, default=str)}'))
        readings = list(functions.readings(text.text)) if self.code_questions else []
        for question in self.code_questions:
            for definition, beside in functions.candidates(readings, question):
                for leak in self.code(text.place, question, definition, beside, files):
                    yield leak._replace(quote=text.quote(definition.line))

    def written(self, place: str, question: Question[Any], answer: Any) -> Iterator[Leak]:
        """Mark a candidate as a written answer, and yield a leak if it earns anything."""
        name = question.table.id
        if question.needs_a_person:
            yield Leak(place, name)
            return
        key = (name, repr(answer))
        if key not in self.marked:
            grader = self.without_code
            self.marked[key] = grader.attempt(partial(question.mark_example, answer, grader.sandbox))
        yield from _leak_if_it_earns(place, name, *self.marked[key])

    def code(
        self,
        place: str,
        question: CodeQuestion[Any],
        definition: functions.Definition,
        beside: list[functions.Definition],
        files: Mapping[str, bytes],
    ) -> Iterator[Leak]:
        """Run a definition as the answer to the question, and yield a leak if it earns marks."""
        name, function = question.table.id, question.table.function
        source = functions.program(definition, beside, function)
        key = (name, source)
        if key not in self.marked:
            folder = PurePosixPath(place).parent
            path = str(folder / CANDIDATE) if place in files else CANDIDATE
            code = Code(path, [source], {**files, path: source.encode(errors="replace")}, stand_ins=True)
            self.marked[key] = self.with_code.attempt(partial(_mark_code, question, code, self.with_code.sandbox))
        mark, fault = self.marked[key]
        # A helper of another name, such as a baseline, may have some of the properties that are asked for.
        if definition.name == function or mark.share == 1 or fault:
            yield from _leak_if_it_earns(place, name, mark, fault)

    def copies(self, texts: list[Text], known: list[Leak]) -> Iterator[Leak]:
        """Find the solution's own lines: enough of them in one file, or else spread over several."""
        wholes = [squeezed(text.text) for text in texts]
        for secret in secrets(self.assignment):
            matches = []
            for text, whole in zip(texts, wholes, strict=True):
                if lines := {line for line in secret.lines if line in whole}:
                    matches.append((text, lines))
            copies = [(text, lines) for text, lines in matches if len(lines) >= secret.needed]
            for text, lines in copies:
                yield Leak(text.place, secret.question, quote=text.quote(line_of(text.text, lines)))
            if copies or any(leak.question == secret.question for leak in known):
                continue
            in_any_file = {line for _, lines in matches for line in lines}
            if len(in_any_file) >= secret.needed:
                first, *others = dict.fromkeys(text.place for text, _ in matches)
                together = f"With {', '.join(others[:10])}, it" if others else "It"
                fault = f"{together} has every line of the solution to {secret.question}; take those lines out."
                text, lines = matches[0]
                yield Leak(first, secret.question, fault, text.quote(line_of(text.text, lines)))

    def finding(self, folder: str, place: str, leaks: list[Leak]) -> Finding:
        lines = list(dict.fromkeys(leak.fault for leak in leaks if leak.fault))
        answered = list(dict.fromkeys(leak.question for leak in leaks if not leak.fault))
        if answered:
            cure = "Move it out, and a blank one is written" if place in (ANSWERS, CODE) else "Take the file out"
            lines.append(
                f"It holds what earns marks on {', '.join(answered)}. {cure}; or delete those answers from it."
            )
        lines += [f"{leak.question or FILE}, {leak.quote}" for leak in leaks if leak.quote]
        if any(not self.questions[name].runs_code for name in answered):
            lines.append("If a line is no answer, reword it, or move its words into the question's `text`.")
        return Finding(False, f"{folder}/{place} gives nothing away", "\n".join(lines))


def _has_a_certificate(text: str) -> bool:
    return bool(CERTIFICATE_KEY.search(text) and PROOF_OR_WITNESS.search(text))


def _mark_code(question: CodeQuestion[Any], code: Code, sandbox: Sandbox) -> Mark:
    reply = sandbox.call(code, question.table.function, question.calls)
    if reply.missing or any(answer.error for answer in reply.answers):
        return Mark(0, "")
    return question.mark(reply.answers, lambda calls: sandbox.call(code, question.table.function, calls).answers)


def _leak_if_it_earns(place: str, question: str, mark: Mark, fault: bool) -> Iterator[Leak]:
    if fault:
        yield Leak(place, question, f"It may answer {question}, and could not be checked. {mark.feedback}")
    elif mark.share > 0:
        yield Leak(place, question)
