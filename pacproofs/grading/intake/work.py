"""A student's files, sorted into programs, written answers and the rest, and set beside the starter."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from pacproofs.grading.intake.answers import Written, is_blank, loosely, read_answers, read_comments
from pacproofs.grading.intake.programs import Program, is_stub, names_mentioned, read_program
from pacproofs.grading.sandbox.parent import Code

FORM = "pacproofs-form.json"  # the starter's file of questions
SETTINGS = re.compile(r"(^|/)((pyproject|ruff|uv|poetry|pixi|mise|pytest|tox)\.toml|pacproofs-form[^/]*\.json)$")
# Files that code may read, but that nobody writes an answer in.
DATA = re.compile(
    r"(?i)^(?!.*(answer|solution)[^/]*$).*(\.(csv|tsv|json|npy|npz|pkl|pickle|dat|mat|parquet|pyc|log|lock|cfg|ini|ya?ml|typed)"
    r"|(^|/)(requirements\.txt|\.[\w-]+))$"
)
RENAMED = re.compile(r"( ?\(\d+\)|-\d+)(?=\.\w+$)")  # by a platform or a browser, as in helpers-1.py
ABOUT_THE_STUDENT = re.compile(r"(student|full|first|last|my)?(name|id|number)?|authors?|email|date|title|info|course")


@dataclass(frozen=True)
class Work:
    files: Mapping[str, bytes]
    left_out: Sequence[str] = ()
    starter: "Work | None" = None
    ids: Sequence[str] = ()  # of the assignment's questions

    @cached_property
    def own(self) -> list[str]:
        """The names of the files that are neither empty nor the starter's. Of copies in one folder, only the first."""
        given = set(self.starter.files.values()) if self.starter else set()
        first_name: dict[tuple[PurePosixPath, bytes], str] = {}
        for name, content in sorted(self.files.items()):
            if content not in given and content.strip():
                first_name.setdefault((PurePosixPath(name).parent, content), name)
        return list(first_name.values())

    def named(self, *endings: str) -> list[str]:
        """List the student's own files that have one of these endings, but no hidden file and no tool's settings."""
        shown = (name for name in self.own if not re.search(r"(^|/)\.", name) and not SETTINGS.search(name))
        return [name for name in shown if name.lower().endswith(endings)]

    @cached_property
    def unread(self) -> list[str]:
        """The files that are not read as code or answers, though a person might find an answer in them."""
        read = set(self.named(".py", ".ipynb", ".toml"))
        others = [name for name in (*self.own, *self.left_out) if name not in read]
        return [name for name in others if not DATA.search(name) and not SETTINGS.search(name)]

    @cached_property
    def prose(self) -> dict[str, frozenset[str]]:
        """The lines of text, outside code, that each notebook adds to the starter's. They are not read either."""
        given = frozenset[str]().union(*self.starter.prose.values()) if self.starter else frozenset()
        added = {name: read_program(name, self.files[name]).prose - given for name in self.named(".ipynb")}
        return {name: lines for name, lines in added.items() if lines}

    @cached_property
    def programs(self) -> list[Program]:
        """The Python files and notebooks, without any that is the starter's and was only saved again."""
        programs = (read_program(name, self.files[name]) for name in self.named(".py", ".ipynb"))
        given = self.starter.programs if self.starter else []
        return [program for program in programs if not any(map(program.has_the_code_of, given))]

    @cached_property
    def users(self) -> dict[str, set[ast.FunctionDef]]:
        """For each name, the functions that mention it."""
        users: dict[str, set[ast.FunctionDef]] = {}
        for program in self.programs:
            for function in program.functions.values():
                for name in names_mentioned(function):
                    users.setdefault(name, set()).add(function)
        return users

    @cached_property
    def provided(self) -> dict[str, bytes]:
        """A starter's helpers and data, which students need not hand back."""
        to_fill_in = [program.name for program in self.programs if any(map(is_stub, program.functions.values()))]
        return {name: content for name, content in self.files.items() if name not in to_fill_in}

    @property
    def resent(self) -> list[str]:
        """The modules that came in twice, such as helpers.py beside helpers-1.py. Only the first can be imported."""
        names = self.named(".py")
        originals = [RENAMED.sub("", name) for name in names if RENAMED.search(name)]
        return [name for name in originals if name in names]

    def code(self, program: Program) -> Code:
        """Gather what the program needs: the student's files, also under their first names, and the starter's."""
        files = dict(self.files)
        for name, content in self.files.items():
            files.setdefault(RENAMED.sub("", name), content)
        handed_in = {name.casefold() for name in files}  # PrairieLearn puts them in lower case
        provided = self.starter.provided if self.starter else {}
        for name, content in provided.items():
            path = str(PurePosixPath(program.name).parent / name)
            if path.casefold() not in handed_in:
                files[path] = content
        return Code(program.name, [cell.text for cell in program.cells], files, program.in_ipython)

    @cached_property
    def written(self) -> list[Written]:
        """What stands under each heading of each file of answers."""
        answers: list[Written] = []
        for name in self.named(".toml"):
            for written in read_answers(name, self.files[name]):
                answers += self._by_id(written)
        return answers

    def _by_id(self, written: Written) -> Iterator[Written]:
        """Split a table by question. TOML reads [q1.a] as a table inside a table, but it may be a question's id."""
        heading, table = written.heading, written.value
        if not isinstance(table, dict) or not self._has_parts(heading):
            yield written
            return
        inner = list(table)
        if heading in self.ids:  # so the keys that name no other question are its own answer
            inner = [key for key in table if f"{heading}.{key}" in self.ids or self._has_parts(f"{heading}.{key}")]
            yield replace(written, value={key: value for key, value in table.items() if key not in inner})
        for key in inner:
            yield from self._by_id(replace(written, heading=f"{heading}.{key}", value=table[key]))

    def _has_parts(self, heading: str) -> bool:
        return any(name.startswith(f"{heading}.") for name in self._dotted_ids)

    @cached_property
    def _dotted_ids(self) -> list[str]:
        return [name for name in self.ids if "." in name]

    @cached_property
    def attempts(self) -> list[Written]:
        """The answers that are neither blank nor as the starter has them."""
        given = [(written.heading, written.value) for written in self.starter.written] if self.starter else []

        def is_untouched(written: Written) -> bool:
            return is_blank(written.value) or (written.heading, written.value) in given

        return [written for written in self.written if written.problem or not is_untouched(written)]

    @cached_property
    def comments(self) -> list[Written]:
        """The comments in the files of answers that the starter does not have."""
        given = {comment.value for comment in self.starter.comments} if self.starter else set()
        return [
            Written(name, heading, text)
            for name in self.named(".toml")
            for heading, text in read_comments(self.files[name])
            if text not in given
        ]

    def answers_to(self, name: str) -> list[Written]:
        return self._attempts_by_question.get(name, [])

    @cached_property
    def _attempts_by_question(self) -> dict[str | None, list[Written]]:
        attempts: dict[str | None, list[Written]] = {}
        for written in self.attempts:
            attempts.setdefault(self.question_of(written), []).append(written)
        return attempts

    def question_of(self, written: Written) -> str | None:
        """The id that its heading is, or else the only one that it loosely matches."""
        if written.heading in self.ids:
            return written.heading
        near = self._ids_by_loose_form.get(loosely(written.heading), [])
        return near[0] if len(near) == 1 else None

    @cached_property
    def _ids_by_loose_form(self) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for name in self.ids:
            ids.setdefault(loosely(name), []).append(name)
        return ids

    def is_stray(self, written: Written) -> bool:
        """Whether its heading names no question, and is not one for the student's name or the like."""
        is_personal = written.heading and ABOUT_THE_STUDENT.fullmatch(loosely(written.heading))
        return not self.question_of(written) and not is_personal

    @cached_property
    def strays(self) -> list[Written]:
        """Attempts under no question's heading."""
        return [written for written in self.attempts if self.is_stray(written)]
