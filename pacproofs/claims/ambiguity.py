"""A `given` that has the name of one of the model's numbers.

It is read as that number, which has a floor and is tied to the class. Its author may have meant any whole number.
A witness refutes both readings, but a proof is of the first alone.
"""

from collections.abc import Iterable

from pacproofs.core.logic.numbers import INEQUALITIES, LESS
from pacproofs.core.logic.operators import (
    EQUAL,
    FALSE,
    SAMPLE_SIZE,
    THE_SAMPLE,
    call,
    conjunction,
    conjuncts,
    smaller_and_larger,
)
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Num, Term, Var, walk
from pacproofs.engine.evaluate import events
from pacproofs.engine.statement import EVERY_SAMPLE, Statement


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
    """No sample has a negative size, so a statement about one says nothing there."""
    compares_chances = all(_is_comparison(part) and EVERY_SAMPLE in walk(part) for part in conjuncts(statement.show))
    if least == 0 and (THE_SAMPLE in statement.free or compares_chances):
        return True
    return _needs_no_floor(statement, SAMPLE_SIZE, least)


def _is_comparison(term: Term) -> bool:
    return term.op in (*INEQUALITIES, EQUAL) and term.parts[0].sort in NUMERIC


def _is_plainly_the_size(statement: Statement, name: str) -> bool:
    size = statement.scope.variables[name]
    assert isinstance(size, Var)
    if size not in statement.free:
        return True
    if not statement.is_about_model:
        return _needs_no_floor(statement, size, 1)
    return _is_sample_complexity(statement, size)


def _is_sample_complexity(statement: Statement, size: Var) -> bool:
    """The usual theorem, in which `m >= n/eps * ...` cannot be meant for an n that has nothing to do with the class."""
    if not _is_comparison(statement.show) or not any(map(events.reads_error, statement.show.parts)):
        return False
    if any(size in formula.free for formula in (statement.show, *(over for _, over in statement.members))):
        return False
    premises = conjuncts(conjunction(*statement.premises))
    return all(_is_lower_bound(premise, size) for premise in premises if size in premise.free)


def _is_lower_bound(premise: Term, size: Var) -> bool:
    """On m, or by a numeral on the size itself."""
    if premise.op not in INEQUALITIES:
        return False
    small, large = smaller_and_larger(premise)
    return large == SAMPLE_SIZE or (large == size and isinstance(small, Num))


def _needs_no_floor(statement: Statement, number: Var, least: int) -> bool:
    """Whether the written premises give the floor, or the conclusion holds below it too."""
    from pacproofs.engine.tactics.context import Context  # few claims come here, and a replay needs no tactics
    from pacproofs.engine.tactics.effort import BRIEF
    from pacproofs.engine.tactics.prover import Prover

    written = Context(statement.premises, (), ())
    below = written.supposing(call(LESS, number, Num(least)))
    return any(Prover().prove(below, goal, BRIEF) for goal in (FALSE, statement.show))
