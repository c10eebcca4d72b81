r"""Reading what stands below and after \sum, \Pr, \mathbb{E} and the like, as the typesetter writes it."""

from typing import TYPE_CHECKING

from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.written import TRUE, Form, Loop, Name, Written
from pacproofs.core.logic.sorts import BOOL, POINT, SAMPLE, set_of
from pacproofs.errors import InputError
from pacproofs.syntax import calls, sets
from pacproofs.syntax.grammar import (
    Node,
    Part,
    Token,
    ambiguous,
    first_token,
    is_bracket,
    is_token,
    items_of,
    lone_atom,
    separators_of,
    subscript_text,
    unexpected,
)
from pacproofs.syntax.strict import ONE, call, strict
from pacproofs.syntax.vocabulary import Vocabulary

if TYPE_CHECKING:
    from pacproofs.syntax.reader import Reader


def limits(
    reader: "Reader", word: Token, below: Part | None, above: Written | None
) -> tuple[Name, Written, list[Node]]:
    """The variable of a sum or the like, its collection, and any conditions on it."""
    items = items_of(below) if below and is_bracket(below) else []
    is_in_proof = reader.vocabulary.is_in_proof
    if len(items) == 1 and (stack := lone_atom(items[0])) and is_bracket(stack, "{"):
        items = items_of(stack)
    if items and above is None and (member := reader.membership(items[0])):
        return *member, items[1:]
    match items:
        case [Node("comparison", (left, Token("RELATION", "=" | "=="), first)), *conditions] if above is not None:
            if var := reader.variable(left):
                return var, sets.inclusive_range(reader.number(first), above), conditions
        case [Node("comparison", (first, Token(_, "<="), middle, Token(_, "<="), last)), *conditions] if above is None:
            if var := reader.variable(middle):
                return var, sets.inclusive_range(reader.number(first), reader.number(last)), conditions
        case [Node("comparison", (first, Token(_, "<="), middle, Token(_, "<"), stop)), *conditions] if above is None:
            if var := reader.variable(middle):
                return var, call("range", reader.number(first), reader.number(stop)), conditions
        case [Node("comparison", (left, Token(_, "<"), stop)), *conditions] if above is None and is_in_proof:
            if var := reader.variable(left):
                return var, call("range", reader.number(stop)), conditions
    if is_in_proof and above is None and below and subscript_text(below) == "i" and reader.vocabulary.scope.has_model:
        return Name("i"), sets.inclusive_range(ONE, Name("m")), []  # the draws
    cure = r"write them as in \sum_{i = 0}^{n} or \sum_{x \in A}"
    raise InputError(f"the limits of '{word.typed}' are not clear", cure, code="syntax")


def indicator(reader: "Reader", bracket: Part) -> Written:
    """The statement itself, which is 1 or 0 where it is used as a number."""
    if not is_bracket(bracket, "[", "(", "{", r"\{"):
        raise unexpected(first_token(bracket))
    statement = reader.group(bracket)
    if reader.vocabulary.sort(statement) not in (BOOL, None):
        raise InputError("an indicator needs a statement", "write one, such as x > 0", code="syntax")
    return statement


def mass(reader: "Reader", bracket: Part) -> Written:
    r"""\mathcal{D}\{x : event\}, perhaps with round brackets too."""
    if is_bracket(bracket, "(") and not separators_of(bracket):
        bracket = lone_atom(items_of(bracket)[0]) or bracket
    if is_bracket(bracket, "{", r"\{") and separators_of(bracket) == [":"]:
        head, event = items_of(bracket)
        member = reader.membership(head)
        if var := member[0] if member and member[1] == Name("X") else reader.variable(head):
            return Loop("mass", var, Name("X"), TRUE, reader.binding(var.id, Name("X")).read(event))
    elif reader.vocabulary.is_in_proof:
        points = reader.bracket(bracket, is_alone=True)
        if reader.vocabulary.sort(points) == set_of(POINT):
            var = reader.new_variable()
            return Loop("mass", var, Name("X"), TRUE, Form("in", (var, points)))
    raise InputError("the distribution measures a set", "write mass(... for x in X)", code="syntax")


def mean(reader: "Reader", op: str, below: Part | None, above: Written | None, bracket: Part) -> Written:
    """Pr, E or quantile, with what is drawn below it, and perhaps a condition after a semicolon."""
    if (above is None) == (op == "quantile"):
        raise InputError(f"{op} is not written so", f"write {op}(... for x in X)", code="syntax")
    if below is None:
        return calls.arguments(reader, op, bracket)
    var, over = _drawn(reader, below)
    inner = reader.binding(var.id, over)
    body, *conditions = items_of(bracket)
    if separators_of(bracket) not in ([], [";"]) or (conditions and (op == "Pr" or over != Name("X"))):
        raise unexpected(Token("SEPARATOR", separators_of(bracket)[0]))
    if over == Name("X"):
        op = {"E": "integral", "Pr": "mass"}.get(op, op)
    return Loop(op, var, over, inner.conditions(conditions), inner.read(body), (above,) if above else ())


def _drawn(reader: "Reader", below: Part) -> tuple[Name, Written]:
    r"""x \sim \mathcal{D} draws a point, and T \sim \mathcal{D}^k a sample."""
    if reader.vocabulary.is_in_proof and subscript_text(below) == "x":
        return Name("x"), Name("X")
    match items_of(below) if is_bracket(below) else []:
        case [Node("comparison", (left, Token("RELATION", "~"), source))] if var := reader.variable(left):
            is_distribution = is_token(first_token(source), "WORD", r"\mathcal{D}") or (
                is_token(first_token(source), "WORD", "D") and "D" not in reader.vocabulary.names
            )
            match source:
                case Node("product", (_,)) if is_distribution:
                    return var, Name("X")
                case Node("product", (_, Token("CARET"), size)) if is_distribution:
                    return var, call("samples", reader.number(Node("product", (size,))))
            return var, reader.read(source)
    raise InputError("it is not clear what is drawn", "write x ~ D for a point, or T ~ D^k", code="syntax")


def takes_overrides(vocabulary: Vocabulary, name: str) -> bool:
    """Whether it is notation of the prelude's that shows another target or sample as a subscript."""
    meaning = vocabulary.meaning(name)
    return isinstance(meaning, Let) and "#c" in meaning.latex


def is_override(below: Part) -> bool:
    """Whether a subscript is `c := f` or `S := T`."""
    match items_of(below) if is_bracket(below, "{") else []:
        case [Node("comparison", (left, Token("RELATION", ":="), _))]:
            return is_token(lone_atom(left), "WORD", "c", "S")
    return False


def _key(vocabulary: Vocabulary, value: Written) -> str:
    sort = vocabulary.sort(value)
    is_capital = isinstance(value, Name) and value.id[0].isupper()
    return "sample" if sort == SAMPLE or (sort is None and is_capital) else "target"


def learned(vocabulary: Vocabulary, values: list[Written]) -> Written:
    """h with a subscript: what the learner returns for that target, on that sample."""
    if _key(vocabulary, values[0]) == "sample":
        values = [Name("c"), *values]
    return overridden(vocabulary, call("learned", values[0]), values[1:])


def overridden(vocabulary: Vocabulary, tree: Written, values: list[Written]) -> Written:
    """A call with another target or sample. In the strict syntax that would change its arguments too."""
    arguments = tree.args[1:] if isinstance(tree, Form) and tree.op == "call" else (tree,)
    for value in values:
        key = _key(vocabulary, value)
        if value == Name("c" if key == "target" else "S"):
            continue
        tree = Form(key, (tree, value))
        if any(vocabulary.follows(argument, key) for argument in arguments):
            readings = f"the {key} of its argument too", "that of the function alone"
            raise ambiguous(f"the subscript {strict(value)[:40]}", *readings, cure=f"write {strict(tree)[:80]}")
    return tree
