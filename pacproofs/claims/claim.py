"""A claim with its proof, read from its table in a spec file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePath

from pacproofs.claims.files import inside
from pacproofs.claims.schema import ClaimTable, DefinitionTable, StepTable
from pacproofs.claims.statement import ABOUT_MASSES, Statement, read_formula, read_statement
from pacproofs.errors import InputError, suggest
from pacproofs.formula.parser import spell
from pacproofs.formula.tree import SAMPLE, SAMPLE_SIZE, Formula, Name, walk
from pacproofs.models import Model
from pacproofs.report import Wording


@dataclass(frozen=True, eq=False)
class Step:
    table: StepTable
    statement: Statement
    given: tuple[tuple[Name, Formula | None], ...]  # its own variables
    premises: tuple[Formula, ...]  # those of its own `assume`, which must follow from the claim's
    definitions: tuple["Claim", ...]
    cited: "Claim | None"
    substitution: Mapping[Name, Formula]

    @property
    def id(self) -> str:
        return self.table.id


@dataclass(frozen=True, eq=False)
class Claim:
    table: ClaimTable
    place: str  # the file
    statement: Statement
    steps: tuple[Step, ...]
    is_definition: bool = False

    @property
    def id(self) -> str:
        return self.table.id

    @property
    def key(self) -> str:
        """A claim and a definition may share an id."""
        return f"definition {self.id}" if self.is_definition else self.id

    @property
    def topic(self) -> str:
        return PurePath(self.place).stem

    @property
    def support(self) -> list["Claim"]:
        """The claims and the definitions that its steps name."""
        return list(dict.fromkeys(found for step in self.steps for found in (*step.definitions, step.cited) if found))


@dataclass(frozen=True)
class Sources:
    """Where a claim looks up the names in it."""

    models: Mapping[str, Model]
    claim: Callable[[str], Claim]
    definition: Callable[[str, Model | None], Claim]


def read_definition(table: DefinitionTable, place: str, model: Model) -> Claim:
    """It is checked like a claim, but taken as true in proofs. So it may not speak of chance."""
    own = ClaimTable.model_validate({**table.model_dump(exclude={"models"}), "model": model.name})
    wording = Wording(model=model.name, given=table.given, let=table.let, show=table.show)
    statement = read_statement(wording, {model.name: model})
    fixed_distribution = model.adversary and model.adversary.every_extra and "learned" not in statement.operators
    forbidden = set(ABOUT_MASSES) - ({"mass"} if fixed_distribution else set())
    if (
        statement.operators & forbidden
        or SAMPLE_SIZE in statement.free
        or any(not over for _, over in statement.declared)
    ):
        raise InputError(
            "a definition says what the concepts are and what the learner returns; "
            "move anything about probability, error, m or a free number into a claim"
        )
    return Claim(own, place, statement, (), is_definition=True)


def read_claim(table: ClaimTable, place: str, sources: Sources) -> Claim:
    if table.show is None and table.in_words is None:
        raise InputError("the key 'show' is missing; add the formula that is claimed")
    if table.in_words is not None and (table.show is not None or not table.assumed):
        raise InputError("'in_words' stands in for 'show' in a claim that is 'assumed'; use 'show' alone here")
    if table.assumed is not None and not table.assumed.strip():
        raise InputError("assumed: the citation is empty; say where the statement is proved")
    show = "True" if table.show is None else table.show
    wording = Wording(model=table.model, given=table.given, let=table.let, assume=table.assume, show=show)
    statement = read_statement(wording, sources.models)
    steps: dict[str, Step] = {}
    for step in table.step:
        with inside(f"step '{step.id}'"):
            if step.id in steps:
                raise InputError("an earlier step has this id; rename one of them")
            for used in step.uses:
                if used not in steps:
                    raise InputError(f"uses: no earlier step is called '{used}'; {suggest(used, steps)}")
            steps[step.id] = read_step(step, statement, sources)
    _check_unused_lets([statement, *(step.statement for step in steps.values())])
    known = {name for part in (statement, *(step.statement for step in steps.values())) for name in part.numbers}
    for name in table.scope.keys() - known:
        raise InputError(f"scope: '{name}' is not a variable of this claim; {suggest(name, known)}")
    return Claim(table, place, statement, tuple(steps.values()))


def _check_unused_lets(statements: list[Statement]) -> None:
    """A let is resolved where it is used. One that is never used still may not hold an unknown name."""
    known = {name for statement in statements for name in statement.scope.names()}
    for head, let in statements[0].scope.lets.items():
        for name in sorted({name.id for name in let.body.free} - known - {*let.parameters}):
            raise InputError(f"let '{head}': unknown name '{name}'; {suggest(name, known)}")


def read_step(table: StepTable, claim: Statement, sources: Sources) -> Step:
    if repeated := table.given.keys() & claim.wording.given.keys():
        raise InputError(f"given: the claim declares '{min(repeated)}' already; leave it out or rename it")
    premises = claim.wording.assume if table.assume is None else table.assume
    wording = claim.wording.model_copy(
        update={"given": {**claim.wording.given, **table.given}, "assume": premises, "show": table.show}
    )
    statement = read_statement(wording, sources.models)
    own = () if table.assume is None else statement.premises
    if table.when is not None:
        read_formula(statement.scope, "when", table.when)
        statement = read_statement(wording.model_copy(update={"assume": [*premises, table.when]}), sources.models)
    if table.cite is None and table.substitution:
        raise InputError("'with' gives values to a cited claim; add 'cite', or remove it")
    with inside("definitions"):
        definitions = tuple(sources.definition(name, statement.model) for name in table.definitions)
    cited, substitution = None, {}
    if table.cite is not None:
        with inside(f"cite '{table.cite}'"):
            cited = sources.claim(table.cite)
            _check_models(cited.statement, statement)
            substitution = _substitution(table.substitution, cited.statement, statement)
    return Step(table, statement, statement.declared[len(claim.declared) :], own, definitions, cited, substitution)


def _check_models(cited: Statement, citing: Statement) -> None:
    theirs, ours = cited.model, citing.model
    if theirs is None or theirs is ours:
        return
    if not theirs.stands_for_all_finite_classes or ours is None or "H" in ours.infinite or ours.targets != "H":
        raise InputError(f"that claim is about the model '{theirs.name}'; cite one about this model or about numbers")
    if "learned" in cited.operators:
        raise InputError("that claim is about another model's learner h; cite a lemma about all of H instead")


def _substitution(written: Mapping[str, str], cited: Statement, citing: Statement) -> dict[Name, Formula]:
    """A value for each variable that the cited claim declares: the one given, or ours of the same name."""
    declared = {name.id: name for name, _ in cited.declared}
    values = {spell(name): value for name, value in written.items()}
    for name in values.keys() - declared.keys():
        raise InputError(f"with: the cited claim declares no '{name}'; {suggest(name, declared)}")
    result = {}
    for name, variable in declared.items():
        if name not in values and name not in citing.scope.names():
            raise InputError(f"its variable '{name}' has no value here; add with = {{ {name} = \"...\" }}")
        value = result[variable] = read_formula(citing.scope, f"with {name} =", values.get(name, name), variable.sort)
        if variable.sort == "int" and value.sort != "int":
            raise InputError(f"with: '{name}' must be a whole number; use floor(...) or ceil(...)")
        if cited.model is not None and any(node == SAMPLE for node in walk(value)):
            raise InputError(f"with: the value of '{name}' depends on the sample; use one that is fixed in advance")
    return result
