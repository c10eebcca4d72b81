"""Naming the member that an `any` gives, or at which an `all` would fail, so that lemmas can be taken at it.

The name comes with a supposition, which costs nothing since some member meets it. `without` takes it away again.
"""

from dataclasses import dataclass
from functools import cached_property

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Bind, Term, Var
from pacproofs.engine import solving
from pacproofs.engine.tactics.effort import FIRM


def fails(formula: Term) -> Term:
    """Say that it is false, or has no value."""
    return call(ops.NOT, call(ops.HOLDS, formula))


@dataclass(frozen=True)
class Skolem:
    quantifier: Bind
    member: Var

    @cached_property
    def is_telling(self) -> Term:
        """That the member is a witness of the `any`, or a counterexample to the `all`."""
        body = self.quantifier.at(self.member)
        return call(ops.HOLDS, body) if self.quantifier.op is ops.ANY else fails(body)

    @cached_property
    def supposition(self) -> Term:
        """It is one, if there is any."""
        quantifier, over = self.quantifier, self.quantifier.over
        there_is_none = fails(quantifier) if quantifier.op is ops.ANY else call(ops.HOLDS, quantifier)
        is_one = call(ops.AND, call(ops.IN, self.member, over), self.is_telling)
        return call(ops.OR, is_one, there_is_none, call(ops.NOT, call(ops.DEFINED, over)))

    def without(self, theorem: Theorem) -> Theorem | None:
        """The theorem without the supposition. If its conclusion failed, no member would be telling."""
        quantifier, member, goal = self.quantifier, self.member, theorem.statement.show
        others = tuple(premise for premise in theorem.statement.premises if premise != self.supposition)
        is_not_telling = quantifier.at(member) if quantifier.op is ops.ALL else fails(quantifier.at(member))
        in_doubt = Sequent((*others, fails(goal), call(ops.IN, member, quantifier.over)), is_not_telling)
        of_one = solving.follows_by_congruence(in_doubt, [theorem], FIRM)
        if not isinstance(of_one, Theorem):
            return None
        theorems = [theorem, kernel.generalise(of_one, member, quantifier.over)]
        if quantifier.op is ops.ANY:
            none = theorems[1].statement.show
            theorems += [
                link for link in [solving.follows(Sequent((none,), fails(quantifier)), [])] if isinstance(link, Theorem)
            ]
        result = solving.follows_by_congruence(Sequent(others, goal), theorems, FIRM)
        return result if isinstance(result, Theorem) else None
