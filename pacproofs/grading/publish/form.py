"""The starter's file of questions, against which `preview` reads answers. It holds no key."""

import json
from collections.abc import Mapping, Sequence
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
from pacproofs.grading.kinds.stated import public_claim
from pacproofs.models import Model
from pacproofs.support.files import MAX_CHARACTERS, Table, inside, validate


class FormFile(Table):
    format: Literal[1]
    classes: Classes = Field(default=[])
    definition: list[DefinitionTable] = Field(default=[])
    claim: list[ClaimTable] = Field(default=[])
    question: list[dict[str, Any]] = Field(max_length=100)


def write_form(questions: Sequence[Question[Any]], library: Library) -> bytes:
    """A model in Python stays with the instructor, so a question about one gives only its id and its kind."""
    listed, models, claims = [], dict[str, Model](), dict[str, ClaimTable]()
    for question in questions:
        if any(model.python for model in question.models()):
            listed.append(question.table.model_dump(include={*Form.model_fields}))
            continue
        listed.append(question.public())
        models |= {model.name: model for model in question.models()}
        claims |= {claim.id: public_claim(claim) for claim in question.stated() if not claim.is_built_in}
    classes = [wording for model in models.values() if (wording := model.concepts.wording)]
    defined = [table for place in library.own for table in library.files[place].definition]
    data = {
        "format": 1,
        "question": listed,
        "claim": [table.model_dump(exclude_defaults=True) for table in claims.values()],
        "class": [wording.model_dump(exclude_defaults=True) for wording in classes],
        "definition": [
            {**table.model_dump(include={"id", "given", "let", "show"}), "models": own}
            for table in defined
            if (own := [wording.id for wording in classes if wording.id in table.models])
        ],
    }
    return (json.dumps(data, indent=1, default=str) + "\n").encode()


def find_form(files: Mapping[str, bytes], path: Path) -> list[Asked]:
    """Among a student's files, or beside the one that was named."""
    found = [content for name, content in sorted(files.items()) if name.rpartition("/")[2] == FORM]
    if not found and path.is_file() and (beside := path.with_name(FORM)).is_file():
        found = [*one_submission(beside).read().files.values()]
    return read_form(found[0]) if found else []


def read_form(content: bytes) -> list[Asked]:
    with inside(f"{FORM} is not as the starter has it; copy it from there again"):
        try:
            table = validate(json.loads(content[:MAX_CHARACTERS]), FormFile)
        except (ValueError, RecursionError):
            raise InputError("it is not JSON") from None
        own = SpecFile.model_construct(classes=table.classes, definition=table.definition, claim=table.claim)
        library = Library(read={Path(FORM): own})
        return [
            Asked(validate(data, Form if data.keys() <= Form.model_fields.keys() else kind_of(data).form), library)
            for data in table.question
        ]
