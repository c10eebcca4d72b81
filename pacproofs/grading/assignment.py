"""An assignment, read from its folder."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

from packaging.requirements import InvalidRequirement, Requirement
from pydantic import AfterValidator, Field

from pacproofs.claims.library import Library, spec_paths
from pacproofs.claims.schema import ClaimTable, Classes, DefinitionTable, SpecFile, Text, Texts
from pacproofs.errors import InputError
from pacproofs.grading.intake.submissions import Contents, list_entries, one_submission
from pacproofs.grading.intake.work import FORM, Work
from pacproofs.grading.kinds import kind_of
from pacproofs.grading.kinds.question import AS_FLOAT, Question
from pacproofs.grading.publish.form import write_form
from pacproofs.grading.publish.starter import is_ours, starter_files
from pacproofs.models import load_model
from pacproofs.models.loading import running
from pacproofs.support.files import Table, inside, read_toml, validate

FILE = "assignment.toml"


def _package(text: str) -> str:
    try:
        wanted = Requirement(text)
    except InvalidRequirement:
        wanted = None
    if wanted is None or wanted.url or wanted.marker or wanted.extras or wanted.name.endswith((".whl", ".zip", ".gz")):
        raise ValueError('write a name that pip knows, such as "scikit-learn" or "scipy>=1.14"')
    return str(wanted)


class AssignmentFile(Table):
    title: Text = ""
    text: Text = ""
    specs: Texts = Field(default=[])
    models: Texts = Field(default=[])
    packages: Annotated[list[Annotated[str, AfterValidator(_package)]], Field(max_length=50)] | None = None
    seconds: Annotated[float, AS_FLOAT, Field(ge=1, le=600)] = 5
    megabytes: int = Field(600, ge=100, le=64_000)
    minutes: Annotated[int, Field(ge=1, le=40)] | None = None  # for one submission, on a platform
    classes: Classes = Field(default=[])
    definition: list[DefinitionTable] = Field(default=[])
    claim: list[ClaimTable] = Field(default=[])
    question: list[dict[str, Any]] = Field(min_length=1, max_length=100)


@dataclass(frozen=True)
class Assignment:
    folder: Path
    table: AssignmentFile
    library: Library
    questions: list[Question[Any]]
    sources: list[Path]  # the files that decide the marks
    starter: Work
    made: dict[str, bytes]  # the starter's files that are written from the questions

    @property
    def title(self) -> str:
        return _title(self.table, self.folder)

    @property
    def points(self) -> float:
        return sum(question.table.points for question in self.questions)

    @cached_property
    def key(self) -> str:
        """It changes with whatever can change a mark, and not with the title, a text or a comment."""
        words: Any = {"title": True, "text": True, "minutes": True, "question": {"__all__": {"text", "visibility"}}}
        table = ascii(self.table.model_dump(exclude=words, exclude_defaults=True)).encode()
        by_hand = [content for name, content in self.starter.files.items() if name not in self.made]
        return sha256(b"\0".join([table, *map(Path.read_bytes, self.sources[1:]), *by_hand])).hexdigest()

    def solution(self) -> Contents:
        folder = self.folder / "solution"
        return one_submission(folder).read() if folder.exists() else Contents({})

    def work(self, contents: Contents) -> Work:
        return Work(contents.files, contents.left_out, self.starter, self.starter.ids)


def read_assignment(folder: Path) -> Assignment:
    folder = folder.parent if folder.name == FILE else folder
    if not (path := folder / FILE).is_file():
        raise InputError(f"{folder}: there is no {FILE} in it; name an assignment's folder, or run `assignment new`")
    table = read_toml(path, AssignmentFile)
    with inside(str(path)), running():
        for name in (*table.specs, *table.models):
            if Path(name).is_absolute() or ".." in Path(name).parts:
                raise InputError(f"'{name}' is outside the assignment's folder, so an export would lack it; move it in")
        specs, models = spec_paths(folder / name for name in table.specs), [folder / name for name in table.models]
        own = SpecFile.model_construct(classes=table.classes, definition=table.definition, claim=table.claim)
        library = Library(specs, map(load_model, models), {path: own})
        questions: dict[str, Question[Any]] = {}
        for number, data in enumerate(table.question, 1):
            place = f"question '{data['id']}'" if "id" in data else f"question number {number}"
            with inside(place), running(*library.python_models):
                question = (kind := kind_of(data))(validate(data, kind.schema), library)
                if questions.setdefault(question.table.id, question) is not question:
                    raise InputError("two questions have this id; rename one of them")
        asked, by_hand = list(questions.values()), _by_hand(folder / "starter")
        made = {**starter_files(_title(table, folder), asked, by_hand), FORM: write_form(asked, library)}
    starter = Work({**by_hand, **made}, ids=list(questions))
    return Assignment(folder, table, library, asked, [path, *specs, *models], starter, made)


def _title(table: AssignmentFile, folder: Path) -> str:
    return " ".join(table.title.split()) or folder.resolve().name


def _by_hand(folder: Path) -> dict[str, bytes]:
    entries = [entry for entry in (list_entries(folder) if folder.is_dir() else ()) if entry.path.is_file()]
    files = {entry.name: entry.path.read_bytes() for entry in entries if "/." not in f"/{entry.name}"}
    return {name: content for name, content in files.items() if not is_ours(name, content)}
