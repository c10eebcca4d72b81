"""Which part of a formula's text an error is about.

Trees keep no positions. Once a formula has been refused, it is parsed and resolved again, this time with a record of
each step. So a good formula pays nothing, and a fault here can only point at the wrong place.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from pacproofs.core.formula.parser import Converter, parse
from pacproofs.core.formula.prelude import Let
from pacproofs.core.formula.resolve import Bindings, Resolver, Scope, WrongSort
from pacproofs.core.formula.written import Name, Written, walk
from pacproofs.core.logic.terms import Term
from pacproofs.errors import InputError


def blamed(error: InputError, scope: Scope, formula: str) -> InputError:
    """The error that reading this formula gave, placed at the part that is at fault, which may be in a let."""
    if error.diagnostic.place.string is not None:
        return error  # the parser has placed it
    for node, let in _suspects(scope, formula):
        typed, tree = (let.formula, let.body) if let else (formula, parse(formula))
        offset = offset_of(node, tree, typed)
        if offset is not None:
            placed = error.at(string=typed, offset=offset)
            return placed.within(f"let '{let.head}'", "let", let.head) if let else placed
    return error.at(string=formula, offset=len(formula) - len(formula.lstrip()))


def offset_of(node: Written, tree: Written, formula: str) -> int | None:
    """Where this very node starts in the formula that the tree was parsed from. None if it is not in the tree."""
    converter = _PlacingConverter(formula)
    for original, twin in zip(walk(tree), walk(converter.read()), strict=True):
        if original is node and id(twin) in converter.origins:
            return converter.start(converter.origins[id(twin)])
    return None


def _suspects(scope: Scope, formula: str) -> Iterator[tuple[Written, Let | None]]:
    """The nodes that may be at fault, the likeliest first, each with the let that it stands in."""
    tracer, misfit = _Tracer(), None
    try:
        tracer.resolve(parse(formula), Bindings(scope))
    except WrongSort as error:
        misfit = error.term
    except InputError as error:
        if error.diagnostic.code == "too-large":
            return  # no one part is at fault
    deepest = len(scope.lets)
    for frame in reversed(tracer.frames):
        expanding = frame.at.expanding
        if len(expanding) > deepest:
            continue
        let = scope.lets[expanding[-1]] if expanding else None
        node = next((part for part, term in frame.resolved if term is misfit), frame.node)
        if let and node is not frame.node and isinstance(node, Name) and node.id in let.parameters:
            deepest = len(expanding) - 1  # the let was given an argument of the wrong sort, so its caller is at fault
        else:
            yield node, let


@dataclass
class _Frame:
    """A node that is being resolved, and the terms that its parts have given so far."""

    node: Written
    at: Bindings
    resolved: list[tuple[Written, Term]] = field(default_factory=list)


class _Tracer(Resolver):
    """After an error, `frames` leads from the whole formula down to the node that was refused."""

    def __init__(self) -> None:
        super().__init__(is_ours=False)
        self.frames: list[_Frame] = []

    def resolve(self, node: Written, at: Bindings) -> Term:
        self.frames.append(_Frame(node, at))
        term = super().resolve(node, at)
        self.frames.pop()
        if self.frames:
            self.frames[-1].resolved.append((node, term))
        return term


class _PlacingConverter(Converter):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.origins: dict[int, ast.expr] = {}  # by the identity of each of our nodes, since equal ones may repeat

    def convert(self, node: ast.expr) -> Written:
        written = super().convert(node)
        self.origins[id(written)] = node
        return written
