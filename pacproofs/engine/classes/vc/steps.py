"""Small steps that are made of the kernel's rules. Each raises Refused if it does not go through."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import LETTERS, Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Bind, Call, Every, Term, Var, walk
from pacproofs.engine import solving
from pacproofs.errors import Refused

STEP_EFFORTS = (30_000, 600_000)  # a little work by each of Z3's methods is tried before much work by the first


def shown(premises: Iterable[Term], goal: Term, *theorems: Theorem) -> Theorem:
    """Have Z3 show the goal from the premises and the theorems."""
    sequent = Sequent(tuple(premises), goal)
    for effort in STEP_EFFORTS:
        answer = solving.follows(sequent, theorems, effort)
        if isinstance(answer, Theorem):
            return answer
    raise Refused("a step was not shown to follow")


def cut(theorem: Theorem, *lemmas: Theorem) -> Theorem:
    for lemma in lemmas:
        theorem = kernel.cut(theorem, lemma)
    return theorem


def with_values(theorem: Theorem, *reasons: Theorem) -> Theorem:
    """Discharge the premises that terms have values."""
    needed = [premise for premise in theorem.statement.premises if premise.op is ops.DEFINED]
    return cut(theorem, *(shown((), premise, *reasons) for premise in needed))


def for_all(theorem: Theorem, variables: Sequence[Var]) -> Theorem:
    for var in reversed(variables):
        theorem = kernel.generalise(theorem, var, Every(var.sort))
    return theorem


def at(quantifier: Term, values: Sequence[Term]) -> Theorem:
    """Derive the body of nested `all`s over the reals, at these values."""
    assert isinstance(quantifier, Bind)
    first = kernel.instance(quantifier, values[0])
    first = kernel.cut(first, shown((), first.statement.premises[0]))
    if len(values) == 1:
        return first
    return kernel.cut(at(first.statement.show, values[1:]), first)


def chosen(theorem: Theorem, var: Var, some: Term) -> Theorem:
    """The theorem supposes a member that `some` speaks of. It is enough that there is one."""
    assert isinstance(some, Bind)
    general = with_values(kernel.generalise(theorem, var, some.over))
    return kernel.cut(shown((some, general.statement.show), theorem.statement.show), general)


def about_functions(formulas: Iterable[Term]) -> list[Theorem]:
    """List what is known of each floor, exp and the like in the formulas, where Z3 knows nothing."""
    known = []
    for term in dict.fromkeys(part for formula in formulas for part in walk(formula)):
        if isinstance(term, Call) and is_arithmetic(term.op) and not term.loose and rational(term) is None:
            if not term.free and term.sort in NUMERIC:
                with suppress(Refused):
                    known.append(kernel.enclose(term))
            elif len(term.args) == 1:
                facts = (fact for fact in map(kernel.fact, term.op.facts) if fact.statement.free == {LETTERS[0]})
                known += [kernel.instantiate(fact, {LETTERS[0]: term.args[0]}) for fact in facts]
    return known
