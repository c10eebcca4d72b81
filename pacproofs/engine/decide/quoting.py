"""A term that the prover has made, written with the abbreviations that the author used."""

from collections.abc import Iterator

from pacproofs.core.formula.resolve import Scope
from pacproofs.core.formula.shattering import VC, cut_set, growth_size, shattered_set
from pacproofs.core.formula.text import text
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Bind, Term, Var
from pacproofs.engine.tactics.matching import match_term


def quoted(term: Term, scope: Scope) -> str:
    """The scope has a label for each use of an abbreviation. One that is used at other values gets a label too."""
    labels = dict(scope.labels)
    for part in _inner_first(term):
        if part not in labels and (
            label := _of_shattering(part, labels) or _label_at_other_values(part, scope, labels)
        ):
            labels[part] = label
    return text(term, labels)


def _inner_first(term: Term) -> Iterator[Term]:
    parts = (term.over, term.at(term.fresh()), *term.args) if isinstance(term, Bind) else term.parts
    for part in parts:
        yield from _inner_first(part)
    if parts:
        yield term


def _of_shattering(term: Term, labels: dict[Term, str]) -> str | None:
    if term == VC:
        return "vc(H)"
    for form, argument_in in (("cuts(H, {})", cut_set), ("shatters({})", shattered_set), ("growth({})", growth_size)):
        if argument := argument_in(term):
            return form.format(text(argument, labels))
    return None


def _label_at_other_values(term: Term, scope: Scope, labels: dict[Term, str]) -> str | None:
    for used, label in scope.labels.items():
        if used.op is not term.op:
            continue
        name, _, listed = label.partition("(")
        named = {var.name: var for var in used.free}
        arguments = listed.removesuffix(")").split(", ") if listed else []
        if not named.keys() >= set(arguments):
            continue
        parameters = [named[argument] for argument in arguments]
        values = match_term(used, term, frozenset([*parameters, *filter(_is_the_sample, used.free)]), {})
        if values is not None and all(_is_the_sample(values[var]) for var in values.keys() - parameters):
            return f"{name}({', '.join(text(values[var], labels) for var in parameters)})" if listed else name
    return None


def _is_the_sample(term: Term) -> bool:
    """Each Pr has a variable of its own for it."""
    return isinstance(term, Var) and term.name == ops.THE_SAMPLE.name
