"""What a statement about every target says of the target c. Only there do the hard families have closed forms."""

from dataclasses import replace

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import INEQUALITIES
from pacproofs.core.logic.operators import TARGET, conjunction, conjuncts
from pacproofs.core.logic.terms import Bind, Call, Term, Var, substitute, walk
from pacproofs.engine.statement import Statement


def at_the_target(statement: Statement) -> Statement | None:
    """A consequence of the statement, with c for each member of the class that it learns. None if it has none."""
    model = statement.model
    if model is None or model.setting.is_uniform or not statement.is_about_chance:
        return None
    targets = ops.C if model.concepts.has_own_targets else ops.H
    is_finite = ("C" if targets == ops.C else "H") not in model.concepts.infinite
    values: dict[Var, Term] = {
        var: TARGET for var, over in statement.members if over == targets and _is_learnt(var, statement.show)
    }
    show = conjunction(*(_of_the_target(part, targets, is_finite) for part in conjuncts(statement.show)))
    if not values and conjuncts(show) == conjuncts(statement.show):
        return None
    return replace(
        statement,
        declared=tuple(
            (var, over and substitute(over, values)) for var, over in statement.declared if var not in values
        ),
        premises=tuple(substitute(premise, values) for premise in statement.premises),
        show=substitute(show, values),
    )


def _of_the_target(formula: Term, targets: Term, is_finite: bool) -> Term:
    """An `all` holds of c too. So does a bound on a `max`, which has a value if there are finitely many targets."""
    if isinstance(formula, Bind) and formula.op is ops.ALL and _learns_each(formula, targets):
        return formula.at(TARGET)
    if isinstance(formula, Call) and formula.op in INEQUALITIES and is_finite:
        small, large = ops.smaller_and_larger(formula)
        for side, extreme in ((small, ops.GREATEST), (large, ops.LEAST)):
            if (
                isinstance(side, Bind)
                and side.op is extreme
                and _learns_each(side, targets)
                and ops.is_chance(side.body)
            ):
                return Call(formula.op, tuple(side.at(TARGET) if arg is side else arg for arg in formula.args))
    return formula


def _learns_each(loop: Bind, targets: Term) -> bool:
    member = loop.fresh()
    return loop.over == targets and _is_learnt(member, loop.at(member))


def _is_learnt(member: Var, formula: Term) -> bool:
    return any(term.op is ops.LEARN and term.parts[0] == member for term in walk(formula))
