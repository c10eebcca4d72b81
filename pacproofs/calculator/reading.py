"""What a claim promises: the probability that it bounds, and the numbers that it may be given values for."""

from collections.abc import Iterable
from typing import NamedTuple

from pacproofs.core.formula.resolve import template
from pacproofs.core.formula.text import disagreement
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, INEQUALITIES, SUBTRACT
from pacproofs.core.logic.sorts import NUMERIC, REAL
from pacproofs.core.logic.terms import Bind, Call, Term, Var, walk
from pacproofs.engine.evaluate import events
from pacproofs.engine.statement import EVERY_SAMPLE, Statement, read_statement


class Promise(NamedTuple):
    """The chance of something bad is at most `bound`. If it is `opposite`, `chance` is that of the good."""

    chance: Term
    bound: Term
    opposite: bool

    @property
    def threshold(self) -> Term | None:
        """The threshold, if the bad thing is error(h) > threshold, on the sample S."""
        event = events.failure_event(self.chance)
        if event and event.strict and event.opposite == self.opposite and self.chance.parts[0] == EVERY_SAMPLE:
            return event.threshold
        return None

    @property
    def length(self) -> str:
        """The variable that is the size of the sample."""
        size = self.chance.parts[0].parts[0]
        return size.name if isinstance(size, Var) else "m"


def promise(show: Term) -> Promise | None:
    """Find the first part of a conclusion that bounds the chance of something bad from above."""
    for part in ops.conjuncts(show):
        if part.op not in INEQUALITIES:
            continue
        small, large = ops.smaller_and_larger(part)
        if _is_chance(small):
            return Promise(small, large, opposite=False)
        if _is_chance(large):
            of_success = Promise(large, _complement(small), opposite=True)
            # A lower bound on the chance of failure promises nothing.
            if of_success.threshold or not events.failure_event(large):
                return of_success
    return None


def _complement(chance: Term) -> Term:
    return chance.parts[1] if chance.op is SUBTRACT and chance.parts[0] == ops.ONE else template("1 - a", chance)


def _is_chance(term: Term) -> bool:
    return events.is_over_samples(term) and ops.is_chance(term)


def error_limit(chance: Term) -> Term | None:
    """Return the T of an event such as `error(g) > T`, or `error(g) <= empirical_error(g) + T`.

    It has a number for each function's value at g.
    """
    opened: list[Term] = [chance]
    limits = []
    for term in opened:
        if isinstance(term, Bind):
            opened.append(term.at(term.fresh()))
        elif term.op in INEQUALITIES and any(map(disagreement, walk(term))):
            parts = (_at_one_member(part) for side in term.parts for part in _parts_beside_the_errors(side))
            limits += [part for part in parts if part.free and all(var.sort in NUMERIC for var in part.free)]
        else:
            opened += term.parts
    return limits[0] if len(limits) == 1 else None


def _parts_beside_the_errors(side: Term) -> list[Term]:
    """The largest parts of a sum that have no loop."""
    if not any(isinstance(term, Bind) for term in walk(side)):
        return [side]
    return (
        [part for term in side.parts for part in _parts_beside_the_errors(term)] if side.op in (ADD, SUBTRACT) else []
    )


def _at_one_member(term: Term) -> Term:
    if term.op is ops.AT and isinstance(term.parts[0], Var):
        return Var(term.parts[0].name, REAL)
    return Call(term.op, tuple(map(_at_one_member, term.args))) if isinstance(term, Call) else term


def with_values_for_lets(statement: Statement, names: Iterable[str]) -> Statement:
    """Each let among the names becomes a variable, with a premise that it has the value of its formula."""
    wording, model = statement.wording, statement.model
    lets = [name for name in names if name in wording.let]
    if not lets:
        return statement
    changes = {
        "given": {**wording.given, **dict.fromkeys(lets, "real")},
        "let": {head: body for head, body in wording.let.items() if head not in lets},
        "assume": [*wording.assume, *(f"{name} == ({wording.let[name]})" for name in lets)],
    }
    return read_statement(wording.model_copy(update=changes), {model.name: model} if model else {})
