"""What `show` and `find` say of a claim, a model, a definition, a rule or a name, in plain text. Nothing is checked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from inspect import cleandoc
from pathlib import Path
from typing import Literal

from pacproofs.claims.built_in import BUILT_IN
from pacproofs.claims.finding import find_claims, mentions
from pacproofs.claims.library import File, Library
from pacproofs.claims.readings import as_declared
from pacproofs.claims.schema import ClaimTable, DefinitionTable, StepTable
from pacproofs.core.formula.prelude import prelude
from pacproofs.core.kernel.rules import RULES
from pacproofs.core.logic.terms import Operator
from pacproofs.errors import InputError, nearest
from pacproofs.models import MODELS, Model
from pacproofs.models.glossary import words
from pacproofs.report import ClassWording, Record

Kind = Literal["claim", "model", "definition", "rule", "name"]
COMMANDS = {"varepsilon": "eps", "le": "<=", "ge": ">=", "ne": "!=", "dots": "...", "lvert": "|", "rvert": "|"}


class Entry(Record):
    kind: Kind
    name: str
    title: str
    fields: dict[str, list[str]]  # the lines under each heading


class Shown(Record):
    format: Literal[1] = 1
    entries: list[Entry]


class Found(Record):
    format: Literal[1] = 1
    entries: list[Entry]  # the claims, with the best match first
    others: list[Entry]  # the rules, models and definitions whose names or titles match
    is_partial: bool  # whether no claim has all the words, so that these have only some
    respelt: dict[str, str]


def show(library: Library, names: Sequence[str]) -> Shown:
    """All that each name stands for. With no name, it is all that the user's files have."""
    if not names:
        return Shown(entries=[*_own_entries(library)])
    entries: list[Entry] = []
    for name in dict.fromkeys(names):
        entries += [*_called(library, name)] or [*_called(library, _usual_spelling(name))] or _unknown(library, name)
    return Shown(entries=entries)


def find(library: Library, typed: str) -> Found:
    tables = [table for _, table in library.tables()]
    matches = find_claims(tables, typed)
    claims = [_entry("claim", tables[i].id, tables[i].title, _statement(tables[i])) for i in matches.indices]
    others = [_entry("rule", name, "", {}) for name in RULES]
    others += [_entry("model", name, "", {}) for name in library.models]
    others += [_entry("definition", table.id, table.title, {}) for _, table in _definitions(library)]
    others = [entry for entry in others if mentions(typed, entry.name, entry.title)]
    return Found(entries=claims, others=others, is_partial=matches.is_partial, respelt=dict(matches.respelt))


def _called(library: Library, name: str) -> Iterator[Entry]:
    own: list[File] = [place for place in library.own if name in (table.id for table in library.files[place].claim)]
    for place in own or BUILT_IN.with_claim(name):
        yield from (_claim(table, place) for table in library.files[place].claim if table.id == name)
    if name in library.models:
        yield _model(library, library.models[name])
    yield from (_definition(table, place) for place, table in _definitions(library) if table.id == name)
    if name in RULES:
        yield _rule(name)
    if name in words("symbols") or name in prelude():
        yield _name(name)


def _own_entries(library: Library) -> Iterator[Entry]:
    yield from (_model(library, model) for model in library.models.values() if model is not MODELS.get(model.name))
    for place in library.own:
        yield from (_definition(table, place) for table in library.files[place].definition)
        yield from (_claim(table, place) for table in library.files[place].claim)


def _usual_spelling(name: str) -> str:
    """As in "Union bound", or "[hoeffding]"."""
    return re.sub(r"[\s_]+", "-", name.strip("[] ")).lower()


def _unknown(library: Library, name: str) -> list[Entry]:
    known = [table.id for _, table in library.tables()] + [table.id for _, table in _definitions(library)]
    similar = nearest(_usual_spelling(name), [*known, *library.models, *RULES])
    cure = f"did you mean '{similar}'?" if similar else "'pacproofs find WORDS' looks for a claim by its words"
    raise InputError(f"no claim, model, definition or rule is called '{name}'", cure, code="unknown-name", name=name)


def _definitions(library: Library) -> list[tuple[File, DefinitionTable]]:
    places: list[File] = [*library.own, *BUILT_IN.with_definitions()]
    return [(place, table) for place in places for table in library.files[place].definition]


def _entry(kind: Kind, name: str, title: str, fields: dict[str, list[str]]) -> Entry:
    filled = {heading: lines for heading, lines in fields.items() if any(lines)}
    return Entry(kind=kind, name=name, title=_spoken(title), fields=filled)


def _claim(table: ClaimTable, place: File) -> Entry:
    fields: dict[str, list[str]] = {
        "in words": [_spoken(table.plain)],
        **_statement(table),
        "cite as": [] if table.is_erratum or not table.show else [_citation(table)],
        "expect": [table.expect or ""],
        "assumed": [table.assumed or ""],
        "sharper": [", ".join(table.sharper)],
        "source": [table.source],
        "file": [str(Path(place))],
        "sketch": table.sketch.strip().splitlines(),
        "proof": [*(table.proof or "").strip().splitlines(), *_steps(table.step)],
    }
    return _entry("claim", table.id, table.title, fields)


def _statement(table: ClaimTable) -> dict[str, list[str]]:
    return {
        "model": [table.model or ""],
        "given": _variables(table.given),
        "let": _abbreviations(table.let),
        "if": [*map(_one_line, table.assume)],
        "then" if table.assume else "show": [_one_line(table.show or table.in_words or "")],
        "warning": [_warning(table)],
    }


def _warning(table: ClaimTable) -> str:
    if not table.is_erratum:
        return ""
    fault = "it is false" if table.expect == "refuted" else "a step of its proof is false"
    return f"{fault}; see {table.corrected_by}" if table.corrected_by else fault


def _variables(given: dict[str, str]) -> list[str]:
    return [as_declared(name, kind) for name, kind in given.items()]


def _abbreviations(lets: dict[str, str]) -> list[str]:
    return [f"{head} := {_one_line(body)}" for head, body in lets.items()]


def _citation(table: ClaimTable) -> str:
    heads = [f"{name}(x)" if kind.startswith("maps(") else name for name, kind in table.given.items()]
    values = ", ".join(f"${head} := ...$" for head in heads)
    return f"[{table.id}], or to give values: [{table.id}] with {values}" if heads else f"[{table.id}]"


def _steps(steps: Iterable[StepTable]) -> Iterator[str]:
    for number, step in enumerate(steps, 1):
        conditions = [f"for {variable}" for variable in _variables(step.given)]
        conditions += [f"when {_one_line(step.when)}"] if step.when else []
        yield f"{number}. {step.id}: {', '.join([*conditions, _one_line(step.show)])}"
        if step.why:
            yield f"   {_spoken(step.why)}"


def _definition(table: DefinitionTable, place: File) -> Entry:
    fields = {
        "models": [", ".join(table.models)],
        "given": _variables(table.given),
        "let": _abbreviations(table.let),
        "show": [_one_line(table.show)],
        "file": [str(Path(place))],
        "sketch": table.sketch.strip().splitlines(),
    }
    return _entry("definition", table.id, table.title, fields)


def _rule(name: str) -> Entry:
    exactly = cleandoc(RULES[name].__doc__ or "").split("\n\n")
    fields = {"in words": [_spoken(words("rules").get(name, ""))], "exactly": [*map(_one_line, exactly)]}
    return _entry("rule", name, "", fields)


def _name(name: str) -> Entry:
    from pacproofs.syntax.strict import strict

    fields = {"in words": [_meaning(name)]}
    if let := prelude().get(name):
        fields["let"] = [f"{_head(name, let.parameters)} := {strict(let.body)}"]
    return _entry("name", name, "", fields)


def _model(library: Library, model: Model) -> Entry:
    is_ours = model is MODELS.get(model.name)
    about = words("models").get(model.name, {}).values() if is_ours else ()
    own_names = {name: op for name, op in model.concepts.symbols.items() if name in model.concepts.vocabulary}
    fields = {
        "in words": [_spoken(" ".join(about))],
        **(_class(model.wording) if model.wording else {}),
        "sizes": [", ".join(model.sizes)],
        "names": [_signature(name, op) + (f": {_meaning(name)}" if is_ours else "") for name, op in own_names.items()],
        "notation": [", ".join(["m, S, c, X, H", *(_head(name, let.parameters) for name, let in prelude().items())])],
        "definitions": [*_definitions_of(library, model)],
        "claims": [", ".join(table.id for _, table in library.tables() if table.model == model.name)],
    }
    return _entry("model", model.name, "", fields)


def _class(wording: ClassWording) -> dict[str, list[str]]:
    return {
        "dimension": [str(wording.dimension)],
        "parameters": [", ".join([*wording.parameters, *wording.assume])],
        "holds": [_one_line(wording.holds)],
        "learner": [_one_line(wording.learner or "")],
    }


def _definitions_of(library: Library, model: Model) -> Iterator[str]:
    for place, table in _definitions(library):
        if model.name in table.models and library.sources(place).models[model.name] is model:
            yield f"{table.id}: {_spoken(table.title)}" if table.title else table.id
            conditions = [f"for {variable}" for variable in _variables(table.given)]
            yield f"  {', '.join([*conditions, _one_line(table.show)])}"
            yield from (f"  where {abbreviation}" for abbreviation in _abbreviations(table.let))


def _signature(name: str, op: Operator) -> str:
    return _head(name, [str(sort) for sort in op.takes])


def _head(name: str, parameters: Sequence[str]) -> str:
    return f"{name}({', '.join(parameters)})" if parameters else name


def _meaning(name: str) -> str:
    _, meaning = words("symbols").get(name, ("", ""))
    return _spoken(meaning)


def _spoken(text: str) -> str:
    """A sentence on one line, with the simple LaTeX in it spelt out."""
    text = re.sub(r"\\(?:math\w+|text|operatorname)\{([^{}]*)\}", r"\1", _one_line(text))
    text = re.sub(r"\\([a-zA-Z]+)(?![a-zA-Z{])", lambda command: COMMANDS.get(command[1], command[1]), text)
    return re.sub(r"\$([^$]+)\$", r"\1", text)


def _one_line(text: str) -> str:
    return " ".join(text.split())
