"""The claims that one run can see: the built-in ones, and those in the files that the user named."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from pacproofs.claims.built_in import BUILT_IN
from pacproofs.claims.claim import Claim, Sources, in_table, read_claim, read_definition
from pacproofs.claims.schema import ClaimTable, SpecFile
from pacproofs.claims.unsolved import unsolved
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.written import Form
from pacproofs.engine.statement import find_model
from pacproofs.errors import InputError, nearest, suggest
from pacproofs.models import MODELS, Model, with_built_in
from pacproofs.support.files import in_file, inside, read_toml

MAX_CITATION_DEPTH = 40
Target = str | PathLike[str]
# A user's file is known by a Path and a built-in one by a string, so the two never collide.
File = Path | str


class _TooDeep(Exception):
    """A chain of citations is too long. That is reported once, at the start of the chain."""


class Library:
    """A citation is looked up in its own file, then in the user's other files, then among the built-in claims.

    A user's model hides a built-in one of its name. In the built-in claims it stands in for that one too,
    unless it is a [[class]], or has taken the name of a model that speaks of any class.
    """

    def __init__(
        self, paths: Iterable[Target] = (), models: Iterable[Model] = (), read: Mapping[Path, SpecFile] | None = None
    ) -> None:
        """`read` has further files of the user's, which have been read already."""
        self.python_models = list(models)
        own = {path: read_toml(path, SpecFile) for path in spec_paths(paths)}
        own.update(read or {})
        self.own = list(own)
        layers: list[Any] = [BUILT_IN, own]
        self.files: Mapping[File, SpecFile] = ChainMap(*layers)  # which lists the user's files first
        self.models = with_built_in([*self.python_models, *self._read_classes()])
        self._models_of_built_in = with_built_in(filter(_stands_in, self.python_models))
        self._claim_indices: dict[File, dict[str, int]] = {place: self._index_claims(place) for place in self.own}
        if any(file.definition for file in own.values()):
            self._definition_indices  # noqa: B018 (a fault in them is reported at once)
        # Each is read when it is first asked for.
        self._claims: dict[tuple[File, str], Claim] = {}
        self._definitions: dict[tuple[str, Model], Claim] = {}
        self._theorems: dict[Model, list[Claim]] = {}
        self._reading: list[tuple[File, str]] = []  # the chain of citations that is being followed

    def _read_classes(self) -> Iterable[Model]:
        in_python = {model.name for model in self.python_models}
        for place in self.own:
            for index, table in enumerate(self.files[place].classes):
                if table.id in in_python:
                    cause = f"both a [[class]] and a Python model are called '{table.id}'"
                    with in_table(place, "class", index, table.id), inside("", "id"):
                        raise InputError(cause, "rename one of them", code="repeated-id", name=table.id)
        tables = [(place, table) for place in self.own for table in self.files[place].classes]
        if not tables:
            return []
        from pacproofs.engine.classes.model import read_classes  # few files have a class, and it is slow to import

        return read_classes(tables).values()

    def _index_claims(self, place: File) -> dict[str, int]:
        indices: dict[str, int] = {}
        for index, table in enumerate(self.files[place].claim):
            if table.id in indices:
                with in_table(place, "claim", index, table.id), inside("", "id"):
                    raise InputError("two claims have this id", "rename one of them", code="repeated-id", name=table.id)
            indices[table.id] = index
        return indices

    def _indices(self, place: File) -> dict[str, int]:
        """The position in this file of each claim, by its id."""
        if place not in self._claim_indices:
            self._claim_indices[place] = self._index_claims(place)
        return self._claim_indices[place]

    @cached_property
    def _definition_indices(self) -> dict[tuple[str, Model], tuple[File, int]]:
        """Where each definition of each model is written. A user's file may repeat one of ours word for word."""
        indices: dict[tuple[str, Model], tuple[File, int]] = {}
        places: list[File] = [*BUILT_IN.with_definitions(), *self.own]
        for place in places:
            for index, table in enumerate(self.files[place].definition):
                with in_table(place, "definition", index, table.id):
                    for position, name in enumerate(table.models):
                        with inside("", "models", position):
                            model = find_model(name, self.sources(place).models)
                            if (table.id, model) not in indices and place in self.own:
                                _check_takes_definitions(model)
                        first_place, first_index = indices.setdefault((table.id, model), (place, index))
                        if self.files[first_place].definition[first_index] != table:
                            cause = "the model has another definition of this id"
                            raise InputError(cause, "restore or rename this one", code="repeated-id").within("", "id")
        return indices

    def claims(self, places: Iterable[File]) -> list[Claim]:
        return [self._read(place, name) for place in places for name in self._indices(place)]

    def built_in(self) -> list[Claim]:
        return self.claims(BUILT_IN)

    def tables(self) -> list[tuple[File, ClaimTable]]:
        """Every claim as it is written, with its file. No formula is read, and a user's claim hides one of ours."""
        own = [(place, table) for place in self.own for table in self.files[place].claim]
        hidden = {table.id for _, table in own}
        ours = [(place, table) for place in BUILT_IN for table in BUILT_IN[place].claim if table.id not in hidden]
        return [*own, *ours]

    def find(self, name: str, near: File | None = None) -> Claim:
        """The claim that this id names in the file `near`."""
        return self._read(self._place_of(name, near), name)

    def sharper(self, claim: Claim) -> list[Claim]:
        return [self.find(name, claim.place) for name in claim.table.sharper]

    def sources(self, near: File | None = None) -> Sources:
        return Sources(
            self._models_of_built_in if isinstance(near, str) else self.models,
            lambda name: self.find(name, near),
            self.definition,
            self.definitions_of,
            self.library_theorems,
            self.dimension,
        )

    def theorems_about(self, model: Model) -> list[Claim]:
        """Ours that are proved, and the user's that come with a proof or a citation. None speaks of a member."""
        places: list[File] = [*self.own, *BUILT_IN.about(model.name)]
        claims = [
            self._read(place, table.id)
            for place in places
            for table in self.files[place].claim
            if table.model == model.name and _is_theorem(table, is_built_in=isinstance(place, str))
        ]
        return [claim for claim in claims if claim.statement.model is model and not claim.statement.members]

    def library_theorems(self, model: Model) -> list[Claim]:
        """The theorems about a model, and each again as it stands before it is solved for m."""
        from pacproofs.claims.certificates import has_unsolved_form  # which loads the kernel

        if model not in self._theorems:
            theorems = self.theorems_about(model)
            # Whether the proof of one of ours still stands when it is cut short was settled when it was certified.
            to_cut = [claim for claim in theorems if not claim.is_built_in or has_unsolved_form(claim)]
            self._theorems[model] = [*theorems, *filter(None, map(unsolved, to_cut))]
        return self._theorems[model]

    def dimension(self, model: Model) -> list[Claim]:
        """The built-in claims that say what vc(H) is in this model, or is at most, and assume nothing."""
        if self._models_of_built_in.get(model.name) is not model:
            return []
        return [
            self._read(place, table.id)
            for place in BUILT_IN.about(model.name)
            for table in BUILT_IN[place].claim
            if table.model == model.name and _bounds_the_dimension(table) and (place, table.id) not in self._reading
        ]

    def definition(self, name: str, model: Model | None) -> Claim:
        if model is None or (name, model) not in self._definition_indices:
            known = sorted(known for known, owner in self._definition_indices if owner is model)
            cure = suggest(name, known)
            if nearest(name, known):
                cure += f" It has {', '.join(known)}"
            cause = f"this claim's model has no definition '{name}'"
            raise InputError(cause, cure, code="unknown-definition", name=name)
        if (name, model) not in self._definitions:
            place, index = self._definition_indices[name, model]
            with in_table(place, "definition", index, name):
                definition = read_definition(self.files[place].definition[index], place, model)
            is_trusted = definition.is_built_in and not model.has_user_code
            self._definitions[name, model] = replace(definition, is_trusted=is_trusted, index=index)
        return self._definitions[name, model]

    def definitions_of(self, model: Model | None) -> list[Claim]:
        if model is None:
            return []
        return [self.definition(name, model) for name, owner in self._definition_indices if owner is model]

    def definitions(self, places: Iterable[File], *, in_full: bool = False) -> list[Claim]:
        """Each definition in these files, on each of its models. If they are searched `in_full`, none is trusted."""
        definitions = []
        for place in places:
            for table in self.files[place].definition:
                for name in table.models:
                    definition = self.definition(table.id, self.sources(place).models[name])
                    if in_full and definition.is_trusted:
                        definition = replace(definition, is_trusted=False)
                    definitions.append(definition)
        return definitions

    def _place_of(self, name: str, near: File | None) -> File:
        if near and name in self._indices(near):
            return near
        users_files = [] if isinstance(near, str) else self.own  # a built-in claim never cites a user's
        places = [place for place in users_files if name in self._indices(place)] or BUILT_IN.with_claim(name)
        if len(places) > 1:
            cause = f"both {places[0]} and {places[1]} have a claim '{name}'"
            raise InputError(cause, "rename one of them", code="repeated-id", name=name)
        if places:
            return places[0]
        known = [known for place in self.files for known in self._indices(place)]
        raise InputError(f"no claim or file is called '{name}'", suggest(name, known), code="unknown-claim", name=name)

    def _read(self, place: File, name: str) -> Claim:
        key = (place, name)
        if key in self._reading:
            raise InputError("the citations go round in a circle", "remove one of them", code="circular-citation")
        depth = self._claims[key].depth if key in self._claims else 1
        if len(self._reading) + depth > MAX_CITATION_DEPTH:
            raise _TooDeep
        if key not in self._claims:
            self._reading.append(key)
            try:
                self._claims[key] = self._read_afresh(place, name)
            finally:
                self._reading.pop()
        return self._claims[key]

    def _read_afresh(self, place: File, name: str) -> Claim:
        index = self._indices(place)[name]
        table = self.files[place].claim[index]
        with in_table(place, "claim", index, name):
            if table.corrected_by:
                with inside("", "corrected_by"):
                    self._place_of(table.corrected_by, place)
            for position, link in enumerate(table.sharper):
                with inside("", "sharper", position):
                    self._place_of(link, place)
            try:
                return read_claim(table, place, self.sources(place), index)
            except _TooDeep:
                if len(self._reading) > 1:
                    raise
                cause = f"citations are nested more than {MAX_CITATION_DEPTH} deep"
                raise InputError(cause, "shorten the chain", code="too-deep") from None


def _stands_in(model: Model) -> bool:
    """Whether the built-in claims about the model of this name are to be checked of this one."""
    built_in = MODELS.get(model.name)
    return built_in is not None and (model.concepts is built_in.concepts or not built_in.setting.any_class)


def _check_takes_definitions(model: Model) -> None:
    """A built-in class has its own definitions, and takes no more."""
    if model.name in MODELS and model.concepts is MODELS[model.name].concepts:
        cause = f"the model '{model.name}' has its own definitions"
        raise InputError(cause, "state this as a claim", code="not-a-definition")


def _is_theorem(table: ClaimTable, *, is_built_in: bool) -> bool:
    if not table.show or table.is_erratum:
        return False
    return table.expect == "proved" if is_built_in else bool(table.has_proof or table.assumed)


def _bounds_the_dimension(table: ClaimTable) -> bool:
    if table.assume or not table.show:
        return False
    show = parse(table.show)
    return isinstance(show, Form) and show.op in ("==", "<=") and show.args[0] == parse("vc(H)")


def spec_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.toml"))


def spec_paths(paths: Iterable[Target]) -> list[Path]:
    """The files that these paths name, each once. A folder stands for the TOML files in it."""
    files: list[Path] = []
    for path in map(Path, paths):
        named = spec_files(path) if path.is_dir() else [path]
        if not named:
            error = InputError("this folder holds no .toml file", "name a spec file", code="no-claim")
            raise error.at(file=str(path))
        files += named
    return list(dict.fromkeys(files))


def select(targets: Sequence[Target], models: Iterable[Model] = ()) -> tuple[Library, list[Claim]]:
    """The claims that ids and paths name. An id from a named file picks that claim out of it."""
    words = [target for target in targets if isinstance(target, str)]
    ids = [word for word in words if BUILT_IN.with_claim(word) or not is_path(word)]
    library = Library([target for target in targets if target not in ids], models)
    if not targets:
        return library, library.built_in()
    own = library.claims(library.own)
    definitions = library.definitions(library.own)
    if library.own and not own and not definitions:
        with in_file(library.own[0]):
            raise InputError("there is no claim in it", "start one with the line [[claim]]", code="no-claim")
    named = [library.find(name) for name in dict.fromkeys(ids)]
    if any(claim in own for claim in named):
        return library, named
    return library, [*own, *named, *definitions]


def select_model(targets: Sequence[Target], models: Iterable[Model] = ()) -> tuple[Library, Model]:
    """The model that the last target names, or else the only one in the user's files."""
    last = targets[-1] if targets else None
    if last and isinstance(last, str) and (last in MODELS or not is_path(last)):
        library = Library(targets[:-1], models)
        return library, find_model(last, library.models)
    library = Library(targets, models)
    own = {table.id for place in library.own for table in library.files[place].classes}
    own |= {model.name for model in library.python_models}
    if len(own) != 1:
        cure = f"add the id of one: {', '.join(sorted(own))}" if own else "name a [[class]] and its file, or a model"
        raise InputError("there is not just one class", cure, code="not-one-class")
    return library, library.models[own.pop()]


def is_path(word: str) -> bool:
    """Whether a word on the command line is a path, unless it is one of our own ids."""
    return word.lower().endswith(".toml") or "/" in word or "\\" in word or Path(word[:200]).exists()
