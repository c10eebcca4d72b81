"""Reading a user's file into a checked record, with errors that name the place and the cure.

Code that reads a record knows no lines. It says `with inside(label, *keys)` on its way down, and `in_file` turns the
keys into a line once there is an error.
"""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from decimal import Decimal
from math import inf
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, ValidationError

from pacproofs.errors import InputError, Key, Place
from pacproofs.support.schema_errors import schema_error
from pacproofs.support.toml_errors import syntax_error
from pacproofs.support.toml_lines import located

PACKAGE = Path(__file__).parents[1]
# A wheel has spec/ inside the package, and a checkout has it beside it.
SPEC = PACKAGE / "spec" if (PACKAGE / "spec").is_dir() else PACKAGE.parent / "spec"
PRELUDE = SPEC / "prelude.toml"
MAX_CHARACTERS = 1_000_000
OTHER_ENCODINGS = ["utf_16", "cp1252"]
T = TypeVar("T", bound=BaseModel)


class Table(BaseModel):
    """A TOML table. Unknown keys and wrong types are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


@contextmanager
def inside(label: str, *keys: Key) -> Iterator[None]:
    """Add this to the place of any bad input: a label for the message, which may be empty, and the keys of the TOML."""
    try:
        yield
    except InputError as error:
        raise error.within(label, *keys) from None


@contextmanager
def in_file(path: Path, name: str = "") -> Iterator[None]:
    """Any bad input is in this TOML file, and gets the line that its keys lead to. `name` is shown for the path."""
    try:
        yield
    except InputError as error:
        diagnostic = error.diagnostic
        if diagnostic.place.file is None and diagnostic.place.line is None:
            diagnostic = replace(diagnostic, place=locate(path, diagnostic.place))
        file = name or str(path)
        if (*diagnostic.via, diagnostic.place)[0].file != file:  # or else it starts with this file already
            diagnostic = diagnostic.within(file=file)
        raise error.of(diagnostic) from None


def locate(path: Path, place: Place) -> Place:
    """The place with its line and column. The file is read again for them, which a pipe cannot be."""
    with suppress(InputError, OSError):
        if place.keys and path.is_file():
            return located(place, read_text(path))
    return place


def read_text(path: Path, limit: int = MAX_CHARACTERS) -> str:
    most_bytes = 4 * limit  # no encoding spends more on a character
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", "check the path", code="unreadable-file") from None
    if len(content) > most_bytes or len(text := decode(content)) > limit:
        cause = f"the file is larger than the limit of {limit:,} characters"
        raise InputError(cause, "make it smaller", code="too-large", limit=limit)
    return text


def decode(content: bytes) -> str:
    """The text of a file as Notepad or Excel saves it, with a line feed at the end of each line."""
    text: str | None
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = _in_another_encoding(content)
    if text is None or "\0" in text:
        raise InputError(
            "it is not plain text", "save a document as UTF-8 text, and a workbook as CSV", code="not-text"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _in_another_encoding(content: bytes) -> str | None:
    from charset_normalizer import from_bytes  # few files need it

    # Formulas look like noise to the library, so it may reject no reading as unlikely.
    readings = from_bytes(content, cp_isolation=OTHER_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    # Nearly any bytes are valid cp1252, so that reading comes last.
    reading = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    return None if reading is None else str(reading)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a file so that a reader finds the old one or the new one, and never a part of it."""
    temporary = path.with_name(f".{uuid4().hex}.tmp")
    try:
        temporary.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def read_toml(path: Path, schema: type[T]) -> T:
    with in_file(path):
        text = read_text(path)
        try:
            data = parse_toml(text)
        except InputError as error:
            raise _wrong_heading_above(error, text, schema) or error from None
        return validate(data, schema)


def _wrong_heading_above(error: InputError, text: str, schema: type[BaseModel]) -> InputError | None:
    """After [claim] or [[clam]], it is a later and correct [[claim]] that TOML refuses. The schema finds the first."""
    line = error.diagnostic.place.line
    if error.diagnostic.code != "repeated-heading" or line is None:
        return None
    above = "\n".join(text.split("\n")[: line - 1])
    try:
        validate(parse_toml(above), schema)
    except InputError as earlier:
        if earlier.diagnostic.code in ("unknown-key", "single-brackets"):
            return earlier.of(replace(earlier.diagnostic, place=located(earlier.diagnostic.place, above)))
    return None


def parse_toml(text: str) -> dict[str, Any]:
    """Read TOML, keeping decimals as they were typed."""
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise syntax_error(text, error) from None


def validate(data: Any, schema: type[T]) -> T:
    try:
        return schema.model_validate(data)
    except ValidationError as failure:
        raise schema_error(failure, data, schema) from None
