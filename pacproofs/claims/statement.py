"""A statement: for all values of its variables that meet the premises, `show` holds."""

import keyword
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pacproofs.claims.files import inside
from pacproofs.errors import InputError, NoValue, TooLarge, suggest
from pacproofs.exact import reals
from pacproofs.formula.constants import constant
from pacproofs.formula.parser import parse, spell
from pacproofs.formula.resolve import Let, Scope, member_sort
from pacproofs.formula.text import text
from pacproofs.formula.tree import NUMERIC, SAMPLE, SAMPLE_SIZE, SAMPLES, Formula, Name, Sort, operator, walk
from pacproofs.models import Model
from pacproofs.report import Wording

MAX_VARIABLES = 24
ABOUT_MASSES = ("mass", "integral", "quantile", "error", "Pr", "E")


@dataclass(frozen=True, eq=False)
class Statement:
    wording: Wording
    model: Model | None
    scope: Scope
    declared: tuple[tuple[Name, Formula | None], ...]  # what `given` names, each with its collection if any
    premises: tuple[Formula, ...]
    show: Formula

    @cached_property
    def formulas(self) -> tuple[Formula, ...]:
        return (*(over for _, over in self.declared if over), *self.premises, self.show)

    @cached_property
    def free(self) -> frozenset[Name]:
        return frozenset().union(*(formula.free for formula in self.formulas))

    @cached_property
    def operators(self) -> frozenset[str]:
        return frozenset(operator(node) for formula in self.formulas for node in walk(formula))

    @cached_property
    def members(self) -> tuple[tuple[Name, Formula], ...]:
        """The variables that range over collections. The sample is one, where it is free."""
        sample = [(SAMPLE, SAMPLES)] if SAMPLE in self.free else []
        return (*sample, *((name, over) for name, over in self.declared if over))

    @cached_property
    def numbers(self) -> dict[str, Sort]:
        """The numeric variables that matter: the model's sizes, then those declared, then m."""
        found = {name.id: name.sort for name, over in self.declared if not over and name in self.free}
        if self.model is None:
            return found
        draws = SAMPLE in self.free or SAMPLE_SIZE in self.free or "samples" in self.operators
        sizes = [size for size in self.model.sizes if self.is_about_model or Name(size, "int") in self.free]
        return {**dict.fromkeys(sizes, "int"), **found, **({"m": "int"} if draws else {})}

    @cached_property
    def is_about_model(self) -> bool:
        """Whether it speaks of more than numbers."""
        if self.model is None:
            return False
        sorts = {node.sort for formula in self.formulas for node in walk(formula)}
        of_model = any(kind in sort for sort in sorts for kind in ("point", "concept", "sample"))
        return of_model or not self.operators.isdisjoint(self.model.primitives)

    @property
    def is_about_masses(self) -> bool:
        return not self.operators.isdisjoint(ABOUT_MASSES)

    def least(self, name: str) -> int | None:
        """The floor that the model puts under one of its own numbers."""
        if self.model is None:
            return None
        return 1 if name in self.model.sizes else self.model.least_m if name == "m" else None


def read_statement(wording: Wording, models: Mapping[str, Model]) -> Statement:
    model = find_model(wording.model, models) if wording.model is not None else None
    variables: dict[str, Formula] = {size: Name(size, "int") for size in model.sizes} if model else {}
    lets: dict[str, Let] = {}
    scope = Scope(variables, lets, model.primitives if model else None)
    for head, body in wording.let.items():
        with inside(f"let '{head}'"):
            name, parameters = _head(head, scope)
            lets[name] = Let(parameters, parse(body))
    if len(wording.given) > MAX_VARIABLES:
        raise InputError(f"given: there are more than {MAX_VARIABLES} variables; split the claim")
    declared: list[tuple[Name, Formula | None]] = []
    for written, kind in wording.given.items():
        if model and kind == "int" and written in ("m", *model.sizes):
            continue  # the model declares it already
        with inside(f"given '{written}'"):
            name = _new_name(written, scope)
            over = None if kind in NUMERIC else _collection(kind, scope)
        variables[name] = variable = Name(name, member_sort(over) if over else kind)
        declared.append((variable, over))
    premises = tuple(read_formula(scope, "assume", premise) for premise in wording.assume)
    return Statement(wording, model, scope, tuple(declared), premises, read_formula(scope, "show", wording.show))


def find_model(name: str, models: Mapping[str, Model]) -> Model:
    if name not in models:
        raise InputError(f"unknown model '{name}'; load your own with --model FILE, or {suggest(name, models)}")
    return models[name]


def read_formula(scope: Scope, key: str, written: str, sort: Sort = "bool") -> Formula:
    shown = " ".join(written.split())
    with inside(f'{key} "{shown if len(shown) <= 80 else shown[:77] + "..."}"'):
        formula = scope.read(written, sort)
        for node in walk(formula):
            if not node.free and operator(node) in ("**", "exp", "factorial", "binomial"):
                with suppress(NoValue):
                    try:
                        constant(node, reals.PRECISIONS[0])
                    except TooLarge:
                        raise InputError(f"{text(node)} is too large to compute; use a smaller number") from None
        return formula


def _collection(kind: str, scope: Scope) -> Formula:
    if kind.isidentifier() and kind not in scope.names():
        raise InputError(f'\'{kind}\' is not a kind of variable; write "real", "int" or a collection such as "H"')
    return scope.read(kind, None)


def _new_name(written: str, scope: Scope) -> str:
    name = spell(written)
    if not name.isidentifier() or keyword.iskeyword(name):
        raise InputError(f"'{written}' cannot be a name; use letters, digits and _, and no Python keyword")
    if name in scope.names():
        raise InputError(f"'{name}' already has a meaning; choose another name")
    return name


def _head(head: str, scope: Scope) -> tuple[str, tuple[str, ...]]:
    found = re.fullmatch(r"\s*(\w+)\s*(?:\((.+)\))?\s*", head)
    if not found:
        raise InputError('write a name, or a name with parameters in quotes, such as "p(z)"')
    # A parameter may hide a size of the model, but none of its other names.
    outer = Scope({}, scope.lets, scope.vocabulary)
    parameters = tuple(_new_name(part, outer) for part in found[2].split(",")) if found[2] else ()
    if len(set(parameters)) < len(parameters):
        raise InputError("two parameters have the same name; rename one")
    return _new_name(found[1], scope), parameters
