"""The one grammar of typed mathematics, for plain text, Unicode and LaTeX alike.

It is LALR(1), so parsing takes linear time. A product is parsed as a flat run of atoms and signs, since what
`f(x)`, `em` or `ln 2n` means depends on the names in scope. Lark is imported, and the parser built, on first use.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from pacproofs.errors import InputError

if TYPE_CHECKING:
    from lark import Lark

MOST_CHARACTERS = 10_000
MOST_NESTED_BRACKETS = 30
MOST_TREE_DEPTH = 200  # where each term of a sum or a product lies deeper than the next
MOST_TREE_PARTS = 20_000  # where the middle terms of a chain count twice

RAISED = "⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵃᵇᶜᵈᵉᶠᵍʰʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᵟ"
LOWERED = "₀-₉ₐₑₒₓₕ-ₜᵢⱼ"
FRACTIONS = "¼-¾⅐-⅞"
LETTER = rf"[^\W\d_{RAISED}{LOWERED}{FRACTIONS}ℝℤ𝔼ℙ𝒟𝒫]"
DIGITS = "[0-9]+(?:_[0-9]{3})*"
DECIMAL = rf"(?:{DIGITS}(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"

GRAMMAR = rf"""
lexemes: (SPACE | DOTTED | SPLIT_EXPONENT | DECIMAL | FRACTION | QUALIFIED | LETTERS | RAISED | LOWERED
          | TEXT | STYLED | SIZED | ENVIRONMENT | COMMAND | MARK)*

SPACE.3: /(?:\s|\\[,;:> ]|\\(?:q?quad|enspace|thinspace)(?![a-zA-Z])|\\hspace\{{[^{{}}]{{0,20}}\}})+/
DOTTED.4: /[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}}){{2,}}(?![0-9])/
SPLIT_EXPONENT.4: /[0-9]*\.[0-9]+ ?[eE] ?[-+] [0-9]|[0-9]*\.?[0-9]+ [eE] ?[-+][0-9]/
DECIMAL.3: /{DECIMAL}/
FRACTION.3: /[{FRACTIONS}]/
QUALIFIED.3: /(?:math|np|numpy)\.[a-z][a-z0-9]*|float\(['"]inf['"]\)|s\.t\./
LETTERS.2: /{LETTER}(?:{LETTER}|[0-9]|_(?![{{(\\]))*/
RAISED.2: /[{RAISED}]+/
LOWERED.2: /[{LOWERED}]+/
TEXT.3: /\\(?:text(?:rm|it|bf|normal)?|mbox) ?\{{[^{{}}]*\}}/
STYLED.3: /\\(?:math(?:rm|it|sf|tt|bf|bb|bbm|cal|scr|ds)|operatorname\*?)(?: ?\{{ ?(?:\w|\\_)+ ?\}}| \w)/
SIZED.3: /\\(?:left|right|[bB]igg?[lr]) ?(?:\||\\vert(?![a-zA-Z]))/
ENVIRONMENT.3: /\\(?:begin|end)\{{(?:aligned|align|equation|gathered)\*?\}}/
COMMAND.2: /\\(?:boxed\{{|left\.|right\.|[a-zA-Z]+|[^a-zA-Z])/
MARK: /<==?>|==>|\*\*|[<>=!:~]=|=[<>]|->|\.\.\.|\{{[-,]?\}}|[\s\S]/

items: _item (_separator _item)* COMMA?
_separator: COMMA | COLON | SEPARATOR
_item: expression | generator
generator: expression loop+
loop: FOR WORD IN disjunction (IF disjunction)*

?expression: implication | implication IF disjunction ELSE expression -> conditional
?implication: disjunction (CONNECTIVE disjunction)*
?disjunction: conjunction (OR conjunction)*
?conjunction: negation (AND negation)*
?negation: comparison | NOT negation -> negated | stacked IS_FINITE -> finite | quantified
quantified: QUANTIFIER product IN union ((COLON | COMMA) expression | WITH disjunction (COLON expression)?)
?comparison: stacked ((RELATION | IN) stacked)*
?stacked: union (STACK union)?
?union: sum (CUP sum)*
?sum: product (SIGN product)*
product: SIGN* _atom (_atom | BANG | PERCENT | UNDERSCORE _atom | (TIMES | SLASH | CARET) SIGN* _atom)*
_atom: NUMBER | WORD | bracket
bracket: OPEN items CLOSE

%declare NUMBER WORD OPEN CLOSE SIGN TIMES SLASH CARET UNDERSCORE BANG PERCENT CUP STACK RELATION IN IS_FINITE
%declare NOT AND OR CONNECTIVE QUANTIFIER WITH IF ELSE FOR COMMA COLON SEPARATOR
"""


@dataclass(frozen=True)
class Token:
    """One of the grammar's declared terminals. `text` is its one spelling, however it was `typed`."""

    kind: str
    text: str
    typed: str = ""
    is_spaced: bool = False  # whether a space stands before it

    @property
    def is_latex(self) -> bool:
        return self.typed.startswith("\\")


@dataclass(frozen=True)
class Node:
    """A rule of the grammar, with all that it matched."""

    rule: str
    parts: tuple["Part", ...]


Part = Token | Node


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(GRAMMAR, parser="lalr", lexer="basic", start=["lexemes", "items"], maybe_placeholders=False)


def lexemes(text: str) -> Iterator[tuple[str, str]]:
    """The name of each terminal in the text, with what it matched. Every character belongs to one."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"it is longer than {MOST_CHARACTERS:,} characters", "write it more briefly", code="too-long")
    if re.fullmatch(DECIMAL, text):  # most texts are one number, and need no parser
        yield "DECIMAL", text
    else:
        yield from ((lexeme.type, lexeme.value) for lexeme in _parser().lex(text))


def parse_tokens(tokens: Sequence[Token]) -> Node:
    """The tree of the rule `items`: one formula, or several with commas or the like between."""
    if not tokens:
        raise InputError("the formula is empty", "write one", code="empty-formula")
    if len(tokens) == 1 and tokens[0].kind == "NUMBER":
        return Node("items", (Node("product", (tokens[0],)),))
    import lark

    parser = _parser().parse_interactive(start="items")
    for token in tokens:
        try:
            parser.feed_token(lark.Token(token.kind, token))
        except lark.UnexpectedToken:
            raise unexpected(token) from None
    try:
        tree = parser.feed_token(lark.Token("$END", ""))
    except lark.UnexpectedToken:
        raise unfinished(tokens[-1]) from None
    node = _node(tree, 0)
    _size(node)
    return node


def _node(tree: Any, depth: int) -> Node:
    depth += len(tree.children) // 2 + 1 if tree.data in ("sum", "product", "union") else 1
    if depth > MOST_TREE_DEPTH:
        raise too_deep()
    parts = [_node(child, depth) if hasattr(child, "children") else child.value for child in tree.children]
    return Node(str(tree.data), tuple(parts))


def _size(part: Part) -> int:
    """It is an error if the written tree would be too large to walk."""
    if isinstance(part, Token):
        return 1
    sizes = [*map(_size, part.parts)]
    size = sum(sizes) + (sum(sizes[2:-2]) if part.rule == "comparison" else 0)
    if size > MOST_TREE_PARTS:
        raise too_deep()
    return size


def first_token(part: Part) -> Token:
    while isinstance(part, Node):
        part = part.parts[0]
    return part


def is_token(part: Part | None, kind: str, *texts: str) -> bool:
    """Whether it is a token of this kind, and has one of the texts if any are given."""
    return isinstance(part, Token) and part.kind == kind and (not texts or part.text in texts)


def is_bracket(part: Part | None, *openings: str) -> bool:
    """Whether it is a bracket with its contents, and opens in one of these ways if any are given."""
    return isinstance(part, Node) and part.rule == "bracket" and is_token(part.parts[0], "OPEN", *openings)


def items_of(part: Part) -> list[Node]:
    """What a bracket or a whole text lists, without the commas."""
    assert isinstance(part, Node)
    if part.rule == "bracket":
        return items_of(part.parts[1])
    return [item for item in part.parts if isinstance(item, Node)]


def separators_of(part: Part) -> list[str]:
    assert isinstance(part, Node)
    if part.rule == "bracket":
        return separators_of(part.parts[1])
    return [item.text for item in part.parts if isinstance(item, Token)]


def lone_atom(node: Part) -> Part | None:
    """The number, word or bracket that is all of this formula, if there is one."""
    if isinstance(node, Node) and node.rule == "product" and len(node.parts) == 1:
        return node.parts[0]
    return None


def subscript_text(part: Part) -> str | None:
    """The letters or digits of a subscript that may be part of a name, as in x_{1} or d_{VC}."""
    if is_bracket(part, "{") and not separators_of(part):
        part = lone_atom(items_of(part)[0]) or part
    return part.text if isinstance(part, Token) and part.text.isalnum() else None


def unexpected(token: Token) -> InputError:
    shown = (token.typed or token.text)[:40]
    return InputError(f"'{shown}' cannot stand there", "check the signs and the brackets", code="syntax", token=shown)


def unfinished(token: Token) -> InputError:
    shown = (token.typed or token.text)[:40]
    return InputError(f"something is missing after '{shown}'", "complete the formula", code="syntax", token=shown)


def too_deep() -> InputError:
    return InputError(
        "the formula has too many terms, or is nested too deeply", "write it more simply", code="too-deep"
    )


def ambiguous(what: str, *readings: str, cure: str = "write the one that you mean") -> InputError:
    """What can be read in two ways is never marked. Each reading is given as it could be typed."""
    shown = " or as ".join(reading if len(reading) <= 80 else f"{reading[:77]}..." for reading in readings)
    return InputError(f"{what} can be read in two ways, as {shown}", cure, code="ambiguous", readings=readings)
