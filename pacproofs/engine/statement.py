"""A statement: for all values of its variables that meet the premises, `show` holds."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pacproofs.core.exact.reals import Rational
from pacproofs.core.formula.parser import is_name, parse, spell_name
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import Scope, member_sort
from pacproofs.core.formula.text import text
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import constant
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.operators import SAMPLE_SIZE, THE_SAMPLE, call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import BOOL, CONCEPT, INT, POINT, REAL, SAMPLE, Sort
from pacproofs.core.logic.terms import Call, Term, Var, walk
from pacproofs.errors import InputError, NoValue, TooLarge, suggest
from pacproofs.models import Model, facts
from pacproofs.report import Wording
from pacproofs.support.files import inside

MAX_VARIABLES = 24
KINDS = {"int": INT, "real": REAL}
EVERY_SAMPLE = call(ops.SAMPLES, SAMPLE_SIZE)


@dataclass(frozen=True, eq=False)
class Statement:
    wording: Wording
    model: Model | None
    scope: Scope
    declared: tuple[tuple[Var, Term | None], ...]  # what `given` names, each with its collection if any
    premises: tuple[Term, ...]
    show: Term

    @cached_property
    def sequent(self) -> Sequent:
        """What the kernel must make, for the statement to be proved."""
        memberships = (call(ops.IN, var, over) for var, over in self.members)
        return Sequent((*(facts.premises(self.model) if self.model else ()), *memberships, *self.premises), self.show)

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
        sizes = facts.size_variables(self.model).values() if self.model else ()
        loose = (size for size in sizes if isinstance(size, Var) and not size.fixed)
        return (SAMPLE_SIZE, THE_SAMPLE, *loose) if self.model else ()

    @cached_property
    def numbers(self) -> dict[str, Sort]:
        """The numeric variables that matter: the model's sizes, then those declared, then m."""
        found = {var.name: var.sort for var, over in self.declared if not over and var in self.free}
        if self.model is None:
            return found
        sizes = [
            size for size in self.model.sizes if self.is_about_model or self.scope.variables.get(size) in self.free
        ]
        return {**dict.fromkeys(sizes, INT), **found, **({"m": INT} if {THE_SAMPLE, SAMPLE_SIZE} & self.free else {})}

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
        here, there = self.model.concepts, other.concepts
        own = {ops.H.op, ops.C.op, ops.LEARN, *(set(here.symbols.values()) - set(there.symbols.values()))}
        return (
            here.is_built_in
            and there.is_built_in
            and self.model.setting.extra is other.setting.extra is None
            and (here.points, here.dimension) == (there.points, there.dimension)
            and here.sizes.keys() <= there.sizes.keys()
            and not any(term.op in own for term in self.terms)
        )

    def least(self, name: str) -> int | None:
        """The floor that the model puts under one of its own numbers."""
        if self.model is None:
            return None
        return 1 if name in self.model.sizes else self.model.setting.least_m if name == "m" else None

    def allows(self, name: str, value: Rational) -> bool:
        """Whether the value is whole where it must be, and not below the model's floor."""
        least = self.least(name)
        return (self.numbers[name] != INT or value.denominator == 1) and (least is None or value >= least)


def read_statement(wording: Wording, models: Mapping[str, Model]) -> Statement:
    model = find_model(wording.model, models) if wording.model is not None else None
    variables, lets = facts.size_variables(model) if model else {}, dict[str, Let]()
    scope = Scope(variables, lets, model.concepts.symbols if model else None)
    read_lets(wording.let, scope, lets)
    if len(wording.given) > MAX_VARIABLES:
        raise InputError(f"given: there are more than {MAX_VARIABLES} variables; split the claim")
    declared: list[tuple[Var, Term | None]] = []
    for written, kind in wording.given.items():
        if model and kind == "int" and written in ("m", *model.sizes):
            continue  # the model declares it already. A verdict says if that could change what was meant
        with inside(f"given '{written}'"):
            name = new_name(written, scope)
            over = None if kind in KINDS else _collection(kind, scope)
            variables[name] = var = Var(name, member_sort(over) if over else KINDS[kind])
        if over and over.op is ops.SAMPLES:
            scope.lengths[var] = over.parts[0]
        declared.append((var, over))
    premises = tuple(read_formula(scope, "assume", premise) for premise in wording.assume)
    if model and model.concepts.wording:
        wording = wording.model_copy(update={"concept_class": model.concepts.wording})
    return Statement(wording, model, scope, tuple(declared), premises, read_formula(scope, "show", wording.show))


def read_lets(written: Mapping[str, str], scope: Scope, lets: dict[str, Let]) -> None:
    """Add them to `lets`, which is the scope's own table."""
    for head, body in written.items():
        with inside(f"let '{head}'"):
            name, parameters = _head(head, scope)
            lets[name] = Let(parameters, parse(body))


def find_model(name: str, models: Mapping[str, Model]) -> Model:
    if name not in models:
        raise InputError(
            f"unknown model '{name}'; name the file of your [[class]], load your Python with --model FILE, "
            f"or {suggest(name, models)}"
        )
    return models[name]


def read_formula(scope: Scope, key: str, written: str, sort: Sort | None = BOOL) -> Term:
    shown = " ".join(written.split())
    with inside(f'{key} "{shown if len(shown) <= 80 else shown[:77] + "..."}"'):
        formula = scope.read(written, sort)
        for node in walk(formula):
            if isinstance(node, Call) and not node.free and node.op.cost and is_arithmetic(node.op):
                with suppress(NoValue):
                    try:
                        constant(node)
                    except TooLarge:
                        raise InputError(f"{text(node)} is too large to compute; use a smaller number") from None
        return formula


def _collection(kind: str, scope: Scope) -> Term:
    if kind.isidentifier() and kind not in scope.names():
        raise InputError(f'\'{kind}\' is not a kind of variable; write "real", "int" or a collection such as "H"')
    return scope.read(kind, None)


def new_name(written: str, scope: Scope) -> str:
    name = spell_name(written)
    if not is_name(name):
        raise InputError(f"'{written}' cannot be a name; use letters, digits and _, and no Python keyword")
    if name in scope.variables or scope.is_taken(name):
        raise InputError(f"'{name}' already has a meaning; choose another name")
    return name


def read_head(head: str) -> tuple[str, tuple[str, ...]]:
    found = re.fullmatch(r"\s*(\w+)\s*(?:\((.+)\))?\s*", head)
    if not found:
        raise InputError('write a name, or a name with parameters in quotes, such as "p(z)"')
    return spell_name(found[1]), tuple(map(spell_name, found[2].split(","))) if found[2] else ()


def _head(head: str, scope: Scope) -> tuple[str, tuple[str, ...]]:
    name, written = read_head(head)
    # A parameter may hide a size of the model, but not the sample, the target or a let.
    outer = Scope({}, scope.lets, scope.symbols)
    parameters = tuple(new_name(part, outer) for part in written)
    if len(set(parameters)) < len(parameters):
        raise InputError("two parameters have the same name; rename one")
    return new_name(name, scope), parameters
