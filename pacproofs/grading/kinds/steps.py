"""Reading the formulas of a student's proof, in whatever notation, into the strict syntax that the checker takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pacproofs.claims.schema import StepTable
from pacproofs.core.formula.parser import parse
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.written import names
from pacproofs.core.logic.sorts import INT, REAL, Sort, members
from pacproofs.grading.kinds.typed import read_as
from pacproofs.support.files import inside
from pacproofs.syntax.declarations import read_head, read_kind, read_name
from pacproofs.syntax.reader import read
from pacproofs.syntax.strict import strict
from pacproofs.syntax.tokens import spelt
from pacproofs.syntax.vocabulary import Vocabulary

NUMBERS = {"int": INT, "real": REAL}


@dataclass
class StepReader:
    """With `is_open` there is no question, so every name is taken on trust."""

    scope: Scope
    is_open: bool = False
    readings: list[str] = field(default_factory=list)  # how each formula was read, where that is not as it was typed
    words: set[str] = field(default_factory=set)  # all that the formulas use, as typed and as read

    @property
    def may_write_e_for_eps(self) -> bool:
        """Whether the proof has a plain e, and never mentions the claim's eps."""
        vocabulary = Vocabulary(self.scope)
        eps = vocabulary.known("eps")
        return eps is not None and eps not in self.words and "e" in self.words and not vocabulary.known("e")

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
