"""What a folder of grades remembers between runs, in hidden files among the saved grades."""

from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from pacproofs.errors import InputError
from pacproofs.grading.writing import write_file
from pacproofs.report import Record

R = TypeVar("R", bound=Record)


def read_record(path: Path, schema: type[R], cure: str) -> R | None:
    if not path.exists():
        return None
    try:
        return schema.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError("it is damaged", f"restore it, or {cure}", code="damaged-record").at(file=str(path)) from None


def write_record(path: Path, record: Record) -> None:
    write_file(path, record.model_dump_json().encode())
