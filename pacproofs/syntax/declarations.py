"""Reading what a person declares: a name, the head of a definition, or a kind of number."""

from pacproofs.core.formula.parser import spell_name
from pacproofs.syntax.grammar import (
    Token,
)
from pacproofs.syntax.tokens import spelt


def read_name(text: str) -> str:
    r"""A name as it is declared, in any spelling: lambda, λ and \lambda are one. Whoever declares it checks it."""
    if text.isascii() and text.isidentifier():
        return text
    match spelt(text):
        case [Token("WORD", "epsilon")]:
            return "eps"  # as ε is
        case [Token("WORD", word)]:
            return spell_name(word)
        case [Token("WORD", word), Token("UNDERSCORE"), *rest] if rest:
            return f"{spell_name(word)}_{''.join(token.text for token in rest if token.text not in '{}')}"
    return spell_name(text)


def read_head(text: str) -> tuple[str, tuple[str, ...]]:
    """The name and the parameters of what is being defined, as in "p(z)"."""
    name, bracket, parameters = text.strip(" $").partition("(")
    if not bracket or not parameters.endswith(")"):
        return read_name(text), ()
    return read_name(name), tuple(read_name(parameter.strip()) for parameter in parameters[:-1].split(","))


def read_kind(text: str) -> str | None:
    """Which kind of number this is, "int" or "real". None if it is a collection."""
    kinds = {"int": "int", "real": "real", r"\mathbb{Z}": "int", r"\mathbb{R}": "real"}
    return kinds.get(text) or kinds.get(" ".join(token.text for token in spelt(text)))
