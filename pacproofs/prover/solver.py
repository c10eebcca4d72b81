"""Asking Z3 whether a formula follows from others. Only the answer `unsat` is ever trusted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice

import z3

from pacproofs.errors import NoValue
from pacproofs.exact import decimals, reals
from pacproofs.formula.constants import constant
from pacproofs.formula.tree import NUMERIC, Formula, Name, conjuncts, operator, walk
from pacproofs.models import Model
from pacproofs.prover import instances
from pacproofs.prover.facts import ENCLOSURES, FACTS
from pacproofs.prover.instances import Instance
from pacproofs.prover.translate import A, B, C, Term, Translator, template

# Work is counted by Z3, so that a busy machine gives the same answer. The clock is only a backstop.
EFFORTS = (30_000, 400_000)
BACKSTOP_MS = 20_000


@dataclass(frozen=True)
class Answer:
    follows: bool
    facts: frozenset[str] = frozenset()
    guesses: list[dict[str, Fraction]] = field(default_factory=list)  # values worth trying, no more
    rules: frozenset[str] = frozenset()


class Solver:
    def __init__(self, model: Model | None) -> None:
        self.translator = Translator(model)
        self._facts: dict[Instance, Term] = {}

    def follows(
        self, hypotheses: Sequence[Formula], goal: Formula, efforts: Sequence[int] = EFFORTS, *, algebra: bool = True
    ) -> Answer:
        """Whether the goal is true wherever all the hypotheses are. All are in normal form.

        Without `algebra`, only the first and smallest set of facts is tried.
        """
        known, facts = list(hypotheses), frozenset[str]()
        for part in conjuncts(goal):
            answer = self._follows(known, part, efforts, algebra)
            if not answer.follows:
                return answer
            known, facts = [*known, part], facts | answer.facts
        return Answer(True, facts)

    def _follows(self, hypotheses: Sequence[Formula], goal: Formula, efforts: Sequence[int], algebra: bool) -> Answer:
        translator, formulas = self.translator, [goal, *hypotheses]
        query = [translator.truth(known, True) for known in hypotheses] + [z3.Not(translator.truth(goal, True))]
        numbers = sorted({name for formula in formulas for name in formula.free if name.sort in NUMERIC}, key=str)
        enclosed = instances.constants(formulas)
        quantified = any(operator(node) in ("all", "any") for formula in formulas for node in walk(formula))
        guesses = []
        open_tiers: Iterator[list[Instance]] = islice(instances.tiers(formulas), None if algebra else 1)
        for effort in efforts:
            unsettled = []
            for tier in open_tiers:
                chosen = list(dict.fromkeys([*enclosed, *tier])) if tier else []
                answers = []
                for solver in self._solvers([*query, *map(self._fact, chosen)], effort):
                    answers.append(solver.check())
                    if answers[-1] == z3.unsat:
                        return Answer(True, frozenset(ENCLOSURES if n == "enclose" else n for n, _ in chosen))
                    if answers[-1] == z3.sat:
                        guesses.append(self._guess(solver.model(), numbers))
                        break
                # The second solver cannot see inside quantifiers, so its model settles nothing about them.
                if answers[0] != z3.sat and (quantified or answers[-1] != z3.sat):
                    unsettled.append(tier)
            open_tiers = iter(unsettled)
        return Answer(False, guesses=guesses)

    def _fact(self, instance: Instance) -> Term:
        if instance not in self._facts:
            self._facts[instance] = self._instantiate(instance)
        return self._facts[instance]

    def _instantiate(self, instance: Instance) -> Term:
        name, args = instance
        translator = self.translator
        if name != "enclose":
            values = [(translator.value(var), translator.value(arg)) for var, arg in zip((A, B, C), args, strict=False)]
            return z3.substitute(translator.truth(template(FACTS[name]), True), *values)
        with suppress(NoValue):
            low, high = decimals.ends(constant(args[0], reals.PRECISIONS[0]))
            if reals.length(low) < 1000:
                low, high = (low, high) if low == high else (decimals.below(low, 12), decimals.above(high, 12))
                value = translator.value(args[0])
                return z3.And(value >= z3.RealVal(str(low), value.ctx), value <= z3.RealVal(str(high), value.ctx))
        return translator.true

    def _solvers(self, assertions: list[Term], effort: int) -> Iterator[Term]:
        context = self.translator.context
        general = z3.SimpleSolver(context)
        general.set(rlimit=effort, timeout=BACKSTOP_MS)
        general.add(assertions)
        yield general
        real = z3.Tactic("qfnra-nlsat", context).solver()
        real.set(rlimit=effort, timeout=BACKSTOP_MS)
        real.add(_about_reals_alone(z3.simplify(z3.And(assertions))))
        yield real

    def _guess(self, model: Term, numbers: list[Name]) -> dict[str, Fraction]:
        guess = {}
        for name in numbers:
            value = model.eval(self.translator.value(name), model_completion=True)
            value = value.approx(20) if z3.is_algebraic_value(value) else value
            if z3.is_rational_value(value) and len(value.as_string()) < 2000:
                guess[name.id] = Fraction(value.as_string())
        return guess


def _about_reals_alone(formula: Term) -> Term:
    """Put a new unknown for each part that is not real arithmetic. That forgets facts, so `unsat` carries over."""
    replaced, seen, waiting = [], set(), [formula]
    while waiting:
        term = waiting.pop()
        if term.get_id() in seen:
            continue
        seen.add(term.get_id())
        foreign = z3.is_quantifier(term) or (term.num_args() > 0 and term.decl().kind() == z3.Z3_OP_UNINTERPRETED)
        children = [] if foreign else term.children()
        if (
            foreign
            or any(child.sort_kind() not in (z3.Z3_BOOL_SORT, z3.Z3_REAL_SORT) for child in children)
            or z3.is_is_int(term)
        ):
            replaced.append((term, z3.FreshConst(term.sort())))
        else:
            waiting += children
    whole = [z3.Or(new <= 0, new >= 1) for old, new in replaced if z3.is_to_real(old)]
    return z3.And(z3.substitute(formula, *replaced), *whole)
