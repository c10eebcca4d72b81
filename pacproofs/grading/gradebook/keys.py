"""Digests of what an assignment asks. They come from its files alone, so an upgrade of pacproofs leaves them alone."""

import json
import re
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any

from pacproofs.grading.assignment import Assignment
from pacproofs.support.files import parse_toml, read_text

# The keys of assignment.toml that cannot change a mark.
WORDING = {"title", "text", "says", "visibility", "wrong", "plain", "source", "in_words", "sketch", "why"}
TABLES = {"question", "property", "milestone", "claim", "step", "definition", "class"}
NUMERAL = re.compile(r"[+-]?([0-9]{1,99}(\.[0-9]{0,99})?|\.[0-9]{1,99})([Ee][+-]?[0-9]{1,3})?")


def question_keys(assignment: Assignment) -> dict[str, str]:
    """For each question, a digest of its points, its key, and the claims and models that it can draw on."""
    path, *others = assignment.sources
    data = _by_value(_without_wording(parse_toml(read_text(path))))
    shared = [data.get(name) for name in ("claim", "definition", "class")]
    shared.append([digest(other.read_bytes().replace(b"\r\n", b"\n").hex()) for other in others])
    keys = {}
    for question, table in zip(assignment.questions, data["question"], strict=True):
        keys[question.table.id] = digest(table if question.needs_a_person else [table, shared])
    return keys


def question_digests(assignment: Assignment) -> dict[str, str]:
    """For each question, a digest of its key and its text. Two questions may have one key, as all manual ones do."""
    keys = question_keys(assignment)
    tables = [question.table for question in assignment.questions]
    return {table.id: digest([keys[table.id], table.text.split()]) for table in tables}


def _without_wording(table: dict[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in table.items() if name not in WORDING}
    for name in TABLES & kept.keys():
        if isinstance(kept[name], list):
            kept[name] = [_without_wording(inner) if isinstance(inner, dict) else inner for inner in kept[name]]
    return kept


def _by_value(typed: Any) -> Any:
    """With one spelling for each number, so that 6, 6.0 and "6" are the same."""
    if isinstance(typed, dict):
        return {name: _by_value(inner) for name, inner in typed.items()}
    if isinstance(typed, list):
        return [_by_value(inner) for inner in typed]
    if isinstance(typed, int | Decimal | str) and NUMERAL.fullmatch(text := str(typed).strip()):
        return str(Fraction(text))
    return typed


def digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def key_in_0_2(assignment: Assignment) -> str:
    """The key by which the grades that 0.2.0 saved name this assignment."""
    words: Any = {"title": True, "text": True, "question": {"__all__": {"text", "visibility"}}}
    table = ascii(assignment.table.model_dump(exclude=words, exclude_defaults=True)).encode()
    by_hand = [content for name, content in assignment.starter.files.items() if name not in assignment.made]
    return sha256(b"\0".join([table, *map(Path.read_bytes, assignment.sources[1:]), *by_hand])).hexdigest()
