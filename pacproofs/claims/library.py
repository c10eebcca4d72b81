"""The claims that one run can see: the built-in ones, and those in the files that the user named."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

from pacproofs.claims.claim import Claim, Sources, read_claim, read_definition, unsolved
from pacproofs.claims.schema import ClaimTable, DefinitionTable, SpecFile
from pacproofs.engine.classes.model import read_classes
from pacproofs.engine.statement import find_model
from pacproofs.errors import InputError, suggest
from pacproofs.models import MODELS, Model, with_built_in
from pacproofs.support.files import PRELUDE, SPEC, inside, read_toml

MAX_CITATION_DEPTH = 40
Target = str | PathLike[str]


@cache
def built_in_files() -> dict[str, SpecFile]:
    return {f"spec/{path.name}": read_toml(path, SpecFile) for path in sorted(SPEC.glob("*.toml")) if path != PRELUDE}


class _TooDeep(Exception):
    """It is reported once, at the start of the chain."""


class Library:
    """A citation is looked up in its own file, then in the user's other files, then among the built-in claims.

    A user's model hides a built-in one of its name. In the built-in claims it stands in for that one too,
    unless it is a [[class]], or has taken the name of a model that speaks of any class.
    """

    def __init__(
        self, paths: Iterable[Target] = (), models: Iterable[Model] = (), read: Mapping[Path, SpecFile] | None = None
    ) -> None:
        self.python_models = list(models)
        # A user's file is keyed by a Path and a built-in one by a string, so the two never collide.
        self.files: dict[Path | str, SpecFile] = {path: read_toml(path, SpecFile) for path in spec_paths(paths)}
        self.files.update((read or {}).items())
        self.own = list(self.files)
        classes = read_classes((place, table) for place in self.own for table in self.files[place].classes)
        for name in classes.keys() & {model.name for model in self.python_models}:
            raise InputError(f"both a [[class]] and a Python model are called '{name}'; rename one of them")
        self.models = with_built_in([*self.python_models, *classes.values()])
        self._for_built_in = with_built_in(filter(_stands_in, self.python_models))
        self.files.update(built_in_files().items())
        self.tables = {place: self._index(place) for place in self.files}
        self._claims: dict[tuple[Path | str, str], Claim] = {}
        self._defined = self._index_definitions()
        self._definitions: dict[tuple[str, Model], Claim] = {}
        self._held: dict[Model, list[Claim]] = {}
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
        return Sources(
            self._for_built_in if isinstance(near, str) else self.models,
            lambda name: self.find(name, near),
            self.definition,
            self.held,
            self.dimension,
        )

    def held(self, model: Model) -> list[Claim]:
        """The theorems about a model: ours that are proved, and the user's that come with a proof or a citation."""
        if model not in self._held:
            found = (
                self._read(place, name)
                for place, tables in self.tables.items()
                for name, table in tables.items()
                if table.model == model.name and table.show and not table.is_erratum
                if (table.step or table.assumed if place in self.own else table.expect == "proved")
            )
            whole = [claim for claim in found if claim.statement.model is model and not claim.statement.members]
            self._held[model] = [*whole, *filter(None, map(unsolved, whole))]
        return self._held[model]

    def dimension(self, model: Model) -> list[Claim]:
        """The built-in claims that say what vc(H) is in this model, or is at most, and assume nothing."""
        found = [
            (place, table.id)
            for place in built_in_files()
            for table in self.tables[place].values()
            if table.model == model.name and not table.assume
            if (table.show or "").startswith(("vc(H) ==", "vc(H) <="))
        ]
        is_ours = self._for_built_in.get(model.name) is model
        return [self._read(*key) for key in found if is_ours and key not in self._reading]

    def definition(self, name: str, model: Model | None) -> Claim:
        known = [known for known, of in self._defined if of is model]
        if model is None or name not in known:
            cure = suggest(name, known)
            every = f" It has {', '.join(sorted(known))}" * cure.endswith("?")
            raise InputError(f"this claim's model has no definition '{name}'; {cure}{every}")
        if (name, model) not in self._definitions:
            place, table = self._defined[name, model]
            with inside(f"{place}: definition '{name}'"):
                found = read_definition(table, place, model)
            self._definitions[name, model] = replace(found, is_trusted=found.is_built_in and not model.python)
        return self._definitions[name, model]

    def definitions(self, places: Iterable[Path | str], *, in_full: bool = False) -> list[Claim]:
        """If they are to be searched `in_full`, none is trusted."""
        listed = [(place, table) for place in places for table in self.files[place].definition]
        found = (self.definition(t.id, self.sources(place).models[name]) for place, t in listed for name in t.models)
        return [replace(one, is_trusted=False) if in_full and one.is_trusted else one for one in found]

    def _index_definitions(self) -> dict[tuple[str, Model], tuple[Path | str, DefinitionTable]]:
        """A built-in class has its own definitions, and takes no more."""
        found: dict[tuple[str, Model], tuple[Path | str, DefinitionTable]] = {}
        for place in (*built_in_files(), *self.own):
            for table in self.files[place].definition:
                with inside(f"{place}: definition '{table.id}'"):
                    for name in table.models:
                        model = find_model(name, self.sources(place).models)
                        is_built_in = name in MODELS and model.concepts is MODELS[name].concepts
                        if (table.id, model) not in found and is_built_in and place in self.own:
                            raise InputError(f"the model '{name}' has its own definitions; state this as a claim")
                        if found.setdefault((table.id, model), (place, table))[1] != table:
                            raise InputError("the model has another definition of this id; restore or rename this one")
        return found

    def sharper(self, claim: Claim) -> list[Claim]:
        return [self.find(name, claim.place) for name in claim.table.sharper]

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
        if len(self._reading) + (self._claims[key].depth if key in self._claims else 1) > MAX_CITATION_DEPTH:
            raise _TooDeep
        if key not in self._claims:
            self._reading.append(key)
            try:
                with inside(f"{place}: claim '{name}'"):
                    table = self.tables[place][name]
                    for link in filter(None, [table.corrected_by, *table.sharper]):
                        self._place_of(link, place)
                    self._claims[key] = read_claim(table, place, self.sources(place))
            except _TooDeep as error:
                if len(self._reading) > 1:
                    raise
                raise InputError(
                    f"{place}: claim '{name}': citations are nested more than {MAX_CITATION_DEPTH} deep; "
                    "shorten the chain"
                ) from error
            finally:
                self._reading.pop()
        return self._claims[key]


def _stands_in(model: Model) -> bool:
    built_in = MODELS.get(model.name)
    return built_in is not None and (model.concepts is built_in.concepts or not built_in.setting.any_class)


def spec_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.toml"))


def spec_paths(paths: Iterable[Target]) -> list[Path]:
    """A folder stands for the TOML files in it."""
    found: list[Path] = []
    for path in map(Path, paths):
        files = spec_files(path) if path.is_dir() else [path]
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


def select_model(targets: Sequence[Target], models: Iterable[Model] = ()) -> tuple[Library, Model]:
    """The model that the last target names, or else the only one in the user's files."""
    last = targets[-1] if targets else None
    name = last if isinstance(last, str) and (last in MODELS or not _looks_like_path(last)) else None
    library = Library(targets[:-1] if name else targets, models)
    if name:
        return library, find_model(name, library.models)
    own = {table.id for place in library.own for table in library.files[place].classes}
    own |= {model.name for model in library.python_models}
    if len(own) != 1:
        cure = f"add the id of one: {', '.join(sorted(own))}" if own else "name a [[class]] and its file, or a model"
        raise InputError(f"there is not just one class; {cure}")
    return library, library.models[own.pop()]


def _looks_like_path(target: str) -> bool:
    return target.lower().endswith(".toml") or "/" in target or "\\" in target or Path(target[:200]).exists()
