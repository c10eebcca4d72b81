"""The values that a variable usually takes, where a question does not say how far it goes."""

from pacproofs.core.logic.numbers import INEQUALITIES
from pacproofs.core.logic.operators import conjuncts, smaller_and_larger
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Term
from pacproofs.engine.statement import Statement

PROBABILITIES = ("eps", "epsilon", "delta", "p")


def usual_limits(statement: Statement) -> list[str]:
    """A formula for each end that the premises leave open: counts start at 1, and other numbers are positive."""
    with_floor, with_ceiling = set[Term](), set[Term]()
    for premise in statement.premises:
        for part in conjuncts(premise):
            if part.op in INEQUALITIES:
                small, large = smaller_and_larger(part)
                if not small.free:
                    with_floor.add(large)
                if not large.free:
                    with_ceiling.add(small)
    limits = []
    for var, _ in statement.declared:
        if var not in with_floor:
            limits.append(f"{var.name} >= 1" if var.sort == INT else f"{var.name} > 0")
        if var not in with_ceiling and var.sort != INT and var.name in PROBABILITIES:
            limits.append(f"{var.name} < 1")
    return limits
