"""A proof that is handed in as tables of steps, in whatever notation, read into the strict syntax."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import Field

from pacproofs.claims.claim import Claim, Sources, Step, read_step
from pacproofs.claims.hints import named_by
from pacproofs.claims.schema import MAX_ITEMS, Named, StepTable
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import names
from pacproofs.core.logic.sorts import INT, REAL, Sort, members
from pacproofs.engine.statement import read_statement
from pacproofs.errors import InputError
from pacproofs.grading.intake.answers import is_blank
from pacproofs.grading.kinds.proofs.reading import Reading
from pacproofs.grading.kinds.proofs.sketch import Sketch
from pacproofs.grading.kinds.typed import read_as, unescaped
from pacproofs.support.files import Table, inside, validate
from pacproofs.syntax.declarations import read_head, read_kind, read_name
from pacproofs.syntax.reader import read
from pacproofs.syntax.strict import strict
from pacproofs.syntax.tokens import spelt
from pacproofs.syntax.vocabulary import Vocabulary

NUMBERS = {"int": INT, "real": REAL}
NOT_ALLOWED = "not-allowed"  # the step can be read, and rests on what the question does not grant


class Tables(Table):
    let: Named = Field(default={})
    step: list[dict[str, Any]] = Field(min_length=1, max_length=MAX_ITEMS)

    @classmethod
    def of(cls, answer: Any) -> "Tables":
        if isinstance(answer, list):  # headed [[proof]]
            answer = {"step": answer}
        if isinstance(answer, dict):
            filled = {key: value for key, value in answer.items() if not (key == "answer" and is_blank(value))}
            answer = {"step" if key.casefold() in ("step", "steps") else key: value for key, value in filled.items()}
            if isinstance(answer.get("step"), dict):
                answer["step"] = [answer["step"]]
        return validate(_unescaped(answer), cls)

    @property
    def variables(self) -> list[str]:
        """The names that any step declares."""
        tables = [value for step in self.step for key, value in step.items() if key.casefold() == "given"]
        return [read_name(name) for table in tables if isinstance(table, dict) for name in table]


def read_tables(tables: Tables, claim: Claim, sources: Sources) -> Reading:
    """`claim` has no proof, and only those lets that students are shown."""
    reader = StepReader(claim.statement.scope)
    lets = _with_lets(claim.table.let, reader.lets(tables.let, tables.variables))
    statement = read_statement(claim.statement.wording.model_copy(update={"let": lets}), sources.models)
    reader.scope = statement.scope
    steps, slips = list[Step](), list[InputError]()
    for number, data in enumerate(tables.step, 1):
        try:
            if not is_blank(data):
                with inside(f"Step number {number} was left out"):
                    earlier = [step.id for step in steps]
                    table = reader.step(_step_table(number, data, earlier))
                    steps.append(read_step(table, statement, sources))
        except InputError as error:
            slips.append(error)
    named = named_by([step.table for step in steps], statement.model, sources)
    own = claim.table.model_copy(update={"let": lets})
    claim = replace(claim, table=own, statement=statement, steps=tuple(steps), named=named)
    return Reading(claim, slips, Sketch.of_tables(steps), reader.readings, frozenset(reader.words))


def preview_tables(tables: Tables) -> list[str]:
    """How they are read where there is no question."""
    reader = StepReader(Scope({}, {}, {}), is_open=True)
    reader.lets(tables.let, tables.variables)
    ids: list[str] = []
    for number, data in enumerate(tables.step, 1):
        if not is_blank(data):
            with inside(f"step number {number}"):
                ids.append(reader.step(_step_table(number, data, ids)).id)
    return [f"the steps {', '.join(ids)}", *reader.readings]


def _with_lets(stated: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    """The claim's lets and the student's. The claim's may be repeated, but not changed."""
    lets = dict(stated)
    theirs = {read_head(head): head for head in lets}
    for head, body in own.items():
        head = theirs.get(read_head(head), head)
        if head in stated and parse(body) != parse(stated[head]):
            error = InputError("the question defines it already", "leave it out", code="name-taken")
            raise error.within(f"let '{head}'")
        lets[head] = body
    return lets


def _unescaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unescaped(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [*map(_unescaped, value)]
    return unescaped(value) if isinstance(value, str) else value


def _step_table(number: int, typed: dict[str, Any], earlier: Sequence[str]) -> StepTable:
    """Blank keys are left out, but an empty `assume` means that the step needs no premise."""
    data = {key.casefold(): value for key, value in typed.items() if key == "show" or not is_blank(value)}
    data["id"] = str(data.get("id", f"step-{number}"))
    for key in ("uses", "cite", "definitions"):
        names = data.get(key, [])
        if isinstance(names, str | int | list):
            data[key] = [_as_an_id(name) for name in (names if isinstance(names, list) else [names])]
    if typed.get("assume") == []:
        data["assume"] = []
    table = validate(data, StepTable)
    if table.assumed is not None:
        raise InputError("'assumed' proves nothing here", "cite a lemma that the question allows", code=NOT_ALLOWED)
    if table.id in earlier:
        raise InputError(f"an earlier step is called '{table.id}' too", "rename one of them", code="name-taken")
    return table


def _as_an_id(hint: object) -> str:
    """A hint costs nothing, whatever it is."""
    return "-".join(re.findall(r"\w[\w.-]*", str(hint)))[:100] or "_"


@dataclass
class StepReader:
    """With `is_open` there is no question, so every name is taken on trust."""

    scope: Scope
    is_open: bool = False
    readings: list[str] = field(default_factory=list)  # how each formula was read, where that is not as it was typed
    words: set[str] = field(default_factory=set)  # all that the formulas use, as typed and as read

    def formula(self, subject: str, key: str, typed: str, local: Mapping[str, Sort | None]) -> str:
        with inside(f'{key} "{" ".join(typed.split())[:80]}"'):
            tree = read(typed, self.scope, local, is_open=self.is_open)
        text = strict(tree)
        self.words |= names(tree) | {token.text for token in spelt(typed)}
        if reading := read_as(typed, text, f"{subject}, `{key}`"):
            self.readings.append(reading)
        return text

    def lets(self, typed: Mapping[str, str], variables: list[str]) -> dict[str, str]:
        """A let is expanded where it is used, so it may mention any other, and any of the steps' `variables`."""
        heads = {head: read_head(head) for head in typed}
        later = dict.fromkeys(name for name, _ in heads.values())
        unbound = dict.fromkeys(name for name in variables if name not in self.scope.names())
        lets = {}
        for head, (name, parameters) in heads.items():
            local = {**unbound, **later, **dict.fromkeys(parameters)}
            body = self.formula(f"In '{head}'", "let", typed[head], local)
            lets[_head_text(name, parameters)] = body
            later.pop(name, None)
            self.scope = replace(self.scope, lets={**self.scope.lets, name: Let(parameters, parse(body))})
        return lets

    def step(self, table: StepTable) -> StepTable:
        subject = f"In step '{table.id}'"
        local: dict[str, Sort | None] = {}

        def formula(key: str, typed: str, parameters: tuple[str, ...] = ()) -> str:
            return self.formula(subject, key, typed, {**local, **dict.fromkeys(parameters)})

        given = {}
        for typed_name, typed_kind in table.given.items():
            name, kind = read_name(typed_name), read_kind(typed_kind)
            given[name] = kind or formula("given", typed_kind)
            local[name] = NUMBERS[kind] if kind else self.member_sort(given[name], local)
        substitution = {}
        for head, value in table.substitution.items():
            name, parameters = read_head(head)
            substitution[_head_text(name, parameters)] = formula("with", value, parameters)
        changes = {
            "given": given,
            "assume": None if table.assume is None else [formula("assume", premise) for premise in table.assume],
            "when": None if table.when is None else formula("when", table.when),
            "on": None if table.on is None else read_name(table.on),
            "terms": [formula("terms", term) for term in table.terms],
            "substitution": substitution,
            "show": formula("show", table.show),
        }
        return table.model_copy(update=changes)

    def member_sort(self, collection: str, local: Mapping[str, Sort | None]) -> Sort | None:
        sort = Vocabulary(self.scope, local).sort(parse(collection))
        return members(sort) if sort else None


def _head_text(name: str, parameters: tuple[str, ...]) -> str:
    return f"{name}({', '.join(parameters)})" if parameters else name
