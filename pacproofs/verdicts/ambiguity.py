"""A `given` that has the name of one of the model's numbers.

It is read as that number, which has a floor and is tied to the class. Its author may have meant any whole number.
A witness refutes both readings, but a proof is of the first alone.
"""

from collections.abc import Iterable

from pacproofs.formula.resolve import template
from pacproofs.logic.operators import SAMPLE_SIZE, THE_SAMPLE, at_most
from pacproofs.logic.terms import Num, Var
from pacproofs.statement import EVERY_SAMPLE, Statement
from pacproofs.tactics.context import Context
from pacproofs.tactics.prover import BRIEF, Prover


def ambiguity(statement: Statement, declared: Iterable[str]) -> str | None:
    """What to tell the author, if one of the names that they declared makes the statement say two things."""
    for name in declared:
        least = statement.least(name)
        if least is None or name not in statement.numbers:
            continue
        if name == "m" and not _is_plainly_the_sample_size(statement, least):
            return (
                f"given: 'm' is the size of the model's sample, which is at least {least}; "
                "remove it from 'given' if you mean that, and otherwise rename it"
            )
        if name != "m" and not _is_plainly_the_size(statement, name):
            return (
                f"given: '{name}' is one of the model's own sizes, which is at least 1 and is tied to the class; "
                "remove it from 'given' if you mean that, and otherwise rename it"
            )
    return None


def _is_plainly_the_sample_size(statement: Statement, least: int) -> bool:
    draws_m = THE_SAMPLE in statement.free or EVERY_SAMPLE in statement.terms
    if draws_m and least == 0:
        return True  # no sample has a negative size
    return _premises_give_floor(statement, SAMPLE_SIZE, least)


def _is_plainly_the_size(statement: Statement, name: str) -> bool:
    size = statement.scope.variables[name]
    assert isinstance(size, Var)
    if size not in statement.free:
        return True
    if not statement.is_about_model:
        return _premises_give_floor(statement, size, 1)
    return _only_sets_the_sample_size(statement, size)


def _only_sets_the_sample_size(statement: Statement, size: Var) -> bool:
    """As in the usual theorem, where `m >= n/eps * ...` could not be meant for an n of the reader's choice."""
    floors = [template(floor, size) for floor in ("a >= 1", "1 <= a", "a > 0", "0 < a")]
    uses = [formula for formula in statement.formulas if size in formula.free and formula not in floors]
    return statement.is_about_chance and all(use in statement.premises and SAMPLE_SIZE in use.free for use in uses)


def _premises_give_floor(statement: Statement, number: Var, least: int) -> bool:
    written = Context(statement.premises, (), ())
    return Prover().prove(written, at_most(Num(least), number), BRIEF) is not None
