"""What a claim promises: the probability that it bounds, and the numbers that it may be given values for."""

from collections.abc import Iterable
from typing import NamedTuple

from pacproofs.core.formula.resolve import template
from pacproofs.core.formula.text import disagreement
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import GREATER, INEQUALITIES, LESS, SUBTRACT
from pacproofs.core.logic.sorts import NUMERIC, REAL
from pacproofs.core.logic.terms import Bind, Call, Term, Var
from pacproofs.engine.evaluate import events
from pacproofs.engine.statement import EVERY_SAMPLE, Statement, read_statement


class Promise(NamedTuple):
    """The chance of something bad is at most `bound`. If it is `opposite`, `chance` is that of the good."""

    chance: Term
    bound: Term
    opposite: bool

    @property
    def threshold(self) -> Term | None:
        """If the bad thing is error(h) > threshold, on the sample S."""
        event = events.failure_event(self.chance)
        is_plain = event and event.strict and event.opposite == self.opposite and self.chance.parts[0] == EVERY_SAMPLE
        return event.threshold if event and is_plain else None

    @property
    def length(self) -> str:
        """The variable that is the size of the sample."""
        size = self.chance.parts[0].parts[0]
        return size.name if isinstance(size, Var) else "m"


def promise(show: Term) -> Promise | None:
    found = []
    for part in ops.conjuncts(show):
        if part.op in INEQUALITIES:
            small, large = ops.smaller_and_larger(part)
            found += [Promise(small, large, False)] * _is_chance(small)
            found += [Promise(large, _complement(small), True)] * _is_chance(large)
    # A lower bound on the chance of failure promises nothing.
    return next(
        (one for one in found if one.threshold or not (one.opposite and events.failure_event(one.chance))), None
    )


def _complement(chance: Term) -> Term:
    return chance.parts[1] if chance.op is SUBTRACT and chance.parts[0] == ops.ONE else template("1 - a", chance)


def _is_chance(term: Term) -> bool:
    return events.is_over_samples(term) and ops.is_chance(term)


def error_limit(chance: Term) -> Term | None:
    """The T of an event that says `error(g) > T`, with a number for each function's value at g."""
    opened: list[Term] = [chance]
    limits = []
    for term in opened:
        if isinstance(term, Bind):
            opened.append(term.at(term.fresh()))
        elif term.op in (GREATER, LESS) and disagreement(term.parts[term.op is LESS]):
            limits.append(_at_one_member(term.parts[term.op is GREATER]))
        else:
            opened += term.parts
    return limits[0] if len(limits) == 1 and all(var.sort in NUMERIC for var in limits[0].free) else None


def _at_one_member(term: Term) -> Term:
    if term.op is ops.AT and isinstance(term.parts[0], Var):
        return Var(term.parts[0].name, REAL)
    return Call(term.op, tuple(map(_at_one_member, term.args))) if isinstance(term, Call) else term


def with_values_for_lets(statement: Statement, names: Iterable[str]) -> Statement:
    """Each let among the names becomes a variable, with a premise that it has the value of its formula."""
    wording, model = statement.wording, statement.model
    if not (lets := [name for name in names if name in wording.let]):
        return statement
    changes = {
        "given": {**wording.given, **dict.fromkeys(lets, "real")},
        "let": {head: body for head, body in wording.let.items() if head not in lets},
        "assume": [*wording.assume, *(f"{name} == ({wording.let[name]})" for name in lets)],
    }
    return read_statement(wording.model_copy(update=changes), {model.name: model} if model else {})
