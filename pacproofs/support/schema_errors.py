"""What to say when data does not fit its schema: pydantic's findings, as one diagnostic."""

from collections.abc import Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pacproofs.errors import InputError, Key, suggest

# By pydantic's name for the kind of error.
CURES = {
    "string_type": "put it in quotes",
    "list_type": 'write a list in square brackets, such as ["a", "b"]',
    "dict_type": 'write a table in braces, such as { eps = "real" }',
    "model_type": "write a table of keys and values",
    "int_type": "write a whole number, without quotes",
}


class BadCharacter(ValueError):
    """A validator raises this to point at one character of a string."""

    def __init__(self, cure: str, offset: int) -> None:
        super().__init__(cure)
        self.offset = offset


def schema_error(failure: ValidationError, data: Any, schema: type[BaseModel]) -> InputError:
    # A misspelt key also leaves a key missing, and is the more useful of the two to hear about.
    details = min(failure.errors(), key=lambda details: details["type"] != "extra_forbidden")
    keys = _keys_in(data, details["loc"])
    if details["type"] == "missing":
        missing = str(details["loc"][-1])
        error = InputError(f"the key '{missing}' is missing", "add it", code="missing-key", key=missing)
        return error.at(keys=keys, labels=_labels(data, keys))
    if details["type"] == "extra_forbidden":
        error = _unknown_key(keys, details["input"], schema)
        return error.at(keys=keys, labels=_labels(data, keys[:-1]))
    if details["type"] == "list_type" and isinstance(details["input"], dict):
        cure = f"head each with double brackets, as in {_heading(keys)}"
        error = InputError(f"'{keys[-1]}' is a list of tables", cure, code="single-brackets", key=keys[-1])
        return error.at(keys=keys, labels=_labels(data, keys[:-1]))
    return _bad_value(details).at(keys=keys, labels=_labels(data, keys) or ("the file",))


def _keys_in(data: Any, location: Sequence[Key]) -> tuple[Key, ...]:
    """As much of pydantic's location as leads into the data. It goes on with a missing key, or a member of a union."""
    keys: list[Key] = []
    for key in location:
        if not isinstance(data, dict | list):
            break
        try:
            data = data[key]  # type: ignore[index]
        except (LookupError, TypeError):
            break
        keys.append(key)
    return tuple(keys)


def _labels(data: Any, keys: Sequence[Key]) -> tuple[str, ...]:
    """The keys in words. An item of a list is called by its id if it has one."""
    labels: list[str] = []
    for key in keys:
        data = data[key]
        if isinstance(key, str):
            labels.append(key)
        elif isinstance(data, dict) and isinstance(data.get("id"), str):
            labels[-1] += f" '{data['id']}'"
        else:
            labels[-1] += f" number {key + 1}"
    return tuple(labels)


def _heading(keys: Sequence[Key]) -> str:
    return f"[[{'.'.join(key for key in keys if isinstance(key, str))}]]"


def _unknown_key(keys: tuple[Key, ...], value: Any, schema: type[BaseModel]) -> InputError:
    *outer, unknown = keys
    table = schema
    for key in outer:
        table = _inner_tables(table).get(key, table)
    cure = suggest(str(unknown), _fields(table))
    if isinstance(value, list | dict):  # perhaps it is a heading, which has left out the table that it belongs to
        for name, inner in _inner_tables(table).items():
            if unknown in _inner_tables(inner):
                cure = f"it belongs to a {name}, so head it {_heading([*outer, name, unknown])}"
    return InputError(f"unknown key '{unknown}'", cure, code="unknown-key", key=unknown)


def _bad_value(details: ErrorDetails) -> InputError:
    cure = CURES.get(details["type"], details["msg"].removeprefix("Value error, "))
    error = InputError(f"bad value {str(details['input'])[:60]!r}", cure, code="bad-value")
    raised = details.get("ctx", {}).get("error")
    if isinstance(raised, BadCharacter):
        return error.at(string=details["input"], offset=raised.offset)
    return error


def _fields(table: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in table.model_fields.items()}


def _inner_tables(table: type[BaseModel]) -> dict[Key, type[BaseModel]]:
    """The schema of each list of tables that this one has."""
    inner: dict[Key, type[BaseModel]] = {}
    for name, annotation in _fields(table).items():
        item = next(iter(get_args(annotation)), None)
        if isinstance(item, type) and issubclass(item, BaseModel):
            inner[name] = item
    return inner
