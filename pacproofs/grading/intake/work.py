"""A student's files, sorted into programs, written answers and the rest, and set beside the starter."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from pacproofs.grading.intake.answers import Written, is_blank, loosely, read_answers, read_comments
from pacproofs.grading.intake.programs import Program, is_stub, read_program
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
        """The names of the files that are not the starter's, one for each content in each folder."""
        given = set(self.starter.files.values()) if self.starter else set()
        by_content = {
            (PurePosixPath(name).parent, content): name for name, content in sorted(self.files.items(), reverse=True)
        }
        return sorted(name for (_, content), name in by_content.items() if content not in given and content.strip())

    def named(self, *endings: str) -> list[str]:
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
        """The notebooks with text that the starter does not have. It is not read either."""
        given = frozenset[str]().union(*self.starter.prose.values()) if self.starter else frozenset()
        return {
            name: own for name in self.named(".ipynb") if (own := read_program(name, self.files[name]).prose - given)
        }

    @cached_property
    def programs(self) -> list[Program]:
        """Without a starter that was only saved again."""
        found = (read_program(name, self.files[name]) for name in self.named(".py", ".ipynb"))
        given = self.starter.programs if self.starter else []
        return [program for program in found if not any(map(program.has_the_code_of, given))]

    @cached_property
    def users(self) -> dict[str, set[ast.FunctionDef]]:
        """For each name, the functions that mention it."""
        found: dict[str, set[ast.FunctionDef]] = {}
        for function in (node for program in self.programs for node in program.functions.values()):
            for part in ast.walk(function):
                if isinstance(part, ast.Name | ast.Attribute):
                    found.setdefault(part.id if isinstance(part, ast.Name) else part.attr, set()).add(function)
        return found

    @cached_property
    def provided(self) -> dict[str, bytes]:
        """A starter's helpers and data, which students need not hand back."""
        to_fill_in = [program.name for program in self.programs if any(map(is_stub, program.functions.values()))]
        return {name: content for name, content in self.files.items() if name not in to_fill_in}

    @property
    def resent(self) -> list[str]:
        """The modules that came in twice, such as helpers.py beside helpers-1.py. Only the first can be imported."""
        names = self.named(".py")
        return [plain for name in names if (plain := RENAMED.sub("", name)) != name and plain in names]

    def code(self, program: Program) -> Code:
        files = dict(self.files)
        for name, content in self.files.items():
            files.setdefault(RENAMED.sub("", name), content)
        handed_in = {name.casefold() for name in files}  # PrairieLearn puts them in lower case
        for name, content in self.starter.provided.items() if self.starter else ():
            if (path := str(PurePosixPath(program.name).parent / name)).casefold() not in handed_in:
                files[path] = content
        return Code(program.name, [cell.text for cell in program.cells], files, program.in_ipython)

    @cached_property
    def written(self) -> list[Written]:
        found = (written for name in self.named(".toml") for written in read_answers(name, self.files[name]))
        return [part for written in found for part in self._by_id(written)]

    def _by_id(self, written: Written) -> Iterator[Written]:
        """TOML reads [q1.a] as a table inside a table, but it may be a question's id."""
        heading, table = written.heading, written.value
        if not isinstance(table, dict) or not any(one.startswith(f"{heading}.") for one in self.ids):
            yield written
            return
        inner = [*table]
        if heading in self.ids:
            inner = [key for key in table if any(f"{one}.".startswith(f"{heading}.{key}.") for one in self.ids)]
            yield replace(written, value={key: value for key, value in table.items() if key not in inner})
        for key in inner:
            yield from self._by_id(replace(written, heading=f"{heading}.{key}", value=table[key]))

    @cached_property
    def attempts(self) -> list[Written]:
        """What is neither blank nor as the starter has it."""
        given = [(one.heading, one.value) for one in self.starter.written] if self.starter else []
        return [
            one for one in self.written if one.problem or not (is_blank(one.value) or (one.heading, one.value) in given)
        ]

    @cached_property
    def comments(self) -> list[Written]:
        """Those in the files of answers that the starter does not have."""
        given = {one.value for one in self.starter.comments} if self.starter else set()
        found = (Written(name, *pair) for name in self.named(".toml") for pair in read_comments(self.files[name]))
        return [one for one in found if one.value not in given]

    def answers_to(self, name: str) -> list[Written]:
        return [one for one in self.attempts if self.question_of(one) == name]

    def question_of(self, written: Written) -> str | None:
        near = [one for one in self.ids if loosely(one) == loosely(written.heading)]
        return written.heading if written.heading in self.ids else near[0] if len(near) == 1 else None

    def is_stray(self, written: Written) -> bool:
        is_personal = written.heading and ABOUT_THE_STUDENT.fullmatch(loosely(written.heading))
        return not self.question_of(written) and not is_personal

    @property
    def strays(self) -> list[Written]:
        """Attempts under no question's heading."""
        return [*filter(self.is_stray, self.attempts)]
