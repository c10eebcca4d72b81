"""What the questions that run code share: finding the function, and telling the student's faults from ours."""

import ast
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from keyword import iskeyword
from operator import attrgetter
from pathlib import PurePosixPath
from textwrap import indent
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

from pacproofs.grading.intake.programs import Program, is_stub, shape
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds.question import MOST_VERSIONS, Form, Question, QuestionTable, agreed, no_answer, wrapped
from pacproofs.grading.kinds.stated import misstated
from pacproofs.grading.marks import Cause, Mark, for_review, wrong
from pacproofs.grading.sandbox.parent import Calls, Code, Job, Sandbox
from pacproofs.grading.sandbox.reply import Answer, Reply

SEEDS = 3
Run = Callable[[Sequence[Mapping[str, Any]]], list[Answer]]


def _python_name(name: str) -> str:
    if not name.isidentifier() or iskeyword(name):
        raise ValueError("write the name of a Python function, without brackets")
    return name


class CodeForm(Form):
    function: Annotated[str, AfterValidator(_python_name)]


class CodeTable(CodeForm, QuestionTable):
    pass


def docstring(text: str) -> str:
    """Write a docstring. It is raw, so that LaTeX reads as it was typed, unless the text would then end it."""
    body = "\n".join(wrapped(text))
    if '"""' in body:
        return '"""' + body.replace("\\", "\\\\").replace('"', '\\"') + '\n"""'
    prefix = "r" if "\\" in body else ""
    return prefix + f'"""{body}\n"""'


T = TypeVar("T", bound=CodeTable)


class CodeQuestion(Question[T]):
    form = CodeForm
    runs_code = True
    most_for_trivial = 0.999
    calls: Calls  # what the function is given
    parameters: Sequence[str]

    @abstractmethod
    def mark(self, answers: list[Answer], run: Run) -> Mark:
        """There is an answer for each call, up to an error. `run` makes more calls, in a fresh process."""

    def skeleton(self) -> str:
        return f"def {self.table.function}({', '.join(self.parameters)}):"

    def stub(self, *others: Question[Any]) -> str:
        """Write the stub, with the tasks of any other questions about the same function."""
        task = docstring("\n\n".join(question.with_points() for question in (self, *others)))
        return f"{self.skeleton()}\n{indent(task, '    ')}\n    raise NotImplementedError"

    def trivial_answers(self) -> list[Any]:
        return [f"def {self.table.function}(*args):\n    return lambda x: {label}" for label in (0, 1)]

    def mark_example(self, answer: Any, sandbox: Sandbox) -> Mark:
        return self.mark_work(Work({"example.py": str(answer).encode()}), sandbox)

    def faults_in_starter(self, starter: Work) -> Iterator[str]:
        name = self.table.function
        stubs = [program.functions[name] for program in starter.programs if name in program.functions]
        if not stubs:
            yield f"No file of it defines {name}({', '.join(self.parameters)}); add a stub."
        for stub in stubs:
            most = len(stub.args.posonlyargs + stub.args.args)
            takes_more = len(self.parameters) < most - len(stub.args.defaults)
            takes_fewer = len(self.parameters) > most and not stub.args.vararg
            if takes_more or takes_fewer:
                yield f"Its {name} takes other arguments than the grader gives: {', '.join(self.parameters)}."
            yield from misstated(ast.get_docstring(stub) or "", self.table.points, {})

    def first_jobs(self, work: Work) -> list[Job]:
        return [(work.code(program), self.table.function, self.calls) for program in self.candidates(work)[:1]]

    def mark_work(self, work: Work, sandbox: Sandbox) -> Mark:
        programs = self.candidates(work)
        marks = {}
        for program in programs[:MOST_VERSIONS]:
            if mark := self.mark_program(program, work, sandbox):
                marks[program.name] = mark
        if not marks:
            return self.mark_through_starter(work, sandbox)
        doubts = [program.illegible for program in work.programs if program.illegible]
        doubts += [f"{name} was handed in twice" for name in work.resent if name not in marks]
        return agreed(marks, len(marks) + len(programs[MOST_VERSIONS:])).unless(next(iter(doubts), ""))

    def candidates(self, work: Work) -> list[Program]:
        """List the files with a version of their own. Failing those, the ones that might leave the function defined."""
        name = self.table.function
        given = [shape(program.functions[name]) for program in _starter_programs(work) if name in program.functions]
        own, others = [], []
        for program in work.programs:
            node = program.bindings.get(name)
            is_borrowed = node is None or (isinstance(node, ast.alias) and not node.asname) or shape(node) in given
            if program.seems_to_define(name, where_unread=True) or not (is_borrowed or is_stub(node)):
                own.append(program)
            elif not is_stub(node) and (name in program.text or "*" in program.bindings):
                others.append(program)
        return [p for p in own if not p.is_test] or [p for p in others if not p.is_test] or own

    def mark_through_starter(self, work: Work, sandbox: Sandbox) -> Mark:
        """The starter may give the function whole, and leave helpers in another file to be written."""
        name, missing = self.table.function, self.not_found(work)
        if not work.programs:
            return missing
        for given in _starter_programs(work):
            if name in given.functions and not is_stub(given.functions[name]):
                beside = PurePosixPath(work.programs[0].name).with_name(PurePosixPath(given.name).name)
                mark = self.mark_program(replace(given, name=str(beside)), work, sandbox)
                return mark if mark and (mark.share == 1 or not missing.review) else missing
        return missing

    def not_found(self, work: Work) -> Mark:
        name = self.table.function
        is_stubbed = any(is_stub(program.bindings.get(name)) for program in work.programs)
        given = {function for program in _starter_programs(work) for function in program.functions}
        for program in work.programs:
            has_stub = is_stub(program.bindings.get(name))
            if program.problems and not has_stub:
                return for_review(f"{program.name} cannot be read here").saying(*program.problems[:3])
            definitions = len(re.findall(rf"\bdef\s+{name}\b", program.text))
            if definitions > (1 if has_stub else 0):
                return for_review(f"{program.name} has a version of {name} that running it does not leave in place")
            for other, node in program.functions.items():
                if other not in (*given, name) and not is_stub(node) and self.may_be(node, work):
                    return for_review(f"there is no {name} with code in it, but {program.name} has {other}")
        return no_answer(work, f"in {name}, which is empty" if is_stubbed else f"as a function called {name}")

    def may_be(self, node: ast.FunctionDef, work: Work) -> bool:
        """Say whether a function has nearly the right name, or takes the right arguments and is no other's helper."""
        if get_close_matches(self.table.function.casefold(), [node.name.casefold()], cutoff=0.85):
            return True
        return len(node.args.args) == len(self.parameters) and work.users.get(node.name, set()) <= {node}

    def mark_program(self, program: Program, work: Work, sandbox: Sandbox) -> Mark | None:
        """Mark one file. None if it runs, and leaves no such function."""
        code = work.code(program)
        mark, reply = self.mark_run(code, sandbox)
        if reply.lacking and (mark is None or mark.share < 1 or mark.review):
            # It may import the library and never use it.
            with_stand_ins = replace(code, stand_ins=True)
            second_mark, second_reply = self.mark_run(with_stand_ins, sandbox)
            if second_mark and second_mark.share == 1:
                code, mark, reply = with_stand_ins, second_mark, second_reply
        if mark is None:
            return None
        if reply.chance and not mark.review:
            for seed in range(1, SEEDS):
                other = self.mark_run(replace(code, seed=seed), sandbox)[0] or for_review("")
                if other.review or other.share != mark.share:
                    worse = min(other, mark, key=attrgetter("share"))
                    return for_review("its marks depend on its random numbers", worse.share).saying(worse.feedback)
        if reply.skipped and program.seems_to_define(self.table.function, where_unread=True) and not mark.review:
            return for_review("a version of it is in a cell that cannot be read here").saying(*program.problems[:3])
        return mark

    def mark_run(self, code: Code, sandbox: Sandbox) -> tuple[Mark | None, Reply]:
        call = partial(sandbox.call, code, self.table.function)
        reply = call(self.calls)
        doubt = next(iter(reply.lacking), "a part of its file was skipped" if reply.skipped else "")
        if reply.held_up and not doubt:
            doubt = "it can read the real clock, and it was held up while it ran"
        if reply.missing:
            if not doubt:
                return None, reply
            return _with_context(for_review(f"{doubt}, and {self.table.function} is then missing"), reply), reply
        mark = self.mark(reply.answers, lambda calls: call(calls).answers)
        if reply.twice:
            mark = for_review(f"{', '.join(reply.twice)} is defined both before and after a statement that fails")
        elif mark.share == 1:
            return mark, reply
        return _with_context(mark if mark.review else mark.unless(doubt), reply), reply


def _starter_programs(work: Work) -> Sequence[Program]:
    return work.starter.programs if work.starter else ()


def _with_context(mark: Mark, reply: Reply) -> Mark:
    if reply.unlisted:
        mark = replace(mark, cause=Cause.UNLISTED_PACKAGE)
    skipped = [f"This part of your file was skipped:\n{note}" for note in reply.skipped]
    return mark.saying(*skipped, f"Your code printed:\n{reply.output.rstrip()}" if reply.output.strip() else "")


def crashed(place: str, answer: Answer) -> Mark:
    """The mistake is the kind of the crash, without what the student's own text adds to it."""
    if answer.raised:
        mistake = f"it raises {answer.raised}"
    elif answer.timed_out:
        mistake = "it runs out of time"
    else:
        mistake = "it gives no valid answer"
    return wrong(mistake, f"{place}\n{answer.error}").unless(answer.doubt)
