"""The text of a claim, as its author wrote it, for a reader to edit."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomlkit

from pacproofs.claims.claim import Claim, path_of
from pacproofs.claims.library import Library
from pacproofs.support.files import read_text

# These would be about the claim as it was, and not as it has been edited.
STALE = ("expect", "corrected_by", "source", "plain", "sketch", "sharper")


def editable(library: Library, claims: Sequence[Claim], *, as_it_is: bool = False) -> str | None:
    """A spec file that stands alone: the claims, and what they name of the project's own. None if that takes Python."""
    needed = list(claims)
    for claim in needed:  # which grows
        named = [*claim.support, *claim.definitions(), *(library.sharper(claim) if as_it_is else ())]
        needed += [part for part in named if not part.is_built_in and part not in needed]
    models = [claim.statement.model for claim in needed if claim.statement.model]
    if any(model.has_user_code for model in models):
        return None
    classes = {model.name for model in models if model.wording}
    texts = [text for place in library.own for name in sorted(classes) for text in _tables(place, "class", name, ())]
    for claim in needed:
        dropped = ("corrected_by",) if as_it_is else STALE
        texts += _tables(claim.place, "definition" if claim.is_definition else "claim", claim.id, dropped)
    return "\n".join(dict.fromkeys(texts))


def _tables(place: Path | str, kind: str, name: str, dropped: Sequence[str]) -> Iterator[str]:
    """The text of each table of this kind and id in the file, less the dropped keys."""
    for table in _parsed(read_text(path_of(place))).get(kind, []):
        if table["id"] == name:
            # An inline table is written out afresh, and any other keeps its layout.
            own = table if isinstance(table, tomlkit.items.Table) else table.unwrap()
            alone: Any = tomlkit.parse(tomlkit.dumps({kind: [own]}))
            for key in dropped:
                alone[kind][0].pop(key, None)
            yield tomlkit.dumps(alone).strip() + "\n"


@lru_cache(maxsize=64)
def _parsed(text: str) -> Any:
    return tomlkit.parse(text)
