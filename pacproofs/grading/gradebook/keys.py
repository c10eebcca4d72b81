"""Digests of what an assignment asks. They come from its files alone, so an upgrade of pacproofs leaves them alone."""

import json
import re
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from pacproofs.grading.assignment import Assignment
from pacproofs.support.files import parse_toml, read_text

# The keys of assignment.toml that cannot change a mark.
WORDING = {"title", "text", "says", "visibility", "wrong", "plain", "source", "in_words", "sketch", "why"}
TABLES = {"question", "property", "milestone", "claim", "step", "definition", "class"}
NUMERAL = re.compile(r"[+-]?([0-9]{1,99}(\.[0-9]{0,99})?|\.[0-9]{1,99})([Ee][+-]?[0-9]{1,3})?")


class QuestionDigests(NamedTuple):
    """Two digests of each question, by its id."""

    keys: dict[str, str]  # of its points, its key, and the claims and models that it can draw on
    asked: dict[str, str]  # of those and its text. Two questions may have one key, as all manual ones do


def question_digests(assignment: Assignment) -> QuestionDigests:
    """Digest the questions as they were typed, so that no default of this release enters into it."""
    path, *specs_and_models = assignment.sources
    data = _by_value(_without_wording(parse_toml(read_text(path))))
    shared = [data.get(name) for name in ("claim", "definition", "class")]
    shared.append([digest(file.read_bytes().replace(b"\r\n", b"\n").hex()) for file in specs_and_models])
    keys, asked = {}, {}
    for question, typed in zip(assignment.questions, data["question"], strict=True):
        name = question.table.id
        keys[name] = digest(typed if question.needs_a_person else [typed, shared])
        asked[name] = digest([keys[name], question.table.text.split()])
    return QuestionDigests(keys, asked)


def _without_wording(table: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in table.items() if name not in WORDING}
    for name in TABLES & kept.keys():
        if isinstance(kept[name], list):
            kept[name] = [_without_wording(inner) if isinstance(inner, dict) else inner for inner in kept[name]]
    return kept


def _by_value(typed: Any) -> Any:
    """Give each number one spelling, so that 6, 6.0 and "6" are the same."""
    if isinstance(typed, dict):
        return {name: _by_value(inner) for name, inner in typed.items()}
    if isinstance(typed, list):
        return [_by_value(inner) for inner in typed]
    if isinstance(typed, int | Decimal | str):
        text = str(typed).strip()
        if NUMERAL.fullmatch(text):
            return str(Fraction(text))
    return typed


def digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def key_in_0_2(assignment: Assignment) -> str:
    """The key by which the grades that 0.2.0 saved name this assignment. It must not follow `Assignment.key`."""
    words: Any = {"title": True, "text": True, "question": {"__all__": {"text", "visibility"}}}
    table = ascii(assignment.table.model_dump(exclude=words, exclude_defaults=True)).encode()
    by_hand = [content for name, content in assignment.starter.files.items() if name not in assignment.made]
    return sha256(b"\0".join([table, *map(Path.read_bytes, assignment.sources[1:]), *by_hand])).hexdigest()
