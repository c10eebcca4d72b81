"""A statement: for all values of its variables that meet the premises, `show` holds."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.blame import blamed
from pacproofs.core.formula.parser import is_name, parse, spell_name
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import Scope, member_sort
from pacproofs.core.formula.text import text
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import constant
from pacproofs.core.logic.members import EVERY_SET
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.operators import SAMPLE_SIZE, THE_SAMPLE, call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import BOOL, CONCEPT, INT, POINT, REAL, SAMPLE, Sort
from pacproofs.core.logic.terms import Call, Term, Var, walk
from pacproofs.errors import InputError, Key, NoValue, TooLarge, suggest
from pacproofs.models import Model, facts
from pacproofs.report import Wording
from pacproofs.support.files import inside

MAX_VARIABLES = 24
LONGEST_QUOTATION = 80  # characters of a formula, in a message
KINDS = {"int": INT, "real": REAL}
EVERY_SAMPLE = call(ops.SAMPLES, SAMPLE_SIZE)

Declared = tuple[tuple[Var, Term | None], ...]  # what `given` names, each with its collection if any
Pairs = tuple[tuple[str, str], ...]  # the keys of a table, with their values


@dataclass(frozen=True, eq=False)
class Statement:
    wording: Wording
    model: Model | None
    scope: Scope
    declared: Declared
    premises: tuple[Term, ...]
    show: Term

    @cached_property
    def sequent(self) -> Sequent:
        """What the kernel must make, for the statement to be proved."""
        of_model = facts.premises(self.model) if self.model else ()
        memberships = (call(ops.IN, var, over) for var, over in self.members)
        return Sequent((*of_model, *memberships, *self.premises), self.show)

    @cached_property
    def formulas(self) -> tuple[Term, ...]:
        return (*(over for _, over in self.declared if over), *self.premises, self.show)

    @cached_property
    def free(self) -> frozenset[Var]:
        return frozenset[Var]().union(*(formula.free for formula in self.formulas))

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(term for formula in self.formulas for term in walk(formula)))

    @cached_property
    def members(self) -> tuple[tuple[Var, Term], ...]:
        """The variables that range over collections. The sample is one, where it is free."""
        sample = [(THE_SAMPLE, EVERY_SAMPLE)] if self.model and THE_SAMPLE in self.free else []
        return (*sample, *((var, over) for var, over in self.declared if over))

    @property
    def implicit(self) -> tuple[Var, ...]:
        """The variables that the model brings, and to which a citation may give other values."""
        if self.model is None:
            return ()
        sizes = facts.size_variables(self.model).values()
        return SAMPLE_SIZE, THE_SAMPLE, *(size for size in sizes if isinstance(size, Var) and not size.fixed)

    @cached_property
    def numbers(self) -> dict[str, Sort]:
        """The numeric variables that matter: the model's sizes, then those declared, then m."""
        numbers: dict[str, Sort] = {}
        for size in self.model.sizes if self.model else ():
            if self.is_about_model or self.scope.variables.get(spell_name(size)) in self.free:
                numbers[size] = INT
        for var, over in self.declared:
            if over is None and var in self.free:
                numbers[var.name] = var.sort
        if self.model and (THE_SAMPLE in self.free or SAMPLE_SIZE in self.free):
            numbers["m"] = INT
        return numbers

    @cached_property
    def is_about_model(self) -> bool:
        """Whether it speaks of more than numbers."""
        return self.model is not None and any(map(self.is_of_model, self.terms))

    def is_of_model(self, term: Term) -> bool:
        symbols = self.model.concepts.symbols.values() if self.model else ()
        return term.op in symbols or term == ops.X or term.sort in (POINT, CONCEPT, SAMPLE)

    @cached_property
    def is_about_masses(self) -> bool:
        return any(term.op in (ops.MEAN, ops.QUANTILE) for term in self.terms)

    @cached_property
    def is_about_chance(self) -> bool:
        """Whether it has a Pr or an E."""
        return any(term.op is ops.MEAN and term.parts[0] != ops.X for term in self.terms)

    @cached_property
    def is_about_learner(self) -> bool:
        return any(term.op is ops.LEARN for term in self.terms)

    def says_the_same_in(self, other: Model | None) -> bool:
        """Whether it speaks only of the points and the functions that two built-in models share."""
        if self.model is None or other is None or self.is_about_masses or self.free & {ops.TARGET, *self.implicit}:
            return False
        unshared = set(self.model.concepts.symbols.values()) - set(other.concepts.symbols.values())
        own = {ops.H.op, ops.C.op, ops.LEARN, *unshared}
        return self.model.shares_domain_with(other) and not any(term.op in own for term in self.terms)

    def least(self, name: str) -> int | None:
        """The floor that the model puts under one of its own numbers."""
        if self.model is None:
            return None
        if name in self.model.sizes:
            return 1
        return self.model.setting.least_m if name == "m" else None

    def allows(self, name: str, value: Rational) -> bool:
        """Whether the value is whole where it must be, and not below the model's floor."""
        least = self.least(name)
        return (self.numbers[name] != INT or value.denominator == 1) and (least is None or value >= least)


def read_statement(wording: Wording, models: Mapping[str, Model]) -> Statement:
    model = None
    if wording.model is not None:
        with inside("", "model"):
            model = find_model(wording.model, models)
    scope, declared, premises = _read_setting(
        model, tuple(wording.let.items()), tuple(wording.given.items()), tuple(wording.assume)
    )
    scope = replace(scope, labels=dict(scope.labels))  # each statement adds labels of its own
    if model and model.wording:
        wording = wording.model_copy(update={"concept_class": model.wording})
    return Statement(wording, model, scope, declared, premises, read_formula(scope, "show", wording.show))


@lru_cache(maxsize=64)
def _read_setting(
    model: Model | None, let: Pairs, given: Pairs, assume: tuple[str, ...]
) -> tuple[Scope, Declared, tuple[Term, ...]]:
    """All of a statement but its `show`. Most steps of a proof have the same as their claim."""
    variables: dict[str, Term] = {}  # these two are the scope's own tables, and are filled as the names are read
    lets: dict[str, Let] = {}
    symbols = None
    if model:
        variables.update((spell_name(name), size) for name, size in facts.size_variables(model).items())
        symbols = {spell_name(name): symbol for name, symbol in model.concepts.symbols.items()}
    scope = Scope(variables, lets, symbols)
    for head, formula in let:
        with inside(f"let '{head}'", "let", head):
            name, parameters = _let_head(head, scope)
            lets[name] = Let(parameters, parse(formula), head=head, formula=formula)
    declared = _read_given(given, model, scope, variables)
    premises = tuple(
        read_formula(scope, "assume", premise, keys=("assume", index)) for index, premise in enumerate(assume)
    )
    return scope, declared, premises


def _read_given(given: Pairs, model: Model | None, scope: Scope, variables: dict[str, Term]) -> Declared:
    """Each variable with its collection, if it has one. Each is added to `variables`, for the next to use."""
    if len(given) > MAX_VARIABLES:
        error = InputError(f"there are more than {MAX_VARIABLES} variables", "split the claim", code="too-large")
        raise error.within("given", "given")
    declared: list[tuple[Var, Term | None]] = []
    for written, kind in given:
        if model and kind == "int" and written in ("m", *model.sizes):
            continue  # the model declares it already. A verdict says if that could change what was meant
        with using_lets(f"given '{written}'", "given", written):
            name = new_name(written, scope)
            over = None if kind in KINDS else _collection(kind, scope)
            var = Var(name, KINDS[kind] if over is None else member_sort(over))
        variables[name] = var
        if over and over.op is ops.SAMPLES:
            scope.lengths[var] = over.parts[0]
        declared.append((var, over))
    return tuple(declared)


@contextmanager
def using_lets(label: str, *keys: Key) -> Iterator[None]:
    """Like `inside`, for a part that may use lets. A fault in a let keeps its own keys, for it stands in the claim."""
    try:
        yield
    except InputError as error:
        is_in_let = error.diagnostic.place.keys[:1] == ("let",)
        raise (error.within(label) if is_in_let else error.within(label, *keys)) from None


def find_model(name: str, models: Mapping[str, Model]) -> Model:
    if name not in models:
        cure = f"name the file of your [[class]], load your Python with --model FILE, or {suggest(name, models)}"
        raise InputError(f"unknown model '{name}'", cure, code="unknown-model", name=name)
    return models[name]


def read_formula(
    scope: Scope, key: str, written: str, sort: Sort | None = BOOL, *, keys: tuple[Key, ...] | None = None
) -> Term:
    """Read the formula that stands under this key. If the way to it is not just that key, `keys` gives it."""
    shown = " ".join(written.split())
    if len(shown) > LONGEST_QUOTATION:
        shown = shown[: LONGEST_QUOTATION - 3] + "..."
    with using_lets(f'{key} "{shown}"', *(keys or (key,))):
        try:
            formula = scope.read(written, sort)
            _check_constants(formula)
        except InputError as error:
            raise blamed(error, scope, written) from None
    return formula


def _check_constants(formula: Term) -> None:
    for part in walk(formula):
        if isinstance(part, Call) and not part.free and part.op.cost and is_arithmetic(part.op):
            try:
                constant(part)
            except TooLarge:
                cause = f"{text(part)} is too large to compute"
                raise InputError(cause, "use a smaller number", code="too-large") from None
            except NoValue:
                pass  # a part with no value, such as 1/0, is for the verdict to report


def _collection(kind: str, scope: Scope) -> Term:
    if kind.isidentifier() and spell_name(kind) not in scope.names():
        if kind == "set":
            return EVERY_SET
        cure = 'write "real", "int", "set" or a collection such as "H"'
        raise InputError(f"'{kind}' is not a kind of variable", cure, code="unknown-kind", name=kind)
    try:
        return scope.read(kind, None)
    except InputError as error:
        raise blamed(error, scope, kind) from None


def new_name(written: str, scope: Scope) -> str:
    """The name as formulas spell it. It must be free in this scope."""
    name = spell_name(written)
    if not is_name(name):
        cure = "use letters, digits and _, and no Python keyword"
        raise InputError(f"'{written}' cannot be a name", cure, code="bad-name", name=written)
    if name in scope.variables or scope.is_taken(name):
        raise InputError(f"'{name}' already has a meaning", "choose another name", code="name-taken", name=name)
    return name


def read_head(head: str) -> tuple[str, tuple[str, ...]]:
    """The name and the parameters of a key such as "p(z)"."""
    match = re.fullmatch(r"\s*(?P<name>\w+)\s*(?:\((?P<parameters>.+)\))?\s*", head)
    if not match:
        cure = 'write a name, or a name with parameters in quotes, such as "p(z)"'
        raise InputError(f"'{head}' cannot be a name", cure, code="bad-name", name=head)
    parameters = match["parameters"].split(",") if match["parameters"] else []
    return spell_name(match["name"]), tuple(map(spell_name, parameters))


def _let_head(head: str, scope: Scope) -> tuple[str, tuple[str, ...]]:
    name, written = read_head(head)
    # A parameter may hide a size of the model, but not the sample, the target or a let.
    outer = Scope({}, scope.lets, scope.symbols)
    parameters = tuple(new_name(part, outer) for part in written)
    if len(set(parameters)) < len(parameters):
        raise InputError("two parameters have the same name", "rename one", code="name-taken")
    return new_name(name, scope), parameters
