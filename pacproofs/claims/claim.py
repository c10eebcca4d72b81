"""A claim with its proof, read from its table in a spec file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePath

from pacproofs.claims.schema import ClaimTable, DefinitionTable, StepTable
from pacproofs.core.formula.parser import spell_name
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.shattering import VC
from pacproofs.core.formula.written import names
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Every, Term, Var, bind
from pacproofs.engine.statement import Statement, read_formula, read_head, read_statement
from pacproofs.errors import InputError, suggest
from pacproofs.models import Model
from pacproofs.report import Wording
from pacproofs.support.files import inside


@dataclass(frozen=True, eq=False)
class Step:
    table: StepTable
    statement: Statement
    given: tuple[tuple[Var, Term | None], ...]  # its own variables
    premises: tuple[Term, ...]  # those of its own `assume`, which must follow from the claim's
    definitions: tuple["Claim", ...]
    cited: "Claim | None"
    substitution: Mapping[Var, Term]
    on: Var | None  # the variable of an induction or a derivative
    terms: tuple[Term, ...]

    @property
    def id(self) -> str:
        return self.table.id

    @property
    def is_reasoned(self) -> bool:
        return bool(self.cited or self.table.rule or self.definitions)


@dataclass(frozen=True, eq=False)
class Claim:
    table: ClaimTable
    place: Path | str  # a user's file has a Path, and a built-in one a string
    statement: Statement
    steps: tuple[Step, ...]
    is_definition: bool = False
    # A definition of ours, about our own code, as a proof uses it. Our tests search it in full, so a glance will do.
    is_trusted: bool = False
    # The theorems that it may follow from, if it is a bound with no proof.
    held: Callable[[], Sequence["Claim"]] = tuple
    dimension: tuple["Claim", ...] = ()  # those that give the vc(H) that it speaks of, which it need not cite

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
    def is_built_in(self) -> bool:
        return isinstance(self.place, str)

    @property
    def is_pinned(self) -> bool:
        """Whether it is ours, about one of our own models, and our tests hold it to the verdict that it expects."""
        model = self.statement.model
        return self.is_built_in and self.table.expect is not None and not (model and model.python)

    @cached_property
    def depth(self) -> int:
        """The number of claims in its longest chain of citations."""
        return 1 + max((step.cited.depth for step in self.steps if step.cited), default=0)

    @property
    def support(self) -> list["Claim"]:
        """The claims and the definitions that its steps name."""
        named = (found for step in self.steps for found in (*step.definitions, step.cited) if found)
        return list(dict.fromkeys([*named, *self.dimension]))


@dataclass(frozen=True)
class Sources:
    """Where a claim looks up the names in it."""

    models: Mapping[str, Model]
    claim: Callable[[str], Claim]
    definition: Callable[[str, Model | None], Claim]
    held: Callable[[Model], Sequence[Claim]]
    dimension: Callable[[Model], list[Claim]]


def unsolved(claim: Claim) -> Claim | None:
    """A sample bound, cut short at its last step that bounds the same probability. That says more than the end does."""
    show = claim.statement.show
    for place, step in reversed(list(enumerate(claim.steps, 1))) if claim.statement.is_about_chance else ():
        own = step.statement.show
        if own != show and own.op is show.op and own.parts[:1] == show.parts[:1] and not step.statement.members:
            return replace(claim, statement=step.statement, steps=claim.steps[:place])
    return None


def read_definition(table: DefinitionTable, place: Path | str, model: Model) -> Claim:
    """It is checked like a claim, but taken as true in proofs. So it may not speak of chance."""
    own = ClaimTable.model_validate({**table.model_dump(exclude={"models"}), "model": model.name})
    wording = Wording(model=model.name, given=table.given, let=table.let, show=table.show)
    statement = read_statement(wording, {model.name: model})
    fixed_distribution = model.setting.is_uniform and not statement.is_about_learner
    if (
        (statement.is_about_masses and not fixed_distribution)
        or ops.SAMPLE_SIZE in statement.free
        or any(not over and var.sort == REAL for var, over in statement.declared)
    ):
        raise InputError(
            "a definition says what the concepts are and what the learner returns; "
            "move anything about probability, error, m or a real number into a claim"
        )
    return Claim(own, place, statement, (), is_definition=True)


def read_claim(table: ClaimTable, place: Path | str, sources: Sources) -> Claim:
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
    table = table.model_copy(update={"scope": {spell_name(name): most for name, most in table.scope.items()}})
    for name in table.scope.keys() - known:
        raise InputError(f"scope: '{name}' is not a variable of this claim; {suggest(name, known)}")
    parts = [step.statement for step in steps.values() if not step.is_reasoned] if steps else [statement]
    given = sources.dimension(statement.model) if statement.model and any(VC in part.terms for part in parts) else []
    claim = Claim(table, place, statement, tuple(steps.values()), dimension=tuple(given))
    if statement.model and statement.is_about_chance and not (steps or table.assumed or claim.is_built_in):
        return replace(claim, held=partial(sources.held, statement.model))
    return claim


def _check_unused_lets(statements: list[Statement]) -> None:
    """A let is resolved where it is used. One that is never used still may not hold an unknown name."""
    known = {name for statement in statements for name in statement.scope.names()}
    for head, let in statements[0].scope.lets.items():
        for name in sorted(names(let.body) - known - {*let.parameters}):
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
        statement = replace(
            statement,
            wording=statement.wording.model_copy(update={"assume": [*premises, table.when]}),
            premises=(*statement.premises, read_formula(statement.scope, "when", table.when)),
        )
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
    terms = tuple(read_formula(statement.scope, "terms", term, None) for term in table.terms)
    given = statement.declared[len(claim.declared) :]
    return Step(table, statement, given, own, definitions, cited, substitution, _variable(table, statement), terms)


def _variable(table: StepTable, statement: Statement) -> Var | None:
    if table.rule not in ("induction", "derivative"):
        if table.on is not None:
            raise InputError("'on' names the variable of an induction or a derivative; add that rule, or remove it")
        return None
    if table.on is None:
        raise InputError(f'the rule {table.rule} needs its variable; add a line such as on = "n"')
    var = read_formula(statement.scope, "on", table.on, None)
    wanted = ("real",) if table.rule == "derivative" else ("int", "set")
    if not isinstance(var, Var) or var.sort.name not in wanted:
        kind = "a real variable" if table.rule == "derivative" else "a variable for a whole number or a finite set"
        raise InputError(f"on: '{table.on}' is not {kind}; name one from 'given'")
    return var


def _check_models(cited: Statement, citing: Statement) -> None:
    theirs, ours = cited.model, citing.model
    if theirs is None or theirs is ours or cited.says_the_same_in(ours):
        return
    if ours is None or not theirs.setting.any_class:
        raise InputError(f"that claim is about the model '{theirs.name}'; cite one about this model or about numbers")


def _substitution(written: Mapping[str, str], cited: Statement, citing: Statement) -> dict[Var, Term]:
    """A value for each variable that the cited claim declares: the one given, or ours of the same name."""
    declared = {var.name: var for var, _ in cited.declared}
    implicit = {var.name: var for var in cited.implicit}
    values = {read_head(head)[0]: (read_head(head)[1], value) for head, value in written.items()}
    for name in values.keys() - declared.keys() - implicit.keys():
        raise InputError(f"with: the cited claim declares no '{name}'; {suggest(name, declared)}")
    for name in sorted(declared.keys() - values.keys() - citing.scope.names()):
        head = f'"{name}(x)"' if declared[name].sort.name == "function" else name
        raise InputError(f"its variable '{name}' has no value here; add with = {{ {head} = \"...\" }}")
    chosen = {**declared, **{name: var for name, var in implicit.items() if name in values}}
    return {var: _value(var, *values.get(name, ((), name)), citing.scope) for name, var in chosen.items()}


def _value(var: Var, parameters: tuple[str, ...], written: str, scope: Scope) -> Term:
    if not parameters:
        return read_formula(scope, f"with {var.name} =", written, var.sort)
    if var.sort.name != "function" or len(parameters) > 1:
        raise InputError(f"with: '{var.name}' is not a function of {len(parameters)} arguments; check its brackets")
    x = Var(parameters[0], var.sort.parts[0], -1)
    body = read_formula(replace(scope, variables={**scope.variables, x.name: x}), f"with {var.name} =", written, REAL)
    return bind(ops.FUNCTION, x, Every(x.sort), body)
