"""The glossary's words for each symbol, model and rule."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_name("glossary.toml")


@cache
def words(part: str) -> dict[str, Any]:
    """One table of the glossary's file."""
    entries: dict[str, Any] = tomllib.loads(FILE.read_text(encoding="utf-8"))[part]
    return entries
