"""The notation that every model has, read from spec/prelude.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.written import Written
from pacproofs.core.logic.sorts import Sort, set_of, sort_called
from pacproofs.support.files import PRELUDE


@dataclass(frozen=True)
class Let:
    """An abbreviation: a claim's own, or one of the prelude's, which also has sorts and a printed form."""

    parameters: tuple[str, ...]
    body: Written
    sorts: tuple[Sort, ...] = ()
    latex: str = ""
    # A claim's own, as it was typed, so that an error in it can be shown there.
    head: str = ""
    formula: str = ""

    @property
    def is_of_prelude(self) -> bool:
        return bool(self.latex)


def read_sort(written: str) -> Sort:
    """Read a sort as the prelude and a model's Python spell it: "point", "set[point]" and so on."""
    if written.startswith("set[") and written.endswith("]"):
        return set_of(read_sort(written.removeprefix("set[").removesuffix("]")))
    return sort_called(written)


@cache
def prelude() -> Mapping[str, Let]:
    lets = {}
    for entry in tomllib.loads(PRELUDE.read_text(encoding="utf-8"))["notation"]:
        takes = entry.get("takes", {})
        sorts = tuple(map(read_sort, takes.values()))
        lets[entry["name"]] = Let(tuple(takes), parse(entry["means"]), sorts, entry["latex"])
    return lets
