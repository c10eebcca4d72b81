r"""Events that a proof writes as sets, as in \bigcup_{g \in B} A_g, and operations on sets that the syntax lacks."""

from functools import reduce
from typing import TYPE_CHECKING

from pacproofs.core.formula.written import Form, Loop, Name, Written, names
from pacproofs.core.logic.sorts import BOOL, CONCEPT, NUMERIC, POINT, set_of
from pacproofs.errors import InputError
from pacproofs.syntax.grammar import Node, Token, ambiguous, first_token
from pacproofs.syntax.strict import call

if TYPE_CHECKING:
    from pacproofs.syntax.reader import Reader


def is_event(reader: "Reader", tree: Written) -> bool:
    return reader.vocabulary.is_in_proof and reader.vocabulary.sort(tree) == BOOL


def combined(reader: "Reader", node: Node) -> Written:
    """A union, an intersection or a difference."""
    signs = {first_token(sign).text for sign in node.parts[1::2]}
    if len(signs) > 1:
        raise ambiguous("a row of different signs for sets", "from the left", "from the right", cure="add brackets")
    [sign] = signs
    return reduce(lambda left, right: _pair(reader, sign, left, right), map(reader.read, node.parts[::2]))


def _pair(reader: "Reader", sign: str, left: Written, right: Written) -> Written:
    if is_event(reader, left):
        return Form("or" if sign == "∪" else "and", (left, Form("not", (right,)) if sign == "∖" else right))
    if sign == "∪":
        return call("union", left, right)
    var = _new_variable(reader, left, right)
    match right:
        case Form("set", (member,)):
            test = Form("==" if sign == "∩" else "!=", (var, member))
        case _:
            test = Form("in" if sign == "∩" else "not in", (var, right))
    return Loop("set", var, left, test, var)


def _new_variable(reader: "Reader", *trees: Written) -> Name:
    taken = reader.vocabulary.names.union(reader.vocabulary.aliases, *map(names, trees))
    return next((Name(letter) for letter in "xyzuvw" if letter not in taken), None) or reader.new_variable()


def inclusion(reader: "Reader", part: Written, whole: Written) -> Written:
    if is_event(reader, part):
        return call("implies", part, whole)
    return Form("in", (part, call("subsets", whole)))


def complement(reader: "Reader", tree: Written) -> Written | None:
    r"""What A^c or \overline{A} is, if A is an event."""
    return Form("not", (tree,)) if is_event(reader, tree) else None


def over_all(reader: "Reader", loop: Loop) -> Written:
    """A big union or intersection, which was read as "any" or "all". Of sets it is the set of those members."""
    sort = reader.binding(loop.var.id, loop.over).vocabulary.sort(loop.body)
    if sort in (BOOL, None):
        return loop
    space = {set_of(POINT): "X", set_of(CONCEPT): "H"}.get(sort)
    if space is None or sort in NUMERIC:
        cure = "take it over events, or over sets of points or of hypotheses"
        raise InputError("this union or intersection is not read", cure, code="syntax")
    var = _new_variable(reader, loop, loop.var)
    test = Loop(loop.op, loop.var, loop.over, loop.where, Form("in", (var, loop.body)))
    return Loop("set", var, Name(space), test, var)


def jointly(items: list[Node]) -> Node:
    """The one event of Pr[A, B]. A quantifier before A covers B too."""
    first, *others = items
    if not others:
        return first
    if first.rule == "quantified" and isinstance(body := first.parts[-1], Node):
        return Node("quantified", (*first.parts[:-1], jointly([body, *others])))
    return Node("conjunction", (first, Token("AND", "and"), jointly(others)))
