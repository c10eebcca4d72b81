"""What a lecture's notation means in a proof that has not defined it: x_i, H_A, 2^A, R(g), Var(Y)."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from pacproofs.core.formula.written import TRUE, Form, Loop, Name, Numeral, Written, names
from pacproofs.core.logic.sorts import CONCEPT, POINT, SAMPLE, Sort, set_of
from pacproofs.syntax.grammar import Node, Part, Token, is_bracket, is_token
from pacproofs.syntax.strict import ONE, call

if TYPE_CHECKING:
    from pacproofs.syntax.factors import Factors
    from pacproofs.syntax.reader import Reader

RISKS = ("R", "L")
VARIANCES = ("Var", "var")
POINT_DRAWN = Name("x")


def word(run: "Factors", typed: Token) -> Written | None:
    """A draw x_i or its label y_i, the error R(g), or a variance."""
    reader, vocabulary = run.reader, run.vocabulary
    head, _, attached = typed.text.partition("_")
    if vocabulary.known(typed.text) or vocabulary.known(head) or not vocabulary.scope.has_model:
        return None
    if typed.text in RISKS and is_bracket(run.peek(), "("):
        return call("error", reader.group(run.take()))
    if typed.text in VARIANCES and is_bracket(run.peek(), "(", "["):
        value = reader.group(run.take())
        return call("E", Form("**", (Form("-", (value, call("E", value))), Numeral(Fraction(2)))))
    if head not in ("x", "y"):
        return None
    if attached:
        index: Part = Token("NUMBER" if attached.isdigit() else "WORD", attached, attached)
    elif run.accept("UNDERSCORE"):
        index = run.take()
    else:
        return None
    point = draw(Name("S"), reader.product([index]))
    return point if head == "x" else call("c", point)


def draw(sample: Written, number: Written) -> Written:
    """A subscript counts the draws from 1, and an index from 0."""
    return Form("index", (sample, Form("-", (number, ONE))))


def subscripted(reader: "Reader", tree: Written, sort: Sort, below: Part) -> Written | None:
    """A draw S_i, or the restriction H_A or g_A to a set of points."""
    if sort not in (SAMPLE, CONCEPT, set_of(CONCEPT)):
        return None
    subscript = reader.product([below])
    if sort == SAMPLE:
        return draw(tree, subscript)
    if reader.vocabulary.sort(subscript) != set_of(POINT):
        return None
    if sort == set_of(CONCEPT):
        return call("cuts", tree, subscript)
    var = reader.new_variable()
    return Loop("set", var, subscript, call(tree.id, var), var) if isinstance(tree, Name) else None


def is_a_set(reader: "Reader", tree: Written) -> bool:
    sort = reader.vocabulary.sort(tree) if reader.vocabulary.is_in_proof else None
    return sort is not None and sort.name == "set"


def chance_of_a_point(reader: "Reader", event: Node) -> Written | None:
    """In Pr[g(x) != c(x)], an x that nothing has introduced is the point that is drawn."""
    vocabulary, tokens = reader.vocabulary, list(_tokens(event))
    if not vocabulary.scope.has_model or vocabulary.known(POINT_DRAWN.id):
        return None
    is_mentioned = any(is_token(token, "WORD", POINT_DRAWN.id) for token in tokens)
    if not is_mentioned or any(token.kind in ("FOR", "QUANTIFIER", "UNDERSCORE", "COLON") for token in tokens):
        return None
    body = reader.binding(POINT_DRAWN.id, Name("X")).read(event)
    return Loop("mass", POINT_DRAWN, Name("X"), TRUE, body) if POINT_DRAWN.id in names(body) else None


def _tokens(part: Part) -> Iterator[Token]:
    if isinstance(part, Token):
        yield part
    else:
        for inner in part.parts:
            yield from _tokens(inner)
