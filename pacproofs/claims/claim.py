"""A claim with its proof, read from its table in a spec file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path, PurePath

from pacproofs.claims.citations import Citation
from pacproofs.claims.hints import HintReader, named_by
from pacproofs.claims.prose import Source, WrittenProof, read_proof, references_in
from pacproofs.claims.prose.written import placed
from pacproofs.claims.schema import ClaimTable, DefinitionTable, StepTable
from pacproofs.core.formula.blame import offset_of
from pacproofs.core.formula.parser import spell_name
from pacproofs.core.formula.shattering import VC
from pacproofs.core.formula.written import Name, names, walk
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.statement import Statement, read_formula, read_statement, using_lets
from pacproofs.errors import Diagnostic, InputError, Key, Place, suggest
from pacproofs.models.model import Model
from pacproofs.report import Wording
from pacproofs.support.deferred import Deferred
from pacproofs.support.files import SPEC, in_file, inside, locate


@dataclass(frozen=True, eq=False)
class Step:
    table: StepTable
    statement: Statement
    given: tuple[tuple[Var, Term | None], ...]  # its own variables
    premises: tuple[Term, ...]  # those of its own `assume`, which must follow from the claim's
    definitions: tuple["Claim", ...]
    citations: tuple[Citation, ...]
    rule: str | None
    on: Var | None  # the variable of an induction or a derivative
    terms: tuple[Term, ...]
    unread_hints: tuple[Diagnostic, ...] = ()  # those that name nothing
    source: Source | None = None

    @property
    def id(self) -> str:
        return self.table.id

    @property
    def is_reasoned(self) -> bool:
        """Whether it is offered as derived, and not just as true: it is in prose, or it names a reason."""
        return bool(self.source or self.table.cite or self.table.rule or self.table.definitions)


@dataclass(frozen=True, eq=False)
class Claim:
    table: ClaimTable
    place: Path | str  # a user's file has a Path, and a built-in one a string
    statement: Statement
    steps: Sequence[Step]
    named: Sequence["Claim"] = ()  # the claims and the definitions that its steps name
    is_definition: bool = False
    # It is our definition of our own code. Our tests search it in full, so in a proof a quick search will do.
    is_trusted: bool = False
    # The theorems that it may follow from, if it is a bound with no proof.
    library_theorems: Callable[[], Sequence["Claim"]] = tuple
    unasked: Callable[[], Sequence["Claim"]] = tuple  # ours, of any model, one of which may give it if it has no proof
    dimension: Sequence["Claim"] = ()  # those that give the vc(H) that it speaks of, which it need not cite
    lemmas: Sequence["Claim"] = ()  # those that a question grants, which its steps need not cite
    definitions: Callable[[], Sequence["Claim"]] = tuple  # all of its model's, which its steps need not name
    citable: Callable[[Statement], Sequence["Claim"]] = lambda step: ()  # what might be suggested, if a step fails
    index: int | None = None  # among the claims, or the definitions, of its file
    read_prose: Callable[[], WrittenProof] | None = None

    @property
    def id(self) -> str:
        return self.table.id

    @property
    def written(self) -> WrittenProof | None:
        """Its proof as it was read, if that is in prose."""
        return self.read_prose() if self.read_prose else None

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
        return self.is_built_in and self.table.expect is not None and not (model and model.has_user_code)

    @cached_property
    def depth(self) -> int:
        """The number of claims in its longest chain of citations. The chain ends at a pinned claim."""
        if self.is_pinned:
            return 1
        return 1 + max((cited.claim.depth for step in self.steps for cited in step.citations), default=0)

    @property
    def support(self) -> list["Claim"]:
        """The claims and the definitions that it may rest on."""
        return list(dict.fromkeys([*self.named, *self.lemmas, *self.dimension]))

    @property
    def heading(self) -> str:
        return "definition" if self.is_definition else "claim"

    def in_its_file(self) -> AbstractContextManager[None]:
        """Any bad input that is found inside this is placed at the claim."""
        return in_table(self.place, self.heading, self.index, self.id)

    def line(self, step: Step | None = None) -> int | None:
        """The line of its `show`, or of a step's. The file is read to find it."""
        if self.index is None:
            return None
        if step and step.source:
            keys = (self.heading, self.index, "proof")
            return locate(
                path_of(self.place), Place(keys=keys, string=self.table.proof, offset=step.source.offset)
            ).line
        of_step: tuple[Key, ...] = () if step is None else ("step", self.steps.index(step))
        return locate(path_of(self.place), Place(keys=(self.heading, self.index, *of_step, "show"))).line


def path_of(place: Path | str) -> Path:
    return place if isinstance(place, Path) else SPEC.parent / place


@contextmanager
def in_table(place: Path | str, heading: str, index: int | None, name: str) -> Iterator[None]:
    """Any bad input that is found inside this is placed in that table of a spec file."""
    keys: tuple[Key, ...] = () if index is None else (heading, index)
    with in_file(path_of(place), str(place)), inside(f"{heading} '{name}'", *keys):
        yield


@dataclass(frozen=True)
class Sources:
    """Where a claim looks up the names in it."""

    models: Mapping[str, Model]
    claim: Callable[[str], Claim]
    definition: Callable[[str, Model | None], Claim]
    definitions: Callable[[Model | None], Sequence[Claim]]
    library_theorems: Callable[[Model], Sequence[Claim]]
    dimension: Callable[[Model], list[Claim]]


def read_definition(table: DefinitionTable, place: Path | str, model: Model) -> Claim:
    """A definition is checked like a claim, but taken as true in proofs. So it may not speak of chance."""
    as_claim = ClaimTable.model_validate({**table.model_dump(exclude={"models"}), "model": model.name})
    wording = Wording(model=model.name, given=table.given, let=table.let, show=table.show)
    statement = read_statement(wording, {model.name: model})
    has_fixed_distribution = model.setting.is_uniform and not statement.is_about_learner
    is_about_probability = statement.is_about_masses and not has_fixed_distribution
    reals = [name for name, kind in table.given.items() if kind == "real"]
    if is_about_probability or ops.SAMPLE_SIZE in statement.free or reals:
        error = InputError(
            "a definition says what the concepts are and what the learner returns",
            "move anything about probability, error, m or a real number into a claim",
            code="not-a-definition",
        )
        raise error.within("", "given", reals[0]) if reals else error.within("", "show")
    return Claim(as_claim, place, statement, (), is_definition=True)


def read_claim(table: ClaimTable, place: Path | str, sources: Sources, index: int | None = None) -> Claim:
    """`index` is its position in the file, if the table is just as it stands there."""
    _check_keys(table)
    show = "True" if table.show is None else table.show
    wording = Wording(model=table.model, given=table.given, let=table.let, assume=table.assume, show=show)
    statement = read_statement(wording, sources.models)
    claim = Claim(table, place, statement, (), definitions=partial(sources.definitions, statement.model), index=index)
    if claim.is_pinned and index is not None:
        return _with_deferred_proof(claim, sources)
    steps, written = _read_proof(table, statement, sources)
    statements = [statement, *(step.statement for step in steps)]
    _check_unused_lets(statements)
    table = table.model_copy(update={"scope": _read_scope(table.scope, statements)})
    named = _named(table, statement.model, sources)
    claim = replace(claim, table=table, steps=steps, named=named, dimension=_dimension(statement, steps, sources))
    claim = replace(claim, citable=partial(_built_in_lemmas, sources))
    if written:
        claim = replace(claim, read_prose=lambda: written)
    if steps or table.assumed or claim.is_built_in:
        return claim
    claim = replace(claim, unasked=partial(_built_in_lemmas, sources, statement))
    if statement.model and statement.is_about_chance:
        return replace(claim, library_theorems=partial(sources.library_theorems, statement.model))
    return claim


def _built_in_lemmas(sources: Sources, statement: Statement) -> list[Claim]:
    from pacproofs.claims.suggestions import library_for  # which loads the tactics

    return library_for(statement, sources.claim)


def _with_deferred_proof(claim: Claim, sources: Sources) -> Claim:
    """Our tests have found no fault in its proof, so that is read only for those who look at it."""

    @cache
    def read() -> tuple[Sequence[Step], WrittenProof | None]:
        with claim.in_its_file():
            return _read_proof(claim.table, claim.statement, sources, is_ours=True)

    def written() -> WrittenProof:
        proof = read()[1]
        assert proof
        return proof

    def dimension() -> Sequence[Claim]:
        return _dimension(claim.statement, steps, sources) if model and sources.dimension(model) else ()

    model, steps = claim.statement.model, Deferred(lambda: read()[0])
    named = Deferred(partial(_named, claim.table, model, sources))
    read_prose = None if claim.table.proof is None else written
    return replace(claim, steps=steps, named=named, dimension=Deferred(dimension), read_prose=read_prose)


def with_proof(claim: Claim, text: str, sources: Sources) -> Claim:
    """The claim with this proof in place of its own. It keeps the steps that can be read; `written` has the slips."""
    table = claim.table.model_copy(update={"proof": text, "step": [], "scope": {}})
    steps, written = _read_prose(text, claim.statement, sources)
    named, dimension = _named(table, claim.statement.model, sources), _dimension(claim.statement, steps, sources)
    return replace(
        claim, table=table, steps=steps, named=named, dimension=dimension, index=None, read_prose=lambda: written
    )


def _read_proof(
    table: ClaimTable, claim: Statement, sources: Sources, is_ours: bool = False
) -> tuple[Sequence[Step], WrittenProof | None]:
    if table.proof is None:
        return _read_steps(table.step, claim, sources), None
    with inside("proof", "proof"):
        steps, written = _read_prose(table.proof, claim, sources, is_ours)
        if written.slips:
            raise written.slips[0]
    return steps, written


def _read_prose(
    text: str, claim: Statement, sources: Sources, is_ours: bool = False
) -> tuple[Sequence[Step], WrittenProof]:
    """The abbreviations of the proof are added for its steps alone."""
    written = read_proof(text, claim)
    with_lets = replace(claim, wording=claim.wording.model_copy(update={"let": {**claim.wording.let, **written.lets}}))
    steps, slips = [], list(written.slips)
    for table, source, narrowed in written.steps:
        try:
            step = read_step(_sorted_hints(table, claim.model, sources), with_lets, sources)
            if narrowed and not is_ours and _is_plainly_false(step.statement):
                step = read_step(_sorted_hints(narrowed, claim.model, sources), with_lets, sources)
            steps.append(replace(step, source=source))
        except InputError as error:
            if error.diagnostic.place.file is not None or error.diagnostic.code == "circular-citation":
                raise
            slips.append(placed(error, text, source.offset))
    return tuple(steps), replace(written, slips=tuple(slips))


def _is_plainly_false(statement: Statement) -> bool:
    """No code of a user's is run while a file is only being read."""
    from pacproofs.engine.search.examine import find_counterexample

    has_user_code = statement.model is not None and statement.model.has_user_code
    return not has_user_code and find_counterexample(statement) is not None


def _sorted_hints(table: StepTable, model: Model | None, sources: Sources) -> StepTable:
    """In prose a definition is cited as a claim is. If both have the id, it is the definition that is meant."""
    definitions = [name for name in table.cites if _is_definition(name, model, sources)]
    if not definitions:
        return table
    claims = [name for name in table.cites if name not in definitions]
    return table.model_copy(update={"definitions": definitions, "cite": claims})


def _hint(**keys: object) -> StepTable:
    """A step that shows nothing, and only names something."""
    return StepTable.model_validate({"id": "cited", "show": "", **keys})


def _is_definition(name: str, model: Model | None, sources: Sources) -> bool:
    return bool(named_by([_hint(definitions=[name])], model, sources))


def _named(table: ClaimTable, model: Model | None, sources: Sources) -> list[Claim]:
    """What its proof names. No formula is read for that."""
    if table.proof is None:
        return named_by(table.step, model, sources)
    from pacproofs.core.kernel.rules import RULES  # here, so that a command that reads no claim starts sooner

    ids = [name for name in references_in(table.proof) if name not in RULES]
    tables = [_sorted_hints(_hint(cite=name), model, sources) for name in ids]
    return named_by(tables, model, sources)


def _check_keys(table: ClaimTable) -> None:
    """Refuse keys that do not go together."""
    if table.show is None and table.in_words is None:
        raise InputError("the key 'show' is missing", "add the formula that is claimed", code="missing-key", key="show")
    if table.in_words is not None and (table.show is not None or not table.assumed):
        cause = "'in_words' stands in for 'show' in a claim that is 'assumed'"
        raise InputError(cause, "use 'show' alone here", code="stray-key", key="in_words").within("", "in_words")
    if table.proof is not None and table.step:
        error = InputError("'proof' stands in place of the steps", "keep one of the two", code="stray-key", key="proof")
        raise error.within("", "proof")
    if table.assumed is not None and not table.assumed.strip():
        error = InputError("the citation is empty", "say where the statement is proved", code="bad-value")
        raise error.within("assumed", "assumed")


def _read_steps(tables: Sequence[StepTable], claim: Statement, sources: Sources) -> tuple[Step, ...]:
    steps: dict[str, Step] = {}
    for index, table in enumerate(tables):
        with using_lets(f"step '{table.id}'", "step", index):
            if table.id in steps:
                error = InputError("an earlier step has this id", "rename one of them", code="repeated-id")
                raise error.within("", "id")
            steps[table.id] = read_step(table, claim, sources)
    return tuple(steps.values())


def _check_unused_lets(statements: list[Statement]) -> None:
    """A let is resolved where it is used. One that is never used still may not hold an unknown name."""
    known = statements[0].scope.names().union(*(statement.scope.variables for statement in statements))
    for let in statements[0].scope.lets.values():
        unknown = names(let.body) - known - set(let.parameters)
        if unknown:
            name = next(node for node in walk(let.body) if isinstance(node, Name) and node.id in unknown)
            error = InputError(f"unknown name '{name.id}'", suggest(name.id, known), code="unknown-name", name=name.id)
            error = error.at(string=let.formula, offset=offset_of(name, let.body, let.formula) or 0)
            raise error.within(f"let '{let.head}'", "let", let.head)


def _read_scope(scope: Mapping[str, int], statements: list[Statement]) -> dict[str, int]:
    """How far each variable is to be enumerated, by the name that the statements have for it."""
    if not scope:
        return {}
    known = {spell_name(name): name for statement in statements for name in statement.numbers}
    for written in scope:
        if spell_name(written) not in known:
            cause = f"'{written}' is not a variable of this claim"
            error = InputError(cause, suggest(written, known), code="unknown-name", name=written)
            raise error.within("scope", "scope", written)
    return {known[spell_name(written)]: most for written, most in scope.items()}


def _dimension(claim: Statement, steps: Sequence[Step], sources: Sources) -> tuple[Claim, ...]:
    """The claims that give vc(H), if a step speaks of it, or a claim that has none."""
    statements = [step.statement for step in steps] if steps else [claim]
    if claim.model and any(VC in statement.terms for statement in statements):
        return tuple(known for known in sources.dimension(claim.model) if not _rests_on(known, claim))
    return ()


def _rests_on(known: Claim, statement: Statement) -> bool:
    return known.statement is statement or any(_rests_on(cited, statement) for cited in known.named)


def read_step(table: StepTable, claim: Statement, sources: Sources) -> Step:
    for name in table.given:
        if name in claim.wording.given:
            cause = f"the claim declares '{name}' already"
            error = InputError(cause, "leave it out or rename it", code="name-taken", name=name)
            raise error.within("given", "given", name)
    assumed = claim.wording.assume if table.assume is None else table.assume
    wording = claim.wording.model_copy(
        update={"given": {**claim.wording.given, **table.given}, "assume": assumed, "show": table.show}
    )
    statement = read_statement(wording, sources.models)
    premises = () if table.assume is None else statement.premises
    if table.when is not None:
        statement = replace(
            statement,
            wording=statement.wording.model_copy(update={"assume": [*assumed, table.when]}),
            premises=(*statement.premises, read_formula(statement.scope, "when", table.when)),
        )
    given = statement.declared[len(claim.declared) :]
    hints = HintReader(table, statement, sources)
    rule = hints.rule()
    definitions, citations, on, terms = hints.definitions(), hints.citations(), hints.on(rule), hints.terms()
    return Step(table, statement, given, premises, definitions, citations, rule, on, terms, tuple(hints.unread))
