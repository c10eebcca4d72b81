"""Our own spec files. A run needs few of them, so each is parsed only when it is first asked for."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from pacproofs.claims.schema import SpecFile
from pacproofs.support.files import PRELUDE, SPEC, read_toml


class BuiltInFiles(Mapping[str, SpecFile]):
    """By their names, such as "spec/vc.toml"."""

    def __init__(self) -> None:
        self._parsed: dict[str, SpecFile] = {}

    @cached_property
    def _texts(self) -> dict[str, str]:
        paths = sorted(path for path in SPEC.glob("*.toml") if path != PRELUDE)
        return {f"spec/{path.name}": path.read_text(encoding="utf-8") for path in paths}

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, place: str) -> SpecFile:
        if place not in self._texts:
            raise KeyError(place)
        if place not in self._parsed:
            self._parsed[place] = read_toml(SPEC.parent / place, SpecFile)
        return self._parsed[place]

    def with_claim(self, name: str) -> list[str]:
        places = self._mentioning(f'id = "{name}"')
        return [place for place in places if any(table.id == name for table in self[place].claim)]

    def about(self, model: str) -> list[str]:
        return self._mentioning(f'model = "{model}"')

    def with_definitions(self) -> list[str]:
        return self._mentioning("[[definition]]")

    def _mentioning(self, words: str) -> list[str]:
        """The files whose text has these words. We write every key in one way, so no other file need be parsed."""
        return [place for place, text in self._texts.items() if words in text]


BUILT_IN = BuiltInFiles()
