"""The claims that one run can see: the built-in ones, and those in the files that the user named."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path

from pacproofs.claims.claim import Claim, Sources, read_claim, read_definition
from pacproofs.claims.files import SPEC, inside, read_toml
from pacproofs.claims.schema import ClaimTable, DefinitionTable, SpecFile
from pacproofs.claims.statement import find_model
from pacproofs.errors import InputError, suggest
from pacproofs.models import MODELS, Model, with_built_in

MAX_CITATION_DEPTH = 40
Target = str | PathLike[str]


@cache
def built_in_files() -> dict[str, SpecFile]:
    return {f"spec/{path.name}": read_toml(path, SpecFile) for path in sorted(SPEC.glob("*.toml"))}


class Library:
    """A citation is looked up in its own file, then in the user's other files, then among the built-in claims.

    A model that is passed in replaces a built-in one of the same name.
    """

    def __init__(
        self, paths: Iterable[Target] = (), models: Iterable[Model] = (), read: Mapping[Path, SpecFile] | None = None
    ) -> None:
        self.models = with_built_in(models)
        # A user's file is keyed by a Path and a built-in one by a string, so the two never collide.
        self.files: dict[Path | str, SpecFile] = {path: read_toml(path, SpecFile) for path in spec_paths(paths)}
        self.files.update((read or {}).items())
        self.own = list(self.files)
        self.files.update(built_in_files().items())
        self.tables = {place: self._index(place) for place in self.files}
        self._claims: dict[tuple[Path | str, str], Claim] = {}
        self._defined = self._index_definitions()
        self._definitions: dict[tuple[str, Model], Claim] = {}
        self._reading: list[tuple[Path | str, str]] = []

    def _index(self, place: Path | str) -> dict[str, ClaimTable]:
        tables: dict[str, ClaimTable] = {}
        for table in self.files[place].claim:
            if tables.setdefault(table.id, table) is not table:
                raise InputError(f"{place}: claim '{table.id}': two claims have this id; rename one of them")
        return tables

    def claims(self, places: Iterable[Path | str]) -> list[Claim]:
        return [self._read(place, name) for place in places for name in self.tables[place]]

    def built_in(self) -> list[Claim]:
        return self.claims(built_in_files())

    def find(self, name: str, near: Path | str | None = None) -> Claim:
        return self._read(self._place_of(name, near), name)

    def sources(self, near: Path | str | None = None) -> Sources:
        return Sources(self.models, lambda name: self.find(name, near), self.definition)

    def definition(self, name: str, model: Model | None) -> Claim:
        known = [known for known, of in self._defined if model and of == model.name]
        if model is None or name not in known:
            raise InputError(f"this claim's model has no definition '{name}'; {suggest(name, known)}")
        if (name, model) not in self._definitions:
            place, table = self._defined[name, model.name]
            with inside(f"{place}: definition '{name}'"):
                self._definitions[name, model] = read_definition(table, str(place), model)
        return self._definitions[name, model]

    def definitions(self, places: Iterable[Path | str]) -> list[Claim]:
        listed = [table for place in places for table in self.files[place].definition]
        return [self.definition(table.id, self.models[name]) for table in listed for name in table.models]

    def _index_definitions(self) -> dict[tuple[str, str], tuple[Path | str, DefinitionTable]]:
        """A built-in model's definitions are fixed: a proof takes them as true."""
        found: dict[tuple[str, str], tuple[Path | str, DefinitionTable]] = {}
        for place in (*built_in_files(), *self.own):
            for table in self.files[place].definition:
                with inside(f"{place}: definition '{table.id}'"):
                    for name in table.models:
                        find_model(name, self.models)
                        if (table.id, name) not in found and name in MODELS and place in self.own:
                            raise InputError(f"the model '{name}' has its own definitions; state this as a claim")
                        if found.setdefault((table.id, name), (place, table))[1] != table:
                            raise InputError("the model has another definition of this id; restore or rename this one")
        return found

    def sharper(self, claim: Claim) -> list[Claim]:
        place = next(place for (place, _), read in self._claims.items() if read is claim)
        return [self.find(name, place) for name in claim.table.sharper]

    def _place_of(self, name: str, near: Path | str | None) -> Path | str:
        groups: list[Iterable[Path | str]] = [
            [near] if near else [],
            [] if isinstance(near, str) else self.own,
        ]
        for group in [*groups, built_in_files()]:
            places = [place for place in group if name in self.tables[place]]
            if len(places) > 1:
                raise InputError(f"both {places[0]} and {places[1]} have a claim '{name}'; rename one of them")
            if places:
                return places[0]
        known = [known for tables in self.tables.values() for known in tables]
        raise InputError(f"no claim or file is called '{name}'; {suggest(name, known)}")

    def _read(self, place: Path | str, name: str) -> Claim:
        key = (place, name)
        if key in self._reading:
            raise InputError("the citations go round in a circle; remove one of them")
        if len(self._reading) > MAX_CITATION_DEPTH:
            raise InputError(f"citations are nested more than {MAX_CITATION_DEPTH} deep; shorten the chain")
        if key not in self._claims:
            self._reading.append(key)
            try:
                with inside(f"{place}: claim '{name}'"):
                    table = self.tables[place][name]
                    for link in filter(None, [table.corrected_by, *table.sharper]):
                        self._place_of(link, place)
                    self._claims[key] = read_claim(table, str(place), self.sources(place))
            finally:
                self._reading.pop()
        return self._claims[key]


def spec_paths(paths: Iterable[Target]) -> list[Path]:
    """A folder stands for the TOML files in it."""
    found: list[Path] = []
    for path in map(Path, paths):
        files = sorted(path.glob("[!.]*.toml")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: this folder holds no .toml file; name a spec file")
        found += files
    return list(dict.fromkeys(found))


def select(targets: Sequence[Target], models: Iterable[Model] = ()) -> tuple[Library, list[Claim]]:
    """The claims that ids and paths name. An id from a named file picks that claim out of it."""
    built_in = {table.id for file in built_in_files().values() for table in file.claim}
    names = [t for t in targets if isinstance(t, str) and (t in built_in or not _looks_like_path(t))]
    library = Library([target for target in targets if target not in names], models)
    if not targets:
        return library, library.built_in()
    own = library.claims(library.own)
    defined = library.definitions(library.own)
    if library.own and not own and not defined:
        raise InputError(f"{library.own[0]}: there is no claim in it; start one with the line [[claim]]")
    named = [library.find(name) for name in dict.fromkeys(names)]
    return library, named if any(claim in own for claim in named) else [*own, *named, *defined]


def _looks_like_path(target: str) -> bool:
    return target.lower().endswith(".toml") or "/" in target or "\\" in target or Path(target[:200]).exists()
