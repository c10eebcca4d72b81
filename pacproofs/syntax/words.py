r"""What a word in a product stands for: a name, several run together, a function, or a symbol such as \frac or \sum."""

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from pacproofs.core.formula.parser import is_name, spell_name
from pacproofs.core.formula.written import FALSE, TRUE, Form, Loop, Name, Numeral, Written
from pacproofs.core.logic.sorts import POINT
from pacproofs.errors import InputError
from pacproofs.syntax import binders, calls, customs, events, sets
from pacproofs.syntax.grammar import (
    Part,
    Token,
    ambiguous,
    first_token,
    is_bracket,
    is_token,
    separators_of,
    subscript_text,
    unexpected,
    unfinished,
)
from pacproofs.syntax.runs import Factor, OpenEnd
from pacproofs.syntax.spellings import BARE_FUNCTIONS, PREFIX_FUNCTIONS
from pacproofs.syntax.strict import EULER, call, strict

if TYPE_CHECKING:
    from pacproofs.syntax.factors import Factors

BIG_OPERATORS = {r"\sum": "sum", r"\prod": "prod", "Σ": "sum", "Π": "prod", "Sigma": "sum"}


def read_symbol(run: "Factors", word: Token) -> Factor | None:
    """What is no name, or is not used as one here."""
    text, has_script = word.text, is_token(run.peek(), "UNDERSCORE") or is_token(run.peek(), "CARET")
    is_built_in = run.vocabulary.is_built_in(text) and text not in run.vocabulary.aliases
    if family := _member_of_family(run, word):
        return Factor(family, word)
    if run.vocabulary.is_in_proof and (usual := customs.word(run, word)):
        return Factor(usual, word)
    match text:
        case r"\frac":
            return Factor(Form("/", (run.tex_argument(), run.tex_argument())), word, is_fraction=True)
        case r"\binom":
            tree: Written = call("binomial", run.tex_argument(), run.tex_argument())
        case r"\mathrm{e}":
            tree = EULER
        case "e" if "e" not in run.vocabulary.scope.lets and "e" not in run.vocabulary.aliases:
            tree = run.reader.euler_or_variable()
        case r"\emptyset":
            tree = sets.empty_set(run.reader)
        case r"\mathbf{1}":
            tree = binders.indicator(run.reader, run.take())
        case r"\mathcal{D}":
            tree = binders.mass(run.reader, run.take())
        case "sum" | "prod" | "min" | "max" if has_script and (is_built_in or word.is_latex):
            return _big_operator(run, word, text)
        case _ if text in BIG_OPERATORS and has_script and not run.vocabulary.known(text):
            return _big_operator(run, word, BIG_OPERATORS[text])
        case r"\bigcup" | r"\bigcap" if has_script:
            loop = _big_operator(run, word, "all" if text == r"\bigcap" else "any").tree
            assert isinstance(loop, Loop)
            tree = events.over_all(run.reader, loop)
        case r"\overline" if run.vocabulary.is_in_proof:
            opposite = events.complement(run.reader, run.tex_argument())
            if opposite is None:
                raise unexpected(word)
            tree = opposite
        case "D" if run.vocabulary.is_in_proof and not run.vocabulary.known(text) and is_bracket(run.peek()):
            tree = binders.mass(run.reader, run.take())
        case r"\mathbb{E}":
            tree = _mean(run, "E")
        case "Pr" | "E" | "quantile" if has_script and is_built_in:
            tree = _mean(run, text)
        case _:
            return None
    return Factor(tree, word)


def _member_of_family(run: "Factors", word: Token) -> Written | None:
    """A let whose first arguments are its subscripts, as in A_g or Y_{g}(x)."""
    head, _, attached = spell_name(word.text).partition("_")
    name = run.vocabulary.families.get(head)
    is_a_point = run.vocabulary.sort(Name(head)) == POINT  # whose subscript is a coordinate
    if (
        name is None
        or (is_a_point and head not in run.vocabulary.scope.lets)
        or head in run.vocabulary.local
        or (attached and run.vocabulary.known(word.text))
    ):
        return None
    if attached:
        values = [run.reader.product([Token(_kind(attached), attached, attached)])]
    elif run.accept("UNDERSCORE"):
        below = run.take()
        is_list = is_bracket(below, "{")
        values = [*map(run.reader.read, run.reader.listed(below))] if is_list else [run.reader.product([below])]
    else:
        return None
    if len(values) < run.vocabulary.arity(name) and is_bracket(run.peek(), "("):
        values += map(run.reader.read, run.reader.listed(run.take()))
    return call(name, *values)


def _big_operator(run: "Factors", word: Token, op: str) -> Factor:
    """Its body is the rest of the product."""
    var, over, conditions = binders.limits(run.reader, word, *run.scripts())
    if not run.rest:
        raise unfinished(word)
    inner = run.reader.binding(var.id, over)
    body = inner.product(run.rest)
    run.rest.clear()
    return Factor(Loop(op, var, over, inner.conditions(conditions), body), word)


def _mean(run: "Factors", op: str) -> Written:
    below, above = run.scripts()
    bracket = run.take()
    if not is_bracket(bracket, "(", "[", "{", r"\{"):
        raise unexpected(first_token(bracket))
    return binders.mean(run.reader, op, below, above, bracket)


def read_name(run: "Factors", word: Token) -> Factor:
    name = run.vocabulary.known(word.text)
    if is_token(run.peek(), "UNDERSCORE") and (subscript := subscript_text(run.rest[1])):
        whole = run.vocabulary.known(f"{spell_name(word.text)}_{subscript}")
        if whole and not run.vocabulary.is_built_in(whole):
            run.take()
            run.take()
            name = whole
    is_applied = is_bracket(run.peek()) or (word.text == "P" and is_token(run.peek(), "UNDERSCORE"))
    if word.text in ("C", "P") and name != word.text and not is_applied:
        name = None  # only before a bracket are they short for binomial and Pr
    barred = name is None and word.text.endswith("_bar") and run.vocabulary.known(word.text.removesuffix("_bar"))
    if barred and (opposite := events.complement(run.reader, Name(barred))):
        return Factor(opposite, word)
    if name is None:
        if _take_apart(run, word):
            with run.reader.nested():
                return run.primary()
        name = spell_name(word.text)
        if not run.vocabulary.is_open or not is_name(name):
            raise run.vocabulary.unknown(word.text if is_name(name) else word.typed)
    if name in ("True", "False"):
        return Factor(TRUE if name == "True" else FALSE, word)
    if name in PREFIX_FUNCTIONS and run.vocabulary.is_built_in(name):
        return _prefix_function(run, word, name)
    has_subscript = is_token(run.peek(), "UNDERSCORE") and not binders.is_override(run.rest[1])
    if has_subscript and binders.takes_overrides(run.vocabulary, name):
        run.take()
        return Factor(_with_subscripts(run, name, run.take()), word)
    if run.vocabulary.is_function(name) and is_bracket(run.peek(), "(", "[", "{", r"\{"):
        return Factor(calls.arguments(run.reader, name, run.take()), word)
    return Factor(Name(name), word)


def _take_apart(run: "Factors", word: Token) -> bool:
    """Put back the parts of a word that is no name: a name and its subscript, or several factors."""
    head, underscore, subscript = word.text.partition("_")
    pieces: list[str] | None = None
    if underscore and subscript.isalnum() and run.vocabulary.known(head):
        if subscript.isdigit() or subscript == "e" or run.vocabulary.known(subscript):
            pieces = [head, "_", subscript]
    elif not word.is_latex or word.text.startswith(("log", "ln")):
        pieces = run.vocabulary.split(word.text)
    if not pieces or len(pieces) == 1:
        return False
    for before, piece in pairwise(pieces):
        is_base = piece is pieces[-1] and is_token(run.peek(), "CARET")
        if piece.isdigit() and before not in ("_", *PREFIX_FUNCTIONS) and not is_base:
            return False  # n2 may be n*2, n**2 or another name
    tokens = [Token("UNDERSCORE" if piece == "_" else _kind(piece), piece, piece) for piece in pieces]
    tokens[0] = replace(tokens[0], is_spaced=word.is_spaced)
    run.rest.extendleft(reversed(tokens))
    return True


def _prefix_function(run: "Factors", word: Token, name: str) -> Factor:
    r"""A logarithm, a root or exp, perhaps with a base, a degree or a power: \log_2 n, \sqrt[3]{n}, \ln^2 n."""
    reader, is_bare_function = run.reader, name in BARE_FUNCTIONS
    below, power = run.scripts() if is_bare_function else (None, None)
    if (below and name not in ("log", "lg")) or (power and not (isinstance(power, Numeral) and power.value >= 1)):
        raise unexpected(word)
    base = reader.product([below]) if below else None
    has_degree = name == "sqrt" and word.is_latex and is_bracket(run.peek(), "[") and len(run.rest) > 1
    degree = reader.group(run.take()) if has_degree else None

    def at(argument: Written) -> Written:
        if base:
            value = calls.logarithm(argument, base)
        else:
            value = calls.root(argument, degree) if degree else calls.function(reader, name, [argument])
        return Form("**", (value, power)) if power else value

    is_subscripted = is_bracket(run.peek(), "{") and is_token(run.peek(1), "UNDERSCORE")  # as in \ln {x}_{1}
    if is_subscripted or not is_bracket(run.peek(), "(", "[", "{", r"\{"):
        if not run.rest or first_token(run.rest[0]).kind not in ("NUMBER", "WORD", "OPEN"):
            raise InputError(f"'{name}' is a function", f"write {name}(...)", code="syntax")
        if reader.is_literal and is_bare_function and _is_one_multiple(run):
            multiple = Form("*", (run.signed().tree, run.signed().tree))
            return Factor(at(multiple), word, is_bare_function=True)
        argument = run.signed()
        return Factor(at(argument.tree), word, OpenEnd(argument.tree, at), is_bare_function=is_bare_function)
    bracket = run.take()
    if separators_of(bracket) and not (base or power or degree):
        name = "log" if word.typed == "math.log" else name  # whose second argument is a base
        return Factor(calls.arguments(reader, name, bracket), word, is_bare_function=is_bare_function)
    inside = reader.group(bracket)
    is_set_apart = word.is_latex or first_token(bracket).is_spaced
    if is_bare_function and is_set_apart and not reader.is_literal and run.accept("CARET"):
        exponent = run.tex_argument() if is_bracket(run.peek(), "{") else run.signed().tree
        readings = at(Form("**", (inside, exponent))), Form("**", (at(inside), exponent))
        raise ambiguous(f"a power after '{name}'", *map(strict, readings))
    return Factor(at(inside), word, is_bare_function=is_bare_function)


def _is_one_multiple(run: "Factors") -> bool:
    """Whether all that is left is a number run together with a name, as in 2m or 2m²."""
    kinds = [first_token(part).kind for part in run.rest]
    is_multiple = kinds in (["NUMBER", "WORD"], ["NUMBER", "WORD", "CARET", "OPEN"])
    return is_multiple and not first_token(run.rest[1]).is_spaced


def _with_subscripts(run: "Factors", name: str, below: Part) -> Written:
    """The prelude's notation, with another target or sample below it."""
    values = [*map(run.reader.read, run.reader.listed(below))] if is_bracket(below, "{") else []
    values = values or [run.reader.product([below])]
    if name == "h":
        return binders.learned(run.vocabulary, values)
    if not is_bracket(run.peek(), "(", "["):
        raise InputError(f"'{name}' is a function", f"write {name}(...)", code="syntax")
    return binders.overridden(run.vocabulary, calls.arguments(run.reader, name, run.take()), values)


def _kind(piece: str) -> str:
    return "NUMBER" if piece.isascii() and piece.isdigit() else "WORD"
