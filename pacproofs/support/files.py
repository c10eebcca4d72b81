"""Reading a user's file into a checked record, with errors that name the place and the cure."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from math import inf
from pathlib import Path
from typing import Any, TypeVar, get_args
from uuid import uuid4

from charset_normalizer import from_bytes
from pydantic import BaseModel, ConfigDict, ValidationError

from pacproofs.errors import InputError, suggest

PACKAGE = Path(__file__).parents[1]
# A wheel has spec/ inside the package, and a checkout has it beside it.
SPEC = PACKAGE / "spec" if (PACKAGE / "spec").is_dir() else PACKAGE.parent / "spec"
PRELUDE = SPEC / "prelude.toml"
MAX_CHARACTERS = 1_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
T = TypeVar("T", bound=BaseModel)

CURES = {
    "string_type": "put it in quotes",
    "list_type": 'write a list in square brackets, such as ["a", "b"]',
    "dict_type": 'write a table in braces, such as { eps = "real" }',
    "model_type": "write a table of keys and values",
    "int_type": "write a whole number, without quotes",
}


class Table(BaseModel):
    """A TOML table. Unknown keys and wrong types are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Put the place in front of any message about bad input."""
    try:
        yield
    except InputError as error:
        raise error.within(place) from None


def read_text(path: Path, limit: int = MAX_CHARACTERS) -> str:
    most_bytes = 4 * limit  # no encoding spends more on a character
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); check the path") from None
    if len(content) > most_bytes or len(text := decode(content)) > limit:
        raise InputError(f"the file is larger than the limit of {limit:,} characters; make it smaller")
    return text


def decode(content: bytes) -> str:
    """The text of a file as Notepad or Excel saves it, with a line feed at the end of each line."""
    # Formulas look like noise to the library, so it may reject no reading as unlikely.
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    # Nearly any bytes are valid cp1252, so that reading comes last.
    reading = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if reading is None or "\0" in (text := str(reading)):
        raise InputError("it is not plain text; save a document as UTF-8 text, and a workbook as CSV")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, text: str) -> None:
    """A reader finds the old file or the new one, never a part of it."""
    temporary = path.with_name(f".{uuid4().hex}.tmp")
    temporary.write_text(text, encoding="utf-8", errors="replace", newline="")
    temporary.replace(path)


def read_toml(path: Path, schema: type[T]) -> T:
    with inside(str(path)):
        return validate(parse_toml(read_text(path)), schema)


def parse_toml(text: str) -> dict[str, Any]:
    """Decimals are kept as they were typed."""
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        problem = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        cure = "correct it there"
        if re.search(r"Unescaped|escape|hex value", problem):
            cure = "put text with backslashes in single quotes, or in '''triple single quotes'''"
        elif line := re.search(r"line (\d+)", problem):
            typed = text.split("\n")[int(line[1]) - 1].strip(" ")
            cure = "use straight quotes" if re.search("[“”‘’]", typed) else f"correct the line: {typed[:100]}"
            cure = "replace the no-break space by a plain one" if "\xa0" in typed else cure
            cure = 'put a fraction in quotes, as in "1/3"' if re.search(r"=\s*\d+/\d", typed) else cure
        raise InputError(f"this is not valid TOML: {problem}; {cure}") from None


def validate(data: Any, schema: type[T]) -> T:
    try:
        return schema.model_validate(data)
    except ValidationError as failure:
        # A misspelt key also leaves a key missing, and is the more useful of the two to hear about.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    places: list[str] = []
    table = schema
    *path, last = error["loc"] or ("the file",)
    if isinstance(last, int):
        path, last = [*path, last], ""
    for step in path:
        try:
            data = data[step]
        except (LookupError, TypeError):
            break  # pydantic goes on to name the members of a union
        if isinstance(step, int):
            named = isinstance(data, dict) and isinstance(data.get("id"), str)
            places[-1] += f" '{data['id']}'" if named else f" number {step + 1}"
        else:
            places.append(step)
            table = _inner_table(table, step)
    if error["type"] == "extra_forbidden":
        cause = f"unknown key '{last}'; {suggest(str(last), _keys(table))}"
    elif error["type"] == "missing":
        cause = f"the key '{last}' is missing; add it"
    elif error["type"] == "list_type" and isinstance(error["input"], dict):
        cause = f"'{last}' is a list of tables; head each with double brackets, as in [[{last}]]"
    else:
        cure = CURES.get(error["type"], error["msg"].removeprefix("Value error, "))
        cause = f"{f'{last}: ' if last else ''}bad value {str(error['input'])[:60]!r}; {cure}"
    raise InputError(": ".join([*places, cause]))


def _keys(table: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in table.model_fields.items()}


def _inner_table(table: type[Any], key: str) -> type[Any]:
    inner = get_args(_keys(table).get(key))
    return inner[0] if inner and isinstance(inner[0], type) and issubclass(inner[0], BaseModel) else table
