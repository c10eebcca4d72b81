"""A claim that a step cites, and the values that the step gives to its variables."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from pacproofs.core.formula.parser import spell_name
from pacproofs.core.formula.resolve import Scope
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.members import is_for_any_members, sort_of_members, variable_for_members
from pacproofs.core.logic.sorts import INT, MEMBER, REAL, SAMPLE, Sort, members
from pacproofs.core.logic.terms import Every, Term, Var, bind, walk
from pacproofs.engine.statement import Statement, read_formula, read_head
from pacproofs.errors import InputError
from pacproofs.support.files import inside

if TYPE_CHECKING:
    from pacproofs.claims.claim import Claim


MOST_SORTS = 4  # at which one claim about a set of anything is offered


@dataclass(frozen=True, eq=False)
class Reading:
    """What a step says of the variables of a claim, if its sets have members of this sort."""

    members: Sort
    variables: tuple[Var, ...]
    values: Mapping[Var, Term]  # those that `with` gives
    namesakes: Mapping[Var, Term]  # for its other variables: what the same names mean in the step


@dataclass(frozen=True, eq=False)
class Citation:
    claim: "Claim"
    readings: Sequence[Reading]  # there are several only if it is about a set of anything


def read_citation(cited: "Claim", written: Mapping[str, str], citing: Statement) -> Citation:
    """`written` is the step's `with`. A name that the cited claim lacks is passed over."""
    with inside("", "cite"):
        _check_models(cited.statement, citing)
    sorts = _likely_sorts(written, citing) if is_for_any_members(cited.statement.sequent) else [MEMBER]
    readings, errors = [], []
    for sort in sorts:
        try:
            readings.append(_read(cited.statement, sort, written, citing.scope))
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return Citation(cited, readings[:MOST_SORTS])


def _likely_sorts(written: Mapping[str, str], citing: Statement) -> list[Sort]:
    """Those of the members of the sets that the step speaks of. A sum over a sample is one over its places."""
    terms: list[Term] = []
    for formula in written.values():
        with suppress(InputError):
            terms.append(read_formula(citing.scope, "with", formula, None))
    terms += [term for formula in reversed(citing.formulas) for term in walk(formula)]
    sorts = (INT if term.sort == SAMPLE else members(term.sort) for term in terms)
    return list(dict.fromkeys(sort for sort in sorts if sort and _is_plain(sort))) or [INT]


def _is_plain(sort: Sort) -> bool:
    """Whether a certificate can name it."""
    return sort_of_members(str(sort)) == sort


def _read(cited: Statement, sort: Sort, written: Mapping[str, str], scope: Scope) -> Reading:
    variables = {name: variable_for_members(var, sort) for name, var in variables_of(cited).items()}
    values, namesakes = dict[Var, Term](), dict[Var, Term]()
    for head, formula in written.items():
        with inside("with", "with", head):
            name, _ = read_head(head)
        if name in variables:
            values[variables[name]] = _value(variables[name], head, formula, scope)
    for var in (variables[var.name] for var, _ in cited.declared):
        if var not in values and var.name in scope.names():
            with suppress(InputError):
                namesakes[var] = read_formula(scope, "with", var.name, var.sort)
    return Reading(sort, tuple(variables.values()), values, namesakes)


def variables_of(cited: Statement) -> dict[str, Var]:
    """Those to which a citation may give values, by their names."""
    return {var.name: var for var, _ in cited.declared} | {spell_name(var.name): var for var in cited.implicit}


def may_cite(cited: Statement, citing: Statement) -> bool:
    theirs, ours = cited.model, citing.model
    if theirs is None or theirs is ours or cited.says_the_same_in(ours):
        return True
    return ours is not None and theirs.setting.any_class


def _check_models(cited: Statement, citing: Statement) -> None:
    if (theirs := cited.model) and not may_cite(cited, citing):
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
