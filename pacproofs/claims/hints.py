"""What a step says about why it holds. That is only a hint, so one that names nothing is kept for a message."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from pacproofs.claims.citations import Citation, read_citation, variables_of
from pacproofs.claims.schema import StepTable
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.statement import Statement, read_formula, read_head
from pacproofs.errors import Diagnostic, InputError, suggest
from pacproofs.models.model import Model
from pacproofs.support.files import inside

if TYPE_CHECKING:
    from pacproofs.claims.claim import Claim, Sources

VARYING = {"induction": ("int", "set"), "derivative": ("real",)}  # with the sorts of variable that each takes
# A hint that runs into one of these is no slip of the pen.
FAULTS_OF_THE_FILE = ("circular-citation", "too-deep", "repeated-id", "too-large")


@dataclass
class HintReader:
    """It reads the hints of one step."""

    table: StepTable
    statement: Statement
    sources: "Sources"
    unread: list[Diagnostic] = field(default_factory=list)

    @contextmanager
    def forgiving(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if is_fault_of_a_file(error):
                raise
            self.unread.append(Diagnostic(error.diagnostic.code, error.diagnostic.cause, error.diagnostic.cure))

    def rule(self) -> str | None:
        if self.table.rule is None:
            return None
        from pacproofs.core.kernel.rules import RULES  # here, so that a command that reads no claim starts sooner

        name = "-".join(self.table.rule.casefold().replace("_", " ").split())
        if name in RULES:
            return name
        self.unread.append(Diagnostic("unknown-rule", f"no rule is called '{self.table.rule}'", suggest(name, RULES)))
        return None

    def on(self, rule: str | None) -> Var | None:
        """The variable of an induction or a derivative."""
        if self.table.on is None or rule not in VARYING:
            return None
        with self.forgiving():
            var = read_formula(self.statement.scope, "on", self.table.on, None)
            if isinstance(var, Var) and var.sort.name in VARYING[rule]:
                return var
            wanted = "a real variable" if rule == "derivative" else "a variable for a whole number or a finite set"
            raise InputError(f"'{self.table.on}' is not {wanted}", "name one from 'given'", code="wrong-sort")
        return None

    def terms(self) -> tuple[Term, ...]:
        terms = []
        for written in self.table.terms:
            with self.forgiving():
                terms.append(read_formula(self.statement.scope, "terms", written, None))
        return tuple(terms)

    def definitions(self) -> tuple["Claim", ...]:
        definitions = []
        for name in self.table.definitions:
            with self.forgiving():
                definitions.append(self.sources.definition(name, self.statement.model))
        return tuple(definitions)

    def citations(self) -> tuple[Citation, ...]:
        citations = []
        for name in self.table.cites:
            with self.forgiving(), inside(f"cite '{name}'"):
                with inside("", "cite"):
                    cited = self.sources.claim(name)
                citation = read_citation(cited, {}, self.statement)
                with self.forgiving():
                    citation = read_citation(cited, self.table.substitution, self.statement)
                citations.append(citation)
        self._note_stray_values(citations)
        return tuple(citations)

    def _note_stray_values(self, citations: Sequence[Citation]) -> None:
        declared = {name for citation in citations for name in variables_of(citation.claim.statement)}
        for head in self.table.substitution:
            with self.forgiving():
                name, _ = read_head(head)
                if name not in declared:
                    raise InputError(f"no cited claim declares '{name}'", suggest(name, declared), code="unknown-name")


def is_fault_of_a_file(error: InputError) -> bool:
    """Whether what the hint names exists, but cannot be read itself."""
    return error.diagnostic.code in FAULTS_OF_THE_FILE or error.diagnostic.place.file is not None


def named_by(steps: Sequence[StepTable], model: Model | None, sources: "Sources") -> list["Claim"]:
    """The claims and the definitions that the steps name. No formula of theirs is read for that."""
    lookups: list[Callable[[], Claim]] = []
    for step in steps:
        lookups += [partial(sources.definition, name, model) for name in step.definitions]
        lookups += [partial(sources.claim, name) for name in step.cites]
    named = []
    for look_up in lookups:
        try:
            named.append(look_up())
        except InputError as error:
            if is_fault_of_a_file(error):
                raise
    return named
