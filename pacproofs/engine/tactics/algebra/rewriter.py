"""Rewriting a term from the inside out, with a theorem for each change."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.kernel.translate import unfolded
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import BINOMIAL, EXP, FACTORIAL, LN, POWER, is_arithmetic
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Bind, Call, Num, Term, Var
from pacproofs.engine import solving
from pacproofs.engine.tactics import shapes
from pacproofs.engine.tactics.algebra import laws
from pacproofs.engine.tactics.algebra.laws import Law
from pacproofs.engine.tactics.algebra.polynomials import number
from pacproofs.engine.tactics.effort import QUICK
from pacproofs.engine.tactics.normal import ground_terms, normal
from pacproofs.errors import Refused

# A rewrite returns a term that a law or a theorem equates with the given one, or None if it does not apply.
Rewrite = Callable[["Rewriter", Term], Term | None]

LONGEST_TERM, DEEPEST_TERM = 2000, 60
MOST_QUESTIONS = 400  # to Z3, for one goal with all its cases
MOST_GIVEN_UP = 3  # of those questions, since each costs all the work that it is allowed
# What says the sign of each of these functions. Of any other function, all the facts are used.
SIGNS: dict[object, Sequence[Law | str]] = {
    EXP: [laws.EXP_IS_POSITIVE, laws.SIGN_OF_EXP],
    LN: [laws.SIGN_OF_LN],
    POWER: ["powers are positive"],
    FACTORIAL: [laws.POSITIVE_FACTORIALS],
    BINOMIAL: [laws.PASCALS_EDGES],
}


class OutOfWork(Exception):
    """Rewriting has taken all the work that one goal is allowed."""


@dataclass
class Allowance:
    """The work that has gone into rewriting one goal."""

    questions: int = 0
    given_up: int = 0


@dataclass(frozen=True)
class Tools:
    """What all the rewriters of one goal share."""

    allowance: Allowance
    inside_sums: Sequence[Rewrite]  # for the body of a sum, before its closed form is looked for
    prove: Callable[["Rewriter", Term], Theorem | None]  # for an identity that a rewrite needs
    divisors: Sequence[Term]  # the sums that are worth trying as factors of other sums


@dataclass
class Rewriter:
    """It rewrites terms under one list of premises."""

    tools: Tools
    rewrites: Sequence[Rewrite]
    premises: tuple[Term, ...]
    known: tuple[Theorem, ...] = ()  # which need only the premises of the goal
    equations: list[Theorem] = field(default_factory=list)  # one for each change
    undecided: list[Term] = field(default_factory=list)  # conditions that held up a change, and may be split on
    _unjustified: list[Theorem] = field(default_factory=list)
    _results: dict[Term, Term] = field(default_factory=dict)
    _answers: dict[Term, bool] = field(default_factory=dict)

    def supposing(self, *premises: Term, rewrites: Sequence[Rewrite] | None = None) -> "Rewriter":
        """Return a new rewriter with more premises, and perhaps with other rewrites."""
        return Rewriter(self.tools, rewrites or self.rewrites, (*self.premises, *premises), self.known)

    def under(self, loop: Bind, rewrites: Sequence[Rewrite] | None = None) -> tuple[Var, "Rewriter"]:
        """Return a fresh member of the loop's collection, and a rewriter that knows it to be one."""
        member = loop.fresh(*self.premises, *(theorem.statement.show for theorem in self.known))
        return member, self.supposing(ops.call(ops.IN, member, loop.over), rewrites=rewrites)

    def rewritten(self, term: Term) -> Term:
        """Rewrite the arguments, then the term itself, and then whatever that gives. Loops are not entered."""
        if term not in self._results:
            self._results[term] = term  # so that a rewrite which leads back to it ends there
            self._results[term] = self._rewritten(term)
        return self._results[term]

    def _rewritten(self, term: Term) -> Term:
        if term.sort in NUMERIC and (value := rational(term)) is not None:
            return number(value)
        if shapes.length(term) > LONGEST_TERM or shapes.depth(term) > DEEPEST_TERM:
            raise OutOfWork
        definition = unfolded(term)
        if definition is not term and definition.op is not ops.IF:  # abs, min and max would repeat their arguments
            return self.rewritten(definition)
        if isinstance(term, Call):
            try:
                rebuilt = Call(term.op, tuple(map(self.rewritten, term.args)))
            except Refused:  # a whole number came back as a real one, in a place that takes only whole ones
                return term
            if rebuilt != term:
                if _gains_a_numeral(term, rebuilt):
                    self.equations += laws.congruences(term, rebuilt)
                return self.rewritten(rebuilt)
        for rewrite in self.rewrites:
            if (result := rewrite(self, term)) is not None:
                return self.rewritten(result)
        return term

    def by(self, law: Law, *terms: Term) -> Term:
        """Return the right side of a law at these terms. Its condition is left for `justify`."""
        theorem = laws.instance(law, *terms)
        self._unjustified.append(theorem)
        return _equation(theorem).parts[1]

    def justify(self) -> None:
        """Show the conditions of the laws that were used. That is worth doing only once the rewritten goal is proved.

        A condition mostly holds if the goal has a value. Where one is not shown, its equation is just missing.
        """
        while self._unjustified:
            self.by_theorem(self._unjustified.pop())

    @property
    def has_changed_a_term(self) -> bool:
        return bool(self.equations or self._unjustified)

    def by_theorem(self, theorem: Theorem) -> Term | None:
        """Return the right side of the equation that a theorem concludes, if its conditions can be shown."""
        left, right = _equation(theorem).parts
        return self.equated(left, right, theorem)

    def equated(self, term: Term, result: Term, *reasons: Theorem) -> Term | None:
        """Return the result, if these reasons show that the term equals it."""
        equation = self.shown(ops.equal(term, result), *reasons)
        if equation is None:
            return None
        self.equations.append(equation)
        return result

    def met_for_each(self, theorem: Theorem) -> Theorem | None:
        """Prove each premise of a theorem that is an `all`, by rewriting it at a fresh member."""
        for premise in theorem.statement.premises:
            if isinstance(premise, Bind) and premise.op is ops.ALL:
                member, inside = self.under(premise)
                each = self.tools.prove(inside, premise.at(member))
                if each is None:
                    return None
                theorem = kernel.cut(theorem, kernel.generalise(each, member, premise.over))
        return theorem

    def holds(self, condition: Term) -> bool:
        if condition not in self._answers:
            self._answers[condition] = self.shown(condition) is not None
        return self._answers[condition]

    def decided(self, condition: Term) -> bool | None:
        """Whether a condition is true or false. If neither is shown, it is noted as one to split on."""
        if self.holds(condition):
            return True
        if self.holds(ops.call(ops.NOT, condition)):
            return False
        self.undecided.append(condition)
        return None

    def shown(self, goal: Term, *reasons: Theorem) -> Theorem | None:
        """Ask Z3 once, with the signs of the functions that come up."""
        allowance = self.tools.allowance
        allowance.questions += 1
        if allowance.questions > MOST_QUESTIONS or allowance.given_up > MOST_GIVEN_UP:
            raise OutOfWork
        theorems = [*self.known, *reasons, *signs([goal, *self.premises])]
        result = solving.follows(Sequent(self.premises, goal), theorems, QUICK)
        if isinstance(result, Theorem):
            return result
        if not result.hopeless:
            allowance.given_up += 1
        return None


def _equation(theorem: Theorem) -> Term:
    show = theorem.statement.show
    return show.parts[1] if show.op is ops.IMPLIES else show


def _gains_a_numeral(old: Call, new: Call) -> bool:
    return any(isinstance(b, Num) and rational(a) is None for a, b in zip(old.args, new.args, strict=True))


def signs(formulas: Iterable[Term]) -> list[Theorem]:
    """Return what is known of the sign of each function in the formulas, and of the value of each constant."""
    terms = dict.fromkeys(term for formula in formulas for term in ground_terms(normal(formula)))
    return [theorem for term in terms for theorem in _signs_of(term)]


@lru_cache(maxsize=1 << 12)
def _signs_of(term: Term) -> tuple[Theorem, ...]:
    return tuple(_sign_instances(term))


def _sign_instances(term: Term) -> Iterator[Theorem]:
    if not isinstance(term, Call) or not is_arithmetic(term.op) or term.op.smt:
        return
    for law in SIGNS.get(term.op, list(term.op.facts)):
        yield laws.instance(law, *term.args)
    if not term.free:
        with suppress(Refused):
            yield kernel.enclose(term)
