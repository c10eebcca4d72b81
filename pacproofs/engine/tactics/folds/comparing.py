"""Choosing what to compare term by term: the two sides of a goal, a fold with 0, or one fold with another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_LEAST, AT_MOST, DIVIDE, EXP, GREATER, LESS, MULTIPLY, POWER, SUBTRACT
from pacproofs.core.logic.operators import ONE, PRODUCT, SUM, ZERO, call
from pacproofs.core.logic.sorts import NUMERIC, SAMPLE
from pacproofs.core.logic.terms import Bind, Call, Operator, Term, Var, bind
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.folds import laws, termwise
from pacproofs.engine.tactics.folds.conditions import justified
from pacproofs.engine.tactics.folds.normal import as_a_sum, outer_folds, replaced
from pacproofs.engine.tactics.folds.relations import ending_together
from pacproofs.engine.tactics.folds.summands import negative
from pacproofs.engine.tactics.folds.termwise import Combination, Prove, as_a_loop, is_a_sum, members_written, term_of

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover

MOST_COMBINATIONS = 4  # that are tried for one comparison


@dataclass(frozen=True)
class Comparison:
    small: Term
    relation: Operator  # ==, <= or <
    large: Term

    @staticmethod
    def of(formula: Term) -> "Comparison | None":
        if formula.op not in (ops.EQUAL, AT_MOST, LESS, AT_LEAST, GREATER) or formula.parts[0].sort not in NUMERIC:
            return None
        left, right = formula.parts
        if formula.op in (AT_LEAST, GREATER):
            return Comparison(right, AT_MOST if formula.op is AT_LEAST else LESS, left)
        assert isinstance(formula, Call)
        return Comparison(left, formula.op, right)

    @property
    def relations(self) -> list[Operator]:
        """A strict comparison may owe that to its terms, or to something else."""
        return [LESS, AT_MOST] if self.relation is LESS else [self.relation]


@dataclass(frozen=True)
class Comparer:
    prover: "Prover"
    context: Context
    prove: Prove  # for the comparison of one term

    def sides(self, comparison: Comparison) -> Iterator[list[Theorem]]:
        """Each list of theorems comes from one way to compare the sides term by term."""
        difference = call(SUBTRACT, comparison.small, comparison.large)
        yield from self._term_by_term(difference, comparison)
        yield from self._factor_by_factor(comparison)
        yield from self._at_most_one(comparison)
        if shifts := ending_together(outer_folds(difference)):
            for theorems in self._term_by_term(replaced(difference, shifts), comparison):
                yield [*theorems, *filter(None, (justified(self.prover, self.context, shift) for shift in shifts))]

    def _term_by_term(self, difference: Term, comparison: Comparison) -> Iterator[list[Theorem]]:
        for combination in islice(termwise.combinations(difference, self.context), MOST_COMBINATIONS):
            for relation in comparison.relations:
                if relation is LESS and combination.apart:
                    continue
                if theorems := self._compared(combination, relation):
                    yield theorems
                    break

    def pair(self, small: Term, large: Term) -> list[Theorem]:
        """That one sum is at most another, or one product at most another."""
        if not is_a_sum(small):
            return next(self._factor_by_factor(Comparison(small, AT_MOST, large)), [])
        if small.parts[0].sort == SAMPLE and small.parts[0] != large.parts[0]:
            return []
        return self._compared(Combination(((small, ONE), (large, negative(ONE)))), AT_MOST)

    def _compared(self, combination: Combination, relation: Operator) -> list[Theorem]:
        return termwise.compared(self.prover, self.context, combination, relation, self.prove)

    def sign(self, fold: Term, goal: Term) -> list[Theorem]:
        """The sign of a sum or a product. Terms that the goal has, of a sum of one sign, are compared with it."""
        if isinstance(fold, Bind) and fold.op is PRODUCT:
            return self._sign_of_a_product(fold)
        member, _ = self.context.under(as_a_loop(fold))
        over, term = fold.parts[0], term_of(fold, member)
        if fold.op is ops.SIZE:
            return self._by_a_law(laws.SIZE_AND_MEMBERS.at(member, A=over))
        bounds = self._by_a_law(laws.terms_and_their_sum(member, over, term))
        if not bounds:
            return self._compared(Combination(((fold, ONE),)), AT_MOST)
        for one in members_written(fold, goal, self.context)[: termwise.MOST_MEMBERS_APART]:
            _, each_term = bounds[0].statement.show.parts
            assert isinstance(each_term, Bind)
            bounds.append(kernel.instance(each_term, one))
        if ops.is_indicator(term) or over.sort == SAMPLE:
            return bounds
        return [*bounds, *self._by_a_law(laws.POSITIVE_SUM.at(member, A=over, f=term))]

    def _sign_of_a_product(self, product: Bind) -> list[Theorem]:
        member, _ = self.context.under(product)
        factor = product.at(member)
        positive = self._by_a_law(laws.POSITIVE_PRODUCT.at(member, A=product.over, f=factor))
        return positive or self._by_a_law(laws.ORDERED_PRODUCTS.at(member, A=product.over, f=factor, g=factor))

    def _at_most_one(self, comparison: Comparison) -> Iterator[list[Theorem]]:
        """No two members meet the condition of a count."""
        count = comparison.small
        if comparison.large != ONE or not is_a_sum(count) or count.parts[0].sort == SAMPLE:
            return
        member, _ = self.context.under(as_a_loop(count))
        term = term_of(count, member)
        is_a_count = term == ONE or ops.is_indicator(term)
        if is_a_count and (theorems := self._by_a_law(laws.ONLY_ONE_TERM.at(member, A=count.parts[0], f=term))):
            yield theorems if count.op is SUM else [*theorems, as_a_sum(count)]

    def _factor_by_factor(self, comparison: Comparison) -> Iterator[list[Theorem]]:
        """Compare a product on one side with each part of the other side that can be written as a product."""
        for side, other, is_small in (
            (comparison.small, comparison.large, True),
            (comparison.large, comparison.small, False),
        ):
            for product in outer_folds(side):
                if not isinstance(product, Bind) or product.op is not PRODUCT:
                    continue
                member, _ = self.context.under(product)
                for factor in islice(_factors_of(other, product, member), MOST_COMBINATIONS):
                    if theorems := self._products(product, member, factor, comparison.relation, is_small):
                        yield theorems

    def _products(self, product: Bind, member: Var, factor: Term, relation: Operator, is_small: bool) -> list[Theorem]:
        own = product.at(member)
        if own == factor:
            return []
        if relation is ops.EQUAL:
            return self._by_a_law(kernel.apply("congruence", product, bind(PRODUCT, member, product.over, factor)))
        small, large = (own, factor) if is_small else (factor, own)
        return self._by_a_law(laws.ORDERED_PRODUCTS.at(member, A=product.over, f=small, g=large))

    def _by_a_law(self, law: Theorem) -> list[Theorem]:
        """Show the law's premise about each term, and then the others."""
        for premise in law.statement.premises:
            if isinstance(premise, Bind) and premise not in self.context.premises:
                member, inside = self.context.under(premise)
                each = self.prove(inside, premise.at(member))
                if each is None:
                    return []
                law = kernel.cut(law, kernel.generalise(each, member, premise.over))
        theorem = justified(self.prover, self.context, law)
        return [theorem] if theorem else []


def _factors_of(side: Term, product: Bind, member: Var) -> Iterator[Term]:
    """Terms whose product over the same collection may be this side, or a part of it."""
    if whole := _as_one_factor(side, product, member):
        yield whole
    elif side.op in (MULTIPLY, DIVIDE, SUBTRACT):
        parts = (_as_one_factor(part, product, member) for part in side.parts)
        yield from filter(None, parts)


def _as_one_factor(term: Term, product: Bind, member: Var) -> Term | None:
    match term:
        case Bind(ops.PRODUCT, over) if over == product.over:
            return term.at(member)
        case Call(op, (base, exponent)) if op is POWER:
            share = _share(exponent, product.over, member)
            return share and (base if share == ONE else call(POWER, base, share))
        case Call(op, (exponent,)) if op is EXP:
            share = _share(exponent, product.over, member)
            return share and call(EXP, share)
        case Call(op, parts) if op in (MULTIPLY, DIVIDE):
            factors = [factor for part in parts if (factor := _as_one_factor(part, product, member))]
            return call(op, *factors) if len(factors) == len(parts) else None
    return ONE if term == ONE else None


def _share(whole: Term, over: Term, member: Var) -> Term | None:
    """A term whose sum over the collection is the whole."""
    combination = Combination.of(whole, lambda term: is_a_sum(term) and term.parts[0] == over)
    if combination.rest == ZERO:
        return combination.term(member) if combination.parts else None
    return None if combination.parts else termwise.share_of(whole, over, ())
