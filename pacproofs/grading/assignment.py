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
from pacproofs.grading.publish.starter import is_generated, starter_files
from pacproofs.models import load_model
from pacproofs.models.loading import running
from pacproofs.support.files import Table, in_file, inside, read_toml, validate

FILE = "assignment.toml"


def _is_plain_name(wanted: Requirement) -> bool:
    is_file = wanted.name.endswith((".whl", ".zip", ".gz"))
    return not (is_file or wanted.url or wanted.marker or wanted.extras)


def _package(text: str) -> str:
    try:
        wanted = Requirement(text)
    except InvalidRequirement:
        wanted = None
    if wanted is None or not _is_plain_name(wanted):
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
    sources: list[Path]  # the files that decide the marks: assignment.toml, and then its specs and models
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
        """A digest that changes with whatever can change a mark, and not with the title, a text or a comment."""
        wording: Any = {"title": True, "text": True, "minutes": True, "question": {"__all__": {"text", "visibility"}}}
        table = ascii(self.table.model_dump(exclude=wording, exclude_defaults=True)).encode()
        specs_and_models = [path.read_bytes() for path in self.sources[1:]]
        by_hand = [content for name, content in self.starter.files.items() if name not in self.made]
        return sha256(b"\0".join([table, *specs_and_models, *by_hand])).hexdigest()

    def solution(self) -> Contents:
        folder = self.folder / "solution"
        return one_submission(folder).read() if folder.exists() else Contents({})

    def work(self, contents: Contents) -> Work:
        """Set a student's files beside the starter, so that what the student added can be told from it."""
        return Work(contents.files, contents.left_out, self.starter, self.starter.ids)


def read_assignment(folder: Path) -> Assignment:
    """Read and check the assignment in a folder. Its assignment.toml may be named instead."""
    if folder.name == FILE:
        folder = folder.parent
    path = folder / FILE
    if not path.is_file():
        cure = "name an assignment's folder, or run `assignment new`"
        raise InputError(f"there is no {FILE} in it", cure, code="missing-file").at(file=str(folder))
    table = read_toml(path, AssignmentFile)
    with in_file(path), running():
        _require_inside_folder("specs", table.specs)
        _require_inside_folder("models", table.models)
        specs = spec_paths(folder / name for name in table.specs)
        models = [folder / name for name in table.models]
        own = SpecFile.model_construct(classes=table.classes, definition=table.definition, claim=table.claim)
        library = Library(specs, map(load_model, models), {path: own})
        questions = _read_questions(table, library)
        by_hand = _handwritten_starter(folder / "starter")
        made = starter_files(_title(table, folder), questions, by_hand)
        made[FORM] = write_form(questions, library)
    starter = Work({**by_hand, **made}, ids=[question.table.id for question in questions])
    return Assignment(folder, table, library, questions, [path, *specs, *models], starter, made)


def _require_inside_folder(key: str, names: list[str]) -> None:
    for index, name in enumerate(names):
        if Path(name).is_absolute() or ".." in Path(name).parts:
            cause = f"'{name}' is outside the assignment's folder, so an export would lack it"
            raise InputError(cause, "move it in", code="outside-folder", name=name).within("", key, index)


def _read_questions(table: AssignmentFile, library: Library) -> list[Question[Any]]:
    questions: dict[str, Question[Any]] = {}
    for index, data in enumerate(table.question):
        label = f"question '{data['id']}'" if "id" in data else f"question number {index + 1}"
        with inside(label, "question", index), running(*library.python_models):
            kind = kind_of(data)
            question = kind(validate(data, kind.schema), library)
            name = question.table.id
            if name in questions:
                error = InputError("two questions have this id", "rename one of them", code="repeated-id", name=name)
                raise error.within("", "id")
            questions[name] = question
    return list(questions.values())


def _title(table: AssignmentFile, folder: Path) -> str:
    return " ".join(table.title.split()) or folder.resolve().name


def _handwritten_starter(folder: Path) -> dict[str, bytes]:
    """Read the starter's files that a person wrote or edited. Hidden files are left out."""
    if not folder.is_dir():
        return {}
    files = {}
    for entry in list_entries(folder):
        is_hidden = any(part.startswith(".") for part in entry.name.split("/"))
        if is_hidden or not entry.path.is_file():
            continue
        content = entry.path.read_bytes()
        if not is_generated(entry.name, content):
            files[entry.name] = content
    return files
