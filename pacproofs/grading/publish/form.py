"""The starter's file of questions, against which `preview` reads answers. It holds no key."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from pacproofs.claims.library import Library
from pacproofs.claims.schema import ClaimTable, Classes, DefinitionTable, SpecFile
from pacproofs.errors import InputError
from pacproofs.grading.intake.submissions import one_submission
from pacproofs.grading.intake.work import FORM
from pacproofs.grading.kinds import kind_of
from pacproofs.grading.kinds.question import Asked, Form, Question
from pacproofs.models import Model
from pacproofs.support.files import MAX_CHARACTERS, Table, validate


class FormFile(Table):
    format: Literal[1]
    classes: Classes = Field(default=[])
    definition: list[DefinitionTable] = Field(default=[])
    claim: list[ClaimTable] = Field(default=[])
    question: list[dict[str, Any]] = Field(max_length=100)


def write_form(questions: Sequence[Question[Any]], library: Library) -> bytes:
    """Write the form. A model in Python stays with the instructor, so a question about one gives only id and kind."""
    listed = []
    models: dict[str, Model] = {}
    claims: dict[str, ClaimTable] = {}
    for question in questions:
        if any(model.has_user_code for model in question.models()):
            listed.append(question.table.model_dump(include={*Form.model_fields}))
            continue
        listed.append(question.public())
        models |= {model.name: model for model in question.models()}
        claims |= {table.id: table for table in question.public_claims()}
    classes = [model.wording for model in models.values() if model.wording]
    data = {
        "format": 1,
        "question": listed,
        "claim": [table.model_dump(exclude_defaults=True) for table in claims.values()],
        "class": [wording.model_dump(exclude_defaults=True) for wording in classes],
        "definition": _definitions_about([wording.id for wording in classes], library),
    }
    return (json.dumps(data, indent=1, default=str) + "\n").encode()


def _definitions_about(classes: Sequence[str], library: Library) -> list[dict[str, Any]]:
    """List the statements of the assignment's own definitions that apply to any of these classes."""
    definitions = []
    for place in library.own:
        for table in library.files[place].definition:
            models = [name for name in classes if name in table.models]
            if models:
                definitions.append({**table.model_dump(include={"id", "given", "let", "show"}), "models": models})
    return definitions


def find_form(files: Mapping[str, bytes], path: Path) -> list[Asked]:
    """Read the form among a student's files, or beside the file that was named. With none, there are no questions."""
    forms = [content for name, content in sorted(files.items()) if name.rpartition("/")[2] == FORM]
    if not forms and path.is_file() and path.with_name(FORM).is_file():
        forms = list(one_submission(path.with_name(FORM)).read().files.values())
    return read_form(forms[0]) if forms else []


def read_form(content: bytes) -> list[Asked]:
    try:
        return _read_form(content)
    except InputError as error:  # whose own cure is for an instructor, and a student cannot follow it
        cause = str(replace(error.diagnostic, cure=""))
    except (ValueError, RecursionError):
        cause = "it is not JSON"
    raise InputError(f"{FORM} is not as the starter has it ({cause})", "copy it from there again", code="damaged-form")


def _read_form(content: bytes) -> list[Asked]:
    table = validate(json.loads(content[:MAX_CHARACTERS]), FormFile)
    own = SpecFile.model_construct(classes=table.classes, definition=table.definition, claim=table.claim)
    library = Library(read={Path(FORM): own})
    questions = []
    for data in table.question:
        has_only_id_and_kind = data.keys() <= Form.model_fields.keys()
        schema = Form if has_only_id_and_kind else kind_of(data).form
        questions.append(Asked(validate(data, schema), library))
    return questions
