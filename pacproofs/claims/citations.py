"""A claim that a step cites, and the values that the step gives to its variables."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pacproofs.core.formula.parser import spell_name
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Every, Term, Var, bind
from pacproofs.engine.statement import Statement, read_formula, read_head
from pacproofs.errors import InputError
from pacproofs.support.files import inside

if TYPE_CHECKING:
    from pacproofs.claims.claim import Claim


@dataclass(frozen=True, eq=False)
class Citation:
    claim: "Claim"
    values: Mapping[Var, Term]  # those that `with` gives
    namesakes: Mapping[Var, Term]  # for its other variables: what the same names mean in the step


def read_citation(cited: "Claim", written: Mapping[str, str], citing: Statement) -> Citation:
    """`written` is the step's `with`. A name that the cited claim lacks is passed over."""
    with inside("", "cite"):
        _check_models(cited.statement, citing)
    variables = variables_of(cited.statement)
    values, namesakes = dict[Var, Term](), dict[Var, Term]()
    for head, formula in written.items():
        with inside("with", "with", head):
            name, _ = read_head(head)
        if name in variables:
            values[variables[name]] = _value(variables[name], head, formula, citing.scope)
    for var, _ in cited.statement.declared:
        if var not in values and var.name in citing.scope.names():
            with suppress(InputError):
                namesakes[var] = read_formula(citing.scope, "with", var.name, var.sort)
    return Citation(cited, values, namesakes)


def variables_of(cited: Statement) -> dict[str, Var]:
    """Those to which a citation may give values, by their names."""
    return {var.name: var for var, _ in cited.declared} | {spell_name(var.name): var for var in cited.implicit}


def _check_models(cited: Statement, citing: Statement) -> None:
    theirs, ours = cited.model, citing.model
    if theirs is None or theirs is ours or cited.says_the_same_in(ours):
        return
    if ours is None or not theirs.setting.any_class:
        cure = "cite one about this model or about numbers"
        raise InputError(f"that claim is about the model '{theirs.name}'", cure, code="wrong-model", name=theirs.name)


def _value(var: Var, head: str, formula: str, scope: Scope) -> Term:
    """The value that one key of `with` gives. It is a function if the key has a parameter."""
    _, parameters = read_head(head)
    label, keys = f"with {var.name} =", ("with", head)
    if not parameters:
        return read_formula(scope, label, formula, var.sort, keys=keys)
    if var.sort.name != "function" or len(parameters) > 1:
        cause = f"'{var.name}' is not a function of {len(parameters)} arguments"
        raise InputError(cause, "check its brackets", code="argument-count", name=var.name).within("with", *keys)
    x = Var(parameters[0], var.sort.parts[0], -1)
    body = read_formula(replace(scope, variables={**scope.variables, x.name: x}), label, formula, REAL, keys=keys)
    return bind(ops.FUNCTION, x, Every(x.sort), body)
