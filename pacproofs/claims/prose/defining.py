"""Reading an abbreviation, as in "Let $bad(g) := error(g) > eps$" or "Write $A_g$ for ..."."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from operator import ne
from typing import NamedTuple

from pacproofs.claims.prose.names import Names
from pacproofs.claims.prose.outline import DEFINES, END, Text
from pacproofs.core.formula.parser import is_name
from pacproofs.core.formula.written import Form, Name, Written, names
from pacproofs.core.logic.sorts import CONCEPT, INT, POINT, REAL, SAMPLE, Sort, set_of
from pacproofs.core.logic.terms import Var
from pacproofs.errors import InputError
from pacproofs.syntax.customs import draw
from pacproofs.syntax.declarations import read_name
from pacproofs.syntax.phrases import in_symbols
from pacproofs.syntax.tokens import spelt

EQUALS = rf"{DEFINES}|(?<![<>=!])==?(?![<>=])|\\equiv{END}"
# What a parameter is taken for, if no variable has its name. A wrong guess gives an error, and no other meaning.
USUAL_SORTS = {**dict.fromkeys("ijkn", INT), **dict.fromkeys(("t", "s", "u", "p", "eps", "delta", "lambda"), REAL)}
USUAL_SORTS_IN_A_MODEL = {
    **dict.fromkeys("fgh", CONCEPT),
    "x": POINT,
    "T": SAMPLE,
    "A": set_of(POINT),
    "B": set_of(POINT),
}
SORTS = (INT, CONCEPT, POINT, set_of(POINT), set_of(CONCEPT), SAMPLE, REAL)
MOST_GUESSED, MOST_GUESSES = 3, 40
DRAWS = r"[({\\\s]*\(?([a-z])_\{?1\}?\b.*(?:dots|\.\.\.|…).*\1_\{?m\b.*"


class Head(NamedTuple):
    name: str
    subscripts: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()

    @property
    def whole_name(self) -> str:
        return "_".join([self.name, *self.subscripts])


class Definition(NamedTuple):
    head: Head
    body: Text
    is_marked: bool  # whether it has :=, and so can be nothing else


def head_in(typed: str) -> Head | None:
    """The name that this text is, with its subscripts and parameters."""
    try:
        tokens = spelt(in_symbols(typed))
    except InputError:
        return None
    shape = "".join({"WORD": "w", "NUMBER": "n"}.get(token.kind, token.text[:1]) for token in tokens)
    match = re.fullmatch(r"w(?P<below>_[wn]|_\{[wn](?:,[wn])*\})?(?P<after>\(w(?:,w)*\))?", shape)
    if not match:
        return None
    below, after = (
        [t.text for t in tokens[slice(*match.span(part))] if t.kind in ("WORD", "NUMBER")] for part in (1, 2)
    )
    name, *attached = tokens[0].text.removeprefix(r"\mathcal{").removesuffix("}").split("_")
    if len(read_name(name)) > 1 and attached and len(attached[-1]) > 1:  # one long name, such as bad_event
        name, attached = tokens[0].text, []
    head = Head(_spelt(name), tuple(map(_spelt, [*attached, *below])), tuple(map(_spelt, after)))
    return head if head.name.isidentifier() and all(map(is_name, head.parameters)) else None


def _spelt(word: str) -> str:
    return "eps" if word == "epsilon" else word if word.isdigit() else read_name(word)


def name_in(typed: str) -> str | None:
    head = head_in(typed)
    return head.whole_name if head and not head.parameters else None


def definition_in(formula: Text) -> Definition | None:
    parts = formula.split(EQUALS)
    if len(parts) < 3:
        return None
    body, is_marked = formula.cut(parts[2].offset - formula.offset), parts[1].has(DEFINES)
    if head := head_in(parts[0].text):
        return Definition(head, body, is_marked)
    return None


def is_new(head: Head, known: Names) -> bool:
    """Whether nothing is called so yet, so that an equation for it can only be its definition."""
    if head.subscripts and known.is_known(head.name):
        is_subscripted_already = head.name in known.families or head.name in ("h", "error", "consistent", "x")
        return not is_subscripted_already and not known.is_known(head.whole_name) and head.name[0].isupper()
    if known.is_known(head.whole_name) and head.whole_name not in ("C", "P"):
        return False
    try:
        known.read(head.whole_name)  # it may be a product, such as mp
    except InputError:
        return True
    return head.whole_name not in known.scope.names() and head.whole_name in ("C", "P")


def define(known: Names, head: Head, body: str) -> str | None:
    """Add the abbreviation, and give its head in the tables. None if the statement has just that meaning already."""
    try:
        return _define(known, head, body)
    except InputError as error:
        known.failures.update(dict.fromkeys([head.name, head.whole_name], error))
        raise


def _define(known: Names, head: Head, body: str) -> str | None:
    if head.whole_name == "S" and (draws := re.fullmatch(DRAWS, body, re.DOTALL)):
        return name_the_draws(known, draws[1])
    indices = head.subscripts if _are_parameters(known, head, body) else ()
    name, parameters = head.name if indices else head.whole_name, (*indices, *head.parameters)
    if len(set(parameters)) < len(parameters):
        raise InputError("two parameters have the same name", "rename one", code="name-taken")
    tree = read_body(known, parameters, body)
    if _is_meant_already(known, name, parameters, tree):
        return None
    if known.meant(name) in known.statement.scope.variables or (name == "m" and known.scope.has_model):
        cause = f"'{name}' is a variable of the claim, which must hold for each of its values"
        cure = f"to treat one case write 'Suppose ${name} = ...$', and for an abbreviation choose another name"
        raise InputError(cause, cure, code="name-taken", name=name)
    return known.define(name, parameters, tree, is_family=bool(indices))


def read_body(known: Names, parameters: tuple[str, ...], body: str) -> Written:
    """With sorts for the parameters that give it a meaning: z(x) is a product only if z and x are numbers."""
    usual = sorts_of(known, parameters)
    if not parameters:
        tree = known.read(body)
        known.term(tree, None)
        return tree
    choices = [
        dict.fromkeys([_by_its_use(known, name, body) or usual[name] or REAL, *SORTS])
        for name in parameters[:MOST_GUESSED]
    ]
    first = [next(iter(choice)) for choice in choices]
    guesses = sorted(product(*choices), key=lambda sorts: sum(map(ne, sorts, first)))
    for guess in guesses[:MOST_GUESSES]:
        sorts = {name: sort or REAL for name, sort in usual.items()} | dict(zip(parameters, guess, strict=False))
        try:
            tree = known.read(body, sorts)
            known.term(tree, None, {name: Var(name, sort) for name, sort in sorts.items()})
        except InputError as error:
            if error.diagnostic.code == "unknown-name":
                break
        else:
            return tree
    return known.read(body, usual)  # each use of it is checked


def _by_its_use(known: Names, parameter: str, body: str) -> Sort | None:
    """One that is applied to a point is a concept."""
    is_applied = re.search(rf"\b{re.escape(parameter)}\([xy]\)", body)
    return CONCEPT if is_applied and known.scope.has_model else None


def name_the_draws(known: Names, letter: str) -> str | None:
    """After "S = (x_1, ..., x_m)", x_i is a draw."""
    if letter in ("S", "x", *known.families) or not known.scope.has_model:
        return None
    return known.define(letter, ("i",), draw(Name("S"), Name("i")), is_family=True)


def _are_parameters(known: Names, head: Head, body: str) -> bool:
    """Whether the subscripts vary, as in A_g, or are part of the name, as in H_bad, p_1 and H_eps."""
    for subscript in head.subscripts:
        variable = known.statement.scope.variables.get(subscript)
        is_constant = known.scope.is_taken(subscript) or (variable is not None and variable.sort == REAL)
        if is_constant or not is_name(subscript) or (len(subscript) > 1 and not known.is_symbol(subscript)):
            return False
    with suppress(InputError):
        return set(head.subscripts) <= names(known.read(body, sorts_of(known, (*head.subscripts, *head.parameters))))
    return bool(head.subscripts)


def sorts_of(known: Names, parameters: tuple[str, ...]) -> Mapping[str, Sort | None]:
    usual = {**USUAL_SORTS, **(USUAL_SORTS_IN_A_MODEL if known.scope.has_model else {"x": REAL, "y": REAL})}
    variables = {name: known.scope.variables.get(known.aliases.get(name, name)) for name in parameters}
    return {name: var.sort if isinstance(var, Var) else usual.get(name) for name, var in variables.items()}


def _is_meant_already(known: Names, name: str, parameters: tuple[str, ...], body: Written) -> bool:
    """Whether it only recalls what the name means, as "error(g) := mass(g(x) != c(x) for x in X)" does."""
    sorts = sorts_of(known, parameters)
    if not known.is_known(name) or None in sorts.values():
        return False
    variables = {parameter: Var(parameter, sort) for parameter, sort in sorts.items() if sort}
    meant = Name(known.meant(name))
    with suppress(InputError):
        return known.term(Form("call", (meant, *map(Name, parameters))) if parameters else meant, None, variables) == (
            known.term(body, None, variables)
        )
    return False
