"""What the questions that run code share: finding the function, and telling the student's faults from ours."""

import ast
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from keyword import iskeyword
from pathlib import PurePosixPath
from textwrap import indent
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

from pacproofs.grading.intake.programs import Program, is_stub, shape
from pacproofs.grading.intake.work import Work
from pacproofs.grading.kinds.question import MOST_VERSIONS, Form, Question, QuestionTable, agreed, no_answer, wrapped
from pacproofs.grading.kinds.stated import misstated
from pacproofs.grading.marks import Mark, for_review, wrong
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
    """It is raw, so that LaTeX reads as it was typed, unless the text would then end it."""
    body = "\n".join(wrapped(text))
    if '"""' in body:
        return '"""' + body.replace("\\", "\\\\").replace('"', '\\"') + '\n"""'
    return "r" * ("\\" in body) + f'"""{body}\n"""'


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
        """With the tasks of any other questions about the same function."""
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
            if len(self.parameters) < most - len(stub.args.defaults) or (
                len(self.parameters) > most and not stub.args.vararg
            ):
                yield f"Its {name} takes other arguments than the grader gives: {', '.join(self.parameters)}."
            yield from misstated(ast.get_docstring(stub) or "", self.table.points, {})

    def first_jobs(self, work: Work) -> list[Job]:
        return [(work.code(program), self.table.function, self.calls) for program in self.candidates(work)[:1]]

    def mark_work(self, work: Work, sandbox: Sandbox) -> Mark:
        programs = self.candidates(work)
        marks = {p.name: mark for p in programs[:MOST_VERSIONS] if (mark := self.mark_program(p, work, sandbox))}
        if not marks:
            return self.mark_through_starter(work, sandbox)
        doubts = [program.illegible for program in work.programs if program.illegible]
        doubts += [f"{name} was handed in twice" for name in work.resent if name not in marks]
        return agreed(marks, len(marks) + len(programs[MOST_VERSIONS:])).unless(next(iter(doubts), ""))

    def candidates(self, work: Work) -> list[Program]:
        """The files with a version of their own. Failing those, the ones that might leave the function defined."""
        name = self.table.function
        given = [
            shape(p.functions[name]) for p in (work.starter.programs if work.starter else ()) if name in p.functions
        ]
        own, others = [], []
        for program in work.programs:
            node = program.bindings.get(name)
            is_borrowed = node is None or (isinstance(node, ast.alias) and not node.asname) or shape(node) in given
            if program.seems_to_define(name, where_unread=True) or not (is_borrowed or is_stub(node)):
                own.append(program)
            elif not is_stub(node) and (name in program.text or "*" in program.bindings):
                others.append(program)
        tiers = [p for p in own if not p.is_test], [p for p in others if not p.is_test], own
        return next(filter(None, tiers), [])

    def mark_through_starter(self, work: Work, sandbox: Sandbox) -> Mark:
        """The starter may give the function whole, and leave helpers in another file to be written."""
        name, missing = self.table.function, self.not_found(work)
        for given in work.starter.programs if work.starter and work.programs else ():
            if name in given.functions and not is_stub(given.functions[name]):
                beside = PurePosixPath(work.programs[0].name).with_name(PurePosixPath(given.name).name)
                mark = self.mark_program(replace(given, name=str(beside)), work, sandbox)
                return mark if mark and (mark.share == 1 or not missing.review) else missing
        return missing

    def not_found(self, work: Work) -> Mark:
        name = self.table.function
        is_stubbed = any(is_stub(program.bindings.get(name)) for program in work.programs)
        given = {function for p in (work.starter.programs if work.starter else ()) for function in p.functions}
        for program in work.programs:
            has_stub = is_stub(program.bindings.get(name))
            if program.problems and not has_stub:
                return for_review(f"{program.name} cannot be read here").saying(*program.problems[:3])
            if len(re.findall(rf"\bdef\s+{name}\b", program.text)) > has_stub:
                return for_review(f"{program.name} has a version of {name} that running it does not leave in place")
            for other, node in program.functions.items():
                if other not in (*given, name) and not is_stub(node) and self.may_be(node, work):
                    return for_review(f"there is no {name} with code in it, but {program.name} has {other}")
        return no_answer(work, f"in {name}, which is empty" if is_stubbed else f"as a function called {name}")

    def may_be(self, node: ast.FunctionDef, work: Work) -> bool:
        """Whether a function has nearly the right name, or takes the right arguments and is no other's helper."""
        if get_close_matches(self.table.function.casefold(), [node.name.casefold()], cutoff=0.85):
            return True
        return len(node.args.args) == len(self.parameters) and work.users.get(node.name, set()) <= {node}

    def mark_program(self, program: Program, work: Work, sandbox: Sandbox) -> Mark | None:
        """None if it runs, and leaves no such function."""
        code = work.code(program)
        mark, reply = self.mark_run(code, sandbox)
        if reply.lacking and (mark is None or mark.share < 1 or mark.review):
            # It may import the library and never use it.
            second = self.mark_run(with_stand_ins := replace(code, stand_ins=True), sandbox)
            if second[0] and second[0].share == 1:
                code, (mark, reply) = with_stand_ins, second
        if mark is None:
            return None
        if reply.chance and not mark.review:
            more = (self.mark_run(replace(code, seed=seed), sandbox)[0] or for_review("") for seed in range(1, SEEDS))
            if other := next((other for other in more if (other.share, other.review) != (mark.share, False)), None):
                worse = min(other, mark, key=lambda one: one.share)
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
            missing = for_review(f"{doubt}, and {self.table.function} is then missing")
            return _with_context(missing, reply) if doubt else None, reply
        mark = self.mark(reply.answers, lambda calls: call(calls).answers)
        if reply.twice:
            mark = for_review(f"{', '.join(reply.twice)} is defined both before and after a statement that fails")
        elif mark.share == 1:
            return mark, reply
        return _with_context(mark if mark.review else mark.unless(doubt), reply), reply


def _with_context(mark: Mark, reply: Reply) -> Mark:
    skipped = [f"This part of your file was skipped:\n{note}" for note in reply.skipped]
    return mark.saying(*skipped, f"Your code printed:\n{reply.output.rstrip()}" if reply.output.strip() else "")


def crashed(place: str, answer: Answer) -> Mark:
    """The mistake is the kind of the crash, without what the student's own text adds to it."""
    last = answer.error.splitlines()[-1] if answer.error.strip() else ""
    name = last.partition(":")[0]
    if name.isidentifier() and len(name) < 40:
        mistake = f"it raises {name}"
    else:
        mistake = "it runs out of time" if "time" in last else "it gives no valid answer"
    return wrong(mistake, f"{place}\n{answer.error}").unless(answer.doubt)
